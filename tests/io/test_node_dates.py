import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.cli import commands
from tests.io.samples import choice, pairs, parse, question, refusal

CITES = "citing,cited\nc,a\nb,a\nc,b\n"
YEARS = {"a": 2001, "b": 2002, "c": 2004, "d": 2003}
TABLE = "paper,year\n" + "".join(f"{name},{year}\n" for name, year in YEARS.items())


def file(text):
    return io.BytesIO(text.encode())


def births(network):
    return dict(zip(network.names(np.arange(network.nodes)), network.births.tolist(), strict=True))


@pytest.mark.parametrize(
    "nodes",
    [
        file(TABLE),
        file("".join(f"{name} {year}\n" for name, year in YEARS.items())),
        pd.DataFrame({"pages": [9, 8, 7, 6], "year": YEARS.values(), "id": YEARS.keys()}),
        pd.Series(YEARS).to_frame("year"),
        pd.Series(YEARS),
        YEARS,
    ],
    ids=["file", "no header", "frame", "index", "series", "dictionary"],
)
def test_an_edge_has_the_later_date_of_its_ends(nodes):
    network = parse(CITES, nodes=nodes, kind="citation")
    assert (network.order, network.times.tolist(), pairs(network)[0]) == ("time", [2002, 2004, 2004], ("b", "a"))
    assert births(network) == YEARS
    assert network.names(np.array([3])) == ["d"]
    assert network.select(network.times < 2004).nodes == 4


def test_what_has_no_date_or_points_forward_is_counted():
    network = parse(CITES + "a,b\nx,a\nx,c\ny,z\n", nodes=YEARS, kind="citation")
    reading = network.reading
    assert (reading.undated_nodes, reading.undated_edges, reading.forward_citations) == (1, 1, 1)
    assert [time for time, pair in zip(network.times, pairs(network), strict=True) if pair[0] == "x"] == [2004, 2004]
    assert sum("no date" in note or "forward" in note for note in reading.notes) == 3
    assert parse(CITES).reading.undated_nodes is None


def test_years_meet_the_edges_own_dates():
    network = parse("citing,cited,date\nb,a,2002-05-01\nc,a,2003-07-01\n", nodes=YEARS, kind="citation")
    found = {name: str(date)[:10] for name, date in births(network).items()}
    assert found == {"a": "2001-01-01", "b": "2002-01-01", "c": "2003-07-01", "d": "2003-01-01"}
    assert "cannot be compared" in refusal("citing,cited,date\nb,a,2002-05-01\n", nodes={"a": 1})


def test_a_mapping_keeps_long_ids_beside_fractional_dates():
    network = parse(f"citing,cited\n{2**60 + 1},{2**60}\n", nodes={2**60: 0.5, 2**60 + 1: 1.5})
    assert network.times.tolist() == [1.5]


def test_a_column_of_the_edge_list_dates_the_targets():
    content = "from,to,date_x,date_y\nb,a,2002-01-05,2001-03-04\nc,a,2003-01-05,2001-03-04\n"
    network = parse(content, time="date_x", node_date="date_y", kind="citation")
    assert parse(content, time=3, node_date=4, kind="citation").sha256 == network.sha256
    found = {name: str(date)[:10] for name, date in births(network).items()}
    assert found == {"a": "2001-03-04", "b": "2002-01-05", "c": "2003-01-05"}


def test_numbers_are_dates_on_request():
    graph = nx.barabasi_albert_graph(50, 2, seed=1)
    graph.add_node(50)
    network = pa.read(graph, order="nodes")
    assert (network.kind, network.order, network.nodes) == ("undirected", "time", 51)
    assert network.times.tolist() == sorted(map(max, graph.edges))
    assert pa.read(graph, **vars(network.reading.options)).sha256 == network.sha256
    assert "no plain number" in refusal(CITES, order="nodes")


@pytest.mark.parametrize("write", [None, nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_a_graphs_nodes_carry_their_dates(write):
    data = nx.DiGraph([("c", "a"), ("b", "a"), ("c", "b")])
    data.add_nodes_from((name, {"year": year}) for name, year in YEARS.items())
    if write:
        write(data, data := io.BytesIO())
    network = pa.read(data, kind="citation")
    assert network.sha256 == parse(CITES, nodes=YEARS, kind="citation").sha256
    assert pa.read(data, **vars(network.reading.options)).sha256 == network.sha256
    assert pa.read(data, node_date="none").order == "unknown"


def test_a_directed_network_takes_only_its_times_from_the_nodes():
    network = parse(CITES, nodes=YEARS, kind="directed")
    assert (network.nodes, network.births, network.by_moments) == (3, None, True)
    assert "1 dated node with no edge, left out" in choice(network, "Dates of nodes")


def test_two_columns_of_dates_are_asked_about():
    table = "paper,received,accepted\na,2001,2002\nb,2002,2003\nc,2003,2004\n"
    answer = question(CITES, nodes=file(table)).answers[1]
    assert births(parse(CITES, nodes=file(table), kind="citation", **answer.options))["a"] == 2002


def test_a_table_that_cannot_date_the_nodes_is_refused():
    assert "none of its nodes" in refusal(CITES, nodes={"x": 2001})
    assert "no two columns" in refusal(CITES, nodes=pd.DataFrame({"paper": ["a"]}))
    assert "rules out" in refusal(CITES, nodes=YEARS, order="file")
    assert "both modes" in refusal(CITES, nodes=YEARS, kind="two-mode")


def test_an_unreadable_date_of_a_node_is_asked_about():
    table = "paper,year\na,2001\nb,n.d.\nc,2004\n"
    answer = question(CITES, nodes=file(table)).answers[0]
    assert parse(CITES, nodes=file(table), **answer.options).reading.undated_nodes == 1


def test_of_several_dates_the_earliest_counts():
    network = parse(CITES, nodes=file(TABLE + "a,1999\n"), kind="citation")
    assert births(network)["a"] == 1999
    assert "several dates" in network.reading.notes[0]


def test_the_nodes_give_an_order_where_all_edges_share_a_time():
    content = "citing,cited,date\nc,a,2020-01-01\nb,a,2020-01-01\nc,b,2020-01-01\n"
    network = parse(content, nodes=YEARS, kind="citation")
    assert network.times.tolist() == [2002, 2004, 2004]
    assert parse(content, nodes=YEARS, **vars(network.reading.options)).sha256 == network.sha256


def test_the_command_line_takes_a_table_of_nodes(tmp_path):
    (tmp_path / "cites.csv").write_text(CITES + "a,b\n")
    (tmp_path / "years.csv").write_text(TABLE)
    arguments = ["fit", tmp_path / "cites.csv", "--nodes", tmp_path / "years.csv", "--kind", "citation", "--runs", 0]
    found = json.loads(CliRunner().invoke(commands, [*map(str, arguments), "--json"], catch_exceptions=False).stdout)
    assert [found["input"][key] for key in ("kind", "nodes", "undated_nodes", "forward_citations")] == [
        "citation",
        4,
        0,
        1,
    ]
