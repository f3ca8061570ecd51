"""`analyze`: from a network to every result."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.network import Network
from pa_engine.settings import RUNS, SEED, THRESHOLD, Settings


def analyze(
    network: Network,
    threshold: int = THRESHOLD.default,
    window: int | None = None,
    runs: int = RUNS.default,
    seed: int = SEED.default,
    *,
    executor: Executor | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **settings: Any,
) -> Analysis:
    """Find the broadcasters; then fit, test and follow over time the network with and without them.

    Other keywords are those of `Settings`. `progress` is called with a task, its work done and its work in
    all. A seed gives the same numbers whatever the `executor`.

    Raises:
        InputError: If a setting is out of range, or names an account or period that the network lacks.
    """
    chosen = Settings(threshold=threshold, window=window, runs=runs, seed=seed, **settings)
    analysis = Analysis.of(network, chosen, Workspace(executor, progress))
    analysis.complete()
    return analysis
