"""What the report says, section by section. A section yields blocks of HTML, or none if it has nothing to say."""

from collections.abc import Iterator
from dataclasses import dataclass

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.network.kinds import SIDES
from pa_engine.outline import details, methods, tables
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_offsets, sweep_removed
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.tails import hill_chart
from pa_engine.outline.charts.timeline import deltas_over_time, shares_over_time
from pa_engine.outline.findings import distortion, findings, stability
from pa_engine.outline.glossary import DELTA, TERMS
from pa_engine.outline.reproduce import recipe
from pa_engine.outline.verdict import PERSPECTIVE, SNAPSHOT_CAVEAT, cautions, fit_verdict, no_envelope, verdict
from pa_engine.render import markup
from pa_engine.render.report.figures import charts, code, side_by_side, subheading, text

_MOST_ACCOUNTS = 100


@dataclass(frozen=True, eq=False)
class Contents:
    """What a report is about.

    Attributes:
        source: Where the network came from, if that is known.
        sweep: Whether the threshold sweep has a table as well as charts.
    """

    analysis: Analysis
    source: Dataset | None
    view: View
    sweep: bool = False

    @property
    def part(self) -> NetworkAnalysis:
        """The analysis of the network in the charts."""
        return self.analysis.part(self.view.network)

    @property
    def has_edges(self) -> bool:
        """Whether that network has an edge to chart."""
        return self.part.period.stop > self.part.period.start


def _verdict(contents: Contents) -> Iterator[str]:
    analysis = contents.analysis
    yield text(*cautions(analysis), kind="caution")
    yield text(*verdict(analysis), kind="verdict")
    yield markup.cards((finding.question, finding.headline, finding.text) for finding in findings(analysis))
    yield text(f"What δ means. {DELTA}", kind="small")


def _estimates(contents: Contents) -> Iterator[str]:
    analysis, source = contents.analysis, contents.source
    if analysis.full.has_history:
        yield subheading("From the history", tables.INTERVALS_NOTE)
        yield markup.table(tables.estimates_table(tables.main_fits(analysis), model_intervals=True), "Estimates")
    yield subheading("From the final degrees alone", SNAPSHOT_CAVEAT)
    yield markup.table(tables.estimates_table(tables.snapshot_fits(analysis)), "Snapshot estimates")
    if source is not None and source.published:
        yield subheading("Beside the published figures", tables.PUBLISHED_NOTE.format(**source.published))
        yield markup.table(tables.published_table(analysis, source.published), "Published figures")
    if contents.view.checks:
        yield subheading("Under other reasonable choices")
        yield markup.table(tables.robustness_table(robustness(analysis)), "Robustness")


def _degrees(contents: Contents) -> Iterator[str]:
    part, view = contents.part, contents.view
    if not contents.has_edges:
        yield text(no_envelope(part), kind="note")
        return
    yield subheading(f"The {part.name} network beside the fitted model", fit_verdict(part))
    yield charts([overlay(part, side, None, view.overlay, limit_law=view.limit_law) for side in SIDES])
    yield text(PERSPECTIVE, kind="small")
    yield subheading(f"The tails of the {part.name} network")
    yield charts([chart for side in SIDES if (chart := hill_chart(part, side))])
    yield side_by_side([text(details.tail_verdict(part, side)) for side in SIDES])


def _over_time(contents: Contents) -> Iterator[str]:
    part = contents.part
    if not part.has_history:
        return
    yield markup.element("p", stability(part).text, "lead")
    yield charts(deltas_over_time(contents.analysis))
    if not contents.has_edges:
        return
    if any(part.change_points.values()):
        yield subheading(f"δ between the change points of the {part.name} network")
        yield side_by_side(
            [markup.table(tables.stretches_table(part.stretches(side), side), f"Stretches {side}") for side in SIDES]
        )
    yield charts([shares_over_time(part, ("beta", "gamma")), shares_over_time(part, ("alpha", "xi", "rho"))])
    if contents.view.story is not None:
        number = min(max(contents.view.story, 1), len(part.windows))
        story = part.story(number - 1)
        yield subheading(f"Window {number:,} of the {part.name} network", details.window_verdict(story))
        yield side_by_side(
            [markup.table(table, table.columns[0]) for table in tables.story_tables(story) if len(table)]
        )


def _broadcasts(contents: Contents) -> Iterator[str]:
    analysis, finding = contents.analysis, distortion(contents.analysis)
    if analysis.reduced is None:
        return
    yield markup.element("p", f"{finding.headline}. {finding.text}", "lead")
    if len(analysis.broadcasts.bursts):
        yield charts([burst_timeline(analysis)])
    if len(accounts := analysis.broadcasts.accounts):
        cut = f", the first {_MOST_ACCOUNTS} of {len(accounts):,}" if len(accounts) > _MOST_ACCOUNTS else ""
        yield subheading(
            f"Broadcasters{cut}", "A run longer than the one “by chance” is more than being busy explains."
        )
        yield markup.table(tables.broadcasters_table(accounts.head(_MOST_ACCOUNTS), analysis.settings), "Broadcasters")
    sweep, threshold = sweep_threshold(analysis), analysis.settings.threshold
    if sweep["broadcasters"].any() or contents.sweep:
        yield subheading("At other thresholds")
        yield charts([sweep_offsets(sweep, threshold), sweep_removed(sweep, threshold)])
    if contents.sweep:
        yield markup.table(tables.sweep_table(sweep), "Thresholds")


def _methods(contents: Contents) -> Iterator[str]:
    paragraph = methods.methods(contents.analysis)
    yield markup.element("p", "A draft for a paper. Add where the data came from, and check every sentence.", "lead")
    yield text(paragraph, kind="note")
    yield subheading("Citation", "Please cite the paper whose method this is, and the software.")
    yield text(methods.PAPER, methods.SOFTWARE)
    yield code(methods.BIBTEX)
    yield subheading("Also cited in the draft")
    yield text(*methods.further_references(paragraph))


def _making(contents: Contents) -> Iterator[str]:
    analysis = contents.analysis
    again = recipe(analysis, contents.source, contents.view, sweep=contents.sweep)
    yield text(details.made_with(analysis))
    # Under pseudonyms a network has no record of its reading, which quotes the file.
    if (reading := analysis.network.reading) is not None and reading.choices:
        yield subheading("How the data was read")
        yield markup.definitions(dict(reading.choices))
    yield subheading("To make it again", again.first)
    yield code(again.command)
    yield code(again.python)


def _terms(_: Contents) -> Iterator[str]:
    yield markup.definitions(dict(sorted(TERMS.items(), key=lambda term: term[0].lower())))


SECTIONS = {
    "Verdict": _verdict,
    "Estimates": _estimates,
    "Degrees": _degrees,
    "Over time": _over_time,
    "Broadcasts": _broadcasts,
    "Methods": _methods,
    "How it was made": _making,
    "Terms": _terms,
}
