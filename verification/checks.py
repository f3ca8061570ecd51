"""What the statistical suites share: a measured figure against its target, and tables of them."""

import math
from dataclasses import dataclass

import numpy as np


def replicates_to_fail(low=0.0, high=1.0):
    """The fewest replicates with which a rate can miss each of these limits by two standard errors."""
    odds = [(1 - low) / low if low > 0 else 0, high / (1 - high) if high < 1 else 0]
    return math.floor(4 * max(odds)) + 1


@dataclass(frozen=True)
class Rate:
    """How often something happened, and the range in which it must lie, give or take two standard errors.

    With too few replicates to fall outside that, it fails.
    """

    hits: np.ndarray
    low: float = 0.0
    high: float = 1.0

    @property
    def can_fail(self):
        return np.size(self.hits) >= replicates_to_fail(self.low, self.high)

    @property
    def passes(self):
        if not self.can_fail:
            return False
        slack_low, slack_high = (2 * math.sqrt(p * (1 - p) / np.size(self.hits)) for p in (self.low, self.high))
        return self.low - slack_low <= np.mean(self.hits) <= self.high + slack_high

    def __str__(self):
        if not self.can_fail:
            return f"**too few replicates** ({np.size(self.hits)})"
        share = np.mean(self.hits)
        mark = " **missed**" if not self.passes else "" if self.low <= share <= self.high else " †"
        return f"{share:.1%}{mark}"


@dataclass(frozen=True)
class Figure:
    """A measured value with its standard error, and a reference that is good to `tolerance`."""

    value: float
    error: float
    reference: float
    tolerance: float = 0.0

    @property
    def passes(self):
        return abs(self.value - self.reference) <= 2 * self.error + self.tolerance

    def __str__(self):
        reference = f"{self.reference:g}" + (f" ± {self.tolerance:g}" if self.tolerance else "")
        return f"{self.value:.3g} ± {2 * self.error:.2g} (reference {reference})" + " **missed**" * (not self.passes)


@dataclass(frozen=True)
class Bound:
    """A figure of real data, which has no Monte Carlo error, and the range in which it must lie."""

    value: float
    low: float = -math.inf
    high: float = math.inf

    @property
    def passes(self):
        return self.low <= self.value <= self.high

    def __str__(self):
        return f"{self.value:.2f}" + " **missed**" * (not self.passes)


def covers(estimates, truth):
    """Whether each interval holds the truth."""
    return np.array([estimate.low <= truth <= estimate.high for estimate in estimates])


def missed(row):
    """The cells of a row, a dict by heading, that miss their targets."""
    return {name: str(cell) for name, cell in row.items() if not getattr(cell, "passes", True)}


def print_table(title, rows):
    """Print rows, each a dict by heading, as Markdown while they come. Returns whether every cell passes."""
    print(f"\n{title}\n")
    passes = True
    for place, row in enumerate(rows):
        if place == 0:
            _print_row(row)
            _print_row(["---"] * len(row))
        _print_row(row.values())
        passes &= not missed(row)
    return passes


def _print_row(cells):
    texts = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |".replace("delta_", "δ_").replace("alpha", "α"), flush=True)
