"""The directed model's parameters.

The model is that of Bollobás, Borgs, Chayes and Riordan (2003), with the two further scenarios of Wan,
Wang, Davis and Resnick (2017, arXiv:1703.03095).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pa_engine.errors import InputError
from pa_engine.models.linear.limit_law import Growth, LimitLaw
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
class Parameters(LimitLaw):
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
        require_at_least(self, 0, *vars(self))
        for name, value in vars(self).items():
            object.__setattr__(self, name, float(value))
        rescale_probabilities(self, SCENARIOS)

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

    def growth(self, side: Side) -> Growth:
        """See `LimitLaw`."""
        nodes, at_zero = self.nodes_per_edge, (self.alpha if side == "in" else self.gamma) + self.xi
        arrivals = {0: at_zero / nodes, 1: 1 - at_zero / nodes} if nodes else {}
        return Growth.of(self.delta(side), float(self.probabilities @ CHOOSES[side]), nodes, arrivals)


def rescale_probabilities(parameters: object, names: Sequence[str]) -> None:
    """Make these fields of a frozen dataclass sum to 1. Raises `InputError` unless they are within 0.5% of that."""
    values = [getattr(parameters, name) for name in names]
    total = math.fsum(values)
    if abs(total - 1) > _SUM_TOLERANCE + 1e-12:
        terms = " + ".join(f"{p:g}" for p in values)
        raise InputError(f"{' + '.join(names)} must be 1, but {terms} = {total:g}.")
    if abs(total - 1) > 1e-14:
        for name, value in zip(names, values, strict=True):
            object.__setattr__(parameters, name, value / total)


def require_at_least(parameters: object, lowest: float, *names: str) -> None:
    """Raise `InputError` if one of these fields is below `lowest`, or is NaN."""
    for name in names:
        if not (value := getattr(parameters, name)) >= lowest:
            raise InputError(f"{name} must be {lowest:g} or more, but is {value}.")


def linear_weight(degrees: Floats, delta: float) -> Floats:
    """`degree + δ`, or 1 where δ is infinite."""
    return np.ones_like(degrees) if math.isinf(delta) else degrees + delta


def uniform_share(delta: float, edges: float, nodes: float) -> float:
    """The share of choices that ignore degree, in a network of this size: δN / (e + δN)."""
    return 1.0 if math.isinf(delta) else delta * nodes / (edges + delta * nodes)
