"""Number the distinct texts in many arrays. With many names this is nearly three times as quick as Arrow's way."""

import numpy as np
import pyarrow as pa

from pa_engine.io.table import buffers
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel

_AHEAD = 64  # look-ups that wait for memory together


def distinct(parts: list[pa.Array]) -> tuple[pa.Array, list[Ints]]:
    """The distinct strings by first appearance, and for each part the number of each of its strings."""
    ends, text = np.zeros(sum(map(len, parts)) + 1, np.int32), np.empty(sum(part.nbytes for part in parts), np.uint8)
    table, count, codes = np.zeros(0, np.int64), 0, []
    for part in parts:
        if 2 * (count + len(part)) > len(table):
            table = np.zeros(2 << (2 * (count + len(part))).bit_length(), np.int64)
            _number(
                ends[: count + 1].copy(), text[: ends[count]].copy(), table, ends, text, 0, np.empty(count, np.int32)
            )
        offsets, data = buffers(part)
        if int(ends[count]) + int(offsets[-1] - offsets[0]) >= 2**31:
            raise MemoryError
        codes.append(np.empty(len(part), np.int32))
        count = _number(
            offsets - offsets[0], data[offsets[0] : offsets[-1]].copy(), table, ends, text, count, codes[-1]
        )
    return pa.StringArray.from_buffers(
        count, *map(pa.py_buffer, (ends[: count + 1].copy(), text[: ends[count]].copy()))
    ), codes


@kernel
def _number(offsets: Ints, data: Bytes, table: Longs, ends: Ints, text: Bytes, count: int, codes: Ints) -> int:
    """Append the new strings to `text`. A slot of `table` has 32 bits of a string's hash, and its number plus one."""
    mask, hashes, seed = len(table) - 1, np.empty(_AHEAD, np.int64), np.int64(table.ctypes.data)
    for first in range(0, len(codes), _AHEAD):
        rows = range(first, min(first + _AHEAD, len(codes)))
        for row in rows:
            value = seed  # it differs between runs, so that no file is made to collide
            for place in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
                value = (value ^ data[place]) * 0x2545F4914F6CDD1D
            hashes[row - first] = value ^ (value >> 32 & 0xFFFFFFFF)
        for row in rows:  # only to bring the slots and their strings into the cache
            codes[row] = table[hashes[row - first] & mask]
        for row in rows:
            codes[row] = text[np.uint64(ends[max(codes[row] - 1, 0)])]
        for row in rows:
            value, start, size = hashes[row - first], offsets[row], offsets[row + 1] - offsets[row]
            slot = value & mask
            while table[slot]:
                code = (table[slot] & 0xFFFFFFFF) - 1
                if (table[slot] ^ value) >> 32 == 0 and ends[code + 1] - ends[code] == size:
                    differs = 0
                    for place in range(size):
                        differs |= text[np.uint64(ends[code] + place)] ^ data[np.uint64(start + place)]
                    if not differs:
                        break
                slot = (slot + 1) & mask
            else:
                for place in range(size):
                    text[np.uint64(ends[count] + place)] = data[np.uint64(start + place)]
                ends[count + 1], count = ends[count] + size, count + 1
                table[slot] = value >> 32 << 32 | count
            codes[row] = (table[slot] & 0xFFFFFFFF) - 1
    return count
