"""The quick way to cut a block of lines into columns."""

import numpy as np
import pyarrow as pa

from pa_engine.io.table import Batch
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel

_FEED, _SPACE, _TAB, _QUOTE, _DASH, _ZERO = b'\n \t"-0'
_NO_EDGE = tuple(b"#%`\n")


def split_columns(block: bytes, lines: range, wanted: list[int], separator: str) -> Batch | None:
    """The wanted columns, or None if a line could be empty or a comment, or has quotes other than around a cell."""
    slots = np.full(max(wanted) + 2, len(wanted))  # the last slot takes the cells that are not wanted
    slots[wanted] = range(len(wanted))
    ends, text = np.zeros((len(wanted), len(lines) + 1), np.int32), np.empty((len(wanted) + 1, len(block)), np.uint8)
    numbers = np.empty((len(wanted), len(lines)), np.int64)
    if not _split(np.frombuffer(block, np.uint8), ord(separator), slots, ends, text, numbers):
        return None
    columns = [
        pa.StringArray.from_buffers(len(lines), pa.py_buffer(bounds.copy()), pa.py_buffer(cells[: bounds[-1]].copy()))
        if values.min() < 0
        else pa.array(values.copy())
        for bounds, cells, values in zip(ends, text, numbers, strict=False)
    ]
    return Batch(columns, lines)


@kernel
def _split(data: Bytes, separator: int, slots: Longs, ends: Ints, text: Bytes, numbers: Longs) -> bool:
    """Append each cell of column c to `text[slots[c]]`, without spaces around it. The block ends with a line feed.

    `numbers` gets the cells that are plain integers, as most are in long files, and -1 for the others.
    """
    one, place, tab = np.uint64(1), np.uint64(0), _SPACE if separator == _TAB else _TAB
    divider = _TAB if separator == _SPACE else separator
    for row in range(1, ends.shape[1]):
        for slot in range(len(ends)):
            ends[slot, row], numbers[slot, row - 1] = ends[slot, row - 1], -1
        for column in range(len(data)):
            while data[place] == _SPACE or data[place] == tab:
                place += one
            byte, slot = data[place], slots[min(column, len(slots) - 1)]
            if column == 0 and (byte in _NO_EDGE or data[place + one] == _DASH == data[place + one + one]):
                return False
            start = end = np.uint64(ends[slot, row] if slot < len(ends) else 0)
            value, plain = 0, byte != _QUOTE and not (byte == _ZERO and _ZERO <= data[place + one] <= _ZERO + 9)
            if byte == _QUOTE:
                while True:
                    place += one
                    if data[place] == _FEED:
                        return False
                    if data[place] == _QUOTE:
                        place += one
                        if data[place] != _QUOTE:
                            break
                    text[slot, end], end = data[place], end + one
            else:
                while byte != separator and byte != _FEED and byte != divider:
                    text[slot, end], end, place = byte, end + one, place + one
                    value, plain = 10 * value + byte - _ZERO, plain & (np.uint8(byte - _ZERO) < 10)
                    byte = data[place]
            while end > start and text[slot, end - one] == _SPACE:
                end -= one
            byte, place = data[place], place + one
            if (column == 0 and end == start) or (byte != separator and byte != _FEED and byte != divider):
                return False
            if slot < len(ends):
                ends[slot, row], numbers[slot, row - 1] = end, value if plain and 0 < end - start < 19 else -1
            if byte == _FEED:
                break
    return True
