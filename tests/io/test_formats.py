import gzip
import io
import json
import pickle
from dataclasses import asdict

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from pa_engine.errors import InputError
from pa_engine.io.files import read
from tests.io.samples import (
    CLEAN,
    DATED,
    PAIRS,
    ROWS,
    SHUFFLE,
    answered,
    assert_clean,
    lines,
    pairs,
    parse,
    question,
    refusal,
)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def written(write, graph):
    file = io.BytesIO()
    write(graph, file)
    return file.getvalue()


def history(kind=nx.MultiDiGraph):
    return kind([(source, target, {"time": time}) for source, target, time in ROWS])


def test_every_real_file_is_read_without_options(real_data, expected):
    assert len(expected) > 20
    for name, right in expected.items():
        network = read(real_data / name)
        if name == "formats/netzschleuder_edges.csv":  # it has every edge both ways
            assert network.kind == "undirected"
            network = read(real_data / name, kind="directed")
        found = (network.edges, network.nodes, network.order, network.ties)
        assert found == (right["edges"], right["nodes"], right["order"], right.get("ties", "kept")), name
        assert read(real_data / name, **asdict(network.reading.options)).sha256 == network.sha256, name


def test_one_real_network_saved_four_ways_has_one_history(real_data):
    files = ["CollegeMsg.txt.gz", "collegemsg.csv.gz", "out.opsahl-ucsocial", "jodie_ml_uci.csv"]
    first, *others = (read(real_data / "temporal" / name) for name in files)
    for other in others:
        assert np.array_equal(first.sources, other.sources)
        assert np.array_equal(first.targets, other.targets)


def test_a_workbook_with_a_title_and_gaps():
    rows = [["Messages"], [], [None, "From", "To", "Sent"], *([None, *row] for row in DATED)]
    assert_clean(
        parse(
            workbook(notes=[["About", "this"], ["and", "that"]], edges=[*rows[:5], [], *rows[5:], [None, "Total", 6]])
        )
    )


def test_a_workbook_with_days_and_times_apart():
    rows = [(source, target, date.date(), date.time()) for source, target, date in DATED]
    assert_clean(parse(workbook(edges=[("from", "to", "date", "time"), *rows])))


def test_a_workbooks_numbers_and_texts_meet():
    network = parse(workbook(edges=[("from", "to"), (12, "12"), ("007", 7), (0, 1.5)]))
    assert pairs(network) == [("12", "12"), ("007", "7"), ("0", "1.5")]
    assert "rounded" in refusal(workbook(edges=[("from", "to"), (1234567890123456789, 1)]))


def test_several_sheets_are_asked_about():
    book = workbook(old=[("from", "to"), ("a", "b")], new=[("from", "to", "time"), *DATED])
    assert question(book).candidates == ("old", "new")
    assert pairs(answered(book)) == [("a", "b")]
    assert_clean(answered(book, pick=1))


