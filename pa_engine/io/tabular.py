"""Tables that come with typed cells: Excel, Parquet, data frames and NetworkX graphs."""

import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pa_engine.io import names
from pa_engine.io.layout import MARKS, Row, find_layout
from pa_engine.io.limits import MB
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import BATCH_ROWS, SAMPLE_ROWS, Batch, Table, cell_text, sample_of, table_of, to_arrow
from pa_engine.io.unpack import ByteSource, reported
from pa_engine.words import listed, quoted

_SHARED_TEXT = rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w+:)?v>(\d+)<"""
_CELL_BYTES = 64  # of memory, for each cell in a sheet's rectangle, empty or not


def frame_table(frame: pd.DataFrame, context: ReadAttempt) -> Table:
    """A frame's columns, and after them its index if that has a name or holds dates."""
    context.chose("Format", "A data frame.")
    header = [str(name) for name in frame.columns]
    columns: list[Any] = [frame.iloc[:, column].array for column in range(frame.shape[1])]
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if (name is not None and name not in frame.columns) or isinstance(values, pd.DatetimeIndex):
            header.append("index" if name is None else str(name))
            columns.append(values.array)
    columns = [np.asarray(c) if isinstance(c, pd.arrays.NumpyExtensionArray) else c for c in columns]
    return table_of(header, columns, unit="row")


def networkx_table(graph: Any, context: ReadAttempt) -> Table:
    """A graph's edges with their attributes. Nodes that print alike, such as 1 and "1", stay apart."""
    context.chose("Format", "A NetworkX graph.")
    edges = list(graph.edges(data=True))
    number = {node: place for place, node in enumerate(graph)}
    keys = list(dict.fromkeys(key for *_, data in edges for key in data))
    columns = [[number[edge[end]] for edge in edges] for end in (0, 1)]
    columns += [[data.get(key) for *_, data in edges] for key in keys]
    return table_of(
        ["source", "target", *map(str, keys)],
        columns,
        unit="edge",
        ends_first=True,
        labels={str(place): str(node) for node, place in number.items()},
        undirected=None if graph.is_directed() else f"its class, {type(graph).__name__},",
    )


def read_parquet(source: ByteSource, context: ReadAttempt) -> Table:
    """A Parquet file, of which only the columns in use are read whole."""
    import pyarrow.parquet

    context.chose("Format", "Parquet.")
    source = source.in_any_order()
    with reported(context, "Parquet file"), source.open() as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        context.limits.check_edges(context.name, file.metadata.num_rows)
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        context.limits.check_unpacked(context.name, sum(group.total_byte_size for group in groups))
        header = file.schema_arrow.names
        # Text stays in its dictionary until its size is known: one long value can fill a million rows.
        texts = [f.name for f in file.schema_arrow if f.type in (pa.string(), pa.large_string(), pa.binary())]
        opened = partial(pyarrow.parquet.ParquetFile, read_dictionary=texts)
        first = next(opened(stream).iter_batches(SAMPLE_ROWS), None)
        context.limits.check_unpacked(context.name, sum(map(_plain_size, first.columns)) if first else 0)
        sample = sample_of(first.columns) if first else []

    def batches(wanted: list[int]) -> Iterator[Callable[[], Batch]]:
        row, size = 1, 0
        with reported(context, "Parquet file"), source.open() as stream:
            for batch in opened(stream).iter_batches(8 * BATCH_ROWS, columns=[header[c] for c in wanted]):
                size += sum(map(_plain_size, batch.columns))
                context.limits.check_unpacked(context.name, size)
                yield partial(_decoded, [batch[header[c]] for c in wanted], range(row, row + len(batch)))
                row += len(batch)

    return Table(header, sample, batches, unit="row")


def _decoded(columns: list[pa.Array], rows: range) -> Batch:
    return Batch([to_arrow(column) for column in columns], rows)


def _plain_size(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type) and not pa.types.is_primitive(array.type.value_type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    return int(array.nbytes)


def read_workbook(source: ByteSource, context: ReadAttempt) -> Table:
    """The sheet of edges in an Excel workbook."""
    from python_calamine import CalamineWorkbook

    source = source.in_any_order()
    with reported(context, "Excel workbook"), source.open() as stream:
        if source.head.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(stream), context)
            stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        name = _choose_sheet(sheets, context)
        cells = sheets[name].to_python(skip_empty_area=False)
    context.chose("Format", f"An Excel workbook, sheet {quoted(name)}.")
    context.made.setdefault("member", name)
    layout = find_layout(list(_rows(cells[:SAMPLE_ROWS], 1)), context, lambda text: text.split("\t"))

    def is_edge(line: int, row: list[Any]) -> bool:
        if not isinstance(row[0], str) or (row[0][:1].strip() and not row[0].startswith(odd_starts)):
            return True
        found = next(_rows([row], line), None)
        return bool(found and found.cells != layout.header_row and not layout.shape.is_comment(found))

    odd_starts = (*MARKS, *(layout.header_row or [])[:1])
    lines = [line for line in range(layout.first_line, len(cells) + 1) if is_edge(line, cells[line - 1])]
    columns = list(zip(*(cells[line - 1] for line in lines), strict=True))
    return table_of(layout.header, columns, unit="row", lines=np.array(lines, np.int64))


def _rows(cells: list[list[Any]], first: int) -> Iterator[Row]:
    for line, values in enumerate(cells, first):
        texts = [cell_text(value).strip() for value in values]
        if any(texts):
            yield Row(line, texts, "\t".join(texts) if texts[0].startswith(MARKS) else "")


def _choose_sheet(sheets: dict[str, Any], context: ReadAttempt) -> str:
    """The sheet asked for, the only one with a table, or the only one that names a sender and a recipient."""
    wanted = None if "member" in context.made else context.options.member
    if wanted in sheets:
        return str(wanted)
    tables = [name for name, sheet in sheets.items() if sheet.width > 1] or list(sheets)[:1]
    named = [
        name
        for name in tables
        if any(names.names_both_ends(row.cells) for row in _rows(sheets[name].to_python(nrows=10), 1))
    ]
    if wanted is None and len(named or tables) == 1:
        return (named or tables)[0]
    cause = f"has no sheet {quoted(wanted)}" if wanted else "has several sheets"
    choices = listed([quoted(name) for name in tables])
    raise context.ask("member", tables, f"the workbook {cause}. Choose among {choices} with --member.")


def _check_extent(archive: zipfile.ZipFile, context: ReadAttempt) -> None:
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
    context.limits.check_unpacked(context.name, size)
