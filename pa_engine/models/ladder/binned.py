"""A rung whose weights are a product of factors, as a `Model`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pa_engine.models.history import history_of, pool_size
from pa_engine.models.ladder.following import follow
from pa_engine.models.ladder.growth import grow
from pa_engine.models.ladder.growth_by_moments import grow_by_moments
from pa_engine.models.ladder.likelihood import fit_weights
from pa_engine.models.ladder.rungs import Rung
from pa_engine.models.ladder.timeline import tick_of
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.protocol import Ends, Model, Start
from pa_engine.network import Network, Period, Side, delta_name


@dataclass(frozen=True, eq=False, repr=False)
class BinnedModel(Model):
    """Each side's `weights`. Its simulations replay the observed arrivals. By moments, ages are counted in `tick`s."""

    weights: dict[Side, Weights]
    tick: float = 1.0

    @classmethod
    def fit(cls, network: Network, period: Period, rung: Rung) -> BinnedModel:
        """One rung alone. `fit_ladder` fits them all, and shares the passes over the history between them."""
        network, rung = network.in_moment_order, rung.of_kind(network.kind)
        linear, tick, weights = without_ageing(LinearModel.fit(network, period)), tick_of(network, period.stop), {}
        for side in network.sides:
            transitions = follow(network, side, rung.traits(side), period, tick)
            offset, floor = positive_offset(linear, network, side, period), history_of(network).sides[side].floor
            weights[side] = fit_weights(transitions, rung.factors(side), offset, floor=floor).weights
        return cls(weights, tick)

    def score(self, network: Network, side: Side, period: Period) -> float:
        """See `Model`."""
        transitions = follow(network.in_moment_order, side, self.weights[side].bins, period, self.tick)
        return float(transitions.log_likelihoods(self.weights[side].of(transitions.cells)).sum())

    def simulate(self, start: Start, random: np.random.Generator) -> Ends:
        """See `Model`."""
        if start.schedule is None:
            return grow(start.scenarios, self.weights, random, start.ends)
        return grow_by_moments(start.schedule, self.weights, self.tick, random)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FollowedModel(BinnedModel):
    """A model with the transitions that it was fitted to, so that their held-out pieces are scored in one pass."""

    network: Network
    side: Side
    transitions: CellTransitions

    def score(self, network: Network, side: Side, period: Period) -> float:
        """See `Model`."""
        if network is self.network and side == self.side and period in self._held_out:
            return self._held_out[period]
        return super().score(network, side, period)

    @cached_property
    def _held_out(self) -> dict[Period, float]:
        scores = self.transitions.log_likelihoods(self.weights[self.side].of(self.transitions.cells), TRAINING_BLOCKS)
        return dict(zip((piece.edges for piece in self.transitions.pieces[TRAINING_BLOCKS:]), scores, strict=True))


def without_ageing(linear: LinearModel) -> LinearModel:
    """The linear model at the foot of the ladder, where age is a rung of its own."""
    fitted = linear.estimates
    if fitted.ageing is None:
        return linear
    return LinearModel(replace(fitted, estimates={delta_name("in"): fitted.ageing.without}, ageing=None))


def positive_offset(linear: LinearModel, network: Network, side: Side, period: Period) -> float:
    """The fitted δ, raised until about one choice ignores degree: its least value makes some choices impossible."""
    choices, delta = history_of(network).sides[side], linear.estimates[delta_name(side)].value
    least = period.stop / max(pool_size(network, side, period.stop), 1) / max(choices.count(*period), 1)
    return 1.0 if math.isnan(delta) else max(delta, least - choices.floor)
