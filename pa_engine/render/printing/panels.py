"""A chart's panels on Matplotlib's axes."""

from datetime import UTC
from typing import Literal

import numpy as np
from matplotlib import dates, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pa_engine.outline.charts.spec import Axis, Band, Chart, Line, Mark, Panel, Points
from pa_engine.render.printing.pens import Pens
from pa_engine.render.printing.styles import Style
from pa_engine.runtime.kernels import Floats

Legend = list[tuple[str, tuple[Artist, ...]]]

_YEAR = 365.2425  # days


def draw_panels(figure: Figure, chart: Chart, style: Style) -> Legend:
    """Draw the panels, and return the legend's entries."""
    pens = Pens([mark for panel in chart.panels for mark in panel.marks], style)
    drawn: dict[Mark, tuple[Artist, ...]] = {}
    for panel, axes in zip(chart.panels, _subplots(figure, chart), strict=True):
        for order, mark in enumerate(panel.marks):
            drawn[mark] = _draw(axes, panel, mark, pens, zorder=2 + order / len(panel.marks))
        share = panel.size / sum(other.size for other in chart.panels) if chart.layout == "columns" else 1
        _scale(axes, "x", panel.x, style, room=max(round(style.width * share * 12 / style.font), 3))
        _scale(axes, "y", panel.y, style, room=6)
        if chart.layout != "overlaid":
            axes.label_outer()
    # A line's dots may be a mark of their own. The legend then shows them on the line.
    dots = {mark.colour: drawn[mark] for mark in drawn if isinstance(mark, Points) and not (mark.name or mark.symbol)}
    return [
        (
            label(mark.name),
            drawn[mark] + (dots.get(mark.colour, ()) if isinstance(mark, Line) and not mark.size else ()),
        )
        for mark in drawn
        if mark.name
    ]


def label(text: str) -> str:
    """Plain text with the sides of δ lowered. Unicode does that, so no text is ever parsed as a formula."""
    return text.replace("δ_in", "δᵢₙ").replace("δ_out", "δₒᵤₜ")


def _subplots(figure: Figure, chart: Chart) -> list[Axes]:
    sizes = [panel.size for panel in chart.panels]
    if chart.layout == "rows":
        return list(figure.subplots(len(sizes), 1, sharex=True, squeeze=False, height_ratios=sizes).flat)
    if chart.layout == "columns":
        return list(figure.subplots(1, len(sizes), sharey=True, squeeze=False, width_ratios=sizes).flat)
    right = (left := figure.subplots()).twinx()
    right.spines["right"].set_visible(True)
    return [left, right]


def _draw(axes: Axes, panel: Panel, mark: Mark, pens: Pens, zorder: float) -> tuple[Artist, ...]:
    """Areas go under every line, so that no hatching crosses one."""
    if isinstance(mark, Band):
        x, low, high = map(_numbers, (mark.x, mark.low, mark.high))
        return (axes.fill_between(x, low, high, zorder=zorder - 1, **pens.area(mark.colour, mark.opacity)),)
    x, y = map(_numbers, panel.path(mark))
    artists: list[Artist] = []
    if isinstance(mark, Line) and mark.fill:
        artists.append(axes.fill_between(x, y, zorder=zorder - 1, **pens.area(mark.colour, mark.fill)))
    if not isinstance(mark, Points):
        artists += axes.plot(x, y, zorder=zorder, **pens.line(mark))
    if isinstance(mark, Points | Line) and mark.size:
        artists.append(axes.scatter(x, y, zorder=zorder, **pens.markers(mark)))
    return tuple(artists)


def _numbers(values: ArrayLike) -> Floats:
    """Coordinates as floats; dates as Matplotlib counts them."""
    array = np.asarray(values)
    return np.asarray(dates.date2num(array) if array.dtype.kind == "M" else array, np.float64)  # type: ignore[no-untyped-call]


def _near_calendars_end(years: Floats) -> bool:
    """Whether Matplotlib's ticks for this span could fall outside the years 1 to 9999, for which it has no dates."""
    reach = np.ptp(years) / 2 + 1
    return bool(years[0] - reach < 1 or years[1] + reach > 10_000)


def _scale(axes: Axes, letter: Literal["x", "y"], axis: Axis, style: Style, room: int) -> None:
    """Set up one axis, along which `room` labels of six characters fit."""
    drawn = axes.xaxis if letter == "x" else axes.yaxis
    if axis.scale == "log":
        axes.set(**{f"{letter}scale": "log"})
        drawn.set_minor_locator(ticker.NullLocator())
        drawn.set_major_formatter("{x:,g}")
    if axis.limits or axis.from_zero:
        axes.set(**{f"{letter}lim": _numbers(axis.limits) if axis.limits else (0, None)})
    if axis.ticks is not None:
        drawn.set_ticks(list(axis.ticks), [label(text) for text in axis.ticks.values()])
    elif axis.scale == "date" and _near_calendars_end(years := 1970 + np.array(drawn.get_view_interval()) / _YEAR):
        whole = [year for year in ticker.MaxNLocator(room, integer=True).tick_values(*years) if 0 < year < 10_000]
        shown = [year for year in whole if years[0] <= year <= years[1]]
        drawn.set_ticks([(year - 1970) * _YEAR for year in shown], [f"{year:.0f}" for year in shown])
    elif axis.scale == "date":
        locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=max(room + 1, 7))  # type: ignore[no-untyped-call]
        drawn.set_major_locator(locator)
        drawn.set_major_formatter(dates.ConciseDateFormatter(locator, UTC))  # type: ignore[no-untyped-call]
    elif axis.scale == "linear":
        longest = len(f"{np.abs(drawn.get_view_interval()).max():,.0f}")
        room = max(room * 6 // max(longest, 6), 2) if letter == "x" else room
        drawn.set_major_locator(
            ticker.MultipleLocator(axis.step) if axis.step else ticker.MaxNLocator(min(room, 8), steps=[1, 2, 5, 10])
        )
        drawn.set_major_formatter(
            lambda value, _: (f"{100 * value:z.6g}%" if axis.percent else f"{value:z,.12g}").replace("-", "−")
        )
    drawn.set_label_text(label(axis.title))
    if (letter == "y" if axis.grid is None else axis.grid) and not style.grey:
        drawn.grid(color="0.9", linewidth=0.6)
    if axis.zero_line:
        (axes.axvline if letter == "x" else axes.axhline)(0, color="0.6", linewidth=0.6, zorder=1)
