"""Who broadcasts, when, and how much the threshold matters."""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.checks.broadcasts.accounts import COARSE_TIMES
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Control, Heading, Row, Section, Table, Text, section
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_offsets, sweep_removed
from pa_engine.outline.findings import distortion
from pa_engine.outline.sections.answer import without_order

_MOST_ACCOUNTS = 100


@section()
def accounts(results: Results) -> Iterator[Block]:
    """The flagged accounts and their bursts."""
    if not results.full.has_history:
        yield from without_order("Broadcasts show only in that order.")
    elif results.reduced is None:
        yield Text([COARSE_TIMES], "note")
    else:
        finding, flagged = distortion(results), results.broadcasts.accounts
        yield Text([f"{finding.headline}. {finding.text}"], "verdict")
        if len(results.broadcasts.bursts) or results.full.spikes:
            yield Row([burst_timeline(results)])
        if len(flagged):
            shown = flagged.head(_MOST_ACCOUNTS)
            yield Heading(
                "The accounts"
                if len(shown) == len(flagged)
                else f"The first {len(shown)} of {len(flagged):,} accounts",
                "“By chance” is the longest run that an account this busy could make without broadcasting.",
            )
            yield Table("Broadcasters", tables.broadcasters_table(shown, results.settings), flagged)
        yield Control("rule")


def thresholds(*, table: bool = False) -> Section:
    """The reduced network at other thresholds, as charts and perhaps as a table too."""

    def write(results: Results) -> Iterator[Block]:
        if (sweep := results.sweep) is None or sweep.empty:
            return
        threshold = results.settings.threshold
        yield Heading("How much does the threshold matter?")
        if sweep["broadcasters"].any():
            yield Row([sweep_offsets(sweep, threshold), sweep_removed(sweep, threshold)])
        else:
            yield Text([f"Not at all: no account is flagged even at a threshold of {sweep['threshold'].min():,}."])
        if table:
            yield Table("Thresholds", tables.sweep_table(sweep), sweep)

    return Section(write, ("sweep",))
