"""The choice of what to set side by side: networks on the shelf, or two periods of the one on show."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pa_engine.analysis.contrast import MOST_NETWORKS, Contrast, contrast, contrast_periods, time_at
from pa_engine.analysis.results import Results
from pa_engine.dashboard.controls import choice, mirror
from pa_engine.dashboard.downloads import file_download, table_download
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.sections import show_sections
from pa_engine.dashboard.visit import Files, Opened
from pa_engine.errors import InputError
from pa_engine.outline.blocks import Table
from pa_engine.outline.reproduce import Recipe, contrast_recipe
from pa_engine.outline.sections.contrast import contrast_blocks, needs_order
from pa_engine.render.latex import contrast_latex

_LEFT_OUT = "left out of side by side"


def show_side_by_side(rerun: Rerun) -> None:
    """The controls, and the comparison or the reason that there is none."""
    if not rerun.part.has_history:
        show_sections(needs_order)
        return
    _controls(rerun)
    try:
        result = _contrast(rerun)
    except InputError as error:
        show_text(str(error), tone="note")
        return
    for block in contrast_blocks(result):
        if isinstance(block, Table) and block.numbers is not None:
            show(replace(block, numbers=None))
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                table_download(block.exported, block.label)
                file_download("LaTeX table", lambda: contrast_latex(result).encode(), "side-by-side.tex")
        else:
            show(block)


def side_by_side_recipe(rerun: Rerun) -> Recipe:
    """The command and the Python lines that make this page's comparison again."""
    visit, compared = rerun.visit, _compared(rerun)
    results = {
        name: Results.of(rerun.analysis_of(opened), (), visit.choices_of(opened).view, visit.dataset_of(opened))
        for name, opened in compared.items()
    }
    files = [opened.files for opened in compared.values() if opened.files is not None]
    return contrast_recipe(results, as_detected=all(each == Files(each.edges) for each in files))


def _controls(rerun: Rerun) -> None:
    others = {opened.key: rerun.visit.dataset_of(opened).title for opened in _others(rerun)}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if others and rerun.view.split is None:
            chosen = [opened.key for opened in _compared(rerun).values()][1:]
            changed = partial(_choose, _left_out(), set(others))
            mirror(st.multiselect, "beside", chosen, changed, "Beside these networks", others, placeholder="None")
        if rerun.part.period.start < rerun.part.period.stop:
            hint, shown = f"Such as {time_at(rerun.part, sum(rerun.part.period) // 2)}", rerun.view.split or ""
            choice(
                st.text_input, "split", "Split this network at", value=shown, placeholder=hint, max_chars=40, width=260
            )
    if not others:
        show_text("To compare networks, open another in the sidebar. Each keeps its own settings.", tone="small")
    elif rerun.view.split is not None:
        show_text("Clear the split to set it beside the other networks that you have opened.", tone="small")


def _others(rerun: Rerun) -> list[Opened]:
    shelf = rerun.visit.shelf
    return [opened for opened in shelf if opened is not rerun.opened and opened.dataset.network.order != "unknown"]


def _left_out() -> set[str]:
    keys: set[str] = st.session_state.setdefault(_LEFT_OUT, set())
    return keys


def _choose(left_out: set[str], offered: set[str], chosen: list[str]) -> None:
    left_out.difference_update(offered)
    left_out.update(offered - set(chosen))


def _compared(rerun: Rerun) -> dict[str, Opened]:
    """By name, the network on show and, unless it is split, those beside it."""
    beside = [opened for opened in _others(rerun) if rerun.view.split is None and opened.key not in _left_out()]
    compared: dict[str, Opened] = {}
    for opened in [rerun.opened, *beside][:MOST_NETWORKS]:
        title = rerun.visit.dataset_of(opened).title  # two networks of one lesson have the same
        compared[title if title not in compared else f"{title} ({len(compared) + 1})"] = opened
    return compared


def _contrast(rerun: Rerun) -> Contrast:
    if len(compared := _compared(rerun)) == 1:
        return contrast_periods(rerun.part, rerun.view.split, rerun.source)
    parts = {name: rerun.analysis_of(opened).part(opened.choices.view.network) for name, opened in compared.items()}
    return contrast(parts, frozenset(name for name, opened in compared.items() if opened.dataset.simulated))
