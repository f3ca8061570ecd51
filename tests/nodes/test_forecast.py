from datetime import timedelta

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.models.nodes.cuts import DEGREE, RECENT, Ruler, cut_history
from pa_engine.models.nodes.forecast import forecast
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


@pytest.mark.parametrize(
    ("name", "horizon", "message"),
    [
        ("talk", "soon", "3 months"),
        ("talk", "3 years", "at most 33%"),
        ("talk", 0, "more than nothing"),
        ("textbook", "3 days", "has no times"),
        ("textbook", 2, "longer horizon"),
    ],
)
def test_a_horizon_that_makes_no_sense_gets_a_reason(name, horizon, message):
    with pytest.raises(pa.InputError, match=message):
        pa.forecast(pa.example(name), horizon=horizon)
