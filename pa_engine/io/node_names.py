"""From the ends' cells to codes, so that all spellings of one name become one node."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pa_engine.io.distinct import distinct
from pa_engine.io.headings import PAIRS
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import NOT_A_VALUE, buffers, matches, to_arrow, to_text, whole_numbers
from pa_engine.runtime.kernels import Ints, Mask
from pa_engine.words import counted, quoted

# What a spreadsheet would run. Apostrophes before it are included, so that escaping can be undone.
FORMULA = r"^'*[=+\-@\t\r]"
NUMBER = r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$"

_WHOLE = r"^-?\d*$"
_WORDS = ("unknown", "undefined", "missing", "deleted", "removed", "blank", "empty", "anonymous", "null", "none")
_MISSING = {form.format(word) for word in _WORDS for form in ("{}", "({})", "[{}]", "<{}>", "{} user", "{} account")}
_MISSING |= (NOT_A_VALUE - {""}) | {"-1", ".", "--", "n.a.", "n.d.", "#ref!", "#value!", "#name?", "#div/0!", "#num!"}
_MISSING |= {'"', "''", "”", "〃"}  # ditto marks
_NOBODY = {form for name in _MISSING for form in (name, name.upper(), name.title(), name.capitalize())} | {"NaN"}
_HEADINGS = {name for pair in PAIRS[:4] for word in pair for name in (word, word.title())}
_SUSPECTS = pa.array(_NOBODY | _HEADINGS | {"Total", "TOTAL", "0"})
_BUSY = 10  # edges
_WIDE_BYTE = 0xEF  # starts each full-width letter in UTF-8
_PUNCTUATION_BYTE = 0xE2  # starts the unusual and the invisible spaces

# A batch of one column: a numpy array of integers, or Arrow texts, perhaps as a dictionary.
type Cells = Any


@dataclass(frozen=True)
class Coded:
    """Columns of codes, each an index into `names`. Where `names` is None, code c is the integer c + `offset`."""

    columns: list[Ints]
    count: int
    names: pa.Array | None = None
    offset: int = 0

    def labels(self, codes: Ints) -> pd.Index[Any]:
        """The names of these codes."""
        if self.names is None:
            return pd.Index(codes.astype(np.int64) + self.offset)
        return as_labels(self.names.take(codes))

    def blank(self, codes: Ints) -> NDArray[np.bool_]:
        """Which of these codes stand for an empty cell."""
        if self.names is None or not pa.types.is_string(self.names.type):
            return np.zeros(len(codes), bool)
        return np.asarray(pc.equal(self.names, ""), bool)[codes]


class Suspect(NamedTuple):
    """Rows that may be no edges, and what they hold. That is `likely`, unless it could as well be a name."""

    cause: str
    rows: Mask
    likely: bool = True


def as_labels(names: pa.Array) -> pd.Index[Any]:
    """Names as an index: of integers if all are, else of text."""
    numbers = whole_numbers(names)
    return pd.Index(names.to_pandas() if numbers is None else numbers)


def compact(cells: pa.Array, attempt: ReadAttempt) -> Cells:
    """A batch of cells in little memory: as integers, or as texts, each once if many repeat."""
    if pa.types.is_large_string(cells.type):
        cells = cells.cast(pa.string())
    numbers = whole_numbers(cells)
    if numbers is not None:
        small = len(numbers) == 0 or (numbers.min() >= -(2**31) and numbers.max() < 2**31)
        return numbers.astype(np.int32) if small else numbers
    if pa.types.is_float32(cells.type) and (largest := pc.max(pc.abs(cells)).as_py() or 0) >= 2**24:
        raise _rounded(str(largest), attempt)
    if pa.types.is_string(cells.type) and len(cells[:1000].unique()) > 800:  # codes would save nothing
        return cells.fill_null("")
    coded = (cells if cells.type in (pa.string(), pa.float64()) else to_text(cells)).dictionary_encode(
        null_encoding="encode"
    )
    return pa.DictionaryArray.from_arrays(coded.indices, to_text(coded.dictionary), safe=False)


def encode(columns: list[list[Cells]]) -> Coded:
    """Give equal cells one code, across batches and columns. The lists are emptied, to free their memory."""
    batches = [batch for column in columns for batch in column if len(batch)]
    lengths = [sum(map(len, column)) for column in columns]
    for column in columns:
        column.clear()
    names, offset = None, 0
    if all(isinstance(batch, np.ndarray) for batch in batches):
        lowest, highest = min(int(b.min()) for b in batches), max(int(b.max()) for b in batches)
        room = min(2 * sum(lengths) + 2**20, 2**31 - 1)
        offset = 0 if lowest >= 0 and highest < room else lowest
        count = highest - offset + 1
        if count <= room:
            batches = [batch - np.int64(offset) for batch in batches] if offset else batches
        else:
            coded = pa.chunked_array([pa.array(batch, pa.int64()) for batch in batches]).dictionary_encode()
            names, batches = coded.chunk(0).dictionary, [chunk.indices.to_numpy() for chunk in coded.chunks]
    else:
        batches = [pa.array(b).dictionary_encode() if isinstance(b, np.ndarray) else b for b in batches]
        names, numbers = distinct([getattr(batch, "dictionary", batch).cast(pa.string()) for batch in batches])
        batches = [
            n.take(b.indices.to_numpy()) if hasattr(b, "indices") else n for n, b in zip(numbers, batches, strict=True)
        ]
    pa.default_memory_pool().release_unused()
    codes = np.split(np.concatenate(batches, dtype=np.int32, casting="unsafe"), np.cumsum(lengths)[:-1])
    if names is None:
        return Coded(codes, count, None, offset)
    trimmed = to_text(names) if pa.types.is_string(names.type) else names
    return Coded(codes, len(names), names) if trimmed.equals(names) else _renamed(Coded(codes, 0), trimmed)


def merge_spellings(coded: Coded, attempt: ReadAttempt, *, saved: bool) -> Coded:
    """Make one node of 12, 12.0 and 1.2e+01, of é as one character or two, and of either kind of space.

    If the file may have been `saved` by us, the apostrophe that `save` puts before a formula is removed.
    """
    names = coded.names
    if names is None or not pa.types.is_string(names.type):
        return coded
    # One look at the bytes spares most files the searches through their names.
    letters = buffers(names)[1].tobytes()
    if saved and b"'" in letters and (risky := matches(names, FORMULA)).any():
        escaped = risky & matches(names, "^'")
        if (escaped | matches(names, NUMBER))[risky].all():
            names = pc.if_else(escaped, pc.utf8_slice_codeunits(names, 1), names)
    if not letters.isascii() and (accented := matches(names, r"\xa0|[^\x00-\x{2ff}]")).any():
        composed = [
            unicodedata.normalize("NFC", name).replace("\xa0", " ") for name in names.filter(accented).to_pylist()
        ]
        names = pc.replace_with_mask(names, pa.array(accented), pa.array(composed))
    if (floats := matches(names, r"^-?((0|[1-9]\d{0,30})\.0+|\d(\.\d+)?[eE]\+\d\d)$")).any():
        spelt = names.filter(floats).to_pylist()
        plain = pa.array([_as_integer(text, attempt) for text in spelt])
        # Among names such as 2.1 and 2.2, a lone 2.0 keeps its spelling. So does 2.000, which may be two thousand.
        if matches(names.filter(~floats), r"^\d+\.\d+$").any():
            same = np.asarray(pc.is_in(plain, names)) & ~matches(pa.array(spelt), r"\.000$")
            plain = pc.if_else(same, plain, pa.array(spelt))
        names = pc.replace_with_mask(names, pa.array(floats), plain)
    return coded if names is coded.names else _renamed(coded, names)


def note_lookalikes(labels: pd.Index[Any], attempt: ReadAttempt) -> None:
    """Tell of names that differ only in case, in the width of their letters, in spaces or by a word's full stop."""
    if labels.dtype.kind == "i":
        return
    names = to_arrow(labels.array).cast(pa.string())
    letters = buffers(names)[1].tobytes()
    folded = pc.ascii_rtrim(pc.utf8_lower(pc.utf8_normalize(names, "NFKC") if _WIDE_BYTE in letters else names), ".")
    if _PUNCTUATION_BYTE in letters or (b" " in letters and (b". " in letters or b"  " in letters)):
        folded = pc.replace_substring_regex(folded, r"\.?\pZ+|\p{Cf}", "")
    kept, (codes,) = distinct([folded])
    if twins := len(names) - len(kept):
        first, second = labels[codes == np.argmax(np.bincount(codes) > 1)][:2]
        more = f" The same holds for {counted(twins - 1, 'more name')}." if twins > 1 else ""
        sentence = (
            f"{quoted(first)} and {quoted(second)} are two nodes, though they differ only in case, width, spaces "
            f"or a full stop.{more} To make them one, spell them alike in the file."
        )
        attempt.chose("Nodes", sentence, note=True)


