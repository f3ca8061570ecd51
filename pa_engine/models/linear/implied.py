"""The limit law that a fit implies, for any kind of network."""

from dataclasses import dataclass

import numpy as np

from pa_engine.models.fit import Estimator, Fit
from pa_engine.models.history import degree_tables, history_of
from pa_engine.models.linear.limit_law import Growth, LimitLaw
from pa_engine.models.linear.model import LinearModel
from pa_engine.network import Network, Period, Side, delta_name

# With fewer moments, so many choices fall on a moment's own newcomers that its arrivals say nothing of the model's.
_FINE_MOMENTS = 100


@dataclass(frozen=True)
class ImpliedLaw(LimitLaw):
    """The law of one side."""

    of_side: Growth

    def growth(self, side: Side) -> Growth:
        """See `LimitLaw`."""
        return self.of_side


def implied_law(network: Network, period: Period, estimator: Estimator, fit: Fit, side: Side) -> LimitLaw | None:
    """The degrees to which one side's fit leads. None if its δ has no estimate, no node arrives, or nodes age."""
    delta = fit[delta_name(side)]
    if not delta.known or (fit.ageing is not None and (fit.ageing.half_life.known or fit.ageing.guessed)):
        return None
    if network.kind == "directed":
        return LinearModel(fit).parameters
    table, floor = degree_tables(network, period.stop)[side], fit.floors[side]
    arrived = np.full(table.nodes, floor)
    if estimator == "mle" and (network.moments is None or len(network.moments) > _FINE_MOMENTS):
        arrived = _degrees_on_joining(network, period, side, table.nodes)
    degrees, counts = np.unique(arrived, return_counts=True)
    arrivals = dict(zip(degrees.tolist(), (counts / table.nodes).tolist(), strict=True))
    choices = max(table.edges - int(arrived.sum()), 0) / table.edges
    return ImpliedLaw(Growth.of(delta.value, choices, table.nodes / table.edges, arrivals, floor))


def _degrees_on_joining(network: Network, period: Period, side: Side, nodes: int) -> np.ndarray:
    """The degree with which each of the side's `nodes` nodes joined the pool, in no order."""
    entries = history_of(network).entries
    assert entries is not None
    per_edge = 2 if side == "all" else 1
    ends = network.ends(side)[: per_edge * period.stop]
    early = ends[entries[ends] > np.arange(len(ends)) // per_edge]
    return np.sort(np.bincount(early, minlength=nodes))[-nodes:]
