"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from pa_engine.io import headings
from pa_engine.io.layout import COMMENT_MARKS, Row, find_layout
from pa_engine.io.limits import MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Table, cell_text, table_of
from pa_engine.io.unpack import ByteSource, damage_reported
from pa_engine.words import listed, quoted

_SHARED_TEXT = rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w+:)?v>(\d+)<"""
_CELL_BYTES = 64  # of memory, for each cell in a sheet's rectangle, empty or not


def read_workbook(source: ByteSource, attempt: ReadAttempt) -> Table:
    """The sheet of edges in an Excel workbook."""
    from python_calamine import CalamineWorkbook

    source = source.made_seekable()
    with damage_reported(attempt, "Excel workbook"), source.open() as stream:
        if source.head.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(stream), attempt)
            stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        name = _choose_sheet(sheets, attempt)
        cells = sheets[name].to_python(skip_empty_area=False)
    attempt.chose("Format", f"An Excel workbook, sheet {quoted(name)}.")
    attempt.made.setdefault("member", name)
    layout = find_layout(list(_rows(cells[:SAMPLE_ROWS], 1)), attempt, lambda text: text.split("\t"))

    def is_edge(line: int, row: list[Any]) -> bool:
        if not isinstance(row[0], str) or (row[0][:1].strip() and not row[0].startswith(odd_starts)):
            return True
        found = next(_rows([row], line), None)
        return bool(found and found.cells != layout.header_row and not layout.shape.is_comment(found))

    odd_starts = (*COMMENT_MARKS, *(layout.header_row or [])[:1])
    lines = [line for line in range(layout.first_line, len(cells) + 1) if is_edge(line, cells[line - 1])]
    columns = list(zip(*(cells[line - 1] for line in lines), strict=True))
    return table_of(layout.header, columns, unit="row", lines=np.array(lines, np.int64))


def _rows(cells: list[list[Any]], first: int) -> Iterator[Row]:
    for line, values in enumerate(cells, first):
        texts = [cell_text(value).strip() for value in values]
        if any(texts):
            yield Row(line, texts, "\t".join(texts) if texts[0].startswith(COMMENT_MARKS) else "")


def _choose_sheet(sheets: dict[str, Any], attempt: ReadAttempt) -> str:
    """The sheet asked for, the only one with a table, or the only one that names a sender and a recipient."""
    wanted = None if "member" in attempt.made else attempt.options.member
    if wanted in sheets:
        return str(wanted)
    tables = [name for name, sheet in sheets.items() if sheet.width > 1] or list(sheets)[:1]
    named = [
        name
        for name in tables
        if any(headings.names_both_ends(row.cells) for row in _rows(sheets[name].to_python(nrows=10), 1))
    ]
    if wanted is None and len(named or tables) == 1:
        return (named or tables)[0]
    cause = f"has no sheet {quoted(wanted)}" if wanted else "has several sheets"
    choices = listed([quoted(name) for name in tables])
    raise attempt.ask("member", tables, f"the workbook {cause}. Choose among {choices} with --member.")


def _check_extent(archive: zipfile.ZipFile, attempt: ReadAttempt) -> None:
    """Refuse a workbook that is small even unpacked, but would take all memory once loaded.

    A sheet is loaded as a full rectangle up to its farthest cell, and each cell gets a copy of its text.
    """
    texts = b"".join(archive.read(name) for name in archive.namelist() if "sharedstrings" in name.lower())
    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", texts)[1:]]
    long_texts = {b"%d" % number: length for number, length in enumerate(lengths) if length > 4 * _CELL_BYTES}
    size = 0
    for name in archive.namelist():
        width, height, rest = 0, 0, b""
        with archive.open(name) as part:
            while chunk := part.read(MB):
                text, rest = rest + chunk, chunk[-32:]
                for column in set(re.findall(rb"""r(?<!\wr)=["']([A-Za-z]{1,7})\d+["']""", text)):
                    width = max(width, sum((c - 64) * 26**p for p, c in enumerate(column.upper()[::-1])))
                rows = set(re.findall(rb"""r(?<!\wr)=["'][A-Za-z]{0,7}(\d{1,10})["']""", text))
                height = max(height, max(map(int, rows), default=0))
                if long_texts:
                    size += sum(long_texts.get(number, 0) for number in re.findall(_SHARED_TEXT, text))
        size += width * height * _CELL_BYTES
    attempt.limits.check_unpacked(attempt.name, size)
