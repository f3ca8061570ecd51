"""A slow, obvious twin of the pass over a history by moments."""

from collections import Counter, defaultdict
from itertools import groupby, pairwise

import numpy as np


def bounds_of(network):
    return list(range(network.edges + 1)) if network.moments is None else network.moments.tolist()


def ends_of(network, side):
    """For each end of the side: the node there, and the node at the other end."""
    pairs = list(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    if side == "all":
        return [end for source, target in pairs for end in ((source, target), (target, source))]
    return [(target, source) for source, target in pairs] if side == "in" else pairs


def pool_of(network, side, edge):
    """The nodes that a moment which begins at this edge can choose."""
    if network.kind == "two-mode":
        return set(network.ends(side)[:edge].tolist())
    seen = {*network.sources[:edge].tolist(), *network.targets[:edge].tolist()}
    if network.births is not None and edge < network.edges:
        seen |= set(np.flatnonzero(network.births < network.times[edge]).tolist())
    return seen


def floor_of(network, side):
    if network.kind == "directed":
        return 0
    per_edge, on_joining = 1 + (side == "all"), Counter()
    for start, stop in pairwise(bounds_of(network)):
        pool = pool_of(network, side, start)
        on_joining.update(
            node for node, _ in ends_of(network, side)[start * per_edge : stop * per_edge] if node not in pool
        )
    nodes = pool_of(network, side, network.edges) if network.kind == "two-mode" else range(network.nodes)
    degrees = np.array([on_joining[node] for node in nodes])
    return max(floor for floor in range(degrees.max() + 1) if (degrees >= floor).mean() >= 0.99)


def choices(network, side, order, appeal=None):
    """By slot, (d, m) counted from the floor, or None. `order` gives the order of the ends within each moment.

    `appeal` is by edge and node.
    """
    ends, floor, per_edge = ends_of(network, side), floor_of(network, side), 1 + (side == "all")
    no_repeats = network.kind != "directed" and len(ends) - len(set(ends)) < 0.01 * len(ends)
    no_loops = no_repeats or (side == "all" and all(node != chooser for node, chooser in ends))
    degrees, partners, rows = Counter(), defaultdict(set), []

    def above(node):
        return max(degrees[node] - floor, 0)

    for start, stop in pairwise(bounds_of(network)):
        pool = pool_of(network, side, start)
        weights = {node: 1 if appeal is None else appeal[start, node] for node in pool}
        for chooser, group in groupby((ends[i] for i in order[start * per_edge : stop * per_edge]), lambda end: end[1]):
            chosen = [node for node, _ in group]
            taken = [node for node in chosen if node in pool] if no_repeats else []
            free = pool - ({chooser} if no_loops else set()) - (partners[chooser] if no_repeats else set())
            too_many, before, turn = len(taken) > max(1, 0.1 * len(pool)), {node: above(node) for node in pool}, 0
            for node in chosen:
                offered = before if no_repeats else {each: above(each) for each in pool}
                gone = turn / max(len(taken), 1)
                total = sum(weights[n] * offered[n] for n in free) - gone * sum(weights[n] * offered[n] for n in taken)
                size = sum(weights[n] for n in free) - gone * sum(weights[n] for n in taken)
                rows.append((above(node), total / size) if node in free and total > 0 and not too_many else None)
                degrees[node] += 1
                turn += node in pool
            partners[chooser] |= set(chosen)
    return rows
