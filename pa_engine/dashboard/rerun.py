"""One run of the script: the analysis that its page shows, its progress, and the work left for its end."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import Configuration, View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.results import Extra, Results, words_of
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.patches import came_by_history
from pa_engine.dashboard.session import Session
from pa_engine.dashboard.visit import Opened, Visit
from pa_engine.lessons.state import Learner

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
    """What a page needs. `opened`, and all that follows from it, is only for a visit with a network on show.

    Attributes:
        visit: As it was when the run began.
        session: Takes the events of the page's widgets.
    """

    visit: Visit
    session: Session
    _is_arrival: bool
    _bar: _ProgressBar
    _later: list[Callable[[], object]] = field(default_factory=list)
    _gathered: dict[tuple[Extra, ...], Results] = field(default_factory=dict)

    @property
    def opened(self) -> Opened:
        """The network on show, with its choices."""
        assert self.visit.opened is not None
        return self.visit.opened

    @cached_property
    def source(self) -> Dataset:
        """The network on show, as a page may present it."""
        return self.visit.dataset_of(self.opened)

    @cached_property
    def choices(self) -> Configuration:
        """Its choices, as a page may present them."""
        return self.visit.choices_of(self.opened)

    @cached_property
    def analysis(self) -> Analysis:
        """Its analysis."""
        return self.analysis_of(self.opened)

    @cached_property
    def words(self) -> Vocabulary:
        """What its nodes and edges are called. The nouns may be a user's own text."""
        return words_of(self.analysis, self.view, self.source)

    @property
    def view(self) -> View:
        """What the visitor chose to see."""
        return self.choices.view

    @property
    def part(self) -> NetworkAnalysis:
        """The analysis of the network that is chosen in the sidebar."""
        return self.analysis.part(self.view.network)

    def analysis_of(self, opened: Opened) -> Analysis:
        """The analysis of any network on the shelf, under its own choices."""
        workspace = Workspace(host().executor, self._bar, later=self._later)
        return opened.analysis(self.visit.choices_of(opened), workspace)

    def results(self, extras: tuple[Extra, ...] = ()) -> Results:
        """The results of the view on show, with these extras."""
        if extras not in self._gathered:
            self._gathered[extras] = Results.of(self.analysis, extras, self.view, self.source)
        return self._gathered[extras]

    def write_address(self, *, lessons: bool) -> None:
        """Put the view in the address bar, before anything slow is drawn, so that a reload at any time finds it."""
        link = self.session.link()
        link |= {name: [text] for name, text in current_learner().link().items() if lessons}
        # The address of an arrival already stands for its view, and a new one would be a step for Back to undo.
        if link != _query() and (not self._is_arrival or self.visit.messages):
            st.query_params.from_dict(link)

    def finish(self) -> None:
        """With the page drawn and its controls live, firm up what is provisional and draw it again."""
        for work in self._later:
            work()
        if self._later:
            st.rerun()
        self._bar.clear()


def begin_rerun() -> Rerun:
    """Carry out what the visitor asked for, and set up this run."""
    bar, query = _ProgressBar(), _query()
    if is_arrival := "session" not in st.session_state:
        st.session_state.update(session=Session(query), learner=Learner.from_link(query))
    elif came_by_history():
        current_session().follow(query)
        if (st.context.url or "").endswith("/learn"):
            current_learner().follow(query)
    session = current_session()
    session.settle(bar)
    rerun = _running.rerun = Rerun(session.visit, session, is_arrival, bar)
    return rerun


def current() -> Rerun:
    """This run, for a page."""
    rerun: Rerun = _running.rerun
    return rerun


def current_session() -> Session:
    """This visitor's session, for a callback or a fragment."""
    session: Session = st.session_state["session"]
    return session


def current_learner() -> Learner:
    """This visitor's place in the lessons, which outlasts a trip to the other pages."""
    learner: Learner = st.session_state["learner"]
    return learner


def _query() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
