"""Finished results as frozen values. An outline is written from these, so it can never start a computation."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from pa_engine.analysis.analysis import Analysis, Warnings
from pa_engine.analysis.configuration import View
from pa_engine.analysis.contrast import Contrast, contrast_periods
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.in_period import broadcasts_during, degrees_gained
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.nodes import or_reason, path_of, side_on_show, without_hidden_name
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.analysis.stretch import Story, story_of
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import Broadcasts, Envelope, ModelComparison, can_find_broadcasts
from pa_engine.checks.among_chosen import AmongChosen
from pa_engine.checks.change_points import Change
from pa_engine.checks.spikes import HighestWindow, Spike
from pa_engine.errors import InputError
from pa_engine.models import Estimator, Fit, Tables
from pa_engine.models.ladder.curves import DegreeSlope
from pa_engine.models.ladder.fitting import Ladder
from pa_engine.models.linear.limit_law import LimitLaw
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.models.nodes.path import NodePath
from pa_engine.network import Network, Period, Side, find_period, whole
from pa_engine.settings import PartName, Settings
from pa_engine.stats.tails import PowerLaw

Extra = Literal[
    "test",
    "snapshot",
    "tails",
    "sweep",
    "checks",
    "story",
    "lean",
    "ladder",
    "models",
    "fitness",
    "forecast",
    "node",
    "split",
]
"""A slow result, which is gathered only where a section shows it."""


@dataclass(frozen=True, eq=False)
class NetworkResults:
    """The results of the full or the reduced network. `NetworkAnalysis` explains each.

    Attributes:
        gained: The degrees that the period's own edges give. For the whole history, `degrees`.
        laws: By estimator and side, the limit law that the fit implies, with the extras that show one.
        snapshot: It has intervals only with the extra `snapshot`.
        envelopes: By estimator, those that were gathered; None where there is nothing to simulate.
        simulated_exponents: By side, the tail exponents of the envelope's networks, with the extra `tails`.
    """

    name: PartName
    network: Network
    period: Period
    window: int
    runs: int
    estimator: Estimator
    words: Vocabulary
    mle: Fit | None
    mle_in_file_order: Fit | None
    snapshot: Fit
    windows: pd.DataFrame
    among_chosen: dict[Side, AmongChosen | None]
    spikes: list[Spike]
    usual_delta: float
    highest_window: HighestWindow | None
    can_show_changes: bool
    change_points: dict[Side, list[int]]
    changes: list[Change]
    varies: dict[Side, bool]
    stretches: dict[Side, pd.DataFrame]
    degrees: Tables
    gained: Tables
    laws: dict[tuple[Estimator, Side], LimitLaw | None]
    power_laws: dict[Side, PowerLaw | None]
    envelopes: dict[Estimator, Envelope | None]
    hill_plots: dict[Side, pd.DataFrame]
    simulated_exponents: dict[Side, list[float]]

    @classmethod
    def of(
        cls, part: NetworkAnalysis, extras: Collection[Extra] = (), words: Vocabulary | None = None
    ) -> NetworkResults:
        """Compute all that needs no simulation, and the extras `test`, `snapshot` and `tails` if they are named."""
        part.estimate()
        sides, is_whole = part.network.sides, part.period == whole(part.network)
        tested: list[Estimator] = [part.estimator] if "test" in extras else []
        tested += ["snapshot"] if "snapshot" in extras else []
        tails = sides if "tails" in extras else ()
        return cls(
            *(part.name, part.network, part.period, part.window, part.runs, part.estimator),
            words=words or Vocabulary.of(part.network),
            mle=part.mle,
            mle_in_file_order=part.mle_in_file_order,
            snapshot=part.snapshot if "snapshot" in tested else part.point_fit("snapshot"),
            windows=part.windows,
            among_chosen=part.among_chosen,
            spikes=part.spikes,
            usual_delta=part.usual_delta,
            highest_window=part.highest_window,
            can_show_changes=part.can_show_changes,
            change_points=part.change_points,
            changes=part.changes,
            varies=part.varies,
            stretches={side: part.stretches(side) for side in sides},
            degrees=part.degrees,
            gained=part.degrees if is_whole else part.workspace.result(degrees_gained, part.network, part.period),
            laws={(estimator, side): part.law(side, estimator) for estimator in tested for side in sides},
            power_laws={side: part.power_law(side) for side in sides},
            envelopes={estimator: part.envelope(estimator) for estimator in tested},
            hill_plots={side: part.hill_plot(side) for side in tails},
            simulated_exponents={side: part.simulated_exponents(side) for side in tails},
        )

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides of the network's kind."""
        return self.network.sides

    @property
    def has_history(self) -> bool:
        """Whether the order of the edges is known."""
        return self.estimator == "mle"

    @property
    def is_empty(self) -> bool:
        """Whether no edge is scored."""
        return self.period.start == self.period.stop

    def fit(self, estimator: Estimator | None = None) -> Fit:
        """One estimator's fit, by default the best."""
        return self.snapshot if estimator == "snapshot" or self.mle is None else self.mle

    def envelope(self, estimator: Estimator | None = None) -> Envelope | None:
        """One estimator's test of fit, by default the best's. Raises `KeyError` if it was not gathered."""
        return self.envelopes[estimator or self.estimator]

    def law(self, side: Side, estimator: Estimator | None = None) -> LimitLaw | None:
        """The limit law of one estimator's fit. It is gathered with that estimator's test."""
        return self.laws[estimator or self.estimator, side]

    def rejected(self, estimator: Estimator | None = None) -> bool | None:
        """Whether the test of fit rejects the model. None unless it was gathered, is finished and has enough runs."""
        tested = self.envelopes.get(estimator or self.estimator)
        return tested.rejected if tested is not None and tested.is_test and tested.runs >= self.runs else None


