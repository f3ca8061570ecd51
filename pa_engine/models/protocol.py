"""What every model can do: be fitted to a period, score a range of edges, and simulate from a start."""

from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from pa_engine.models.history import Degrees, Tables, degrees_at, history_of
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.network import Network, Period, Side, count_ends
from pa_engine.runtime.kernels import Bytes, Ints
from pa_engine.stats import DegreeTable

Ends = dict[Side, Ints]
"""By side, the node at that end of each edge."""

STREAM = 5
"""The branch of a seed from which `Model.simulate` draws. No other simulation uses it."""


@dataclass(frozen=True, eq=False)
class Start:
    """The network from which a simulation begins, and how far it grows. It holds no name, and can be pickled.

    Attributes:
        degrees: Of the nodes so far. With `stop`, they are all that the paper's model needs to simulate degrees.
        stop: How many edges there are in the end.
        ends: Of the edges so far.
        scenarios: The observed ones of all `stop` edges, for the models that replay them.
    """

    degrees: Degrees
    stop: int
    ends: Ends = field(default_factory=dict)
    scenarios: Bytes = field(default_factory=lambda: np.zeros(0, np.uint8))

    @classmethod
    def of(cls, network: Network, period: Period) -> "Start":
        """The network as it stood before the period. It has at least the first edge, which no model explains."""
        first = max(period.start, 1)
        ends = {side: network.ends(side)[:first].copy() for side in network.sides}
        return cls(degrees_at(network, first), period.stop, ends, history_of(network).scenarios[: period.stop])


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
        ends = self.simulate(start, generator(seed, STREAM, run))
        nodes = 1 + max(int(each.max()) for each in ends.values())
        return {side: DegreeTable.of(count_ends(each, nodes)) for side, each in ends.items()}
