"""The histories that a snapshot stands for: the same numbers of nodes and edges, with nodes arriving steadily."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pa_engine.models.history import Tables
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, Attachment, Schedule, draw_choices
from pa_engine.models.linear.simulate_kinds import FREE_PAIRS_AFTER
from pa_engine.models.moments import STRAY_SHARE
from pa_engine.network import Network, Side
from pa_engine.runtime.kernels import Ints, Longs
from pa_engine.stats import DegreeTable

# Without repeats, nodes come early enough for no more than this share of the pairs to be taken, or than in the end.
_DENSEST = 0.5


def usual_degree(table: DegreeTable) -> int:
    """The degree on arrival, as far as final degrees tell: the largest that 99% of the nodes reach."""
    return min(table.largest(table.nodes - int(STRAY_SHARE * table.nodes)), table.edges // max(table.nodes, 1))


@dataclass(frozen=True, eq=False)
class SteadyGrowth:
    """Nodes arrive at random times and at a constant rate, each with its side's floor as its degree.

    Attributes:
        lists: For citations, the length of each paper's list of references. Papers arrive with those instead.
    """

    edges: int
    nodes: dict[Side, int]
    floors: dict[Side, int]
    repeats: bool
    lists: Longs | None

    @classmethod
    def of(cls, network: Network, edges: int, tables: Tables, floors: dict[Side, int], repeats: bool) -> SteadyGrowth:
        """The growth to the size of the first `edges` edges, whose degrees are `tables`."""
        nodes, lists = {side: table.nodes for side, table in tables.items()}, None
        if network.kind == "citation":
            lists = np.sort(np.bincount(network.sources[:edges], minlength=nodes["in"]))[-nodes["in"] :]
        return cls(edges, nodes, floors, repeats, lists)

    def simulate_degrees(self, rules: dict[Side, Attachment], random: Generator) -> Tables:
        """The final degrees of one such history."""
        if self.lists is not None:
            schedule = self._citations(self.lists, random)
        else:
            schedule = self._undirected(random) if "all" in self.nodes else self._two_mode(random)
        return schedule.tables(*draw_choices(schedule, rules, random))

    def _citations(self, lists: Longs, random: Generator) -> Schedule:
        papers = np.arange(len(lists), dtype=np.int32)
        lengths = np.minimum(random.permutation(lists), papers)
        citing = np.repeat(papers, lengths)
        return Schedule(citing, np.full_like(citing, DRAWN), {"in": np.cumsum(lengths).astype(np.int32)}, self.repeats)

    def _two_mode(self, random: Generator) -> Schedule:
        edges, users, items = self.edges, self.nodes["out"], self.nodes["in"]
        room = self._room(users * items)
        sources, user_joins = _arrivals(edges, range(users), self.floors["out"], room, 1, random)
        targets, item_joins = _arrivals(edges, range(users, users + items), self.floors["in"], room, 1, random)
        joins, is_user = np.concatenate([user_joins, item_joins]).astype(np.int32), np.arange(users + items) < users
        by_side: dict[Side, Ints] = {"in": np.where(is_user, NEVER, joins), "out": np.where(is_user, joins, NEVER)}
        return Schedule(sources, targets, by_side, self.repeats)

    def _undirected(self, random: Generator) -> Schedule:
        """The founders have the edges that the others leave over: at least a star, and at most a complete graph.

        The others arrive as sources, unless there are too few edges for all to do so.
        """
        nodes, floor = self.nodes["all"], self.floors["all"]
        founders = min(max(floor, 1) + 1, nodes)
        left_over = max(self.edges - floor * (nodes - founders), founders - 1, 1)
        first = np.array(np.triu_indices(founders, int(founders > 1)), np.int32)[:, :left_over]
        later, room = self.edges - first.shape[1], self._room(nodes**2 / 2)
        split, rushed = min(nodes, founders + later // max(floor, 1)), FREE_PAIRS_AFTER * self.edges // nodes - founders
        sources, source_joins = _arrivals(later, range(founders, split), floor, room, rushed, random)
        targets, target_joins = _arrivals(later, range(split, nodes), floor, room, 0, random)
        joins = first.shape[1] + np.concatenate([np.zeros(founders), source_joins, target_joins]).astype(np.int32)
        return Schedule(np.append(first[0], sources), np.append(first[1], targets), {"all": joins}, self.repeats)

    def _room(self, pairs: float) -> float:
        """How many edges all the nodes have room for. A share s of them has room for s² of that."""
        return float(self.edges) ** 3 if self.repeats else max(_DENSEST * pairs, self.edges)


def _arrivals(
    edges: int, nodes: range, brought: int, room: float, rushed: int, random: Generator
) -> tuple[Ints, Longs]:
    """One end of every edge, with `brought` in a row for each node; and the edge from which each can be chosen.

    The first `rushed` nodes, though no more than half, come one straight after the other.
    """
    count, rushed = len(nodes), min(max(rushed, 0), (len(nodes) + 1) // 2)
    taken = np.arange(count) * brought
    waits = np.append(np.zeros(rushed), np.sort(random.random(count - rushed))) * max(edges - count * brought, 0)
    waits = np.minimum(waits, room * (np.arange(count) / max(count, 1)) ** 2 - taken).clip(0)
    starts = taken + np.maximum.accumulate(waits).astype(np.int64)
    ends = np.full(max(edges, count * brought), DRAWN, np.int32)
    ends[(starts[:, None] + np.arange(brought)).ravel()] = np.repeat(np.arange(nodes.start, nodes.stop), brought)
    return ends[:edges], starts + brought
