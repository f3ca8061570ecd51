"""From a path or an open file to the bytes inside it. Nothing is extracted to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from pa_engine.errors import InputError
from pa_engine.io.limits import MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.words import listed, quoted

File = str | os.PathLike[str] | IO[bytes] | IO[str]

_CODECS: dict[str, tuple[bytes, Callable[[IO[bytes]], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d(1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
    "Zstandard": (rb"\x28\xb5\x2f\xfd", partial(pa.CompressedInputStream, compression="zstd")),
}
_NO_DATA = re.compile(
    r"(^|/)(__MACOSX/|\.[^/.]|~\$|(readme|licen[cs]e|citation)[^/]*$|(thumbs\.db|desktop\.ini)$)"
    r"|\.(md|pdf|png|jpe?g|html?|docx?|bib|py|r)$",
    re.IGNORECASE,
)
_MOST_LAYERS = 4
_MOST_MEMBERS = 10_000
_KEPT_BYTES = 128 * MB  # a tar member up to this size is kept from the listing, which saves a second pass
_ORDINARY_RATIO = 40


@dataclass(frozen=True)
class ByteSource:
    """Bytes that can be opened any number of times. `seekable` ones can be read in any order."""

    open: Callable[[], AbstractContextManager[IO[bytes]]]
    seekable: bool = True

    @cached_property
    def head(self) -> bytes:
        """The first bytes, by which a format is told."""
        with self.open() as stream:
            return stream.read(8192)

    def in_any_order(self) -> "ByteSource":
        """The same bytes, in memory if need be."""
        if self.seekable:
            return self
        with self.open() as stream:
            return ByteSource(partial(io.BytesIO, stream.read()))


def name_of(file: File) -> str:
    """The file's name without its folder."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return (Path(name).name if isinstance(name, str | os.PathLike) else "") or "The file"


def source_of(file: File, context: ReadAttempt) -> ByteSource:
    """The bytes of a path, or of an open file from its start."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        try:
            with path.open("rb") as stream:
                if not path.is_file():
                    return source_of(stream, context)
            context.limits.check_upload(context.name, path.stat().st_size)
        except OSError as error:
            cause = "it is a folder" if os.path.isdir(path) else str(error.strerror).lower()  # noqa: PTH112
            raise context.error(f"cannot be opened: {cause}.") from None
        return ByteSource(lambda: path.open("rb"))
    if not hasattr(file, "read"):
        raise InputError(f"Expected a path or an open file, not a {type(file).__name__}.")
    if isinstance(file, io.BytesIO):
        data = file.getvalue()
    else:
        if getattr(file, "seekable", bool)():
            file.seek(0)
        whole = io.BytesIO()
        with reported(context, "file"):
            while whole.tell() <= context.limits.upload_bytes and (part := file.read(MB)):
                whole.write(part.encode() if isinstance(part, str) else part)
        data = whole.getvalue()
    context.limits.check_upload(context.name, len(data))
    return ByteSource(partial(io.BytesIO, data))


def unpack(source: ByteSource, context: ReadAttempt) -> ByteSource:
    """Take off compression and archives. A workbook stays whole."""
    for _ in range(_MOST_LAYERS + 1):
        codec = next((name for name, (magic, _) in _CODECS.items() if re.match(magic, source.head)), None)
        if codec:
            context.chose("Format", f"Compressed with {codec}.")
            source = ByteSource(partial(_decompressed, source, codec, context), seekable=False)
        elif source.head[257:263] in (b"ustar\0", b"ustar "):
            source = _tar_member(source, context)
        elif source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            source = source.in_any_order()
            if (member := _zip_member(source, context)) is None:
                return source
            source = member
        else:
            return source
    raise context.error(f"is packed more than the limit of {_MOST_LAYERS} times over. Unpack it first.")


@contextmanager
def reported(context: ReadAttempt, what: str) -> Iterator[None]:
    """Turn whatever a library raises on damaged bytes into one message."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":  # from Rust
            raise
        if re.search("encrypted|password", str(error), re.IGNORECASE):
            raise context.error(f"this {what} needs a password. Save it without one.") from error
        raise context.error(f"this {what} is cut off or damaged. Download or save it again.") from error


