"""One run of the script: the analysis that its page shows, its progress, and the work left for its end."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.results import Extra, Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.visit import Visit

_QUIET_SECONDS, _UPDATE_SECONDS = 0.4, 0.1

# Each run has a thread of its own. Kept in the session, a finished run would hold its results alive.
_running = threading.local()


class _ProgressBar:
    """Appears once work has taken a while. Streamlit stops a run that a newer click has made useless the next
    time that it draws, so reporting progress also stops such work."""

    def __init__(self) -> None:
        self._place = st.container(key="progress").empty()
        self._due = time.monotonic() + _QUIET_SECONDS
        self._shown = False

    def __call__(self, task: str, done: int, total: int) -> None:
        if total == 0 or time.monotonic() >= self._due:
            self._place.progress(min(done / total, 1.0) if total else 0.1, f"{task}…")
            self._due, self._shown = time.monotonic() + _UPDATE_SECONDS, True

    def clear(self) -> None:
        if self._shown:
            self._place.empty()


@dataclass(frozen=True, eq=False)
class Rerun:
    """What a page needs."""

    visit: Visit
    source: Dataset
    analysis: Analysis
    _bar: _ProgressBar
    _later: list[Callable[[], object]]
    _page_link: dict[str, list[str]] = field(default_factory=dict)
    _gathered: dict[tuple[Extra, ...], Results] = field(default_factory=dict)

    @property
    def view(self) -> View:
        """What the visitor chose to see."""
        return self.visit.choices.view

    @property
    def part(self) -> NetworkAnalysis:
        """The analysis of the network that is chosen in the sidebar."""
        return self.analysis.part(self.view.network)

    def results(self, extras: tuple[Extra, ...] = ()) -> Results:
        """The results of the view on show, with these extras."""
        if extras not in self._gathered:
            self._gathered[extras] = Results.of(self.analysis, extras, self.view, self.source)
        return self._gathered[extras]

    def keep_in_link(self, name: str, text: str) -> None:
        """Put one of this page's own settings in the address bar."""
        self._page_link[name] = [text]

    def finish(self) -> None:
        """With the page drawn and its controls live, firm up what is provisional and draw it again."""
        if (link := self.visit.link() | self._page_link) != _query():
            st.query_params.from_dict(link)
        for work in self._later:
            work()
        if self._later:
            st.rerun()
        self.visit.notes.clear()
        self._bar.clear()


def begin_rerun() -> Rerun:
    """Carry out what the visitor asked for, and set up the analysis for this run."""
    bar = _ProgressBar()
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit.arriving(_query())
    later: list[Callable[[], object]] = []
    source, analysis = current_visit().settle(Workspace(host().executor, bar, later=later), bar)
    rerun = _running.rerun = Rerun(current_visit(), source, analysis, bar, later)
    return rerun


def current() -> Rerun:
    """This run, for a page."""
    rerun: Rerun = _running.rerun
    return rerun


def current_visit() -> Visit:
    """This visitor, for a callback."""
    visit: Visit = st.session_state["visit"]
    return visit


def _query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
