"""How many choices each node's degree predicts, from one pass over a side's history.

A *clock* sums 1 / (total weight) over the choices. A node that holds a weight while the clock advances by t expects
weight · t choices, so its exposure changes only when it joins the pool or gains an edge.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from pa_engine.models.history import history_of
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel

# A node's row in the kernel's table, which one read from memory fetches whole.
_FITNESS, _DEGREE, _BY_DEGREE, _BY_PRESENCE = range(4)


@dataclass(frozen=True, eq=False)
class Exposure:
    """What one pass gives. Arrays run by node, and a node outside the pool has 0 in both.

    Attributes:
        by_degree: The integral of its degree above the floor over the clock.
        by_presence: How far the clock advanced while it was in the pool.
        log_totals: The sum over the choices of the log of the total weight.
    """

    by_degree: Floats
    by_presence: Floats
    log_totals: float


@dataclass(frozen=True, eq=False)
class SideLog:
    """One side's ends up to the end of a period, and when each node could first be chosen.

    Attributes:
        ends: The node at each place. An undirected edge takes two places.
        joins: By node, the first place at which it is in the pool; the largest int32 for a node of the other mode.
        first: The first place that is scored.
        floor: A node below this degree counts as having it.
        joining: The nodes that join the pool before the period's end, in order.
    """

    ends: Ints
    joins: Ints
    first: int
    floor: int
    joining: Longs
    per_edge: int

    @classmethod
    def of(cls, network: Network, side: Side, period: Period) -> "SideLog":
        """The log of one side. Only the period's choices are scored."""
        choices = history_of(network).sides[side]
        per_edge, joins = choices.per_edge, pool_entries(network, side).astype(np.int64)
        ends = network.ends(side)[: period.stop * per_edge]
        joins = np.minimum(joins * per_edge, np.iinfo(np.int32).max).astype(np.int32)
        joining = np.flatnonzero(joins <= len(ends))
        joining = joining[np.argsort(joins[joining], kind="stable")]
        return cls(ends, joins, period.start * per_edge, choices.floor, joining, per_edge)

    def expose(self, fitness: Floats, slope: float, offset: float, *, trace: Floats | None = None) -> Exposure:
        """The exposures where a node's weight is `fitness · (slope · degree + offset)`.

        `trace`, with a row for each place, gets the chosen node's degree above the floor, the choices that it
        was expected to have by then, and the clock. A place that is not scored gets NaN in the first two.
        """
        table = np.zeros((len(self.joins), 4))
        table[:, _FITNESS], table[:, _BY_PRESENCE] = fitness, np.nan
        trace = np.empty((0, 3)) if trace is None else trace
        arrays = (self.ends, self.joining, self.joins[self.joining], table, trace)
        log_totals = _expose(*arrays, self.first, self.floor, slope, offset)
        return Exposure(np.maximum(table[:, _BY_DEGREE], 0), table[:, _BY_PRESENCE].copy(), log_totals)


def pool_entries(network: Network, side: Side) -> Ints:
    """By node, the first edge at which it can be chosen on this side. One that never can gets the largest int32."""
    history = history_of(network)
    if history.entries is None:  # a node is there from the edge after its first
        return np.searchsorted(history.nodes, np.arange(network.nodes), side="right").astype(np.int32)
    entries = np.full(network.nodes, np.iinfo(np.int32).max, np.int32)
    entries[history.members[side]] = history.entries[history.members[side]]
    return entries


@kernel
def _expose(
    ends: Ints,
    joining: Longs,
    joins: Ints,
    table: Floats,
    trace: Floats,
    first: int,
    floor: int,
    slope: float,
    offset: float,
) -> float:
    """A gain of weight subtracts the clock's reading then, and the last reading is added for all the weight."""
    total = clock = log_totals = 0.0
    product, joined = 1.0, 0
    for place in range(len(ends)):
        while joined < len(joins) and joins[joined] <= place:
            row = table[joining[joined]]
            degree = max(row[_DEGREE] - floor, 0.0)
            row[_BY_DEGREE], row[_BY_PRESENCE] = -degree * clock, -clock
            total += row[_FITNESS] * (slope * degree + offset)
            joined += 1
        row = table[np.uint32(ends[place])]
        pooled, degree = not math.isnan(row[_BY_PRESENCE]), max(row[_DEGREE] - floor, 0.0)
        scored = pooled and place >= first
        if scored:
            clock += 1 / total
            product *= total  # one logarithm serves many choices
            if not 1e-200 < product < 1e200:
                log_totals, product = log_totals + math.log(product), 1.0
        if len(trace):
            expected = slope * (row[_BY_DEGREE] + degree * clock) + offset * (row[_BY_PRESENCE] + clock)
            trace[place, 0], trace[place, 1] = (degree, expected) if scored else (np.nan, np.nan)
            trace[place, 2] = clock
        row[_DEGREE] += 1
        if pooled and row[_DEGREE] > floor:
            row[_BY_DEGREE] -= clock
            total += row[_FITNESS] * slope
    for row in table:
        pooled = not math.isnan(row[_BY_PRESENCE])
        row[_BY_DEGREE] += max(row[_DEGREE] - floor, 0.0) * clock if pooled else 0.0
        row[_BY_PRESENCE] = row[_BY_PRESENCE] + clock if pooled else 0.0
    return log_totals + math.log(product)


def names_of(network: Network, nodes: Longs) -> "pd.Index[str]":
    """These nodes' names as a column of text. Unlike `Network.names`, it makes no Python object for each."""
    labels = pd.Index(nodes) if network.labels is None else network.labels.take(nodes)
    return pd.Index(pd.array(pa.array(labels).cast(pa.large_string()), dtype="str"))
