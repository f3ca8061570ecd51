"""Tell a file's format by its content, and read it."""

import hashlib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO

from pa_engine.io import graph_text, graph_xml, mail, parquet, records, workbook
from pa_engine.io.delimited import read_delimited
from pa_engine.io.limits import MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table
from pa_engine.io.text import blocks, is_wide
from pa_engine.io.unpack import ByteSource, File, source_of, unpack

_NOT_READ = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"SQLite format": "a database",
    rb"\{\\rtf": "a rich-text document",
    rb"(\xef\xbb\xbf)?\s*nodedef>": "GDF",
    rb"(\d+( [^\d\n][^\n]*)?\r?\n)++#\r?\n\d": "the Trivial Graph Format",
    rb'\s*\[\s*\{\s*"(numberVerification|CXVersion)"': "Cytoscape's CX",
    rb'\s*(strict\s+)?(di)?graph(\s+[\w"]+)?\s*\{\s': "Graphviz DOT",
}
_GML = re.compile(rb"(\s*(#[^\n]*\n|(Creator|Version)\b[^\n]*\n))*\s*graph\s*\[", re.IGNORECASE)
_PAJEK = re.compile(rb"(\s*%[^\n]*\n)*\s*\*(vertices\s+\d|network\b|partition\b|vector\b|arcs\s)", re.IGNORECASE)
_JSON = re.compile(rb'(\s|(#|//|```).*)*+((\[\s*)?\{\s*"[^"]*"\s*:|\[\s*\[)')
_NETWORKX = re.compile(
    rb"(?:#.*\n|.*\{\}\n)*+(?:%b)\{'" % b"|".join(rb"(?:[^\n{%c]+[%c]){2}" % (s, s) for s in b" \t,;|")
)
_XML = re.compile(rb"\s*<(\?xml|!--|!doctype|(\w+:)?(graphml|gexf)|html|table\b|svg|(\w+)>\s*<)", re.IGNORECASE)


@contextmanager
def table_in_file(file: File, attempt: ReadAttempt) -> Iterator[Table]:
    """The table in a file of any known format. While the block runs, another thread hashes the file."""
    source = source_of(file, attempt)
    with ThreadPoolExecutor(1) as pool, source.open() as stream:  # on an error, closing the stream ends the hashing
        attempt.sha256 = pool.submit(_sha256, stream).result
        yield _table(unpack(source, attempt), attempt)
        attempt.sha256()


def _sha256(stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := stream.read(4 * MB):
        digest.update(chunk)
    return digest.hexdigest()


def _table(source: ByteSource, attempt: ReadAttempt) -> Table:
    head = source.head
    if re.match(rb"PAR1[\x00-\x08\x0e-\x1f]", head):
        return parquet.read_parquet(source, attempt)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read_workbook(source, attempt)
    start = (head.replace(b"\0", b"") if is_wide(head) else head).lstrip(b"\xef\xbb\xbf\xff\xfe")
    start = start.replace(b"\r", b"\n").replace(b"\n\n", b"\n")
    what = next((what for magic, what in _NOT_READ.items() if re.match(magic, head, re.DOTALL)), None)
    if what is None and b"\0" in start and attempt.options.encoding is None:
        what = "binary data or text with NUL bytes"
    if what:
        raise attempt.error(f"is {what}, not an edge list in a known format. Save the edges as CSV, one on each row.")
    if _XML.match(start):
        return graph_xml.read_xml(source, attempt)
    if _JSON.match(start):
        return records.read_json(source, attempt)
    if re.match(mail.MESSAGE_START, start):
        return mail.read_mbox(source, attempt)
    text = blocks(source, attempt)
    if re.match(rb"%%?matrixmarket", start, re.IGNORECASE):
        return graph_text.read_matrix_market(text, attempt)
    if _GML.match(start):
        return graph_text.read_gml(text, attempt)
    if _PAJEK.match(start):
        return graph_text.read_pajek(text, attempt)
    if _NETWORKX.match(start) and attempt.options.separator is None:
        return graph_text.read_networkx(text, attempt)
    return read_delimited(text, attempt)
