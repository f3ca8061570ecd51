"""Simulate any binned model, along a given sequence of scenarios.

The nodes' weights are the leaves of a tree of sums, so a draw or a change of cell takes a few steps.
"""

from collections.abc import Mapping

import numpy as np

from pa_engine.models.ladder.cells import (
    AHEAD,
    MOST_CHANGES,
    advance,
    look_ahead,
    new_states,
    watched,
)
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.parameters import CHOOSES, NEW_NODES, XI
from pa_engine.models.protocol import Ends
from pa_engine.network import SIDES, Side
from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, kernel

BRANCH_BITS = 4
BRANCHES = 1 << BRANCH_BITS
_CHOOSES = np.column_stack([CHOOSES[side] for side in SIDES])
_STEPS_AT_ONCE = 1 << 15


def tree_levels(leaves: int) -> Longs:
    """Where each level of a tree of sums starts, leaves first and the root last, and then the tree's size."""
    sizes = [leaves]
    while sizes[-1] > 1 or len(sizes) == 1:
        sizes.append(-(-sizes[-1] // BRANCHES))
    return np.cumsum([BRANCHES * size for size in (0, *sizes[1:], 1)])


def grow(scenarios: Bytes, weights: Mapping[Side, Weights], random: np.random.Generator, earlier: Ends) -> Ends:
    """The recipient and sender of an edge for each scenario. The first edges are not drawn, but are `earlier`."""
    nodes = sum(int(np.count_nonzero(scenarios == code)) * new for code, new in enumerate(NEW_NODES.tolist()))
    tables, levels = np.array([weights[side].table() for side in SIDES]), tree_levels(nodes)
    watch = watched(weights["in"].bins, 0) | watched(weights["out"].bins, 1)
    sums, states = np.zeros((levels[-1], 2)), new_states(nodes, len(scenarios))
    ends, count = {side: np.empty(len(scenarios), np.int32) for side in SIDES}, 0
    given = len(earlier["in"])
    for side in SIDES:
        ends[side][:given] = earlier[side]
    for start in range(0, len(scenarios), _STEPS_AT_ONCE):
        steps = np.array(scenarios[start : start + _STEPS_AT_ONCE])
        uniforms = random.random((len(steps), 2))
        count = _grow(steps, uniforms, start, given, count, tables, watch, levels[:-1], sums, *states, *ends.values())
    return ends


@kernel
def _grow(
    scenarios: Bytes,
    uniforms: Floats,
    start: int,
    given: int,
    nodes: int,
    tables: Floats,
    watch: int,
    levels: Longs,
    sums: Floats,
    cells: Ints,
    tallies: Ints,
    marks: Bytes,
    targets: Ints,
    sources: Ints,
) -> int:
    """Add the edges from `start` on, and draw those from `given` on. Returns the number of nodes afterwards.

    The arrays come one by one: in a kernel with an inner function, numba can lose a write to one from a tuple.
    """
    soon = np.empty(AHEAD * MOST_CHANGES, np.int32)
    changed, running, root = np.empty(MOST_CHANGES, np.int32), np.zeros(BRANCHES), len(levels) - 1

    def descend(side: int, level: int, parent: int, point: float, last: int) -> tuple[int, float]:
        """The child under which `point` falls, and how far into it."""
        first, child, below = np.uint64(levels[level] + parent * BRANCHES), 0, 0.0
        for branch in range(BRANCHES - 1):
            below += sums[first + np.uint64(branch), side]
            running[branch + 1] = below
            child += below <= point
        return min(parent * BRANCHES + child, last), point - running[np.uint64(child)]

    of_recipients, of_senders = sums[-1, 0], sums[-1, 1]
    for step in range(len(scenarios)):
        edge, scenario = start + step, scenarios[step]
        if edge % AHEAD == 0:
            for node in soon[: look_ahead(edge, targets, sources, cells, marks, watch, soon)]:
                running[1] += sums[np.uint32(node), 0] + sums[np.uint64(levels[1] + (node >> BRANCH_BITS)), 0]
        # Both sides descend together, so that neither waits for its own sums.
        target, to_target = 0, uniforms[step, 0] * of_recipients
        source, to_source = 0, uniforms[step, 1] * of_senders
        for level in range(root - 1, -1, -1):
            last = (nodes - 1) >> (BRANCH_BITS * level)  # rounding must not lead past the last node
            target, to_target = descend(0, level, target, to_target, max(last, 0))
            source, to_source = descend(1, level, source, to_source, max(last, 0))
        if edge >= given:
            targets[edge] = target if _CHOOSES[scenario, 0] else nodes + (scenario == XI)
            sources[edge] = source if _CHOOSES[scenario, 1] else nodes
        for i in range(advance(edge, nodes, targets, sources, cells, tallies, marks, watch, changed)):
            place = np.uint64(changed[i])
            as_recipient = tables[0, np.uint32(cells[place, 0])] - sums[place, 0]
            as_sender = tables[1, np.uint32(cells[place, 1])] - sums[place, 1]
            of_recipients, of_senders = of_recipients + as_recipient, of_senders + as_sender
            for level in range(root):
                sums[np.uint64(levels[level]) + place, 0] += as_recipient
                sums[np.uint64(levels[level]) + place, 1] += as_sender
                place >>= np.uint64(BRANCH_BITS)
        nodes += NEW_NODES[scenario]
    sums[-1, 0], sums[-1, 1] = of_recipients, of_senders
    return nodes
