"""What the first rows show of one column."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from pa_engine.io import headings
from pa_engine.io.table import NOT_A_VALUE, kind_of_column
from pa_engine.io.times import MIDNIGHT, epoch_unit, numbers_in
from pa_engine.runtime.kernels import Floats


@dataclass(frozen=True, eq=False)
class Column:
    """A column, as far as the sample shows it. `title` is its name in the file, if it has one."""

    number: int
    name: str
    title: str | None
    cells: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        return headings.key((self.title or "").partition(" (")[0])  # "Time (s)" is a time

    @cached_property
    def kind(self) -> str:
        return kind_of_column(self.cells)

    @cached_property
    def values(self) -> Floats:
        """The numbers, in a column of numbers."""
        cells = self.cells if self.kind == "number" else ()
        if not cells:
            return np.empty(0)
        values, unread = numbers_in(pa.array([cell for cell in cells if cell.lower() not in NOT_A_VALUE]))
        return np.asarray(values[~unread], float)

    @cached_property
    def names(self) -> set[str]:
        return {cell.removesuffix(".0") for cell in self.cells if cell}

    @cached_property
    def rising(self) -> float:
        """Of the changes from row to row, the share that go up."""
        changes = np.sign(np.diff(self.values))
        return float(np.mean(changes[changes != 0] > 0)) if changes.any() else 0.5

    @property
    def climbs(self) -> bool:
        """Whether the numbers nearly always rise, or fall."""
        return abs(self.rising - 0.5) > 0.4

    @property
    def few_values(self) -> bool:
        return len(self.names) <= min(5, len(self.cells) / 4)

    @property
    def rounded(self) -> bool:
        return any(re.fullmatch(r"\d(\.\d+)?E\+[1-9]\d", cell) for cell in self.cells[:100])

    @property
    def option(self) -> str | int:
        """What an option calls this column."""
        return self.name if len(self.name) <= 60 and self.name.isprintable() else self.number + 1

    @property
    def distinct(self) -> float:
        return len(set(self.cells)) / len(self.cells)

    @property
    def whole(self) -> bool:
        return len(self.values) > 0 and bool((self.values == np.floor(self.values)).all())

    @property
    def epoch(self) -> bool:
        return epoch_unit(self.values) is not None

    @property
    def years(self) -> bool:
        return bool(self.whole and self.values.min() >= 1500 and self.values.max() <= 2100)

    @property
    def has_clock(self) -> bool:
        """Whether the values tell a time of day. Midnight does not count: a workbook writes it for plain days."""
        return any(":" in cell and not re.search(MIDNIGHT, cell) for cell in self.cells)

    def all_match(self, pattern: str) -> bool:
        """Whether the column has values, and all are of this form."""
        cells = set(self.cells) - {""}
        return bool(cells) and all(re.fullmatch(pattern, cell, re.IGNORECASE) for cell in cells)

    def overlap(self, other: Column) -> float:
        """Of the values in either column, the share that stand in both."""
        return len(self.names & other.names) / (len(self.names | other.names) or 1)
