"""How many nodes have each degree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel

_DENSE = 4096


@dataclass(frozen=True, eq=False)
class DegreeTable:
    """The degrees that occur on one side, climbing, and how many nodes have each."""

    degrees: Longs
    counts: Longs

    @classmethod
    def of(cls, degrees: NDArray[Any]) -> DegreeTable:
        """The table of one degree a node."""
        counts, large = _tally(degrees.astype(np.int32, copy=False))
        small = np.flatnonzero(counts)
        large, large_counts = np.unique(large, return_counts=True)
        return cls(np.concatenate([small, large]), np.concatenate([counts[small], large_counts]))

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return int(self.counts.sum())

    @property
    def edges(self) -> int:
        """The number of edges."""
        return int(self.counts @ self.degrees)

    def at_least(self, degrees: ArrayLike) -> Longs:
        """How many nodes have at least each of these degrees."""
        tail = np.append(np.cumsum(self.counts[::-1])[::-1], 0)
        counts: Longs = tail[np.searchsorted(self.degrees, np.asarray(degrees))]
        return counts

    def tail(self, degrees: ArrayLike) -> Floats:
        """The share of nodes that have at least each of these degrees."""
        return self.at_least(degrees) / self.nodes

    def largest(self, rank: int = 1) -> int:
        """The `rank`-th largest degree; 0 if there are fewer nodes."""
        place = int(np.searchsorted(np.cumsum(self.counts[::-1]), rank))
        return int(self.degrees[-1 - place]) if place < len(self.degrees) else 0

    def top_share(self, nodes: int) -> float:
        """The share of all edges that the `nodes` nodes of highest degree hold."""
        taken = np.diff(np.minimum(np.cumsum(self.counts[::-1]), nodes), prepend=0)
        return float(taken @ self.degrees[::-1]) / self.edges


@kernel
def _tally(degrees: Ints) -> tuple[Longs, Longs]:
    """The count of each small degree, and the large degrees themselves."""
    counts = np.zeros(_DENSE + 1, np.int64)
    for node in range(len(degrees)):
        counts[np.uint32(min(degrees[node], _DENSE))] += 1
    large, found = np.empty(counts[_DENSE], np.int64), 0
    for degree in degrees:
        if found == len(large):
            break
        if degree >= _DENSE:
            large[found] = degree
            found += 1
    return counts[:_DENSE], large
