"""Follow an observed history, and list one side's transitions.

Where pairs do not repeat, a node cannot choose itself or a partner. For that one choice they leave their cells, and
come back after it, so the passes over the list need to know nothing of this.
"""

from collections.abc import Callable, Collection
from itertools import pairwise

import numpy as np

from pa_engine.errors import InputError
from pa_engine.models.history import history_of
from pa_engine.models.ladder.cells import (
    AHEAD,
    CELLS,
    MOST_CHANGES,
    States,
    Trait,
    advance,
    cell_mask,
    look_ahead,
    new_states,
    watched,
)
from pa_engine.models.ladder.timeline import (
    FINE_DEGREE_FIRSTS,
    Arrivals,
    State,
    Timeline,
    add_edge,
    by_steps,
    cell_of,
    open_moment,
)
from pa_engine.models.ladder.transitions import (
    MOST_CHOICES,
    PIECE_BLOCKS,
    CellTransitions,
    Chunk,
    Piece,
    Shorts,
    packed,
    piece_bounds,
)
from pa_engine.models.linear.simulate_edges import uniform
from pa_engine.network import SIDES, Network, Period, Side
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel

_PLACES = 1 << 16
_EARLIER_PIECE = 1 << 15

# Leaving partners out costs a chooser's degree at each of its choices. A list holds about this many partners in
# all, or one for each edge if that is more.
_PARTNERS = 2_000_000
_SAMPLE_KEY = np.uint64(0x5EED)

Census = tuple[Shorts, Shorts, Ints, Ints]
"""Each node's place, each cell's place, the cell at each place, and its number of nodes."""

_Recorder = Callable[[int, int, int, Ints], tuple[tuple[Chunk, ...], int]]


def follow(
    network: Network, side: Side, traits: Collection[Trait], period: Period, tick: float = 1.0
) -> CellTransitions:
    """The transitions of a period between the rungs' cells. The bins of all other traits are 0.

    Only a history by moments counts ages in `tick`s.
    """
    if not by_steps(network):
        return follow_moments(Timeline.of(network, tick), side, traits, period)
    index, census = SIDES.index(side), _new_census(network.nodes, CELLS)
    view = (index, cell_mask(traits), watched(traits, index))
    history = (network.targets, network.sources, history_of(network).nodes)
    states = new_states(network.nodes, network.edges)

    rows = _room(1 + MOST_CHANGES * _longest_piece(period))

    def record(start: int, stop: int, known: int, chosen: Ints) -> tuple[tuple[Chunk, ...], int]:
        size, known = _record(history, start, stop, view, states, census, known, chosen, rows)
        return packed(rows[:size]), known

    return _in_pieces(record, census, period)


def follow_moments(
    timeline: Timeline, side: Side, traits: Collection[Trait], period: Period, *, fine: bool = False
) -> CellTransitions:
    """The same, by moments. With `fine`, between cells of `FINE_DEGREE_FIRSTS << 12 | age`."""
    state, census = timeline.new_state(traits, fine=fine), _new_census(timeline.nodes, len(FINE_DEGREE_FIRSTS) << 12)
    index = timeline.sides.index(side)
    partners, most_partners, limit = _partner_lists(timeline, index)
    view = (index, -1 if fine else cell_mask(traits), limit, timeline.nodes + 4 * most_partners + 16)
    history, progress = (timeline.targets, timeline.sources, timeline.chosen), np.zeros(1, np.int64)

    rows = _room(view[3] + MOST_CHANGES * _longest_piece(period))

    def record(start: int, stop: int, known: int, chosen: Ints) -> tuple[tuple[Chunk, ...], int]:
        chunks: tuple[Chunk, ...] = ()
        while start < stop:
            start, size, known = _record_moments(
                history, timeline.arrivals, (start, stop), view, state, partners, progress, census, known, chosen, rows
            )
            chunks += packed(rows[:size])
        if known == _PLACES:
            raise InputError("The nodes of this network differ in too many ways for the models to tell apart.")
        return chunks, known

    return _in_pieces(record, census, period)


def _new_census(nodes: int, cells: int) -> Census:
    seen, held = np.zeros((2, _PLACES), np.int32)
    return np.zeros(nodes, np.uint16), np.zeros(cells, np.uint16), seen, held


def _longest_piece(period: Period) -> int:
    return max(min(period.start, _EARLIER_PIECE), int(np.diff(piece_bounds(period)).max()))


def _room(transitions: int) -> Shorts:
    """Rows for `packed`. Only the pages that get written take memory."""
    return np.zeros((transitions, 4), np.uint16)


