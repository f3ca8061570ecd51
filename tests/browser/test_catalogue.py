"""Catalogue networks, from a server on this computer."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import pytest

import pa_engine as pa
from pa_engine.io.catalogue import entries
from tests.browser.driver import LOCAL, serve
from tests.browser.samples import log, refusal_beside

_WITH_A_CATALOGUE = """
import json, os, runpy
from pa_engine.io import catalogue
catalogue._listing = lambda: json.loads(os.environ["CATALOGUE"])
runpy.run_module("pa_engine", run_name="__main__")
"""


@pytest.fixture(scope="module")
def dashboard(browser):
    """Its catalogue has only three networks: one that comes, one that is missing, and one that hangs."""
    over = threading.Event()

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404 if "missing" in self.path else 200)
            self.send_header("Content-Length", str(len(log(1))))
            self.end_headers()
            over.wait() if "hanging" in self.path else self.wfile.write(log(1))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        network, url = pa.read(BytesIO(log(1))), f"http://127.0.0.1:{files.server_port}"
        facts = {"description": "", "edges": network.edges, "nodes": network.nodes, "credit": "None", "licence": "CC0"}
        listing = {
            name: facts | {"title": name.capitalize(), "sources": [{"url": f"{url}/{name}.csv", "size": f"{size} kB"}]}
            for size, name in enumerate(("sound", "missing", "hanging"), 21)
        }
        listing["sound"]["published"] = entries()["wiki_talk_nl"].published
        with serve([sys.executable, "-c", _WITH_A_CATALOGUE, *LOCAL[3:]], CATALOGUE=json.dumps(listing)) as server:
            yield server
        over.set()
        files.shutdown()


def test_a_catalogue_network_is_opened_linked_to_and_shown_beside_its_published_figures(visit, dashboard):
    visitor = visit(dashboard).open("data?runs=0").press("Download 21 kB")
    visitor.page.get_by_text("Network: Sound").wait_for()
    link = visitor.settle().slide("Broadcast threshold", "ArrowRight").go("Overview").page.url
    other = visit(dashboard).open(link.removeprefix(f"{dashboard.url}/"))
    assert (other.network, other.query["data"], other.charts) == ("Sound", ["sound"], visitor.charts)
    table = other.page.get_by_role("region", name="Published figures").inner_text()
    assert all(figure in table for figure in ("2,180", "1,554,699", "0.547", "0.174"))


def test_a_download_that_fails_or_hangs_leaves_the_visitors_file_alone(visit, dashboard):
    visitor = visit(dashboard).open("data?runs=0").upload("mine.csv", log(2)).press("Download 22 kB")
    page = visitor.page
    page.get_by_role("alert").wait_for()
    assert "404" in refusal_beside(visitor.settle(), page.get_by_role("button", name="Download 22 kB"))
    assert (visitor.network, page.get_by_role("combobox", name="Source column").count()) == ("mine.csv", 1)
    assert visitor.press("Dismiss").page.get_by_role("alert").count() == 0

    visitor.press("Download 23 kB").page.get_by_text("Downloading Hanging").wait_for()
    page.get_by_role("slider", name="Broadcast threshold").press("ArrowRight")
    page.get_by_text("Downloading Hanging").wait_for(state="detached", timeout=20_000)
    assert (visitor.settle().network, visitor.query["threshold"]) == ("mine.csv", ["41"])

    visitor.open("?data=missing").page.get_by_role("alert").wait_for()
    assert (visitor.settle().network, visitor.charts) == ("", [])
