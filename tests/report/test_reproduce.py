import json
import shlex
import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.cli import commands
from pa_engine.outline import reproduce
from pa_engine.outline.reproduce import SIMULATION_FILE
from tests.report.samples import COLUMNS, NAMES, named_rows

pytestmark = pytest.mark.skipif(shutil.which("bash") is None, reason="The commands are for a POSIX shell.")


def words(command):
    """The arguments that a real shell makes of a command."""
    script = f"pa-engine() {{ printf '%s\\0' \"$@\"; }}\n{command}"
    return subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")[:-1]


def recipe(analysis, dataset, view):
    return reproduce.recipe(Results.of(analysis, (), view, dataset))


def with_its_file(again, name):
    """A recipe with hidden names, once the user has put the file's name in."""
    assert name not in again.first + again.command + again.python
    command, python = again.command.replace("FILE", shlex.quote(name)), again.python.replace("'FILE'", repr(name))
    return replace(again, command=command, python=python)


def by_command(again):
    return json.loads(CliRunner().invoke(commands, [*words(again.command), "--json"], catch_exceptions=False).stdout)


def by_python(again):
    exec(again.python, made := {})
    return made


def results(whole):
    return {key: value for key, value in whole.items() if key != "provenance"}


@pytest.fixture(autouse=True)
def _in_a_folder_and_without_charts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pa_engine.render.markup.image", lambda *_: b'<svg viewBox="0 0 1 1"></metadata></svg>')


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8), min_size=1, max_size=5))
def test_a_shell_gets_any_text_back(texts):
    assert words("pa-engine " + " ".join(map(reproduce._quoted, texts))) == texts


@pytest.mark.parametrize("hide_names", [False, True])
def test_both_ways_give_the_same_numbers_whatever_the_names(tmp_path, hide_names):
    (file := tmp_path / "-it's $HOME.csv").write_bytes(named_rows(NAMES, COLUMNS))
    network = pa.read(file, source=COLUMNS[0], target=COLUMNS[1], time=COLUMNS[2])
    picked = {"keep": NAMES[1:], "drop": ["zq-user3"], "hide_names": hide_names}
    analysis = pa.analyze(network, 30, 200, 5, 7, since="2024-01-09", until="2024-03", no_loops=True, **picked)
    again = recipe(analysis, Dataset.of_file(network), View(network="full", overlay="tail", limit_law=True, story=2))
    again = with_its_file(again, f"./{file.name}") if hide_names else again
    printed = by_command(again)
    assert printed["story"]["network"] == "full"
    assert results(printed | {"story": None}) == results(analysis.to_dict() | {"story": None})
    assert "Window 2 of the full network" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert results(by_python(again)["analysis"].to_dict()) == results(analysis.to_dict())
    assert ("zq" in again.command + again.python) != hide_names


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a\tb\nb\tc\nc\ta\na\tc\n", {}),
        ("a b\nb c\nc a\na c\n", {"order": "file"}),
        ("from;to;when\nä;b;01/02/2024\nb;c;02/01/2024\nc;ä;03/01/2024\n", {"day_first": False, "encoding": "cp1252"}),
        ("source,target,time\n" + "".join(f"n{i % 7},n{i % 11},{i // 20}\n" for i in range(60)), {"ties": "shuffled"}),
        ("2,1,n\na,b,2\nb,c,1\nc,b,3\n", {"source": "1", "target": "2", "weight": "n", "header": True, "time": "none"}),
    ],
    ids=["no order", "rows in order", "month first", "shuffled ties", "numbers as a header"],
)
@pytest.mark.parametrize("hide_names", [False, True])
def test_the_file_is_read_in_the_same_way(tmp_path, content, options, hide_names):
    (tmp_path / "e.txt").write_bytes(content.encode("cp1252"))
    network = pa.read("e.txt", **options)
    analysis = pa.analyze(network, runs=0, hide_names=hide_names)
    again = recipe(analysis, Dataset.of_file(network), View())
    again = with_its_file(again, "e.txt") if hide_names else again
    assert by_python(again)["network"].sha256 == network.sha256
    assert results(by_command(again)) == results(analysis.to_dict())


def test_the_kind_and_the_table_of_nodes_are_named(tmp_path):
    (tmp_path / "e.txt").write_text("c a\nb a\nc b\n")
    (tmp_path / "years.csv").write_text("paper,year\na,2001\nb,2002\nc,2004\nd,2003\n")
    network = pa.read("e.txt", kind="citation", nodes="years.csv")
    again = recipe(pa.analyze(network, runs=0), Dataset.of_file(network), View())
    exec(again.python.partition("analysis =")[0], made := {})
    assert made["network"].sha256 == network.sha256
    assert {("--kind", "citation"), ("--nodes", "years.csv")} <= set(pairwise(words(again.command)))


def test_a_simulated_network_is_saved_first(small):
    analysis = pa.analyze(small, runs=3, drop="4", hide_names=True)
    again = recipe(analysis, Dataset("simulation", "lesson", "Mine", "", small), View())
    assert f"save it first, as {SIMULATION_FILE}" in again.first
    pa.save(analysis.network, SIMULATION_FILE)
    assert results(by_command(again)) == results(analysis.to_dict())


def test_a_public_network_is_named(talk):
    again = recipe(talk, Dataset.named("example:talk"), View())
    assert by_command(again) == by_python(again)["analysis"].to_dict() == talk.to_dict()
    listed = recipe(talk, Dataset("catalogue", "wiki_talk_nl", "", "", talk.original), View())
    assert words(listed.command)[:2] == ["report", "wiki_talk_nl"]
    assert "pa.load('wiki_talk_nl')" in listed.python


def test_the_models_are_compared_again(named_file):
    network = pa.read(named_file)
    analysis = pa.analyze(network, runs=2, seed=4, since="2024-01-09", keep=NAMES[5])
    expected = pa.compare_models(analysis.reduced.network, runs=2, seed=4, since="2024-01-09")
    again = reproduce.models_recipe(Results.of(analysis, dataset=Dataset.of_file(network)))
    assert by_command(again)["models"] == expected.to_dict()["models"]
    pd.testing.assert_frame_equal(by_python(again)["models"].summary, expected.summary)
