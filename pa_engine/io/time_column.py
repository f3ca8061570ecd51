"""Which columns hold the time."""

import re
from itertools import takewhile

import numpy as np

from pa_engine.io import headings
from pa_engine.io.column import Column
from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, kind_of
from pa_engine.io.times import UNTIMED
from pa_engine.words import listed, quoted

AFTER_CLOCK = r"[ap]m|[-+]\d\d:?\d\d|utc|gmt|z|[ecmp][sd]t|ces?t"


def time_candidates(free: list[Column], ends: tuple[Column, Column]) -> list[Column | None]:
    """What the time could be, likeliest first; None stands for no time. More than one candidate is a doubt."""
    filled = [column for column in free if column.kind and column.key not in headings.WEIGHTS]
    exact = [column for column in filled if column.key in headings.TIMES]
    worded = [column for column in filled if headings.words(column.title or "") & headings.TIME_WORDS]
    numbers = [c for c in filled if c.kind == "number" and not headings.is_id(c.title) and len(c.names) > 1]
    numbers = [c for c in numbers if not (c.title and headings.is_index(c.title)) and (c.title != "" or c.number)]
    nameless = [column for column in numbers if not re.search("[a-z]{2}", column.key)]
    counting = [c for c in nameless if c.whole and c.rising > 0.9 and c.distinct > 0.5 and len(c.cells) > 2]
    found = (
        [column for column in exact if column.kind == "date" or column.epoch]
        or [column for column in exact if column.kind != "clock" and column.key not in ("t", "year")]
        or [column for column in worded if column.kind == "date" or column.epoch]
        or [column for column in filled if column.key == headings.STEP and column.kind == "number"]
        or [column for column in exact if column.kind == "number"]
        or [column for column in filled if column.kind == "date"]
        or [column for column in worded if column.years]
        or [column for column in nameless if column.epoch and not any(map(column.overlap, ends))]
        or [column for column in counting if column.number > ends[1].number]
        or [column for column in numbers if column.key == "month" and column.rising == 1]
        or [column for column in exact if column.key != "t"]
    )
    # Of a day and a full time under equally good names, the finer one gives the order.
    finer = [column for column in found if column.epoch or column.has_clock]
    found = finer if len(finer) == 1 and all(column in exact for column in found) else found
    if found:
        return [*found, None] if len(found) > 1 else [*found]
    steady = [c for c in numbers if len(c.cells) >= 10 and (c.rising > 0.9 or (c.climbs and c.distinct > 0.9))]
    steady = [c for c in steady if c.number or set(np.abs(np.diff(c.values))) != {1}]  # else the rows' numbers
    likely = [c for c in numbers if c in worded + steady or c.key in headings.PERIODS or c.epoch or c.years]
    likely += [column for column in filled if "date" in map(kind_of, column.cells[:20])]
    likely += [c for c in free if not c.kind and c.key in headings.TIMES and len(c.cells) > SAMPLE_ROWS / 2]  # so far
    return [*likely, None, *(c for c in numbers if c not in likely and c.climbs and len(c.names) >= 10)]


def find_time(free: list[Column], ends: tuple[Column, Column], attempt: ReadAttempt) -> Column | None:
    """The column of times: by its name, else one of dates, else by its numbers."""
    time, *others = time_candidates(free, ends)
    if others:
        names = listed([quoted(column.name) for column in (time, *others) if column])
        answers = (
            Answer(f"The time is {quoted(c.name)}", {"time": c.option}) if c else UNTIMED for c in (time, *others)
        )
        raise attempt.ask(f"{names} could say when each edge came.", *answers)
    if time and time.title and not {time.key, *headings.words(time.title)} & {*headings.TIME_WORDS, "t", headings.STEP}:
        attempt.notes.append(f"{quoted(time.name)} is taken for the time of each edge.")
    return time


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
