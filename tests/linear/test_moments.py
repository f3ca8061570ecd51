"""Histories by moments, and the kinds of network: pools, the floor, no repeats, and the scenario shares."""

import json
from dataclasses import replace
from itertools import pairwise, permutations, product

import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pa_engine as pa
from pa_engine.models import choices_of, history_of
from pa_engine.models.linear.arrivals import count_scenarios
from pa_engine.runtime.serialize import plain
from tests import naive
from tests.linear import twins
from tests.networks import TEXTBOOK, awkward_networks, edge_lists, network_of, pairs_of
from verification import simulators

KINDS = ("directed", "citation", "undirected", "two-mode")


def by_moments(pairs, times, kind="directed"):
    return network_of(pairs, times, kind=kind, ties="shuffled")


def published(rows, kind, periods=None, seed=0):
    return pa.read(simulators.as_published(rows, periods, seed, either_way=kind == "undirected"), kind=kind)


def assert_like_twin(network, tolerance):
    for side, choices in history_of(network).sides.items():
        slots = np.arange(len(choices.degrees))
        order = slots if choices.order is None else choices.order
        places = np.array(twins.bounds_of(network)) * choices.per_edge
        assert all(sorted(order[a:b]) == list(range(a, b)) for a, b in pairwise(places))
        expected, scored = twins.choices(network, side, order), choices.slots(0, network.edges)
        assert choices.floor == twins.floor_of(network, side)
        assert scored.tolist() == [slot for slot in slots if expected[slot]]
        assert choices.degrees[scored].tolist() == [expected[slot][0] for slot in scored]
        assert choices.means(scored) == pytest.approx([expected[slot][1] for slot in scored], rel=tolerance)


@given(edge_lists, st.integers(1, 9), st.sampled_from(KINDS), st.booleans())
@settings(deadline=None, max_examples=60)
def test_choices_match_the_twin(pairs, size, kind, simple):
    if simple:
        pairs = list({frozenset(pair): pair for pair in pairs if pair[0] != pair[1]}.values())
    assume(len(pairs) > 2 and (simple or len(set(pairs)) < len(pairs) - 2))
    network = by_moments(pairs, np.arange(len(pairs)) // size, kind)
    assume(history_of(network).entries is not None)
    assert_like_twin(network, 1e-12)


@pytest.mark.parametrize("periods", [None, 20])
def test_efrons_rule_and_the_refreshed_sums_of_partners_match_the_twin(periods):
    rows = simulators.undirected(500, 0, delta=-2, brought=4, old_steps=0.5)
    network = published(rows, "undirected", periods)
    assert history_of(network).no_repeats
    assert_like_twin(network, 0.05)


def test_dated_nodes_join_the_pool_without_an_edge():
    frame = pd.DataFrame(
        [("c", "a", 2), ("d", "a", 3), ("d", "c", 3), ("e", "b", 4)], columns=["source", "target", "time"]
    )
    dates = pd.DataFrame({"node": [*"abxcde"], "year": [1, 1, 1, 2, 3, 4]})
    network = pa.read(frame, kind="citation", nodes=dates)
    assert_like_twin(network, 1e-12)
    assert history_of(network).sides["in"].means(np.array([3])) == pytest.approx(3 / 5)


def test_block_scores_add_up_to_the_slope_of_the_likelihood():
    network = published(simulators.undirected(2_000, 0, delta=3, brought=4, old_steps=0.5), "undirected")
    choices, scale, share = choices_of(network, "all"), 3.0, 0.4
    slots = choices.slots(500, 1_500)
    degrees, means = choices.degrees[slots], choices.means(slots)
    slope = sum(sign * ((scale - x) / (x + (scale - x) * share)).sum() for sign, x in ((1, degrees), (-1, means)))
    assert choices.score_sums([500, 777, 1_500], scale, share)[0].sum() == pytest.approx(slope)
    best = choices.estimate(0, network.edges).value + choices.floor
    assert choices.score_sums([0, network.edges], scale, best / (best + scale))[0] == pytest.approx(0, abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=8), st.integers(2, 4))
