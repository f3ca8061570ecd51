"""The list of moves, the simulator and the exponent's likelihood, against their slow twins."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from pa_engine.models.history import history_of
from pa_engine.models.ladder import cells
from pa_engine.models.ladder.exponent import fit_exponent
from pa_engine.models.ladder.following import follow
from pa_engine.models.ladder.growth import grow
from pa_engine.models.ladder.likelihood import fit_weights
from pa_engine.models.ladder.recording import Census
from pa_engine.models.ladder.rungs import RUNGS
from pa_engine.models.ladder.transitions import TRAINING_BLOCKS, piece_bounds
from pa_engine.models.ladder.tree import bounds_of
from pa_engine.models.linear.parameters import BETA, XI, Parameters
from pa_engine.models.linear.simulate_edges import generator, simulate
from pa_engine.network import Network
from pa_engine.network.kinds import SIDES
from pa_engine.network.numbering import number_by_appearance
from pa_engine.network.period import whole
from pa_engine.stats.block_variance import BLOCKS
from tests.ladder import twins

FIVE = Parameters(alpha=0.08, beta=0.8, gamma=0.06, xi=0.03, rho=0.03, delta_in=0.8, delta_out=2)
TRAITS = ("degree", "own", "other", "age")


def some_weights(cell_codes):
    return np.exp(3 * np.sin(cell_codes * 1.7))


def check_moves(network, side, traits):
    moves, mask = follow(network, side, traits, whole(network)), cells.cell_mask(traits)
    place = {cell: index for index, cell in enumerate(moves.cells) if index}
    chosen, exposed, held_out = np.zeros(len(moves.cells)), np.zeros(len(moves.cells)), 0.0
    for edge, codes, node in twins.choices(network, side):
        weights, places = some_weights(codes & mask), [place[cell] for cell in codes & mask]
        chosen[places[node]] += 1
        np.add.at(exposed, places, 1 / weights.sum())
        if edge >= network.edges * 4 // 5:
            held_out += np.log(weights[node] / weights.sum())
    weights = some_weights(moves.cells)
    assert moves.chosen(BLOCKS).sum(axis=0).tolist() == chosen.tolist()
    assert moves.exposures(weights, BLOCKS).sum(axis=0) == pytest.approx(exposed, abs=1e-9)
    assert moves.log_likelihoods(weights, TRAINING_BLOCKS).sum() == pytest.approx(held_out, abs=1e-9)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("traits", [TRAITS, ("degree",), ("degree", "other"), ("degree", "age")])
def test_moves_give_the_exact_likelihood_and_expected_counts(side, traits):
    check_moves(simulate(FIVE, 330, seed=1), side, traits)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=90))
def test_moves_are_exact_for_any_edges(edges):
    sources, targets, _ = number_by_appearance(*np.array(edges, np.int32).T.copy(), 8)
    for side in SIDES:
        check_moves(Network(sources, targets), side, TRAITS)


def test_cells_are_right_after_long_lags():
    network = simulate(Parameters(alpha=0.002, beta=0.996, gamma=0.002, delta_in=0.3, delta_out=0.3), 70_000, 2)
    ends = {side: network.ends(side) for side in SIDES}
    moves = follow(network, "in", TRAITS, whole(network))
    counted = dict(zip(*np.unique(twins.cells_before(ends, network.edges, "in"), return_counts=True), strict=True))
    assert {cell: held for cell, held in zip(moves.cells, moves.pieces[-1].after, strict=True) if held > 0} == counted
    assert cells.bins_of(moves.cells, "age").max() == 6


def test_a_narrowed_list_gives_what_following_those_traits_does():
    network = simulate(FIVE, 3_000, seed=2)
    narrowed = follow(network, "out", TRAITS, whole(network)).give_way_to(["degree", "age"])
    followed = follow(network, "out", ["degree", "age"], whole(network))
    assert narrowed.cells.tolist() == followed.cells.tolist()
    weights = some_weights(followed.cells)
    assert narrowed.exposures(weights, BLOCKS) == pytest.approx(followed.exposures(weights, BLOCKS), abs=1e-9)


def test_a_long_stretch_without_a_move_loses_no_choice():
    network = Network(np.zeros(3_000_000, np.int32), np.zeros(3_000_000, np.int32))
    listed, other = (follow(network, "in", ["degree"], whole(network)) for _ in range(2))
    for moves in (listed, other.give_way_to([])):
        assert moves.exposures(np.ones(len(moves.cells)), BLOCKS).sum() == pytest.approx(2_999_999, abs=1e-3)


def test_transitions_of_more_sorts_than_two_bytes_can_number_are_packed_whole():
    left, entered = np.random.default_rng(1).integers(0, 400, (2, 200_000))
    census = Census(400)
    chunks = census.pack(np.append(left << 32 | entered, [0, 0, 0]), len(left))
    seen, (held, chosen) = census.cells, census.counts()
    assert len(chunks) > 1
    assert all(len(chunk.codes) % 4 == 0 for chunk in chunks)
    assert np.array_equal(seen[np.concatenate([chunk.table[chunk.codes, :2] for chunk in chunks]).T], [left, entered])
    assert np.array_equal(held[1:], (np.bincount(entered) - np.bincount(left))[seen[1:]])
    assert np.array_equal(chosen[1:], np.bincount(left[left == entered], minlength=400)[seen[1:]])


def test_the_cells_that_can_occur_fit_in_sixteen_bits():
    clocks = [*range(len(cells.LAGS)), cells.NEVER]
    possible = {
        (max(age - 3, 0), own, other)
        for age, own, other in product(range(len(cells.LAGS)), clocks, clocks)
        if all(since <= age or since == cells.NEVER for since in (own, other))
    }
    assert len(possible) * len(cells.DEGREE_FIRSTS) < 2**16


@settings(max_examples=50)
@given(st.lists(st.floats(1e-30, 1e30), min_size=1))
def test_a_bound_is_at_most_a_quarter_above_its_weight_and_exact_in_four_bytes(weights):
    weights = np.array([0, *weights])
    bounds = bounds_of(weights)
    assert ((weights <= bounds) & (bounds <= 1.25 * weights)).all()
    assert (bounds.astype(np.float32) == bounds).all()


def test_simulated_choices_follow_the_weights_and_not_their_bounds():
    # Degree 1 weighs 1.01 and degree 0 weighs 1, but their bounds are 1.25 and 1.
    weights = twins.weights_with((("degree",),), [lambda degree: np.log(1.01) * (degree > 0)], delta=np.inf)
    pairs = 2_000
    scenarios = np.array([XI] * pairs + [BETA] * 400, np.uint8)
    first = {"in": np.arange(pairs) * 2 + 1, "out": np.arange(pairs) * 2}
    runs = [grow(scenarios, dict.fromkeys(SIDES, weights), generator(seed), first) for seed in range(25)]
    assert np.mean([run["in"][pairs:] % 2 for run in runs]) == pytest.approx(0.5025, abs=0.015)


@pytest.mark.parametrize("name", ["free", "recency", "lifecycle"])
def test_the_simulator_draws_the_same_edges_as_its_twin(name):
    scenarios = history_of(simulate(FIVE, 300, seed=3)).scenarios
    weights = {}
    for shift, side in enumerate(SIDES):
        factors = RUNGS[name].factors(side)
        tables = [lambda *bins, k=k: np.sin(k + sum(bins)) for k in range(shift, shift + len(factors))]
        weights[side] = twins.weights_with(factors, tables)
    fast, slow = (
        grow(scenarios, weights, generator(4), twins.first_edge(scenarios)),
        twins.grow(scenarios, weights, generator(4)),
    )
    assert all(fast[side].tolist() == slow[side].tolist() for side in SIDES)


@pytest.mark.parametrize("name", ["free", "recency", "lifecycle"])
def test_the_fit_is_the_maximum_of_the_penalised_likelihood(name):
    network, factors = simulate(FIVE, 300, seed=5), RUNGS[name].recipients
    fitted = fit_weights(follow(network, "in", TRAITS, whole(network)), factors, 0.8, BLOCKS).weights
    steps = [(fitted.base(codes), fitted.entries(codes), node) for _, codes, node in twins.choices(network, "in")]
    prior = fitted.prior()

    def loss(logs):
        value, slope = logs @ (prior @ logs) / 2, prior @ logs
        for base, entries, node in steps:
            chances = base * np.exp(logs[entries].sum(axis=1))
            chances /= chances.sum()
            value -= np.log(chances[node])
            chances[node] -= 1
            np.add.at(slope, entries, chances[:, None])
        return value, slope

    best = minimize(loss, np.zeros(len(fitted.logs)), jac=True, method="L-BFGS-B")
    assert loss(fitted.logs)[0] == pytest.approx(best.fun, abs=0.02)
    assert loss(0 * fitted.logs)[0] > best.fun + 1


def test_a_fit_from_the_exposures_of_another_model_ends_where_a_fresh_one_does():
    network = simulate(FIVE, 5_000, seed=6)
    moves, factors = follow(network, "in", TRAITS, whole(network)), RUNGS["lifecycle"].recipients
    other = fit_weights(moves, RUNGS["free"].recipients, 30.0, TRAINING_BLOCKS)
    fresh, eased = fit_weights(moves, factors, 0.8), fit_weights(moves, factors, 0.8, exposures=other.exposures)
    assert eased.weights.logs == pytest.approx(fresh.weights.logs, abs=0.05)


@pytest.mark.parametrize("name", ["free", "recency", "lifecycle"])
def test_the_held_out_edges_do_not_inform_the_fit(name):
    network = simulate(FIVE, 5_000, seed=6)
    targets = network.targets.copy()
    late = np.arange(network.edges) >= piece_bounds(whole(network))[TRAINING_BLOCKS]
    targets[late & (history_of(network).degrees["in"] >= 0)] = 7
    first, second = (
        fit_weights(follow(each, "in", TRAITS, whole(each)), RUNGS[name].recipients, 0.8, TRAINING_BLOCKS).weights
        for each in (network, Network(network.sources, targets))
    )
    assert first.logs == pytest.approx(second.logs, abs=1e-6)


@pytest.mark.parametrize("side", SIDES)
def test_the_exponent_maximises_the_plain_likelihood(side):
    network = simulate(FIVE, 1_200, seed=7)
    ends, nodes = network.ends(side), history_of(network).nodes
    steps = [(np.bincount(ends[:e], minlength=nodes[e]), ends[e]) for e in range(1_200) if ends[e] < nodes[e]]

    def loss(point):
        weights = np.arange(1_200) ** point[0] + point[1]
        return -sum(np.log(weights[degrees[node]] / weights[degrees].sum()) for degrees, node in steps)

    best = minimize(loss, [1, 1], bounds=[(0.1, 2), (0.01, 50)], tol=1e-12).x
    fitted = fit_exponent(network, side, whole(network), 1.0)
    assert (fitted.theta.value, fitted.delta) == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("log", [-np.inf, np.nan])
def test_a_simulation_ends_even_if_no_proposal_can_stand(log):
    weights = twins.weights_with((("degree",),), [lambda degree: np.full(degree.shape, log)])
    scenarios = np.array([XI, BETA, BETA], np.uint8)
    ends = grow(scenarios, dict.fromkeys(SIDES, weights), generator(1), twins.first_edge(scenarios))
    assert all(set(ends[side]) <= {0, 1} for side in SIDES)
