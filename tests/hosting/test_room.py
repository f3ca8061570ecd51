"""Work states its memory, and waits or is declined. Short work does not wait for long work."""

import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.analysis import needs, network_analysis, workspace
from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks.envelope import simulate_fit
from pa_engine.dashboard import admission
from pa_engine.dashboard.events import Remove
from pa_engine.dashboard.hosting import may_ask, policy_for
from pa_engine.dashboard.visit import Files, Upload
from pa_engine.io.limits import MB, TooLarge
from pa_engine.runtime import room as rooms
from pa_engine.runtime.room import NoRoom, Room
from pa_engine.runtime.workers import WORKERS, at_most, run_all
from pa_engine.settings import Settings
from tests.dashboard.visits import SAMPLE, arrive, bring, drawn, everything_on, send, serving  # noqa: F401
from tests.networks import TEXTBOOK

PATIENCE = 120


def empty_room(megabytes=800):
    """Of 800 MB, work may have 720, and long work 620."""
    return Room(megabytes * MB, resident=lambda: 0)


def test_work_that_can_never_fit_is_declined_at_once():
    with pytest.raises(NoRoom, match=r"^Fitting needs about 650 MB of memory.* for that\. Use a smaller"):
        empty_room().take("Fitting", 650 * MB, long=True)


def test_long_work_waits_for_long_work_but_short_work_does_not():
    room, is_waiting = empty_room(), threading.Event()

    def second():
        with room.claim("Second", 100 * MB, long=True, waiting=is_waiting.set):
            return room.claimed

    with ThreadPoolExecutor(1) as pool:
        with room.claim("First", 620 * MB, long=True):
            waiter = pool.submit(second)
            assert is_waiting.wait(PATIENCE)
            with room.claim("Short", 100 * MB, waiting=pytest.fail):
                assert not waiter.done()
        assert waiter.result(PATIENCE) == 100 * MB
    assert room.claimed == 0


def test_waiting_ends(monkeypatch):
    monkeypatch.setattr(rooms, "LONG_PATIENCE", 0.1)
    room = empty_room()
    with room.claim("First", 600 * MB), pytest.raises(NoRoom, match="Try again"), room.claim("", 99 * MB, long=True):
        pass
    assert room.claimed == 0


def test_work_that_waits_does_not_stop_every_thread_at_each_look(monkeypatch):
    room, collections = empty_room(), []
    monkeypatch.setattr(rooms, "collect_garbage", lambda: collections.append(1))
    assert room.take("Other work", 600 * MB)
    cache = room.cache(100 * MB)
    room._resident = lambda: 710 * MB  # the results are still in use elsewhere, so dropping them frees nothing
    for _ in range(5):
        cache.get("large", lambda: np.zeros(30 * MB, np.uint8))
        assert not room.take("Short", 20 * MB)
    assert not collections
    for _ in range(2):
        with pytest.raises(NoRoom):
            room.take("Short", 20 * MB, last_try=True)
    assert len(collections) == 1


def test_memory_that_no_one_stated_counts_too():
    with pytest.raises(NoRoom, match="Try again"):
        Room(800 * MB, resident=lambda: 700 * MB).take("Fitting", 30 * MB)


@pytest.mark.parametrize("beside_other_work", [False, True])
def test_the_largest_cached_results_give_way_before_work_is_declined(beside_other_work):
    caches = []
    room = Room(80 * MB, resident=lambda: sum(cache.bytes for cache in caches))
    for sizes in ((2,), (1, 30)):
        caches.append(room.cache(50 * MB))
        for size in sizes:
            caches[-1].get(size, lambda size=size: np.zeros(size * MB, np.uint8))
    if beside_other_work:
        assert room.take("Other work", MB)
        assert not room.take("Fitting", 50 * MB, long=True)
    assert room.take("Fitting", 50 * MB, long=True, last_try=beside_other_work)
    assert [2 in caches[0], 1 in caches[1], 30 in caches[1]] == [True, True, False]


@pytest.mark.parametrize("tidy", ["release_freed_memory", "collect_garbage"])
def test_results_give_way_where_that_is_enough_only_after_tidying(monkeypatch, tidy):
    waste = [40 * MB]
    monkeypatch.setattr(rooms, tidy, waste.clear)
    room = Room(80 * MB, resident=lambda: cache.bytes + sum(waste))
    (cache := room.cache(50 * MB)).get("large", lambda: np.zeros(30 * MB, np.uint8))
    assert room.take("Fitting", 50 * MB)


def test_no_result_is_dropped_in_vain():
    room = Room(80 * MB, resident=lambda: cache.bytes)
    cache = room.cache(50 * MB)
    for key, size in enumerate([5] + [3] * 10):
        cache.get(key, lambda size=size: np.zeros(size * MB, np.uint8))
    with pytest.raises(NoRoom):
        room.take("Fitting", 50 * MB)
    assert 0 in cache


def test_the_runs_that_a_page_waits_for_are_short_work_and_the_rest_is_long(monkeypatch):
    monkeypatch.setattr(workspace, "SLIGHT_BYTES", 1)
    monkeypatch.setattr(network_analysis, "_QUICK_EDGES", 1)
    room, claims, later = empty_room(), [], []
    take, network = room.take, pa.simulate(TEXTBOOK, 3000, seed=0)
    room.reserve = needs.need_of(simulate_fit, simulates=True).bytes(network.edges, runs=2)
    part = Analysis.of(network, Settings(runs=21), Workspace(cache=room.cache(100 * MB), later=later)).full
    assert part.mle
    monkeypatch.setattr(
        room, "take", lambda *given, **how: claims.append((given[1], how["long"])) or take(*given, **how)
    )
    part.envelope()
    later[0]()
    assert (claims[0], claims[-1]) == ((room.reserve, False), (room.reserve, True))


