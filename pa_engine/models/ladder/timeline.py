"""Cells for a history that goes by moments, of any kind. `cells.py` has the quicker way for a directed log of steps.

The cells are laid out as there. A node's degree counts on within a moment, as in an urn, so that the linear model's
likelihood does not depend on the moment's order. All else stands as it did when the moment began: who is in the pool,
`own` and `other`, which count moments, and `age`, which is a share of the history's span.

The likelihood and the simulator both follow a history through `open_moment` and `add_edge`, so they cannot disagree.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.history import history_of
from pa_engine.models.ladder.cells import DEGREE_FIRSTS, LAGS, OUTSIDE, UNSEEN, Trait
from pa_engine.models.linear import simulate_choices
from pa_engine.models.linear.replay import replay_schedule
from pa_engine.models.linear.simulate_choices import DRAWN, Schedule
from pa_engine.models.moments import first_edges
from pa_engine.network import Network, Side, whole
from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, step_kernel
from pa_engine.runtime.processor import AHEAD, prefetch

TICKS = 4096
"""Ages are counted in ticks, of which a history's span has this many."""

FINE_DEGREE_FIRSTS = np.unique(np.append(0, np.round(2 ** (np.arange(385) / 16)))).astype(np.int64)
FINE_AGE_LIMITS = np.ceil(TICKS * (np.arange(1, 32) / 32) ** 2.5).astype(np.int64)
"""Where each bin of age but the first begins. A rung has half as many bins, which fit in a cell's four bits."""

_FAR = 5  # a node whose moment lies `LAGS[_FAR]` back may have left the processor's cache

# The columns of a node's state, each followed by the second side's: its cell, the cell as `take_change` last gave it,
# its degree, and its latest end (twice the edge, plus 1 for a source).
CELL, NOTED, _DEGREE, _LATEST = 0, 2, 4, 6


class Arrivals(NamedTuple):
    """What no choice affects, in the form that kernels take.

    Attributes:
        moments: The first edge of each moment, and then the number of edges.
        ticks: When each moment was.
        joining: A row for each node, in the order of joining: its first edge in a pool, the node, its pools as bits.
        ageing: A row for each node, oldest first: the tick of its birth, and the node.
        end_sides: The side, by its place, on which a target counts, and a source. -1 for none.
    """

    moments: Ints
    ticks: Ints
    joining: Ints
    ageing: Ints
    end_sides: Longs


class State(NamedTuple):
    """How far a history has been followed, and with which bins.

    Attributes:
        nodes: A row for each node.
        marks: For each edge, a bit for each end: whether it is still that node's latest on its side. Empty if no
            recency is counted.
        cursors: How many nodes have joined, and then how many have passed each of `age_limits`.
        degree_limits: The degree at which each bin ends.
        changed: Where `open_moment` lists nodes, each at most four times.
    """

    nodes: Ints
    marks: Bytes
    cursors: Longs
    age_limits: Longs
    degree_limits: Longs
    changed: Longs


def by_steps(network: Network) -> bool:
    """Whether this is a history as the paper has it: directed, with one edge at a time."""
    return history_of(network).entries is None


def tick_of(network: Network, stop: int, schedule: Schedule | None = None) -> float:
    """The length of a tick, for the history up to this edge. A few stray early dates do not stretch it.

    A `schedule` of that history saves working out its clock again.
    """
    now, born = _clock(network) if schedule is None else _clock_of(schedule)
    span = now[stop - 1] - np.quantile(born[born <= now[stop - 1]], 0.01)
    return float(span if span > 0 else 1) / TICKS


