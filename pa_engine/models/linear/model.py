"""The linear model as a `Model`, and its likelihood."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pa_engine.models.fit import Estimator, Fit
from pa_engine.models.history import Tables, degree_tables, history_of
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.parameters import Parameters, linear_weight
from pa_engine.models.linear.simulate_degrees import simulate_degrees
from pa_engine.models.linear.simulate_edges import draw_ends, draw_scenarios, generator
from pa_engine.models.linear.snapshot import fit_degrees
from pa_engine.models.protocol import Ends, Model, Start
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import DegreeTable

_DEGREES_STREAM = 3  # a branch of its own, or a run would share its numbers with `simulate` at that seed


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """A node's weight is `degree + δ`. If it `replays`, its simulations follow the observed scenarios."""

    estimates: Fit
    replays: bool = False

    @classmethod
    def fit(cls, network: Network, period: Period, estimator: Estimator = "mle") -> "LinearModel":
        """The snapshot estimator sees only the degrees at the end of the period."""
        return cls(fit(network, period) if estimator == "mle" else fit_degrees(degree_tables(network, period.stop)))

    @property
    def parameters(self) -> Parameters:
        """An offset that no step bears on is set to 1: every value of it gives the same networks."""
        return Parameters(**{name: e.value if e.known else 1 for name, e in self.estimates.to_dict().items()})

    def score(self, network: Network, side: Side, period: Period) -> float:
        """See `Model`."""
        return float(log_likelihoods(network, side, period, [self.parameters.delta(side)])[0])

    def simulate(self, start: Start, random: np.random.Generator) -> Ends:
        """See `Model`."""
        parameters, ends = self.parameters, {side: np.empty(start.stop, np.int32) for side in start.ends}
        scenarios = start.scenarios[len(start.ends["in"]) :].copy()
        if not self.replays:
            draw_scenarios(parameters, random, scenarios)
        for side, earlier in start.ends.items():
            ends[side][: len(earlier)] = earlier
            draw_ends(scenarios, side, parameters.delta(side), random, ends[side], len(start.degrees[side]))
        return ends

    def simulate_degrees(self, start: Start, seed: int, run: int) -> Tables:
        """Independent scenarios allow the degrees to be drawn without the edges."""
        if self.replays:
            return super().simulate_degrees(start, seed, run)
        degrees = simulate_degrees(self.parameters, start.stop, generator(seed, _DEGREES_STREAM, run), start.degrees)
        return {side: DegreeTable.of(each) for side, each in degrees.items()}


def log_likelihoods(network: Network, side: Side, period: Period, deltas: Iterable[float]) -> Floats:
    """At each δ, the sum over one side's choices in `period` of log((degree + δ) / (edges + δ·nodes))."""
    history = history_of(network)
    steps = period.start + np.flatnonzero(history.degrees[side][period.start : period.stop] >= 0)
    nodes, degrees = history.nodes[steps], history.degrees[side][steps].astype(np.float64)
    means = steps / nodes
    return np.array([np.log(linear_weight(degrees, d) / linear_weight(means, d) / nodes).sum() for d in deltas])
