"""The history that a snapshot stands for: the same numbers of nodes and edges, with the nodes arriving steadily."""

import numpy as np

from pa_engine.models.history import Tables
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, Schedule
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.network import Network, Side
from pa_engine.runtime.kernels import Ints, Longs
from pa_engine.stats import DegreeTable

_STREAM = 7
_REACHING_FLOOR = 0.99
# Without repeats, nodes come early enough for no more than this share of the pairs to be taken, or than in the end.
_DENSEST = 0.25


def usual_degree(table: DegreeTable) -> int:
    """The degree on arrival, as far as final degrees tell: the largest that 99% of the nodes reach."""
    return min(table.largest(int(np.ceil(_REACHING_FLOOR * table.nodes))), table.edges // max(table.nodes, 1))


def steady_schedule(network: Network, edges: int, tables: Tables, floors: dict[Side, int], repeats: bool) -> Schedule:
    """Steady arrivals that lead to the size of the first `edges` edges, whose degrees are `tables`.

    Papers keep the lengths of their lists, in a fixed random order. Other nodes arrive with their side's floor.
    """
    if network.kind == "citation":
        lengths = np.sort(np.bincount(network.sources[:edges], minlength=tables["in"].nodes))[-tables["in"].nodes :]
        papers = np.arange(len(lengths), dtype=np.int32)
        lengths = np.minimum(generator(0, _STREAM).permutation(lengths), papers)
        citing = np.repeat(papers, lengths)
        return Schedule(citing, np.full_like(citing, DRAWN), {"in": np.cumsum(lengths).astype(np.int32)}, repeats)
    if network.kind == "undirected":
        nodes, floor = tables["all"].nodes, floors["all"]
        # A node arrives as a source, unless there are too few edges for all to do so. The first target is new too.
        as_sources = min(nodes - 1, edges // floor) if floor else nodes - 1
        counts, brought, pairs = (as_sources, nodes - as_sources), (floor, floor), nodes**2 / 2
    else:
        counts, brought = (tables["out"].nodes, tables["in"].nodes), (floors["out"], floors["in"])
        pairs = counts[0] * counts[1]
    room = np.inf if repeats else max(_DENSEST * pairs, edges)
    sources, source_joins = _arrivals(edges, counts[0], brought[0], room, 0)
    targets, target_joins = _arrivals(edges, counts[1], brought[1], room, counts[0])
    both = np.concatenate([source_joins, target_joins]).astype(np.int32)
    if network.kind == "undirected":
        return Schedule(sources, targets, {"all": both}, repeats)
    is_source = np.arange(len(both)) < counts[0]
    return Schedule(
        sources, targets, {"in": np.where(is_source, NEVER, both), "out": np.where(is_source, both, NEVER)}, repeats
    )


def _arrivals(edges: int, nodes: int, brought: int, room: float, first: int) -> tuple[Ints, Longs]:
    """One end of every edge, with `brought` in a row for each node from `first` on; and when each can be chosen."""
    numbers = np.arange(nodes)
    shares, taken = numbers / nodes, numbers * brought
    starts = shares * np.minimum(edges, room * np.maximum(shares, 1 / edges))
    starts = np.maximum.accumulate(starts.astype(np.int64) - taken) + taken
    ends = np.full(edges + brought, DRAWN, np.int32)
    ends[(starts[:, None] + np.arange(brought)).ravel()] = np.repeat(first + numbers, brought)
    return ends[:edges], starts + brought
