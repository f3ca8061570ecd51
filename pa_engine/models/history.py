"""The one pass over a network's history, which every estimator of the history shares."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from pa_engine.models.linear.parameters import ALPHA, BETA, GAMMA, RHO, XI
from pa_engine.network import Network, Side
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel
from pa_engine.runtime.workers import for_each_side
from pa_engine.stats import DegreeTable

Degrees = dict[Side, Longs]
Tables = dict[Side, DegreeTable]


@dataclass(frozen=True, eq=False)
class History:
    """The state of the network just before each edge. Edge 0 is the initial graph, not a step.

    Attributes:
        scenarios: Each edge's scenario, as an index into `SCENARIOS`.
        nodes: How many nodes there were.
        degrees: For each side, the degree of that end of the edge, or -1 if the end was new.
    """

    scenarios: Bytes
    nodes: Ints
    degrees: dict[Side, Ints]

    def choices(self, side: Side, start: int, stop: int) -> int:
        """How many of these edges chose an existing node on this side."""
        return int(np.count_nonzero(self.degrees[side][start:stop] >= 0))


_histories: WeakKeyDictionary[Network, History] = WeakKeyDictionary()


def history_of(network: Network) -> History:
    """The network's history, worked out once and kept for as long as the network is."""
    if (history := _histories.get(network)) is None:
        scenarios, nodes = np.empty(network.edges, np.uint8), np.empty(network.edges, np.int32)
        _classify(network.sources, network.targets, scenarios, nodes)

        def degrees_before(side: Side) -> Ints:
            degrees = np.empty(network.edges, np.int32)
            _count_up(network.ends(side), nodes, np.zeros(network.nodes, np.int32), degrees)
            return degrees

        history = _histories[network] = History(
            scenarios, nodes, for_each_side(degrees_before, network.sides, network.edges)
        )
    return history


def forget_history(network: Network) -> None:
    """Free the history's memory. It is worked out again if it is needed."""
    _histories.pop(network, None)


def degrees_at(network: Network, edges: int) -> Degrees:
    """Every node's degrees in the network of the first `edges` edges."""
    if edges == network.edges:
        return {side: network.degrees(side) for side in network.sides}
    nodes = 1 + max(int(ends[:edges].max(initial=-1)) for ends in (network.sources, network.targets))
    return {side: np.bincount(network.ends(side)[:edges], minlength=nodes) for side in network.sides}


def degree_tables(network: Network, edges: int) -> Tables:
    """The degree tables of the network of the first `edges` edges."""
    return {side: DegreeTable.of(degrees) for side, degrees in degrees_at(network, edges).items()}


@kernel
def _classify(sources: Ints, targets: Ints, scenarios: Bytes, nodes: Ints) -> None:
    count = 0
    for edge in range(len(sources)):
        nodes[edge] = count
        count += sources[edge] == count
        count += targets[edge] == count
    for edge in range(len(sources)):
        source, target, count = sources[edge], targets[edge], nodes[edge]
        if_new_source = (RHO if source == target else XI) if target >= count else ALPHA
        scenarios[edge] = if_new_source if source >= count else (GAMMA if target >= count else BETA)


@kernel
def _count_up(ends: Ints, nodes: Ints, so_far: Ints, degrees: Ints) -> None:
    for edge in range(len(ends)):
        node = np.uint32(ends[edge])
        degree = so_far[node]
        so_far[node] = degree + 1
        degrees[edge] = degree - (ends[edge] >= nodes[edge])
