"""Spikes: stretches in which δ on a network's first side is at least ten times its usual value.

A stretch's δ̂ is above a level exactly when its scores at that level sum to more than 0. So a spike is a climb of the
running score at ten times the usual δ, and has its own extent, whatever the window or the period. Where δ has a floor
below 0, it is measured from there.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.models import choices_of
from pa_engine.models.choices import Choices
from pa_engine.models.moments import at_moments
from pa_engine.network import Network, Period, delta_name
from pa_engine.runtime.kernels import Floats, Longs, kernel

SPIKE_FACTOR = 10
_SURE_FACTOR, _SURE_ERRORS = 3, 5  # δ̂ must be this many standard errors above this many times the usual δ
_LOWEST_USUAL = 0.05
_SAMPLES, _SHORTEST_SAMPLE, _LONGEST_SAMPLE = 31, 100, 10_000
_PIECES = 10  # of the shortest spike
_MOST_SPIKES, _DOMINANT_SHARE = 20, 0.15


@dataclass(frozen=True)
class Spike:
    """A spike, or the part of it that lies in a period.

    Attributes:
        peak: δ̂ over the whole spike.
        senders: The nodes at the other end of at least 15% of these edges. `shares` are their parts of them.
    """

    first_edge: int
    edges: int
    start: Any
    end: Any
    peak: float
    senders: tuple[str, ...]
    shares: tuple[float, ...]


@dataclass(frozen=True)
class HighestWindow:
    """The window with the highest δ̂ on the first side, by its row.

    Attributes:
        leaps: Whether its δ̂ is as high as a spike's.
        in_spike: Whether it holds part of a spike. If not, what lifts it is too brief or too uncertain to be one.
    """

    row: int
    value: float
    leaps: bool
    in_spike: bool


@dataclass(frozen=True)
class Spikes:
    """All the spikes of a history.

    Attributes:
        usual: The median δ̂ of stretches spread over the history. NaN if under three have an estimate.
        level: The least δ̂ of a spike.
        peaks: δ̂ in each spike, by its edges.
    """

    usual: float
    level: float
    peaks: dict[Period, float]

    @classmethod
    def of(cls, network: Network) -> Spikes:
        """Search the whole history."""
        if network.order == "unknown":
            return cls(math.nan, math.nan, {})
        choices = choices_of(network, network.sides[0])
        if not (usual := _usual(choices, network.edges)) < math.inf:
            return cls(usual, math.nan, {})
        baseline = max(usual, _LOWEST_USUAL)
        peaks = {
            extent: choices.estimate(*extent).value
            for extent in _extents(network, choices, SPIKE_FACTOR * baseline)
            if _surely_above(choices, extent, _SURE_FACTOR * baseline)
        }
        return cls(usual - choices.floor, SPIKE_FACTOR * baseline - choices.floor, peaks)

    def during(self, network: Network, period: Period) -> list[Spike]:
        """The parts that lie in a period, longest first; at most twenty."""
        parts = [(max(start, period.start), min(stop, period.stop), peak) for (start, stop), peak in self.peaks.items()]
        parts.sort(key=lambda part: part[0] - part[1])
        return [_describe(network, *part) for part in parts[:_MOST_SPIKES] if part[0] < part[1]]

    def highest(self, network: Network, windows: pd.DataFrame) -> HighestWindow | None:
        """The highest of these windows, and among equals one in a spike. None if none has an estimate."""
        if windows.empty or np.isnan(values := windows[delta_name(network.sides[0])].to_numpy()).all():
            return None
        rows = np.flatnonzero(values == np.nanmax(values))
        firsts = windows["first_edge"].to_numpy()[rows]
        starts, stops = np.array(list(self.peaks), np.int64).reshape(-1, 2).T
        inside = np.searchsorted(starts, firsts + windows["edges"].to_numpy()[rows]) > np.searchsorted(
            stops, firsts, "right"
        )
        value = float(values[rows[0]])
        return HighestWindow(int(rows[inside.argmax()]), value, value >= self.level, bool(inside.any()))


def shortest_spike(edges: int) -> int:
    """The fewest edges of a spike in a history of this many. The longer it is, the longer its ordinary bursts get."""
    return min(max(edges // 100, 100), 1000)


def _offset(choices: Choices, start: int, stop: int) -> float:
    """A stretch's δ̂ to about three digits, measured from the floor."""
    scale = choices.scale(start, stop)
    share = choices.rough_share(start, stop, scale)
    return scale * share / (1 - share) if share < 1 else math.inf


