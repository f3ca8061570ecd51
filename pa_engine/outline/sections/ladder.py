"""Why the model misses, and what fits better. Each function takes the ladder's results, so a notebook can show them."""

from collections.abc import Iterator

from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Results
from pa_engine.checks import ModelComparison
from pa_engine.models.ladder.fitting import Ladder
from pa_engine.outline import models as words
from pa_engine.outline.blocks import Block, Control, Heading, Row, Table, Terms, Text, section
from pa_engine.outline.charts import models as charts
from pa_engine.outline.sections.answer import without_order


@section("ladder", "models")
def verdict(results: Results) -> Iterator[Block]:
    """Where the miss comes from, and which model to use for what."""
    part = results.charted
    if not part.has_history:
        yield from without_order("Models can be compared only on a history.")
    elif results.models is None:
        yield Text([f"No models for the {part.name} network. {results.no_ladder}"], "note")
    else:
        yield from verdict_blocks(results.models, f"the {part.name} network")


@section("ladder")
def curves(results: Results) -> Iterator[Block]:
    """What the fits say of degree and of recency. It needs no simulation."""
    return curve_blocks(results.ladder) if results.ladder is not None else iter(())


@section("ladder", "models")
def scores(results: Results) -> Iterator[Block]:
    """Each model's misfit and gain."""
    return score_blocks(results.models) if results.models is not None else iter(())


@section("ladder", "models")
def close_up(results: Results) -> Iterator[Block]:
    """The degrees beside one model's simulations."""
    if (comparison := results.models) is not None:
        view = results.view
        yield Heading("One model, close up")
        yield Control("model")
        if comparison.runs:
            name = model_on_show(comparison, view)
            yield Control("overlay")
            yield Row(charts.envelope_charts(comparison, name, view.overlay, limit_law=view.limit_law))
        yield Control("synthetic")


def model_on_show(comparison: ModelComparison, view: View) -> str:
    """The rung that the view asks for; by default the best for the degrees."""
    return view.model if view.model in comparison.scores else comparison.judgement.for_degrees or "paper"


def verdict_blocks(comparison: ModelComparison, network: str) -> Iterator[Block]:
    """The cautions and the verdict. `network` names the network in a sentence."""
    yield Text(words.cautions(comparison.ladder), "caution")
    yield Text(words.verdict(comparison, network), "verdict")
    yield Terms({name: words.MODELS[name] for name in comparison.scores})


def curve_blocks(ladder: Ladder) -> Iterator[Block]:
    """The attachment functions, and the recency curves where there are any."""
    yield Heading("Is attachment linear here?", words.ASSOCIATION)
    yield Row(charts.attachment_charts(ladder))
    yield Text(words.missing_curves(ladder), "note")
    if recency := charts.recency_charts(ladder):
        yield Heading("Popular, or just recently active?")
        yield Text([words.lean(fitted, side) for side, fitted in ladder.sides.items()])
        yield Row(recency)


def score_blocks(comparison: ModelComparison) -> Iterator[Block]:
    """The scores, as a chart and as a table."""
    yield Heading("Which model does better?", words.SCORES_NOTE)
    yield Row([charts.scores_chart(comparison)])
    yield Table("Models", words.scores_table(comparison))
    yield Terms(words.TERMS)
