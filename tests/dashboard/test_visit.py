import gc
import json
import threading
import weakref
from dataclasses import replace

import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS
from pa_engine.analysis.stretch import story_of
from pa_engine.dashboard import hosting
from pa_engine.dashboard.events import Discard, Dismiss, Hide, LoadSettings, Open, ReadAgain, Regrow, Remove
from pa_engine.dashboard.transitions import MOST_FILES
from pa_engine.dashboard.visit import Upload
from pa_engine.lessons.codes import PRACTICE_CLASS_CODE
from tests.dashboard.visits import PICTURE, SAMPLE, arrive, bring, choose, send, settled

OTHER = Upload("other.csv", SAMPLE.content)


def with_upload(**query):
    bring(session := arrive(**query))
    return session


def settings_file(**values):
    return LoadSettings(Upload("settings.json", DEFAULTS.changed(**values).to_json().encode()))


def swap(session):
    made = session.visit.opened.dataset.network.reading.options
    return send(session, ReadAgain(session.visit.shown, {"source": made.target, "target": made.source}))


def test_an_upload_stays_out_of_the_shared_cache_and_goes_with_its_visitor():
    session = arrive()
    shared, opened = hosting.host().cache.bytes, bring(session).opened
    opened.analysis(opened.choices).complete()
    network = weakref.ref(opened.dataset.network)
    assert hosting.host().cache.bytes == shared
    del session, opened
    gc.collect()
    assert network() is None


def test_a_removed_file_is_freed_even_where_visits_are_kept(serving):
    serving(local=True)
    session = with_upload()
    network = weakref.ref(session.visit.opened.dataset.network)
    assert send(session, Remove(session.visit.shown)).shown == "example:talk"
    gc.collect()
    assert network() is None


def test_a_link_carries_nothing_of_an_upload_and_opens_nothing_in_its_place():
    session = with_upload()
    choose(session, keep=["user1"], since="2024-03-05", threshold=9)
    assert session.link() == {"data": [session.visit.shown], "threshold": ["9"], "picks": ["1"]}
    stranger = arrive(session.link())
    assert (stranger.visit.opened, stranger.visit.shelf, stranger.link()["threshold"]) == (None, (), ["9"])
    assert bring(stranger).opened.choices.differences() == {"threshold": 9}


def test_on_ones_own_computer_a_reload_keeps_the_shelf(serving):
    serving(local=True)
    session = with_upload()
    swap(session)
    choose(session, keep=["user1"], window=50)
    before = session.visit.opened
    send(session, Open("example:textbook"))
    again = arrive(session.link())
    assert send(again, Open(before.key)).opened.choices == before.choices


def test_back_undoes_choices_that_the_address_does_not_spell_out():
    session, links = with_upload(), []
    for values in ({"window": 50}, {"drop": ["user1"]}, {"threshold": 9}):
        links.append((session.link(), session.visit.opened.choices))
        choose(session, **values)
    for link, choices in reversed(links):
        session.follow(link)
        assert session.visit.opened.choices == choices


def test_a_choice_that_differs_from_the_hosts_survives_a_reload(serving, tmp_path):
    (path := tmp_path / "mine.csv").write_bytes(SAMPLE.content)
    serving(opening=path, choices=DEFAULTS.changed(threshold=25, no_loops=True, hide_names=True))
    session = arrive()
    assert (session.link(), session.visit.hidden, session.visit.opened.choices["threshold"]) == ({}, True, 25)
    choose(session, threshold=40, no_loops=False)
    send(session, Hide(False))
    again = arrive(session.link()).visit
    assert (again.opened.choices.differences(), again.hidden, again.opened.dataset.name) == ({}, False, "mine.csv")


def test_a_new_file_is_read_afresh_and_the_old_one_keeps_its_choices():
    session = with_upload()
    swap(session)
    first = choose(session, threshold=9, window=50, drop=["user1"]).opened
    assert bring(session, OTHER).opened.choices == DEFAULTS
    assert send(session, Open(first.key)).opened.choices == first.choices


