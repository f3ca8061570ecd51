"""The order of the edges, and of those that share a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pa_engine.network.graph import Ties
from pa_engine.network.moments import changes
from pa_engine.runtime.kernels import Ints, Longs, kernel

_GROUPED = 0.95
_NEWEST_FIRST = 0.95  # of the changes in time, the share that must fall


class Ordering(NamedTuple):
    """The rows in time order, with ties as the file has them. `how` says what that took."""

    rows: Longs | slice
    how: str
    in_order: bool
    newest_first: bool


class TieRule(NamedTuple):
    """What becomes of the edges that share a time, and why."""

    ties: Ties
    by_moments: bool
    why: str


def order_by_time(times: NDArray[Any]) -> Ordering:
    """Sort by time. A file with the newest first is read from its end."""
    ticks = times.view(np.int64) if times.dtype.kind == "M" else times
    newest_first = is_newest_first(ticks)
    in_order = not (ticks[1:] > ticks[:-1] if newest_first else ticks[1:] < ticks[:-1]).any()
    rows: Longs | slice = slice(None, None, -1) if newest_first else slice(None)
    how = "The file is in time order."
    if newest_first:
        how = "The file has the newest first, so it is read from the end."
    if not in_order:
        rows = _stable_order(ticks[rows])
        rows = np.subtract(len(ticks) - 1, rows, out=rows) if newest_first else rows
        how = f"{how if newest_first else 'The file is not in time order.'} The rows were sorted."
    return Ordering(rows, how, in_order, newest_first)


def directed_ties(sources: Ints, targets: Ints, times: NDArray[Any], nodes: int, *, in_order: bool) -> TieRule:
    """The rule for a directed network, given in time order with ends in `range(nodes)`.

    Coarse times, where most edges share theirs with another sender's edge, go by moments. The rows then keep their
    order, for the sake of runs, only if the file was `in_order` and is not grouped by node within the ties.
    """
    starts = changes(times)
    if _count_shared(sources, starts) <= len(starts) / 2:
        return TieRule("kept", False, "The times are fine: most edges share theirs with no other sender's edge.")
    if not in_order:
        return TieRule("shuffled", True, "The times are coarse, and the file is not in time order.")
    if any(_share_adjacent(ends, starts, nodes) > _GROUPED for ends in (sources, targets)):
        return TieRule("shuffled", True, "The times are coarse, and the file is grouped by node within them.")
    return TieRule("kept", True, "The times are coarse, but the file is a log in time order, so runs follow its rows.")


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
