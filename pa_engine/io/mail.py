"""Mail: mbox files, and cells that list several addresses.

The standard `mailbox` opens only a path, so not an upload or an archive's member. `email.utils.getaddresses`
misreads the lists that exports hold, such as Outlook's.
"""

import re
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pa_engine.io.limits import LINE_BYTES, MB, megabytes
from pa_engine.io.node_names import Coded
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import Table, matches, table_of
from pa_engine.io.unpack import ByteSource
from pa_engine.runtime.kernels import Longs, Mask
from pa_engine.words import counted

# A message starts with "From sender date", or a bare "From ", and a header. A body's "From here on" does not.
MESSAGE_START = rb"From (?:\S+ [^\n]*\d:\d\d[^\n]*)?\n(?=[!-9;-~]+:)"

_FIELDS = ["From", "To", "Cc", "Bcc", "Date", "Message-Id"]
_FIELD = re.compile(rf"\n({'|'.join(_FIELDS)}):(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.ASCII)
_ADDRESS = r"[^\s<>,;:\"()\[\]{}@]{1,200}@[^\s<>,;:\"'()\[\]{}]{1,200}"
_NOBODY = re.compile(r"(?i)undisclosed[- ]recipients[^@]*|[^@]*:\s*;|nan?|null|\[\]")


def read_mbox(source: ByteSource, attempt: ReadAttempt) -> Table:
    """A row for each message. The file is streamed, and bodies are passed over."""
    rows = []
    with source.open() as stream:
        for head in _heads(stream, attempt):
            text, row = head.decode(errors="replace"), dict.fromkeys(_FIELDS, "")
            for name, value in _FIELD.findall(text):
                row[name.title()] += f"{row[name.title()] and ','}{value}".replace("\n", "")
            if not row["Date"].strip() and (envelope := re.match(r"From \S+ (.*) (\d\d?:\d\d.*) (\d{4})", text)):
                row["Date"] = envelope.expand(r"\1 \3 \2")
            rows.append(tuple(row.values()))
            attempt.limits.check_edges(attempt.name, len(rows))
    attempt.chose("Format", f"A mailbox (mbox) of {counted(len(rows), 'message')}.")
    return table_of(_FIELDS, list(zip(*rows, strict=True)), unit="message")


def _heads(stream: IO[bytes], attempt: ReadAttempt) -> Iterator[bytes]:
    """Each message's envelope line and header."""
    start, rest = re.compile(b"\n" + MESSAGE_START), b"\n"
    while True:
        chunk = stream.read(MB)
        rest, done = (rest + (chunk or b"\n\n")).replace(b"\r\n", b"\n"), 0
        while (found := start.search(rest, done)) and (end := rest.find(b"\n\n", found.end())) >= 0:
            yield rest[found.start() + 1 : end]
            done = end
        if not chunk:
            return
        rest = rest[found.start() if found else max(done, len(rest) - 4096) :]
        if len(rest) > LINE_BYTES:
            raise attempt.error(f"a message's header is longer than the limit of {megabytes(LINE_BYTES)}.")


def addresses(cell: str) -> list[str]:
    """The people that a cell lists: addresses in lower case, or names divided by semicolons."""
    if _NOBODY.fullmatch(cell):
        return []
    if "@" not in cell:
        return [name for part in cell.split(";") if (name := part.strip())]
    found: list[str] = []
    # Outlook divides with semicolons, and leaves the comma in "Lee, Ann <ann@x.org>" unquoted.
    for part in re.findall(r'(?:"[^"]*"|[^;])+', cell):
        # What stands in quotes or before an address in angle brackets is a display name.
        bare = re.sub(rf'("[^"]*"|{_ADDRESS}\'?)\s*(?=<)', "", part) if "<" in part else part
        bare = re.sub(r"(?<=[\w>]) \([^()]*\)", "", bare) if "@" in bare.partition("(")[0] else bare
        people = [address.lstrip("'").lower() for address in re.findall(_ADDRESS, bare)]
        found += people or ([part.strip()] if part.strip() and ":" not in part else [])
    return found


def one_edge_each(
    coded: Coded, split: Callable[[str], list[str]], ids: pa.Array | None, attempt: ReadAttempt
) -> tuple[Coded, Longs, Mask, Mask]:
    """An edge from each message's sender to each of its recipients, once.

    `coded` has the senders' column and then the recipients' columns, and `split` gives the names in a cell. Returns
    the edges, the row of each, and the rows without a recipient and without a sender.
    """
    cells = pa.array(np.arange(coded.count) + coded.offset) if coded.names is None else coded.names
    cells = cells.cast(pa.string())
    bare = matches(cells, r"^@?\w[\w.+'-]*@[\w.-]+$")
    lists = [split(cell) for cell in cells.filter(~bare).to_pylist()]
    listed = pa.array([person for people in lists for person in people], pa.string())
    people = pa.concat_arrays([pc.utf8_lower(cells.filter(bare)), listed, pa.array([""])]).dictionary_encode()
    person = people.indices.to_numpy()
    sizes, firsts = np.ones(len(cells), np.int64), np.cumsum(bare) - 1
    sizes[~bare] = [len(people) for people in lists]
    firsts[~bare] = bare.sum() + np.cumsum(sizes[~bare]) - sizes[~bare]

    senders, recipients = coded.columns[0], np.column_stack(coded.columns[1:])
    counts = sizes[recipients]
    attempt.limits.check_edges(attempt.name, int(counts.sum()))
    rows = np.repeat(np.arange(len(senders)), counts.sum(axis=1))
    shifts = firsts[recipients].ravel() - (np.cumsum(counts) - counts.ravel())
    targets = person[np.repeat(shifts, counts.ravel()) + np.arange(len(rows))]
    sources = person[np.where(sizes > 0, firsts, -1)][senders][rows]

    sentence = "Each recipient that a row lists gets an edge. An address is one node, whatever its case or name."
    if ids is not None or counts.sum(axis=1).max() > 1:
        messages = np.arange(len(senders))
        if ids is not None:
            known = ids.dictionary_encode().indices.to_numpy()
            messages = np.where(matches(ids, "^$"), messages, len(senders) + known)
        again = pd.DataFrame({"m": messages[rows], "s": sources, "t": targets}).duplicated().to_numpy()
        rows, sources, targets = rows[~again], sources[~again], targets[~again]
        if again.any():
            sentence += f" Left out: {counted(int(again.sum()), 'repeat')} of a message to the same address."
    attempt.chose("Nodes", sentence)
    edges = Coded([sources, targets], len(people.dictionary), people.dictionary)
    return edges, rows, counts.sum(axis=1) == 0, sizes[senders] == 0
