"""An outline as HTML, for the dashboard, the report and notebooks. Jinja escapes every value."""

import html
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pa_engine.outline.blocks import Block
from pa_engine.outline.charts.spec import Chart
from pa_engine.render.printing import StyleName, image

CSS = files(__package__).joinpath("markup.css").read_text(encoding="utf-8")


def text(plain: str) -> str:
    """Plain text as HTML, with the sides of δ lowered."""
    return html.escape(plain, quote=False).replace("δ_in", "δ<sub>in</sub>").replace("δ_out", "δ<sub>out</sub>")


def element(tag: str, plain: str, kind: str) -> str:
    """Plain text in a tag, of class `pa-<kind>`."""
    return f'<{tag} class="pa-{kind}">{text(plain)}</{tag}>'


def block_html(block: Block, level: int = 2) -> str:
    """A block as HTML, with a heading at this level and a chart as a drawing. Empty if it shows nothing."""
    return str(getattr(TEMPLATES.get_template("blocks.html").module, type(block).__name__)(block, level)).strip()


def _drawing(chart: Chart, style: StyleName) -> Markup:
    """A chart as an SVG element. Drawings share one document, so each gets ids of its own."""
    svg = image(chart, "svg", style).decode()
    size = re.findall(r'viewBox="([^"]*)"', svg)[0]
    shapes = re.sub(r"<!--.*?-->|\n *", " ", svg.partition("</metadata>")[2], flags=re.DOTALL)
    shapes = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{chart.name}-", shapes.replace('<g id="', '<g class="'))
    shapes = re.sub(r"<style.*?</style>", "", shapes)  # it would apply to the whole page
    opening = '<svg role="img" aria-label="{}" viewBox="{}" stroke-linejoin="round">'
    return Markup(opening).format(chart.title, size) + Markup(shapes)


TEMPLATES = Environment(
    loader=PackageLoader("pa_engine.render", "."),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    undefined=StrictUndefined,
)
TEMPLATES.tests["chart"] = lambda block: isinstance(block, Chart)
TEMPLATES.filters |= {
    "lowered": lambda plain: Markup(text(plain)),
    "block": lambda block: Markup(block_html(block)),
    "drawing": _drawing,
}
