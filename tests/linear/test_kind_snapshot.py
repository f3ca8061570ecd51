import math
from dataclasses import replace

import networkx
import numpy as np
import pytest

import pa_engine as pa
from pa_engine.models.linear.kind_snapshot import _delta, _root
from pa_engine.stats import DegreeTable


def unordered(network):
    return replace(network, times=None, order="unknown", by_moments=False)


def test_the_root_solves_the_equation_term_by_term():
    degrees = pa.simulate(pa.UndirectedParameters(delta=1), 3000, seed=1).degrees("all")
    table = DegreeTable.of(degrees)
    delta, k = _delta(_root(table, 3), table, 3), np.arange(3, degrees.max())
    above = (degrees > k[:, None]).sum(axis=1)
    assert (above / (k + delta)).sum() == pytest.approx(above.sum() / (degrees.mean() + delta), rel=1e-8)


@pytest.mark.parametrize(("nodes", "brought", "margin"), [(1000, 10, 0.2), (3000, 3, 0.1)])
def test_networkx_graphs_give_zero_on_average(nodes, brought, margin):
    graphs = (networkx.barabasi_albert_graph(nodes, brought, seed=seed) for seed in range(12))
    values = [pa.fit_snapshot(pa.read(graph, kind="undirected"))["delta"].value for graph in graphs]
    assert np.mean(values) == pytest.approx(0, abs=margin)


@pytest.mark.parametrize(
    ("parameters", "truth"),
    [
        (pa.CitationParameters(delta_in=1, references=8, varied=True), {"delta_in": 1}),
        (pa.UndirectedParameters(delta=-1.5), {"delta": -1.5}),
        (pa.UndirectedParameters(delta=2, between_old=0.3), {"delta": 2}),
        (
            pa.TwoModeParameters(alpha=0.1, beta=0.8, gamma=0.1, delta_in=0, delta_out=3, repeats=False),
            {"delta_in": 0, "delta_out": 3},
        ),
    ],
    ids=repr,
)
def test_each_kind_finds_its_offsets_whatever_the_seed(parameters, truth):
    network = unordered(pa.simulate(parameters, 20_000, seed=1))
    fit, other = pa.envelope(network, runs=79).fit, pa.analyze(network, runs=0, seed=5).full.snapshot
    assert list(fit.estimates) == list(truth)
    for name, value in truth.items():
        assert value in fit[name]
        assert fit[name].high - fit[name].low < 2
        assert fit[name].value == other[name].value


@pytest.mark.parametrize(
    ("graph", "status", "value"),
    [
        (networkx.star_graph(500), "floor", -1),
        (networkx.path_graph(4), "unbounded", math.inf),
        (networkx.cycle_graph(50), "no-data", math.nan),
        (networkx.complete_graph(2), "no-data", math.nan),
    ],
)
def test_degrees_at_the_limits_say_so(graph, status, value):
    estimate = pa.analyze(pa.read(graph, kind="undirected"), runs=39).full.snapshot["delta"]
    assert (estimate.status, estimate.value) == (status, pytest.approx(value, abs=0.01, nan_ok=True))
