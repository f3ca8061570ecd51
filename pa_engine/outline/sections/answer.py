"""The answer: the findings, the verdict and the estimates."""

from collections.abc import Iterator
from dataclasses import replace

from pa_engine.analysis.results import Results
from pa_engine.outline import findings as said
from pa_engine.outline import premises, tables
from pa_engine.outline.blocks import Block, Cards, Control, Heading, Row, Section, Table, Text, Title, section
from pa_engine.outline.charts.ageing import ageing_chart
from pa_engine.outline.glossary import no_cause
from pa_engine.outline.goodness import fit_verdict
from pa_engine.outline.origin import Origin
from pa_engine.outline.popularity import answer
from pa_engine.outline.scope import no_order, scope


@section()
def title(results: Results) -> Iterator[Block]:
    """Which network this is, and its size."""
    dataset = results.about
    hidden = f"Names are hidden: {results.words.node.many} are numbered in the order of their first appearance."
    leads = [dataset.description, said.sizes(results), hidden * results.settings.hide_names]
    yield Title(dataset.title, leads, dataset.simulated)


def page_title(name: str, question: str) -> Section:
    """The title of a page that asks one question of the network."""

    def write(results: Results) -> Iterator[Block]:
        yield Title(name, [f"{question} Network: {results.about.title}.", scope(results)], results.about.simulated)

    return Section(write)


def without_order(results: Results, consequence: str) -> Iterator[Block]:
    """What follows from the order of the edges being unknown, and the control that supplies it."""
    yield Text([f"{no_order(results.words)} {consequence}"], "note")
    yield Control("order")


@section()
def kind(results: Results) -> Iterator[Block]:
    """The kind of network that was assumed, and why."""
    yield Text([premises.kind_line(results)])
    yield Control("kind")


@section("lean")
def popularity(results: Results) -> Iterator[Block]:
    """How far choices follow popularity."""
    yield Text(answer(results.subject, results.lean), "verdict")
    if not results.subject.has_history:
        yield Control("order")


@section()
def cautions(results: Results) -> Iterator[Block]:
    """What limits all the rest."""
    yield Text(premises.cautions(results), "caution")
    if (fitted := results.subject.fit().ageing) is not None and fitted.guessed:
        yield Control("nodes")


@section()
def findings(results: Results) -> Iterator[Block]:
    """The findings that apply to this kind of network."""
    yield Cards(said.findings(results))


@section("test")
def goodness(results: Results) -> Iterator[Block]:
    """Whether the linear model reproduces the degrees."""
    subject = results.subject
    yield Text([fit_verdict(subject)], "verdict")
    if subject.has_history:
        yield Control("look closer")


@section("test")
def ageing(results: Results) -> Iterator[Block]:
    """The ageing curve, of a kind that has one."""
    if (fitted := results.charted.fit().ageing) is not None and len(fitted.curve) > 1:
        yield Row([ageing_chart(fitted, results.words)])


def estimates(*, brief: bool = False) -> Section:
    """Each network's best fit. A brief table leaves out the intervals that hold only under the model."""

    def write(results: Results) -> Iterator[Block]:
        fits, history = tables.main_fits(results), results.full.has_history
        note = (
            (tables.BRIEF_NOTE if brief else tables.INTERVALS_NOTE)
            if history
            else premises.snapshot_caveat(results.words)
        )
        yield Heading("Estimates", f"{note} {no_cause(results.words)}")
        origins = [Origin.of(results, part) for part in results.parts]
        cells = tables.estimates_table(fits, results.words, model_intervals=history and not brief)
        yield Table("Estimates", cells, tables.estimates_frame(fits, origins), origin=origins[0])
        if published := results.about.published:
            yield Heading("Beside the published figures", tables.PUBLISHED_NOTE.format(**published))
            yield Table("Published figures", tables.published_table(results, published))

    return Section(write, ("test",))  # a snapshot's intervals come from the test's simulations


def referee(*, answered: bool) -> Section:
    """The fit under other reasonable choices, or just the control that asks for it."""

    def write(results: Results) -> Iterator[Block]:
        yield Heading("A referee's questions", "Do the estimates survive other reasonable choices?")
        yield Control("checks")
        if answered and results.checks is not None:
            cells = tables.robustness_table(results.checks, results.full.sides, results.words)
            origin = replace(Origin.of(results, results.subject), network="as in the check", rejected=None)
            yield Table("Robustness", cells, results.checks).of_origin(origin)

    return Section(write, ("checks",) if answered else ())
