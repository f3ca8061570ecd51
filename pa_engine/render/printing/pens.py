"""How each trace is drawn: in its own colours, or in grey with a dash and a marker for each colour."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.colors import to_hex, to_rgba

from pa_engine.outline.charts.base import ACCENT, GOLD, IN, OUT, SIMULATION, THEORY, Trace
from pa_engine.render.printing.styles import Style

Colour = tuple[float, float, float, float]

_DASHES = {
    "solid": "-",
    "dash": (0, (4, 2)),
    "dashdot": (0, (5, 1.5, 1, 1.5)),
    "dot": (0, (1, 1.6)),
    "longdash": (0, (8, 2)),
    "longdashdot": (0, (8, 1.5, 1, 1.5)),
}
_SYMBOLS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle-up": "^",
    "triangle-down": "v",
    "cross": "P",
    "x": "X",
    "star": "*",
}
_PRECEDENCE = (IN, OUT, THEORY, ACCENT, GOLD)
_INKS = (0.0, 0.4, 0.25)
_BACKGROUND_INK = 0.5


class Pens:
    """Matplotlib's keywords for the traces of one chart. Traces of one hue are one series."""

    def __init__(self, traces: Sequence[Trace], style: Style) -> None:
        self._style = style
        hues = dict.fromkeys(hue(trace) for trace in traces)
        self._series = [h for h in dict.fromkeys((*_PRECEDENCE, *hues)) if h in hues and h != SIMULATION]
        ranked = [trace for h in (*self._series, SIMULATION) for trace in traces if hue(trace) == h]
        lines = [trace for trace in ranked if trace.get("name") and has(trace, "lines") and "fill" not in trace]
        dotted = [trace for trace in ranked if has(trace, "markers") and hue(trace) != SIMULATION]
        self._dashes = _shared_out([((hue(t), t["name"]), t.get("line", {}).get("dash")) for t in lines], _DASHES)
        self._symbols = _shared_out([(hue(t), symbol(t)) for t in dotted], _SYMBOLS)
        self._bands = list(dict.fromkeys(hue(trace) for trace in ranked if "fill" in trace))

    def line(self, trace: Trace) -> dict[str, Any]:
        """For `Axes.plot`."""
        line = trace.get("line", {})
        spare = self._dashes.get((hue(trace), trace.get("name"))) if self._style.grey else None
        return {
            "color": self._ink(line.get("color", hue(trace)), trace),
            "linewidth": line.get("width", 2) * self._style.pen,
            "linestyle": _DASHES.get(line.get("dash") or spare or "solid", _DASHES["dash"]),
            "drawstyle": {"hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}.get(line.get("shape"), "default"),
        }

    def markers(self, trace: Trace) -> dict[str, Any]:
        """For `Axes.scatter`. A marker's colour and size may be lists, with a value for each point."""
        marker, series = trace.get("marker", {}), hue(trace)
        shape = symbol(trace) or (self._symbols.get(series) if self._style.grey else None) or "circle"
        hollow = shape.endswith("-open") or (self._style.grey and series in self._series[1::2])
        inks = [self._ink(colour, trace) for colour in _listed(marker.get("color", series))]
        shape = _SYMBOLS.get(shape.removesuffix("-open"), "o")
        # Squares and diamonds of one width look larger than circles.
        pen = self._style.pen * (0.8 if shape in "sD" else 0.95)
        return {
            "marker": shape,
            "s": [(size * pen) ** 2 for size in _listed(marker.get("size", 6))],
            "facecolors": "white" if hollow else inks,
            "edgecolors": inks,
            "linewidths": self._style.pen * 1.2 if hollow else 0,
        }

    def area(self, trace: Trace) -> dict[str, Any]:
        """For `Axes.fill`. In grey, every second band is hatched."""
        colour = self._ink(trace.get("fillcolor", hue(trace)), trace)
        if self._style.grey and hue(trace) in self._bands[1::2]:
            return {"facecolor": "none", "edgecolor": "0.65", "hatch": "//////", "linewidth": 0}
        lighter = 0.7 if self._style.grey and hue(trace) != SIMULATION else 1
        return {"facecolor": (*colour[:3], colour[3] * lighter), "linewidth": 0}

    def _ink(self, css: str, trace: Trace) -> Colour:
        *colour, opacity = _rgba(css)
        if self._style.grey:
            series = to_hex(_rgba(css))
            colour = [_INKS[self._series.index(series) % 3] if series in self._series else _BACKGROUND_INK] * 3
        return colour[0], colour[1], colour[2], opacity * trace.get("opacity", 1)


def has(trace: Trace, part: str) -> bool:
    """Whether a trace draws `lines`, `markers` or `text`."""
    return part in trace.get("mode", "lines")


def hue(trace: Trace) -> str:
    """A trace's colour, without its opacity."""
    colour = trace.get("fillcolor") or trace.get("line", {}).get("color") or trace.get("marker", {}).get("color")
    return to_hex(_rgba(_listed(colour or SIMULATION)[0]))


def symbol(trace: Trace) -> str | None:
    """The symbol that a trace asks for."""
    asked = trace.get("marker", {}).get("symbol")
    return asked if isinstance(asked, str) else None


def _shared_out(wishes: Sequence[tuple[Any, str | None]], stock: Iterable[str]) -> dict[Any, str]:
    """For each series without a wish, the first of `stock` that no other has."""
    wished = {wish for _, wish in wishes}
    spare = [item for item in stock if item not in wished] or list(stock)
    wanting = dict.fromkeys(series for series, wish in wishes if wish is None)
    return {series: spare[place % len(spare)] for place, series in enumerate(wanting)}


def _rgba(css: str) -> Colour:
    if not css.startswith("rgb"):
        return to_rgba(css)
    red, green, blue, *opacity = map(float, re.findall(r"[\d.]+", css))
    return red / 255, green / 255, blue / 255, opacity[0] if opacity else 1.0


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
