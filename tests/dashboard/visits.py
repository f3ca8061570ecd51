"""Sessions driven by events alone, and pages drawn without a browser."""

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from pa_engine.dashboard import hosting
from pa_engine.dashboard.events import Choose, Loaded
from pa_engine.dashboard.session import Session
from pa_engine.dashboard.visit import Upload
from pa_engine.lessons.state import Learner
from pa_engine.runtime.cache import Cache
from pa_engine.runtime.resources import APP_FOLDER, DATA_FOLDER

SAMPLE = Upload("mine.csv", (DATA_FOLDER / "sample.csv").read_bytes())
PICTURE = Upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.fixture
def serving(monkeypatch):
    """Sets the host for one test, as in `serving(local=True)`."""

    def serve(**policy):
        monkeypatch.setattr(hosting, "_hosts", [made := hosting.Host(**policy)])
        return made

    return serve


def settled(session):
    session.settle(lambda *_: None)
    if session.download is not None:
        session.download.answer.result()
        session.settle(lambda *_: None)
    return session


def arrive(query=None, **texts):
    return settled(Session(query or {name: [str(text)] for name, text in texts.items()}))


def send(session, event):
    session.send(event)
    return settled(session).visit


def bring(session, file=SAMPLE):
    session.bring(file)
    return settled(session).visit


def choose(session, **values):
    return send(session, Choose(session.visit.shown, values))


def showing(dataset):
    """A session with any network on show."""
    session = Session({})
    send(session, Loaded(session.visit.request, dataset, Cache()))
    return session


def _script(path):
    import runpy
    from pathlib import Path
    from unittest.mock import patch

    from pa_engine.dashboard.frame import show_page
    from pa_engine.dashboard.rerun import begin_rerun

    with patch("streamlit.page_link"):  # there is no navigation here
        show_page(begin_rerun(), Path(path).stem, lambda: runpy.run_path(path))


def drawn(session, page, **state):
    app = AppTest.from_function(_script, args=(str(APP_FOLDER / "pages" / f"{page}.py"),), default_timeout=120)
    app._bidi_component_manager = BidiComponentManager()  # or each page would search all installed packages
    for name, value in ({"session": session, "learner": Learner()} | state).items():
        app.session_state[name] = value
    assert [error.value for error in app.run().exception] == [], page
    return app


def everything_on(app):
    """All that a drawn page sends to the browser, as text."""
    return "\n".join(str(getattr(element, "proto", "")) for element in app._tree)
