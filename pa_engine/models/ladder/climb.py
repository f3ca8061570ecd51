"""Fit one side of each binned rung in turn, and score any model on the edges that were held out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from pa_engine.models.history import history_of
from pa_engine.models.ladder.binned import FollowedModel, positive_offset, without_ageing
from pa_engine.models.ladder.exponent import Exponent, fit_exponent
from pa_engine.models.ladder.exponent_by_cells import PowerFit, fit_power
from pa_engine.models.ladder.following import follow, follow_moments
from pa_engine.models.ladder.likelihood import BinnedFit, fit_weights
from pa_engine.models.ladder.rungs import Rung
from pa_engine.models.ladder.timeline import Timeline, by_steps, tick_of
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions, piece_bounds
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.model import LinearModel, log_likelihoods
from pa_engine.models.protocol import Model
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.kernels import Floats
from pa_engine.runtime.workers import Progress
from pa_engine.stats import BLOCKS, Interval, half_width

FEWEST_HELD_OUT = 30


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
    def tick(self) -> float:
        """See `tick_of`."""
        return tick_of(self.network, self.period.stop)

    @cached_property
    def timeline(self) -> Timeline:
        """The observed history, by moments."""
        return Timeline.of(self.network, self.tick)


class Climb:
    """One side's fits. Each starts from that of the last rung whose factors it has too.

    Attributes:
        scored: How many choices the fits rest on.
        tested: Whether both parts of the period have enough choices for gains.
        weights: By rung.
        fits: The same, with what intervals need. Empty if no choice is scored.
    """

    def __init__(self, ground: Ground, side: Side, rungs: Sequence[Rung], progress: Progress | None = None) -> None:
        self.ground, self.side, self.floor = ground, side, history_of(ground.network).sides[side].floor
        self.weights: dict[str, Weights] = {}
        self.fits: dict[str, BinnedFit] = {}
        self._trained: list[Weights] = []
        self._scores: dict[str, Floats] = {}
        traits = {trait for rung in rungs for trait in rung.traits(side)}
        if ground.by_steps:
            transitions = follow(ground.network, side, traits, ground.period)
        else:
            transitions = follow_moments(ground.timeline, side, traits, ground.period)
        counts = np.array([piece.chosen.sum() for piece in transitions.pieces])
        self.scored, self._held_out_choices = int(counts.sum()), counts[TRAINING_BLOCKS:]
        self.tested = bool(min(counts[:TRAINING_BLOCKS].sum(), self._held_out_choices.sum()) >= FEWEST_HELD_OUT)
        for rung in rungs:
            # Recency makes nearly all the transitions, so only a rung without it gains from a list of its own.
            self._fit(rung, transitions if "own" in rung.traits(side) else transitions.narrowed(rung.traits(side)))
            if progress is not None:
                progress(len(self.weights), len(rungs))

    def gain(self, name: str, other: Model | None = None) -> Interval:
        """A rung's gain over the linear model. One that is not binned comes as `other`, fitted to the first part."""
        if other is not None:
            baseline = self._baseline if self.ground.by_steps else self._score(self.ground.trained)
            return self._mean(self._score(other) - baseline)
        return self._mean(self._scores[name] - self._baseline) if name in self._scores else Interval(0.0, 0.0, 0.0)

    def difference(self, name: str, below: str) -> Interval:
        """One binned rung's gain over another."""
        return self._mean(self._scores[name] - self._scores[below])

    def exponent(self) -> Exponent:
        """θ, with no regard to age."""
        if self.ground.by_steps:
            return fit_exponent(self.ground.network, self.side, self.ground.period, self._offset)
        return fit_power(self._by_degree, self.floor).exponent

    def exponent_with_age(self) -> Exponent:
        """θ among nodes of one age."""
        transitions = follow_moments(self.ground.timeline, self.side, ["degree", "age"], self.ground.period, fine=True)
        return fit_power(transitions, self.floor).exponent

    def _fit(self, rung: Rung, transitions: CellTransitions) -> None:
        factors, side = rung.factors(self.side), self.side
        if self.scored == 0:
            self.weights[rung.name] = Weights.linear(factors, 1.0, np.append(0, transitions.cells), self.floor)
            return
        guess = next((each for each in reversed(self._trained) if _leads_to(each, rung, side)), None)
        if self.tested:
            guess = fit_weights(transitions, factors, self._training_offset, TRAINING_BLOCKS, guess, self.floor).weights
            self._trained.append(guess)
            model = FollowedModel({side: guess}, network=self.ground.network, side=side, transitions=transitions)
            self._scores[rung.name] = self._score(model)
        self.fits[rung.name] = fit_weights(transitions, factors, self._offset, BLOCKS, guess, self.floor)
        self.weights[rung.name] = self.fits[rung.name].weights

    def _score(self, model: Model) -> Floats:
        return np.array([model.score(self.ground.network, self.side, piece) for piece in self.ground.held_out])

    def _mean(self, excess: Floats) -> Interval:
        """The mean for a choice, from a sum for each held-out piece."""
        choices, edges = self._held_out_choices.sum(), self.ground.period.stop - self.ground.training.stop
        gain = excess.sum() / choices
        errors = (excess - gain * self._held_out_choices) / choices
        return Interval.around(gain, half_width(errors, edges, errors @ errors))

    # By moments the linear model is fitted and scored on a list of its own, so that it faces the very choices, and
    # the very nodes on offer, that the binned rungs do.

    @cached_property
    def _by_degree(self) -> CellTransitions:
        return follow_moments(self.ground.timeline, self.side, ["degree"], self.ground.period, fine=True)

    @cached_property
    def _offset(self) -> float:
        if self.ground.by_steps:
            return positive_offset(self.ground.linear, self.ground.network, self.side, self.ground.period)
        return fit_power(self._by_degree, self.floor, linear=True).delta

    @cached_property
    def _training_fit(self) -> PowerFit:
        return fit_power(self._by_degree, self.floor, TRAINING_BLOCKS, linear=True)

    @cached_property
    def _training_offset(self) -> float:
        if self.ground.by_steps:
            return positive_offset(self.ground.trained, self.ground.network, self.side, self.ground.training)
        return self._training_fit.delta

    @cached_property
    def _baseline(self) -> Floats:
        if not self.ground.by_steps:
            return self._by_degree.log_likelihoods(self._training_fit.weights, TRAINING_BLOCKS)
        network, offsets = self.ground.network, [self._training_offset]
        return np.concatenate([log_likelihoods(network, self.side, piece, offsets) for piece in self.ground.held_out])


def _leads_to(weights: Weights, rung: Rung, side: Side) -> bool:
    """Whether a rung can start from these weights: it has all their factors, unless for the other side's."""
    return set(weights.factors) - {("other",)} <= set(rung.factors(side))