def test_parquet():
    frame = pd.DataFrame(DATED, columns=["src", "dst", "ts"], index=SHUFFLE).astype({"src": "category"})
    frame["ts"] = frame["ts"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    data = frame.assign(tags=[[1]] * 6).to_parquet()
    assert_clean(parse(data))
    assert_clean(parse(gzip.compress(data)))
    assert "cut off" in refusal(data[:-20])


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_graph_files_from_networkx(write):
    data = written(write, history())
    assert_clean(parse(data))
    assert "cut off" in refusal(data[:-30])
    undirected = written(write, history(nx.MultiGraph))
    assert parse(undirected).kind == "undirected"


def test_gml_keeps_repeats_that_it_does_not_declare_and_the_order_of_the_file():
    nodes = 'node [ id 1 label "a [1]" graphics [ x 1 ] ]\nnode\n[ id 2 label "b" ] node [ id 3 label "b" ]\n'
    edges = lines([(2, 1), (1, 3), (2, 1)], form="edge [ source {} target {} ]")
    network = parse(f'Creator "x"\n# note\ngraph [ directed 1\n{nodes}{edges}]', order="file")
    assert pairs(network) == [("b (2)", "a [1]"), ("a [1]", "b (3)"), ("b (2)", "a [1]")]


def test_a_dynamic_gexf_edge_comes_once_for_each_spell():
    network = parse(
        '<gexf><graph defaultedgetype="directed"><edges><edge source="a" target="b"><spells>'
        '<spell start="2020-01-01"/><spell start="2020-01-03"/></spells></edge>'
        '<edge source="b" target="c" start="2020-01-02" end="2021-01-01"/></edges></graph></gexf>'
    )
    assert pairs(network) == [("a", "b"), ("b", "c"), ("a", "b")]


def test_pajek():
    vertices = '% note\n*Vertices 4\n1 "Ann Lee" 0.1 0.2\n2 Bob\n3 "Cy"\n4 "Nobody"\n'
    network = parse(vertices + "*Arcs\n1 2 5\n1 2\n*Arcslist\n3 1 2\n*Edges\n")
    assert pairs(network) == [("Ann Lee", "Bob"), ("Ann Lee", "Bob"), ("Cy", "Ann Lee"), ("Cy", "Bob")]
    assert pairs(parse(vertices + "*Arcs\n1 2 1 [7-9]\n2 3 1 [2]\n"))[0] == ("Bob", "Cy")
    assert parse(vertices + "*Arcs\n*Edges\n1 2\n").kind == "undirected"
    assert pairs(parse("*Vertices 4 2\n*Edges\n1 3\n4 2\n")) == [("1", "3"), ("2", "4")]
    assert sorted(pairs(parse(written(nx.write_pajek, nx.MultiDiGraph(PAIRS))))) == sorted(PAIRS)


def test_matrix_market():
    def matrix(values):
        return written(lambda array, file: scipy.io.mmwrite(file, array), scipy.sparse.coo_array(values))

    data = matrix([[0, 2, 0], [0, 0, 3], [4, 0, 0]])
    assert (sorted(pairs(parse(data))), parse(data).order) == ([("1", "2"), ("2", "3"), ("3", "1")], "unknown")
    assert parse(data, weight="weight").edges == 9
    assert "cut off" in refusal(data[: data.rindex(b"\n", 0, -1)])
    assert parse(matrix([[0, 1], [1, 0]])).kind == "undirected"
    assert parse(matrix([[0, 1, 1], [1, 0, 0]])).kind == "two-mode"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (gzip.compress(b""), "is empty"),
        ("# nothing yet\n", "only comments"),
        ("source,target,time\n", "header but no rows"),
        ("user,item,timestamp\n", "header but no rows"),
        ("name\nann\nbob\n", "only one column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (bytes(range(256)), "binary data"),
        (pickle.dumps(PAIRS), "pickle"),
        ("%%MatrixMarket matrix array real general\n2 2\n1\n", "promises 4 entries but has 1"),
        ("<!DOCTYPE html>\n<html><p>Not found, sorry<br></html>", "web page"),
        ("digraph g {\n a -> b\n}", "DOT"),
        ('<?xml version="1.0" encoding="shift_jis"?><gexf/>', "Save it as UTF-8"),
        ("<graphml><graph/></graphml>", "no edges"),
    ],
)
def test_what_is_no_edge_list_gets_its_cause(content, cause):
    assert cause in refusal(content)


WHOLE_FILES = [
    CLEAN.encode(),
    json.dumps(nx.node_link_data(history(), edges="links")).encode(),
    written(nx.write_edgelist, history()),
    lines(DATED, form="{} {} {:%d/%m/%y %I:%M %p}").encode(),
    b'from,to,cc\n"A <a@x.org>","b@x.org, c@x.org",\nb@x.org,a@x.org,c@x.org\n',
    b"From a@x.org Thu Jan  2 08:00:00 2020\nFrom: a@x.org\nTo: b@x.org\nDate: 1 Jan 2020 09:00 -0800\n\nHi\n",
    b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n2 1 3\n",
    b'*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2 1 [3]\n',
    *(written(write, history()) for write in (nx.write_graphml, nx.write_gexf, nx.write_gml)),
]


@settings(max_examples=400)
@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1), st.integers(0, 40), st.text(',\n"# 0-:.e\xe9\0', max_size=3))
def test_a_damaged_file_gives_a_network_or_a_message(data, place, cut, noise):
    start = int(place * len(data))
    try:
        outcome = parse(data[:start] + noise.encode("latin-1") + data[start + cut :]).edges
    except InputError as error:
        outcome = str(error).startswith("talk.csv")
    assert outcome
