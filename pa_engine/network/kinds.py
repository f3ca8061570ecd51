"""The kinds of network, and the sides on which each makes its choices.

A *side* is one end of the edges: `in` for the recipients, `out` for the senders. Code above this module loops
over `network.sides`, so that one piece of code serves every side.
"""

from dataclasses import dataclass
from typing import Literal

Side = Literal["in", "out"]
SIDES: tuple[Side, Side] = ("in", "out")
KindName = Literal["directed"]


@dataclass(frozen=True)
class Kind:
    """What the rest of the code needs to know of one kind of network.

    Attributes:
        sides: The sides that choose among existing nodes. The verdict is about the first.
    """

    name: KindName
    sides: tuple[Side, ...]


KINDS: dict[KindName, Kind] = {kind.name: kind for kind in (Kind("directed", SIDES),)}


def delta_name(side: Side) -> str:
    """The name of a side's offset δ in a fit, a table or the JSON."""
    return f"delta_{side}"
