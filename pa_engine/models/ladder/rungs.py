"""The rungs of the ladder. A new binned model is one more entry in `RUNGS`."""

from dataclasses import dataclass

from pa_engine.models.ladder.cells import Trait
from pa_engine.network import Side

Factor = tuple[Trait, ...]
"""A table of multipliers, with an axis for each of one or two traits."""


@dataclass(frozen=True)
class Rung:
    """A model of who sends and who receives.

    Attributes:
        recipients: With `senders`, the factors whose product is a node's weight. The first is the degree's.
            Without factors the weight is `degree + δ`.
        replays: Whether simulations follow the observed sequence of scenarios.
    """

    name: str
    recipients: tuple[Factor, ...] = ()
    senders: tuple[Factor, ...] = ()
    replays: bool = True

    def factors(self, side: Side) -> tuple[Factor, ...]:
        """The factors of one side."""
        return self.recipients if side == "in" else self.senders

    def traits(self, side: Side) -> set[Trait]:
        """The traits that one side's weight depends on."""
        return {trait for factor in self.factors(side) for trait in factor}

    @property
    def binned(self) -> bool:
        """Whether the weights are a product of factors."""
        return bool(self.recipients)

    @property
    def timed(self) -> bool:
        """Whether the weights depend on the exact order of the edges."""
        return bool((self.traits("in") | self.traits("out")) - {"degree"})


_FREE: tuple[Factor, ...] = (("degree",),)
_RECENCY: tuple[Factor, ...] = (*_FREE, ("own",), ("other",))
_LIFECYCLE: tuple[Factor, ...] = (*_FREE, ("own",), ("age",), ("degree", "own"), ("degree", "age"))

RUNGS = {
    rung.name: rung
    for rung in (
        Rung("paper", replays=False),
        Rung("arrivals"),
        Rung("free", _FREE, _FREE),
        Rung("recency", _RECENCY, _RECENCY),
        # Only recipients heed the other side. If both do, each side's errors feed the other's.
        Rung("lifecycle", (*_LIFECYCLE, ("other",), ("own", "other")), _LIFECYCLE),
    )
}
