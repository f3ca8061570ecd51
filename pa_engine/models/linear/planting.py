"""Plant a broadcast in a network."""

import numpy as np
import pandas as pd

from pa_engine.network import Network
from pa_engine.network.numbering import number_by_appearance


def plant_broadcast(
    network: Network, name: str, at: int, size: int, random: np.random.Generator, new_share: float = 0.0
) -> Network:
    """Insert a run of `size` edges from a new node before edge `at`, which must be at least 1.

    It writes to the nodes so far, each as likely as any other and none twice before all have had one, but a
    `new_share` of its edges go to nodes that appear nowhere else. So removing that node gives back the
    network as it was. The result has no times, and nodes without a name are called by a number.
    """
    known = 1 + max(int(network.sources[:at].max()), int(network.targets[:at].max()))
    recipients = np.resize(random.permutation(known), size)
    fresh = np.flatnonzero(random.random(size) < new_share)
    recipients[fresh] = network.nodes + np.arange(len(fresh))
    sender = network.nodes + len(fresh)
    sources, targets, old = number_by_appearance(
        np.insert(network.sources, at, np.full(size, sender)), np.insert(network.targets, at, recipients), sender + 1
    )
    names = [*network.names(np.arange(network.nodes)), *map(str, range(network.nodes, sender)), name]
    return Network(sources, targets, pd.Index(names).take(old))
