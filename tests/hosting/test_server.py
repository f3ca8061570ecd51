"""The real server, watched from outside while a visitor without a browser uses it."""

import asyncio
import io
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import requests

import pa_engine as pa
from benchmarks.visitors import Client
from pa_engine.io.limits import MB
from pa_engine.runtime.resources import DATA_FOLDER
from tests.browser.driver import HOSTED, LOCAL, serve
from tests.networks import TEXTBOOK

UPLOADER = "Or upload an edge list"
FORWARDED = {"X-Forwarded-For": "127.0.0.1"}
SAMPLE = (DATA_FOLDER / "sample.csv").read_bytes()
QUICK = "runs=0"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")


@pytest.fixture(scope="module")
def bulky():
    """60 MB, in so few edges that their analysis takes no time or memory to speak of."""
    return pa.simulate(TEXTBOOK, 6000, seed=0).to_frame().assign(text="word " * 2100).to_csv(index=False).encode()


def run(coroutine):
    """Runs it in a thread of its own, as Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def arrived(server, page="data", query=QUICK, headers=None):
    await (client := Client(server.url, headers, patience=240)).arrive(page, query, scripts=False)
    await client.finished()
    return client


async def uploaded(client, name, content, sending=None):
    await client.upload(UPLOADER, name, content, sending)
    await client.finished()
    return client.text


def resident(server):
    return psutil.Process(server.process.pid).memory_info().rss


async def settled_memory(server):
    """The server's memory once two sweeps have left it as it was."""
    before = None
    for _ in range(30):
        if before is not None and abs(resident(server) - before) < MB:
            break
        before = resident(server)
        await asyncio.sleep(2.5)
    return resident(server)


def large_open_files(server):
    """Temporary files have no name, so psutil leaves them out."""
    found = set()
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if stat.S_ISREG((status := descriptor.stat()).st_mode) and status.st_size > MB:
                found.add(descriptor.readlink())
    return found


class Watched(io.BytesIO):
    """A request's body that calls `watch` when most of it has been sent: far more than a socket's buffers hold."""

    def __init__(self, form, watch):
        super().__init__(form)
        self.watch, self.place, self.seen = watch, len(form) * 0.9, []

    def read(self, size=-1):
        if not self.seen and self.tell() > self.place:
            self.seen.append(self.watch())
        return super().read(size)


@on_linux
def test_an_upload_stays_off_the_disk_and_is_freed_on_a_quiet_server(bulky):
    async def upload_and_leave(server, *, during_warm_up):
        client, bodies = await arrived(server), []
        assert any("Getting ready" in text for text in client.progress) == during_warm_up
        before = large_open_files(server)

        def sending(form):
            bodies.append(Watched(form, lambda: large_open_files(server) - before))
            return bodies[0]

        assert "6,000" in await uploaded(client, "bulky.csv", bulky, sending)
        assert bodies[0].seen == [set()]
        held = await settled_memory(server)
        await client.leave()
        deadline = time.monotonic() + 30
        while held - resident(server) < 0.9 * len(bulky):
            assert time.monotonic() < deadline, f"still held, having come {during_warm_up=}"
            await asyncio.sleep(0.2)

    with serve((*HOSTED, "--server.disconnectedSessionTTL=1")) as server:
        run(upload_and_leave(server, during_warm_up=True))
        run(upload_and_leave(server, during_warm_up=False))
        assert "Traceback" not in server.log.read_text()


def test_on_loopback_a_forwarded_request_is_a_strangers(tmp_path, bulky):
    """The memory is so small that a stranger may send 50 MB, and that the server is full without them."""
    (own := tmp_path / "my-diary.csv").write_bytes(SAMPLE)

    async def visits(server):
        owner = await arrived(server)
        assert "my-diary.csv" in owner.text
        assert "Your file stays on this computer" in owner.text
        assert "bulky.csv" in await uploaded(owner, "bulky.csv", bulky)
        assert "visit=" in owner.query
        assert "bulky.csv" in (await arrived(server, query=owner.query)).text

        stranger = await arrived(server, query=owner.query, headers=FORWARDED)
        assert "bulky.csv" not in stranger.text
        stranger = await arrived(server, query="runs=5000", headers=FORWARDED)
        assert "my-diary.csv" not in stranger.text
        assert "goes to the host of this page" in stranger.text
        assert "at most 999" in stranger.text
        for sending in (None, lambda form: iter([form])):  # with a length, and in chunks
            with pytest.raises(requests.RequestException, match=r"413|Connection"):
                await uploaded(stranger, "bulky.csv", bulky, sending)
        assert "no room to take your file in" in await uploaded(stranger, "bulky.csv", bulky[: 40 * MB])

    with serve((*LOCAL, own), PA_ENGINE_MEMORY_MB="400") as server:
        run(visits(server))
        assert "Traceback" not in server.log.read_text()
