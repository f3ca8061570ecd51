"""Compile the kernels before a visitor needs them.

A server does `warm_up` as it starts. An image does `python -m pa_engine.dashboard.warm_up` as it is built.
"""

import io
from collections.abc import Iterator

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import DEFAULTS, View
from pa_engine.analysis.datasets import public_titles
from pa_engine.analysis.examples import example
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.session import public_source
from pa_engine.io.files import read, save
from pa_engine.models import Parameters, simulate
from pa_engine.settings import Settings


def warm_up() -> Iterator[float]:
    """Compute what the front page shows, for everyone. Yields how near it is to letting visitors in, up to 1."""
    yield 0.1
    network = public_source(next(iter(public_titles()))).network
    analysis = Analysis.of(network, Settings(), Workspace(cache=host().cache))
    yield 0.3
    _ = analysis.full.mle
    yield 0.5
    Results.of(analysis)
    yield 0.95
    analysis.subject.envelope()
    yield 1
    DEFAULTS.changed(threshold=DEFAULTS["threshold"])  # loads a library, which among a crowd's clicks takes seconds
    _ = analysis.subject.lean  # a page is drawn without it meanwhile


def precompile() -> None:
    """Read, analyse and simulate small networks of the kinds that take different paths."""
    talk, few_newcomers = example(), Parameters(alpha=0.02, beta=0.96, gamma=0.02, delta_in=1, delta_out=1)
    for network in (talk, simulate(few_newcomers, 2000, seed=0)):
        save(network, file := io.BytesIO())
        Analysis.of(read(file), Settings(runs=1, detector="fan-out", first_contacts=True)).complete()
    Analysis.of(talk, Settings(runs=1)).complete()
    years = "".join(f"{edge % 7} {edge % 11} {2000 + edge % 3}\n" for edge in range(99))
    read(io.StringIO(f"source target time\n{years}"))
    Analysis.of(simulate(few_newcomers, 5000, seed=0), Settings()).full.compared_models(1)
    for network in (talk, example("ratings")):
        view = View(node=network.names(network.targets[:1])[0])
        Results.of(Analysis.of(network, Settings(runs=0)), ["fitness", "forecast", "node"], view)


if __name__ == "__main__":
    precompile()
