"""A column of times, as UTC dates or as plain numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pa_engine.io import headings
from pa_engine.io.dates import Dates, any_dates, dates_by_pattern, iso_dates
from pa_engine.io.messages import Answer
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import NOT_A_VALUE, kind_of, matches, to_text, whole_numbers
from pa_engine.network.moments import changes
from pa_engine.runtime.kernels import Mask
from pa_engine.words import quoted

MIDNIGHT = r"[ T]00:00:00(\.0+)?Z?$"
UNTIMED = Answer("Use no times", {"time": NO_TIME})

_AS_NUMBERS = Answer("They are plain numbers, not dates", {"date_format": "number"})
_IN_ORDER = Answer("The rows are in order", {"time": NO_TIME, "order": "file"})
# Where programs start to count, and so what they write for no date.
_DAYS_ZERO = np.array(["1601-01-01", "1753-01-01", "1899-12-31", "1904-01-01", "1970-01-01"], "datetime64[D]")
_NO_HISTORY = np.array(["1000", "2200"], "datetime64[D]")
_NO_TIME_CODES = r"0|-1|-9+|9{3,}|[2-9][09]99|2100|3000|253402\d{6,}"  # the last is 9999-12-31, from 1970
_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_UNIT_NAMES = {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds", "ns": "Nanoseconds"}
_EPOCH_RANGE = (1e8, 4.2e9)  # in seconds: 1973 to 2103
_RECENT = 6e8  # 1989
_LAST_SECOND = 253_402_300_799  # of the year 9999
_EXCEL_1970, _EXCEL_9999 = 25_569, 2_958_465
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_MONTH = "(0?[1-9]|1[012])"
_COMPACT = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_SIX_DIGITS = {"%d%m%y": "day, month and year", "%m%d%y": "month, day and year", "%y%m%d": "year, month and day"}
_TELLING = 8  # so many distinct numbers do not all look like dates by chance


@dataclass(frozen=True)
class Times:
    """Each row's time, and the rows without one. `text` is there if some rows could not be read."""

    values: NDArray[Any]
    empty: Mask
    unread: Mask
    text: pa.Array | None = None

    def cell(self, rows: Mask) -> str:
        """The text in the first of these unread rows."""
        return "" if self.text is None else str(self.text[int(rows.argmax())].as_py())


def epoch_unit(values: NDArray[Any]) -> str | None:
    """The unit in which these numbers are believable times since 1970. Zero can stand for unknown."""
    positive = values > 0
    if np.count_nonzero(positive) <= len(values) / 2:
        return None
    few = len(values) / 100
    for unit, scale in _A_SECOND.items():
        low, recent, high = (bound * scale for bound in (_EPOCH_RANGE[0], _RECENT, _EPOCH_RANGE[1]))
        if np.count_nonzero(values >= high) <= few:
            strays = np.count_nonzero(positive & (values < low))
            return unit if not strays or np.count_nonzero(positive & (values < recent)) <= few else None
    return None


def compact(parts: list[pa.Array], attempt: ReadAttempt) -> NDArray[Any] | pa.Array:
    """A batch of times: as numbers or dates if this batch alone settles their form, else as text."""
    cells = parts[0]
    if len(parts) > 1:
        day = pc.replace_substring_regex(to_text(cells), MIDNIGHT, "")
        cells = pc.binary_join_element_wise(day, *map(to_text, parts[1:]), " ")
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("ms"))
    if pa.types.is_timestamp(cells.type):
        return cells.to_numpy(zero_copy_only=False)
    if pa.types.is_duration(cells.type):
        return cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
    if "%" in (attempt.options.date_format or ""):
        return to_text(cells)
    if pa.types.is_string(cells.type) and matches(cells[:100], r"^<\[").any():  # Gephi's <[1980.0]>
        cells = pc.replace_substring_regex(cells, r"^<\[([^,;]*)\]>$", r"\1")
    if (numbers := whole_numbers(cells)) is not None:
        return numbers
    if pa.types.is_floating(cells.type):
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    text = to_text(cells)
    dates = iso_dates(pc.if_else(pc.equal(text, ""), None, text))
    return text if dates is None else dates


