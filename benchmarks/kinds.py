"""`analyze(runs=0)` for each kind of network beside `pandas.read_csv`, and how it grows with the edges."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

import pa_engine as pa
from benchmarks.networks import parameters_at, write_integers
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, print_table, side_by_side

_ARRIVALS = {"alpha": 0.05, "beta": 0.9, "gamma": 0.05}

# By name: the model, and the most that it may take, as a multiple of `read_csv`'s time.
MODELS = {
    "directed": (parameters_at(0.85), 4),
    "two-mode": (pa.TwoModeParameters(**_ARRIVALS, delta_in=1, delta_out=1), 4),
    "two-mode, no repeats": (pa.TwoModeParameters(**_ARRIVALS, delta_in=3, delta_out=3, repeats=False), 12),
    "undirected, no repeats": (pa.UndirectedParameters(delta=0, edges_per_node=3), 12),
    "undirected, no repeats, hubs": (pa.UndirectedParameters(delta=-2.5, edges_per_node=3, between_old=0.5), 12),
    "citation, ageing": (pa.CitationParameters(delta_in=1, references=10, varied=True, half_life=10_000), 12),
    "citation, ageing, one reference each": (pa.CitationParameters(delta_in=1, references=1, half_life=100_000), 12),
}


def analyze(network):
    return pa.analyze(replace(network), runs=0)  # a network remembers its history


def measure(parameters, folder):
    """The times of `read_csv`, of the analysis, and of the analysis of a tenth of the edges."""
    large, small = (
        write_integers(pa.simulate(parameters, edges, 1), Path(folder, f"{edges}.csv"))
        for edges in (DUTCH_EDGES, DUTCH_EDGES // 10)
    )
    # The yardstick reads the three columns of a plain edge list, without those that record the kind.
    plain, network = Path(folder, "plain.csv"), pa.read(large)
    network.to_frame().to_csv(plain, index=False)
    works = partial(pd.read_csv, plain), partial(analyze, network), partial(analyze, pa.read(small))
    return side_by_side(*works, repeats=5)


def main():
    with tempfile.TemporaryDirectory() as folder:
        times = {name: measure(parameters, folder) for name, (parameters, _) in MODELS.items()}
    rows = [Row(f"`analyze(runs=0)`, {name}", ours, csv, MODELS[name][1]) for name, (csv, ours, _) in times.items()]
    print_ratios("`read_csv`", rows)
    growth = [(name, f"{large / small:.1f}") for name, (_, large, small) in times.items()]
    print_table(["kind", "time for ten times the edges"], growth)
