"""Download buttons. Each file is made only when it is asked for."""

import io
import re
from functools import partial

import pandas as pd
import streamlit as st

from pa_engine.charts.base import Chart
from pa_engine.io.write import table_csv
from pa_engine.loading import save
from pa_engine.network import Network

ICON = ":material/download:"


def table_download(table: pd.DataFrame, name: str) -> None:
    """A table's numbers, as CSV."""
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")
    st.download_button(
        "CSV",
        partial(table_csv, table),
        f"{stem}.csv",
        "text/csv",
        f"csv-{stem}",
        on_click="ignore",
        type="tertiary",
        icon=ICON,
    )


def chart_downloads(chart: Chart) -> None:
    """What can be saved of a chart."""
    table_download(chart.table, chart.name)


def network_downloads(network: Network, name: str) -> None:
    """A network's edges, as CSV and as Parquet."""

    def content(format: str) -> bytes:
        save(network, file := io.BytesIO(), format=format)
        return file.getvalue()

    with st.container(horizontal=True):
        for format, label in (("csv", "CSV"), ("parquet", "Parquet")):
            caption = f"{name.replace('-', ' ').capitalize()}, {label}"
            st.download_button(caption, partial(content, format), f"{name}.{format}", on_click="ignore", icon=ICON)
