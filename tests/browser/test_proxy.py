"""Behind a real nginx on loopback, with the configuration and the command that docs/hosting.md gives."""

import io
import re
import shlex
import shutil
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pandas as pd
import pytest

import pa_engine as pa
from tests.browser.driver import LOCAL, ROOT, free_port, serve
from tests.networks import TEXTBOOK

DOCS = (ROOT / "docs/hosting.md").read_text(encoding="utf-8").partition("## Behind a reverse proxy")[2]
LOCATION, COMMAND = (re.search(f"```{language}\n(.*?)```", DOCS, re.S)[1] for language in ("nginx", "sh"))
BASE = re.match(r"location (/\w+)/", LOCATION)[1]
# One process, so that it ends with the test, and all its files in the test's folder.
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr warn;
events {}
http { access_log off; %s server { listen 127.0.0.1:%d; %s } }
"""
FOLDERS = " ".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@contextmanager
def behind_nginx(command, folder, **environment):
    if (nginx := shutil.which("nginx")) is None:
        pytest.skip("No nginx was found.")
    with serve(command, base=BASE, **environment) as server:
        location = LOCATION.replace("127.0.0.1:8501", urlsplit(server.url).netloc)
        (folder / "nginx.conf").write_text(AROUND % (FOLDERS, port := free_port(), location))
        with serve([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port=port, base=BASE) as proxy:
            yield proxy
            assert "temporary file" not in proxy.log.read_text()


def test_a_deep_link_an_upload_and_a_download_work_under_a_sub_path(visit, tmp_path):
    command = (sys.executable, "-m", *shlex.split(COMMAND), "--server.headless=true", "--server.port={port}")
    frame = pa.simulate(TEXTBOOK, 20_000, seed=0).to_frame()
    content = frame.assign(text="word " * 20).to_csv(index=False).encode()
    assert len(content) > 2**20  # nginx's own limit
    with behind_nginx(command, tmp_path) as proxy:
        visitor = visit(proxy).open("broadcasts?threshold=25&runs=0")
        assert "Broadcasts" in visitor.page.locator("h1").inner_text()
        assert visitor.query["threshold"] == ["25"]
        assert "20,000" in visitor.upload("mine.csv", content).text
        saved = pd.read_csv(io.BytesIO(visitor.download("Reduced network, CSV")))
        assert saved[["source", "target"]].equals(frame[["source", "target"]].astype("int64"))
        assert urlsplit(visitor.go("Data").page.url).path == f"{BASE}/data"


def test_the_owners_dashboard_takes_proxied_visitors_for_strangers(visit, tmp_path):
    with behind_nginx(LOCAL, tmp_path, STREAMLIT_SERVER_BASE_URL_PATH=BASE) as proxy:
        visitor = visit(proxy).open("data?runs=0").upload(ROOT / "data/sample.csv")
        assert "goes to the host of this page" in visitor.text
        assert visitor.network == "sample.csv"
        assert "Your file is gone" in visitor.go("Snapshot").reload().text
