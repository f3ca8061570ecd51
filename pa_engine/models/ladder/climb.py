"""Fit one side of each binned rung in turn, and score any model on the edges that were held out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pa_engine.models.ladder.baseline import Baseline, Ground
from pa_engine.models.ladder.binned import FollowedModel
from pa_engine.models.ladder.cells import Trait
from pa_engine.models.ladder.following import follow, follow_moments
from pa_engine.models.ladder.likelihood import BinnedFit, fit_weights
from pa_engine.models.ladder.rungs import Factor, Rung
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.protocol import Model
from pa_engine.network import Side
from pa_engine.runtime.kernels import Floats
from pa_engine.runtime.workers import Progress, both
from pa_engine.stats import BLOCKS, Interval, half_width

FEWEST_HELD_OUT = 30

_WITHOUT_RECENCY: set[Trait] = {"degree", "age"}


class Climb:
    """One side's fits. Each starts from that of the last rung whose factors it has too.

    Attributes:
        scored: How many choices the fits rest on.
        tested: Whether both parts of the period have enough choices for gains.
        weights: By rung.
        fits: The same, with what intervals need. Empty if no choice is scored.
    """

    def __init__(self, ground: Ground, side: Side, rungs: Sequence[Rung], progress: Progress | None = None) -> None:
        self.ground, self.side = ground, side
        self.weights: dict[str, Weights] = {}
        self.fits: dict[str, BinnedFit] = {}
        self._trained: list[BinnedFit] = []
        self._scores: dict[str, Floats] = {}
        # Two sides already keep two threads busy. A single side shares out its own work.
        edges = ground.period.stop if len(ground.network.sides) == 1 else 0
        transitions, self.baseline = both(partial(self._follow, rungs), partial(Baseline.of, ground, side), edges)
        counts = np.array([piece.chosen.sum() for piece in transitions.pieces])
        self.scored, self._held_out_choices = int(counts.sum()), counts[TRAINING_BLOCKS:]
        self.tested = bool(min(counts[:TRAINING_BLOCKS].sum(), self._held_out_choices.sum()) >= FEWEST_HELD_OUT)
        # Recency makes nearly all the transitions, so the rungs without it go last, and share a shorter list.
        plain = [rung for rung in rungs if rung.traits(side) <= _WITHOUT_RECENCY]
        finish: Callable[[], Any] = tuple
        for done, rung in enumerate([*(rung for rung in rungs if rung not in plain), *plain], 1):
            if rung in plain[:1]:
                finish()
                finish, self._trained, transitions = tuple, [], transitions.give_way_to(_WITHOUT_RECENCY)
            finish = both(partial(self._train, rung, transitions), finish, edges)[0]
            if progress is not None:
                progress(done, len(rungs) + 1)
        finish()

    def gain(self, name: str, other: Model | None = None) -> Interval:
        """A rung's gain over the linear model. One that is not binned comes as `other`, fitted to the first part."""
        if other is not None:
            baseline = self.baseline.scores if self.ground.by_steps else self._score(self.ground.trained)
            return self._mean(self._score(other) - baseline)
        return (
            self._mean(self._scores[name] - self.baseline.scores) if name in self._scores else Interval(0.0, 0.0, 0.0)
        )

    def difference(self, name: str, below: str) -> Interval:
        """One binned rung's gain over another."""
        return self._mean(self._scores[name] - self._scores[below])

    def _follow(self, rungs: Sequence[Rung]) -> CellTransitions:
        ground, traits = self.ground, {trait for rung in rungs for trait in rung.traits(self.side)}
        if ground.by_steps:
            return follow(ground.network, self.side, traits, ground.period)
        return follow_moments(ground.timeline, self.side, traits, ground.period)

    def _train(self, rung: Rung, transitions: CellTransitions) -> Callable[[], None]:
        """Fit the first part and score the rest. Returns the work that is left: the fit to the whole period."""
        side, factors, baseline = self.side, rung.factors(self.side), self.baseline
        guess = next((each for each in reversed(self._trained) if _leads_to(each.weights, rung, side)), None)
        if self.tested:
            guess = self._fit(transitions, factors, baseline.training_offset, TRAINING_BLOCKS, guess)
            self._trained.append(guess)
            weights = {side: guess.weights}
            model = FollowedModel(weights, network=self.ground.network, side=side, transitions=transitions)
            self._scores[rung.name] = self._score(model)

        def finish() -> None:
            if self.scored == 0:
                self.weights[rung.name] = Weights.linear(factors, 1.0, np.append(0, transitions.cells), baseline.floor)
                return
            fitted = self._fit(transitions, factors, baseline.offset, BLOCKS, guess)
            self.fits[rung.name] = replace(fitted, exposures=None)
            self.weights[rung.name] = self.fits[rung.name].weights

        return finish

    def _fit(
        self,
        transitions: CellTransitions,
        factors: tuple[Factor, ...],
        delta: float,
        blocks: int,
        guess: BinnedFit | None,
    ) -> BinnedFit:
        weights, exposures = (guess.weights, guess.exposures) if guess else (None, None)
        return fit_weights(transitions, factors, delta, blocks, weights, self.baseline.floor, exposures)

    def _score(self, model: Model) -> Floats:
        return np.array([model.score(self.ground.network, self.side, piece) for piece in self.ground.held_out])

    def _mean(self, excess: Floats) -> Interval:
        """The mean for a choice, from a sum for each held-out piece."""
        choices, edges = self._held_out_choices.sum(), self.ground.period.stop - self.ground.training.stop
        gain = excess.sum() / choices
        errors = (excess - gain * self._held_out_choices) / choices
        return Interval.around(gain, half_width(errors, edges, errors @ errors))


def _leads_to(weights: Weights, rung: Rung, side: Side) -> bool:
    """Whether a rung can start from these weights: it has all their factors, unless for the other side's."""
    return set(weights.factors) - {("other",)} <= set(rung.factors(side))
