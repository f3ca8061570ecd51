import gc
import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import t

import pa_engine as pa
from pa_engine.models.history import forget_history, history_of
from pa_engine.settings import default_window
from pa_engine.stats.block_variance import MODEL_CUTOFF, bursty_cutoff
from tests import naive
from tests.networks import DUTCH, FIVE, TEXTBOOK, edge_lists, network_of, pairs_of


@given(edge_lists)
def test_the_history_matches_its_twin(pairs):
    history = history_of(network_of(pairs))
    rows = zip(history.scenarios, history.nodes, history.degrees["in"], history.degrees["out"], strict=True)
    assert list(rows) == naive.history(pairs)


def assert_highest_maximum(estimate, degrees, means):
    if (degrees == means).all():
        assert estimate.status == "no-data"
        assert math.isnan(estimate.value)
        return
    best = max(naive.log_likelihood(degrees, means, delta) for delta in (0, *np.logspace(-5, 6, 400), math.inf))
    assert naive.log_likelihood(degrees, means, estimate.value) >= best - 1e-9
    assert estimate.status == {0: "zero", math.inf: "unbounded"}.get(estimate.value, "ok")
    assert estimate.low <= estimate.model_low <= estimate.value <= estimate.model_high <= estimate.high
    assert math.isfinite(estimate.low)


@given(edge_lists)
def test_the_offset_is_the_highest_maximum(pairs):
    fitted = pa.fit(network_of(pairs))
    for side in ("in", "out"):
        assert_highest_maximum(fitted[f"delta_{side}"], *naive.choices(pairs, side))


@pytest.mark.parametrize("parameters", [TEXTBOOK, FIVE, DUTCH])
def test_each_window_counts_degrees_over_the_whole_history(parameters):
    network = pa.simulate(parameters, 1050, seed=3)
    windows, pairs = pa.fit_windows(network, 100), pairs_of(network)
    assert windows["edges"].tolist() == [100] * 9 + [150]
    assert windows["end"].tolist()[-2:] == [899, 1049]
    for row in windows.itertuples():
        period = pa.Period(row.first_edge, row.first_edge + row.edges)
        fitted = pa.fit(network, period)
        assert fitted["delta_in"].value == row.delta_in
        assert row.beta == np.mean([step[0] == 1 for step in naive.history(pairs)[max(period.start, 1) : period.stop]])
        for side in ("in", "out"):
            assert_highest_maximum(fitted[f"delta_{side}"], *naive.choices(pairs, side, *period))


@pytest.mark.parametrize("parameters", [TEXTBOOK, DUTCH, replace(FIVE, delta_in=0, delta_out=math.inf)])
def test_the_models_interval_is_the_profile_interval(parameters):
    network = pa.simulate(parameters, 5000, seed=1)
    for side in ("in", "out"):
        estimate, steps = pa.fit(network)[f"delta_{side}"], naive.choices(pairs_of(network), side)
        limits = [limit for limit in (estimate.model_low, estimate.model_high) if 0 < limit < math.inf]
        drops = [2 * (naive.log_likelihood(*steps, estimate.value) - naive.log_likelihood(*steps, x)) for x in limits]
        assert drops
        assert drops == pytest.approx([3.84] * len(drops), abs=0.05)


def test_a_long_stretch_gets_the_batch_means_interval():
    sums = np.random.default_rng(0).normal(5, 3, 40)
    assert bursty_cutoff(sums, 80_000, 40.0) == pytest.approx(t.ppf(0.975, 39) ** 2 * sums.var(ddof=1))
    assert bursty_cutoff(sums, 80_000, 1e6) == MODEL_CUTOFF


def test_boundaries_have_statuses_and_no_search_limit():
    ring = pa.fit(network_of([(0, i % 50 + 1) for i in range(500)]))
    assert (ring["delta_in"].status, ring["delta_in"].value) == ("unbounded", math.inf)
    assert (ring["delta_out"].status, ring["delta_out"].value) == ("zero", 0)
    star = pa.fit(network_of([(0, i + 1) for i in range(50)]))
    assert star["delta_in"].status == "no-data"
    assert star.parameters is None


def test_scoring_a_period_keeps_the_earlier_degrees():
    network = pa.simulate(TEXTBOOK, 100_000, seed=2)
    assert pa.fit(network, pa.Period(50_000, 100_000))["delta_in"].value == pytest.approx(2, abs=0.1)
    assert pa.fit(network.select(np.arange(100_000) >= 50_000))["delta_in"].value < 1.2


def test_an_unknown_order_is_refused():
    with pytest.raises(pa.InputError, match='order="file"'):
        pa.fit(network_of([(1, 2), (2, 3)], order="unknown"))


@pytest.mark.parametrize(("edges", "size"), [(10, 100), (2999, 100), (3000, 200), (149_999, 5000), (10**8, 10_000)])
def test_the_default_window(edges, size):
    assert default_window(edges) == size


def test_a_forgotten_history_is_freed_at_once():
    # Too small for a second thread, which would hold the history for a moment after its work.
    network = pa.simulate_stretches([(replace(TEXTBOOK, delta_in=0.3), 10_000), (TEXTBOOK, 10_000)], seed=0)
    degrees = weakref.ref(history_of(network).degrees["in"])
    gc.disable()
    try:
        assert pa.find_change_points(network)["in"]
        forget_history(network)
        assert degrees() is None
    finally:
        gc.enable()
