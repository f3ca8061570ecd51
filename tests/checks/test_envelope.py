import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pa_engine as pa
from pa_engine.checks.envelope import Envelope, simulate_fit
from pa_engine.stats.degrees import DegreeTable
from pa_engine.stats.rank_envelope import _global_band, misfit
from tests import naive
from tests.networks import FIVE, TEXTBOOK, network_of


@given(st.lists(st.integers(0, 9) | st.integers(4090, 4100), min_size=1, max_size=60), st.integers(1, 70))
def test_a_degree_table_matches_plain_counting(degrees, rank):
    table, ordered = DegreeTable.of(np.array(degrees)), sorted(degrees, reverse=True)
    assert np.repeat(table.degrees, table.counts).tolist() == ordered[::-1]
    assert table.at_least([rank, 4096]).tolist() == [sum(d >= k for d in degrees) for k in (rank, 4096)]
    assert table.largest(rank) == [*ordered, *[0] * 70][rank - 1]
    if table.edges:
        assert table.top_share(rank) == pytest.approx(sum(ordered[:rank]) / sum(degrees))


@pytest.mark.parametrize("shift", [0, 1, 3, 9])
def test_the_p_value_matches_its_twin_and_the_band(shift):
    curves = np.random.default_rng(shift).poisson(6, (80, 7)).astype(float)
    curves[0] += shift
    band, p_value = _global_band(curves)
    assert p_value == naive.rank_p_value(curves)
    assert (p_value <= 0.025) == (not band["data"].between(band["low"], band["high"]).all())


def test_the_misfit_of_a_factor_of_two():
    data = DegreeTable(np.array([0, 4]), np.array([80, 20]))
    assert misfit(data, [DegreeTable(np.array([0, 4]), np.array([90, 10]))]) == pytest.approx(math.log10(2))
    assert misfit(data, [DegreeTable(np.array([0]), np.array([100]))]) == pytest.approx(math.log10(0.2 / 0.005))
    assert math.isnan(misfit(DegreeTable(np.array([0, 4]), np.array([91, 9])), [data]))


@pytest.mark.parametrize("estimator", ["mle", "snapshot"])
def test_neither_the_workers_nor_the_stages_change_the_numbers(estimator):
    network = pa.simulate(FIVE, 3000, seed=0)
    whole = pa.envelope(network, 59, seed=4, estimator=estimator)
    with ThreadPoolExecutor(5) as executor:
        fitted = (pa.fit if estimator == "mle" else pa.fit_snapshot)(network)
        call = (network, pa.Period(0, 3000), estimator, fitted, 4)
        batches = [simulate_fit(*call, runs, executor) for runs in (range(13), range(13, 59))]
    staged = Envelope.of(*call[:4], *batches)
    assert staged["in"].bins.equals(whole["in"].bins)
    assert staged.fit.summary.equals(whole.fit.summary)
    assert not pa.envelope(network, 59, seed=5, estimator=estimator)["in"].bins.equals(whole["in"].bins)


def test_simulations_of_a_period_start_from_the_network_before_it():
    network = pa.example("changing")
    assert pa.envelope(network, 99)["in"].rejected
    later = pa.envelope(network, 99, period=pa.Period(30_000, 60_000))
    assert not later.rejected
    assert {run.edges for run in later["out"].simulations} == {60_000}


def test_progress_is_reported_and_can_stop_the_work():
    seen = []

    def stop(done, total):
        seen.append((done, total))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pa.envelope(pa.simulate(TEXTBOOK, 1000, seed=0), 200, progress=stop)
    assert seen == [(1, 10)]


def test_there_is_no_envelope_without_a_model():
    with pytest.raises(pa.InputError, match="delta_in has no estimate"):
        pa.envelope(network_of([(2 * i, 2 * i + 1) for i in range(30)], kind="directed"))
