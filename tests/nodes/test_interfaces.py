import io
import json
import shlex

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS, Configuration, View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.dashboard.events import Hide
from pa_engine.outline.blocks import Row, Text
from pa_engine.outline.documents import node_sections
from pa_engine.outline.reproduce import nodes_recipe
from pa_engine.render.gathering import written
from pa_engine.render.terminal import outline_text
from tests.dashboard.visits import choose, drawn, everything_on, send, showing
from tests.networks import awkward_networks
from tests.test_cli import run  # noqa: F401
from verification.nodes import grow

STAR = "<b>=Star*"


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """A file in which one node has six times the others' fitness."""
    network, _ = grow(6_000, 2, fitness=lambda _, n: 1 + 5.0 * (np.arange(n) == 100), delta=5)
    names = np.array([STAR if node == 100 else f"person{node}" for node in range(network.nodes)])
    times = np.datetime64("2020-01-01") + np.arange(network.edges) * np.timedelta64(2, "h")
    frame = pd.DataFrame({"sender": names[network.sources], "recipient": names[network.targets], "time": times})
    frame.to_csv(path := tmp_path_factory.mktemp("nodes") / "log.csv", index=False)
    return path


def test_the_commands_json_is_the_librarys(run, log):  # noqa: F811
    status, out, _ = run("nodes", log, "--json", "--horizon", "1 month", "--node", STAR)
    printed = json.loads(out)
    assert (status, printed["reasons"]) == (0, {})
    assert printed["fitness"] == pa.fit_fitness(log).to_dict()
    assert printed["forecast"] == pa.forecast(log, horizon="1 month").to_dict()
    assert printed["node"] == pa.follow_node(log, STAR).to_dict()
    assert [row["node"] for row in printed["fitness"]["nodes"] if row["stands_out"]] == [STAR]


def test_the_sentences_agree_with_the_charts(log):
    fitted, made = pa.fit_fitness(log), pa.forecast(log)
    assert "1 node stands out" in fitted.verdict
    assert f"“{STAR}” (fitness {fitted.nodes['fitness'].iloc[0]:.2f})" in fitted.verdict
    (marked,) = (trace for trace in fitted.charts["fitness"].data if trace.name == "Stands out")
    assert list(marked.y) == [fitted.nodes["chosen"].iloc[0]]
    assert f"“{made.nodes['node'].iloc[0]}” is expected to receive the most" in made.verdict
    assert pa.forecast(log, horizon="1 month").verdict.startswith("Over the next month in")
    assert "<b>=" not in fitted._repr_html_() + made._repr_html_() + str(made.charts["forecast"].layout.yaxis.ticktext)


def test_a_regression_that_does_not_win_is_not_used():
    assert "did not beat ranking by degree on average, so this forecast goes by degree" in (
        pa.forecast(pa.example("textbook")).verdict
    )


@pytest.mark.parametrize(
    ("option", "message"), [("--node=person", "has no “person”"), ("--horizon=soon", "3 months"), ("--side=up", "up")]
)
def test_a_bad_request_gets_one_message(run, log, option, message):  # noqa: F811
    status, out, err = run("nodes", log, option)
    assert (status, out) == (2, "")
    assert message in err


def test_hidden_names_stay_hidden_even_the_one_searched_for(run, log):  # noqa: F811
    asked = (log, "--hide-names", "--node")
    outputs = [run("nodes", *asked, STAR), run("nodes", *asked, STAR, "--json"), run("nodes", *asked, "Starr")]
    assert [status for status, *_ in outputs] == [0, 0, 2]
    assert run("nodes", *asked, "node-101") == outputs[0]
    pa.write_report(pa.analyze(log, runs=0, hide_names=True), report := io.BytesIO(), node=STAR)
    text = report.getvalue().decode()
    assert "How did one account grow?" in text
    for shown in (text, str(outputs)):
        assert "Star*" not in shown
        assert "Starr" not in shown
        assert "person1" not in shown


def test_the_page_holds_a_searched_name_only_while_names_are_shown(log):
    session = showing(Dataset.of_file(pa.read(log)))
    assert choose(session, node="person").opened.choices["node"] is None
    choose(session, node=STAR, horizon="500")
    assert session.link()["horizon"] == ["500"]
    assert "Star*" in everything_on(drawn(session, "nodes"))
    send(session, Hide(True))
    assert choose(session, node="Starr").messages[0].text == "This network has no such name. Check the spelling."
    app = drawn(session, "nodes")
    assert session.link()["node"] == ["node-101"]
    assert "Star" not in everything_on(app) + "".join(table.value.to_csv() for table in app.dataframe)


def test_expected_counts_group_their_thousands_as_the_counts_beside_them_do(log):
    tables = drawn(showing(Dataset.of_file(pa.read(log))), "nodes").dataframe
    assert {json.loads(table.proto.columns)["expected"]["type_config"]["format"] for table in tables} == {"%,.1f"}


def test_shares_lines_reproduce_the_page(run, log, monkeypatch, capsys):  # noqa: F811
    monkeypatch.chdir(log.parent)
    network, view = pa.read(log), View(side="out", horizon="3 weeks", node=STAR)
    analysis = pa.analyze(network, runs=0, until="2020-12")
    results = Results.of(analysis, ["fitness", "forecast", "node"], view, Dataset.of_file(network))
    again = nodes_recipe(results)
    printed = json.loads(run(*shlex.split(again.command.replace("\\\n", ""))[1:], "--json")[1])
    exec(again.python, {})
    text = capsys.readouterr().out
    for name in ("fitness", "forecast", "node"):
        assert printed[name] == getattr(results, name).to_dict()
        assert str(getattr(results, name)) in text


def test_the_view_survives_a_link_and_a_settings_file():
    for horizon in (5_000, "3 months"):
        choices = DEFAULTS.changed(side="out", horizon=horizon, node="17")
        assert Configuration.from_link(choices.to_link()) == (choices, [])
        assert Configuration.from_json(choices.to_json().encode(), "settings.json") == choices


def test_a_node_that_the_reduced_network_lacks_gets_a_reason():
    analysis = pa.analyze(pa.example("talk"), runs=0)
    full, reduced = (set(part.network.labels) for part in analysis.parts)
    assert "out of the reduced network" in Results.of(analysis, ["node"], View(node=min(full - reduced))).node


@pytest.mark.parametrize("name", (AWKWARD := awkward_networks()))
def test_an_awkward_network_gets_a_result_or_a_reason(name):
    network = AWKWARD[name]
    view = View(node=network.names(np.array([0]))[0] if network.nodes else None)
    blocks = written(pa.Analysis.of(network, pa.Settings(runs=0)), node_sections(view), view)
    assert any(isinstance(block, Row) or (isinstance(block, Text) and block.tone == "note") for block in blocks)
    assert "nan" not in outline_text(blocks).lower().split()