def placeholders(
    coded: Coded, is_name: Callable[[str], Any] = bool, after_gaps: Iterable[int] = ()
) -> Iterator[Suspect]:
    """Each name that may stand for nobody, and its rows: a stray word among numbers, or a common NA, -1 or the like.

    Also the rows from where a footer or another table may start. `after_gaps` are those that follow an empty line.
    """
    names, (sources, targets) = coded.names, coded.columns[:2]
    suspects, strays, numbered, starts = {0: "-1"} if coded.offset == -1 else {}, False, True, [*after_gaps]
    if names is not None:
        names = names.cast(pa.string())
        whole = matches(names, _WHOLE)
        numbered, strays = bool(whole.mean() > 0.1), len(names) - int(whole.sum()) <= min(3, len(names) / 8)
        usual = np.asarray(pc.is_in(names, _SUSPECTS), bool)
        suspects = {int(code): names[code].as_py() for code in np.flatnonzero(usual | (~whole & strays))}
        starts += [len(sources) - 1] * bool(whole.sum() == 1 and whole[targets[-1]])  # a count in a column of names
    for code, name in suspects.items():
        if not is_name(name) or (name == "0" and (numbered or matches(names, r"^\d").sum() > 1)):
            continue
        received = targets == code
        rows = (sources == code) | received
        common = coded.count > 8 and rows.sum() >= max(3, 2 * len(rows) / coded.count)
        if name.lower() == "total":
            if len(rows) > 10 and not rows[:-5].any():  # a row of totals, with footnotes under it
                yield Suspect(f"{quoted(name)} in or above it", np.logical_or.accumulate(rows))
        elif strays and name != "-1":
            no_name = name in _NOBODY | _HEADINGS or not rows[:-1].any()  # the latter is a footer
            if no_name or rows.sum() < _BUSY or received.sum() > rows.sum() / 2:  # a busy sender is real
                yield Suspect(f"the name {quoted(name)}", rows, no_name)
        elif name in _HEADINGS:
            starts.append(int(rows.argmax()))
        elif common:
            yield Suspect(f"the name {quoted(name)}", rows)
    for row in sorted(starts) if not numbered and len(sources) > 10 else ():
        ends = np.array([sources[row], targets[row]])
        alone, labels = (np.isin(sources, ends) | np.isin(targets, ends)).sum() == 1, coded.labels(ends).astype(str)
        if row and alone and all(map(is_name, labels)):
            yield Suspect(f"{quoted(labels[0])} in or above it", np.arange(len(sources)) >= row)
            break


