"""The blocks that the report is made of, as HTML. Each takes plain text."""

import html
import re
from collections.abc import Sequence

from pa_engine.outline.charts.base import Chart
from pa_engine.render import markup
from pa_engine.render.printing import StyleName, image


def text(*sentences: str, kind: str = "text") -> str:
    """Paragraphs of a kind that `markup` knows; nothing if all are empty."""
    return markup.paragraphs(filter(None, sentences), kind) if any(sentences) else ""


def subheading(heading: str, lead: str = "") -> str:
    """A heading inside a section, which stays on the page of what follows it."""
    return markup.element("h3", heading) + (markup.element("p", lead, "lead") if lead else "")


def code(lines: str) -> str:
    """Lines to copy, character for character."""
    return f"<pre>{html.escape(lines, quote=False)}</pre>" if lines else ""


def side_by_side(blocks: Sequence[str]) -> str:
    """Blocks in a row; on a phone, one under the other."""
    return f'<div class="row">{"".join(f"<div>{block}</div>" for block in blocks)}</div>' if blocks else ""


def charts(row: Sequence[Chart]) -> str:
    """One chart across the page, or two side by side, each under its finding and over its guide."""
    return side_by_side([_figure(chart, "page" if len(row) == 1 else "half-page") for chart in row])


def _figure(chart: Chart, style: StyleName) -> str:
    svg = image(chart, "svg", style).decode()
    size = re.findall(r'viewBox="[^"]*"', svg)[0]
    drawing = re.sub(r"<!--.*?-->|\n *", " ", svg.partition("</metadata>")[2], flags=re.DOTALL)
    # The drawings share one document, so each needs ids of its own.
    drawing = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{chart.name}-", drawing.replace('<g id="', '<g class="'))
    return (
        f'<figure class="{style}"><figcaption>{markup.element("p", chart.title, "chart-title")}</figcaption>'
        f'<div><svg role="img" aria-label="{html.escape(chart.title)}" {size}>{drawing}</div>'
        f"{text(chart.guide, kind='small')}</figure>"
    )
