"""Who will be chosen next: a forecast for every node, and its backtest on the network's own past."""

from dataclasses import dataclass
from typing import Any, cast, get_args

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.nodes.cuts import DEGREE, RECENT, Cut, Ruler, cut_history
from pa_engine.models.nodes.exposure import names_of
from pa_engine.models.nodes.predictors import LEADERS, Method, fit_predictor, fit_ranges, leaders
from pa_engine.network import Network, Side
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.serialize import plain
from pa_engine.settings import Horizon, KindName

TRAINING_CUTS = TESTED_CUTS = 3
TOP = 20
FEWEST_CHOICES = 30
"""A backtest needs this many choices."""


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Displayed):
    """The choices that each node can expect over the next horizon.

    Attributes:
        nodes: A row for every node so far, highest first: its name `node`, its `expected` choices with the 80% range
            `low` to `high`, its `degree`, and its `recent` choices in the last horizon. The index is its number.
        backtest: A row for each `method`, averaged over the last horizons: its `gain` over degree in nats a choice,
            how many of the next top 20 it `found`, and the share of its 100 leaders' counts that their ranges `held`.
        method: The one that did best in the backtest, and made the forecast: the `regression`, or a ranking by
            `degree` or by `recent` choices.
        horizon: As it was asked for, or the default number of edges.
        tested: How many horizons the backtest covers.
    """

    side: Side
    kind: KindName
    nodes: pd.DataFrame
    backtest: pd.DataFrame
    method: Method
    horizon: Horizon
    tested: int

    def __repr__(self) -> str:
        return f"Forecast({len(self.nodes):,} nodes, by {self.method})"

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        horizon = self.horizon if isinstance(self.horizon, int) else str(self.horizon)
        return dict(plain(vars(self) | {"backtest": self.backtest.reset_index(), "horizon": horizon}))


def forecast(network: Network, side: Side, horizon: Horizon | None = None, stop: int | None = None) -> Forecast:
    """Forecast one side's choices after the first `stop` edges, by default after all.

    Raises:
        InputError: If the order of the edges is unknown, the horizon makes no sense, or the history is too short
            or too coarse to test a forecast on.
    """
    network.require_history("A forecast")
    if (stop := network.edges if stop is None else stop) < FEWEST_CHOICES:
        raise InputError(f"A forecast needs at least {FEWEST_CHOICES} edges.")
    ruler = Ruler.of(network, stop, horizon)
    *past, now = cut_history(ruler, side, TRAINING_CUTS + TESTED_CUTS)
    tested = range(max(len(past) - TESTED_CUTS, 1), len(past))
    if sum(int(past[place].outcome.sum()) for place in tested) < FEWEST_CHOICES:
        raise InputError(
            f"A forecast is tested on the last horizons, which must hold at least {FEWEST_CHOICES} choices among "
            "earlier nodes and fall at different times. Try a longer horizon."
        )
    rows = [row for place in tested for row in _test(past[max(place - TRAINING_CUTS, 0) : place], past[place])]
    backtest = pd.DataFrame(rows).groupby("method", sort=False).mean()
    backtest["gain"] -= backtest["gain"]["degree"]
    method = cast(Method, backtest["gain"].idxmax())
    predictor = fit_predictor(method, past[-TRAINING_CUTS:])
    expected = now.volume * predictor(now)
    low, high = fit_ranges(predictor, past[-TRAINING_CUTS:])(expected).astype(np.int64)
    by_row = {"expected": expected, "low": low, "high": high}
    by_row |= {"degree": now.traits[:, DEGREE].astype(np.int64), "recent": now.traits[:, RECENT].astype(np.int64)}
    ranks = np.argsort(np.argsort(-expected)).astype(np.int32)
    order = np.argsort(ranks[now.rows].astype(np.int64) << 32 | np.arange(len(now.rows)))
    nodes, places = now.nodes[order], now.rows[order]
    table = pd.DataFrame({"node": names_of(network, nodes)} | {k: v[places] for k, v in by_row.items()}, index=nodes)
    asked = int(ruler.length) if ruler.times is None or horizon is None else horizon
    return Forecast(side, network.kind, table, backtest, method, asked, len(tested))


def _test(earlier: list[Cut], cut: Cut) -> list[dict[str, Any]]:
    """Each method's scores at one cut. The two rankings get the offset that is best in hindsight, to be fair."""
    seen, rows = cut.row_outcomes, []
    # With ties, every node that reaches the twentieth count is among the top.
    top_count = max(int(np.partition(cut.outcome, -min(TOP, len(cut.outcome)))[-min(TOP, len(cut.outcome))]), 1)
    for method in get_args(Method):
        predictor = fit_predictor(method, earlier if method == "regression" else [cut])
        top = leaders(cut, shares := predictor(cut), LEADERS)
        low, high = fit_ranges(predictor, earlier)(cut.volume * shares[cut.rows[top]])
        counts = cut.outcome[top]
        scores = {
            "gain": (seen * np.log(shares)).sum() / seen.sum(),
            "found": np.count_nonzero(counts[:TOP] >= top_count),
            "held": ((low <= counts) & (counts <= high)).mean(),
        }
        rows.append({"method": method, **scores})
    return rows
