import math
from dataclasses import replace

import pytest
from hypothesis import given

import pa_engine as pa
from tests import naive
from tests.networks import DUTCH, FIVE, TEXTBOOK, edge_lists, network_of, pairs_of


@pytest.mark.parametrize("parameters", [TEXTBOOK, FIVE, DUTCH])
def test_it_matches_its_twin(parameters):
    network = pa.simulate(parameters, 20_000, seed=5)
    expected = naive.snapshot(network.degrees("in"), network.degrees("out"))
    assert pa.fit_snapshot(network).summary["value"].to_dict() == pytest.approx(expected, rel=1e-8)


@given(edge_lists)
def test_any_degrees_give_a_model_or_a_reason_whatever_their_order(pairs):
    fitted = pa.fit_snapshot(network_of(pairs))
    assert fitted.summary.equals(pa.fit_snapshot(network_of(pairs[::-1])).summary)
    for estimate in fitted.estimates.values():
        assert math.isnan(estimate.value) == (estimate.status in ("no-data", "no-solution"))
    if fitted["alpha"].status == "ok":
        assert sum(fitted[name].value for name in ("alpha", "beta", "gamma")) == pytest.approx(1)


@pytest.mark.parametrize("pairs", [[(1, 2), (3, 4)], [(1, 2), (2, 1), (1, 1)]])
def test_degrees_that_the_model_cannot_make(pairs):
    assert set(pa.fit_snapshot(network_of(pairs)).summary["status"]) == {"no-solution"}


def test_the_bootstrap_needs_enough_runs():
    network = pa.simulate(TEXTBOOK, 5000, seed=0)
    few, enough = (pa.envelope(network, runs, estimator="snapshot").fit["delta_in"] for runs in (38, 39))
    assert math.isnan(few.low)
    assert 0 < enough.low < enough.value < enough.high < math.inf


def test_an_estimate_of_0_still_gets_an_interval():
    network = pa.simulate(replace(TEXTBOOK, alpha=0, gamma=0.5, delta_in=0.5), 3000, seed=0)
    network = network_of([("0", "0"), *pairs_of(network)])
    alpha = pa.envelope(network, estimator="snapshot").fit["alpha"]
    assert alpha.low == alpha.value == 0 < alpha.high
