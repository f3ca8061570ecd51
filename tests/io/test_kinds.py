import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pa_engine as pa
from pa_engine.network.contacts import previous_contacts
from pa_engine.network.pseudonyms import names_behind, pseudonyms_of, without_names
from tests.io.samples import pairs, parse

ROWS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(0, 3)), min_size=1, max_size=25)


def frame(rows, columns=("source", "target", "time")):
    rows = list(rows)
    return pd.DataFrame(rows, columns=list(columns[: len(rows[0])]))


def asked(data, **options):
    with pytest.raises(pa.NeedsChoice) as caught:
        pa.read(data, **options)
    assert caught.value.option == "kind"
    return caught.value.candidates


def citations(papers=60):
    random = np.random.default_rng(1)
    return [(n, int(cited), n) for n in range(3, papers) for cited in random.choice(n, 3, replace=False)]


def ratings(users, items, count=2000):
    random = np.random.default_rng(2)
    return list(zip(random.choice(users, count), random.choice(items, count), range(count), strict=True))


def test_a_directed_log_is_not_asked_about():
    network = pa.read(pa.example("talk").to_frame())
    assert (network.kind, network.by_moments, network.reading.kind_basis) == ("directed", False, "assumed")
    assert parse("a,b\nb,a\n").edges == 2


def test_a_file_that_states_its_kind_is_believed():
    for data, kind in (
        (nx.karate_club_graph(), "undirected"),
        (io.BytesIO(b"% sym unweighted\n1 2\n2 3\n"), "undirected"),
        (io.BytesIO(b"% bip unweighted\n1 1\n2 1\n"), "two-mode"),
    ):
        network = pa.read(data)
        assert (network.kind, network.reading.kind_basis) == (kind, "told")
    assert pa.read(nx.karate_club_graph(), kind="directed").reading.kind_basis == "given"