def test_a_bad_file_and_a_bad_choice_change_only_the_message():
    session = with_upload()
    before = choose(session, window=50)
    assert replace(bring(session, PICTURE), unread=None) == before
    assert send(session, Discard()) == before
    for values in ({"since": "soon"}, {"drop": ["nobody"]}, {"runs": 5000}, {"story": "x"}):
        refused = choose(session, **values)
        assert [message.control for message in refused.messages] == list(values)
        assert replace(refused, messages=()) == before


def test_another_network_displaces_a_picture_but_not_a_file_that_can_be_read():
    bring(session := with_upload(), PICTURE)
    assert send(session, Open("lesson:grow:1:1")).unread is None
    unread = bring(session, Upload("soon.csv", b"source,target,time\na,b,soon\nb,c,later\n")).unread
    assert unread.has_rows
    assert send(session, Open("example:talk")).unread is unread


def test_a_links_bad_values_are_refused_and_the_others_stay():
    visit = arrive({"threshold": ["9"], "runs": ["5000"], "since": ["2030"], "keep": ["nobody", "SurveyBot"]}).visit
    assert visit.opened.choices.differences() == {"threshold": 9, "keep": ("SurveyBot",)}
    assert len(visit.messages) == 3


def test_a_dropped_account_stays_the_same_one_through_hiding_and_swapping():
    session = with_upload()
    network = session.visit.opened.dataset.network
    send(session, Hide(True))
    choose(session, drop=["node-1"])
    visit = swap(session)
    assert visit.opened.choices["drop"] == tuple(network.labels[:1])
    assert visit.choices_of(visit.opened)["drop"] == ("node-2",)


def test_keeping_an_account_stops_dropping_it():
    session = arrive(drop="SurveyBot")
    assert choose(session, keep=["SurveyBot"]).opened.choices.differences() == {"keep": ("SurveyBot",)}


def test_settings_wait_for_the_next_upload_and_no_later_one():
    session, values = arrive(), {"window": 50, "since": "2024-03-05", "drop": ("user1",), "encoding": "utf-8"}
    send(session, settings_file(**values))
    assert bring(session).opened.choices.differences() == values
    send(session, settings_file(**values))
    assert bring(session, OTHER).opened.choices == DEFAULTS


def test_only_the_switch_shows_names_again():
    session = with_upload()
    earlier = session.link()
    send(session, Hide(True))
    send(session, settings_file(drop=["user1"]))
    assert "user1" not in json.dumps([session.link(), session.visit.choices_of(session.visit.opened).to_json()])
    session.follow(earlier)
    assert session.visit.hidden


@pytest.mark.parametrize(
    "change", [{"threshold": 5}, {"window": 10_000}, {"first_contacts": True}, {"network": "full"}]
)
def test_a_story_stays_on_its_dates(change):
    def dates():
        opened = session.visit.opened
        story = story_of(opened.analysis(opened.choices), opened.choices.view)
        return story.start, story.end

    session = arrive(story=25)
    start, end = dates()
    assert session.link()["story"][0].startswith("reduced:")
    choose(session, **change)
    assert start <= dates()[0] < start + (end - start) / 20
    assert end - (end - start) / 20 < dates()[1] <= end


def test_a_lessons_network_comes_back_from_its_link_and_follows_the_students_name():
    session = arrive()
    send(session, Open("lesson:spot:30", choices={"threshold": 20}))
    again = arrive(session.link()).visit.opened
    assert (again.dataset.network.edges, again.choices["threshold"]) == (20_030, 20)
    send(session, Open(f"lesson:mystery:{PRACTICE_CLASS_CODE}:Ann"))
    visit = send(session, Regrow(renamed := f"lesson:mystery:{PRACTICE_CLASS_CODE}:Bo: B"))
    assert [opened.key for opened in visit.shelf] == ["example:talk", "lesson:spot:30", renamed]
    assert visit.shown == renamed
    assert arrive(data="lesson:spot:31").visit.opened is None


def test_a_regrown_network_keeps_its_choices_whether_or_not_it_is_on_show():
    session = arrive()
    assert send(session, Regrow("lesson:spot:30")).find("lesson:spot:30") is None
    send(session, Open("lesson:spot:0", choices={"threshold": 20, "window": 1000, "since": "50"}))
    assert send(session, Regrow("lesson:spot:30")).opened.choices.differences() == {"threshold": 20, "window": 1000}
    send(session, Open("example:talk"))
    visit = send(session, Regrow("lesson:spot:0"))
    assert (visit.shown, visit.messages) == ("example:talk", ())
    assert [(opened.key, opened.choices["threshold"]) for opened in visit.shelf[1:]] == [("lesson:spot:0", 20)]


