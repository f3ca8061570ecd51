"""The catalogue of public networks: what it lists, and the copies that are kept."""

import os
import shutil
import tarfile
import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import IO, Any

lazy from platformdirs import user_cache_path

from pa_engine.errors import InputError
from pa_engine.io.download import DownloadFailed, download
from pa_engine.io.files import read
from pa_engine.io.limits import Limits, TooLarge
from pa_engine.io.write import whole_or_nothing
from pa_engine.network import Network
from pa_engine.runtime.resources import DATA_FOLDER
from pa_engine.runtime.workers import Progress
from pa_engine.words import counted, quoted

# Copies of one network differ a little. The counts may be off by this many, and by this share at most.
_FEW, _FEW_SHARE = 10, 0.001
_LOCKS: dict[str, Lock] = {}


@dataclass(frozen=True)
class Address:
    """A place that has a network.

    Attributes:
        size: How large the download is, in words.
        member: The network's file, where the address has a tar archive of many. Only that file is kept.
    """

    url: str
    size: str
    member: str | None = None

    @property
    def kept(self) -> Path:
        """Where its copy is kept."""
        return cache_folder() / (self.member or self.url).rsplit("/", 1)[-1]


@dataclass(frozen=True, eq=False)
class Entry:
    """A public network. Its `sources` are tried in turn. `published` holds the figures of a paper that analysed it."""

    name: str
    title: str
    description: str
    sources: tuple[Address, ...]
    edges: int
    nodes: int
    credit: str
    licence: str
    published: dict[str, Any] | None = None

    @property
    def download_size(self) -> str:
        """How large the download from its first source is, in words."""
        return self.sources[0].size


def entries() -> dict[str, Entry]:
    """Every network in the catalogue, by name."""
    return {
        name: Entry(name, **fields | {"sources": tuple(Address(**source) for source in fields["sources"])})
        for name, fields in _listing().items()
    }


@cache
def _listing() -> dict[str, Any]:
    return tomllib.loads((DATA_FOLDER / "catalogue.toml").read_text(encoding="utf-8"))


def cache_folder() -> Path:
    """Where downloads are kept: PA_ENGINE_CACHE, or the user's cache folder."""
    if folder := os.environ.get("PA_ENGINE_CACHE"):
        return Path(folder).expanduser()

    return user_cache_path("pa-engine", appauthor=False)


def is_kept(name: str) -> bool:
    """Whether this network loads without a download."""
    entry = entries().get(name)
    return entry is not None and any(source.kept.is_file() for source in entry.sources)


def load(name: str, *, progress: Progress | None = None, limits: Limits | None = None) -> Network:
    """A network of the catalogue. A download is kept only once its counts are found right."""
    entry, limits = entries().get(name), limits or Limits.for_this_machine()
    if entry is None:
        raise InputError(f"The catalogue has no network {quoted(name)}. It has {', '.join(entries())}.")
    limits.check_edges(name, entry.edges)
    failures = []
    with _LOCKS.setdefault(name, Lock()):
        try:
            for source in entry.sources:
                if source.kept.is_file():
                    with suppress(DownloadFailed):
                        return _checked(source.kept, entry, limits)
                    source.kept.unlink()
            cache_folder().mkdir(parents=True, exist_ok=True)
            for source in entry.sources:
                try:
                    with whole_or_nothing(source.kept) as copy:
                        _fetch(source, copy, name, progress, limits)
                        return _checked(copy, entry, limits)
                except DownloadFailed as cause:
                    failures.append(f"From {source.url}: {str(cause).rstrip('.')}.")
        except OSError as error:
            reason = str(error.strerror).lower()
            raise InputError(f"{name} cannot be kept: {reason}. Choose a folder with PA_ENGINE_CACHE.") from None
    advice = "Try again later, or fetch the file yourself and open it."
    raise InputError(f"{name} could not be downloaded. {' '.join(failures)} {advice}")


def _fetch(source: Address, copy: IO[bytes], name: str, progress: Progress | None, limits: Limits) -> None:
    """Write the network's file to `copy`. An archive of many passes by unkept, so its own size has no limit."""

    def report(done: int, total: int) -> None:
        if source.member is None:
            limits.check_upload(name, max(done, total))
        if progress is not None:
            progress(done, total)

    with download(source.url, report) as body:
        if source.member is None:
            return shutil.copyfileobj(body, copy)
        try:
            with tarfile.open(fileobj=body, mode="r|*", bufsize=2**16) as archive:
                for info in archive:
                    if info.name.removeprefix("./") == source.member and (file := archive.extractfile(info)):
                        limits.check_unpacked(name, info.size)
                        return shutil.copyfileobj(file, copy)
        except tarfile.TarError as error:
            raise DownloadFailed("the archive is cut off or damaged") from error
    raise DownloadFailed(f"the archive has no file {source.member}")


def _checked(file: Path | IO[bytes], entry: Entry, limits: Limits) -> Network:
    """The network in a copy, with a note if its counts are a little off."""
    try:
        network = read(file, kind="directed", name=entry.name, limits=limits)
    except TooLarge:
        raise
    except InputError as error:
        raise DownloadFailed(str(error)) from None
    off = max(abs(network.edges - entry.edges), abs(network.nodes - entry.nodes))
    counts = (
        f"has {counted(network.edges, 'edge')} and {counted(network.nodes, 'node')}, "
        f"where the catalogue lists {entry.edges:,} and {entry.nodes:,}."
    )
    if off > min(_FEW, _FEW_SHARE * entry.edges):
        raise DownloadFailed(f"the file {counts}")
    if off and (reading := network.reading) is not None:
        return replace(network, reading=replace(reading, notes=(*reading.notes, f"This copy {counts}")))
    return network
