"""A chart as a value that any renderer can draw: panels, each with two axes and some marks.

All text is plain, and may hold users' names. Sizes are in screen pixels. A coordinate of NaN is a gap.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pa_engine.outline.charts.palette import Colour
from pa_engine.outline.origin import Origin

Dash = Literal["solid", "dash", "dashdot", "dot"]
Symbol = Literal["circle", "square", "diamond", "triangle-up", "triangle-down", "x"]
HEIGHT = 320


@dataclass(frozen=True)
class Axis:
    """What is left at its default is the renderer's choice.

    Attributes:
        limits: The first and last value, in the data's units.
        ticks: The label at each value.
        step: The distance between ticks that are not listed.
        grid: Whether to draw grid lines. By default only an upright axis has them.
    """

    title: str
    limits: tuple[Any, Any] | None = None
    _: KW_ONLY
    scale: Literal["linear", "log", "date"] = "linear"
    ticks: Mapping[float, str] | None = None
    step: float | None = None
    percent: bool = False
    from_zero: bool = False
    zero_line: bool = False
    grid: bool | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mark:
    """What all marks have.

    Attributes:
        name: Its entry in the legend, if any. A named mark whose coordinates are NaN shows only there.
        hover: A text for each point. It may have line breaks.
    """

    colour: Colour
    name: str = ""
    opacity: float = 1
    hover: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Points(_Mark):
    """Markers. `rows` has each one's row in the chart's table, which a click reports."""

    x: ArrayLike
    y: ArrayLike
    symbol: Symbol | None = None
    size: float = 7
    rows: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Line(_Mark):
    """A curve. It has markers if they have a `size`, and is shaded down to 0 if `fill`, an opacity, is given."""

    x: ArrayLike
    y: ArrayLike
    width: float = 2
    dash: Dash | None = None
    symbol: Symbol | None = None
    size: float = 0
    fill: float = 0


@dataclass(frozen=True, eq=False)
class Band(_Mark):
    """The area between two curves. Make it with `band`."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Bars(_Mark):
    """Error bars or stems: a stroke from `low` to `high` at each place `at`."""

    at: ArrayLike
    low: ArrayLike
    high: ArrayLike
    horizontal: bool = False
    width: float = 2
    dash: Dash | None = None


@dataclass(frozen=True, eq=False)
class Rules(_Mark):
    """Upright lines of the panel's whole height. Its y axis must have limits."""

    at: ArrayLike
    width: float = 1.25
    dash: Dash | None = "dot"


Mark = Points | Line | Band | Bars | Rules


@dataclass(frozen=True, eq=False)
class Panel:
    """Marks on a pair of axes, the last on top. `size` is its share of the room, relative to the other panels'."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    size: float = 1

    def path(self, mark: Points | Line | Bars | Rules) -> tuple[ArrayLike, ArrayLike]:
        """The x and y that a mark passes through, with a gap after each bar or rule."""
        if isinstance(mark, Points | Line):
            return mark.x, mark.y
        ends = (mark.low, mark.high) if isinstance(mark, Bars) else self.y.limits
        if ends is None:
            raise ValueError(f'Rules need limits on the y axis, but "{self.y.title}" has none.')
        at, low, high, gap = np.broadcast_arrays(mark.at, *ends, np.nan)
        places, lengths = at.repeat(3), np.column_stack([low, high, gap]).ravel()
        return (lengths, places) if isinstance(mark, Bars) and mark.horizontal else (places, lengths)


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure with all that goes with it.

    Attributes:
        name: For files and widget keys, as in `in-degrees`.
        title: The finding.
        guide: A line on how to read it.
        table: Its numbers.
        layout: `rows` stacks the panels on the first one's x axis, and `columns` sets them side by side on its
            y axis. `overlaid` draws a second panel over the first, with its y axis on the right.
        origin: What an exported figure says of its data.
    """

    name: str
    title: str
    guide: str
    table: pd.DataFrame
    panels: Sequence[Panel]
    layout: Literal["rows", "columns", "overlaid"] = "rows"
    height: int = HEIGHT
    origin: Origin | str | None = None

    def of_origin(self, origin: Origin) -> Chart:
        """The chart with this origin, unless it has one."""
        return self if self.origin else replace(self, origin=origin)

    def exported(self) -> pd.DataFrame:
        """Its numbers with their origin, for a file."""
        return self.origin.beside(self.table) if isinstance(self.origin, Origin) else self.table

    @property
    def axes(self) -> tuple[list[Axis], list[Axis]]:
        """The x axes and the y axes. One that the panels share is listed once."""
        xs, ys = [panel.x for panel in self.panels], [panel.y for panel in self.panels]
        return (xs, ys[:1]) if self.layout == "columns" else (xs[:1], ys)


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: Colour, name: str = "", opacity: float = 0.22
) -> Band | Bars:
    """The area between two curves. A single interval has no area, so it becomes a broad bar."""
    if np.isfinite(np.add(low, high)).sum() == 1:
        return Bars(x, low, high, width=10, colour=colour, name=name, opacity=0.3)
    return Band(x, low, high, colour=colour, name=name, opacity=opacity)
