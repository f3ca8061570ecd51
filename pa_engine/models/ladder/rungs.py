"""The rungs of the ladder. A new model is one more entry in `RUNGS`."""

from dataclasses import dataclass, replace
from typing import Any

from pa_engine.models.ladder.cells import Trait
from pa_engine.models.protocol import Model
from pa_engine.network import Side
from pa_engine.settings import KindName

Factor = tuple[Trait, ...]
"""A table of multipliers, with an axis for each of one or two traits."""


@dataclass(frozen=True)
class Rung:
    """A model of who sends and who receives.

    Attributes:
        recipients: With `senders`, the factors whose product is a node's weight. The first is the degree's.
            Both ends of an undirected edge count as recipients.
        replays: Whether simulations follow the observed sequence of scenarios.
        model: With `variant`, a model of any other form. With neither this nor factors, the weight is `degree + δ`.
    """

    name: str
    recipients: tuple[Factor, ...] = ()
    senders: tuple[Factor, ...] = ()
    replays: bool = True
    model: type[Model] | None = None
    variant: Any = None

    def of_kind(self, kind: KindName) -> Rung:
        """The rung without the factors that mean nothing: only in a directed network has a node another side."""
        if kind == "directed":
            return self
        recipients, senders = (tuple(f for f in each if "other" not in f) for each in (self.recipients, self.senders))
        return replace(self, recipients=recipients, senders=senders)

    def factors(self, side: Side) -> tuple[Factor, ...]:
        """The factors of one side."""
        return self.senders if side == "out" else self.recipients

    def traits(self, side: Side) -> set[Trait]:
        """The traits that one side's weight depends on."""
        return {trait for factor in self.factors(side) for trait in factor}

    @property
    def binned(self) -> bool:
        """Whether the weights are a product of factors."""
        return bool(self.recipients)


_FREE: tuple[Factor, ...] = (("degree",),)
_AGE: tuple[Factor, ...] = (*_FREE, ("age",))
_RECENCY: tuple[Factor, ...] = (*_FREE, ("own",), ("other",))
_LIFECYCLE: tuple[Factor, ...] = (*_FREE, ("own",), ("age",), ("degree", "own"), ("degree", "age"))

RUNGS = {
    rung.name: rung
    for rung in (
        Rung("paper", replays=False),
        Rung("arrivals"),
        Rung("free", _FREE, _FREE),
        Rung("age", _AGE, _AGE),
        Rung("recency", _RECENCY, _RECENCY),
        # Only recipients heed the other side. If both do, each side's errors feed the other's.
        Rung("lifecycle", (*_LIFECYCLE, ("other",), ("own", "other")), _LIFECYCLE),
    )
}
