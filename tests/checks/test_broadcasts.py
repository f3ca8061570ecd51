import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pa_engine as pa
from pa_engine.checks.broadcasts.detectors import SENDER, SIZE, find_bursts, find_runs, longest_runs, mark_bursts
from pa_engine.checks.diagnostics import mailbox_owner
from pa_engine.network.contacts import previous_contacts
from pa_engine.settings import BroadcastRule
from tests import naive
from tests.networks import DUTCH, edge_lists, network_of, pairs_of

LOG = [("a", "b"), *[("bot", x) for x in "bcd"], ("b", "bot"), ("a", "c"), ("bot", "e"), ("a", "b"), ("a", "a")]


@given(edge_lists, st.integers(2, 5))
def test_runs_match_their_twin(pairs, threshold):
    network = network_of(pairs)
    runs = naive.runs(network.sources.tolist())
    assert find_runs(network.sources, threshold).tolist() == [list(run) for run in runs if run[3] >= threshold]
    longest, begins = longest_runs(network.sources, network.nodes)
    for sender in set(network.sources.tolist()):
        best = max((run for run in runs if run[0] == sender), key=lambda run: run[3])
        assert (longest[sender], begins[sender]) == (best[3], best[1])


@given(edge_lists, st.integers(2, 5), st.integers(1, 9) | st.just(1_000_000), st.randoms())
def test_fan_outs_match_their_twin(pairs, threshold, span, random):
    minutes = np.cumsum([random.choice([0, 1, 1, 4]) for _ in pairs])
    network = network_of(pairs, pd.Timestamp("2020-01-01") + pd.to_timedelta(minutes, "min"), order="time")
    ends = list(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    largest, flagged = naive.fan_outs(
        ends, (network.times - network.times[0]) / np.timedelta64(1, "m"), span, threshold
    )
    bursts = find_bursts(network, BroadcastRule(threshold=threshold, detector="fan-out", span=span))
    assert {s: bursts[bursts[:, SENDER] == s, SIZE].max() for s in bursts[:, SENDER]} == largest
    mark_bursts(network.sources, bursts, network.nodes, marked := np.zeros(network.edges, bool))
    assert set(np.flatnonzero(marked)) == flagged


@given(edge_lists)
def test_previous_contacts_and_the_mailbox_owner_match_their_definitions(pairs):
    network = network_of(pairs)
    expected = [max((e for e in range(edge) if pairs[e] == pair), default=-1) for edge, pair in enumerate(pairs)]
    assert previous_contacts(network).tolist() == expected
    owners = [n for n in range(network.nodes) if ((network.sources == n) | (network.targets == n)).mean() > 0.95]
    assert mailbox_owner(network) == min(owners, default=None)


def test_the_reduced_network_keeps_broadcasters_as_recipients_and_searches_once():
    reduced = pa.remove_broadcasters(network_of(LOG), threshold=3)
    assert pairs_of(reduced) == [("a", "b"), ("b", "bot"), ("a", "c"), ("a", "b"), ("a", "a")]
    assert reduced.nodes == 4
    assert reduced.times.tolist() == [0, 4, 5, 7, 8]


@pytest.mark.parametrize(
    ("rule", "edges"),
    [({"remove": "bursts"}, 6), ({"keep": ["bot"]}, 9), ({"drop": ["b"]}, 4), ({"keep": "bot", "drop": "a"}, 5)],
)
def test_the_rule_can_be_varied(rule, edges):
    assert pa.remove_broadcasters(network_of(LOG), 3, **rule).edges == edges


def test_the_table_of_broadcasters():
    row = pa.find_broadcasters(network_of(LOG), 3).iloc[0]
    assert row[["node", "longest_run", "run_start", "sent"]].tolist() == ["bot", 3, 1, 4]
    assert row["share"] == pytest.approx(4 / 9)


@pytest.mark.parametrize(
    ("rule", "message"),
    [({"keep": ["nobody"]}, 'no account "nobody"'), ({"keep": "a", "drop": "a"}, "both"), ({"threshold": 1}, "from 2")],
)
def test_a_bad_rule_is_refused(rule, message):
    with pytest.raises(pa.InputError, match=message):
        pa.find_broadcasters(network_of(LOG), **rule)


def test_the_owner_of_a_mailbox_is_no_broadcaster():
    assert pa.find_broadcasters(network_of([("me", f"n{i}") for i in range(100)] + [("n1", "n2")])).empty


def test_shuffled_ties_flag_no_one_and_say_why():
    network = network_of([(i // 50, i) for i in range(200)], [2000] * 100 + [2001] * 100, ties="shuffled")
    with pytest.warns(pa.CoarseTimesWarning):
        assert pa.find_broadcasters(network, 2).empty
    with pytest.raises(pa.InputError, match="too coarse"):
        pa.remove_broadcasters(network)


def test_chance_explains_a_busy_account_but_not_a_bot():
    simulated = (pa.analyze(pa.simulate(DUTCH, 100_000, seed), runs=0) for seed in range(20))
    busy = next(analysis for analysis in simulated if len(analysis.broadcasts.accounts))
    assert (busy.has_broadcasts, busy.subject.name) == (False, "full")
    bots = pa.analyze(pa.example("talk"), runs=0)
    assert (len(bots.broadcasts.beyond_chance), bots.subject.name) == (4, "reduced")
