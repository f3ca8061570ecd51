"""Moments: sets of edges with no known order among them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Floats, Ints, Longs, Mask, kernel

_SHUFFLE_SEED = 0
_FEW_EDGES = 48  # up to here, sorting by insertion is quicker than a call of numpy's


def changes(values: NDArray[Any]) -> Mask:
    """Which values differ from the one before. The first does."""
    begins = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def name_ranks(labels: pd.Index[Any]) -> Ints:
    """For each node, a number that sorts as its name does."""
    if labels.dtype.kind == "i" and len(labels) and 0 <= labels.min() <= labels.max() < 2**31:
        return labels.to_numpy().astype(np.int32)
    ranks = np.empty(len(labels), np.int32)
    ranks[labels.argsort()] = np.arange(len(labels))
    return ranks


def order_within_moments(sources: Ints, targets: Ints, times: NDArray[Any], ranks: Ints) -> Longs:
    """An order of the edges that owes nothing to the present one: within each time by name, and then shuffled."""
    pairs, rows = ranks[sources].astype(np.int64) << 32 | ranks[targets], np.arange(len(times))
    bounds = np.append(np.flatnonzero(changes(times)), len(times))
    for moment in np.flatnonzero(np.diff(bounds) > _FEW_EDGES):
        start, stop = bounds[moment : moment + 2]
        rows[start:stop] = start + np.argsort(pairs[start:stop])
    _sort_and_shuffle(rows, pairs, bounds, np.random.default_rng(_SHUFFLE_SEED).random(len(rows)))
    return rows


@kernel
def _sort_and_shuffle(rows: Longs, pairs: Longs, bounds: Longs, uniform: Floats) -> None:
    """Sort the rows of each small moment by `pairs`. Then give every moment Fisher and Yates's shuffle."""
    for moment in range(len(bounds) - 1):
        start, stop = bounds[moment], bounds[moment + 1]
        for edge in range(start + 1, stop if stop - start <= _FEW_EDGES else start):
            place = edge
            while place > start and pairs[rows[place - 1]] > pairs[edge]:
                rows[place] = rows[place - 1]
                place -= 1
            rows[place] = edge
        for edge in range(start + 1, stop):
            other = start + int(uniform[edge] * (edge - start + 1))
            rows[edge], rows[other] = rows[other], rows[edge]


@kernel
def continues_arrival(sources: Ints, targets: Ints) -> Mask:
    """For each edge, whether it is one more of the first consecutive edges of a newcomer."""
    continues, nodes, first, second = np.zeros(len(sources), np.bool_), 0, -1, -1
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        first, second = (first if first in (source, target) else -1), (second if second in (source, target) else -1)
        continues[edge] = max(first, second) >= 0
        if not continues[edge]:
            first, second = (source if source >= nodes else -1), (target if target >= nodes else -1)
        nodes = max(nodes, source + 1, target + 1)
    return continues
