"""One side's history as a list of transitions, in which a node changes its cell, and the likelihood's passes over it.

With a weight for each cell, a choice falls on a node with probability weight / Z, and the total Z changes
only at a transition. So one pass over the transitions gives the exact likelihood and every cell's expected count.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.models.ladder.cells import Trait, cell_mask
from pa_engine.network import Period
from pa_engine.runtime.kernels import Bytes, Floats, Ints, kernel
from pa_engine.stats import BLOCKS

Shorts = NDArray[np.uint16]

TRAINING_SHARE = 0.8
"""A model that is to be scored is fitted to this first part of the edges."""
TRAINING_BLOCKS = round(BLOCKS * TRAINING_SHARE)

# The held-out blocks are cut finer, so that the gain's interval has `BLOCKS` sums too.
_FINER = BLOCKS // (BLOCKS - TRAINING_BLOCKS)
_STARTS = np.append(np.arange(TRAINING_BLOCKS) * _FINER, np.arange(BLOCKS + 1) + TRAINING_BLOCKS * _FINER)
PIECE_BLOCKS: list[int] = (_STARTS[:-1] // _FINER).tolist()


def piece_bounds(period: Period) -> list[int]:
    """The first edges of the training blocks and then of the held-out pieces, and the end."""
    return [period.start + (period.stop - period.start) * int(start) // (BLOCKS * _FINER) for start in _STARTS]


@dataclass(frozen=True, eq=False)
class Piece:
    """The transitions of a stretch of edges. Cells go by their place in `CellTransitions.cells`.

    Attributes:
        transitions: A row for each transition: the cell left and the cell entered. Place 0 is outside the pool.
        choices: How many choices follow each transition, before the next.
        before: With `after`, how many nodes each cell holds at the two ends of the stretch.
        chosen: How many choices fell on each cell.
    """

    block: int
    edges: Period
    transitions: Shorts
    choices: Bytes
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
        places, cells = pd.factorize(np.append(-1, self.cells[1:] & cell_mask(traits)))
        places, pieces = places.astype(np.uint16), []
        for piece in self.pieces:
            transitions, choices = np.empty_like(piece.transitions), np.empty_like(piece.choices)
            size = _narrow(piece.transitions, piece.choices, places, transitions, choices)
            counts = (piece.before, piece.after, piece.chosen)
            merged = (np.bincount(places[: len(each)], each).astype(np.int32) for each in counts)
            pieces.append(Piece(piece.block, piece.edges, transitions[:size].copy(), choices[:size].copy(), *merged))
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
                _expose(piece.transitions, piece.choices, piece.before, piece.after, weights, sums[piece.block])
        sums[:, 0] = 0
        return np.maximum(sums, 0, out=sums)

    def log_likelihoods(self, weights: Floats, first_piece: int = 0) -> Floats:
        """The log-likelihood of each piece from this one on."""
        logs, weights = np.log(weights), _with_place_0_empty(weights)
        return np.array(
            [
                (piece.chosen * logs[: len(piece.chosen)]).sum()
                - _log_totals(piece.transitions, piece.choices, piece.before, weights)
                for piece in self.pieces[first_piece:]
            ]
        )


def _with_place_0_empty(weights: Floats) -> Floats:
    return np.append(0.0, weights[1:])


@kernel
def _narrow(transitions: Shorts, choices: Bytes, places: Shorts, kept: Shorts, kept_choices: Bytes) -> int:
    """Drop the transitions that now stay in one place, and hand their choices to the one before."""
    last, count = -1, 256
    for transition in range(len(choices)):
        left, entered = places[transitions[transition, 0]], places[transitions[transition, 1]]
        keep = (left != entered) | (count + choices[transition] > 255)
        spare = np.uint32(last + 1)  # written to in any case, which is quicker than a branch
        kept[spare, 0], kept[spare, 1] = left, entered
        last, count = last + keep, count * (not keep) + choices[transition]
        kept_choices[np.uint32(last)] = count
    return last + 1


@kernel
def _total(held: Ints, weights: Floats) -> float:
    total = 1e-300  # there is no node before the first edge, and 0 choices / 0 must be 0
    for cell in range(len(held)):
        total += held[cell] * weights[cell]
    return total


@kernel
def _expose(transitions: Shorts, choices: Bytes, before: Ints, after: Ints, weights: Floats, sums: Floats) -> None:
    """`clock` sums 1/Z over the choices so far. A node adds to a cell its reading on leaving, less that on entering."""
    total, clock = _total(before, weights), 0.0
    for transition in range(len(choices)):
        left, entered = transitions[transition, 0], transitions[transition, 1]
        total += weights[entered] - weights[left]
        sums[left] += clock
        sums[entered] -= clock
        clock += choices[transition] / total
    for cell in range(len(after)):
        sums[cell] += after[cell] * clock


@kernel
def _log_totals(transitions: Shorts, choices: Bytes, before: Ints, weights: Floats) -> float:
    total, logs = _total(before, weights), 0.0
    for transition in range(len(choices)):
        total += weights[transitions[transition, 1]] - weights[transitions[transition, 0]]
        if choices[transition]:
            logs += choices[transition] * math.log(total)
    return logs
