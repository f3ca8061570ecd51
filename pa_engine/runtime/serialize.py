"""Results as the plain values of strict JSON."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd


def plain(value: Any) -> Any:
    """`value` as dicts, lists, text and finite numbers.

    NaN and ∞ become None, dates ISO text in UTC, and a frame a list of rows. A `to_dict` method is heeded.
    """
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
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
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return [plain(item) for item in value]


def _iso(times: Any) -> Any:
    seconds = times.astype("datetime64[s]")
    return np.datetime_as_string(seconds if np.all(seconds == times) else times, timezone="UTC").tolist()
