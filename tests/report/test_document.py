import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.analysis import network_analysis as part
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.cli import commands
from pa_engine.outline.charts.timeline import deltas_over_time
from pa_engine.outline.goodness import fit_verdict
from pa_engine.outline.methods import methods
from pa_engine.outline.numbers import rounded
from pa_engine.outline.popularity import answer
from pa_engine.render.latex import estimates_latex
from tests.report.samples import COLUMNS, NAMES, Page, named_rows


def report(analysis, **options):
    pa.write_report(analysis, file := io.BytesIO(), **options)
    return file.getvalue()


def run(*arguments):
    return CliRunner().invoke(commands, ["report", *map(str, arguments)], catch_exceptions=False)


def network_of(sources, targets, **options):
    return pa.Network.from_frame(pd.DataFrame({"source": list(sources), "target": list(targets)}), **options)


def test_the_report_has_the_dashboards_sentences_numbers_and_charts_and_needs_nothing_else(talk):
    page, results = Page(report(talk)), Results.of(talk, ["test", "lean", "fitness", "forecast"])
    titles = [chart.title for chart in deltas_over_time(results)]
    for sentence in (
        *answer(results.subject, results.lean),
        fit_verdict(results.subject),
        *titles,
        methods(results),
        "Which model does better?",
    ):
        assert sentence.replace("δ_", "δ") in page.text
    for phrase in (
        "NewsletterBot",
        "4,500",
        rounded(talk.full.mle["delta_out"])[0],
        "1703.03095",
        talk.original.sha256,
    ):
        assert phrase in page.text
    assert page.tags.count("svg") == 20
    assert "Snapshot estimates" not in page.text
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    links = {value for name, value in page.attributes if name.endswith(("href", "src"))}
    assert links <= {"data:,", *(f"#{name}" for name in ids)}
    assert "script" not in page.tags


def test_a_provisional_analysis_gives_the_final_report(small, monkeypatch):
    monkeypatch.setattr(part, "_QUICK_EDGES", 0)
    analysis = pa.Analysis.of(small, pa.Settings(runs=99), Workspace(later=[]))
    assert analysis.full.envelope().runs == 20
    text = Page(report(analysis)).text
    assert "99 networks simulated" in text
    assert "provisional" not in text
    assert "still running" not in text


def shuffled(network):
    ends = network.to_frame()[["source", "target"]]
    return pa.Network.from_frame(ends.assign(time=np.arange(len(ends)) // 200), ties="shuffled")


@pytest.mark.parametrize(
    ("make", "options", "charts", "said", "unsaid"),
    [
        (lambda n: replace(n, order="unknown"), {}, 4, "snapshot estimator of Wan", "maximum likelihood over"),
        (shuffled, {}, 16, "formed one moment", "We flagged"),
        (lambda n: n.select(np.arange(2000) < 10), {}, 5, "10 links among", "We sought change points"),
        (lambda _: network_of("a", "b", order="file"), {"story": 1}, 5, "The fit was not tested", "Myllymäki"),
        (
            lambda _: network_of([200] * 50 + [201] * 50, range(100), order="file", kind="directed"),
            {"network": "reduced", "story": 3, "checks": True, "sweep": True},
            4,
            "The reduced network has no link to chart",
            "gave a reduced network",
        ),
    ],
    ids=["order unknown", "shuffled ties", "ten edges", "one edge", "empty once reduced"],
)
def test_every_kind_of_network_has_a_report_and_a_table(small, make, options, charts, said, unsaid):
    analysis = pa.analyze(make(small), runs=39)
    page = Page(report(analysis, **options))
    assert said in page.text
    assert unsaid not in page.text
    assert page.tags.count("svg") == charts
    assert not {"nan", "inf", "None"} & {*page.text.split(), *estimates_latex(Results.of(analysis, ["test"])).split()}


def test_names_stay_text_and_no_folder_shows(tmp_path):
    (file := tmp_path / "<img src=zq0.png> $x$.csv").write_bytes(named_rows(NAMES, COLUMNS))
    columns = [f"--{option}={name}" for option, name in zip(("source", "target", "time"), COLUMNS, strict=True)]
    run(file, *columns, "--keep", NAMES[3], "--runs=0", "--story=8", "--output", tmp_path / "r.html")
    page = Page(content := (tmp_path / "r.html").read_bytes())
    for name in (*NAMES, *COLUMNS, file.name):
        assert name in page.text
    assert not {"img", "script"} & set(page.tags)
    assert tmp_path.name.encode() not in content


def test_with_names_hidden_no_output_has_one(tmp_path):
    # The first row of data is taken for a header, so the columns' names are nodes' names too.
    (file := tmp_path / "log.csv").write_bytes(named_rows(NAMES, ("zq-user1", "zq-user2", "2023-01-01")))
    outputs = {"--output": "r.html", "--latex": "t.tex", "--save-reduced": "reduced.csv"}
    saving = [f"{option}={tmp_path / name}" for option, name in outputs.items()]
    picked = ["--keep", NAMES[0], "--drop", "zq-user5", "--header", "--source=zq-user1", "--target=zq-user2"]
    picked.append("--kind=directed")
    result = run(file, "--hide-names", "--runs=0", "--story=8", "--checks", "--sweep", "--json", *picked, *saving)
    for content in (result.stdout, *((tmp_path / name).read_text(encoding="utf-8") for name in outputs.values())):
        assert "node-" in content
        assert "zq" not in content
    assert len(json.loads(result.stdout)["broadcasters"]) == len(NAMES) + 1


def test_bad_requests_get_a_message_and_lose_nothing(named_file, tmp_path, talk):
    before = named_file.read_bytes()
    for options, message in (
        (["--output", named_file], "also read or written"),
        (["--output", tmp_path / "none" / "r.html"], "there is no folder"),
        (["--output", tmp_path / "r.html", "--story=0"], "must be a window from 1 to 15"),
    ):
        with pytest.raises(pa.InputError, match=message):
            run(named_file, *options)
    assert named_file.read_bytes() == before
    assert list(tmp_path.iterdir()) == [named_file]
    with pytest.raises(pa.InputError, match='no option "threshold"'):
        report(talk, threshold=20)
    with pytest.raises(pa.InputError, match="cannot be written"):
        pa.write_report(pa.analyze(network_of("a", "b")), tmp_path)
