"""How each mark is drawn: in its own colour, or in grey with a dash and a marker for each colour."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.colors import to_rgb

from pa_engine.outline.charts.palette import SIMULATION, Colour
from pa_engine.outline.charts.spec import Band, Bars, Line, Mark, Points, Rules
from pa_engine.render.printing.styles import Style

_DASHES = {"solid": "-", "dash": (0, (4, 2)), "dashdot": (0, (5, 1.5, 1, 1.5)), "dot": (0, (1, 1.6))}
_SYMBOLS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v", "x": "X"}
_GREYS = (0.0, 0.4, 0.25)
_SIMULATION_GREY = 0.5


class Pens:
    """Matplotlib's keywords for the marks of one chart.

    Marks of one colour are a series. In grey, a series that names no dash or symbol gets one that no other has,
    and every second series has hollow markers and hatched areas. Its upright rules are dash-dotted.
    """

    def __init__(self, marks: Sequence[Mark], style: Style) -> None:
        self._style = style
        # Colour needs none of this, so there every table below stays empty.
        marks = sorted(marks, key=lambda mark: list(Colour).index(mark.colour)) if style.grey else []
        series = list(dict.fromkeys(mark.colour for mark in marks if mark.colour != SIMULATION))
        self._greys = dict(zip(series, cycle(_GREYS)))
        self._seconds = series[1::2]
        filled = [mark.colour for mark in marks if isinstance(mark, Band) or (isinstance(mark, Line) and mark.fill)]
        self._hatched = list(dict.fromkeys(filled))[1::2]
        lines = [mark for mark in marks if isinstance(mark, Line | Rules) and mark.name]
        self._dashes = _spares([((mark.colour, mark.name), mark.dash) for mark in lines], _DASHES)
        dotted = [mark for mark in marks if isinstance(mark, Points | Line) and mark.size and mark.colour in series]
        self._symbols = _spares([(mark.colour, mark.symbol) for mark in dotted], _SYMBOLS)

    def line(self, mark: Line | Bars | Rules) -> dict[str, Any]:
        """For `Axes.plot`."""
        dash = mark.dash or self._dashes.get((mark.colour, mark.name), "solid")
        if isinstance(mark, Rules) and mark.dash == "dot" and mark.colour in self._seconds:
            dash = "dashdot"
        ink = self._ink(mark.colour, mark.opacity)
        return {"color": ink, "linewidth": mark.width * self._style.pen, "linestyle": _DASHES[dash]}

    def markers(self, mark: Points | Line) -> dict[str, Any]:
        """For `Axes.scatter`."""
        symbol = mark.symbol or self._symbols.get(mark.colour, "circle")
        ink, hollow = self._ink(mark.colour, mark.opacity), mark.colour in self._seconds
        # Squares and diamonds of one width look larger than circles.
        size = mark.size * self._style.pen * (0.8 if symbol in ("square", "diamond") else 0.95)
        return {
            "marker": _SYMBOLS[symbol],
            "s": size**2,
            "facecolors": "white" if hollow else [ink],
            "edgecolors": [ink],
            "linewidths": self._style.pen * 1.2 if hollow else 0,
        }

    def area(self, colour: Colour, opacity: float) -> dict[str, Any]:
        """For `Axes.fill_between`."""
        if colour in self._hatched:
            return {"facecolor": "none", "edgecolor": "0.65", "hatch": "//////", "linewidth": 0}
        return {"facecolor": self._ink(colour, opacity * (0.7 if colour in self._greys else 1)), "linewidth": 0}

    def _ink(self, colour: Colour, opacity: float) -> tuple[float, ...]:
        grey = self._greys.get(colour, _SIMULATION_GREY)
        return (grey, grey, grey, opacity) if self._style.grey else (*to_rgb(colour.value), opacity)


def _spares(choices: Sequence[tuple[Hashable, str | None]], stock: Iterable[str]) -> Mapping[Hashable, str]:
    """For each series whose choice is None, an item of `stock` that no other series has, while those last."""
    taken = {choice for _, choice in choices}
    spare = [item for item in stock if item not in taken] or list(stock)
    return dict(zip(dict.fromkeys(series for series, choice in choices if choice is None), cycle(spare)))
