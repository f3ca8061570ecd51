from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import pa_engine as pa
from pa_engine.checks.among_chosen import _narrowed, fit_among_chosen
from pa_engine.network import delta_name, whole
from tests.networks import DUTCH, TEXTBOOK, edge_lists, network_of


def users_and_items(edges=50_000):
    """5,000 users pick among 500 items uniformly, and 2% of the senders are items."""
    random = np.random.default_rng(0)
    senders = np.where(
        random.random(edges) < 0.02, random.integers(500, size=edges), random.integers(500, 5_500, edges)
    )
    return np.column_stack([senders, random.integers(500, size=edges)])


@given(edge_lists)
@pytest.mark.parametrize("moment", [1, 7])
def test_the_narrowed_choices_match_their_definition(moment, pairs):
    times = np.arange(len(pairs)) // moment
    network = network_of(pairs) if moment == 1 else network_of(pairs, times, ties="shuffled")
    if network.order == "unknown":
        return
    choices = _narrowed(network, "in", whole(network))
    order = np.arange(len(pairs)) if choices.order is None else choices.order
    degrees, expected = Counter(), []
    for slot, node in enumerate(network.targets[order].tolist()):
        before = slot - slot % moment
        pool = {*network.sources[:before].tolist(), *network.targets[:before].tolist()}
        chosen = [degrees[each] for each in pool if degrees[each]]
        if node in pool and degrees[node]:
            expected += [slot, degrees[node], np.mean(chosen)]
        degrees[node] += 1
    slots = choices.slots(0, network.edges)
    assert np.column_stack([slots, choices.degrees[slots], choices.means(slots)]).ravel() == pytest.approx(expected)


@pytest.mark.parametrize("options", [{}, {"times": np.arange(50_000) // 2_500, "ties": "shuffled"}])
def test_nodes_that_are_never_chosen_make_no_lean_among_the_rest(options):
    part = pa.analyze(network_of(users_and_items(), kind="directed", **options), runs=0).full
    assert part.mle["delta_in"].high < 0.1
    assert part.among_chosen["in"].share.low > 0.9
    assert part.among_chosen["in"].part > 0.98


@pytest.mark.parametrize(
    "parameters",
    [
        TEXTBOOK,
        DUTCH,
        pa.CitationParameters(delta_in=2),
        pa.CitationParameters(delta_in=2, half_life=500),
        pa.UndirectedParameters(delta=2),
        pa.UndirectedParameters(delta=-1),
        pa.TwoModeParameters(alpha=0.1, beta=0.8, gamma=0.1, delta_in=1, delta_out=2),
    ],
)
def test_under_the_model_it_agrees_with_all_the_choices(parameters):
    network = pa.simulate(parameters, 60_000, seed=1)
    side = network.sides[0]
    among, truth = fit_among_chosen(network, side), getattr(parameters, delta_name(side))
    assert truth in among.delta
    assert among.delta.high - among.delta.low < 0.8
    # The chosen have a higher mean degree, so the same δ weighs less among them.
    assert among.share.value < pa.fit(network).uniform_shares[side].value if truth > 0 else not among.share.known


def test_where_no_node_is_chosen_twice_there_is_no_estimate():
    among = fit_among_chosen(network_of([(i + 1, i) for i in range(1, 200)]), "in")
    assert (among.delta.status, among.share.known, among.choices) == ("no-data", False, 0)
