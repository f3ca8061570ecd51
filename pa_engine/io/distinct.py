"""Number the distinct texts in many arrays. With many names this is several times as quick as Arrow's way."""

import numpy as np
import pyarrow as pa

from pa_engine.io.table import buffers
from pa_engine.runtime.kernels import Bytes, Ints, Longs, kernel, step_kernel
from pa_engine.runtime.processor import prefetch

_AT_ONCE = 64  # look-ups that wait for memory together


def distinct(parts: list[pa.Array]) -> tuple[pa.Array, list[Ints]]:
    """The distinct strings by first appearance, and for each part the number of each of its strings."""
    ends = np.zeros(sum(map(len, parts)) + 1, np.int32)
    text = np.empty(sum(part.nbytes for part in parts) + 8, np.uint8)
    table, count, codes = np.zeros(0, np.int64), 0, []

    def number(offsets: Ints, data: Bytes, count: int) -> tuple[int, Ints]:
        codes, padded = np.empty(len(offsets) - 1, np.int32), np.append(data[offsets[0] : offsets[-1]], text[-8:])
        return _number(offsets - offsets[0], _words(padded), table, ends, _words(text), count, codes), codes

    for part in parts:
        if 2 * (count + len(part)) > len(table):
            table = np.zeros(2 << (2 * (count + len(part))).bit_length(), np.int64)
            number(ends[: count + 1], text, 0)
        offsets, data = buffers(part)
        if int(ends[count]) + int(offsets[-1] - offsets[0]) >= 2**31:
            raise MemoryError
        count, numbers = number(offsets, data, count)
        codes.append(numbers)
    kept = ends[: count + 1].copy(), text[: ends[count]].copy()
    return pa.StringArray.from_buffers(count, *map(pa.py_buffer, kept)), codes


def _words(data: Bytes) -> Longs:
    """At each place but the last seven, the eight bytes from there on as one number."""
    return np.ndarray(len(data) - 7, np.int64, data.data, strides=(1,))


@step_kernel
def _word(words: Longs, place: int, left: int) -> int:
    """A word of a string that has `left` bytes to go. What lies past its end is shifted out."""
    return int(words[np.uint64(place)]) << 8 * max(8 - left, 0)


@kernel
def _number(offsets: Ints, words: Longs, table: Longs, ends: Ints, text: Longs, count: int, codes: Ints) -> int:
    """Append the new strings to `text`. A slot of `table` has 32 bits of a string's hash, and its number plus one."""
    mask, hashes, seed = len(table) - 1, np.empty(_AT_ONCE, np.int64), np.int64(table.ctypes.data)
    for first in range(0, len(codes), _AT_ONCE):
        rows = range(first, min(first + _AT_ONCE, len(codes)))
        for row in rows:
            value, stop = seed, offsets[row + 1]  # the seed differs between runs, so that no file is made to collide
            for place in range(offsets[row], stop, 8):
                value ^= _word(words, place, stop - place)
                for _ in range(2):
                    value = (value ^ (value >> 32 & 0xFFFFFFFF)) * 0x2545F4914F6CDD1D
            hashes[row - first] = value = value ^ (value >> 32 & 0xFFFFFFFF)
            prefetch(table, int(value & mask))
        for row in rows:  # a first guess, to bring its string into the cache
            codes[row] = max((table[hashes[row - first] & mask] & 0xFFFFFFFF) - 1, 0)
            prefetch(ends, codes[row])
        for row in rows:
            prefetch(text, ends[codes[row]])
        for row in rows:
            value, start, size = hashes[row - first], offsets[row], offsets[row + 1] - offsets[row]
            slot = value & mask
            while table[slot]:
                code = (table[slot] & 0xFFFFFFFF) - 1
                if (table[slot] ^ value) >> 32 == 0 and ends[code + 1] - ends[code] == size:
                    differs = 0
                    for at in range(0, size, 8):
                        differs |= _word(text, ends[code] + at, size - at) ^ _word(words, start + at, size - at)
                    if not differs:
                        break
                slot = (slot + 1) & mask
            else:
                for place in range(0, size, 8):
                    text[np.uint64(ends[count] + place)] = words[np.uint64(start + place)]
                ends[count + 1], count = ends[count] + size, count + 1
                table[slot] = value >> 32 << 32 | count
            codes[row] = (table[slot] & 0xFFFFFFFF) - 1
    return count
