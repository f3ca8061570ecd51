"""A rung whose weights are a product of factors, as a `Model`."""

import math
from dataclasses import dataclass

import numpy as np

from pa_engine.models.history import history_of
from pa_engine.models.ladder.growth import grow
from pa_engine.models.ladder.likelihood import fit_weights
from pa_engine.models.ladder.rungs import Rung
from pa_engine.models.ladder.transitions import CellTransitions
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.protocol import Ends, Model, Start
from pa_engine.network import Network, Period, Side, delta_name


@dataclass(frozen=True, eq=False, repr=False)
class BinnedModel(Model):
    """Each side's `weights`. Its simulations replay the observed scenarios."""

    weights: dict[Side, Weights]

    @classmethod
    def fit(cls, network: Network, period: Period, rung: Rung) -> "BinnedModel":
        """One rung alone. `fit_ladder` fits them all, and shares the passes over the history between them."""
        linear, weights = LinearModel.fit(network, period), {}
        for side in network.sides:
            transitions = CellTransitions.of(network, side, rung.traits(side), period)
            offset = positive_offset(linear, network, side, period)
            weights[side] = fit_weights(transitions, rung.factors(side), offset).weights
        return cls(weights)

    def score(self, network: Network, side: Side, period: Period) -> float:
        """See `Model`."""
        transitions = CellTransitions.of(network, side, self.weights[side].bins, period)
        return float(transitions.log_likelihoods(self.weights[side].of(transitions.cells)).sum())

    def simulate(self, start: Start, random: np.random.Generator) -> Ends:
        """See `Model`."""
        return grow(start.scenarios, self.weights, random, start.ends)


def positive_offset(linear: LinearModel, network: Network, side: Side, period: Period) -> float:
    """The fitted δ, raised until about one choice ignores degree: δ = 0 would make some choices impossible."""
    history, delta = history_of(network), linear.estimates[delta_name(side)].value
    nodes = network.nodes if period.stop == network.edges else int(history.nodes[period.stop])
    return 1.0 if math.isnan(delta) else max(delta, period.stop / nodes / max(history.choices(side, *period), 1))
