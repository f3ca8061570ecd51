"""δ on a logarithmic axis that also has a place for 0, for ∞ and for no estimate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pa_engine.network.kinds import Side, delta_name
from pa_engine.outline.charts.axes import log_axis
from pa_engine.outline.charts.palette import SIDE_COLOURS, SIMULATION
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Mark, Panel, Points, Symbol, band
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import rounded, with_interval
from pa_engine.runtime.kernels import Floats
from pa_engine.stats.estimate import Estimate

_SYMBOLS: dict[str, Symbol] = {"zero": "triangle-down", "unbounded": "triangle-up", "no-data": "x"}
_LEGEND = {"zero": "δ = 0", "unbounded": "No finite δ", "no-data": "No steps to fit"}
_TICKS = {"zero": "0", "unbounded": "∞", "no-data": "none"}


@dataclass(frozen=True)
class OffsetScale:
    """Finite estimates lie from `low` to `high`. Each other status that occurs has a level below or above them."""

    low: float
    high: float
    statuses: frozenset[str]

    @classmethod
    def of(cls, tables: Iterable[pd.DataFrame], sides: Sequence[Side]) -> "OffsetScale":
        """The scale that holds these sides' δ̂ in all these tables."""
        columns = [(t[name], t[f"{name}_status"]) for t in tables if len(t) for name in map(delta_name, sides)]
        values = np.concatenate([[], *(column for column, _ in columns)])
        finite = values[(values > 0) & np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.2, 5.0)
        return cls(low / 1.8, high * 1.8, frozenset(s for _, statuses in columns for s in statuses.unique()))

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
        return log_axis(title, self.low, self.high, levels)

    def marks(self, table: pd.DataFrame, x: NDArray[Any], side: Side, headings: Sequence[str]) -> list[Mark]:
        """One side's band, line and points. Each row's hover text begins with its entry in `headings`."""
        name, colour = delta_name(side), SIDE_COLOURS[side]
        values, lows, highs, statuses = (table[name + end].to_numpy() for end in ("", "_low", "_high", "_status"))
        hover = [
            f"{heading}\n{SYMBOLS[name]}: {with_interval(value)}\n{STATUS_REASONS.get(value.status, '')}".strip()
            for heading, value in zip(headings, map(Estimate, values, lows, highs, statuses), strict=True)
        ]
        marks: list[Mark] = [
            band(x, self.place(lows), self.place(highs), colour),
            Line(x, self.place(values), width=1.5, colour=colour, name=SYMBOLS[name]),
        ]
        for status in ("ok", *_SYMBOLS):
            if len(chosen := np.flatnonzero(statuses == status)):
                y = values[chosen] if status == "ok" else np.full(len(chosen), self.level(status))
                size = (6 if len(table) <= 80 else 4) + (0 if status == "ok" else 3)
                rows, texts = table.index[chosen].tolist(), [hover[place] for place in chosen]
                marks.append(Points(x[chosen], y, _SYMBOLS.get(status), size, rows, colour=colour, hover=texts))
        return marks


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
    finite = limits[(limits > 0) & np.isfinite(limits)]
    beyond = {"zero": limits == 0, "unbounded": np.isinf(limits)}
    levels = frozenset(status for status, reached in beyond.items() if reached.any())
    scale = OffsetScale(finite.min(initial=1) / 1.8, finite.max(initial=1) * 1.8, levels)
    marks: list[Mark] = []
    colours = {delta_name(side): colour for side, colour in SIDE_COLOURS.items()}
    for row, (name, estimate) in enumerate(offsets.items()):
        value, low, high = scale.place([[estimate.value], [estimate.low], [estimate.high]])
        marks.append(Bars([row], low, high, horizontal=True, colour=colours[name]))
        marks.append(Points(value, [row], size=10, colour=colours[name], hover=[with_interval(estimate)]))
    rows = Axis("Offset", (len(offsets) - 0.5, -0.5), ticks=dict(enumerate(SYMBOLS[name] for name in offsets)))
    title = " and ".join(f"{SYMBOLS[name]} is {rounded(each)[0]}" for name, each in offsets.items() if each.known)
    guide = "The lower δ is, the more the choices follow popularity. Bars are 95% intervals."
    return Chart("offsets", title, guide, table, [Panel(scale.axis("δ (log scale)"), rows, marks)], height=170)
