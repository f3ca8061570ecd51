"""Whether the network always grew in the same way. Without a history these sections are empty."""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Control, Heading, Row, Table, Text, section
from pa_engine.outline.charts.timeline import deltas_over_time, shares_over_time
from pa_engine.outline.details import window_verdict
from pa_engine.outline.findings import spike_story, stability
from pa_engine.outline.numbers import when
from pa_engine.outline.sections.answer import without_order
from pa_engine.outline.verdict import no_edges


@section()
def at_a_glance(results: Results) -> Iterator[Block]:
    """The δ that the verdict is about, window by window."""
    yield Row(deltas_over_time(results, results.full.sides[:1]))


@section()
def course(results: Results) -> Iterator[Block]:
    """Every side's δ, window by window."""
    part = results.charted
    if not part.has_history:
        yield from without_order("Estimates over time need that order.")
        return
    yield Text([stability(part).text, spike_story(results)], "verdict")
    yield Row(deltas_over_time(results))
    if part.is_empty:
        yield Text([no_edges(part)], "note")


@section("story")
def story(results: Results) -> Iterator[Block]:
    """What happened in one window."""
    if results.story is None:
        return
    (number, told), part = results.story, results.charted
    start, end = (when(part.windows[limit].iloc[number - 1], part.network.order) for limit in ("start", "end"))
    yield Heading("What happened here?")
    yield Control("window")
    yield from window_blocks(told, f"Window {number:,} of the {part.name} network runs from {start} to {end}.")


def window_blocks(told: WindowStory, opening: str = "") -> Iterator[Block]:
    """A window's verdict, and its busiest nodes."""
    yield Text([f"{opening} {window_verdict(told)}".strip()], "verdict")
    no_runs = Text(["No account is known to have sent two messages in a row."], "small")
    yield Row([Table(cells.columns[0], cells) if len(cells) else no_runs for cells in tables.story_tables(told)])


@section()
def stretches(results: Results) -> Iterator[Block]:
    """Each side's δ between its change points."""
    part = results.charted
    if any(part.change_points.values()):
        heading = f"δ between the change points of the {part.name} network"
        yield Heading(heading, "These do not depend on the window size.")
        by_side = part.stretches.items()
        yield Row([Table(f"Stretches {side}", tables.stretches_table(rows, side), rows) for side, rows in by_side])


@section()
def shares(results: Results) -> Iterator[Block]:
    """The scenarios' shares, window by window."""
    if not (part := results.charted).windows.empty:
        yield Heading("How much of the growth comes from newcomers?")
        yield Row([shares_over_time(part, names) for names in (("beta", "gamma"), ("alpha", "xi", "rho"))])
