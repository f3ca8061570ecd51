import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.checks.change_points import can_show_changes, find_courses, largest_first
from pa_engine.models import choices_of
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.stats.block_scan import _beats_permutations, _permutations, scan
from pa_engine.stats.steps import find_steps
from tests import naive
from tests.networks import DUTCH, TEXTBOOK
from verification.checks import missed
from verification.statistics import long_bursts, many_changes, simulate_bursts


def by_turns(deltas, size, seed=0):
    return pa.simulate_stretches([(replace(TEXTBOOK, delta_in=delta), size) for delta in deltas], seed)


def in_periods(network, periods):
    times = np.arange(network.edges) * periods // network.edges
    return pa.Network.from_frame(network.to_frame()[["source", "target"]].assign(time=times), ties="shuffled")


@pytest.mark.parametrize("seed", range(12))
def test_the_scan_and_its_permutation_test_match_their_twins(seed):
    random = np.random.default_rng(seed)
    weights = random.dirichlet(np.full(14, 3))
    scores = random.normal(size=14) + (np.arange(14) < 6) * seed / 3
    scores -= scores.sum() * weights
    observed = naive.block_scan(scores, weights)
    assert scan(scores, weights) == pytest.approx(observed)
    orders = _permutations(14)[:149]
    as_large = 1 + sum(naive.block_scan(scores[order], weights[order]) >= observed - 1e-9 for order in orders)
    assert _beats_permutations(scores, weights, orders) == (as_large <= 3)


@pytest.mark.parametrize("parameters", [TEXTBOOK, pa.UndirectedParameters(), pa.CitationParameters()])
@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_running_scores_match_the_exact_sums(parameters, share):
    network = pa.simulate(parameters, 5_000, seed=0)
    choices, bounds = choices_of(network, network.sides[0]), np.array([0, 7, 7, 900, 4_000, network.edges])
    exact = choices.score_sums(bounds, 2.0, share)[::2].cumsum(axis=1)
    assert choices.running_scores(bounds, 2.0, share)[:, 1:] == pytest.approx(exact, rel=1e-4, abs=1e-2)


def test_steps_are_found_at_every_scale_but_not_in_correlated_noise():
    random, ones = np.random.default_rng(0), np.ones(2000, np.int64)
    levels = np.repeat([0, 9, 0, 9, 0, 1.5, 0], [300, 10, 10, 10, 670, 500, 500])
    steps = find_steps(levels + random.normal(size=2000), ones * 1.0, ones)
    assert steps.tolist() == pytest.approx([300, 310, 320, 330, 1000, 1500], abs=8)
    assert len(find_steps(np.repeat(random.normal(0, 9, 1000), 2), ones * 1.0, ones)) == 0


def test_several_changes_are_found_on_their_own_side():
    stretches = [(replace(TEXTBOOK, delta_out=delta), 30_000) for delta in (0.3, 1, 3, 0.3)]
    found = [pa.find_change_points(pa.simulate_stretches(stretches, seed)) for seed in range(30)]
    # Each of the four steady stretches, and the other side, has a 2% chance of a false change.
    assert sum(changes["in"] == [] for changes in found) >= 27
    assert sum(changes["out"] == pytest.approx([30_000, 60_000, 90_000], abs=1000) for changes in found) >= 24


def test_a_period_hides_the_changes_outside_it():
    network = pa.example("changing")
    assert pa.find_change_points(network)["in"] == pytest.approx([30_000], abs=300)
    assert pa.find_change_points(network, pa.Period(31_000, 60_000))["in"] == []


def test_the_window_size_plays_no_part():
    small, large = (pa.analyze(pa.example("changing"), window=size, runs=0).full for size in (100, 20_000))
    assert small.change_points == large.change_points
    assert small.stretches("in")["delta_in"].tolist() == pytest.approx([0.5, 2], rel=0.1)


