"""What the server does apart from any visitor: get ready, tidy up, and own up to faults."""

import gc
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from streamlit import net_util
from streamlit.runtime.uploaded_file_manager import UploadedFile

_COLLECT_EVERY_SECONDS = 20

# Streamlit asks an outside service for this machine's address, at start-up and whenever a page of another
# origin connects. It has no setting against that.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


# Streamlit copies a widget's value on every run, which for an upload is the whole file. We only read it.
UploadedFile.__deepcopy__ = lambda file, _: file  # type: ignore[attr-defined]

_ready = threading.Event()
_ready.set()
_progress = [0.0]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """Start the background work with the server."""
    _ready.clear()
    threading.Thread(target=_get_ready_then_tidy, name="pa-engine-upkeep", daemon=True).start()
    yield


def wait_until_ready() -> None:
    """Show progress until the engine has loaded and, on a first start, compiled."""
    place, shown = st.empty(), None
    while not _ready.wait(0.5):
        if shown != _progress[0]:
            shown = _progress[0]
            place.progress(shown, "Getting ready. A first start compiles the engine, which takes a few seconds.")
    if shown is not None:
        place.empty()


def apologise(_: Exception) -> bool:
    """In place of a traceback, which only the server's log gets."""
    st.error("Something went wrong on our side. Your data is untouched: change a setting, or reload the page.")
    return True


def _get_ready_then_tidy() -> None:
    try:
        # Imported here, so that browsers can load the page's scripts meanwhile.
        from pa_engine.dashboard.warm_up import warm_up
        from pa_engine.runtime.memory import release_freed_memory

        for fraction in warm_up():
            _progress[0] = fraction
    finally:
        _ready.set()
    # What is alive now stays alive, so collections can skip it. They free the uploads of visitors who left.
    gc.freeze()
    while True:
        time.sleep(_COLLECT_EVERY_SECONDS)
        gc.collect()
        release_freed_memory()
