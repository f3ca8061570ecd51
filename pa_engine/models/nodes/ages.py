"""The ages of a citation network's nodes, and how much of their appeal the dates leave open."""

import math
from typing import NamedTuple

import numpy as np

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.curve import Ageing
from pa_engine.network import Network
from pa_engine.runtime.kernels import Floats, Ints, Longs, Mask

_FEWEST_CHOICES = 5  # in a bin of age, for its appeal to count toward the curve's slope
_BLUR_MARGIN = 1.3  # coarse dates also raise δ, which in simulations added up to a fifth to the spread


class Ages(NamedTuple):
    """The nodes' ages, and the appeal that goes with them. Where nodes do not age there is one bin, of appeal 1.

    Attributes:
        now: With `born` and `guessed`, as in `Clock`.
        limits: With `appeal`, as in `Ageing`.
        blur: How far apart the log appeal of the earliest and the latest node of one date may be. That looks like a
            difference in fitness.
    """

    now: Floats
    born: Floats
    guessed: Mask
    oldest_first: Longs
    limits: Floats
    appeal: Floats
    blur: float

    @classmethod
    def of(cls, network: Network, ageing: Ageing | None) -> Ages:
        """The ages under this curve, or under none."""
        if ageing is None:
            none = np.empty(0)
            return cls(none, none, np.zeros(network.nodes, np.bool_), np.empty(0, np.int64), none, np.ones(1), 0.0)
        clock = Clock.of(network)
        oldest_first = np.argsort(clock.born, kind="stable")
        blur = _blur(ageing, clock.born[oldest_first])
        return cls(clock.now, clock.born, clock.guessed, oldest_first, ageing.limits, ageing.appeal, blur)

    @property
    def matter(self) -> bool:
        """Whether appeal depends on age."""
        return len(self.limits) > 0

    @property
    def blurred_variance(self) -> float:
        """The variance of the fitness that `blur` can mimic, as nodes come evenly within a date."""
        return self.blur**2 / 12

    @property
    def blurred_fitness(self) -> float:
        """The highest fitness that `blur` can mimic: the appeal at one end of a date, over the mean."""
        return self.blur / -math.expm1(-self.blur) if self.blur else 1.0

    def choices_by_bin(self, ends: Ints, scored: Mask) -> Longs:
        """By bin, how many of these ends were scored. Where age does not matter, none is counted."""
        edges = np.flatnonzero(scored) if self.matter else np.empty(0, np.int64)
        bins = np.searchsorted(self.limits, self.now[edges] - self.born[ends[edges]], side="right")
        return np.bincount(bins, minlength=len(self.appeal))

    def appeal_of(self, node: int, start: int, stop: int) -> Floats:
        """A node's appeal at these edges, or just once if it never changes."""
        if not self.matter:
            return self.appeal
        bins: Longs = np.searchsorted(self.limits, self.now[start:stop] - self.born[node], side="right")
        return self.appeal[bins]


def _blur(ageing: Ageing, births: Floats) -> float:
    """The slope of the log appeal at the average choice, times the usual step between these sorted dates."""
    curve, steps = ageing.curve[ageing.curve["choices"] >= _FEWEST_CHOICES], np.diff(births[np.isfinite(births)])
    if len(curve) < 2 or not steps.any():
        return 0.0
    slope = np.average(np.gradient(np.log(curve["appeal"]), curve["age"]), weights=curve["choices"])
    return _BLUR_MARGIN * float(abs(slope) * np.median(steps[steps > 0]))
