"""A Plotly figure's axes and scatter traces, on Matplotlib's axes."""

from collections.abc import Sequence
from datetime import UTC
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from pa_engine.outline.charts.base import Trace
from pa_engine.render.printing.pens import Pens, has, hue, symbol
from pa_engine.render.printing.styles import Style
from pa_engine.render.printing.wording import axis_title, label
from pa_engine.runtime.kernels import Floats

Layout = dict[str, Any]
Legend = list[tuple[str, tuple[Artist, ...]]]

_GRID = "0.9"


def draw_panels(figure: Figure, traces: Sequence[Trace], layout: Layout, style: Style) -> Legend:
    """Draw the traces, and return the legend's entries."""
    panels, pens = _panels(figure, layout), Pens(traces, style)
    drawn = []
    for order, trace in enumerate(traces):
        x_axis, y_axis = (f"{letter}axis{trace.get(f'{letter}axis', letter)[1:]}" for letter in "xy")
        x, y = _numbers(trace["x"], layout[x_axis]), _numbers(trace["y"], layout[y_axis])
        drawn.append(_draw(panels[x_axis, y_axis], trace, x, y, pens, zorder=2 + order / len(traces)))
    for (x_axis, y_axis), panel in panels.items():
        _scale(panel, "x", layout[x_axis], style)
        _scale(panel, "y", layout[y_axis], style)
    for (_, y_axis), panel in panels.items():
        if "overlaying" not in layout[y_axis]:
            panel.label_outer()
    # A line's dots may be a trace of their own, which the legend then shows on the line.
    dots = {
        hue(trace): artists
        for trace, artists in zip(traces, drawn, strict=True)
        if trace.get("mode") == "markers" and not trace.get("name") and symbol(trace) is None
    }
    return [
        (label(trace["name"]), artists + (dots.get(hue(trace), ()) if trace.get("mode") == "lines" else ()))
        for trace, artists in zip(traces, drawn, strict=True)
        if artists and trace.get("name") and trace.get("showlegend", True) and layout.get("showlegend", True)
    ]


def _panels(figure: Figure, layout: Layout) -> dict[tuple[str, str], Axes]:
    """A panel for each pair of axes, by their names in the layout."""

    def domain(name: str) -> list[float]:
        return list(layout[name].get("domain", (0, 1)))

    overlaid = [name for name in layout if name.startswith("yaxis") and "overlaying" in layout[name]]
    columns = sorted((name for name in layout if name.startswith("xaxis")), key=domain)
    rows = sorted((name for name in layout if name.startswith("yaxis") and name not in overlaid), key=domain)[::-1]
    grid = figure.subplots(
        len(rows),
        len(columns),
        sharex="col",
        sharey="row",
        squeeze=False,
        width_ratios=[np.ptp(domain(name)) for name in columns],
        height_ratios=[np.ptp(domain(name)) for name in rows],
    )
    panels = {(x, y): grid[row, column] for row, y in enumerate(rows) for column, x in enumerate(columns)}
    for name in overlaid:
        twin = panels[columns[0], name] = panels[columns[0], f"yaxis{layout[name]['overlaying'][1:]}"].twinx()
        twin.spines["right"].set_visible(True)
    return panels


def _numbers(values: Sequence[Any], axis: Layout) -> Floats:
    """Coordinates, with NaN for a gap."""
    if axis.get("type") == "date":
        return np.asarray(dates.date2num(np.array(values, "datetime64[ms]")), np.float64)  # type: ignore[no-untyped-call]
    return np.array(values, np.float64)


def _draw(panel: Axes, trace: Trace, x: Floats, y: Floats, pens: Pens, zorder: float) -> tuple[Artist, ...]:
    """Areas go under every line, so that no hatching crosses one."""
    artists: list[Artist] = []
    if trace.get("fill") == "toself":
        for piece in np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x + y))):
            if len(outline := piece[~np.isnan(piece).any(axis=1)]):
                artists[:] = panel.fill(*outline.T, zorder=zorder - 1, **pens.area(trace))
    elif "fill" in trace:
        artists.append(panel.fill_between(x, y, zorder=zorder - 1, **pens.area(trace)))
    if has(trace, "lines") and trace.get("line", {}).get("width") != 0:
        artists += panel.plot(x, y, zorder=zorder, **pens.line(trace))
    if has(trace, "markers"):
        artists.append(panel.scatter(x, y, zorder=zorder, **pens.markers(trace)))
    if has(trace, "text"):
        for place, text in zip(zip(x, y, strict=True), trace["text"], strict=True):
            panel.annotate(label(str(text)), place, (0, 4), textcoords="offset points", ha="center")
    return tuple(artists)


def _scale(panel: Axes, letter: str, options: Layout, style: Style) -> None:
    axis: Axis = getattr(panel, f"{letter}axis")
    logarithmic = options.get("type") == "log"
    if logarithmic:
        panel.set(**{f"{letter}scale": "log"})
        axis.set_minor_locator(ticker.NullLocator())
        axis.set_major_formatter("{x:,g}")
    if "range" in options:
        limits = _numbers(options["range"], options)
        panel.set(**{f"{letter}lim": 10**limits if logarithmic else limits})
    elif options.get("rangemode") == "tozero":
        panel.set(**{f"{letter}lim": (0, None)})
    # So many labels of six characters fit along the axis.
    room = max(round(style.width * np.ptp(options.get("domain", (0, 1))) * 12 / style.font), 3) if letter == "x" else 6
    if "tickvals" in options:
        texts = options.get("ticktext") or options["tickvals"]
        axis.set_ticks(_numbers(options["tickvals"], options), [label(str(text)) for text in texts])
    elif options.get("type") == "date":
        locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=max(room + 1, 7))  # type: ignore[no-untyped-call]
        axis.set_major_locator(locator)
        axis.set_major_formatter(dates.ConciseDateFormatter(locator, UTC))  # type: ignore[no-untyped-call]
    elif not logarithmic:
        percent = options.get("tickformat", "").endswith("%")
        spacing, longest = options.get("dtick"), len(f"{np.abs(axis.get_view_interval()).max():,.0f}")
        room = max(room * 6 // max(longest, 6), 2) if letter == "x" else room
        axis.set_major_locator(
            ticker.MultipleLocator(spacing) if spacing else ticker.MaxNLocator(min(room, 8), steps=[1, 2, 5, 10])
        )
        axis.set_major_formatter(
            lambda value, _: (f"{100 * value:z.6g}%" if percent else f"{value:z,.12g}").replace("-", "−")
        )
    axis.set_label_text(label(axis_title(options)))
    axis.set_visible(options.get("visible", True))
    panel.spines["bottom" if letter == "x" else "left"].set_visible(options.get("visible", True))
    if options.get("showgrid", letter == "y") and not style.grey:
        axis.grid(color=_GRID, linewidth=0.6)
    if options.get("zeroline"):
        (panel.axvline if letter == "x" else panel.axhline)(0, color="0.6", linewidth=0.6, zorder=1)
