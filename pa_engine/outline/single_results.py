"""The outline of one result on its own: its verdict, a table and its main chart."""

from collections.abc import Iterator
from functools import singledispatch

from pa_engine.analysis.results import NetworkResults
from pa_engine.analysis.stories import WindowStory
from pa_engine.checks.envelope import Envelope
from pa_engine.checks.model_comparison import ModelComparison
from pa_engine.models.fit import Fit
from pa_engine.network import Network
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Row, Table, Text
from pa_engine.outline.charts.degrees import degree_chart, overlay
from pa_engine.outline.charts.offsets import offsets_chart
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.outline.glossary import DELTA, STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import with_interval
from pa_engine.outline.sections import ladder
from pa_engine.outline.sections.over_time import window_blocks
from pa_engine.outline.verdict import SNAPSHOT_CAVEAT, envelope_verdict, side_verdict, verdict
from pa_engine.stats.estimate import Estimate
from pa_engine.words import counted


@singledispatch
def blocks_of(result: object) -> Iterator[Block]:
    """The blocks of a result. A new kind of result registers its own function here."""
    raise TypeError(f"A {type(result).__name__} has no outline.")


@blocks_of.register
def _network(network: Network) -> Iterator[Block]:
    order = {"time": "in time order", "file": "in the order of their rows", "unknown": "in no known order"}
    size = f"{counted(network.edges, 'edge')} among {counted(network.nodes, 'node')}"
    yield Text([f"A {network.kind} network of {size}, {order[network.order]}."], "verdict")
    yield Text(network.reading.notes if network.reading is not None else (), "note")
    yield Table("First edges", tables.first_edges(network), numeric=False)


@blocks_of.register
def _fit(fit: Fit) -> Iterator[Block]:
    said = [
        f"{SYMBOLS[name]} is {with_interval(estimate)}."
        if estimate.known
        else f"{SYMBOLS[name]} has no estimate: {STATUS_REASONS[estimate.status]}."
        for name, estimate in _offsets(fit).items()
    ]
    yield Text([" ".join(said), SNAPSHOT_CAVEAT if "xi" not in fit.estimates else DELTA], "verdict")
    yield Table("Estimates", tables.estimates_table({"Estimate, with its 95% interval": fit}))
    yield from _offsets_chart(fit)


@blocks_of.register
def _envelope(tested: Envelope) -> Iterator[Block]:
    yield Text([envelope_verdict(tested)], "verdict")
    yield Table("Test of fit", tables.envelope_table(tested))
    titles = {side: side_verdict(compared, side, tested.runs) for side, compared in tested.sides.items()}
    yield Row([degree_chart(f"{side}-degrees", title, side, tested[side]) for side, title in titles.items()])


@blocks_of.register
def _part(part: NetworkResults) -> Iterator[Block]:
    yield Text(verdict(part), "verdict")
    yield Table("Estimates", tables.estimates_table({f"{part.name.capitalize()} network": part.fit()}))
    if not part.is_empty:
        yield Row([delta_over_time(part)] if part.has_history else [overlay(part, side) for side in part.sides])


@blocks_of.register
def _models(comparison: ModelComparison) -> Iterator[Block]:
    yield from ladder.verdict_blocks(comparison, "the network")
    yield from ladder.score_blocks(comparison)
    yield from ladder.curve_blocks(comparison.ladder)


@blocks_of.register
def _window(told: WindowStory) -> Iterator[Block]:
    yield from window_blocks(told)
    yield from _offsets_chart(told.fit)


def _offsets(fit: Fit) -> dict[str, Estimate]:
    return {name: estimate for name, estimate in fit.estimates.items() if name.startswith("delta")}


def _offsets_chart(fit: Fit) -> Iterator[Block]:
    if any(estimate.known for estimate in _offsets(fit).values()):
        yield Row([offsets_chart(_offsets(fit))])
