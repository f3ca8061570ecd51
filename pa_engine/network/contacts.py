"""Repeated contacts between the same two nodes."""

import numpy as np

from pa_engine.network.graph import Network
from pa_engine.runtime.kernels import Ints, Longs, kernel


def previous_contacts(network: Network) -> Ints:
    """For each edge, the latest earlier edge with the same sender and recipient, or -1."""
    sent = network.degrees("out")
    return _previous(network.sources, network.targets, np.cumsum(sent) - sent)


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
