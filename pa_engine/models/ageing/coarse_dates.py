"""The bias that coarse dates give δ under ageing.

Of the papers of one year, January's have had longer to be cited and have aged more. So degree seems to count for less
than it does, and δ comes out too high. To measure that, the papers get exact dates within their periods, and cite by a
smooth curve. The result is dated as coarsely as the data and refitted. δ and the curve are adjusted until the refit
matches the data's fit.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.curve import Ageing
from pa_engine.models.ageing.exact_dates import ExactDates, Papers
from pa_engine.models.ageing.exposure import Citations
from pa_engine.models.ageing.likelihood import NO_APPEAL, Maximum, maximise
from pa_engine.models.choices import Choices
from pa_engine.models.history import history_of
from pa_engine.models.linear.simulate_choices import AgeSteps, Attachment
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.network import Network, Period
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.stats import Interval

COARSE_SHARE = 0.01
"""Dates are coarse where at least this share of the citations go to a paper of the citing one's own date."""

_ROUNDS = (1, 2, 4)  # simulations in each
_SEED, _STREAM = 0, 9  # fixed, so that no setting moves an estimate
_UNSEEN = 0.25  # the share of the bias that is in doubt, since the curve within a period cannot be seen
_CLEAR_FALL, _FEWEST_CHOICES, _LARGEST_STEP = 0.9, 5, 3
# Citations within a period are a third of it old on average, so they follow the curve's start only in part.
_START_GAIN = 1.5


def bias_of_coarse_dates(
    network: Network, clock: Clock, citations: Citations, maximum: Maximum, ageing: Ageing, choices: Choices
) -> tuple[Interval, ExactDates] | None:
    """How far too high log(δ + floor) is, and the model at exact dates that shows it.

    None where the dates are fine, or appeal does not clearly change with age.
    """
    period, chosen = citations.period, maximum.exposure.chosen.sum(axis=0)
    knots = chosen >= _FEWEST_CHOICES
    if network.moments is None or knots.sum() < 2 or ageing.curve["high"].min() > _CLEAR_FALL:
        return None
    if (own := odds_of_own_date(network, clock, period)) < math.log(COARSE_SHARE):
        return None
    estimate = replace(choices, floor=0).estimate(*period)
    # Toward δ = ∞ the bias has no scale, so it is measured no higher than twice the lower limit.
    if not (target := min(estimate.value, 2 * estimate.model_low)) > 0:
        return None

    (papers, earlier, held), random = _papers(network, clock, period), generator(_SEED, _STREAM)
    ages, observed = maximum.exposure.ages[knots] / chosen[knots], np.log(maximum.appeal[knots])
    delta, logs = target, observed.copy()
    start = logs[0] + (logs[0] - logs[1]) * ages[0] / (ages[1] - ages[0])
    for simulations in _ROUNDS:
        steps = _steps(np.append(0, ages), np.append(start, logs), papers)
        rule = Attachment(delta - choices.floor, choices.floor, steps)
        refits = [_refit(papers, rule, citations.limits, maximum.scale, random) for _ in range(simulations)]
        if not (refits := [each for each in refits if each is not None]):
            return None
        shares, curves, odds = (np.array(each) for each in zip(*refits, strict=True))
        # The bias adds about the same to every share. On δ's own scale it grows so fast that the steps would overshoot.
        share = delta / (delta + maximum.scale) + target / (target + maximum.scale) - float(shares.mean())
        wanted = maximum.scale * share / (1 - share) if share < 1 else math.inf
        delta = min(max(wanted, delta / _LARGEST_STEP), delta * _LARGEST_STEP)
        gaps = observed - np.log(curves[:, knots].mean(axis=0))
        gaps = (gaps - np.average(gaps, weights=chosen[knots])).clip(-1, 1)
        logs, start = logs + gaps, start + _START_GAIN * float(np.clip(own - odds.mean(), -1, 1))
    bias, chance = math.log(target / delta), math.log(target / estimate.model_low) / math.sqrt(_ROUNDS[-1])
    exact = ExactDates(papers, _steps(np.append(0, ages), np.append(start, logs), papers), earlier, held)
    return Interval.around(bias, math.hypot(chance, _UNSEEN * bias)), exact


