"""The exponent θ of the weight `degree^θ + δ`, by maximum likelihood over the exact degrees of a log of steps.

The search is in (θ, log δ). Degree 0 has the weight δ at every θ.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

from pa_engine.models.history import degree_tables, history_of
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.kernels import Floats, Ints, kernel
from pa_engine.stats import BLOCKS, UNKNOWN, DegreeTable, Interval, half_width

_WIDEST_THETA, _WIDEST_LOG_DELTA = 4.0, 40.0  # the search stays where no weight overflows
_VAGUE = 0.5  # an interval wider than ± this cannot tell a square root from a straight line


@dataclass(frozen=True)
class Exponent:
    """The fitted `degree^θ + δ`. Both are NaN where the choices do not pin θ down."""

    theta: Interval = UNKNOWN
    delta: float = math.nan


def fit_exponent(network: Network, side: Side, period: Period, delta: float) -> Exponent:
    """Fit one side, starting from the linear model with this positive, finite offset."""
    history = history_of(network)
    degrees, edges = history.degrees[side][: period.stop], period.stop - period.start
    bounds = [period.start + edges * block // BLOCKS for block in range(BLOCKS + 1)]
    logs = np.log(np.maximum(np.arange(degrees.max() + 2.0), 1))
    chosen = [DegreeTable.of(block[block >= 0]) for block in np.split(degrees, bounds[:-1])[1:]]
    earlier = degree_tables(network, period.start)[side]
    choices = sum(table.nodes for table in chosen)

    @lru_cache(2)
    def by_block(theta: float, log_delta: float) -> Floats:
        """Each block's log-likelihood, its two slopes, and its second derivatives θθ, θδ and δδ."""
        powers, offset = np.exp(theta * logs), math.exp(log_delta)
        powers[0] = 0
        sums = np.empty((BLOCKS, 6))
        running = (earlier.counts * powers[earlier.degrees] * logs[earlier.degrees] ** np.arange(3)[:, None]).sum(1)
        for block, (start, stop) in enumerate(pairwise(bounds)):
            totals = _totals(degrees[start:stop], history.nodes[start:stop], powers, logs, offset, running)
            power, log, counts = powers[chosen[block].degrees], logs[chosen[block].degrees], chosen[block].counts
            by_delta = offset / (power + offset)  # the slopes of log(weight), in log δ and in θ
            by_theta = (1 - by_delta) * log
            second = (by_theta * (log - by_theta), -by_theta * by_delta, by_delta - by_delta**2)
            terms = (np.log(power + offset), by_theta, by_delta, *second)
            sums[block] = [(counts * term).sum() - total for term, total in zip(terms, totals, strict=True)]
        return sums

    def loss(point: Floats) -> tuple[float, Floats]:
        if abs(point[0]) > _WIDEST_THETA or abs(point[1]) > _WIDEST_LOG_DELTA:
            return math.inf, np.zeros(2)
        sums = by_block(*point).sum(axis=0)
        return -sums[0] / choices, -sums[1:3] / choices

    def curvature(point: Floats) -> Floats:
        if math.isinf(loss(point)[0]):
            return np.eye(2)
        second: Floats = -by_block(*point).sum(axis=0)[[[3, 4], [4, 5]]] / choices
        return second

    start = np.array([1.0, math.log(delta)])
    options = {"gtol": 1e-7, "maxiter": 60, "initial_trust_radius": 0.5}
    best = minimize(loss, start, jac=True, hess=curvature, method="trust-exact", options=options).x  # type: ignore[call-overload]
    information, slopes = curvature(best) * choices, by_block(*best)[:, 1:3]
    return known_exponent(best[0], math.exp(best[1]), information, slopes, edges)


def known_exponent(theta: float, delta: float, information: Floats, slopes: Floats, edges: int) -> Exponent:
    """θ with its interval, if the search has ended and pins it down. θ comes first in each block's `slopes`."""
    if information[0, 0] <= 0 or np.linalg.slogdet(information)[0] <= 0:
        return Exponent()
    influence = np.linalg.inv(information)[0]
    width, unfinished = half_width(slopes @ influence, edges, influence[0]), slopes.sum(0) @ influence
    if width > _VAGUE or abs(unfinished) > width / 10:
        return Exponent()
    return Exponent(Interval.around(theta, width), delta)


@kernel
def _totals(
    degrees: Ints, nodes: Ints, powers: Floats, logs: Floats, delta: float, running: Floats
) -> tuple[float, float, float, float, float, float]:
    """The sum over choices of log Z, and its derivatives. `running` carries Σ d^θ·(log d)^k, k = 0, 1, 2."""
    plain, once, twice = running[0], running[1], running[2]
    log_total, product = 0.0, 1.0
    theta_slope = delta_slope = theta_theta = theta_delta = delta_delta = 0.0
    for step in range(len(degrees)):
        if degrees[step] >= 0:
            total = plain + delta * nodes[step]
            inverse = 1 / total
            by_theta, by_delta = once * inverse, delta * nodes[step] * inverse
            theta_slope, delta_slope = theta_slope + by_theta, delta_slope + by_delta
            theta_theta += twice * inverse - by_theta * by_theta
            theta_delta -= by_theta * by_delta
            delta_delta += by_delta - by_delta * by_delta
            product *= total  # one logarithm serves many steps
            if not 1e-200 < product < 1e200:
                log_total, product = log_total + math.log(product), 1.0
        old = np.uint32(max(degrees[step], 0))
        new = old + np.uint32(1)
        plain += powers[new] - powers[old]
        once += powers[new] * logs[new] - powers[old] * logs[old]
        twice += powers[new] * logs[new] ** 2 - powers[old] * logs[old] ** 2
    running[0], running[1], running[2] = plain, once, twice
    return log_total + math.log(product), theta_slope, delta_slope, theta_theta, theta_delta, delta_delta
