"""The choice of what to set side by side: networks on the shelf, or two periods of the one on show."""

from functools import partial

import streamlit as st

from pa_engine.analysis.contrast import MOST_NETWORKS, Contrast, contrast, split_at
from pa_engine.dashboard.controls import choice, mirror
from pa_engine.dashboard.downloads import file_download
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.rerun import Rerun
from pa_engine.errors import InputError
from pa_engine.outline.sections.contrast import contrast_blocks
from pa_engine.render.latex import contrast_latex

_LEFT_OUT = "left out of side by side"


def show_side_by_side(rerun: Rerun) -> None:
    """The controls, and the comparison or the reason that there is none."""
    others = {
        opened.key: rerun.visit.dataset_of(opened).title
        for opened in rerun.visit.shelf
        if opened is not rerun.opened and opened.dataset.network.order != "unknown"
    }
    left_out: set[str] = st.session_state.setdefault(_LEFT_OUT, set())
    chosen = [key for key in others if key not in left_out][: MOST_NETWORKS - 1]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if others and rerun.view.split is None:
            changed = partial(_choose, left_out, set(others))
            mirror(st.multiselect, "beside", chosen, changed, "Beside these networks", others, placeholder="None")
        hint = "A date such as 2015-03" if rerun.analysis.network.dated else "A time or step"
        shown = rerun.view.split or ""
        choice(st.text_input, "split", "Split it at", value=shown, placeholder=hint, max_chars=40, width=260)
    if not others:
        show_text("To compare networks, open another in the sidebar. Each keeps its own settings.", tone="small")
    try:
        result = _contrast(rerun, chosen if rerun.view.split is None else [])
    except InputError as error:
        show_text(str(error), tone="note")
        return
    for block in contrast_blocks(result):
        show(block)
    file_download("LaTeX table", lambda: contrast_latex(result).encode(), "side-by-side.tex")


def _choose(left_out: set[str], offered: set[str], chosen: list[str]) -> None:
    left_out.difference_update(offered)
    left_out.update(offered - set(chosen))


def _contrast(rerun: Rerun, others: list[str]) -> Contrast:
    if not others:
        parts = split_at(rerun.part, rerun.view.split)
        return contrast(parts, frozenset(parts if rerun.source.simulated else ()))
    parts, simulated = {}, set()
    for opened in [rerun.opened, *(opened for opened in rerun.visit.shelf if opened.key in others)]:
        dataset = rerun.visit.dataset_of(opened)
        # Two networks of one lesson have one title.
        name = dataset.title if dataset.title not in parts else f"{dataset.title} ({len(parts) + 1})"
        parts[name] = rerun.analysis_of(opened).part(opened.choices.view.network)
        simulated |= {name} if dataset.simulated else set()
    return contrast(parts, frozenset(simulated))
