"""The weight `(degree^θ + δ) · a[age]`, fitted to a list of transitions between fine cells.

This gives θ for any kind of history, with or without age, and with θ held at 1 the linear model. Degrees are exact up
to 23 and then in bins 4% wide. The search is in θ, the log of the weight at the floor, and log a. As in
`likelihood.py`, each pass fixes the exposures, and scoring steps then climb the lower bound.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from pa_engine.models.ladder.exponent import Exponent, known_exponent
from pa_engine.models.ladder.mixing import settle
from pa_engine.models.ladder.timeline import FINE_DEGREE_FIRSTS
from pa_engine.models.ladder.transitions import CellTransitions
from pa_engine.models.ladder.weights import bin_centres
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import BLOCKS

_CENTRES = bin_centres(FINE_DEGREE_FIRSTS)
_AGE_BITS = 31

# The prior's precisions. They keep the offset finite, and make a bin of age with few choices follow its neighbours.
_OFFSET, _AGE_STEP, _LEVEL = 0.01, 1.0, 1e-3
_SETTLED, _STEPS_A_PASS = 1e-3, 3
_LONGEST_THETA_STEP, _LONGEST_STEP = 0.3, 2.0


@dataclass(frozen=True, eq=False)
class PowerFit:
    """`delta` and `exponent` belong together. `weights` has one for each cell of the list."""

    exponent: Exponent
    delta: float
    weights: Floats


def fit_power(transitions: CellTransitions, floor: int, blocks: int = BLOCKS, *, linear: bool = False) -> PowerFit:
    """Fit the first `blocks` blocks, which must hold a choice. Age counts if the list has it."""
    bound = _LowerBound(transitions, floor, blocks, linear)
    start = np.append(1.0, np.zeros(len(bound.prior) - 1))
    chosen = bound.chosen.sum(axis=0)
    scale = np.sqrt([chosen.sum(), chosen.sum(), *np.bincount(bound.ages, chosen)])
    point = settle(bound.round_from, start, scale, _SETTLED)
    delta = math.exp(point[1]) - _power(floor, point[0])
    scores, information = bound.slopes(point)
    edges = transitions.pieces[-1].edges.stop - transitions.pieces[0].edges.start
    exponent = Exponent() if linear else known_exponent(point[0], delta, information, scores, edges)
    return PowerFit(exponent, delta, bound.weights(point))


def _power(degree: float, theta: float) -> float:
    return float(degree**theta if degree else 0.0)


class _LowerBound:
    def __init__(self, transitions: CellTransitions, floor: int, blocks: int, linear: bool) -> None:
        self.transitions, self.floor, self.linear = transitions, floor, linear
        self.degrees = np.maximum(_CENTRES[transitions.cells >> 12], floor)
        self.logs = np.log(np.maximum(self.degrees, 1))
        ages, self.ages = np.unique(transitions.cells & _AGE_BITS, return_inverse=True)
        self.columns = np.column_stack([0 * self.ages, 0 * self.ages + 1, 2 + self.ages]).ravel()  # a cell's parameters
        self.chosen = transitions.chosen(blocks)
        self.choices, self.exposures = self.chosen.sum(axis=1), np.zeros_like(self.chosen)
        steps = np.diff(np.eye(len(ages)), axis=0)
        self.prior = np.diag([0, _OFFSET, *[_LEVEL] * len(ages)])
        self.prior[2:, 2:] += _AGE_STEP * steps.T @ steps

    def round_from(self, point: Floats) -> tuple[Floats, float]:
        """One pass at `point` and a few steps up the bound. Returns where they lead, and how much higher that is."""
        if self.weights(point).min() <= 0:  # mixing has taken θ below 0
            point = np.append(0.0, point[1:])
        self.exposures = self.transitions.exposures(self.weights(point), len(self.choices))
        first = height = self.height(point)
        for _ in range(_STEPS_A_PASS):
            point = self.climb(point)
            before, height = height, self.height(point)
            if height - before < max(_SETTLED, (height - first) / 100):
                break
        return point, height - first

    def weights(self, point: Floats) -> Floats:
        weights: Floats = self._by_degree(point) * np.exp(point[2:])[self.ages]
        return weights

    def height(self, point: Floats) -> float:
        weights = self.weights(point)
        if weights.min() <= 0:  # θ is below 0, or has fallen there, and the offset does not make up for it
            return -math.inf
        fit = self.chosen.sum(axis=0) @ np.log(weights) - self.choices @ np.log(self._totals(weights))
        return float(fit - point @ self.prior @ point / 2)

    def slopes(self, point: Floats) -> tuple[Floats, Floats]:
        """Each block's slopes, and the Fisher information."""
        weights, by_degree = self.weights(point), self._by_degree(point)
        at_floor = _power(self.floor, point[0]) * math.log(max(self.floor, 1))
        by_theta = (not self.linear) * (np.exp(point[0] * self.logs) * self.logs - at_floor) / by_degree
        entries = np.column_stack([by_theta, math.exp(point[1]) / by_degree, np.ones(len(weights))]).ravel()
        design: Any = csr_array((entries, self.columns, np.arange(0, len(entries) + 1, 3)), (len(weights), len(point)))
        expected = self.exposures * weights * (self.choices / self._totals(weights))[:, None]
        sums = expected @ design
        means = sums / np.sqrt(np.maximum(self.choices, 1))[:, None]
        squares = (design.T @ (design * expected.sum(axis=0)[:, None])).toarray()
        scores = self.chosen @ design - sums - self.prior @ point / len(sums)
        return scores, squares - means.T @ means + self.prior + 1e-9 * np.eye(len(point))

    def climb(self, point: Floats) -> Floats:
        scores, information = self.slopes(point)
        step, height = np.linalg.solve(information, scores.sum(axis=0)), self.height(point)
        step /= max(1.0, abs(step[0]) / _LONGEST_THETA_STEP, np.abs(step).max() / _LONGEST_STEP)
        while np.abs(step).max() > 1e-9:
            if self.height(point + step) >= height:
                higher: Floats = point + step
                return higher
            step /= 2
        return point

    def _by_degree(self, point: Floats) -> Floats:
        powers = np.exp(point[0] * self.logs) * (self.degrees > 0)
        weights: Floats = powers - _power(self.floor, point[0]) + math.exp(point[1])
        return weights

    def _totals(self, weights: Floats) -> Floats:
        return np.where(self.choices > 0, np.einsum("bc,c->b", self.exposures, weights), 1.0)
