import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import pa_engine as pa
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, AgeSteps, Attachment, Schedule, draw_choices
from pa_engine.stats import DegreeTable

X = DRAWN
AGEING = AgeSteps(np.array([1.5, 2.5, math.inf]), np.array([1.0, 3.0, 0.2]))


def schedule(edges, joins, **more):
    sources, targets = np.array(edges, np.int32).T
    return Schedule(sources, targets, {side: np.array(each, np.int32) for side, each in joins.items()}, **more)


def naive_law(plan, rules):
    """The probability of every outcome of a schedule, straight from the definition."""
    undirected = "all" in rules

    def options(edges, end):
        step, given = len(edges), (plan.sources, plan.targets)[end][len(edges)]
        if given != DRAWN:
            return {int(given): 1.0}
        side = "all" if undirected else ("out", "in")[end]
        rule, weights = rules[side], {}
        for node in np.flatnonzero(plan.joins[side] <= step).tolist():
            degree = sum(edge.count(node) if undirected else edge[end] == node for edge in edges)
            weights[node] = 1.0 if math.isinf(rule.delta) else max(degree, rule.floor) + rule.delta
            if rule.ageing:
                age = plan.times[step] - plan.births[node]
                weights[node] *= rule.ageing.weights[np.searchsorted(rule.ageing.limits, age, side="right")]
        return {node: max(weight, 1e-30) for node, weight in weights.items()}

    def is_new(edges, pair):
        return pair[0] != pair[1] and pair not in edges and not (undirected and pair[::-1] in edges)

    law = {(): 1.0}
    for _ in plan.sources:
        longer = {}
        for edges, chance in law.items():
            both = itertools.product(options(edges, 0).items(), options(edges, 1).items())
            pairs = {(s, t): a * b for (s, a), (t, b) in both if plan.repeats or is_new(edges, (s, t))}
            longer |= {(*edges, pair): chance * weight / sum(pairs.values()) for pair, weight in pairs.items()}
        law = {edges: chance for edges, chance in longer.items() if chance > 1e-12}
    return law


