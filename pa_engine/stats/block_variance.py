"""How much wider an interval must be because edges come in bursts.

A stretch of the history is cut into 40 blocks, and the variance of a sum is estimated from the slowest
cosine waves in the block sums. With all 39 waves that is the batch-means estimate. A short stretch has
blocks shorter than a burst, so it keeps only its slowest waves, and Student's t allows for how few they are.
"""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from pa_engine.runtime.kernels import Floats, kernel, summing_kernel

BLOCKS = 40
EDGES_PER_WAVE = 1000
_FEWEST_WAVES = 4

MODEL_CUTOFF = float(ndtri(0.975) ** 2)
"""The squared half-width of a 95% interval, in standard errors, if the steps are independent."""

_T_SQUARED = stdtrit(np.arange(1, BLOCKS), 0.975) ** 2
_WAVES = np.cos(np.pi * np.outer(np.arange(1, BLOCKS), np.arange(BLOCKS) + 0.5) / BLOCKS)


@kernel
def block_start(start: int, stop: int, block: int, blocks: int) -> int:
    """The first edge of one of `blocks` equal blocks."""
    return start + (stop - start) * block // blocks


@kernel
def waves_of(edges: int) -> int:
    """How many waves a stretch of so many edges keeps, which are the degrees of freedom of its variance."""
    return min(max(edges // EDGES_PER_WAVE, _FEWEST_WAVES), BLOCKS - 1)


@summing_kernel
def bursty_cutoff(sums: Floats, edges: int, model_variance: float) -> float:
    """`MODEL_CUTOFF`, raised as far as these block sums vary more than `model_variance` allows."""
    if not model_variance > 0:
        return MODEL_CUTOFF
    mean = sums.sum() / edges
    centred = np.empty(BLOCKS)
    for block in range(BLOCKS):
        length = block_start(0, edges, block + 1, BLOCKS) - block_start(0, edges, block, BLOCKS)
        centred[block] = sums[block] - mean * length
    waves = waves_of(edges)
    power = 0.0
    for wave in range(waves):
        amplitude = 0.0
        for block in range(BLOCKS):
            amplitude += _WAVES[wave, block] * centred[block]
        power += amplitude * amplitude
    return max(MODEL_CUTOFF, float(_T_SQUARED[waves - 1]) * 2 * power / waves / model_variance)


def half_width(block_errors: Floats, edges: int, variance: float) -> float:
    """Half the interval of an estimate whose error is the sum of `block_errors`, and has at least this variance."""
    return math.sqrt(bursty_cutoff(block_errors.copy(), edges, float(variance)) * max(variance, 0.0))
