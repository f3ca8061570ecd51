"""δ on an axis that also has a place for 0, for ∞ and for no estimate, and where needed for negative values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pa_engine.network.kinds import Side, delta_name
from pa_engine.outline.charts.axes import Spans, log_axis
from pa_engine.outline.charts.palette import SIDE_COLOURS, SIMULATION
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Mark, Panel, Points, Symbol, band
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import number, rounded, with_interval
from pa_engine.runtime.kernels import Floats
from pa_engine.stats.estimate import Estimate

_SYMBOLS: dict[str, Symbol] = {"zero": "triangle-down", "floor": "square", "unbounded": "triangle-up", "no-data": "x"}
_LEGEND = {"zero": "δ = 0", "floor": "δ at its floor", "unbounded": "No finite δ", "no-data": "No steps to fit"}
_TICKS = {"zero": "0", "unbounded": "∞", "no-data": "none"}
_ROUND = np.outer(10.0 ** np.arange(-1, 7), [1, 2, 5]).ravel()


@dataclass(frozen=True)
class OffsetScale:
    """A logarithmic scale from `low` to `high`. Each other status that occurs has a level below or above it."""

    low: float
    high: float
    statuses: frozenset[str]

    @staticmethod
    def of(tables: Iterable[pd.DataFrame], sides: Sequence[Side]) -> OffsetScale:
        """The scale that holds these sides' δ̂ in all these tables."""
        columns = [
            [table[name + end].to_numpy() for end in ("", "_low", "_status")]
            for table in tables
            if len(table)
            for name in map(delta_name, sides)
        ]
        values, lows, statuses = (np.concatenate(column) for column in zip(*columns, strict=True))
        return OffsetScale.holding(values, lows, frozenset(statuses))

    @staticmethod
    def holding(values: Floats, lows: Floats, statuses: frozenset[str]) -> OffsetScale:
        """The scale for these values. It is signed if one of them is below 0, or most of their lower limits are."""
        finite = values[np.isfinite(values)]
        if (finite < 0).any() or 2 * np.count_nonzero(lows < 0) > len(lows):
            lowest = min(finite.min(initial=0), lows[np.isfinite(lows)].min(initial=0))
            low, high = np.arcsinh([lowest, finite.max(initial=0.3)])
            return SignedScale(low - 0.1, high + 0.3, statuses)
        positive = finite[finite > 0]
        low, high = (float(positive.min()), float(positive.max())) if len(positive) else (0.2, 5.0)
        return OffsetScale(low / 1.8, high * 1.8, statuses)

    def level(self, status: str) -> float:
        """Where an estimate without a finite, positive value stands."""
        step = (self.high / self.low) ** 0.08
        return float({"zero": self.low / step, "unbounded": self.high * step, "no-data": self.low / step**2}[status])

    def place(self, deltas: ArrayLike) -> Floats:
        """Where values and limits stand. Those beyond the axis stand at the level of 0 or ∞."""
        return np.clip(np.asarray(deltas, np.float64), self.level("zero"), self.level("unbounded"))

    def axis(self, title: str) -> Axis:
        """The axis, with a tick for each level that is used."""
        levels = {self.level(status): label for status, label in _TICKS.items() if status in self.statuses}
        return log_axis(f"{title} (log scale)", self.low, self.high, levels)

    def marks(self, table: pd.DataFrame, spans: Spans, side: Side, headings: Sequence[str]) -> list[Mark]:
        """One side's band, line and points. Each row's hover text begins with its entry in `headings`."""
        name, colour = delta_name(side), SIDE_COLOURS[side]
        values, lows, highs, statuses = (table[name + end].to_numpy() for end in ("", "_low", "_high", "_status"))
        hover = [
            f"{heading}\n{SYMBOLS[name]}: {with_interval(value)}\n{STATUS_REASONS.get(value.status, '')}".strip()
            for heading, value in zip(headings, map(Estimate, values, lows, highs, statuses, strict=True), strict=True)
        ]
        low, value, high = (spans.over(self.place(deltas)) for deltas in (lows, values, highs))
        marks: list[Mark] = [
            band(spans.path, low, high, colour),
            Line(spans.path, value, width=1.5, colour=colour, name=SYMBOLS[name]),
        ]
        for status in ("ok", *_SYMBOLS):
            if len(chosen := np.flatnonzero(statuses == status)):
                y = np.full(len(chosen), self.level(status)) if status == "no-data" else self.place(values[chosen])
                size = (6 if len(table) <= 80 else 4) + (0 if status == "ok" else 3)
                rows, texts = table.index[chosen].tolist(), [hover[place] for place in chosen]
                x = spans.middles[chosen]
                marks.append(Points(x, y, _SYMBOLS.get(status), size, rows, colour=colour, hover=texts))
        return marks


