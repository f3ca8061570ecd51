"""The order of the edges, and of those that share a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pa_engine.network.graph import Ties
from pa_engine.runtime.kernels import Ints, Longs, kernel

_SHUFFLE_SEED = 0
_GROUPED = 0.95
_NEWEST_FIRST = 0.95  # of the changes in time, the share that must fall


class Ordering(NamedTuple):
    """The rows in time order, and what became of the ties. `how` explains the first and `why` the second."""

    rows: Longs | slice
    ties: Ties
    how: str
    why: str
    newest_first: bool = False


def order_by_time(sources: Ints, targets: Ints, times: NDArray[Any], nodes: int, ties: Ties | None) -> Ordering:
    """Sort by time. Unless `ties` decides, they are shuffled where the file's order tells nothing of them.

    That is where the times are coarse (most edges share theirs with another sender's edge), and the file is
    either not in time order or grouped by node within the ties. Ends lie in `range(nodes)`.
    """
    ticks = times.view(np.int64) if times.dtype.kind == "M" else times
    newest_first = is_newest_first(ticks)
    in_order = not (ticks[1:] > ticks[:-1] if newest_first else ticks[1:] < ticks[:-1]).any()
    rows: Longs | slice = slice(None, None, -1 if newest_first else 1)
    how = "The file is in time order."
    if newest_first:
        how = "The file has the newest first, so it is read from the end."
    if not in_order:
        rows = _stable_order(ticks[rows])
        rows = np.subtract(len(ticks) - 1, rows, out=rows) if newest_first else rows
        how = f"{how if newest_first else 'The file is not in time order.'} The rows were sorted."
    ticks = ticks[rows]
    starts = np.append(True, ticks[1:] != ticks[:-1])
    del ticks

    why = "As asked."
    if ties is None:
        senders = np.ascontiguousarray(sources[rows])
        ties, why = "kept", "The times are fine: most edges share theirs with no other sender's edge."
        if _count_shared(senders, starts) > len(starts) / 2:
            ties, why = "shuffled", "The times are coarse, and the file is not in time order."
            if in_order:
                why = "The times are coarse, and the file is grouped by node within them."
                recipients = np.ascontiguousarray(targets[rows])
                if all(_share_adjacent(ends, starts, nodes) <= _GROUPED for ends in (senders, recipients)):
                    ties, why = "kept", "The times are coarse, but the file is a log in time order."
    if ties == "shuffled":
        rows = np.arange(len(starts))[rows] if isinstance(rows, slice) else rows
        _shuffle_ties(rows, starts, np.random.default_rng(_SHUFFLE_SEED).random(len(rows)))
    return Ordering(rows, ties, how, why, newest_first)


def is_newest_first(times: NDArray[Any]) -> bool:
    """Whether the times fall from row to row, or nearly always do."""
    falls, rises = np.count_nonzero(times[1:] < times[:-1]), np.count_nonzero(times[1:] > times[:-1])
    return bool(falls > _NEWEST_FIRST * (falls + rises))


def _stable_order(ticks: NDArray[Any]) -> Longs:
    """A stable argsort. Where a time and its row fit in one integer, a plain sort is far quicker."""
    bits = len(ticks).bit_length()
    if ticks.dtype.kind != "i" or (int(ticks.max()) - int(ticks.min())).bit_length() + bits > 63:
        return np.argsort(ticks, kind="stable")
    keys: Longs = ticks - ticks.min()
    keys <<= bits
    keys |= np.arange(len(ticks), dtype=np.int32)
    keys.sort()
    keys &= (1 << bits) - 1
    return keys


@kernel
def _count_shared(senders: Ints, starts: NDArray[np.bool_]) -> int:
    """How many edges share their time with another sender's edge."""
    shared, first, mixed = 0, 0, False
    for edge in range(len(senders)):
        if starts[edge]:
            shared += (edge - first) * mixed
            first, mixed = edge, False
        mixed |= senders[edge] != senders[first]
    return shared + (len(senders) - first) * mixed


@kernel
def _share_adjacent(ends: Ints, starts: NDArray[np.bool_], nodes: int) -> float:
    """Among edges that repeat a node within one time, the share that come directly after that node's last edge."""
    last = np.full(nodes, -1, np.int32)
    repeats, adjacent, first = 0, 0, 0
    for edge in range(len(ends)):
        if starts[edge]:
            first = edge
        if last[ends[edge]] >= first:
            repeats += 1
            adjacent += last[ends[edge]] == edge - 1
        last[ends[edge]] = edge
    return adjacent / max(repeats, 1)


@kernel
def _shuffle_ties(rows: Longs, starts: NDArray[np.bool_], uniform: NDArray[np.float64]) -> None:
    """Fisher and Yates's shuffle, within each time."""
    first = 0
    for edge in range(len(rows)):
        if starts[edge]:
            first = edge
        other = first + int(uniform[edge] * (edge - first + 1))
        rows[edge], rows[other] = rows[other], rows[edge]