def _usual(choices: Choices, edges: int) -> float:
    bounds = np.linspace(1, edges, min(edges // _SHORTEST_SAMPLE, _SAMPLES) + 1).astype(np.int64).tolist()
    samples = [(max(start, stop - _LONGEST_SAMPLE), stop) for start, stop in pairwise(bounds)]
    offsets = sorted(_offset(choices, *sample) for sample in samples if choices.count(*sample))
    return offsets[(len(offsets) - 1) // 2] if len(offsets) >= 3 else math.nan


def _running(choices: Choices, bounds: Longs, offset: float) -> Floats:
    """`Choices.running_scores` at a δ that is `offset` above the floor."""
    return choices.running_scores(bounds, offset, 0.5)


def _surely_above(choices: Choices, extent: Period, offset: float) -> bool:
    score, squares = _running(choices, np.array(extent), offset)[:, 1]
    return bool(score > _SURE_ERRORS * math.sqrt(squares))


def _extents(network: Network, choices: Choices, offset: float) -> list[Period]:
    """The stretches whose δ̂ is above `offset`, found in pieces and then trimmed to the moment."""
    shortest = shortest_spike(network.edges)
    bounds = np.append(np.arange(1, network.edges, shortest // _PIECES), network.edges)
    bounds = at_moments(network, bounds)
    bounds = bounds[np.append(True, bounds[1:] > bounds[:-1])]

    def turn(piece: int, sign: int) -> int:
        """Where, in the pieces on both sides of a bound, the running score is highest (1) or lowest (-1)."""
        moments = at_moments(network, np.arange(bounds[max(piece - 1, 0)], bounds[min(piece + 1, len(bounds) - 1)] + 1))
        return int(moments[(sign * _running(choices, moments, offset)[0]).argmax()])

    scores, squares = np.diff(_running(choices, bounds, offset))
    climbs = _climbs(scores, squares, bounds, shortest).tolist()
    extents = [Period(turn(first, -1), turn(last, 1)) for first, last in climbs]
    return [extent for extent in extents if extent.stop - extent.start >= shortest]


@kernel
def _climbs(scores: Floats, squares: Floats, bounds: Longs, shortest: int) -> Longs:
    """The first and the last bound of each climb of the running score that may be `shortest` edges long.

    A climb ends at its highest point once the score is back where it began, or has clearly fallen for that long.
    """
    climbs, found, first = np.empty((len(scores), 2), np.int64), 0, 0
    while first < len(scores):
        height = top = variance = 0.0
        last = piece = first
        while piece < len(scores):
            height, variance, piece = height + scores[piece], variance + squares[piece], piece + 1
            if height > top:
                top, variance, last = height, 0.0, piece
            if height <= 0 or (bounds[piece] - bounds[last] >= shortest and (top - height) ** 2 > 9 * variance):
                break
        if last > first and bounds[min(last + 1, len(scores))] - bounds[max(first - 1, 0)] >= shortest:
            climbs[found, 0], climbs[found, 1] = first, last
            found += 1
        first = max(last, first + 1)
    return climbs[:found]


def _describe(network: Network, start: int, stop: int, peak: float) -> Spike:
    ends = network.sources[start:stop]
    if network.sides[0] == "all":
        ends = np.append(ends, network.targets[start:stop])
    nodes, counts = np.unique(ends, return_counts=True)
    named = np.flatnonzero(counts >= _DOMINANT_SHARE * (stop - start))
    named = named[np.argsort(-counts[named], kind="stable")]
    first, last = network.times_at(np.array([start, stop - 1]))
    shares = tuple((counts[named] / (stop - start)).tolist())
    return Spike(start, stop - start, first, last, peak, tuple(network.names(nodes[named])), shares)
