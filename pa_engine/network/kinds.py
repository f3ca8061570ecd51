"""The kinds of network, and the sides on which each makes its choices.

A *side* is the ends of the edges that choose in one way: `in` for the recipients, `out` for the senders, and `all`
for both ends of undirected edges. Code above this module loops over `network.sides`, so that one piece of code
serves every side.
"""

from dataclasses import dataclass
from typing import Literal

from pa_engine.settings import KindName

Side = Literal["in", "out", "all"]
SIDES: tuple[Side, Side] = ("in", "out")
"""The two ends of an edge as it is stored, which are also the sides of a directed network."""


@dataclass(frozen=True)
class Kind:
    """What the rest of the code needs to know of one kind of network.

    Attributes:
        sides: The sides that choose among existing nodes. The verdict is about the first.
        own_pools: Whether each side chooses among nodes of its own, as users and films do.
        ages: Whether a node's weight also depends on its age.
        broadcasts: Whether a long run of one sender is a broadcast, to be removed.
    """

    name: KindName
    sides: tuple[Side, ...]
    own_pools: bool = False
    ages: bool = False
    broadcasts: bool = False


KINDS: dict[KindName, Kind] = {
    kind.name: kind
    for kind in (
        Kind("directed", SIDES, broadcasts=True),
        Kind("citation", ("in",), ages=True),
        Kind("undirected", ("all",)),
        Kind("two-mode", SIDES, own_pools=True),
    )
}


def delta_name(side: Side) -> str:
    """The name of a side's offset δ in a fit, a table or the JSON."""
    return "delta" if side == "all" else f"delta_{side}"
