"""Sections that more than one page shows."""

from functools import partial

import streamlit as st

from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.checks.envelope import Estimator
from pa_engine.dashboard.controls import overlay_controls
from pa_engine.dashboard.elements import show_charts, show_text
from pa_engine.dashboard.rerun import Rerun
from pa_engine.network.kinds import SIDES
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.findings import NO_ORDER
from pa_engine.outline.verdict import no_envelope


def show_no_order(rerun: Rerun, what: str) -> None:
    """Why `what` is missing where the order of the edges is unknown, and the click that supplies it."""
    show_text(f"{NO_ORDER} {what}", kind="note")
    if rerun.source.kind == "file" and rerun.visit.file is not None and rerun.visit.problem is None:
        st.button(
            "The rows are in time order",
            on_click=partial(rerun.visit.read_again, order="file"),
            icon=":material/sort:",
        )


def is_empty(part: NetworkAnalysis) -> bool:
    """Whether no edge is left to chart. If so, says so."""
    if empty := part.period.start == part.period.stop:
        show_text(
            f"The {part.name} network has no edge to chart. Choose the full one, or raise the threshold.",
            kind="note",
        )
    return empty


def show_overlays(rerun: Rerun, estimator: Estimator | None = None) -> None:
    """Both sides' degrees over the fitted model's, for the network that is chosen in the sidebar."""
    part, view = rerun.part, rerun.view
    if is_empty(part):
        return
    overlay_controls()
    show_charts([overlay(part, side, estimator, view.overlay, limit_law=view.limit_law) for side in SIDES])
    if part.envelope(estimator) is None:
        show_text(no_envelope(part, estimator), kind="note")
