"""Signs that a network is not the kind of thing that the model describes."""

import numpy as np

from pa_engine.models import history_of
from pa_engine.models.linear.parameters import XI
from pa_engine.network import Network

MAILBOX_SHARE = 0.95
_OPENING, _FEWEST_MOMENTS = 200, 20


def mailbox_owner(network: Network) -> int | None:
    """The node that is an end of over 95% of the edges, if a directed network has one."""
    if network.kind != "directed":
        return None
    sources, targets = network.sources, network.targets
    # It misses under 5% of the edges, so it is on at least half of the first 10%.
    head = max(1, int(network.edges * 2 * (1 - MAILBOX_SHARE)) + 2)
    counts = np.bincount(np.concatenate([sources[:head], targets[:head][sources[:head] != targets[:head]]]))
    for node in np.flatnonzero(2 * counts >= min(head, network.edges)):
        if np.count_nonzero((sources == node) | (targets == node)) > MAILBOX_SHARE * network.edges:
            return int(node)
    return None


def looks_undirected(network: Network) -> bool:
    """Whether a directed network has no times and every edge has its reverse."""
    if network.kind != "directed" or network.order == "time" or (network.sources == network.targets).all():
        return False
    if not np.array_equal(network.degrees("in") > 0, network.degrees("out") > 0):
        return False
    sources, targets = network.sources.astype(np.int64), network.targets.astype(np.int64)
    return np.array_equal(np.unique(sources << 32 | targets), np.unique(targets << 32 | sources))


def begins_in_mid_life(network: Network) -> bool:
    """Whether the log opens with a burst of edges between two nodes that are both new.

    In a network that already existed, the first edges of a log mostly join nodes not seen yet. That is no sign in
    citations, where dates of nodes say who was there, or where a few moments hide the opening's order.
    """
    if network.order == "unknown" or network.edges < 5 * _OPENING:
        return False
    if network.kind == "citation" or network.births is not None:
        return False
    if network.moments is not None and np.searchsorted(network.moments, _OPENING) < _FEWEST_MOMENTS:
        return False
    new_pairs = history_of(network).scenarios == XI
    opening, later = new_pairs[1 : _OPENING + 1].mean(), new_pairs[network.edges // 2 :].mean()
    return bool(opening >= 0.15 + 2 * later)
