"""One pass over a history under an ageing curve: what each bin of age had on offer, and what was chosen from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.history import history_of
from pa_engine.network import Network, Period
from pa_engine.runtime.kernels import Floats, Ints, Mask, summing_kernel
from pa_engine.stats.block_variance import BLOCKS

BINS_PER_OCTAVE = 4
CHUNKS = 4 * BLOCKS
_SAMPLE = 50_000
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
    def of(cls, network: Network, clock: Clock, period: Period) -> "Citations":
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
    """Four bins an octave, joined at the young end until each has enough choices to be estimated.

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


@summing_kernel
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
    bins = len(appeal)
    above, bin_of = np.full(len(born), -floor, np.int32), np.zeros(len(born), np.int16)
    bin_nodes, bin_degrees, older = np.zeros(bins), np.zeros(bins), np.zeros(bins, np.int64)
    size = last = 0
    while last < stop:
        first, last = last, last + 1
        while last < stop and not begins[last]:
            last += 1
        joined = size
        while size < len(born) and entries[size] <= first:
            bin_nodes[0] += 1
            bin_degrees[0] += max(above[size], 0)
            size += 1
        if size > joined or first == 0 or now[first] != now[first - 1]:
            younger = size
            for b in range(bins - 1):  # `older[b]` nodes have left bin b
                node, latest, moved = older[b], now[first] - limits[b], 0
                while node < younger and born[node] <= latest:
                    moved += max(above[node], 0)
                    bin_of[node] = b + 1
                    node += 1
                if node > older[b]:
                    bin_nodes[b] -= node - older[b]
                    bin_nodes[b + 1] += node - older[b]
                    bin_degrees[b] -= moved
                    bin_degrees[b + 1] += moved
                younger = older[b] = node

        taken, taken_nodes, taken_degrees = 0, 0.0, 0.0
        for slot in range(max(first, start), last):
            if degrees[slot] >= 0:
                taken += 1
                taken_nodes += appeal[bin_of[cited[slot]]]
                taken_degrees += appeal[bin_of[cited[slot]]] * degrees[slot]
        if taken > 0:
            pool_nodes = pool_degrees = 0.0
            for b in range(bins):
                pool_nodes += appeal[b] * bin_nodes[b]
                pool_degrees += appeal[b] * bin_degrees[b]
            gone = inverses = gone_inverses = 0.0
            for slot in range(max(first, start), last):
                if degrees[slot] >= 0:  # Efron's rule
                    left_nodes, left_degrees = pool_nodes - gone * taken_nodes, pool_degrees - gone * taken_degrees
                    exposure.means[slot] = max(left_degrees / left_nodes, 1e-12)
                    inverse = 1 / (per_degree * left_degrees + per_node * left_nodes)
                    inverses, gone_inverses, gone = inverses + inverse, gone_inverses + gone * inverse, gone + 1 / taken
            chunk = max(first - start, 0) * CHUNKS // (stop - start)
            chunk_nodes, chunk_degrees = exposure.nodes[chunk], exposure.degrees[chunk]
            for b in range(bins):
                chunk_nodes[b] += inverses * bin_nodes[b]
                chunk_degrees[b] += inverses * bin_degrees[b]
            for slot in range(max(first, start), last):
                if degrees[slot] >= 0:
                    b = bin_of[cited[slot]]
                    chunk_nodes[b] -= gone_inverses
                    chunk_degrees[b] -= gone_inverses * degrees[slot]
                    exposure.chosen[chunk, b] += 1
                    exposure.ages[b] += now[slot] - born[cited[slot]]

        for slot in range(first, last):
            node = cited[slot]
            if node < size and above[node] >= 0:
                bin_degrees[bin_of[node]] += 1
            above[node] += 1
