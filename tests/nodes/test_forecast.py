from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.models.nodes.cuts import DEGREE, RECENT, Ruler, cut_history
from pa_engine.models.nodes.forecast import forecast
from tests.networks import TEXTBOOK
from verification import nodes as verification
from verification.checks import missed


def test_a_cut_knows_only_the_past():
    network = pa.example("textbook")
    cut = cut_history(Ruler.of(network, 50_000, 4_000), "in", 2)[0]
    assert cut.edge == 42_000

    def counts(start, stop):
        return np.bincount(network.targets[start:stop], minlength=network.nodes)[cut.nodes].tolist()

    assert cut.nodes.tolist() == sorted({*network.sources[:42_000], *network.targets[:42_000]})
    assert cut.traits[cut.rows, RECENT].tolist() == counts(38_000, 42_000)
    assert cut.traits[cut.rows, DEGREE].tolist() == counts(0, 42_000)
    assert cut.outcome.tolist() == counts(42_000, 46_000)


def test_under_the_linear_model_degree_is_used_and_the_ranges_hold():
    network = pa.example("textbook")
    made = forecast(network, "in", 5_000, stop=45_000)
    came = np.bincount(network.targets[45_000:], minlength=network.nodes)[made.nodes.index]
    assert made.method == "degree"
    assert made.nodes["expected"].is_monotonic_decreasing
    assert made.nodes["expected"].sum() == pytest.approx(came.sum(), rel=0.03)
    assert 0.75 <= ((made.nodes["low"] <= came) & (came <= made.nodes["high"]))[:100].mean() <= 0.97


@pytest.mark.parametrize("name", ["CollegeMsg", "hep-th", "forum"])
def test_on_real_networks_it_beats_the_last_horizons_count(real_data, name):
    assert missed(verification.backtest(real_data, *(verification.DESIGN | verification.JUDGING)[name])) == {}


@pytest.mark.parametrize("name", ["talk", "citations", "barabasi-albert", "ratings"])
def test_every_node_of_the_side_gets_a_forecast(name):
    network = pa.example(name)
    nodes = pa.forecast(network).nodes
    assert len(nodes) == (np.count_nonzero(network.degrees("in")) if name == "ratings" else network.nodes)
    assert ((nodes["low"] <= nodes["high"]) & (nodes["expected"] > 0)).all()


def test_a_horizon_in_time():
    network = pa.example("talk")
    by_text, by_value = (pa.forecast(network, horizon=horizon).nodes for horizon in ("13Weeks", timedelta(days=91)))
    assert by_text.equals(by_value)
    assert by_text["recent"].sum() == np.count_nonzero(network.times > network.times[-1] - np.timedelta64(91, "D"))


def in_periods(periods, frequency):
    """A network with 500 edges at each of so many dates."""
    frame = pa.simulate(TEXTBOOK, 500 * periods, 1).to_frame()[["source", "target"]]
    return pa.read(frame.assign(time=pd.date_range("2001", periods=periods, freq=frequency).repeat(500)))


@pytest.mark.parametrize(
    ("periods", "frequency", "horizon", "edges"),
    [(6, "YS", None, 500), (10, "YS", "1 year", 500), (17, "MS", "3 months", 1_500), (15, "MS", "1 month", 500)],
)
def test_with_coarse_dates_a_horizon_covers_whole_periods(periods, frequency, horizon, edges):
    made = pa.forecast(in_periods(periods, frequency), horizon=horizon)
    assert made.nodes["recent"].sum() == edges
    assert 0.65 * edges < made.nodes["expected"].sum() < 0.85 * edges  # the others fall on newcomers


@pytest.mark.parametrize(
    ("periods", "frequency", "horizon", "message"),
    [
        (6, "YS", "3 months", "usually 1 year apart"),
        (12, "MS", "6 weeks", "usually 1 month apart"),
        (6, "YS", 200, "Up to 500 of the last edges share one time"),
        (2, "YS", None, "too coarse"),
    ],
)
def test_a_horizon_that_is_finer_than_the_dates_gets_a_reason(periods, frequency, horizon, message):
    with pytest.raises(pa.InputError, match=message):
        pa.forecast(in_periods(periods, frequency), horizon=horizon)


@pytest.mark.parametrize(
    ("name", "horizon", "message"),
    [
        ("talk", "soon", "3 months"),
        ("talk", "3 years", "at most a third"),
        ("talk", 0, "above 0"),
        ("textbook", "3 days", "has no times"),
        ("textbook", 2, "longer horizon"),
    ],
)
def test_a_horizon_that_makes_no_sense_gets_a_reason(name, horizon, message):
    with pytest.raises(pa.InputError, match=message):
        pa.forecast(pa.example(name), horizon=horizon)
