"""The blocks that pages are made of. Text that may hold a user's names goes through these, never through Markdown."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

import pandas as pd
import streamlit as st

from pa_engine.analysis.datasets import Dataset
from pa_engine.dashboard.downloads import chart_downloads, table_download
from pa_engine.dashboard.visit import Visit
from pa_engine.outline.charts.base import Chart
from pa_engine.outline.findings import Finding
from pa_engine.outline.glossary import TERMS
from pa_engine.render import markup

STYLE = f"<style>{markup.CSS}{files(__package__).joinpath('layout.css').read_text(encoding='utf-8')}</style>"


def show_title(title: str, *lead: str, simulated: bool = False) -> None:
    """The page's heading, and the lines under it."""
    badge = markup.element("span", "Simulated", "badge") if simulated else ""
    leads = "".join(markup.element("p", line, "lead") for line in lead if line)
    st.html(f'<h1 class="pa-title">{markup.text(title)}{badge}</h1>{leads}')


def show_page_title(title: str, question: str, source: Dataset, scope: str = "") -> None:
    """The heading of a page about the network on show."""
    show_title(title, f"{question} Network: {source.title}.", scope, simulated=source.simulated)


def show_heading(heading: str, lead: str = "") -> None:
    """A section's heading."""
    st.html(markup.element("h2", heading, "heading") + (markup.element("p", lead, "lead") if lead else ""))


def show_text(*sentences: str, kind: str = "text") -> None:
    """Paragraphs, as `text`, `small`, or a box: `verdict`, `caution`, `note` or `problem`."""
    if any(sentences):
        st.html(markup.paragraphs(filter(None, sentences), kind))


def show_findings(findings: Iterable[Finding]) -> None:
    """Findings, as cards."""
    st.html(markup.cards((finding.question, finding.headline, finding.text) for finding in findings))


def show_table(table: pd.DataFrame, label: str, numbers: pd.DataFrame | None = None, *, numeric: bool = True) -> None:
    """A table of text, and a download of the `numbers` behind it."""
    st.html(markup.table(table, label, numeric=numeric))
    if numbers is not None:
        table_download(numbers, label)


def show_terms(*terms: str) -> None:
    """A line on each of these terms of the glossary."""
    st.html(markup.definitions({term: TERMS[term] for term in terms}))


def show_chart(chart: Chart, **options: object) -> None:
    """A chart under its finding, with how to read it and its downloads. `options` go to `st.plotly_chart`."""
    with st.container(border=True, gap="xsmall", height="stretch"):
        st.html(markup.element("p", chart.title, "chart-title"))
        st.plotly_chart(chart.figure, key=chart.name, alt=chart.title, config={"displayModeBar": False}, **options)  # type: ignore[call-overload]
        show_text(chart.guide, kind="small")
        chart_downloads(chart)


def show_charts(charts: Sequence[Chart]) -> None:
    """Charts side by side; on a phone, one under the other."""
    for column, chart in zip(st.columns(len(charts)) if charts else (), charts, strict=True):
        with column:
            show_chart(chart)


def show_problems(visit: Visit) -> None:
    """Why the last request failed, and the notes. The last good analysis follows."""
    message = str(visit.problem or "")
    if visit.choices.settings.hide_names:  # the reader quotes the file's cells
        message = re.sub(r'".*"', '"…"', message)
    problem = f'<div role="alert">{markup.paragraphs([message], "problem")}</div>' if message else ""
    notes = f'<div role="status">{markup.paragraphs(visit.notes, "note")}</div>' if visit.notes else ""
    # One element in any case, so that those after it keep their places and are not drawn anew.
    if problem or notes:
        st.html(problem + notes)
    else:
        st.empty()
