"""How many choices each node's degree predicts, from one pass over a side's history.

A *clock* sums 1 / (total weight) over the choices. A node that holds a weight while the clock advances by t expects
weight · t choices, so its exposure changes only when it joins the pool or gains an edge.

Where pairs do not repeat, a chooser's partners are not on offer to it. The clock then runs faster for its choices, and
each partner hands that part of the clock back. A busy chooser settles this once for a *batch* of choices.

Where nodes age, a node's exposure is counted in units of its present appeal, and is converted when that changes.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pa_engine.models.ageing.curve import Ageing
from pa_engine.models.history import history_of
from pa_engine.models.moments import list_partners
from pa_engine.models.nodes.ages import Ages
from pa_engine.network import Network, Period, Side
from pa_engine.network.contacts import Lists
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel

# A node's row in the kernel's table, which one read from memory fetches whole. Its fitness there includes its appeal.
_FITNESS, _DEGREE, _BY_DEGREE, _BY_PRESENCE = range(4)
# A chooser's row: its choices so far, and its part of the clock. Then, for its open batch, the place at which that
# ends (0 if none is open), the share of the weight that is on offer to it, and the share at which the batch ends early.
_MADE, _OWN_CLOCK, _UNTIL, _FREE, _LEAST_FREE = range(5)
_BATCH_GROWTH, _BATCH_SHRINKAGE = 1.25, 0.9
_TICK = 1 / 64  # of the first bin of age, which is how late a node may change bins


class _Barred(NamedTuple):
    """What each choice could not fall on. With neither flag, the arrays are empty."""

    choosers: Ints
    lists: Lists
    partners: bool
    itself: bool

    @classmethod
    def of(cls, network: Network, side: Side) -> _Barred:
        choices, none = history_of(network).sides[side], np.empty(0, np.int32)
        if not (choices.no_repeats or choices.no_loops):
            return cls(none, Lists(np.empty(0, np.int64), none, none), False, False)
        _, choosers, lists = list_partners(network, side)
        return cls(choosers.copy(), lists, bool(choices.no_repeats), bool(choices.no_loops))


class _Left(NamedTuple):
    """By bin of age: how many of the oldest nodes have left it, and the choices that they had expected by then."""

    nodes: Longs
    reached: Floats

    @classmethod
    def empty(cls, bins: int) -> _Left:
        return cls(np.zeros(bins, np.int64), np.zeros(bins))


class Trace(NamedTuple):
    """What a pass met at each place.

    Attributes:
        degrees: The chosen node's degree above the floor, or -1 where the place is not scored.
        reached: The choices that it was expected to have by then, with its fitness counted.
        steps: How far the clock advanced.
    """

    degrees: Ints
    reached: Floats
    steps: Floats

    @classmethod
    def empty(cls, places: int) -> Trace:
        """One for a pass to fill."""
        return cls(np.empty(places, np.int32), np.empty(places), np.empty(places))


@dataclass(frozen=True, eq=False)
class Exposure:
    """What one pass gives. Arrays run by node, and a node outside the pool has 0 in both.

    Attributes:
        by_degree: The integral of its degree above the floor, times its appeal, over the clock.
        by_presence: The integral of its appeal while it was in the pool.
        reached: The choices that it expected at the weights of the pass, with its fitness counted.
        by_age: The same, summed by bin of age.
        log_totals: The sum over the choices of the log of the total weight.
        trace: Empty unless it was asked for.
    """

    by_degree: Floats
    by_presence: Floats
    reached: Floats
    by_age: Floats
    log_totals: float
    trace: Trace

    def expected(self, slope: float, offset: float) -> Floats:
        """By node, the choices that it would have drawn at a fitness of 1."""
        return slope * self.by_degree + offset * self.by_presence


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
    barred: _Barred
    ages: Ages

    @classmethod
    def of(cls, network: Network, side: Side, period: Period, ageing: Ageing | None = None) -> SideLog:
        """The log of one side. Only the period's choices are scored."""
        choices = history_of(network).sides[side]
        per_edge, entries = choices.per_edge, pool_entries(network, side).astype(np.int64)
        ends = network.ends(side)[: period.stop * per_edge]
        joins = np.minimum(entries * per_edge, np.iinfo(np.int32).max).astype(np.int32)
        joining = np.flatnonzero(joins <= len(ends))
        joining = joining[np.argsort(joins[joining], kind="stable")]
        barred, ages = _Barred.of(network, side), Ages.of(network, ageing)
        return cls(ends, joins, period.start * per_edge, choices.floor, joining, per_edge, barred, ages)

    @property
    def partners_had(self) -> Ints:
        """Where pairs do not repeat: by place, how many partners its chooser had."""
        firsts, places, _ = self.barred.lists
        had = np.empty(len(places), np.int32)
        had[places] = np.arange(len(places)) - np.repeat(firsts[:-1], np.diff(firsts))
        return had

    def with_appeal(self, appeal: Floats) -> SideLog:
        """The same under another curve."""
        return replace(self, ages=self.ages._replace(appeal=appeal))

    def expose(self, fitness: Floats, slope: float, offset: float, *, traced: bool = False) -> Exposure:
        """The exposures where a node's weight is `fitness · appeal · (slope · degree + offset)`."""
        ages, table = self.ages, np.zeros((len(self.joins), 4))
        table[:, _FITNESS], table[:, _BY_PRESENCE] = fitness * ages.appeal[0], np.nan
        trace, left = Trace.empty(len(self.ends) if traced else 0), _Left.empty(len(ages.limits))
        arrays = (self.ends, self.joining, self.joins[self.joining], table, trace, self.barred, ages, left)
        log_totals = _expose(*arrays, self.first, self.floor, slope, offset)
        appeal = table[:, _FITNESS] / fitness
        by_degree, by_presence = (appeal * np.maximum(table[:, column], 0) for column in (_BY_DEGREE, _BY_PRESENCE))
        reached = fitness * (slope * by_degree + offset * by_presence)
        of_oldest = np.append(0, np.cumsum(reached[ages.oldest_first]))
        by_age = np.diff(left.reached + of_oldest[-1] - of_oldest[left.nodes], prepend=0, append=of_oldest[-1])
        return Exposure(by_degree, by_presence, reached, by_age, log_totals, trace)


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
    trace: Trace,
    barred: _Barred,
    ages: Ages,
    left: _Left,
    first: int,
    floor: int,
    slope: float,
    offset: float,
) -> float:
    """A gain of weight subtracts the clock's reading then, and the last reading is added for all the weight."""
    choosers, (firsts, places, partners), no_repeats, no_loops = barred
    batches = np.zeros((len(table) if no_repeats else 0, 5))
    # By partner: its degree, or -1 outside the pool, and its chooser's clock, when it came into the open batch.
    opened = np.empty((len(partners) if no_repeats else 0, 2))
    total = clock = log_totals = 0.0
    product, joined, chooser, at = 1.0, 0, 0, 0
    next_tick = -math.inf
    for place in range(len(ends)):
        if len(ages.limits) and ages.now[place] > next_tick:
            total += _grow_older(ages, ages.now[place], left, table, floor, slope, offset, clock)
            next_tick = ages.now[place] + _TICK * ages.limits[0]
        while joined < len(joins) and joins[joined] <= place:
            node = joining[joined]
            degree = max(table[node, _DEGREE] - floor, 0.0)
            table[node, _BY_DEGREE], table[node, _BY_PRESENCE] = -degree * clock, -clock
            total += table[node, _FITNESS] * (slope * degree + offset)
            joined += 1
        node = ends[place]
        pooled, degree = not math.isnan(table[node, _BY_PRESENCE]), max(table[node, _DEGREE] - floor, 0.0)
        scored, free, weight = pooled and place >= first, total, table[node, _FITNESS] * (slope * degree + offset)
        if no_repeats or no_loops:
            chooser = choosers[place]
        if no_repeats:
            at = firsts[chooser] + int(batches[chooser, _MADE])
            batches[chooser, _MADE] += 1
            if scored and batches[chooser, _UNTIL] == 0:
                held = 0.0
                for earlier in range(firsts[chooser], at):
                    partner = np.uint32(partners[earlier])
                    had = -1.0 if math.isnan(table[partner, _BY_PRESENCE]) else max(table[partner, _DEGREE] - floor, 0)
                    opened[earlier, 0], opened[earlier, 1] = had, batches[chooser, _OWN_CLOCK]
                    held += table[partner, _FITNESS] * (slope * had + offset) if had >= 0 else 0.0
                batches[chooser, _UNTIL], batches[chooser, _FREE] = _BATCH_GROWTH * place + 1, 1 - held / total
                batches[chooser, _LEAST_FREE] = _BATCH_SHRINKAGE * batches[chooser, _FREE]
            free *= batches[chooser, _FREE]
        if scored:
            if no_loops and chooser != node and not math.isnan(table[chooser, _BY_PRESENCE]):
                own = max(table[chooser, _DEGREE] - floor, 0.0)
                free = max(free - table[chooser, _FITNESS] * (slope * own + offset), weight)
                table[chooser, _BY_DEGREE] -= own / free
                table[chooser, _BY_PRESENCE] -= 1 / free
            free = max(free, weight)
            clock += 1 / free
            if no_repeats:
                batches[chooser, _OWN_CLOCK] += 1 / free
            product *= free  # one logarithm serves many choices
            if not 1e-200 < product < 1e200:
                log_totals, product = log_totals + math.log(product), 1.0
        if len(trace.degrees):
            expected = slope * (table[node, _BY_DEGREE] + degree * clock) + offset * (table[node, _BY_PRESENCE] + clock)
            trace.degrees[place], trace.steps[place] = (degree, 1 / free) if scored else (-1.0, 0.0)
            trace.reached[place] = table[node, _FITNESS] * expected
        table[node, _DEGREE], before = table[node, _DEGREE] + 1, total
        if pooled and table[node, _DEGREE] > floor:
            table[node, _BY_DEGREE] -= clock
            total, degree = total + table[node, _FITNESS] * slope, degree + 1
        if no_repeats and batches[chooser, _UNTIL] > 0:
            opened[at, 0], opened[at, 1] = degree if pooled else -1.0, batches[chooser, _OWN_CLOCK]
            if pooled:
                batches[chooser, _FREE] = (batches[chooser, _FREE] * before - weight) / total
            is_last = at + 1 == firsts[chooser + 1] or places[at + 1] >= min(batches[chooser, _UNTIL], len(ends))
            if is_last or batches[chooser, _FREE] < batches[chooser, _LEAST_FREE]:
                batches[chooser, _UNTIL] = 0
                for earlier in range(firsts[chooser], at):
                    if opened[earlier, 0] >= 0:
                        partner, span = np.uint32(partners[earlier]), batches[chooser, _OWN_CLOCK] - opened[earlier, 1]
                        mean_degree = (opened[earlier, 0] + max(table[partner, _DEGREE] - floor, 0)) / 2
                        table[partner, _BY_DEGREE] -= mean_degree * span
                        table[partner, _BY_PRESENCE] -= span
    for row in table:
        pooled = not math.isnan(row[_BY_PRESENCE])
        row[_BY_DEGREE] += max(row[_DEGREE] - floor, 0.0) * clock if pooled else 0.0
        row[_BY_PRESENCE] = row[_BY_PRESENCE] + clock if pooled else 0.0
    return log_totals + math.log(product)


