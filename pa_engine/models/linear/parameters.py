"""The model's parameters, and the degrees that they lead to in the limit.

The model is that of Bollobás, Borgs, Chayes and Riordan (2003), with the two further scenarios of Wan,
Wang, Davis and Resnick (2017, arXiv:1703.03095).
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln

from pa_engine.errors import InputError
from pa_engine.network import Side
from pa_engine.runtime.kernels import Floats

SCENARIOS = ("alpha", "beta", "gamma", "xi", "rho")
ALPHA, BETA, GAMMA, XI, RHO = range(5)

# By scenario: how many nodes a step adds, and whether it chooses an existing node on a side.
NEW_NODES = np.array([1, 0, 1, 2, 1], np.int64)
CHOOSES = {"in": np.array([1, 1, 0, 0, 0], np.bool_), "out": np.array([0, 1, 1, 0, 0], np.bool_)}

# Published probabilities are rounded, so they miss 1 by a little.
_SUM_TOLERANCE = 0.005


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """The five scenario probabilities and the two offsets.

    An existing node is chosen as recipient in proportion to `in_degree + delta_in`, and as sender in
    proportion to `out_degree + delta_out`. An offset may be 0 or infinite (a uniform choice).

    Attributes:
        alpha: A new node sends to an existing one.
        beta: An existing node sends to an existing one.
        gamma: An existing node sends to a new one.
        xi: A new node sends to another new one.
        rho: A new node sends to itself.

    Raises:
        InputError: If a value is negative, or the probabilities are not within 0.5% of summing to 1.
            Within that they are rescaled.
    """

    alpha: float
    beta: float
    gamma: float
    xi: float = 0.0
    rho: float = 0.0
    delta_in: float
    delta_out: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value >= 0:
                raise InputError(f"{name} must be 0 or more, but is {value}.")
            object.__setattr__(self, name, float(value))
        total = math.fsum(self.probabilities)
        if abs(total - 1) > _SUM_TOLERANCE + 1e-12:
            terms = " + ".join(f"{p:g}" for p in self.probabilities)
            raise InputError(f"alpha + beta + gamma + xi + rho must be 1, but {terms} = {total:g}.")
        if abs(total - 1) > 1e-14:
            for name in SCENARIOS:
                object.__setattr__(self, name, getattr(self, name) / total)

    @property
    def probabilities(self) -> Floats:
        """The scenario probabilities, in the order of `SCENARIOS`."""
        return np.array([getattr(self, name) for name in SCENARIOS])

    @property
    def nodes_per_edge(self) -> float:
        """How many nodes a step adds, on average."""
        return float(self.probabilities @ NEW_NODES)

    def delta(self, side: Side) -> float:
        """The offset of one side."""
        return self.delta_in if side == "in" else self.delta_out

    def tail_exponent(self, side: Side) -> float:
        """The share of nodes of degree k falls like k to minus this power. Infinite if it falls faster."""
        rate = self._rates(side)[0]
        return 1 + 1 / rate if rate > 0 else math.inf

    def limit_law(self, side: Side, degrees: ArrayLike) -> Floats:
        """The share of nodes that have each of these degrees, as the network grows without end."""
        wanted = np.asarray(degrees, np.float64)
        return self.limit_tail(side, wanted) - self.limit_tail(side, wanted + 1)

    def limit_tail(self, side: Side, degrees: ArrayLike) -> Floats:
        """The limiting share of nodes that have at least each of these degrees.

        Raises:
            InputError: If beta is 1, so that no node ever arrives.
        """
        if self.nodes_per_edge == 0:
            raise InputError("With beta = 1 no node ever arrives, so the degrees have no limit law.")
        wanted = np.asarray(degrees, np.float64)
        rate, base = self._rates(side)
        arrive_at_zero = (self.alpha if side == "in" else self.gamma) + self.xi
        positive = 1 - arrive_at_zero / (1 + base) / self.nodes_per_edge
        # A node of degree k gains another edge with probability (rate·k + base) / (1 + rate·k + base).
        gains = np.maximum(wanted, 1) - 1
        if rate < 1e-9:
            passing = (base / (1 + base)) ** gains
        else:
            first = 1 + base / rate
            passing = np.exp(betaln(first + gains, 1 / rate) - betaln(first, 1 / rate))
        return np.where(wanted <= 0, 1.0, positive * passing)

    def _rates(self, side: Side) -> tuple[float, float]:
        """At edge e a node of degree k is chosen with probability (rate·k + base) / e."""
        choosing = float(self.probabilities @ CHOOSES[side])
        delta, arrivals = self.delta(side), self.nodes_per_edge
        if math.isinf(delta):
            return 0.0, choosing / arrivals if arrivals else 0.0
        rate = choosing / (1 + delta * arrivals)
        return rate, rate * delta


def linear_weight(degrees: Floats, delta: float) -> Floats:
    """`degree + δ`, or 1 where δ is infinite."""
    return np.ones_like(degrees) if math.isinf(delta) else degrees + delta


def uniform_share(delta: float, edges: float, nodes: float) -> float:
    """The share of choices that ignore degree, in a network of this size: δN / (e + δN)."""
    return 1.0 if math.isinf(delta) else delta * nodes / (edges + delta * nodes)
