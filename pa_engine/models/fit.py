"""A model's estimates, by parameter."""

import math
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from pa_engine.models.linear.parameters import SCENARIOS, Parameters
from pa_engine.runtime.display import Displayed
from pa_engine.stats import Estimate

Estimator = Literal["mle", "snapshot"]
PARAMETERS = (*SCENARIOS, "delta_in", "delta_out")


@dataclass(frozen=True, eq=False)
class Fit(Displayed):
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

    def to_dict(self) -> dict[str, Estimate]:
        """The estimates by name, which is how a fit stands in the JSON."""
        return self.estimates
