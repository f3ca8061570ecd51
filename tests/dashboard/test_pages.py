"""Every page on every awkward network, without a browser."""

import gc

import pytest
from streamlit.testing.v1 import AppTest

import pa_engine as pa
from pa_engine.analysis.datasets import Dataset
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import Visit
from pa_engine.io.catalogue import entries
from pa_engine.runtime.resources import APP_FOLDER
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
    visit.open_simulation(Dataset("simulation", "awkward", "An awkward network", "", network))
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


def page_text(visit, page):
    app = AppTest.from_function(script, args=(str(APP_FOLDER / "pages" / page),), default_timeout=120)
    app.session_state["visit"] = visit
    return "".join(element.proto.body for element in app.run().get("html"))


def test_the_papers_figures_stand_beside_ours(monkeypatch):
    monkeypatch.setattr("streamlit.page_link", None)
    visit, published = Visit.arriving({}), entries()["wiki_talk_nl"].published
    visit.open_simulation(Dataset("catalogue", "wiki_talk_nl", "A stand-in", "", pa.example(), published))
    text = page_text(visit, "overview.py")
    for phrase in ("find 37 broadcasters", "69,250<small>1,554,699", "<small>0.547", "<small>0.174", "<small>0.199"):
        assert phrase in text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_session_keeps_no_finished_run_alive(page, monkeypatch):
    monkeypatch.setattr("streamlit.page_link", None)
    app = AppTest.from_function(script, args=(str(page),), default_timeout=120)
    app.session_state["visit"] = visit = Visit.arriving({})
    assert len(app.run().get("html")) > 1
    gc.collect()
    assert [run for run in gc.get_objects() if type(run) is Rerun and run.visit is visit] == []
