"""The choices of a history that goes by moments, whose edges have no known order among them.

A moment's *pool* is the nodes that were there before it, and only ends on those are scored. The pool is a Pólya urn by
itself, so the likelihood is exact whatever the order within the moment.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from pa_engine.models.choices import Choices
from pa_engine.network import Network, Side, count_ends
from pa_engine.network.contacts import Lists, list_by_chooser
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel
from pa_engine.runtime.processor import AHEAD, prefetch

REPEATED_SHARE = 0.01
"""Where fewer of the edges repeat a pair, a node is taken to be unable to choose a partner that it has."""

STRAY_SHARE = 0.01
"""The share of nodes that may join below the floor."""

LARGEST_TAKE = 0.1
"""With no repeats, a node that takes more of the pool in one moment is not scored: Efron's rule fails there."""

_STALE = 1 + 1 / 16  # the growth after which the degrees of a node's partners are summed again
_GOLDEN = (math.sqrt(5) - 1) / 2


def at_moments(network: Network, edges: ArrayLike) -> Longs:
    """Each of these edges, moved on to the next moment's first unless it begins one."""
    places, moments = np.asarray(edges, np.int64), network.moments
    return places if moments is None else moments[np.searchsorted(moments, places)]


def moment_bounds(network: Network) -> Longs:
    """`Network.moments`, spelt out even where each edge is a moment."""
    return np.arange(network.edges + 1) if network.moments is None else network.moments


def first_edges(network: Network, nodes_before: Ints) -> Longs:
    """Each node's first edge, given `History.nodes`. A node with none gets the number of edges."""
    with_edges = 1 + int(max(network.sources.max(initial=-1), network.targets.max(initial=-1)))
    firsts = np.empty(network.nodes + 2, np.int64)
    _note_first_edges(nodes_before, firsts)
    firsts[with_edges:] = network.edges
    return firsts[:-2]


def entries_of(network: Network, nodes_before: Ints) -> Ints:
    """The first edge at which each node is in a pool: after its date, or after the moment in which it is first seen."""
    entries = np.minimum(first_edges(network, nodes_before) + 1, network.edges)
    if network.births is not None and network.times is not None:
        entries = np.minimum(entries, np.searchsorted(network.times, network.births, side="right"))
    return at_moments(network, entries).astype(np.int32)


def members_of(network: Network, side: Side, entries: Ints) -> Ints:
    """The nodes of a side's pool, in the order in which they join it."""
    members = np.arange(network.nodes, dtype=np.int32)
    if KINDS[network.kind].own_pools:
        members = members[count_ends(network.ends(side), network.nodes) > 0]
    return members if network.births is None else members[np.argsort(entries[members], kind="stable")]


def choosers_of(network: Network, side: Side) -> Ints:
    """The node at the other end from each of `network.ends(side)`."""
    if side == "all":
        return np.column_stack([network.targets, network.sources]).ravel()
    return network.sources if side == "in" else network.targets


def choices_by_moments(network: Network, side: Side, entries: Ints, members: Ints) -> Choices:
    """One side's choices. The directed kind keeps the estimator of its model, which has no floor and allows repeats."""
    (ends, choosers, lists), per_edge = list_partners(network, side), 2 if side == "all" else 1
    floor, no_repeats, no_loops = 0, False, False
    if network.kind != "directed" and len(members):
        strays = int(STRAY_SHARE * len(members))
        floor = int(np.partition(_degrees_on_joining(ends, per_edge, entries)[members], strays)[strays])
        no_repeats = _repeats_are_rare(lists)
        if not KINDS[network.kind].own_pools:
            no_loops = no_repeats or (side == "all" and not (network.sources == network.targets).any())
    order, degrees, means = np.arange(len(ends), dtype=np.int32), np.empty(len(ends), np.int32), np.empty(len(ends))
    if network.moments is not None:
        _group_by_chooser(choosers, network.nodes, network.moments * per_edge, order)
    bounds = moment_bounds(network)
    _walk(ends, choosers, order, lists, bounds, per_edge, entries, members, floor, no_repeats, no_loops, degrees, means)
    places = None if network.moments is None else order
    return Choices(degrees, means, per_edge, floor, no_repeats, places, no_loops=no_loops)


def has_no_repeats(network: Network) -> bool:
    """`History.no_repeats`, which does not need the order of the edges."""
    return network.kind != "directed" and _repeats_are_rare(list_partners(network, network.sides[0])[2])


def _repeats_are_rare(lists: Lists) -> bool:
    return _count_repeats(lists) < REPEATED_SHARE * len(lists.places)


def list_partners(network: Network, side: Side) -> tuple[Ints, Ints, Lists]:
    """A side's ends, their choosers, and the ends by chooser."""
    ends, choosers = network.ends(side).view(), choosers_of(network, side).view()
    ends.flags.writeable = choosers.flags.writeable = False  # or the kernels would be compiled for both kinds of array
    return ends, choosers, list_by_chooser(ends, choosers, network.nodes)


@kernel
def _note_first_edges(nodes_before: Ints, firsts: Longs) -> None:
    """Each edge claims the next two unused numbers, as it may bring two nodes. The last claim on a number is right."""
    for edge, count in enumerate(nodes_before):
        firsts[count] = firsts[count + 1] = edge


@kernel
def _degrees_on_joining(ends: Ints, per_edge: int, entries: Ints) -> Ints:
    degrees = np.zeros(len(entries), np.int32)
    for place in range(len(ends)):
        node = np.uint32(ends[place])
        degrees[node] += place < entries[node] * per_edge
    return degrees


