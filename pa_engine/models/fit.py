"""A model's estimates, by parameter."""

import math
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from pa_engine.models.ageing.curve import Ageing
from pa_engine.models.linear.parameters import SCENARIOS, Parameters
from pa_engine.network import Side, delta_name
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.display import Displayed
from pa_engine.settings import KindName
from pa_engine.stats import Estimate, Interval

Estimator = Literal["mle", "snapshot"]
PARAMETERS = (*SCENARIOS, "delta_in", "delta_out")


def parameter_names(kind: KindName) -> tuple[str, ...]:
    """What is estimated for a kind. Only the directed model says how nodes arrive, so only it has scenario shares."""
    return (*(SCENARIOS if kind == "directed" else ()), *map(delta_name, KINDS[kind].sides))


@dataclass(frozen=True, eq=False)
class Fit(Displayed):
    """Estimates by parameter name, as in `fit["delta_in"]`.

    Attributes:
        floors: By side, the degree k₀ with which nodes join. δ can go down to −k₀.
        no_repeats: Whether a node is taken to be unable to choose a partner that it already has.
        uniform_shares: By side, the share of choices that ignores popularity at the end of the period. There is none
            where δ < 0, and a lower limit of δ below 0 counts as 0.
        ageing: For citations, how appeal changes with age.
    """

    estimates: dict[str, Estimate]
    kind: KindName = "directed"
    floors: dict[Side, int] = field(default_factory=dict)
    no_repeats: bool = False
    uniform_shares: dict[Side, Interval] = field(default_factory=dict)
    ageing: Ageing | None = None

    def __getitem__(self, name: str) -> Estimate:
        return self.estimates[name]

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def parameters(self) -> Parameters | None:
        """The fitted directed model, ready to simulate. None for other kinds, or if a value has no estimate."""
        if self.kind != "directed":
            return None
        values = {name: estimate.value for name, estimate in self.estimates.items()}
        return None if any(math.isnan(value) for value in values.values()) else Parameters(**values)

    @property
    def summary(self) -> pd.DataFrame:
        """One row for each parameter, with the fields of `Estimate` as columns."""
        rows = [vars(estimate) for estimate in self.estimates.values()]
        return pd.DataFrame(rows, index=pd.Index(list(self.estimates), name="parameter"))

    @property
    def details(self) -> dict[str, object]:
        """All that it holds beside the estimates, by the names that the JSON gives them."""
        return {name: getattr(self, name) for name in ("floors", "no_repeats", "uniform_shares", "ageing")}

    def to_dict(self) -> dict[str, Estimate]:
        """The estimates by name, which is how a fit stands in the JSON."""
        return self.estimates
