"""A whole chart on a sheet: headline, legend, panels and guide."""

import io
import textwrap
import threading
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from pa_engine.outline.charts.spec import HEIGHT, Chart
from pa_engine.render.printing.panels import Legend, draw_panels, label
from pa_engine.render.printing.styles import Format, Style

# Matplotlib's settings and fonts belong to the whole process.
_drawing = threading.Lock()

_CHARACTER_WIDTH = 0.56  # in ems, with room to spare


def render(chart: Chart, format: Format, style: Style, description: str) -> bytes:
    """The chart as a file. It has no date or software version, so that its bytes repeat."""
    unstamped = {"Date": None, "Creator": None} if format == "svg" else {"Software": None}
    with _drawing, matplotlib.style.context(["default", _settings(style)]):
        figure = _sheet(chart, style)
        file = io.BytesIO()
        figure.savefig(file, format=format, dpi=style.dpi, metadata={"Description": description, **unstamped})
    return file.getvalue()


def _settings(style: Style) -> dict[str, Any]:
    ink = "black" if style.grey else "#1c2430"
    return {
        "text.parse_math": False,
        "font.size": style.font,
        "svg.hashsalt": "pa-engine",
        "hatch.linewidth": 0.4,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": ink if style.grey else "0.6",
        **dict.fromkeys(("xtick.color", "ytick.color"), ink if style.grey else "0.6"),
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), ink),
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5),
    }


def _sheet(chart: Chart, style: Style) -> Figure:
    """The figure, laid out from the bottom up. It grows to hold its texts, so that the panels keep their height."""
    figure = Figure((style.width, style.height))
    FigureCanvasAgg(figure)
    entries = draw_panels(figure, chart, style)
    margin, gap = 0.15 if style.headline else 0.02, style.font / 144
    width, inches = style.width - 2 * margin, figure.dpi_scale_trans

    def paragraph(text: str, size: float, **options: Any) -> Any:
        lines = textwrap.fill(label(text), int(width * 72 / size / _CHARACTER_WIDTH))
        return figure.text(margin, 0, lines, size=size, va="bottom", transform=inches, **options)

    def height(artist: Any) -> float:
        return float(artist.get_window_extent().height / figure.dpi + gap)

    top = margin
    for line in filter(None, [str(chart.origin or "") * style.origin, chart.guide * style.headline]):
        small_print = paragraph(line, style.font * 0.85, color="0.35")
        small_print.set_y(top)
        top += height(small_print)
    bottom = top
    top += style.height * chart.height / HEIGHT
    panels_height = top - bottom
    if entries:
        legend = _legend(figure, entries, width)
        legend.set_bbox_to_anchor((style.width / 2, top), inches)
        top += height(legend)
    if style.headline:
        title = paragraph(chart.title, style.font * 1.25)
        title.set_y(top + gap)
        top += height(title)
    top += margin
    figure.set_size_inches(style.width, top)
    place = (margin / style.width, bottom / top, width / style.width, panels_height / top)
    figure.set_layout_engine(ConstrainedLayoutEngine(rect=place))
    return figure


def _legend(figure: Figure, entries: Legend, width: float) -> Any:
    """The legend, in as many columns as fit in `width` inches."""
    names, handles = zip(*entries, strict=True)
    spacing = {"columnspacing": 1.2, "handletextpad": 0.5, "handlelength": 2.4, "borderpad": 0, "borderaxespad": 0}
    for columns in range(len(entries), 0, -1):
        legend = figure.legend(
            handles, names, loc="lower center", ncols=columns, frameon=False, scatteryoffsets=[0.5], **spacing
        )
        if columns == 1 or legend.get_window_extent().width <= width * figure.dpi:
            break
        legend.remove()
    return legend
