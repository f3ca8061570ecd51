"""Choosing a window, on a chart or by number, and telling what happened in it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pa_engine.dashboard.controls import choice
from pa_engine.dashboard.elements import show_chart, show_table, show_text
from pa_engine.dashboard.rerun import Rerun, current_visit
from pa_engine.outline.charts.base import Chart
from pa_engine.outline.details import window_verdict
from pa_engine.outline.numbers import when
from pa_engine.outline.tables import story_tables
from pa_engine.settings import PartName


def show_window_charts(rerun: Rerun, charts: Sequence[Chart]) -> None:
    """The charts of `deltas_over_time`, in which a click chooses a window and its network."""
    for column, chart, part in zip(st.columns(len(charts)), charts, rerun.analysis.parts, strict=False):
        with column:
            show_chart(chart, on_select=partial(_clicked, chart.name, part.name), selection_mode="points")


def _clicked(chart: str, network: PartName) -> None:
    """Streamlit keeps the callback of every chart that it has drawn, so this one must not hold a run's results."""
    rows = [point["customdata"] for point in st.session_state[chart].selection.points if "customdata" in point]
    if rows:
        current_visit().choose(network=network, story=int(rows[0]) + 1)


def show_story(rerun: Rerun) -> None:
    """The chosen window; at first the one with the highest δ̂_in."""
    part, windows, order = rerun.part, rerun.part.windows, rerun.analysis.network.order
    number = rerun.view.story or int(windows["delta_in"].fillna(-1).argmax()) + 1
    number = min(max(number, 1), len(windows))
    choice(st.number_input, "story", f"Window, of {len(windows):,}", 1, len(windows), value=number, width=200)
    story, start, end = (
        part.story(number - 1),
        windows["start"].iloc[number - 1],
        windows["end"].iloc[number - 1],
    )
    place = f"Window {number:,} of the {part.name} network runs from {when(start, order)} to {when(end, order)}."
    show_text(f"{place} {window_verdict(story)}", kind="note")
    for column, table in zip(st.columns(3, gap="large"), story_tables(story), strict=True):
        with column:
            if table.empty:
                show_text("No account is known to have sent two messages in a row.", kind="small")
            else:
                show_table(table, table.columns[0])
