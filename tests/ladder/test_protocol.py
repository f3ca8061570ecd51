"""Every model is fitted to a period, scores a range of edges, and simulates from a start."""

import numpy as np
import pytest
from scipy.optimize import minimize

import pa_engine as pa
from pa_engine.models.history import history_of
from pa_engine.models.ladder import following
from pa_engine.models.ladder.binned import BinnedModel
from pa_engine.models.ladder.exponent import fit_exponent
from pa_engine.models.ladder.fitting import fit_ladder
from pa_engine.models.ladder.rungs import RUNGS
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.protocol import Start
from tests.ladder import twins

FIVE = pa.Parameters(alpha=0.1, beta=0.6, gamma=0.1, xi=0.1, rho=0.1, delta_in=0.8, delta_out=3)
NETWORK, PERIOD = pa.simulate(FIVE, 3_000, seed=1), pa.Period(1_000, 2_500)
MODELS = [(LinearModel, "mle"), (LinearModel, "snapshot"), *((BinnedModel, r) for r in RUNGS.values() if r.binned)]


@pytest.mark.parametrize(("kind", "variant"), MODELS)
def test_a_score_is_the_sum_of_the_logs_of_the_chances(kind, variant, monkeypatch):
    monkeypatch.setattr(following, "_EARLIER_PIECE", 40)
    network = NETWORK.select(np.arange(3_000) < 200)
    model = kind.fit(NETWORK, PERIOD, variant)
    for side in network.sides:
        total = 0.0
        for edge, cells, node in twins.choices(network, side):
            if kind is LinearModel:
                weights = np.bincount(network.ends(side)[:edge], minlength=len(cells)) + model.parameters.delta(side)
            else:
                weights = model.weights[side].of(cells)
            total += np.log(weights[node] / weights.sum()) * (90 <= edge < 170)
        assert model.score(network, side, pa.Period(90, 170)) == pytest.approx(total)


@pytest.mark.parametrize(("kind", "variant"), MODELS)
def test_a_simulation_goes_on_from_its_start(kind, variant):
    model, start = kind.fit(NETWORK, PERIOD, variant), Start.of(NETWORK, PERIOD)
    ends, tables = model.simulate(start, generator(1)), model.simulate_degrees(start, 1, 0)
    assert pa.Network(ends["out"], ends["in"]).edges == 2_500
    for side in NETWORK.sides:
        same = ends[side] == NETWORK.ends(side)[:2_500]
        assert same[:1_000].all()
        assert same[1_000:].mean() < 0.5
        assert tables[side].edges == 2_500


def test_the_ladder_of_a_period_sees_no_later_edge_and_matches_the_envelope():
    comparison = pa.compare_models(NETWORK, 10, 4, period=PERIOD)
    shorter = NETWORK.select(np.arange(3_000) < 2_500)
    assert comparison.to_dict() == pa.compare_models(shorter, 10, 4, period=PERIOD).to_dict()
    tested = pa.envelope(NETWORK, 10, 4, period=PERIOD)
    assert comparison.summary.loc["paper", "misfit"].tolist() == tested.summary["misfit"].tolist()
    assert comparison.ladder["in"].choices == np.count_nonzero(history_of(NETWORK).degrees["in"][1_000:2_500] >= 0)
    alone = BinnedModel.fit(NETWORK, PERIOD, RUNGS["recency"]).score(NETWORK, "in", PERIOD)
    assert comparison.ladder.models["recency"].score(NETWORK, "in", PERIOD) == pytest.approx(alone, abs=0.5)


def test_the_ladder_of_a_period_finds_that_periods_mechanism():
    early = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=np.inf, delta_out=1)
    network = pa.simulate_stretches([(early, 20_000), (FIVE, 30_000)], seed=2)
    late, whole = fit_ladder(network, pa.Period(20_000, 50_000))["in"], fit_ladder(network)["in"]
    assert 0.8 in late.delta
    assert 0.8 not in whole.delta
    assert 1 in late.exponent.theta
    assert max(gain.value for gain in late.gains.values()) < 0.02


def test_the_exponent_of_a_period_counts_the_earlier_degrees():
    ends, nodes = NETWORK.targets, history_of(NETWORK).nodes
    steps = [(np.bincount(ends[:e], minlength=nodes[e]), ends[e]) for e in range(*PERIOD) if ends[e] < nodes[e]]

    def loss(point):
        weights = np.arange(1_000) ** point[0] + point[1]
        return -sum(np.log(weights[degrees[node]] / weights[degrees].sum()) for degrees, node in steps)

    best = minimize(loss, [1, 1], bounds=[(0.1, 2), (0.01, 50)], tol=1e-12).x
    fitted = fit_exponent(NETWORK, "in", PERIOD, 1.0)
    assert (fitted.theta.value, fitted.delta) == pytest.approx(best, rel=1e-3)


def test_a_short_period_is_refused():
    with pytest.raises(pa.InputError, match="this period has 50"):
        pa.compare_models(NETWORK, period=pa.Period(100, 150))
