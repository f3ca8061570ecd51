"""The catalogue of public networks: what it lists, and the only downloads that are ever made."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import IO, Any
from urllib.parse import urljoin, urlsplit

from pa_engine.errors import InputError
from pa_engine.io.formats import read_file
from pa_engine.io.limits import Limits, TooLarge
from pa_engine.io.options import ReadOptions
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.write import whole_or_nothing
from pa_engine.network import Network
from pa_engine.runtime.resources import DATA_FOLDER
from pa_engine.runtime.workers import Progress
from pa_engine.words import quoted

_TIMEOUT_SECONDS = 30
_LOCKS: dict[str, Lock] = {}


@dataclass(frozen=True, eq=False)
class Entry:
    """A public network. `published` holds the figures of a paper that analysed it."""

    name: str
    title: str
    description: str
    url: str
    edges: int
    nodes: int
    credit: str
    licence: str
    published: dict[str, Any] | None = None

    @property
    def file_name(self) -> str:
        """The name of the file at the address."""
        return self.url.rsplit("/", 1)[-1]


def entries() -> dict[str, Entry]:
    """Every network in the catalogue, by name."""
    return {name: Entry(name, **fields) for name, fields in _listing().items()}


@cache
def _listing() -> dict[str, Any]:
    return tomllib.loads((DATA_FOLDER / "catalogue.toml").read_text(encoding="utf-8"))


def cache_folder() -> Path:
    """Where downloads are kept: PA_ENGINE_CACHE, or the user's cache folder."""
    if folder := os.environ.get("PA_ENGINE_CACHE"):
        return Path(folder).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("pa-engine", appauthor=False)


def is_kept(name: str) -> bool:
    """Whether this network loads without a download."""
    entry = entries().get(name)
    return entry is not None and (cache_folder() / entry.file_name).is_file()


def load(name: str, *, progress: Progress | None = None, limits: Limits | None = None) -> Network:
    """A network of the catalogue. A download is kept only once its counts are found right."""
    entry, limits = entries().get(name), limits or Limits.for_this_machine()
    if entry is None:
        raise InputError(f"The catalogue has no network {quoted(name)}. It has {', '.join(entries())}.")
    limits.check_edges(name, entry.edges)
    path = cache_folder() / entry.file_name
    with _LOCKS.setdefault(name, Lock()):
        try:
            if path.is_file():
                with suppress(_Unusable):
                    return _checked(path, entry, limits)
                path.unlink()
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_or_nothing(path) as stream:
                _download(entry, stream, progress, limits)
                return _checked(stream, entry, limits)
        except OSError as error:
            cause = str(error.strerror).lower()
            raise InputError(f"{name} cannot be kept: {cause}. Choose a folder with PA_ENGINE_CACHE.") from None


class _Unusable(InputError):
    """A file is not the network that the catalogue lists."""


def _checked(file: Path | IO[bytes], entry: Entry, limits: Limits) -> Network:
    start = f"The download from {entry.url} is not as expected, and was not kept."
    try:
        network = read_file(file, ReadAttempt(entry.name, ReadOptions(), limits))
    except TooLarge:
        raise
    except InputError as error:
        raise _Unusable(f"{start} {error}") from None
    if (network.edges, network.nodes) != (entry.edges, entry.nodes):
        raise _Unusable(
            f"{start} It has {network.edges:,} edges and {network.nodes:,} nodes, "
            f"but {entry.name} has {entry.edges:,} and {entry.nodes:,}."
        )
    return network


def _download(entry: Entry, stream: IO[bytes], progress: Progress | None, limits: Limits) -> None:
    import requests

    def failure(cause: str) -> InputError:
        return InputError(
            f"{entry.name} could not be downloaded from {entry.url}: {cause}. "
            "Try again later, or fetch that address yourself and open the file."
        )

    def check_redirect(response: requests.Response, **_: Any) -> None:
        old, new = urlsplit(entry.url), urlsplit(urljoin(response.url, response.headers.get("Location", "")))
        if response.is_redirect and (new.netloc != old.netloc or new.scheme not in (old.scheme, "https")):
            raise failure("it redirects to another site, which is not followed")

    cause, hooks = "the server cannot be reached, or this machine is offline", {"response": check_redirect}
    plain = {"Accept-Encoding": "identity"}
    try:
        with requests.get(entry.url, headers=plain, hooks=hooks, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            if response.status_code != 200:
                raise failure(f"the server answered with status {response.status_code}")
            cause, length = "the download broke off", response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else 0
            for chunk in response.iter_content(2**16):
                limits.check_upload(entry.name, max(total, stream.tell() + len(chunk)))
                stream.write(chunk)
                if progress:
                    progress(stream.tell(), total and max(total, stream.tell()))
    except InputError:
        raise
    except (requests.RequestException, ValueError) as error:  # the latter for a garbled redirect
        raise failure("it redirects too often" if isinstance(error, requests.TooManyRedirects) else cause) from error
