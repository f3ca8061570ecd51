"""Draw the choices of a history whose arrivals are given. It serves every kind of network.

A `Schedule` says which ends are drawn and when each node can first be chosen. It comes from a model's parameters, or
from the data when an envelope replays its arrivals.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pa_engine.models.linear.parameters import uniform_share
from pa_engine.models.linear.simulate_edges import stream_key, uniform
from pa_engine.network import Side, count_ends
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel
from pa_engine.stats import DegreeTable

DRAWN = -1
NEVER = np.iinfo(np.int32).max

# A draw that repeats a pair is tried again, this often and then once for each node of the pool. After that it is
# quicker to go through the pool.
_TRIES = 200


class AgeSteps(NamedTuple):
    """A node whose age is below `limits[i]`, and no earlier limit, has `weights[i]`. The last limit is infinite."""

    limits: Floats
    weights: Floats


@dataclass(frozen=True)
class Attachment:
    """A node's weight is `max(degree, floor) + delta`, times that of its age."""

    delta: float
    floor: int = 0
    ageing: AgeSteps | None = None


@dataclass(frozen=True, eq=False)
class Schedule:
    """All of a history but its choices.

    Attributes:
        sources: With `targets`, each edge's ends: a node, or `DRAWN`.
        joins: For each side that chooses, the first edge that may choose each node; `NEVER` if it is not the side's.
        repeats: Whether a pair may have several edges, and a node may choose itself.
        times: With `births`, when each edge was made and each node was born. Only ageing needs them.
        moments: As in `Network`, for models that count ages in moments.
    """

    sources: Ints
    targets: Ints
    joins: dict[Side, Ints]
    repeats: bool = True
    times: Floats | None = None
    births: Floats | None = None
    moments: Longs | None = None

    @property
    def nodes(self) -> int:
        """The number of nodes, with or without edges."""
        return len(next(iter(self.joins.values())))

    def given_pairs(self) -> Longs:
        """A set for `note_pair` with room for all edges, holding those with no drawn end. Empty if pairs may repeat."""
        pairs = np.zeros(0 if self.repeats else 2 << len(self.sources).bit_length(), np.int64)
        _note_given_pairs(np.array([self.sources, self.targets]), pairs, "all" in self.joins)
        return pairs

    def tables(self, sources: Ints, targets: Ints) -> dict[Side, DegreeTable]:
        """The degree tables of these ends. A side's nodes are those that ever join its pool."""
        degrees = {"out": count_ends(sources, self.nodes), "in": count_ends(targets, self.nodes)}
        degrees["all"] = degrees["out"] + degrees["in"]
        return {side: DegreeTable.of(degrees[side][joins < NEVER]) for side, joins in self.joins.items()}

    @cached_property
    def queues(self) -> Ints:
        """For each side that chooses, the nodes in the order in which they join its pool, the older first."""
        older = () if self.births is None else (self.births,)
        return np.array([np.lexsort((*older, joins)) for joins in self.joins.values()], np.int32)


def draw_choices(schedule: Schedule, rules: dict[Side, Attachment], random: np.random.Generator) -> tuple[Ints, Ints]:
    """The sources and the targets, with every `DRAWN` end chosen among the nodes of its pool.

    Where no node of the pool has any weight, all have the same. A pair is repeated against the schedule's word only
    if no other is left.
    """
    sides = list(schedule.joins)
    ends, joins = np.array([schedule.sources, schedule.targets]), np.array(list(schedule.joins.values()))
    floors = np.array([rules[side].floor for side in sides])
    # δ + floor is what a node weighs on joining. Scaled so that δ = ∞ is 1, each further edge then weighs 1 - that.
    node_weights = np.array([uniform_share(rules[side].delta + rules[side].floor, 1, 1) for side in sides])
    pairs = schedule.given_pairs()
    if (ageing := rules[sides[0]].ageing) is None:
        urns = [sides.index(side) if side in sides else 0 if "all" in sides else -1 for side in ("out", "in")]
        _draw(ends, np.array(urns), schedule.queues, joins, floors, node_weights, pairs, stream_key(random))
    else:
        assert schedule.times is not None
        assert schedule.births is not None
        queue = schedule.queues[0]
        pool = (queue, joins[0], schedule.births[queue])
        _draw_ageing(ends, schedule.times, pool, floors[0], node_weights[0], *ageing, pairs, stream_key(random))
    return ends[0], ends[1]


