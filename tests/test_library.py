"""The library as a notebook uses it: any input, and results that display themselves."""

import inspect
import io
import pickle
import sys
from dataclasses import replace

import nbformat
import numpy as np
import plotly.graph_objects as go
import pytest
from nbclient import NotebookClient

import pa_engine as pa
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.outline.documents import report_chapters
from pa_engine.render import progress
from pa_engine.runtime.resources import APP_FOLDER, DATA_FOLDER
from tests.networks import awkward_networks
from tests.report.samples import NAMES, Page, named_rows

SAMPLE = DATA_FOLDER / "sample.csv"
CALLS = {
    "analyze": lambda data: pa.analyze(data, runs=0).full.mle.summary,
    "compare_models": lambda data: pa.compare_models(data, runs=0).summary,
    "envelope": lambda data: pa.envelope(data, runs=3).summary,
    "explain_window": lambda data: pa.explain_window(data, 10, 50).senders,
    "find_broadcasters": lambda data: pa.find_broadcasters(network=data, threshold=2),
    "find_change_points": pa.find_change_points,
    "find_period": lambda data: pa.find_period(data, "2024-03"),
    "fit": lambda data: pa.fit(data).summary,
    "fit_snapshot": lambda data: pa.fit_snapshot(data).summary,
    "fit_stretches": lambda data: pa.fit_stretches(data, [0, 100]),
    "fit_windows": pa.fit_windows,
    "remove_broadcasters": lambda data: pa.remove_broadcasters(data, 3).edges,
    "save": lambda data: (pa.save(data, file := io.BytesIO()), file.getvalue()),
    "sweep_threshold": pa.sweep_threshold,
}


@pytest.fixture(scope="module")
def talk():
    return pa.analyze(pa.example(), runs=39)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_function_takes_a_path_or_a_frame_and_refuses_nonsense(call):
    network = pa.read(SAMPLE)
    assert repr(call(SAMPLE)) == repr(call(network.to_frame())) == repr(call(network))
    with pytest.raises(pa.InputError, match="NetworkX"):
        call({"a": 1})


def test_the_functions_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(pa.fit_windows)) is pa.fit_windows


def test_fit_and_compare_models_take_a_period_as_analyze_does(talk):
    period = {"since": "2023", "until": "2023-09"}
    part = pa.analyze(talk.original, runs=2, **period).reduced
    assert pa.fit(part.network, **period).summary.equals(part.mle.summary)
    assert not pa.fit(part.network).summary.equals(part.mle.summary)
    assert pa.compare_models(part.network, runs=2, **period).summary.equals(part.models.summary)
    with pytest.raises(pa.InputError, match="No edge lies"):
        pa.fit(part.network, since="2040")


def test_an_analysis_has_a_verdict_and_charts(talk):
    assert "In the reduced network" in talk.verdict
    assert {"delta-over-time-full", "in-degrees-reduced-mle", "broadcast-timeline"} <= talk.charts.keys()
    assert all(isinstance(go.Figure(figure.to_dict()), go.Figure) for figure in talk.charts.values())


@pytest.mark.parametrize(
    "result_of",
    [
        lambda analysis: analysis,
        lambda analysis: analysis.reduced,
        lambda analysis: analysis.reduced.mle,
        lambda analysis: analysis.reduced.snapshot,
        lambda analysis: analysis.reduced.envelope(),
        lambda analysis: analysis.full.compared_models(2),
        lambda analysis: analysis.full.story(3),
    ],
    ids=["analysis", "one network", "fit", "snapshot", "envelope", "models", "window"],
)
def test_every_result_shows_its_verdict_a_table_and_a_chart(talk, result_of):
    result = result_of(talk)
    page, opening = Page(result._repr_html_().encode()), result.verdict[:40]
    assert len(opening) == 40
    assert opening in " ".join(str(result).split())
    assert opening.replace("δ_", "δ") in page.text
    assert {"table", "svg"} <= set(page.tags)


@pytest.mark.parametrize("network", awkward_networks().values(), ids=awkward_networks())
def test_awkward_results_print(network):
    analysis = pa.analyze(network, runs=3)
    for result in (network, analysis, *analysis.parts, analysis.full.snapshot, analysis.full.mle):
        assert not {"nan", "inf", "None"} & set(str(result or "").split())


def test_names_stay_text_in_a_notebook():
    analysis = pa.analyze(io.BytesIO(named_rows(NAMES)), runs=0)
    for result in (analysis, analysis.network, analysis.full.story(7)):
        assert not {"img", "script"} & set(Page(result._repr_html_().encode()).tags)


def test_an_outline_computes_nothing(talk, monkeypatch):
    view = replace(Results.of(talk).view, story=2, checks=True)
    chapters = report_chapters(view, history=True, reduced=True, sweep=True).values()
    analysis = pa.analyze(talk.original.select(np.arange(talk.original.edges) < 6000), runs=2)
    gathered = [(section, Results.of(analysis, section.extras, view)) for chapter in chapters for section in chapter]
    monkeypatch.delattr(Workspace, "result")
    monkeypatch.delattr("pa_engine.runtime.workers._pool")
    assert sum(len(list(section.write(results))) for section, results in gathered) > 50


def test_long_work_shows_progress_in_a_notebook_and_not_in_a_pipe(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    pa.envelope(SAMPLE, runs=60)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(type(sys.stderr), "__module__", "ipykernel.iostream")
    pa.envelope(SAMPLE, runs=60)
    assert "Simulating the fit" in capsys.readouterr().err


def test_the_example_notebook_runs():
    notebook = NotebookClient(nbformat.read(APP_FOLDER / "docs/example.ipynb", 4), timeout=300).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("<svg" in data.get("text/html", "") for data in shown) == 3
    assert any("application/vnd.plotly.v1+json" in data for data in shown)


def test_every_public_signature_can_be_inspected():
    """An annotation is evaluated when it is asked for, so one that only a type checker understands would raise."""
    public = [getattr(pa, name) for name in pa.__all__]
    public = [each for each in public if not (inspect.isclass(each) and issubclass(each, Exception))]
    classes = [each for each in public if inspect.isclass(each)]
    methods = [method for each in classes for name, method in inspect.getmembers(each) if not name.startswith("_")]
    callables = [each for each in (*public, *methods) if getattr(each, "__module__", "").startswith("pa_engine")]
    assert len([inspect.signature(each) for each in callables if callable(each)]) > 50
