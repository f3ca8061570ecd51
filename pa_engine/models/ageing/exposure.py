"""One pass over a history under an ageing curve: what each bin of age had on offer, and what was chosen from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.history import history_of
from pa_engine.network import Network, Period
from pa_engine.runtime.kernels import Floats, Ints, Longs, Mask, kernel
from pa_engine.stats.block_variance import BLOCKS

BINS_PER_OCTAVE = 8  # wider bins leave δ too high where appeal falls fast
CHUNKS = 4 * BLOCKS
_SAMPLE = 50_000
_TICK = 1 / 64  # of the first bin, which is how late a node may change bins
_YOUNG_SHARE, _FEWEST_YOUNG = 0.02, 20  # of the choices, in each young bin


class Exposure(NamedTuple):
    """The first three are by chunk of consecutive choices, and by bin of age.

    Attributes:
        nodes: The sum over the choices of the bin's nodes, each time divided by the pool's total weight.
        degrees: The same for the bin's degrees.
        chosen: How many choices fell in the bin.
        ages: By bin, the sum of the ages that were chosen.
        means: By slot, the mean degree on offer, weighted by appeal.
    """

    nodes: Floats
    degrees: Floats
    chosen: Floats
    ages: Floats
    means: Floats


@dataclass(frozen=True, eq=False)
class Citations:
    """A history's choices by slot, with the nodes numbered oldest first, so that a bin of age is a range of nodes.

    Attributes:
        begins: Whether a slot begins the choices that Efron's rule takes together.
        limits: The age at which each bin but the last ends.
    """

    period: Period
    cited: Ints
    begins: Mask
    degrees: Ints
    means: Floats
    now: Floats
    born: Floats
    entries: Ints
    floor: int
    limits: Floats

    @classmethod
    def of(cls, network: Network, clock: Clock, period: Period) -> Citations:
        """Those of a period that has a choice."""
        history = history_of(network)
        choices, entries = history.sides["in"], history.entries
        assert entries is not None
        oldest_first = np.lexsort((entries, clock.born))
        numbers = np.empty(network.nodes, np.int32)
        numbers[oldest_first] = np.arange(network.nodes)
        order = slice(None) if choices.order is None else choices.order
        cited, citing, born = numbers[network.targets[order]], network.sources[order], clock.born[oldest_first]
        begins = np.ones(network.edges, np.bool_)
        if choices.no_repeats and network.moments is not None:
            begins[1:] = citing[1:] != citing[:-1]
            begins[network.moments[:-1]] = True
        slots = choices.slots(*period)
        slots = slots[:: 1 + len(slots) // _SAMPLE]
        limits = _limits(clock.now[slots] - born[cited[slots]], clock.now[period.stop - 1] - born[0])
        arrays = (cited, begins, choices.degrees, choices.pools, clock.now, born, entries[oldest_first])
        return cls(period, *arrays, choices.floor, limits)

    def expose(self, appeal: Floats, per_degree: float, per_node: float) -> Exposure:
        """The pass in which a node weighs `appeal[bin] · (per_degree · degree + per_node)`."""
        nodes, degrees, chosen = np.zeros((3, CHUNKS, len(appeal)))
        exposure = Exposure(nodes, degrees, chosen, np.zeros(len(appeal)), self.means.copy())
        arrays = (self.cited, self.begins, self.degrees, self.now, self.born, self.entries, self.limits)
        _expose(
            *arrays, self.floor, int(self.period.start), int(self.period.stop), appeal, per_degree, per_node, exposure
        )
        return exposure


def _limits(chosen_ages: Floats, oldest: float) -> Floats:
    """Eight bins an octave, joined at the young end until each has enough choices to be estimated.

    The limits lie half a bin from the octaves of an age that was chosen, so that years of 365 and of 366 days
    stay together.
    """
    ages = np.sort(chosen_ages[chosen_ages > 0])
    if not len(ages):
        return np.zeros(0)
    enough = max(int(_YOUNG_SHARE * len(ages)), _FEWEST_YOUNG)
    young = ages[min(enough, len(ages)) - 1]
    limits = young * 2 ** np.arange(0.5 / BINS_PER_OCTAVE, np.log2(oldest / young), 1 / BINS_PER_OCTAVE)
    kept, last = [], 0
    for limit, younger in zip(limits, np.searchsorted(ages, limits), strict=True):
        if younger - last >= enough or 2 * younger > len(ages):
            kept.append(limit)
            last = younger
    return np.array(kept, np.float64)


@kernel
def _expose(
    cited: Ints,
    begins: Mask,
    degrees: Ints,
    now: Floats,
    born: Floats,
    entries: Ints,
    limits: Floats,
    floor: int,
    start: int,
    stop: int,
    appeal: Floats,
    per_degree: float,
    per_node: float,
    exposure: Exposure,
) -> None:
    """A choice costs constant time, because the bins are brought up to date only when the clock has ticked.

    `pending` is the sum of 1 / total weight since the tables last got the bins. What a bin gains in between is debited
    with the part of that sum which came before it.
    """
    bins, tick = len(appeal), _TICK * limits[0] if len(limits) else np.inf
    above, bin_of = np.full(len(born), -floor, np.int32), np.zeros(len(born), np.int16)
    bin_nodes, bin_degrees, older = np.zeros(bins), np.zeros(bins), np.zeros(bins, np.int64)
    nodes, degree_sums, chosen, ages, means = exposure
    size = last = chunk = chunk_stop = 0
    pending = pool_nodes = pool_degrees = ticked = 0.0
    while True:
        first, last = last, last + 1
        while last < stop and not begins[last]:
            last += 1
        while first < stop and size < len(born) and entries[size] <= first:
            degree = max(above[size], 0)
            bin_nodes[0], bin_degrees[0] = bin_nodes[0] + 1, bin_degrees[0] + degree
            nodes[chunk, 0], degree_sums[chunk, 0] = nodes[chunk, 0] - pending, degree_sums[chunk, 0] - pending * degree
            pool_nodes, pool_degrees, size = pool_nodes + appeal[0], pool_degrees + appeal[0] * degree, size + 1
        if first >= min(chunk_stop, stop) or now[first] > ticked + tick:
            for b in range(bins):
                nodes[chunk, b] += pending * bin_nodes[b]
                degree_sums[chunk, b] += pending * bin_degrees[b]
            if first >= stop:
                return
            _grow_older(now[first], limits, born[:size], above, older, bin_of, bin_nodes, bin_degrees)
            pending = pool_nodes = pool_degrees = 0.0
            for b in range(bins):
                pool_nodes += appeal[b] * bin_nodes[b]
                pool_degrees += appeal[b] * bin_degrees[b]
            ticked, chunk = now[first], max(first - start, 0) * CHUNKS // (stop - start)
            chunk_stop = start + ((chunk + 1) * (stop - start) + CHUNKS - 1) // CHUNKS

        taken, taken_nodes, taken_degrees = 0, 0.0, 0.0
        for slot in range(max(first, start), last):
            if degrees[slot] >= 0:
                taken += 1
                taken_nodes += appeal[bin_of[cited[slot]]]
                taken_degrees += appeal[bin_of[cited[slot]]] * degrees[slot]
        gone = gone_inverses = 0.0
        for slot in range(max(first, start), last):
            if degrees[slot] >= 0:  # Efron's rule
                left_nodes, left_degrees = pool_nodes - gone * taken_nodes, pool_degrees - gone * taken_degrees
                means[slot] = max(left_degrees / left_nodes, 1e-12)
                inverse = 1 / (per_degree * left_degrees + per_node * left_nodes)
                pending, gone_inverses, gone = pending + inverse, gone_inverses + gone * inverse, gone + 1 / taken
        for slot in range(first, last):
            node = cited[slot]
            b = bin_of[node]
            if slot >= start and degrees[slot] >= 0:
                nodes[chunk, b] -= gone_inverses
                degree_sums[chunk, b] -= gone_inverses * degrees[slot]
                chosen[chunk, b] += 1
                ages[b] += now[slot] - born[node]
            if node < size and above[node] >= 0:
                bin_degrees[b] += 1
                degree_sums[chunk, b] -= pending
                pool_degrees += appeal[b]
            above[node] += 1


@kernel
def _grow_older(
    now: float,
    limits: Floats,
    born: Floats,
    above: Ints,
    older: Longs,
    bin_of: NDArray[np.int16],
    bin_nodes: Floats,
    bin_degrees: Floats,
) -> None:
    """Move the pool's nodes into the bins of their present ages. The `older[b]` oldest have left bin `b`."""
    younger = len(born)
    for b in range(len(limits)):
        first = last = older[b]
        while last + 16 <= younger and born[last + 15] <= now - limits[b]:
            last += 16
        while last < younger and born[last] <= now - limits[b]:
            last += 1
        moved = 0
        for node in range(np.uint32(first), np.uint32(last)):
            moved += max(above[node], 0)
            bin_of[node] = b + 1
        bin_nodes[b], bin_nodes[b + 1] = bin_nodes[b] - (last - first), bin_nodes[b + 1] + (last - first)
        bin_degrees[b], bin_degrees[b + 1] = bin_degrees[b] - moved, bin_degrees[b + 1] + moved
        younger = older[b] = last