@dataclass(frozen=True, eq=False)
class Results:
    """All that an outline is written from. `Analysis` explains most of it. An extra is None unless it was gathered.

    Attributes:
        dataset: Where the network came from. None for one that only a Python session has.
        scored_broadcasts: Those of `broadcasts` that reach into the period.
        removes_edges: Whether the reduced network differs from the full one.
        charted: The network that the view puts in the charts.
        stretch: What happened in the stretch of the history that the view asks about.
        lean: What recency and age leave of the lean in the verdict's network, where that can be told.
        ladder: The rungs fitted to the charted network. `no_ladder` says why, if there are none.
        models: The same, simulated and compared.
        split: The charted network before and after the view's split, or why it cannot be split there.
        fitness: With `forecast` and `node`, of the charted network, as the view asks. Text says why there is none.
    """

    dataset: Dataset | None
    original: Network
    network: Network
    settings: Settings
    view: View
    provenance: dict[str, Any]
    warnings: Warnings
    broadcasts: Broadcasts
    has_broadcasts: bool
    removes_edges: bool
    full: NetworkResults
    reduced: NetworkResults | None
    subject: NetworkResults
    charted: NetworkResults
    scored_broadcasts: Broadcasts
    sweep: pd.DataFrame | None
    checks: pd.DataFrame | None
    stretch: Story | None
    lean: DegreeSlope | None
    ladder: Ladder | None
    no_ladder: str
    models: ModelComparison | None
    split: Contrast | str | None
    fitness: Fitness | str | None
    forecast: Forecast | str | None
    node: NodePath | str | None

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        extras: Collection[Extra] = (),
        view: View | None = None,
        dataset: Dataset | None = None,
    ) -> Results:
        """Compute all that needs no simulation, and these extras."""
        view = view or View()
        subject, charted = analysis.subject, analysis.part(view.network)
        # The verdict needs only the test. A network that is neither judged nor charted needs no simulation.
        wanted = {subject.name: [extra for extra in extras if extra == "test"], charted.name: extras}
        words = words_of(analysis, view, dataset)
        parts = {part.name: NetworkResults.of(part, wanted.get(part.name, ()), words) for part in analysis.parts}
        ladder, no_ladder = _ladder(charted) if "ladder" in extras else (None, "")
        side, stated = side_on_show(analysis.network, view), without_hidden_name(analysis, view)
        return cls(
            *(dataset, analysis.original, analysis.network, analysis.settings, stated, analysis.provenance),
            *(analysis.warnings, analysis.broadcasts, analysis.has_broadcasts, analysis.removes_edges),
            *(parts["full"], parts.get("reduced"), parts[subject.name], parts[charted.name]),
            scored_broadcasts=_scored_broadcasts(analysis),
            sweep=sweep_threshold(analysis) if "sweep" in extras else None,
            checks=robustness(analysis) if "checks" in extras else None,
            stretch=story_of(analysis, view) if "story" in extras else None,
            lean=subject.lean if "lean" in extras else None,
            ladder=ladder,
            no_ladder=no_ladder,
            split=or_reason(lambda: _split(charted, view, dataset, analysis.settings)) if "split" in extras else None,
            models=charted.models if "models" in extras and ladder is not None else None,
            fitness=or_reason(lambda: charted.fitness(side)) if "fitness" in extras else None,
            forecast=or_reason(lambda: charted.forecast(side, view.horizon)) if "forecast" in extras else None,
            node=or_reason(lambda: path_of(analysis, view)) if "node" in extras and view.node is not None else None,
        )

    @property
    def about(self) -> Dataset:
        """The dataset, or what the network itself tells of where it came from."""
        dataset, reading = self.dataset or Dataset.of_file(self.original), self.original.reading
        if self.dataset is None and (reading is None or reading.sha256 is None):  # a frame or a graph has no name
            return replace(dataset, title=f"{self.original.kind.capitalize()} network")
        return dataset.unnamed() if self.settings.hide_names else dataset

    @property
    def can_find_broadcasts(self) -> bool:
        """Whether this is a directed network whose order is known well enough to show runs."""
        return can_find_broadcasts(self.network)

    @property
    def words(self) -> Vocabulary:
        """What the nodes and edges are called."""
        return self.full.words

    @property
    def parts(self) -> list[NetworkResults]:
        """The full network's results, and the reduced one's where that is another network."""
        return [self.full, self.reduced] if self.reduced is not None and self.removes_edges else [self.full]


def words_of(analysis: Analysis, view: View, dataset: Dataset | None = None) -> Vocabulary:
    """What an analysis's nodes and edges are called. A row taken for a header holds names, which may be hidden."""
    about = "" if dataset is None else dataset.title
    return Vocabulary.of(
        analysis.original, view.words or analysis.words, about, quoting=not analysis.settings.hide_names
    )


def _scored_broadcasts(analysis: Analysis) -> Broadcasts:
    network, settings, result = analysis.network, analysis.settings, analysis.workspace.result
    period = result(find_period, network, settings.since, settings.until)
    if period == whole(network) or analysis.broadcasts.bursts.empty:
        return analysis.broadcasts
    return result(broadcasts_during, network, analysis.broadcasts, period)


def _split(part: NetworkAnalysis, view: View, dataset: Dataset | None, settings: Settings) -> Contrast:
    shown = dataset.unnamed() if dataset is not None and settings.hide_names else dataset
    return contrast_periods(part, view.split, shown)


def _ladder(part: NetworkAnalysis) -> tuple[Ladder | None, str]:
    try:
        return part.ladder, ""
    except InputError as error:
        return None, str(error)
