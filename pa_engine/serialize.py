"""Results as the plain values of strict JSON."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.estimation.estimate import Fit


def plain(value: Any) -> Any:
    """`value` as dicts, lists, text and finite numbers.

    NaN and ∞ become None, dates ISO text in UTC, a frame a list of rows, and a fit its estimates by name.
    """
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Fit):
        return {name: plain(vars(estimate)) for name, estimate in value.estimates.items()}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        columns = [plain(value[name].to_numpy()) for name in value.columns]
        return [dict(zip(value.columns, row, strict=True)) for row in zip(*columns, strict=True)]
    if isinstance(value, pd.Timestamp):
        return plain(value.to_datetime64())
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, np.ndarray | np.generic):
        return plain(_iso(value) if value.dtype.kind == "M" else value.tolist())
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return [plain(item) for item in value]


def _iso(times: Any) -> Any:
    seconds = times.astype("datetime64[s]")
    return np.datetime_as_string(seconds if np.all(seconds == times) else times, timezone="UTC").tolist()
