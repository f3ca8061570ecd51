import math
from dataclasses import replace

import pytest

import pa_engine as pa
from pa_engine.checks.spikes import SPIKE_FACTOR, Spikes
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator
from tests.networks import TEXTBOOK, awkward_networks

TALK = replace(TEXTBOOK, delta_in=0.3)


@pytest.fixture(scope="module")
def planted():
    return plant_broadcast(pa.simulate(TALK, 30_000, seed=0), "bot", 20_123, 2_000, generator(0))


@pytest.fixture(scope="module")
def greek(real_data):
    return pa.read(real_data / "wiki_talk/wiki_talk_el.txt")


def test_a_spike_has_its_own_extent_whatever_the_window(planted):
    parts = [pa.analyze(planted, window=size, runs=0).full for size in (50, 1_000, 30_000)]
    assert parts[0].spikes == parts[1].spikes == parts[2].spikes
    (spike,) = parts[0].spikes
    assert (spike.first_edge, spike.edges) == pytest.approx((20_123, 2_000), abs=30)
    assert (spike.senders, spike.shares) == (("bot",), pytest.approx((1,), abs=0.02))
    own = pa.fit(planted, pa.Period(spike.first_edge, spike.first_edge + spike.edges))["delta_in"].value
    assert spike.peak == pytest.approx(own)
    assert parts[0].usual_delta == pytest.approx(0.3, rel=0.2)
    assert [(part.highest_window.leaps, part.highest_window.in_spike) for part in parts] == [
        (True, True),
        (True, True),
        (False, True),
    ]


def test_a_period_is_judged_against_the_whole_history(planted):
    (inside,) = pa.analyze(planted, since=20_500, until=20_999, runs=0).full.spikes
    assert (inside.edges, inside.senders, inside.shares) == (500, ("bot",), (1,))
    assert pa.analyze(planted, until=19_000, runs=0).full.spikes == []


def test_a_mild_rise_around_a_spike_does_not_hide_it():
    stretches = [(0.3, 60_000), (1.5, 10_000), (math.inf, 1_500), (1.5, 10_000)]
    network = pa.simulate_stretches([(replace(TEXTBOOK, delta_in=delta), edges) for delta, edges in stretches], seed=0)
    assert list(Spikes.of(network).peaks) == [pytest.approx((70_000, 71_500), abs=300)]


def test_tiny_windows_leap_by_chance_and_make_no_spike():
    part = pa.analyze(pa.example("changing"), window=10, runs=0).full
    assert (part.spikes, part.highest_window.leaps, part.highest_window.in_spike) == ([], True, False)
    assert part.highest_window.value == part.windows["delta_in"].max()


def test_an_undirected_spike_is_measured_from_the_floor_and_dated_to_moments():
    network = pa.simulate(pa.UndirectedParameters(delta=-2.5, edges_per_node=3), 60_000, seed=0)
    frame, random = network.to_frame()[["source", "target", "time"]], generator(0)
    frame.loc[57_000:, "target"] = frame["source"].to_numpy()[random.integers(57_000, size=3_000)]
    part = pa.analyze(pa.Network.from_frame(frame, kind="undirected"), runs=0).full
    assert part.usual_delta < 0
    (spike,) = part.spikes
    assert (spike.first_edge, spike.edges) == pytest.approx((57_000, 3_000), abs=100)
    assert {spike.first_edge, spike.first_edge + spike.edges} <= set(part.network.moments.tolist())


def test_awkward_networks_have_no_spike():
    assert [name for name, network in awkward_networks().items() if Spikes.of(network).peaks] == []


def test_a_greek_broadcaster_that_is_kept_leaves_its_spike(greek):
    (spike,) = pa.analyze(greek, keep="35", runs=0).reduced.spikes
    assert (spike.senders, spike.peak) == (("35",), math.inf)


def test_a_greek_period_within_the_spike_shows_it_and_who_made_it(greek):
    part = pa.analyze(greek, window=2_000, since="2015-03", until="2015-04", runs=0).full
    assert {name for spike in part.spikes for name in spike.senders} == {"34", "35"}
    assert (part.highest_window.value, part.highest_window.in_spike) == (math.inf, True)


@pytest.mark.parametrize("window", [100, 500])
def test_small_greek_windows_leap_without_bringing_the_spike_back(greek, window):
    analysis = pa.analyze(greek, window=window, runs=0)
    assert (len(analysis.full.spikes), analysis.reduced.spikes) == (2, [])
    highest = analysis.reduced.highest_window
    assert highest.value == analysis.reduced.windows["delta_in"].max() >= SPIKE_FACTOR * analysis.reduced.usual_delta
    assert (highest.leaps, highest.in_spike) == (True, False)
