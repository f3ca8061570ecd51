"""Estimates over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES, Side
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import ACCENT, GOLD, SIDE_COLOURS, THEORY, Chart, Trace
from pa_engine.outline.charts.offsets import OffsetScale, explain_marks
from pa_engine.outline.glossary import MEANINGS, SYMBOLS
from pa_engine.outline.numbers import number, percent, when, with_interval
from pa_engine.stats.estimate import Estimate
from pa_engine.words import counted, listed

_MOST_POINTS = 160
_SHARE_STYLES = {
    "beta": (THEORY, "solid"),
    "gamma": (ACCENT, "dash"),
    "alpha": (THEORY, "solid"),
    "xi": (ACCENT, "dash"),
    "rho": (GOLD, "dot"),
}


def delta_over_time(
    part: NetworkAnalysis, beside: Sequence[NetworkAnalysis] = (), sides: Sequence[Side] = SIDES
) -> Chart:
    """δ̂ in each window, with its interval and the change points, on a scale shared with `beside`.

    A point's `customdata` is its row in `part.windows`.
    """
    windows = part.windows
    scale = OffsetScale.of([windows, *(other.windows for other in beside)], sides)
    traces: list[Trace] = []
    for side in sides:
        shown = thinned(windows, f"delta_{side}")
        traces += scale.traces(shown, shown["end"].to_numpy(), side, _places(shown, part.network))
        if changes := part.change_points[side]:
            times, limits = part.network.times_at(np.array(changes)), (scale.low / 1e3, scale.high * 1e3)
            traces.insert(0, base.rules("", times, *limits, SIDE_COLOURS[side]))
    if any(part.change_points[side] for side in sides):
        traces.append(base.rules("Change point", [np.nan], 1, 1))
    size, last = (int(windows["edges"].iloc[row]) for row in (0, -1))
    guide = (
        f"Each dot is {counted(size, 'message')}{f' (the last, {last:,})' * (last != size)}, with its 95% interval. "
        f"The lower δ is, the more messages go to those who already have many.{_thinning(windows)}"
    )
    y = scale.axis(f"{SYMBOLS[f'delta_{sides[0]}'] if len(sides) == 1 else 'δ'} (log scale)")
    drawn = base.figure([*traces, *explain_marks(traces)], time_axis(part, *beside), y)
    columns = ["first_edge", "edges", "start", "end", *windows.filter(like="delta_").columns]
    return Chart(f"delta-over-time-{part.name}", _delta_title(part), guide, drawn, windows[columns])


def deltas_over_time(analysis: Analysis, sides: Sequence[Side] = SIDES) -> list[Chart]:
    """`delta_over_time` of the full network, and on the same scale of the reduced one if it is another."""
    parts = [p for p in analysis.parts if not p.windows.empty and (p.name == "full" or analysis.removal.key)]
    return [delta_over_time(part, parts, sides) for part in parts]


def shares_over_time(part: NetworkAnalysis, names: Sequence[str]) -> Chart:
    """These scenarios' shares of the steps in each window."""
    windows, traces = part.windows, []
    for name in names:
        shown, (colour, dash) = thinned(windows, name), _SHARE_STYLES[name]
        x, columns = shown["end"].to_numpy(), [shown[name + end].to_numpy() for end in ("", "_low", "_high")]
        hover = [
            f"{place}\n{SYMBOLS[name]}: {with_interval(estimate)}"
            for place, estimate in zip(_places(shown, part.network), map(Estimate, *columns), strict=True)
        ]
        dots = {
            "mode": "lines+markers",
            "marker": {"size": 4, "color": colour},
            "line": {"width": 1.5, "dash": dash},
        }
        traces += [
            base.band("", x, columns[1], columns[2], colour),
            base.line(SYMBOLS[name], x, columns[0], colour, hover, **dots),
        ]
    widest = max(names, key=lambda name: windows[name].max() - windows[name].min())
    low, high = windows[widest].min(), windows[widest].max()
    title = f"{part.name.capitalize()} network: " + (
        "no step to fit"
        if np.isnan(low)
        else f"{SYMBOLS[widest]} ranges from {percent(low)} to {percent(high)} of the steps"
    )
    guide = " ".join(f"{SYMBOLS[name]}: {MEANINGS[name].lower()}." for name in names) + " Bands are 95% intervals."
    y = base.axis(f"Share of steps: {listed([SYMBOLS[name] for name in names])}", rangemode="tozero", tickformat="~%")
    kept = ["first_edge", "edges", "start", "end", *(c for c in windows.columns if c.split("_")[0] in names)]
    drawn = base.figure(traces, time_axis(part), y)
    return Chart(f"{'-'.join(names)}-over-time-{part.name}", title, guide + _thinning(windows), drawn, windows[kept])


def time_axis(*parts: NetworkAnalysis) -> dict[str, Any]:
    """The axis that spans these analyses' periods: dates where there are dates."""
    network = parts[0].network
    ends = [
        p.network.times_at(np.array([p.period.start, p.period.stop - 1]))
        for p in parts
        if p.period.stop > p.period.start
    ]
    first, last = np.min(ends), np.max(ends)
    margin = (last - first) / 50 if last > first else 1
    title = "Date (UTC)" if network.dated else "Time" if network.order == "time" else "Step"
    limits = base.values(np.array([first - margin, last + margin]))
    return base.axis(title, range=limits, type="date" if network.dated else "linear", showgrid=False)


def thinned(windows: pd.DataFrame, column: str) -> pd.DataFrame:
    """All windows if they are few; otherwise, of each group of neighbours, the lowest, the highest and one
    without an estimate. So no spike and no gap is lost."""
    if len(windows) <= _MOST_POINTS:
        return windows
    values = windows[column].to_numpy()
    kept: set[int] = set()
    for group in np.array_split(np.arange(len(values)), _MOST_POINTS // 2):
        order = group[np.argsort(values[group])].tolist()
        known = np.count_nonzero(~np.isnan(values[group]))
        kept |= {order[0], order[max(known - 1, 0)], order[-1]}
    return windows.iloc[sorted(kept)]


def _thinning(windows: pd.DataFrame) -> str:
    if len(windows) <= _MOST_POINTS:
        return ""
    return f" Of {len(windows):,} windows, only the highest and lowest among neighbours are drawn; the CSV has all."


def _places(windows: pd.DataFrame, network: Network) -> list[str]:
    starts, ends = windows["start"].to_numpy(), windows["end"].to_numpy()
    return [f"{when(a, network.order)} to {when(b, network.order)}" for a, b in zip(starts, ends, strict=True)]


def _delta_title(part: NetworkAnalysis) -> str:
    opening = f"{part.name.capitalize()} network: δ_in"
    if part.windows["delta_in"].count() < 3:
        return f"{opening} has too few windows with an estimate to show a course"
    if spikes := part.spikes:
        peak = max(spike.peak for spike in spikes)
        return f"{opening} spikes beyond any finite value" if np.isinf(peak) else f"{opening} spikes to {number(peak)}"
    if changes := part.change_points["in"]:
        return f"{opening} has {counted(len(changes), 'change')} and no spike"
    return f"{opening} has no spike" + (" and no lasting change" if part.can_show_changes else "")
