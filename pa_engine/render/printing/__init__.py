"""Charts as SVG and PNG files. Matplotlib draws them, so no browser is needed; it loads with the first file."""

from pa_engine.outline.charts.base import Chart
from pa_engine.render.printing.styles import STYLES, Format, StyleName
from pa_engine.render.printing.wording import caption

__all__ = ["Format", "StyleName", "caption", "image"]


def image(chart: Chart, format: Format, style: StyleName = "colour") -> bytes:
    """The chart as a file. The same chart gives the same bytes, from any thread."""
    from pa_engine.render.printing.sheet import render

    return render(chart, format, STYLES[style])