@settings(deadline=None, max_examples=80)
def test_no_order_of_a_moment_takes_a_scenario_beyond_its_limits(pairs, size):
    network = by_moments(pairs, np.arange(len(pairs)) // size)
    counts = count_scenarios(network, history_of(network).nodes, np.array([0, len(pairs)]))
    moments = [permutations(pairs[first : first + size]) for first in range(0, len(pairs), size)]
    for order in product(*moments):
        steps = naive.history([pair for moment in order for pair in moment])[1:]
        seen = np.bincount([step[0] for step in steps], minlength=5)
        assert (counts.fewest[:, 0] <= seen).all()
        assert (seen <= counts.most[:, 0]).all()
    assert (counts.fewest - 1e-9 <= counts.likely).all()
    assert counts.likely.sum() in (0, pytest.approx(len(pairs) - 1))


def test_the_limits_meet_where_every_order_gives_the_same_scenarios():
    network = by_moments([(0, 1), (2, 0), (3, 0), (1, 4), (0, 1), (5, 6), (7, 7)], [0, 1, 1, 1, 1, 1, 1])
    counts = count_scenarios(network, history_of(network).nodes, np.array([0, 7]))
    assert counts.fewest[:, 0].tolist() == counts.most[:, 0].tolist() == [2, 1, 1, 1, 1]


@pytest.mark.parametrize("periods", [2, 10])
def test_coarse_times_leave_the_directed_estimates_right(periods):
    rows = pa.simulate(TEXTBOOK, 60_000, seed=1).to_frame().to_numpy()
    fitted = pa.fit(published(rows, "directed", periods))
    assert all(value in fitted[name] for name, value in vars(TEXTBOOK).items())
    assert fitted["delta_in"].high - fitted["delta_in"].low < 0.3


def test_the_order_of_the_rows_moves_nothing_with_coarse_times():
    frame = pa.simulate(TEXTBOOK, 6_000, seed=2).to_frame().rename(columns={"step": "time"})
    frame["time"] //= 1_000
    log, *others = (
        pa.read(each) for each in (frame, frame.sample(frac=1, random_state=0), frame.sort_values("target"))
    )
    for other in others:
        pd.testing.assert_frame_equal(pa.fit(other).summary, pa.fit(log).summary, check_exact=True)
        pd.testing.assert_frame_equal(pa.fit_windows(other), pa.fit_windows(log), check_exact=True)


@pytest.mark.parametrize("periods", [None, 10, 2])
def test_renumbering_one_mode_moves_delta_by_under_a_tenth_of_its_interval(periods):
    rows = simulators.two_mode(8_000, 0, delta_in=0, delta_out=3, repeats=False)
    frame = simulators.as_published(rows, periods, 0, either_way=False)
    fitted = pa.fit(pa.read(frame, kind="two-mode"))
    for seed, column in enumerate(["source", "target"] * 2):
        numbers = np.random.default_rng(seed).permutation(10_000)
        other = pa.fit(pa.read(frame.assign(**{column: numbers[frame[column]]}), kind="two-mode"))
        for name, estimate in fitted.estimates.items():
            assert abs(other[name].value - estimate.value) <= (estimate.high - estimate.low) / 10


def test_windows_and_periods_end_with_a_moment():
    network = by_moments(pairs_of(pa.simulate(TEXTBOOK, 3_000, seed=0)), np.arange(3_000) // 700)
    assert pa.fit_windows(network, 100)["first_edge"].tolist() == [0, 700, 1_400, 2_100, 2_800]
    assert pa.fit(network, pa.Period(650, 1_401)).estimates == pa.fit(network, pa.Period(700, 2_100)).estimates


def test_a_barabasi_albert_graph_has_an_offset_of_0_however_it_is_written():
    edges = np.array(networkx.barabasi_albert_graph(3_000, 3, seed=1).edges)
    ways = (edges, edges[:, ::-1], np.random.default_rng(0).permuted(edges, axis=1), np.vstack([edges, edges[:, ::-1]]))
    fitted, *others = (pa.fit(pa.read(way, kind="undirected", order="nodes")) for way in ways)
    assert all(other.estimates == fitted.estimates for other in others)
    assert (fitted.floors, fitted.no_repeats, list(fitted.estimates)) == ({"all": 3}, True, ["delta"])
    assert fitted["delta"].low < 0 < fitted["delta"].high < fitted["delta"].low + 0.6


def test_a_stray_leaf_does_not_lift_the_floor():
    rows = simulators.undirected(8_000, 0, delta=-2, brought=4)
    stray = [[rows[:, :2].max() + 1, 0, rows[4_000, 2]]]
    fitted = pa.fit(published(np.vstack([rows, stray]), "undirected"))
    assert fitted.floors == {"all": 4}
    assert -2 in fitted["delta"]
    assert not fitted.uniform_shares["all"].known


def test_an_offset_at_its_floor_says_so():
    pairs = [(0, leaf) for leaf in range(1, 200)]
    estimate = pa.fit(by_moments(pairs, range(len(pairs)), "undirected"))["delta"]
    assert (estimate.value, estimate.low, estimate.status) == (-1, -1, "floor")


def test_users_who_pick_items_uniformly_show_no_attachment():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame({"user": generator.integers(0, 900, 20_000), "item": generator.integers(0, 400, 20_000)})
    fitted = pa.fit(pa.read(frame.assign(time=np.arange(20_000))))
    assert fitted.kind == "two-mode"
    assert all(fitted.uniform_shares[side].high == 1 for side in ("in", "out"))
    assert all(fitted.uniform_shares[side].low > 0.8 for side in ("in", "out"))


def test_the_share_that_ignores_popularity_is_that_at_the_end_of_the_period():
    network = published(simulators.undirected(4_000, 0, delta=3, brought=4), "undirected")
    fitted = pa.fit(network, pa.Period(1_000, 2_000))
    mean, delta = 2 * 2_000 / (1 + max(network.sources[:2_000].max(), network.targets[:2_000].max())), fitted["delta"]
    shares = [max(each / (mean + each), 0) for each in (delta.value, delta.low, delta.high)]
    assert list(vars(fitted.uniform_shares["all"]).values()) == pytest.approx(shares)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_awkward_networks_of_every_kind_are_fitted(kind, size):
    for network in awkward_networks().values():
        network = by_moments(pairs_of(network), np.arange(network.edges) // size, kind)
        fitted = pa.fit(network)
        assert all(e.low <= e.value <= e.high for e in fitted.estimates.values() if e.known)
        assert pa.fit_windows(network)["edges"].sum() == network.edges
        assert fitted.parameters is None or kind == "directed"
        json.dumps(plain(fitted.details), allow_nan=False)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_other_kinds_lose_an_edge_only_with_a_node_that_is_dropped(kind):
    pairs = [(100 + paper, (7 * paper + step) % 90) for paper in range(30) for step in range(50)]
    network = by_moments(pairs, np.arange(len(pairs)) // 50, kind)
    analysis = pa.analyze(network, runs=0)
    assert analysis.reduced is None
    assert analysis.to_dict()["broadcasters"] == []
    assert pa.robustness(analysis)["check"].tolist() == ["Full network", "First half", "Second half"]
    with pytest.raises(pa.InputError, match="Only a directed log"):
        pa.find_broadcasters(network)
    dropped = pa.analyze(network, runs=0, drop=("5", "100"))
    assert dropped.subject.network.edges == sum(not {5, 100} & set(pair) for pair in pairs)
    assert pa.robustness(dropped)["check"].tolist()[:2] == ["Full network", "Reduced network"]


def test_a_kind_is_asked_only_for_its_own_parameters():
    network = replace(pa.simulate(TEXTBOOK, 500, seed=0), kind="undirected")
    with pytest.raises(pa.InputError, match='no parameter "delta_in"'):
        pa.fit_stretches(network, [0, 500], ["delta_in"])
