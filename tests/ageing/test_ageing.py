"""The citation model's ageing curve, δ under it, and coarse dates."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import pa_engine as pa
from pa_engine.models import choices_of
from pa_engine.models.ageing.clock import Clock
from tests.linear import twins
from verification import simulators


def halving(age):
    """In each tenth of the history."""
    return 0.5 ** (age / 0.1)


def citations(edges, periods=None, seed=0, **options):
    rows = simulators.citations(edges, seed, **{"delta": 5, "references": 5, "appeal": halving} | options)
    return pa.read(simulators.as_published(rows, periods, seed, either_way=False), kind="citation")


@pytest.mark.parametrize("periods", [None, 12])
def test_the_means_under_the_curve_match_the_twin(periods):
    network = citations(700, periods)
    ageing, choices, clock = pa.fit(network).ageing, choices_of(network, "in"), Clock.of(network)

    appeal = ageing.appeal[np.searchsorted(ageing.limits, clock.now[:, None] - clock.born, side="right")]
    expected, slots = twins.choices(network, "in", choices.order, appeal), choices.slots(0, network.edges)
    assert len(slots) > 300
    assert choices.means(slots) == pytest.approx([expected[slot][1] for slot in slots], rel=1e-5)


def test_the_fit_and_its_interval_are_those_of_the_whole_likelihood():
    network = citations(1_200, references=1, delta=1)
    fitted, clock, slots = pa.fit(network), Clock.of(network), choices_of(network, "in").slots(0, network.edges)
    limits, degrees = fitted.ageing.limits, np.zeros(network.nodes)
    nodes, sums, chosen = np.zeros((len(slots), len(limits) + 1)), np.zeros((len(slots), len(limits) + 1)), []
    for row, edge in enumerate(slots):
        ages, degrees = clock.now[edge] - clock.born, np.bincount(network.targets[:edge], minlength=network.nodes)
        bins = np.searchsorted(limits, ages, side="right")
        np.add.at(nodes[row], bins[ages > 0], 1)
        np.add.at(sums[row], bins[ages > 0], degrees[ages > 0])
        chosen.append((bins[network.targets[edge]], degrees[network.targets[edge]]))
    bins, degrees = np.array(chosen).T

    def profile(delta):
        def loss(logs):
            weights = (sums + delta * nodes) * np.exp(logs)
            totals = weights.sum(axis=1)
            slope = (weights / totals[:, None]).sum(axis=0) - np.bincount(bins, minlength=len(logs))
            return np.log(totals / (degrees + delta)).sum() - logs[bins].sum(), slope

        return minimize(loss, np.log(fitted.ageing.appeal), jac=True).fun

    estimate = fitted["delta_in"]
    best = profile(estimate.value)
    assert best < min(profile(0.99 * estimate.value), profile(1.01 * estimate.value))
    for limit in (estimate.model_low, estimate.model_high):
        assert 2 * (profile(limit) - best) == pytest.approx(1.96**2, rel=0.1)


def test_ageing_does_not_hide_linear_attachment():
    fitted = pa.fit(citations(30_000))
    ageing, curve = fitted.ageing, fitted.ageing.curve
    assert 5 in fitted["delta_in"]
    assert fitted["delta_in"].high < 6 < 20 < ageing.without.low
    assert ageing.uncorrected is None
    assert ageing.half_life.low > 400
    assert 600 in ageing.half_life
    truth = halving((curve["age"] - curve["age"][curve["appeal"] == 1].iloc[0]) / 6_000)
    assert truth.between(curve["low"], curve["high"]).mean() > 0.8


def test_lists_of_varied_length_are_no_broadcasts_and_no_ageing():
    parameters = pa.CitationParameters(delta_in=5, references=20, varied=True)
    analysis = pa.analyze(pa.simulate(parameters, 60_000, seed=1).to_frame().copy(), runs=0)
    fitted = analysis.subject.mle
    assert (fitted.kind, analysis.reduced, analysis.subject.change_points) == ("citation", None, {"in": []})
    assert 5 in fitted["delta_in"]
    assert not fitted.ageing.half_life.known


@pytest.mark.parametrize("periods", [10, 30])
def test_the_bias_of_coarse_dates_is_removed(periods):
    fitted = pa.fit(citations(30_000, periods))
    assert fitted.ageing.uncorrected.value > 1.08 * fitted["delta_in"].value
    assert fitted["delta_in"].value == pytest.approx(5, rel=0.15)
    assert periods / 10 in fitted.ageing.half_life
    assert 5 in fitted["delta_in"]


def test_appeal_that_falls_to_a_quarter_in_one_period_is_not_overcorrected():
    fitted = pa.fit(citations(20_000, 10, appeal=lambda age: halving(2 * age)))
    assert fitted.ageing.uncorrected.value > 10
    assert fitted["delta_in"].value == pytest.approx(5, rel=0.15)


def test_neither_the_seed_nor_the_order_of_the_rows_moves_the_correction():
    frame = citations(4_000, 10).to_frame()
    one = pa.analyze(pa.read(frame, kind="citation"), runs=0, seed=1).full.mle
    other = pa.analyze(pa.read(frame.sample(frac=1, random_state=0), kind="citation"), runs=3, seed=2).full.mle
    assert one.ageing.uncorrected is not None
    assert one.estimates == other.estimates


def test_a_period_owes_nothing_to_later_edges():
    network = citations(6_000)
    stop = int(network.moments[800])
    earlier = pa.fit(network.select(np.arange(network.edges) < stop))
    assert pa.fit(network, pa.Period(0, stop))["delta_in"].value == pytest.approx(earlier["delta_in"].value, rel=1e-3)


def test_ages_are_in_days_where_there_are_dates():
    frame = citations(6_000).to_frame()
    dated = frame.assign(time=pd.Timestamp("1700-01-01") + pd.to_timedelta(frame["time"] * 2, "D"))
    plain, days = (pa.fit(pa.read(each, kind="citation")).ageing for each in (frame, dated))
    assert (plain.unit, days.unit) == ("time", "days")
    assert days.half_life.value == pytest.approx(2 * plain.half_life.value)
