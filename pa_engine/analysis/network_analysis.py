"""The analysis of one network: the full one, or the reduced one."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise
from typing import Any

import pandas as pd

from pa_engine.analysis.stories import WindowStory, explain_window
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks.among_chosen import AmongChosen, fit_among_chosen
from pa_engine.checks.change_points import Change, Course, can_show_changes, find_courses, largest_first
from pa_engine.checks.envelope import Envelope, simulate_fit
from pa_engine.checks.model_comparison import ModelComparison, simulate_ladder
from pa_engine.checks.spikes import HighestWindow, Spike, Spikes
from pa_engine.errors import InputError
from pa_engine.models import Estimator, Fit, Tables, degree_tables
from pa_engine.models.ladder.curves import DegreeSlope
from pa_engine.models.ladder.fitting import Ladder, fit_ladder, fit_lean
from pa_engine.models.linear.implied import implied_law
from pa_engine.models.linear.limit_law import LimitLaw
from pa_engine.models.linear.mle import fit, fit_stretches, fit_windows, fits_of
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.linear.replay import drawn_share
from pa_engine.models.linear.snapshot import fit_first_edges
from pa_engine.models.nodes.fitness import Fitness, fit_fitness
from pa_engine.models.nodes.forecast import Forecast, forecast
from pa_engine.models.nodes.path import NodePath, Pace, follow_node
from pa_engine.models.nodes.search import find_node, find_side, side_of_node
from pa_engine.network import Network, Period, Side, delta_name
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.serialize import plain
from pa_engine.runtime.workers import for_each_side
from pa_engine.settings import RUNS, Horizon, PartName, ladder_runs
from pa_engine.stats.tails import PowerLaw, fit_power_law, hill_plot
from pa_engine.words import named

# An envelope of more simulated edges than this is slow, and firms up through these numbers of runs.
_QUICK_EDGES = 15_000_000
_STAGES = (20, 80)
_QUICK_LEAN_EDGES = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class NetworkAnalysis(Displayed):
    """Each result is computed when it is first asked for. Those that need the order of the edges are None,
    or empty, where it is unknown.

    Attributes:
        period: The edges that are scored.
        window: Edges in a window.
    """

    name: PartName
    network: Network
    period: Period
    window: int
    runs: int
    seed: int
    workspace: Workspace

    def __repr__(self) -> str:
        return f"NetworkAnalysis({self.name}, {self.network!r})"

    def during(self, period: Period) -> NetworkAnalysis:
        """The analysis of another period of the same network."""
        return replace(self, period=period)

    @property
    def has_history(self) -> bool:
        """Whether the order of the edges is known."""
        return self.network.order != "unknown"

    @property
    def mle(self) -> Fit | None:
        """The maximum-likelihood fit."""
        return self.workspace.result(fit, self.network, self.period) if self.has_history else None

    @property
    def mle_in_file_order(self) -> Fit | None:
        """Where ties were shuffled, the fit with them in the file's order instead."""
        if self.network.rows is None or self.network.ties == "kept":
            return None
        return self.workspace.result(_fit_in_file_order, self.network, self.period)

    @property
    def windows(self) -> pd.DataFrame:
        """See `fit_windows`."""
        if not self.has_history or self.period.start == self.period.stop:
            return pd.DataFrame()
        return self.workspace.result(fit_windows, self.network, self.window, self.period)

    @property
    def among_chosen(self) -> dict[Side, AmongChosen | None]:
        """For the first side, the fit among the nodes that were chosen before."""
        side = self.network.sides[0]
        return {
            side: self.workspace.result(fit_among_chosen, self.network, side, self.period) if self.has_history else None
        }

    @property
    def _all_spikes(self) -> Spikes:
        return self.workspace.result(Spikes.of, self.network)

    @property
    def spikes(self) -> list[Spike]:
        """Where the first side's δ̂ leaps, longest first. They are the whole history's, cut to the period."""
        return self.workspace.result(Spikes.during, self._all_spikes, self.network, self.period)

    @property
    def usual_delta(self) -> float:
        """The δ̂ against which spikes are judged, or NaN."""
        return self._all_spikes.usual

    @property
    def highest_window(self) -> HighestWindow | None:
        """The window with the highest δ̂ on the first side, and what it has to do with the spikes."""
        if (windows := self.windows).empty:
            return None
        return self.workspace.result(Spikes.highest, self._all_spikes, self.network, windows)

    def story(self, window: int) -> WindowStory:
        """What happened in a window, by its row in `windows`."""
        place = int(self.windows["first_edge"].iloc[window]), int(self.windows["edges"].iloc[window])
        return self.workspace.result(explain_window, self.network, *place)

    @property
    def can_show_changes(self) -> bool:
        """Whether the whole history has enough edges and moments to tell a change from a burst."""
        return can_show_changes(self.network)

    @property
    def _courses(self) -> dict[Side, Course]:
        if not self.has_history:
            return dict.fromkeys(self.network.sides, Course((0, self.network.edges), (False,)))
        return self.workspace.result(find_courses, self.network)

    @property
    def change_points(self) -> dict[Side, list[int]]:
        """For each side, the first edge after each of the whole history's changes in δ that fall in the period."""
        return {side: course.change_points(self.period) for side, course in self._courses.items()}

    @property
    def varies(self) -> dict[Side, bool]:
        """For each side, whether δ varies between its change points more than the model allows."""
        return {side: course.varies(self.period) for side, course in self._courses.items()}

    @property
    def changes(self) -> list[Change]:
        """The change points of all sides with the `stretches` around them, the largest first."""
        stretches = {side: self.stretches(side) for side in self.network.sides}
        return [] if (fitted := self.mle) is None else largest_first(stretches, fitted.floors)

    def stretches(self, side: Side) -> pd.DataFrame:
        """One side's δ̂ between its change points, in the form of `windows`."""
        if not self.has_history or self.period.start == self.period.stop:
            return pd.DataFrame()
        bounds = (self.period.start, *self.change_points[side], self.period.stop)
        return self.workspace.result(fit_stretches, self.network, bounds, (delta_name(side),))

    @property
    def degrees(self) -> Tables:
        """The degrees at the end of the period."""
        return self.workspace.result(degree_tables, self.network, self.period.stop)

    def power_law(self, side: Side) -> PowerLaw | None:
        """The minimum-distance fit of one side's tail."""
        return self.workspace.result(fit_power_law, self.degrees[side])

    def hill_plot(self, side: Side) -> pd.DataFrame:
        """Hill's exponent of one side's tail, for tails of many sizes."""
        return self.workspace.result(hill_plot, self.degrees[side])

    def simulated_exponents(self, side: Side) -> list[float]:
        """The tail exponents of the envelope's networks, as far as they have a tail."""
        tested = self.envelope()
        return [] if tested is None else self.workspace.result(_simulated_exponents, tested, side)

    @property
    def ladder(self) -> Ladder:
        """The ladder of models, fitted but not simulated. Raises `InputError` where `compare_models` does."""
        return self.workspace.result(fit_ladder, self.network, self.period, task="Fitting the models")

    @property
    def lean(self) -> DegreeSlope | None:
        """The first side's `ladder[side].lean`, without the rest of the ladder. None if too little is known.

        It is also None while provisional, if the network is large or another thread is at it: see `Workspace.later`.
        """
        workspace, call = self.workspace, (fit_lean, self.network, self.period)
        if not self.has_history:
            return None
        is_large = self.period.stop > _QUICK_LEAN_EDGES
        if workspace.later is not None and not workspace.has(*call) and (is_large or workspace.is_coming(*call)):
            workspace.later.append(lambda: workspace.result(*call))
            return None
        return workspace.result(*call)

    @property
    def models(self) -> ModelComparison:
        """The ladder, fitted and simulated, with no more runs than `compare_models` makes by default."""
        return self.compared_models(ladder_runs(self.runs))

    def compared_models(self, runs: int) -> ModelComparison:
        """`models`, with exactly this many runs of each."""
        return self.workspace.result(simulate_ladder, self.ladder, runs, self.seed, task="Simulating the models")

    def synthetic(self, model: str) -> Network:
        """A network simulated from one rung of the ladder."""
        return self.workspace.result(Ladder.simulate, self.ladder, model, self.seed)

    def fitness(self, side: Side | None = None) -> Fitness:
        """Each node's fitness in the period. See `fit_fitness`, which raises the same errors."""
        side = find_side(self.network, side)
        return self.workspace.result(fit_fitness, self.network, side, self.period)

    def forecast(self, side: Side | None = None, horizon: Horizon | None = None) -> Forecast:
        """Each node's choices after the end of the period. See `forecast`, which raises the same errors."""
        side = find_side(self.network, side)
        if isinstance(horizon, timedelta):
            horizon = f"{horizon / timedelta(days=1):.12g} days"
        return self.workspace.result(forecast, self.network, side, horizon, self.period.stop)

    def follow_node(self, name: str | int, side: Side | None = None) -> NodePath:
        """One node's degree over the period. See `follow_node`, which raises the same errors."""
        network, side = self.network, find_side(self.network, side)
        network.require_history("A node's path")
        if (node := find_node(network, str(name), side)) is None:
            raise InputError(f"This network has no {named(name)}. Check the spelling.")
        side = side_of_node(network, node, side)
        pace = self.workspace.result(Pace.of, network, side, self.period, self.point_fit("mle"))
        return self.workspace.result(follow_node, network, side, node, pace)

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
        return self.workspace.result(fit_first_edges, self.network, self.period.stop)

    def law(self, side: Side, estimator: Estimator | None = None) -> LimitLaw | None:
        """The degrees to which one side's fit leads, by default the best estimator's. See `implied_law`."""
        chosen = (estimator or "mle") if self.has_history else "snapshot"
        return self.workspace.result(implied_law, self.network, self.period, chosen, self.point_fit(chosen), side)

    @property
    def drawn_share(self) -> float | None:
        """See `Envelope.drawn`."""
        return drawn_share(self.network, self.period) if self.has_history else None

    def envelope(self, estimator: Estimator | None = None) -> Envelope | None:
        """The test of fit of one estimator, by default the best. None with no runs, or no model to simulate.

        It has fewer than `runs` runs while it is provisional: see `Workspace.later`.
        """
        chosen = (estimator or "mle") if self.has_history else "snapshot"
        if self.runs == 0 or not LinearModel(fitted := self.point_fit(chosen)).can_simulate:
            return None
        workspace, call = self.workspace, (simulate_fit, self.network, self.period, chosen, fitted, self.seed)
        task = f"Simulating the {self.name} network's {'fit' if chosen == 'mle' else 'snapshot fit'}"
        batches = [range(self.runs)]
        if self.period.stop * self.runs > _QUICK_EDGES and not workspace.has(*call, batches[0]):
            stages = [range(*pair) for pair in pairwise([0, *(n for n in _STAGES if n < self.runs), self.runs])]
            if workspace.later is not None or workspace.has(*call, stages[0]):
                batches = stages
        if workspace.later is not None and (missing := [b for b in batches[1:] if not workspace.has(*call, b)]):
            batches = batches[: batches.index(missing[0])]
            workspace.later.append(lambda: workspace.result(*call, missing[0], task=task))
        quick = workspace.later is not None  # all but a first few runs are then left for later
        simulated = [workspace.result(*call, batch, task=task, quick=quick) for batch in batches]
        return workspace.result(Envelope.of, self.network, self.period, chosen, fitted, *simulated)

    def estimate(self) -> None:
        """Compute all that `to_dict` reports and that needs no simulation."""
        _ = self.mle, self.mle_in_file_order, self.spikes, self.point_fit("snapshot"), self.change_points
        _ = self.among_chosen
        for_each_side(lambda side: (self.stretches(side), self.power_law(side)), self.network.sides, self.period.stop)

    def to_dict(self) -> dict[str, Any]:
        """The results, as the values of strict JSON."""
        tested = self.envelope()
        results = {
            "edges": self.network.edges,
            "nodes": self.network.nodes,
            "period": {"first_edge": self.period.start, "edges": self.period.stop - self.period.start},
            "mle": self.mle,
            "model": self.mle and self.mle.details,
            "mle_in_file_order": self.mle_in_file_order,
            "snapshot": self.snapshot,
            "change_points": self.change_points,
            "changes": self.changes,
            "varies": self.varies,
            "spikes": self.spikes,
            "usual_delta": self.usual_delta,
            "among_chosen": self.among_chosen,
            "goodness": tested and tested.summary.assign(estimator=self.estimator, drawn=tested.drawn).to_dict("index"),
            "tails": {
                side: {
                    "implied_exponent": (law := self.law(side)) and law.tail_exponent(side),
                    "power_law": self.power_law(side),
                }
                for side in self.network.sides
            },
        }
        stretches = {side: _rows(self.stretches(side)) for side in self.network.sides}
        return {**plain(results), "windows": _rows(self.windows), "stretches": stretches}


def _fit_in_file_order(network: Network, period: Period) -> Fit:
    assert network.rows is not None
    return fit(replace(network.with_ties_ordered(network.rows), ties="kept", by_moments=False, rows=None), period)


def _simulated_exponents(tested: Envelope, side: Side) -> list[float]:
    laws = map(fit_power_law, tested[side].simulations[: RUNS.default])
    return [law.exponent for law in laws if law is not None]


def _rows(stretches: pd.DataFrame) -> list[dict[str, Any]]:
    if stretches.empty:
        return []
    places = plain(stretches[["first_edge", "edges", "start", "end"]])
    return [place | plain(fitted) for place, fitted in zip(places, fits_of(stretches), strict=True)]
