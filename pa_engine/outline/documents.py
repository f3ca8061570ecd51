"""Which sections the report, the terminal and a notebook show. A page of the dashboard lists its own."""

from collections.abc import Iterator

from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Results
from pa_engine.checks import ModelComparison
from pa_engine.network import Network
from pa_engine.network.kinds import KINDS
from pa_engine.outline.blocks import Block, Section
from pa_engine.outline.scope import called
from pa_engine.outline.sections import about, answer, broadcasts, contrast, degrees, ladder, nodes, over_time

ANSWER = (answer.kind, answer.popularity, answer.cautions, answer.findings, answer.goodness)
"""What is said first, in every medium."""

SUMMARY = (answer.title, *ANSWER, answer.estimates(brief=True))
"""What fits a screen."""

CHARTED = (
    answer.ageing,
    degrees.beside_the_model,
    over_time.course,
    over_time.shares,
    broadcasts.accounts,
    degrees.tails,
)
"""The sections whose charts an analysis offers in a notebook."""


def page_applies(page: str, network: Network) -> bool:
    """Whether a page of the dashboard, by its script's name, has anything to say of this kind of network."""
    return page != "broadcasts" or KINDS[network.kind].broadcasts


def fit_sections(*, history: bool, everything: bool, checks: bool, sweep: bool) -> list[Section]:
    """What `pa-engine fit` prints, by its options and by whether the order of the edges is known."""
    # Without a history the summary's estimates are the snapshot's already.
    details = [*[broadcasts.accounts, over_time.stretches, degrees.snapshot] * history, degrees.tails]
    asked = [*[broadcasts.thresholds(table=True)] * sweep, *[answer.referee(answered=True)] * checks]
    return [*SUMMARY, *details * everything, *asked]


def comparison_blocks(results: Results, comparison: ModelComparison, network: str) -> Iterator[Block]:
    """What `pa-engine compare` prints of the full or the reduced `network`."""
    part = results.reduced if network == "reduced" and results.reduced is not None else results.full
    yield from answer.title.write(results)
    yield from ladder.verdict_blocks(comparison, results.words, f"the {called(part)}")
    yield from ladder.curve_blocks(comparison.ladder, results.words)
    yield from ladder.score_blocks(comparison, results.words)
    yield from about.provenance.write(results)


def node_sections(view: View) -> list[Section]:
    """What `pa-engine nodes` prints, and the report's chapter."""
    return [nodes.fitness(), nodes.forecast(), *[nodes.one_node] * (view.node is not None)]


def report_chapters(view: View, *, history: bool, reduced: bool, sweep: bool) -> dict[str, list[Section]]:
    """The report's sections, by chapter.

    Args:
        history: Whether the order of the edges is known.
        reduced: Whether broadcasters can be found, so that there is a reduced network.
        sweep: Whether the other thresholds have a table as well as charts.
    """
    story = [over_time.story] * (view.story is not None)
    return {
        "Verdict": [*ANSWER, answer.ageing],
        "Estimates": [answer.estimates(), *[answer.referee(answered=True)] * view.checks],
        "Degrees": [degrees.beside_the_model, degrees.tails],
        "Over time": [over_time.course, over_time.stretches, over_time.shares, *story] * history,
        "Broadcasts": [broadcasts.accounts, broadcasts.thresholds(table=sweep)] * reduced,
        "Models": [ladder.verdict, ladder.curves, ladder.scores, ladder.close_up] * history,
        "Nodes": node_sections(view) * history,
        "Side by side": [contrast.before_and_after] * (view.split is not None),
        "Methods": [about.methods],
        "How it was made": [about.provenance, about.making(sweep=sweep)],
        "Terms": [about.terms()],
    }
