"""Quick ways to cut a block of lines into columns. Each returns None for a block that is not of its form."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pa_engine.io.table import LAST_TENTH, Batch
from pa_engine.runtime.kernels import Bytes, Longs, kernel


def integer_columns(block: bytes, lines: range, wanted: list[int], separator: str) -> Batch | None:
    """The wanted columns, if they hold nothing but plain integers. Long files mostly do."""
    slots = np.full(max(wanted) + 1, -1)
    slots[wanted] = range(len(wanted))
    numbers = np.empty((len(wanted), len(lines)), np.int64)
    if b'"' in block or not _integers(np.frombuffer(block, np.uint8), ord(separator), slots, numbers):
        return None
    return Batch([pa.concat_arrays([pa.array(column)]) for column in numbers], lines)  # each its own memory


def regular_columns(block: bytes, lines: range, wanted: list[int], separator: str) -> Batch | None:
    """The wanted columns, if every line is one row of one width, and quotes stand only around cells."""
    spaced, code = separator == " ", f"\\x{ord(separator):02x}"
    if spaced and b"\t" in block:
        return None
    if b'"' in block and not has_match(block, f'^(?:(?:"(?:[^"\\n]|"")*"|[^"{code}\\n]*)[{code}\\n])*$'):
        return None
    fields = [f"f{column}" for column in (range(max(wanted) + 1) if spaced else wanted)]
    reading = {"use_threads": False, "block_size": len(block) + 1, "autogenerate_column_names": True}
    types = dict.fromkeys(fields, pa.string())
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(**reading),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types, include_columns=fields),
        )
    except (pa.ArrowInvalid, pa.ArrowKeyError):
        return None
    # An empty cell can be a second space, or belong to an empty row.
    if len(table) != len(lines) or any(_has_empty(table[f]) for f in (fields if spaced else fields[:1])):
        return None
    return Batch([table[f"f{column}"].chunk(0) for column in wanted], lines)


def has_match(block: bytes, pattern: str) -> bool:
    """Whether the block holds a match of this RE2 pattern."""
    return bool(pc.match_substring_regex(pa.scalar(block, pa.string()), pattern).as_py())


def _has_empty(column: pa.Array) -> bool:
    return bool(pc.min(pc.binary_length(pc.ascii_ltrim_whitespace(column))).as_py() == 0)


@kernel
def _integers(data: Bytes, separator: int, slots: Longs, numbers: Longs) -> bool:
    """Put column c in `numbers[slots[c]]`, unless that is -1. The block ends with a line feed."""
    feed, space, tab, zero, one = 10, 32, 9, 48, np.uint64(1)
    spaced, place = separator == space, np.uint64(0)
    for row in range(numbers.shape[1]):
        for column in range(len(slots)):
            if column:
                if data[place] != separator and not (spaced and data[place] == tab):
                    return False
                place += one
            while data[place] == space or (spaced and data[place] == tab):
                place += one
            start, value = place, np.int64(0)
            while zero <= data[place] <= zero + 9:
                if value >= LAST_TENTH:
                    return False
                value = 10 * value + (np.int64(data[place]) - zero)
                place += one
            if slots[column] >= 0:
                if place == start or (data[start] == zero and place > start + one):
                    return False
                numbers[slots[column], row] = value
            elif column or place == start:
                if column == 0:  # it could be a comment
                    return False
                while data[place] != separator and data[place] != feed and not (spaced and data[place] == tab):
                    place += one
        if data[place] != feed and data[place] != separator and not (spaced and data[place] == tab):
            return False
        while data[place] != feed:
            place += one
        place += one
    return True
