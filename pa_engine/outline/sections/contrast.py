"""Networks or periods side by side."""

from collections.abc import Iterator

from pa_engine.analysis.contrast import Contrast
from pa_engine.analysis.results import Results
from pa_engine.outline import contrast as said
from pa_engine.outline.blocks import Block, Heading, Row, Table, Terms, Text, section
from pa_engine.outline.charts.contrast import degrees_chart, estimates_chart
from pa_engine.outline.sections.answer import without_order


@section("split")
def before_and_after(results: Results) -> Iterator[Block]:
    """The charted network's two periods, where the view splits it."""
    if isinstance(results.split, str):
        yield Text([results.split], "note")
    elif results.split is not None:
        yield from contrast_blocks(results.split)


@section()
def needs_order(results: Results) -> Iterator[Block]:
    """What stands in the place of a comparison where the order of the edges is unknown."""
    yield from without_order(results, "Comparing how networks grew needs that order.")


def contrast_blocks(contrast: Contrast) -> Iterator[Block]:
    """Which differences are real, the estimates, and the degrees."""
    yield Text(said.verdict(contrast), "verdict")
    yield Row([estimates_chart(contrast)])
    yield Table("Measures side by side", said.contrast_table(contrast), contrast.beside(contrast.summary.reset_index()))
    yield Text(said.limits(contrast), "small")
    yield Terms(said.MEANINGS)
    yield Heading("How do their degrees compare?")
    yield Row([degrees_chart(contrast)])
