"""Maximum likelihood of δ and the ageing curve together.

A pass over the history gives small tables, from which a likelihood follows that has the exact one's slope at the values
of that pass. Its maximum gives the values for the next pass, and three or four passes converge.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from pa_engine.models.ageing.exposure import Citations, Exposure
from pa_engine.runtime.kernels import Floats, Longs, Mask

NO_APPEAL = 1e-9
"""The appeal of an age at which nothing was chosen. It is not 0, so that a pool always has some weight."""

_MOST_PASSES, _MOST_STEPS = 12, 30
_SETTLED = 0.01  # a move of a tenth of a standard error, squared
_LEAST_SHARE, _MOST_INFLATION = 1e-6, 50


@dataclass(frozen=True, eq=False)
class Maximum:
    """The fitted curve, by bin of age.

    Attributes:
        share: δ + floor, as `share` stands for it at this `scale`.
        offered: By chunk and bin, the choices to be expected for each unit of the bin's appeal.
        covariance: Of the logarithms of `appeal`, allowing for δ. Only its contrasts have a meaning.
        inflation: δ's variance, over what it would be if the curve were known.
    """

    appeal: Floats
    share: float
    scale: float
    exposure: Exposure
    offered: Floats
    covariance: Floats
    inflation: float


def maximise(citations: Citations) -> Maximum:
    """Fit the curve to the choices of a period that has some."""
    scored = citations.degrees[slice(*citations.period)]
    counts = np.bincount(scored + 1)[1:]
    degrees = np.flatnonzero(counts)
    scale = float(citations.means[slice(*citations.period)].mean())
    appeal, share = np.ones(len(citations.limits) + 1), 0.5
    for passes in range(1, _MOST_PASSES + 1):
        exposure = citations.expose(appeal, 1 - share, share * scale)
        tables = _Tables(exposure, degrees, counts[degrees], scale, appeal)
        best, used = tables.best_share(), tables.used
        information = tables.information(best)
        move = np.append(np.log(tables.appeal / appeal[used]), best - share)
        if (passes > 1 and abs(move @ information @ move) < _SETTLED) or passes == _MOST_PASSES:
            break
        appeal, share = np.full(len(appeal), NO_APPEAL), best
        appeal[used] = np.maximum(tables.appeal / tables.appeal.max(), NO_APPEAL)

    of_curve = np.linalg.pinv(information[:-1, :-1], rcond=1e-10, hermitian=True)
    tilt = of_curve @ information[:-1, -1]
    explained = float(tilt @ information[:-1, -1])
    left = max(information[-1, -1] - explained, explained / _MOST_INFLATION, 1e-12)
    covariance = np.zeros((len(appeal), len(appeal)))
    covariance[np.ix_(used, used)] = of_curve + np.outer(tilt, tilt) / left
    offered = (1 - share) * exposure.degrees + share * scale * exposure.nodes
    return Maximum(appeal, best, scale, exposure, offered, covariance, 1 + explained / left)


class _Tables:
    """The likelihood by chunk and bin. A node weighs `appeal · ((1 − share) · degree + share · scale)`."""

    def __init__(self, exposure: Exposure, degrees: Longs, counts: Longs, scale: float, appeal: Floats) -> None:
        self.used: Mask = exposure.chosen.sum(axis=0) > 0
        cells = np.ix_(exposure.chosen.any(axis=1), self.used)
        self.by_degree, self.by_node = exposure.degrees[cells].clip(0), scale * exposure.nodes[cells].clip(0)
        self.choices, self.observed = exposure.chosen[cells].sum(axis=1), exposure.chosen[cells].sum(axis=0)
        self.degrees, self.counts, self.scale, self.appeal = degrees, counts, scale, appeal[self.used]

    def best_share(self) -> float:
        """The share at which the profile likelihood is highest. It leaves the best curve in `appeal`."""
        if self._profile_slope(1.0) >= 0:
            return 1.0
        if self._profile_slope(_LEAST_SHARE) <= 0:
            return _LEAST_SHARE
        return float(brentq(self._profile_slope, _LEAST_SHARE, 1.0, xtol=1e-9, rtol=1e-6))

    def information(self, share: float) -> Floats:
        """Minus the second derivatives, in the logarithms of `appeal` and then in `share`."""
        chances, slopes = self._chances(share)
        mean_slopes, information = slopes.sum(axis=1), np.empty((len(self.appeal) + 1,) * 2)
        information[:-1, :-1] = self._curve_information(chances)
        information[-1, :-1] = information[:-1, -1] = self.choices @ (slopes - chances * mean_slopes[:, None])
        information[-1, -1] = self.counts @ self._chosen_slopes(share) ** 2 - self.choices @ mean_slopes**2
        return information

    def _profile_slope(self, share: float) -> float:
        """The slope in log(share), once Newton's steps have brought `appeal` to its best."""
        for _ in range(_MOST_STEPS):
            chances = self._chances(share)[0]
            expected = self.choices @ chances
            gap, step = self.observed - expected, np.log(self.observed / np.maximum(expected, 1e-300))
            if gap @ step < 1e-8:
                break
            if np.abs(step).max() < 0.5:  # further out, observed over expected is the safer step
                step = np.linalg.solve(self._curve_information(chances) + np.diag(1e-8 * self.observed), gap)
                step /= max(np.abs(step).max(), 1)
            self.appeal = self.appeal * np.exp(step)
        return share * float(
            self.counts @ self._chosen_slopes(share) - self.choices @ self._chances(share)[1].sum(axis=1)
        )

    def _chances(self, share: float) -> tuple[Floats, Floats]:
        """By chunk and bin: the chance of being chosen, and the slope of the weight in `share` on the same scale."""
        weights = self.appeal * ((1 - share) * self.by_degree + share * self.by_node)
        totals = weights.sum(axis=1, keepdims=True)
        return weights / totals, self.appeal * (self.by_node - self.by_degree) / totals

    def _chosen_slopes(self, share: float) -> Floats:
        return np.asarray((self.scale - self.degrees) / ((1 - share) * self.degrees + share * self.scale))

    def _curve_information(self, chances: Floats) -> Floats:
        return np.asarray(np.diag(self.choices @ chances) - (chances.T * self.choices) @ chances)
