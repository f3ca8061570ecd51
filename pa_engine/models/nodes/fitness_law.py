"""The gamma law of the nodes' fitness, fitted together with δ by marginal likelihood.

A node's weight is its fitness times `(1 - share) · degree / scale + share`, where `share` is δ / (δ + scale). Given
its exposure E, its choices are Poisson with mean fitness · E, and so negative binomial once the fitness is integrated
out. The exposures depend on every node's fitness, so fitting the law and a pass over the history take turns. An
ageing curve is refitted in those turns, since one that was fitted without fitness falls too fast.

Bursts repeat choices, so counts and exposures are divided by a `burstiness`: a burst is then worth one choice.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize
from scipy.special import digamma, expit, gammaln, logit

from pa_engine.models.nodes.exposure import Exposure, SideLog
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.stats import DegreeTable
from pa_engine.stats.block_variance import MODEL_CUTOFF

LEAST_VARIANCE, MOST_VARIANCE = 1e-5, 100.0
_MOST_PASSES, _SETTLED = 30, 0.02  # in nats
_TURNS = 4  # from which the next is extrapolated
_HOLD_ON_SHARE = 0.01  # what a choice tells of the logit of `share`, beside what it tells of a log fitness
_WIDEST_LOGIT = 14.0
_BINS_AN_OCTAVE = 4


@dataclass(frozen=True, eq=False)
class Law:
    """A fitted law.

    Attributes:
        point: The log of the fitness's variance, the logit of `share`, and the log of a factor on all exposures.
        expected: By node, the choices that its weight without its fitness would have drawn.
        fitness: By node, the fitness that the exposures were worked out with, and `appeal` their ageing curve.
        settled: Whether a further pass would change little.
    """

    point: Floats
    log_likelihood: float
    exposure: Exposure
    expected: Floats
    fitness: Floats
    appeal: Floats
    settled: bool = True


@dataclass(frozen=True, eq=False)
class LawFitter:
    """Fits laws to one side's choices.

    Attributes:
        chosen: By node, how often it was chosen.
        degrees: The degrees above the floor at which the choices fell.
        groups: By node, a group of nodes with as many choices and nearly the same exposure. The likelihood takes each
            group at its mean, which makes its cost independent of the network's size.
    """

    log: SideLog
    scale: float
    chosen: Longs
    degrees: DegreeTable
    groups: Longs
    chosen_by_age: Longs
    burstiness: float = 1.0

    @classmethod
    def begin(cls, log: SideLog, scale: float, share: float) -> tuple[LawFitter, Law]:
        """The fitter and the linear model at this `share`, from one pass, which is traced."""
        tilt = float(np.clip(logit(share), -_WIDEST_LOGIT, _WIDEST_LOGIT))
        weights, fitness = _weights(tilt, scale), np.ones(len(log.joins))
        exposure = log.expose(fitness, *weights, traced=True)
        degrees, expected = exposure.trace.degrees, exposure.expected(*weights)
        chosen = np.bincount(log.ends[degrees >= 0], minlength=len(fitness))
        fitter = cls(
            log,
            scale,
            chosen,
            DegreeTable.of(degrees[degrees >= 0]),
            _grouped(chosen, exposure),
            log.ages.choices_by_bin(log.ends, degrees >= 0),
        )
        factor = math.log(max(float(chosen.sum()), 1) / max(float(expected.sum()), 1))
        point = np.array([math.log(LEAST_VARIANCE), tilt, factor])
        return fitter, Law(point, math.nan, exposure, expected, fitness, log.ages.appeal)

    def weights(self, point: Floats) -> tuple[float, float]:
        """The slope and the offset of a node's weight before its fitness."""
        return _weights(point[1], self.scale)

    def fit(self, start: Law, *, varying: bool, most_passes: int = _MOST_PASSES) -> Law:
        """The likeliest law near `start`. Unless the fitness is `varying`, that is the linear model.

        It makes no pass of its own where the pass of `start` leaves nothing to gain. δ, the fitness and the ageing
        curve can stand in for each other, so plain turns would creep. So they are extrapolated.
        """
        previous = _Likelihood(self, start.exposure).height(start.point) + self._rest(start.exposure, start.appeal)
        previous, negligible = previous if start.settled else -math.inf, max(_SETTLED, 1e-6 * self.degrees.nodes)
        # Near the least variance the likelihood is too flat to climb from.
        point = np.append(max(start.point[0], math.log(0.1)), start.point[1:])
        law = self._climbed(point, start.exposure, start.fitness, start.appeal, varying)
        tried, turns = _logs(start.point[1], start.fitness, start.appeal), deque[tuple[Floats, Floats]](maxlen=_TURNS)
        # How firmly the choices hold each of the logs.
        holds = np.sqrt(
            np.concatenate([[self.degrees.nodes * _HOLD_ON_SHARE], self.chosen + 1, self.chosen_by_age + 1])
        )
        for _ in range(most_passes):
            if abs(law.log_likelihood - previous) < negligible:
                break
            aim = self._aim(law)
            turns.append((aim, holds * (aim - tried)))
            tried = _extrapolated(turns)
            fitness, appeal = np.split(np.exp(tried[1:]), [len(self.chosen)])
            point = np.array([law.point[0], np.clip(tried[0], -_WIDEST_LOGIT, _WIDEST_LOGIT), 0.0])
            exposure = self.log.with_appeal(appeal).expose(fitness, *self.weights(point))
            previous, law = law.log_likelihood, self._climbed(point, exposure, fitness, appeal, varying)
        return replace(law, settled=abs(law.log_likelihood - previous) < negligible)

    def _climbed(self, point: Floats, exposure: Exposure, fitness: Floats, appeal: Floats, varying: bool) -> Law:
        """The likeliest law at the exposures of one pass."""
        point, height = _Likelihood(self, exposure).climb(point, None if varying else math.log(LEAST_VARIANCE))
        expected = math.exp(point[2]) * exposure.expected(*self.weights(point))
        return Law(point, height + self._rest(exposure, appeal), exposure, expected, fitness, appeal)

    def _aim(self, law: Law) -> Floats:
        """The `_logs` that a law suggests for the next pass."""
        prior = self.burstiness * math.exp(-law.point[0])
        surplus = (self.chosen_by_age + 1) / (law.exposure.by_age.clip(0) + 1) if self.log.ages.matter else 1
        return _logs(law.point[1], (prior + self.chosen) / (prior + law.expected), law.appeal * surplus)

    def _rest(self, exposure: Exposure, appeal: Floats) -> float:
        """The terms of the log-likelihood that `_Likelihood` leaves out."""
        return (float(self.chosen_by_age @ np.log(appeal)) - exposure.log_totals) / self.burstiness

    def variance_limits(self, law: Law) -> tuple[float, float]:
        """The 95% profile interval of the fitness's variance, with the exposures held as they are."""
        likelihood = _Likelihood(self, law.exposure)
        best, top = likelihood.climb(law.point, None)

        def excess(log_variance: float) -> float:
            return 2 * (top - likelihood.climb(best, log_variance)[1]) - MODEL_CUTOFF

        def limit(end: float) -> float:
            return math.exp(brentq(excess, best[0], end, xtol=0.02) if excess(end) > 0 else end)

        return limit(math.log(LEAST_VARIANCE)), limit(math.log(MOST_VARIANCE))