def _renamed(coded: Coded, names: pa.Array) -> Coded:
    """The same columns under new names, of which equal ones become one node."""
    merged = names.dictionary_encode()
    codes = merged.indices.to_numpy()
    return Coded([codes[column] for column in coded.columns], len(merged.dictionary), merged.dictionary)


def with_labels(ids: pd.Index[Any], labels: dict[str, str]) -> pd.Index[Any]:
    """Each id's label. Nodes that share a label stay apart, with their ids in brackets."""
    keys = [str(node) for node in ids.tolist()]
    texts = pd.Index([" ".join(labels.get(key, "").split()) or key for key in keys])
    shared = texts.duplicated(keep=False)
    texts = pd.Index([f"{t} ({key})" if twin else t for t, key, twin in zip(texts, keys, shared, strict=True)])
    if not texts.is_unique:
        return ids
    return texts if texts.str.endswith(".0").any() else as_labels(pa.array(texts.tolist(), pa.string()))


def _as_integer(text: str, attempt: ReadAttempt) -> str:
    number = Decimal(text)
    digits = len(number.as_tuple().digits)
    # Spreadsheets shorten numbers of 12 digits or more, and a float holds no more than 15.
    if "+" in text and (number.adjusted() >= 15 or ("E" in text and 11 <= number.adjusted() >= digits)):
        raise _rounded(text, attempt)
    return str(int(number)) if number == int(number) else text


def _rounded(text: str, attempt: ReadAttempt) -> Exception:
    return attempt.error(
        f"the id {quoted(text)} has been rounded, so different nodes may look the same. "
        "Export the ids again as text or as integers."
    )
