"""One side's history as a list of transitions, in which a node changes its cell, and the likelihood's passes over it.

With a weight for each cell, a choice falls on a node with probability weight / Z, and the total Z changes
only at a transition. So one pass over the transitions gives the exact likelihood and every cell's expected count.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.models.ladder.cells import Trait, cell_mask
from pa_engine.network import Period
from pa_engine.runtime.kernels import Floats, Ints, kernel
from pa_engine.stats import BLOCKS

Shorts = NDArray[np.uint16]

TRAINING_SHARE = 0.8
"""A model that is to be scored is fitted to this first part of the edges."""
TRAINING_BLOCKS = round(BLOCKS * TRAINING_SHARE)

# The held-out blocks are cut finer, so that the gain's interval has `BLOCKS` sums too.
_FINER = BLOCKS // (BLOCKS - TRAINING_BLOCKS)
_STARTS = np.append(np.arange(TRAINING_BLOCKS) * _FINER, np.arange(BLOCKS + 1) + TRAINING_BLOCKS * _FINER)
_CODES = (1 << 16) - 1
MOST_CHOICES = (1 << 16) - 1
"""After this many choices, a transition from place 0 to place 0 starts a new count."""
PIECE_BLOCKS: list[int] = (_STARTS[:-1] // _FINER).tolist()


def piece_bounds(period: Period) -> list[int]:
    """The first edges of the training blocks and then of the held-out pieces, and the end."""
    return [period.start + (period.stop - period.start) * int(start) // (BLOCKS * _FINER) for start in _STARTS]


class Chunk(NamedTuple):
    """Consecutive transitions, two bytes each, as most of them recur.

    Attributes:
        codes: For each transition, its row in `table`.
        table: The cell left, the cell entered, and how many choices follow before the next transition.
    """

    codes: Shorts
    table: Shorts


def packed(transitions: Shorts) -> tuple[Chunk, ...]:
    """The chunks of transitions that are written out as rows of a `Chunk.table`, whose fourth column is 0."""
    chunks, rows = [], transitions.view(np.uint64).ravel()
    while len(rows):
        codes, table = np.empty(len(rows), np.uint16), np.empty(min(len(rows), _CODES), np.uint64)
        done, used = _pack(rows, codes, table)
        codes = codes if done == len(rows) else codes[:done].copy()
        chunks.append(Chunk(codes, table[:used].copy().view(np.uint16).reshape(used, 4)))
        rows = rows[done:]
    return tuple(chunks)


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
    pieces: tuple[Piece, ...]

    def narrowed(self, traits: Iterable[Trait]) -> "CellTransitions":
        """The shorter list that knows only these traits."""
        groups, cells = pd.factorize(np.append(-1, self.cells[1:] & cell_mask(traits)))
        places, pieces = groups.astype(np.uint16), []
        for piece in self.pieces:
            chunks = [each for chunk in piece.chunks for each in packed(_narrow(*chunk, places))]
            counts = (piece.before, piece.after, piece.chosen)
            merged = (np.bincount(places[: len(each)], each).astype(np.int32) for each in counts)
            pieces.append(Piece(piece.block, piece.edges, tuple(chunks), *merged))
        return CellTransitions(np.maximum(cells, 0).astype(np.int32), tuple(pieces))

    def chosen(self, blocks: int) -> Floats:
        """By block and cell, how many choices fell there, in the first `blocks` blocks."""
        counts = np.zeros((blocks, len(self.cells)))
        for piece in self.pieces:
            if piece.block < blocks:
                counts[piece.block, : len(piece.chosen)] += piece.chosen
        return counts

    def exposures(self, weights: Floats, blocks: int) -> Floats:
        """By block and cell, the sum over choices of (nodes in the cell) / Z.

        Times the cell's weight, that is the number of choices which these weights expect there.
        """
        weights, sums = _with_place_0_empty(weights), np.zeros((blocks, len(self.cells)))
        for piece in self.pieces:
            if piece.block < blocks:
                total, clock = _total(piece.before, weights), 0.0
                for chunk in piece.chunks:
                    total, clock = _expose(*chunk, weights, total, clock, sums[piece.block])
                sums[piece.block, : len(piece.after)] += piece.after * clock
        sums[:, 0] = 0
        return np.maximum(sums, 0, out=sums)

    def log_likelihoods(self, weights: Floats, first_piece: int = 0) -> Floats:
        """The log-likelihood of each piece from this one on."""
        logs, weights = np.log(weights), _with_place_0_empty(weights)
        scores = []
        for piece in self.pieces[first_piece:]:
            total, score = _total(piece.before, weights), (piece.chosen * logs[: len(piece.chosen)]).sum()
            for chunk in piece.chunks:
                total, log_totals = _log_totals(*chunk, weights, total)
                score -= log_totals
            scores.append(score)
        return np.array(scores)


def _with_place_0_empty(weights: Floats) -> Floats:
    return np.append(0.0, weights[1:])


@kernel
def _pack(rows: NDArray[np.uint64], codes: Shorts, table: NDArray[np.uint64]) -> tuple[int, int]:
    """Code rows until the table is full, through a hash table of its places. Returns how many, and its length."""
    bits = min(int(math.log2(len(table))) + 2, 17)
    slots, used = np.full(1 << bits, _CODES, np.uint16), 0
    for place, row in enumerate(rows):
        slot = (row * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits)
        while slots[slot] != _CODES and table[slots[slot]] != row:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if slots[slot] == _CODES:
            if used == len(table):
                return place, used
            slots[slot], table[used] = used, row
            used += 1
        codes[place] = slots[slot]
    return len(rows), used


@kernel
def _narrow(codes: Shorts, table: Shorts, places: Shorts) -> Shorts:
    """Drop the transitions that now stay in one place, and hand their choices to the one before."""
    rows = np.empty((len(table), 3), np.uint16)
    for row in range(len(table)):
        rows[row, 0], rows[row, 1], rows[row, 2] = places[table[row, 0]], places[table[row, 1]], table[row, 2]
    kept, last, count = np.empty((len(codes) + 1, 4), np.uint16), -1, MOST_CHOICES + 1
    for code in codes:
        left, entered, choices = rows[code, 0], rows[code, 1], rows[code, 2]
        keep = (left != entered) | (count + choices > MOST_CHOICES)
        spare = np.uint32(last + 1)  # written to in any case, which is quicker than a branch
        kept[spare, 0], kept[spare, 1], kept[spare, 3] = left, entered, 0
        last, count = last + keep, count * (not keep) + choices
        kept[np.uint32(last), 2] = count
    return kept[: last + 1]


@kernel
def _total(held: Ints, weights: Floats) -> float:
    total = 1e-300  # there is no node before the first edge, and 0 choices / 0 must be 0
    for cell in range(len(held)):
        total += held[cell] * weights[cell]
    return total


@kernel
def _expose(
    codes: Shorts, table: Shorts, weights: Floats, total: float, clock: float, sums: Floats
) -> tuple[float, float]:
    """`clock` sums 1/Z over the choices so far. A node adds to a cell its reading on leaving, less that on entering."""
    rows = _changes(table, weights)
    for code in codes:
        total += rows[code, 0]
        rows[code, 2] += clock
        clock += rows[code, 1] / total
    for row in range(len(table)):
        sums[table[row, 0]] += rows[row, 2]
        sums[table[row, 1]] -= rows[row, 2]
    return total, clock


@kernel
def _log_totals(codes: Shorts, table: Shorts, weights: Floats, total: float) -> tuple[float, float]:
    rows, logs = _changes(table, weights), 0.0
    for code in codes:
        total += rows[code, 0]
        if rows[code, 1]:
            logs += rows[code, 1] * math.log(total)
    return total, logs


@kernel
def _changes(table: Shorts, weights: Floats) -> Floats:
    """For each row: the change in Z, the choices that follow, and a 0."""
    rows = np.empty((len(table), 3))
    for row in range(len(table)):
        rows[row, 0], rows[row, 1], rows[row, 2] = weights[table[row, 1]] - weights[table[row, 0]], table[row, 2], 0
    return rows
