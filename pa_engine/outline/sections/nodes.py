"""Who is chosen more than their popularity explains, who will be next, and how one node grew."""

from collections.abc import Iterator
from dataclasses import replace

from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.models.nodes.path import NodePath
from pa_engine.outline import nodes as said
from pa_engine.outline.blocks import Block, Control, Heading, Row, Section, Table, Text, section
from pa_engine.outline.charts.nodes import fitness_chart, forecast_chart, path_chart
from pa_engine.outline.origin import Origin
from pa_engine.outline.scope import called, is_period, where
from pa_engine.outline.sections.answer import without_order

_LISTED = 10


def fitness(*, sortable: bool = False) -> Section:
    """Who stands out. With `sortable`, a control stands in the place of the table of the first nodes."""

    def write(results: Results) -> Iterator[Block]:
        part, fitted = results.charted, results.fitness
        if not part.has_history:
            yield from without_order(results, "Fitness and forecasts need that order.")
            return
        yield Control("side")
        yield Heading("Who stands out?")
        if isinstance(fitted, Fitness):
            blocks = fitness_blocks(fitted, results.words, where(part), Control("fitness table") if sortable else None)
            yield from _of_origin(blocks, origin_of(results, fitted))
        else:
            yield Text([f"No fitness for {where(part)}. {fitted}"], "note")

    return Section(write, ("fitness",))


def forecast(*, sortable: bool = False) -> Section:
    """Who will be next, beside the backtest. `sortable` is as in `fitness`."""

    def write(results: Results) -> Iterator[Block]:
        part, made = results.charted, results.forecast
        if not part.has_history:
            return
        early = part.period.stop < part.network.edges and is_period(part)
        yield Heading(
            "Who will be next?", "The forecast starts at the end of the period, and knows nothing later." * early
        )
        yield Control("horizon")
        if isinstance(made, Forecast):
            table = Control("forecast table") if sortable else None
            yield from _of_origin(
                forecast_blocks(made, results.words, f"the {called(part)}", table), origin_of(results, made)
            )
        else:
            yield Text([f"No forecast for the {called(part)}. {made}"], "note")

    return Section(write, ("forecast",))


@section("node", "fitness", "forecast")
def one_node(results: Results) -> Iterator[Block]:
    """The node that was searched for."""
    if not results.charted.has_history:
        return
    yield Heading(f"How did one {results.words.node} grow?")
    yield Control("node")
    if isinstance(followed := results.node, NodePath):
        fitted, made = results.fitness, results.forecast
        fitted = fitted if isinstance(fitted, Fitness) and fitted.side == followed.side else None
        made = made if isinstance(made, Forecast) and made.side == followed.side else None
        yield from path_blocks(followed, results.words, said.node_facts(followed.node, fitted, made, results.words))
    elif followed is not None:
        yield Text([followed], "note")


def origin_of(results: Results, result: Fitness | Forecast) -> Origin:
    """Where the numbers of the fitness or of the forecast came from."""
    estimator = "marginal likelihood" if isinstance(result, Fitness) else f"forecast by {result.method}"
    return replace(Origin.of(results, results.charted), estimator=estimator, rejected=None)


def fitness_blocks(fitted: Fitness, words: Vocabulary, network: str, table: Control | None = None) -> Iterator[Block]:
    """The verdict, the chart and the first nodes. `network` names the network in a sentence."""
    yield Text(said.fitness_verdict(fitted, words, network), "verdict")
    yield Row([fitness_chart(fitted, words)])
    yield table or Table("Fitness", said.fitness_table(fitted, words, _LISTED))
    yield Text([said.fitness_note(fitted, words)], "small")


def forecast_blocks(made: Forecast, words: Vocabulary, network: str, table: Control | None = None) -> Iterator[Block]:
    """The verdict, the leaders beside the backtest, and the first nodes."""
    yield Text(said.forecast_verdict(made, words, network), "verdict")
    yield Row([forecast_chart(made, words), Table("Backtest", said.backtest_table(made), made.backtest.reset_index())])
    yield Text([said.backtest_note(made, words)], "small")
    yield table or Table("Forecast", said.forecast_table(made, words, _LISTED))


def path_blocks(followed: NodePath, words: Vocabulary, facts: str = "") -> Iterator[Block]:
    """A node's verdict and its chart."""
    yield Text([said.path_verdict(followed, words), facts], "verdict")
    yield Row([path_chart(followed, words)])


def _of_origin(blocks: Iterator[Block], origin: Origin) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Row):
            yield Row([item if isinstance(item, Text) else item.of_origin(origin) for item in block.blocks])
        else:
            yield block
