"""The degrees to which linear attachment leads, as a network grows without end."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln

from pa_engine.errors import InputError
from pa_engine.network import Side
from pa_engine.runtime.kernels import Floats


@dataclass(frozen=True)
class Growth:
    """One side's growth: at edge e, a node k edges above the `floor` is chosen with probability (rate·k + base) / e.

    Attributes:
        arrivals: The share of the nodes that arrive with each degree.
    """

    rate: float
    base: float
    arrivals: dict[int, float]
    floor: int = 0

    @classmethod
    def of(
        cls, delta: float, choices: float, nodes: float, arrivals: dict[int, float], floor: int = 0, ends: float = 1
    ) -> Growth:
        """From how many `choices`, new `nodes` and `ends` of this side there are for each edge."""
        if math.isinf(delta):
            return cls(0.0, choices / nodes if nodes else 0.0, arrivals, floor)
        rate = choices / max(ends + delta * nodes, choices) if choices else 0.0
        return cls(rate, rate * (floor + delta), arrivals, floor)

    @property
    def exponent(self) -> float:
        """The share of nodes of degree k falls like k to minus this power. Infinite if it falls faster."""
        return 1 + 1 / self.rate if self.rate > 0 else math.inf

    def tail(self, degrees: Floats) -> Floats:
        """The limiting share of nodes that have at least each of these degrees."""
        return sum((share * self._reaching(degrees, start) for start, share in self.arrivals.items()), 0 * degrees)

    def _reaching(self, degrees: Floats, start: int) -> Floats:
        """The same, of the nodes that arrive with degree `start`."""
        # A node that is chosen at the pace p gains another edge with probability p / (1 + p).
        gains, pace = np.maximum(degrees - start, 0), self.base + self.rate * max(start - self.floor, 0)
        if self.rate < 1e-9 or pace == 0:
            return (pace / (1 + pace)) ** gains
        first = pace / self.rate
        reaching: Floats = np.exp(betaln(first + gains, 1 / self.rate) - betaln(first, 1 / self.rate))
        return reaching


class LimitLaw:
    """What follows from each side's `growth`."""

    def growth(self, side: Side) -> Growth:
        """How one side grows."""
        raise NotImplementedError

    def tail_exponent(self, side: Side) -> float:
        """The share of nodes of degree k falls like k to minus this power. Infinite if it falls faster."""
        return self.growth(side).exponent

    def limit_law(self, side: Side, degrees: ArrayLike) -> Floats:
        """The share of nodes that have each of these degrees, as the network grows without end."""
        wanted = np.asarray(degrees, np.float64)
        return self.limit_tail(side, wanted) - self.limit_tail(side, wanted + 1)

    def limit_tail(self, side: Side, degrees: ArrayLike) -> Floats:
        """The limiting share of nodes that have at least each of these degrees.

        Raises:
            InputError: If no node ever arrives on that side, or nodes age.
        """
        wanted, growth = np.asarray(degrees, np.float64), self.growth(side)
        if not growth.arrivals:
            raise InputError("The degrees have no limit law where nodes age, or where none arrives, as with beta = 1.")
        return np.where(wanted <= min(growth.arrivals), 1.0, growth.tail(wanted))
