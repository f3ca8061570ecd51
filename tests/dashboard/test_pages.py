"""Every page on every awkward network, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from pa_engine.dashboard.visit import Visit
from pa_engine.resources import APP_FOLDER
from pa_engine.sources import Source
from tests.networks import awkward_networks

AWKWARD = awkward_networks()
PAGES = sorted(path for path in (APP_FOLDER / "pages").glob("*.py") if path.stem != "learn")


def script(page):
    import runpy

    import streamlit as st

    from pa_engine.dashboard import rerun, sidebar

    st.page_link = lambda *_, **__: None  # there is no navigation here
    run = rerun.begin_rerun()
    sidebar.show(run)
    runpy.run_path(page)
    run.finish()


@pytest.mark.parametrize("network", AWKWARD.values(), ids=AWKWARD)
def test_no_page_breaks(network, monkeypatch):
    monkeypatch.setattr("streamlit.page_link", None)
    visit = Visit.arriving({})
    visit.open_simulation(Source("simulation", "awkward", "An awkward network", "", network))
    views = [
        {"runs": 39, "checks": True, "limit_law": True},
        {"network": "reduced", "overlay": "raw"},
        {"overlay": "tail", "runs": 0},
    ]
    for view in views:
        visit.choose(**view)
        for page in PAGES:
            app = AppTest.from_function(script, args=(str(page),), default_timeout=120)
            app.session_state["visit"] = visit
            assert [error.value for error in app.run().exception] == [], (page.name, view)
            assert "An awkward network" in app.get("html")[0].proto.body
