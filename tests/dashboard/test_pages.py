"""Every page on every awkward network, without a browser."""

import gc

import pytest

import pa_engine as pa
from pa_engine.analysis.datasets import Dataset
from pa_engine.dashboard.events import Hide, ReadAgain
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import Upload
from pa_engine.io.catalogue import entries
from pa_engine.lessons import codes
from pa_engine.lessons.course import LESSON
from pa_engine.runtime.resources import APP_FOLDER
from tests.dashboard.visits import arrive, bring, choose, drawn, everything_on, send, settled, showing
from tests.networks import awkward_networks

AWKWARD = awkward_networks()
PAGES = sorted(path.stem for path in (APP_FOLDER / "pages").glob("*.py") if path.stem != "learn")


@pytest.mark.parametrize("network", AWKWARD.values(), ids=AWKWARD)
def test_no_page_breaks(network):
    session = showing(Dataset("simulation", "awkward", "An awkward network", "", network))
    views = [
        {"runs": 39, "checks": True, "limit_law": True},
        {"network": "reduced", "overlay": "raw"},
        {"overlay": "tail", "runs": 0},
    ]
    for view in views:
        assert choose(session, **view).messages == ()
        for page in PAGES:
            assert "An awkward network" in drawn(session, page).get("html")[0].proto.body


def test_the_papers_figures_stand_beside_ours():
    published = entries()["wiki_talk_nl"].published
    session = showing(Dataset("catalogue", "wiki_talk_nl", "A stand-in", "", pa.example(), published))
    text = everything_on(drawn(session, "overview"))
    for phrase in ("37 broadcasters", "69,250<small>1,554,699", "<small>0.547", "<small>0.174", "<small>0.199"):
        assert phrase in text


@pytest.mark.parametrize("page", PAGES)
def test_a_session_keeps_no_finished_run_alive(page):
    app = drawn(session := arrive(runs=0), page)
    assert len(app.get("html")) > 1
    gc.collect()
    assert [run for run in gc.get_objects() if type(run) is Rerun and run.session is session] == []


@pytest.mark.parametrize("example", ["citations", "barabasi-albert", "ratings"])
def test_another_kind_has_no_control_of_broadcasts(example):
    app = drawn(arrive(data=f"example:{example}", runs=0), "over_time")
    assert (len(app.slider), [slider.label for slider in app.select_slider]) == (0, ["Window size", "Simulations"])


def test_a_users_nouns_stay_text_in_labels():
    labels = [box.label for box in drawn(arrive(runs=0, words="![a](b),x"), "broadcasts").multiselect]
    assert labels[0] == r"Keep these \!\[a\]\(b\)s"


def test_a_limit_law_is_offered_only_where_there_is_one():
    session = arrive(data="example:citations", runs=0)
    offered = ["Limit law" in [each.label for each in drawn(session, page).toggle] for page in ("overview", "snapshot")]
    assert offered == [False, True]


@pytest.mark.parametrize("prefix", ["", "n"])
def test_numbered_nodes_can_give_the_order_in_one_click(prefix):
    edges = pa.simulate(pa.UndirectedParameters(), 300, seed=0).to_frame()
    rows = "".join(f"{prefix}{a},{prefix}{b}\n" for a, b in zip(edges["source"], edges["target"], strict=True))
    bring(session := arrive(runs=0), Upload("graph.csv", f"sender,recipient\n{rows}".encode()))
    app = drawn(session, "overview")
    assert any("second file" in box.label for box in app.get("file_uploader"))
    buttons = [button for button in app.button if "numbered as they arrived" in button.label]
    assert len(buttons) == (not prefix)
    for button in buttons:
        button.click().run()
        assert settled(session).visit.shelf[-1].dataset.network.order == "time"


def test_a_download_button_shows_its_whole_size():
    buttons = [button for button in drawn(arrive(runs=0), "data").button if button.key.startswith("open-")]
    assert [button.proto.wrap for button in buttons] == [True] * len(entries())


def test_the_page_of_a_file_that_is_gone_says_which_choices_went_with_it():
    bring(session := arrive(runs=0))
    choose(session, threshold=9, window=50)
    again = arrive(session.link())
    assert "chosen again: how it is read, the window size" in everything_on(drawn(again, "overview"))
    assert bring(again).opened.choices.differences() == {"threshold": 9, "runs": 0}


def test_practising_alone_replaces_the_network_of_a_class():
    session = arrive(data=f"lesson:mystery:{codes.class_code_of(codes.new_teacher_code())}:Ann", runs=0)
    app = drawn(session, "learn")
    app.session_state["learner"].move(LESSON, "mystery")
    app.run().button("l_practise").click().run()
    assert session.visit.opened.key == f"lesson:mystery:{codes.PRACTICE_CLASS_CODE}:Guest"


def test_a_file_of_dates_is_not_taken_for_the_edge_list():
    key = bring(session := arrive(runs=0)).shown
    send(session, ReadAgain(key, {"nodes": Upload("years.csv", b"name,town\nuser1,Rome\n")}))
    send(session, Hide(True))
    app = drawn(session, "data")
    assert "dates has no column of dates" in everything_on(app)
    assert next(box.options for box in app.selectbox if "nodes' dates" in box.label) == ["Automatic", "None"]
