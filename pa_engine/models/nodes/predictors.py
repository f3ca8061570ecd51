"""Three ways to share the next horizon's choices among the nodes at a cut, and the ranges around them."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import gammaln, nbdtrik

from pa_engine.models.nodes.cuts import AGE, DEGREE, RECENT, Cut
from pa_engine.runtime.kernels import Floats, Longs

Method = Literal["regression", "degree", "recent"]
Predictor = Callable[[Cut], Floats]
"""For each row of a cut, the probability that a choice falls on one given node of that row."""

RANGE = 0.8
"""The share of a node's next counts that its range is meant to hold."""
LEADERS = 100
"""The ranges are fitted to this many of the highest ranked nodes, and tested on them."""

_RIDGE = 100.0


def fit_predictor(method: Method, cuts: Sequence[Cut]) -> Predictor:
    """The predictor of this method that best foresees what followed these cuts."""
    if method == "regression":
        return _regression(cuts)
    trait = DEGREE if method == "degree" else RECENT

    def with_offset(log_offset: float) -> Predictor:
        return lambda cut: _shares(cut, np.log(cut.traits[:, trait] + math.exp(log_offset)))

    outcomes = [cut.row_outcomes for cut in cuts]

    def loss(log_offset: float) -> float:
        shares = map(with_offset(log_offset), cuts)
        return -sum(float((seen * np.log(share)).sum()) for seen, share in zip(outcomes, shares, strict=True))

    return with_offset(minimize_scalar(loss, bounds=(-12, 12), options={"xatol": 1e-3}).x)


def leaders(cut: Cut, shares: Floats, count: int) -> Longs:
    """The places in `cut.nodes` of the nodes with the highest shares, highest first. The older wins a tie."""
    rows = np.argsort(-shares)
    lowest = shares[rows[min(int(np.searchsorted(np.cumsum(cut.sizes[rows]), count)), len(rows) - 1)]]
    places = np.flatnonzero((shares >= lowest)[cut.rows])
    return places[np.argsort(-shares[cut.rows[places]], kind="stable")[:count]]


def fit_ranges(predictor: Predictor, cuts: Sequence[Cut]) -> Callable[[Floats], Floats]:
    """A function from expected counts to their ranges, as two rows, from how far the predictor erred at these cuts.

    A count is negative binomial, with a shape that is a power of its mean.
    """
    pairs = []
    for cut in cuts:
        top = leaders(cut, shares := predictor(cut), LEADERS)
        pairs.append(np.vstack([cut.volume * shares[cut.rows[top]] + 1e-9, cut.outcome[top]]))
    means, counts = np.concatenate(pairs, axis=1)
    centre = float(np.log(means).mean())

    def shapes(point: Floats, means: Floats) -> Floats:
        shape: Floats = np.exp(np.clip(point[0] + point[1] * (np.log(means) - centre), -4, 8))
        return shape

    def loss(point: Floats) -> float:
        shape = shapes(point, means)
        terms = gammaln(shape + counts) - gammaln(shape) - shape * np.log1p(means / shape)
        return -float((terms - counts * np.log1p(shape / means)).sum())

    # The loss is flat where counts are nearly Poisson. There a numerical gradient would be rounding error.
    best = minimize(loss, np.array([1.0, 0.5]), method="Nelder-Mead", bounds=[(-4, 8), (0, 1)]).x

    def ranges(expected: Floats) -> Floats:
        steps, places = np.unique(np.round(100 * np.log(expected + 1e-9)), return_inverse=True)
        mean = np.exp(steps / 100)
        return count_quantiles(((1 - RANGE) / 2, (1 + RANGE) / 2), shapes(best, mean), mean)[:, places]

    return ranges


def count_quantiles(shares: Sequence[float], shape: Floats | float, mean: Floats) -> Floats:
    """A row for each share: the least count at which a negative binomial law of this shape and mean reaches it."""
    chance = shape / (shape + mean)
    counts: Floats = np.array([np.where(chance**shape < share, nbdtrik(share, shape, chance), 0) for share in shares])
    return np.ceil(counts - 1e-6).clip(0)


def _regression(cuts: Sequence[Cut]) -> Predictor:
    """A multinomial regression on the logarithms of the traits, by Newton's method with a ridge."""
    data = [(cut, _features(cut), cut.row_outcomes) for cut in cuts]

    def height(weights: Floats) -> float:
        terms = (seen * np.log(_shares(cut, features @ weights)) for cut, features, seen in data)
        return sum(float(term.sum()) for term in terms) - _RIDGE * float(weights @ weights) / 2

    weights = np.zeros(data[0][1].shape[1])
    reached = height(weights)
    for _ in range(50):
        slope, curvature = -_RIDGE * weights, _RIDGE * np.eye(len(weights))
        for cut, features, seen in data:
            mass = cut.sizes * _shares(cut, features @ weights)
            centred = features - mass @ features
            slope += seen @ centred
            curvature += seen.sum() * (centred.T * mass) @ centred
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 1e-2:
            break
        while (higher := height(weights + step)) < reached and step @ slope > 1e-6:
            step /= 2
        weights, reached = weights + step, higher
    return lambda cut: _shares(cut, _features(cut) @ weights)


def _features(cut: Cut) -> Floats:
    """The log of the age, and of one more than each count, with the log of that again to let its effect bend.

    Where a node has two sides, their sums count too, and whether it has been idle on both.
    """
    counts = cut.traits[:, :AGE]
    columns = [np.log(cut.traits[:, AGE]), logs := np.log1p(counts), np.log1p(logs)]
    both = counts.reshape(len(counts), -1, DEGREE + 1).sum(axis=1)
    return np.column_stack([*columns, np.log1p(both), both == 0])


def _shares(cut: Cut, logs: Floats) -> Floats:
    weights = np.exp(np.maximum(logs - logs.max(), -300))
    shares: Floats = weights / (weights * cut.sizes).sum()
    return shares
