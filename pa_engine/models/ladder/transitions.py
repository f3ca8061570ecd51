"""One side's history as a list of transitions, in which a node changes its cell, and the likelihood's passes over it.

With a weight for each cell, a choice falls on a node with probability weight / Z, and the total Z changes
only at a transition. So one pass over the transitions gives the exact likelihood and every cell's expected count.

The choices stand in the same list. Its entries come in groups of four, of which only the last may be a choice, and
idle ones fill the gaps. So a pass divides by Z once a group, and has no branch for the processor to guess.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.models.ladder.cells import Trait, cell_mask
from pa_engine.network import Period
from pa_engine.runtime.kernels import Floats, Ints, kernel
from pa_engine.runtime.workers import both
from pa_engine.stats import BLOCKS

Shorts = NDArray[np.uint16]

TRAINING_SHARE = 0.8
"""A model that is to be scored is fitted to this first part of the edges."""
TRAINING_BLOCKS = round(BLOCKS * TRAINING_SHARE)

# The held-out blocks are cut finer, so that the gain's interval has `BLOCKS` sums too.
_FINER = BLOCKS // (BLOCKS - TRAINING_BLOCKS)
_STARTS = np.append(np.arange(TRAINING_BLOCKS) * _FINER, np.arange(BLOCKS + 1) + TRAINING_BLOCKS * _FINER)
PIECE_BLOCKS: list[int] = (_STARTS[:-1] // _FINER).tolist()

GAPS = 3
"""A choice has at most this many idle entries before it. Each has a row, as a pass is slow to add to one row."""

_TINY = 1e-300  # between two choices the pool may be empty, and 0 choices / 0 must be 0


def piece_bounds(period: Period) -> list[int]:
    """The first edges of the training blocks and then of the held-out pieces, and the end."""
    return [period.start + (period.stop - period.start) * int(start) // (BLOCKS * _FINER) for start in _STARTS]


class Chunk(NamedTuple):
    """Consecutive entries of the list, two bytes each, as most of them recur.

    Attributes:
        codes: For each entry, its row in `table`.
        table: The cell left, the cell entered, and whether it is a choice, which moves no node. The first `GAPS` rows
            are idle.
    """

    codes: Shorts
    table: Shorts


@dataclass(frozen=True, eq=False)
class Piece:
    """The transitions of a stretch of edges. Cells go by their place in `CellTransitions.cells`.

    Place 0 is outside the pool.

    Attributes:
        before: With `after`, how many nodes each cell holds at the two ends of the stretch.
        chosen: How many choices fell on each cell.
    """

    block: int
    edges: Period
    chunks: tuple[Chunk, ...]
    before: Ints
    after: Ints
    chosen: Ints


@dataclass(frozen=True, eq=False)
class CellTransitions:
    """The transitions of one period, for one side and some traits. `cells` lists the cells that occur."""

    cells: Ints
    pieces: list[Piece]

    def give_way_to(self, traits: Iterable[Trait]) -> CellTransitions:
        """The shorter list that knows only these traits. This one is emptied meanwhile, to save memory."""
        groups, cells = pd.factorize(np.append(-1, self.cells[1:] & cell_mask(traits)))
        places, pieces = groups.astype(np.uint16), []
        while self.pieces:
            piece = self.pieces.pop(0)
            chunks = [Chunk(*_narrow(*chunk, places)) for chunk in piece.chunks]
            counts = (piece.before, piece.after, piece.chosen)
            merged = (np.bincount(places[: len(each)], each).astype(np.int32) for each in counts)
            pieces.append(Piece(piece.block, piece.edges, tuple(chunks), *merged))
        return CellTransitions(np.maximum(cells, 0).astype(np.int32), pieces)

    def chosen(self, blocks: int) -> Floats:
        """By block and cell, how many choices fell there, in the first `blocks` blocks."""
        counts = np.zeros((blocks, len(self.cells)))
        for piece in self.pieces:
            if piece.block < blocks:
                counts[piece.block, : len(piece.chosen)] += piece.chosen
        return counts

    def exposures(self, weights: Floats, blocks: int, first: int = 0) -> Floats:
        """By block and cell, the sum over choices of (nodes in the cell) / Z. Blocks before the `first` get 0.

        Times the cell's weight, that is the number of choices which these weights expect there.
        """
        weights, sums = _with_place_0_empty(weights), np.zeros((blocks, len(self.cells)))

        def add(parity: int) -> None:
            for piece in self.pieces:
                if first <= piece.block < blocks and piece.block % 2 == parity:
                    total, clock = _total(piece.before, weights), 0.0
                    for chunk in piece.chunks:
                        total, clock = _expose(*chunk, weights, total, clock, sums[piece.block])
                    sums[piece.block, : len(piece.after)] += piece.after * clock

        both(partial(add, 0), partial(add, 1), self.pieces[-1].edges.stop - self.pieces[0].edges.start)
        sums[:, 0] = 0
        return np.maximum(sums, 0, out=sums)

    def log_likelihoods(self, weights: Floats, first_piece: int = 0) -> Floats:
        """The log-likelihood of each piece from this one on."""
        logs, weights = np.log(weights), _with_place_0_empty(weights)
        scores = []
        for piece in self.pieces[first_piece:]:
            total, score = _total(piece.before, weights), float((piece.chosen * logs[: len(piece.chosen)]).sum())
            for chunk in piece.chunks:
                total, log_totals = _log_totals(*chunk, weights, total)
                score -= log_totals
            scores.append(score)
        return np.array(scores)


def _with_place_0_empty(weights: Floats) -> Floats:
    return np.append(0.0, weights[1:])


@kernel
def _narrow(codes: Shorts, table: Shorts, places: Shorts) -> tuple[Shorts, Shorts]:
    """Drop the transitions that now stay in one place. Each is written in any case, which is quicker than a branch."""
    rows, moves = table.copy(), np.empty(len(table), np.uint8)
    for row in range(len(table)):
        rows[row, 0], rows[row, 1] = places[table[row, 0]], places[table[row, 1]]
        moves[row] = rows[row, 0] != rows[row, 1]
    kept, size = np.empty(len(codes) + 8, np.uint16), 0
    for group in codes.reshape(-1, 4):
        for entry in range(4):
            kept[np.uint32(size)] = group[entry]
            size += moves[group[entry]]
        for gap in range(GAPS):
            kept[np.uint32(size + gap)] = gap
        kept[np.uint32(size | 3)] = group[3]
        size += ((size | 3) + 1 - size) * table[group[3], 2]
    kept[size : size + 3] = 0
    return kept[: size + 3 & ~3].copy(), rows


@kernel
def _total(held: Ints, weights: Floats) -> float:
    total = 0.0
    for cell in range(len(held)):
        total += held[cell] * weights[cell]
    return total


@kernel
def _expose(
    codes: Shorts, table: Shorts, weights: Floats, total: float, clock: float, sums: Floats
) -> tuple[float, float]:
    """`clock` sums 1/Z over the choices so far. A node adds to a cell its reading on leaving, less that on entering."""
    changes, readings = _changes(table, weights), np.zeros(len(table))
    for group in codes.reshape(-1, 4):
        first, second, third, last = group[0], group[1], group[2], group[3]
        total += (changes[first] + changes[second]) + (changes[third] + changes[last])
        for code in (first, second, third, last):
            readings[code] += clock
        clock += table[last, 2] / max(total, _TINY)
    for row in range(len(table)):
        if table[row, 0] != table[row, 1]:
            sums[table[row, 0]] += readings[row]
            sums[table[row, 1]] -= readings[row]
    return total, clock


@kernel
def _log_totals(codes: Shorts, table: Shorts, weights: Floats, total: float) -> tuple[float, float]:
    changes, logs = _changes(table, weights), 0.0
    for group in codes.reshape(-1, 4):
        total += (changes[group[0]] + changes[group[1]]) + (changes[group[2]] + changes[group[3]])
        if table[group[3], 2]:
            logs += math.log(total)
    return total, logs


@kernel
def _changes(table: Shorts, weights: Floats) -> Floats:
    """For each row, the change in Z."""
    changes = np.empty(len(table))
    for row in range(len(table)):
        changes[row] = weights[table[row, 1]] - weights[table[row, 0]]
    return changes
