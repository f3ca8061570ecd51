"""95% intervals from block sums, so that they allow for bursts."""

import math
from dataclasses import dataclass

from pa_engine.estimation.bursts import bursty_cutoff
from pa_engine.kernels import Floats


@dataclass(frozen=True)
class Interval:
    """A value and its 95% interval. What the data cannot support is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @classmethod
    def around(cls, value: float, half_width: float) -> "Interval":
        """A symmetric interval."""
        return cls(float(value), float(value - half_width), float(value + half_width))

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not math.isnan(self.value)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


UNKNOWN = Interval()


def half_width(pulls: Floats, edges: int, variance: float) -> float:
    """Of an estimate whose error is the sum of the blocks' `pulls`, and has at least this variance."""
    return math.sqrt(bursty_cutoff(pulls.copy(), edges, float(variance)) * max(variance, 0.0))
