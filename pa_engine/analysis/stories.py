"""What happened in a stretch of the history: who was busy, and what δ̂ would be without them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pa_engine.checks import can_find_broadcasts
from pa_engine.checks.broadcasts.detectors import FIRST, SENDER, SIZE, find_runs
from pa_engine.models import Fit
from pa_engine.models.linear.mle import fit, fit_stretches, fits_of
from pa_engine.network import SIDES, Network, Period, Side
from pa_engine.network.kinds import KINDS
from pa_engine.runtime.display import Displayed

_LISTED = 5


@dataclass(frozen=True, eq=False)
class WindowStory(Displayed):
    """One stretch of edges.

    Attributes:
        senders: The five busiest, with `node`, `edges` and their `share` of the stretch.
        recipients: Likewise. In an undirected network, both have the busiest nodes at either end.
        runs: The five longest within the stretch: `node`, `length`, `first_edge`, `start`. None if ties were shuffled.
        without: The fit of the same stretch in the network without its busiest sender's edges.
    """

    period: Period
    senders: pd.DataFrame
    recipients: pd.DataFrame
    runs: pd.DataFrame
    fit: Fit
    without: Fit


def explain_window(network: Network, first_edge: int, edges: int) -> WindowStory:
    """Tell what happened in `edges` edges from `first_edge` on, as in a row of `fit_windows`."""
    period = Period(int(first_edge), int(first_edge) + int(edges))
    fitted, sources = _fit(network, period), network.sources[period.start : period.stop]
    runs = find_runs(sources, 2)[: len(sources) if can_find_broadcasts(network) else 0]
    runs = runs[np.argsort(-runs[:, SIZE], kind="stable")[:_LISTED]]
    firsts = period.start + runs[:, FIRST]
    longest = {
        "node": network.names(runs[:, SENDER]),
        "length": runs[:, SIZE],
        "first_edge": firsts,
        "start": network.times_at(firsts),
    }
    ends = network.ends("all" if (undirected := network.kind == "undirected") else "out")
    ends = ends.reshape(network.edges, 1 + undirected)
    others = (ends != np.bincount(ends[period.start : period.stop].ravel(), minlength=1).argmax()).all(axis=1)
    if not KINDS[network.kind].ages:  # later edges bear only on an ageing curve
        others[period.stop :] = False
    remaining = network.select(others)
    without = _fit(remaining, Period(*(int(np.count_nonzero(others[:edge])) for edge in period)))
    senders, recipients = (_busiest(network, "all" if undirected else side, period) for side in reversed(SIDES))
    return WindowStory(period, senders, recipients, pd.DataFrame(longest), fitted, without)


def _fit(network: Network, period: Period) -> Fit:
    """Where nodes age, a stretch takes the whole history's ageing curve, as a window does."""
    if not KINDS[network.kind].ages or period.start == period.stop:
        return fit(network, period)
    return replace(fits_of(fit_stretches(network, [0, *period, network.edges]))[1], kind=network.kind)


def _busiest(network: Network, side: Side, period: Period) -> pd.DataFrame:
    per_edge = 2 if side == "all" else 1
    nodes, counts = np.unique(network.ends(side)[per_edge * period.start : per_edge * period.stop], return_counts=True)
    top = np.argsort(-counts, kind="stable")[:_LISTED]
    shares = counts[top] / max(period.stop - period.start, 1)
    return pd.DataFrame({"node": network.names(nodes[top]), "edges": counts[top], "share": shares})
