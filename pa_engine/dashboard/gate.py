"""What a request passes before Streamlit sees it: who may ask at all, and whether an upload has room."""

import asyncio
import time

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pa_engine.dashboard.hosting import TURNED_AWAY, Host, may_ask, policy_for
from pa_engine.dashboard.patches import is_upload
from pa_engine.io.limits import MB
from pa_engine.runtime.room import SHORT_PATIENCE, NoRoom

_FORM_BYTES = MB // 16  # what a browser sends around the file
_STAND_IN = b'--x\r\nContent-Disposition: form-data; name="file"; filename="Your file"\r\n\r\n%b\r\n--x--\r\n'


class Gate:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif not may_ask(headers := Headers(scope=scope)):
            text = "This server answers only on localhost. A proxy must add an X-Forwarded-For header."
            await PlainTextResponse(text, 403)(scope, receive, send)
        elif scope.get("method") == "PUT" and is_upload(scope["path"]):
            await self._upload(policy_for(headers), headers.get("content-length"), scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _upload(self, policy: Host, length: str | None, scope: Scope, receive: Receive, send: Send) -> None:
        if policy.local:
            return await self._app(scope, receive, send)
        most = policy.limits.upload_bytes + _FORM_BYTES
        if (size := most if length is None else int(length)) > most:
            return await PlainTextResponse("File too large", 413)(scope, receive, send)
        receive, need = _at_most(size, receive), 2 * size  # it is gathered, and then copied
        if not await _has_room(policy, need):
            return await self._turn_away(scope, receive, send)
        try:
            return await self._app(scope, receive, send)
        finally:
            policy.room.give_back(need)

    async def _turn_away(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Drop the file, and pass on a stand-in, so that the page can say why. A browser shows only a status code."""

        async def stand_in() -> Message:
            while (await receive()).get("more_body"):
                pass
            return {"type": "http.request", "body": _STAND_IN % TURNED_AWAY}

        headers = [(name, value) for name, value in scope["headers"] if not name.startswith(b"content-")]
        headers.append((b"content-type", b"multipart/form-data; boundary=x"))
        await self._app({**scope, "headers": headers}, stand_in, send)


async def _has_room(policy: Host, size: int) -> bool:
    deadline = time.monotonic() + SHORT_PATIENCE
    try:
        while not policy.room.take("The upload", size, last_try=time.monotonic() > deadline):
            await asyncio.sleep(0.2)
    except NoRoom:
        return False
    return True


def _at_most(size: int, receive: Receive) -> Receive:
    """A body that is sent in chunks states no length."""

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        if (size := size - len(message.get("body", b""))) < 0:
            raise HTTPException(413, "File too large")
        return message

    return counted
