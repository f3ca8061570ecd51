"""All that rests on the insides of Streamlit and Starlette. `apply` stops the server's start if one has moved."""

import asyncio
import logging
import sys
from operator import attrgetter
from weakref import WeakSet

import streamlit
from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.backend_operation_handler import DeferredFileHandler
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.starlette import starlette_routes

from pa_engine.runtime.room import NoRoom

_CLOSED_SESSIONS = "_session_mgr._session_storage._cache"


async def _make_download(_: object, request: BackendOperationRequest, session_id: str) -> BackendOperationResponse:
    """The address of a button's file, or the text that the browser shows beneath the button."""
    response = BackendOperationResponse(request_id=request.request_id)
    make = runtime.get_instance().media_file_mgr.execute_deferred
    try:
        response.deferred_file.url = await asyncio.to_thread(make, request.deferred_file.file_id)
    except Exception as error:
        if isinstance(error.__cause__, NoRoom):
            response.error_msg = str(error.__cause__)
        else:
            logging.getLogger(__name__).exception("A download could not be made.")
            response.error_msg = "Something went wrong on our side, and the file was not made. Try again."
    return response


REPLACED: tuple[tuple[object, str, object], ...] = (
    # Streamlit asks an outside service for this machine's address, at start-up and whenever a page of another
    # origin connects. It has no setting against that.
    (net_util, "get_external_ip", lambda: None),
    (net_util, "get_internal_ip", lambda: None),
    # Starlette moves an upload that is larger than this to a temporary file.
    (MultiPartParser, "spool_max_size", sys.maxsize),
    # Streamlit gives one text for every download that fails.
    (DeferredFileHandler, "handle", _make_download),
)
USED: tuple[tuple[object, str], ...] = (
    (ScriptRunContext, "is_history_navigation"),
    (AppSession, "shutdown"),
    (AppSession, "session_state"),
    (MemoryUploadedFileManager, "remove_file"),
    (starlette_routes, "_ROUTE_UPLOAD_FILE"),
)
USED_OF_THE_RUNTIME = (
    f"{_CLOSED_SESSIONS}.expire",
    "_session_mgr.list_sessions",
    "media_file_mgr.execute_deferred",
    "media_file_mgr.remove_orphaned_files",
    "uploaded_file_mgr.remove_file",
)

_seen: WeakSet[AppSession] = WeakSet()


def apply() -> None:
    """Patch a server that is starting. Raises `RuntimeError` if there is nothing where a patch belongs."""
    running = ((runtime.get_instance(), name) for name in USED_OF_THE_RUNTIME)
    for owner, name in (*(patch[:2] for patch in REPLACED), *USED, *running):
        try:
            attrgetter(name)(owner)
        except AttributeError as error:
            raise RuntimeError(
                f"pa-engine cannot keep its promises with Streamlit {streamlit.__version__} and this Starlette: "
                f"{name} is gone. Install the versions in requirements.txt."
            ) from error
    for owner, name, value in REPLACED:
        setattr(owner, name, value)
    # Streamlit copies a widget's value on every run, which for an upload is the whole file. We only read it.
    UploadedFile.__deepcopy__ = lambda file, _: file  # type: ignore[attr-defined]


def end_expired_sessions() -> None:
    """Streamlit does so only when another session ends. Call it on the server's event loop."""
    running = runtime.get_instance()
    _seen.update(info.session for _, info in attrgetter(_CLOSED_SESSIONS)(running).expire())
    listed = {info.session for info in running._session_mgr.list_sessions()}
    for session in set(_seen) - listed:
        session.shutdown()
        # The server's loop keeps the last session that it served in a variable, so it is emptied too.
        session._session_state = SessionState()  # clearing it would leave the widgets' callbacks
        session._fragment_storage.clear()
    _seen.clear()
    _seen.update(listed)
    running.media_file_mgr.remove_orphaned_files()  # a download outlasts the first such sweep


def is_upload(path: str) -> bool:
    """Whether a browser sends its files to this path."""
    return starlette_routes._ROUTE_UPLOAD_FILE.partition("{")[0] in path


def is_in_a_run() -> bool:
    """Whether this thread runs a visitor's script or callback."""
    return get_script_run_ctx(suppress_warning=True) is not None


def came_by_history() -> bool:
    """Whether the browser's Back or Forward started this run. A changed query alone may be a late click's."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def release(file: UploadedFile) -> None:
    """Drop Streamlit's own hold on an upload, which would otherwise last as long as the session."""
    context = get_script_run_ctx()
    if context is not None and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
