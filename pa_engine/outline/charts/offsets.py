"""δ on a logarithmic axis that also has a place for 0, for ∞ and for no estimate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pa_engine.network.kinds import Side
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import SIDE_COLOURS, SIMULATION, Trace
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import with_interval
from pa_engine.runtime.kernels import Floats
from pa_engine.stats.estimate import Estimate

_MARKS = {
    "zero": ("δ = 0", "triangle-down"),
    "unbounded": ("No finite δ", "triangle-up"),
    "no-data": ("No steps to fit", "x"),
}


@dataclass(frozen=True)
class OffsetScale:
    """Finite estimates lie from `low` to `high`. Rows below and above take the others."""

    low: float
    high: float
    statuses: frozenset[str]

    @classmethod
    def of(cls, tables: Iterable[pd.DataFrame], sides: Sequence[Side]) -> "OffsetScale":
        """The scale that holds these sides' estimates in all these tables of stretches."""
        columns = [(table[f"delta_{s}"], table[f"delta_{s}_status"]) for table in tables if len(table) for s in sides]
        values = np.concatenate([[], *(column for column, _ in columns)])
        finite = values[(values > 0) & np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.2, 5.0)
        return cls(low / 1.8, high * 1.8, frozenset(s for _, statuses in columns for s in statuses.unique()))

    def row(self, status: str) -> float:
        """Where an estimate without a finite, positive value stands."""
        step = (self.high / self.low) ** 0.08
        return float({"zero": self.low / step, "unbounded": self.high * step, "no-data": self.low / step**2}[status])

    def place(self, deltas: ArrayLike) -> Floats:
        """Values and limits on the axis. What lies beyond it stands in the row of 0 or ∞."""
        return np.clip(np.asarray(deltas, np.float64), self.row("zero"), self.row("unbounded"))

    def axis(self, title: str) -> dict[str, Any]:
        """The axis, with a tick for each row that is used."""
        labels = {"zero": "0", "unbounded": "∞", "no-data": "none"}
        rows = {self.row(status): label for status, label in labels.items() if status in self.statuses}
        return base.log_axis(title, self.low, self.high, rows)

    def traces(self, table: pd.DataFrame, x: NDArray[Any], side: Side, places: Sequence[str]) -> list[Trace]:
        """One side's band, line and marks. `places` heads each row's hover text."""
        name, colour = f"delta_{side}", SIDE_COLOURS[side]
        values, lows, highs, statuses = (table[name + end].to_numpy() for end in ("", "_low", "_high", "_status"))
        hover = np.array(
            [
                f"{place}\n{SYMBOLS[name]}: {with_interval(value)}\n{STATUS_REASONS.get(value.status, '')}".strip()
                for place, value in zip(places, map(Estimate, values, lows, highs, statuses), strict=True)
            ]
        )
        rows, ok, size = table.index.to_numpy(), statuses == "ok", 6 if len(table) <= 80 else 4
        traces = [
            base.band("", x, self.place(lows), self.place(highs), colour),
            base.line(SYMBOLS[name], x, self.place(values), colour, line={"width": 1.5}),
            base.points(
                "",
                x[ok],
                values[ok],
                colour,
                hover[ok].tolist(),
                marker={"size": size},
                customdata=rows[ok].tolist(),
            ),
        ]
        for status, (_, symbol) in _MARKS.items():
            if (marked := statuses == status).any():
                y, marker = np.full(marked.sum(), self.row(status)), {"symbol": symbol, "size": size + 3}
                traces.append(
                    base.points(
                        "",
                        x[marked],
                        y,
                        colour,
                        hover[marked].tolist(),
                        marker=marker,
                        customdata=rows[marked].tolist(),
                    )
                )
        return traces


def explain_marks(traces: Sequence[Trace]) -> list[Trace]:
    """A legend entry for each kind of mark that these traces use."""
    used = {trace.get("marker", {}).get("symbol") for trace in traces}
    return [
        base.points(label, [np.nan], [np.nan], SIMULATION, marker={"symbol": symbol, "size": 9})
        for label, symbol in _MARKS.values()
        if symbol in used
    ]
