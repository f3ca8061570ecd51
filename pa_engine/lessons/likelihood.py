"""How likely each δ_in makes one history, and how its estimates scatter over many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pa_engine.analysis.datasets import Dataset
from pa_engine.lessons.dials import GUESS
from pa_engine.lessons.networks import TEXTBOOK, with_hidden_delta
from pa_engine.models import history_of, simulate
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.model import log_likelihoods
from pa_engine.models.linear.offset import fit_offsets
from pa_engine.models.linear.snapshot import fit_snapshot
from pa_engine.network import whole
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import Estimate

TRUE_DELTA = TEXTBOOK.delta_in
REPEATS = 600


@dataclass(frozen=True, eq=False)
class Curve:
    """A network's log-likelihood at each value of the guess dial, less that at the MLE."""

    source: Dataset
    mle: Estimate
    deltas: Floats
    heights: Floats

    @classmethod
    def of(cls, edges: int, seed: int) -> Curve:
        """The curve of one textbook network."""
        source = with_hidden_delta(edges, seed)
        mle, deltas = fit(source.network)["delta_in"], np.array(GUESS.values)
        heights = log_likelihoods(source.network, "in", whole(source.network), np.append(deltas, mle.value))
        return cls(source, mle, deltas, np.minimum(heights[:-1] - heights[-1], 0))

    def height(self, guess: float) -> float:
        """The curve at a value of the guess dial."""
        return float(self.heights[GUESS.values.index(guess)])


def repeated_estimates(edges: int) -> pd.DataFrame:
    """The MLE and the snapshot estimate of δ_in in each of `REPEATS` textbook networks."""
    rows = []
    for seed in range(1, REPEATS + 1):
        network = simulate(TEXTBOOK, edges, seed)
        history = history_of(network)
        mle = fit_offsets(history.degrees["in"], history.nodes, np.array([0, edges]))[0][0, 0]
        rows.append({"network": seed, "mle": mle, "snapshot": fit_snapshot(network)["delta_in"].value})
    return pd.DataFrame(rows)


def typical_error(estimates: pd.Series[float]) -> float:
    """The distance from the truth that half of the estimates stay within. It is finite even if some are not."""
    return float((estimates - TRUE_DELTA).abs().median())
