"""Logarithmic axes with round ticks, the axis of degrees with its place for degree 0, and spans along an axis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.network import Side
from pa_engine.outline.charts.palette import SIMULATION
from pa_engine.outline.charts.spec import Axis, Rules
from pa_engine.outline.glossary import capital
from pa_engine.outline.numbers import RAISED
from pa_engine.runtime.kernels import Floats

# A count of 0 has no place on a log axis, so it stands here, left of a divider. A curve gets a short dash there.
ZERO = 0.4
ZERO_DASH = (0.8 * ZERO, 1.25 * ZERO)
ZERO_DIVIDER = Rules([0.63], width=1, dash=None, colour=SIMULATION, opacity=0.5)


@dataclass(frozen=True, eq=False)
class Spans:
    """The stretches of an axis that estimates cover. Each is drawn level over its own, with a dot in the middle."""

    starts: NDArray[Any]
    ends: NDArray[Any]

    @property
    def middles(self) -> NDArray[Any]:
        """Where the dots stand."""
        middles: NDArray[Any] = self.starts + (self.ends - self.starts) / 2
        return middles

    @property
    def path(self) -> NDArray[Any]:
        """Each start and end in turn; just the places, if no span has a length."""
        return np.column_stack([self.starts, self.ends]).ravel() if (self.ends > self.starts).any() else self.starts

    def over(self, values: Floats) -> Floats:
        """A value for each span, as one for each place of `path`."""
        return values.repeat(len(self.path) // len(self.starts))


def log_axis(title: str, low: float, high: float, extra: Mapping[float, str] | None = None) -> Axis:
    """A logarithmic axis from `low` to `high`. It stretches to hold the `extra` ticks."""
    decades = math.log10(high / low)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, math.ceil(decades / 7) or 1)
    steps = (1,) if decades > 2.2 else (1, 2, 5) if decades > 0.7 else (1, 1.5, 2, 3, 4, 5, 7)
    ticks = {value: _label(value) for p in powers for step in steps if low <= (value := step * 10.0**p) <= high}
    ticks |= extra or {}
    low, high = min([low, *ticks]), max([high, *ticks])
    margin = (high / low) ** 0.04
    return Axis(title, (low / margin, high * margin), scale="log", ticks=ticks)


def degree_axis(words: Vocabulary, side: Side, largest: float, *, zero: bool) -> Axis:
    """One side's degrees up to `largest`; with `zero`, degree 0 too."""
    title = f"{capital(words[side].degree.one)} ({words.edge.many} {words[side].did})"
    axis = log_axis(title, 1, max(largest, 5), {ZERO: "0"} if zero else None)
    return replace(axis, ticks={at: label for at, label in (axis.ticks or {}).items() if at == ZERO or at % 1 == 0})


def place_counts(counts: ArrayLike) -> Floats:
    """Where degrees or other counts stand on a log axis: as they are, but 0 at `ZERO`."""
    return np.maximum(np.asarray(counts, np.float64), ZERO)


def _label(value: float) -> str:
    if 1000 <= value < 1e9:
        return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k"
    if not 0.001 <= value < 1e9 and f"{value:.0e}".startswith("1"):
        return "10" + str(round(math.log10(value))).translate(RAISED)
    return f"{value:g}"
