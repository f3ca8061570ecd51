import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.errors import InputError
from pa_engine.io.messages import NeedsChoice
from pa_engine.models.history import history_of
from pa_engine.network import Network
from tests.io.samples import CLEAN, DATES, PAIRS, SHUFFLE, assert_clean, pairs, parse


def ints(*values):
    return np.array(values, np.int32)


@pytest.fixture
def frame():
    return pd.DataFrame([(*PAIRS[row], DATES[row]) for row in SHUFFLE], columns=["a", "b", "sent"])


def test_a_frame_is_read_like_a_file(frame):
    before = frame.copy()
    network = Network.from_frame(frame, source="a", target="b", time="sent")
    assert network.sha256 == parse(CLEAN).sha256
    assert network.reading.sha256 is None
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.astype({"a": "category", "b": object, "sent": str}),
        lambda frame: frame.astype({"sent": object}),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.assign(sent=frame["sent"].dt.tz_localize("UTC").dt.tz_convert("America/Lima")),
        lambda frame: frame.assign(other=[{"x": 1}, [2], None, 1j, b"\xff", pd.NA]),
        lambda frame: frame.assign(other=pd.period_range("2020", periods=6, freq="M").astype("category")),
        lambda frame: frame.set_index("sent").rename_axis(None),
        lambda frame: frame.set_index(["a", "b"]).rename_axis(["from", "to"]),
        lambda frame: frame.set_axis([0, 1, 2], axis=1),
    ],
)
def test_any_types_give_the_same_network(frame, change):
    assert_clean(Network.from_frame(change(frame)))


def test_a_network_does_not_share_memory_with_its_frame():
    frame = pd.DataFrame({"source": ints(0, 1), "target": ints(1, 2), "time": [1, 2]})
    network = Network.from_frame(frame)
    frame.iloc[0] = 9
    assert network.to_frame().to_numpy().tolist() == [[0, 1, 1], [1, 2, 2]]


def test_integer_column_names_come_before_numbers():
    assert pairs(Network.from_frame(pd.DataFrame([["a", "b"]]), source=1, target=0)) == [("b", "a")]


def test_missing_values_are_skipped_and_long_ids_stay_exact():
    frame = pd.DataFrame({"source": pd.array([2**62 + 1, None, 3], "Int64"), "target": [3.0, 1.0, np.nan]})
    with pytest.raises(NeedsChoice, match="rows 2 and 3"):
        Network.from_frame(frame)
    assert pairs(Network.from_frame(frame, skip_bad_rows=True)) == [(str(2**62 + 1), "3")]


@pytest.mark.parametrize("ids", [np.array([1e18]), np.array([2**24 + 2], np.float32)])
def test_ids_that_floats_have_rounded_are_refused(ids):
    with pytest.raises(InputError, match="rounded"):
        Network.from_frame(pd.DataFrame({"source": ids, "target": 1}))


def test_an_empty_frame_is_refused():
    with pytest.raises(InputError, match="no edges"):
        Network.from_frame(pd.DataFrame({"source": [], "target": []}))


def test_a_frame_has_time_or_step_or_neither():
    assert parse(CLEAN).to_frame().to_numpy().tolist() == [[*p, d] for p, d in zip(PAIRS, DATES, strict=True)]
    assert parse(CLEAN, order="file").to_frame()["step"].tolist() == list(range(6))
    assert list(parse(CLEAN, order="unknown").to_frame()) == ["source", "target"]


def test_graphs_keep_repeats_names_and_times():
    graph = parse(CLEAN).to_networkx()
    assert [edge["time"] for edge in graph["ann"]["bob"].values()] == [DATES[0], DATES[3]]
    assert_clean(Network.from_networkx(graph))


def test_any_object_can_be_a_graphs_node():
    graph = nx.DiGraph([(1, "1"), ((0, 1), 1)])
    graph.add_node("alone")
    network = Network.from_networkx(graph)
    assert (network.edges, network.nodes, network.order) == (2, 3, "unknown")
    assert Network.from_networkx(nx.DiGraph([(5, 3)])).labels.tolist() == [5, 3]


def test_an_undirected_graph_is_undirected_unless_told_otherwise():
    assert Network.from_networkx(nx.path_graph(3)).kind == "undirected"
    assert Network.from_networkx(nx.path_graph(3), kind="directed").sides == ("in", "out")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"targets": ints(1)}, "one value in each array"),
        ({"targets": np.array([1, 2])}, "int32"),
        ({"targets": ints(2, 1)}, "first appearance"),
        ({"labels": pd.Index(["a"])}, "1 labels"),
        ({"order": "time"}, "needs times"),
        ({"times": np.array([2, 1])}, "time order"),
    ],
)
def test_arrays_that_break_a_rule_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Network(**{"sources": ints(0, 1), "targets": ints(1, 2)} | fields)


def test_degrees_count_repeats_and_loops():
    network = parse(CLEAN)
    assert (network.degrees("in").tolist(), network.degrees("out").tolist()) == ([2, 2, 1, 1], [2, 2, 1, 1])
    assert not network.sources.flags.writeable


def test_a_selection_keeps_names_and_times_and_drops_bare_nodes():
    part = parse(CLEAN).select(np.array([0, 1, 0, 0, 1, 0], bool))
    assert (pairs(part), part.nodes, part.times.tolist()) == ([PAIRS[1], PAIRS[4]], 3, [DATES[1], DATES[4]])


def test_shuffled_ties_can_be_put_back_in_the_files_order():
    content = "source,target,time\n" + "".join(f"{n // 3},{n},{n // 9}\n" for n in range(27))
    network = parse(content)
    assert network.ties == "shuffled"
    assert pairs(network.with_ties_ordered(network.rows)) == pairs(parse(content, ties="kept"))


@pytest.mark.parametrize("kind", ["directed", "citation", "undirected", "two-mode"])
@pytest.mark.parametrize("edges_per_time", [1, 50])
def test_nbytes_covers_the_history(kind, edges_per_time):
    edges = pa.simulate(pa.UndirectedParameters(), 900, seed=0).to_frame()
    network = pa.read(edges.assign(time=np.arange(900) // edges_per_time)[["source", "target", "time"]], kind=kind)
    history = history_of(network)
    arrays = [network.sources, network.targets, network.labels, network.times, history.scenarios, history.nodes]
    arrays += [history.entries, *history.members.values()]
    arrays += [array for side in history.sides.values() for array in (side.degrees, side.pools, side.order)]
    held = sum({id(array): array.nbytes for array in arrays if array is not None}.values())
    assert held <= network.nbytes < 2 * held
