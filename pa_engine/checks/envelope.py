"""Simulate a fitted model many times, and compare its degrees with the data's."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models import Estimator, Fit
from pa_engine.models.history import Tables, degrees_at
from pa_engine.models.linear.bootstrap import with_bootstrap
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.linear.simulate_degrees import FIRST_EDGE
from pa_engine.models.linear.snapshot import fit_degrees
from pa_engine.models.protocol import Model, Start
from pa_engine.network import Network, Period, Side
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.workers import Progress, run_all
from pa_engine.stats import Comparison

# A task simulates about this many edges, so that small runs do not drown in scheduling.
_EDGES_PER_TASK = 1_000_000


@dataclass(frozen=True, eq=False)
class Envelope(Displayed):
    """A fit, and how each side of the data compares with networks simulated from it: `envelope["in"]`.

    A snapshot fit has its bootstrap intervals here, from the fits of the simulated networks.
    """

    fit: Fit
    sides: dict[Side, Comparison]

    @classmethod
    def of(cls, fit: Fit, estimator: Estimator, observed: Tables, *batches: Sequence[Tables]) -> "Envelope":
        """Compare the observed degrees with those of the runs in all the batches."""
        runs = [run for batch in batches for run in batch]
        if estimator == "snapshot":
            fit = with_bootstrap(fit, run_all(fit_degrees, runs), next(iter(observed.values())).edges)
        return cls(fit, compare_degrees(observed, runs))

    def __getitem__(self, side: Side) -> Comparison:
        return self.sides[side]

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def runs(self) -> int:
        """The number of simulations."""
        return next(iter(self.sides.values())).runs

    @property
    def rejected(self) -> bool:
        """Whether either side leaves its envelope."""
        return any(side.rejected for side in self.sides.values())

    @property
    def summary(self) -> pd.DataFrame:
        """Each side's `p_value` and `misfit`, and whether it is `rejected`."""
        rows = [{"p_value": c.p_value, "misfit": c.misfit, "rejected": c.rejected} for c in self.sides.values()]
        return pd.DataFrame(rows, index=pd.Index(list(self.sides), name="side"))


def simulate_fit(
    network: Network,
    period: Period,
    estimator: Estimator,
    fitted: Fit,
    seed: int,
    runs: range,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Tables]:
    """The final degrees of these runs of a fitted model. Raises `InputError` if a parameter has no estimate."""
    for name, estimate in fitted.estimates.items():
        if not estimate.known:
            raise InputError(f"There is no model to simulate, as {name} has no estimate ({estimate.status}).")
    first = 1 if estimator == "snapshot" else max(period.start, 1)
    start = Start(FIRST_EDGE if network.order == "unknown" else degrees_at(network, first), period.stop)
    return simulate_runs([LinearModel(fitted)], start, seed, runs, executor, progress)[0]


def simulate_runs(
    models: Sequence[Model], start: Start, seed: int, runs: range, executor: Executor | None, progress: Progress | None
) -> list[list[Tables]]:
    """For each model, the final degrees of these runs. A run's numbers depend only on the seed and its own number."""
    # Several models take turns, a run each, so that the slow ones do not hold up the progress at the end.
    size = min(max(1, _EDGES_PER_TASK // start.stop), 20) if len(models) == 1 else 1
    tasks = [(model, runs[first : first + size]) for first in range(0, len(runs), size) for model in range(len(models))]
    done = run_all(partial(_simulate_task, models, start, seed), tasks, executor, progress)
    return [[run for task in done[model :: len(models)] for run in task] for model in range(len(models))]


def compare_degrees(observed: Tables, runs: Sequence[Tables]) -> dict[Side, Comparison]:
    """Each side's degrees beside those of the runs."""
    return {side: Comparison.of(table, [run[side] for run in runs]) for side, table in observed.items()}


def _simulate_task(models: Sequence[Model], start: Start, seed: int, task: tuple[int, range]) -> list[Tables]:
    model, runs = task
    return [models[model].simulate_degrees(start, seed, run) for run in runs]
