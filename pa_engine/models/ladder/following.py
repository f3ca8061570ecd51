"""Follow an observed history, and list one side's transitions.

Where pairs do not repeat, a node cannot choose itself or a partner. For that one choice they leave their cells, and
come back after it, so the passes over the list need to know nothing of this.
"""

from collections.abc import Callable, Collection
from functools import partial
from itertools import pairwise

import numpy as np

from pa_engine.models.history import history_of
from pa_engine.models.ladder.cells import (
    CELLS,
    MOST_CHANGES,
    OUTSIDE,
    States,
    Trait,
    advance,
    cell_mask,
    new_states,
    side_of,
    watched,
)
from pa_engine.models.ladder.recording import ROWS_A_CHOICE, Census, add_choice, add_transition
from pa_engine.models.ladder.timeline import (
    NOTED,
    Arrivals,
    State,
    Timeline,
    add_edge,
    by_steps,
    open_moment,
    take_change,
)
from pa_engine.models.ladder.transitions import PIECE_BLOCKS, CellTransitions, Piece, piece_bounds
from pa_engine.models.linear.simulate_edges import uniform
from pa_engine.network import SIDES, Network, Period, Side
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel, step_kernel
from pa_engine.runtime.processor import AHEAD, prefetch

_EARLIER_PIECE = 1 << 15
_ROWS = 1 << 19  # entries are packed when about this many are written, while they are still in the cache

# Leaving partners out costs a chooser's degree at each of its choices. A list holds about this many partners in
# all, or one for each edge if that is more.
_PARTNERS = 2_000_000
_SAMPLE_KEY = np.uint64(0x5EED)

_Recorder = Callable[[int, int], tuple[int, int]]
"""Follows the edges from a first one up to a stop, while its rows have room. Returns the next edge, and their size."""


def follow(
    network: Network, side: Side, traits: Collection[Trait], period: Period, tick: float = 1.0
) -> CellTransitions:
    """The transitions of a period between the rungs' cells. The bins of all other traits are 0.

    Only a history by moments counts ages in `tick`s.
    """
    if not by_steps(network):
        return follow_moments(Timeline.of(network, tick), side, traits, period)
    index, states = SIDES.index(side), new_states(network.nodes, network.edges)
    view, rows = (index, cell_mask(traits), watched(traits, index)), np.empty(_ROWS, np.int64)
    history = (network.targets, network.sources, history_of(network).nodes)
    return _in_pieces(partial(_record, history, view, states, rows), rows, Census(CELLS), period)


def follow_moments(
    timeline: Timeline, side: Side, traits: Collection[Trait], period: Period, *, fine: bool = False
) -> CellTransitions:
    """The same, by moments. With `fine`, between cells of `FINE_DEGREE_FIRSTS << 12 | age`."""
    state, index = timeline.new_state(traits, fine=fine), timeline.sides.index(side)
    partners, most_partners, limit = _partner_lists(timeline, index)
    # The most entries that an edge can add: every node moves as its moment opens, and each end leaves out partners.
    margin = timeline.nodes + 2 * (2 * most_partners + 3 + ROWS_A_CHOICE) + ROWS_A_CHOICE
    view, rows = (index, -1 if fine else cell_mask(traits), limit, margin), np.empty(_ROWS + margin, np.int64)
    history, progress = (timeline.targets, timeline.sources, timeline.chosen), np.zeros(1, np.int64)
    arrivals = timeline.arrivals
    if "other" not in traits:  # then an end on the other side changes nothing
        arrivals = arrivals._replace(end_sides=np.where(arrivals.end_sides == index, index, -1))
    record = partial(_record_moments, history, arrivals, view, state, partners, progress, rows)
    return _in_pieces(record, rows, Census(len(state.degree_limits) << 12), period)


def _in_pieces(record: _Recorder, rows: Longs, census: Census, period: Period) -> CellTransitions:
    """The edges before the period are followed too, in pieces that are not kept."""
    earlier, pieces = range(0, period.start, _EARLIER_PIECE), []
    blocks, bounds = [-1] * len(earlier) + PIECE_BLOCKS, [*earlier, *piece_bounds(period)]
    after, _ = census.counts()
    for block, (start, stop) in zip(blocks, pairwise(bounds), strict=True):
        chunks, edge = [], start
        while edge < stop:
            edge, size = record(edge, stop)
            chunks += census.pack(rows, size)
        before, (after, chosen) = after, census.counts()
        if block >= 0:
            pieces.append(Piece(block, Period(start, stop), tuple(chunks), before, after, chosen))
    return CellTransitions(census.cells, pieces)


