"""The data's own history as a schedule: its arrivals, its moments, and the ends on a moment's own newcomers."""

import numpy as np

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.fitting import aged_of
from pa_engine.models.history import history_of
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, Schedule
from pa_engine.network import Network, Period, Side


def replay_schedule(network: Network, period: Period) -> Schedule | None:
    """The edges up to the period's end, of which the period's scored choices are to be drawn.

    None for a directed network that grows edge by edge, whose model draws the arrivals too.
    """
    history = history_of(network)
    if history.entries is None:
        return None
    ends = np.array([network.sources[: period.stop], network.targets[: period.stop]])
    exists = np.arange(network.nodes) <= ends.max(initial=-1)
    if network.births is not None:
        exists = history.entries <= period.stop
    joins: dict[Side, np.ndarray] = {}
    for side, choices in history.sides.items():
        members = history.members[side]
        joins[side] = np.full(network.nodes, NEVER, np.int32)
        joins[side][members] = np.where(exists[members], history.entries[members], NEVER)
        drawn, slots = np.zeros(len(choices.degrees), np.bool_), slice(*(choices.per_edge * edge for edge in period))
        drawn[slots if choices.order is None else choices.order[slots]] = choices.degrees[slots] >= 0
        by_end = drawn.reshape(-1, choices.per_edge)[: period.stop].T  # a period may end inside a moment
        rows = slice(1, 2) if side == "in" else slice(choices.per_edge)
        ends[rows] |= by_end * np.int32(DRAWN)  # `DRAWN` has every bit set
    clock, moments = Clock.of(network), network.moments
    if moments is not None:
        moments = np.append(moments[moments < period.stop], period.stop)
    return Schedule(ends[0], ends[1], joins, not history.no_repeats, clock.now[: period.stop], clock.born, moments)


def drawn_share(network: Network, period: Period) -> float | None:
    """The share of the period's ends, on the sides that choose, that a replay draws. None where there is no replay."""
    history = history_of(network)
    if history.entries is None:
        return None
    if (aged := aged_of(network, period)) is not None and aged.ageing.exact is not None:
        return aged.ageing.exact.drawn / (period.stop - period.start)
    ends = sum(choices.per_edge for choices in history.sides.values()) * (period.stop - period.start)
    return sum(choices.count(*period) for choices in history.sides.values()) / max(ends, 1)
