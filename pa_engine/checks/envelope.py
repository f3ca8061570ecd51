"""Simulate a fitted model many times, and compare its degrees with the data's."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models import Estimator, Fit
from pa_engine.models.history import Tables, degree_tables, degrees_at
from pa_engine.models.linear.bootstrap import with_bootstrap
from pa_engine.models.linear.kind_snapshot import SnapshotFit
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.linear.replay import drawn_share, replay_schedule
from pa_engine.models.linear.simulate_degrees import FIRST_EDGE
from pa_engine.models.linear.snapshot import fit_degrees
from pa_engine.models.linear.steady import SteadyGrowth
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

    Attributes:
        drawn: Where the simulations replay the data's arrivals, the share of the ends that they draw, on the sides
            that choose. The others are the data's own. None where they replay nothing.
    """

    fit: Fit
    sides: dict[Side, Comparison]
    drawn: float | None = None

    @classmethod
    def of(
        cls, network: Network, period: Period, estimator: Estimator, fit: Fit, *batches: Sequence[Tables]
    ) -> Envelope:
        """Compare the degrees at the end of the period with those of the runs in all the batches."""
        runs = [run for batch in batches for run in batch]
        sides = compare_degrees(degree_tables(network, period.stop), runs)
        if estimator == "mle":
            return cls(fit, sides, drawn_share(network, period))
        refits = run_all(fit.refit if isinstance(fit, SnapshotFit) else fit_degrees, runs)
        return cls(with_bootstrap(fit, refits, period.stop), sides)

    def __getitem__(self, side: Side) -> Comparison:
        return self.sides[side]

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def runs(self) -> int:
        """The number of simulations."""
        return next(iter(self.sides.values())).runs

    @property
    def is_test(self) -> bool:
        """Whether it has enough runs to be able to reject."""
        return all(side.is_test for side in self.sides.values())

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
    """The final degrees of these runs of a fitted model. Raises `InputError` if no side has an estimate of δ."""
    model = LinearModel(fitted)
    if not model.can_simulate:
        name, estimate = next((name, each) for name, each in fitted.estimates.items() if not each.known)
        raise InputError(f"There is no model to simulate, as {name} has no estimate ({estimate.status}).")
    return simulate_runs([model], _start(network, period, estimator, fitted), seed, runs, executor, progress)[0]


def _start(network: Network, period: Period, estimator: Estimator, fitted: Fit) -> Start:
    """No more of the data than the linear model needs, since an executor may have to send it."""
    if estimator == "snapshot" and network.kind != "directed":
        tables = degree_tables(network, period.stop)
        steady = SteadyGrowth.of(network, period.stop, tables, fitted.floors, not fitted.no_repeats)
        return Start({}, period.stop, steady=steady)
    if estimator == "snapshot":
        fresh = network.order == "unknown" or network.births is not None
        return Start(FIRST_EDGE if fresh else degrees_at(network, 1), period.stop)
    if (replayed := replay_schedule(network, period)) is not None:
        return Start({}, period.stop, schedule=replayed)
    return Start(degrees_at(network, max(period.start, 1)), period.stop)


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
