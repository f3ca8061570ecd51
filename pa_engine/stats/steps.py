"""Steps in the level of a long series of block sums, however many there are, and variation that is left unexplained."""

import numpy as np
from scipy.special import chdtri, stdtrit

from pa_engine.runtime.kernels import Floats, Longs, kernel

_NARROWEST, _FEWEST_BLOCKS = 6, 24
_LEVEL = 0.002
_BLOCKS_PER_FREEDOM = 4  # a variance that allows for correlation is about as uncertain as one of a quarter as many


def find_steps(sums: Floats, variances: Floats, lengths: Longs) -> Longs:
    """The blocks at which the level of `sums` steps. `variances` are the least that the sums can have.

    At each place, the 6, 12, 24, … blocks before it are compared with as many after it. The yardstick is the noise
    about the steps found, which allows for correlation between neighbours. It starts at its least, and rises until
    the steps stand. So real steps, which leave little noise, all stay, while those that bursts make melt away.
    """
    if (blocks := len(sums)) < _FEWEST_BLOCKS:
        return np.zeros(0, np.int64)
    cutoff = float(stdtrit(blocks / _BLOCKS_PER_FREEDOM, _LEVEL / 4 / blocks)) ** 2
    noise = 1.0
    while len(steps := _peaks(sums, variances, cutoff * noise)):
        if (left := _noise_about(sums, lengths, steps) / variances.sum()) <= noise:
            break
        noise = 1.05 * left
    return steps


def overdispersed(deviations: Floats, variances: Floats, level: float) -> bool:
    """Whether independent sums with these variances would deviate so much with less than this probability."""
    if not (total := variances.sum()) > 0:
        return False
    freedom = total * total / (variances @ variances)  # Satterthwaite's
    return bool(deviations @ deviations / total > chdtri(freedom, level) / freedom)


@kernel
def _peaks(sums: Floats, variances: Floats, cutoff: float) -> Longs:
    """Where the standardised squared contrast is above `cutoff`, and the highest within its own width.

    Narrow contrasts come first, and a wider one counts only where it reaches across no step.
    """
    blocks, width = len(sums), _NARROWEST
    summed, varied = np.zeros(blocks + 1), np.zeros(blocks + 1)
    for i in range(blocks):
        summed[i + 1], varied[i + 1] = summed[i] + sums[i], varied[i] + variances[i]
    steps, found, is_step = np.empty(blocks, np.int64), 0, np.zeros(blocks + 1, np.bool_)
    while 2 * width <= blocks:
        best, place, latest = cutoff, -1, -blocks
        for i in range(width):
            latest = i if is_step[i] else latest
        for i in range(blocks + 1):
            if i + width - 1 <= blocks and is_step[i + width - 1]:
                latest = i + width - 1
            if place >= 0 and (i - place >= width or i == blocks):
                is_step[place], best, place = True, cutoff, -1
            if width <= i <= blocks - width and latest <= i - width:
                contrast = summed[i + width] - 2 * summed[i] + summed[i - width]
                variance = varied[i + width] - varied[i - width]
                if variance > 0 and contrast * contrast > best * variance:
                    best, place = contrast * contrast / variance, i
        width *= 2
    for i in range(blocks):
        steps[found] = i
        found += is_step[i]
    return steps[:found]


@kernel
def _noise_about(sums: Floats, lengths: Longs, steps: Longs) -> float:
    """The variance of the total of `sums`, judged by how they vary between the steps, as a first-order process."""
    squares = products = 0.0
    for stretch in range(len(steps) + 1):
        start, stop = steps[stretch - 1] if stretch else 0, steps[stretch] if stretch < len(steps) else len(sums)
        level, before = sums[start:stop].sum() / lengths[start:stop].sum(), 0.0
        for i in range(start, stop):
            deviation = sums[i] - level * lengths[i]
            squares, products, before = squares + deviation * deviation, products + deviation * before, deviation
    if squares == 0:
        return 0.0
    # Each level that is fitted takes one block's variance out of the squares, and one out of the products.
    fitted = (len(steps) + 1) / len(sums)
    correlation = min(max(products / squares + fitted, 0.0), 0.9)
    return squares / (1 - fitted) * (1 + correlation) / (1 - correlation)
