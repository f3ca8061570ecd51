"""The Share panel: the report, the LaTeX table, the settings file, and the lines that reproduce the view."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import MAX_FILE_BYTES, Configuration, View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.downloads import file_download, network_file
from pa_engine.dashboard.elements import show_text
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import Visit
from pa_engine.errors import InputError
from pa_engine.outline.reproduce import REPORT_FILE, SIMULATION_FILE, models_recipe, recipe, with_numbered_columns
from pa_engine.render import markup
from pa_engine.render.latex import estimates_latex
from pa_engine.render.report import report_html

_OPEN, _UPLOADER = "sharing", "settings-file"


def show(rerun: Rerun) -> None:
    """Draw the control. Its panel costs nothing while it is closed, and no file is made before its click."""
    st.button("Share", key="share", on_click=_set_open, args=(True,), icon=":material/share:", width="stretch")
    # Streamlit closes a dialog with each run, and a run follows whenever a provisional result firms up.
    if st.session_state.get(_OPEN):
        _panel(rerun)


def _set_open(is_open: bool) -> None:
    st.session_state[_OPEN] = is_open


@st.dialog("Share", width="medium", on_dismiss=partial(_set_open, False))
def _panel(rerun: Rerun) -> None:
    if not st.session_state[_OPEN]:
        st.rerun()  # settings were loaded, and they concern the whole page
    with st.container(gap="xsmall"):
        _files(rerun)
    with st.container(gap="xsmall"):
        _lines(rerun)
    st.file_uploader("Load a settings file", key=_UPLOADER, on_change=_load, args=(rerun.visit,), max_upload_size=1)


def _files(rerun: Rerun) -> None:
    analysis, source = rerun.analysis, rerun.source
    with st.container(horizontal=True, gap="xsmall"):
        file_download("Report", partial(_report, analysis, source, rerun.view), REPORT_FILE, primary=True)
        file_download(
            "LaTeX table", lambda: estimates_latex(Results.of(_detached(analysis), ["test"])).encode(), "estimates.tex"
        )
        file_download("Settings", partial(_settings_file, rerun.visit.choices, source), "settings.json")
    link = "The address bar holds this view" if source.public else "A link holds the settings but never your network"
    show_text(f"The report is one HTML file that works offline and prints well. {link}.", tone="small")


def _lines(rerun: Rerun) -> None:
    analysis, source = rerun.analysis, rerun.source
    on_models = (st.context.url or "").endswith("/models") and analysis.full.has_history
    again = (models_recipe if on_models else recipe)(rerun.results())
    st.html(markup.element("p", "Reproduce this view", "chart-title"))
    show_text(again.first, tone="small")
    if source.kind == "simulation":
        file_download("This network", partial(network_file, analysis.network, "parquet"), SIMULATION_FILE)
    st.code(again.command, "bash", wrap_lines=True)
    st.code(again.python, "python", wrap_lines=True)


def _load(visit: Visit) -> None:
    """The uploader loses its file when the panel closes, so the file is applied here."""
    if (file := st.session_state[_UPLOADER]) is None:
        return
    try:
        visit.adopt(Configuration.from_json(file.read(MAX_FILE_BYTES + 1), file.name))
        visit.notes.append(f"The settings of {file.name} were loaded.")
    except InputError as error:
        visit.notes.append(str(error))
    _set_open(False)


def _detached(analysis: Analysis) -> Analysis:
    """For a download, which is made outside any run: it has no progress bar, and leaves no work for later."""
    return replace(analysis, workspace=Workspace(analysis.workspace.executor, cache=analysis.workspace.cache))


def _report(analysis: Analysis, source: Dataset, view: View) -> bytes:
    final = _detached(analysis)
    # A class that all ask for one example's report wait for one drawing of it.
    return final.workspace.result(report_html, final, view, source)


def _settings_file(choices: Configuration, source: Dataset) -> bytes:
    if choices.settings.hide_names:
        choices = replace(choices, reading=with_numbered_columns(choices.reading, source.network))
    return choices.to_json().encode()
