"""Intervals for the snapshot estimator, from the fits of networks simulated at its estimates.

In small networks the estimator is biased and skewed, and plain percentiles then cover as little as 75%. Each limit
is the wider of two that correct for bias: Efron's bias-corrected percentile, and the refits' quantile reflected
about the estimate on the square-root scale, counted from δ's floor.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from pa_engine.models.fit import Fit
from pa_engine.models.linear.parameters import SCENARIOS
from pa_engine.models.linear.shares import wilson_low
from pa_engine.network import delta_name
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import MODEL_CUTOFF

_FEWEST_REFITS = 39  # fewer cannot show a tail of 2.5%


def with_bootstrap(fit: Fit, refits: Sequence[Fit], edges: int) -> Fit:
    """`fit` with 95% intervals, which hold only under the model. Too few refits give none."""
    estimates, floors = dict(fit.estimates), {delta_name(side): floor for side, floor in fit.floors.items()}
    for name, estimate in fit.estimates.items():
        values = np.sort([refit[name].value for refit in refits if not math.isnan(refit[name].value)])
        if len(values) < _FEWEST_REFITS or not estimate.known:
            continue
        value, floor = estimate.value, floors.get(name, 0)
        low, high = (pick(_limits(value + floor, values + floor, s)) - floor for pick, s in ((min, -1), (max, 1)))
        if name in SCENARIOS:  # a snapshot cannot know a share better than the history would
            low = min(low, wilson_low(max(value * edges, 0.5), edges, MODEL_CUTOFF))
            high = min(max(high, 1 - wilson_low(max((1 - value) * edges, 0.5), edges, MODEL_CUTOFF)), 1.0)
        estimates[name] = replace(estimate, low=low, high=high, model_low=low, model_high=high)
    return replace(fit, estimates=estimates)


def _limits(value: float, values: Floats, sign: int) -> list[float]:
    """Candidates for the lower (-1) or the upper (1) limit. `values` are sorted."""

    def quantile(share: float) -> float:
        return float(values[min(max(round(share * (len(values) + 1)), 1), len(values)) - 1])

    # Refits that equal the estimate, as at δ = 0, count on the side that widens the interval.
    below = np.searchsorted(values, value, side="right" if sign > 0 else "left")
    bias = ndtri((below + 0.5) / (len(values) + 1))
    candidates = [value, quantile(ndtr(2 * bias + sign * math.sqrt(MODEL_CUTOFF)))]
    opposite = quantile(0.5 - sign * 0.475)
    if math.isfinite(value + opposite):
        candidates.append(max(2 * math.sqrt(value) - math.sqrt(opposite), 0.0) ** 2)
    return candidates
