from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.models import degree_tables, generator
from pa_engine.models.linear.model import LinearModel
from pa_engine.models.protocol import Start
from pa_engine.network import Period, whole
from tests.networks import TEXTBOOK
from verification.kinds import CASES as CASES_OF_SUITE

RATINGS = pa.TwoModeParameters(alpha=0.1, beta=0.7, gamma=0.15, xi=0.05, delta_in=0.5, delta_out=2, repeats=False)
MODELS = {
    "citation": pa.CitationParameters(delta_in=2, references=5, varied=True, half_life=150),
    "undirected": pa.UndirectedParameters(between_old=0.2),
    "two-mode": RATINGS,
    "directed": TEXTBOOK,
}


def in_periods(network, periods):
    steps = network.times_at(np.arange(network.edges))
    return replace(network, times=steps * periods // (steps[-1] + 1), order="time", ties="shuffled", by_moments=True)


def grown(kind, periods):
    network = pa.simulate(MODELS[kind], 4000, seed=1)
    return in_periods(network, periods) if periods else network


CASES = [(kind, periods) for kind in MODELS for periods in (None, 8) if periods or kind != "directed"]


@pytest.mark.parametrize(("kind", "periods"), CASES)
def test_a_replay_changes_only_the_choices_of_the_period(kind, periods):
    network = grown(kind, periods)
    bounds = np.arange(4001) if network.moments is None else network.moments
    period = Period(*bounds[np.searchsorted(bounds, [1500, 3000])].tolist())
    start = Start.of(network, period)
    ends = LinearModel.fit(network, period).simulate(start, generator(1))
    first_seen = np.full(network.nodes, np.iinfo(np.int64).max)
    np.minimum.at(first_seen, network.ends("all"), np.repeat(network.times, 2))
    for side, simulated in ends.items():
        observed, times = network.ends(side)[: period.stop], network.times[: period.stop]
        changed = np.flatnonzero(simulated != observed)
        assert (len(changed) > 200) == (kind != "citation" or side == "in")
        assert (changed >= period.start).all()
        assert (first_seen[observed[changed]] < times[changed]).all()
        assert (first_seen[simulated[changed]] < times[changed]).all()
    if kind != "directed":
        assert (
            len({frozenset(pair) for pair in zip(*(each.tolist() for each in ends.values()), strict=True)})
            == period.stop
        )
    copy, observed = start.network(ends), degree_tables(network, period.stop)
    assert (copy.kind, copy.times.tolist()) == (kind, network.times[: period.stop].tolist())
    for side, table in start.tables(ends).items():
        assert (table.nodes, table.edges) == (observed[side].nodes, observed[side].edges)
        assert np.array_equal(table.counts, degree_tables(copy, copy.edges)[side].counts)


@pytest.mark.parametrize(("kind", "periods"), CASES)
def test_every_kind_is_analysed_and_its_own_model_fits(kind, periods):
    results = pa.analyze(grown(kind, periods), runs=39).to_dict()["full"]
    for side, tested in results["goodness"].items():
        assert tested["misfit"] < 0.08
        assert 0.3 < tested["drawn"] <= 1
        implied, truth = results["tails"][side]["implied_exponent"], MODELS[kind].tail_exponent(side)
        assert implied is None if kind == "citation" else implied == pytest.approx(truth, rel=0.15)


def test_barabasi_and_alberts_own_networks_are_not_rejected():
    networks = (pa.simulate(pa.UndirectedParameters(), 3000, seed) for seed in range(20))
    envelopes = [pa.envelope(network, runs=39) for network in networks]
    assert sum(envelope.rejected for envelope in envelopes) <= 2
    assert envelopes[0].drawn == pytest.approx(0.5, abs=0.02)


def test_papers_that_age_within_their_dates_are_not_rejected():
    case = CASES_OF_SUITE["ageing as a power, δ = 1"]
    envelopes = [pa.envelope(case.network(case.simulate(8000, seed), 10, seed), 39) for seed in range(6)]
    assert not any(envelope.rejected for envelope in envelopes)
    assert envelopes[0].drawn == pytest.approx(1, abs=0.01)


def test_a_later_period_of_papers_that_age_within_their_dates_is_not_rejected():
    case = CASES_OF_SUITE["ageing as a power, δ = 1"]
    networks = [case.network(case.simulate(8000, seed), 10, seed) for seed in range(6)]
    envelopes = [pa.envelope(network, 39, since=np.unique(network.times)[2]) for network in networks]
    assert sum(envelope.rejected for envelope in envelopes) <= 1
    fitted, degrees = envelopes[0].fit, networks[0].degrees("in")
    assert fitted.ageing.exact.simulate_degrees(1.0, 0, generator(0)).sum() == pytest.approx(degrees.sum(), abs=20)


def test_choices_that_favour_the_middle_are_rejected():
    """Each node joins the three before it, so that all degrees are 6."""
    edges = [(node, node - back, node) for node in range(3, 1000) for back in (1, 2, 3)]
    network = pa.read(edges, kind="undirected")
    assert pa.envelope(network, runs=39).rejected


def test_dated_papers_that_no_one_cites_can_be_cited_in_a_replay():
    network = pa.simulate(pa.CitationParameters(delta_in=5, references=3), 3000, seed=1)
    births = np.concatenate([np.asarray(network.labels, float), np.zeros(200)])
    network = replace(network, labels=None, births=births)
    start = Start.of(network, whole(network))
    ends = LinearModel.fit(network, whole(network)).simulate(start, generator(1))
    assert (ends["in"] >= network.nodes - 200).any()
    assert start.network(ends).nodes == start.tables(ends)["in"].nodes == network.nodes


def test_a_replay_does_not_depend_on_the_executor():
    network = grown("two-mode", None)
    with ThreadPoolExecutor(1) as executor:
        assert pa.envelope(network, 39, 3, executor).summary.equals(pa.envelope(network, 39, 3).summary)


def test_a_tree_has_its_in_exponent_and_its_test():
    tree = pa.simulate(pa.Parameters(alpha=1, beta=0, gamma=0, delta_in=1, delta_out=1), 20_000, seed=1)
    results = pa.analyze(tree, runs=39).to_dict()["full"]
    assert results["tails"]["in"]["implied_exponent"] == pytest.approx(3, abs=0.1)
    assert results["tails"]["out"]["implied_exponent"] is None
    assert results["goodness"]["in"]["misfit"] < 0.05
