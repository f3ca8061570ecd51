import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.models.ageing.clock import Clock
from pa_engine.models.history import history_of
from pa_engine.models.moments import choosers_of
from pa_engine.models.nodes.exposure import SideLog
from verification import nodes as verification
from verification.checks import missed

MODELS = {
    "directed": pa.Parameters(alpha=0.2, beta=0.5, gamma=0.1, xi=0.1, rho=0.1, delta_in=1, delta_out=1),
    "citation": pa.CitationParameters(references=3, varied=True),
    "undirected": pa.UndirectedParameters(delta=-1, between_old=0.2),
    "two-mode": pa.TwoModeParameters(alpha=0.2, beta=0.6, gamma=0.2, delta_in=2, delta_out=1),
}
WITHOUT_REPEATS = pa.TwoModeParameters(alpha=0.1, beta=0.8, gamma=0.1, delta_in=2, delta_out=1, repeats=False)


def naive_exposure(network, side, first, fitness, floor, appeal=lambda place: 1):
    """By node, the sum over the choices of its weight without fitness, over the total weight."""
    ends, per_edge = network.ends(side), 2 if side == "all" else 1
    moments = np.arange(network.edges) if network.moments is None else network.moments
    expected, choosers, rules = np.zeros(network.nodes), choosers_of(network, side), history_of(network).sides[side]
    for place in range(first * per_edge, len(ends)):
        before = moments[moments <= place // per_edge][-1]
        earlier = (
            ends[:before] if network.kind == "two-mode" else [*network.sources[:before], *network.targets[:before]]
        )
        pool = np.isin(np.arange(network.nodes), earlier)
        if pool[ends[place]]:
            pool[choosers[place]] &= not rules.no_loops
            pool[ends[:place][choosers[:place] == choosers[place]]] &= not rules.no_repeats
            weights = pool * (0.3 * np.maximum(np.bincount(ends[:place], minlength=network.nodes) - floor, 0) + 0.7)
            weights *= appeal(place)
            expected += weights / (weights @ fitness)
    return expected


@pytest.mark.parametrize("first", [0, 120])
@pytest.mark.parametrize(("kind", "model"), [*MODELS.items(), ("two-mode", WITHOUT_REPEATS)])
def test_exposures_match_a_naive_twin(kind, model, first):
    network = pa.read(pa.simulate(model, 300, seed=1).to_frame()[["source", "target"]], order="file", kind=kind)
    fitness = np.random.default_rng(0).gamma(2, size=network.nodes)
    for side in network.sides:
        log = SideLog.of(network, side, pa.Period(first, network.edges))
        exposure = log.expose(fitness, 0.3, 0.7)
        naive = naive_exposure(network, side, first, fitness, log.floor)
        # Within a batch a chooser's partners keep their share of the weight, which is exact only for one run.
        tolerance = 0.1 if history_of(network).no_repeats and kind != "citation" else 1e-6
        assert 0.3 * exposure.by_degree + 0.7 * exposure.by_presence == pytest.approx(naive, rel=tolerance)


@pytest.mark.parametrize("first", [0, 300])
def test_exposures_under_ageing_match_a_naive_twin(first):
    network = pa.simulate(pa.CitationParameters(references=3, varied=True, half_life=10), 600, seed=1)
    ageing, clock = pa.fit(network).ageing, Clock.of(network)
    fitness = np.random.default_rng(0).gamma(2, size=network.nodes)
    log = SideLog.of(network, "in", pa.Period(first, network.edges), ageing)

    def appeal(place):
        return ageing.appeal[np.searchsorted(ageing.limits, clock.now[place] - clock.born, side="right")]

    naive = naive_exposure(network, "in", first, fitness, log.floor, appeal)
    assert log.expose(fitness, 0.3, 0.7).expected(0.3, 0.7) == pytest.approx(naive, rel=1e-4, abs=1e-6)


def test_the_fitness_of_pafits_network_is_found(real_data):
    fitted = pa.fit_fitness(real_data / "kinds/pafit_fitness.csv.gz")
    truth = pd.read_csv(real_data / "kinds/pafit_fitness_truth.csv", dtype={"node": str})
    nodes = fitted.nodes.merge(truth.rename(columns={"fitness": "truth"}), on="node")
    often = nodes[nodes["chosen"] >= 5]
    assert nodes["fitness"].corr(nodes["truth"]) > 0.28
    assert often["fitness"].corr(often["truth"]) > 0.88 - 0.04
    assert nodes["truth"].between(nodes["low"], nodes["high"]).mean() > 0.9
    assert 5**-0.5 in fitted.spread


def test_intervals_cover_and_a_planted_node_stands_out():
    assert missed(verification.coverage(2, 1, 3)) == {}
    assert missed(verification.planted(5)) == {}
    assert missed(verification.coverage(5, 5, 1, make=verification.cite)) == {}
    assert missed(verification.planted(2, make=verification.cite, node=1_760)) == {}


def test_ageing_is_no_fitness_even_where_dates_are_coarser_than_the_half_life():
    fast = pa.simulate(pa.CitationParameters(delta_in=1, references=10, varied=True, half_life=50), 20_000, seed=0)
    for network in (pa.example("citations"), verification.in_periods(fast, 10)):
        fitted = pa.fit_fitness(network)
        assert (fitted.aged, fitted.varies, fitted.nodes["stands_out"].sum()) == (True, False, 0)
    assert "in-degree and age would predict" in fitted.verdict


def test_where_many_papers_have_no_date_there_is_no_fitness():
    network = pa.simulate(pa.CitationParameters(delta_in=1, references=10), 8_000, seed=0)
    with pytest.raises(pa.InputError, match="no date of their own"):
        pa.fit_fitness(pa.read(network.to_frame().iloc[4_000:], kind="citation"))


@pytest.mark.parametrize(("repeats", "most"), [(1, 4), (5, 15)])
def test_a_fit_takes_few_passes(monkeypatch, repeats, most):
    passes, expose = [], SideLog.expose
    monkeypatch.setattr(SideLog, "expose", lambda *given, **named: passes.append(1) or expose(*given, **named))
    pa.fit_fitness(verification.grow(20_000, 0, repeats=repeats)[0])
    assert 1 <= len(passes) <= most


@pytest.mark.parametrize("name", verification.without_fitness())
def test_without_fitness_no_node_stands_out(name):
    fitted = pa.fit_fitness(verification.without_fitness()[name][0](0))
    assert not fitted.varies
    assert not fitted.nodes["stands_out"].any()
    assert (fitted.nodes["fitness"] == 1).all()
    assert fitted.nodes["expected"].sum() == pytest.approx(fitted.nodes["chosen"].sum(), rel=0.01)


def test_a_period_counts_only_its_own_choices():
    network = pa.example("textbook")
    nodes = pa.fit_fitness(network, "out", since=30_000, until=39_999).nodes
    known = 1 + np.maximum.accumulate(np.maximum(network.sources, network.targets))
    assert nodes["chosen"].sum() == np.count_nonzero(network.sources[30_000:40_000] < known[29_999:39_999])
    assert len(nodes) == known[39_999]


def test_what_has_no_fitness_gets_a_reason():
    with pytest.raises(pa.InputError, match="at least 100 choices"):
        pa.fit_fitness(pa.simulate(MODELS["directed"], 50, seed=1))
    with pytest.raises(pa.InputError, match="A citation network has no side"):
        pa.fit_fitness(pa.simulate(MODELS["citation"], 500, seed=1), "out")
