"""The tail exponent, from the degrees alone: a Hill plot, and the minimum-distance estimate.

The exponent is that of the frequencies: the share of nodes of degree k falls like k^-exponent.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pa_engine.runtime.kernels import Floats, Longs, kernel
from pa_engine.stats.degrees import DegreeTable

FEWEST_NODES = 20
_STEEPEST = 30.0


@dataclass(frozen=True)
class PowerLaw:
    """A discrete power law, fitted to the `nodes` nodes of degree `start` or more.

    `distance` is the Kolmogorov–Smirnov distance between it and their degrees.
    """

    exponent: float
    start: int
    nodes: int
    distance: float

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval. It takes `start` as known, so it is on the narrow side."""
        return 1.96 * (self.exponent - 1) / math.sqrt(self.nodes)


def fit_power_law(table: DegreeTable) -> PowerLaw | None:
    """The power law that is nearest to a tail of the degrees (Clauset, Shalizi and Newman, 2009).

    None if no tail has 20 nodes and three different degrees.
    """
    positive = table.degrees > 0
    degrees = table.degrees[positive]
    above = table.at_least(degrees)
    log_sums = np.cumsum((table.counts[positive] * np.log(degrees))[::-1])[::-1]
    place, exponent, distance = _nearest(degrees, above, log_sums / above)
    return None if place < 0 else PowerLaw(exponent, int(degrees[place]), int(above[place]), distance)


def hill_plot(table: DegreeTable, points: int = 80) -> pd.DataFrame:
    """Hill's `exponent` from the `nodes` nodes above each `degree`, for at most `points` degrees."""
    positive = table.degrees > 0
    degrees, counts = table.degrees[positive][::-1], table.counts[positive][::-1]
    nodes, log_sums = np.cumsum(counts)[:-1], np.cumsum(counts * np.log(degrees))[:-1]
    # Degrees are whole numbers, so the tail begins halfway to the first degree that is left out.
    exponents = 1 + 1 / (log_sums / nodes - np.log(degrees[1:] + 0.5))
    plot = pd.DataFrame({"nodes": nodes, "degree": degrees[1:], "exponent": exponents})
    plot = plot[plot["nodes"] >= FEWEST_NODES // 2]
    steps = np.floor(points * np.log(plot["nodes"].to_numpy()) / math.log(table.nodes + 1))
    return pd.DataFrame(plot[np.diff(steps, prepend=-1) > 0]).reset_index(drop=True)


@kernel
def _nearest(degrees: Longs, above: Longs, mean_logs: Floats) -> tuple[int, float, float]:
    best = (-1, 0.0, math.inf)
    for place in range(len(degrees) - 2):
        if above[place] < FEWEST_NODES:
            break
        start = float(degrees[place])
        exponent = _likeliest(start, mean_logs[place] - math.log(start))
        total, distance = _zeta(exponent, start), 0.0
        for i in range(place + 1, len(degrees)):
            fitted = _zeta(exponent, float(degrees[i])) * (degrees[i] / start) ** -exponent / total
            distance = max(distance, abs(fitted - above[i] / above[place]))
            if distance >= best[2]:
                break
        if distance < best[2] and exponent < _STEEPEST - 0.01:
            best = (place, exponent, distance)
    return best


@kernel
def _likeliest(start: float, mean_log: float) -> float:
    """The maximum-likelihood exponent. The likelihood is concave, so two probes tell which part to drop."""
    low, high = 1.0, _STEEPEST
    while high - low > 1e-6:
        left, right = high - 0.618 * (high - low), low + 0.618 * (high - low)
        if (right - left) * mean_log + math.log(_zeta(right, start) / _zeta(left, start)) > 0:
            high = right
        else:
            low = left
    return (low + high) / 2


@kernel
def _zeta(exponent: float, start: float) -> float:
    """Σ (k / start)^-exponent over k = start, start + 1, …, closed by Euler and Maclaurin's formula."""
    total, k, term = 0.0, start, 1.0
    while k < 40:
        total, k = total + term, k + 1
        term = (k / start) ** -exponent
    third = exponent * (exponent + 1) * (exponent + 2) / (720 * k**3)
    return total + term * (k / (exponent - 1) + 0.5 + exponent / (12 * k) - third)
