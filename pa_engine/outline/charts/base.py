"""What every chart is made of: the palette, the frame and the few kinds of trace.

Charts use only scatter traces, so that they can be drawn again for print.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pa_engine.render.markup import text
from pa_engine.runtime.cache import size_of

Trace = dict[str, Any]

# Hues of Okabe and Ito's colour-blind-safe set, at a lightness that reads on white and on near-black.
IN, OUT = "#2b83c9", "#d9680f"
SIMULATION, THEORY, ACCENT, GOLD = "#858b98", "#0f9d78", "#c25e9b", "#b58a00"
SIDE_COLOURS = {"in": IN, "out": OUT}

# Degree 0 has no place on a log axis, so it stands here, left of a divider.
ZERO = 0.4
_DIVIDER = 0.63


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure with all that goes with it. Its texts are plain, not HTML.

    Attributes:
        name: For files and widget keys, as in `in-degrees`.
        title: The finding.
        guide: A line on how to read it.
        table: Its numbers.
    """

    name: str
    title: str
    guide: str
    figure: go.Figure
    table: pd.DataFrame

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it takes, for a cache."""
        return size_of(self.table) + size_of(self.figure.to_dict())


def figure(
    traces: Iterable[Trace], x: dict[str, Any], y: dict[str, Any], height: int = 320, **layout: Any
) -> go.Figure:
    """Traces in the common frame. Colours of text and grid are left to the page's theme."""
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.0,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "showlegend": True,
        "hovermode": "closest",
        "dragmode": False,
        "xaxis": x,
        "yaxis": y,
    }
    # Plotly's validation takes longer than all the rest of a chart; the tests run it instead.
    return go.Figure({"data": list(traces), "layout": common | layout}, _validate=False)


def axis(title: str, **options: Any) -> dict[str, Any]:
    """A labelled axis."""
    return {"title": {"text": text(title), "standoff": 14}, "automargin": True, "zeroline": False, **options}


def log_axis(
    title: str, low: float, high: float, extra: dict[float, str] | None = None, **options: Any
) -> dict[str, Any]:
    """A logarithmic axis from `low` to `high` with round ticks. `extra` adds ticks for what lies beyond."""
    decades = math.log10(high / low)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, 1 if decades <= 7 else 2)
    steps = (1,) if decades > 2.2 else (1, 2, 5) if decades > 0.7 else (1, 1.5, 2, 3, 4, 5, 7)
    ticks = {value: _tick(value) for p in powers for step in steps if low <= (value := step * 10.0**p) <= high}
    ticks |= extra or {}
    limits = np.log10([min(low, *ticks, low), max(high, *ticks, high)])
    padded = limits + np.array([-0.04, 0.04]) * (limits[1] - limits[0])
    return axis(
        title,
        type="log",
        range=padded.tolist(),
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
        **options,
    )


def values(array: ArrayLike) -> list[Any]:
    """Coordinates as JSON holds them: dates as text, NaN as a gap, and five digits of anything but a time."""
    array = np.asarray(array)
    if array.dtype.kind == "M":
        return list(np.datetime_as_string(array, unit="ms").tolist())
    if array.dtype.kind != "f":
        return list(array.tolist())
    return [(float(f"{v:.5g}") if abs(v) < 1000 else v) if math.isfinite(v) else None for v in array.tolist()]


def points(
    name: str, x: ArrayLike, y: ArrayLike, colour: str, hover: Sequence[str] | None = None, **options: Any
) -> Trace:
    """Markers. `hover` is plain text, with line breaks."""
    marker = {"color": colour, "size": 7} | options.pop("marker", {})
    return _trace(name, x, y, hover) | {"mode": "markers", "marker": marker} | options


def line(
    name: str, x: ArrayLike, y: ArrayLike, colour: str, hover: Sequence[str] | None = None, **options: Any
) -> Trace:
    """A line. `hover` is plain text, with line breaks."""
    style = {"color": colour, "width": 2} | options.pop("line", {})
    return _trace(name, x, y, hover) | {"mode": "lines", "line": style} | options


def band(name: str, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, **options: Any) -> Trace:
    """The area between two curves, broken where they are NaN."""
    xs, lows, highs = values(x), values(low), values(high)
    known = np.array([a is not None and b is not None for a, b in zip(lows, highs, strict=True)], np.bool_)
    outline_x: list[Any] = []
    outline_y: list[Any] = []
    for a, b in np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2):
        outline_x += [*xs[a:b], *xs[a:b][::-1], xs[a], None]
        outline_y += [*highs[a:b], *lows[a:b][::-1], highs[a], None]
    shape = {"mode": "lines", "fill": "toself", "fillcolor": faded(colour, 0.22), "line": {"width": 0}}
    if known.sum() == 1:  # a lone interval has no area
        shape["line"] = {"width": 10, "color": faded(colour, 0.3)}
    return _trace(name, [], [], None) | {"x": outline_x, "y": outline_y} | shape | options


def rules(name: str, xs: ArrayLike, low: float, high: float, colour: str = SIMULATION, **options: Any) -> Trace:
    """Upright dotted lines from `low` to `high`."""
    places = values(xs)
    lines = {"x": [v for x in places for v in (x, x, None)], "y": [low, high, None] * len(places)}
    return line(name, [], [], colour, line={"width": 1.25, "dash": "dot"}, **options) | lines


def zero_divider(low: float, high: float) -> Trace:
    """The line between `ZERO` and the log axis proper."""
    return rules("", [_DIVIDER], low, high) | {"line": {"color": faded(SIMULATION, 0.5), "width": 1}}


def faded(colour: str, opacity: float) -> str:
    """A palette colour that lets the background through."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _trace(name: str, x: ArrayLike, y: ArrayLike, hover: Sequence[str] | None) -> Trace:
    trace = {"type": "scatter", "name": text(name), "showlegend": bool(name), "x": values(x), "y": values(y)}
    if hover is None:
        return trace | {"hoverinfo": "skip"}
    return trace | {"hoverinfo": "text", "hovertext": [text(label).replace("\n", "<br>") for label in hover]}


def _tick(value: float) -> str:
    if value >= 1000:
        return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k"
    return f"{value:g}" if value >= 0.001 or f"{value:.0e}"[0] != "1" else f"10<sup>−{-round(math.log10(value))}</sup>"
