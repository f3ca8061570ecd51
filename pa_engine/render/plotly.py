"""A chart as a Plotly figure. The colours of its text and grid are left to the page's theme."""

import math
import re
import textwrap
import unicodedata
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pa_engine.outline.charts.palette import SIMULATION, Colour
from pa_engine.outline.charts.spec import Axis, Band, Chart, Line, Mark, Panel, Points
from pa_engine.render.markup import text

_GAP = 0.06  # between panels, as a share of the figure
_LEGEND = {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}
_MARGIN = dict.fromkeys("lrtb", 8)
_FRAME = {"margin": _MARGIN, "showlegend": True, "hovermode": "closest", "dragmode": False}


def figure(chart: Chart, *, titled: bool = False) -> go.Figure:
    """The chart, under its finding if `titled`. The `customdata` of points is their rows in the chart's table."""
    # Plotly's validation takes longer than all the rest of a chart; the tests run it instead.
    return go.Figure(figure_dict(chart, titled=titled), _validate=False)


def figure_dict(chart: Chart, *, titled: bool = False) -> dict[str, Any]:
    """The `data` and `layout` of its `figure`, as plain values."""
    own_axis = "x" if chart.layout == "columns" else "y"
    traces = [
        _trace(mark, panel) | ({f"{own_axis}axis": _numbered(own_axis, place)} if place else {})
        for place, panel in enumerate(chart.panels)
        for mark in panel.marks
    ]
    layout = _FRAME | {"height": chart.height, "legend": _LEGEND} | _axes(chart) | (_heading(chart) if titled else {})
    return {"data": traces, "layout": layout}


def _heading(chart: Chart) -> dict[str, Any]:
    """The title, with room for it and the legend above the panels. Plotly does not break long lines itself."""
    lines = textwrap.wrap(chart.title, 70)
    top, place = 22 * len(lines) + 48, {"x": 0, "y": 1, "yanchor": "top", "pad": {"l": 8, "t": 22}}
    title: dict[str, Any] = {"text": "<br>".join(map(text, lines)), "font": {"size": 16}} | place
    if chart.origin is not None:
        data = textwrap.wrap(str(chart.origin), 100)
        title["subtitle"] = {"text": "<br>".join(map(text, data)), "font": {"size": 11}}
        top += 16 * len(data) + 4
    return {"title": title, "margin": _MARGIN | {"t": top}, "height": chart.height + top}


def _axes(chart: Chart) -> dict[str, Any]:
    """The layout's entries `xaxis`, `yaxis`, `yaxis2` and so on."""
    xs, ys = [_axis(x, grid=False) for x in chart.axes[0]], [_axis(y, grid=True) for y in chart.axes[1]]
    sizes = np.array([panel.size for panel in chart.panels])
    sizes = sizes / sizes.sum() * (1 - _GAP * (len(sizes) - 1))
    ends = np.cumsum(sizes + _GAP) - _GAP
    domains = np.column_stack([ends - sizes, ends]).clip(0, 1)
    if chart.layout == "overlaid":
        ys[1] |= {"overlaying": "y", "side": "right"}
    elif chart.layout == "columns":
        for x, domain in zip(xs, domains, strict=True):
            x |= {"domain": domain.tolist(), "nticks": 5, "tickangle": 0}
    else:
        xs[0]["anchor"] = _numbered("y", len(ys) - 1)
        for y, domain in zip(ys, domains, strict=True):
            y["domain"] = (1 - domain[::-1]).tolist()
    named = {"xaxis": xs, "yaxis": ys}
    return {_numbered(name, place): axis for name, axes in named.items() for place, axis in enumerate(axes)}


def _axis(axis: Axis, *, grid: bool) -> dict[str, Any]:
    options: dict[str, Any] = {
        "title": {"text": text(axis.title), "standoff": 14},
        "type": axis.scale,
        "automargin": True,
        "showgrid": grid if axis.grid is None else axis.grid,
        "zeroline": axis.zero_line,
    }
    if axis.zero_line:
        options["zerolinecolor"] = SIMULATION.value
    if axis.from_zero:
        options["rangemode"] = "tozero"
    if axis.limits:
        options["range"] = _values(np.log10(axis.limits) if axis.scale == "log" else axis.limits)
    if axis.ticks is not None:
        options |= {"tickvals": list(axis.ticks), "ticktext": [_tick(label) for label in axis.ticks.values()]}
    if axis.step:
        options |= {"tick0": 0, "dtick": axis.step}
    if axis.percent:
        options["tickformat"] = "~%"
    return options


def _trace(mark: Mark, panel: Panel) -> dict[str, Any]:
    trace: dict[str, Any] = {"type": "scatter", "name": text(mark.name), "showlegend": bool(mark.name), "mode": "lines"}
    trace["hoverinfo"] = "text" if mark.hover else "skip"
    if mark.hover:
        trace["hovertext"] = [text(label).replace("\n", "<br>") for label in mark.hover]
    colour = _css(mark.colour, mark.opacity)
    if isinstance(mark, Band):
        return trace | _outline(mark) | {"fill": "toself", "fillcolor": colour, "line": {"width": 0}}
    trace["x"], trace["y"] = map(_values, panel.path(mark))
    if isinstance(mark, Points | Line) and mark.size:
        trace["marker"] = {"color": colour, "size": mark.size, "symbol": mark.symbol or "circle"}
        trace["mode"] = "markers" if isinstance(mark, Points) else "lines+markers"
    if isinstance(mark, Points):
        return trace | ({"customdata": list(mark.rows)} if mark.rows else {})
    if isinstance(mark, Line) and mark.fill:
        trace |= {"fill": "tozeroy", "fillcolor": _css(mark.colour, mark.fill)}
    return trace | {"line": {"color": colour, "width": mark.width, "dash": mark.dash or "solid"}}


def _outline(band: Band) -> dict[str, list[Any]]:
    """A closed path around each stretch of the band in which both limits are known."""
    xs, lows, highs = _values(band.x), _values(band.low), _values(band.high)
    known = np.isfinite(np.add(band.low, band.high))
    outline: dict[str, list[Any]] = {"x": [], "y": []}
    for a, b in np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2):
        outline["x"] += [*xs[a:b], *xs[a:b][::-1], xs[a], None]
        outline["y"] += [*highs[a:b], *lows[a:b][::-1], highs[a], None]
    return outline


def _values(array: ArrayLike) -> list[Any]:
    """Coordinates for JSON: dates as text, NaN as null, and five digits of a number under 1,000.

    Larger numbers keep all their digits, as they may be times.
    """
    array = np.asarray(array)
    if array.dtype.kind == "M":
        return list(np.datetime_as_string(array, unit="ms").tolist())
    if array.dtype.kind != "f":
        return list(array.tolist())
    values = array.tolist()
    short = {v: float(f"{v:.5g}") if abs(v) < 1000 else v for v in set(values) if math.isfinite(v)}
    return list(map(short.get, values))


def _tick(label: str) -> str:
    """Exponents become markup, because many screen fonts lack Unicode's raised digits."""
    return re.sub("[⁻⁰¹²³⁴-⁹]+", lambda raised: f"<sup>{unicodedata.normalize('NFKC', raised[0])}</sup>", text(label))


def _css(colour: Colour, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return colour.value if opacity == 1 else f"rgba({red},{green},{blue},{opacity})"


def _numbered(name: str, place: int) -> str:
    """Plotly calls its axes `y`, `y2`, `y3` and so on."""
    return f"{name}{place + 1}" if place else name
