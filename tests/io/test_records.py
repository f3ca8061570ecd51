import json

import networkx as nx
import pytest

from tests.io.samples import DATED, PAIRS, ROWS, answered, assert_clean, pairs, parse, refusal
from tests.io.test_formats import history, written

RECORDS = [{"ts": time, "to": target, "from": source, "text": "\ud83d"} for source, target, time in ROWS]
NESTED = [{"sender": {"name": s}, "recipient": {"name": t}, "date": date.isoformat()} for s, t, date in DATED]
CYTOSCAPE = nx.cytoscape_data(history())
FORMS = {
    "lines": "\n".join(map(json.dumps, RECORDS)) + "\n\n",
    "lines with remarks": "```json\n// export\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n```",
    "records": json.dumps(RECORDS),
    "indented, in UTF-16": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "with a byte-order mark": json.dumps(NESTED, ensure_ascii=False).encode("utf-8-sig"),
    "in an object": json.dumps({"title": "Chat", "tags": ["a"], "messages": RECORDS}),
    "in an object, as elements": json.dumps({"elements": RECORDS}),
    "triples": json.dumps(ROWS),
    "node-link": json.dumps(nx.node_link_data(history(), edges="edges")),
    "node-link with links": json.dumps(nx.node_link_data(history(), edges="links")),
    "Cytoscape": json.dumps(CYTOSCAPE),
    "Cytoscape, in one list": json.dumps({"elements": [*CYTOSCAPE["elements"]["edges"], {"data": {"id": "ann"}}]}),
    "NetworkX's edge list": written(nx.write_edgelist, history()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_result(form):
    assert_clean(parse(FORMS[form]))


def test_ids_are_exact_and_may_change_type():
    network = parse('{"from": 18446744073709551617, "to": "7"}\n{"from": 7, "to": "007"}')
    assert pairs(network) == [("18446744073709551617", "7"), ("7", "007")]


def test_links_without_ids_count_the_nodes():
    graph = {"nodes": [{"name": "ann"}, {"name": "bob"}], "links": [{"source": 1, "target": 0}]}
    assert pairs(parse(json.dumps(graph))) == [("bob", "ann")]


@pytest.mark.parametrize("key", ["key", "name"])
def test_ids_under_another_name_do_not_count_the_nodes(key):
    graph = {"nodes": [{key: 1, "label": "ann"}, {key: 2, "label": "bob"}], "links": [{"source": 1, "target": 2}]}
    assert pairs(parse(json.dumps(graph))) == [("ann", "bob")]


@pytest.mark.parametrize("about", [{"directed": False}, {"options": {"type": "undirected"}}])
def test_a_graph_can_say_that_it_is_undirected(about):
    assert parse(json.dumps({"graph": about | {"edges": [{"source": 1, "target": 2}]}})).kind == "undirected"


def test_cytoscapes_own_ids_are_no_times():
    edges = [{"data": {"source": n // 2, "target": n + 1, "SUID": 500 + n}} for n in range(12)]
    assert parse(json.dumps({"elements": {"edges": edges}})).order == "unknown"


def test_a_list_of_recipients_gives_an_edge_each():
    records = [{"sender": "ann", "targets": ["bob", "cy"]}, {"sender": "bob", "targets": ["ann"]}]
    assert pairs(answered(json.dumps(records))) == [("ann", "bob"), ("ann", "cy"), ("bob", "ann")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FORMS["lines"][:-9], "line 6: the JSON is cut off"),
        (json.dumps({"a": PAIRS, "b": PAIRS}), "not one list of edges"),
        ('{"ann": {"bob": 1}, "bob": {"ann": 2}}', "not one list of edges"),
        ('{"directed": true, "nodes": [{"id": 1}], "links": []}', "no edges"),
        ('[{"CXVersion": "2.0"}, {"edges": [{"s": 1, "t": 2}]}]', "is Cytoscape's CX"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_other_json_is_refused(content, cause):
    assert cause in refusal(content)
