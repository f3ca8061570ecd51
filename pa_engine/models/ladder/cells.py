"""A node's cell: the bins of its traits, as one side sees them, and how cells change with each edge.

A cell is an integer with a bit field for each trait:

    trait    bits    what it bins                                     example   bin
    degree   12–17   its degree on this side, two bins an octave      7         5 (6 to 7)
    own       8–11   the steps since its last edge on this side       3         1 (2 to 4)
    other     4–7    the same on the other side                       none yet  15 (`NEVER`)
    age       0–3    the steps since it arrived                       300       2 (257 to 1,024)

So the example's cell is `5 << 12 | 1 << 8 | 15 << 4 | 2`, or 0x51F2: in hexadecimal, the bins can be read off.

A clock enters bin `i` when the edge that started it lies `LAGS[i]` edges back. So `advance` restarts the clocks of the
new edge's ends, and then looks only at the edges 1, 4, 16, … back. Their *marks* say whose clocks they still run:

    0b0001  it is still its recipient's latest edge in      0b0100  its recipient arrived with it
    0b0010  it is still its sender's latest edge out        0b1000  its sender arrived with it

`due` holds these marks side by side, one hexadecimal digit a lag, and `watch` masks those that a model needs. If
`due & watch` is 0x130, both ends of the edge `LAGS[1]` = 1 back have had no such edge since (3), so their clocks enter
bin 1. The recipient of the edge `LAGS[2]` = 4 back has received nothing since (1), so its clock enters bin 2.

The likelihood and the simulator both follow a history through `advance`, so they cannot disagree.
"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, step_kernel
from pa_engine.runtime.processor import AHEAD, lowest_bit, prefetch

Trait = Literal["degree", "own", "other", "age"]
States = tuple[Longs, Ints, Bytes]

_SHIFTS: dict[Trait, int] = {"degree": 12, "own": 8, "other": 4, "age": 0}
_MASKS: dict[Trait, int] = {"degree": 63, "own": 15, "other": 15, "age": 15}

# The last bin of each trait is open. With these, fewer than 2¹⁶ cells can occur.
DEGREE_FIRSTS = np.unique(np.append(0, np.round(2 ** np.arange(0, 24.5, 0.5)))).astype(np.int64)
LAGS = np.append(0, 4 ** np.arange(12))
"""Bin `i` of `own` and `other` begins `LAGS[i] + 1` steps after the edge."""
NEVER = 15
"""The bin of `own` or `other` for a node that has had no such edge."""
_MERGED_AGES = 3  # `age` merges the first bins of `LAGS`, so that its bin 0 is 1 to 64 steps
CELLS = len(DEGREE_FIRSTS) << 12
OUTSIDE = 1 << 21
"""The bit of a cell that is set until its node can be chosen."""
UNSEEN = OUTSIDE | NEVER << 8 | NEVER << 4
"""The cell in which every node starts."""
MOST_CHANGES = 2 * len(LAGS)
"""A step changes at most this many cells."""

_LATEST_MARKS = int("0011" * len(LAGS), 2)
_BIN_LIMITS = np.append(DEGREE_FIRSTS[1:], -1)  # the degree at which each bin ends
_BOTH = 1 | 1 << 32  # multiplies a cell's bits into those of both sides


def bins_of(cells: NDArray[Any], trait: Trait) -> Longs:
    """One trait's bin in each of these cells."""
    return (cells.astype(np.int64) >> _SHIFTS[trait]) & _MASKS[trait]


def bin_ranges(trait: Trait, bins: Longs) -> tuple[Floats, Floats]:
    """The first and last degree, or number of steps, in each bin. `NEVER` is infinite at both ends."""
    firsts = {"degree": DEGREE_FIRSTS, "age": np.append(0, LAGS[_MERGED_AGES + 1 :]) + 1}.get(trait, LAGS + 1)
    limits = np.append(firsts, np.full(NEVER, np.inf))
    return limits[bins], limits[bins + 1] - 1


def cell_mask(traits: Iterable[Trait]) -> int:
    """The bits of a cell that hold these traits, and `OUTSIDE`."""
    return OUTSIDE + sum(_MASKS[trait] << _SHIFTS[trait] for trait in set(traits))


