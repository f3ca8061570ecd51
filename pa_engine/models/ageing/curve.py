"""The ageing curve as a result: appeal by age with its intervals, and the half-life."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from pa_engine.models.ageing.clock import Clock, Unit
from pa_engine.models.ageing.exact_dates import ExactDates
from pa_engine.models.ageing.exposure import Citations
from pa_engine.models.ageing.likelihood import NO_APPEAL, Maximum
from pa_engine.models.linear.simulate_choices import AgeSteps
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import UNKNOWN, Estimate, Interval
from pa_engine.stats.block_variance import BLOCKS, bursty_cutoff

MOST_UNDATED = 0.2
"""Where more of the nodes have only a guessed date, there is no half-life."""

_ROUNDING = 1e-12
_NONE_SEEN = -math.log(0.025)  # the upper limit of a Poisson mean when the count is 0


@dataclass(frozen=True, eq=False)
class Ageing:
    """How a node's appeal changes with its age, at equal degree.

    Attributes:
        unit: Of all ages. See `Clock`.
        limits: The age at which each bin but the last ends.
        appeal: By bin, with the peak at 1. A bin that never held a node lies between its neighbours.
        curve: A row for each bin that held a node: its typical `age`, `age_from`, `age_to`, the `appeal` with `low`
            and `high`, and the number of `choices`.
        half_life: How long appeal takes to fall from its peak to half of it. NaN unless it clearly falls that far,
            or where the dates are `guessed`.
        undated_share: The share of nodes that have no date, and were cited before they cited.
        without: δ if age is ignored.
        uncorrected: δ before the bias of coarse dates was removed. None where the dates are fine.
        exact: With `uncorrected`, what the test of fit simulates.
    """

    unit: Unit
    limits: Floats
    appeal: Floats
    curve: pd.DataFrame
    half_life: Interval
    undated_share: float
    without: Estimate
    uncorrected: Estimate | None = None
    exact: ExactDates | None = None

    @property
    def guessed(self) -> bool:
        """Whether too many nodes have no date for their ages to be trusted."""
        return self.undated_share > MOST_UNDATED

    @classmethod
    def of(cls, citations: Citations, maximum: Maximum, clock: Clock, without: Estimate) -> Ageing:
        """Describe a fitted curve."""
        start, stop = citations.period
        chosen, offered = maximum.exposure.chosen.sum(axis=0), maximum.offered.sum(axis=0)
        held, counts = (offered > _ROUNDING * offered.max()) | (chosen > 0), np.maximum(chosen, 1)
        # The peak is the bin with the highest lower limit, so that a bin of three choices cannot set the scale.
        peak = int(np.argmax(np.log(maximum.appeal) - 3 / np.sqrt(counts)))
        appeal = np.where(chosen > 0, maximum.appeal / maximum.appeal[peak], 0)

        surplus = maximum.exposure.chosen - maximum.appeal * maximum.offered
        blocks = np.ascontiguousarray(surplus.reshape(BLOCKS, -1, len(appeal)).sum(axis=1).T)
        cutoffs = np.array(
            [bursty_cutoff(sums, stop - start, count) for sums, count in zip(blocks, chosen, strict=True)]
        )
        variances = np.diag(maximum.covariance) + maximum.covariance[peak, peak] - 2 * maximum.covariance[peak]
        factors = np.exp(np.sqrt(np.maximum(cutoffs, cutoffs[peak]) * variances.clip(0)).clip(max=50))
        unseen = _NONE_SEEN / (maximum.appeal[peak] * np.maximum(offered, 1e-12))

        begins = np.append(0, citations.limits)
        ends = np.append(citations.limits, max(citations.now[stop - 1] - citations.born[0], begins[-1]))
        ages = np.where(chosen > 0, maximum.exposure.ages / counts, (begins + ends) / 2)
        columns = {"age": ages, "age_from": begins, "age_to": ends, "appeal": appeal, "low": appeal / factors}
        columns |= {"high": np.where(chosen > 0, appeal * factors, unseen), "choices": chosen.astype(np.int64)}
        curve = pd.DataFrame({name: column[held] for name, column in columns.items()})

        undated, later = float(clock.guessed.mean()), np.flatnonzero(held)[np.count_nonzero(held[:peak]) :]
        value, low, high = (
            _time_to_halve(ages[later], columns[name][later], np.maximum(offered[later], 1e-12))
            for name in ("appeal", "low", "high")
        )
        half_life = Interval(value, low, high) if math.isfinite(high) and undated <= MOST_UNDATED else UNKNOWN
        filled = np.exp(np.interp(ages, ages[held], np.log(np.maximum(appeal[held], NO_APPEAL))))
        return cls(clock.unit, citations.limits, filled, curve, half_life, undated, without)

    def half_life_spanning(self, exact: AgeSteps) -> Interval:
        """The half-life, with an interval that also holds for the curve at exact dates, from the same peak on."""
        peak, limits = float(self.curve["age"][self.curve["appeal"] == 1].iloc[0]), exact.limits[:-1]
        middles = limits - np.diff(limits, prepend=0) / 2
        ages = np.append(peak, middles[middles > peak])
        appeal = np.interp(ages, middles, exact.weights[:-1])
        value, low, high = vars(self.half_life).values()
        shift = _time_to_halve(ages, appeal / appeal[0], np.ones(len(ages))) / value
        return Interval(value, low * min(shift, 1), high * max(shift, 1)) if math.isfinite(shift) else self.half_life

    def to_dict(self) -> dict[str, object]:
        """What stands in the JSON."""
        return {name: value for name, value in vars(self).items() if name not in ("limits", "appeal", "exact")}


def _time_to_halve(ages: Floats, appeal: Floats, weights: Floats) -> float:
    """From the first age, at which appeal is 1, until the nearest curve that never rises reaches a half."""
    falling = np.append(
        1, isotonic_regression(appeal[1:], weights=weights[1:], increasing=False).x if len(ages) > 1 else []
    )
    if not (below := np.flatnonzero(falling <= 0.5)).size:
        return math.inf
    pair = [below[0], below[0] - 1]
    return float(np.interp(math.log(0.5), np.log(np.maximum(falling[pair], NO_APPEAL)), ages[pair]) - ages[0])
