"""Files out: a network that reads back the same, and tables that are safe to open in a spreadsheet."""

import errno
import gzip
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
lazy import networkx

from pa_engine.errors import InputError
from pa_engine.io import headings, node_names, saved
from pa_engine.io.kinds import shows_no_other_kind
from pa_engine.io.node_names import FORMULA, NUMBER
from pa_engine.io.order import directed_ties
from pa_engine.io.signs import Signs
from pa_engine.io.table import matches
from pa_engine.io.times import placeholders as time_placeholders
from pa_engine.network import Network
from pa_engine.network.moments import changes
from pa_engine.network.numbering import count_nodes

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


def edge_frame(network: Network) -> pd.DataFrame:
    """`edge_columns` as a frame that remembers a kind other than the directed one."""
    frame = pd.DataFrame(edge_columns(network))
    if network.kind != "directed":
        frame.attrs[saved.KIND] = network.kind
    return frame


def record_columns(network: Network, *, always: bool = False) -> dict[str, Any]:
    """Extra columns with what reading the rows back would not restore: the order of the ties, and the kind.

    `always` adds the order wherever times are tied, for a container that does not keep its rows in order.
    """
    times, count, columns = network.times, network.edges, dict[str, Any]()
    if count == 0:
        return columns
    tied = times is not None and network.order != "unknown" and not changes(times).all()
    needs_kind = network.kind != "directed" or network.reduced or _has_placeholders(network)
    if network.ties == "shuffled":
        rows = np.arange(count) if network.rows is None else network.rows
        columns = {headings.EDGE_ORDER: np.arange(count), headings.ROW_BEFORE_SHUFFLE: rows}
    elif times is not None and tied:
        found = directed_ties(network.sources, network.targets, times, network.nodes, in_order=True)
        if always or needs_kind or times[0] == times[-1] or found[:2] != ("kept", network.by_moments):
            columns = {headings.EDGE_ORDER: np.arange(count)}
    stepped = network.order == "file" and not tied
    if network.ties == "kept" and network.by_moments:
        needs_kind = needs_kind or bool(columns) or not tied
    if needs_kind or not (columns or stepped or _looks_directed(network)):
        if tied:
            columns.setdefault(headings.EDGE_ORDER, np.arange(count))
        record = saved.Record(network.kind, network.by_moments, network.reduced, network.headings)
        columns[saved.KIND] = pd.Categorical.from_codes(np.zeros(count, np.int8), pd.Index([record.kind_cell]))
        if any(network.headings):
            codes = np.append(np.int8(0), np.full(count - 1, -1, np.int8))
            columns[saved.COLUMN_NAMES] = pd.Categorical.from_codes(codes, pd.Index([record.names_cell]))
    return columns


def _has_placeholders(network: Network) -> bool:
    """Whether the reader would ask about a name such as NA, or a date such as 9999-12-31, in another file."""
    labels = network.labels
    if labels is not None and (labels.dtype.kind != "i" or labels.min() < 0):
        coded = node_names.Coded([network.sources, network.targets], network.nodes, pa.array(labels.tolist()))
        if any(node_names.placeholders(coded, bool)):
            return True
    return network.times is not None and any(time_placeholders(network.times))


def _looks_directed(network: Network) -> bool:
    times = None if network.order == "unknown" else network.times
    return shows_no_other_kind(Signs(network.sources, network.targets, times, network.nodes))


def networkx_graph(network: Network) -> Any:
    """The graph that `Network.to_networkx` describes."""
    nodes, two_mode = np.arange(network.nodes), network.kind == "two-mode"
    if two_mode and network.labels is not None and not network.labels.is_unique:
        network = replace(network, labels=pd.Index(network.distinct_names(nodes)))
    frame = pd.DataFrame(edge_columns(network) | record_columns(network, always=True))
    attributes: Any = [name for name in frame.columns[2:] if name != saved.COLUMN_NAMES] or None
    shape = networkx.MultiGraph if network.kind == "undirected" else networkx.MultiDiGraph
    graph = networkx.from_pandas_edgelist(frame, edge_attr=attributes, create_using=shape)
    names = (nodes if network.labels is None else network.labels).tolist()
    if two_mode:
        modes = (network.degrees("in") > 0).astype(int).tolist()
        graph.add_nodes_from((name, {"bipartite": mode}) for name, mode in zip(names, modes, strict=True))
    if network.births is not None:
        dates = pd.Series(network.births, names).dropna()
        graph.add_nodes_from((name, {"date": date}) for name, date in dates.items())
    return graph


def _table(network: Network) -> pa.Table:
    """All that is saved. A dated node without edges has a row of its own, in which it is the source."""
    columns = edge_columns(network) | record_columns(network)
    births = network.births
    if births is not None:
        columns |= {saved.SOURCE_BORN: births[network.sources], saved.TARGET_BORN: births[network.targets]}
    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    first = count_nodes(network.sources, network.targets)
    if births is None or first == network.nodes:
        return table
    names = np.arange(first, network.nodes) if network.labels is None else network.labels[first:]
    edgeless = pa.table({"source": pa.array(names), saved.SOURCE_BORN: births[first:]})
    return pa.concat_tables([table, edgeless], promote_options="permissive")


def is_read_only(file: Path) -> bool:
    """Whether an existing file is not to be written, even by an administrator."""
    return not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222)


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as stream:
            yield stream
        return
    if path.exists() and is_read_only(path):  # replacing it would need only the folder's permission
        raise PermissionError(errno.EACCES, "it is read-only")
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
    table = _table(network)
    columns = table.column_names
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
            cells = batch.column(end).fill_null("")
            runs = matches(cells, FORMULA) & ~matches(cells, NUMBER)
            marked = pc.if_else(runs, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
            batch = batch.set_column(end, batch.schema.names[end], marked)
        pyarrow.csv.write_csv(batch, stream, pyarrow.csv.WriteOptions(include_header=False))
    return None
