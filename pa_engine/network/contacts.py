"""The contacts that each node made, and those that repeat."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pa_engine.network.graph import Network
from pa_engine.network.numbering import count_ends
from pa_engine.runtime.kernels import Ints, Longs, kernel
from pa_engine.runtime.processor import AHEAD, prefetch


class Lists(NamedTuple):
    """The ends that each node chose, in order: those of node `i` are at `firsts[i]:firsts[i + 1]`."""

    firsts: Longs
    places: Ints
    partners: Ints


def list_by_chooser(ends: Ints, choosers: Ints, nodes: int) -> Lists:
    """Sort ends by the node that chose each."""
    ends, choosers = ends.view(), choosers.view()
    ends.flags.writeable = choosers.flags.writeable = False  # or the kernel would be compiled for both kinds of array
    firsts = np.append(0, np.cumsum(count_ends(choosers, nodes), dtype=np.int64))
    lists = Lists(firsts, np.empty(len(ends), np.int32), np.empty(len(ends), np.int32))
    _fill(ends, choosers, lists, firsts.astype(np.uint32))
    return lists


def previous_contacts(network: Network) -> Ints:
    """For each edge, the latest earlier edge with the same ends, or -1. Their order counts unless undirected."""
    sources, targets = network.sources, network.targets
    if network.kind == "undirected":
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    previous, latest = np.full(network.edges, -1, np.int32), np.full(network.nodes, -1, np.int32)
    _link(list_by_chooser(targets, sources, network.nodes), latest, previous)
    return previous


@kernel
def _fill(ends: Ints, choosers: Ints, lists: Lists, filled: NDArray[np.uint32]) -> None:
    last = len(ends) - 1
    for place in range(len(ends)):
        prefetch(filled, choosers[min(place + 3 * AHEAD, last)])
        soon = filled[np.uint32(choosers[min(place + AHEAD, last)])]
        prefetch(lists.places, soon)
        prefetch(lists.partners, soon)
        chooser = np.uint32(choosers[place])
        at = filled[chooser]
        lists.places[at], lists.partners[at], filled[chooser] = place, ends[place], at + 1


@kernel
def _link(lists: Lists, latest: Ints, previous: Ints) -> None:
    """Go through the lists, and keep where each partner stood last."""
    firsts, places, partners = lists
    for chooser in range(len(firsts) - 1):
        for at in range(firsts[chooser], firsts[chooser + 1]):
            prefetch(latest, partners[min(at + 2 * AHEAD, len(places) - 1)])
            partner = np.uint32(partners[at])
            if latest[partner] >= firsts[chooser]:
                previous[places[at]] = places[latest[partner]]
            latest[partner] = at
