"""What happened in a stretch of the history: who was busy, and what δ̂ would be without them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.checks import can_find_broadcasts
from pa_engine.checks.broadcasts.detectors import FIRST, SENDER, SIZE, find_runs
from pa_engine.models import Fit
from pa_engine.models.linear.mle import fit
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.display import Displayed

_LISTED = 5
_DOMINANT_SHARE = 0.15
SPIKE_FACTOR, _LOW_LIMIT_FACTOR, _LOWEST_BASELINE = 10, 3, 0.05
_MOST_SPIKES, _FEWEST_EDGES = 20, 100


@dataclass(frozen=True, eq=False)
class WindowStory(Displayed):
    """One stretch of edges.

    Attributes:
        senders: The five busiest, with `node`, `edges` and their `share` of the stretch.
        recipients: Likewise.
        runs: The five longest within the stretch: `node`, `length`, `first_edge`, `start`. None if ties were shuffled.
        without: The fit of the same stretch in the network without its busiest sender's edges.
    """

    period: Period
    senders: pd.DataFrame
    recipients: pd.DataFrame
    runs: pd.DataFrame
    fit: Fit
    without: Fit


@dataclass(frozen=True)
class Spike:
    """Neighbouring windows whose δ̂_in is at least ten times the median window's, and its lower limit three times.

    `senders` are those with at least 15% of its edges, and `shares` their parts of them.
    """

    first_edge: int
    edges: int
    start: Any
    end: Any
    peak: float
    senders: tuple[str, ...]
    shares: tuple[float, ...]


def explain_window(network: Network, first_edge: int, edges: int) -> WindowStory:
    """Tell what happened in `edges` edges from `first_edge` on, as in a row of `fit_windows`."""
    period = Period(int(first_edge), int(first_edge) + int(edges))
    fitted, sources = fit(network, period), network.sources[period.start : period.stop]
    runs = find_runs(sources, 2)[: len(sources) if can_find_broadcasts(network) else 0]
    runs = runs[np.argsort(-runs[:, SIZE], kind="stable")[:_LISTED]]
    firsts = period.start + runs[:, FIRST]
    longest = {
        "node": network.names(runs[:, SENDER]),
        "length": runs[:, SIZE],
        "first_edge": firsts,
        "start": network.times_at(firsts),
    }
    others = network.sources != np.bincount(sources, minlength=1).argmax()
    others[period.stop :] = False
    remaining = network.select(others)
    without = fit(remaining, Period(int(np.count_nonzero(others[: period.start])), remaining.edges))
    senders, recipients = _busiest(network, "out", period), _busiest(network, "in", period)
    return WindowStory(period, senders, recipients, pd.DataFrame(longest), fitted, without)


def find_spikes(network: Network, windows: pd.DataFrame) -> list[Spike]:
    """The spikes of δ̂_in among `windows`, longest first; at most twenty."""
    values = windows["delta_in"].to_numpy()
    known = np.sort(values[~np.isnan(values)])
    if len(known) < 3:
        return []
    baseline = max(known[(len(known) - 1) // 2], _LOWEST_BASELINE)
    sure = windows["delta_in_model_low"].to_numpy() >= _LOW_LIMIT_FACTOR * baseline
    high = sure & (values >= SPIKE_FACTOR * baseline)
    groups = np.flatnonzero(np.diff(high, prepend=False, append=False)).reshape(-1, 2)
    spikes = []
    for first, stop in groups[np.argsort(groups[:, 0] - groups[:, 1], kind="stable")[:_MOST_SPIKES]]:
        first_edge, edges = (int(windows["first_edge"].iloc[first]), int(windows["edges"].iloc[first:stop].sum()))
        if edges < _FEWEST_EDGES:  # among thousands of tiny windows, some leap by chance
            continue
        busiest = _busiest(network, "out", Period(first_edge, first_edge + edges))
        named = busiest[busiest["share"] >= _DOMINANT_SHARE]
        start, end = network.times_at(np.array([first_edge, first_edge + edges - 1]))
        peak = float(values[first:stop].max())
        spikes.append(Spike(first_edge, edges, start, end, peak, tuple(named["node"]), tuple(named["share"])))
    return spikes


def _busiest(network: Network, side: Side, period: Period) -> pd.DataFrame:
    nodes, counts = np.unique(network.ends(side)[period.start : period.stop], return_counts=True)
    top = np.argsort(-counts, kind="stable")[:_LISTED]
    shares = counts[top] / max(period.stop - period.start, 1)
    return pd.DataFrame({"node": network.names(nodes[top]), "edges": counts[top], "share": shares})
