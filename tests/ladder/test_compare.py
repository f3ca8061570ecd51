"""The ladder as users call it: known answers, honest intervals, and networks that support little."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pa_engine import compare_models, envelope
from pa_engine.errors import InputError
from pa_engine.io.files import read, save
from pa_engine.models.history import history_of
from pa_engine.models.ladder.cells import DEGREE_FIRSTS, LAGS
from pa_engine.models.ladder.curves import DegreeSlope, degree_slope
from pa_engine.models.ladder.fitting import fit_ladder
from pa_engine.models.ladder.growth import grow
from pa_engine.models.ladder.rungs import RUNGS
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import generator, simulate, simulate_stretches
from pa_engine.network import Network, Period
from pa_engine.network.kinds import SIDES
from pa_engine.network.numbering import number_by_appearance
from tests.ladder import twins

BASIC = Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
DUTCH = Parameters(alpha=0.00308, beta=0.855, gamma=0.139, rho=0.00306, delta_in=0.547, delta_out=0.134)
FIVE = Parameters(alpha=0.1, beta=0.6, gamma=0.1, xi=0.1, rho=0.1, delta_in=0.8, delta_out=3)
BUSY = Parameters(alpha=0.03, beta=0.94, gamma=0.03, delta_in=1, delta_out=1)


def network_of(sources, targets):
    sources, targets = np.array(sources, np.int32), np.array(targets, np.int32)
    return Network(*number_by_appearance(sources, targets, max(sources.max(), targets.max()) + 1)[:2])


def strict(comparison):
    return json.loads(json.dumps(comparison.to_dict(), allow_nan=False))


@pytest.fixture(scope="module")
def small():
    network = simulate(FIVE, 3_000, seed=1)
    return network, compare_models(network, runs=10, seed=4)


@pytest.mark.parametrize("parameters", [BASIC, DUTCH, FIVE, BUSY])
def test_the_papers_model_is_preferred_where_it_is_true(parameters):
    comparison = compare_models(simulate(parameters, 20_000, seed=2))
    assert comparison.summary["gain"].max() <= 0.02
    judgement = comparison.judgement
    assert (judgement.misses, judgement.for_degrees, judgement.for_prediction) == ({}, "paper", "paper")


@pytest.mark.parametrize(("name", "theta"), [("sublinear", 0.7), ("basic", 1.0)])
def test_the_exponent_of_another_simulator_is_recovered(real_data, name, theta):
    ladder = fit_ladder(read(real_data / f"simulated/wdnet_{name}.csv.gz", order="file"))
    for side in SIDES:
        found = ladder[side].exponent.theta
        assert theta in found
        assert found.high - found.low < 0.06


def test_replies_show_in_the_recency_curves(real_data):
    ladder = fit_ladder(read(real_data / "simulated/wdnet_reciprocal.csv.gz", order="file"))
    for side in SIDES:
        assert ladder[side].since_other["low"].iloc[0] > 100 * ladder[side].since_other["high"].iloc[1:].max()
        assert ladder[side].since_own["weight"].max() < 2
        assert ladder[side].gains["recency"].low > 2


def test_known_factors_are_recovered_from_their_own_simulation():
    tables = {
        "degree": lambda bins: -0.25 * bins,
        "own": lambda bins: 0.5 * np.maximum(6 - bins, 0),
        "other": lambda bins: 2.0 * (bins == 0) + 1.0 * (bins == 2),
    }
    truth = twins.weights_with(RUNGS["recency"].recipients, tables.values())
    scenarios = history_of(simulate(BUSY, 150_000, seed=3)).scenarios
    ends = grow(scenarios, dict.fromkeys(SIDES, truth), generator(3), twins.first_edge(scenarios))
    ladder, covered = fit_ladder(Network(ends["out"], ends["in"])), []
    for side in SIDES:
        fitted = ladder[side]
        for trait, curve in (("own", fitted.since_own), ("other", fitted.since_other)):
            true = np.exp(tables[trait](np.searchsorted(LAGS + 1, curve["first"])))
            true /= true[curve["idle"]]
            assert curve["weight"].to_numpy()[:8] == pytest.approx(true[:8], rel=0.2)
            covered += list((curve["low"] <= true) & (true <= curve["high"]))
        curve = fitted.attachment_with_recency
        true = truth.of(np.searchsorted(DEGREE_FIRSTS, curve["first"]) << 12)
        true *= np.exp(np.average(np.log(curve["weight"] / true), weights=curve["choices"]))
        assert np.abs(np.log(curve["weight"] / true))[curve["choices"] > 1_000].max() < 0.1
        covered += list((curve["low"] <= true) & (true <= curve["high"]))
        assert fitted.lean.left.high < 0.95
    assert np.mean(covered) > 0.85


@pytest.mark.long
def test_intervals_cover_in_bursts():
    """The offset is redrawn every 300 edges. Each interval must cover the mean over all networks."""
    results = []
    for seed in range(24):
        deltas = np.exp(generator(seed).normal(0, 1.5, 100))
        network = simulate_stretches([(replace(BASIC, delta_in=delta), 300) for delta in deltas], seed)
        fitted = fit_ladder(network)["in"]
        curve = fitted.attachment[["weight", "low", "high"]].div(fitted.attachment["linear"], axis=0)
        intervals = (fitted.exponent.theta, fitted.lean.left, fitted.gains["recency"])
        results.append([*([i.value, i.low, i.high] for i in intervals), *curve.to_numpy()[:6]])
    values, lows, highs = np.transpose(results, (2, 0, 1))
    covered = (lows <= values.mean(axis=0)) & (values.mean(axis=0) <= highs)
    assert covered.mean() >= 0.9
    assert covered.mean(axis=0).min() >= 0.75


def test_intervals_are_not_narrower_than_the_bins_allow():
    ladder, covered = fit_ladder(simulate(DUTCH, 600_000, seed=1)), []
    for side in SIDES:
        for curve in (ladder[side].since_own, ladder[side].since_other):
            covered += list((curve["low"] <= 1) & (curve["high"] >= 1))
        assert 1 in ladder[side].lean.left
    assert np.mean(covered) >= 0.9


def test_uneven_arrivals_are_named_as_the_cause():
    early = Parameters(alpha=0.5, beta=0, gamma=0.5, delta_in=5, delta_out=5)
    late = Parameters(alpha=0, beta=1, gamma=0, delta_in=5, delta_out=5)
    judgement = compare_models(simulate_stretches([(early, 500), (late, 15_000)], seed=1)).judgement
    assert judgement.for_degrees == "arrivals"
    assert all(judgement.misses[side].arrivals > 0.8 for side in SIDES)


def test_a_bent_function_is_named_as_the_cause(real_data):
    judgement = compare_models(read(real_data / "simulated/wdnet_sublinear.csv.gz", order="file"), 10).judgement
    assert judgement.for_degrees == "free"
    assert all(miss.attachment > 0.5 and miss.arrivals < 0.15 and miss.settled for miss in judgement.misses.values())
    assert len(judgement.misses) == 2


def test_the_papers_rung_has_the_envelopes_misfit(small):
    network, comparison = small
    assert comparison.summary.loc["paper", "misfit"].tolist() == envelope(network, 10, 4).summary["misfit"].tolist()


def test_the_json_has_every_rung_and_the_summary_its_numbers(small):
    _, comparison = small
    models = strict(comparison)["models"]
    assert [model["name"] for model in models] == ["paper", "arrivals", "free", "age", "recency", "lifecycle"]
    assert models[4]["out"] == comparison.summary.loc["recency", "out"].to_dict()
    assert models[0]["in"]["gain"] == 0


def test_any_executor_gives_the_same_numbers_and_another_seed_does_not(small):
    network, comparison = small
    told = []
    for pool in (ThreadPoolExecutor(1), ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))):
        with pool:
            again = compare_models(network, 10, 4, pool, lambda *counts: told.append(counts))
        assert again.to_dict() == comparison.to_dict()
    assert told[:60] == [(done, 60) for done in range(1, 61)]
    assert (compare_models(network, 10, 5).summary["misfit"] != comparison.summary["misfit"]).all()


@pytest.mark.parametrize("name", RUNGS)
def test_every_rung_is_simulated_and_saved(small, name, tmp_path):
    network, comparison = small
    made = comparison.simulate(name, seed=1)
    assert made.edges == network.edges
    assert np.array_equal(history_of(made).scenarios, history_of(network).scenarios) == (name != "paper")
    assert made.sha256 == comparison.simulate(name, seed=1).sha256 != comparison.simulate(name, seed=2).sha256
    save(made, tmp_path / "made.csv")
    assert np.array_equal(read(tmp_path / "made.csv").targets, made.targets)


def test_few_runs_give_no_interval_and_no_verdict_on_degrees(small):
    network, _ = small
    none, few = compare_models(network, runs=0), compare_models(network, runs=2)
    assert none.summary["misfit"].isna().all()
    assert few.summary["misfit"].notna().all()
    assert few.summary["misfit_low"].isna().all()
    assert none.judgement.for_degrees is few.judgement.for_degrees is None
    assert strict(none)["verdict"]["for_prediction"] == "paper"


def test_an_unknown_rung_is_refused(small):
    with pytest.raises(InputError, match="one of paper, arrivals, free, age, recency, lifecycle, but"):
        small[1].simulate("fitness")


@pytest.mark.parametrize(
    ("network", "reason"),
    [
        (simulate(BASIC, 10, seed=1), "at least 200 edges, but this network has 10"),
        (Network(np.zeros(0, np.int32), np.zeros(0, np.int32)), "this network has 0"),
        (replace(simulate(BASIC, 500, seed=1), order="unknown"), "order of the edges"),
        (network_of(range(0, 1000, 2), range(1, 1000, 2)), "already there"),
        (network_of([0] * 500, [1] * 500), "at least 10 such"),
        (network_of([0] * 500, range(1, 501)), "at least 10 such"),
    ],
)
def test_too_little_to_compare_is_said_plainly(network, reason):
    with pytest.raises(InputError, match=reason):
        compare_models(network)


@pytest.mark.parametrize(
    ("network", "lack"),
    [
        (simulate(Parameters(alpha=1, beta=0, gamma=0, delta_in=1, delta_out=1), 2_000, 1), "few-choices"),
        (network_of([0] * 2_000, generator(1).integers(1, 300, 2_000)), "few-nodes"),
    ],
)
def test_a_side_with_nothing_to_tell_has_no_numbers(network, lack):
    comparison = compare_models(network, runs=10)
    assert strict(comparison)["sides"]["out"]["lack"] == lack
    assert comparison.summary.xs("out", level="side").isna().all(axis=None)
    assert comparison.summary.xs("in", level="side").notna().all(axis=None)


def test_no_lean_gives_no_exponent():
    random = generator(1)
    turns = np.concatenate([random.permutation(100) for _ in range(40)])
    fitted = fit_ladder(network_of(turns, random.permutation(turns)))["out"]
    assert not fitted.exponent.theta.known
    assert not fitted.lean.left.known


def test_what_is_first_seen_in_the_held_out_part_gives_finite_gains():
    """At first no node of degree 0 is ever chosen, so δ is 0. Then they are, and one becomes a hub."""
    early = simulate(replace(BASIC, delta_in=0.0), 4_000, seed=1)
    bare = np.flatnonzero(early.degrees("in") == 0)[:100]
    targets = np.concatenate([early.targets, bare, np.full(900, bare[0])])
    ladder = fit_ladder(network_of(np.concatenate([early.sources, early.sources[:1_000]]), targets))
    assert all(np.isfinite([gain.low, gain.high]).all() for gain in ladder["in"].gains.values())
    assert np.isfinite(ladder["in"].attachment).all(axis=None)


@pytest.mark.parametrize("seed", range(12))
def test_small_and_odd_networks_give_tame_curves(seed):
    random = generator(seed)
    shares = dict(zip(("alpha", "beta", "gamma", "xi", "rho"), random.dirichlet([1, 2, 1, 0.2, 0.2]), strict=True))
    deltas = random.choice([0, 0.05, 1, 30, np.inf], 2)
    network = simulate(Parameters(**shares, delta_in=deltas[0], delta_out=deltas[1]), 600, seed)
    comparison = compare_models(network, runs=2)
    assert strict(comparison)["runs"] == 2
    assert comparison.summary["gain"].abs().max() < 0.5
    curves = pd.concat([comparison.ladder[side].attachment for side in SIDES])
    assert (curves["high"] / curves["low"]).between(1, 100).all()


def test_bins_that_the_floor_gives_one_degree_show_no_slope():
    """Every bin up to the floor stands at the floor, so there is nothing to take a slope over."""
    weights = SimpleNamespace(bins={"degree": np.arange(1, 3)}, slices={("degree",): slice(2)}, degrees=np.full(2, 3.0))
    fit = SimpleNamespace(weights=weights, chosen=np.full(2, 100.0))
    assert degree_slope(fit, fit, fit, Period(0, 200)) == DegreeSlope()
