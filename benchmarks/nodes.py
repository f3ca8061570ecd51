"""Fitness and the forecast beside `pandas.read_csv` of 1.5 million rows."""

import os
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

import pa_engine as pa
from benchmarks.kinds import MODELS
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, side_by_side

KINDS = ("directed", "two-mode, no repeats", "undirected, no repeats", "citation, ageing")


def afresh(work, network):
    return lambda: work(replace(network))  # a network remembers its history


def rows(folder):
    networks = {name: pa.simulate(MODELS[name][0], DUTCH_EDGES, 1) for name in KINDS}
    networks["directed"].to_frame().to_csv(plain := Path(folder, "plain.csv"), index=False)
    read_csv = partial(pd.read_csv, plain)
    if data := os.environ.get("PA_ENGINE_TEST_DATA"):
        network = pa.read(Path(data, "kinds/pafit_fitness.csv.gz"))
        yield Row("`fit_fitness`, PAFit's network", *side_by_side(afresh(pa.fit_fitness, network), read_csv), 3)
    for name, network in networks.items():
        for work in (pa.fit_fitness, pa.forecast):
            yield Row(f"`{work.__name__}`, {name}", *side_by_side(afresh(work, network), read_csv, repeats=3), 25)


def main():
    with tempfile.TemporaryDirectory() as folder:
        print_ratios("`read_csv`", rows(folder))
