"""Each node's fitness: how much more it is chosen than its degree predicts. And which nodes stand out."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, gammaincinv

from pa_engine.errors import InputError
from pa_engine.models.nodes.exposure import SideLog, names_of
from pa_engine.models.nodes.fitness_law import Law, LawFitter
from pa_engine.network import Network, Period, Side, whole
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Floats, Longs, Mask
from pa_engine.runtime.serialize import plain
from pa_engine.settings import KindName
from pa_engine.stats import DegreeTable, Interval
from pa_engine.stats.block_variance import EDGES_PER_WAVE, MODEL_CUTOFF

FEWEST_CHOICES = 100
ERROR_RATE = 0.05
"""Where the linear model is true, at most this share of networks has any node that stands out."""
NOTABLE = 1.2
"""A node stands out only if its fitness is surely above this."""

_PARTS = 10  # of a node's exposure, among which its choices are counted to measure its bursts
_TELLING_CHOICES = 10
_CLEARLY_BURSTIER = 2.0  # steady choices pass this one time in 30
_LEVEL_FACTOR = 3  # on the level's standard error, for what δ and the law add; set so that hubs are covered
_EVIDENCE_OF_VARIANCE = 2 * MODEL_CUTOFF  # twice the log-likelihood ratio; p is about 0.003 under the model


@dataclass(frozen=True, eq=False, repr=False)
class Fitness(Displayed):
    """The fitness of one side's nodes. It means "chosen more than its degree predicts", and claims no cause.

    Attributes:
        nodes: A row for each node of the pool, those that stand out first: its name `node`, how often it was `chosen`,
            the choices `expected` from its degree, its `fitness` with the 95% interval `low` to `high`, and whether
            it `stands_out`. The index is the node's number.
        varies: Whether the nodes differ in fitness by more than chance and bursts explain. If not, the fitness of
            all but those that stand out is 1.
        spread: The standard deviation of the fitness, whose mean is 1.
        delta: The offset, once fitness is counted.
        burstiness: How many of a typical node's choices are worth one independent choice.
    """

    side: Side
    kind: KindName
    nodes: pd.DataFrame
    varies: bool
    spread: Interval
    delta: float
    burstiness: float

    def __repr__(self) -> str:
        return f"Fitness({len(self.nodes):,} nodes, {self.nodes['stands_out'].sum():,} stand out)"

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        return dict(plain(vars(self)))


def fit_fitness(network: Network, side: Side, period: Period | None = None) -> Fitness:
    """Fit a fitness to each node, from the choices of one side in a period.

    Raises:
        InputError: If the order of the edges is unknown, or there are too few choices.
    """
    network.require_history("Fitness")
    log = SideLog.of(network, side, period or whole(network))
    scale = max(len(log.ends) / max(len(log.joining), 1) - log.floor, 0.1)
    trace = np.empty((len(log.ends), 3))
    exposure = log.expose(np.ones(network.nodes), 0.5 / scale, 0.5, trace=trace)
    places = np.flatnonzero(~np.isnan(trace[:, 0]))
    if len(places) < FEWEST_CHOICES or len(log.joining) < 2:
        raise InputError(f"Fitness needs at least {FEWEST_CHOICES} choices among nodes that were already there.")
    chosen = np.bincount(log.ends[places], minlength=network.nodes)
    fitter = LawFitter(log, scale, chosen, DegreeTable.of(trace[places, 0]), LawFitter.grouped(chosen, exposure))

    linear = fitter.fit(np.zeros(3), varying=False)
    varied = fitter.fit(np.array([math.log(0.1), linear.point[1], 0.0]), varying=True)
    own, lasting = _bursts(fitter, varied, places, trace)
    if (typical := _typical(own[chosen >= _TELLING_CHOICES])) > 1:
        fitter = replace(fitter, burstiness=typical)
        linear, varied = fitter.fit(linear.point, varying=False), fitter.fit(varied.point, varying=True)
    # Bursts also inflate the degrees, which the law does not know, so with them it takes more evidence.
    varies = 2 * (varied.log_likelihood - linear.log_likelihood) > _EVIDENCE_OF_VARIANCE * typical
    law, (least, most) = varied if varies else linear, fitter.variance_limits(varied)

    pool = np.sort(log.joining)
    chosen, expected, own = chosen[pool], law.expected[pool], np.maximum(own[pool], typical)
    evidence = _evidence(chosen / own, NOTABLE * expected / own)
    stands_out = lasting[pool] & (evidence > math.log(len(pool) / ERROR_RATE))
    burstiness = np.where(own > _CLEARLY_BURSTIER * typical, own, typical)
    variances = (math.exp(law.point[0]), most)
    fitness, low, high = _posterior(chosen / burstiness, expected / burstiness, variances, stands_out)
    fitness = np.where(varies | stands_out, fitness, 1.0)
    columns = {"node": names_of(network, pool), "chosen": chosen, "expected": expected, "fitness": fitness}
    columns |= {"low": np.minimum(low, fitness), "high": np.maximum(high, fitness)}
    table = pd.DataFrame(columns | {"stands_out": stands_out}, index=pool)
    order = np.argsort(-(np.log(table["low"].to_numpy() + 1e-9) + 100 * stands_out), kind="stable")
    slope, offset = fitter.weights(law.point)
    spread = Interval(*np.sqrt([math.exp(varied.point[0]), least if varies else 0.0, most]).tolist())
    delta = offset / slope - log.floor if offset < 1 - 1e-5 else math.inf
    return Fitness(side, network.kind, table.take(order), bool(varies), spread, delta, typical)


def _posterior(counts: Floats, expected: Floats, variances: tuple[float, float], free: Mask) -> tuple[Floats, ...]:
    """Each node's mean fitness under the first of the law's variances, and its limits under the second, the largest.

    A node that is `free` stands out, so it is no draw from the others' law and is hardly pulled toward them.
    """
    shape, widest = (np.where(free, min(1 / variance, 1.0), 1 / variance) for variance in variances)
    mean = (shape + counts) / (shape + expected)
    # Fitness is relative to the others', whose level is itself estimated. For a hub that error is the larger one.
    level = _LEVEL_FACTOR * math.sqrt(MODEL_CUTOFF / float((expected / (1 + variances[1] * expected)).sum()))
    low, high = np.hypot(np.log(_gamma_limits(widest + counts) / (widest + expected) / mean), level)
    return mean, mean * np.exp(-low), mean * np.exp(high)


def _bursts(fitter: LawFitter, law: Law, places: Longs, trace: Floats) -> tuple[Floats, Mask]:
    """By node, how bursty its choices are, and whether they last longer than one burst could.

    At any steady fitness a node's choices fall evenly along its exposure. Its burstiness is Pearson's dispersion of
    their counts over equal parts of that.
    """
    log, chosen = fitter.log, fitter.chosen
    slope, offset = fitter.weights(law.point)
    exposure = log.expose(law.fitness, slope, offset, trace=trace)
    places = places[chosen[log.ends[places]] > 1]
    nodes, repeated = log.ends[places], np.flatnonzero(chosen > 1)
    rows = (np.cumsum(chosen > 1) - 1)[nodes]
    totals = (slope * exposure.by_degree + offset * exposure.by_presence)[nodes]
    parts = np.clip(_PARTS * trace[places, 1] / totals, 0, _PARTS - 1).astype(np.int64)
    counts = np.bincount(rows * _PARTS + parts, minlength=len(repeated) * _PARTS).reshape(-1, _PARTS)
    own, first, last = np.ones(len(chosen)), np.zeros(len(chosen), np.int64), np.zeros(len(chosen), np.int64)
    own[repeated] = counts.var(axis=1, ddof=1) / counts.mean(axis=1)
    last[nodes], first[nodes[::-1]] = places, places[::-1]
    return own, last - first >= min(EDGES_PER_WAVE * log.per_edge, (len(log.ends) - log.first) / 10)


def _typical(burstiness: Floats) -> float:
    """The median node's burstiness; 1 unless that is clearly more than steady choices give."""
    if len(burstiness) == 0:
        return 1.0
    median = float(np.median(burstiness)) * (_PARTS - 1) / float(chdtri(_PARTS - 1, 0.5))
    return median if median > 1.1 + 1.2 / math.sqrt(len(burstiness)) else 1.0


def _evidence(counts: Floats, expected: Floats) -> Floats:
    """The log of a likelihood ratio for a rate above the expected one, less a charge for having chosen the rate.

    Averaged over rates the ratio is a martingale, so it passes x with a probability of at most 1 / x, although a
    node's exposure depends on its own choices.
    """
    ratio = np.maximum(counts / np.maximum(expected, 1e-12), 1)
    evidence: Floats = counts * np.log(ratio) - (ratio - 1) * expected - 1 - np.log1p(counts) / 2
    return evidence


def _gamma_limits(shapes: Floats) -> Floats:
    """The 2.5% and 97.5% points of gamma laws of rate 1, as two rows. They are interpolated, as that is far quicker."""
    grid = np.linspace(math.log(shapes.min()), math.log(shapes.max()) + 1e-9, 400)
    logs = np.log(shapes)
    points = (np.log(gammaincinv(np.exp(grid), tail) + 1e-300) for tail in (0.025, 0.975))
    return np.exp([np.interp(logs, grid, limits) for limits in points])