class _Metered(io.RawIOBase):
    """A stream that reports damage, and calls `watch` with the count of bytes so far."""

    def __init__(self, stream: IO[bytes], context: ReadAttempt, what: str, watch: Callable[[int], None]) -> None:
        self._stream, self._context, self._what, self._watch = stream, context, what, watch
        self._count = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._count

    def readinto(self, buffer: Any) -> int:
        with reported(self._context, self._what):
            data = self._stream.read(min(len(buffer), MB))
        buffer[: len(data)] = data
        self._count += len(data)
        self._context.limits.check_unpacked(self._context.name, self._count)
        self._watch(self._count)
        return len(data)


@contextmanager
def _decompressed(source: ByteSource, codec: str, context: ReadAttempt, measured: bool = False) -> Iterator[IO[bytes]]:
    def watch(count: int) -> None:
        # Unpacking is far quicker than parsing, so a stream that swells like a bomb is measured first.
        nonlocal measured
        if not measured and count > 2 * MB + _ORDINARY_RATIO * packed.tell():
            measured = True
            with _decompressed(source, codec, context, measured) as ahead:
                while ahead.read(MB):
                    pass

    with source.open() as packed, _CODECS[codec][1](packed) as stream:
        yield io.BufferedReader(_Metered(stream, context, f"{codec} file", watch))


def _zip_member(source: ByteSource, context: ReadAttempt) -> ByteSource | None:
    with reported(context, "zip archive"), source.open() as stream, zipfile.ZipFile(stream) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
    if "xl/workbook.xml" in sizes:
        context.limits.check_unpacked(context.name, sum(sizes.values()))
        return None
    if "[Content_Types].xml" in sizes or "mimetype" in sizes:
        raise context.error("this kind of office document is not read. Save the table as .xlsx or CSV.")
    name = _choose(list(sizes), context)
    context.limits.check_unpacked(context.name, sizes[name])

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            with reported(context, "zip archive"):
                member = archive.open(name)
            yield io.BufferedReader(_Metered(member, context, "zip archive", lambda _: None))

    return ByteSource(opened, seekable=False)


def _tar_member(source: ByteSource, context: ReadAttempt) -> ByteSource:
    def members(stream: IO[bytes]) -> Iterator[tuple[tarfile.TarInfo, Any]]:
        with reported(context, "tar archive"), tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as tar:
            for count, info in enumerate(tar):
                context.limits.check_unpacked(context.name, info.offset_data + info.size)
                if count > _MOST_MEMBERS:
                    raise context.error(f"holds more than the limit of {_MOST_MEMBERS:,} files.")
                if info.isfile():
                    yield info, tar.extractfile(info)

    names, kept, room = [], {}, _KEPT_BYTES
    with source.open() as stream, reported(context, "tar archive"):
        for info, member in members(stream):
            names.append(info.name)
            if info.size <= room:
                kept[info.name], room = member.read(), room - info.size
        while stream.read(MB):  # the checksum of a compressed archive comes last
            pass
    name = _choose(names, context)
    if name in kept:
        return ByteSource(partial(io.BytesIO, kept[name]))

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        with source.open() as stream:
            listing = members(stream)
            yield next(member for info, member in listing if info.name == name)

    return ByteSource(opened, seekable=False)


def _choose(names: list[str], context: ReadAttempt) -> str:
    """The member that holds the edges. KONECT calls it out.NAME."""
    files = [name for name in names if not _NO_DATA.search(name)]
    candidates = [name for name in files if PurePosixPath(name).name.startswith("out.")] or files
    wanted = None if "member" in context.made else context.options.member
    found = [name for name in names if wanted in (name, PurePosixPath(name).name)] if wanted else candidates
    if wanted and not found and len(files) == 1 and files[0].lower().endswith((".xlsx", ".xls", ".zip")):
        return files[0]  # the option is for what lies inside
    if len(found) == 1:
        context.chose("Format", f"From the archive, {quoted(found[0])}.")
        if wanted or len(files) > 1:
            context.made["member"] = found[0]
        return found[0]
    if not files:
        raise context.error("the archive holds no data file.")
    cause = f"has no single file {quoted(wanted)}" if wanted else "holds several files"
    choices = listed([quoted(name) for name in files])
    raise context.ask("member", files, f"the archive {cause}. Choose among {choices} with --member.")
