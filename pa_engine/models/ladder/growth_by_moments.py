"""Simulate any binned model along a `Schedule`: draw its choices, and leave all else as it was observed.

As in `growth.py`, the nodes' weights are the leaves of a tree of sums.
"""

from collections.abc import Mapping

import numpy as np

from pa_engine.models.ladder.growth import BRANCH_BITS, BRANCHES, tree_levels
from pa_engine.models.ladder.timeline import Arrivals, State, Timeline, add_edge, cell_of, open_moment
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.simulate_choices import DRAWN, Schedule, note_pair
from pa_engine.models.linear.simulate_edges import stream_key, uniform
from pa_engine.models.protocol import Ends
from pa_engine.network import Side
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel

# A repeated pair has both its ends drawn again, this often. After that the source stays.
_TRIES = 50


def grow_by_moments(
    schedule: Schedule, weights: Mapping[Side, Weights], tick: float, random: np.random.Generator
) -> Ends:
    """The edges, with every `DRAWN` end chosen. Where pairs do not repeat, one does only if no other is left."""
    timeline, pairs = Timeline.replaying(schedule, tick), schedule.given_pairs()
    tables = np.array([weights[side].table() for side in timeline.sides])
    state = timeline.new_state({trait for each in weights.values() for trait in each.bins})
    ends, levels = np.array([timeline.sources, timeline.targets]), tree_levels(timeline.nodes)
    sums = np.zeros((len(tables), levels[-1]))
    _grow(ends[1], ends[0], timeline.arrivals, state, tables, levels[:-1], sums, pairs, stream_key(random))
    return {"in": ends[1], "out": ends[0]}


@kernel
def _grow(
    targets: Ints,
    sources: Ints,
    arrivals: Arrivals,
    state: State,
    tables: Floats,
    levels: Longs,
    sums: Floats,
    pairs: Longs,
    key: np.uint64,
) -> None:
    moments, end_sides = arrivals.moments, arrivals.end_sides
    nodes, marks, changed, degree_bins = state.nodes, state.marks, state.changed, state.degree_bins
    undirected, drawn = end_sides[0] == end_sides[1], 0
    for moment in range(len(moments) - 1):
        for i in range(open_moment(moment, targets, sources, arrivals, state)):
            for side in range(len(tables)):
                _reweigh(changed[i], side, nodes, degree_bins, tables, levels, sums)
        for edge in range(moments[moment], moments[moment + 1]):
            target, source = targets[edge], sources[edge]
            draws_target, draws_source, tries, refused = target == DRAWN, source == DRAWN, 0, 0
            side = end_sides[0 if draws_target else 1]
            while draws_target or draws_source:
                drawn, tries = drawn + 2, tries + 1
                node = _draw(side, uniform(key, drawn), levels, sums)
                if node < 0:  # every node of the pool has been refused
                    break
                if not draws_target:
                    source = node
                else:
                    target = node
                    if draws_source:
                        source = _draw(end_sides[1], uniform(key, drawn + 1), levels, sums)
                if len(pairs) == 0 or note_pair(pairs, source, target, undirected):
                    break
                if draws_target and draws_source:
                    draws_source = tries < _TRIES
                else:  # or a partner with nearly all the weight would be drawn again and again
                    changed[refused], refused = node, refused + 1
                    _set(node, side, 0.0, levels, sums)
            for i in range(refused):
                _reweigh(changed[i], side, nodes, degree_bins, tables, levels, sums)
            targets[edge], sources[edge] = target, source
            add_edge(edge, target, source, end_sides, nodes, marks)
            for end in range(2):
                if end_sides[end] >= 0:
                    _reweigh(source if end else target, end_sides[end], nodes, degree_bins, tables, levels, sums)


@kernel
def _reweigh(node: int, side: int, nodes: Ints, degree_bins: Ints, tables: Floats, levels: Longs, sums: Floats) -> None:
    cell = cell_of(node, side, nodes, degree_bins)
    if cell >= 0 and tables[side, cell] != sums[side, node]:
        _set(node, side, tables[side, cell], levels, sums)


@kernel
def _set(node: int, side: int, weight: float, levels: Longs, sums: Floats) -> None:
    change, place = weight - sums[side, node], np.uint64(node)
    sums[side, place] = weight
    for level in range(1, len(levels)):
        place >>= np.uint64(BRANCH_BITS)
        sums[side, np.uint64(levels[level]) + place] += change


@kernel
def _draw(side: int, share: float, levels: Longs, sums: Floats) -> int:
    """The node under this share of the total weight, or -1 if none has any."""
    root = len(levels) - 1
    node, point = 0, share * sums[side, levels[root]]
    for level in range(root - 1, -1, -1):
        first, child, below, passed = np.uint64(levels[level] + node * BRANCHES), 0, 0.0, 0.0
        for branch in range(BRANCHES - 1):
            below += sums[side, first + np.uint64(branch)]
            child, passed = child + (below <= point), below if below <= point else passed
        # Rounding must not lead past the end of the level.
        node, point = min(node * BRANCHES + child, (levels[1] - 1) >> (BRANCH_BITS * level)), point - passed
    if sums[side, node] > 0:
        return node
    node = int(np.argmax(sums[side, : levels[1]]))  # rounding led to a node outside the pool
    return node if sums[side, node] > 0 else -1
