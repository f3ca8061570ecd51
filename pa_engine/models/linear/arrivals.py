"""The scenario probabilities of a directed history that goes by moments.

Exactly one of a newcomer's edges in its moment brought it in, and the moment hides which. So each count is known only
between limits, and its interval spans them. The value takes the fewest new pairs that the edges allow, and divides
every other newcomer among α, γ and ρ in proportion to its edges.
"""

from typing import NamedTuple

import numpy as np

from pa_engine.models.linear.parameters import ALPHA, BETA, GAMMA, RHO, XI
from pa_engine.models.linear.shares import wilson_low
from pa_engine.network import Network
from pa_engine.runtime.kernels import Floats, Ints, Longs, Mask, kernel
from pa_engine.stats.block_variance import BLOCKS, MODEL_CUTOFF, bursty_cutoff

# What each newcomer did in its moment: edges out, in and loops; then whether it sent to or received from another
# newcomer, and whether that other only received or only sent; then whether it stands for a group that needs a new pair.
_SENT, _RECEIVED, _LOOPS, _TO_NEW, _FROM_NEW, _TO_RECEIVER, _FROM_SENDER, _UNANCHORED = range(8)


class Counts(NamedTuple):
    """By scenario and stretch: the `likely` number of steps, which `blocks` divides further, and limits that no order
    of the edges goes beyond."""

    steps: Longs
    likely: Floats
    fewest: Floats
    most: Floats
    blocks: Floats


def fit_shares_by_moments(network: Network, nodes_before: Ints, bounds: Longs) -> Floats:
    """As `fit_shares`, for bounds that lie between moments. `nodes_before` is `History.nodes`."""
    values = np.full((5, 5, len(bounds) - 1), np.nan)
    _fill(count_scenarios(network, nodes_before, bounds), values)
    return values


def count_scenarios(network: Network, nodes_before: Ints, bounds: Longs) -> Counts:
    """What the moments tell of each stretch's scenarios."""
    assert network.moments is not None
    with_edges = 1 + max(int(network.sources.max()), int(network.targets.max()))
    nodes_at = np.append(nodes_before[network.moments[:-1]], with_edges).astype(np.int64)
    did = np.zeros((8, with_edges), np.int32)
    _follow_newcomers(network.sources, network.targets, network.moments, nodes_at, did)
    likely = _likely_arrivals(did)
    stretch_nodes = nodes_at[np.searchsorted(network.moments, bounds)]
    edges, newcomers = np.diff(bounds), np.diff(stretch_nodes)
    fewest, most = _limits(did, stretch_nodes)
    fewest[BETA], most[BETA] = (edges - newcomers + limit[XI] for limit in (fewest, most))

    # A block that ends within a moment gets its part of the moment's counts.
    running = np.pad(likely.cumsum(axis=1), ((0, 0), (1, 0)))[:, nodes_at]
    running[BETA] = network.moments - nodes_at + running[XI]
    cuts = bounds[:-1, None] + edges[:, None] * np.arange(BLOCKS + 1) // BLOCKS
    blocks = np.array([np.diff(np.interp(cuts, network.moments, counts)) for counts in running])
    counts = blocks.sum(axis=2).clip(fewest, most)
    # The first edge of all is no step. It was a new pair, or a loop if the first moment has one.
    first = (bounds[:-1] == 0) & (edges > 0)
    opening = [XI, RHO] if did[_LOOPS, : nodes_at[1]].any() else [XI]
    for scenario in opening:
        fewest[scenario, first] = (fewest[scenario, first] - 1).clip(0)
    most[XI, first] -= len(opening) == 1
    taken_from = XI if did[_UNANCHORED, : nodes_at[1]].any() else RHO
    counts[taken_from, first] = (counts[taken_from, first] - 1).clip(0)
    steps = edges - first
    counts *= steps / np.maximum(counts.sum(axis=0), 1e-12)
    fewest, most = np.minimum(fewest, np.floor(counts + 1e-9)), np.maximum(most, np.ceil(counts - 1e-9)).clip(max=steps)
    return Counts(steps, np.minimum(counts, most), fewest, most, blocks)


