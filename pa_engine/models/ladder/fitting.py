"""Fit every rung to a network, and score each on the edges that it has not seen. Nothing is simulated."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.history import Tables, degree_tables, history_of
from pa_engine.models.ladder.binned import BinnedModel, positive_offset
from pa_engine.models.ladder.curves import DegreeSlope, attachment_curve, degree_slope, recency_curve
from pa_engine.models.ladder.exponent import Exponent, fit_exponent
from pa_engine.models.ladder.likelihood import BinnedFit, fit_weights
from pa_engine.models.ladder.rungs import RUNGS, Rung
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, CellTransitions, piece_bounds
from pa_engine.models.ladder.weights import Weights
from pa_engine.models.linear.model import LinearModel, log_likelihoods
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.protocol import STREAM, Model, Start
from pa_engine.network import Network, Period, Side, delta_name, whole
from pa_engine.runtime.kernels import Floats
from pa_engine.runtime.workers import Progress, for_each_side
from pa_engine.stats import BLOCKS, DegreeTable, Estimate, Interval, half_width

FEWEST_EDGES = 200
FEWEST_CHOICES = 100
FEWEST_NODES = 10
FEWEST_HELD_OUT = 30

_ONE_SIDE_AT_A_TIME = 10_000_000  # edges; a side's transitions take about 50 bytes an edge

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
        lean: How far choices follow degree, before and after recency is counted.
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
        start: The network before the period, from which every simulation begins.
        degrees: The network's own, at the end of the period.
        parameters: Those of the rung `paper`.
    """

    models: dict[str, Model]
    sides: dict[Side, SideFit]
    start: Start
    degrees: Tables
    parameters: Parameters

    def __getitem__(self, side: Side) -> SideFit:
        return self.sides[side]

    def __repr__(self) -> str:
        return f"Ladder({', '.join(self.models)})"

    def simulate(self, model: str, seed: int | None = None) -> Network:
        """A synthetic network from a fitted rung, as large as the observed one at the end of the period.

        Raises:
            InputError: If no rung of that name was fitted.
        """
        if model not in self.models:
            raise InputError(f'model must be one of {", ".join(self.models)}, but is "{model}".')
        ends = self.models[model].simulate(self.start, generator(seed, STREAM))
        return Network(ends["out"], ends["in"])


def fit_ladder(network: Network, period: Period | None = None, progress: Progress | None = None) -> Ladder:
    """Fit each rung to the period, by default the whole history, and once more to its first 80% for the gain.

    Raises:
        InputError: If the order of the edges is unknown, or neither side has enough choices to compare.
    """
    network.require_history("Comparing models")
    period = period or whole(network)
    edges, scope = period.stop - period.start, "network" if period == whole(network) else "period"
    if edges < FEWEST_EDGES:
        raise InputError(f"Comparing models needs at least {FEWEST_EDGES} edges, but this {scope} has {edges}.")
    if progress is not None:
        progress(0, 0)
    linear, degrees = LinearModel.fit(network, period), degree_tables(network, period.stop)
    training = LinearModel.fit(network, Period(period.start, piece_bounds(period)[TRAINING_BLOCKS]))
    fitters = {side: _SideFitter(network, side, period, linear, training, degrees[side]) for side in network.sides}
    if all(fitter.too_few for fitter in fitters.values()):
        raise InputError(
            f"Comparing models needs at least {FEWEST_CHOICES} edges that go to, or come from, a node that "
            f"was already there, and at least {FEWEST_NODES} such recipients or senders. This {scope} has fewer."
        )
    rungs = [rung for rung in RUNGS.values() if network.ties == "kept" or not rung.timed]
    # Progress is told from the caller's thread alone, which takes the first side.
    sides = for_each_side(
        lambda side: fitters[side].fit(rungs, progress if side == network.sides[0] else None),
        network.sides,
        period.stop if period.stop <= _ONE_SIDE_AT_A_TIME else 0,
    )
    models: dict[str, Model] = {
        rung.name: BinnedModel({side: fitter.weights[rung.name] for side, fitter in fitters.items()})
        if rung.binned
        else replace(linear, replays=rung.replays)
        for rung in rungs
    }
    return Ladder(models, sides, Start.of(network, period), degrees, linear.parameters)


