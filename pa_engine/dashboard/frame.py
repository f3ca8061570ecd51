"""What surrounds every page: the sidebar, the messages and the address bar."""

from collections.abc import Callable

import streamlit as st

from pa_engine.dashboard import behaviour, share, sidebar
from pa_engine.dashboard.messages import show_messages, show_unread
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import VIEW
from pa_engine.dashboard.waiting import show_absence, show_download
from pa_engine.outline.documents import page_applies

_WITHOUT_A_NETWORK = ("learn", "data")


def has_page(rerun: Rerun, page: str) -> bool:
    """Whether a page, by its script's name, has anything to say of the network on show."""
    return rerun.visit.opened is None or page_applies(page, rerun.opened.dataset.network)


def show_page(rerun: Rerun, page: str, body: Callable[[], object]) -> None:
    """Draw the page whose script has this name and this `body`."""
    rerun.write_address(lessons=page == "learn")
    behaviour.attach(rerun, page)
    show_download(rerun)
    if page != "learn":
        with st.sidebar:
            sidebar.show(rerun, explains_files=page == "data")
    show_messages(VIEW)
    show_unread("" if page in _WITHOUT_A_NETWORK else VIEW)
    share.show_panel(rerun, page)
    if rerun.visit.opened is None and page not in _WITHOUT_A_NETWORK:
        show_absence(rerun)
    else:
        body()
    rerun.finish()
