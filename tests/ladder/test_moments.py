"""The list of transitions, the simulator and the exponent for histories by moments, against slow twins."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

import pa_engine as pa
from pa_engine.models.ladder import following
from pa_engine.models.ladder.cells import MOST_CHANGES, cell_mask
from pa_engine.models.ladder.exponent_by_cells import fit_power
from pa_engine.models.ladder.following import follow_moments
from pa_engine.models.ladder.growth_by_moments import grow_by_moments
from pa_engine.models.ladder.recording import ROWS_A_CHOICE
from pa_engine.models.ladder.rungs import RUNGS
from pa_engine.models.ladder.timeline import FINE_AGE_LIMITS, TICKS, Timeline, tick_of
from pa_engine.models.linear.replay import replay_schedule
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, Schedule
from pa_engine.models.linear.simulate_edges import generator, stream_key
from pa_engine.network import whole
from pa_engine.stats import BLOCKS
from tests.ladder import twins

TRAITS = ("degree", "own", "other", "age")
FIVE = pa.Parameters(alpha=0.08, beta=0.8, gamma=0.06, xi=0.03, rho=0.03, delta_in=0.8, delta_out=2)


def coarse(network, size):
    return replace(network, times=np.arange(network.edges) // size, order="time", ties="shuffled", by_moments=True)


def dated_nodes(network):
    """Some nodes are older than their first edge, and the last three have none."""
    births = np.append(np.where(np.arange(network.nodes) % 3, np.nan, np.arange(network.nodes) / 4 - 2), [1, 5, 9])
    return replace(network, times=network.times.astype(float), births=births)


def two_mode(repeats):
    shares = {"alpha": 0.2, "beta": 0.6, "gamma": 0.2}
    return pa.simulate(pa.TwoModeParameters(**shares, delta_in=1, delta_out=2, repeats=repeats), 240, 1)


NETWORKS = {
    "coarse": lambda: coarse(pa.simulate(FIVE, 240, 1), 7),
    "dated nodes": lambda: dated_nodes(coarse(pa.simulate(FIVE, 240, 1), 7)),
    "citation": lambda: pa.simulate(pa.CitationParameters(references=3), 240, 1),
    "undirected": lambda: pa.simulate(pa.UndirectedParameters(edges_per_node=2, between_old=0.3), 240, 1),
    "two-mode": lambda: two_mode(repeats=True),
    "two-mode, no repeats": lambda: coarse(two_mode(repeats=False), 3),
}


def some_weights(cells):
    return np.exp(3 * np.sin(cells * 1.7))


@pytest.mark.parametrize("name", NETWORKS)
def test_transitions_give_the_exact_likelihood_and_expected_counts(name):
    network = NETWORKS[name]()
    tick = tick_of(network, network.edges)
    for side in network.sides:
        full, other = (follow_moments(Timeline.of(network, tick), side, TRAITS, whole(network)) for _ in range(2))
        offers = list(twins.offers(network, side, tick))
        assert len(offers) > 100
        for traits, moves in ((TRAITS, full), (("degree", "age"), other.give_way_to(["degree", "age"]))):
            place = {cell: index for index, cell in enumerate(moves.cells) if index}
            chosen, exposed, total = np.zeros(len(moves.cells)), np.zeros(len(moves.cells)), 0.0
            for cells, _, pick in offers:
                cells = cells & cell_mask(traits)
                weights, places = some_weights(cells), [place[cell] for cell in cells]
                chosen[places[pick]] += 1
                np.add.at(exposed, places, 1 / weights.sum())
                total += np.log(weights[pick] / weights.sum())
            weights = some_weights(moves.cells)
            assert moves.chosen(BLOCKS).sum(axis=0).tolist() == chosen.tolist()
            assert moves.exposures(weights, BLOCKS).sum(axis=0) == pytest.approx(exposed, abs=1e-9)
            assert moves.log_likelihoods(weights).sum() == pytest.approx(total)


def waves(network, name):
    weights = {}
    for shift, side in enumerate(network.sides):
        factors = RUNGS[name].of_kind(network.kind).factors(side)
        tables = [lambda *bins, k=k: np.sin(k + sum(bins)) for k in range(shift, shift + len(factors))]
        weights[side] = twins.weights_with(factors, tables)
    return weights


@pytest.mark.parametrize("name", NETWORKS)
def test_the_simulator_draws_the_same_edges_as_its_twin(name):
    network = NETWORKS[name]()
    schedule, tick = replay_schedule(network, pa.Period(30, 230)), tick_of(network, 230)
    weights = waves(network, "lifecycle")
    fast = grow_by_moments(schedule, weights, tick, generator(4))
    slow = twins.grow_by_moments(schedule, weights, tick, stream_key(generator(4)))
    assert {side: ends.tolist() for side, ends in fast.items()} == {side: ends.tolist() for side, ends in slow.items()}


@pytest.mark.parametrize("aged", [False, True])
def test_the_exponent_maximises_the_plain_likelihood(aged):
    network = pa.simulate(pa.CitationParameters(delta_in=3, references=4, half_life=25 if aged else None), 600, 2)
    tick = tick_of(network, network.edges)
    offers = [
        (degrees, (cells & 31) * aged, pick) for cells, degrees, pick in twins.offers(network, "in", tick, fine=True)
    ]
    degrees, ages = (np.concatenate([offer[part] for offer in offers]) for part in range(2))
    starts = np.cumsum([0, *(len(offer[0]) for offer in offers[:-1])])
    picks, ages = starts + [offer[2] for offer in offers], np.unique(ages, return_inverse=True)[1]

    def loss(point):
        weights = (np.arange(degrees.max() + 1) ** point[0] + point[1])[degrees] * np.exp(point[2:])[ages]
        return np.log(np.add.reduceat(weights, starts) / weights[picks]).sum() + (np.diff(point[2:]) ** 2).sum() / 2

    size = 1 + ages.max()
    assert size <= 1 + len(FINE_AGE_LIMITS)
    best = minimize(loss, [1, 1, *[0] * size], bounds=[(0.1, 2), (0.01, 50), *[(None, None)] * size]).x
    moves = follow_moments(Timeline.of(network, tick), "in", ["degree", "age"][: 1 + aged], whole(network), fine=True)
    assert fit_power(moves, 0).exponent.theta.value == pytest.approx(best[0], abs=0.01)


def test_scoring_a_sample_of_the_choices_leaves_the_exponent_where_it_was(monkeypatch):
    parameters = pa.TwoModeParameters(alpha=0.01, beta=0.98, gamma=0.01, delta_in=3, delta_out=30, repeats=False)
    network = pa.simulate(parameters, 40_000, 1)
    monkeypatch.setattr(following, "_PARTNERS", 400_000)
    timeline = Timeline.of(network, 1.0)
    sampled, careless = (
        follow_moments(replace(timeline, repeats=repeats), "in", ["degree"], whole(network), fine=True)
        for repeats in (False, True)
    )
    assert sampled.chosen(BLOCKS).sum() < 0.7 * careless.chosen(BLOCKS).sum()
    assert 1 in fit_power(sampled, 1).exponent.theta
    assert fit_power(careless, 1).exponent.theta.high < 0.95


@pytest.mark.parametrize("seed", range(4))
def test_rounding_in_the_tree_lets_no_node_be_drawn_from_outside_the_pool(seed):
    # Node 0 has every other for a partner and then chooses again, while the weights span more than a float's digits.
    nodes = 30
    sources = np.zeros(2 * nodes, np.int32)
    targets = np.append(np.arange(1, nodes), np.full(nodes + 1, DRAWN)).astype(np.int32)
    joins = np.append(np.arange(nodes), [NEVER] * 3).astype(np.int32)
    times = np.arange(2.0 * nodes)
    schedule = Schedule(sources, targets, {"in": joins}, False, times, np.arange(nodes + 3.0))
    logs = np.random.default_rng(seed).uniform(-40, 40, 16)
    weights = twins.weights_with((("degree",), ("age",)), [lambda degree: 0.0 * degree, lambda age: logs[age]])
    assert grow_by_moments(schedule, {"in": weights}, 2 * nodes / TICKS, generator(seed))["in"].max() < nodes


@pytest.mark.parametrize("name", ["steps", *NETWORKS])
def test_the_least_room_for_entries_gives_the_same_likelihood(name, monkeypatch):
    network = NETWORKS.get(name, lambda: pa.simulate(FIVE, 240, 1))()

    def scores():
        moves = following.follow(network, network.sides[0], TRAITS, pa.Period(31, 229), tick_of(network, 229))
        return moves.log_likelihoods(some_weights(moves.cells))

    roomy = scores()
    monkeypatch.setattr(following, "_ROWS", MOST_CHANGES + 2 * ROWS_A_CHOICE if name == "steps" else 0)
    assert scores() == pytest.approx(roomy)
