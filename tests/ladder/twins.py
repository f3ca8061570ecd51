"""Slow, obvious versions of the ladder's kernels."""

import numpy as np

from pa_engine.models.ladder.cells import DEGREE_FIRSTS, NEVER
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.parameters import CHOOSES, NEW_NODES, XI
from pa_engine.network.kinds import SIDES


def clock_bin(steps):
    """1 step is bin 0, 2 to 4 are bin 1, 5 to 16 bin 2, and so on."""
    return next(index for index in range(13) if steps <= 4**index)


def cells_before(ends, edge, side):
    """The cell of every node just before an edge, worked out from scratch."""
    own, other = ends[side][:edge], ends["out" if side == "in" else "in"][:edge]
    cells = []
    for node in range(max([*own, *other], default=-1) + 1):
        mine, theirs = np.flatnonzero(own == node), np.flatnonzero(other == node)
        degree = max(index for index, first in enumerate(DEGREE_FIRSTS) if first <= len(mine))
        since = [clock_bin(edge - edges[-1]) if len(edges) else NEVER for edges in (mine, theirs)]
        age = max(clock_bin(edge - min([*mine[:1], *theirs[:1]])) - 3, 0)
        cells.append(degree << 12 | since[0] << 8 | since[1] << 4 | age)
    return np.array(cells, np.int64)


def choices(network, side):
    """For each choice: its edge, every node's cell, and the chosen node."""
    ends = {name: network.ends(name) for name in SIDES}
    for edge in range(1, network.edges):
        cells = cells_before(ends, edge, side)
        if ends[side][edge] < len(cells):
            yield edge, cells, ends[side][edge]


def first_edge(scenarios):
    return {"in": [int(scenarios[0] == XI)], "out": [0]}


def grow(scenarios, weights, random):
    ends = {side: np.zeros(len(scenarios), np.int64) for side in SIDES}
    uniforms, nodes = random.random((len(scenarios), 2)), 0
    for edge, scenario in enumerate(scenarios):
        for index, side in enumerate(SIDES):
            ends[side][edge] = nodes + (side == "in" and scenario == XI)
            if CHOOSES[side][scenario]:
                running = np.cumsum(weights[side].of(cells_before(ends, edge, side)))
                ends[side][edge] = np.searchsorted(running, uniforms[edge, index] * running[-1])
        nodes += NEW_NODES[scenario]
    return ends


def weights_with(factors, tables, delta=1.0):
    """A model over every bin, whose factors' logarithms are these functions of the bins."""
    clocks = np.append(np.arange(13), NEVER)
    every = {"degree": np.arange(len(DEGREE_FIRSTS)), "own": clocks, "other": clocks, "age": np.arange(10)}
    logs = [
        table(*np.meshgrid(*(every[trait] for trait in factor), indexing="ij")).ravel()
        for factor, table in zip(factors, tables, strict=True)
    ]
    return Weights(factors, delta, {trait: every[trait] for f in factors for trait in f}, np.concatenate(logs))
