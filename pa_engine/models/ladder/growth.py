"""Simulate any binned model, along a given sequence of scenarios."""

from collections.abc import Mapping

import numpy as np

from pa_engine.models.ladder.cells import MOST_CHANGES, States, advance, new_states, side_of, watched
from pa_engine.models.ladder.tree import MOST_PROPOSALS, Tree, accepts, move, new_tree, propose
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.parameters import CHOOSES, NEW_NODES, XI
from pa_engine.models.linear.simulate_edges import stream_key, uniform
from pa_engine.models.protocol import Ends
from pa_engine.network import SIDES, Side
from pa_engine.runtime.kernels import Bytes, Ints, kernel
from pa_engine.runtime.processor import prefetch

_CHOOSES = np.column_stack([CHOOSES[side] for side in SIDES])


def grow(scenarios: Bytes, weights: Mapping[Side, Weights], random: np.random.Generator, earlier: Ends) -> Ends:
    """The recipient and sender of an edge for each scenario. The first edges are not drawn, but are `earlier`."""
    nodes = sum(int(np.count_nonzero(scenarios == code)) * new for code, new in enumerate(NEW_NODES.tolist()))
    tree, states = new_tree([weights[side] for side in SIDES], nodes), new_states(nodes, len(scenarios))
    watch = watched(weights["in"].bins, 0) | watched(weights["out"].bins, 1)
    ends, given = {side: np.zeros(len(scenarios), np.int32) for side in SIDES}, len(earlier["in"])
    for side in SIDES:
        ends[side][:given] = earlier[side]
    _grow(np.array(scenarios), given, tree, watch, states, ends["in"], ends["out"], stream_key(random))
    return ends


@kernel
def _grow(
    scenarios: Bytes, given: int, tree: Tree, watch: int, states: States, targets: Ints, sources: Ints, key: np.uint64
) -> None:
    cells, tallies, changes, nodes, drawn = states[0], states[1], np.empty((MOST_CHANGES, 3), np.int64), 0, 0
    for edge, scenario in enumerate(scenarios):
        for side in range(2 * (edge >= given)):
            node = nodes + (side == 0 and scenario == XI)  # a newcomer, unless this end is a choice
            for _ in range(MOST_PROPOSALS * _CHOOSES[scenario, side]):
                drawn += 1
                node, point = propose(tree, side, uniform(key, drawn), nodes)
                prefetch(tallies, node)
                if accepts(tree, side, side_of(cells[np.uint32(node)], side), point):
                    break
            if side:
                sources[edge] = node
            else:
                targets[edge] = node
        for row in range(advance(edge, nodes, targets, sources, states, watch, changes)):
            for side in range(2):
                move(tree, side, changes[row, 0], side_of(changes[row, 1], side), side_of(changes[row, 2], side))
        nodes += NEW_NODES[scenario]
