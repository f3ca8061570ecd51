"""Maximum likelihood over the history: whole, in windows, or in any stretches."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pa_engine.errors import InputError
from pa_engine.models.fit import PARAMETERS, Fit
from pa_engine.models.history import History, history_of
from pa_engine.models.linear.offset import fit_offsets
from pa_engine.models.linear.parameters import SCENARIOS
from pa_engine.models.linear.shares import fit_shares
from pa_engine.network import Network, Period, Side, delta_name, whole
from pa_engine.runtime.kernels import Bytes, Floats, Longs
from pa_engine.runtime.workers import for_each_side
from pa_engine.settings import WINDOW, default_window
from pa_engine.stats.estimate import NO_DATA, OK, STATUSES, Estimate

_FIELDS = ("value", "low", "high", "model_low", "model_high")
_OTHER_SHUFFLES = 4
_shuffles: WeakKeyDictionary[Network, list[History]] = WeakKeyDictionary()


def fit(network: Network, period: Period | None = None) -> Fit:
    """The five-scenario maximum-likelihood estimates, with 95% intervals that allow for bursts.

    With a period only its steps are scored, while all earlier edges count toward the degrees.

    Raises:
        InputError: If the order of the edges is unknown.
    """
    return fits_of(_estimates(network, period or whole(network), PARAMETERS))[0]


def fit_windows(network: Network, size: int | None = None, period: Period | None = None) -> pd.DataFrame:
    """Fit consecutive windows of `size` edges; the last takes the remainder. See `fit_stretches`.

    The default size is the largest of 100, 200, 500, … 10,000 that gives at least 15 windows.
    """
    start, stop = period or whole(network)
    size = default_window(stop - start) if size is None else WINDOW.check(size)
    firsts = start + size * np.arange(max(1, (stop - start) // size))
    return fit_stretches(network, [*firsts.tolist(), stop])


def fit_stretches(network: Network, bounds: Sequence[int], parameters: Sequence[str] = PARAMETERS) -> pd.DataFrame:
    """Fit each stretch of edges `bounds[i]:bounds[i + 1]`, with degrees counted over the whole history.

    Returns a row for each stretch: `first_edge`, `edges`, the times `start` and `end` of its first and last
    edge, and for each of `parameters` the columns `alpha`, `alpha_low`, `alpha_high`, `alpha_model_low`,
    `alpha_model_high` and `alpha_status`, and so on.
    """
    estimates, edges = _estimates(network, bounds, parameters), np.array(bounds, np.int64)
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
    names = [name for name in PARAMETERS if name in stretches]
    by_parameter = [map(Estimate, *(stretches[column_of(name, field)].tolist() for field in fields)) for name in names]
    return [Fit(dict(zip(names, row, strict=True))) for row in zip(*by_parameter, strict=True)]


def _estimates(network: Network, bounds: Sequence[int], parameters: Sequence[str]) -> dict[str, NDArray[Any]]:
    """The columns of `fit_stretches` that hold estimates."""
    network.require_history("The maximum-likelihood fit")
    if not all(0 <= a <= b <= network.edges for a, b in pairwise(bounds)):
        raise InputError(f"Bounds must climb from 0 to at most {network.edges:,}, but are {list(bounds)}.")
    edges = np.array(bounds, np.int64)
    columns: dict[str, NDArray[Any]] = {}
    own, *others = (_fit_history(h, edges, parameters) for h in (history_of(network), *_other_shuffles(network)))
    for name in parameters:
        values, statuses = own[name]
        for other in others:
            values[1] = np.minimum(values[1], np.fmin(values[1], other[name][0][1]))
            values[2] = np.maximum(values[2], np.fmax(values[2], other[name][0][2]))
        columns |= {column_of(name, field): row for field, row in zip(_FIELDS, values, strict=True)}
        columns[column_of(name, "status")] = np.array(STATUSES, object)[statuses]
    return columns


def _fit_history(history: History, bounds: Longs, parameters: Sequence[str]) -> dict[str, tuple[Floats, Bytes]]:
    """By parameter: its values by field and stretch, and its statuses by stretch."""

    def offsets(side: Side) -> dict[str, tuple[Floats, Bytes]]:
        name = delta_name(side)
        return {name: fit_offsets(history.degrees[side], history.nodes, bounds)} if name in parameters else {}

    fitted = for_each_side(offsets, list(history.degrees), int(bounds[-1] - bounds[0]) if len(parameters) > 1 else 0)
    results = {name: result for of_side in fitted.values() for name, result in of_side.items()}
    if set(parameters) & set(SCENARIOS):
        for name, values in zip(SCENARIOS, fit_shares(history.scenarios, bounds), strict=True):
            results[name] = (values, np.where(np.isnan(values[0]), NO_DATA, OK).astype(np.uint8))
    return results


def _other_shuffles(network: Network) -> list[History]:
    """Where ties were shuffled, other orders that are as likely. The intervals must cover them too."""
    if network.ties != "shuffled":
        return []
    if (histories := _shuffles.get(network)) is None:
        keys = (np.random.default_rng(seed).random(network.edges) for seed in range(1, _OTHER_SHUFFLES + 1))
        histories = _shuffles[network] = [history_of(network.with_ties_ordered(key)) for key in keys]
    return histories
