"""Simulate a fitted model many times, and compare its degrees with the data's."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.fit import Fit
from pa_engine.models.linear.bootstrap import with_bootstrap
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_degrees import FIRST_EDGE, Start, simulate_degrees
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.linear.snapshot import fit_degrees
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES, Side
from pa_engine.network.period import Period, whole
from pa_engine.runtime.workers import Progress, run_all
from pa_engine.settings import RUNS, SEED
from pa_engine.stats.degrees import DegreeTable
from pa_engine.stats.rank_envelope import Comparison

Estimator = Literal["mle", "snapshot"]
Tables = dict[Side, DegreeTable]

# A task simulates about this many edges, so that small runs do not drown in scheduling.
_EDGES_PER_TASK = 1_000_000


@dataclass(frozen=True, eq=False)
class Envelope:
    """A fit, and how each side of the data compares with networks simulated from it: `envelope["in"]`.

    A snapshot fit has its bootstrap intervals here, from `refits`, the fits of the simulated networks.
    """

    fit: Fit
    sides: dict[Side, Comparison]
    refits: tuple[Fit, ...] = ()

    def __getitem__(self, side: Side) -> Comparison:
        return self.sides[side]

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def runs(self) -> int:
        """The number of simulations."""
        return self.sides["in"].runs

    @property
    def rejected(self) -> bool:
        """Whether either side leaves its envelope."""
        return any(side.rejected for side in self.sides.values())

    @property
    def summary(self) -> pd.DataFrame:
        """Each side's `p_value` and `misfit`, and whether it is `rejected`."""
        rows = [{"p_value": c.p_value, "misfit": c.misfit, "rejected": c.rejected} for c in self.sides.values()]
        return pd.DataFrame(rows, index=pd.Index(list(self.sides), name="side"))


def envelope(
    network: Network,
    runs: int = RUNS.default,
    seed: int = SEED.default,
    executor: Executor | None = None,
    *,
    estimator: Estimator | None = None,
    period: Period | None = None,
    progress: Progress | None = None,
) -> Envelope:
    """Fit the model, simulate it `runs` times, and test each side's degrees against the simulations.

    Args:
        executor: Where the runs are made; by default on threads. It has no effect on the numbers.
        estimator: By default `mle`, or `snapshot` if the order of the edges is unknown.
        period: The MLE's simulations start from the network as it stood before the period. Both
            estimators compare the degrees at its end.

    Raises:
        InputError: If `runs` is 0, or the network is too small for every parameter to have an estimate.
    """
    if RUNS.check(runs) == 0:
        raise InputError("An envelope needs at least one run.")
    period = period or whole(network)
    observed = degree_tables(network, period.stop)
    estimator = estimator or ("snapshot" if network.order == "unknown" else "mle")
    fitted = fit_degrees(observed) if estimator == "snapshot" else fit(network, period)
    return envelope_of_fit(network, period, observed, estimator, fitted, runs, seed, executor, progress)


def envelope_of_fit(
    network: Network,
    period: Period,
    observed: Tables,
    estimator: Estimator,
    fitted: Fit,
    runs: int,
    seed: int,
    executor: Executor | None = None,
    progress: Progress | None = None,
    earlier: Envelope | None = None,
) -> Envelope:
    """`envelope`, for degrees and a fit that are already known. The runs of an `earlier` one are not made again."""
    (start, stop), snapshot = period, estimator == "snapshot"
    if (parameters := fitted.parameters) is None:
        name, status = next((name, e.status) for name, e in fitted.estimates.items() if np.isnan(e.value))
        raise InputError(f"There is no model to simulate, as {name} has no estimate ({status}).")
    begin = FIRST_EDGE if network.order == "unknown" else degrees_at(network, 1 if snapshot else max(start, 1))
    size = min(max(1, _EDGES_PER_TASK // stop), 20)
    tasks = [range(first, min(first + size, runs)) for first in range(earlier.runs if earlier else 0, runs, size)]
    work = partial(_simulate_runs, parameters, stop, begin, SEED.check(seed), snapshot)
    results = [result for task in run_all(work, tasks, executor, progress) for result in task]
    sides = {}
    for side in SIDES:
        simulations = [*(earlier[side].simulations if earlier else ()), *(run[side] for run, _ in results)]
        sides[side] = Comparison.of(observed[side], simulations)
    refits = (*(earlier.refits if earlier else ()), *(refit for _, refit in results if refit is not None))
    return Envelope(with_bootstrap(fitted, refits, stop), sides, refits)


def degrees_at(network: Network, edges: int) -> Start:
    """The degrees of the network of the first `edges` edges."""
    if edges == network.edges:
        return {side: network.degrees(side) for side in SIDES}
    nodes = 1 + max(int(network.ends(side)[:edges].max(initial=-1)) for side in SIDES)
    return {side: np.bincount(network.ends(side)[:edges], minlength=nodes) for side in SIDES}


def degree_tables(network: Network, edges: int) -> Tables:
    """The degree tables of the network of the first `edges` edges."""
    return {side: DegreeTable.of(degrees) for side, degrees in degrees_at(network, edges).items()}


def _simulate_runs(
    parameters: Parameters, edges: int, start: Start, seed: int, refit: bool, runs: range
) -> list[tuple[Tables, Fit | None]]:
    results = []
    for run in runs:
        # Its own branch of the seed, or a run would share its numbers with `simulate` at that seed.
        degrees = simulate_degrees(parameters, edges, generator(seed, 3, run), start)
        tables = {side: DegreeTable.of(degrees[side]) for side in SIDES}
        results.append((tables, fit_degrees(tables) if refit else None))
    return results
