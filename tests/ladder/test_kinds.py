"""Known answers for each kind of network, and for coarse times."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.models.history import history_of
from pa_engine.models.ladder.fitting import fit_ladder, fit_lean
from pa_engine.models.ladder.rungs import RUNGS, Rung
from pa_engine.models.linear.model import LinearModel
from tests.ladder.test_moments import coarse

BASIC = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
RATINGS = {"alpha": 0.05, "beta": 0.9, "gamma": 0.05, "delta_in": 1, "delta_out": 3}
LINEAR = {
    "2 periods": lambda edges: coarse(pa.simulate(BASIC, edges, 1), edges // 2),
    "10 periods": lambda edges: coarse(pa.simulate(BASIC, edges, 1), edges // 10),
    "citation": lambda edges: pa.simulate(pa.CitationParameters(delta_in=1, references=10, varied=True), edges, 1),
    "undirected": lambda edges: pa.simulate(pa.UndirectedParameters(delta=-1, between_old=0.2), edges, 1),
    "two-mode": lambda edges: pa.simulate(pa.TwoModeParameters(**RATINGS), edges, 1),
    "two-mode, no repeats": lambda edges: pa.simulate(pa.TwoModeParameters(**RATINGS, repeats=False), edges, 1),
}


def pairs(network):
    ends = np.column_stack([network.sources, network.targets])
    return len(np.unique(np.sort(ends) if network.kind == "undirected" else ends, axis=0))


@pytest.mark.parametrize("name", LINEAR)
def test_no_rung_gains_where_the_linear_model_is_true(name):
    network = LINEAR[name](20_000)
    comparison = pa.compare_models(network, runs=10)
    assert list(comparison.scores) == ["paper", "free", "age", "recency", "lifecycle"]
    assert comparison.summary["gain"].abs().max() < 0.03
    assert comparison.summary["misfit"].max() < 0.1
    judgement = comparison.judgement
    assert (judgement.misses, judgement.for_prediction) == ({}, "paper")
    assert list(json.loads(json.dumps(comparison.to_dict(), allow_nan=False))["sides"]) == list(network.sides)
    for fitted in comparison.ladder.sides.values():
        assert fitted.exponent.theta.value == pytest.approx(1, abs=0.08)
        assert not fitted.age_matters
        assert network.kind == "directed" or fitted.since_other.empty


@pytest.mark.parametrize("name", LINEAR)
def test_a_simulation_keeps_the_kind_the_moments_and_the_lack_of_repeats(name):
    network = LINEAR[name](3_000)
    ladder = fit_ladder(network)
    for model in ladder.models:
        made = ladder.simulate(model, seed=1)
        assert (made.kind, made.nodes, made.edges) == (network.kind, network.nodes, network.edges)
        assert np.array_equal(made.moments, network.moments)
        assert (pairs(made) == made.edges) == (pairs(network) == network.edges)
        assert made.sha256 != ladder.simulate(model, seed=2).sha256


@pytest.mark.parametrize("name", ["10 periods", "citation", "undirected"])
def test_a_history_whose_choices_all_come_last_has_curves_but_no_gains(name):
    network = LINEAR[name](3_000)
    late = replace(network, times=(np.arange(network.edges) >= 0.85 * network.edges).astype(np.int64))
    comparison = pa.compare_models(late, runs=2)
    assert comparison.summary["gain"].isna().all()
    assert comparison.summary["misfit"].notna().all()
    with pytest.raises(pa.InputError, match="already there"):
        fit_ladder(replace(network, times=np.zeros(network.edges, np.int64)))


def test_the_order_within_a_moment_changes_nothing():
    frame = LINEAR["10 periods"](5_000).to_frame()
    first, second = (
        pa.compare_models(pa.read(rows, kind="directed", ties="shuffled"), runs=2).to_dict()
        for rows in (frame, frame.sample(frac=1, random_state=1))
    )
    assert first == second


def test_a_barabasi_albert_graph_is_linear_however_its_edges_are_written():
    ends = np.array(nx.barabasi_albert_graph(6_000, 3, seed=1).edges)
    turned = np.where(np.random.default_rng(1).random((len(ends), 1)) < 0.5, ends, ends[:, ::-1])
    frames = (pd.DataFrame(each, columns=["source", "target"]) for each in (ends, ends[:, ::-1], turned))
    first, *others = (fit_ladder(pa.read(f, kind="undirected", order="nodes"))["all"].exponent.theta for f in frames)
    assert 1 in first
    assert first.high - first.low < 0.15
    assert others == [first, first]


def test_ageing_hides_a_linear_attachment_until_age_is_counted():
    network = pa.simulate(pa.CitationParameters(delta_in=5, references=10, varied=True, half_life=400), 40_000, 1)
    comparison = pa.compare_models(network, runs=10)
    fitted = comparison.ladder["in"]
    assert fitted.age_matters
    assert 1 in fitted.exponent_with_age.theta
    assert 1 not in fitted.exponent.theta
    assert fitted.gains["age"].low > 0.3
    assert comparison.judgement.for_prediction == "age"
    assert comparison.scores["age"]["in"].misfit.value < 0.05 < comparison.scores["paper"]["in"].misfit.value


@pytest.mark.parametrize("periods", [10, 30])
def test_coarse_dates_do_not_make_ageing_read_as_slower_than_linear(periods):
    frame = pa.simulate(pa.CitationParameters(delta_in=1, varied=True, half_life=200), 30_000, 1).to_frame()
    frame["time"] = frame["time"] * periods // (frame["time"].max() + 1)
    assert 1 in fit_ladder(pa.read(frame, kind="citation"))["in"].exponent_with_age.theta


def test_counting_age_turns_hep_th_from_slower_than_linear_to_faster(real_data):
    fitted = fit_ladder(pa.read(real_data / "kinds/hepth_2000_2002.csv.gz", time="date_x"))["in"]
    assert fitted.exponent.theta.value == pytest.approx(0.87, abs=0.03)
    assert fitted.exponent_with_age.theta.value == pytest.approx(1.1, abs=0.03)
    assert fitted.exponent_with_age.theta.low > 1


@pytest.mark.parametrize("name", ["fine", "10 periods", "citation", "undirected"])
def test_the_lean_alone_is_the_ladders(name):
    network = pa.simulate(BASIC, 5_000, 1) if name == "fine" else LINEAR[name](5_000)
    lean = fit_lean(network)
    assert lean == fit_ladder(network)[network.sides[0]].lean
    assert lean.left.known
    assert fit_lean(network, pa.Period(0, 50)) is fit_lean(replace(network, order="unknown")) is None


def test_a_fifth_of_the_greek_lean_is_left_once_recency_is_counted(real_data):
    analysis = pa.analyze(real_data / "wiki_talk/wiki_talk_el.txt", runs=0)
    assert analysis.subject.lean.left.value == pytest.approx(0.2, abs=0.05)


def test_a_model_that_is_not_binned_can_join(monkeypatch):
    class Uniform(LinearModel):
        @classmethod
        def fit(cls, network, period, delta):
            fitted = pa.fit(network, period=period)
            offsets = {name: replace(fitted[name], value=delta) for name in ("delta_in", "delta_out")}
            return cls(replace(fitted, estimates=fitted.estimates | offsets))

    monkeypatch.setitem(RUNGS, "uniform", Rung("uniform", model=Uniform, variant=np.inf))
    network = pa.simulate(BASIC, 10_000, 1)
    score = pa.compare_models(network, runs=10).scores["uniform"]["in"]
    training, held_out = pa.Period(0, 8_000), pa.Period(8_000, 10_000)
    uniform, linear = Uniform.fit(network, training, np.inf), LinearModel.fit(network, training)
    excess = uniform.score(network, "in", held_out) - linear.score(network, "in", held_out)
    assert score.gain.value == pytest.approx(excess / history_of(network).choices("in", *held_out))
    assert score.gain.high < -0.1
    assert score.misses


def test_a_period_within_one_moment_is_compared_without_the_scenarios_probabilities():
    ladder = fit_ladder(coarse(pa.simulate(BASIC, 3_000, 1), 1_000), pa.Period(1_100, 1_900))
    assert ladder.parameters is None
    assert ladder.simulate("paper", seed=1).edges == 1_900
