"""The one pass over a network's history, which every estimator of the history shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from pa_engine.models.choices import Choices
from pa_engine.models.linear.parameters import ALPHA, BETA, GAMMA, RHO, XI
from pa_engine.models.moments import choices_by_moments, entries_of, members_of
from pa_engine.network import Network, Side, count_ends
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel
from pa_engine.runtime.processor import look_ahead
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
        sides: The choices of each side, with no regard to age.
        entries: For each node, the first edge at which it can be chosen. None for a directed network that grows edge
            by edge, where that is the edge after its first.
        members: With `entries`, the nodes of each side's pool in the order in which they join it.
        derived: What other modules work out from the history, and keep for as long as it is kept.
    """

    scenarios: Bytes
    nodes: Ints
    sides: dict[Side, Choices]
    entries: Ints | None = None
    members: dict[Side, Ints] = field(default_factory=dict)
    derived: dict[Any, Any] = field(default_factory=dict)

    @property
    def degrees(self) -> dict[Side, Ints]:
        """Each side's `Choices.degrees`."""
        return {side: choices.degrees for side, choices in self.sides.items()}

    @property
    def no_repeats(self) -> bool:
        """Whether a node is taken to be unable to choose a partner that it already has."""
        return any(choices.no_repeats for choices in self.sides.values())

    def choices(self, side: Side, start: int, stop: int) -> int:
        """How many of these edges chose an existing node on this side."""
        return self.sides[side].count(start, stop)


_histories: WeakKeyDictionary[Network, History] = WeakKeyDictionary()
_final_tables: WeakKeyDictionary[Network, Tables] = WeakKeyDictionary()


def history_of(network: Network) -> History:
    """The network's history, worked out once and kept for as long as the network is."""
    if (history := _histories.get(network)) is None:
        history = _histories[network] = _go_through(network)
    return history


def _go_through(network: Network) -> History:
    scenarios, nodes = np.empty(network.edges, np.uint8), np.empty(network.edges, np.int32)
    _classify(network.sources, network.targets, scenarios, nodes)

    def edge_by_edge(side: Side) -> Choices:
        degrees = np.empty(network.edges, np.int32)
        _count_up(network.ends(side), nodes, np.zeros(network.nodes, np.int32), degrees)
        return Choices(degrees, nodes)

    if network.kind == "directed" and network.moments is None and network.births is None:
        return History(scenarios, nodes, for_each_side(edge_by_edge, network.sides, network.edges))
    entries = entries_of(network, nodes)
    members = {side: members_of(network, side, entries) for side in network.sides}
    sides = for_each_side(
        lambda side: choices_by_moments(network, side, entries, members[side]), network.sides, network.edges
    )
    return History(scenarios, nodes, sides, entries, members)


def pool_size(network: Network, side: Side, edges: int) -> int:
    """How many nodes a side has to choose from after the first `edges` edges."""
    history = history_of(network)
    if history.entries is not None:
        return int(np.count_nonzero(history.entries[history.members[side]] <= edges))
    return network.nodes if edges == network.edges else int(history.nodes[edges])


def forget_history(network: Network) -> None:
    """Free the history's memory. It is worked out again if it is needed."""
    _histories.pop(network, None)


def degrees_at(network: Network, edges: int) -> Degrees:
    """Every node's degrees in the network of the first `edges` edges."""
    if edges == network.edges:
        return {side: network.degrees(side) for side in network.sides}
    nodes = 1 + max(int(ends[:edges].max(initial=-1)) for ends in (network.sources, network.targets))
    if network.births is not None:
        nodes = network.nodes
    return {
        side: np.bincount(network.ends(side)[: edges * (2 if side == "all" else 1)], minlength=nodes)
        for side in network.sides
    }


def degree_tables(network: Network, edges: int) -> Tables:
    """The degree tables of the network of the first `edges` edges, each over the nodes of its side's pool."""
    if edges == network.edges:
        if (tables := _final_tables.get(network)) is None:
            final = {side: count_ends(network.ends(side), network.nodes) for side in network.sides}
            tables = _final_tables[network] = _tables(network, final)
        return dict(tables)
    degrees = degrees_at(network, edges)
    if network.births is not None:
        entries = history_of(network).entries
        assert entries is not None
        born = entries <= edges
        born[: history_of(network).nodes[edges]] = True
        degrees = {side: each[born] for side, each in degrees.items()}
    return _tables(network, degrees)


def _tables(network: Network, degrees: Mapping[Side, Ints | Longs]) -> Tables:
    own_pools = KINDS[network.kind].own_pools
    return {side: DegreeTable.of(each[each > 0] if own_pools else each) for side, each in degrees.items()}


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
        look_ahead(so_far, ends, edge)
        node = np.uint32(ends[edge])
        degree = so_far[node]
        so_far[node] = degree + 1
        degrees[edge] = degree - (ends[edge] >= nodes[edge])
