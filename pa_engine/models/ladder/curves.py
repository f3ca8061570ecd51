"""What a fit says of degree and of recency, with intervals that allow for bursts."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pa_engine.models.ladder.cells import Trait, bin_ranges
from pa_engine.models.ladder.likelihood import BinnedFit
from pa_engine.models.linear.parameters import linear_weight
from pa_engine.network import Period
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import UNKNOWN, Interval, half_width

FEWEST_IN_BIN = 10
"""A bin with fewer choices is left out of the curves."""

_VAGUE = math.log(10)  # and so is one that is not known to within a factor of ten

# Nodes in one bin differ by about 10% in degree, and the busier ones were active more recently. That moves a
# fitted value a little, and tilts a recency curve by (10%)²·log 4 with each bin. The intervals include both,
# or on a large network they would be narrower than the bins allow.
_BINNING, _TILT = 0.03, 0.014


@dataclass(frozen=True)
class DegreeSlope:
    """How far choices follow popularity: the slope of log weight on log degree, averaged over the choices.

    Attributes:
        alone: With degree as the only factor.
        with_recency: Among nodes that were active equally recently.
        left: The share of the slope that is left once recency is counted. NaN unless `alone` is clearly positive.
        with_age: With `left_with_age`, the same among nodes of one age. Where the old are passed over, it is steeper.
    """

    alone: Interval = UNKNOWN
    with_recency: Interval = UNKNOWN
    left: Interval = UNKNOWN
    with_age: Interval = UNKNOWN
    left_with_age: Interval = UNKNOWN


def attachment_curve(fit: BinnedFit, period: Period) -> pd.DataFrame:
    """The weight of each bin of degrees `first` to `last`, on the scale of the `linear` model's.

    The other columns are the bin's middle `degree`, its `choices`, and `weight`, `low` and `high`. In a
    model with recency, degree 0 is left out: it cannot be told apart from never having had an edge.
    """
    bins, chosen = fit.weights.bins["degree"], fit.chosen[fit.weights.slices["degree",]]
    counted = chosen * ((bins > 0) | ("own" not in fit.weights.bins))
    curve = _curve(fit, "degree", counted / max(counted.sum(), 1), counted, _BINNING, period)
    curve.insert(2, "degree", fit.weights.degrees[curve.index])
    curve["linear"] = linear_weight(curve["degree"].to_numpy(), fit.weights.delta)
    curve[["weight", "low", "high"]] = curve[["weight", "low", "high"]].mul(curve["linear"], axis=0)
    return curve.reset_index(drop=True)


def recency_curve(fit: BinnedFit, trait: Trait, period: Period) -> pd.DataFrame:
    """The weight of a node whose last edge lies `first` to `last` steps or moments back, against an idle node's.

    The idle bin, of weight 1, is the one in which nodes that have had such an edge spend the most time.
    """
    part = fit.weights.slices[trait,]
    chosen = fit.chosen[part] * np.isfinite(bin_ranges(trait, fit.weights.bins[trait])[0])
    idle = np.argmax(fit.exposed[part] * (chosen >= FEWEST_IN_BIN))
    curve = _curve(fit, trait, np.eye(len(chosen))[idle], chosen, _TILT * (np.arange(len(chosen)) - idle), period)
    return curve.assign(idle=curve.index == idle).reset_index(drop=True)


def degree_slope(free: BinnedFit, recency: BinnedFit, age: BinnedFit, period: Period) -> DegreeSlope:
    """How steeply the weight grows with degree in each of three fits to the same choices."""
    bins, edges = free.weights.bins["degree"], period.stop - period.start
    chosen = free.chosen[free.weights.slices["degree",]] * (bins > 0)
    logs = np.log(np.maximum(free.weights.degrees, 1))
    if len(np.unique(logs[chosen >= FEWEST_IN_BIN])) < 2:
        return DegreeSlope()
    centred = logs - np.average(logs, weights=chosen)
    contrast = chosen * centred / (chosen @ centred**2)
    linear = contrast @ np.log(linear_weight(free.weights.degrees, free.weights.delta))
    (before,), (errors_before,), (variance_before,) = _contrasts(free, "degree", contrast[None])
    alone = Interval.around(linear + before, half_width(errors_before, edges, variance_before))

    def beside(fit: BinnedFit) -> tuple[Interval, Interval]:
        (after,), (errors,), (variance,) = _contrasts(fit, "degree", contrast[None])
        slope = Interval.around(linear + after, half_width(errors, edges, variance))
        if alone.low <= alone.value / 2:
            return slope, UNKNOWN
        left = slope.value / alone.value
        width = half_width(errors - left * errors_before, edges, variance) / alone.value
        return slope, Interval.around(left, math.hypot(width, _BINNING * left))

    return DegreeSlope(alone, *beside(recency), *beside(age))


def _curve(
    fit: BinnedFit, trait: Trait, reference: Floats, chosen: Floats, bias: ArrayLike, period: Period
) -> pd.DataFrame:
    """One factor's values, divided by their geometric mean under the weights `reference`. Rows are bins."""
    edges = period.stop - period.start
    logs, block_errors, variances = _contrasts(fit, trait, np.eye(len(chosen)) - reference)
    widths = np.array([half_width(row, edges, v) for row, v in zip(block_errors, variances, strict=True)])
    # A bin that is held in only a block or two cannot show its own bursts, so it gets at least the usual.
    if (reliable := (chosen >= FEWEST_IN_BIN) & (variances > 0)).any():
        errors = np.sqrt(np.maximum(variances, 0))
        widths = np.maximum(widths, np.median(widths[reliable] / errors[reliable]) * errors)
    widths = np.hypot(widths, bias)
    shown = np.flatnonzero((chosen >= FEWEST_IN_BIN) & (widths < _VAGUE))
    shown = shown if len(shown) > 1 else shown[:0]
    first, last = bin_ranges(trait, fit.weights.bins[trait][shown])
    columns = {
        "first": first.astype(np.int64),
        "last": np.minimum(last, period.stop).astype(np.int64),
        "choices": chosen[shown].astype(np.int64),
        "weight": np.exp(logs[shown]),
        "low": np.exp(logs[shown] - widths[shown]),
        "high": np.exp(logs[shown] + widths[shown]),
    }
    return pd.DataFrame(columns, index=shown)


def _contrasts(fit: BinnedFit, trait: Trait, rows: Floats) -> tuple[Floats, Floats, Floats]:
    """For each weighted sum of one factor's logarithms: its value, each block's part of its error, its variance."""
    contrasts = np.zeros((len(rows), len(fit.chosen)))
    contrasts[:, fit.weights.slices[trait,]] = rows
    influence = fit.times_covariance(contrasts.T).T
    return contrasts @ fit.weights.logs, influence @ fit.scores.T, (influence * contrasts).sum(axis=1)
