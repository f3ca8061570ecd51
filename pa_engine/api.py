"""The library's public names. A function that takes a network takes anything that `read` does."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial, wraps
from typing import IO, Any

from pa_engine.analysis import contrast as side_by_side
from pa_engine.analysis import sensitivity, stories
from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import DEFAULTS, View
from pa_engine.analysis.contrast import Contrast
from pa_engine.analysis.examples import example
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.nodes import check_nodes_view
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks import Envelope, ModelComparison, change_points, model_comparison
from pa_engine.checks.broadcasts import accounts
from pa_engine.checks.broadcasts.accounts import CoarseTimesWarning
from pa_engine.checks.envelope import simulate_fit
from pa_engine.errors import InputError
from pa_engine.io import catalogue, files
from pa_engine.io.files import NetworkLike, read
from pa_engine.io.limits import Limits
from pa_engine.io.messages import NeedsChoice
from pa_engine.io.options import ReadOptions
from pa_engine.io.write import save_document
from pa_engine.models import Estimator, Fit, Parameters
from pa_engine.models.ladder.fitting import fit_ladder
from pa_engine.models.linear import mle, snapshot
from pa_engine.models.linear.kind_parameters import CitationParameters, TwoModeParameters, UndirectedParameters
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.linear.simulate_edges import simulate_stretches
from pa_engine.models.linear.simulate_kinds import simulate
from pa_engine.models.nodes import fitness
from pa_engine.models.nodes import forecast as forecasting
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.models.nodes.path import NodePath
from pa_engine.models.nodes.search import find_side
from pa_engine.network import Network, Period, Side, whole
from pa_engine.network import period as periods
from pa_engine.render.progress import ProgressBar
from pa_engine.runtime.workers import Progress, TaskProgress
from pa_engine.settings import LADDER_RUNS, RUNS, SEED, THRESHOLD, Horizon, Moment, Settings
from pa_engine.stats import Estimate
lazy from pa_engine.render.report import report_html

__all__ = [
    "Analysis",
    "CitationParameters",
    "CoarseTimesWarning",
    "Contrast",
    "Envelope",
    "Estimate",
    "Fit",
    "Fitness",
    "Forecast",
    "InputError",
    "Limits",
    "ModelComparison",
    "NeedsChoice",
    "Network",
    "NetworkAnalysis",
    "NodePath",
    "Parameters",
    "Period",
    "ReadOptions",
    "Settings",
    "TwoModeParameters",
    "UndirectedParameters",
    "analyze",
    "compare_models",
    "contrast",
    "envelope",
    "example",
    "explain_window",
    "find_broadcasters",
    "find_change_points",
    "find_period",
    "fit",
    "fit_fitness",
    "fit_snapshot",
    "fit_stretches",
    "fit_windows",
    "follow_node",
    "forecast",
    "load",
    "read",
    "remove_broadcasters",
    "robustness",
    "save",
    "simulate",
    "simulate_stretches",
    "sweep_threshold",
    "write_report",
]


def _of_any_input[Result](function: Callable[..., Result], convert: Callable[[Any], object]) -> Callable[..., Result]:
    """`function`, with its first argument passed through `convert`."""
    first = function.__code__.co_varnames[0]

    @wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def converting(*arguments: Any, **keywords: Any) -> Result:
        if not arguments and first in keywords:
            arguments = (keywords.pop(first),)
        return function(*map(convert, arguments[:1]), *arguments[1:], **keywords)

    return converting


def _for_estimates(given: NetworkLike) -> Network:
    return read(given).in_moment_order


def _as_analysis(given: Analysis | NetworkLike) -> Analysis:
    return given if isinstance(given, Analysis) else analyze(given)


explain_window = _of_any_input(stories.explain_window, read)
find_broadcasters = _of_any_input(accounts.find_broadcasters, read)
find_change_points = _of_any_input(change_points.find_change_points, _for_estimates)
find_period = _of_any_input(periods.find_period, read)
fit_snapshot = _of_any_input(snapshot.fit_snapshot, _for_estimates)
fit_stretches = _of_any_input(mle.fit_stretches, _for_estimates)
fit_windows = _of_any_input(mle.fit_windows, _for_estimates)
remove_broadcasters = _of_any_input(accounts.remove_broadcasters, read)
save = _of_any_input(files.save, read)
robustness = _of_any_input(sensitivity.robustness, _as_analysis)
sweep_threshold = _of_any_input(sensitivity.sweep_threshold, _as_analysis)


def analyze(
    network: NetworkLike,
    threshold: int = THRESHOLD.default,
    window: int | None = None,
    runs: int = RUNS.default,
    seed: int = SEED.default,
    *,
    executor: Executor | None = None,
    progress: TaskProgress | None = None,
    words: str | None = None,
    **settings: Any,
) -> Analysis:
    """Find the broadcasters; then fit, test and follow over time the network with and without them.

    Other keywords are those of `Settings`. `progress` takes the place of the progress bar: it is called with a task,
    its work done and its work in all. A seed gives the same numbers whatever the `executor`. `words` says what to call
    nodes and edges where the analysis is shown, as in "messages" or "ruling,citation".

    Raises:
        InputError: If a setting is out of range, or names a node or period that the network lacks.
    """
    if unknown := sorted(settings.keys() - vars(Settings()).keys()):
        raise InputError(f'analyze has no setting "{unknown[0]}". Options on how to read a file go to read.')
    chosen = Settings(threshold=threshold, window=window, runs=runs, seed=seed, **settings)
    analysis = Analysis.of(read(network), chosen, Workspace(executor, progress or ProgressBar()))
    analysis = replace(analysis, words=DEFAULTS.changed(words=words).view.words) if words is not None else analysis
    analysis.complete()
    return analysis


def fit(
    network: NetworkLike, period: Period | None = None, *, since: Moment | None = None, until: Moment | None = None
) -> Fit:
    """The maximum-likelihood estimates, with 95% intervals that allow for bursts.

    With a `period` of edges, or one from `since` to `until`, only its steps are scored. All earlier edges count
    toward the degrees.

    Raises:
        InputError: If the order of the edges is unknown, or the period holds no edge.
    """
    return mle.fit(*_scored(network, period, since, until))


def envelope(
    network: NetworkLike,
    runs: int = RUNS.default,
    seed: int = SEED.default,
    executor: Executor | None = None,
    *,
    estimator: Estimator | None = None,
    period: Period | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    progress: Progress | None = None,
) -> Envelope:
    """Fit the model, simulate it `runs` times, and test each side's degrees against the simulations.

    `estimator` is `mle` by default, or `snapshot` if the order of the edges is unknown. The `executor` has no effect
    on the numbers. The MLE's simulations start from the network as it stood before the period, which is as in `fit`.
    Both estimators compare the degrees at its end.

    Raises:
        InputError: If `runs` is 0, or the network is too small for any δ to have an estimate.
    """
    network, period = _scored(network, period, since, until)
    progress = progress or partial(ProgressBar(), "Simulating the fit")
    if RUNS.check(runs) == 0:
        raise InputError("An envelope needs at least one run.")
    estimator = estimator or ("snapshot" if network.order == "unknown" else "mle")
    fitted = LinearModel.fit(network, period, estimator).estimates
    simulated = simulate_fit(network, period, estimator, fitted, SEED.check(seed), range(runs), executor, progress)
    return Envelope.of(network, period, estimator, fitted, simulated)


def compare_models(
    network: NetworkLike,
    runs: int = LADDER_RUNS.default,
    seed: int = SEED.default,
    executor: Executor | None = None,
    progress: Progress | None = None,
    *,
    period: Period | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
) -> ModelComparison:
    """Fit the ladder of models to the network as it is given, and simulate each rung `runs` times.

    With `runs=0` there are gains but no misfits. The period is as in `fit`, and simulations start from the network
    as it stood before it. `progress` is called with the simulations done, and their number.

    Raises:
        InputError: If the order of the edges is unknown, or the network is too small to compare models on.
    """
    network, period = _scored(network, period, since, until)
    progress = progress or partial(ProgressBar(), "Simulating the models")
    runs, seed = LADDER_RUNS.check(runs), SEED.check(seed)
    return model_comparison.simulate_ladder(fit_ladder(network, period), runs, seed, executor, progress)


def fit_fitness(
    network: NetworkLike,
    side: Side | None = None,
    *,
    period: Period | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
) -> Fitness:
    """How much more each node is chosen than its degree predicts, and which nodes stand out.

    `side` is by default the one that the verdict is about. The period is as in `fit`.

    Raises:
        InputError: If the order of the edges is unknown, the network has no such side, or it has too few choices.
    """
    network, period = _scored(network, period, since, until)
    return fitness.fit_fitness(network, find_side(network, side), period)


def forecast(network: NetworkLike, side: Side | None = None, horizon: Horizon | None = None) -> Forecast:
    """Each node's choices over the next `horizon`, and how well that forecast would have done in this network's past.

    The horizon is a number of edges, by default a tenth of them; or a time, such as "3 months" or a `timedelta`.
    Where the times are plain numbers, write "5 units". `side` is as in `fit_fitness`.

    Raises:
        InputError: If the order of the edges is unknown, the horizon is too long, or the history too short.
    """
    network = _for_estimates(network)
    return forecasting.forecast(network, find_side(network, side), horizon)


def follow_node(
    network: NetworkLike,
    name: str | int,
    side: Side | None = None,
    *,
    since: Moment | None = None,
    until: Moment | None = None,
) -> NodePath:
    """A node's degree over time, inside the band that the fitted linear model gives a node of its age.

    The name must be exact. In a two-mode network the side is that of the node's mode, and `side` chooses between two
    nodes of one name. The period is as in `fit`.

    Raises:
        InputError: If the order of the edges is unknown, there is no such node, or it came too late to be chosen.
    """
    return Analysis.of(read(network), Settings(since=since, until=until)).full.follow_node(name, side)


def contrast(
    networks: Mapping[str, Analysis | NetworkAnalysis | NetworkLike] | Analysis | NetworkAnalysis | NetworkLike,
    split: Moment | None = None,
    **settings: Any,
) -> Contrast:
    """Set networks side by side, given by their names; or the periods of one, before `split` and from then on.

    Without a `split`, one network is cut in half. Each is compared as the network that its verdict is about. Other
    keywords are those of `Settings`, for whatever is not an analysis already.

    Raises:
        InputError: If there are not two networks or periods, or one has no history.
    """

    def part_of(given: Any) -> NetworkAnalysis:
        if isinstance(given, Analysis | NetworkAnalysis):
            return given.subject if isinstance(given, Analysis) else given
        return Analysis.of(read(given), DEFAULTS.changed(**settings).settings, Workspace(None, ProgressBar())).subject

    if isinstance(networks, Mapping) and split is not None:
        raise InputError('Give networks by name, as in {"a": first, "b": second}, or one network and a split.')
    if isinstance(networks, Mapping):
        return side_by_side.contrast({str(name): part_of(given) for name, given in networks.items()})
    return side_by_side.contrast_periods(part_of(networks), split)


def load(name: str, *, progress: Progress | None = None, limits: Limits | None = None) -> Network:
    """A network from the catalogue, downloaded on first use and kept.

    `progress` takes the place of the progress bar: it is called with the bytes so far and the total, or 0.

    Raises:
        InputError: The name is not in the catalogue, or the download failed or has the wrong counts.
    """
    with closing(ProgressBar()) as bar:
        return catalogue.load(name, progress=progress or partial(bar, f"Downloading {name}"), limits=limits)


def write_report(
    analysis: Analysis | NetworkLike,
    file: str | os.PathLike[str] | IO[bytes],
    *,
    title: str | None = None,
    sweep: bool = False,
    **view: Any,
) -> None:
    """Write an analysis as one HTML file that works offline and prints well. A network is analysed first.

    Args:
        file: A path, which is replaced only once the report is complete, or a file open for bytes.
        title: By default, the name of the file that was read.
        sweep: Add the table of the fits at other thresholds.
        **view: `network` ("full" or "reduced") for the charts; `overlay` ("binned", "raw" or "tail"); `limit_law`;
            `story`, a window to explain, counted from 1; `checks`, for a referee's questions; `model`, to see close up;
            `words`, as in `analyze`; `side` and `horizon`, as in `forecast`; `node`, a name to follow over time;
            `split`, as in `contrast`.

    Raises:
        InputError: If an option is not one of these, or the file cannot be written.
    """
    if unknown := sorted(view.keys() - vars(View()).keys()):
        raise InputError(f'A report has no option "{unknown[0]}". Settings go to analyze.')
    analysis, shown = _as_analysis(analysis), DEFAULTS.changed(**view).view
    check_nodes_view(analysis, shown)
    side_by_side.check_split(analysis, shown)
    save_document(report_html(analysis, shown, None, title, sweep), file)


def _scored(
    given: NetworkLike, period: Period | None, since: Moment | None, until: Moment | None
) -> tuple[Network, Period]:
    network = _for_estimates(given)
    if since is None and until is None:
        return network, period or whole(network)
    if period is not None:
        raise InputError("Give either a period, or since and until.")
    period = periods.find_period(network, since, until)
    if period.start == period.stop:
        raise InputError(periods.EMPTY_PERIOD)
    return network, period
