"""The degrees: beside the fitted model's, as a snapshot, and in their tails."""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.models import Estimator
from pa_engine.outline import tables
from pa_engine.outline.blocks import Block, Control, Heading, Row, Table, Text, section
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.tails import hill_chart
from pa_engine.outline.goodness import no_edges, no_envelope, perspective, snapshot_verdict, what_is_drawn
from pa_engine.outline.origin import Origin
from pa_engine.outline.premises import snapshot_caveat
from pa_engine.outline.scope import called
from pa_engine.outline.tails import tail_verdict


@section("test")
def beside_the_model(results: Results) -> Iterator[Block]:
    """The test of fit, as a chart for each side."""
    yield Heading(f"Does the model reproduce the {called(results.charted)}'s degrees?", perspective(results.charted))
    yield from _overlays(results, None)


@section("snapshot")
def snapshot(results: Results) -> Iterator[Block]:
    """The fit to the final degrees alone, beside the history's."""
    part = results.charted
    yield Text(snapshot_verdict(part), "verdict")
    yield from _overlays(results, "snapshot")
    fits = {"From the snapshot": part.snapshot} | ({"From the history (MLE)": part.mle} if part.mle else {})
    yield Heading(f"Snapshot estimates for the {called(part)}", snapshot_caveat(part.words))
    origins = [Origin.of(results, part, "snapshot"), Origin.of(results, part, "mle")][: len(fits)]
    cells, numbers = tables.estimates_table(fits, part.words), tables.estimates_frame(fits, origins)
    yield Table("Snapshot estimates", cells, numbers, origin=origins[0])


@section("test", "tails")
def tails(results: Results) -> Iterator[Block]:
    """Each side's tail exponent, beside the one that the fit implies."""
    part = results.charted
    yield Heading(f"How heavy are the {called(part)}'s tails?")
    yield Row([chart for side in part.sides if (chart := hill_chart(part, side))])
    yield Text([tail_verdict(part, side) for side in part.sides], "note")


def _overlays(results: Results, estimator: Estimator | None) -> Iterator[Block]:
    part, view = results.charted, results.view
    if part.is_empty:
        yield Text([no_edges(part)], "note")
        return
    yield Control("overlay" if any(part.law(side, estimator) for side in part.sides) else "overlay_without_law")
    charts = (overlay(part, side, estimator, view.overlay, limit_law=view.limit_law) for side in part.sides)
    yield Row([chart.of_origin(Origin.of(results, part, estimator)) for chart in charts])
    if (tested := part.envelope(estimator)) is not None:
        yield Text([what_is_drawn(tested, part.words)], "small")
    elif estimator is None:  # the snapshot's verdict, just above, has said it
        yield Text([no_envelope(part)], "note")
