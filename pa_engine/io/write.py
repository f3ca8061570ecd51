"""Files out: a network that reads back the same, and tables that are safe to open in a spreadsheet."""

import gzip
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pa_engine.errors import InputError
from pa_engine.io import names
from pa_engine.io.edges import EdgeList
from pa_engine.io.nodes import FORMULA, NUMBER
from pa_engine.io.order import order_by_time
from pa_engine.io.table import matches

FORMATS = ("csv", "csv.gz", "parquet")

_ROWS_AT_ONCE = 2**20


def edge_columns(edges: EdgeList) -> dict[str, Any]:
    """The columns source, target, and time or step. Edges in no known order have neither."""
    ends = {"source": edges.sources, "target": edges.targets}
    labels = edges.labels
    columns: dict[str, Any] = {
        name: nodes.astype(np.int64) if labels is None else labels.array.take(nodes) for name, nodes in ends.items()
    }
    if edges.order != "unknown":
        times = np.arange(len(edges.sources)) if edges.times is None else edges.times
        columns["time" if edges.order == "time" else names.STEP] = times
    return columns


def order_columns(edges: EdgeList, *, always: bool = False) -> dict[str, Any]:
    """The columns that give a reader the ties back. `always` is for rows that will not stay in order."""
    times, count = edges.times, len(edges.sources)
    if times is None or edges.order == "unknown" or count == 0:
        return {}
    if edges.ties == "shuffled":
        rows = np.arange(count) if edges.rows is None else edges.rows
        return {names.EDGE_ORDER: np.arange(count), names.ROW_BEFORE_SHUFFLE: rows}
    if not (times[1:] == times[:-1]).any():
        return {}
    nodes = int(max(edges.sources.max(), edges.targets.max())) + 1
    lost = always or times[0] == times[-1]
    if lost or order_by_time(edges.sources, edges.targets, times, nodes, None).ties == "shuffled":
        return {names.EDGE_ORDER: np.arange(count)}
    return {}


def write_edges(edges: EdgeList, file: str | os.PathLike[str] | IO[bytes], format: str | None) -> None:
    """Write the edges as CSV, gzipped CSV or Parquet. Without `format`, the file's name decides."""
    is_path = isinstance(file, str | os.PathLike)
    name = Path(os.fspath(file) if isinstance(file, str | os.PathLike) else str(getattr(file, "name", ""))).name
    suffix = Path(name.lower()).suffix
    by_name = {
        ".gz": "csv.gz",
        ".parquet": "parquet",
        ".pq": "parquet",
        ".csv": "csv",
        ".txt": "csv",
        "": "csv",
    }
    format = format or by_name.get(suffix, suffix if is_path else "csv")
    if format not in FORMATS:
        raise InputError(f'A network is saved as .csv, .csv.gz or .parquet, not as "{format}".')
    if not isinstance(file, str | os.PathLike):
        return _write(edges, file, format)
    try:
        with whole_or_nothing(Path(file).expanduser()) as stream:
            return _write(edges, stream, format)
    except OSError as error:
        raise InputError(f"{name} cannot be written: {str(error.strerror or error).lower()}.") from None


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("x+b") as stream:
            yield stream
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def table_csv(frame: pd.DataFrame) -> bytes:
    """A table as CSV in UTF-8, without its index. Text that a spreadsheet would run gets an apostrophe."""
    safe = frame.copy()
    for column, kind in enumerate(frame.dtypes):
        if kind.kind not in "biufmM":
            safe.isetitem(column, frame.iloc[:, column].astype(object).map(_inert).to_numpy())
    text = safe.to_csv(index=False, header=[_inert(str(name)) for name in frame.columns], lineterminator="\r\n")
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _inert(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a spreadsheet starts a new cell there.
    value = re.sub(r"(?<=[;\t])(?=[=+@]|-\D)", "'", value)
    runs = re.match(FORMULA, value.lstrip(" ")) and not re.fullmatch(NUMBER, value)
    return f"'{value}" if runs else value


def _write(edges: EdgeList, stream: IO[bytes], format: str) -> None:
    if format == "csv.gz":
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
            return _write(edges, packed, "csv")  # type: ignore[arg-type]
    columns = edge_columns(edges) | order_columns(edges)
    table = pa.table({name: pa.array(values) for name, values in columns.items()})
    if format == "parquet":
        from pyarrow import parquet

        if "time" in columns and pa.types.is_timestamp(kind := table["time"].type):
            table = table.set_column(2, "time", table["time"].cast(pa.timestamp(kind.unit, "UTC")))
        return parquet.write_table(table, stream, compression="zstd")  # type: ignore[no-any-return]
    labels = pa.array([]) if edges.labels is None else pa.array(edges.labels)
    textual = pa.types.is_string(labels.type) or pa.types.is_large_string(labels.type)
    escape = textual and matches(labels, FORMULA).any()
    mark = "\ufeff" if textual and matches(labels, r"[^\x00-\x7f]").any() else ""
    stream.write(f"{mark}{','.join(columns)}\n".encode())
    for batch in table.to_batches(_ROWS_AT_ONCE):
        for end in (0, 1) if escape else ():
            cells = batch.column(end)
            runs = matches(cells, FORMULA) & ~matches(cells, NUMBER)
            marked = pc.if_else(runs, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
            batch = batch.set_column(end, batch.schema.names[end], marked)
        pyarrow.csv.write_csv(batch, stream, pyarrow.csv.WriteOptions(include_header=False))
    return None
