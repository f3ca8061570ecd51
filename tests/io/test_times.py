from datetime import datetime, timedelta

import numpy as np
import pytest

from tests.io.samples import DATES, PAIRS, SHUFFLE, answered, assert_clean, choice, pairs, parse, refusal

EPOCH = datetime(1970, 1, 1)


def timed(times, header="time"):
    return f"source;target;{header}\n" + "".join(f"{n};{n + 1};{time}\n" for n, time in enumerate(times))


def order_of(network):
    return [int(name) for name in network.names(network.sources)]


def seconds(date):
    return int((date - EPOCH).total_seconds())


def with_offset(date, pattern):
    hours = 14 if date.day % 4 else -11
    return f"{date + timedelta(hours=hours):{pattern}}{hours:+03}00"


FORMS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%d %H:%M:%S.000",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y/%m/%d %H:%M:%S",
    "%m/%d/%Y %I:%M:%S %p",
    "%m/%d/%y %I:%M:%S%p",
    "%d/%m/%Y %H:%M:%S",
    "%d.%m.%Y, %H:%M:%S",
    "%d-%m-%y %H:%M:%S",
    "%d %b %Y %H:%M:%S",
    "%d-%b-%y %H:%M:%S",
    "%B %d, %Y at %I:%M:%S %p",
    "%A, %dth %B %Y %H:%M:%S",
    "%a %b %d %H:%M:%S %Y",
    "%a %b %d %H:%M:%S +0000 %Y",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%H:%M:%S, %d %B %Y (UTC)",
    "%d/%b/%Y:%H:%M:%S +0000",
    "%Y%m%d%H%M%S",
    "%Y%m%dT%H%M%SZ",
    "%Y-%m-%d %H:%M:%S+00",
    "%Y-%m-%d %H:%M:%S,000",
    lambda date: with_offset(date, "%Y-%m-%dT%H:%M:%S"),
    lambda date: with_offset(date, "%a, %d %b %Y %H:%M:%S ") + " (XYZ)",
    lambda date: with_offset(date, "%Y-%m-%dT%H:%M:%S") if date.month == 1 else date,
    lambda date: f"{date - timedelta(hours=8):%Y-%m-%d %I:%M:%S %p} PST",
    lambda date: f"{date + timedelta(hours=5, minutes=30):%Y-%m-%d %H:%M:%S} GMT+5:30",
    lambda date: f"{date:%b %d %Y %H:%M:%S}" if date.month == 1 else date,
    seconds,
    lambda date: seconds(date) * 10**3,
    lambda date: seconds(date) * 10**6,
    lambda date: seconds(date) * 10**9,
    lambda date: f"{seconds(date):,}",
    lambda date: f"{seconds(date):,}".replace(",", "."),
    lambda date: f"{seconds(date):.9e}",
    lambda date: f"{seconds(date)},00",
    lambda date: seconds(date) / 86_400 + 25_569,
]


@pytest.mark.parametrize("form", FORMS)
def test_a_date_form_gives_the_clean_result(form):
    write = form if callable(form) else lambda date: f"{date:{form}}"
    rows = "".join(f"{PAIRS[row][0]};{PAIRS[row][1]};{write(DATES[row])}\n" for row in SHUFFLE)
    assert_clean(parse("source;target;time\n" + rows))


@pytest.mark.parametrize(
    ("times", "first"),
    [
        (["1815-06-18", "1516-02-18", "1666-09-02"], "1516-02-18"),
        (["18 June 1815", "18 February 1516", "2 September 1666"], "1516-02-18"),
        (["18/06/1815", "18/02/1516", "02/09/1666"], "1516-02-18"),
        (["6/18/15", "2/18/65", "9/2/99"], "1965-02-18"),
        (["20200301", "20191231", "20200101"], "2019-12-31"),
        (["01032020", "31122019", "15012020"], "2019-12-31"),
        (["2020-03", "2019-12", "2020-01"], "2019-12-01"),
        (["Mar 2020", "Dec 2019", "Jan 2020"], "2019-12-01"),
        (["1/13/20 1:00 PM", "1/13/20 12:30 AM", "1/13/20 12:30 PM"], "2020-01-13T00:30"),
        ([43900, 43831, 43850], "2020-01-01"),
        ([1600000000.75, 1600000000.25, 1600000000.5], "2020-09-13T12:26:40.25"),
        ([10**18 + 3, 10**18 + 1, 10**18 + 2], "2001-09-09T01:46:40.000000001"),
        ([f"2020-01-01T00:00:00.00000000{n}" for n in (3, 1, 2)], "2020-01-01T00:00:00.000000001"),
    ],
)
def test_dates_give_the_order_and_an_axis(times, first):
    network = parse(timed(times, "date"))
    assert order_of(network) == [1, 2, 0]
    assert network.times[0] == np.datetime64(first)


