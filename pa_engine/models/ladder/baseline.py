"""The linear model that one side's rungs start from, and that their gains are measured against."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.coarse_dates import odds_of_own_date
from pa_engine.models.history import history_of
from pa_engine.models.ladder.binned import positive_offset, without_ageing
from pa_engine.models.ladder.exponent import Exponent, fit_exponent
from pa_engine.models.ladder.exponent_by_cells import fit_power
from pa_engine.models.ladder.following import follow_moments
from pa_engine.models.ladder.timeline import Timeline, by_steps, tick_of
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions, piece_bounds
from pa_engine.models.linear.model import LinearModel, log_likelihoods
from pa_engine.models.protocol import Start
from pa_engine.network import Network, Period, Side, whole
from pa_engine.runtime.kernels import Floats
from pa_engine.runtime.workers import both
from pa_engine.stats import BLOCKS, Interval

# Of the nodes in one bin of age, or of one coarse date, the older have more edges and less appeal. That lowers θ: in
# simulations of Price's model by about 0.01 for the bins, and by up to 0.7 times the odds that a paper cites one of
# its own date. The interval includes both.
_AGE_BINS, _OWN_DATE, _COARSEST = 0.015, 0.75, 0.5


class Ground:
    """What the sides share: a period of a network, its two parts, and the linear fits."""

    def __init__(self, network: Network, period: Period) -> None:
        self.network, self.period, self.by_steps = network, period, by_steps(network)
        bounds = piece_bounds(period)[TRAINING_BLOCKS:]
        self.training, self.held_out = Period(period.start, bounds[0]), [Period(*each) for each in pairwise(bounds)]

    @cached_property
    def linear(self) -> LinearModel:
        """The rung `paper`."""
        return without_ageing(LinearModel.fit(self.network, self.period))

    @cached_property
    def trained(self) -> LinearModel:
        """The same, fitted to the first part."""
        return without_ageing(LinearModel.fit(self.network, self.training))

    @cached_property
    def start(self) -> Start:
        """Where simulations begin, and what they replay."""
        return Start.of(self.network, self.period)

    @cached_property
    def tick(self) -> float:
        """See `tick_of`."""
        return tick_of(self.network, self.period.stop, self.start.schedule)

    @cached_property
    def timeline(self) -> Timeline:
        """The observed history, by moments."""
        return Timeline.of(self.network, self.tick, self.start.schedule if self.period == whole(self.network) else None)


@dataclass(frozen=True, eq=False)
class Baseline:
    """Offsets at which every node has some weight, for the period and for its first part.

    Attributes:
        scores: The log-likelihood of each held-out piece, at `training_offset`.
        by_degree: By moments, the list that it was fitted and scored on. There it faces the very choices, and the
            very nodes on offer, that the binned rungs do.
    """

    ground: Ground
    side: Side
    floor: int
    offset: float
    training_offset: float
    scores: Floats
    by_degree: CellTransitions | None = None

    @classmethod
    def of(cls, ground: Ground, side: Side) -> Baseline:
        """Fit and score one side."""
        network, period = ground.network, ground.period
        if ground.by_steps:
            offset = positive_offset(ground.linear, network, side, period)
            trained = positive_offset(ground.trained, network, side, ground.training)
            scores = np.concatenate([log_likelihoods(network, side, piece, [trained]) for piece in ground.held_out])
            return cls(ground, side, 0, offset, trained, scores)
        floor = history_of(network).sides[side].floor
        by_degree = follow_moments(ground.timeline, side, ["degree"], period, fine=True)
        first, entire = (fit_power(by_degree, floor, blocks, linear=True) for blocks in (TRAINING_BLOCKS, BLOCKS))
        scores = by_degree.log_likelihoods(first.weights, TRAINING_BLOCKS)
        return cls(ground, side, floor, entire.delta, first.delta, scores, by_degree)

    def exponent(self) -> Exponent:
        """θ, with no regard to age."""
        if self.by_degree is None:
            return fit_exponent(self.ground.network, self.side, self.ground.period, self.offset)
        return fit_power(self.by_degree, self.floor).exponent

    def exponent_with_age(self) -> Exponent:
        """θ among nodes of one age. There is none where the dates are too coarse to tell ages apart."""
        network, period = self.ground.network, self.ground.period
        transitions, odds = both(
            lambda: follow_moments(self.ground.timeline, self.side, ["degree", "age"], period, fine=True),
            lambda: math.exp(odds_of_own_date(network, Clock.of(network), period)) if network.kind == "citation" else 0,
            period.stop,
        )
        if odds > _COARSEST:
            return Exponent()
        fitted = fit_power(transitions, self.floor).exponent
        theta, width = fitted.theta.value, math.hypot(fitted.theta.high - fitted.theta.value, _AGE_BINS)
        return replace(fitted, theta=Interval(theta, theta - width, theta + width + _OWN_DATE * odds))