class _SideFitter:
    """Fits one side of each rung in turn, starting from the fit of the rung below."""

    def __init__(
        self,
        network: Network,
        side: Side,
        period: Period,
        linear: LinearModel,
        training: LinearModel,
        table: DegreeTable,
    ):
        self.network, self.side, self.period, self.delta = network, side, period, linear.estimates[delta_name(side)]
        history, bounds = history_of(network), piece_bounds(period)[TRAINING_BLOCKS:]
        self.held_out = [Period(*piece) for piece in pairwise(bounds)]
        self.held_out_choices = np.array([history.choices(side, *piece) for piece in self.held_out])
        self.choices, tested = history.choices(side, *period), int(self.held_out_choices.sum())
        self.too_few: TooFew | None = None
        if self.choices < FEWEST_CHOICES or table.largest(FEWEST_NODES) == 0:
            self.too_few = "few-choices" if self.choices < FEWEST_CHOICES else "few-nodes"
        self.scored = not self.too_few and min(self.choices - tested, tested) >= FEWEST_HELD_OUT
        self.offset = positive_offset(linear, network, side, period)
        self.training_offset = positive_offset(training, network, side, Period(period.start, bounds[0]))
        self.baseline = np.concatenate(
            [log_likelihoods(network, side, p, [self.training_offset]) for p in self.held_out]
        )
        self.weights: dict[str, Weights] = {}
        self.fits: dict[str, BinnedFit] = {}
        self.gains: dict[str, Interval] = {}
        self.trained: Weights | None = None

    def fit(self, rungs: list[Rung], progress: Progress | None) -> SideFit:
        """Fill in `weights`, and say what they show. The rungs with clocks share one long list of transitions."""
        network, side, period, binned = self.network, self.side, self.period, [rung for rung in rungs if rung.binned]
        for timed in (False, True):
            if group := [rung for rung in binned if rung.timed == timed]:
                transitions = CellTransitions.of(network, side, {t for r in group for t in r.traits(side)}, period)
                for rung in group:
                    self.weights[rung.name] = self._fit_rung(rung, transitions)
                    if progress is not None:
                        progress(len(self.weights), len(binned))
        if self.too_few:
            return SideFit(self.choices, self.too_few, self.delta)
        free, recency = self.fits["free"], self.fits.get("recency")
        return SideFit(
            self.choices,
            None,
            self.delta,
            {r.name: self.gains.get(r.name, Interval(0.0, 0.0, 0.0)) for r in rungs if self.scored},
            # Where δ may be infinite, degree may play no part, and then every θ fits alike.
            fit_exponent(network, side, period, self.offset) if math.isfinite(self.delta.high) else Exponent(),
            degree_slope(free, recency, period) if recency else DegreeSlope(),
            attachment_curve(free, period),
            attachment_curve(recency, period) if recency else pd.DataFrame(),
            recency_curve(recency, "own", period) if recency else pd.DataFrame(),
            recency_curve(recency, "other", period) if recency else pd.DataFrame(),
        )

    def _fit_rung(self, rung: Rung, transitions: CellTransitions) -> Weights:
        factors = rung.factors(self.side)
        if self.choices == 0:
            return Weights.linear(factors, self.offset, transitions.cells[1:])
        if self.scored:
            self.trained = fit_weights(
                transitions, factors, self.training_offset, TRAINING_BLOCKS, self.trained
            ).weights
            scores = transitions.log_likelihoods(self.trained.of(transitions.cells), TRAINING_BLOCKS)
            self.gains[rung.name] = self._gain(scores - self.baseline)
        self.fits[rung.name] = fit_weights(transitions, factors, self.offset, BLOCKS, self.trained)
        return self.fits[rung.name].weights

    def _gain(self, excess: Floats) -> Interval:
        """The mean gain of a choice, from each held-out piece's log-likelihood over the linear model's."""
        choices, edges = self.held_out_choices.sum(), self.period.stop - self.held_out[0].start
        gain = excess.sum() / choices
        errors = (excess - gain * self.held_out_choices) / choices
        return Interval.around(gain, half_width(errors, edges, errors @ errors))
