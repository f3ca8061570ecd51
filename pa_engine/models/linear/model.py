"""The linear model as a `Model`, and its likelihood."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pa_engine.models.fit import Estimator, Fit
from pa_engine.models.history import Tables, history_of
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.parameters import Parameters, linear_weight
from pa_engine.models.linear.simulate_choices import AgeSteps, Attachment, draw_choices
from pa_engine.models.linear.simulate_degrees import simulate_degrees
from pa_engine.models.linear.simulate_edges import draw_ends, draw_scenarios, generator
from pa_engine.models.linear.snapshot import fit_first_edges
from pa_engine.models.protocol import Ends, Model, Start
from pa_engine.network import Network, Period, Side, delta_name
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import DegreeTable

_DEGREES_STREAM = 3  # a branch of its own, or a run would share its numbers with `simulate` at that seed


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """A node's weight is `degree + δ`, times the appeal of its age where nodes age.

    Its simulations follow the start's schedule if there is one, and otherwise the observed scenarios if it `replays`.
    """

    estimates: Fit
    replays: bool = False

    @classmethod
    def fit(cls, network: Network, period: Period, estimator: Estimator = "mle") -> LinearModel:
        """The snapshot estimator sees only the degrees at the end of the period."""
        return cls(fit(network, period) if estimator == "mle" else fit_first_edges(network, period.stop))

    @property
    def parameters(self) -> Parameters:
        """The directed model's. An offset that no step bears on is set to 1: any value gives the same networks."""
        return Parameters(**{name: e.value if e.known else 1 for name, e in self.estimates.to_dict().items()})

    @property
    def can_simulate(self) -> bool:
        """Whether any side has an offset. One that has none made no choice, so that none is drawn for it either."""
        return any(self.estimates[delta_name(side)].known for side in KINDS[self.estimates.kind].sides)

    def attachment(self, side: Side) -> Attachment:
        """How one side chooses, at the data's own dates: where those are coarse, δ is the one that goes with them."""
        fitted, steps = self.estimates, None
        delta = fitted[delta_name(side)]
        if fitted.ageing is not None and delta.known:
            steps = AgeSteps(np.append(fitted.ageing.limits, np.inf), fitted.ageing.appeal)
            delta = fitted.ageing.uncorrected or delta
        return Attachment(delta.value if delta.known else 1.0, fitted.floors.get(side, 0), steps)

    def score(self, network: Network, side: Side, period: Period) -> float:
        """See `Model`, and `log_likelihoods` for what it leaves out in other kinds than the directed one."""
        return float(log_likelihoods(network, side, period, [self.attachment(side).delta])[0])

    def simulate(self, start: Start, random: np.random.Generator) -> Ends:
        """See `Model`."""
        if (schedule := start.schedule) is not None:
            sources, targets = draw_choices(schedule, {side: self.attachment(side) for side in schedule.joins}, random)
            return {"in": targets, "out": sources}
        parameters, ends = self.parameters, {side: np.empty(start.stop, np.int32) for side in start.ends}
        scenarios = start.scenarios[len(start.ends["in"]) :].copy()
        if not self.replays:
            draw_scenarios(parameters, random, scenarios)
        for side, earlier in start.ends.items():
            ends[side][: len(earlier)] = earlier
            draw_ends(scenarios, side, parameters.delta(side), random, ends[side], len(start.degrees[side]))
        return ends

    def simulate_degrees(self, start: Start, seed: int, run: int) -> Tables:
        """Independent scenarios allow the degrees to be drawn without the edges.

        Papers that age within their coarse dates are simulated at exact ones. A replay would treat a period's first and
        last paper alike, and leave too few uncited.
        """
        random, fitted = generator(seed, _DEGREES_STREAM, run), self.estimates
        if fitted.ageing is not None and fitted.ageing.exact is not None:
            citations = fitted.ageing.exact.simulate_degrees(fitted["delta_in"].value, fitted.floors["in"], random)
            return {"in": DegreeTable.of(citations)}
        if start.steady is not None:
            rules = {side: self.attachment(side) for side in start.steady.nodes}
            return start.steady.simulate_degrees(rules, random)
        if self.replays or start.schedule is not None:
            return super().simulate_degrees(start, seed, run)
        degrees = simulate_degrees(self.parameters, start.stop, random, start.degrees)
        return {side: DegreeTable.of(each) for side, each in degrees.items()}


def log_likelihoods(network: Network, side: Side, period: Period, deltas: Iterable[float]) -> Floats:
    """At each δ, the sum over one side's choices in `period` of log((degree + δ) / (mean degree + δ) / nodes).

    Age plays no part. Without repeats the mean is over the nodes on offer, but `nodes` is the whole pool, which adds
    the same term at every δ.
    """
    history = history_of(network)
    choices = history.sides[side]
    slots = choices.slots(*period)
    edges, entries = slots // choices.per_edge, history.entries
    nodes = history.nodes[edges] if entries is None else entries[history.members[side]].searchsorted(edges, "right")
    degrees, means = choices.degrees[slots].astype(np.float64), choices.means(slots)
    offsets = [delta + choices.floor for delta in deltas]
    return np.array([np.log(linear_weight(degrees, d) / linear_weight(means, d) / nodes).sum() for d in offsets])
