"""Fetch one of the catalogue's addresses. These are the only downloads that are ever made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import urljoin, urlsplit

lazy import requests
lazy from tqdm.utils import CallbackIOWrapper
lazy from urllib3.exceptions import HTTPError

from pa_engine.runtime.workers import Progress

_TIMEOUT_SECONDS = 30


class DownloadFailed(Exception):
    """An address did not give the network. The message is the cause, as part of a sentence."""


@contextmanager
def download(url: str, progress: Progress) -> Iterator[IO[bytes]]:
    """The bytes at an address, as a stream. `progress` first gets 0 and their number, which is 0 if not told."""

    def check_redirect(response: requests.Response, **_: Any) -> None:
        old, new = urlsplit(url), urlsplit(urljoin(response.url, response.headers.get("Location", "")))
        if response.is_redirect and (new.netloc != old.netloc or new.scheme not in (old.scheme, "https")):
            raise DownloadFailed("it redirects to another site, which is not followed")

    plain, hooks = {"Accept-Encoding": "identity"}, {"response": check_redirect}
    try:
        response = requests.get(url, headers=plain, hooks=hooks, stream=True, timeout=_TIMEOUT_SECONDS)
    except requests.TooManyRedirects as error:
        raise DownloadFailed("it redirects too often") from error
    except (requests.RequestException, ValueError) as error:  # the latter for a garbled redirect
        raise DownloadFailed("the server cannot be reached, or this machine is offline") from error
    with response:
        if response.status_code != 200:
            raise DownloadFailed(f"the server answered with status {response.status_code}")
        length = response.headers.get("Content-Length", "")
        progress(0, total := int(length) if length.isdecimal() else 0)
        try:
            yield CallbackIOWrapper(lambda _: progress(response.raw.tell(), total), response.raw)  # type: ignore[misc]
        except HTTPError as error:
            raise DownloadFailed("the download broke off") from error