def test_edges_written_both_ways_count_once():
    edges = list(nx.karate_club_graph().edges)
    network = pa.read(frame(edges + [(b, a) for a, b in edges]))
    assert (network.kind, network.edges) == ("undirected", 78)
    assert network.reading.kind_sentence == "Assumed to be an undirected network, as every edge has its reverse."


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("count", [200, 30_000])
def test_a_list_that_lacks_some_reverses_is_asked_about(count, timed):
    edges = [(*pair, time)[: 2 + timed] for time, pair in enumerate(nx.gnm_random_graph(count // 4, count, 1).edges)]
    rows = frame(edges + [(b, a, *time) for place, (a, b, *time) in enumerate(edges) if place % 10])
    assert asked(rows) == ("undirected", "directed")
    network = pa.read(rows, kind="undirected")
    assert sorted(pairs(network)) == sorted(pairs(pa.read(frame(edges), kind="undirected")))
    assert f"the file has {count // 10:,}" in network.reading.notes[0]


def test_a_gap_in_each_busy_pair_does_not_hide_the_reverses():
    edges = list(nx.karate_club_graph().edges)
    rows = edges + edges[:3] * 20
    assert asked(frame(rows + [(b, a) for a, b in rows[3:]])) == ("undirected", "directed")


def test_with_fine_times_half_of_the_reverses_are_a_doubt():
    rows = [(*pair, time) for time, pair in enumerate(nx.karate_club_graph().edges)]
    assert asked(frame(rows + [(b, a, time) for a, b, time in rows[::2]])) == ("undirected", "directed")


def test_many_repeats_in_both_directions_are_no_mirrors():
    assert pa.read(frame(row[:2] for row in ratings(6, 6, 50_000))).kind == "directed"


@pytest.mark.parametrize("name", ["CollegeMsg.txt.gz", "email-Eu-core-temporal.txt.gz", "soc-sign-bitcoinotc.csv.gz"])
def test_real_logs_with_many_replies_stay_directed_without_their_times(real_data, name):
    rows = pa.read(real_data / "temporal" / name).to_frame()[["source", "target"]]
    assert pa.read(rows).kind == pa.read(rows.drop_duplicates()).kind == "directed"


def test_a_reply_at_a_later_time_is_no_reverse():
    edges = list(nx.karate_club_graph().edges)
    rows = [(*pair, time) for time, pair in enumerate(edges + [(b, a) for a, b in edges])]
    assert pa.read(frame(rows)).kind == "directed"


def test_citations_are_told_by_their_times():
    network = pa.read(frame(citations()))
    assert (network.kind, network.by_moments) == ("citation", True)
    assert set(np.diff(network.moments)) == {3}


def test_citations_written_backwards_are_asked_about_and_turned():
    backwards = frame((cited, citing, time) for citing, cited, time in citations())
    assert asked(backwards) == ("citation", "undirected", "directed")
    network = pa.read(backwards, kind="citation")
    assert network.sha256 == pa.read(frame(citations())).sha256
    assert pa.read(backwards, **vars(network.reading.options)).sha256 == network.sha256


def test_headings_of_two_types_make_two_modes():
    network = pa.read(frame(ratings(50, 30), ("userId", "movieId", "time")))
    assert (network.kind, network.nodes, network.headings) == ("two-mode", 80, ("userId", "movieId"))
    assert not set(network.sources) & set(network.targets)


@pytest.mark.parametrize("items", [np.arange(100, 130), np.arange(30)], ids=["disjoint", "nested"])
def test_ids_of_two_modes_are_asked_about(items):
    assert asked(frame(ratings(50, items)))[0] == "two-mode"


def test_pairs_that_are_never_reversed_are_asked_about():
    random = np.random.default_rng(3)
    graph, names = nx.gnm_random_graph(100, 2000, seed=1), random.permutation(100)
    rows = [(names[a], names[b]) if random.random() < 0.5 else (names[b], names[a]) for a, b in graph.edges]
    assert asked(frame(rows))[:2] == ("undirected", "directed")
    assert pa.read(frame([*rows, rows[-1][::-1]])).kind == "directed"
    assert pa.read(nx.DiGraph(rows)).kind == "directed"


def test_headings_without_a_direction_are_asked_about():
    assert asked(frame(ratings(20, 20, 100), ("author1", "author2", "time"))) == ("undirected", "directed")
    assert pa.read(frame(ratings(20, 20, 300), ("node1", "node2", "time"))).kind == "directed"


def test_a_file_with_steps_is_directed_whatever_it_looks_like():
    assert pa.read(frame(ratings(50, 30), ("source", "target", "step"))).kind == "directed"


@given(ROWS, st.data(), st.sampled_from([{}, {"order": "file"}, {"order": "unknown"}]))
def test_how_undirected_edges_are_written_changes_nothing(rows, data, options):
    # An edge that stands twice, once each way, cannot be told from one that is written both ways.
    rows = list({frozenset(row[:2]): row for row in rows if row[0] != row[1]}.values()) or [(0, 1, 0)]
    mirrored = [(b, a, time) for a, b, time in rows]
    turned = [data.draw(st.sampled_from(both)) for both in zip(rows, mirrored, strict=True)]
    interleaved = [row for both in zip(mirrored, rows, strict=True) for row in both]
    options = options or {"order": "time"}
    hashes = {
        pa.read(frame(written), kind="undirected", **options).sha256
        for written in (rows, turned, rows + mirrored, interleaved)
    }
    assert len(hashes) == 1


def test_repeats_and_loops_survive_being_written_both_ways():
    rows = [(1, 2, 0), (1, 2, 0), (3, 3, 1), (2, 3, 1)]
    mirrored = [(b, a, time) for a, b, time in rows]
    for written in (rows + mirrored, rows + [row for row in mirrored if row[0] != row[1]]):
        assert pa.read(frame(written), kind="undirected").sha256 == pa.read(frame(rows), kind="undirected").sha256


@given(
    ROWS, st.data(), st.sampled_from(["directed", "citation", "undirected", "two-mode"]), st.sampled_from([int, str])
)
def test_the_order_of_the_rows_changes_nothing_within_moments(rows, data, kind, spelling):
    rows = [(a, b, time) if spelling is int else (f"n{a}", f"n{b}", time) for a, b, time in rows]
    options = {"kind": kind, "order": "time", "ties": "shuffled" if kind == "directed" else None}
    one, other = (pa.read(frame(order), **options) for order in (rows, data.draw(st.permutations(rows))))
    assert (pairs(one), one.times.tolist()) == (pairs(other), other.times.tolist())
    assert kind == "directed" or one.sha256 == other.sha256


def test_a_coarse_log_keeps_its_rows_for_runs_and_goes_by_moments():
    rows = [(a, b, time // 500) for a, b, time in ratings(20, 20)]
    log, mixed = pa.read(frame(rows)), pa.read(frame(sorted(rows)))
    assert (log.ties, log.by_moments, log.moments.tolist()) == ("kept", True, [0, 500, 1000, 1500, 2000])
    assert pairs(log.in_moment_order) == pairs(mixed) != pairs(log)
    assert pa.read(frame(rows), **vars(log.reading.options)).sha256 == log.sha256
    assert pa.read(frame(rows), ties="kept").moments is None


def test_reordering_a_coarse_logs_rows_moves_no_result():
    log = pa.simulate(pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1), 3000, 1).to_frame()
    log["time"] = log.pop("step") // 300
    networks = [pa.read(rows) for rows in (log, log.sample(frac=1, random_state=1))]
    assert [network.ties for network in networks] == ["kept", "shuffled"]
    one, other = (pa.analyze(network, runs=3).to_dict()["full"] | {"mle_in_file_order": None} for network in networks)
    assert one == other
    assert pa.fit(networks[0]).summary.equals(pa.fit(networks[1]).summary)


def test_rows_in_order_have_a_moment_for_each_arrival():
    rows = [(0, 1), (2, 0), (2, 1), (0, 1), (0, 2), (3, 0), (1, 3)]
    assert pa.read(frame(rows), kind="undirected", order="file").moments.tolist() == [0, 2, 3, 4, 5, 7]
    assert pa.read(frame(rows), kind="citation", order="file").moments.tolist() == [0, 1, 3, 5, 6, 7]


def test_a_name_in_both_modes_is_two_nodes():
    network = pa.read(frame([(7, 8), (8, 7), (7, 9)], ("user", "film")), order="file")
    assert network.distinct_names(np.arange(5)) == ["user 7", "film 8", "user 8", "film 7", "film 9"]
    assert network.numbers(["film 7", "user 8", "8", "9", "user 9"]).tolist() == [3, 2, 2, 4, -1]
    assert names_behind(network, pseudonyms_of(network, ("film 7",))) == ("film 7",)
    assert network.to_networkx().number_of_nodes() == pa.read(network.to_frame()).nodes == 5
    assert pairs(network.select(np.array([False, True, True]))) == [("8", "7"), ("7", "9")]


def test_hidden_names_keep_only_usual_headings():
    assert without_names(parse("user_id,film\na,x\nb,x\n")).headings == ("user_id", "film")
    assert without_names(parse("ann,rex\na,x\nb,x\n", header=True, source=1, target=2)).headings == ("", "")


def test_a_bipartite_graph_is_oriented_by_its_attribute():
    graph = nx.Graph()
    graph.add_nodes_from([("x", {"bipartite": 1}), ("a", {"bipartite": 0}), ("y", {"bipartite": 1})])
    graph.add_edges_from([("x", "a"), ("a", "y")])
    network = pa.read(graph)
    assert (network.kind, pairs(network)) == ("two-mode", [("a", "x"), ("a", "y")])


def test_an_undirected_contact_repeats_in_either_direction():
    ends = np.array([0, 1], np.int32), np.array([1, 0], np.int32)
    assert previous_contacts(pa.Network(*ends, kind="undirected")).tolist() == [-1, 0]
    assert previous_contacts(pa.Network(*ends)).tolist() == [-1, -1]


def test_real_networks_get_their_kind_or_are_offered_it_first(real_data):
    for name, right in json.loads((real_data / "kinds/expected.json").read_text()).items():
        options = {key: real_data / value if key == "nodes" else value for key, value in right["options"].items()}
        for _ in range(3):
            try:
                network = pa.read(real_data / name, **options)
                break
            except pa.NeedsChoice as question:
                options |= question.answers[0].options
        assert (network.kind, network.edges, network.nodes) == (right["kind"], right["edges"], right["nodes"]), name
        assert network.order == "time", name