def test_no_change_is_reported_from_a_boundary_to_the_same_boundary():
    network = plant_broadcast(pa.simulate(TEXTBOOK, 200_000, seed=0), "bot", 100_000, 90_000, generator(0))
    part = pa.analyze(network, runs=0).full
    for side in ("in", "out"):
        deltas = part.stretches(side)[f"delta_{side}"].to_numpy()
        assert len(deltas) >= 3
        assert (deltas[1:] != deltas[:-1]).all()


@pytest.mark.parametrize("parameters", [TEXTBOOK, DUTCH])
@pytest.mark.parametrize(("stretches", "size"), [(10, 10_000), (20, 50_000), (30, 10_000), (40, 12_345), (100, 10_000)])
def test_many_changes_do_not_pass_for_noise(parameters, stretches, size):
    results = many_changes(parameters, stretches, size, 1)
    assert min(rate.hits.mean() for rate in results.values()) >= 0.9


def test_one_short_stretch_in_a_long_history_is_found():
    steady, odd = replace(TEXTBOOK, delta_in=1), replace(TEXTBOOK, delta_in=4)
    network = pa.simulate_stretches([(steady, 400_000), (odd, 10_000), (steady, 590_000)], seed=0)
    assert pa.find_change_points(network)["in"] == pytest.approx([400_000, 410_000], abs=500)


def test_long_bursts_are_no_changes():
    assert missed(long_bursts(20)) == {}


def test_what_is_neither_steady_nor_a_lasting_change_is_said_to_vary():
    quick = pa.analyze(by_turns([0.1, 20] * 30, 3_000), runs=0).full
    assert (quick.change_points, quick.varies) == ({"in": [], "out": []}, {"in": True, "out": False})
    assert all(pa.analyze(simulate_bursts(TEXTBOOK, 50_000, 0), runs=0).to_dict()["full"]["varies"].values())
    assert not any(pa.analyze(pa.example("changing"), runs=0).full.varies.values())


def test_a_period_shows_the_whole_historys_changes_however_short_it_is():
    network = pa.example("changing")
    short = pa.analyze(network, since=29_500, until=30_500, runs=0).full
    assert short.can_show_changes
    assert short.change_points == pa.find_change_points(network) == pa.find_change_points(network, short.period)


def test_a_period_varies_only_if_a_stretch_that_it_touches_does():
    course = find_courses(by_turns([20] * 20 + [0.1, 0.1, 0.5] * 10, 2_000))["in"]
    assert [course.varies(pa.Period(*edges)) for edges in ((0, 30_000), (50_000, 50_100))] == [False, True]


@pytest.mark.parametrize("periods", [10, 30, 300])
def test_a_change_is_dated_to_a_moment(periods):
    network = in_periods(by_turns([0.5, 0.5, 0.5, 3, 3], 12_000), periods)
    assert pa.find_change_points(network) == {"in": [36_000], "out": []}


def test_bursts_within_a_few_long_moments_are_no_changes():
    networks = (in_periods(simulate_bursts(TEXTBOOK, 30_000, seed), 10) for seed in range(30))
    assert sum(any(pa.find_change_points(network).values()) for network in networks) <= 3


def test_two_moments_cannot_show_a_change():
    network = by_turns([0.5, 3], 10_000)
    assert [can_show_changes(in_periods(network, periods)) for periods in (2, 10)] == [False, True]


@pytest.mark.parametrize(
    ("deltas", "floor", "edges", "ratios"),
    [
        ([0.7, 0.1, 3.7, 3], 0, [2, 1, 3], [37, 7, 3.7 / 3]),
        ([900, math.inf, 0.1, 0, math.inf, math.nan], 0, [4, 2, 3, 1, 5], [*[math.inf] * 4, math.nan]),
        ([-2.5, 1, 5], 3, [1, 2], [8, 2]),
    ],
)
def test_the_largest_change_is_the_largest_ratio(deltas, floor, edges, ratios):
    table = pd.DataFrame({"first_edge": range(len(deltas)), "start": range(len(deltas)), "delta_in": deltas})
    changes = largest_first({"in": table, "out": pd.DataFrame()}, {"in": floor})
    assert [change.edge for change in changes] == edges
    assert [change.ratio for change in changes] == pytest.approx(ratios, nan_ok=True)
