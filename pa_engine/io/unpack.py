"""From a path or an open file to the bytes inside it. Nothing is extracted to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from pa_engine.errors import InputError
from pa_engine.io import headings
from pa_engine.io.limits import MB
from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import kind_of
from pa_engine.words import quoted

File = str | os.PathLike[str] | IO[bytes] | IO[str]

_CODECS: dict[str, tuple[bytes, Callable[[IO[bytes]], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d(1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
    "Zstandard": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", partial(pa.CompressedInputStream, compression="zstd")),
}
_NO_DATA = re.compile(
    r"(^|/)(__MACOSX/|\.[^/.]|~\$|(readme|licen[cs]e)[^/]*$|citation(\.cff|\.txt)?$|(thumbs\.db|desktop\.ini)$)"
    r"|\.(md|pdf|png|jpe?g|html?|docx?|bib|py|r)$",
    re.IGNORECASE,
)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, pa.ArrowInvalid)
_MOST_LAYERS = 4
_MOST_MEMBERS, _MOST_LOOKED_INTO = 10_000, 20
_KEPT_BYTES = 128 * MB  # a tar member up to this size is kept from the listing, which saves a second pass
_ORDINARY_RATIO = 40


@dataclass(frozen=True)
class ByteSource:
    """Bytes that can be opened any number of times. `seekable` ones can be read in any order."""

    open: Callable[[], AbstractContextManager[IO[bytes]]]
    seekable: bool = True

    @cached_property
    def head(self) -> bytes:
        """The first bytes, which identify the format."""
        with self.open() as stream:
            return stream.read(8192)

    def made_seekable(self) -> ByteSource:
        """A seekable source of the same bytes, which are loaded into memory if they are not seekable yet."""
        if self.seekable:
            return self
        with self.open() as stream:
            return ByteSource(partial(io.BytesIO, stream.read()))


def name_of(file: File) -> str:
    """The file's name without its folder."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return (Path(name).name if isinstance(name, str | os.PathLike) else "") or "The file"


