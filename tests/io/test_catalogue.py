import io
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from pa_engine.errors import InputError
from pa_engine.io import catalogue
from pa_engine.io.catalogue import load
from pa_engine.io.files import read
from pa_engine.io.limits import Limits
from tests.io.samples import assert_clean, lines

PATH = "/files/download.tsv.talk.tar.bz2"


def konect_archive(rows):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:bz2") as archive:
        for name, text in {"README.talk": "About", "meta.talk": "name: talk", "out.talk": rows}.items():
            info = tarfile.TarInfo(f"talk/{name}")
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return file.getvalue()


ARCHIVE = konect_archive("% asym positive\n" + lines(form="{} {} 1 {}"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.answers[self.path]
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers = [], {PATH: (200, {}, ARCHIVE)}
        server.url = f"http://127.0.0.1:{server.server_port}{PATH}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local server, and a catalogue whose one entry points at it."""
    monkeypatch.setenv("PA_ENGINE_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        server.entry = dict.fromkeys(("title", "description", "credit", "licence"), "x")
        server.entry |= {"url": server.url, "edges": 6, "nodes": 4}
        monkeypatch.setattr(catalogue, "_listing", lambda: {"talk": server.entry})
        yield server


def test_the_dutch_network_comes_first_with_the_papers_figures():
    dutch, *others = catalogue.entries().values()
    assert (dutch.name, dutch.edges, dutch.nodes) == ("wiki_talk_nl", 1_554_699, 225_749)
    for network in ("full", "reduced"):
        mle = dutch.published[network]["mle"]
        assert sum(mle[name] for name in ("alpha", "beta", "gamma", "xi", "rho")) == pytest.approx(1, abs=1e-3)
    assert all(entry.published is None and entry.credit and entry.licence for entry in others)
    assert {urlsplit(entry.url).netloc for entry in (dutch, *others)} == {"konect.cc", "snap.stanford.edu"}


def test_the_counts_are_those_of_the_real_files(real_data):
    for entry in list(catalogue.entries().values())[1:]:
        network = read(next(real_data.glob(f"*/*{entry.name}*")))
        assert (network.edges, network.nodes) == (entry.edges, entry.nodes)


def test_a_network_is_downloaded_once_with_progress(server, tmp_path):
    calls = []
    assert not catalogue.is_kept("talk")
    assert_clean(load("talk", progress=lambda *call: calls.append(call)))
    assert calls[-1] == (len(ARCHIVE), len(ARCHIVE))
    assert catalogue.is_kept("talk")
    assert load("talk").reading.name == "talk"
    assert server.asked == [PATH]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [ARCHIVE]


def test_two_threads_share_one_download(server):
    with ThreadPoolExecutor(4) as pool:
        assert [network.edges for network in pool.map(load, ["talk"] * 4)] == [6] * 4
    assert server.asked == [PATH]


def test_a_damaged_copy_is_fetched_again(server, tmp_path):
    load("talk")
    next(tmp_path.iterdir()).write_bytes(ARCHIVE[:50])
    assert_clean(load("talk"))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "status 404"),
        ((200, {"Content-Length": len(ARCHIVE)}, ARCHIVE[:99]), "broke off"),
        ((200, {}, ARCHIVE[:99]), "cut off"),
        ((200, {}, b"<html>Sign in</html>"), "web page"),
        ((200, {}, konect_archive("1 2\n")), "1 edges and 2 nodes"),
        ((302, {"Location": PATH}, b""), "redirects too often"),
        ((302, {"Location": "http://["}, b""), "could not be downloaded"),
    ],
)
def test_a_broken_download_gives_the_address_and_keeps_nothing(server, tmp_path, answer, cause):
    server.answers[PATH] = answer
    with pytest.raises(InputError, match=cause) as caught:
        load("talk")
    assert server.url in str(caught.value)
    assert list(tmp_path.iterdir()) == []


def test_offline_says_so(server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server.entry["url"] = f"http://127.0.0.1:{closed.getsockname()[1]}{PATH}"
        with pytest.raises(InputError, match=f"{server.entry['url']}.*offline"):
            load("talk")
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_download_keeps_nothing(server, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load("talk", progress=interrupt)
    assert list(tmp_path.iterdir()) == []


def test_only_redirects_within_the_site_are_followed(server):
    with serving() as elsewhere:
        server.answers[PATH] = (302, {"Location": elsewhere.url}, b"")
        with pytest.raises(InputError, match="another site"):
            load("talk")
        assert elsewhere.asked == []
    server.answers = {PATH: (301, {"Location": "/moved"}, b""), "/moved": (200, {}, ARCHIVE)}
    assert_clean(load("talk"))


def test_an_address_is_not_a_name(server):
    with pytest.raises(InputError, match="It has talk"):
        load(server.url)
    assert server.asked == []


def test_limits_hold_for_the_catalogue(server):
    with pytest.raises(InputError, match="limit of 5 edges"):
        load("talk", limits=Limits(edges=5))
    assert server.asked == []
    load("talk")
    with pytest.raises(InputError, match="upload limit"):
        load("talk", limits=Limits(upload_bytes=10))
    assert catalogue.is_kept("talk")