@kernel
def _grow_older(
    ages: Ages, now: float, left: _Left, table: Floats, floor: int, slope: float, offset: float, clock: float
) -> float:
    """Give each node the appeal of its age, and return the gain in total weight."""
    born, oldest_first, limits, appeal = ages.born, ages.oldest_first, ages.limits, ages.appeal
    gain = 0.0
    for b in range(len(limits)):
        rise, fall, gone, reached = appeal[b + 1] / appeal[b], appeal[b] / appeal[b + 1], left.nodes[b], 0.0
        while gone < len(born) and born[oldest_first[gone]] <= now - limits[b]:
            node, gone = np.uint32(oldest_first[gone]), gone + 1
            if not math.isnan(table[node, _BY_PRESENCE]):
                degree = max(table[node, _DEGREE] - floor, 0.0)
                by_degree, by_presence = table[node, _BY_DEGREE] + degree * clock, table[node, _BY_PRESENCE] + clock
                gain += (rise - 1) * table[node, _FITNESS] * (slope * degree + offset)
                reached += table[node, _FITNESS] * (slope * by_degree + offset * by_presence)
                table[node, _BY_DEGREE] = by_degree * fall - degree * clock
                table[node, _BY_PRESENCE] = by_presence * fall - clock
            table[node, _FITNESS] *= rise
        left.nodes[b], left.reached[b] = gone, left.reached[b] + reached
    return gain


def names_of(network: Network, nodes: Longs) -> pd.Index[str]:
    """These nodes' names as a column of text. Unlike `Network.names`, it makes no Python object for each."""
    labels = pd.Index(nodes) if network.labels is None else network.labels.take(nodes)
    return pd.Index(pd.array(pa.array(labels).cast(pa.large_string()), dtype="str"))