def odds_of_own_date(network: Network, clock: Clock, period: Period) -> float:
    """The log odds that a citation goes to a paper of its own date. The first date has no other to go to."""
    edges = slice(max(period.start, int(np.searchsorted(clock.now, 0, side="right"))), period.stop)
    cited = network.targets[edges]
    own = cited[clock.born[cited] == clock.now[edges]]
    first_seen = len(np.unique(own[clock.guessed[own]]))
    return math.log((len(own) - first_seen + 0.5) / (len(cited) - len(own) + 0.5))


def _papers(network: Network, clock: Clock, period: Period) -> tuple[Papers, Longs, Longs]:
    """The papers, and the citations that each had made and received before the period."""
    cited, first_citations = np.unique(network.targets[: period.stop], return_index=True)
    guessed = clock.guessed[cited]
    edges = np.delete(np.arange(period.stop), first_citations[guessed])
    before = edges[edges < period.start]
    references, earlier, held = (
        np.bincount(ends, minlength=network.nodes)
        for ends in (network.sources[edges], network.sources[before], network.targets[before])
    )
    given = np.bincount(cited[guessed], minlength=network.nodes)
    papers = np.flatnonzero(clock.born <= clock.now[period.stop - 1])
    papers = papers[np.argsort(clock.born[papers], kind="stable")]
    dates, places = np.unique(clock.born[papers], return_inverse=True)
    gaps = np.diff(dates, append=np.inf)
    spans = np.minimum(gaps, np.median(gaps[:-1]))[places]
    repeats = not history_of(network).no_repeats
    dated = Papers(dates[places], spans, references[papers], given[papers], clock.now[period.start], repeats)
    return dated, earlier[papers], held[papers]


def _steps(ages: Floats, logs: Floats, papers: Papers) -> AgeSteps:
    """A smooth curve through these log appeals, in steps of a sixteenth of a period and then eight an octave."""
    span = float(papers.spans.max())
    octaves = math.log2((papers.dates[-1] - papers.dates[0] + span) / span)
    limits = span * np.append(np.arange(1, 8) / 16, 2 ** np.arange(-1, octaves + 1 / 8, 1 / 8))
    middles = limits - np.diff(limits, prepend=0) / 2
    last_slope = min((logs[-1] - logs[-2]) / (ages[-1] - ages[-2]), 0)
    curve = PchipInterpolator(ages, logs)(middles.clip(max=ages[-1])) + last_slope * (middles - ages[-1]).clip(0)
    return AgeSteps(np.append(limits[:-1], math.inf), np.maximum(np.exp(curve - curve.max()), NO_APPEAL))


def _refit(
    papers: Papers, rule: Attachment, limits: Floats, scale: float, random: np.random.Generator
) -> tuple[float, Floats, float] | None:
    """Of one simulation with coarse dates: D / (D + scale) for D = δ + floor, the curve, and `odds_of_own_date`."""
    count = len(papers.dates)
    references, given, cited = papers.cite(rule, random)
    # A loop stands for the first citation of a paper with a guessed date.
    undated = np.flatnonzero(given)
    sources = np.append(np.repeat(np.arange(count), references), undated).astype(np.int32)
    targets = np.append(cited, undated).astype(np.int32)
    rows = np.argsort(np.searchsorted(papers.dates, papers.dates)[sources] + random.random(len(sources)))
    times = papers.dates[sources[rows]]
    sources, targets, old = number_by_appearance(sources[rows], targets[rows], count)
    old = np.append(old, np.setdiff1d(np.arange(count), old, assume_unique=True))
    network = Network(sources, targets, None, times, "time", kind="citation", by_moments=True, births=papers.dates[old])
    period = Period(int(np.searchsorted(times, papers.since)), network.edges)
    if not history_of(network).choices("in", *period):
        return None
    clock = replace(Clock.of(network), guessed=given[old] > 0)
    maximum = maximise(replace(Citations.of(network, clock, period), limits=limits))
    above_floor = maximum.share * maximum.scale
    share = above_floor / (above_floor + (1 - maximum.share) * scale)
    return share, maximum.appeal, odds_of_own_date(network, clock, period)
