"""Bring a visitor's own network in, as far as the server has room to read it and to hold it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

from pa_engine.dashboard.hosting import TURNED_AWAY, Host
from pa_engine.dashboard.visit import Files, Upload
from pa_engine.io.files import read
from pa_engine.io.limits import MB, Limits, TooLarge
from pa_engine.network import Network
from pa_engine.runtime.cache import Cache, size_of
from pa_engine.runtime.room import NoRoom

_SHORT_ROW_BYTES = 16


def reading_bytes(limits: Limits) -> int:
    """The most memory that reading takes within these limits."""
    return 2 * limits.unpacked_bytes + 80 * limits.edges


def read_files(files: Files, policy: Host, waiting: Callable[[], object] | None = None) -> Network:
    """Read a visitor's files. Raises `NoRoom`, and whatever `read` does.

    A file's size does not tell what it unpacks to. So the reader is held to limits that suit the size, and claims only
    what those allow. A file that passes them is read again with wider ones, up to the host's.
    """
    if policy.local:
        return _read(files, policy.limits)
    if any(upload.content == TURNED_AWAY for upload in _uploads(files)):
        raise NoRoom("The server had no room to take your file in. Upload it again in a few minutes.")
    most, size = policy.limits, max(_size(files), MB)
    while True:
        edges = min(size // _SHORT_ROW_BYTES, most.edges)
        limits = replace(most, unpacked_bytes=min(size, most.unpacked_bytes), edges=edges)
        with policy.room.claim("Reading this file", reading_bytes(limits), waiting=waiting):
            try:
                return _read(files, limits)
            except TooLarge as error:
                if limits == most or _is_final(error, limits, most):
                    raise
        size *= 3


def admit(network: Network, files: Files | None, policy: Host) -> Cache:
    """The cache for a network's results. The network counts for as long as that lives. Raises `NoRoom`."""
    size = size_of(network)
    if policy.local:
        return Cache(4 * size + 16 * MB)
    return policy.room.cache(2 * size + 16 * MB, beside=size + (0 if files is None else _size(files)))


def _is_final(error: TooLarge, limits: Limits, most: Limits) -> bool:
    return error.limit is None or getattr(limits, error.limit) == getattr(most, error.limit)


def _read(files: Files, limits: Limits) -> Network:
    nodes = None if files.nodes is None else _stream(files.nodes)
    return read(_stream(files.edges), limits=limits, nodes=nodes, **vars(files.options))


def _stream(file: Upload | Path) -> IO[bytes] | Path:
    return file.open() if isinstance(file, Upload) else file


def _uploads(files: Files) -> list[Upload]:
    return [file for file in (files.edges, files.nodes) if isinstance(file, Upload)]


def _size(files: Files) -> int:
    return sum(len(upload.content) for upload in _uploads(files))
