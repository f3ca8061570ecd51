from dataclasses import replace

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.checks.change_points import _scan
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator
from tests import naive
from tests.networks import TEXTBOOK


@pytest.mark.parametrize("seed", range(5))
def test_the_scan_matches_its_twin(seed):
    random = np.random.default_rng(seed)
    scores, weights, order = random.normal(size=30), random.dirichlet(np.ones(30)), random.permutation(30)
    assert _scan(scores, weights, order) == pytest.approx(naive.block_scan(scores[order], weights[order]))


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
