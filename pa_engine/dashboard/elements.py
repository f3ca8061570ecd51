"""An outline's blocks on a page. Text that may hold a user's names goes through these, never through Markdown."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from pa_engine.dashboard.downloads import chart_downloads, table_download
from pa_engine.outline.blocks import Block, Row, Table, Text, Tone
from pa_engine.outline.charts.spec import Chart
from pa_engine.render import markup
from pa_engine.render.plotly import figure_dict

STYLE = f"<style>{markup.CSS}{files(__package__).joinpath('layout.css').read_text(encoding='utf-8')}</style>"


class _Figure(go.Figure):  # type: ignore[misc]
    """Only for `st.plotly_chart`, which asks for `to_dict`. A real figure would first copy each point three times."""

    def __init__(self, chart: Chart) -> None:
        self._plain = figure_dict(chart)
        self._plain["layout"]["template"] = _template()

    def to_dict(self) -> dict[str, Any]:
        return self._plain


@cache
def _template() -> Any:
    """Streamlit's, through which the page's theme colours a chart."""
    return go.Figure().to_dict()["layout"]["template"]


def show(block: Block | Chart) -> None:
    """Draw a block, with the downloads of its numbers."""
    if isinstance(block, Row):
        for column, item in zip(st.columns(len(block.blocks)) if block.blocks else (), block.blocks, strict=True):
            with column:
                show(item)
    elif isinstance(block, Chart):
        with st.container(border=True, gap="xsmall", height="stretch"):
            st.html(markup.element("p", block.title, "chart-title"))
            st.plotly_chart(_Figure(block), key=block.name, alt=block.title, config={"displayModeBar": False})
            show_text(block.guide, tone="small")
            chart_downloads(block)
    elif html := markup.block_html(block):
        st.html(html)
        if isinstance(block, Table) and block.numbers is not None:
            table_download(block.exported, block.label)


def show_text(*paragraphs: str, tone: Tone = "text") -> None:
    """Draw paragraphs."""
    show(Text(paragraphs, tone))


def announcement(*paragraphs: str, tone: Tone) -> str:
    """Paragraphs that a screen reader reads out as they appear, as HTML. Empty if they are."""
    html = markup.block_html(Text(paragraphs, tone))
    return html and f'<div role="{"alert" if tone in ("problem", "caution") else "status"}">{html}</div>'


def show_or_hold_place(html: str) -> None:
    """Draw one element in any case, so that those after it keep their places and the focus."""
    _ = st.html(html) if html else st.empty()


def literal(text: object) -> str:
    """Text for a widget's label or help, which are Markdown, such that it shows as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", str(text))
