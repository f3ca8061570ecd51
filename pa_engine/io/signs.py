"""Patterns in the edges that betray a kind of network. Each is cheap to rule out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.network.moments import changes
from pa_engine.network.numbering import count_ends
from pa_engine.runtime.kernels import Ints, Longs, kernel

MANY_NODES = 10  # among fewer, any pattern can be chance
_AT_ONE_TIME = 0.98
_REVERSED_BY_CHANCE = 50
_FIRST_EDGES = 20_000
_MIRRORED = 0.85  # of the ratings on Bitcoin OTC 79% are returned, and of mail or messages fewer
_MIRRORED_AT_ONCE = 0.6  # where times are fine, a reply rarely has the time of its message


class Mirrors(NamedTuple):
    """The rows that only repeat an earlier edge in reverse, and how many edges have no reverse."""

    rows: Longs
    missing: int


@dataclass(frozen=True)
class Signs:
    """The edges in the file's order, with ends in `range(nodes)`, and their times if they have any."""

    sources: Ints
    targets: Ints
    times: NDArray[Any] | None
    nodes: int

    @cached_property
    def sent(self) -> Ints:
        return count_ends(self.sources, self.nodes)

    @cached_property
    def received(self) -> Ints:
        return count_ends(self.targets, self.nodes)

    @cached_property
    def column_sizes(self) -> tuple[int, int, int]:
        """How many names stand among the sources, among the targets, and among both."""
        sends, receives = self.sent > 0, self.received > 0
        return int(np.count_nonzero(sends)), int(np.count_nonzero(receives)), int(np.count_nonzero(sends & receives))

    @cached_property
    def mirrors(self) -> Mirrors | None:
        """The edges that are written both ways at one time, if most are."""
        edges = len(self.sources)
        if np.abs(self.sent - self.received).sum() > 2 * (1 - _MIRRORED_AT_ONCE) * edges:
            return None
        # A sample of the pairs, each with all its edges, spares the sorting where nodes send as much as they receive.
        stride = 1 << (edges // _FIRST_EDGES).bit_length()
        sample = np.flatnonzero((self.sources + self.targets) & (stride - 1) == 1)
        if len(sample) and not self._mirrors_among(sample):
            return None
        return self._mirrors_among(np.arange(edges))

    def _mirrors_among(self, rows: Longs) -> Mirrors | None:
        """The same among these rows. A pair counts once at each time, so that one gap in a busy pair is just one."""
        ends = self.sources[rows], self.targets[rows]
        keys = [_pairs(np.minimum(*ends), np.maximum(*ends))] + ([] if self.times is None else [self.times[rows]])
        order = np.lexsort(keys)
        starts = np.logical_or.reduce([changes(key[order]) for key in keys])
        group, firsts, way = np.cumsum(starts) - 1, np.flatnonzero(starts), np.sign(ends[0] - ends[1])[order]
        lead, loops = np.bincount(group, way), way == 0
        even, uneven = 2 * np.count_nonzero(lead[~loops[firsts]] == 0), np.count_nonzero(lead)
        fine = self.times is not None and len(pd.unique(keys[1])) > len(firsts) / 2
        if not even or even / (even + uneven) < (_MIRRORED_AT_ONCE if fine else _MIRRORED):
            return None
        # A row is a mirror if its direction was behind so far.
        so_far = np.cumsum(way) - way
        mirror = way * (so_far - so_far[firsts][group]) < 0
        # A loop is its own reverse, so some programs write it twice and others once.
        if not (np.bincount(group[loops]) % 2).any():
            mirror[np.flatnonzero(loops)[1::2]] = True
        return Mirrors(rows[order[mirror]], int(np.abs(lead).sum()))

    @cached_property
    def sources_cite(self) -> bool:
        """Whether nearly every source has all its edges at one time, and most have several."""
        return self._arrive_whole(self.sources, self.sent)

    @cached_property
    def targets_cite(self) -> bool:
        """The same of the targets."""
        return self._arrive_whole(self.targets, self.received)

    def _arrive_whole(self, ends: Ints, degrees: Ints) -> bool:
        count = np.count_nonzero(degrees)
        if self.times is None or count < MANY_NODES or np.count_nonzero(degrees > 1) <= count / 2:
            return False
        ticks = self.times.view(np.int64)
        if _many_return(ends, ticks, self.nodes, int((1 - _AT_ONE_TIME) * count)):
            return False
        # Where nearly all edges share one time, every node of any network has just that one.
        return bool(np.mean(ticks == np.partition(ticks, len(ticks) // 2)[len(ticks) // 2]) < 0.9)

    @cached_property
    def reversals(self) -> tuple[int, float]:
        """How many distinct pairs also stand reversed, and how many would by chance."""
        return _reversals(self.sources, self.targets, self.nodes)

    @property
    def never_reversed(self) -> bool:
        """Whether no pair stands reversed, though chance would reverse many."""
        # With repeats counted, chance comes out higher, and takes no sorting.
        if _chance(self.sent, self.received) < _REVERSED_BY_CHANCE / 5:
            return False
        if _reversals(self.sources[:_FIRST_EDGES], self.targets[:_FIRST_EDGES], self.nodes)[0]:
            return False
        return self.reversals[0] == 0 and self.reversals[1] >= _REVERSED_BY_CHANCE

    @property
    def disjoint(self) -> bool:
        """Whether no name is in both columns, and each has many."""
        *sizes, both = self.column_sizes
        return both == 0 and min(sizes) >= MANY_NODES

    @property
    def nested(self) -> bool:
        """Whether one column's names are a part of the other's, and pairs are reversed about as by chance."""
        *sizes, both = self.column_sizes
        if not 2 * MANY_NODES <= both == min(sizes) < max(sizes):
            return False
        found, chance = self.reversals
        return bool(found <= 2 * chance + 6 * np.sqrt(chance) + 2)


@kernel
def _many_return(ends: Ints, ticks: Longs, nodes: int, few: int) -> bool:
    """Whether more than `few` nodes are an end at several times."""
    first, times_seen, returning = np.empty(nodes, np.int64), np.zeros(nodes, np.uint8), 0
    for edge in range(len(ends)):
        node = ends[edge]
        if times_seen[node] == 0:
            first[node], times_seen[node] = ticks[edge], 1
        elif times_seen[node] == 1 and first[node] != ticks[edge]:
            times_seen[node] = 2
            returning += 1
            if returning > few:
                return True
    return False


def _pairs(first: Ints, second: Ints) -> Longs:
    return first.astype(np.int64) << 32 | second


def _chance(sent: Ints, received: Ints) -> float:
    return float(np.einsum("n,n", sent, received, dtype=float) / max(sent.sum(), 1)) ** 2  # `dot` wakes BLAS's threads


def _reversals(sources: Ints, targets: Ints, nodes: int) -> tuple[int, float]:
    pairs = np.sort(_pairs(sources, targets)[sources != targets])
    pairs = pairs[changes(pairs)]
    ends = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
    unordered = np.sort(_pairs(np.minimum(*ends), np.maximum(*ends)))
    return 2 * int(np.count_nonzero(~changes(unordered))), _chance(*(count_ends(end, nodes) for end in ends))
