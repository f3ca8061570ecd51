"""Each node's fitness: how much more it is chosen than its degree predicts. And which nodes stand out."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, gammaincinv

from pa_engine.errors import InputError
from pa_engine.models.ageing.fitting import aged_of, choices_of
from pa_engine.models.nodes.exposure import SideLog, Trace, names_of
from pa_engine.models.nodes.fitness_law import Law, LawFitter
from pa_engine.network import Network, Period, Side, whole
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Floats, Ints, Mask, kernel
from pa_engine.runtime.serialize import plain
from pa_engine.settings import KindName
from pa_engine.stats import Interval
from pa_engine.stats.block_variance import EDGES_PER_WAVE, MODEL_CUTOFF

FEWEST_CHOICES = 100
ERROR_RATE = 0.05
"""Where the linear model is true, at most this share of networks has any node that stands out."""
NOTABLE = 1.2
"""A node stands out only if its fitness is surely above this."""

_PARTS = 10  # of a node's exposure, among which its choices are counted to measure its bursts
_ROUGH_PASSES = 3  # before bursts are measured; further ones move the typical burst by a few percent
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
        varies: Whether the nodes differ in fitness by more than chance, bursts and coarse dates explain. If not, the
            fitness of all but those that stand out is 1.
        spread: The standard deviation of the fitness, whose mean is 1.
        delta: The offset, once fitness is counted.
        burstiness: How many of a typical node's choices are worth one independent choice.
        aged: Whether `expected` counts the nodes' ages, by the fitted curve of a citation network.
    """

    side: Side
    kind: KindName
    nodes: pd.DataFrame
    varies: bool
    spread: Interval
    delta: float
    burstiness: float
    aged: bool

    def __repr__(self) -> str:
        return f"Fitness({len(self.nodes):,} nodes, {self.nodes['stands_out'].sum():,} stand out)"

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        return dict(plain(vars(self)))


def fit_fitness(network: Network, side: Side, period: Period | None = None) -> Fitness:
    """Fit a fitness to each node, from the choices of one side in a period.

    Raises:
        InputError: If the order of the edges is unknown, there are too few choices, or too many nodes that age have
            no date.
    """
    network.require_history("Fitness")
    fitter, first = _begin(network, side, period or whole(network))
    log, ages, chosen = fitter.log, fitter.log.ages, fitter.chosen
    linear = fitter.fit(first, varying=False)
    rough = fitter.fit(linear, varying=True, most_passes=_ROUGH_PASSES)
    own, lasting = _bursts(fitter, rough)
    if (typical := _typical(own[chosen >= _TELLING_CHOICES])) > 1:
        fitter = replace(fitter, burstiness=typical)
        linear = fitter.fit(linear, varying=False)
    varied = fitter.fit(rough, varying=True)
    least, most = fitter.variance_limits(varied)
    # Bursts also inflate the degrees, which the law does not know, so with them it takes more evidence.
    is_evident = 2 * (varied.log_likelihood - linear.log_likelihood) > _EVIDENCE_OF_VARIANCE * typical
    varies = bool(is_evident and least > ages.blurred_variance)
    law = varied if is_evident else linear

    pool = np.sort(log.joining)
    chosen, expected, own = chosen[pool], law.expected[pool], np.maximum(own[pool], typical)
    evidence = _evidence(chosen / own, NOTABLE * ages.blurred_fitness * expected / own)
    stands_out = (lasting & ~ages.guessed)[pool] & (evidence > math.log(len(pool) / ERROR_RATE))
    burstiness = np.where(own > _CLEARLY_BURSTIER * typical, own, typical)
    variances = (math.exp(law.point[0]), most, ages.blurred_variance)
    fitness, low, high = _posterior(chosen / burstiness, expected / burstiness, variances, stands_out)
    fitness = np.where(varies | stands_out, fitness, 1.0)
    columns = {"node": names_of(network, pool), "chosen": chosen, "expected": expected, "fitness": fitness}
    columns |= {"low": np.minimum(low, fitness), "high": np.maximum(high, fitness)}
    table = pd.DataFrame(columns | {"stands_out": stands_out}, index=pool)
    order = np.argsort(-(np.log(table["low"].to_numpy() + 1e-9) + 100 * stands_out), kind="stable")
    slope, offset = fitter.weights(law.point)
    unblurred = np.array([math.exp(varied.point[0]), least * varies]) - ages.blurred_variance
    spread = Interval(*np.sqrt([*unblurred.clip(0, most), most]).tolist())
    delta = offset / slope - log.floor if offset < 1 - 1e-5 else math.inf
    return Fitness(side, network.kind, table.take(order), varies, spread, delta, typical, ages.matter)


