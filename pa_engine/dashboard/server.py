"""What the server does apart from any visitor: get ready, tidy up, and own up to faults."""

import asyncio
import gc
import logging
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from pa_engine.dashboard import patches
from pa_engine.dashboard.gate import Gate
from pa_engine.dashboard.hosting import host
from pa_engine.runtime.memory import collect_garbage
from pa_engine.runtime.room import NoRoom
from pa_engine.runtime.workers import give_way

MIDDLEWARE = [Middleware(Gate)]

# A visit is freed within two sweeps of its expiry.
_SWEEPS_AN_EXPIRY = 8
# With asyncio's few threads, a small download would queue behind large ones that wait for room.
_DOWNLOADS_AT_ONCE = 256
# At Python's own threshold, collecting takes a twentieth of each run. `_sweep` collects in any case.
_OBJECTS_A_COLLECTION = 20_000

_ready = threading.Event()
_ready.set()
_progress = [0.0]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """Patch the server, and start the background work with it."""
    patches.apply()
    if not host().local:
        give_way()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_DOWNLOADS_AT_ONCE))
    _ready.clear()
    threading.Thread(target=_get_ready, name="pa-engine-warm-up", daemon=True).start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


def wait_until_ready() -> None:
    """Show progress until the engine has loaded and, on a first start, compiled."""
    place, shown = st.empty(), None
    while not _ready.wait(0.5):
        if shown != _progress[0]:
            shown = _progress[0]
            place.progress(shown, "Getting ready. A first start compiles the engine, which takes a few seconds.")
    if shown is not None:
        place.empty()


@contextmanager
def declining() -> Iterator[None]:
    """End the page with the reason, if some of its work finds no room. That is no fault, and is not logged."""
    try:
        yield
    except NoRoom as refusal:
        st.warning(str(refusal))


def apologise(fault: Exception) -> bool:
    """In place of a traceback, which only the server's log gets."""
    if isinstance(fault, NoRoom):  # from a callback or a fragment
        st.warning(str(fault))
    else:
        st.error("Something went wrong on our side. Your data is untouched: change a setting, or reload the page.")
    return True


def _get_ready() -> None:
    try:
        # Imported here, so that browsers can load the page's scripts meanwhile.
        from pa_engine.dashboard.warm_up import warm_up

        for fraction in warm_up():
            _progress[0] = fraction
            if fraction == 1:
                _ready.set()
    finally:
        _ready.set()


async def _sweep() -> None:
    """Free what visitors who left have held, whether or not anyone else comes."""
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / _SWEEPS_AN_EXPIRY, 1))
        try:
            patches.end_expired_sessions()
        except Exception:
            logging.getLogger(__name__).exception("Closed visits could not be freed.")
        await asyncio.to_thread(collect_garbage)
