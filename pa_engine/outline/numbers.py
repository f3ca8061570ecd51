"""Numbers, times and lists as people read them."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.vocabulary import is_year
from pa_engine.stats import Interval

MISSING = "–"
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SMALLEST, _LARGEST = 1e-5, 1e9  # beyond these, no one can count the zeros


def number(value: float, digits: int = 3) -> str:
    """`value` to so many significant digits. Only a very small or very large one has a power of ten."""
    if not math.isfinite(value := float(value)):  # numpy's numbers are ten times as slow to round
        return MISSING if math.isnan(value) else "∞"
    if value == 0:
        return "0"
    if not _SMALLEST <= abs(value) < _LARGEST:
        mantissa, _, power = f"{value:.1e}".partition("e")
        return f"{mantissa.replace('-', '−')}\xa0×\xa010{str(int(power)).translate(RAISED)}"
    places = digits - 1 - math.floor(math.log10(abs(float(f"{value:.{digits}g}"))))
    return f"{round(value, places):,.{max(places, 0)}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share, never rounded to all or nothing unless it is."""
    if not math.isfinite(share):
        return number(share)
    share = round(share, 12)  # shares that make a whole may sum to a hair less
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:z,.0%}".replace("-", "−")


def percent_range(low: float, high: float) -> str:
    """As in "20% to 26%", or just "over 99%" where both limits read the same."""
    return " to ".join(dict.fromkeys([percent(low), percent(high)]))


def share_with_interval(share: Interval) -> str:
    """As in "23% (20% to 26%)". An interval that would only repeat the value is left out."""
    value, limits = percent(share.value), percent_range(share.low, share.high)
    return value if limits in (value, MISSING) else f"{value} ({limits})"


def rounded(estimate: Interval, value_digits: int = 3) -> tuple[str, str, str]:
    """The value and both limits, each to the second digit of the interval's half-width.

    A limit keeps at least two significant digits and the value `value_digits`, unless the interval reaches below 0.
    A lower limit that is negligible beside the interval is 0.
    """
    value, low, high = float(estimate.value), float(estimate.low), float(estimate.high)
    width = high - low

    def show(value: float, fewest: int = 2) -> str:
        if not (0 < abs(value) < math.inf and 0 < width < math.inf):
            return number(value, fewest if math.isinf(width) else 3)
        places = 1 - math.floor(math.log10(width / 2))
        if low < 0:
            places = min(max(places, 0 if abs(value) >= 10 else 1), 4)
            return f"{round(value, places):z,.{places}f}".replace("-", "−")
        return number(value, min(max(math.floor(math.log10(abs(value))) + 1 + places, fewest), 6))

    negligible = 0 < low < _SMALLEST * min(width, 10) and low < value
    return show(value, value_digits), "0" if negligible else show(low), show(high)


def interval(low: float, high: float) -> str:
    """As in "0.082 to 0.18"; empty if there is none."""
    return _limits(*rounded(Interval(high, low, high))[1:])


def _limits(low: str, high: str) -> str:
    return "" if low in (MISSING, high) else f"{low} to {high}"


def with_interval(estimate: Interval) -> str:
    """As in "0.125 (0.082 to 0.181)"."""
    if not estimate.known:
        return "no estimate"
    value, low, high = rounded(estimate)
    return f"{value} ({limits})" if (limits := _limits(low, high)) else value


def p_value(value: float, runs: int) -> str:
    """With few digits, as it moves with the seed, and as a bound where it is the least that `runs` allow."""
    return f"p {'≤' if value * (runs + 1) < 1.5 else '='} {number(value, 1 if value < 0.01 else 2)}"


def duration(length: float, *, days: bool, unit: str) -> str:
    """As in "2.5 years". `length` is in days if `days`, and otherwise in `unit`, a plural."""
    if days:
        units = (
            ("years", 365.25, 2),
            ("months", 30.44, 2),
            ("days", 1, 2),
            ("hours", 1 / 24, 2),
            ("minutes", 1 / 1440, 0),
        )
        unit, size = next((name, size) for name, size, fewest in units if length >= fewest * size)
        length /= size
    return f"{number(length, 2)} {unit}"


def moment(time: Any, *, clock: bool = False) -> str:
    """A date as "17 Mar 2015", with the time of day if asked for; any other time as a number."""
    if isinstance(time, np.datetime64 | pd.Timestamp):
        stamp = pd.Timestamp(time)
        day = f"{stamp.day} {_MONTHS[stamp.month - 1]} {stamp.year}"
        return f"{day}, {stamp.hour:02}:{stamp.minute:02}" if clock else day
    whole = int(time) == time
    return (f"{int(time):,}" if abs(time) >= 10_000 else str(int(time))) if whole else f"{time:,.10g}"


def when(time: Any, order: str) -> str:
    """As in "17 Mar 2015", "time 4,523" or "step 30,012"."""
    dated = isinstance(time, np.datetime64 | pd.Timestamp)
    year = not dated and order == "time" and is_year(time)
    return moment(time) if dated or year else f"{'time' if order == 'time' else 'step'} {moment(time)}"


def during(start: Any, end: Any, order: str) -> str:
    """As in "from 1 Jan 2023 to 31 Dec 2023", or where both read the same, "on 17 Mar 2015" and "in 2001"."""
    first, last = when(start, order), when(end, order)
    if first != last:
        return f"from {first} to {last}"
    return f"{'in' if first.isdigit() else 'on' if first[0].isdigit() else 'at'} {first}"