def source_of(file: File, attempt: ReadAttempt) -> ByteSource:
    """The bytes of a path, or of an open file from its start."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        try:
            with path.open("rb") as stream:
                if not path.is_file():
                    return source_of(stream, attempt)
            attempt.limits.check_upload(attempt.name, path.stat().st_size)
        except OSError as error:
            cause = "it is a folder" if os.path.isdir(path) else str(error.strerror).lower()  # noqa: PTH112
            raise attempt.error(f"cannot be opened: {cause}.") from None
        return ByteSource(lambda: path.open("rb"))
    if isinstance(file, io.BytesIO):
        data = file.getvalue()
    else:
        if getattr(file, "seekable", bool)():
            file.seek(0)
        whole = io.BytesIO()
        with damage_reported(attempt, "file"):
            while whole.tell() <= attempt.limits.upload_bytes and (part := file.read(MB)):
                whole.write(part.encode() if isinstance(part, str) else part)
        data = whole.getvalue()
    attempt.limits.check_upload(attempt.name, len(data))
    return ByteSource(partial(io.BytesIO, data))


def unpack(source: ByteSource, attempt: ReadAttempt) -> ByteSource:
    """Take off compression and archives. A workbook stays whole."""
    for _ in range(_MOST_LAYERS + 1):
        codec = next((name for name, (magic, _) in _CODECS.items() if re.match(magic, source.head)), None)
        if codec:
            attempt.chose("Format", f"Compressed with {codec}.")
            source = ByteSource(partial(_decompressed, source, codec, attempt), seekable=False)
        elif source.head[257:263] in (b"ustar\0", b"ustar "):
            source = _tar_member(source, attempt)
        elif source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            source = source.made_seekable()
            if (member := _zip_member(source, attempt)) is None:
                return source
            source = member
        else:
            return source
    raise attempt.error(f"is packed more than the limit of {_MOST_LAYERS} times over. Unpack it first.")


@contextmanager
def damage_reported(attempt: ReadAttempt, what: str, *also: type[Exception]) -> Iterator[None]:
    """Turn what a library raises on damaged bytes into one message. Any other error is our fault, and passes."""
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        if not isinstance(error, _DAMAGE + also) and type(error).__name__ != "PanicException":  # from Rust
            raise
        if re.search("encrypted|password", str(error), re.IGNORECASE):
            raise attempt.error(f"this {what} needs a password. Save it without one.") from error
        raise attempt.error(f"this {what} is cut off or damaged. Download or save it again.") from error


class _CountedStream(io.RawIOBase):
    """A stream that enforces the limit on unpacked bytes, reports damage, and calls `watch` with the count."""

    def __init__(self, stream: IO[bytes], attempt: ReadAttempt, what: str, watch: Callable[[int], None]) -> None:
        self._stream, self._attempt, self._what, self._watch = stream, attempt, what, watch
        self._count = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._count

    def readinto(self, buffer: Any) -> int:
        with damage_reported(self._attempt, self._what):
            data = self._stream.read(min(len(buffer), MB))
        buffer[: len(data)] = data
        self._count += len(data)
        self._attempt.limits.check_unpacked(self._attempt.name, self._count)
        self._watch(self._count)
        return len(data)


@contextmanager
def _decompressed(source: ByteSource, codec: str, attempt: ReadAttempt, measured: bool = False) -> Iterator[IO[bytes]]:
    def watch(count: int) -> None:
        # Unpacking is far quicker than parsing, so a stream that swells like a bomb is measured first.
        nonlocal measured
        if not measured and count > 2 * MB + _ORDINARY_RATIO * packed.tell():
            measured = True
            with _decompressed(source, codec, attempt, measured) as ahead:
                while ahead.read(MB):
                    pass

    with source.open() as packed, _CODECS[codec][1](packed) as stream:
        yield io.BufferedReader(_CountedStream(stream, attempt, f"{codec} file", watch))


def _zip_member(source: ByteSource, attempt: ReadAttempt) -> ByteSource | None:
    # For a password, an unknown method and a wrong offset, zipfile raises built-in errors.
    guarded = partial(damage_reported, attempt, "zip archive", RuntimeError, ValueError)

    @contextmanager
    def opened(name: str) -> Iterator[IO[bytes]]:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            with guarded():
                member = archive.open(name)
            yield io.BufferedReader(_CountedStream(member, attempt, "zip archive", lambda _: None))

    with guarded(), source.open() as stream, zipfile.ZipFile(stream) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
    if "xl/workbook.xml" in sizes:
        attempt.limits.check_unpacked(attempt.name, sum(sizes.values()))
        return None
    if "[Content_Types].xml" in sizes or "mimetype" in sizes:
        raise attempt.error("this kind of office document is not read. Save the table as .xlsx or CSV.")
    name = _choose(list(sizes), lambda name: ByteSource(partial(opened, name)).head, attempt)
    attempt.limits.check_unpacked(attempt.name, sizes[name])
    return ByteSource(partial(opened, name), seekable=False)


def _tar_member(source: ByteSource, attempt: ReadAttempt) -> ByteSource:
    def members(stream: IO[bytes]) -> Iterator[tuple[tarfile.TarInfo, Any]]:
        with damage_reported(attempt, "tar archive"), tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as tar:
            for count, info in enumerate(tar):
                attempt.limits.check_unpacked(attempt.name, info.offset_data + info.size)
                if count > _MOST_MEMBERS:
                    raise attempt.error(f"holds more than the limit of {_MOST_MEMBERS:,} files.")
                if info.isfile():
                    yield info, tar.extractfile(info)

    names, kept, room = [], {}, _KEPT_BYTES
    with source.open() as stream, damage_reported(attempt, "tar archive"):
        for info, member in members(stream):
            names.append(info.name)
            if info.size <= room:
                kept[info.name], room = member.read(), room - info.size
        while stream.read(MB):  # the checksum of a compressed archive comes last
            pass
    name = _choose(names, lambda name: kept.get(name, b"")[:8192], attempt)
    if name in kept:
        return ByteSource(partial(io.BytesIO, kept[name]))

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        with source.open() as stream:
            listing = members(stream)
            yield next(member for info, member in listing if info.name == name)

    return ByteSource(opened, seekable=False)


def _choose(names: list[str], head: Callable[[str], bytes], attempt: ReadAttempt) -> str:
    """The member that holds the edges. KONECT calls it out.NAME."""
    files = [name for name in names if not _NO_DATA.search(name)]
    wanted = None if "member" in attempt.made else attempt.options.member
    if len(files) == 1 and files[0].lower().endswith((".xlsx", ".xls", ".zip")) and wanted not in names:
        name = files[0]  # the option is for what lies inside
    elif not (files or wanted):
        raise attempt.error("the archive holds no data file.")
    else:
        name = choose_member(
            files + [name for name in names if name == wanted and name not in files],
            [name for name in files if PurePosixPath(name).name.startswith("out.")] or files,
            lambda name: [re.split(r"[\t,;| ]", head(name).decode(errors="ignore").partition("\n")[0])],
            attempt,
        )
    attempt.chose("Format", f"From the archive, {quoted(name)}.")
    return name


def choose_member(
    names: list[str], likely: list[str], first_rows: Callable[[str], list[list[str]]], attempt: ReadAttempt
) -> str:
    """The file or sheet asked for, the only `likely` one, or the only one whose header names both ends."""
    wanted, attempt.members = None if "member" in attempt.made else attempt.options.member, tuple(names)
    found = [name for name in names if name == wanted] or [
        name for number, name in enumerate(names, 1) if str(wanted) in (PurePosixPath(name).name, str(number))
    ]
    if wanted is None:
        rows = {name: first_rows(name) for name in likely} if 1 < len(likely) <= _MOST_LOOKED_INTO else {}
        named = [name for name in rows if any(map(headings.names_both_ends, rows[name]))]
        # Without a header, a member could be more edges.
        bare = [n for n in rows if n not in named and any(kind_of(c) == "number" for row in rows[n][:1] for c in row)]
        found = named + bare if named else likely
    if len(found) != 1:
        order = sorted(likely or names, key=lambda name: (name not in found, not re.search("(?i)edge|link", name)))
        cause = "holds several tables" if wanted is None else f"has no single file or sheet {quoted(wanted)}"
        raise attempt.ask(f"{cause}.", *(Answer(f"Read {quoted(name)}", {"member": name}) for name in order))
    if len(names) > 1 or wanted is not None:
        attempt.made.setdefault("member", found[0])
    return found[0]