@kernel
def _draw(
    ends: Ints,
    urns: Longs,
    queues: Ints,
    joins: Ints,
    floors: Longs,
    node_weights: Floats,
    pairs: Longs,
    key: np.uint64,
) -> None:
    """Each of the two ends draws from its urn, which holds a token for each edge of a pool's node above the floor."""
    (sides, nodes), edges, undirected, drawn = queues.shape, ends.shape[1], urns[0] == urns[1], 0
    degrees, tokens = np.zeros((sides, nodes), np.int32), np.empty((sides, edges * (1 + undirected)), np.int32)
    members, filled = np.zeros(sides, np.int64), np.zeros(sides, np.int64)
    for edge in range(edges):
        for urn in range(sides):
            while members[urn] < nodes and joins[urn, queues[urn, members[urn]]] <= edge:
                node = queues[urn, members[urn]]
                members[urn] += 1
                for _ in range(degrees[urn, node] - floors[urn]):
                    tokens[urn, filled[urn]] = node
                    filled[urn] += 1
        first, last = int(ends[0, edge] != DRAWN), int(ends[1, edge] == DRAWN)
        tries = 0
        while first <= last:
            for end in range(first, last + 1):
                urn, drawn = urns[end], drawn + 1
                weight = node_weights[urn] if filled[urn] else 1.0
                copying = (1 - weight) * filled[urn]
                point = uniform(key, drawn) * (copying + weight * members[urn])
                if point < copying:
                    ends[end, edge] = tokens[urn, min(int(point / (1 - weight)), filled[urn] - 1)]
                else:
                    ends[end, edge] = queues[urn, min(int((point - copying) / weight), members[urn] - 1)]
            if len(pairs) == 0 or note_pair(pairs, ends[0, edge], ends[1, edge], undirected):
                break
            urn, tries = urns[last], tries + 1
            if tries > _TRIES + members[urn]:
                pool, drawn = queues[urn, : members[urn]], drawn + 1
                weights = _weights(pool, degrees[urn], floors[urn], node_weights[urn])
                draw, other = uniform(key, drawn), members[urns[0]] if first < last else 0
                while not _choose_stranger(ends, edge, last, pool, weights.copy(), pairs, undirected, draw) and other:
                    other -= 1  # the source has every partner already, and the newest have the fewest
                    ends[0, edge] = queues[urns[0], other]
                break
        for end in range(2):
            urn, node = urns[end], ends[end, edge]
            if urn >= 0:
                degrees[urn, node] += 1
                if joins[urn, node] <= edge and degrees[urn, node] > floors[urn]:
                    tokens[urn, filled[urn]] = node
                    filled[urn] += 1


@kernel
def _draw_ageing(
    ends: Ints,
    times: Floats,
    pool: tuple[Ints, Ints, Floats],
    floor: int,
    node_weight: float,
    limits: Floats,
    appeals: Floats,
    pairs: Longs,
    key: np.uint64,
) -> None:
    """Draw the targets: first a step of age, then one of its nodes, which are neighbours in the queue.

    Step i holds the places `bounds[i + 1]:bounds[i]` of the queue, and `below[i]` counts the edges above the floor
    of all places before `bounds[i]`. A Fenwick tree finds the place that holds any one of those edges.
    """
    (queue, joins, births), steps, drawn = pool, len(limits), 0
    nodes = len(queue)
    degrees, places, tree = np.zeros(nodes, np.int32), np.empty(nodes, np.int32), np.zeros(nodes + 1, np.int32)
    bounds, below, masses = np.zeros(steps + 1, np.int64), np.zeros(steps + 1, np.int64), np.zeros(steps)
    now, total = -math.inf, 0.0
    for edge in range(ends.shape[1]):
        changed = times[edge] > now
        while bounds[0] < nodes and joins[queue[bounds[0]]] <= edge:
            node, changed = queue[bounds[0]], True
            places[node], excess = bounds[0], max(degrees[node] - floor, 0)
            _add_to_tree(tree, bounds[0], excess)
            bounds[0] += 1
            below[0] += excess
        if changed:
            now, total = times[edge], 0.0
            for step in range(steps):
                older = step + 1
                while bounds[older] < bounds[step] and now - births[bounds[older]] >= limits[step]:
                    below[older] += max(degrees[queue[bounds[older]]] - floor, 0)
                    bounds[older] += 1
                weight = node_weight * (bounds[step] - bounds[older]) + (1 - node_weight) * (below[step] - below[older])
                masses[step] = appeals[step] * weight
                total += masses[step]
        tries, choosing = 0, ends[1, edge] == DRAWN
        while choosing:
            drawn, tries = drawn + 1, tries + 1
            if total <= 0 or tries > _TRIES + bounds[0]:
                members = queue[: bounds[0]]
                weights = _weights(members, degrees, floor, node_weight)
                for step in range(steps):
                    for place in range(bounds[step + 1], bounds[step]):
                        weights[place] *= appeals[step]
                _choose_stranger(ends, edge, 1, members, weights, pairs, False, uniform(key, drawn))
                break
            point, step = uniform(key, drawn) * total, 0
            while step < steps and point >= masses[step]:
                point, step = point - masses[step], step + 1
            if step == steps:  # by rounding
                continue
            point, tokens = point / appeals[step], below[step] - below[step + 1]
            copying = (1 - node_weight) * tokens
            if point < copying or node_weight == 0:
                place = _find_in_tree(tree, below[step + 1] + min(int(point / (1 - node_weight)), tokens - 1))
            else:
                place = min(bounds[step + 1] + int((point - copying) / node_weight), bounds[step] - 1)
            ends[1, edge] = queue[place]
            choosing = len(pairs) > 0 and not note_pair(pairs, ends[0, edge], ends[1, edge], False)
        node = ends[1, edge]
        degrees[node] += 1
        if joins[node] <= edge and degrees[node] > floor:
            _add_to_tree(tree, places[node], 1)
            step = 0
            while places[node] < bounds[step]:
                below[step] += 1
                step += 1
            masses[step - 1] += appeals[step - 1] * (1 - node_weight)
            total += appeals[step - 1] * (1 - node_weight)


