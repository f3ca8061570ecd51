"""The Share panel: the report, the LaTeX table, the settings file, and the lines that reproduce the view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import Configuration, View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.controls import drop_box
from pa_engine.dashboard.downloads import file_download, network_file
from pa_engine.dashboard.elements import announcement, show_text
from pa_engine.dashboard.events import LoadSettings
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.session import Session
from pa_engine.dashboard.side_by_side import side_by_side_recipe
from pa_engine.dashboard.visit import SETTINGS_FILE, Upload
from pa_engine.outline.reproduce import (
    REPORT_FILE,
    SIMULATION_FILE,
    Recipe,
    models_recipe,
    nodes_recipe,
    recipe,
    with_numbered_columns,
)
from pa_engine.render import markup
from pa_engine.render.latex import estimates_latex
from pa_engine.render.report import report_html

_OPEN = "sharing"


def show_button() -> None:
    """The button that opens the panel."""
    st.button("Share", key="share", on_click=_set_open, args=(True,), icon=":material/share:", width="stretch")


def show_panel(rerun: Rerun, page: str) -> None:
    """Draw the panel if it is open. It costs nothing while it is closed, and no file is made before its click."""
    # Streamlit closes a dialog with each run, and a run follows whenever a provisional result firms up.
    if st.session_state.get(_OPEN) and rerun.visit.opened is not None:
        _panel(rerun, page)


def _set_open(is_open: bool) -> None:
    st.session_state[_OPEN] = is_open


@st.dialog("Share", width="medium", on_dismiss=partial(_set_open, False))
def _panel(rerun: Rerun, page: str) -> None:
    if rerun.session.visit is not rerun.visit:
        st.rerun()  # a settings file came, which concerns the whole page
    with st.container(gap="xsmall"):
        _files(rerun)
    with st.container(gap="xsmall"):
        _lines(rerun, page)
    drop_box(SETTINGS_FILE, "Load a settings file", partial(_load, rerun.session), max_upload_size=1)
    if refusals := [message.text for message in rerun.visit.messages if message.control == SETTINGS_FILE]:
        with st.container(key="message-settings"):
            st.html(announcement(*refusals, tone="problem"))


def _files(rerun: Rerun) -> None:
    analysis, source = rerun.analysis, rerun.source
    with st.container(horizontal=True, gap="xsmall"):
        file_download("Report", partial(_report, analysis, source, rerun.view), REPORT_FILE, primary=True)
        file_download(
            "LaTeX table", lambda: estimates_latex(Results.of(_detached(analysis), ["test"])).encode(), "estimates.tex"
        )
        file_download("Settings", partial(settings_file, rerun.choices, source), "settings.json")
    link = (
        "A link holds the settings but never your file" if source.kind == "file" else "The address bar holds this view"
    )
    show_text(f"The report is one HTML file that works offline and prints well. {link}.", tone="small")


def _lines(rerun: Rerun, page: str) -> None:
    analysis, source = rerun.analysis, rerun.source
    again = _recipe(rerun, page)
    st.html(markup.element("p", "Reproduce this view", "chart-title"))
    show_text(again.first, tone="small")
    if source.kind == "simulation":
        file_download("This network", partial(network_file, analysis.network, "parquet"), SIMULATION_FILE)
    if again.command:
        st.code(again.command, "bash", wrap_lines=True)
    st.code(again.python, "python", wrap_lines=True)


def _recipe(rerun: Rerun, page: str) -> Recipe:
    if not rerun.analysis.full.has_history:
        return recipe(rerun.results())
    if page == "side_by_side":
        return side_by_side_recipe(rerun)
    return {"models": models_recipe, "nodes": nodes_recipe}.get(page, recipe)(rerun.results())


def _load(session: Session, files: Sequence[Upload]) -> None:
    session.send(LoadSettings(files[0]))
    _set_open(any(message.control == SETTINGS_FILE for message in session.visit.messages))


def _detached(analysis: Analysis) -> Analysis:
    """For a download, which is made outside any run: it has no progress bar, and leaves no work for later."""
    return replace(analysis, workspace=Workspace(analysis.workspace.executor, cache=analysis.workspace.cache))


def _report(analysis: Analysis, source: Dataset, view: View) -> bytes:
    final = _detached(analysis)
    # A class that all ask for one example's report wait for one drawing of it.
    return final.workspace.result(report_html, final, view, source)


def settings_file(choices: Configuration, source: Dataset) -> bytes:
    if choices.settings.hide_names:
        choices = replace(choices, reading=with_numbered_columns(choices.reading, source.network))
    return choices.to_json().encode()
