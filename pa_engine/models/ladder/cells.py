"""A node's cell: the bins of its traits, as one side sees them, and how cells change with each edge.

A cell is an integer with a bit field for each trait:

    degree   its degree on this side, two bins an octave
    own      the steps since its last edge on this side, in powers of 4
    other    the same on the other side
    age      the steps since it arrived

The likelihood and the simulator both follow a history through `advance`, so they cannot disagree.
"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, kernel

Trait = Literal["degree", "own", "other", "age"]

_SHIFTS: dict[Trait, int] = {"degree": 12, "own": 8, "other": 4, "age": 0}
_MASKS: dict[Trait, int] = {"degree": 63, "own": 15, "other": 15, "age": 15}

# The last bin of each trait is open. With these, fewer than 2¹⁶ cells can occur.
DEGREE_FIRSTS = np.unique(np.append(0, np.round(2 ** np.arange(0, 24.5, 0.5)))).astype(np.int64)
LAGS = np.append(0, 4 ** np.arange(12))
"""Bin `i` of `own` and `other` begins `LAGS[i] + 1` steps after the edge."""
NEVER = 15
"""The bin of `own` or `other` for a node that has had no such edge."""
_INFANCY = 3  # `age` does not tell apart the first bins of `LAGS`
CELLS = len(DEGREE_FIRSTS) << 12
MOST_CHANGES = 2 * len(LAGS)
"""A step changes at most this many cells."""

AHEAD = 128
_FAR = 7  # a node whose edge lies `LAGS[_FAR]` steps back may have left the processor's cache

_ENDS = int("0011" * len(LAGS), 2)
_BIN_LIMITS = np.append(DEGREE_FIRSTS[1:], -1)


def bins_of(cells: NDArray[Any], trait: Trait) -> Longs:
    """One trait's bin in each of these cells."""
    return (cells.astype(np.int64) >> _SHIFTS[trait]) & _MASKS[trait]


def bin_ranges(trait: Trait, bins: Longs) -> tuple[Floats, Floats]:
    """The first and last degree, or number of steps, in each bin. `NEVER` is infinite at both ends."""
    firsts = {"degree": DEGREE_FIRSTS, "age": np.append(0, LAGS[_INFANCY + 1 :]) + 1}.get(trait, LAGS + 1)
    limits = np.append(firsts, np.full(NEVER, np.inf))
    return limits[bins], limits[bins + 1] - 1


def cell_mask(traits: Iterable[Trait]) -> int:
    """The bits of a cell that hold these traits."""
    return sum(_MASKS[trait] << _SHIFTS[trait] for trait in set(traits))


def watched(traits: Iterable[Trait], side: int) -> int:
    """The changes that `advance` must follow to keep these traits of one side up to date."""
    bits = 0b1111
    for trait in set(traits) - {"degree"}:
        kinds = {"own": 1 << side, "other": 2 >> side, "age": 0b1100}[trait]
        bits |= sum(kinds << 4 * lag for lag in range(1 + _INFANCY * (trait == "age"), len(LAGS)))
    return bits


def new_states(nodes: int, edges: int) -> tuple[Ints, Ints, Bytes]:
    """The state before the first edge, in the three arrays that `advance` keeps.

    Returns:
        cells: By node and side.
        tallies: By node and side, the degree and the latest edge.
        marks: Four bits an edge: whether it is still its recipient's and its sender's latest, and whether
            it was their first.
    """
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
    ends, count = (due | due >> 2) & _ENDS, 0
    while ends:
        bit = int(np.float64(ends & -ends).view(np.int64) >> 52) - 1023  # a float's exponent is a quick log₂
        ends &= ends - 1
        lag, side, earlier = bit >> 2, bit & 1, np.uint32(edge - LAGS[np.uint32(bit >> 2)])
        target, source = targets[earlier], sources[earlier]
        node, idles, ages = np.uint32(source if side else target), due >> bit & 1, due >> bit + 2 & 1
        for viewer in range(2):
            shift = 8 if viewer == side else 4
            kept = cells[node, viewer] & ~(15 * idles << shift | 15 * ages)
            cells[node, viewer] = kept | lag * idles << shift | (lag - _INFANCY) * ages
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
