"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
lazy from python_calamine import CalamineError, CalamineWorkbook

from pa_engine.io.layout import COMMENT_MARKS, Row, find_layout, is_totals
from pa_engine.io.limits import MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Table, cell_text, table_of
from pa_engine.io.unpack import ByteSource, choose_member, damage_reported
from pa_engine.words import quoted

# A row or a cell, its address, whether it holds anything, and the number that it holds.
_ELEMENT = re.compile(
    rb"""<(?:\w+:)?(row|c)\b(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]{0,7})(\d{1,10}))?([^<>]*)>"""
    rb"""\s*(<(?:\w+:)?(?:v|is|f)\b>?(\d*))?"""
)
_CELL_BYTES = 64  # of memory, for each cell in a sheet's rectangle, empty or not


def read_workbook(source: ByteSource, attempt: ReadAttempt) -> Table:
    """The sheet of edges in an Excel workbook."""
    source = source.made_seekable()
    with damage_reported(attempt, "Excel workbook", CalamineError), source.open() as stream:
        if source.head.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(stream), attempt)
            stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        name = choose_member(
            list(sheets),
            [name for name, sheet in sheets.items() if sheet.width > 1] or list(sheets)[:1],
            lambda name: [row.cells for row in _rows(sheets[name].to_python(nrows=10), 1)],
            attempt,
        )
        cells = sheets[name].to_python(skip_empty_area=False)
    attempt.chose("Format", f"An Excel workbook, sheet {quoted(name)}.")
    layout = find_layout(list(_rows(cells[:SAMPLE_ROWS], 1)), attempt, lambda text: text.split("\t"))

    def is_edge(line: int, row: list[Any]) -> bool:
        if not isinstance(row[0], str) or (row[0][:1].strip() and not row[0].startswith(odd_starts)):
            return True
        found = next(_rows([row], line), None)
        return bool(found and found.cells != layout.header_row and not layout.shape.is_comment(found))

    odd_starts = (*COMMENT_MARKS, *(layout.header_row or [])[:1])
    lines = [line for line in range(layout.first_line, len(cells) + 1) if is_edge(line, cells[line - 1])]
    if is_totals([cell_text(value) for value in cells[lines[-1] - 1]], layout.sample):
        attempt.chose("Lines ignored", f"Row {lines.pop():,} is left out as totals.", note=True)
    columns = list(zip(*(cells[line - 1] for line in lines), strict=True))
    return table_of(layout.header, columns, unit="row", lines=np.array(lines, np.int64))


def _rows(cells: list[list[Any]], first: int) -> Iterator[Row]:
    for line, values in enumerate(cells, first):
        texts = [cell_text(value).strip() for value in values]
        if any(texts):
            yield Row(line, texts, "\t".join(texts) if texts[0].startswith(COMMENT_MARKS) else "")


def _check_extent(archive: zipfile.ZipFile, attempt: ReadAttempt) -> None:
    """Refuse a workbook that is small even unpacked, but would take all memory once loaded.

    A sheet is loaded as a full rectangle up to its farthest filled cell, and each cell gets a copy of its text.
    """
    texts = b"".join(archive.read(name) for name in archive.namelist() if "sharedstrings" in name.lower())
    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", texts)[1:]]
    long_texts = {b"%d" % number: length for number, length in enumerate(lengths) if length > 4 * _CELL_BYTES}
    size = 0
    for name in archive.namelist():
        row = column = width = height = 0
        for tag, letters, digits, attributes, filled, number in _elements(archive, name):
            row = int(digits) if digits else row + (tag == b"row")
            column = 0 if tag == b"row" else _column_number(letters) or column + 1
            if filled:
                width, height = max(width, column), max(height, row)
                size += long_texts.get(number, 0) if long_texts and re.search(rb"""t=["']s["']""", attributes) else 0
        size += width * height * _CELL_BYTES
    attempt.limits.check_unpacked(attempt.name, size)


def _elements(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[bytes, ...]]:
    rest = b""
    with archive.open(name) as part:
        while chunk := part.read(MB + len(rest)):
            whole, end, rest = (rest + chunk).rpartition(b"c>")  # the end of a cell
            yield from _ELEMENT.findall(whole + end)
    yield from _ELEMENT.findall(rest)


@lru_cache(2**14)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
