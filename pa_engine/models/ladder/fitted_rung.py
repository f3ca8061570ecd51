"""A fitted rung, ready to simulate."""

from dataclasses import dataclass

import numpy as np

from pa_engine.checks.envelope import Tables
from pa_engine.models.ladder.growth import grow
from pa_engine.models.ladder.rungs import Rung
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.parameters import NEW_NODES, XI, Parameters
from pa_engine.models.linear.simulate_degrees import Start, simulate_degrees
from pa_engine.models.linear.simulate_edges import draw_ends, draw_scenarios, generator
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES, Side
from pa_engine.runtime.kernels import Bytes, Ints
from pa_engine.stats.degrees import DegreeTable, count_ends

_STREAM = 5  # a branch of the seed that no other simulation uses


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """All that a simulation needs, and none of the network's names or ends. It can be pickled.

    Attributes:
        parameters: The paper's model.
        scenarios: The observed scenario of each edge.
        start: The degrees after the first edge.
        weights: Of each side, if the rung is binned.
    """

    rung: Rung
    parameters: Parameters
    scenarios: Bytes
    start: Start
    weights: dict[Side, Weights]

    def __repr__(self) -> str:
        return f"Model({self.rung.name!r}, {len(self.scenarios):,} edges)"

    def simulate(self, seed: int | None = None) -> Network:
        """A network with as many edges as the observed one, in step order. None takes a fresh seed."""
        ends = self._ends(generator(seed, _STREAM))
        return Network(ends["out"], ends["in"])

    def simulate_degrees(self, seed: int, run: int) -> Tables:
        """The degrees of one run. Those of `paper` are the ones that `envelope` draws from this seed."""
        if not self.rung.replays:
            degrees = simulate_degrees(self.parameters, len(self.scenarios), generator(seed, 3, run), self.start)
        else:
            ends = self._ends(generator(seed, _STREAM, run))
            nodes = 1 + max(int(ends[side].max()) for side in SIDES)
            degrees = {side: count_ends(ends[side], nodes) for side in SIDES}
        return {side: DegreeTable.of(degrees[side]) for side in SIDES}

    def _ends(self, random: np.random.Generator) -> dict[Side, Ints]:
        if self.rung.binned:
            return grow(self.scenarios, self.weights, random)
        scenarios = self.scenarios.copy()
        if not self.rung.replays:
            draw_scenarios(self.parameters, random, scenarios[1:])
        ends = {side: np.zeros(len(scenarios), np.int32) for side in SIDES}
        ends["in"][0] = scenarios[0] == XI
        for side in SIDES:
            draw_ends(
                scenarios[1:], side, self.parameters.delta(side), random, ends[side], int(NEW_NODES[scenarios[0]])
            )
        return ends
