"""Download buttons. Each file is made only when it is asked for."""

import io
import mimetypes
import re
from collections.abc import Callable
from functools import partial
from typing import Literal, get_args

import pandas as pd
import streamlit as st

from pa_engine.dashboard.hosting import host
from pa_engine.io.files import save
from pa_engine.io.write import table_csv
from pa_engine.network import Network
from pa_engine.outline.blocks import Text
from pa_engine.outline.charts.spec import Chart
from pa_engine.render import markup
from pa_engine.render.printing import Format, StyleName, caption, image

ICON = ":material/download:"

_WRITING_BYTES_AN_EDGE = 100
_MEDIA_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every system
_IMAGE_STYLES: dict[StyleName, tuple[str, str]] = {
    "colour": ("", "For slides: with the headline and the guide"),
    "journal": ("-journal", "For a paper: one column wide, grey, no headline"),
}


def table_download(table: Callable[[], pd.DataFrame], name: str) -> None:
    """The numbers of `table()`, as CSV."""
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")
    content = partial(_csv, table)
    st.download_button(
        "CSV", content, f"{stem}.csv", "text/csv", f"csv-{stem}", on_click="ignore", type="tertiary", icon=ICON
    )


def _csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return table_csv(table())


def file_download(label: str, content: Callable[[], bytes], name: str, *, primary: bool = False) -> None:
    """A button that saves `content()` under `name`. That call comes outside any run, and has no session."""
    kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    media_type = _MEDIA_TYPES.guess_type(name)[0]
    st.download_button(label, content, name, media_type, on_click="ignore", type=kind, icon=ICON)


@st.fragment
def chart_downloads(chart: Chart) -> None:
    """A chart's numbers, and a button that unfolds its images. That click runs only this again, not the page."""
    state = f"images-open-{chart.name}"
    is_open = st.session_state.get(state, False)
    with st.container(horizontal=True, gap="medium"):
        table_download(chart.exported, chart.name)
        # A lazy popover would take its place while still empty, and then be cut off by the window's edge.
        st.button(
            "Image",
            f"image-{chart.name}",
            on_click=lambda: st.session_state.update({state: not is_open}),
            type="tertiary",
            icon=f":material/expand_{'less' if is_open else 'more'}:",
        )
    if is_open:
        _image_downloads(chart)


def _image_downloads(chart: Chart) -> None:
    with st.container(gap="xsmall"):
        for style, (ending, heading) in _IMAGE_STYLES.items():
            st.html(markup.element("p", heading, "small"))
            with st.container(horizontal=True, gap="xsmall"):
                for format in get_args(Format):
                    label = f"{style.capitalize()} {format.upper()}"
                    file_download(label, partial(image, chart, format, style), f"{chart.name}{ending}.{format}")
        st.html(markup.element("p", "A draft caption", "small"))
        st.html(markup.block_html(Text([caption(chart)], "note")))


def network_file(network: Network, format: str) -> bytes:
    """A network's edges, in a format of `save`."""
    with host().room.claim("Writing this file", _WRITING_BYTES_AN_EDGE * network.edges):
        save(network, file := io.BytesIO(), format=format)
        return file.getvalue()


def network_downloads(network: Network, name: str, label: str = "") -> None:
    """A network's edges, as CSV and as Parquet. The buttons have the files' `name`, unless there is a `label`."""
    label = label or name.replace("-", " ").capitalize()
    with st.container(horizontal=True):
        for format, shown in (("csv", "CSV"), ("parquet", "Parquet")):
            file_download(f"{label}, {shown}", partial(network_file, network, format), f"{name}.{format}")
