"""Fit every rung to a network, and score each on the edges that it has not seen. Nothing is simulated."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from pa_engine.checks.envelope import Tables, degree_tables, degrees_at
from pa_engine.errors import InputError
from pa_engine.models.history import history_of
from pa_engine.models.ladder.curves import DegreeSlope, attachment_curve, lean_left, recency_curve
from pa_engine.models.ladder.exponent import Exponent, fit_exponent
from pa_engine.models.ladder.fitted_rung import Model
from pa_engine.models.ladder.likelihood import BinnedFit, fit_weights
from pa_engine.models.ladder.rungs import RUNGS, Rung
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions, piece_bounds
from pa_engine.models.ladder.weights import Weights, linear_weight
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.parameters import SCENARIOS, Parameters
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES, Side
from pa_engine.network.period import Period
from pa_engine.runtime.kernels import Floats
from pa_engine.runtime.workers import Progress, for_each_side
from pa_engine.stats.block_variance import BLOCKS, half_width
from pa_engine.stats.estimate import Estimate, Interval

FEWEST_EDGES = 200
FEWEST_CHOICES = 100
FEWEST_NODES = 10
FEWEST_HELD_OUT = 30

_ONE_SIDE_AT_A_TIME = 10_000_000  # edges; a side's moves take about 50 bytes an edge

TooFew = Literal["few-choices", "few-nodes"]


@dataclass(frozen=True, eq=False)
class SideFit:
    """What the fits say of one side. A curve that the data cannot support is an empty frame.

    Attributes:
        choices: How many steps chose an existing node.
        too_few: Why the side has no results at all, if so.
        delta: The linear model's offset.
        gains: By rung, the log-likelihood per choice over the linear model's, in nats, on the last 20% of
            the edges, with both fitted to the first 80%. Empty if either part has too few choices.
        attachment: See `attachment_curve`; of the rung `free`.
        attachment_with_recency: The same, of the rung `recency`.
        since_own: See `recency_curve`; by the steps since a node's last edge on this side.
        since_other: The same, on the other side.
    """

    choices: int
    too_few: TooFew | None
    delta: Estimate
    gains: dict[str, Interval] = field(default_factory=dict)
    exponent: Exponent = field(default_factory=Exponent)
    lean: DegreeSlope = field(default_factory=DegreeSlope)
    attachment: pd.DataFrame = field(default_factory=pd.DataFrame)
    attachment_with_recency: pd.DataFrame = field(default_factory=pd.DataFrame)
    since_own: pd.DataFrame = field(default_factory=pd.DataFrame)
    since_other: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True, eq=False, repr=False)
class Ladder:
    """The fitted rungs. `ladder["in"]` has one side's results.

    Attributes:
        models: By name, simplest first. Where ties were shuffled, those that need recency are missing.
        degrees: The network's own.
    """

    models: dict[str, Model]
    sides: dict[Side, SideFit]
    degrees: Tables

    def __getitem__(self, side: Side) -> SideFit:
        return self.sides[side]

    def __repr__(self) -> str:
        return f"Ladder({', '.join(self.models)})"

    def simulate(self, model: str, seed: int | None = None) -> Network:
        """A synthetic network from a fitted rung, with as many edges as the observed one.

        Raises:
            InputError: If no rung of that name was fitted.
        """
        if model not in self.models:
            raise InputError(f'model must be one of {", ".join(self.models)}, but is "{model}".')
        return self.models[model].simulate(seed)


def fit_ladder(network: Network, progress: Progress | None = None) -> Ladder:
    """Fit each rung to the whole history, and once more to the first 80% of it for the gain.

    Raises:
        InputError: If the order of the edges is unknown, or neither side has enough choices to compare.
    """
    network.require_history("Comparing models")
    if network.edges < FEWEST_EDGES:
        raise InputError(f"Comparing models needs at least {FEWEST_EDGES} edges, but this network has {network.edges}.")
    whole, degrees = fit(network), degree_tables(network, network.edges)
    training = fit(network, Period(0, piece_bounds(network.edges)[TRAINING_BLOCKS]))
    climbs = {side: _Climb(network, side, whole[f"delta_{side}"], training[f"delta_{side}"], degrees) for side in SIDES}
    if all(climb.too_few for climb in climbs.values()):
        raise InputError(
            f"Comparing models needs at least {FEWEST_CHOICES} edges that go to, or come from, a node that "
            f"was already there, and at least {FEWEST_NODES} such recipients or senders. This network has fewer."
        )
    # Where no step bears on an offset, every value of it gives the same networks.
    offsets = {name: np.nan_to_num(whole[name].value, posinf=math.inf, nan=1) for name in ("delta_in", "delta_out")}
    parameters = Parameters(**{name: whole[name].value for name in SCENARIOS}, **offsets)
    rungs = [rung for rung in RUNGS.values() if network.ties == "kept" or not rung.timed]
    # Progress is told from the caller's thread alone, which takes the recipients.
    weights = for_each_side(
        lambda side: climbs[side].fit(rungs, progress if side == "in" else None),
        network.sides,
        network.edges if network.edges <= _ONE_SIDE_AT_A_TIME else 0,
    )
    scenarios, start = history_of(network).scenarios, degrees_at(network, 1)
    models = {
        rung.name: Model(
            rung, parameters, scenarios, start, {side: weights[side][rung.name] for side in SIDES if rung.binned}
        )
        for rung in rungs
    }
    return Ladder(models, {side: climbs[side].results(rungs) for side in SIDES}, degrees)


class _Climb:
    """One side's fits so far. Each starts from the one below it."""

    def __init__(self, network: Network, side: Side, delta: Estimate, training: Estimate, degrees: Tables):
        self.network, self.side, self.delta = network, side, delta
        history, bounds = history_of(network), piece_bounds(network.edges)
        chosen = history.degrees[side]
        counts = np.array([np.count_nonzero(chosen[a:b] >= 0) for a, b in pairwise(bounds)])
        self.choices, self.held_out = int(counts.sum()), counts[TRAINING_BLOCKS:]
        self.too_few: TooFew | None = None
        if self.choices < FEWEST_CHOICES or degrees[side].largest(FEWEST_NODES) == 0:
            self.too_few = "few-choices" if self.choices < FEWEST_CHOICES else "few-nodes"
        trained, cut = self.choices - int(self.held_out.sum()), bounds[TRAINING_BLOCKS]
        self.scored = not self.too_few and min(trained, self.held_out.sum()) >= FEWEST_HELD_OUT
        self.offset = _positive(delta, network.edges / network.nodes, self.choices)
        self.training_offset = _positive(training, cut / int(history.nodes[cut]), trained)
        self.linear = np.array([self._linear_likelihood(*piece) for piece in pairwise(bounds[TRAINING_BLOCKS:])])
        self.exponent = Exponent()
        self.fits: dict[str, BinnedFit] = {}
        self.gains: dict[str, Interval] = {}
        self.trained: Weights | None = None

    def fit(self, rungs: list[Rung], progress: Progress | None) -> dict[str, Weights]:
        """Fit the exponent and the binned rungs. Those with clocks share one list of moves, the long one."""
        if not self.too_few and math.isfinite(self.delta.high):  # with no lean toward degree, every θ fits alike
            self.exponent = fit_exponent(self.network, self.side, self.offset)
        binned, weights = [rung for rung in rungs if rung.binned], {}
        for timed in (False, True):
            if group := [rung for rung in binned if rung.timed == timed]:
                moves = CellTransitions.of(
                    self.network, self.side, {t for rung in group for t in rung.traits(self.side)}
                )
                for rung in group:
                    weights[rung.name] = self._fit(rung, moves)
                    if progress is not None:
                        progress(len(weights), len(binned))
        return weights

    def _fit(self, rung: Rung, moves: CellTransitions) -> Weights:
        factors = rung.factors(self.side)
        if self.choices == 0:
            return Weights.linear(factors, self.offset, moves.cells[1:])
        if self.scored:
            self.trained = fit_weights(moves, factors, self.training_offset, TRAINING_BLOCKS, self.trained).weights
            self.gains[rung.name] = self._gain(moves.held_out_likelihood(self.trained.of(moves.cells)))
        self.fits[rung.name] = fit_weights(moves, factors, self.offset, BLOCKS, self.trained)
        return self.fits[rung.name].weights

    def results(self, rungs: list[Rung]) -> SideFit:
        """All that the fits say."""
        if self.too_few:
            return SideFit(self.choices, self.too_few, self.delta)
        edges, free, recency = self.network.edges, self.fits["free"], self.fits.get("recency")
        return SideFit(
            self.choices,
            None,
            self.delta,
            {r.name: self.gains.get(r.name, Interval(0.0, 0.0, 0.0)) for r in rungs if self.scored},
            self.exponent,
            lean_left(free, recency, edges) if recency else DegreeSlope(),
            attachment_curve(free, edges),
            attachment_curve(recency, edges) if recency else pd.DataFrame(),
            recency_curve(recency, "own", edges) if recency else pd.DataFrame(),
            recency_curve(recency, "other", edges) if recency else pd.DataFrame(),
        )

    def _linear_likelihood(self, start: int, stop: int) -> float:
        history, delta = history_of(self.network), self.training_offset
        steps = start + np.flatnonzero(history.degrees[self.side][start:stop] >= 0)
        nodes, degrees = history.nodes[steps], history.degrees[self.side][steps].astype(np.float64)
        return float(np.log(linear_weight(degrees, delta) / linear_weight(steps / nodes, delta) / nodes).sum())

    def _gain(self, likelihood: Floats) -> Interval:
        excess, choices = likelihood - self.linear, self.held_out.sum()
        gain = excess.sum() / choices
        pulls = (excess - gain * self.held_out) / choices
        edges = self.network.edges - piece_bounds(self.network.edges)[TRAINING_BLOCKS]
        return Interval.around(gain, half_width(pulls, edges, pulls @ pulls))


def _positive(delta: Estimate, mean_degree: float, choices: int) -> float:
    """The offset, but large enough that about one choice ignores degree: δ = 0 makes some impossible."""
    return 1.0 if math.isnan(delta.value) else max(delta.value, mean_degree / max(choices, 1))
