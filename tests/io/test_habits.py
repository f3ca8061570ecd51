"""A random history, written with several habits at once: the reader reads it right or asks."""

import csv
import gzip
import io
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pytest

from pa_engine.io.messages import NeedsChoice
from tests.io.samples import pairs, parse

UNKNOWN_WORDS = [("mentor", "pupil", "moment"), ("lähettäjä", "saaja", "aika"), ("qui", "à qui", "quand")]
START = datetime(2021, 3, 14, 9)


@dataclass
class Sheet:
    """A table on its way to a file. `edges` is the right reading."""

    chance: random.Random
    edges: list
    rows: list
    header: list | None
    timed: bool = True
    above: list = field(default_factory=list)
    below: list = field(default_factory=list)
    separator: str = ","
    packed: bool = False

    def insert_column(self, place, title, value):
        for number, row in enumerate(self.rows):
            row.insert(place, value(number))
        self.header.insert(place, title)

    def written(self):
        file = io.StringIO()
        rows = [*self.above, *[self.header] * bool(self.header), *self.rows, *self.below]
        csv.writer(file, delimiter=self.separator).writerows(rows)
        return gzip.compress(file.getvalue().encode()) if self.packed else file.getvalue()


def history(chance):
    name = chance.choice([str, lambda node: str(1000 + 37 * node), "user{}".format, lambda n: "ab"[n % 2] * (n + 2)])
    time = chance.choice(
        [
            lambda step: f"{START + timedelta(hours=7 * step)}",
            lambda step: f"{START + timedelta(hours=17 * step):%d.%m.%Y %H:%M}",
            lambda step: 1_600_000_000 + 977 * step,
            lambda step: step + 1,
        ]
    )
    ends, nodes = [0, 1, 1, 2, 2, 0], 3
    for _ in range(chance.choice([30, 60, 150])):
        pair = [chance.choice(ends), chance.choice(ends)]
        if chance.random() < 0.4:
            pair[chance.randrange(2)], nodes = nodes, nodes + 1
        ends += pair
    edges = [(name(source), name(target)) for source, target in zip(ends[::2], ends[1::2], strict=True)]
    header = chance.choice([("source", "target", "time"), *UNKNOWN_WORDS])
    return Sheet(chance, edges, [[*edge, time(step)] for step, edge in enumerate(edges)], list(header))


def nobody(sheet):
    missing = sheet.chance.choice(["NA", "-1", "[deleted]"])
    for row in sheet.rows[::3]:
        sheet.rows.insert(sheet.rows.index(row) + 1, [row[0], missing, row[2]])


def lists(sheet):
    for place in range(len(sheet.edges) - 1, 0, -4):
        other = next(target for _, target in sheet.edges if target != sheet.edges[place][1])
        sheet.rows[place][1] += f", {other}"
        sheet.edges.insert(place + 1, (sheet.edges[place][0], other))


def no_date(sheet):
    if "-" in str(sheet.rows[0][2]):
        sheet.rows.insert(9, [*sheet.edges[0], sheet.chance.choice(["9999-12-31 00:00:00", "0001-01-01 00:00:00"])])


def no_times(sheet):
    sheet.timed, sheet.header, sheet.rows = False, sheet.header[:2], [row[:2] for row in sheet.rows]


def recipient_first(sheet):
    for row in (sheet.header, *sheet.rows):
        row[:2] = row[1::-1]


def time_first(sheet):
    for row in (sheet.header, *sheet.rows) if sheet.timed else ():
        row.insert(0, row.pop())


def ratings(sheet):
    sheet.insert_column(len(sheet.header), "stars", lambda _: sheet.chance.randint(1, 5))


def channel(sheet):
    sheet.insert_column(sheet.chance.randrange(4), "kanal", lambda _: sheet.chance.choice(["web", "app"]))


def row_numbers(sheet):
    sheet.insert_column(0, sheet.chance.choice(["", "id", "lfd"]), lambda number: number + 1)


def newest_first(sheet):
    if sheet.timed:
        sheet.rows.reverse()


def totals(sheet):
    sheet.below.append(["Total", *[""] * (len(sheet.header) - 2), len(sheet.rows)])


def title(sheet):
    sheet.above += sheet.chance.choice([[["Messages"], []], [["Export", "Stand: 2 April"]], [["# made by hand"]]])


def no_header(sheet):
    sheet.header = None


def other_separator(sheet):
    sheet.separator = sheet.chance.choice(";\t|")


def packed(sheet):
    sheet.packed = True


# In the order in which they can be applied.
HABITS = [lists, nobody, no_date, no_times, recipient_first, time_first, ratings, channel, row_numbers]
HABITS += [newest_first, totals, title, no_header, other_separator, packed]
# Nothing in such a file could tell the reader that the recipient comes first, that a title is no header, or that
# a row once had no date.
HOPELESS = [{no_date, no_times}, {recipient_first, no_header}, {title, no_header}]


def readings(content, questions=0, **options):
    """Every network that the content gives, by any answers, with the number of questions on the way."""
    try:
        yield parse(content, kind="directed", **options), questions
        return
    except NeedsChoice as question:
        answers = question.answers
    for answer in answers:
        assert not answer.options.items() <= options.items(), "The answer has been given already."
        if questions < 3:
            yield from readings(content, questions + 1, **options | answer.options)


def is_right(network, sheet):
    if sheet.timed:
        return network.order == "time" and pairs(network) == sheet.edges
    return network.order == "unknown" and sorted(pairs(network)) == sorted(sheet.edges)


@pytest.mark.parametrize("seed", range(120))
def test_habits_give_the_right_reading_or_a_question_that_leads_to_it(seed):
    chance = random.Random(seed)
    sheet, habits = history(chance), HOPELESS[0]
    while any(pair <= habits for pair in HOPELESS):
        habits = set(chance.sample(HABITS, chance.choice([2, 3])))
    for habit in filter(habits.__contains__, HABITS):
        habit(sheet)
    # Without a question there is just one reading, which must then be the right one.
    assert any(is_right(network, sheet) for network, _ in readings(sheet.written())), sheet.written()[:300]
