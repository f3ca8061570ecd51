"""Maximum likelihood over the history: whole, in windows, or in any stretches."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.errors import InputError
from pa_engine.models.ageing.fitting import aged_of, choices_of
from pa_engine.models.fit import PARAMETERS, Fit, parameter_names
from pa_engine.models.history import history_of, pool_size
from pa_engine.models.linear.arrivals import fit_shares_by_moments
from pa_engine.models.linear.parameters import SCENARIOS, uniform_share
from pa_engine.models.linear.shares import fit_shares
from pa_engine.models.moments import at_moments
from pa_engine.network import Network, Period, Side, delta_name, whole
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.kernels import Bytes, Floats, Longs
from pa_engine.runtime.workers import for_each_side
from pa_engine.settings import WINDOW, default_window
from pa_engine.stats.estimate import NO_DATA, OK, STATUSES, UNKNOWN, Estimate, Interval

_FIELDS = ("value", "low", "high", "model_low", "model_high")
_LATEST = 0.99  # the choices after this share of them stand for the end of a period


def fit(network: Network, period: Period | None = None) -> Fit:
    """The maximum-likelihood estimates of the network's kind, with 95% intervals that allow for bursts.

    With a period only its steps are scored, while all earlier edges count toward the degrees.

    Raises:
        InputError: If the order of the edges is unknown.
    """
    bounds = _checked_bounds(network, period or whole(network))
    period, history = Period(*bounds.tolist()), history_of(network)
    fitted, aged = fits_of(_estimates(network, bounds, parameter_names(network.kind)))[0], aged_of(network, period)
    return Fit(
        fitted.estimates,
        network.kind,
        floors={side: choices.floor for side, choices in history.sides.items()},
        no_repeats=history.no_repeats,
        uniform_shares={
            side: _uniform_share(network, side, period, fitted[delta_name(side)]) for side in network.sides
        },
        ageing=None if aged is None else aged.ageing,
    )


def fit_windows(network: Network, size: int | None = None, period: Period | None = None) -> pd.DataFrame:
    """Fit consecutive windows of `size` edges; the last takes the remainder. See `fit_stretches`.

    The default size is the largest of 100, 200, 500, … 10,000 that gives at least 15 windows. No window ends within a
    moment, so where moments are large there are fewer and larger windows.
    """
    start, stop = _checked_bounds(network, period or whole(network)).tolist()
    size = default_window(stop - start) if size is None else WINDOW.check(size)
    later = np.unique(at_moments(network, start + size * np.arange(1, (stop - start) // size)))
    return fit_stretches(network, [start, *later[later < stop].tolist(), stop])


def fit_stretches(network: Network, bounds: Sequence[int], parameters: Sequence[str] | None = None) -> pd.DataFrame:
    """Fit each stretch of edges `bounds[i]:bounds[i + 1]`, with degrees counted over the whole history.

    A bound within a moment moves to the moment's end. Citations get one ageing curve for all the stretches.

    Returns a row for each stretch: `first_edge`, `edges`, the times `start` and `end` of its first and last
    edge, and for each of `parameters` the columns `alpha`, `alpha_low`, `alpha_high`, `alpha_model_low`,
    `alpha_model_high` and `alpha_status`, and so on.
    """
    edges, names = _checked_bounds(network, bounds), parameter_names(network.kind)
    if unknown := [name for name in parameters or () if name not in names]:
        raise InputError(f'A {network.kind} network has no parameter "{unknown[0]}". It has {", ".join(names)}.')
    estimates = _estimates(network, edges, names if parameters is None else parameters)
    columns: dict[str, Any] = {"first_edge": edges[:-1], "edges": np.diff(edges)}
    for name, places in (("start", edges[:-1]), ("end", edges[1:] - 1)):
        columns[name] = network.times_at(places.clip(0, network.edges - 1)) if network.edges else np.nan
    return pd.DataFrame(columns | estimates)


def column_of(parameter: str, field: str) -> str:
    """The column of a table of stretches that holds one field of one parameter's `Estimate`."""
    return parameter if field == "value" else f"{parameter}_{field}"


def fits_of(stretches: pd.DataFrame | Mapping[str, NDArray[Any]]) -> list[Fit]:
    """Each row of a table of stretches, as a `Fit`."""
    fields = ("value", "low", "high", "status", "model_low", "model_high")
    names = [name for name in (*PARAMETERS, delta_name("all")) if name in stretches]
    by_parameter = [
        map(Estimate, *(stretches[column_of(name, field)].tolist() for field in fields), strict=True) for name in names
    ]
    return [Fit(dict(zip(names, row, strict=True))) for row in zip(*by_parameter, strict=True)]


def _checked_bounds(network: Network, bounds: Sequence[int]) -> Longs:
    network.require_history("The maximum-likelihood fit")
    if not all(0 <= a <= b <= network.edges for a, b in pairwise(bounds)):
        raise InputError(f"Bounds must climb from 0 to at most {network.edges:,}, but are {list(bounds)}.")
    return at_moments(network, bounds)


def _estimates(network: Network, bounds: Longs, parameters: Sequence[str]) -> dict[str, NDArray[Any]]:
    """The columns of `fit_stretches` that hold estimates."""
    if network.kind == "directed":  # a log with coarse times keeps its rows' order, which must not reach the blocks
        network = network.in_moment_order
    history, period = history_of(network), Period(int(bounds[0]), int(bounds[-1]))
    sides = [side for side in network.sides if delta_name(side) in parameters]
    fitted: dict[str, tuple[Floats, Bytes]] = {}
    if sides:
        offsets = for_each_side(
            lambda side: choices_of(network, side, period).fit(bounds), sides, period[1] - period[0]
        )
        fitted |= {delta_name(side): result for side, result in offsets.items()}
    if set(parameters) & set(SCENARIOS):
        if network.moments is None:
            shares = fit_shares(history.scenarios, bounds)
        else:
            shares = fit_shares_by_moments(network, history.nodes, bounds)
        for name, values in zip(SCENARIOS, shares, strict=True):
            fitted[name] = (values, np.where(np.isnan(values[0]), NO_DATA, OK).astype(np.uint8))
    columns: dict[str, NDArray[Any]] = {}
    for name in parameters:
        values, statuses = fitted[name]
        columns |= {column_of(name, field): row for field, row in zip(_FIELDS, values, strict=True)}
        columns[column_of(name, "status")] = np.array(STATUSES, object)[statuses]
    return columns


def _uniform_share(network: Network, side: Side, period: Period, delta: Estimate) -> Interval:
    """δ / (m + δ), with m the mean degree at the end of the period; under ageing, of the nodes then on offer."""
    if not delta.value >= 0:
        return UNKNOWN
    choices = choices_of(network, side, period)
    degrees, nodes = float(period.stop * choices.per_edge), pool_size(network, side, period.stop)
    if KINDS[network.kind].ages:
        slots = choices.slots(*period)
        degrees, nodes = choices.floor + float(choices.means(slots[int(_LATEST * len(slots)) :]).mean()), 1
    return Interval(*(uniform_share(max(each, 0.0), degrees, nodes) for each in (delta.value, delta.low, delta.high)))
