"""One side's history as a list of transitions, in which a node changes its cell, and the likelihood's passes over it.

With a weight for each cell, a choice falls on a node with probability weight / Z, and the total Z changes
only at a transition. So one pass over the transitions gives the exact likelihood and every cell's expected count.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from pa_engine.network import SIDES, Network, Period, Side
from pa_engine.runtime.kernels import Bytes, Floats, Ints, kernel
from pa_engine.stats import BLOCKS

Shorts = NDArray[np.uint16]

TRAINING_SHARE = 0.8
"""A model that is to be scored is fitted to this first part of the edges."""
TRAINING_BLOCKS = round(BLOCKS * TRAINING_SHARE)

# The held-out blocks are cut finer, so that the gain's interval has `BLOCKS` sums too.
_FINER = BLOCKS // (BLOCKS - TRAINING_BLOCKS)
_STARTS = np.append(np.arange(TRAINING_BLOCKS) * _FINER, np.arange(BLOCKS + 1) + TRAINING_BLOCKS * _FINER)
_EARLIER_PIECE = 1 << 15


def piece_bounds(period: Period) -> list[int]:
    """The first edges of the training blocks and then of the held-out pieces, and the end."""
    return [period.start + (period.stop - period.start) * int(start) // (BLOCKS * _FINER) for start in _STARTS]


@dataclass(frozen=True, eq=False)
class Piece:
    """The transitions of a stretch of edges. Cells go by their place in `CellTransitions.cells`.

    Attributes:
        transitions: A row for each transition: the cell left and the cell entered. A new node leaves place 0.
        choices: How many choices follow each transition, before the next.
        before: With `after`, how many nodes each cell holds at the two ends of the stretch.
        chosen: How many choices fell on each cell.
    """

    block: int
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

    @classmethod
    def of(cls, network: Network, side: Side, traits: Iterable[Trait], period: Period) -> "CellTransitions":
        """Follow `network` once, up to the end of the period. The bins of all other traits are 0."""
        traits, index = set(traits), SIDES.index(side)
        view = (index, cell_mask(traits), watched(traits, index))
        history = (network.targets, network.sources, history_of(network).nodes)
        states = new_states(network.nodes, network.edges)
        seen, held, known, pieces = np.zeros(1 << 16, np.int32), np.zeros(1 << 16, np.int32), 1, []
        census = (np.zeros(network.nodes, np.uint16), np.zeros(CELLS, np.uint16), seen, held)
        bounds = piece_bounds(period)
        # The edges before the period are followed too, in pieces of block -1 that are not kept.
        earlier = range(0, period.start, _EARLIER_PIECE)
        blocks, bounds = [-1] * len(earlier) + (_STARTS // _FINER).tolist(), [*earlier, *bounds]
        # Only the pages that get written take memory.
        room = 1 + MOST_CHANGES * int(np.diff(bounds).max())
        transitions, choices = np.empty((room, 2), np.uint16), np.empty(room, np.uint8)
        for block, (start, stop) in zip(blocks, pairwise(bounds), strict=False):
            before, chosen = held[:known].copy(), np.zeros(1 << 16, np.int32)
            size, known = _record(history, start, stop, view, states, census, known, (chosen, transitions, choices))
            kept: tuple[NDArray[Any], ...] = (transitions[:size], choices[:size], before, held[:known], chosen[:known])
            if block >= 0:
                pieces.append(Piece(block, *(array.copy() for array in kept)))
        return cls(seen[:known].copy(), tuple(pieces))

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
def _record(
    history: tuple[Ints, Ints, Ints],
    start: int,
    stop: int,
    view: tuple[int, int, int],
    states: States,
    census: tuple[Shorts, Shorts, Ints, Ints],
    known: int,
    piece: tuple[Ints, Shorts, Bytes],
) -> tuple[int, int]:
    """Fill the arrays of one `Piece`. Returns its number of transitions, and the number of cells `known` by then."""
    (targets, sources, nodes), (cells, tallies, marks), (chosen, transitions, choices) = history, states, piece
    node_places, cell_places, seen, held = census  # `seen` is the cell at each place, and `held` its number of nodes
    side, mask, watch = np.uint32(view[0]), view[1], view[2]
    ends, changed = sources if side else targets, np.empty(MOST_CHANGES, np.int32)
    transitions[0, 0] = transitions[0, 1] = choices[0] = 0
    size = 1
    soon = np.empty(AHEAD * MOST_CHANGES, np.int32)
    for edge in range(start, stop):
        if edge % AHEAD == 0:
            look_ahead(edge, targets, sources, cells, marks, watch, soon)
        if ends[edge] < nodes[edge]:
            chosen[node_places[np.uint32(ends[edge])]] += 1
            if choices[size - 1] == 255:  # a transition from place 0 to place 0 starts a new count
                transitions[size, 0] = transitions[size, 1] = choices[size] = 0
                size += 1
            choices[size - 1] += 1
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
            transitions[size, 0], transitions[size, 1], choices[size] = left, entered, 0
            size += left != entered
    return size, known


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
