"""Who broadcasts, when, and how much the threshold matters."""

from collections.abc import Iterator
from dataclasses import replace

from pa_engine.analysis.results import Results
from pa_engine.network.kinds import KINDS
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Control, Heading, Row, Section, Table, Text, section
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_offsets, sweep_removed
from pa_engine.outline.distortion import coarse_times, distortion
from pa_engine.outline.origin import Origin
from pa_engine.outline.scope import is_period
from pa_engine.outline.sections.answer import without_order

_MOST_ACCOUNTS = 100


@section()
def accounts(results: Results) -> Iterator[Block]:
    """The flagged nodes and their bursts. Only a directed network has any."""
    if not KINDS[results.network.kind].broadcasts:
        return
    if not results.full.has_history:
        yield from without_order(results, "Broadcasts show only in that order.")
    elif not results.can_find_broadcasts:
        yield Text([coarse_times(results.words)], "note")
    else:
        finding, flagged = distortion(results), results.broadcasts.accounts
        yield Text([f"{finding.headline}. {finding.text}"], "verdict")
        if len(results.scored_broadcasts.bursts) or results.full.spikes:
            yield Row([burst_timeline(results)])
        if len(shown := flagged.head(_MOST_ACCOUNTS)):
            node, cells = results.words.node, tables.broadcasters_table(shown, results.settings, results.words)
            which = node.many if len(shown) == len(flagged) else f"first {len(shown)} of {node.count(len(flagged))}"
            yield Heading(
                f"The {which}{', over the whole history' * is_period(results.full)}",
                f"“By chance” is the longest run that {node.a} this busy could make without broadcasting.",
            )
            yield Table("Broadcasters", cells, flagged).of_origin(Origin.of(results, results.full))
        yield Control("rule")


def thresholds(*, table: bool = False) -> Section:
    """The reduced network at other thresholds, as charts and perhaps as a table too."""

    def write(results: Results) -> Iterator[Block]:
        if (sweep := results.sweep) is None or sweep.empty:
            return
        threshold, words = results.settings.threshold, results.words
        origin = replace(Origin.of(results, results.parts[-1]), network="reduced")
        yield Heading("How much does the threshold matter?")
        if sweep["broadcasters"].any():
            charts = sweep_offsets(sweep, threshold), sweep_removed(sweep, threshold, words.edge)
            yield Row([chart.of_origin(origin) for chart in charts])
        else:
            yield Text([f"Not at all: no {words.node} is flagged even at a threshold of {sweep['threshold'].min():,}."])
        if table:
            yield Table("Thresholds", tables.sweep_table(sweep, words), sweep).of_origin(origin)

    return Section(write, ("sweep", "test"))
