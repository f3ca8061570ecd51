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
from pa_engine.io import headings
from pa_engine.io.node_names import FORMULA, NUMBER
from pa_engine.io.order import order_by_time
from pa_engine.io.table import matches
from pa_engine.network import Network

FORMAT_OF_SUFFIX = {"": "csv", ".csv": "csv", ".txt": "csv", ".gz": "csv.gz", ".parquet": "parquet", ".pq": "parquet"}

_ROWS_AT_ONCE = 2**20


def edge_columns(network: Network) -> dict[str, Any]:
    """The columns source, target, and time or step. Edges in no known order have neither."""
    ends = {"source": network.sources, "target": network.targets}
    labels = network.labels
    columns: dict[str, Any] = {
        name: nodes.astype(np.int64) if labels is None else labels.array.take(nodes) for name, nodes in ends.items()
    }
    if network.order != "unknown":
        times = np.arange(network.edges) if network.times is None else network.times
        columns["time" if network.order == "time" else headings.STEP] = times
    return columns


def order_columns(network: Network, *, always: bool = False) -> dict[str, Any]:
    """Extra columns that record the order within each time, where reading the rows back would not restore it.

    `always` adds them wherever times are tied, for a container that does not keep its rows in order.
    """
    times, count = network.times, network.edges
    if times is None or network.order == "unknown" or count == 0:
        return {}
    if network.ties == "shuffled":
        rows = np.arange(count) if network.rows is None else network.rows
        return {headings.EDGE_ORDER: np.arange(count), headings.ROW_BEFORE_SHUFFLE: rows}
    if not (times[1:] == times[:-1]).any():
        return {}
    lost = always or times[0] == times[-1]
    if lost or order_by_time(network.sources, network.targets, times, network.nodes, None).ties == "shuffled":
        return {headings.EDGE_ORDER: np.arange(count)}
    return {}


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


@contextmanager
def saving_to(file: str | os.PathLike[str] | IO[bytes]) -> Iterator[IO[bytes]]:
    """An open file as it is, or a path as `whole_or_nothing`. Raises `InputError` if a path cannot be written."""
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    try:
        with whole_or_nothing(Path(file).expanduser()) as stream:
            yield stream
    except OSError as error:
        raise InputError(f"{Path(file).name} cannot be written: {str(error.strerror or error).lower()}.") from None


def save_document(content: bytes, file: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a finished report or table."""
    with saving_to(file) as stream:
        stream.write(content)


def table_csv(frame: pd.DataFrame) -> bytes:
    """A table as CSV in UTF-8, without its index. Text that a spreadsheet would run gets an apostrophe."""
    safe = frame.copy()
    for column, kind in enumerate(frame.dtypes):
        if kind.kind not in "biufmM":
            safe.isetitem(column, frame.iloc[:, column].astype(object).map(_escape_formula).to_numpy())
    text = safe.to_csv(
        index=False, header=[_escape_formula(str(name)) for name in frame.columns], lineterminator="\r\n"
    )
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _escape_formula(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a spreadsheet starts a new cell there.
    value = re.sub(r"(?<=[;\t])(?=[=+@]|-\D)", "'", value)
    runs = re.match(FORMULA, value.lstrip(" ")) and not re.fullmatch(NUMBER, value)
    return f"'{value}" if runs else value


def write_network(network: Network, stream: IO[bytes], format: str) -> None:
    """Write the edges as "csv", "csv.gz" or "parquet"."""
    if format == "csv.gz":
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
            return write_network(network, packed, "csv")  # type: ignore[arg-type]
    columns = edge_columns(network) | order_columns(network)
    table = pa.table({name: pa.array(values) for name, values in columns.items()})
    if format == "parquet":
        from pyarrow import parquet

        if "time" in columns and pa.types.is_timestamp(kind := table["time"].type):
            table = table.set_column(2, "time", table["time"].cast(pa.timestamp(kind.unit, "UTC")))
        return parquet.write_table(table, stream, compression="zstd")  # type: ignore[no-any-return]
    labels = pa.array([]) if network.labels is None else pa.array(network.labels)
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
