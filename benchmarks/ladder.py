"""The ladder's time at 1.5 million edges, beside that of `pandas.read_csv`: `python -m benchmarks.ladder`."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from pa_engine.alternatives.ladder import fit_ladder
from pa_engine.model import Parameters
from pa_engine.simulation.edges import simulate

EDGES = 1_500_000
TARGETS = {"fit every rung": 40, "simulate the slowest rung": 10}

# The paper's estimates for the reduced Dutch network, and a network with many more nodes.
MODELS = {
    "β = 0.9": Parameters(
        alpha=0.00695, beta=0.896, gamma=0.091, xi=0.000144, rho=0.00561, delta_in=0.174, delta_out=0.257
    ),
    "β = 0.5": Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1),
}


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few tries."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _measure(label: str, parameters: Parameters) -> list[tuple[str, float, float]]:
    network = simulate(parameters, EDGES, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "edges.csv")
        pd.DataFrame({"source": network.sources, "target": network.targets}).to_csv(file, index=False)
        reading = _seconds(partial(pd.read_csv, file), 5)
    models = fit_ladder(network).models.values()
    fitting = _seconds(lambda: fit_ladder(replace(network)))  # a copy has no history kept from before
    slowest = max(_seconds(partial(model.simulate, 0)) for model in models)
    return [(f"{what}, {label}", ours, reading) for what, ours in zip(TARGETS, (fitting, slowest), strict=True)]


def measure() -> list[tuple[str, float, float]]:
    """What was timed, its seconds, and `pandas.read_csv`'s seconds on the same edges."""
    return [row for label, parameters in MODELS.items() for row in _measure(label, parameters)]


if __name__ == "__main__":
    for what, ours, theirs in measure():
        target = TARGETS[what.split(",")[0]]
        print(f"{what:36} {ours:6.3f} s = {ours / theirs:4.1f} × read_csv's {theirs:.3f} s (at most {target})")
