"""A period of a network's history, as a range of edges."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.network.graph import Network
from pa_engine.settings import Moment

EMPTY_PERIOD = "No edge lies in the chosen period. Widen it, and check that it starts before it ends."


class Period(NamedTuple):
    """The edges `start:stop`, counted from 0."""

    start: int
    stop: int


def whole(network: Network) -> Period:
    """All of a network's edges."""
    return Period(0, network.edges)


def find_period(network: Network, since: Moment | None = None, until: Moment | None = None) -> Period:
    """The edges from `since` to `until`, both included.

    They are ISO dates where the network has dates, and otherwise numbers: its times, or its steps. A year,
    month or day stands for the whole of it, in UTC.

    Raises:
        InputError: If one is a number where the network has dates, or the reverse.
    """
    if since is None and until is None:
        return whole(network)
    network.require_history("A period")
    start = 0 if since is None else edges_before(network, since, "The start of the period")
    stop = network.edges if until is None else edges_before(network, until, "The end of the period", inclusive=True)
    return Period(start, max(start, stop))


def edges_before(network: Network, moment: Moment, name: str, *, inclusive: bool = False) -> int:
    """How many edges came before this moment, or up to its end if `inclusive`. An error calls the moment `name`."""
    times = network.times_at(np.arange(network.edges)) if network.times is None else network.times
    limit: Any
    try:
        if not network.dated:
            limit = float(str(moment))
        elif len(text := str(moment).strip()) <= len("2016-12-31"):
            # Numpy keeps the unit that was typed, so one more is the next year, month or day.
            if not text[:4].isdigit() or text[4:5].isdigit():
                raise ValueError(text)
            typed = np.datetime64(text)
            limit, inclusive = typed + np.array(int(inclusive), (typed - typed).dtype), False
        else:
            limit = pd.to_datetime(text, format="ISO8601", utc=True).tz_localize(None).to_datetime64()
        if limit != limit:
            raise ValueError(moment)
    except ValueError:
        kind = "a date such as 2016-12-31" if network.dated else "a number, as this network has no dates"
        raise InputError(f'{name} must be {kind}, but is "{moment}".') from None
    if network.dated:  # in nanoseconds a far year would overflow
        times = times.astype("datetime64[us]") if times.dtype == "datetime64[ns]" else times
    return int(np.searchsorted(times, limit, side="right" if inclusive else "left"))
