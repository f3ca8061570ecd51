import io
import os
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from pa_engine.analysis.configuration import DEFAULTS
from pa_engine.cli.inputs import open_source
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
        server.entry |= {"sources": [{"url": server.url, "size": "1 kB"}], "edges": 6, "nodes": 4}
        monkeypatch.setattr(catalogue, "_listing", lambda: {"talk": server.entry})
        yield server


def test_the_dutch_network_comes_first_with_the_papers_figures():
    dutch, *others = catalogue.entries().values()
    assert (dutch.name, dutch.edges, dutch.nodes) == ("wiki_talk_nl", 1_554_699, 225_749)
    for network in ("full", "reduced"):
        mle = dutch.published[network]["mle"]
        assert sum(mle[name] for name in ("alpha", "beta", "gamma", "xi", "rho")) == pytest.approx(1, abs=1e-3)
    assert all(entry.published is None and entry.credit and entry.licence for entry in others)
    first = {urlsplit(entry.sources[0].url).netloc for entry in (dutch, *others)}
    assert first == {"zenodo.org", "snap.stanford.edu"}
    assert dutch.sources[0].member == "data/nl-wiki-talk"


def test_the_counts_are_those_of_the_real_files(real_data):
    for entry in list(catalogue.entries().values())[1:]:
        network = read(next(real_data.glob(f"*/*{entry.name}*")))
        assert (network.edges, network.nodes) == (entry.edges, entry.nodes)


def test_a_network_is_downloaded_once_with_progress(server, tmp_path):
    calls = []
    assert not catalogue.is_kept("talk")
    assert_clean(load("talk", progress=lambda *call: calls.append(call)))
    assert calls[0] == (0, len(ARCHIVE))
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
        ((200, {}, konect_archive("1 2\n")), "1 edge and 2 nodes"),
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
        url = server.entry["sources"][0]["url"] = f"http://127.0.0.1:{closed.getsockname()[1]}{PATH}"
        with pytest.raises(InputError, match=f"{url}.*offline"):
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


def languages(rows):
    """An archive of Zenodo's form, which is larger than the network that is wanted."""
    file = io.BytesIO()
    members = {"data/de-wiki-talk": os.urandom(50_000), "data/nl-wiki-talk": rows.encode(), "data/nl-user-group": b"1"}
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def test_one_member_of_a_large_archive_is_kept_when_an_earlier_source_is_down(server, tmp_path):
    rows = "".join(f"{i % 7}\t{i * i % 11}\t2005-03-01T10:{i:02}:00Z\n" for i in range(60))
    server.answers = {PATH: (404, {}, b""), "/all.tar.gz": (200, {}, languages(rows))}
    archive = {"url": server.url.replace(PATH, "/all.tar.gz"), "size": "50 kB", "member": "data/nl-wiki-talk"}
    server.entry |= {"sources": [*server.entry["sources"], archive], "edges": 60, "nodes": 8}
    assert load("talk", limits=Limits(upload_bytes=10_000, unpacked_bytes=10_000)).dated
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"nl-wiki-talk": rows}
    assert load("talk").edges == 60
    assert server.asked == [PATH, "/all.tar.gz"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [(languages("")[:9_000], "cut off"), (b"<html>", "damaged"), (ARCHIVE, "has no file data/nl")],
    ids=["cut", "page", "other"],
)
def test_a_wrong_archive_keeps_nothing(server, tmp_path, body, cause):
    server.answers[PATH], server.entry["sources"][0]["member"] = (200, {}, body), "data/nl-wiki-talk"
    with pytest.raises(InputError, match=cause):
        load("talk")
    assert list(tmp_path.iterdir()) == []


def test_a_few_edges_less_are_noted_and_many_refused(server):
    rows = "".join(f"{i % 50} {i * 7 % 53} 1 {10**9 + i}\n" for i in range(4_999))
    server.answers[PATH] = (200, {}, konect_archive("% asym positive\n" + rows))
    server.entry |= {"edges": 5_000, "nodes": 53}
    assert "has 4,999 edges and 53 nodes, where the catalogue lists 5,000" in str(load("talk").reading.notes[-1])
    server.entry["edges"] = 5_020
    with pytest.raises(InputError, match="lists 5,020"):
        load("talk")


def test_the_command_says_how_large_a_download_is_before_it_starts(server, capsys):
    said = []
    open_source("talk", DEFAULTS, lambda *_: said.append(capsys.readouterr().err))
    assert "1 kB" in said[0]