def _logs(tilt: float, fitness: Floats, appeal: Floats) -> Floats:
    return np.concatenate([[tilt], np.log(fitness), np.log(appeal)])


def _extrapolated(turns: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Anderson's method: of the turns' aims, the mixture whose steps, mixed alike, most nearly cancel."""
    aims, steps = (np.array(each) for each in zip(*turns, strict=True))
    products = np.einsum("ik,jk->ij", steps, steps)  # BLAS would wake its threads
    shares = np.linalg.solve(products + np.diag(1e-8 * products.diagonal() + 1e-12), np.ones(len(turns)))
    mixture: Floats = np.einsum("i,ik->k", shares / shares.sum(), aims)
    return mixture.clip(aims[-1] - 1, aims[-1] + 1)


def _weights(tilt: float, scale: float) -> tuple[float, float]:
    return float(expit(-tilt)) / scale, float(expit(tilt))


def _grouped(chosen: Longs, exposure: Exposure) -> Longs:
    keys = chosen.astype(np.int64)
    for values in (exposure.by_degree, exposure.by_presence):
        keys = keys << 10 | np.maximum(np.log2(values + 1e-30) * _BINS_AN_OCTAVE + 512, 0).astype(np.int64)
    return pd.factorize(keys)[0]


class _Likelihood:
    """The marginal log-likelihood at fixed exposures, less the logs of the appeals and of the total weights."""

    def __init__(self, fitter: LawFitter, exposure: Exposure) -> None:
        self.fitter, self.sizes = fitter, np.bincount(fitter.groups)
        self.chosen, self.by_degree, self.by_presence = (
            np.bincount(fitter.groups, values) / self.sizes / fitter.burstiness
            for values in (fitter.chosen, exposure.by_degree, exposure.by_presence)
        )

    def height(self, point: Floats) -> float:
        """Its value at a point."""
        return -self._loss(point)[0]

    def climb(self, start: Floats, log_variance: float | None) -> tuple[Floats, float]:
        """The highest point and its height; with `log_variance`, among the points that have it."""
        variances = (math.log(LEAST_VARIANCE), math.log(MOST_VARIANCE)) if log_variance is None else (log_variance,) * 2
        bounds = [variances, (-_WIDEST_LOGIT, _WIDEST_LOGIT), (-20.0, 20.0)]
        start = np.clip(start, *np.array(bounds).T)
        # Many choices pin δ and the factor far more tightly than the variance. Unless told so, the climb stops short.
        error = math.sqrt(self.fitter.burstiness / self.fitter.degrees.nodes)
        # TNC is not repeatable with a scale but no offset, and wants neither for a fixed value.
        free = slice(0 if log_variance is None else 1, None)
        units = {"scale": np.array([1, 30 * error, 10 * error])[free], "offset": start[free].copy()}
        options: Any = {"ftol": 1e-5, "maxfun": 300, **units}
        # L-BFGS-B would wake BLAS's threads at every step, which costs ten times the climb itself.
        found = minimize(self._loss, start, jac=True, bounds=bounds, method="TNC", options=options)
        return found.x, -float(found.fun)

    def _loss(self, point: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood, and its gradient."""
        (slope, offset), shape, factor = self.fitter.weights(point), math.exp(-point[0]), math.exp(point[2])
        table, chosen = self.fitter.degrees, self.chosen
        counts, weights = table.counts / self.fitter.burstiness, slope * table.degrees + offset
        expected = factor * (slope * self.by_degree + offset * self.by_presence)
        shrunk, fitness = np.log1p(expected / shape), (shape + chosen) / (shape + expected)
        by_node = gammaln(shape + chosen) - gammaln(shape) + chosen * point[0] - (shape + chosen) * shrunk
        by_shape = digamma(shape + chosen) - digamma(shape) - shrunk + 1 - fitness
        # With the logit, the offset grows by offset · (1 - offset), and the slope falls by slope · offset.
        tilted = offset * (factor * self.by_presence - expected)
        gradient = [
            -shape * (self.sizes * by_shape).sum(),
            (counts * offset * (1 / weights - 1)).sum() - (self.sizes * fitness * tilted).sum(),
            counts.sum() - (self.sizes * fitness * expected).sum(),
        ]
        height = (counts * (np.log(weights) + point[2])).sum() + (self.sizes * by_node).sum()
        return -float(height), -np.array(gradient)
