"""A value with its 95% interval."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

Status = Literal["ok", "zero", "unbounded", "no-data", "no-solution", "floor"]
STATUSES: tuple[Status, ...] = get_args(Status)
OK, ZERO, UNBOUNDED, NO_DATA, NO_SOLUTION, FLOOR = range(6)


@dataclass(frozen=True)
class Interval:
    """A value and its 95% interval. What the data cannot support is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @staticmethod
    def around(value: float, half_width: float) -> Interval:
        """A symmetric interval."""
        return Interval(float(value), float(value - half_width), float(value + half_width))

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not math.isnan(self.value)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


UNKNOWN = Interval()


@dataclass(frozen=True)
class Estimate(Interval):
    """A parameter's value and interval, with why it may lack them.

    Attributes:
        status: `ok`; `zero` or `unbounded` for an offset that is best at 0 or ∞, and `floor` for one that is best
            at its lowest value below 0; `no-data` if no step bears on the value; `no-solution` for degrees that the
            model cannot make.
        model_low: With `model_high`, the narrower interval that would hold if the model were true.
    """

    status: Status = "ok"
    model_low: float = math.nan
    model_high: float = math.nan
