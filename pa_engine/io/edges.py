"""What a reader hands to `Network`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.io.reading import Reading
from pa_engine.runtime.kernels import Ints, Longs, kernel

Order = Literal["time", "file", "unknown"]
Ties = Literal["kept", "shuffled"]


@dataclass(frozen=True, eq=False, repr=False)
class EdgeList:
    """Edges in the order in which they arrived, between nodes numbered by first appearance.

    Attributes:
        sources: Each edge's sender. Of an edge's two ends, the sender appears first.
        targets: Each edge's recipient.
        labels: Each node's name, as integers or text. Nodes without names go by their numbers.
        times: Each edge's time, never falling: UTC dates, or numbers. With order `file` they are step
            numbers, and None stands for 0, 1, 2, ….
        order: Where the order comes from: the times, the file's rows, or nowhere.
        ties: Whether edges of one time keep the file's order.
        rows: With shuffled ties, each edge's place among the file's edges, from the end if newest is first.
        reading: How the file was read, if there was one.
    """

    sources: Ints
    targets: Ints
    labels: "pd.Index[Any] | None" = None
    times: NDArray[Any] | None = None
    order: Order = "file"
    ties: Ties = "kept"
    rows: Longs | None = None
    reading: Reading | None = None


def number_by_appearance(sources: NDArray[Any], targets: NDArray[Any], codes: int) -> tuple[Ints, Ints, Ints]:
    """Renumber ends that lie in `range(codes)` by first appearance.

    Returns the new sources and targets, and the old code of each node. Codes without an edge are dropped.
    """
    new_sources, new_targets = np.empty(len(sources), np.int32), np.empty(len(sources), np.int32)
    old = np.empty(min(codes, 2 * len(sources)) + 1, np.int32)
    nodes = _renumber(sources, targets, np.full(codes, -1, np.int32), new_sources, new_targets, old)
    return new_sources, new_targets, old[:nodes]


@kernel
def _renumber(
    sources: NDArray[Any], targets: NDArray[Any], new: Ints, new_sources: Ints, new_targets: Ints, old: Ints
) -> int:
    nodes = 0
    for edge in range(len(sources)):
        # Without a branch, which would guess wrong at every newcomer: each code is listed, but only a new one stays.
        source, target = np.uint32(sources[edge]), np.uint32(targets[edge])
        known = new[source]
        new_sources[edge] = new[source] = known + (known < 0) * (nodes + 1)
        old[nodes] = source
        nodes += known < 0
        known = new[target]
        new_targets[edge] = new[target] = known + (known < 0) * (nodes + 1)
        old[nodes] = target
        nodes += known < 0
    return nodes
