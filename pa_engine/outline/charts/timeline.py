"""Estimates over time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.network import Network, Side, delta_name
from pa_engine.outline.charts.axes import Spans
from pa_engine.outline.charts.offsets import OffsetScale, status_legend
from pa_engine.outline.charts.palette import ACCENT, GOLD, SIDE_COLOURS, THEORY, Colour
from pa_engine.outline.charts.spec import Axis, Chart, Dash, Line, Mark, Panel, Points, Rules, band
from pa_engine.outline.glossary import SYMBOLS, capital, meanings
from pa_engine.outline.history import course_title
from pa_engine.outline.numbers import during, percent, with_interval
from pa_engine.outline.origin import Origin
from pa_engine.outline.scope import called
from pa_engine.stats import Estimate
from pa_engine.words import listed

_MOST_POINTS = 160
_SPAN = ["first_edge", "edges", "start", "end"]
_SHARE_STYLES: dict[str, tuple[Colour, Dash]] = {
    "beta": (THEORY, "solid"),
    "gamma": (ACCENT, "dash"),
    "alpha": (THEORY, "solid"),
    "xi": (ACCENT, "dash"),
    "rho": (GOLD, "dot"),
}


def deltas_over_time(results: Results, sides: Sequence[Side] | None = None) -> list[Chart]:
    """`delta_over_time` of each network that has windows, all on the same axes."""
    parts = [part for part in results.parts if not part.windows.empty]
    return [delta_over_time(part, parts, sides).of_origin(Origin.of(results, part)) for part in parts]


def delta_over_time(
    part: NetworkResults, beside: Sequence[NetworkResults] = (), sides: Sequence[Side] | None = None
) -> Chart:
    """δ̂ in each window, with its interval and the change points, on axes that also hold the networks `beside`.

    It shows all the network's sides by default. A point's row is its row in `part.windows`.
    """
    windows, sides = part.windows, sides or part.sides
    scale = OffsetScale.of([windows, *(other.windows for other in beside)], sides)
    marks: list[Mark] = []
    for side in sides:
        shown = _thinned(windows, delta_name(side))
        marks += scale.marks(shown, _spans(shown), side, _headings(shown, part.network))
    changes = [_change_points(part, side) for side in sides if part.change_points[side]]
    guide = (
        f"Each dot is a window of {_window_size(part)}, drawn over its span with its 95% interval. "
        f"The lower δ is, the more {part.words.edge.many} go to those that already have many.{_thinning_note(windows)}"
    )
    y = scale.axis(SYMBOLS[delta_name(sides[0])] if len(sides) == 1 else "δ")
    panel = Panel(_time_axis(part, *beside), y, [*marks, *changes, *status_legend(marks)])
    table = windows[[*_SPAN, *windows.filter(like="delta").columns]]
    return Chart(f"delta-over-time-{part.name}", course_title(part), guide, table, [panel])


def shares_over_time(part: NetworkResults, names: Sequence[str]) -> Chart:
    """These scenarios' shares of the steps in each window."""
    windows = part.windows
    marks: list[Mark] = []
    for name in names:
        shown, (colour, dash) = _thinned(windows, name), _SHARE_STYLES[name]
        spans = _spans(shown)
        values, lows, highs = (shown[column].to_numpy() for column in (name, f"{name}_low", f"{name}_high"))
        hover = [
            f"{span}\n{SYMBOLS[name]}: {with_interval(estimate)}"
            for span, estimate in zip(
                _headings(shown, part.network), map(Estimate, values, lows, highs, strict=True), strict=True
            )
        ]
        marks.append(band(spans.path, spans.over(lows), spans.over(highs), colour))
        marks.append(Line(spans.path, spans.over(values), width=1.5, dash=dash, colour=colour, name=SYMBOLS[name]))
        marks.append(Points(spans.middles, values, size=4, colour=colour, hover=hover))
    widest = max(names, key=lambda name: windows[name].max() - windows[name].min())
    low, high, edges = percent(windows[widest].min()), percent(windows[widest].max()), part.words.edge.many
    steps = {name: f"a{meanings(part.words)[name][1:]}" for name in names}
    course = f"in {low if low == high else f'{low} to {high}'} of the {edges}, {steps[widest]} ({SYMBOLS[widest]})"
    title = f"{capital(called(part))}: {course if windows[widest].count() else 'no step to fit'}"
    guide = " ".join(f"{SYMBOLS[name]}: {step}." for name, step in steps.items())
    guide += f" Bands are 95% intervals.{_thinning_note(windows)}"
    y = Axis(f"Share of {edges}: {listed([SYMBOLS[name] for name in names])}", percent=True, from_zero=True)
    table = windows[[*_SPAN, *(column for column in windows.columns if column.split("_")[0] in names)]]
    return Chart(f"{'-'.join(names)}-over-time-{part.name}", title, guide, table, [Panel(_time_axis(part), y, marks)])


def _change_points(part: NetworkResults, side: Side) -> Rules:
    times = part.network.times_at(np.array(part.change_points[side]))
    return Rules(times, colour=SIDE_COLOURS[side], name=f"Change in {SYMBOLS[delta_name(side)]}")


def _time_axis(*parts: NetworkResults) -> Axis:
    """The axis that spans these networks' periods."""
    network = parts[0].network
    ends = [part.network.times_at(np.array(part.period) - [0, 1]) for part in parts if not part.is_empty]
    first, last = np.min(ends), np.max(ends)
    margin = (last - first) / 50 if last > first else np.timedelta64(1, "D") if network.dated else 1
    title = "Date (UTC)" if network.dated else "Time" if network.order == "time" else "Step"
    return Axis(title, (first - margin, last + margin), scale="date" if network.dated else "linear")


def _thinned(windows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The windows to draw. If there are too many, neighbours are grouped.

    Each group keeps its lowest, its highest and one without an estimate, so that no spike or gap is lost.
    """
    if len(windows) <= _MOST_POINTS:
        return windows
    values = windows[column].to_numpy()
    kept: set[int] = set()
    for group in np.array_split(np.arange(len(values)), _MOST_POINTS // 2):
        order = group[np.argsort(values[group])].tolist()  # NaN sorts last
        known = np.count_nonzero(~np.isnan(values[group]))
        kept |= {order[0], order[max(known - 1, 0)], order[-1]}
    return windows.iloc[sorted(kept)]


def _thinning_note(windows: pd.DataFrame) -> str:
    if len(windows) <= _MOST_POINTS:
        return ""
    return f" Of {len(windows):,} windows, only the highest and lowest among neighbours are drawn; the CSV has all."


def _window_size(part: NetworkResults) -> str:
    """The last window takes the remainder, and a window holds whole moments, so sizes may differ."""
    *others, last = map(int, part.windows["edges"])
    if len(set(others)) > 1:
        return f"{min(*others, last):,} to {part.words.edge.count(max(*others, last))}"
    size = others[0] if others else last
    return part.words.edge.count(size) + f" (the last, {last:,})" * (last != size)


def _spans(windows: pd.DataFrame) -> Spans:
    return Spans(windows["start"].to_numpy(), windows["end"].to_numpy())


def _headings(windows: pd.DataFrame, network: Network) -> list[str]:
    starts, ends = windows["start"].to_numpy(), windows["end"].to_numpy()
    return [capital(during(a, b, network.order)) for a, b in zip(starts, ends, strict=True)]
