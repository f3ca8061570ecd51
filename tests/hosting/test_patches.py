"""A server whose patches find nothing to patch does not start."""

import re
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from streamlit import net_util
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from pa_engine.dashboard import patches
from pa_engine.io.limits import MB
from pa_engine.runtime.room import Room
from tests.browser.driver import HOSTED, ROOT, serve
from tests.hosting.test_server import run

TARGETS = [*(patch[:2] for patch in patches.REPLACED), *patches.USED]


@pytest.mark.parametrize(("owner", "name"), TARGETS, ids=[name for _, name in TARGETS])
def test_each_missing_part_is_named(monkeypatch, owner, name):
    monkeypatch.setattr(patches.runtime, "get_instance", SimpleNamespace)
    for holder in getattr(owner, "__mro__", [owner]):
        if name in vars(holder):
            monkeypatch.delattr(holder, name)
    with pytest.raises(RuntimeError, match=f": {name} is gone"):
        patches.apply()


def test_streamlits_address_look_ups_are_switched_off(monkeypatch):
    for owner, name, _ in patches.REPLACED:
        monkeypatch.setattr(owner, name, pytest.fail)
    monkeypatch.setattr(patches.runtime, "get_instance", Mock)
    patches.apply()
    assert net_util.get_external_ip() is net_util.get_internal_ip() is None


def test_a_declined_download_says_why_and_a_fault_gives_nothing_away(monkeypatch):
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    monkeypatch.setattr(patches.runtime, "get_instance", lambda: SimpleNamespace(media_file_mgr=files))
    handle = next(value for _, name, value in patches.REPLACED if name == "handle")

    def answer(make):
        request = BackendOperationRequest(deferred_file={"file_id": files.add_deferred(make, "text/csv", "place")})
        return run(handle(None, request, "session"))

    assert answer(lambda: b"a,b").deferred_file.url.startswith("/media/")
    assert answer(lambda: Room(MB).take("Writing this file", 5 * MB)).error_msg.startswith(
        "Writing this file needs about 5 MB of memory, and the server has no room"
    )
    assert answer(lambda: {}["secret"]).error_msg.startswith("Something went wrong on our side")


def test_the_server_stops_at_its_start():
    script = (
        "from starlette.formparsers import MultiPartParser; del MultiPartParser.spool_max_size;"
        "from streamlit.web.cli import main; main()"
    )
    with (
        pytest.raises(RuntimeError, match="spool_max_size is gone"),
        serve([sys.executable, "-c", script, *HOSTED[3:]]),
    ):
        pass


def test_no_other_file_reaches_into_streamlit():
    inside = re.compile(
        r"^\s*(from|import) (streamlit\.(?!web import cli|delta_generator|typing)|starlette.form)", re.M
    )
    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("pa_engine/**/*.py")]
    assert [file.name for file in files if inside.search(file.read_text(encoding="utf-8"))] == ["patches.py"]