def watched(traits: Iterable[Trait], side: int) -> int:
    """The `watch` that keeps these traits up to date, for recipients (side 0) or senders (1)."""
    bits = 0
    for trait in set(traits) - {"degree"}:
        kinds = {"own": 1 << side, "other": 2 >> side, "age": 0b1100}[trait]
        bits |= sum(kinds << 4 * lag for lag in range(1 + _MERGED_AGES * (trait == "age"), len(LAGS)))
    return bits


def new_states(nodes: int, edges: int) -> States:
    """Before the first edge: `cells` by node, `tallies` (degree, latest edge) by node and side, and `marks` by edge.

    An entry of `cells` has the node's cell as a recipient in its low 32 bits, and as a sender in the high ones.
    """
    return np.full(nodes, UNSEEN * _BOTH, np.int64), np.zeros((nodes, 2, 2), np.int32), np.zeros(edges, np.uint8)


def _tick(lag: int, side: int, is_latest: bool, is_first: bool) -> tuple[int, int]:
    """The bits that an entry of `cells` keeps, and those that it gains, when an end of this lag and marks is due."""
    clock = (1 << 4 + 32 | 1 << 8, 1 << 8 + 32 | 1 << 4)[side] * is_latest  # one side's `own` is the other's `other`
    age = _BOTH * is_first
    return ~(15 * (clock | age) | OUTSIDE * _BOTH), lag * clock | max(lag - _MERGED_AGES, 0) * age


# By an end's bit in `due`, and then by its two marks as they lie there.
_TICKS = np.array(
    [[_tick(bit >> 2, bit & 1, marks & 1 > 0, marks & 4 > 0) for marks in range(8)] for bit in range(4 * len(LAGS))]
)


@step_kernel
def side_of(cells: int, side: int) -> int:
    """One side's cell, from an entry of `cells`."""
    return cells >> 32 * side & 0xFFFFFFFF


@step_kernel
def advance(edge: int, nodes: int, targets: Ints, sources: Ints, states: States, watch: int, changes: Longs) -> int:
    """Add an edge to a network of `nodes` nodes, and let every clock tick.

    Returns how many rows of `changes` it fills, each with a node and its entry of `cells` before and after.
    """
    (cells, tallies, marks), mark, last = states, 0b11, len(targets) - 1
    for side in range(2):
        node = np.uint32(sources[edge] if side else targets[edge])
        degree, latest, before = tallies[node, side, 0], tallies[node, side, 1], cells[node]
        marks[np.uint32(latest if degree else edge)] &= ~(1 << side)
        tallies[node, side, 0], tallies[node, side, 1] = degree + 1, edge
        after = before & _TICKS[side, 1, 0]
        after += (degree + 1 == _BIN_LIMITS[np.uint32(side_of(after, side) >> 12)]) << 12 + 32 * side
        changes[side, 0], changes[side, 1], changes[side, 2], cells[node] = node, before, after, after
        mark |= int(node >= nodes) << (2 + side)
    marks[edge], due = mark, 0  # four bits for each lag: the marks of the edge that lies so far back
    for lag in range(1, len(LAGS)):
        due |= (marks[np.uint32(max(edge - LAGS[lag], 0))] * (edge >= LAGS[lag])) << (4 * lag)
    due &= watch
    ends, count = (due | due >> 2) & _LATEST_MARKS, np.uint32(2)
    while ends:
        bit, ends = np.uint32(lowest_bit(ends)), ends & ends - 1
        earlier, is_source = edge - LAGS[bit >> np.uint32(2)], bit & 1
        now, soon = np.uint32(earlier), np.uint32(min(earlier + AHEAD, last))
        target, source, next_target, next_source = targets[now], sources[now], targets[soon], sources[soon]
        prefetch(cells, next_source if is_source else next_target)
        node, kind = np.uint32(source if is_source else target), np.uint32(due >> bit & 0b101)
        before = cells[node]
        after = before & _TICKS[bit, kind, 0] | _TICKS[bit, kind, 1]
        changes[count, 0], changes[count, 1], changes[count, 2], cells[node] = node, before, after, after
        count = np.uint32(count + 1)
    return int(count)
