import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest

from pa_engine.errors import InputError
from pa_engine.io.files import read
from pa_engine.io.limits import Limits
from tests.io.samples import CLEAN, PAIRS, ROWS, assert_clean, pairs, parse

FRAME = pd.DataFrame(ROWS, columns=["source", "target", "time"])
DATED = FRAME.assign(time=pd.to_datetime(FRAME["time"], unit="s", utc=True), read=True)
FORMS = {
    "pandas": lambda: DATED,
    "Polars": lambda: polars.from_pandas(DATED),
    "Polars, categories": lambda: polars.from_pandas(DATED).cast({"source": polars.Categorical}),
    "Arrow": lambda: pyarrow.concat_tables([pyarrow.table(DATED)[:2], pyarrow.table(DATED)[2:]]),
    "Arrow batch": lambda: pyarrow.record_batch(FRAME),
    "list": lambda: ROWS,
    "tuple of lists": lambda: tuple(map(list, ROWS)),
    "generator": lambda: (row for row in ROWS),
    "named tuples": lambda: FRAME[["time", "target", "source"]].itertuples(index=False),
    "array of objects": lambda: FRAME.to_numpy(),
    "array of text": lambda: np.array(ROWS),
    "list of arrays": lambda: list(np.array(ROWS)),
    "records": lambda: FRAME.to_records(index=False),
    "NetworkX": lambda: nx.MultiDiGraph([(*row[:2], {"time": row[2]}) for row in ROWS]),
    "igraph": lambda: igraph.Graph.TupleList(ROWS, directed=True, edge_attrs="time"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_files_network(form):
    network = read(FORMS[form]())
    assert_clean(network)
    assert network.sha256 == parse(CLEAN).sha256


def test_pairs_have_no_order_unless_told():
    assert read(PAIRS).order == "unknown"
    network = read(np.array([[5, 7], [7, 9]]), order="file")
    assert (network.order, pairs(network)) == ("file", [("5", "7"), ("7", "9")])
    assert read(nx.DiGraph(PAIRS).edges).edges == len(set(PAIRS))


def test_a_network_is_returned_as_it_is_and_takes_no_options():
    network = parse(CLEAN)
    assert read(network) is network
    with pytest.raises(InputError, match="order cannot be set"):
        read(network, order="file")


def test_an_undirected_igraph_is_undirected_unless_told_otherwise():
    assert read(igraph.Graph([(0, 1), (1, 2)])).kind == "undirected"
    assert pairs(read(igraph.Graph([(0, 1), (1, 2)]), kind="directed")) == [("0", "1"), ("1", "2")]


OTHERS = [
    *(None, 7, b"a,b\n", {"a": "b"}, {(1, 2): 3}, nx.DiGraph, object()),
    *(np.arange(4), np.zeros((4, 4)), np.array(3), pd.Series([1, 2]), polars.Series([1, 2]), polars.LazyFrame()),
    *([1, 2], ["ab", "cd"], [(1, 2), (1, 2, 3)], [(1, 2, 3, 4)], [{"source": 1, "target": 2}]),
    nx.MultiDiGraph(PAIRS).edges,
]


@pytest.mark.parametrize("data", OTHERS, ids=lambda data: type(data).__name__)
def test_anything_else_is_told_what_is_accepted(data):
    with pytest.raises(InputError, match="Give a Network, a path or an open file, a pandas, Polars or Arrow table"):
        read(data)


@pytest.mark.parametrize("data", [[], np.empty((0, 2)), nx.DiGraph(), igraph.Graph(directed=True), polars.DataFrame()])
def test_no_edges_are_no_network(data):
    with pytest.raises(InputError, match="holds no edges"):
        read(data)


def test_an_endless_stream_stops_at_the_limit():
    with pytest.raises(InputError, match="limit of 5 edges"):
        read(iter(lambda: (1, 2), None), limits=Limits(edges=5))