def read_times(batches: list[Any], column: str, attempt: ReadAttempt) -> Times:
    """The times in a column's batches. The list is emptied, to free its memory."""
    filled = [batch for batch in batches if len(batch)]
    batches.clear()
    kinds = {batch.dtype.kind if isinstance(batch, np.ndarray) else "text" for batch in filled}
    if kinds == {"M"}:
        dates = np.concatenate(filled)
        attempt.chose("Date format", "ISO 8601 dates; in UTC where no offset is given.")
        return Times(_coarsest(dates), np.isnat(dates), np.zeros(len(dates), bool))
    if kinds <= {"i", "f"}:
        numbers = np.concatenate(filled)
        filled.clear()
        return _from_numbers(Times(numbers, ~np.isfinite(numbers), np.zeros(len(numbers), bool)), column, attempt)

    text = pa.concat_arrays([to_text(pa.array(b)) if isinstance(b, np.ndarray) else b for b in filled])
    empty = np.asarray(pc.binary_length(text)) <= max(map(len, NOT_A_VALUE))
    empty[empty] = pc.is_in(pc.ascii_lower(text.filter(empty)), pa.array(sorted(NOT_A_VALUE)))
    sample = text.take(np.flatnonzero(~empty)[:: len(text) // 200 + 1])
    looks = [kind_of(cell) for cell in sample.to_pylist()]
    pattern = attempt.options.date_format or ""
    if "%" in pattern:
        attempt.chose("Date format", f"Dates in the pattern {quoted(pattern)}.")
        dates = dates_by_pattern(text, pattern, attempt)
    elif looks.count("number") > len(looks) / 2 and not (pattern != "number" and _are_months(sample)):
        numbers, unread = numbers_in(pc.if_else(empty, sample[looks.index("number")], text))
        return _from_numbers(Times(numbers, empty, unread, text), column, attempt)
    elif looks.count("clock") > len(looks) / 2:
        raise attempt.ask(
            f"{quoted(column)} holds times of day without a date. Choose a column of dates with `time`.",
            _IN_ORDER,
            UNTIMED,
        )
    else:
        dates = any_dates(text, attempt)
    return Times(_coarsest(dates), empty, np.isnat(dates) & ~empty, text)


def _are_months(text: pa.Array) -> bool:
    """Whether these are all like 3.2021 or 2021.3, and would come in the wrong order as decimals."""
    forms = rf"^{_MONTH}\.(19|20)\d\d$", rf"^(19|20)\d\d\.{_MONTH}$"
    return bool(matches(text, forms[0]).all() or (matches(text, forms[1]).all() and matches(text, r"\.1\d$").any()))


def placeholders(times: NDArray[Any]) -> Iterator[tuple[str, Mask]]:
    """The days that stand for no date, and their rows: a day zero or a day to come, far from all the others."""
    first, last = np.fmin.reduce(times), np.fmax.reduce(times)
    if times.dtype.kind != "M":
        yield from _far_codes(times, first, last)
        return
    (first, last), today = np.array([first, last], "datetime64[D]"), np.datetime64("today")
    early = first < _NO_HISTORY[0] or (abs(first - _DAYS_ZERO).astype(int) <= 1).any()
    if np.isnat(first) or not (early or last > today):
        return
    each = times.astype("datetime64[D]")
    days = np.unique(each[changes(each) & ~np.isnat(each)])
    odd = (days >= _NO_HISTORY[1]) | ((days > today) & (days >= days[-3:][0]))
    odd |= early & (days <= first + np.timedelta64(1, "D"))
    if len(rest := days[~odd]):
        far = np.clip(np.ptp(rest).astype(int) // 2, 400, 3650)  # days
        odd_ends = (first, each < rest[0] - far), (last, each > rest[-1] + far)
        yield from ((str(day), rows) for day, rows in odd_ends if rows.any())


def _far_codes(times: NDArray[Any], *extremes: float) -> Iterator[tuple[str, Mask]]:
    """The like among numbers: a year 0, -99, 2099 or 9999 that lies far from the rest."""
    codes = {end: times == end for end in extremes if re.fullmatch(_NO_TIME_CODES, f"{end:.20g}")}
    if codes and len(rest := times[np.isfinite(times) & ~np.logical_or.reduce([*codes.values()])]):
        low, high = float(rest.min()), float(rest.max())
        far = 30 if 1500 <= low <= high <= 2100 else 4 * (high - low)
        yield from ((f"{end:.20g}", rows) for end, rows in codes.items() if max(low - end, end - high) > far > 8)


def numbers_in(text: pa.Array) -> tuple[NDArray[Any], Mask]:
    """Numbers with any usual mark for thousands and decimals, and which cells are none."""
    sample = text[:: len(text) // 200 + 1]
    if not matches(sample, _NUMBER).all() or matches(sample, r"^\d{1,3}(\.\d{3})?$").all():
        text = pc.replace_substring_regex(text, r"[ '\x{a0}\x{202f}]", "")
        commas, points = (text.filter(matches(text, mark)) for mark in (",", r"\."))
        if len(commas) and matches(commas, r"^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$").all():
            text = pc.replace_substring(text, ",", "")
        elif matches(points, r"^-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$").all():
            # Nobody writes the decimals 1.250 and 980 in one column, but thousands look like that.
            padded = len(points) < len(text) and matches(points, "0$").any()
            if padded or len(commas) or matches(points, r"\..*\.").any():
                text = pc.replace_substring(text, ".", "")
        text = pc.replace_substring(text, ",", ".")
    unread = np.zeros(len(text), bool)
    if (whole := whole_numbers(text)) is not None:
        return whole, unread
    with suppress(pa.ArrowInvalid):
        numbers = text.cast(pa.float64()).to_numpy()
        return numbers, ~np.isfinite(numbers)
    unread = ~matches(text, _NUMBER)
    text = pc.if_else(unread, "0", text)
    whole = whole_numbers(text)
    numbers = text.cast(pa.float64()).to_numpy() if whole is None else whole
    return numbers, unread | ~np.isfinite(numbers)


def _from_numbers(times: Times, column: str, attempt: ReadAttempt) -> Times:
    """Turn the numbers into dates if they are dates."""
    numbers, absent = times.values, times.empty | times.unread
    if absent.any():
        numbers = np.where(absent, 0 if absent.all() else numbers[np.argmin(absent)], numbers)
    if numbers.dtype.kind == "f" and np.abs(numbers).max() < 2**63 and (numbers == np.floor(numbers)).all():
        numbers = numbers.astype(np.int64)
    form = attempt.options.date_format
    if form in (None, "iso") and headings.key(column) != headings.STEP:
        if (dates := _compact_dates(numbers, attempt)) is not None:
            return replace(times, values=_coarsest(dates))
        _check_short_dates(numbers, column, attempt)
        form = _number_format(numbers, column, attempt)
    if form in (None, "iso", "number"):
        attempt.chose("Date format", "Plain numbers, not dates.", date_format="number")
        return replace(times, values=numbers)
    if form == "excel":
        attempt.chose("Date format", "Excel's day numbers.", date_format=form)
        numbers, unit = np.rint((numbers - _EXCEL_1970) * 86_400e3), "ms"
    else:
        unit = str(form).removeprefix("epoch_")
        attempt.chose("Date format", f"{_UNIT_NAMES[unit]} since 1970, in UTC.", date_format=form)
    if max(-float(numbers.min()) * 4.1, float(numbers.max())) > min(_LAST_SECOND * _A_SECOND[unit], 2**63 - 1):
        raise attempt.ask(f"some values in {quoted(column)} lie outside the years 1 to 9999.", _AS_NUMBERS)
    if numbers.dtype.kind == "f":
        finer = "ns" if unit == "ns" else "us"
        numbers, unit = np.rint(numbers * (_A_SECOND[finer] // _A_SECOND[unit])).astype(np.int64), finer
    return replace(times, values=_coarsest(numbers.view(f"datetime64[{unit}]")))


def _number_format(numbers: NDArray[Any], column: str, attempt: ReadAttempt) -> str:
    lowest, highest = float(numbers.min()), float(numbers.max())
    if lowest >= _EPOCH_RANGE[0] and highest > 100 * lowest:
        seconds = numbers / 1000.0 ** np.floor(np.log10(numbers / _EPOCH_RANGE[0]) / 3)
        if ((seconds > 6e8) & (seconds < _EPOCH_RANGE[1])).all():
            raise attempt.error(
                f"{quoted(column)} mixes units, such as seconds and milliseconds: {quoted(f'{lowest:.0f}')} and "
                f"{quoted(f'{highest:.0f}')}. Bring them to one unit."
            )
    if unit := epoch_unit(numbers):
        return f"epoch_{unit}"
    dated = headings.words(column) & {"date", "datetime", "sent", "created"} or numbers.dtype.kind == "f"
    days = dated and 20_000 < lowest < 60_000 and highest <= _EXCEL_9999
    return "excel" if days and len(np.unique(numbers[numbers >= 60_000])) <= 1 else "number"  # one may stand for none


def _compact_dates(numbers: NDArray[Any], attempt: ReadAttempt) -> Dates | None:
    """The dates, if the numbers are all of the form 20240131, 20240131235959 or 31012024."""
    if numbers.dtype.kind != "i":
        return None
    lowest, highest = str(numbers.min()), str(numbers.max())
    if len(lowest) == len(highest) in _COMPACT and "1500" <= lowest < "2101":
        pattern = _COMPACT[len(lowest)]
        dates = dates_by_pattern(to_text(pa.array(numbers)), pattern, attempt)
        if not np.isnat(dates).any():
            attempt.chose("Date format", f"Dates in the pattern {quoted(pattern)}.", date_format=pattern)
            return dates
    if len(lowest) >= 7 and len(highest) <= 8 and (np.abs(numbers % 10_000 - 2000) <= 50).all():
        digits = pc.utf8_lpad(to_text(pa.array(numbers)), 8, "0")
        if matches(digits, r"^((0[1-9]|1[012])[0-3][0-9]|[0-3][0-9](0[1-9]|1[012]))").all():
            dates = any_dates(pc.replace_substring_regex(digits, r"^(..)(..)", r"\1/\2/"), attempt)
            return None if np.isnat(dates).any() else dates
    return None


def _check_short_dates(numbers: NDArray[Any], column: str, attempt: ReadAttempt) -> None:
    """Ask about numbers such as 310124 or 31.01, which as dates would come in another order."""
    sample = numbers[:: len(numbers) // 200 + 1]
    rising = (np.diff(sample) >= 0).all()  # as in a network that we saved
    if rising or len(np.unique(sample)) < _TELLING or sample.min() < 1 or sample.max() >= 10**6:
        return
    text, days = to_text(pa.array(sample)), r"([1-9]|[12]\d|3[01])"
    if matches(text, rf"^({days}\.(0[1-9]|1[12]?)|{_MONTH}\.([0-2]\d?|31?))$").all():
        problem = f"{quoted(column)} holds days without a year, such as {quoted(text[0].as_py())}."
        raise attempt.ask(f"{problem} Add the year, or say what they are.", _IN_ORDER, _AS_NUMBERS, UNTIMED)
    if not matches(text, r"^\d{3,6}$").all() or np.ptp(sample) < 100:  # a narrow range fits a pattern by chance
        return
    readings = {pattern: dates_by_pattern(text, pattern, attempt) for pattern in _SIX_DIGITS}
    spans = {pattern: np.ptp(dates) for pattern, dates in readings.items() if not np.isnat(dates).any()}
    if any((np.argsort(readings[each], stable=True) != np.argsort(sample, stable=True)).any() for each in spans):
        answers = (
            Answer(f"They are {_SIX_DIGITS[p]}", {"date_format": p}) for p in sorted(spans, key=spans.__getitem__)
        )
        problem = f"numbers such as {quoted(text[0].as_py())} in {quoted(column)} may be dates, in another order."
        raise attempt.ask(problem, *answers, _AS_NUMBERS)


def _coarsest(dates: Dates) -> Dates:
    """The dates in the coarsest unit that holds them, so that every format gives the same type."""
    ticks, scale = dates.view(np.int64), _A_SECOND[np.datetime_data(dates.dtype)[0]]
    for unit, size in _A_SECOND.items():
        if size == scale:
            break
        if all(((ticks[:end] % (scale // size) == 0) | np.isnat(dates[:end])).all() for end in (100, None)):
            return dates.astype(f"datetime64[{unit}]")
    return dates
