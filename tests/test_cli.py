import hashlib
import json
import subprocess
import sys

import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS
from pa_engine.cli import main
from pa_engine.runtime.resources import DATA_FOLDER
from tests.networks import TEXTBOOK, awkward_networks, pairs_of

SAMPLE = DATA_FOLDER / "sample.csv"
MODEL = ["--alpha=0.3", "--beta=0.5", "--gamma=0.2", "--delta-in=2", "--delta-out=1"]


@pytest.fixture
def run(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["pa-engine", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code, *capsys.readouterr())

    return command


def test_json_is_the_librarys_and_names_the_files_hash(run):
    status, out, err = run("fit", SAMPLE, "--json", "--seed", 3, "--window", 50, "--no-loops", "--to", "2024-04-01")
    assert (status, err) == (0, "")
    assert (
        json.loads(out) == pa.analyze(pa.read(SAMPLE), window=50, seed=3, no_loops=True, until="2024-04-01").to_dict()
    )
    assert json.loads(out)["provenance"]["sha256"] == hashlib.sha256(SAMPLE.read_bytes()).hexdigest()


def test_the_table_is_readable(run, tmp_path):
    status, out, _ = run(
        "fit", "example:talk", "--runs=39", "--checks", "--sweep", "--story=21", "--save-reduced", tmp_path / "r.csv"
    )
    assert status == 0
    for phrase in (
        "(simulated)",
        "69,250 messages",
        "NewsletterBot",
        "A referee's questions",
        "Busiest senders",
        "Messages removed",
    ):
        assert phrase in out
    assert pa.read(tmp_path / "r.csv").edges == 60_000


@pytest.mark.parametrize("name", awkward_networks())
def test_awkward_networks_print(run, tmp_path, name):
    pa.save(network := awkward_networks()[name], tmp_path / "n.csv")
    status, out, _ = run("fit", tmp_path / "n.csv", "--runs=39", "--checks")
    assert status == 0
    assert f"{network.edges:,} link" in out


def test_a_simulation_reads_back_as_a_history(run, tmp_path):
    assert run("simulate", *MODEL, "--edges=500", "--seed=4", "--output", tmp_path / "s.csv")[:2] == (0, "")
    network = pa.read(tmp_path / "s.csv")
    assert (network.order, pairs_of(network)) == ("file", pairs_of(pa.simulate(TEXTBOOK, 500, seed=4)))


@pytest.mark.parametrize(
    ("options", "parameters"),
    [
        (["--kind=citation", "--varied", "--half-life=20"], pa.CitationParameters(varied=True, half_life=20)),
        (
            ["--kind=undirected", "--delta=-1", "--edges-per-node=2"],
            pa.UndirectedParameters(delta=-1, edges_per_node=2),
        ),
        (
            ["--kind=two-mode", *MODEL, "--no-repeats"],
            pa.TwoModeParameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1, repeats=False),
        ),
    ],
)
def test_a_simulation_of_any_kind_reads_back_as_that_kind(run, tmp_path, options, parameters):
    assert run("simulate", *options, "--edges=900", "--seed=4", "--output", tmp_path / "s.csv")[:2] == (0, "")
    saved, grown = pa.read(tmp_path / "s.csv"), pa.simulate(parameters, 900, seed=4)
    assert saved.kind == grown.kind
    assert pa.fit(saved).summary["value"].tolist() == pytest.approx(pa.fit(grown).summary["value"].tolist(), abs=0.01)


def test_options_override_a_settings_file(run, tmp_path):
    (tmp_path / "s.json").write_text(DEFAULTS.changed(threshold=3, runs=0, source="target", target="source").to_json())
    made = json.loads(run("fit", SAMPLE, "--json", "--settings", tmp_path / "s.json", "--threshold=4")[1])["provenance"]
    assert (made["settings"]["threshold"], made["settings"]["runs"], made["reading"]["source"]) == (4, 0, "target")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "missing.csv"], "missing.csv"),
        (["fit", SAMPLE, "--threshold=0"], "threshold must be"),
        (["fit", SAMPLE, "--source=nope"], "nope"),
        (["fit", SAMPLE, "--story=9"], "from 1 to 3"),
        (["fit", SAMPLE, "--story=0"], "from 1 to 3"),
        (["fit", SAMPLE, "--time=none", "--sweep"], "--order file"),
        (["fit", SAMPLE, "--settings=missing.json"], "cannot be opened"),
        (["fit", "example:nope"], "Choose from"),
        (["app", "missing.csv"], "no file missing.csv"),
        (["simulate", "--alpha=1", "--edges=5", "--output=x.csv"], "needs --beta, --gamma, --delta-in"),
        (["simulate", "--kind=citation", "--delta=1", "--edges=5", "--output=x.csv"], "does not take --delta."),
        (["simulate", *MODEL, "--xi=0.5", "--edges=5", "--output=x.csv"], "must be 1"),
        (["simulate", *MODEL, "--edges=99999999999", "--output=x.csv"], "limit"),
        (["simulate", *MODEL, "--edges=5", "--output=no/such/folder/x.csv"], "x.csv"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(run, arguments, message):
    status, out, err = run(*arguments)
    said = [line for line in err.splitlines() if not line.startswith("  ")]  # a question's answers are indented
    assert (status, out, len(said)) == (2, "", 1)
    assert message in err


def test_a_name_cannot_steer_the_terminal(run, tmp_path):
    rows = [f"[red]\x1b]0;x\x07,{i},{i}" for i in range(45)] + [f"{i},{i + 1},{i + 50}" for i in range(9)]
    (tmp_path / "n.csv").write_text("\n".join(["source,target,time", *rows]))
    out = run("fit", tmp_path / "n.csv", "--runs=0", "--all")[1]
    assert "[red]" in out
    assert "\x1b" not in out


def test_help_imports_nothing_heavy():
    code = "import sys, pa_engine.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "typer" in loaded
    assert not {"numpy", "pandas", "numba", "streamlit"} & set(loaded)


def test_fit_prints_a_screenful_and_all_prints_the_rest(run):
    short, everything = (run("fit", "example:talk", "--runs=39", *more)[1] for more in ([], ["--all"]))
    assert len(short.splitlines()) <= 45
    for phrase in ("lean strongly", "Who distorts the picture?", "0.275"):
        assert phrase in short
    for phrase in ("Snapshot estimates", "Longest run", "give an exponent of", "SHA-256"):
        assert phrase in everything
        assert phrase not in short


def test_no_column_repeats_the_first(run):
    out = run("fit", "example:textbook", "--runs=0")[1]
    assert "Full network" in out
    assert "Reduced network" not in out