STEPS_AWAY = {
    "open": lambda session: session.send(Open("lesson:grow:1:1")),
    "open from the shelf": lambda session: session.send(Open("example:talk")),
    "back": lambda session: session.follow({}),
    "regrow": lambda session: session.send(Regrow("lesson:grow:0:2")),
    "remove": lambda session: session.send(Remove(session.visit.shown)),
    "upload": lambda session: session.bring(SAMPLE),
    "read another again": lambda session: session.send(ReadAgain(session.visit.shelf[1].key, {"order": "file"})),
}


@pytest.mark.parametrize("step", STEPS_AWAY.values(), ids=STEPS_AWAY)
def test_a_file_that_is_being_read_outlasts_any_step(step):
    visits = []
    for file in (None, OTHER, PICTURE):
        send(session := with_upload(), Open("lesson:grow:0:1"))
        if file is not None:
            session.bring(file)
        step(session)
        visits.append(settled(session).visit)
    without, sound, bad = visits
    assert len({visit.opened.dataset.network.sha256 for visit in visits}) == 1
    assert [opened.files.edges for opened in sound.shelf if opened.files].count(OTHER) == 1
    assert "in the list of networks" in sound.messages[0].text
    assert len(bad.shelf) == len(without.shelf)
    assert bad.unread.files.edges is PICTURE if bad.unread else "could not be read" in bad.messages[0].text


def test_a_read_that_ends_after_the_next_step_is_not_done_again():
    (session := arrive()).bring(SAMPLE)
    reports = []
    session.settle(lambda *_: reports.append(session.send(Open("example:talk"))))
    visit = session.visit
    assert (visit.shown, visit.shelf[-1].files.edges, visit.aside, len(reports)) == ("example:talk", SAMPLE, (), 1)


def test_settings_that_come_while_a_file_is_read_are_for_it_and_a_removed_file_stays_removed():
    (session := arrive()).bring(SAMPLE)
    opened = send(session, settings_file(window=50, order="file")).opened
    assert (opened.files.edges, opened.choices.differences()) == (SAMPLE, {"window": 50, "order": "file"})
    session.send(ReadAgain(opened.key, {"order": None}))
    assert send(session, Remove(opened.key)).find(opened.key) is None


def test_the_shelf_refuses_a_file_too_many_and_tells_namesakes_apart():
    session = arrive()
    for _ in range(MOST_FILES + 1):
        visit = bring(session)
    assert len({visit.dataset_of(opened).title for opened in visit.shelf if opened.files}) == MOST_FILES
    assert "Remove one" in visit.messages[0].text


def test_a_failed_download_changes_only_its_message(monkeypatch, tmp_path):
    def offline(name, **_):
        raise pa.InputError(f"{name} cannot be downloaded.")

    monkeypatch.setenv("PA_ENGINE_CACHE", str(tmp_path))
    monkeypatch.setattr("pa_engine.analysis.datasets.load", offline)
    session = with_upload()
    before = session.visit
    assert send(session, Open("wiki_talk_nl")).messages[0].text == "wiki_talk_nl cannot be downloaded."
    assert send(session, Dismiss()) == before
    assert arrive(data="wiki_talk_nl").visit.opened is None


def test_a_download_that_hangs_yields_to_the_next_step(monkeypatch, tmp_path, serving):
    serving()
    go_on = threading.Event()
    monkeypatch.setenv("PA_ENGINE_CACHE", str(tmp_path))
    monkeypatch.setattr("pa_engine.analysis.datasets.load", lambda *_, **__: go_on.wait() and pa.example())
    session = with_upload()
    session.send(Open("wiki_talk_nl"))
    session.settle(lambda *_: None)
    answer, before = session.download.answer, choose(session, threshold=9)
    go_on.set()
    session.send(answer.result())
    assert settled(session).visit == before
    assert before.opened.choices["threshold"] == 9
