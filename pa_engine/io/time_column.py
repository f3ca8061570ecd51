"""Which columns hold the time."""

import re
from itertools import takewhile

from pa_engine.io import headings
from pa_engine.io.column import Column
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import ReadAttempt
from pa_engine.words import listed, quoted

AFTER_CLOCK = r"[ap]m|[-+]\d\d:?\d\d|utc|gmt|z|[ecmp][sd]t|ces?t"


def find_time(free: list[Column], ends: tuple[Column, Column], named: bool, attempt: ReadAttempt) -> Column | None:
    """The column of times: by its name, else one of dates, else (if the ends were not `named`) by its numbers."""
    filled = [column for column in free if column.kind and column.key not in headings.WEIGHTS]
    exact = [column for column in filled if column.key in headings.TIMES]
    worded = [column for column in filled if headings.words(column.title or "") & headings.TIME_WORDS]
    numbers = [] if named else [c for c in filled if c.kind == "number" and not headings.is_id(c.title)]
    nameless = [c for c in numbers if c.number > ends[1].number and not re.search("[a-z]{2}", c.key)]
    found = (
        [column for column in exact if column.kind == "date" or column.epoch]
        or [column for column in exact if column.kind != "clock" and column.key not in ("t", "year")]
        or [column for column in worded if column.kind == "date" or column.epoch]
        or [column for column in filled if column.key == headings.STEP and column.kind == "number"]
        or [column for column in exact if column.kind == "number"]
        or [column for column in filled if column.kind == "date"]
        or [column for column in worded if column.years]
        or [column for column in numbers if column.epoch and not any(map(column.overlap, ends))]
        or [c for c in nameless if c.whole and c.rising > 0.9 and c.distinct > 0.5 and len(c.cells) > 2]
        or [column for column in exact if column.key != "t"]
    )
    # Of a day and a full time under equally good names, the finer one gives the order.
    finer = [column for column in found if column.epoch or column.has_clock]
    found = finer if len(finer) == 1 and all(column in exact for column in found) else found
    doubtful = [c for c in nameless if c.years or (abs(c.rising - 0.5) > 0.4 and len(set(c.cells)) >= 10)]
    if len(found) > 1 or (doubtful and not found):
        cause = "several columns could be the time" if found else "a column could be a time or a weight"
        raise attempt.ask(
            "time",
            [*(column.name for column in found or doubtful), NO_TIME],
            f"{cause}: {listed([quoted(column.name) for column in found or doubtful])}. "
            f"Choose with --time, by name or number, or use --time {NO_TIME}.",
        )
    if found and found[0].title and found[0] not in exact + worded and found[0].key != headings.STEP:
        attempt.notes.append(f"{quoted(found[0].name)} is taken for the time of each edge.")
    for column in [] if found else filled:
        if column in worded or column.epoch or column.key in headings.PERIODS:
            attempt.notes.append(f"If {quoted(column.name)} says when each edge came, choose it with --time.")
    return found[0] if found else None


def time_parts(time: Column, free: list[Column]) -> list[Column]:
    """The time's column, and those that complete it: month and day, time of day, AM or PM, and zone."""
    parts, by_key = [time], {column.key: column for column in free if column.kind}
    if time.key == "year":
        parts += [by_key[key] for key in takewhile(by_key.__contains__, ("month", "day"))]
    if len(parts) < 3 and (time.kind != "date" or time.has_clock):
        return parts
    clocks = [c for c in free if c.kind == "clock" and "duration" not in c.key]
    clocks = [c for c in clocks if c.key in {*headings.TIMES, "hour"} or c.number == parts[-1].number + 1]
    parts += clocks[:1]
    for column in free if clocks else ():
        if column.number == parts[-1].number + 1 and column.all_match(AFTER_CLOCK):
            parts.append(column)
    return parts
