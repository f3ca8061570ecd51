"""Simulate any binned model along a `Schedule`: draw its choices, and leave all else as it was observed."""

from collections.abc import Mapping

import numpy as np

from pa_engine.models.ladder.cells import OUTSIDE
from pa_engine.models.ladder.timeline import NOTED, Arrivals, State, Timeline, add_edge, open_moment, take_change
from pa_engine.models.ladder.tree import MOST_PROPOSALS, Tree, accepts, move, new_tree, propose
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.simulate_choices import DRAWN, Schedule, note_pair
from pa_engine.models.linear.simulate_edges import stream_key, uniform
from pa_engine.models.protocol import Ends
from pa_engine.network import Side
from pa_engine.runtime.kernels import Ints, Longs, step_kernel

# A repeated pair has both its ends drawn again, this often. After that the source stays.
_TRIES = 50


def grow_by_moments(
    schedule: Schedule, weights: Mapping[Side, Weights], tick: float, random: np.random.Generator
) -> Ends:
    """The edges, with every `DRAWN` end chosen. Where pairs do not repeat, one does only if no other is left."""
    timeline, pairs = Timeline.replaying(schedule, tick), schedule.given_pairs()
    tree = new_tree([weights[side] for side in timeline.sides], timeline.nodes)
    state = timeline.new_state({trait for each in weights.values() for trait in each.bins})
    targets, sources = timeline.targets.copy(), timeline.sources.copy()
    _grow(targets, sources, timeline.arrivals, state, tree, pairs, stream_key(random))
    return {"in": targets, "out": sources}


@step_kernel
def _grow(
    targets: Ints, sources: Ints, arrivals: Arrivals, state: State, tree: Tree, pairs: Longs, key: np.uint64
) -> None:
    moments, end_sides, nodes, changed = arrivals.moments, arrivals.end_sides, state.nodes, state.changed
    undirected, drawn = end_sides[0] == end_sides[1], 0
    for moment in range(len(moments) - 1):
        for place in range(open_moment(moment, targets, sources, arrivals, state)):
            for side in range(len(tree.sums)):
                _reweigh(tree, side, changed[place], nodes)
        for edge in range(moments[moment], moments[moment + 1]):
            target, source = int(targets[edge]), int(sources[edge])
            draws_target, draws_source, tries, refused = target == DRAWN, source == DRAWN, 0, 0
            side = end_sides[0 if draws_target else 1]
            while draws_target or draws_source:
                node, drawn = _draw(tree, side, nodes, key, drawn)
                if node < 0:  # every node of the pool has been refused
                    break
                if not draws_target:
                    source = node
                else:
                    target, tries = node, tries + 1
                    if draws_source:
                        source, drawn = _draw(tree, end_sides[1], nodes, key, drawn)
                if len(pairs) == 0 or note_pair(pairs, source, target, undirected):
                    break
                if draws_target and draws_source:
                    draws_source = tries < _TRIES
                else:  # or a partner with nearly all the weight would be drawn again and again
                    changed[refused], refused = node, refused + 1
                    move(tree, side, node, nodes[node, NOTED + side], OUTSIDE)
                    nodes[node, NOTED + side] = OUTSIDE
            for place in range(refused):
                _reweigh(tree, side, changed[place], nodes)
            targets[edge], sources[edge] = target, source
            add_edge(edge, target, source, end_sides, state)
            for end in range(2):
                if end_sides[end] >= 0:
                    _reweigh(tree, end_sides[end], source if end else target, nodes)


@step_kernel
def _reweigh(tree: Tree, side: int, node: int, nodes: Ints) -> None:
    left, entered = take_change(node, side, nodes, -1)
    move(tree, side, node, left, entered)


@step_kernel
def _draw(tree: Tree, side: int, nodes: Ints, key: np.uint64, drawn: int) -> tuple[int, int]:
    """A node, or -1 if the pool has none, and how many random numbers have been `drawn` by then."""
    for number in range(drawn + 1, drawn + 1 + MOST_PROPOSALS):
        node, point = propose(tree, side, uniform(key, number), len(nodes))
        if accepts(tree, side, nodes[np.uint32(node), NOTED + side], point):
            return node, number
    for node in range(len(nodes)):
        if nodes[node, NOTED + side] != OUTSIDE:
            return node, drawn + MOST_PROPOSALS
    return -1, drawn + MOST_PROPOSALS
