"""The library's speed at the Dutch network's size, beside NetworKit's generator and `pandas.read_csv`."""

import tempfile
from dataclasses import replace
from pathlib import Path

import networkit
import pandas as pd

import pa_engine as pa
from benchmarks.networks import parameters_at, real_networks, repeated, talk_like, write_integers
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, side_by_side

BETAS = (0.1, 0.5, 0.85, 0.99)
RUNS = 40


def fastest_peer(edges):
    """The quickest of NetworKit's Barabási–Albert generators for this many edges."""

    def peer(per_node, sequential):
        generator = networkit.generators.BarabasiAlbertGenerator
        return lambda: generator(per_node, edges // per_node, 0, sequential).generate()

    peers = [peer(per_node, sequential) for per_node in (1, 2, 7, 20, 100) for sequential in (True, False)]
    times = side_by_side(*peers, repeats=1)
    return peers[times.index(min(times))]


def simulation_rows():
    for edges in (DUTCH_EDGES, 10_000_000):
        peer = fastest_peer(edges)
        for beta in BETAS:
            times = side_by_side(lambda: pa.simulate(parameters_at(beta), edges, 1), peer)  # noqa: B023
            yield Row(f"`simulate`, {edges:,} edges, β = {beta}", *times, target=4, faster=True)
    peer = fastest_peer(DUTCH_EDGES)
    networks = {f"β = {beta}": pa.simulate(parameters_at(beta), DUTCH_EDGES, 1) for beta in BETAS}
    networks |= {f"{name}, repeated": repeated(real, DUTCH_EDGES) for name, real in real_networks().items()}
    for name, network in networks.items():
        ours, theirs = side_by_side(lambda: pa.envelope(network, RUNS), peer, repeats=5)  # noqa: B023
        target = 10 if pa.fit(network)["beta"].value >= 0.849 else 4
        yield Row(f"one envelope run, {name}", ours / RUNS, theirs * network.edges / DUTCH_EDGES, target, faster=True)


def fit_and_windows(network):
    fresh = replace(network)  # a network remembers its history
    return pa.fit(fresh), pa.fit_windows(fresh)


def fitting_rows(folder):
    networks = {f"β = {beta}": talk_like(DUTCH_EDGES, beta) for beta in BETAS}
    networks |= {f"{name}, repeated": repeated(real, DUTCH_EDGES) for name, real in real_networks().items()}
    for name, network in networks.items():
        yield from _fitting_rows(name, write_integers(network, Path(folder, "edges.csv")))


def _fitting_rows(name, path):
    network = pa.read(path)
    works = {
        "`read`": (lambda: pa.read(path), 2),
        "`fit` and `fit_windows`": (lambda: fit_and_windows(network), 0.6),
        "`analyze(runs=0)`": (lambda: pa.analyze(replace(network), runs=0), 2),
    }
    theirs, *ours = side_by_side(lambda: pd.read_csv(path), *(work for work, _ in works.values()))
    for (what, (_, target)), time in zip(works.items(), ours, strict=True):
        yield Row(f"{what}, {name}", time, theirs, target)


def main():
    print_ratios("NetworKit", simulation_rows())
    with tempfile.TemporaryDirectory() as folder:
        print_ratios("`read_csv`", fitting_rows(folder))
