"""Slow, obvious versions of the ladder's kernels."""

from itertools import count

import numpy as np

from pa_engine.models.ladder.cells import DEGREE_FIRSTS, NEVER
from pa_engine.models.ladder.timeline import FINE_AGE_LIMITS
from pa_engine.models.ladder.tree import bounds_of
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.parameters import CHOOSES, NEW_NODES, XI
from pa_engine.models.linear.replay import replay_schedule
from pa_engine.models.linear.simulate_choices import DRAWN
from pa_engine.models.linear.simulate_edges import stream_key, uniform
from pa_engine.network import whole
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


def uniforms(key):
    return (uniform(key, number) for number in count(1))


def draw(weights, shares):
    """Lay the weights, each rounded up, end to end. A point in what the rounding added is drawn again."""
    starts = np.append(0, np.cumsum(bounds_of(weights)))
    while True:
        point = next(shares) * starts[-1]
        place = np.searchsorted(starts, point, "right") - 1
        if point - starts[place] < weights[place]:
            return place


def grow(scenarios, weights, random):
    ends = {side: np.zeros(len(scenarios), np.int64) for side in SIDES}
    shares, nodes = uniforms(stream_key(random)), 0
    for edge, scenario in enumerate(scenarios):
        for side in SIDES:
            ends[side][edge] = nodes + (side == "in" and scenario == XI)
            if CHOOSES[side][scenario]:
                ends[side][edge] = draw(weights[side].of(cells_before(ends, edge, side)), shares)
        nodes += NEW_NODES[scenario]
    return ends


def weights_with(factors, tables, delta=1.0):
    """A model over every bin, whose factors' logarithms are these functions of the bins."""
    clocks = np.append(np.arange(13), NEVER)
    every = {"degree": np.arange(len(DEGREE_FIRSTS)), "own": clocks, "other": clocks, "age": np.arange(16)}
    logs = [
        table(*np.meshgrid(*(every[trait] for trait in factor), indexing="ij")).ravel()
        for factor, table in zip(factors, tables, strict=True)
    ]
    return Weights(factors, delta, {trait: every[trait] for f in factors for trait in f}, np.concatenate(logs))


def pool_before(schedule, ends, edge, side, tick, fine=False):
    """The nodes of a side's pool just before an edge, with their cells and degrees, worked out from scratch."""
    bounds = np.arange(len(schedule.targets) + 1) if schedule.moments is None else schedule.moments
    moment_of = np.searchsorted(bounds, np.arange(len(schedule.targets)), side="right") - 1
    columns = {"in": ["in"], "out": ["out"], "all": ["in", "out"]}
    other = {"in": "out", "out": "in"}.get(side)
    pool, cells, degrees = np.flatnonzero(schedule.joins[side] <= edge), [], []

    def edges_of(node, on):
        return np.sort(np.concatenate([np.flatnonzero(ends[column][:edge] == node) for column in columns[on]]))

    def since(node, on):
        earlier = [m for m in moment_of[edges_of(node, on)] if m < moment_of[edge]] if on in schedule.joins else []
        return clock_bin(moment_of[edge] - earlier[-1]) if earlier else NEVER

    for node in pool:
        now, born = (
            np.floor((time - schedule.times[0]) / tick) for time in (schedule.times[edge], schedule.births[node])
        )
        degrees.append(len(edges_of(node, side)))
        if fine:
            cells.append(np.count_nonzero(now - born >= FINE_AGE_LIMITS))
            continue
        age = np.count_nonzero(now - born >= FINE_AGE_LIMITS[1::2])
        degree = np.count_nonzero(degrees[-1] >= DEGREE_FIRSTS) - 1
        cells.append(degree << 12 | since(node, side) << 8 | since(node, other) << 4 | age)
    return pool, np.array(cells, np.int64), np.array(degrees)


def partners(ends, edge, chooser):
    """A node, and those that it has an edge with."""
    return {
        chooser,
        *ends["in"][:edge][ends["out"][:edge] == chooser],
        *ends["out"][:edge][ends["in"][:edge] == chooser],
    }


def offers(network, side, tick, fine=False):
    """For each choice by moments: the cells and degrees of the nodes on offer, and the place of the chosen one."""
    schedule, ends = replay_schedule(network, whole(network)), {name: network.ends(name) for name in SIDES}
    for edge in range(network.edges):
        for column, other, drawn in (("in", "out", schedule.targets), ("out", "in", schedule.sources)):
            if side in (column, "all") and drawn[edge] == DRAWN:
                pool, cells, degrees = pool_before(schedule, ends, edge, side, tick, fine)
                free = ~np.isin(pool, [] if schedule.repeats else list(partners(ends, edge, ends[other][edge])))
                yield cells[free], degrees[free], pool[free].tolist().index(ends[column][edge])


def grow_by_moments(schedule, weights, tick, key):
    ends, shares = {"in": schedule.targets.copy(), "out": schedule.sources.copy()}, uniforms(key)
    given = (schedule.targets != DRAWN) & (schedule.sources != DRAWN)
    pair = frozenset if "all" in weights else tuple
    pairs = set(map(pair, zip(schedule.sources[given], schedule.targets[given], strict=True)))
    for edge in np.flatnonzero(~given):
        columns, refused = [column for column in SIDES if ends[column][edge] == DRAWN], []
        while True:
            for column in columns:
                side = column if column in weights else "all"
                pool, cells, _ = pool_before(schedule, ends, edge, side, tick)
                ends[column][edge] = pool[draw(weights[side].of(cells) * ~np.isin(pool, refused), shares)]
            made = ends["out"][edge], ends["in"][edge]
            if schedule.repeats or (pair(made) not in pairs and made[0] != made[1]):
                break
            refused += [ends[columns[0]][edge]] * (len(columns) == 1)
        pairs.add(pair(made))
    return ends
