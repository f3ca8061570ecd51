"""Times taken side by side, and the table that reports their ratios."""

import statistics
import time
from dataclasses import dataclass

DUTCH_EDGES = 1_554_699
MISSED = " **missed**"

misses: list[str] = []
"""Each printed row that missed its target."""


@dataclass(frozen=True)
class Row:
    """Our figure beside a yardstick's. The target is for ours over theirs, or with `faster` theirs over ours."""

    what: str
    ours: float
    theirs: float
    target: float | None = None
    faster: bool = False

    def __str__(self):
        ratio = self.theirs / self.ours if self.faster else self.ours / self.theirs
        met = self.target is None or (ratio >= self.target if self.faster else ratio <= self.target)
        target = "" if self.target is None else f"{'≥' if self.faster else '≤'} {self.target:g}"
        cells = [self.what, *(f"{1000 * s:,.1f}" for s in (self.ours, self.theirs))]
        return markdown_row(*cells, f"{ratio:.2f}{' × as fast' if self.faster else ''}", target + MISSED * (not met))


def markdown_row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def print_table(headings, rows):
    """Print each row as it comes, and note those that are marked `MISSED`."""
    print(markdown_row(*headings), markdown_row(*["---"] * len(headings)), sep="\n")
    for row in rows:
        print(line := markdown_row(*row) if isinstance(row, list | tuple) else str(row), flush=True)
        if MISSED in line:
            misses.append(line)
    print()


def print_ratios(yardstick, rows):
    print_table(["work", "ours, ms", f"{yardstick}, ms", "ratio", "target"], rows)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works, repeats=7):
    """Each work's median time, taken in turns after one round to warm up."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