def _begin(network: Network, side: Side, period: Period) -> tuple[LawFitter, Law]:
    """`LawFitter.begin` at the linear model's own δ and ageing curve."""
    choices, aged = choices_of(network, side, period), aged_of(network, period)
    log = SideLog.of(network, side, period, aged.ageing if aged else None)
    if choices.count(*period) < FEWEST_CHOICES or len(log.joining) < 2:
        raise InputError(f"Fitness needs at least {FEWEST_CHOICES} choices among nodes that were already there.")
    if aged is not None and aged.ageing.guessed:
        raise InputError(
            f"{aged.ageing.undated_share:.0%} of the nodes have no date of their own, so their fitness cannot be told "
            "from their age. Give a table of the nodes' dates."
        )
    scale = max(len(log.ends) / len(log.joining) - log.floor, 0.1)
    return LawFitter.begin(log, scale, choices.rough_share(*period, scale))


def _posterior(counts: Floats, expected: Floats, variances: tuple[float, ...], free: Mask) -> tuple[Floats, ...]:
    """Each node's mean fitness, and its limits.

    The `variances` are the law's likeliest, for the mean; its largest, for the limits; and what coarse dates can mimic.
    A node that is `free` stands out, so it is no draw from the others' law and is hardly pulled toward them.
    """
    likeliest, largest, blurred = variances
    shape, widest = (np.where(free, min(1 / variance, 1.0), 1 / variance) for variance in (likeliest, largest))
    mean = (shape + counts) / (shape + expected)
    # Fitness is relative to the others', whose level is itself estimated. For a hub that error is the larger one.
    level = _LEVEL_FACTOR**2 / float((expected / (1 + largest * expected)).sum())
    shared = math.sqrt(MODEL_CUTOFF * (level + blurred))
    low, high = np.hypot(np.log(_gamma_limits(widest + counts) / (widest + expected) / mean), shared)
    return mean, mean * np.exp(-low), mean * np.exp(high)


def _bursts(fitter: LawFitter, law: Law) -> tuple[Floats, Mask]:
    """By node, how bursty its choices are, and whether they last longer than one burst could.

    At any steady fitness a node's choices fall evenly along its exposure. Its burstiness is Pearson's dispersion of
    their counts over equal parts of that.
    """
    log, chosen, exposure = fitter.log, fitter.chosen, law.exposure
    if not len(exposure.trace.degrees):
        exposure = log.with_appeal(law.appeal).expose(law.fitness, *fitter.weights(law.point), traced=True)
    squares, spans = _spread_of_choices(log.ends, exposure.trace, exposure.reached)
    dispersion = (_PARTS * squares / np.maximum(chosen, 1) - chosen) / (_PARTS - 1)
    shortest = min(EDGES_PER_WAVE * log.per_edge, (len(log.ends) - log.first) / 10)
    return np.where(chosen > 1, dispersion, 1.0), spans >= shortest


@kernel
def _spread_of_choices(ends: Ints, trace: Trace, totals: Floats) -> tuple[Floats, Floats]:
    """By node, the sum of its squared counts over the parts, and the places from its first choice to its last."""
    # By node: its first and last place, and its counts. One read from memory fetches a row whole.
    rows = np.zeros((len(totals), 2 + _PARTS), np.int32)
    for place in range(len(ends)):
        if trace.degrees[place] >= 0:
            node = np.uint32(ends[place])
            share = trace.reached[place] / max(totals[node], 1e-300)
            rows[node, 0], rows[node, 1] = rows[node, 0] or place, place
            rows[node, 2 + int(min(max(_PARTS * share, 0), _PARTS - 1))] += 1
    squares, spans = np.zeros((2, len(rows)))
    for row in range(len(rows)):
        spans[row] = rows[row, 1] - rows[row, 0]
        for part in range(_PARTS):
            squares[row] += float(rows[row, 2 + part]) ** 2
    return squares, spans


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
