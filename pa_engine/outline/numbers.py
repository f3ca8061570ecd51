"""Numbers, times and lists as people read them."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.stats import Interval

MISSING = "–"


def number(value: float, digits: int = 3) -> str:
    """`value` to so many significant digits, with no exponent."""
    if not math.isfinite(value):
        return MISSING if math.isnan(value) else "∞"
    if value == 0:
        return "0"
    places = digits - 1 - math.floor(math.log10(abs(float(f"{value:.{digits}g}"))))
    return f"{round(value, places):,.{max(places, 0)}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share, never rounded to all or nothing unless it is."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def rounded(estimate: Interval, value_digits: int = 3) -> tuple[str, str, str]:
    """The value and both limits, each to the second digit of the interval's half-width.

    A limit keeps at least two significant digits and the value `value_digits`, unless the interval reaches below 0.
    """
    width = estimate.high - estimate.low

    def show(value: float, fewest: int = 2) -> str:
        if not (0 < abs(value) < math.inf and 0 < width < math.inf):
            return number(value, fewest if math.isinf(width) else 3)
        places = 1 - math.floor(math.log10(width / 2))
        if estimate.low < 0:
            return f"{round(value, places):z,.{max(places, 0)}f}".replace("-", "−")
        return number(value, min(max(math.floor(math.log10(abs(value))) + 1 + places, fewest), 6))

    return show(estimate.value, value_digits), show(estimate.low), show(estimate.high)


def interval(low: float, high: float) -> str:
    """As in "0.082 to 0.18"; empty if there is none."""
    return "" if math.isnan(low) or low == high else " to ".join(rounded(Interval(low, low, high))[1:])


def with_interval(estimate: Interval) -> str:
    """As in "0.125 (0.082 to 0.181)"."""
    if not estimate.known:
        return "no estimate"
    limits = interval(estimate.low, estimate.high)
    return rounded(estimate)[0] + (f" ({limits})" if limits else "")


def p_value(value: float, runs: int) -> str:
    """With few digits, as it moves with the seed, and as a bound where it is the least that `runs` allow."""
    return f"p {'≤' if value * (runs + 1) < 1.5 else '='} {number(value, 1 if value < 0.01 else 2)}"


def moment(time: Any, *, clock: bool = False) -> str:
    """A date as "17 Mar 2015", with the time of day if asked for; any other time as a number."""
    if isinstance(time, np.datetime64 | pd.Timestamp):
        stamp = pd.Timestamp(time)
        return f"{stamp.day} {stamp.month_name()[:3]} {stamp.year}" + (
            f", {stamp.hour:02}:{stamp.minute:02}" if clock else ""
        )
    whole = int(time) == time
    return (f"{int(time):,}" if abs(time) >= 10_000 else str(int(time))) if whole else f"{time:,.10g}"


def when(time: Any, order: str) -> str:
    """As in "17 Mar 2015", "time 4,523" or "step 30,012"."""
    dated = isinstance(time, np.datetime64 | pd.Timestamp)
    year = not dated and order == "time" and int(time) == time and 1500 <= time <= 2100
    return moment(time) if dated or year else f"{'time' if order == 'time' else 'step'} {moment(time)}"
