"""The report: one HTML file that needs no network and no script."""

from dataclasses import replace

from markupsafe import Markup

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.checks import can_find_broadcasts
from pa_engine.outline.blocks import Block, Heading, Text, Title
from pa_engine.outline.documents import report_chapters
from pa_engine.outline.sections import answer
from pa_engine.render.gathering import written
from pa_engine.render.markup import TEMPLATES, block_html


def report_html(
    analysis: Analysis, view: View, dataset: Dataset | None = None, title: str | None = None, sweep: bool = False
) -> bytes:
    """The report, in UTF-8. It is never provisional, and the same arguments give the same bytes."""
    analysis = replace(analysis, workspace=replace(analysis.workspace, later=None))
    chapters = report_chapters(
        view,
        history=analysis.full.has_history,
        reduced=can_find_broadcasts(analysis.network),
        sweep=sweep,
    )
    blocks = {name: written(analysis, sections, view, dataset) for name, sections in chapters.items() if sections}
    (heading,) = (block for block in written(analysis, [answer.title], view, dataset) if isinstance(block, Title))
    heading = replace(heading, text=title or heading.text)
    drawn: dict[str, list[str]] = {}
    for name, chapter in blocks.items():
        drawn[name] = [_in_chapter(block, name) for block in chapter]
        if progress := analysis.workspace.reporter("Writing the report"):
            progress(len(drawn), len(blocks))
    return TEMPLATES.get_template("report.html").render(title=heading, chapters=drawn).encode(errors="replace")


def _in_chapter(block: Block, chapter: str) -> Markup:
    """A block as HTML. A heading that repeats its chapter's leaves only the line under it."""
    if isinstance(block, Heading) and block.text == chapter:
        block = Text([block.lead])
    return Markup(block_html(block, level=3))
