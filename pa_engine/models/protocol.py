"""What every model can do: be fitted to a period, score a range of edges, and simulate from a start."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pa_engine.models.history import Degrees, Tables, degrees_at, history_of
from pa_engine.models.linear.replay import replay_schedule
from pa_engine.models.linear.simulate_choices import NEVER, Schedule
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.linear.steady import SteadyGrowth
from pa_engine.models.moments import moment_bounds
from pa_engine.network import SIDES, Network, Period, Side, count_ends
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Bytes, Ints
from pa_engine.settings import KindName
from pa_engine.stats import DegreeTable

Ends = dict[Side, Ints]
"""Each edge's target (`in`) and source (`out`), whatever the kind of network."""

STREAM = 5
"""The branch of a seed from which `Model.simulate` draws. No other simulation uses it."""


@dataclass(frozen=True, eq=False)
class Start:
    """The network from which a simulation begins, and how far it grows. It holds no name, and can be pickled.

    Attributes:
        degrees: Of the nodes so far. With `stop`, they are all that the linear model needs to simulate degrees.
        stop: How many edges there are in the end.
        ends: Of the edges so far.
        scenarios: The observed ones of all `stop` edges, for the models that replay them.
        schedule: What is replayed in other kinds of network, and in a directed one that goes by moments.
        times: With a `schedule`, a time for each edge, which tells the moments apart.
        births: With a `schedule`, as in `Network`.
        steady: In place of a `schedule`, the arrivals that a snapshot of those kinds assumes.
    """

    degrees: Degrees
    stop: int
    ends: Ends = field(default_factory=dict)
    scenarios: Bytes = field(default_factory=lambda: np.zeros(0, np.uint8))
    schedule: Schedule | None = None
    kind: KindName = "directed"
    times: NDArray[Any] | None = None
    births: NDArray[Any] | None = None
    steady: SteadyGrowth | None = None

    @classmethod
    def of(cls, network: Network, period: Period) -> Start:
        """The network as it stood before the period. It has at least the first edge, which no model explains."""
        first = max(period.start, 1)
        ends = {side: network.ends(side)[:first].copy() for side in SIDES}
        start = cls(degrees_at(network, first), period.stop, ends, history_of(network).scenarios[: period.stop])
        if (schedule := replay_schedule(network, period)) is None:
            return start
        times, births = network.times, network.births
        if times is None or not (network.by_moments or network.moments is None):
            times, births = np.searchsorted(moment_bounds(network), np.arange(period.stop), side="right") - 1, None
        return replace(start, schedule=schedule, kind=network.kind, times=times[: period.stop], births=births)

    def tables(self, ends: Ends) -> Tables:
        """The degree tables of a simulation's edges."""
        if self.schedule is not None:
            return self.schedule.tables(ends["out"], ends["in"])
        nodes = 1 + max(int(each.max()) for each in ends.values())
        return {side: DegreeTable.of(count_ends(each, nodes)) for side, each in ends.items()}

    def network(self, ends: Ends) -> Network:
        """A simulation's edges as a network without names. One that was replayed has the data's kind and moments."""
        if self.schedule is None:
            return Network(ends["out"], ends["in"])
        sources, targets, old = number_by_appearance(ends["out"], ends["in"], self.schedule.nodes)
        births = None
        if self.births is not None:
            existing = np.flatnonzero(np.minimum.reduce(list(self.schedule.joins.values())) < NEVER)
            births = self.births[np.concatenate([old, np.setdiff1d(existing, old, assume_unique=True)])]
        return Network(sources, targets, None, self.times, "time", kind=self.kind, by_moments=True, births=births)


class Model(Protocol):
    """A fitted model of how a network grows. It can be pickled, and so sent to any executor."""

    @classmethod
    def fit(cls, network: Network, period: Period, variant: Any, /) -> Self:
        """Fit the steps of `period`. Earlier edges count toward the degrees and clocks, and later ones not at all."""

    def score(self, network: Network, side: Side, period: Period) -> float:
        """The log of the probability of one side's choices in `period`, each given all the edges before it."""

    def simulate(self, start: Start, random: np.random.Generator) -> Ends:
        """The edges of `start`, and then simulated ones."""

    def simulate_degrees(self, start: Start, seed: int, run: int) -> Tables:
        """The final degrees of one of a seed's runs. A model that has a quicker way overrides this."""
        return start.tables(self.simulate(start, generator(seed, STREAM, run)))
