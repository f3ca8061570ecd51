"""From bytes to blocks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterator

import numpy as np
lazy from charset_normalizer import from_bytes

from pa_engine.io.limits import LINE_BYTES, MB, megabytes
from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.unpack import ByteSource
from pa_engine.words import quoted

BLOCK_BYTES = MB

_NAMES = {"utf_8": "UTF-8", "cp1252": "Windows-1252"}
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
_OTHERS = ("utf_8", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030", "mac_roman", "latin_1")
_HIGH_BYTES = bytes(range(128, 256))


def is_wide(head: bytes) -> bool:
    """Whether these first bytes are of UTF-16 text."""
    return bool(re.match(rb"\xff\xfe|\xfe\xff|([\t-~]\0){4}|(\0[\t-~]){4}", head))


def blocks(source: ByteSource, attempt: ReadAttempt) -> Iterator[bytes]:
    """The text in UTF-8, in blocks that end with a line. Every line ends with a line feed alone."""
    encoding, decoder, rest = attempt.options.encoding, None, b""
    with source.open() as stream:
        while chunk := stream.read(BLOCK_BYTES) + stream.readline(1024):
            if decoder is None and (encoding or not chunk.isascii() or b"\0" in chunk):
                chunk += stream.read(4)  # the first letter outside ASCII may lie across the cut
                encoding = encoding or _encoding(chunk, attempt)
                decoder = codecs.getincrementaldecoder(encoding)()
            rest += chunk if decoder is None else _decoded(decoder, chunk, attempt)
            # A last carriage return waits, since its line feed may follow.
            cut = rest.rfind(b"\n") + 1
            cut = max(cut, rest.rfind(b"\r", cut, -1) + 1)
            if cut:
                yield _with_line_feeds(rest[:cut])
            rest = rest[cut:]
            if len(rest) > LINE_BYTES:
                limit = megabytes(LINE_BYTES)
                raise attempt.error(f"a line is longer than the limit of {limit}. Give each edge its own.")
    if decoder is not None:
        rest += _decoded(decoder, b"", attempt)
    if rest := rest.rstrip(b"\r\x1a"):
        yield rest + b"\n"
    name = _NAMES.get(encoding or "utf_8", "UTF-16" if encoding in _WIDE else encoding)
    attempt.chose("Encoding", f"{name}.", encoding=encoding or "utf_8")


def count_lines(block: bytes) -> int:
    """The number of line feeds. Numpy is several times quicker here than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def _with_line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    data = np.frombuffer(block, np.uint8)
    if block.endswith(b"\n") and not ((data[:-1] == ord("\r")) & (data[1:] != ord("\n"))).any():
        return block.replace(b"\r", b"")  # Windows's line ends alone, for which this is quicker
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _encoding(chunk: bytes, attempt: ReadAttempt) -> str:
    """The encoding, judged by the first bytes that are not plain ASCII."""
    if is_wide(chunk):
        sample, allowed = chunk[:512], _WIDE
    else:
        start = len(chunk) - len(chunk.lstrip(bytes(range(128))))
        sample, allowed = chunk[start : start + 2**14], list(_NAMES)
        sample = (sample.rstrip(_HIGH_BYTES) if start + len(sample) < len(chunk) else sample) or b" "
    # Lists of names are no prose, so how messy they look must not count.
    found = from_bytes(sample, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    fitting = [name for match in found for name in match.could_be_from_charset]
    if not fitting:
        raise not_decoded(chunk, attempt)
    return "utf_8" if "utf_8" in fitting else fitting[0]


def _decoded(decoder: codecs.IncrementalDecoder, chunk: bytes, attempt: ReadAttempt) -> bytes:
    try:
        data = decoder.decode(chunk, final=not chunk).replace("\ufeff", "").encode()
    except UnicodeError:
        raise not_decoded(chunk, attempt) from None
    if b"\0" in data:
        raise not_decoded(chunk, attempt)
    return data


def not_decoded(data: bytes, attempt: ReadAttempt) -> Exception:
    """The question about bytes that are no text in the encodings tried. Each answer shows a word as it would read."""
    word = re.search(rb"\w{0,20}[\x80-\xff][^\s,;]{0,20}|$", data)
    fitting = [name for name in _OTHERS if not re.search("[\0\ufffd]", data.decode(name, "replace")[:-1])]
    return attempt.ask(
        f"is not all text in {attempt.options.encoding or 'one of UTF-8, UTF-16 and Windows-1252'}. "
        "Save it as UTF-8, or name its encoding with `encoding`.",
        *(Answer(f"It reads {quoted(word[0].decode(name, 'ignore'))}", {"encoding": name}) for name in fitting if word),
    )
