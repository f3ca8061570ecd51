"""Repeated contacts between the same two nodes."""

import numpy as np

from pa_engine.network.graph import Network
from pa_engine.network.numbering import count_ends
from pa_engine.runtime.kernels import Ints, Longs, kernel


def previous_contacts(network: Network) -> Ints:
    """For each edge, the latest earlier edge with the same ends, or -1. Their order counts unless undirected."""
    sources, targets = network.sources, network.targets
    if network.kind == "undirected":
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        sources.flags.writeable = targets.flags.writeable = False  # one signature, so one compilation
    sent = count_ends(sources, network.nodes).astype(np.int64)
    return _previous(sources, targets, np.cumsum(sent) - sent)


@kernel
def _previous(sources: Ints, targets: Ints, slots: Longs) -> Ints:
    """Sort the edges by sender, whose first place is `slots[sender]`. Then track each recipient's latest edge."""
    grouped, recipients = np.empty(len(sources), np.int32), np.empty(len(sources), np.int32)
    for edge in range(len(sources)):
        slot = slots[sources[edge]]
        grouped[slot], recipients[slot] = edge, targets[edge]
        slots[sources[edge]] = slot + 1
    previous, latest, first = np.full(len(sources), -1, np.int32), np.full(len(slots), -1, np.int32), 0
    for stop in slots:
        for slot in range(first, stop):
            if latest[recipients[slot]] >= first:
                previous[grouped[slot]] = grouped[latest[recipients[slot]]]
            latest[recipients[slot]] = slot
        first = stop
    return previous
