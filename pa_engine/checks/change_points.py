"""Change points in δ: any number, with no tuning, whatever the window size.

A stretch is cut into blocks, and the blocks' score sums are scanned for the run of blocks that differs most
from the rest, which also catches a change that is later undone. Permuting the blocks calibrates the scan, so
bursts shorter than a block raise no alarm. A stretch that fails is split at the best edge, and each part is
tested in turn. Last, each change is placed and tested again between its neighbours.
"""

from functools import cache, partial
from itertools import pairwise

import numpy as np

from pa_engine.models import history_of
from pa_engine.models.linear.offset import mean_degree, rough_share, score_blocks, score_term
from pa_engine.network import Network, Period, Side, whole
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel, summing_kernel
from pa_engine.runtime.workers import for_each_side
from pa_engine.stats.block_variance import EDGES_PER_WAVE, block_start

_MOST_BLOCKS, _FEWEST_BLOCKS = 100, 12
_SHORTEST_BLOCK = 400
_PERMUTATIONS, _ENOUGH_IF_NONE = 999, 150
_LEVEL = 0.02
_TRIM = 0.02
_PIECES = 8  # of a block, to narrow down where a change lies

_Stretch = tuple[Ints, Ints, int, int, float, float]  # the first arguments of `score_blocks`

FEWEST_EDGES = _FEWEST_BLOCKS * _SHORTEST_BLOCK
"""In a shorter history a change cannot be told from a burst, and none is looked for."""


def find_change_points(network: Network, period: Period | None = None) -> dict[Side, list[int]]:
    """For each side, the first edge after each change in δ, counted from 0.

    Raises:
        InputError: If the order of the edges is unknown.
    """
    network.require_history("Finding change points")
    history, (start, stop) = history_of(network), period or whole(network)
    return for_each_side(
        lambda side: _segment(history.degrees[side], history.nodes, start, stop), network.sides, stop - start
    )


def _segment(degrees: Ints, nodes: Ints, start: int, stop: int) -> list[int]:
    change_in = cache(partial(_change_in, degrees, nodes))
    splits, stretches = [stop], [(start, stop)]
    while stretches:
        first, last = stretches.pop()
        if (change := change_in(first, last)) is not None:
            splits.append(change)
            stretches += [(first, change), (change, last)]
    changes = [start]
    for following in sorted(splits)[1:]:
        if (change := change_in(changes[-1], following)) is not None:
            changes.append(change)
    if len(changes) == 1:
        return []
    # Inside a broadcast the scores drift while δ stays at 0 or ∞, which is no change.
    bounds = pairwise([max(start, 1), *changes[1:], stop])
    shares = [rough_share(degrees, nodes, a, b, mean_degree(nodes, a, b)) for a, b in bounds]
    return [change for change, (a, b) in zip(changes[1:], pairwise(shares), strict=True) if a != b]


def _change_in(degrees: Ints, nodes: Ints, start: int, stop: int) -> int | None:
    """The best place to split a stretch, if δ is not steady in it."""
    if stop - start < FEWEST_EDGES:
        return None
    blocks = min(max((stop - start) // EDGES_PER_WAVE, _FEWEST_BLOCKS), _MOST_BLOCKS)
    start, sums = max(start, 1), np.empty((3, blocks * _PIECES))
    scale = mean_degree(nodes, start, stop)
    share = rough_share(degrees, nodes, start, stop, scale)
    score_blocks(degrees, nodes, start, stop, scale, share, sums)
    total, _, squares = sums.sum(axis=1).tolist()
    if squares == 0:
        return None
    # At δ = 0 or ∞ the scores do not sum to 0, so the total is subtracted, in proportion to the weights.
    weights = sums[2] / squares
    scores = sums[0] - total * weights
    block_scores, block_weights = (pieces.reshape(blocks, -1).sum(axis=1) for pieces in (scores, weights))
    if not _unusual(block_scores, block_weights, _permutations(blocks)):
        return None
    return _best_split((degrees, nodes, start, stop, scale, share), total, squares, scores, weights) or None


@cache
def _permutations(blocks: int) -> Longs:
    """The blocks' own order, and then random ones."""
    orders = np.tile(np.arange(blocks), (1 + _PERMUTATIONS, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    return orders


@kernel
def _unusual(scores: Floats, weights: Floats, permutations: Longs) -> bool:
    """The permutation test: whether at most `_LEVEL` of the blocks' orders scan as high as their own."""
    observed, as_large = _scan(scores, weights, permutations[0]) * (1 - 1e-9), 0
    for row in range(len(permutations)):
        as_large += _scan(scores, weights, permutations[row]) >= observed
        if as_large > _LEVEL * len(permutations):
            return False
        if row == _ENOUGH_IF_NONE and as_large == 1:
            break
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
    for start in range(size):
        best[0] = max(best[0], best[start])
    return float(best[0])


@kernel
def _standardised(score: float, weight: float) -> float:
    return score * score / (weight * (1 - weight)) if (weight >= _TRIM) & (weight <= 1 - _TRIM) else 0.0


@kernel
def _best_split(stretch: _Stretch, total: float, squares: float, scores: Floats, weights: Floats) -> int:
    """The edge before which the running score is furthest from 0; 0 if every split leaves too little.

    The pieces' `scores` and `weights` give the neighbourhood, which is then gone through edge by edge.
    """
    degrees, nodes, start, stop, scale, share = stretch
    score = weight = best = 0.0
    peak = place = 0
    for piece in range(len(scores)):
        score, weight = score + scores[piece], weight + weights[piece]
        if _standardised(score, weight) > best:
            best, peak = _standardised(score, weight), piece + 1
    first, last = max(peak - _PIECES, 0), min(peak + _PIECES, len(scores))
    score, weight, best = scores[:first].sum(), weights[:first].sum(), 0.0
    for edge in range(block_start(start, stop, first, len(scores)), block_start(start, stop, last, len(scores)) - 1):
        term = score_term(float(degrees[edge]), float(edge), float(nodes[edge]), scale, share)[0]
        score, weight = score + term - total * term * term / squares, weight + term * term / squares
        if _standardised(score, weight) > best:
            best, place = _standardised(score, weight), edge + 1
    return place
