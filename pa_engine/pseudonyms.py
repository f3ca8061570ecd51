"""Hide the nodes' names: they become node-1, node-2, … by first appearance."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.network import Network

_PREFIX = "node-"


def without_names(network: Network) -> Network:
    """The same network under pseudonyms, and without the record of its file's text."""
    labels = _PREFIX + pd.Index(np.arange(1, network.nodes + 1)).astype("str")
    return replace(network, labels=labels, reading=None)


def pseudonyms_of(network: Network, names: tuple[str, ...]) -> tuple[str, ...]:
    """The pseudonym of each name. What is not a name of the network stays as it is."""
    if not names:
        return ()
    labels = pd.RangeIndex(network.nodes) if network.labels is None else network.labels
    nodes = labels.astype("str").get_indexer(pd.Index(names))
    return tuple(name if node < 0 else f"{_PREFIX}{node + 1}" for name, node in zip(names, nodes, strict=True))


def names_behind(network: Network, pseudonyms: tuple[str, ...]) -> tuple[str, ...]:
    """The real name of each pseudonym. What is not a pseudonym in the network is left out."""
    numbers = [int(found[1]) for text in pseudonyms if (found := re.fullmatch(rf"{_PREFIX}(\d{{1,10}})", text))]
    return tuple(network.names(np.array([n - 1 for n in numbers if 0 < n <= network.nodes], np.int64)))
