"""The analysis of one network: the full one, or the reduced one."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from pa_engine.analysis.stories import Spike, WindowStory, explain_window, find_spikes
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks.change_points import FEWEST_EDGES, find_change_points
from pa_engine.checks.envelope import Envelope, Estimator, Tables, degree_tables, envelope_of_fit
from pa_engine.checks.model_comparison import ModelComparison, simulate_ladder
from pa_engine.models.fit import Fit
from pa_engine.models.ladder.fitting import fit_ladder
from pa_engine.models.linear.mle import fit, fit_stretches, fit_windows, fits_of
from pa_engine.models.linear.snapshot import fit_degrees
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES, Side
from pa_engine.network.period import Period
from pa_engine.runtime.serialize import plain
from pa_engine.runtime.workers import for_each_side
from pa_engine.settings import RUNS, PartName, ladder_runs
from pa_engine.stats.tails import PowerLaw, fit_power_law, hill_plot

_Result = TypeVar("_Result")

# An envelope of more simulated edges than this is slow, and firms up through these numbers of runs.
_QUICK_EDGES = 15_000_000
_STAGES = (20, 80)


@dataclass(frozen=True, eq=False, repr=False)
class NetworkAnalysis:
    """Each result is computed when it is first asked for. Those that need the order of the edges are None,
    or empty, where it is unknown.

    Attributes:
        period: The edges that are scored.
        window: Edges in a window.
        key: Equal for analyses of the same edges and period.
    """

    name: PartName
    network: Network
    period: Period
    window: int
    runs: int
    seed: int
    key: Hashable
    workspace: Workspace

    def __repr__(self) -> str:
        return f"NetworkAnalysis({self.name}, {self.network!r})"

    def remember(self, what: Hashable, compute: Callable[[], _Result]) -> _Result:
        """Compute once what depends only on these edges, this period and `what`."""
        return self.workspace.remember((self.key, what), compute)

    def during(self, period: Period) -> "NetworkAnalysis":
        """The analysis of another period of the same network."""
        return replace(self, period=period, key=(self.key, period))

    @property
    def has_history(self) -> bool:
        """Whether the order of the edges is known."""
        return self.network.order != "unknown"

    @property
    def mle(self) -> Fit | None:
        """The maximum-likelihood fit."""
        return self.remember("mle", lambda: fit(self.network, self.period)) if self.has_history else None

    @property
    def mle_in_file_order(self) -> Fit | None:
        """Where ties were shuffled, the fit with them in the file's order instead."""
        if (rows := self.network.rows) is None or self.network.ties == "kept":
            return None
        return self.remember(
            "file order",
            lambda: fit(replace(self.network.with_ties_ordered(rows), ties="kept", rows=None), self.period),
        )

    @property
    def windows(self) -> pd.DataFrame:
        """See `fit_windows`."""
        if not self.has_history or self.period.start == self.period.stop:
            return pd.DataFrame()
        return self.remember(("windows", self.window), lambda: fit_windows(self.network, self.window, self.period))

    @property
    def spikes(self) -> list[Spike]:
        """Where δ̂_in leaps, longest first."""
        if self.windows.empty:
            return []
        return self.remember(("spikes", self.window), lambda: find_spikes(self.network, self.windows))

    def story(self, window: int) -> WindowStory:
        """What happened in a window, by its row in `windows`."""
        place = int(self.windows["first_edge"].iloc[window]), int(self.windows["edges"].iloc[window])
        return self.remember(("story", place), lambda: explain_window(self.network, *place))

    @property
    def can_show_changes(self) -> bool:
        """Whether the history is long enough to tell a change from a burst."""
        return self.has_history and self.period.stop - self.period.start >= FEWEST_EDGES

    @property
    def change_points(self) -> dict[Side, list[int]]:
        """For each side, the first edge after each change in δ."""
        if not self.has_history:
            return {side: [] for side in SIDES}
        return self.remember("changes", lambda: find_change_points(self.network, self.period))

    def stretches(self, side: Side) -> pd.DataFrame:
        """One side's δ̂ between its change points, in the form of `windows`."""
        if not self.has_history or self.period.start == self.period.stop:
            return pd.DataFrame()
        bounds = (self.period.start, *self.change_points[side], self.period.stop)
        return self.remember(("stretches", side), lambda: fit_stretches(self.network, bounds, [f"delta_{side}"]))

    @property
    def degrees(self) -> Tables:
        """The degrees at the end of the period."""
        return self.remember("degrees", lambda: degree_tables(self.network, self.period.stop))

    def power_law(self, side: Side) -> PowerLaw | None:
        """The minimum-distance fit of one side's tail."""
        return self.remember(("tail", side), lambda: fit_power_law(self.degrees[side]))

    def hill_plot(self, side: Side) -> pd.DataFrame:
        """Hill's exponent of one side's tail, for tails of many sizes."""
        return self.remember(("hill", side), lambda: hill_plot(self.degrees[side]))

    def simulated_exponents(self, side: Side) -> list[float]:
        """The tail exponents of the envelope's networks, as far as they have a tail."""
        runs = tested[side].simulations[: RUNS.default] if (tested := self.envelope()) else ()
        laws = self.remember(("simulated tails", side, self.seed, len(runs)), lambda: list(map(fit_power_law, runs)))
        return [law.exponent for law in laws if law is not None]

    @property
    def models(self) -> ModelComparison:
        """The ladder of models, fitted and simulated. See `compare_models`."""
        workspace, runs = self.workspace, ladder_runs(self.runs)
        ladder = self.remember("ladder", lambda: fit_ladder(self.network, workspace.reporter("Fitting the models")))
        progress = workspace.reporter("Simulating the models")
        return self.remember(
            ("ladder", runs, self.seed), lambda: simulate_ladder(ladder, runs, self.seed, workspace.executor, progress)
        )

    @property
    def snapshot(self) -> Fit:
        """The snapshot fit, with bootstrap intervals if there are enough runs."""
        simulated = self.envelope("snapshot")
        return self.point_fit("snapshot") if simulated is None else simulated.fit

    @property
    def estimator(self) -> Estimator:
        """The best estimator that the data allows."""
        return "mle" if self.has_history else "snapshot"

    def point_fit(self, estimator: Estimator) -> Fit:
        """A fit that simulates nothing: the MLE if asked for and possible, else the snapshot's values."""
        if estimator == "mle" and self.mle is not None:
            return self.mle
        return self.remember("snapshot", lambda: fit_degrees(self.degrees))

    def envelope(self, estimator: Estimator | None = None) -> Envelope | None:
        """The test of fit of one estimator, by default the best. None with no runs, or no model to simulate.

        It has fewer than `runs` runs while it is provisional: see `Workspace.later`.
        """
        chosen = (estimator or "mle") if self.has_history else "snapshot"
        if self.runs == 0 or self.point_fit(chosen).parameters is None:
            return None
        later = self.workspace.later
        if later is None or self.period.stop * self.runs <= _QUICK_EDGES:
            return self._simulate(chosen, self.runs)
        stages = [*(runs for runs in _STAGES if runs < self.runs), self.runs]
        ready = [runs for runs in stages if (self.key, (chosen, self.seed, runs)) in self.workspace]
        so_far = self._simulate(chosen, max(ready, default=stages[0]))
        if so_far.runs < self.runs:
            later.append(lambda: self._simulate(chosen, stages[stages.index(so_far.runs) + 1], so_far))
        return so_far

    def _simulate(self, estimator: Estimator, runs: int, earlier: Envelope | None = None) -> Envelope:
        task = f"Simulating the {self.name} network's {'fit' if estimator == 'mle' else 'snapshot fit'}"
        executor, progress = self.workspace.executor, self.workspace.reporter(task)
        known = (self.network, self.period, self.degrees, estimator, self.point_fit(estimator))
        return self.remember(
            (estimator, self.seed, runs), lambda: envelope_of_fit(*known, runs, self.seed, executor, progress, earlier)
        )

    def estimate(self) -> None:
        """Compute all that `to_dict` reports and that needs no simulation."""
        _ = self.mle, self.mle_in_file_order, self.spikes, self.point_fit("snapshot"), self.change_points
        for_each_side(lambda side: (self.stretches(side), self.power_law(side)), self.network.sides, self.period.stop)

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        tested, parameters = self.envelope(), self.point_fit(self.estimator).parameters
        results = {
            "edges": self.network.edges,
            "nodes": self.network.nodes,
            "period": {"first_edge": self.period.start, "edges": self.period.stop - self.period.start},
            "mle": self.mle,
            "mle_in_file_order": self.mle_in_file_order,
            "snapshot": self.snapshot,
            "change_points": self.change_points,
            "spikes": self.spikes,
            "goodness": tested and tested.summary.assign(estimator=self.estimator).to_dict("index"),
            "tails": {
                side: {
                    "implied_exponent": parameters and parameters.tail_exponent(side),
                    "power_law": self.power_law(side),
                }
                for side in SIDES
            },
        }
        stretches = {side: _rows(self.stretches(side)) for side in SIDES}
        return {**plain(results), "windows": _rows(self.windows), "stretches": stretches}


def _rows(stretches: pd.DataFrame) -> list[dict[str, Any]]:
    if stretches.empty:
        return []
    places = plain(stretches[["first_edge", "edges", "start", "end"]])
    return [place | plain(fitted) for place, fitted in zip(places, fits_of(stretches), strict=True)]