@pytest.mark.parametrize(
    ("times", "values"),
    [
        ([2003, 1999, 2001], [1999, 2001, 2003]),
        ([10, 2, 9], [2, 9, 10]),
        ([400_000_000, 0, 5], [0, 5, 400_000_000]),
        (["1,5", "-0,25", "1"], [-0.25, 1, 1.5]),
        (["1.250", "980", "1.100"], [980, 1100, 1250]),
        (["1,250", "980", "1,100"], [980, 1100, 1250]),
        (["1.250,5", "980,25", "1.100"], [980.25, 1100, 1250.5]),
        (["3", "1.125", "2.5"], [1.125, 2.5, 3]),
    ],
)
def test_other_numbers_stay_numbers(times, values):
    network = parse(timed(times))
    assert order_of(network) == [1, 2, 0]
    assert network.times.tolist() == values


def test_dates_that_order_differently_both_ways_are_asked_about():
    content = timed(["01/02/2024", "02/01/2024", "03/01/2024"])
    assert order_of(answered(content)) == [1, 2, 0]
    assert order_of(answered(content, pick=1)) == [0, 1, 2]


def test_dates_that_order_alike_both_ways_are_read_with_a_note():
    network = parse(timed(["01/03/2024", "02/03/2024", "03/03/2024"]))
    assert network.times[0] == np.datetime64("2024-03-01")
    assert "`day_first=False`" in network.reading.notes[0]


def test_one_late_row_settles_day_or_month():
    network = parse(timed(["01/02/2024"] * 100_000 + ["13/01/2024"]))
    assert network.times[[0, -1]].tolist() == [datetime(2024, 1, 13), datetime(2024, 2, 1)]
    assert "day first" in choice(network, "Date format")


def test_a_short_year_in_front_is_asked_about():
    assert order_of(answered(timed(["23/12/30 10:00", "24/01/02 09:00", "24/01/15 08:00"]))) == [0, 1, 2]


@pytest.mark.parametrize("bad", ["2016-13-02", "2016-02-30", "soon", "é:", "2016-01-01 25:00", "2016-01-01 10:00 XYZ"])
def test_a_bad_date_is_named_with_its_line(bad):
    content = timed(["2016-01-01"] * 1202 + [bad], "sent")
    assert f'talk.csv, line 1,204: "{bad}" in column "sent" is not a date.' in refusal(content)
    assert answered(content).reading.skipped_rows == 1


def test_day_first_and_month_first_in_one_file_are_refused():
    assert "is not a date" in refusal(timed(["13/01/2024", "01/14/2024", "15/01/2024"]))


def test_mixed_units_are_refused():
    assert "mixes units" in refusal(timed([1_600_000_001, 1_600_000_000_000, 1_600_000_002]))


@pytest.mark.parametrize(
    "times",
    [
        [1_600_000_001, 0, 1_600_000_002],
        [1_600_000_001, -1, 1_600_000_002],
        [20200101, 99991231, 20200102],
        [20200101, 29991231, 20200102],
        [1_600_000_001, 4_102_358_400, 1_600_000_002],
        [1_600_000_001, 253_402_300_799, 1_600_000_012],
        [43831.5, 73050, 43850],
        [1950, 2099, 2020],
        ["13.01.2020", "31.12.9999", "14.01.2020"],
        ["1754-01-01", "2099-12-31", "2002-01-01"],
        *(["2020-01-01", day, "2020-01-02"] for day in ("2099-12-31", "2100-01-01", "2079-06-06 23:59:00")),
        *(["2020-01-01", day, "2020-01-02"] for day in ("9999-12-31", "0001-01-01", "1900-01-01", "1970-01-01")),
    ],
)
def test_a_date_that_stands_for_none_is_asked_about(times):
    assert order_of(answered(timed(times))) == [0, 2]
    assert answered(timed(times), pick=1).edges == 3


def test_a_history_can_start_in_1970():
    assert parse(timed(["1970-01-01", "1971-01-01", "1972-01-01"])).edges == 3


def test_a_history_can_run_into_the_future():
    years = [f"{year}-01-01" for year in range(2000, 2100)]
    assert parse(timed(years)).edges == answered(timed([*years, "2999-12-31", "9999-12-31"])).edges == 100


def test_times_of_day_alone_give_no_order():
    assert "without a date" in refusal(timed(["23:50", "00:10"]))
    assert order_of(answered(timed(["23:50", "00:10"]))) == [0, 1]


def test_a_pattern_of_days_takes_a_time_of_day():
    network = parse(timed(["02.01.2024 10:30", "02.01.2024", "02.01.2024, 9:15:20 PM"]), date_format="%d.%m.%Y")
    assert network.times.tolist() == [datetime(2024, 1, 2, *clock) for clock in ((), (10, 30), (21, 15, 20))]


def test_the_format_can_be_given():
    assert pairs(parse(timed(["2020|060", "2020|059"]), date_format="%Y|%j"))[0] == ("1", "2")
    assert not parse(timed([1_600_000_000, 1_600_000_001]), date_format="number").dated
    assert parse(timed([0, 60]), date_format="epoch_s").times[1] == np.datetime64("1970-01-01T00:01")
    assert "not a date pattern" in refusal(timed(["a1", "b2"]), date_format="%Q")
