"""No command destroys a file, and standard input and output serve as files."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.cli import commands
from pa_engine.runtime.resources import DATA_FOLDER

SAMPLE = (DATA_FOLDER / "sample.csv").read_bytes()
SIMULATE = "simulate --alpha=0.3 --beta=0.5 --gamma=0.2 --delta-in=2 --delta-out=1 --edges=500 --seed=1"
SAVING = [
    "compare a.csv --runs=0 --simulate=free --output",
    "fit a.csv --runs=0 --save-reduced",
    "report a.csv --runs=0 --output",
    "report a.csv --runs=0 --output=r.html --latex",
    "report a.csv --runs=0 --output=r.html --save-reduced",
]
posix = pytest.mark.skipif(os.name != "posix", reason="It uses links, signals or a shell.")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := Path("a.csv")).write_bytes(SAMPLE)
    return path


def run(line, **options):
    return CliRunner().invoke(commands, line.split(), catch_exceptions=False, **options)


def shell(line):
    return subprocess.run(f"{sys.executable} -m pa_engine {line}", shell=True, capture_output=True, text=True)


@posix
@pytest.mark.parametrize("command", SAVING)
def test_no_name_of_the_input_can_be_an_output(data, tmp_path, command):
    Path("soft.csv").symlink_to(data)
    Path("hard.csv").hardlink_to(data)
    Path("folder").symlink_to(tmp_path)
    for name in ("a.csv", "./a.csv", tmp_path / "a.csv", "folder/a.csv", "soft.csv", "hard.csv"):
        with pytest.raises(pa.InputError, match="also read or written"):
            run(f"{command} {name}")
    assert data.read_bytes() == SAMPLE


@pytest.mark.parametrize("command", [SAVING[0], SAVING[1], f"{SIMULATE} --output"])
def test_a_read_only_file_is_not_replaced(command):
    (kept := Path("kept.csv")).write_text("precious")
    kept.chmod(0o444)
    with pytest.raises(pa.InputError, match="read-only"):
        run(f"{command} kept.csv")
    assert kept.read_text() == "precious"


@pytest.mark.parametrize("answer", ["skip", "keep"])
@pytest.mark.parametrize("day", ["9999-12-31", "0001-01-01"])
def test_a_placeholder_date_is_asked_about_and_either_answer_gives_a_report(data, day, answer):
    edges = pa.read(data).to_frame()[["source", "target"]]
    edges["time"] = [f"{2000 + row // 12}-{1 + row % 12:02}-15" if row != 9 else day for row in range(len(edges))]
    edges.to_csv(data, index=False)
    with pytest.raises(pa.NeedsChoice, match=day):
        run("report a.csv --output=r.html")
    assert run(f"report a.csv --runs=5 --window=50 --output=r.html --placeholders={answer}").exit_code == 0
    assert Path("r.html").read_text(encoding="utf-8").rstrip().endswith("</html>")


@posix
def test_the_file_on_standard_input_is_an_input_too(data):
    done = shell("fit - --save-reduced a.csv < a.csv")
    assert (done.returncode, data.read_bytes()) == (2, SAMPLE)


def test_a_dash_is_standard_input_or_output():
    edges = run(f"{SIMULATE} --output -").stdout_bytes
    assert json.loads(run("fit - --runs=0 --json", input=edges).stdout)["input"]["edges"] == 500
    for command in SAVING[:2]:
        assert pa.read(io.BytesIO(run(f"{command} -").stdout_bytes)).edges == 300
    assert run(f"{SAVING[2]} -").stdout.startswith("<!doctype html>")
    assert not Path("-").exists()
    with pytest.raises(pa.InputError, match="Only one result"):
        run(f"{SAVING[1]} - --json")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
@pytest.mark.parametrize(
    "line", ["fit a.csv --runs=0 >/dev/full", "fit a.csv --runs=0 --json >&-", "--help >/dev/full"]
)
def test_a_full_or_closed_output_gets_one_message(line):
    done = shell(line)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "standard output" in done.stderr


@posix
def test_sigterm_during_a_save_leaves_nothing(tmp_path, data):
    code = """
import os, signal, sys, time
from pa_engine import cli
from pa_engine.io import files

def write_half(network, stream, format):
    stream.write(b"source,target")
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(60)

files.write_network = write_half
cli.main()
"""
    done = subprocess.run([sys.executable, "-c", code, *SIMULATE.split(), "--output=s.csv"], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
