"""`Edges`: a network in the making, whose columns move together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.io.saved import BORN
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Ints, Mask


@dataclass
class Edges:
    """The ends as places in `labels`, and other columns by their role: "time", and those that `save` adds."""

    sources: Ints
    targets: Ints
    labels: pd.Index[Any]
    columns: dict[str, NDArray[Any]]
    numbered: bool = True
    """Whether the nodes are still numbered by first appearance."""

    @property
    def times(self) -> NDArray[Any] | None:
        return self.columns.get("time")

    def take(self, rows: NDArray[Any] | slice) -> None:
        """Keep these rows, in this order."""
        if isinstance(rows, slice) and rows == slice(None):
            return
        self.sources = np.ascontiguousarray(self.sources[rows])
        self.targets = np.ascontiguousarray(self.targets[rows])
        for role in self.columns:  # one at a time, to need less memory
            self.columns[role] = np.ascontiguousarray(self.columns[role][rows])
        self.numbered = False

    def turn(self, marked: Mask) -> None:
        """Swap the ends of the marked edges."""

        def swapped(first: NDArray[Any], second: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
            return np.where(marked, second, first), np.where(marked, first, second)

        self.sources, self.targets = swapped(self.sources, self.targets)
        if BORN[0] in self.columns:
            self.columns.update(zip(BORN, swapped(*(self.columns[role] for role in BORN)), strict=True))
        self.numbered = False

    def split_modes(self) -> None:
        """Make two nodes of a name that stands in both columns."""
        self.targets = self.targets + np.int32(len(self.labels))
        self.labels, self.numbered = self.labels.append(self.labels), False

    def renumber(self) -> None:
        """Number the nodes by first appearance, and forget those without an edge."""
        if not self.numbered:
            self.sources, self.targets, old = number_by_appearance(self.sources, self.targets, len(self.labels))
            self.labels, self.numbered = self.labels.take(old), True
