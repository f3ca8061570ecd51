"""What the server does apart from any visitor: get ready, tidy up, and own up to faults."""

import gc
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from streamlit import net_util

from pa_engine.analysis.whole import Analysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.visit import public_source
from pa_engine.narrative.findings import findings
from pa_engine.settings import Settings
from pa_engine.sources import public_titles

_COLLECT_EVERY_SECONDS = 20

# Streamlit asks an outside service for this machine's address, at start-up and whenever a page of another
# origin connects. It has no setting against that.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


class _WarmUp:
    """Analyses the default example before anyone asks, which on a first start compiles the kernels."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self.done = threading.Event()
        self.done.set()

    def run(self) -> None:
        def analysis() -> Analysis:
            source = public_source(next(iter(public_titles())))
            return Analysis.of(source.network, Settings(), Workspace(cache=host().cache))

        steps: list[Callable[[], object]] = [
            analysis,
            lambda: analysis().full.mle,
            lambda: analysis().broadcasts,
            lambda: findings(analysis()),
            lambda: analysis().subject.envelope(),
        ]
        try:
            for place, step in enumerate(steps):
                self.fraction = (place + 0.5) / len(steps)
                step()
        finally:
            self.done.set()
        analysis().complete()


warm_up = _WarmUp()


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """Start the background work with the server."""
    warm_up.done.clear()
    threading.Thread(target=_get_ready_then_tidy, name="pa-engine-upkeep", daemon=True).start()
    yield


def apologise(_: Exception) -> bool:
    """In place of a traceback, which only the server's log gets."""
    st.error("Something went wrong on our side. Your data is untouched: change a setting, or reload the page.")
    return True


def _get_ready_then_tidy() -> None:
    warm_up.run()
    # What is alive now stays alive, so collections can skip it. They free the uploads of visitors who left.
    gc.collect()
    gc.freeze()
    while True:
        time.sleep(_COLLECT_EVERY_SECONDS)
        gc.collect()
