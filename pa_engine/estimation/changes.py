"""Change points in δ: any number, with no tuning, whatever the window size.

A stretch is cut into blocks, and the blocks' score sums are scanned for the run of blocks that differs most
from the rest, which also catches a change that is later undone. Permuting the blocks calibrates the scan, so
bursts shorter than a block raise no alarm. A stretch that fails is split at the best edge, and each part is
tested in turn. Last, each change is placed and tested again between its neighbours.
"""

from functools import cache

import numpy as np

from pa_engine.estimation.bursts import EDGES_PER_WAVE
from pa_engine.estimation.history import history_of
from pa_engine.estimation.offset import fit_offsets, mean_degree, score_blocks, score_term
from pa_engine.kernels import Floats, Ints, Longs, kernel, summing_kernel
from pa_engine.network import Network
from pa_engine.period import Period, whole
from pa_engine.sides import Side
from pa_engine.workers import both_sides

_MOST_BLOCKS, _FEWEST_BLOCKS = 100, 12
_SHORTEST_BLOCK = 400
_PERMUTATIONS = 999
_LEVEL = 0.02
_TRIM = 0.02

FEWEST_EDGES = _FEWEST_BLOCKS * _SHORTEST_BLOCK
"""In a shorter history a change cannot be told from a burst, and none is looked for."""


def find_change_points(network: Network, period: Period | None = None) -> dict[Side, list[int]]:
    """For each side, the first edge after each change in δ, counted from 0.

    Raises:
        InputError: If the order of the edges is unknown.
    """
    network.require_history("Finding change points")
    history, (start, stop) = history_of(network), period or whole(network)
    return both_sides(lambda side: _segment(history.degrees[side], history.nodes, start, stop), stop - start)


def _segment(degrees: Ints, nodes: Ints, start: int, stop: int) -> list[int]:
    @cache
    def change_in(first: int, last: int) -> int | None:
        return _change_in(degrees, nodes, first, last)

    def split(first: int, last: int) -> list[int]:
        change = change_in(first, last)
        return [] if change is None else [*split(first, change), change, *split(change, last)]

    bounds, place = [start, *split(start, stop), stop], 1
    while place < len(bounds) - 1:
        change = change_in(bounds[place - 1], bounds[place + 1])
        if change is None:
            del bounds[place]
        else:
            bounds[place] = change
            place += 1
    return bounds[1:-1]


def _change_in(degrees: Ints, nodes: Ints, start: int, stop: int) -> int | None:
    """The best place to split a stretch, if δ is not steady in it."""
    if stop - start < FEWEST_EDGES:
        return None
    blocks = min(max((stop - start) // EDGES_PER_WAVE, _FEWEST_BLOCKS), _MOST_BLOCKS)
    delta = fit_offsets(degrees, nodes, np.array([start, stop]))[0][0, 0]
    if np.isnan(delta):
        return None
    start = max(start, 1)
    scale = mean_degree(nodes, start, stop)
    share = 1.0 if np.isinf(delta) else delta / (delta + scale)
    sums = np.empty((3, blocks))
    score_blocks(degrees, nodes, start, stop, scale, share, sums)
    score, squares = sums[0].sum(), sums[2].sum()
    # At δ = 0 or ∞ the scores do not sum to 0, so each gives up its part of the total.
    if not _unusual(sums[0] - score * sums[2] / squares, sums[2] / squares, _permutations(blocks)):
        return None
    return _best_split(degrees, nodes, start, stop, scale, share, score, squares) or None


@cache
def _permutations(blocks: int) -> Longs:
    return np.random.default_rng(0).permuted(np.tile(np.arange(blocks), (_PERMUTATIONS, 1)), axis=1)


@kernel
def _unusual(scores: Floats, weights: Floats, permutations: Longs) -> bool:
    observed = _scan(scores, weights, np.arange(len(scores))) * (1 - 1e-9)
    as_large = 1
    for order in permutations:
        as_large += _scan(scores, weights, order) >= observed
        if as_large > _LEVEL * (len(permutations) + 1):
            return False
    return True


@summing_kernel
def _scan(scores: Floats, weights: Floats, order: Longs) -> float:
    """The largest standardised squared score of any run of blocks, with the blocks in this order."""
    size = len(order) + 1
    score, weight, best = np.zeros(size), np.zeros(size), np.zeros(size)
    for i in range(len(order)):
        score[i + 1], weight[i + 1] = score[i] + scores[order[i]], weight[i] + weights[order[i]]
    for stop in range(1, size):
        score_at, weight_at = score[stop], weight[stop]
        for start in range(stop):
            best[start] = max(best[start], _standardised(score_at - score[start], weight_at - weight[start]))
    return float(best.max())


@kernel
def _standardised(score: float, weight: float) -> float:
    return score * score / (weight * (1 - weight)) if (weight >= _TRIM) & (weight <= 1 - _TRIM) else 0.0


@kernel
def _best_split(
    degrees: Ints,
    nodes: Ints,
    start: int,
    stop: int,
    scale: float,
    share: float,
    total: float,
    squares: float,
) -> int:
    """The edge before which the running score is furthest from 0; 0 if every split leaves too little."""
    score = weight = best = 0.0
    place, per_square = 0, 1 / squares
    for edge in range(start, stop - 1):
        term = score_term(float(degrees[edge]), float(edge), float(nodes[edge]), scale, share)[0]
        score += term
        weight += term * term * per_square
        value = _standardised(score - total * weight, weight)
        if value > best:
            best, place = value, edge + 1
    return place
