"""`Table`, which every format is read into before its columns get roles, and conversions of its cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel

ONE_COLUMN = "has only one column, but an edge needs a sender and a recipient."
SAMPLE_ROWS = 2000
BATCH_ROWS = 2**17
NOT_A_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "<na>", "null", "none", "\\n", "-", "?"})
# A spreadsheet keeps 15 digits of a number, and a float not quite 16.
EXACT_BELOW = 10**15
_LAST_TENTH = 2**63 // 10  # one more digit could overflow

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_KINDS = {
    "date": r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d{4}|\d\d))([ T_,].*)?|\d{8}T\d{6}Z?"
    rf"|[12]\d{{3}}-[01]\d|(?=.*\d)([a-z]{{3,9}},? |[\d:]+, )?(\d+\w{{0,2}}[-/. ]+)?{_MONTH}[-/., ]+\d.*",
    "number": r"[-+]?(\d[\d,.' \xa0\u202f]*|\.\d+)(e[-+]?\d+)?",
    "clock": r"\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?\s*(z|utc|[-+]\d\d:?\d\d)?",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _KINDS.items()}


@dataclass(frozen=True)
class Batch:
    """Some rows of the wanted columns, the line of each, and the comment lines among them."""

    columns: list[pa.Array]
    lines: range | Longs
    ignored: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    """Rows and columns, of which only the first rows have been read.

    Attributes:
        header: The columns' names, if they have any.
        sample: The first rows as trimmed text, all of one width.
        batches: Given column numbers, yields calls that each read a batch. They may run on any thread.
        unit: What the numbers in `Batch.lines` count.
        ends_first: The format says that the first two columns are sender and recipient.
        separator: What the lines of a text file were cut at.
        labels: Names for the node ids, in formats that list their nodes.
        undirected: What in the file says that the network is undirected, worded for a message.
        bipartite: What says that it has two modes, likewise.
        node_attributes: For each attribute of the nodes, its value by node id.
        promised: The number of rows that the file says it has.
    """

    header: list[str] | None
    sample: list[list[str]]
    batches: Callable[[list[int]], Iterator[Callable[[], Batch]]]
    unit: str = "line"
    ends_first: bool = False
    separator: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    undirected: str | None = None
    bipartite: str | None = None
    node_attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    promised: int | None = None


def table_of(header: list[str] | None, columns: Sequence[Sequence[Any]], **details: Any) -> Table:
    """A table of columns in memory: lists, arrays or series. `lines` numbers the rows."""
    rows = len(columns[0]) if columns else 0
    lines = details.pop("lines", range(1, rows + 1))

    def batches(wanted: list[int]) -> Iterator[Callable[[], Batch]]:
        arrays = [to_arrow(columns[column]) for column in wanted]
        for start in range(0, rows, BATCH_ROWS):
            part = slice(start, start + BATCH_ROWS)
            yield partial(Batch, [array[part] for array in arrays], lines[part])

    return Table(header, sample_of([column[:SAMPLE_ROWS] for column in columns]), batches, **details)


def sample_of(columns: Sequence[Sequence[Any]]) -> list[list[str]]:
    """Short columns of any type, as rows of text."""
    texts = [to_text(to_arrow(column)).to_pylist() for column in columns]
    return [list(row) for row in zip(*texts, strict=True)]


def to_arrow(values: Any) -> pa.Array:
    """One Arrow array: typed if all values are of one type, else text."""
    if isinstance(values, list | tuple) or getattr(values, "dtype", None) == np.dtype(object):
        values = list(values)
        # Arrow would cut times to days or microseconds, and round long integers beside floats.
        types = set(map(type, values)) - {type(None)}
        if len(types) > 1 or pd.Timestamp in types:
            return pa.array(map(cell_text, values), pa.string())
    try:
        array = values if isinstance(values, pa.Array) else pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, TypeError:
        return pa.array(map(cell_text, values), pa.string())
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if isinstance(array.type, pa.ExtensionType) or pa.types.is_nested(array.type):
        return pa.array(map(cell_text, values.to_pylist() if array is values else values), pa.string())
    if pa.types.is_dictionary(array.type):
        return to_arrow(array.dictionary).take(array.indices)
    return array.cast(pa.large_string()) if pa.types.is_string_view(array.type) else array  # Polars's text


def cell_text(value: Any) -> str:
    """A value as it would stand in a CSV file."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | np.ndarray):
        return "; ".join(map(cell_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < EXACT_BELOW else f"{value:.14E}"
    text = str(value)
    if value is None or text in ("nan", "NaT", "<NA>"):
        return ""
    return value.isoformat() if isinstance(value, date) else text


def to_text(array: pa.Array) -> pa.Array:
    """Trimmed strings, with "" for a missing value."""
    if pa.types.is_floating(array.type):
        return pa.array(map(cell_text, array.to_pylist()), pa.string())
    try:
        text = array.cast(pa.string())
    except pa.ArrowException:
        text = pa.array(map(cell_text, array.to_pylist()), pa.string())
    return pc.utf8_trim_whitespace(text.fill_null(""))


def matches(text: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Which strings hold a match of this RE2 pattern."""
    return np.asarray(pc.match_substring_regex(text, pattern), bool)


def kind_of(cell: str) -> str:
    """What a cell looks like: "date", "number", "clock", "text", or "" for no value."""
    if cell.isdecimal():
        return "number"
    if cell.lower() in NOT_A_VALUE:
        return ""
    return next((name for name, form in _PATTERNS.items() if len(cell) < 60 and form.fullmatch(cell)), "text")


def kind_of_column(cells: Sequence[str]) -> str:
    """The kind that at least nine in ten of the values have, else "text"."""
    kinds = [kind for kind in map(kind_of, cells[:: len(cells) // 100 + 1]) if kind]
    if not kinds:
        return "text" if any(map(kind_of, cells)) else ""
    return next((kind for kind in _KINDS if kinds.count(kind) >= 0.9 * len(kinds)), "text")


def buffers(text: pa.Array) -> tuple[Ints, Bytes]:
    """The offsets and the bytes of a string array, not copied."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    return bounds, np.frombuffer(data or b"", np.uint8)


def whole_numbers(array: pa.Array) -> Longs | None:
    """The values as int64, if that loses nothing: 12 and 12.0 qualify, and 007 does not."""
    if array.null_count:
        return None
    if pa.types.is_string(array.type):
        numbers = np.empty(len(array), np.int64)
        offsets, data = buffers(array)
        offsets.flags.writeable = data.flags.writeable = False  # one signature, so one compilation
        return numbers if _plain_integers(offsets, data, numbers) else None
    if not (pa.types.is_integer(array.type) or pa.types.is_floating(array.type)):
        return None
    values = array.to_numpy()
    if values.dtype.kind == "f":
        exact = min(EXACT_BELOW, 2 ** (np.finfo(values.dtype).nmant + 1))
        if not (np.abs(values) < exact).all() or (values != np.floor(values)).any():
            return None
    elif values.dtype == np.uint64 and values.max(initial=0) >= 2**63:
        return None
    return np.asarray(values, np.int64)


@kernel
def _plain_integers(offsets: Ints, data: Bytes, numbers: Longs) -> bool:
    space, minus, point, zero = 32, 45, 46, 48
    for row in range(len(numbers)):
        start, end = np.int64(offsets[row]), np.int64(offsets[row + 1])
        while start < end and data[start] == space:
            start += 1
        if end - start > 2 and data[end - 2] == point and data[end - 1] == zero:
            end -= 2
        negative = start < end and data[start] == minus
        start += negative
        if not 0 < end - start < 20 or (data[start] == zero and (negative or end - start > 1)):
            return False
        value = np.int64(0)
        for place in range(start, end):
            digit = np.int64(data[np.uint64(place)]) - zero
            if digit < 0 or digit > 9 or value >= _LAST_TENTH:
                return False
            value = 10 * value + digit
        numbers[row] = -value if negative else value
    return True
