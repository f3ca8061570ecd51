"""The two ways to find bursts: runs of one sender, and many recipients in a short time.

A burst is a row of four numbers: its sender, its first and last edge, and its size.
"""

import numpy as np

from pa_engine.network import Network
from pa_engine.network.contacts import previous_contacts
from pa_engine.runtime.kernels import Ints, Longs, Mask, kernel
from pa_engine.runtime.processor import AHEAD, prefetch
from pa_engine.settings import EDGES_PER_SPAN, BroadcastRule

SENDER, FIRST, LAST, SIZE = range(4)


def find_bursts(network: Network, rule: BroadcastRule) -> Longs:
    """Every burst of at least the rule's threshold, by first edge."""
    if rule.detector == "runs":
        return find_runs(network.sources, rule.threshold)
    if network.times is not None and network.dated:
        clock = network.times.view(np.int64)
        span = int(np.array(rule.span, "m8[m]").astype(network.times.dtype.str.replace("M", "m")).view(np.int64))
    else:
        clock, span = np.arange(network.edges), rule.span * EDGES_PER_SPAN - 1
    senders = np.tile(np.array([0, -1, -1], np.int32), (network.nodes, 1))
    bursts = _fan_outs(network.sources, previous_contacts(network), clock, span, rule.threshold, senders)
    return bursts[np.argsort(bursts[:, FIRST])]


@kernel
def find_runs(sources: Ints, threshold: int) -> Longs:
    """The maximal stretches of at least `threshold` consecutive edges with one sender."""
    bursts, found, first = np.empty((len(sources) // threshold + 1, 4), np.int64), 0, 0
    # A long enough run holds one of these probes, so most edges are never looked at.
    for probe in range(threshold - 1, len(sources), threshold):
        if probe < first:
            continue
        sender, first, stop = sources[probe], probe, probe + 1
        while first > 0 and sources[first - 1] == sender:
            first -= 1
        while stop < len(sources) and sources[stop] == sender:
            stop += 1
        if stop - first >= threshold:
            row = bursts[found]
            row[SENDER], row[FIRST], row[LAST], row[SIZE] = sender, first, stop - 1, stop - first
            found += 1
        first = stop
    return bursts[:found].copy()


@kernel
def longest_runs(sources: Ints, nodes: int) -> tuple[Ints, Ints]:
    """Each node's longest run, and the first edge of the earliest such run."""
    longest, begins, length, previous = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32), 0, -1
    for edge in range(len(sources)):
        sender = np.uint32(sources[edge])
        length, previous = (length & -int(sender == previous)) + 1, int(sender)
        if length > longest[sender]:
            longest[sender], begins[sender] = length, edge + 1 - length
    return longest, begins


@kernel
def mark_bursts(sources: Ints, bursts: Longs, nodes: int, marked: Mask) -> None:
    """Mark the edges that each burst's sender sent during it. Bursts may overlap, and come by first edge."""
    lasts, covered = np.full(nodes, -1, np.int32), -1
    for place, burst in enumerate(bursts):
        lasts[burst[SENDER]], covered = burst[LAST], max(covered, burst[LAST])
        following = bursts[place + 1, FIRST] if place + 1 < len(bursts) else len(sources)
        for edge in range(burst[FIRST], min(following, covered + 1)):
            marked[edge] |= edge <= lasts[sources[edge]]


@kernel
def _fan_outs(sources: Ints, previous: Ints, clock: Longs, span: int, threshold: int, senders: Ints) -> Longs:
    """Slide a window of `span` along the edges, counting each sender's distinct recipients in it.

    Overlapping windows that reach the threshold make one burst, whose size is their highest count. `senders` has a
    row for each node: its count, its latest edge and its latest burst.
    """
    bursts, found, oldest = np.empty((len(sources) // threshold + 1, 4), np.int64), 0, 0
    reached, latest, latest_burst = senders[:, 0], senders[:, 1], senders[:, 2]
    repeated = np.zeros(len(sources), np.bool_)
    # Each edge links to its sender's one before, and a new burst follows the links back through its window.
    earlier = np.empty(len(sources), np.int32)
    for edge in range(len(sources)):
        prefetch(senders, sources[min(edge + 2 * AHEAD, len(sources) - 1)])
        prefetch(senders, sources[min(oldest + 2 * AHEAD, len(sources) - 1)])
        while clock[oldest] < clock[edge] - span:
            reached[sources[oldest]] -= not repeated[oldest]
            oldest += 1
        sender = sources[edge]
        earlier[edge], latest[sender] = latest[sender], edge
        if previous[edge] >= oldest:
            repeated[previous[edge]] = True
        else:
            reached[sender] += 1
        if reached[sender] >= threshold:
            if latest_burst[sender] < 0 or bursts[latest_burst[sender], LAST] < oldest:
                first = edge
                while earlier[first] >= oldest:
                    first = earlier[first]
                bursts[found, SENDER], bursts[found, FIRST], bursts[found, SIZE] = sender, first, 0
                latest_burst[sender] = found
                found += 1
            row = bursts[latest_burst[sender]]
            row[LAST], row[SIZE] = edge, max(row[SIZE], reached[sender])
    return bursts[:found].copy()
