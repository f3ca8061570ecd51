"""Hide the nodes' names: they become node-1, node-2, … by first appearance."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.network.graph import Network


def without_names(network: Network) -> Network:
    """The same network under pseudonyms, and without the record of its file's text."""
    # Unusual headings may be a row of names that was taken for the header.
    headings = network.headings if network.reading is None or network.reading.usual_headings else ("", "")
    return replace(network, labels=_numbered(_prefix(network), network.nodes), headings=headings, reading=None)


def pseudonyms_of(network: Network, names: tuple[str, ...]) -> tuple[str, ...]:
    """The pseudonym of each name. What is not a name of the network stays as it is."""
    if not names:
        return ()
    prefix, nodes = _prefix(network), network.numbers(names)
    return tuple(name if node < 0 else f"{prefix}{node + 1}" for name, node in zip(names, nodes, strict=True))


def names_behind(network: Network, pseudonyms: tuple[str, ...]) -> tuple[str, ...]:
    """The real name of each pseudonym. What is not a pseudonym in the network is left out."""
    pattern = re.compile(rf"{_prefix(network)}(\d{{1,10}})")
    numbers = [int(found[1]) for text in pseudonyms if (found := pattern.fullmatch(text))]
    return tuple(network.distinct_names(np.array([n - 1 for n in numbers if 0 < n <= network.nodes], np.int64)))


def _prefix(network: Network) -> str:
    """A prefix that begins no real name, so that no pseudonym can be taken for another node's name."""
    prefix, labels = "node-", network.labels
    while labels is not None and labels.dtype.kind not in "iu" and labels.astype("str").str.startswith(prefix).any():
        if labels.equals(_numbered(prefix, network.nodes)):  # it was saved with its names hidden
            break
        prefix = f"hidden-{prefix}"
    return prefix


def _numbered(prefix: str, nodes: int) -> pd.Index[str]:
    return prefix + pd.Index(np.arange(1, nodes + 1)).astype("str")
