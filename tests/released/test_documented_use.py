"""The programs, commands and links in the docs of release 0.1.0 still work.

programs/ has each page's Python, and commands.txt the commands. They run on small stand-ins for the files that
they name, and with fewer simulations.
"""

import re
import shutil
from importlib import import_module
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.datasets import public_titles
from pa_engine.cli import commands
from pa_engine.io import catalogue
from pa_engine.lessons.state import CLASS, Learner
from pa_engine.runtime.resources import APP_FOLDER, DATA_FOLDER

HERE = Path(__file__).parent
RUNS = 5


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand_ins")
    for name in ("data", "cache"):
        (folder / name).mkdir()
    shutil.copy(DATA_FOLDER / "sample.csv", folder / "data")
    shutil.copy(HERE / "stored/settings_in_the_docs.json", folder / "settings.json")
    talk = pd.read_csv(DATA_FOLDER / "sample.csv").set_axis(["from", "to", "sent"], axis=1)
    talk["sent"] = pd.date_range("2013-10-01", "2015-09-01", periods=len(talk)).floor("s")
    talk = talk.replace("user1", "SurveyBot")
    talk.to_csv(folder / "talk.tsv", sep="\t", index=False)
    talk.to_csv(folder / "cache" / catalogue.entries()["wiki_talk_nl"].sources[0].kept.name, index=False)
    calls = {"day": ["01/02/2024", "03/01/2024"], "caller": ["ann", "bob"], "called": ["bob", "cy"]}
    pd.DataFrame(calls).to_excel(folder / "calls.xlsx", index=False)
    return folder


@pytest.fixture
def in_folder(stand_ins, tmp_path, monkeypatch):
    """Work among the stand-ins. The Dutch network is in the cache, and has no address to be fetched from."""
    shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PA_ENGINE_CACHE", str(tmp_path / "cache"))
    talk, entry = pa.read("talk.tsv"), catalogue.entries()["wiki_talk_nl"]
    nowhere = [{"url": entry.sources[0].kept.name, "size": "small"}]
    small = catalogue._listing()[entry.name] | {"edges": talk.edges, "nodes": talk.nodes, "sources": nowhere}
    monkeypatch.setattr(catalogue, "_listing", lambda: {entry.name: small})


@pytest.mark.usefixtures("in_folder")
@pytest.mark.parametrize("page", sorted((HERE / "programs").iterdir()), ids=lambda page: page.stem)
def test_a_program_runs(page):
    code = re.sub(r"runs=\d+", f"runs={RUNS}", page.read_text(encoding="utf-8"))
    exec(code, {"pa": pa})
    assert all(Path(written).stat().st_size for written in re.findall(r'"(report\.html|reduced\.csv)"', code))


@pytest.mark.usefixtures("in_folder")
@pytest.mark.parametrize("command", (HERE / "commands.txt").read_text().splitlines())
def test_a_command_runs(command):
    _, name, *arguments = command.split()
    fewer_runs = [] if name == "simulate" else ["--runs", str(RUNS)]
    result = CliRunner().invoke(commands, [name, *arguments, *fewer_runs], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    written = re.findall(r"--(?:output|save-reduced|latex) (\S+)", command)
    assert all(Path(file).stat().st_size for file in written) if written else result.stdout.strip()


@pytest.mark.parametrize("arguments", [[], [str(DATA_FOLDER / "sample.csv")]])
def test_the_app_command_starts_the_dashboard(arguments, monkeypatch):
    launches = []
    monkeypatch.setattr(import_module("pa_engine.cli.app"), "launch", lambda *given, **_: launches.append(given))
    assert CliRunner().invoke(commands, ["app", *arguments], catch_exceptions=False).exit_code == 0
    assert len(launches) == 1


def query_of(link):
    assert (APP_FOLDER / "pages" / f"{urlsplit(link).path.strip('/')}.py").is_file()
    return parse_qs(urlsplit(link).query)


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ("threshold=25&keep=SurveyBot", {"threshold": 25, "keep": ["SurveyBot"]}),
        ("threshold=25&keep=SurveyBot&keep=ElectionBot", {"threshold": 25, "keep": ["SurveyBot", "ElectionBot"]}),
        ("no_loops=true&since=2023&story=3", {"no_loops": True, "since": "2023", "story": 3}),
    ],
)
def test_a_link_opens_its_network_and_choices(choices, expected):
    query = query_of(f"/broadcasts?data=example:talk&{choices}")
    assert query["data"][0] in public_titles()
    assert Configuration.from_link(query) == (DEFAULTS.changed(**expected), [])


@pytest.mark.parametrize("lesson", ["grow", "law", "find", "spot", "mystery"])
def test_a_link_opens_its_lesson(lesson):
    learner = Learner.from_link(query_of("/learn" if lesson == "grow" else f"/learn?l_lesson={lesson}"))
    assert (learner.lesson.name, learner.note) == (lesson, "")


@pytest.mark.parametrize("code", ["N6NS-R041-W1HC", "5E32-HGJ5-CZN4"])
def test_a_link_opens_its_class(code):
    learner = Learner.from_link(query_of(f"/learn?l_lesson=mystery&l_class={code}"))
    assert (learner.lesson.name, learner.typed[CLASS], learner.note) == ("mystery", code, "")
