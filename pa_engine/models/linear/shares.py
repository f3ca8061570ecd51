"""The scenario probabilities of each stretch of a history, with their intervals."""

import numpy as np

from pa_engine.runtime.kernels import Bytes, Floats, Longs, kernel
from pa_engine.stats.block_variance import BLOCKS, MODEL_CUTOFF, block_start, bursty_cutoff


def fit_shares(scenarios: Bytes, bounds: Longs) -> Floats:
    """An array by scenario, by (value, low, high, model_low, model_high) and by stretch.

    A stretch without a step gets NaN.
    """
    values = np.full((5, 5, len(bounds) - 1), np.nan)
    _fit_stretches(scenarios, bounds, values)
    return values


@kernel
def _fit_stretches(scenarios: Bytes, bounds: Longs, values: Floats) -> None:
    counts = np.empty((5, BLOCKS))
    for stretch in range(len(bounds) - 1):
        start, stop = max(bounds[stretch], 1), bounds[stretch + 1]
        steps = stop - start
        if steps <= 0:
            continue
        for block in range(BLOCKS):
            part = scenarios[block_start(start, stop, block, BLOCKS) : block_start(start, stop, block + 1, BLOCKS)]
            for scenario in range(5):
                count = 0
                for i in range(len(part)):
                    count += part[i] == scenario
                counts[scenario, block] = count
        for scenario in range(5):
            total = counts[scenario].sum()
            cutoff = bursty_cutoff(counts[scenario], steps, total * (1 - total / steps))
            values[scenario, 0, stretch] = total / steps
            for row, level in ((1, cutoff), (3, MODEL_CUTOFF)):
                values[scenario, row, stretch] = wilson_low(total, steps, level)
                values[scenario, row + 1, stretch] = 1 - wilson_low(steps - total, steps, level)


@kernel
def wilson_low(count: float, steps: int, cutoff: float) -> float:
    """Wilson's lower limit. The continuity correction keeps its coverage for very rare scenarios."""
    if count == 0:
        return 0.0
    count -= 0.5
    spread = (cutoff * (count * (1 - count / steps) + cutoff / 4)) ** 0.5
    return float((count + cutoff / 2 - spread) / (steps + cutoff))
