"""Dates in text. A file has few distinct days and times of day, so each is parsed once."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import buffers, matches
from pa_engine.words import quoted

Dates = NDArray[np.datetime64]

_FIRST = {first: Answer(f"The {'day' if first else 'month'} is first", {"day_first": first}) for first in (True, False)}
_CLEAR_DAYS = [
    "%Y %m %d",
    *(f"{day} {year}" for year in ("%Y", "%y") for day in ("%d %b", "%b %d")),
    *("%Y %b %d", "%Y %m", "%m %Y", "%b %Y", "%Y", "%Y%m%dt%H%M%S", "%Y%m%dt%H%M%Sz"),
]
_UNCLEAR_DAYS = {True: ["%d %m %Y", "%d %m %y"], False: ["%m %d %Y", "%m %d %y"]}
_CLOCKS = [
    f"%Y-%m-%d {hour}{seconds}{half}{zone}"
    for zone in ("", "%z")
    for hour, half in (("%H:%M", ""), ("%I:%M", "%p"))
    for seconds in (":%S", "", ":%S.%f")
]
# The zones of mail dates (RFC 5322), and the European ones that have a single meaning.
_ZONES = {"UTC": 0, "GMT": 0, "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONES |= {"PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_DAY_TIDYING = {
    r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(at|of)\b|t$": " ",
    r"(\d)(st|nd|rd|th)\b": r"\1",
    r"\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)\b": r"\1",
    r"[-/.,_\s\x{a0}]+": " ",
}
_CLOCK_TIDYING = {
    r"\(.*\)|\[.*\]|[\s\x{a0}\x{202f}]": "",
    r"([AP])\.M\.?": r"\1M",
    ",": ".",
    r"(\.\d{6})\d+": r"\1",
    r"(GMT|UTC)([-+])": r"\2",
    r"([-+])(\d)(:\d\d)?$": r"\10\2\3",
    r"([-+]\d\d)$": r"\1:00",
    r"([-+]\d\d:?\d\d)[A-Z]+$": r"\1",
}
# Forms that do not end with the time of day: ctime's and Twitter's, Wikipedia's, and web servers'.
_REORDERING = {
    r"^(.*) (\d\d?:\d\d.*) (\d{4})$": r"\1 \3 \2",
    r"^(\d\d?:\d\d[\d:]*(?: ?[AaPp][Mm])?),? (.*\d{4})(.*)$": r"\2 \1\3",
    r"^\[?(\d\d/[A-Za-z]{3}/\d{4}):([^\]]*)\]?$": r"\1 \2",
}


def iso_dates(text: pa.Array) -> Dates | None:
    """The dates, if all are in ISO 8601 and either all or none have an offset."""
    for unit in ("us", "ns"):
        for zone in (None, "UTC"):
            with suppress(pa.ArrowInvalid):
                text[:20].cast(pa.timestamp(unit, zone))  # failing on a few is much quicker than on all
                return np.asarray(text.cast(pa.timestamp(unit, zone)).to_numpy(zero_copy_only=False))
    return None


def dates_by_pattern(text: pa.Array, pattern: str, attempt: ReadAttempt) -> Dates:
    """The dates under a `strptime` pattern; NaT where it does not fit. A time of day may follow a pattern of days."""
    if re.fullmatch("(%[dmy]){3}", pattern):  # a spreadsheet drops leading zeros
        text = pc.utf8_lpad(text, 6, "0")
    days, since_midnight = text.dictionary_encode(), np.zeros(1, "timedelta64[us]")
    if not re.search("%[HIMTRXc]|:", pattern):
        days, since_midnight = _days_and_clocks(text)
    try:
        dates = _parsed(_tidied(days.dictionary, {r"(\d)(,| at|T) *$": r"\1"}), [pattern])
    except (ValueError, re.error) as error:
        raise attempt.error(f"{quoted(pattern)} is not a date pattern. One is %d.%m.%Y %H:%M.") from error
    return np.asarray(dates[days.indices.to_numpy()] + since_midnight)


def any_dates(text: pa.Array, attempt: ReadAttempt) -> Dates:
    """The dates in any usual form, NaT for the rest. Asks if day-first and month-first give different orders."""
    for form, replacement in _REORDERING.items():
        if matches(text[:: len(text) // 200 + 1], form).any():
            text = pc.replace_substring_regex(text, form, replacement)
    days, since_midnight = _days_and_clocks(text)
    day_of, tidy = days.indices.to_numpy(), _tidied(pc.utf8_lower(days.dictionary), _DAY_TIDYING)
    clear = _parsed(tidy, _CLEAR_DAYS, unless=r"^\d\d? \d\d? \d+$")
    unclear = {first: _parsed(tidy, patterns, known=clear) for first, patterns in _UNCLEAR_DAYS.items()}
    if all(np.array_equal(clear, days, equal_nan=True) for days in unclear.values()):
        attempt.chose("Date format", "Dates that read only one way.")
        return np.asarray(clear[day_of] + since_midnight)

    day_first = attempt.options.day_first
    if day_first is None:
        unread = {first: np.isnat(days).sum() for first, days in unclear.items()}
        day_first = bool(unread[True] < unread[False])
        if unread[True] == unread[False]:
            readings = {first: days[day_of] + since_midnight for first, days in unclear.items()}
            day_first = _either_way(readings, text, attempt)
        _check_year_last(tidy, day_of, unclear[day_first], text, attempt)
    attempt.chose("Date format", f"Dates with the {'day' if day_first else 'month'} first.", day_first=day_first)
    return np.asarray(unclear[day_first][day_of] + since_midnight)


def _either_way(readings: dict[bool, Dates], text: pa.Array, attempt: ReadAttempt) -> bool:
    """Whether the day comes first in dates that read both ways. Asks if the order depends on it."""
    one, other = readings[True].view(np.int64), readings[False].view(np.int64)
    if (one == other).all():
        return True
    example = quoted(text[int(np.argmax(one != other))].as_py())
    read = ~np.isnat(readings[True]) & ~np.isnat(readings[False])
    day_first = "." in example[:7] or not read.any() or bool(np.ptp(one[read]) < np.ptp(other[read]))
    if not np.array_equal(np.argsort(one, kind="stable"), np.argsort(other, kind="stable")):
        raise attempt.ask(
            f"dates such as {example} read both day-first and month-first, and the order of the edges depends on it.",
            *(_FIRST[first] for first in (day_first, not day_first)),
        )
    attempt.notes.append(
        f"Dates such as {example} read both ways, in the same order. They are shown with the "
        f"{'day' if day_first else 'month'} first; `day_first={not day_first}` changes that."
    )
    return day_first


def _check_year_last(tidy: pa.Array, day_of: Any, days: Dates, text: pa.Array, attempt: ReadAttempt) -> None:
    """Ask about dates such as 24-01-31 if the rows are in order only with the year first."""
    if not matches(tidy, r"^(\d\d \d\d \d\d)?$").all():
        return
    year_first = _parsed(tidy, ["%y %m %d"])
    if np.isnat(year_first).sum() > np.isnat(days).sum():
        return
    changes = [np.diff(dates[day_of].view(np.int64)) for dates in (year_first, days)]
    in_order = [bool((steps >= 0).all() or (steps <= 0).all()) for steps in changes]
    spans = [np.ptp(dates[~np.isnat(dates)].view(np.int64)) for dates in (year_first, days)]
    if not in_order[1] and (in_order[0] or spans[0] < spans[1]):
        example = text[int(np.argmin(np.isnat(year_first[day_of])))].as_py()
        raise attempt.ask(
            f"dates such as {quoted(example)} may start or end with the year.",
            Answer("The year is first", {"date_format": example[2].join(("%y", "%m", "%d"))}),
            *_FIRST.values(),
        )


def _days_and_clocks(text: pa.Array) -> tuple[pa.DictionaryArray, NDArray[np.timedelta64]]:
    """Split "31 Jan 2020 9:05" into its day and its time of day, which starts at the hour before the first colon."""
    offsets, data = buffers(text)
    colon = pc.find_substring(text, ":").to_numpy()
    tens, units = (data.take(offsets[:-1] + colon - back, mode="clip") - ord("0") < 10 for back in (2, 1))
    hour = np.where(units, 1 + (tens & (colon > 1)), 0)
    bounds = np.repeat(offsets, 2)[:-1]
    bounds[1::2] = np.where(colon > 0, offsets[:-1] + colon - hour, offsets[1:])
    halves = pa.StringArray.from_buffers(2 * len(text), pa.py_buffer(bounds), pa.py_buffer(data))
    days, clocks = (halves.take(np.arange(half, len(halves), 2)).dictionary_encode() for half in (0, 1))
    return days, _since_midnight(clocks.dictionary)[clocks.indices.to_numpy()]


def _since_midnight(clocks: pa.Array) -> NDArray[np.timedelta64]:
    """Each time of day as a span from midnight UTC."""
    clocks = _tidied(pc.utf8_upper(clocks), _CLOCK_TIDYING)
    if matches(clocks, "[TC]$").any():
        zones = {f"(\\d|[AP]M){zone}$": f"\\1{hours:+03}00" for zone, hours in _ZONES.items()}
        clocks = _tidied(clocks, zones)
    stamps = pc.binary_join_element_wise("2000-01-01", pc.if_else(pc.equal(clocks, ""), "0:00", clocks), " ")
    return _parsed(stamps, _CLOCKS) - np.datetime64("2000-01-01", "us")


def _tidied(text: pa.Array, replacements: dict[str, str]) -> pa.Array:
    for pattern, replacement in replacements.items():
        if matches(text, pattern).any():
            text = pc.replace_substring_regex(text, pattern, replacement)
    return pc.utf8_trim_whitespace(text)


def _parsed(text: pa.Array, patterns: list[str], known: Dates | None = None, unless: str = "^$") -> Dates:
    """Parse each value by the first pattern that fits, except those already `known` or that match `unless`."""
    dates = np.full(len(text), "NaT", "datetime64[us]") if known is None else known.copy()
    wanted, values = matches(text, r"\d") & ~matches(text, unless), text.to_numpy(zero_copy_only=False)
    if len(values) > 1000:  # a pattern that fails is slow, so those that fit the first values go first
        patterns = sorted(patterns, key=lambda pattern: np.isnat(_parsed(text[:5], [pattern])).all())
    for pattern in patterns:
        left = np.flatnonzero(wanted & np.isnat(dates))
        if len(left) == 0:
            break
        found = pd.to_datetime(values[left], format=pattern, errors="coerce", utc=True, cache=False)
        found = found.tz_localize(None)
        if "%y" in pattern:  # strptime takes 65 for 2065
            found = found.where(~(found.year > pd.Timestamp.now().year + 10), found - pd.DateOffset(years=100))
        dates[left] = found.to_numpy("datetime64[us]")
    return dates
