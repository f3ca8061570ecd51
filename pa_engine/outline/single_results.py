"""The outline of one result on its own: its verdict, a table and its main chart."""

from collections.abc import Iterator
from functools import singledispatch

from pa_engine.analysis.contrast import Contrast
from pa_engine.analysis.results import NetworkResults
from pa_engine.analysis.stories import WindowStory
from pa_engine.analysis.vocabulary import Noun, Vocabulary
from pa_engine.checks import Broadcasts
from pa_engine.checks.envelope import Envelope
from pa_engine.checks.model_comparison import ModelComparison
from pa_engine.models.fit import Fit
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.models.nodes.path import NodePath
from pa_engine.network import Network
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Row, Table, Text
from pa_engine.outline.charts.ageing import ageing_chart
from pa_engine.outline.charts.degrees import degree_chart, overlay
from pa_engine.outline.charts.offsets import offsets_chart
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS, capital, no_cause, what_delta_is
from pa_engine.outline.goodness import envelope_verdict, fit_verdict, side_verdict
from pa_engine.outline.numbers import percent, with_interval
from pa_engine.outline.popularity import answer
from pa_engine.outline.premises import snapshot_caveat
from pa_engine.outline.scope import called
from pa_engine.outline.sections import ladder, nodes
from pa_engine.outline.sections.contrast import contrast_blocks
from pa_engine.outline.sections.over_time import window_blocks
from pa_engine.stats.estimate import Estimate
from pa_engine.words import counted


@singledispatch
def blocks_of(result: object) -> Iterator[Block]:
    """The blocks of a result. A new kind of result registers its own function here."""
    raise TypeError(f"A {type(result).__name__} has no outline.")


@blocks_of.register
def _network(network: Network) -> Iterator[Block]:
    order = {"time": "in time order", "file": "in the order of their rows", "unknown": "in no known order"}
    words, kind = Vocabulary.of(network), Noun.of(f"{network.kind} network")
    size = f"{words.edge.count(network.edges)} among {words.node.count(network.nodes)}"
    yield Text([f"{capital(kind.a)} of {size}, {order[network.order]}."], "verdict")
    yield Text(network.reading.notes if network.reading is not None else (), "note")
    yield Table(f"First {words.edge.many}", tables.first_edges(network, words), numeric=False)


@blocks_of.register
def _fit(fit: Fit) -> Iterator[Block]:
    said = [
        f"{SYMBOLS[name]} is {with_interval(estimate)}."
        if estimate.known
        else f"{SYMBOLS[name]} has no estimate: {STATUS_REASONS[estimate.status]}."
        for name, estimate in _offsets(fit).items()
    ]
    words = Vocabulary.usual(fit.kind)
    of_history = "xi" in fit.estimates or bool(fit.uniform_shares)
    meaning = f"{what_delta_is(words)} {no_cause(words)}" if of_history else snapshot_caveat(words)
    yield Text([" ".join(said), meaning], "verdict")
    yield Table("Estimates", tables.estimates_table({"Estimate, with its 95% interval": fit}, words))
    yield from _offsets_chart(fit)
    if fit.ageing is not None and len(fit.ageing.curve) > 1:
        yield Row([ageing_chart(fit.ageing, words)])


@blocks_of.register
def _envelope(tested: Envelope) -> Iterator[Block]:
    words = Vocabulary.usual(tested.fit.kind)
    yield Text([envelope_verdict(tested, words)], "verdict")
    yield Table("Test of fit", tables.envelope_table(tested, words))
    titles = {side: side_verdict(compared, words[side], tested.runs) for side, compared in tested.sides.items()}
    yield Row(
        [degree_chart(f"{side}-degrees", title, side, tested[side], words=words) for side, title in titles.items()]
    )


@blocks_of.register
def _part(part: NetworkResults) -> Iterator[Block]:
    yield Text([*answer(part), fit_verdict(part)], "verdict")
    yield Table("Estimates", tables.estimates_table({capital(called(part)): part.fit()}, part.words))
    if not part.is_empty:
        yield Row([delta_over_time(part)] if part.has_history else [overlay(part, side) for side in part.sides])


@blocks_of.register
def _models(comparison: ModelComparison) -> Iterator[Block]:
    words = Vocabulary.of_sides(comparison.ladder.sides)
    yield from ladder.verdict_blocks(comparison, words, "the network")
    yield from ladder.score_blocks(comparison, words)
    yield from ladder.curve_blocks(comparison.ladder, words)


@blocks_of.register
def _fitness(fitted: Fitness) -> Iterator[Block]:
    return nodes.fitness_blocks(fitted, Vocabulary.usual(fitted.kind), "this network")


@blocks_of.register
def _forecast(made: Forecast) -> Iterator[Block]:
    return nodes.forecast_blocks(made, Vocabulary.usual(made.kind), "this network")


@blocks_of.register
def _path(followed: NodePath) -> Iterator[Block]:
    return nodes.path_blocks(followed, Vocabulary.usual(followed.kind))


@blocks_of.register
def _window(told: WindowStory) -> Iterator[Block]:
    yield from window_blocks(told, Vocabulary.usual(told.fit.kind))
    yield from _offsets_chart(told.fit)


@blocks_of.register
def _broadcasts(broadcasts: Broadcasts) -> Iterator[Block]:
    words, flagged = Vocabulary.usual("directed"), broadcasts.accounts[broadcasts.accounts["flagged"]]
    said = f"No {words.node} is flagged as a broadcaster."
    if len(flagged):
        said = (
            f"{words.node.count(len(flagged))} {'is' if len(flagged) == 1 else 'are'} flagged, with "
            f"{percent(flagged['share'].sum())} of all {words.edge.many} and "
            f"{counted(len(broadcasts.bursts), 'burst')}. "
            f"The longest run is beyond chance for {words.node.count(len(broadcasts.beyond_chance))}."
        )
    yield Text([said], "verdict")
    if len(broadcasts.accounts):
        yield Table("Broadcasters", tables.accounts_table(broadcasts.accounts, words))


blocks_of.register(Contrast, contrast_blocks)


def _offsets(fit: Fit) -> dict[str, Estimate]:
    return {name: estimate for name, estimate in fit.estimates.items() if name.startswith("delta")}


def _offsets_chart(fit: Fit) -> Iterator[Block]:
    if any(estimate.known for estimate in _offsets(fit).values()):
        yield Row([offsets_chart(_offsets(fit))])
