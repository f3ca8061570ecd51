"""Number the nodes by first appearance, and count how often each is an end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Ints, kernel
from pa_engine.runtime.processor import look_ahead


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
        look_ahead(new, sources, edge)
        look_ahead(new, targets, edge)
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


@kernel
def count_nodes(sources: Ints, targets: Ints) -> int:
    """The number of nodes, or -1 if they are not numbered by first appearance."""
    count, wrong = 0, False
    for edge in range(len(sources)):
        # A running maximum would compile to a branch, which guesses wrong at every newcomer.
        source, target = np.int64(np.uint32(sources[edge])), np.int64(np.uint32(targets[edge]))
        wrong |= bool(source > count)
        count += source == count
        wrong |= bool(target > count)
        count += target == count
    return -1 if wrong else count


def count_ends(ends: Ints, nodes: int) -> Ints:
    """How often each of `nodes` nodes is among `ends`."""
    degrees, read_only = np.zeros(nodes, np.int32), ends.view()
    read_only.flags.writeable = False  # or the kernel would be compiled for both kinds of array
    _count(read_only, degrees)
    return degrees


@kernel
def _count(ends: Ints, degrees: Ints) -> None:
    for edge in range(len(ends)):
        look_ahead(degrees, ends, edge)
        degrees[np.uint32(ends[edge])] += 1