@kernel
def _add_to_tree(tree: Ints, place: int, count: int) -> None:
    place += 1
    while count and place < len(tree):
        tree[place] += count
        place += place & -place


@kernel
def _find_in_tree(tree: Ints, token: int) -> int:
    """The place that holds this token, with the tokens counted from 0 in the order of their places."""
    place, stride = 0, 1 << int(math.log2(len(tree)))
    while stride:
        if place + stride < len(tree) and tree[place + stride] <= token:
            place += stride
            token -= tree[place]
        stride >>= 1
    return place


@kernel
def _weights(pool: Ints, degrees: Ints, floor: int, node_weight: float) -> Floats:
    weights = np.empty(len(pool))
    for place, node in enumerate(pool):
        weights[place] = node_weight + (1 - node_weight) * max(degrees[node] - floor, 0)
    return weights


@kernel
def _choose_stranger(
    ends: Ints, edge: int, end: int, pool: Ints, weights: Floats, pairs: Longs, undirected: bool, draw: float
) -> bool:
    """Choose one end of an edge among the nodes that make a new pair with its other end. Returns whether one does."""
    total, chosen = 0.0, pool[int(draw * len(pool))]
    for place, node in enumerate(pool):
        ends[end, edge] = node
        source, target = ends[0, edge], ends[1, edge]
        taken = len(pairs) > 0 and (source == target or pairs[_slot(pairs, _code(source, target, undirected))] != 0)
        weights[place] = 0.0 if taken else max(weights[place], 1e-200)  # so that those with no weight tie
        total += weights[place]
    point = draw * total
    for place, node in enumerate(pool):
        if weights[place] > 0 and point >= 0:
            point, chosen = point - weights[place], node
    ends[end, edge] = chosen
    return len(pairs) == 0 or note_pair(pairs, ends[0, edge], ends[1, edge], undirected)


@kernel
def _note_given_pairs(ends: Ints, pairs: Longs, undirected: bool) -> None:
    for edge in range(ends.shape[1] if len(pairs) else 0):
        if ends[0, edge] != DRAWN and ends[1, edge] != DRAWN:
            note_pair(pairs, ends[0, edge], ends[1, edge], undirected)


@kernel
def note_pair(pairs: Longs, source: int, target: int, undirected: bool) -> bool:
    """Add a pair to the hash set `pairs`. Returns whether it is new. A loop never is."""
    if source == target:
        return False
    code = _code(source, target, undirected)
    slot = _slot(pairs, code)
    new = pairs[slot] == 0
    pairs[slot] = code
    return bool(new)


@kernel
def _code(source: int, target: int, undirected: bool) -> int:
    first, second = (target, source) if undirected and target > source else (source, target)
    return ((first + 1) << 31) + second


@kernel
def _slot(pairs: Longs, code: int) -> int:
    """Where a pair's code is, or the empty slot where it belongs. Half of the slots stay empty.

    The first try lies beside the other pairs of its first node, so that a newcomer's edges stay in the processor's
    cache. Later tries are a stride apart that depends on the pair, so that a hub's do not pile up.
    """
    mixed, mask = int((np.uint64(code) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(27)), len(pairs) - 1
    slot = (((code >> 31) << 5) + (mixed >> 32)) & mask
    while pairs[slot] != 0 and pairs[slot] != code:
        slot = (slot + (mixed | 1)) & mask
    return slot
