"""Write down transitions and choices as they happen, and pack them into the pieces of `CellTransitions`.

An entry is first written as one number, `left << 32 | entered`. A choice leaves and enters the chosen node's cell.
"""

import math

import numpy as np

from pa_engine.errors import InputError
from pa_engine.models.ladder.cells import OUTSIDE
from pa_engine.models.ladder.transitions import GAPS, Chunk, Shorts
from pa_engine.runtime.kernels import Ints, Longs, kernel, step_kernel

ROWS_A_CHOICE = GAPS + 1
"""A choice takes at most this many entries, with the idle ones before it."""

_IDLE = OUTSIDE << 32 | OUTSIDE  # and the next `GAPS - 1` numbers
_PLACES = 1 << 16
_CODES = (1 << 16) - 1  # the one number that is no code marks an empty slot


class Census:
    """The cells that have occurred, and the nodes and choices in each. Place 0 is `OUTSIDE`."""

    def __init__(self, cells: int) -> None:
        self._places, self._known = np.zeros(cells, np.uint16), 1
        self._counts = np.zeros((3, _PLACES), np.int32)  # by place: its cell, its nodes and its choices

    @property
    def cells(self) -> Ints:
        """The cell at each place."""
        return self._counts[0, : self._known].copy()

    def counts(self) -> Ints:
        """By place: its nodes, and the choices that fell on it since the last call."""
        counts = self._counts[1:, : self._known].copy()
        self._counts[2, : self._known] = 0
        return counts

    def pack(self, rows: Longs, size: int) -> list[Chunk]:
        """Count the first `size` entries, and return them in less room. `rows` has space for 3 more."""
        rows[size : size + 3] = _IDLE
        chunks, rows = [], rows[: size + 3 & ~3]
        while len(rows):
            codes = np.empty(len(rows), np.uint16)
            done, entries, repeats = _code(rows, codes)
            table, self._known = _count(entries, repeats, self._places, self._known, self._counts)
            if self._known == _PLACES:
                raise InputError("The nodes of this network differ in too many ways for the models to tell apart.")
            chunks.append(Chunk(codes if done == len(rows) else codes[:done].copy(), table))
            rows = rows[done:]
        return chunks


@step_kernel
def add_transition(rows: Longs, size: int, left: int, entered: int) -> int:
    """Write a transition, unless the two cells are one, and return the new size."""
    rows[np.uint64(size)] = left << 32 | entered
    return size + (left != entered)


@step_kernel
def add_choice(rows: Longs, size: int, cell: int) -> int:
    """Write a choice as the last entry of a group of four, and return the new size."""
    for gap in range(GAPS):
        rows[np.uint64(size + gap)] = _IDLE + gap
    rows[np.uint64(size | 3)] = cell << 32 | cell
    return (size | 3) + 1


@kernel
def _code(rows: Longs, codes: Shorts) -> tuple[int, Longs, Ints]:
    """Number the entries through a hash table, while two bytes suffice.

    Returns how many it has numbered, the distinct ones, and how often each came.
    """
    room = min(len(rows) + GAPS, _CODES)
    bits = min(int(math.log2(room)) + 2, 17)
    slots, entries, repeats = np.full(1 << bits, _CODES, np.uint16), np.empty(room, np.int64), np.zeros(room, np.int32)
    shift, mask, used = np.uint64(64 - bits), np.uint64(len(slots) - 1), GAPS
    for gap in range(GAPS):  # their slots lie far apart
        slots[np.uint64(_IDLE + gap) * np.uint64(0x9E3779B97F4A7C15) >> shift], entries[gap] = gap, _IDLE + gap
    for place in range(len(rows)):
        row = rows[place]
        slot = np.uint64(row) * np.uint64(0x9E3779B97F4A7C15) >> shift
        while slots[slot] == _CODES or entries[slots[slot]] != row:
            if slots[slot] != _CODES:
                slot = slot + np.uint64(1) & mask
            elif used < room:
                slots[slot], entries[used] = used, row
                used += 1
            else:
                for undone in range(place & ~3, place):
                    repeats[codes[undone]] -= 1
                return place & ~3, entries, repeats
        code = codes[place] = slots[slot]
        repeats[code] += 1
    return len(rows), entries[:used], repeats


@kernel
def _count(entries: Longs, repeats: Ints, places: Shorts, known: int, counts: Ints) -> tuple[Shorts, int]:
    """Add distinct entries to the census. Returns them as a `Chunk.table`, and the number of places known."""
    table, (cells, held, chosen) = np.empty((len(entries), 3), np.uint16), (counts[0], counts[1], counts[2])
    for row, entry in enumerate(entries):
        for column, cell in enumerate((entry >> 32, entry & 0xFFFFFFFF)):
            if cell < OUTSIDE and places[cell] == 0 and known < _PLACES:
                places[cell], cells[known] = known, cell
                known += 1
            table[row, column] = places[cell] if cell < OUTSIDE else 0
        left, entered = table[row, 0], table[row, 1]
        table[row, 2] = left == entered != 0
        held[left] -= repeats[row]
        held[entered] += repeats[row]
        chosen[entered] += repeats[row] * table[row, 2]
    return table, known