class SignedScale(OffsetScale):
    """For a δ that may be negative: arsinh δ, which is linear near 0 and logarithmic far from it."""

    def level(self, status: str) -> float:
        """Where an estimate without a finite value stands."""
        step = 0.08 * (self.high - self.low)
        return self.high + step if status == "unbounded" else self.low - step

    def place(self, deltas: ArrayLike) -> Floats:
        """Where values and limits stand. Those above the axis stand at the level of ∞."""
        return np.clip(np.arcsinh(np.asarray(deltas, np.float64)), self.low, self.level("unbounded"))

    def axis(self, title: str) -> Axis:
        """The axis, with round values of δ that stand well apart."""
        ticks, gap = {0.0: "0"}, (self.high - self.low) / 9
        for value in sorted([*_ROUND, *-_ROUND], key=lambda value: (abs(value) != 1, abs(value))):
            place = float(np.arcsinh(value))
            if self.low <= place <= self.high and min(abs(place - other) for other in ticks) > gap:
                ticks[place] = number(value, 1)
        ticks |= {self.level(status): _TICKS[status] for status in self.statuses & {"unbounded", "no-data"}}
        limits = min(self.low, *ticks) - gap / 3, max(self.high, *ticks) + gap / 3
        return Axis(title, limits, ticks=dict(sorted(ticks.items())), zero_line=True)


def status_legend(marks: Sequence[Mark]) -> list[Mark]:
    """A legend entry for each status whose symbol is among these marks."""
    used = {mark.symbol for mark in marks if isinstance(mark, Points)}
    return [
        Points([np.nan], [np.nan], symbol, 9, colour=SIMULATION, name=_LEGEND[status])
        for status, symbol in _SYMBOLS.items()
        if symbol in used
    ]


def offsets_chart(offsets: Mapping[str, Estimate]) -> Chart:
    """Each side's δ̂ with its interval, by the offset's name."""
    table = pd.DataFrame([{"parameter": name, **vars(estimate)} for name, estimate in offsets.items()])
    limits = table[["value", "low", "high"]].to_numpy()
    beyond = {"zero": limits == 0, "unbounded": np.isinf(limits)}
    levels = frozenset(status for status, reached in beyond.items() if reached.any())
    scale = OffsetScale.holding(np.append(limits, 1), limits[:, 1], levels)
    marks: list[Mark] = []
    colours = {delta_name(side): colour for side, colour in SIDE_COLOURS.items()}
    for row, (name, estimate) in enumerate(offsets.items()):
        value, low, high = scale.place([[estimate.value], [estimate.low], [estimate.high]])
        marks.append(Bars([row], low, high, horizontal=True, colour=colours[name]))
        marks.append(Points(value, [row], size=10, colour=colours[name], hover=[with_interval(estimate)]))
    rows = Axis("Offset", (len(offsets) - 0.5, -0.5), ticks=dict(enumerate(SYMBOLS[name] for name in offsets)))
    title = " and ".join(f"{SYMBOLS[name]} is {rounded(each)[0]}" for name, each in offsets.items() if each.known)
    guide = "The lower δ is, the more the choices follow popularity. Bars are 95% intervals."
    return Chart("offsets", title, guide, table, [Panel(scale.axis("δ"), rows, marks)], height=170)