@kernel
def _count_repeats(lists: Lists) -> int:
    last_chooser, repeats = np.full(len(lists.firsts), -1, np.int32), 0
    for chooser in range(len(lists.firsts) - 1):
        for at in range(lists.firsts[chooser], lists.firsts[chooser + 1]):
            partner = np.uint32(lists.partners[at])
            repeats += last_chooser[partner] == chooser
            last_chooser[partner] = chooser
    return repeats


@kernel
def _group_by_chooser(choosers: Ints, nodes: int, bounds: Longs, order: Ints) -> None:
    """Put each chooser's ends within a moment together, and spread the busiest choosers evenly through the moment.

    With no repeats, δ comes out too low if the busiest go first and too high if they go last. So the choosers are
    ranked by their number of ends, and placed at strides of the golden ratio, from the middle on.
    """
    counts, (met, turns) = np.zeros(nodes, np.int32), np.empty((2, nodes), np.int32)
    ranks = np.empty(np.max(bounds[1:] - bounds[:-1]) + 1, np.int32)
    for moment in range(len(bounds) - 1):
        start, stop, size, most = bounds[moment], bounds[moment + 1], 0, 0
        if stop - start <= 2:
            continue
        for place in range(start, stop):
            chooser = choosers[place]
            if counts[chooser] == 0:
                met[size], size = chooser, size + 1
            counts[chooser] += 1
            most = max(most, counts[chooser])
        ranks[: most + 1] = 0
        for i in range(size):
            ranks[counts[met[i]] - 1] += 1
        for count in range(most, 0, -1):  # `ranks[count]` choosers have more ends than that
            ranks[count - 1] += ranks[count]
        stride = int(size * _GOLDEN)
        while math.gcd(stride, size) > 1:
            stride += 1
        for i in range(size):
            turns[(size // 2 + stride * ranks[counts[met[i]]]) % size] = met[i]
            ranks[counts[met[i]]] += 1
        slot = start
        for i in range(size):  # from here on, `counts` has each chooser's next slot
            slot, counts[turns[i]] = slot + counts[turns[i]], slot
        for place in range(start, stop):
            order[counts[choosers[place]]] = place
            counts[choosers[place]] += 1
        for i in range(size):
            counts[met[i]] = 0


@kernel
def _walk(
    ends: Ints,
    choosers: Ints,
    order: Ints,
    lists: Lists,
    bounds: Longs,
    per_edge: int,
    entries: Ints,
    members: Ints,
    floor: int,
    no_repeats: bool,
    no_loops: bool,
    degrees: Ints,
    means: Floats,
) -> None:
    """Go through each moment chooser by chooser, and fill the last two arrays by slot."""
    firsts, places, partners = lists
    above, unread = np.full(len(entries), -floor, np.int32), firsts.copy()  # degrees, less the floor
    held = np.zeros((len(entries) if no_repeats else 0, 3))
    size = total = slot = 0
    for moment in range(len(bounds) - 1):
        edge, stop = bounds[moment], bounds[moment + 1] * per_edge
        while size < len(members) and entries[members[size]] <= edge:
            total += max(above[members[size]], 0)
            size += 1
        while slot < stop:
            soon, later = order[min(slot + AHEAD, len(order) - 1)], order[min(slot + 2 * AHEAD, len(order) - 1)]
            prefetch(unread, choosers[later])
            prefetch(firsts, choosers[later])
            prefetch(held, choosers[soon])
            prefetch(places, unread[choosers[soon]])
            prefetch(partners, unread[choosers[soon]])
            prefetch(above, ends[soon])
            prefetch(entries, ends[soon])
            chooser = choosers[order[slot]]
            first = last = unread[chooser]
            taken = taken_degrees = 0
            while last < firsts[chooser + 1] and places[last] < stop:
                if no_repeats and entries[partners[last]] <= edge:
                    taken += 1
                    taken_degrees += max(above[partners[last]], 0)
                last += 1
            unread[chooser] = last
            free, free_degrees = size, float(total)
            if no_loops and entries[chooser] <= edge:
                free, free_degrees = free - 1, free_degrees - max(above[chooser], 0)
            if taken and first > firsts[chooser] and total > 0:
                had = first - firsts[chooser]
                # `held`: the partners' share of the pool's degrees, and `had` and `total` when it was last summed.
                if had > _STALE * held[chooser, 1] or total > _STALE * held[chooser, 2]:
                    summed = 0
                    for at in range(firsts[chooser], first):
                        summed += max(above[np.uint32(partners[at])], 0)
                    held[chooser, 0], held[chooser, 1], held[chooser, 2] = summed / total, had, total
                free, free_degrees = free - had, max(free_degrees - held[chooser, 0] * total, taken_degrees)
                held[chooser, 0] += taken_degrees / total
            scored = free >= max(taken, 1) and (taken <= 1 or taken <= LARGEST_TAKE * size)
            for at in range(first, last):
                node = partners[at]
                degrees[slot], means[slot] = -1, total / size if total > 0 else 1.0
                if entries[node] <= edge:
                    if scored and free_degrees > 0 and not (no_loops and node == chooser):
                        degrees[slot], means[slot] = max(above[node], 0), free_degrees / free
                    total += above[node] >= 0
                    if no_repeats:  # Efron's rule: each choice takes the mean of them all out of the pool
                        free, free_degrees = free - 1, free_degrees - taken_degrees / taken
                    else:
                        free_degrees += above[node] >= 0
                above[node] += 1
                slot += 1
