"""The one step from an analysis to an outline: gather what the sections read, then let them write."""

from collections.abc import Mapping, Sequence

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.outline.blocks import Block, Control, Section, Text


def written(
    analysis: Analysis,
    sections: Sequence[Section],
    view: View | None = None,
    dataset: Dataset | None = None,
    hints: Mapping[str, str] | None = None,
) -> list[Block]:
    """The blocks of these sections. `hints` has, by a control's name, a sentence to stand in its place."""
    results = Results.of(analysis, {extra for section in sections for extra in section.extras}, view, dataset)
    blocks = (block for section in sections for block in section.write(results))
    return [Text([(hints or {}).get(block.name, "")]) if isinstance(block, Control) else block for block in blocks]
