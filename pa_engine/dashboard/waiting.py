"""What a page shows while its network is on its way, or is gone."""

import streamlit as st

from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.events import FILE_KEY, Dismiss
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.rerun import Rerun, current_session
from pa_engine.io.catalogue import entries
from pa_engine.io.limits import MB
from pa_engine.outline.blocks import Title

_LOOK_EVERY_SECONDS = 0.5


def show_absence(rerun: Rerun) -> None:
    """Say why no network is on show. No other stands in for it."""
    visit, way_on = rerun.visit, "Upload a file, or choose a network in the sidebar."
    if visit.request is not None:
        show(Title("The network is on its way"))
    elif visit.unread is None and visit.shown.startswith(FILE_KEY):
        show(Title("Your file is gone"))
        kept = "until it is removed or pa-engine stops" if host().local else "until it is removed, or the page is left"
        show_text(
            f"This address was showing a file, which is held only {kept}. Upload it again.",
            "Settings such as the threshold are kept. Those that belong to the file must be chosen again: how it is "
            "read, the window size, the period, and the names that are kept or dropped.",
        )
    else:
        show(Title("No network is open", [way_on]))


def show_download(rerun: Rerun) -> None:
    """The progress of a download, if there is one, and the button that stops it."""
    place = st.container(key="download")
    if rerun.session.download is not None:
        with place:
            _watch()


@st.fragment(run_every=_LOOK_EVERY_SECONDS)
def _watch() -> None:
    session = current_session()
    download = session.download
    if download is None or download.answer.done() or download.request is not session.visit.request:
        st.rerun()
    entry = entries()[download.request.key]
    text = f"Downloading {entry.title}: {download.done / MB:,.1f} MB of {entry.download_size}"
    st.progress(min(download.done / download.total, 1.0) if download.total else 0.0, text)
    st.button("Stop the download", on_click=session.send, args=(Dismiss(),), type="tertiary", icon=":material/close:")
