"""Whether the network always grew in the same way. Without a history these sections are empty.

They gather the test of fit so that an exported chart or table can say if it rejects the model.
"""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.network import delta_name
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Control, Heading, Row, Table, Text, section
from pa_engine.outline.charts.timeline import deltas_over_time, shares_over_time
from pa_engine.outline.glossary import SYMBOLS
from pa_engine.outline.goodness import no_edges
from pa_engine.outline.history import spike_story, stability, window_verdict
from pa_engine.outline.numbers import during
from pa_engine.outline.scope import called
from pa_engine.outline.sections.answer import without_order


@section("test")
def at_a_glance(results: Results) -> Iterator[Block]:
    """The δ that the verdict is about, and the one with the largest change, window by window."""
    subject = results.subject
    shown = dict.fromkeys([subject.sides[0], *(change.side for change in subject.changes[:1])])
    yield Row(deltas_over_time(results, list(shown)))


@section("test")
def course(results: Results) -> Iterator[Block]:
    """Every side's δ, window by window."""
    part = results.charted
    if not part.has_history:
        yield from without_order(results, "Estimates over time need that order.")
        return
    yield Text([stability(part).text, spike_story(results)], "verdict")
    yield Row(deltas_over_time(results))
    if part.is_empty:
        yield Text([no_edges(part)], "note")


@section("story")
def story(results: Results) -> Iterator[Block]:
    """What happened in one window."""
    if (stretch := results.stretch) is None:
        return
    part = results.reduced if stretch.network == "reduced" and results.reduced is not None else results.full
    span = during(stretch.start, stretch.end, part.network.order)
    which = "This stretch" if stretch.window is None else f"Window {stretch.window:,}"
    yield Heading("What happened here?")
    yield Control("window")
    opening = f"{which} of the {called(part)} has the {results.words.edge.many} {span}."
    delta = delta_name(part.sides[0])
    if results.view.story is None and len(part.windows) > 1 and stretch.told.fit[delta].known:
        opening += f" It is shown because no window has a higher {SYMBOLS[delta]}."
    yield from window_blocks(stretch.told, results.words, opening)


def window_blocks(told: WindowStory, words: Vocabulary, opening: str = "") -> Iterator[Block]:
    """A window's verdict, and its busiest nodes."""
    yield Text([f"{opening} {window_verdict(told, words)}".strip()], "verdict")
    no_runs = Text([f"No {words.node} is known to have a run of two {words.edge.many}."], "small")
    yield Row([Table(cells.columns[0], cells) if len(cells) else no_runs for cells in tables.story_tables(told, words)])


@section("test")
def stretches(results: Results) -> Iterator[Block]:
    """Each side's δ between its change points."""
    part = results.charted
    if any(part.change_points.values()):
        heading = f"δ between the change points of the {called(part)}"
        yield Heading(heading, "These do not depend on the window size.")
        by_side = part.stretches.items()
        yield Row(
            [Table(f"Stretches {side}", tables.stretches_table(rows, side, part.words), rows) for side, rows in by_side]
        )


@section("test")
def shares(results: Results) -> Iterator[Block]:
    """The scenarios' shares, window by window. Only a directed network has them."""
    if "alpha" in (part := results.charted).windows:
        yield Heading("How much of the growth comes from newcomers?")
        yield Row([shares_over_time(part, names) for names in (("beta", "gamma"), ("alpha", "xi", "rho"))])
