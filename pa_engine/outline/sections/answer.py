"""The answer: the findings, the verdict and the estimates."""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.outline import findings as said
from pa_engine.outline import tables
from pa_engine.outline import verdict as judged
from pa_engine.outline.blocks import Block, Cards, Control, Heading, Section, Table, Text, Title, section
from pa_engine.outline.glossary import DELTA


@section()
def title(results: Results) -> Iterator[Block]:
    """Which network this is, and its size."""
    dataset = results.about
    hidden = "Names are hidden: accounts are numbered in the order of their first appearance."
    leads = [dataset.description, said.sizes(results), hidden * results.settings.hide_names]
    yield Title(dataset.title, leads, dataset.simulated)


def page_title(name: str, question: str) -> Section:
    """The title of a page that asks one question of the network."""

    def write(results: Results) -> Iterator[Block]:
        yield Title(name, [f"{question} Network: {results.about.title}.", said.scope(results)], results.about.simulated)

    return Section(write)


def without_order(consequence: str) -> Iterator[Block]:
    """What follows from the order of the edges being unknown, and the control that supplies it."""
    yield Text([f"{said.NO_ORDER} {consequence}"], "note")
    yield Control("order")


@section()
def cautions(results: Results) -> Iterator[Block]:
    """What limits all the rest."""
    yield Text(judged.cautions(results), "caution")


@section("test")
def verdict(results: Results) -> Iterator[Block]:
    """Whether preferential attachment describes the network."""
    subject = results.subject
    yield Text(judged.verdict(subject), "verdict")
    if not subject.has_history:
        yield Control("order")
    elif (tested := subject.envelope()) is not None and tested.rejected:
        yield Control("see models")


@section()
def findings(results: Results) -> Iterator[Block]:
    """Three findings, free of symbols."""
    yield Cards(said.findings(results))


def estimates(*, brief: bool = False) -> Section:
    """Each network's best fit. A brief table leaves out the intervals that hold only under the model."""

    def write(results: Results) -> Iterator[Block]:
        fits, history = tables.main_fits(results), results.full.has_history
        note = (tables.BRIEF_NOTE if brief else tables.INTERVALS_NOTE) if history else judged.SNAPSHOT_CAVEAT
        yield Heading("Estimates", note)
        cells = tables.estimates_table(fits, model_intervals=history and not brief)
        yield Table("Estimates", cells, tables.estimates_frame(fits))
        yield Text([f"What δ means. {DELTA}"], "small")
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
            yield Table("Robustness", tables.robustness_table(results.checks), results.checks)

    return Section(write, ("checks",) if answered else ())
