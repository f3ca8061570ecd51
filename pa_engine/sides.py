"""The two sides of an edge. In- and out-degree are one piece of code with a `side`."""

from typing import Literal

Side = Literal["in", "out"]
SIDES: tuple[Side, Side] = ("in", "out")