def _in_pieces(record: _Recorder, census: Census, period: Period) -> CellTransitions:
    """The edges before the period are followed too, in pieces that are not kept."""
    (_, _, seen, held), known, pieces = census, 1, []
    earlier = range(0, period.start, _EARLIER_PIECE)
    blocks, bounds = [-1] * len(earlier) + PIECE_BLOCKS, [*earlier, *piece_bounds(period)]
    after = held[:known].copy()
    for block, (start, stop) in zip(blocks, pairwise(bounds), strict=True):
        chosen = np.zeros(_PLACES, np.int32)
        chunks, known = record(start, stop, known, chosen)
        before, after = after, held[:known].copy()
        if block >= 0:
            pieces.append(Piece(block, Period(start, stop), chunks, before, after, chosen[:known].copy()))
    return CellTransitions(seen[:known].copy(), tuple(pieces))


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
    history: tuple[Ints, Ints, Ints],
    start: int,
    stop: int,
    view: tuple[int, int, int],
    states: States,
    census: Census,
    known: int,
    chosen: Ints,
    rows: Shorts,
) -> tuple[int, int]:
    """Fill `chosen` and `rows` for one `Piece`. Returns its number of transitions, and of cells `known` by then."""
    (targets, sources, nodes), (cells, tallies, marks) = history, states
    node_places, cell_places, seen, held = census
    side, mask, watch = np.uint32(view[0]), view[1], view[2]
    ends, changed = sources if side else targets, np.empty(MOST_CHANGES, np.int32)
    rows[0, 0] = rows[0, 1] = rows[0, 2] = 0
    size = 1
    soon = np.empty(AHEAD * MOST_CHANGES, np.int32)
    for edge in range(start, stop):
        if edge % AHEAD == 0:
            look_ahead(edge, targets, sources, cells, marks, watch, soon)
        if ends[edge] < nodes[edge]:
            chosen[node_places[np.uint32(ends[edge])]] += 1
            if rows[size - 1, 2] == MOST_CHOICES:
                rows[size, 0] = rows[size, 1] = rows[size, 2] = 0
                size += 1
            rows[size - 1, 2] += 1
        for i in range(advance(edge, nodes[edge], targets, sources, cells, tallies, marks, watch, changed)):
            node = np.uint32(changed[i])
            cell = np.uint32(cells[node, side] & mask)
            if cell_places[cell] == 0:
                cell_places[cell], seen[known] = known, cell
                known += 1
            left, entered = node_places[node], cell_places[cell]
            node_places[node] = entered
            held[left] -= 1
            held[entered] += 1
            rows[size, 0], rows[size, 1], rows[size, 2] = left, entered, 0
            size += left != entered
    return size, known


@kernel
def _record_moments(
    history: tuple[Ints, Ints, Bytes],
    arrivals: Arrivals,
    edges: tuple[int, int],
    view: tuple[int, int, int, int],
    state: State,
    partners: tuple[Ints, Ints],
    progress: Longs,
    census: Census,
    known: int,
    chosen: Ints,
    rows: Shorts,
) -> tuple[int, int, int]:
    """As `_record`, while there is room. Returns the next edge first. `progress` holds the next moment.

    A choice by a node with n partners, above the limit, is scored with probability limit / n. That depends on the
    chooser alone, so the likelihood of those that are scored stays exact.
    """
    (targets, sources, are_choices), (side, mask, limit, margin) = history, view
    (node_places, cell_places, seen, held), (ranges, listed) = census, partners
    moments, end_sides, nodes, marks = arrivals.moments, arrivals.end_sides, state.nodes, state.marks
    changed, degree_bins, moment = state.changed, state.degree_bins, progress[0]
    rows[0, 0] = rows[0, 1] = rows[0, 2] = 0
    size, edge, count = 1, edges[0], 0
    while edge < edges[1] and size + margin <= len(rows):
        target, source = targets[edge], sources[edge]
        opening = edge == moments[moment]  # a turn of this loop either opens a moment or adds an edge
        if opening:
            count, moment = open_moment(moment, targets, sources, arrivals, state), moment + 1
        for end in range(0 if opening else 2):
            node, chooser = (source, target) if end else (target, source)
            if end_sides[end] != side or not are_choices[edge] >> end & 1:
                continue
            first, last, gone = 0, -1, size
            if len(ranges):
                first, last = ranges[chooser, 0], ranges[chooser, 1]
                if uniform(_SAMPLE_KEY, 2 * edge + end) * (last - first) >= limit:
                    continue
            for place in range(first, last + 1):
                partner = listed[place] if place < last else chooser
                if node_places[partner]:
                    rows[size, 0], rows[size, 1], rows[size, 2] = node_places[partner], 0, 0
                    changed[size - gone], node_places[partner] = partner, 0
                    size += 1
            back = size
            if node_places[node]:
                chosen[node_places[node]] += 1
                if rows[size - 1, 2] == MOST_CHOICES:
                    rows[size, 0] = rows[size, 1] = rows[size, 2] = 0
                    size += 1
                rows[size - 1, 2] += 1
            for place in range(gone, back):
                node_places[changed[place - gone]] = rows[place, 0]
                rows[size, 0], rows[size, 1], rows[size, 2] = 0, rows[place, 0], 0
                size += 1
        if not opening:
            add_edge(edge, target, source, end_sides, nodes, marks)
            count = 0
            for end in range(2):
                node, chooser = (source, target) if end else (target, source)
                if end_sides[end] == side:
                    changed[count], count = node, count + 1
                    if len(ranges):
                        listed[ranges[chooser, 1]] = node
                        ranges[chooser, 1] += 1
            edge += 1
        for i in range(count):
            node = changed[i]
            cell = cell_of(node, side, nodes, degree_bins)
            if cell >= 0:
                cell &= mask
                if cell_places[cell] == 0 and known < _PLACES:
                    cell_places[cell], seen[known] = known, cell
                    known += 1
                left, entered = node_places[node], cell_places[cell]
                node_places[node] = entered
                held[left] -= 1
                held[entered] += 1
                rows[size, 0], rows[size, 1], rows[size, 2] = left, entered, 0
                size += left != entered
    progress[0] = moment
    return edge, size, known
