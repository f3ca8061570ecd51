"""A node's cell: the bins of its traits, as one side sees them, and how cells change with each edge.

A cell is an integer with a bit field for each trait:

    trait    bits    what it bins                                     example   bin
    degree   12–17   its degree on this side, two bins an octave      7         5 (6 to 7)
    own       8–11   the steps since its last edge on this side       3         1 (2 to 4)
    other     4–7    the same on the other side                       none yet  15 (`NEVER`)
    age       0–3    the steps since it arrived                       300       2 (257 to 1,024)

So the example's cell is `5 << 12 | 1 << 8 | 15 << 4 | 2`, or 0x51F2: in hexadecimal, the bins can be read off.

A clock enters bin `i` when the edge that started it lies `LAGS[i]` edges back. So after each edge `advance` looks
only at the edges that lie 0, 1, 4, 16, … back, and at their *marks*, which say whose clocks those still run:

    0b0001  it is still its recipient's latest edge in      0b0100  its recipient arrived with it
    0b0010  it is still its sender's latest edge out        0b1000  its sender arrived with it

`due` holds these marks side by side, one hexadecimal digit a lag, and `watch` masks those that a model needs. If
`due & watch` is 0x103, the newest edge restarts both its ends' clocks (3), and the recipient of the edge that lies
`LAGS[2]` = 4 back has received nothing since (1), so that clock enters bin 2.

The likelihood and the simulator both follow a history through `advance`, so they cannot disagree.
"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, kernel

Trait = Literal["degree", "own", "other", "age"]
States = tuple[Ints, Ints, Bytes]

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
MOST_CHANGES = 2 * len(LAGS)
"""A step changes at most this many cells."""

AHEAD = 128  # steps between calls of `look_ahead`
_FAR = 7  # a node whose edge lies `LAGS[_FAR]` steps back may have left the processor's cache

_LATEST_MARKS = int("0011" * len(LAGS), 2)
_BIN_LIMITS = np.append(DEGREE_FIRSTS[1:], -1)


def bins_of(cells: NDArray[Any], trait: Trait) -> Longs:
    """One trait's bin in each of these cells."""
    return (cells.astype(np.int64) >> _SHIFTS[trait]) & _MASKS[trait]


def bin_ranges(trait: Trait, bins: Longs) -> tuple[Floats, Floats]:
    """The first and last degree, or number of steps, in each bin. `NEVER` is infinite at both ends."""
    firsts = {"degree": DEGREE_FIRSTS, "age": np.append(0, LAGS[_MERGED_AGES + 1 :]) + 1}.get(trait, LAGS + 1)
    limits = np.append(firsts, np.full(NEVER, np.inf))
    return limits[bins], limits[bins + 1] - 1


def cell_mask(traits: Iterable[Trait]) -> int:
    """The bits of a cell that hold these traits."""
    return sum(_MASKS[trait] << _SHIFTS[trait] for trait in set(traits))


def watched(traits: Iterable[Trait], side: int) -> int:
    """The `watch` that keeps these traits up to date, for recipients (side 0) or senders (1)."""
    bits = 0b1111
    for trait in set(traits) - {"degree"}:
        kinds = {"own": 1 << side, "other": 2 >> side, "age": 0b1100}[trait]
        bits |= sum(kinds << 4 * lag for lag in range(1 + _MERGED_AGES * (trait == "age"), len(LAGS)))
    return bits


def new_states(nodes: int, edges: int) -> States:
    """Before the first edge: `cells` and `tallies` (degree, latest edge) by node and side, and `marks` by edge."""
    cells = np.full((nodes, 2), NEVER << 8 | NEVER << 4, np.int32)
    return cells, np.zeros((nodes, 2, 2), np.int32), np.zeros(edges, np.uint8)


@kernel
def advance(
    edge: int,
    nodes: int,
    targets: Ints,
    sources: Ints,
    cells: Ints,
    tallies: Ints,
    marks: Bytes,
    watch: int,
    changed: Ints,
) -> int:
    """Add an edge to a network of `nodes` nodes, and let every clock tick.

    Lists the nodes whose cell may have changed in `changed`, and returns how many there are.
    """
    mark = 0b11
    for side in range(2):
        node = np.uint32(sources[edge] if side else targets[edge])
        degree, latest = tallies[node, side, 0], tallies[node, side, 1]
        marks[np.uint32(latest if degree else edge)] &= ~(1 << side)
        tallies[node, side, 0], tallies[node, side, 1] = degree + 1, edge
        cells[node, side] += (degree + 1 == _BIN_LIMITS[np.uint32(cells[node, side] >> 12)]) << 12
        mark |= int(node >= nodes) << (2 + side)
    marks[edge] = mark
    due = 0b11  # four bits for each lag: the marks of the edge that lies so far back
    for lag in range(1, len(LAGS)):
        due |= (marks[np.uint32(max(edge - LAGS[lag], 0))] * (edge >= LAGS[lag])) << (4 * lag)
    due &= watch
    ends, count = (due | due >> 2) & _LATEST_MARKS, 0
    while ends:
        bit = int(np.float64(ends & -ends).view(np.int64) >> 52) - 1023  # a float's exponent is a quick log₂
        ends &= ends - 1
        lag, side, earlier = bit >> 2, bit & 1, np.uint32(edge - LAGS[np.uint32(bit >> 2)])
        target, source = targets[earlier], sources[earlier]
        node, is_latest, is_first = np.uint32(source if side else target), due >> bit & 1, due >> bit + 2 & 1
        for cell_side in range(2):
            shift = 8 if cell_side == side else 4
            kept = cells[node, cell_side] & ~(15 * is_latest << shift | 15 * is_first)
            cells[node, cell_side] = kept | lag * is_latest << shift | (lag - _MERGED_AGES) * is_first
        changed[count] = node
        count += 1
    return count


@kernel
def look_ahead(edge: int, targets: Ints, sources: Ints, cells: Ints, marks: Bytes, watch: int, soon: Ints) -> int:
    """List the long-idle nodes that the next `AHEAD` steps will change, and return how many there are.

    This only saves time: reading their states together lets the waits for far memory overlap.
    """
    count = 0
    for lag in range(_FAR, len(LAGS)):
        kinds = (watch >> 4 * lag) & 0b1111
        if kinds:
            for earlier in range(max(edge - LAGS[lag], 0), edge - LAGS[lag] + AHEAD):
                mark = marks[np.uint32(earlier)] & kinds
                soon[count] = targets[np.uint32(earlier)]
                count += int(mark & 0b0101 > 0)
                soon[count] = sources[np.uint32(earlier)]
                count += int(mark & 0b1010 > 0)
    read = 0
    for node in soon[:count]:
        read ^= cells[np.uint32(node), 0]
    soon[count] = read  # or the compiler would drop the reads
    return count
