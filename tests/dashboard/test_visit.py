import gc
import io
import weakref

import pytest

import pa_engine as pa
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard import hosting
from pa_engine.dashboard.visit import OWN, Visit
from pa_engine.runtime.resources import DATA_FOLDER


def upload(content=None, name="mine.csv"):
    file = io.BytesIO((DATA_FOLDER / "sample.csv").read_bytes() if content is None else content)
    file.name = name
    return file


def settle(visit):
    return visit.settle(Workspace(), lambda *_: None)


def with_upload():
    visit = Visit.arriving({})
    settle(visit)
    visit.bring(upload())
    settle(visit)[1].complete()
    return visit


def test_an_upload_stays_out_of_the_shared_cache_and_goes_with_its_visitor():
    settle(Visit.arriving({}))
    shared = hosting.host().cache.bytes
    visit = with_upload()
    network = weakref.ref(visit.source.network)
    assert hosting.host().cache.bytes == shared
    del visit
    gc.collect()
    assert network() is None


def test_a_link_carries_nothing_of_an_upload():
    visit = with_upload()
    visit.choose(keep=["user1"], since="2024-03-05", threshold=9)
    settle(visit)
    assert visit.link() == {"threshold": ["9"]}
    assert settle(Visit.arriving({"data": [OWN]}))[0].name == "example:talk"


def test_a_bad_replacement_brings_the_last_file_back_with_its_choices():
    visit = with_upload()
    visit.choose(window=50)
    visit.forget_file()
    assert settle(visit)[0].public
    visit.bring(upload(b"\x89PNG\r\n\x1a\n", "photo.png"))
    source, analysis = settle(visit)
    assert (source.name, analysis.settings.window, "photo.png" in str(visit.problem)) == ("mine.csv", 50, True)


def test_a_bad_setting_is_refused_and_the_others_stay():
    visit = with_upload()
    visit.choose(threshold=9, runs=5000, since="2030")
    settings = settle(visit)[1].settings
    assert (settings.threshold, settings.runs, settings.since) == (9, 199, None)
    assert "runs can be at most 999" in visit.notes[0]


def test_a_full_server_refuses_another_upload_until_there_is_room(monkeypatch):
    monkeypatch.setattr(hosting, "memory_bytes", lambda: 200_000)
    policy, first, second = hosting.Host(), pa.read(upload()), pa.read(upload())
    policy.admit(first)
    with pytest.raises(pa.InputError, match="no room"):
        policy.admit(second)
    del first
    policy.admit(second)


def test_a_failed_download_leaves_the_network_on_show(monkeypatch):
    def offline(name, **_):
        raise pa.InputError(f"{name} cannot be downloaded.")

    monkeypatch.setattr("pa_engine.analysis.datasets.load", offline)
    visit = with_upload()
    visit.open("wiki_talk_nl")
    assert (settle(visit)[0].name, str(visit.problem)) == ("mine.csv", "wiki_talk_nl cannot be downloaded.")


def test_choices_outlive_reading_again_and_a_look_at_an_example():
    visit = with_upload()
    visit.choose(window=50, keep=["user1"])
    visit.choose(story=2)
    for request in (
        lambda: visit.read_again(encoding="utf-8"),
        lambda: visit.open("example:textbook"),
        lambda: visit.open(OWN),
    ):
        request()
        source, analysis = settle(visit)
        assert (analysis.settings.window, analysis.settings.keep) == ((None, ()) if source.public else (50, ("user1",)))
    visit.choose(window=100)
    assert visit.choices.view.story is None
