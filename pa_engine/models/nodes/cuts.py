"""A history cut at equal horizons from its end: what was known of each node at a cut, and what came next."""

import string
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.history import history_of
from pa_engine.models.moments import at_moments, moment_bounds
from pa_engine.models.nodes.exposure import pool_entries
from pa_engine.network import Network, Side, count_ends
from pa_engine.network.kinds import KINDS, SIDES
from pa_engine.runtime.kernels import Floats, Ints, Longs
from pa_engine.settings import Horizon
from pa_engine.words import quoted

LOOKBACKS = (1 / 16, 1 / 4, 1, 4)
"""A node's recent choices are counted over these numbers of horizons."""
RECENT, DEGREE, AGE = LOOKBACKS.index(1), len(LOOKBACKS), -1

_LONGEST_SHARE = 1 / 3  # of the history, or no forecast could be tested
_LAST_MOMENTS = 4  # those that a backtest would cover, were each a horizon
_ROUNDING = 0.1  # how far a horizon may be from a whole number of steps, as a share of it
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_AGE_BINS_AN_OCTAVE = 2


@dataclass(frozen=True, eq=False)
class Ruler:
    """Measures horizons back from the end of a history, in edges or in time.

    Attributes:
        length: A horizon, in edges or in the unit of `times`.
        times: Each edge's time as a number. None for a horizon in edges.
        step: Where most edges share their time with others, the usual gap between two times. Otherwise 0.
    """

    network: Network
    stop: int
    length: float
    times: Any = None
    step: float = 0.0

    @classmethod
    def of(cls, network: Network, stop: int, horizon: Horizon | None) -> Ruler:
        """The ruler of a horizon, as `forecast` takes it, for the first `stop` edges.

        Raises:
            InputError: If the horizon is too long for the history, or too fine for its times.
        """
        text = "" if horizon is None else str(horizon).strip().lower().replace(",", "")
        if not text or text.isdecimal():
            return cls._of_edges(network, stop, int(text) if text else None)
        length, times = _in_time(network, horizon if isinstance(horizon, timedelta) else text)
        times = times[:stop]
        _check_length(length, float(times[-1] - times[0]), horizon)
        if 2 * np.count_nonzero(gaps := np.diff(times)) > len(gaps):
            return cls(network, stop, length, times)
        step = float(np.median(gaps[gaps > 0]))
        if abs(length - step * round(length / step)) > _ROUNDING * length:
            gap = _span(network, step)
            raise InputError(
                f"The times are usually {gap} apart, so the horizon must be a multiple of that, but is "
                f"{quoted(horizon)}."
            )
        return cls(network, stop, length, times, step)

    @classmethod
    def _of_edges(cls, network: Network, stop: int, edges: int | None) -> Ruler:
        """A horizon cannot cut a moment, so it is no shorter than the last ones."""
        bounds = moment_bounds(network)
        least = int(np.diff(bounds[: np.searchsorted(bounds, stop) + 1][-_LAST_MOMENTS - 1 :]).max())
        if least > _LONGEST_SHARE * stop:
            raise InputError("Over a third of the edges share one time, so the times are too coarse for a forecast.")
        edges = max(stop // 10, least) if edges is None else edges
        _check_length(edges, stop, edges)
        if edges < least:
            raise InputError(
                f"Up to {least:,} of the last edges share one time, so the horizon must be at least that, but is "
                f"{edges:,}."
            )
        return cls(network, stop, edges)

    def edge(self, back: float) -> int:
        """The first edge of the last `back` horizons, which is the first of a moment."""
        if self.times is None:
            edge = max(self.stop - round(back * self.length), 0)
        else:
            # Half a step keeps a month of 30 days, or a year of 365, from taking in the date before it.
            edge = int(np.searchsorted(self.times, self.times[-1] - back * self.length + self.step / 2, side="right"))
        return min(int(at_moments(self.network, np.array([edge]))[0]), self.stop)


def _check_length(length: float, history: float, horizon: Horizon | None) -> None:
    if not 0 < length <= _LONGEST_SHARE * history:
        raise InputError(f"The horizon must be above 0 and at most a third of the history, but is {quoted(horizon)}.")


def _span(network: Network, length: float) -> str:
    """A length of the network's times, as one would type it for a horizon."""
    if network.times is None or not network.dated:
        count, unit = length, "unit"
    else:
        days = length / _ticks(network.times, timedelta(days=1))
        unit = max(
            (unit for unit in _DAYS if _DAYS[unit] * (1 - _ROUNDING) <= days), key=_DAYS.__getitem__, default="hour"
        )
        count = round(days / _DAYS[unit], 1) if days >= _DAYS["hour"] else days / _DAYS[unit]
    figure = f"{count:.2g}" if count < 10 else f"{count:.0f}"
    return f"{figure} {unit}{'s' * (figure != '1')}"


def _ticks(times: Any, span: timedelta) -> float:
    """A span in the unit of these dates."""
    return float(np.timedelta64(span) / np.diff(np.arange(2).astype(times.dtype))[0])


def _in_time(network: Network, horizon: str | timedelta) -> tuple[float, Any]:
    """A horizon such as "3 months", and the network's times, in one unit."""
    count = str(horizon).rstrip(string.ascii_lowercase)
    unit, times = str(horizon).removeprefix(count).removesuffix("s"), network.times if network.order == "time" else None
    try:
        if times is not None and not network.dated and unit in ("unit", "year"):
            return float(count), times
        if times is not None and network.dated:
            span = horizon if isinstance(horizon, timedelta) else timedelta(days=float(count) * _DAYS[unit])
            return _ticks(times, span), times.view("i8")
    except KeyError, ValueError, OverflowError:
        pass
    time = 'or a time such as "3 months"' if network.dated else 'or of its time units, as in "5 units"'
    advice = "as this network has no times" if times is None else time
    raise InputError(f"The horizon must be a number of edges, {advice}, but is {quoted(horizon)}.")


@dataclass(frozen=True, eq=False)
class Cut:
    """The nodes at one cut. Nodes that look alike share a row, which keeps a fit small.

    Attributes:
        edge: The first edge after the cut.
        nodes: The nodes that can be chosen by then.
        rows: For each of `nodes`, its row in `traits`.
        traits: A node's choices over each of `LOOKBACKS`, its degree, the same on the other side if it has one,
            and its age in horizons.
        sizes: By row, how many nodes share it.
        volume: How many choices are expected to fall on `nodes` in the next horizon, from how many did in the last.
        outcome: For each of `nodes`, its choices in the next horizon. All 0 at the end of the history.
    """

    edge: int
    nodes: Longs
    rows: Longs
    traits: Floats
    sizes: Longs
    volume: float
    outcome: Ints

    @property
    def row_outcomes(self) -> Floats:
        """By row, the choices in the next horizon."""
        return np.bincount(self.rows, self.outcome, len(self.sizes)).astype(np.float64)


def cut_history(ruler: Ruler, side: Side, count: int) -> list[Cut]:
    """The cuts at the end of the history and up to `count` horizons before, earliest first.

    A cut is left out if it has less than half a horizon before it, or no choice falls on its nodes after it.
    """
    network, entries = ruler.network, pool_entries(ruler.network, side)
    per_edge = history_of(network).sides[side].per_edge
    # A node of one mode, or with undirected edges, has no other side.
    others = [end for end in SIDES if end != side and side != "all" and not KINDS[network.kind].own_pools]
    ends, *other_ends = (network.ends(each) for each in (side, *others))

    def chosen(start: int, stop: int, among: Ints = ends) -> Ints:
        return count_ends(among[start * per_edge : stop * per_edge], network.nodes)

    cuts = []
    for back in range(count, -1, -1):
        edge, previous = ruler.edge(back), ruler.edge(back + 1)
        following = ruler.edge(back - 1) if back else edge
        nodes = np.flatnonzero(entries <= edge)
        outcome = chosen(edge, following)[nodes]
        if back and (2 * edge < following - edge or not outcome.any()):
            continue
        starts = [*(ruler.edge(back + lookback) for lookback in LOOKBACKS), 0]
        counts = [chosen(start, edge, among) for among in (ends, *other_ends) for start in starts]
        # In the last horizon, so many choices fell on nodes that were there before it.
        volume = float(counts[RECENT][entries <= previous].sum()) or float(counts[RECENT].sum())
        if ruler.times is None and edge > previous:
            volume *= ruler.length / (edge - previous) if not back else (following - edge) / (edge - previous)
        ages = (edge - entries[nodes]) / max(edge - previous, 1) + LOOKBACKS[0]
        columns = [column[nodes] for column in counts]
        columns.append(np.round(_AGE_BINS_AN_OCTAVE * np.log2(ages)).astype(np.int32))
        rows, traits = _distinct(columns)
        traits[:, AGE] = 2 ** (traits[:, AGE] / _AGE_BINS_AN_OCTAVE)
        cuts.append(Cut(edge, nodes, rows, traits, np.bincount(rows), volume, outcome))
    return cuts


def _distinct(columns: list[Ints]) -> tuple[Longs, Floats]:
    """The distinct rows of these columns, after the place of each row among them."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        keys *= 0x2545F4914F6CDD1D  # a hash: two rows collide about once in 2⁶⁴
        keys += column
    rows, distinct = pd.factorize(keys)
    examples = np.empty(len(distinct), np.int64)
    examples[rows] = np.arange(len(rows))
    return rows, np.column_stack([column[examples] for column in columns]).astype(np.float64)
