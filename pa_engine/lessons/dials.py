"""Everything that a learner can move. A dial has a short list of values, and takes no other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pa_engine.analysis.links import link_text
from pa_engine.settings import THRESHOLD


@dataclass(frozen=True)
class Dial:
    """One control. `name` is its widget's key, and its name in a link."""

    name: str
    label: str
    values: Sequence[Any]
    default: Any

    def parse(self, text: str) -> Any:
        """The value that `text` stands for in a link. Raises `ValueError` if the dial has no such value."""
        return self.values[[link_text(value) for value in self.values].index(text)]


def caption(value: float) -> str:
    """A dial's value as a slider shows it."""
    return "∞" if math.isinf(value) else f"{value:,g}"


_OFFSETS = (0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, math.inf)
_SEEDS = range(1, 100)
_PERCENTS = range(1, 99)

GROW_DELTA = Dial("l_grow_delta", "Head start δ of each recipient", _OFFSETS, 1)
GROW_SEED = Dial("l_grow_seed", "Network number", _SEEDS, 1)

SHARES = (
    Dial("l_alpha", "α: newcomer writes", _PERCENTS, 30),
    Dial("l_beta", "β: no newcomer", _PERCENTS, 50),
    Dial("l_gamma", "γ: newcomer receives", _PERCENTS, 20),
)
DELTA_IN = Dial("l_delta_in", "Head start δ of each recipient", _OFFSETS, 1)
DELTA_OUT = Dial("l_delta_out", "Head start δ of each sender", _OFFSETS, 1)

GUESS = Dial("l_guess", "Your guess at δ", [tenths / 10 for tenths in range(5, 61)], 4.5)
EDGES = Dial("l_edges", "Messages seen", (250, 1_000, 4_000, 16_000), 1_000)
FIND_SEED = Dial("l_find_seed", "Network number", _SEEDS, 1)
ANSWER = Dial("l_answer", "Show the answer", (False, True), False)

BROADCAST = Dial("l_size", "Messages in the broadcast", (0, 30, 100, 300, 1_000, 2_000, 4_000), 0)
RUN = Dial("l_threshold", "Flag a run of at least", (2, 3, 5, 10, 20, 40, 100, 500, 5_000), THRESHOLD.default)

ROLE = Dial("l_role", "I am", ("student", "teacher"), "student")


def rebalanced(percents: Mapping[str, int], moved: str) -> dict[str, int]:
    """Three percentages that sum to 100. The one that was moved stays; the others keep their ratio."""
    first, second = (name for name in percents if name != moved)
    rest, least = 100 - percents[moved], _PERCENTS[0]
    part = min(max(round(rest * percents[first] / (percents[first] + percents[second])), least), rest - least)
    return {moved: percents[moved], first: part, second: rest - part}