def _likely_arrivals(did: Ints) -> Floats:
    """By scenario and node, the steps that it counts for; 0 for β."""
    likely = np.zeros((5, did.shape[1]))
    likely[[ALPHA, GAMMA, RHO]] = did[: _LOOPS + 1] / did[: _LOOPS + 1].sum(axis=0)
    likely[XI] = did[_UNANCHORED]
    likely[[ALPHA, GAMMA]] -= likely[XI]
    return likely


def _limits(did: Ints, stretch_nodes: Longs) -> tuple[Floats, Floats]:
    """By scenario and stretch, counts that no order goes below or above; 0 for β."""

    def count(marks: Mask) -> Longs:
        return np.diff(np.append(0, np.cumsum(marks))[stretch_nodes])

    sent, received, loops, to_new, from_new, to_receiver, from_sender, unanchored = did > 0
    fewest, most = np.zeros((2, 5, len(stretch_nodes) - 1))
    pairs = count(unanchored)
    # A node that only sends came by α unless it came with a new recipient, and no two come with the same one.
    for scenario, acts, other, with_new, partners in (
        (ALPHA, sent, received, to_new, from_sender),
        (GAMMA, received, sent, from_new, to_receiver),
    ):
        only = acts & ~other & ~loops
        fewest[scenario] = count(only) - np.minimum(count(only & with_new), count(partners))
        most[scenario] = count(acts) - pairs
    fewest[XI], most[XI] = pairs, np.min([count(to_new), count(from_new), count(to_new | from_new) // 2], axis=0)
    fewest[RHO], most[RHO] = count(loops & ~sent & ~received), count(loops)
    return fewest, most


@kernel
def _follow_newcomers(sources: Ints, targets: Ints, moments: Longs, nodes_at: Longs, did: Ints) -> None:
    # Newcomers that are joined form a group. The last entry is the group of all that touch an old node or a loop.
    anchor = did.shape[1]
    groups = np.arange(anchor + 1)
    for moment in range(len(moments) - 1):
        old = nodes_at[moment]
        for edge in range(moments[moment], moments[moment + 1]):
            source, target = sources[edge], targets[edge]
            if max(source, target) < old:
                continue
            if source == target:
                did[_LOOPS, source] += 1
            else:
                did[_SENT, source] += source >= old
                did[_RECEIVED, target] += target >= old
            one = _group(groups, source if source >= old and source != target else anchor)
            other = _group(groups, target if target >= old else anchor)
            groups[min(one, other)] = max(one, other)
        for edge in range(moments[moment], moments[moment + 1]):
            source, target = sources[edge], targets[edge]
            if min(source, target) >= old and source != target:
                did[_TO_NEW, source] = did[_FROM_NEW, target] = 1
                did[_TO_RECEIVER, source] += did[_SENT, target] + did[_LOOPS, target] == 0
                did[_FROM_SENDER, target] += did[_RECEIVED, source] + did[_LOOPS, source] == 0
    for node in range(anchor):
        did[_UNANCHORED, node] = groups[node] == node


@kernel
def _group(groups: Longs, node: int) -> int:
    while groups[node] != node:
        groups[node] = groups[groups[node]]
        node = groups[node]
    return node


@kernel
def _fill(counts: Counts, values: Floats) -> None:
    lengths, likely, fewest, most, blocks = counts
    for stretch in range(len(lengths)):
        steps = lengths[stretch]
        for scenario in range(5 if steps else 0):
            low, high = fewest[scenario, stretch], most[scenario, stretch]
            total = likely[scenario, stretch]
            cutoff = bursty_cutoff(blocks[scenario, stretch], steps, total * (1 - total / steps))
            values[scenario, 0, stretch] = total / steps
            for row, level in ((1, cutoff), (3, MODEL_CUTOFF)):
                values[scenario, row, stretch] = wilson_low(low, steps, level)
                values[scenario, row + 1, stretch] = 1 - wilson_low(steps - high, steps, level)
