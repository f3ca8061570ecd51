"""One estimate, with its interval and its status."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import pandas as pd

from pa_engine.model import SCENARIOS, Parameters

Status = Literal["ok", "zero", "unbounded", "no-data", "no-solution"]
STATUSES: tuple[Status, ...] = get_args(Status)
OK, ZERO, UNBOUNDED, NO_DATA, NO_SOLUTION = range(5)

PARAMETERS = (*SCENARIOS, "delta_in", "delta_out")


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. What the data cannot support is NaN.

    Attributes:
        status: `ok`; `zero` or `unbounded` for an offset that is best at 0 or ∞; `no-data` if no step
            bears on the value; `no-solution` for degrees that the model cannot make.
        model_low: With `model_high`, the narrower interval that would hold if the model were true.
    """

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    status: Status = "ok"
    model_low: float = math.nan
    model_high: float = math.nan


@dataclass(frozen=True, eq=False)
class Fit:
    """Estimates by parameter name, as in `fit["delta_in"]`."""

    estimates: dict[str, Estimate]

    def __getitem__(self, name: str) -> Estimate:
        return self.estimates[name]

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def parameters(self) -> Parameters | None:
        """The fitted model, ready to simulate. None if one of its values has no estimate."""
        values = {name: estimate.value for name, estimate in self.estimates.items()}
        return None if any(math.isnan(value) for value in values.values()) else Parameters(**values)

    @property
    def summary(self) -> pd.DataFrame:
        """One row for each parameter, with the fields of `Estimate` as columns."""
        rows = [vars(estimate) for estimate in self.estimates.values()]
        return pd.DataFrame(rows, index=pd.Index(list(self.estimates), name="parameter"))
