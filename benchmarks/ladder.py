"""The ladder's time at the Dutch network's size, beside `pandas.read_csv`'s on the same edges."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

import pa_engine as pa
from benchmarks.networks import real_networks, repeated, talk_like, write_integers
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, side_by_side
from pa_engine.models.ladder.fitting import fit_ladder


def rows(name, network):
    ladder = fit_ladder(network)
    with tempfile.TemporaryDirectory() as folder:
        path = write_integers(network, Path(folder, "edges.csv"))
        simulations = (partial(ladder.simulate, model, 0) for model in ladder.models)
        works = partial(pd.read_csv, path), lambda: fit_ladder(replace(network)), *simulations
        reading, fitting, *simulating = side_by_side(*works, repeats=3)
    yield Row(f"fit every rung, {name}", fitting, reading, 40)
    yield Row(f"simulate the slowest rung, {name}", max(simulating), reading, 10)


def main():
    networks = {f"β = {beta}": talk_like(DUTCH_EDGES, beta, sizes=[40]) for beta in (0.5, 0.855, 0.9)}
    for name, real in real_networks().items():
        networks[f"{name}, reduced and repeated"] = repeated(pa.remove_broadcasters(real), DUTCH_EDGES)
    print_ratios("`read_csv`", (row for name, network in networks.items() for row in rows(name, network)))
