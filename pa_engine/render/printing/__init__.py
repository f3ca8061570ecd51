"""Charts as SVG and PNG files. Matplotlib draws them, so no browser is needed. It is imported on first use."""

from pa_engine.outline.charts.spec import Chart
from pa_engine.render.printing.styles import STYLES, Format, StyleName
lazy from pa_engine.render.printing.sheet import render

__all__ = ["Format", "StyleName", "caption", "image"]


def image(chart: Chart, format: Format, style: StyleName = "colour") -> bytes:
    """The chart as a file, with its caption as the description. A chart gives the same bytes from any thread."""
    return render(chart, format, STYLES[style], caption(chart))


def caption(chart: Chart) -> str:
    """A draft caption in plain text: the finding, what the axes show, how to read the marks, and the data."""
    horizontal, vertical = ("; ".join(axis.title for axis in axes) for axes in chart.axes)
    axes = f"Horizontal: {horizontal}", f"Vertical: {vertical}"
    sentences = filter(None, (chart.title, *axes, chart.guide, str(chart.origin or "")))
    return " ".join(sentence if sentence.endswith((".", "?")) else f"{sentence}." for sentence in sentences)
