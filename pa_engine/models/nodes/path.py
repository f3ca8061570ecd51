"""One node's degree over time, inside the band that the linear model gives a node of its age.

On the clock of `exposure`, a node gains edges at a rate equal to its weight. So one that starts with the weight w has,
after a time t, a negative binomial gain of shape w and mean w · (exp(t) - 1). Where pairs do not repeat, hubs
grow more slowly than that, and the gain is simulated.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.fit import Fit
from pa_engine.models.nodes.exposure import SideLog
from pa_engine.models.nodes.predictors import count_quantiles
from pa_engine.network import Network, Period, Side, delta_name
from pa_engine.network.graph import Order
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.runtime.serialize import plain
from pa_engine.settings import KindName
from pa_engine.words import named

BAND = 0.95
_POINTS = 150
_SHARES = (0.5, (1 - BAND) / 2, (1 + BAND) / 2)
_COPIES, _SAMPLED_CHOOSERS = 2_000, 32
_LEAP, _MOST_LEAPS = 0.05, 1_000  # on the clock
_LEAST_OFFSET, _MOST_OFFSET = 1e-6, 1e5  # these stand for δ at its floor, and for no finite δ


@dataclass(frozen=True, eq=False, repr=False)
class NodePath(Displayed):
    """A node's degree from when it could first be chosen, or from the start of the period if that is later.

    Attributes:
        path: A row for each of some 150 points: the `edges` so far, the `time`, the node's `degree`, and the `median`,
            `low` and `high` of the degrees that the model gives a node that started with it and alike. At each point,
            at least 95% of those lie from `low` to `high`.
        aged: Whether the model counts the node's age, as it does for citations.
    """

    node: str
    side: Side
    kind: KindName
    order: Order
    path: pd.DataFrame
    aged: bool

    def __repr__(self) -> str:
        return f"NodePath({self.node!r}, degree {self.path['degree'].iloc[-1]:,})"

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        return dict(plain(vars(self)))


@dataclass(frozen=True, eq=False)
class Pace:
    """How fast the fitted model lets one side's nodes grow. It serves every node.

    Attributes:
        offset: δ plus the floor.
        steps: By place, how far the clock advances; for citations, for a node of appeal 1.
    """

    log: SideLog
    offset: float
    steps: Floats

    @classmethod
    def of(cls, network: Network, side: Side, period: Period, fit: Fit) -> Pace:
        """The pace under the MLE of a period.

        Raises:
            InputError: If the period has no choice on this side.
        """
        log, ageing = SideLog.of(network, side, period, fit.ageing), fit.ageing
        # Where dates are coarse, the curve goes with δ as it was before its correction.
        delta = (ageing and ageing.uncorrected) or fit[delta_name(side)]
        if delta.status == "no-data":
            raise InputError("No choice falls on a node that was already there, so the model has no band.")
        offset = (
            _MOST_OFFSET if math.isnan(delta.value) else min(max(delta.value + log.floor, _LEAST_OFFSET), _MOST_OFFSET)
        )
        return cls(log, offset, log.expose(np.ones(network.nodes), 1.0, offset, traced=True).trace.steps)


def follow_node(network: Network, side: Side, node: int, pace: Pace) -> NodePath:
    """A node's path on the side of this pace.

    Raises:
        InputError: If it could not yet be chosen in the period.
    """
    log = pace.log
    start, stop = max(int(log.joins[node]), log.first), len(log.ends)
    name = network.names(np.array([node]))[0]
    if start >= stop:
        raise InputError(f"{named(name)} came too late to be chosen by any edge that is scored.")
    steps = pace.steps[start:] * log.ages.appeal_of(node, start, stop)
    # A node grows fastest when it is young, so the points are closer together there.
    edges = np.unique(
        np.round(start + (stop - start) * np.linspace(0, 1, _POINTS) ** 1.5).astype(np.int64) // log.per_edge
    )
    if network.moments is not None:
        edges = np.unique(np.minimum(network.moments[np.searchsorted(network.moments, edges)], stop // log.per_edge))
    places = edges * log.per_edge
    degrees = np.searchsorted(np.flatnonzero(log.ends == node), places)
    weight = max(degrees[0] - log.floor, 0) + pace.offset
    times, passed = np.append(0, np.cumsum(np.log1p(steps))), places - start  # a choice adds `step` of the weight
    if log.barred.partners:
        gains = _simulated_gains(weight, times, steps * log.partners_had[start:stop], passed)
    else:
        gains = count_quantiles(_SHARES, weight, weight * np.expm1(np.minimum(times[passed], 50)))
    median, low, high = degrees[0] + np.minimum(gains, passed).astype(np.int64)
    columns = {"edges": edges, "time": network.times_at(np.maximum(edges - 1, 0)), "degree": degrees}
    path = pd.DataFrame(columns | {"median": median, "low": low, "high": high})
    return NodePath(name, side, network.kind, network.order, path, log.ages.matter)


def _simulated_gains(weight: float, times: Floats, crowding: Floats, places: Longs) -> Floats:
    """The quantiles of the gain at these places, where a chooser that has the node cannot choose it again.

    One that has made n choices, each of which the node had the chance p of getting, lacks it with the chance exp(-np).
    `crowding` is np for a weight of 1. That slows the clock, so copies of the node are grown in short leaps.
    """
    leaps = np.searchsorted(times, np.linspace(0, times[-1], min(int(times[-1] / _LEAP), _MOST_LEAPS), endpoint=False))
    random, gains, found = np.random.default_rng(0), np.zeros(_COPIES, np.int64), [np.zeros(len(_SHARES))]
    for start, stop in pairwise(np.union1d(np.append(leaps, 0), places)):
        sample = crowding[random.integers(start, stop, _SAMPLED_CHOOSERS)]
        distinct, rows = np.unique(gains, return_inverse=True)
        free = np.exp(-np.outer(weight + distinct, sample)).mean(axis=1)[rows]
        leap = random.negative_binomial(weight + gains, np.exp(-free * min(times[stop] - times[start], 5)))
        gains += np.minimum(leap, stop - start)
        if stop in places:
            found.append(np.quantile(gains, _SHARES, method="inverted_cdf"))
    return np.transpose(found[-len(places) :])
