"""Every feature through the library, the command line and the browser, from tiny networks to large ones."""

import io
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pa_engine as pa
from benchmarks.browser import chromium
from benchmarks.networks import parameters_at, talk_like, write_integers
from benchmarks.timing import print_table, seconds
from tests.browser.driver import LOCAL, Visitor, serve

SIZES = (1_000, 100_000, 10_000_000)
RUNS = 20


def _lazy(network, **settings):
    return pa.Analysis.of(network, pa.Settings(**{"runs": RUNS} | settings))


FEATURES = {
    "`simulate`": lambda network: pa.simulate(parameters_at(0.855), network.edges, 0),
    "`save`, CSV": lambda network: pa.save(network, io.BytesIO()),
    "`fit` and `fit_windows`": lambda network: (pa.fit(network), pa.fit_windows(network)),
    "`fit_snapshot`": pa.fit_snapshot,
    "`find_broadcasters`": pa.find_broadcasters,
    "`find_broadcasters`, fan-out": lambda network: pa.find_broadcasters(network, detector="fan-out"),
    "`find_change_points`": pa.find_change_points,
    "`envelope`": lambda network: pa.envelope(network, RUNS),
    "`analyze`": lambda network: pa.analyze(network, runs=RUNS),
    "`sweep_threshold`": lambda network: pa.sweep_threshold(_lazy(network)),
    "`robustness`": lambda network: pa.robustness(_lazy(network)),
    "`compare_models`, one run": lambda network: pa.compare_models(network, runs=1),
}
COMMANDS = {
    "fit": [f"--runs={RUNS}"],
    "fit --json": [f"--runs={RUNS}"],
    "report": [f"--runs={RUNS}", "--output={folder}/report.html"],
    "compare": ["--runs=1"],
}
PAGES = ("Broadcasts", "Over time", "Snapshot", "Data")


def _in_the_library(network, path):
    yield "`read`", seconds(partial(pa.read, path))
    for name, feature in FEATURES.items():
        yield name, seconds(partial(feature, replace(network)))


def _on_the_command_line(path):
    for name, options in COMMANDS.items():
        command = [
            sys.executable,
            "-m",
            "pa_engine",
            *name.split(),
            path,
            *(o.format(folder=path.parent) for o in options),
        ]
        yield f"`pa-engine {name}`", seconds(partial(subprocess.run, command, check=True, capture_output=True))


def _in_the_browser(browser, path):
    """The times include the quarter to half a second that the driver waits to see that a page has settled."""
    with serve([*LOCAL, f"--runs={RUNS}"]) as server:
        visitor = Visitor(browser, server.url).open()
        visitor.page.set_default_timeout(300_000)
        yield "browser: upload, to a finished Overview", seconds(partial(visitor.upload, path))
        for title in PAGES:
            yield f"browser: {title}", seconds(partial(visitor.go, title))
        start = time.perf_counter()
        visitor.link("Models").click()
        visitor.page.wait_for_selector("[class*=st-key-attachment] .main-svg")
        yield "browser: Models, to its curves", time.perf_counter() - start
        visitor.context.close()


def main():
    rows = {}
    for feature in FEATURES.values():  # loads the kernels
        feature(talk_like(20_000))
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for edges in SIZES:
            network = talk_like(edges, seed=23)
            path = write_integers(network, Path(folder, "edges.csv"))
            for name, taken in (
                *_in_the_library(network, path),
                *_on_the_command_line(path),
                *_in_the_browser(browser, path),
            ):
                rows.setdefault(name, [name]).append(f"{taken:.3f}" if taken < 1 else f"{taken:.1f}")
    print_table(["seconds", *(f"{edges:,} edges" for edges in SIZES)], rows.values())
