"""The clock on which ages are counted."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pa_engine.models.history import history_of
from pa_engine.models.moments import first_edges, moment_bounds
from pa_engine.network import Network, count_ends
from pa_engine.runtime.kernels import Floats, Mask

Unit = Literal["days", "time", "moments"]


@dataclass(frozen=True, eq=False)
class Clock:
    """When each edge came and each node was born, counted from the first edge.

    Attributes:
        unit: `days` for dates, `time` for other times, and `moments` where there are none.
        now: By edge.
        born: By node: its date, or when it was first seen if that is earlier. Infinite for one with neither.
        guessed: By node, whether it has no date and was cited before it cited, so that `born` is probably too late.
    """

    unit: Unit
    now: Floats
    born: Floats
    guessed: Mask

    @classmethod
    def of(cls, network: Network) -> Clock:
        """The clock of a network whose order is known."""
        history, times = history_of(network), network.times
        assert history.entries is not None
        unit: Unit = "moments" if network.order != "time" else "days" if network.dated else "time"
        if unit == "moments" or times is None:
            sizes = np.diff(moment_bounds(network))
            now = np.repeat(np.arange(len(sizes), dtype=np.float64), sizes)
        else:
            now = _since(times, times[:1])
        born = np.append(now, np.inf)[first_edges(network, history.nodes)]
        on_arrival = np.arange(network.edges, dtype=np.int32) < history.entries[network.sources]
        guessed = count_ends(network.sources[on_arrival], network.nodes) == 0
        if unit != "moments" and times is not None and network.births is not None and network.edges:
            dates = _since(network.births, times[:1])
            born, guessed = np.fmin(born, dates), guessed & np.isnan(dates)
        return cls(unit, now, born, guessed)


def _since(times: NDArray[Any], origin: NDArray[Any]) -> Floats:
    if times.dtype.kind != "M":
        return np.asarray(times - origin, np.float64)
    # In nanoseconds, a span of three centuries would overflow.
    spans = times.astype("datetime64[us]", copy=False) - origin.astype("datetime64[us]")
    return np.asarray(spans / np.timedelta64(1, "D"))