@dataclass(frozen=True, eq=False)
class Timeline:
    """A history's ends and its arrivals.

    Attributes:
        chosen: For each edge, whether its target (1) and its source (2) are choices that a model must explain.
    """

    targets: Ints
    sources: Ints
    chosen: Bytes
    sides: tuple[Side, ...]
    arrivals: Arrivals
    repeats: bool

    @classmethod
    def of(cls, network: Network, tick: float, schedule: Schedule | None = None) -> Timeline:
        """The observed history, with the choices that the linear model's fit scores. `schedule` is its whole replay."""
        if schedule := schedule or replay_schedule(network, whole(network)):
            return replace(cls.replaying(schedule, tick), targets=network.targets, sources=network.sources)
        now, born = _clock(network)
        arrivals = _arrivals(dict.fromkeys(network.sides, born.astype(np.int32) + 1), None, now, born, tick)
        chosen = np.full(network.edges, 3, np.uint8)
        return cls(network.targets, network.sources, chosen, network.sides, arrivals, repeats=True)

    @classmethod
    def replaying(cls, schedule: Schedule, tick: float) -> Timeline:
        """The history that a simulation fills in: its choices are `DRAWN`. It is kept as long as the schedule is."""
        if tick not in (kept := _timelines.setdefault(schedule, {})):
            arrivals = _arrivals(schedule.joins, schedule.moments, *_clock_of(schedule), tick)
            targets, sources = schedule.targets, schedule.sources
            chosen = (targets == DRAWN).view(np.uint8) | (sources == DRAWN).view(np.uint8) << 1
            kept[tick] = cls(targets, sources, chosen, tuple(schedule.joins), arrivals, schedule.repeats)
        return kept[tick]

    @property
    def nodes(self) -> int:
        """The number of nodes, with or without edges."""
        return len(self.arrivals.joining)

    def new_state(self, traits: Collection[Trait], *, fine: bool = False) -> State:
        """The state before the first edge. With `fine`, the traits may be only degree and age."""
        edges, recency = len(self.targets), "own" in traits or "other" in traits
        nodes = np.zeros((self.nodes, 8), np.int32)
        nodes[:, CELL : CELL + 2], nodes[:, NOTED : NOTED + 2] = UNSEEN if recency else OUTSIDE, OUTSIDE
        ages = (FINE_AGE_LIMITS if fine else FINE_AGE_LIMITS[1::2])[: None if "age" in traits else 0].copy()
        degrees = np.append((FINE_DEGREE_FIRSTS if fine else DEGREE_FIRSTS)[1:], -1)
        cursors, changed = np.zeros(1 + len(ages), np.int64), np.empty(4 * self.nodes + 2, np.int64)
        return State(nodes, np.zeros(edges * recency, np.uint8), cursors, ages, degrees, changed)


_timelines: WeakKeyDictionary[Schedule, dict[float, Timeline]] = WeakKeyDictionary()


def _clock_of(schedule: Schedule) -> tuple[Floats, Floats]:
    assert schedule.times is not None
    assert schedule.births is not None
    return schedule.times, schedule.births


def _clock(network: Network) -> tuple[Floats, Floats]:
    """When each edge was made, and each node was born."""
    if by_steps(network):
        born = first_edges(network, history_of(network).nodes)
        return np.arange(network.edges, dtype=np.float64), born.astype(np.float64)
    clock = Clock.of(network)
    return clock.now, clock.born


def _arrivals(joins: dict[Side, Ints], moments: Longs | None, now: Floats, born: Floats, tick: float) -> Arrivals:
    firsts = np.arange(len(now) + 1, dtype=np.int32) if moments is None else moments.astype(np.int32)
    entries = np.minimum.reduce(list(joins.values()))
    pools = sum((each != simulate_choices.NEVER) << index for index, each in enumerate(joins.values()))

    def ticks(times: Floats) -> Ints:
        counts = times - now[0]
        counts /= tick
        return np.asarray(np.floor(counts.clip(-(2**30), 2**30, counts), counts), np.int32)

    def sorted_rows(keys: Ints, *more: Longs) -> Ints:
        order = np.argsort(keys, kind="stable")
        return np.column_stack([keys[order], order, *(column[order] for column in more)]).astype(np.int32)

    end_sides = [0, 0] if "all" in joins else [0, 1 if "out" in joins else -1]
    joining = sorted_rows(entries, np.asarray(pools))
    return Arrivals(
        firsts,
        ticks(now if moments is None else now[moments[:-1]]),
        joining,
        sorted_rows(ticks(born)),
        np.array(end_sides),
    )


@step_kernel
def take_change(node: int, side: int, nodes: Ints, mask: int) -> tuple[int, int]:
    """A node's cell on one side when this was last asked, and now. Outside the pool it is `OUTSIDE`."""
    row = np.uint32(node)
    before, now = nodes[row, np.uint32(NOTED + side)], min(nodes[row, np.uint32(CELL + side)] & mask, OUTSIDE)
    nodes[row, np.uint32(NOTED + side)] = now
    return int(before), int(now)


