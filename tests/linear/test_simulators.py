import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import betabinom, chi2_contingency, chisquare

import pa_engine as pa
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_degrees import FIRST_EDGE, _beta_binomial, degrees_by_edges, degrees_by_nodes
from pa_engine.models.linear.simulate_edges import generator
from tests import naive
from tests.networks import DUTCH, FIVE, TEXTBOOK, pairs_of

EVEN = pa.Parameters(alpha=0.2, beta=0.2, gamma=0.2, xi=0.2, rho=0.2, delta_in=0.5, delta_out=2)
CASES = {
    "all five scenarios": EVEN,
    "zero offsets": replace(EVEN, delta_in=0, delta_out=0),
    "uniform choices": replace(EVEN, delta_in=math.inf, delta_out=math.inf),
    "high beta": DUTCH,
}
LATER_START = {"in": np.array([3, 0, 1]), "out": np.array([1, 3, 0])}


def whole_edge_list(parameters, edges, random, _):
    network = pa.simulate(parameters, edges, seed=int(random.integers(2**62)))
    return {side: network.degrees(side) for side in ("in", "out")}


def assert_same_law(samples):
    """Each column has one law in all samples."""
    for columns in zip(*(sample.T for sample in samples), strict=True):
        counts = np.array([np.bincount(column, minlength=64) for column in columns])
        common = counts.sum(axis=0) >= 40
        pooled = np.column_stack([counts[:, common], counts[:, ~common].sum(axis=1) + 5])
        assert chi2_contingency(pooled).pvalue > 1e-4


@pytest.mark.parametrize("start", [FIRST_EDGE, LATER_START], ids=["first edge", "later start"])
@pytest.mark.parametrize("parameters", CASES.values(), ids=CASES)
def test_the_simulators_agree_in_law_with_the_definition(parameters, start):
    def summary(degrees):
        sides = [np.append(degrees[side], [0] * 4) for side in ("in", "out")]
        return [len(degrees["in"]), *(v for d in sides for v in (*d[:4], d[-5], d.max(), (d == 1).sum()))]

    methods = [naive.simulate_degrees, degrees_by_edges, degrees_by_nodes, *[whole_edge_list] * (start is FIRST_EDGE)]
    randoms = [generator(1, place) for place in range(4)]
    samples = [
        [summary(method(parameters, 14, random, start)) for _ in range(3000)]
        for method, random in zip(methods, randoms, strict=False)
    ]
    assert_same_law(np.array(samples))


@pytest.mark.parametrize("method", [whole_edge_list, degrees_by_edges, degrees_by_nodes])
@pytest.mark.parametrize("parameters", CASES.values(), ids=CASES)
def test_large_networks_follow_the_limit_law(parameters, method):
    degrees = method(parameters, 1_000_000, generator(2), FIRST_EDGE)
    for side, values in degrees.items():
        assert values.sum() == 1_000_000
        expected = parameters.limit_law(side, np.arange(8)) * len(values)
        assert (np.abs(np.bincount(values, minlength=8)[:8] - expected) <= 4.5 * np.sqrt(expected) + 1).all()


@pytest.mark.parametrize(
    ("trials", "a", "b"), [(5000, 0.13, 900.0), (9000, 2.5, 1500.0), (40, 3.0, 2.0), (9000, 4.0, 1000.0)]
)
def test_the_beta_binomial_has_its_law(trials, a, b):
    random = generator(3)
    draws = np.array([_beta_binomial(trials, a, b, random) for _ in range(30_000)])
    limits = np.unique(betabinom.ppf(np.linspace(0.05, 0.995, 20), trials, a, b))
    limits = limits[limits < trials]
    expected = np.diff(betabinom.cdf(limits, trials, a, b), prepend=0, append=1) * len(draws)
    assert chisquare(np.bincount(np.searchsorted(limits, draws)), expected).pvalue > 1e-3


@pytest.mark.parametrize("scenario", ["alpha", "beta", "gamma", "xi", "rho"])
def test_a_single_scenario(scenario):
    parameters = pa.Parameters(**{"alpha": 0, "beta": 0, "gamma": 0, scenario: 1}, delta_in=1, delta_out=1)
    network = pa.simulate(parameters, 500, seed=0)
    assert pa.fit(network)[scenario].value == 1
    assert len(degrees_by_nodes(parameters, 500, generator(0))["in"]) == network.nodes


def test_a_seed_fixes_the_network_and_a_longer_one_continues_it():
    short, long, other = (pairs_of(pa.simulate(FIVE, edges, seed)) for edges, seed in ((500, 7), (70_000, 7), (500, 8)))
    assert short == long[:500]
    assert short != other
    assert short[0] == ("0", "1")


def test_the_fit_recovers_the_parameters():
    fitted = pa.fit(pa.simulate(FIVE, 500_000, seed=0)).parameters
    assert vars(fitted) == pytest.approx(vars(FIVE), rel=0.02)


def test_removing_a_planted_broadcast_gives_the_network_back():
    network = pa.simulate(TEXTBOOK, 2000, seed=0)
    planted = plant_broadcast(network, "bot", 900, 700, generator(0), new_share=0.2)
    assert pa.find_broadcasters(planted)[["node", "longest_run", "run_first_edge"]].to_numpy().tolist() == [
        ["bot", 700, 900]
    ]
    assert pairs_of(pa.remove_broadcasters(planted)) == pairs_of(network)


@pytest.mark.parametrize("edges", [0, -1, 2.5, 2**40])
def test_a_bad_size_is_refused(edges):
    with pytest.raises(pa.InputError, match="edges must be a whole number"):
        pa.simulate(TEXTBOOK, edges)
