"""The ladder at the Dutch network's size, for each kind: its time beside `pandas.read_csv`'s, and its memory."""

import multiprocessing
import pickle
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pa_engine as pa
from benchmarks.networks import real_networks, repeated, talk_like
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, print_table, side_by_side
from pa_engine.models.ladder.fitting import LADDER_BYTES_PER_EDGE, fit_ladder

MOST_BYTES = 150
CITATIONS = pa.CitationParameters(delta_in=3, varied=True)
RATINGS = pa.TwoModeParameters(alpha=0.05, beta=0.9, gamma=0.05, delta_in=1, delta_out=3, repeats=False)


def in_periods(edges):
    network = talk_like(edges, sizes=[40])
    return replace(network, times=np.arange(edges) * 30 // edges, ties="shuffled", by_moments=True)


MAKERS = {
    **{f"directed, β = {beta}": partial(talk_like, beta=beta, sizes=[40]) for beta in (0.5, 0.855, 0.9)},
    "directed, 30 periods": in_periods,
    "citation": lambda edges: pa.simulate(replace(CITATIONS, half_life=edges / 100), edges, 1),
    "undirected": lambda edges: pa.simulate(pa.UndirectedParameters(), edges, 1),
    "two-mode": lambda edges: pa.simulate(RATINGS, edges, 1),
}


def networks():
    for name, make in MAKERS.items():
        yield name, make(DUTCH_EDGES)
    for name, real in real_networks().items():
        yield f"{name}, reduced and repeated", repeated(pa.remove_broadcasters(real), DUTCH_EDGES)


def fit_afresh(network):
    """A copy of a network has no history yet."""
    return fit_ladder(replace(network))


def time_rows(name, network):
    ladder = fit_ladder(network)
    # Each kind's file is written as SNAP would write it: two numbers, and seconds since 1970.
    columns = network.sources, network.targets, np.linspace(1.1e9, 1.9e9, network.edges).astype(np.int64)
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(dict(enumerate(columns))).to_csv(path := Path(folder, "edges.csv"), index=False)
        simulations = (partial(ladder.simulate, model, 0) for model in ladder.models)
        works = partial(pd.read_csv, path), partial(fit_afresh, network), *simulations
        reading, fitting, *simulating = side_by_side(*works, repeats=3)
    yield Row(f"fit every rung, {name}", fitting, reading, 12)
    yield Row(f"simulate the slowest rung, {name}", max(simulating), reading, 8)


def growth_row(name):
    large, small = side_by_side(*(partial(fit_afresh, MAKERS[name](edges)) for edges in (10**7, 10**6)), repeats=1)
    return Row(f"fit every rung to 10 million edges, {name}", large, small, 15)


def added_bytes(small, path):
    """How far a network and its ladder raise this process's peak, once a small one has loaded the kernels."""

    def peak():  # getrusage would count the parent's peak too
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024

    compare = partial(pa.compare_models, runs=2, progress=lambda done, total: None)
    compare(small)
    before = peak()
    with path.open("rb") as file:
        compare(pickle.load(file))
    return peak() - before


def memory_row(name):
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        (path := Path(folder, "network")).write_bytes(pickle.dumps(MAKERS[name](DUTCH_EDGES)))
        size = child.submit(added_bytes, MAKERS[name](5_000), path).result() / DUTCH_EDGES
    return [name, f"{size:.0f}", *(f"≤ {n}" + " **missed**" * (size > n) for n in (MOST_BYTES, LADDER_BYTES_PER_EDGE))]


def main():
    print_ratios("`read_csv`", (row for name, network in networks() for row in time_rows(name, network)))
    print_ratios("one million", map(growth_row, [name for name in MAKERS if name != "directed, β = 0.9"]))
    if Path("/proc/self/status").exists():
        print_table(["network", "peak, bytes an edge", "target", "stated"], map(memory_row, MAKERS))