@step_kernel
def add_edge(edge: int, target: int, source: int, end_sides: Longs, state: State) -> None:
    """Count an edge toward its ends' degrees. Their clocks restart when the next moment opens."""
    nodes, marks = state.nodes, state.marks
    for end in range(2):
        node, side = np.uint32(source if end else target), end_sides[end]
        if side >= 0:
            cell, degree = nodes[node, CELL + side], nodes[node, _DEGREE + side]
            if len(marks):
                latest = nodes[node, _LATEST + side] if degree else 2 * edge + end
                marks[np.uint32(latest >> 1)] &= ~(1 << (latest & 1))
                marks[edge] |= 1 << end
                nodes[node, _LATEST + side] = 2 * edge + end
            nodes[node, _DEGREE + side] = degree + 1
            nodes[node, CELL + side] += (degree + 1 == state.degree_limits[np.uint32((cell & ~OUTSIDE) >> 12)]) << 12


@step_kernel
def open_moment(moment: int, targets: Ints, sources: Ints, arrivals: Arrivals, state: State) -> int:
    """Let every clock tick, and nodes join their pools. Returns how many nodes it lists in `changed`."""
    (moments, ticks, joining, ageing, _), (nodes, marks, cursors, limits, _, changed) = arrivals, state
    count = _tick_clocks(moment, targets, sources, arrivals, state) if len(marks) else 0
    # The highest limit goes first, so that a node which passes several is listed once.
    for limit in range(len(limits) - 1 if moment == 0 or ticks[moment] > ticks[moment - 1] else -1, -1, -1):
        passed = max(cursors[1 + limit], cursors[2 + limit] if limit + 1 < len(limits) else 0)
        while passed < len(ageing) and ageing[passed, 0] <= ticks[moment] - limits[limit]:
            node, passed = np.uint32(ageing[passed, 1]), passed + 1
            for column in range(CELL, CELL + 2):
                nodes[node, column] += limit + 1 - (nodes[node, column] & (15 if len(marks) else 31))
            changed[count], count = node, count + 1
        cursors[1 + limit] = passed
    while cursors[0] < len(joining) and joining[cursors[0], 0] <= moments[moment]:
        node, pools = np.uint32(joining[cursors[0], 1]), joining[cursors[0], 2]
        for side in range(2):
            nodes[node, CELL + side] -= OUTSIDE * (pools >> side & 1)
        changed[count], count = node, count + 1
        cursors[0] += 1
    return count


@step_kernel
def _tick_clocks(moment: int, targets: Ints, sources: Ints, arrivals: Arrivals, state: State) -> int:
    """Move the nodes whose `own` or `other` enters a new bin, and list them in `changed`. Returns how many.

    The ends that are due are first listed as `node << 8 | lag << 1 | side`, which takes no branch.
    """
    moments, end_sides, (nodes, marks, _, _, _, changed), count = arrivals.moments, arrivals.end_sides, state, 0
    for lag in range(len(LAGS)):
        earlier = moment - 1 - LAGS[lag]
        if earlier < 0:
            break
        edge, stop = np.uint64(moments[np.uint32(earlier)]), np.uint64(moments[np.uint32(earlier + 1)])
        while edge < stop:
            changed[np.uint64(count)] = targets[edge] << 8 | lag << 1 | end_sides[0] & 1
            count += marks[edge] & 1
            changed[np.uint64(count)] = sources[edge] << 8 | lag << 1 | end_sides[1] & 1
            count += marks[edge] >> 1
            if lag >= _FAR:
                soon = np.uint32(min(int(np.int64(edge)) + AHEAD, len(targets) - 1))
                prefetch(nodes, targets[soon])
                prefetch(nodes, sources[soon])
            edge += np.uint64(1)
    for place in range(count):
        due = changed[place]
        node, lag, own = np.uint32(due >> 8), due >> 1 & 15, np.uint32(due & 1)
        nodes[node, own] = nodes[node, own] & ~(15 << 8) | lag << 8
        nodes[node, own ^ np.uint32(1)] = nodes[node, own ^ np.uint32(1)] & ~(15 << 4) | lag << 4
        changed[place] = node
    return count
