"""The lean among the nodes that were chosen before.

If most nodes can never be chosen, as the users in a log of users and items, δ̂ is near 0 even where popularity plays
no part among the rest. Given that a choice falls on a node above the floor, the model still holds, with the same δ,
in the pool of those nodes alone. So the same fit serves, with their mean degree as m.
"""

from dataclasses import dataclass, replace

import numpy as np

from pa_engine.models import history_of
from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.exposure import Citations
from pa_engine.models.ageing.fitting import Aged, aged_of
from pa_engine.models.choices import Choices
from pa_engine.models.linear.parameters import uniform_share
from pa_engine.network import Network, Period, Side, whole
from pa_engine.runtime.kernels import Floats, Ints, kernel
from pa_engine.stats.estimate import UNKNOWN, Estimate, Interval

_LAST_PARTS = (100, 10, 1)  # the mean degree at the end is that of the last such part which has a choice


@dataclass(frozen=True)
class AmongChosen:
    """The choices that fell on nodes which had been chosen before.

    Attributes:
        delta: δ from those choices alone. Under the model it is the δ of all the choices.
        share: How many of them ignore popularity, at the end of the period. Unknown where δ̂ is below 0.
        part: Their part of all the side's choices.
    """

    delta: Estimate
    share: Interval
    choices: int
    part: float


def fit_among_chosen(network: Network, side: Side, period: Period | None = None) -> AmongChosen:
    """Fit one side of a network whose order is known, with intervals that allow for bursts."""
    start, stop = period = period or whole(network)
    narrowed = _narrowed(network, side, period)
    if not (count := narrowed.count(start, stop)):
        return AmongChosen(Estimate(status="no-data"), UNKNOWN, 0, 0.0)
    delta, share = narrowed.estimate(start, stop), UNKNOWN
    if delta.value >= 0:
        last = next(s for n in _LAST_PARTS if len(s := narrowed.slots(stop - (stop - start) // n, stop)))
        mean = narrowed.floor + float(narrowed.means(last).mean())
        share = Interval(*(uniform_share(max(each, 0.0), mean, 1) for each in (delta.value, delta.low, delta.high)))
    return AmongChosen(delta, share, count, count / history_of(network).choices(side, start, stop))


def _narrowed(network: Network, side: Side, period: Period) -> Choices:
    """The choices of nodes above the floor, out of the pool of such nodes."""
    history = history_of(network)
    choices = history.sides[side]
    if history.entries is None:
        degrees, nodes = np.empty((2, network.edges), np.int32)
        _narrow(choices.degrees, degrees, nodes)
        return replace(choices, degrees=degrees, pools=nodes)
    if (aged := aged_of(network, period)) is not None:
        choices, parts = aged.choices, _appeal_above_floor(network, period, aged)
    else:
        ends = network.ends(side) if choices.order is None else network.ends(side)[choices.order]
        parts = _parts_above_floor(ends, history.entries * choices.per_edge, history.members[side], choices.floor)
    scored = (choices.degrees > 0) & (parts > 0)
    # No node above the floor has less than 1, which also keeps the slots that are not scored harmless.
    means = np.maximum(choices.pools / np.where(scored, parts, 1), 1)
    return replace(choices, degrees=np.where(scored, choices.degrees, np.int32(-1)), pools=means)


def _appeal_above_floor(network: Network, period: Period, aged: Aged) -> Floats:
    """By slot, the part of the pool's appeal that lies with nodes above the floor.

    Raising the floor by 1 takes 1 from just those nodes' degrees, so the weighted mean degree falls by that part.
    """
    citations = Citations.of(network, Clock.of(network), period)
    raised = replace(citations, floor=citations.floor + 1, degrees=citations.degrees - (citations.degrees > 0))
    return np.asarray(aged.choices.pools - raised.expose(aged.ageing.appeal, 1.0, 1.0).means)


@kernel
def _narrow(degrees: Ints, narrowed: Ints, nodes: Ints) -> None:
    """For a history of single edges: the degrees above 0, and how many nodes had one before each edge."""
    count = 0
    for edge in range(len(degrees)):
        nodes[edge], narrowed[edge] = max(count, 1), degrees[edge] - (degrees[edge] == 0)
        count += degrees[edge] <= 0


@kernel
def _parts_above_floor(ends: Ints, entries: Ints, members: Ints, floor: int) -> Floats:
    """By slot, the part of the pool that is above the floor. `entries` are the slots at which nodes join it."""
    parts, degrees, size, above = np.empty(len(ends)), np.zeros(len(entries), np.int32), 0, 0
    for slot in range(len(ends)):
        while size < len(members) and entries[members[size]] <= slot:
            above += degrees[members[size]] > floor
            size += 1
        parts[slot], node = above / max(size, 1), np.uint32(ends[slot])
        if degrees[node] == floor:
            above += entries[node] <= slot
        degrees[node] += 1
    return parts
