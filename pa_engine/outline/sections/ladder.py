"""Why the model misses, and what fits better. Each function takes the ladder's results, so a notebook can show them."""

from collections.abc import Iterator

from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import Envelope, ModelComparison
from pa_engine.models.ladder.fitting import Ladder
from pa_engine.outline import attachment
from pa_engine.outline import models as said
from pa_engine.outline.blocks import Block, Control, Heading, Row, Table, Terms, Text, section
from pa_engine.outline.charts import models as charts
from pa_engine.outline.scope import called, where
from pa_engine.outline.sections.answer import without_order


@section("ladder", "models", "test")
def verdict(results: Results) -> Iterator[Block]:
    """Where the miss comes from, and which model to use for what."""
    part = results.charted
    if not part.has_history:
        yield from without_order(results, "Models can be compared only on a history.")
    elif results.models is None:
        yield Text([f"No models for {where(part)}. {results.no_ladder}"], "note")
    else:
        yield from verdict_blocks(results.models, results.words, f"the {called(part)}", part.envelope())


@section("ladder")
def curves(results: Results) -> Iterator[Block]:
    """What the fits say of degree and of recency. It needs no simulation."""
    return curve_blocks(results.ladder, results.words) if results.ladder is not None else iter(())


@section("ladder", "models")
def scores(results: Results) -> Iterator[Block]:
    """Each model's misfit and gain."""
    return score_blocks(results.models, results.words) if results.models is not None else iter(())


@section("ladder", "models")
def close_up(results: Results) -> Iterator[Block]:
    """The degrees beside one model's simulations."""
    if (comparison := results.models) is not None:
        view = results.view
        yield Heading("One model, close up")
        yield Control("model")
        if comparison.runs:
            name = model_on_show(comparison, view)
            yield Control("overlay" if comparison.ladder.parameters else "overlay_without_law")
            yield Row(charts.envelope_charts(comparison, name, results.words, view.overlay, limit_law=view.limit_law))
        yield Control("synthetic")


def model_on_show(comparison: ModelComparison, view: View) -> str:
    """The rung that the view asks for; by default the best for the degrees."""
    return view.model if view.model in comparison.scores else comparison.judgement.for_degrees or "paper"


def verdict_blocks(
    comparison: ModelComparison, words: Vocabulary, network: str, tested: Envelope | None = None
) -> Iterator[Block]:
    """The cautions and the verdict. `network` names the network in a sentence, and `tested` is its test of fit."""
    yield Text(said.cautions(comparison.ladder, words), "caution")
    yield Text([*said.verdict(comparison, words, network), said.sharper_test(comparison, tested, words)], "verdict")
    yield Terms(said.rungs(comparison, words))


def curve_blocks(ladder: Ladder, words: Vocabulary) -> Iterator[Block]:
    """The attachment functions, and the recency curves where there are any."""
    association = f"These curves are associations: they show where {words.edge.many} go, not why."
    yield Heading("Is attachment linear here?", association)
    yield Row(charts.attachment_charts(ladder, words))
    yield Text(attachment.missing_curves(ladder, words), "note")
    if recency := charts.recency_charts(ladder, words):
        yield Heading("Popular, or just recently active?")
        yield Text([attachment.lean(fitted, words, side) for side, fitted in ladder.sides.items()])
        yield Row(recency)


def score_blocks(comparison: ModelComparison, words: Vocabulary) -> Iterator[Block]:
    """The scores, as a chart and as a table."""
    yield Heading("Which model does better?", said.scores_note(words))
    yield Row([charts.scores_chart(comparison, words)])
    yield Table("Models", said.scores_table(comparison, words))
    yield Terms(said.terms(words))
