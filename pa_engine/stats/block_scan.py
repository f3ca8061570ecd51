"""Whether some run of blocks differs from the rest by more than the blocks differ among themselves.

Each block has a score and a weight. The scores sum to 0, and the weights to 1.
"""

from functools import cache

import numpy as np
from scipy.special import stdtrit

from pa_engine.runtime.kernels import Floats, Longs, kernel, summing_kernel

FEWEST_PERMUTED = 12
"""Fewer blocks have too few orders for a permutation test at this level."""
FEWEST_BLOCKS = 3

_LEVEL = 0.02
_PERMUTATIONS, _ENOUGH_IF_NONE = 999, 150
_TRIM = 0.02


def run_stands_out(scores: Floats, weights: Floats, variance: float) -> bool:
    """Test at 2%, by permutation or, with too few blocks for that, by Student's t.

    `variance` is the least that a score of weight 1 can have.
    """
    if len(scores) >= FEWEST_PERMUTED:
        return _beats_permutations(scores, weights, _permutations(len(scores)))
    scores, weights = scores[weights > 0], weights[weights > 0]
    if (blocks := len(scores)) < FEWEST_BLOCKS:
        return False
    explained, runs = scan(scores, weights), blocks * (blocks - 1) / 2
    noise = max(((scores**2 / weights).sum() - explained) / (blocks - 2), variance)
    return bool(explained > noise * stdtrit(blocks - 2, _LEVEL / 2 / runs) ** 2)


@summing_kernel
def scan(scores: Floats, weights: Floats) -> float:
    """The largest standardised squared score of any run of blocks."""
    size = len(scores) + 1
    score, weight, best = np.zeros(size), np.zeros(size), np.zeros(size)
    for i in range(len(scores)):
        score[i + 1], weight[i + 1] = score[i] + scores[i], weight[i] + weights[i]
    for stop in range(1, size):
        score_at, weight_at = score[stop], weight[stop]
        for start in range(stop):
            best[start] = max(best[start], _standardised(score_at - score[start], weight_at - weight[start]))
    for start in range(size):
        best[0] = max(best[0], best[start])
    return float(best[0])


@kernel
def best_split(scores: Floats, weights: Floats, score: float, weight: float) -> int:
    """After how many blocks the standardised running score is largest, counting on from `score` and `weight`.

    It is 0 if every split leaves too little on one side.
    """
    best, place = 0.0, 0
    for block in range(len(scores)):
        score, weight = score + scores[block], weight + weights[block]
        if _standardised(score, weight) > best:
            best, place = _standardised(score, weight), block + 1
    return place


@kernel
def _standardised(score: float, weight: float) -> float:
    return score * score / (weight * (1 - weight)) if (weight >= _TRIM) & (weight <= 1 - _TRIM) else 0.0


@cache
def _permutations(blocks: int) -> Longs:
    return np.random.default_rng(0).permuted(np.tile(np.arange(blocks), (_PERMUTATIONS, 1)), axis=1)


@kernel
def _beats_permutations(scores: Floats, weights: Floats, permutations: Longs) -> bool:
    """Whether at most `_LEVEL` of the blocks' orders, their own included, scan as high as their own."""
    observed, as_large = scan(scores, weights) * (1 - 1e-9), 1
    if observed == 0:
        return False
    score, weight = np.zeros(2 * len(scores)), np.zeros(2 * len(scores))
    for row in range(len(permutations)):
        as_large += _reaches(scores, weights, permutations[row], observed, score, weight)
        if as_large > _LEVEL * (len(permutations) + 1):
            return False
        if row + 1 == _ENOUGH_IF_NONE and as_large == 1:
            break
    return True


@summing_kernel
def _reaches(scores: Floats, weights: Floats, order: Longs, level: float, score: Floats, weight: Floats) -> bool:
    """Whether `scan` is at least `level` with the blocks in this order. `score` and `weight` are room to work in.

    A run scans as high as all that lies outside it, so the blocks are put on a circle, and only runs of up to half
    the weight count. They are tried from the shortest on, until even the running score's whole range is too little.
    """
    blocks, summed, weighed, lowest, highest = len(order), 0.0, 0.0, 0.0, 0.0
    for i in range(blocks):
        score[i], score[i + blocks], weight[i], weight[i + blocks] = summed, summed, weighed, weighed + 1
        summed, weighed = summed + scores[np.uint32(order[i])], weighed + weights[np.uint32(order[i])]
        lowest, highest = min(lowest, summed), max(highest, summed)
    heaviest = 0.5 + 1e-9 - np.sqrt(max(0.25 - (highest - lowest) ** 2 / level, 0.0))
    for length in range(1, blocks):
        ahead, weight_ahead, light, reaching = score[length:], weight[length:], 0, 0
        for i in range(blocks):
            run, part = ahead[i] - score[i], weight_ahead[i] - weight[i]
            light += part <= heaviest
            reaching += (part >= _TRIM) & (part <= heaviest) & (run * run >= level * part * (1 - part))
        if reaching > 0 or light == 0:
            return reaching > 0
    return False
