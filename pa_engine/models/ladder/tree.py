"""Draw a node in proportion to its weight, while the weights keep changing.

The leaves of a tree of sums are the nodes' *bounds*: their weights, rounded up to one of four values an octave. A draw
that falls between a node's weight and its bound is made again. So draws are exact, and the many small changes of
weight that leave a bound as it was cost nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pa_engine.models.ladder.cells import CELLS
from pa_engine.models.ladder.weights import Weights
from pa_engine.runtime.kernels import Floats, Longs, step_kernel

MOST_PROPOSALS = 100
"""A draw gives up after this many. Four in five stand, so all fail only if the sums hold nothing but rounding."""

_BRANCH_BITS = 3
_BRANCHES = 1 << _BRANCH_BITS
_LOW_DIGITS = (1 << 50) - 1  # of a float's 53 binary digits, all but the first three


class Tree(NamedTuple):
    """Each array but `levels` has a row for each side.

    Attributes:
        weights: With `bounds`, by cell. The last is 0, for a node outside the pool.
        sums: The nodes' bounds, and then level by level the sums of `_BRANCHES` entries of the level below.
        levels: Where each level starts in `sums`, leaves first and the root last.
    """

    weights: Floats
    bounds: NDArray[np.float32]
    sums: Floats
    levels: Longs


def new_tree(sides: Sequence[Weights], nodes: int) -> Tree:
    """A tree in which no node has any weight yet."""
    weights, sizes = np.array([np.append(side.table(), 0) for side in sides]), [nodes]
    while sizes[-1] > 1 or len(sizes) == 1:
        sizes.append(-(-sizes[-1] // _BRANCHES))
    levels = np.cumsum([_BRANCHES * size for size in (0, *sizes[1:])])
    return Tree(weights, bounds_of(weights).astype(np.float32), np.zeros((len(sides), levels[-1] + 1)), levels)


def bounds_of(weights: Floats) -> Floats:
    """Each weight, rounded up to three binary digits."""
    bounds: Floats = (weights.view(np.int64) + _LOW_DIGITS & ~_LOW_DIGITS).view(np.float64)
    return bounds


@step_kernel
def move(tree: Tree, side: int, node: int, left: int, entered: int) -> None:
    """Give a node the weight of the cell that it has entered."""
    before, after = tree.bounds[side, np.uint32(min(left, CELLS))], tree.bounds[side, np.uint32(min(entered, CELLS))]
    if before != after:
        change, place = np.float64(after) - np.float64(before), np.uint64(node)
        for level in range(len(tree.levels)):
            tree.sums[side, np.uint64(tree.levels[level]) + place] += change
            place >>= np.uint64(_BRANCH_BITS)


@step_kernel
def propose(tree: Tree, side: int, share: float, nodes: int) -> tuple[int, float]:
    """Lay the bounds of the first `nodes` nodes end to end, and go this share of the way along them.

    Returns the node at that point, and how far into its bound the point lies.
    """
    sums, levels, node = tree.sums[side], tree.levels, 0
    point = share * sums[-1]
    for level in range(len(levels) - 2, -1, -1):
        first, child, below, passed = np.uint64(levels[level] + node * _BRANCHES), 0, 0.0, 0.0
        for branch in range(_BRANCHES - 1):
            below += sums[first + np.uint64(branch)]
            child, passed = child + (below <= point), below if below <= point else passed
        last = (nodes - 1) >> (_BRANCH_BITS * level)  # rounding must not lead past the last node
        node, point = min(node * _BRANCHES + child, last), point - passed
    return node, point


@step_kernel
def accepts(tree: Tree, side: int, cell: int, point: float) -> bool:
    """Whether a proposal stands, given the node's cell. Rounding can take an empty pool's sum below 0."""
    return bool(0 <= point < tree.weights[side, np.uint32(min(cell, CELLS))])
