"""Patterns in the edges and their headings that betray a kind of network. Each is cheap to rule out."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pa_engine.io import headings
from pa_engine.network.moments import changes
from pa_engine.network.numbering import count_ends
from pa_engine.runtime.kernels import Ints, Longs, Mask, kernel

MANY_NODES = 10  # among fewer, any pattern can be chance
_AT_ONE_TIME = 0.98
_REVERSED_BY_CHANCE = 50
_FIRST_EDGES = 20_000

_PEOPLE = frozenset(
    "user customer client editor author actor actress person people member student reviewer reader voter developer "  # noqa: SIM905
    "contributor buyer shopper player listener viewer director inventor investor patient woman women".split()
)
_THINGS = frozenset(
    "item movie film product page article paper publication book song track artist album topic forum thread tag "  # noqa: SIM905
    "hashtag group event repo repository project club company firm board course game video venue business "
    "subreddit patent recipe anime asin isbn".split()
)
_MACHINE_MADE = ("", "v", "x", "c", "f", "col", "column", "field", "var")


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
    def mirrors(self) -> Longs | None:
        """If every edge has its reverse at the same time, the later row of each such pair. Otherwise None."""
        if not np.array_equal(self.sent, self.received):
            return None
        there, keys = self._sorted(self.sources < self.targets)
        back, reverse_keys = self._sorted(self.sources > self.targets)
        if len(there) == 0 or not all(map(np.array_equal, keys, reverse_keys)):
            return None
        # A loop is its own reverse, so some programs write it twice and others once.
        loops, keys = self._sorted(self.sources == self.targets)
        doubled = all(np.array_equal(key[::2], key[1::2]) for key in keys)
        return np.append(np.maximum(there, back), loops[1::2] if doubled else loops[:0])

    def _sorted(self, marked: Mask) -> tuple[Longs, list[NDArray[Any]]]:
        """The marked rows by time and pair, whichever way it is written, and those keys."""
        rows = np.flatnonzero(marked)
        ends = self.sources[rows], self.targets[rows]
        keys = [_pairs(np.minimum(*ends), np.maximum(*ends))] + ([] if self.times is None else [self.times[rows]])
        order = np.lexsort(keys)
        return rows[order], [key[order] for key in keys]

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
    return float(np.dot(sent.astype(float), received) / max(sent.sum(), 1)) ** 2


def _reversals(sources: Ints, targets: Ints, nodes: int) -> tuple[int, float]:
    pairs = np.sort(_pairs(sources, targets)[sources != targets])
    pairs = pairs[changes(pairs)]
    ends = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
    unordered = np.sort(_pairs(np.minimum(*ends), np.maximum(*ends)))
    return 2 * int(np.count_nonzero(~changes(unordered))), _chance(*(count_ends(end, nodes) for end in ends))


def name_two_types(first: str, second: str) -> bool:
    """Whether one heading names people and the other things, as user_id and movieId do."""
    return {_types(first), _types(second)} == {(True, False), (False, True)}


def _types(heading: str) -> tuple[bool, bool]:
    words = headings.words(heading)
    words |= {re.sub("(id|name|s)$", "", word) for word in words}
    return bool(words & _PEOPLE), bool(words & _THINGS)


def numbered_stem(first: str, second: str) -> str | None:
    """The "author" of author1 and author2, or of author_a and author_b. None for other headings."""
    one, other = headings.key(first), headings.key(second)
    alike = one[:-1] == other[:-1] and one[-1:] + other[-1:] in ("12", "ab")
    return one[:-1] if alike and one[:-1] not in _MACHINE_MADE else None


def are_usual(first: str, second: str) -> bool:
    """Whether these are known words for columns of nodes, and so no row of data that was taken for a header."""
    known = _PEOPLE | _THINGS | headings.SOURCES | headings.TARGETS | {"id", "name", "node"}
    return all(
        re.fullmatch(r"[A-Za-z_ ]+[12]?", heading)
        and all(word in known or re.sub("(id|name|s)$", "", word) in known for word in headings.words(heading))
        for heading in (first, second)
    )
