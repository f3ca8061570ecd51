"""The parameters of the models that grow citation, undirected and two-mode networks."""

import math
from dataclasses import dataclass

from pa_engine.errors import InputError
from pa_engine.models.linear.limit_law import Growth, LimitLaw
from pa_engine.models.linear.parameters import SCENARIOS, Parameters, require_at_least, rescale_probabilities
from pa_engine.network import Side
from pa_engine.settings import KindName

_MOST_EDGES_AT_ONCE = 10_000


@dataclass(frozen=True, kw_only=True)
class CitationParameters(LimitLaw):
    """Price's model: each new paper cites earlier ones, each once, in proportion to `citations + delta_in`.

    Attributes:
        delta_in: It may be 0 or infinite (a uniform choice). Price took 1.
        references: The length of a paper's list of references.
        varied: Whether lists vary in length. They are then geometric, from 1 up, with `references` as their mean.
        half_life: A paper's weight halves each time this many later papers have appeared. None for no ageing.

    Raises:
        InputError: If a value is out of range.
    """

    delta_in: float = 1.0
    references: float = 10
    varied: bool = False
    half_life: float | None = None

    def __post_init__(self) -> None:
        require_at_least(self, 0, "delta_in")
        _require_count("references", self.references, whole=not self.varied)
        if self.half_life is not None and not 1 <= self.half_life < math.inf:
            raise InputError(f"half_life must be a number of papers, 1 or more, but is {self.half_life}.")

    def growth(self, side: Side) -> Growth:
        """See `LimitLaw`. Where papers age, none keeps growing: the tail is no power law, and has no closed form."""
        _require_side(side, "in")
        if self.half_life is not None:
            return Growth(0.0, 0.0, {})
        return Growth.of(self.delta_in, 1, 1 / self.references, {0: 1.0})


@dataclass(frozen=True, kw_only=True)
class UndirectedParameters(LimitLaw):
    """Each new node joins existing ones, in proportion to `degree + delta`. No pair is joined twice.

    The defaults give Barabási and Albert's model.

    Attributes:
        delta: From `-edges_per_node` to infinity (a uniform choice).
        edges_per_node: How many edges a new node brings.
        between_old: The share of all edges that join two existing nodes, both chosen in that way.

    Raises:
        InputError: If a value is out of range.
    """

    delta: float = 0.0
    edges_per_node: int = 3
    between_old: float = 0.0

    def __post_init__(self) -> None:
        _require_count("edges_per_node", self.edges_per_node, whole=True)
        object.__setattr__(self, "edges_per_node", int(self.edges_per_node))
        require_at_least(self, -self.edges_per_node, "delta")
        if not 0 <= self.between_old < 1:
            raise InputError(f"between_old must be 0 or more, and below 1, but is {self.between_old}.")

    def growth(self, side: Side) -> Growth:
        """See `LimitLaw`."""
        _require_side(side, "all")
        brought, old = self.edges_per_node, self.between_old
        return Growth.of(self.delta, 1 + old, (1 - old) / brought, {brought: 1.0}, floor=brought, ends=2)


@dataclass(frozen=True, kw_only=True)
class TwoModeParameters(LimitLaw):
    """Each edge joins a source, such as a user, to a target of another type, such as a film.

    An existing target is chosen in proportion to `degree + delta_in`, and an existing source to `degree + delta_out`.
    A node arrives with one edge, so an offset may be from -1 to infinity (a uniform choice).

    Attributes:
        alpha: A new source picks an existing target.
        beta: An existing source picks an existing target.
        gamma: An existing source picks a new target.
        xi: A new source picks a new target.
        repeats: Whether a source may pick the same target again.

    Raises:
        InputError: If a value is out of range, or the probabilities are not within 0.5% of summing to 1.
    """

    alpha: float
    beta: float
    gamma: float
    xi: float = 0.0
    delta_in: float
    delta_out: float
    repeats: bool = True

    def __post_init__(self) -> None:
        require_at_least(self, 0, *SCENARIOS[:4])
        require_at_least(self, -1, "delta_in", "delta_out")
        rescale_probabilities(self, SCENARIOS[:4])
        if not self.repeats and self.beta > 0 and min(self.alpha, self.gamma) + self.xi == 0:
            raise InputError("Without repeats both types of node must keep arriving, or the pairs run out.")

    def growth(self, side: Side) -> Growth:
        """See `LimitLaw`. The shares are of the nodes of that side's type."""
        _require_side(side, "in", "out")
        delta, nodes = (self.delta_in, self.gamma) if side == "in" else (self.delta_out, self.alpha)
        nodes += self.xi
        return Growth.of(delta, 1 - nodes, nodes, {1: 1.0} if nodes else {}, floor=1)


AnyParameters = Parameters | CitationParameters | UndirectedParameters | TwoModeParameters

PARAMETERS_OF: dict[KindName, type[AnyParameters]] = {
    "directed": Parameters,
    "citation": CitationParameters,
    "undirected": UndirectedParameters,
    "two-mode": TwoModeParameters,
}


def _require_count(name: str, value: float, *, whole: bool) -> None:
    if not 1 <= value <= _MOST_EDGES_AT_ONCE or (whole and value % 1):
        number = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {number} from 1 to {_MOST_EDGES_AT_ONCE:,}, but is {value}.")


def _require_side(side: Side, *sides: Side) -> None:
    if side not in sides:
        raise InputError(f'This model has no side "{side}". Choose {" or ".join(sides)}.')