def test_even_the_first_upload_needs_room_and_a_removed_one_gives_it_back(serving):  # noqa: F811
    room = serving(room=empty_room()).room
    session = arrive(runs=0)
    room.memory = 8000 * MB
    size = bring(session).opened.dataset.network.nbytes + len(SAMPLE.content)
    others = room.cache(0, beside=room.memory // 3 - size * 3 // 2)
    assert "no room" in str(bring(session).unread.error)
    send(session, Remove(session.visit.shown))
    assert bring(session).opened.files is not None
    with pytest.raises(NoRoom, match=r"for that\. Use a smaller"):
        empty_room().cache(0, beside=300 * MB)
    del others


def test_models_that_do_not_fit_are_declined_and_the_other_pages_stay(serving, monkeypatch):  # noqa: F811
    serving(room=empty_room())
    monkeypatch.setitem(needs._OWN, needs.fit_ladder, needs.Need(10**7))
    bring(session := arrive(runs=0))
    assert "Fitting the models needs about" in everything_on(drawn(session, "models"))
    assert "no room" not in everything_on(drawn(session, "snapshot"))


def test_each_piece_of_work_on_a_network_claims_its_memory_once(monkeypatch):
    monkeypatch.setattr(workspace, "SLIGHT_BYTES", 1)
    room, claims = empty_room(), []
    take, cache = room.take, room.cache(100 * MB)
    monkeypatch.setattr(room, "take", lambda what, size, **how: claims.append((what, size)) or take(what, size, **how))
    network = pa.simulate(TEXTBOOK, 3000, seed=0)
    for _ in range(2):
        Analysis.of(network, Settings(), Workspace(cache=cache)).full.compared_models(1)
    tasks = [claim for claim in claims if claim[0] != "Analysing this network"]
    assert [what for what, _ in tasks] == ["Fitting the models", "Simulating the models"]
    assert tasks[0][1] == needs.LADDER_BYTES_PER_EDGE * 3000
    assert min(size for _, size in claims) >= 3000
    assert room.claimed == 0


def test_a_packed_file_is_read_within_what_was_claimed(serving, monkeypatch):  # noqa: F811
    policy, tried, read = serving(room=empty_room()), [], admission.read

    def watched(*given, limits, **options):
        tried.append(limits.unpacked_bytes)
        assert policy.room.claimed == admission.reading_bytes(limits)
        return read(*given, limits=limits, **options)

    monkeypatch.setattr(admission, "read", watched)
    text = pa.simulate(TEXTBOOK, 2000, seed=0).to_frame().assign(text="word " * 400).to_csv(index=False)
    files = Files(Upload("edges.csv.gz", gzip.compress(text.encode())))
    assert admission.read_files(files, policy).edges == 2000
    assert tried == [MB, 3 * MB, 9 * MB]
    policy.limits = replace(policy.limits, edges=1000)
    with pytest.raises(TooLarge, match="limit of 1,000 edges"):
        admission.read_files(files, policy)


def test_a_short_job_is_done_while_anothers_long_ones_fill_the_pool():
    network = pa.simulate(TEXTBOOK, 40_000, seed=0)
    expected = pa.analyze(replace(network), runs=19).to_dict()
    started, may_end = threading.Semaphore(0), threading.Event()

    def long_job(_):
        started.release()
        may_end.wait()

    with ThreadPoolExecutor(2) as visitors:
        try:
            visitors.submit(run_all, long_job, range(4 * WORKERS))
            assert all(started.acquire(timeout=PATIENCE) for _ in range(WORKERS))
            assert visitors.submit(lambda: pa.analyze(network, runs=19).to_dict()).result(PATIENCE) == expected
        finally:
            may_end.set()


def test_long_work_leaves_its_runs_to_the_pool_even_while_that_is_busy():
    def slow(_):
        time.sleep(0.02)
        return threading.current_thread().name

    with ThreadPoolExecutor(1) as other, at_most(1, long=True):
        other.submit(run_all, slow, range(8 * WORKERS))
        assert {name.partition("_")[0] for name in run_all(slow, range(4))} == {"pa-engine"}


def test_runs_can_be_held_to_one_at_a_time():
    alone = threading.Lock()

    def work(_):
        if was_alone := alone.acquire(blocking=False):
            threading.Event().wait(0.01)
            alone.release()
        return was_alone

    with at_most(1):
        assert all(run_all(work, range(10)))


@pytest.mark.parametrize(
    ("headers", "answered", "owner"),
    [
        ({"host": "localhost:8501"}, True, True),
        ({"host": "[::1]:8501"}, True, True),
        ({"host": "127.0.0.1"}, True, True),
        ({"host": "localhost:8501", "X-Forwarded-Proto": "https"}, True, False),
        ({"host": "localhost:8501", "x-real-ip": "127.0.0.1"}, True, False),
        ({"host": "site.test", "Forwarded": "for=127.0.0.1"}, True, False),
        ({"host": "localhost.site.test"}, False, False),
        ({}, False, False),
    ],
)
def test_who_is_taken_for_the_owner(serving, headers, answered, owner):  # noqa: F811
    serving(local=True)
    assert (may_ask(headers), policy_for(headers).local) == (answered, owner)
    serving(local=False)
    assert (may_ask(headers), policy_for(headers).local) == (True, False)
