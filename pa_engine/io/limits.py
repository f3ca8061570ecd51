"""How large an input may be."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pa_engine.errors import InputError
from pa_engine.io.messages import ReadError
from pa_engine.settings import MAX_EDGES

MB = 2**20
LINE_BYTES = 16 * MB
NESTING = 100
COLUMNS = 10_000

_BYTES_AN_EDGE = 100  # the peak of reading and analysing
_SERVER_BYTES_AN_EDGE = 650  # the largest network can then be held and analysed, with room left for short work
_CONTAINER_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class TooLarge(ReadError):
    """An input is past one of the `Limits`, whose field `limit` names, or past a fixed limit."""

    def __init__(self, message: str, limit: str | None = None) -> None:
        super().__init__(message)
        self.limit = limit


@dataclass(frozen=True)
class Limits:
    """The largest file, before and after unpacking, and the most edges.

    PA_ENGINE_MAX_UPLOAD_MB, PA_ENGINE_MAX_UNPACKED_MB and PA_ENGINE_MAX_EDGES replace the defaults of
    `for_server` and `for_this_machine`.
    """

    upload_bytes: int = 200 * MB
    unpacked_bytes: int = 1024 * MB
    edges: int = 20_000_000

    @classmethod
    def for_server(cls) -> Limits:
        """The defaults, lowered where one visitor's file would leave no room for the others."""
        memory = memory_bytes()
        return cls._unless_set(
            min(cls.upload_bytes, memory // 8),
            min(cls.unpacked_bytes, memory // 8),
            min(cls.edges, memory // _SERVER_BYTES_AN_EDGE),
        )

    @classmethod
    def for_this_machine(cls) -> Limits:
        """Whatever the memory holds."""
        memory = memory_bytes()
        return cls._unless_set(memory, memory, memory // _BYTES_AN_EDGE)

    @classmethod
    def _unless_set(cls, upload_bytes: int, unpacked_bytes: int, edges: int) -> Limits:
        return cls(
            _setting("PA_ENGINE_MAX_UPLOAD_MB", MB) or upload_bytes,
            _setting("PA_ENGINE_MAX_UNPACKED_MB", MB) or unpacked_bytes,
            min(_setting("PA_ENGINE_MAX_EDGES", 1) or edges, MAX_EDGES),
        )

    def check_upload(self, name: str, size: int) -> None:
        """Raise `TooLarge` if a file of `size` bytes is too large."""
        if size > self.upload_bytes:
            raise TooLarge(
                f"{name} is larger than the upload limit of {megabytes(self.upload_bytes)}. "
                "Compress it, or raise PA_ENGINE_MAX_UPLOAD_MB.",
                "upload_bytes",
            )

    def check_unpacked(self, name: str, size: int) -> None:
        """Raise `TooLarge` if `size` unpacked bytes are too many."""
        if size > self.unpacked_bytes:
            raise TooLarge(
                f"{name} unpacks to more than the limit of {megabytes(self.unpacked_bytes)}. "
                "Use a part of it, or raise PA_ENGINE_MAX_UNPACKED_MB.",
                "unpacked_bytes",
            )

    def check_edges(self, name: str, edges: float) -> None:
        """Raise `TooLarge` if there are too many edges."""
        if edges > self.edges:
            raise TooLarge(
                f"{name} has more than the limit of {self.edges:,} edges. "
                "Use a part of it, or raise PA_ENGINE_MAX_EDGES.",
                "edges",
            )


def megabytes(size: int) -> str:
    """A size for a message."""
    return f"{size / MB:,.0f} MB" if size >= 10 * MB else f"{size / MB:.2g} MB"


def memory_bytes() -> int:
    """PA_ENGINE_MEMORY_MB, or the memory of this machine or its container."""
    sizes: list[int] = [psutil.virtual_memory().total]
    for file in _CONTAINER_FILES:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(file).read_text()))
    return _setting("PA_ENGINE_MEMORY_MB", MB) or min(sizes)


def _setting(variable: str, unit: int) -> int | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    with suppress(ValueError, OverflowError):
        if (value := int(float(text.replace(",", "")) * unit)) > 0:
            return value
    raise InputError(f'{variable} must be a positive number, not "{text}".')