CITING = [(1, 0), (2, X), (3, X), (3, X), (4, X), (4, X)]
PAPERS = {"times": np.array([1.0, 2, 3, 3, 4, 4]), "births": np.arange(5.0), "repeats": False}
TIES = [(0, 1), (1, 2), (3, X), (4, X), (4, X), (X, X)]
CASES = {
    "citations": (schedule(CITING, {"in": [0, 1, 2, 4, 6]}, **PAPERS), {"in": Attachment(0.5)}),
    "no weight left": (schedule(CITING, {"in": [0, 1, 2, 4, 6]}, **PAPERS), {"in": Attachment(0)}),
    "ageing": (schedule(CITING, {"in": [0, 1, 2, 4, 6]}, **PAPERS), {"in": Attachment(0.5, 0, AGEING)}),
    "ageing alone": (schedule(CITING, {"in": [0, 1, 2, 4, 6]}, **PAPERS), {"in": Attachment(math.inf, 0, AGEING)}),
    "ageing at δ = 0": (schedule(CITING, {"in": [0, 1, 2, 4, 6]}, **PAPERS), {"in": Attachment(0, 0, AGEING)}),
    "undirected": (schedule(TIES, {"all": [2, 2, 2, 3, 5]}, repeats=False), {"all": Attachment(-0.5, 1)}),
    "below the floor": (schedule(TIES[:5], {"all": [2, 2, 2, 3, 5]}), {"all": Attachment(-1.5, 2)}),
    "two-mode": (
        schedule(
            [(0, 1), (2, 1), (0, 3), (4, 5), (X, X), (X, X)],
            {"in": [NEVER, 1, NEVER, 3, NEVER, 4], "out": [1, NEVER, 2, NEVER, 4, NEVER]},
            repeats=False,
        ),
        {"in": Attachment(-0.5, 1), "out": Attachment(2, 1)},
    ),
    "directed moments": (
        schedule([(0, 1), (2, X), (X, 2), (X, X)], {"in": [1, 1, 3], "out": [1, 1, 3]}),
        {"in": Attachment(1), "out": Attachment(math.inf)},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_choices_follow_the_exact_law(case):
    plan, rules = CASES[case]
    law, random = naive_law(plan, rules), np.random.default_rng(1)
    seen = Counter(
        tuple(zip(*(e.tolist() for e in draw_choices(plan, rules, random)), strict=True)) for _ in range(4000)
    )
    assert seen.keys() <= law.keys()
    expected, counts = 4000 * np.array(list(law.values())), np.array([seen[edges] for edges in law])
    groups = np.where(expected < 5, np.argmin(expected), np.arange(len(law)))
    pooled = [np.bincount(groups, each)[np.unique(groups)] for each in (counts, expected)]
    assert chisquare(*pooled).pvalue > 0.001


MODELS = [
    pa.CitationParameters(delta_in=2, references=4),
    pa.CitationParameters(delta_in=5, references=5, varied=True),
    pa.UndirectedParameters(),
    pa.UndirectedParameters(delta=-1, edges_per_node=2),
    pa.UndirectedParameters(delta=2, between_old=0.4),
    pa.UndirectedParameters(delta=math.inf),
    pa.TwoModeParameters(alpha=0.3, beta=0.4, gamma=0.2, xi=0.1, delta_in=-0.3, delta_out=3),
]


@pytest.mark.parametrize("parameters", MODELS, ids=repr)
def test_degrees_approach_the_limit_law(parameters):
    network, degrees = pa.simulate(parameters, 150_000, seed=1), [1, 2, 3, 4, 6, 10, 20]
    for side in network.sides:
        of_nodes = network.degrees(side)
        table = DegreeTable.of(of_nodes[of_nodes > 0] if network.kind == "two-mode" else of_nodes)
        assert table.tail(degrees) == pytest.approx(parameters.limit_tail(side, degrees), abs=0.008)


def test_the_classic_exponents_and_laws():
    assert pa.UndirectedParameters().tail_exponent("all") == pytest.approx(3)
    assert pa.UndirectedParameters(delta=-1.5).tail_exponent("all") == pytest.approx(2.5)
    assert pa.CitationParameters(delta_in=1, references=10).tail_exponent("in") == pytest.approx(2.1)
    assert pa.CitationParameters(half_life=50).tail_exponent("in") == math.inf
    k = np.arange(3, 50)
    assert pa.UndirectedParameters().limit_law("all", k) == pytest.approx(24 / (k * (k + 1) * (k + 2)))


def test_appeal_halves_in_a_half_life():
    network = pa.simulate(pa.CitationParameters(delta_in=math.inf, references=2, half_life=100), 60_000, seed=1)
    papers = np.asarray(network.labels)
    assert np.median(papers[network.sources] - papers[network.targets]) == pytest.approx(100, rel=0.04)


offsets = st.sampled_from([0, 0.01, 1, math.inf])


@settings(max_examples=60, deadline=None)
@given(
    st.builds(
        pa.CitationParameters,
        delta_in=offsets,
        references=st.integers(1, 12),
        varied=st.booleans(),
        half_life=st.sampled_from([None, 1, 30]),
    )
    | st.builds(
        pa.UndirectedParameters,
        delta=offsets | st.just(-1),
        edges_per_node=st.integers(1, 6),
        between_old=st.sampled_from([0, 0.5, 0.9]),
    )
    | st.builds(
        pa.TwoModeParameters,
        alpha=st.just(0.05),
        beta=st.just(0.9),
        gamma=st.just(0.05),
        delta_in=offsets,
        delta_out=offsets,
        repeats=st.just(False),
    ),
    st.integers(1, 600),
    st.integers(0, 1000),
)
def test_a_simulation_has_its_edges_and_no_repeat(parameters, edges, seed):
    network = pa.simulate(parameters, edges, seed)
    assert network.edges == edges
    pairs = {frozenset(pair) for pair in zip(network.sources.tolist(), network.targets.tolist(), strict=True)}
    assert len(pairs) == edges
    assert all(len(pair) == 2 for pair in pairs)
    assert network.sha256 == pa.simulate(parameters, edges, seed).sha256
    if network.kind == "two-mode":
        assert not np.intersect1d(network.sources, network.targets).size


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pa.UndirectedParameters(delta=-3.5), "delta must be -3 or more"),
        (lambda: pa.UndirectedParameters(between_old=1), "below 1"),
        (lambda: pa.CitationParameters(references=2.5), "whole number"),
        (lambda: pa.CitationParameters(half_life=0), "half_life"),
        (lambda: pa.TwoModeParameters(alpha=0.5, beta=0.2, gamma=0.1, delta_in=1, delta_out=1), "must be 1"),
        (lambda: pa.CitationParameters().tail_exponent("out"), 'no side "out"'),
        (lambda: pa.simulate({"delta": 1}, 10), "parameters"),
    ],
)
def test_bad_parameters_are_named(make, message):
    with pytest.raises(pa.InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("name", "kind", "first"),
    [("citations", "citation", "paper2"), ("barabasi-albert", "undirected", "0"), ("ratings", "two-mode", "user1")],
)
def test_each_kind_has_an_example(name, kind, first):
    network = pa.example(name)
    assert (network.kind, network.names(np.arange(1))) == (kind, [first])
    assert network.labels is None or network.labels.is_unique