def _partner_lists(timeline: Timeline, side: int) -> tuple[tuple[Ints, Ints], int, int]:
    """Room for each chooser's partners, the most that one has, and how many one may have and always be scored."""
    if timeline.repeats:
        return (np.zeros((0, 2), np.int32), np.zeros(0, np.int32)), 0, 0
    ends = zip((timeline.sources, timeline.targets), timeline.arrivals.end_sides, strict=True)
    made = np.sum([np.bincount(choosers, minlength=timeline.nodes) for choosers, on in ends if on == side], axis=0)
    stops = np.cumsum(made)
    # `above[j]` choices are made with j partners, and each costs the smaller of j and the limit.
    above = timeline.nodes - np.cumsum(np.bincount(made))
    costs = np.cumsum(stops[-1] - np.cumsum(above))
    limit = max(1, int(np.searchsorted(costs, max(_PARTNERS, len(timeline.targets)), "right")))
    ranges = np.repeat((stops - made).astype(np.int32)[:, None], 2, axis=1)
    return (ranges, np.empty(stops[-1], np.int32)), int(made.max()), limit


@kernel
def _record(
    history: tuple[Ints, Ints, Ints], view: tuple[int, int, int], states: States, rows: Longs, edge: int, stop: int
) -> tuple[int, int]:
    """A `_Recorder` for a directed log of steps. `view` is the side's place, a `cell_mask` and what is `watched`."""
    (targets, sources, nodes), (cells, tallies, _), (side, mask, watch) = history, states, view
    ends, changes, size = sources if side else targets, np.empty((MOST_CHANGES, 3), np.int64), 0
    while edge < stop and size + MOST_CHANGES + 2 * ROWS_A_CHOICE <= len(rows):
        for each in (targets, sources):
            soon = each[min(edge + AHEAD, len(ends) - 1)]
            prefetch(cells, soon)
            prefetch(tallies, soon)
        if ends[edge] < nodes[edge]:
            size = add_choice(rows, size, side_of(cells[np.uint32(ends[edge])], side) & mask)
        for row in range(advance(edge, nodes[edge], targets, sources, states, watch, changes)):
            left, entered = side_of(changes[row, 1], side) & mask, side_of(changes[row, 2], side) & mask
            size = add_transition(rows, size, min(left, OUTSIDE), entered)
        edge += 1
    return edge, size


@step_kernel
def _record_moments(
    history: tuple[Ints, Ints, Bytes],
    arrivals: Arrivals,
    view: tuple[int, int, int, int],
    state: State,
    partners: tuple[Ints, Ints],
    progress: Longs,
    rows: Longs,
    edge: int,
    stop: int,
) -> tuple[int, int]:
    """A `_Recorder` by moments. `progress` holds the next moment.

    A choice by a node with n partners, above the limit, is scored with probability limit / n. That depends on the
    chooser alone, so the likelihood of those that are scored stays exact.
    """
    (targets, sources, are_choices), (side, mask, limit, margin), (ranges, listed) = history, view, partners
    end_sides, nodes, moment, size = arrivals.end_sides, state.nodes, progress[0], 0
    while edge < stop and size + margin <= len(rows):
        if edge == arrivals.moments[moment]:
            for place in range(open_moment(moment, targets, sources, arrivals, state)):
                left, entered = take_change(state.changed[place], side, nodes, mask)
                size = add_transition(rows, size, left, entered)
            moment += 1
        target, source, soon = targets[edge], sources[edge], min(edge + AHEAD, len(targets) - 1)
        for node in (targets[soon], sources[soon]):
            prefetch(nodes, node)
            prefetch(ranges, node)
        for end in range(2):
            node, chooser = (source, target) if end else (target, source)
            if end_sides[end] != side or not are_choices[edge] >> end & 1:
                continue
            if len(ranges):
                first, last = ranges[chooser, 0], ranges[chooser, 1]
                if last - first <= limit or uniform(_SAMPLE_KEY, 2 * edge + end) * (last - first) < limit:
                    size = _choose_among_strangers(rows, size, node, chooser, listed[first:last], side, state)
            else:
                size = add_choice(rows, size, nodes[np.uint32(node), NOTED + side])
        add_edge(edge, target, source, end_sides, state)
        for end in range(2):
            node, chooser = (source, target) if end else (target, source)
            if end_sides[end] == side:
                left, entered = take_change(node, side, nodes, mask)
                size = add_transition(rows, size, left, entered)
                if len(ranges):
                    listed[ranges[chooser, 1]] = node
                    ranges[chooser, 1] += 1
        edge += 1
    progress[0] = moment
    return edge, size


@step_kernel
def _choose_among_strangers(
    rows: Longs, size: int, node: int, chooser: int, partners: Ints, side: int, state: State
) -> int:
    """Write a choice, with the chooser and its partners out of the pool meanwhile. Returns the new size."""
    nodes, absent, noted, first = state.nodes, state.changed, np.uint32(NOTED + side), size
    for place in range(len(partners) + 1):
        partner = np.uint32(partners[place] if place < len(partners) else chooser)
        absent[size - first] = partner
        size = add_transition(rows, size, nodes[partner, noted], OUTSIDE)
        nodes[partner, noted] = OUTSIDE
    count = size - first
    if nodes[np.uint32(node), noted] != OUTSIDE:
        size = add_choice(rows, size, nodes[np.uint32(node), noted])
    for place in range(count):
        cell = nodes[absent[place], noted] = rows[first + place] >> 32
        size = add_transition(rows, size, OUTSIDE, cell)
    return size
