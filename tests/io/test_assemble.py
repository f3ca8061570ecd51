import pytest

from pa_engine.io import text
from tests.io.samples import CLEAN, answered, choice, parse, question, refusal


def log(faults, rows=1000):
    return "# log\nsource,target,time\n" + "".join(
        faults.get(line, f"{line},{line + 1},{line}") + "\n" for line in range(3, rows + 3)
    )


@pytest.mark.parametrize("block", [997, 2**20])
def test_a_few_bad_rows_are_skipped_with_their_lines(block, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", block)
    network = parse(log({5: ",9999,5", 20: "", 30: "# note", 700: "8888,,7", 701: "7777", 1001: "1,6666,NA"}))
    assert (network.edges, network.reading.skipped_rows) == (994, 4)
    assert not {"9999", "8888", "7777", "6666", ""} & set(map(str, network.labels))
    assert network.reading.notes == (
        "Left out as comments or repeated headers: line 30.",
        "Skipped 3 rows with an empty sender or recipient (lines 5, 700 and 701) "
        "and 1 row with an empty time (line 1,001).",
    )


def test_over_one_percent_is_refused_until_the_user_agrees():
    assert parse(log(dict.fromkeys(range(10, 20), "1,2,"))).reading.skipped_rows == 10
    content = log(dict.fromkeys(range(10, 21), "1,2,"))
    asked = question(content)
    assert asked.option == "skip_bad_rows"
    assert "11 rows with an empty time" in str(asked)
    assert answered(content).edges == 989


def test_a_chosen_column_that_is_empty_is_refused():
    assert answered("source,target,x\na,b,\nb,c,\n", time="x").edges == 2


def test_skipping_is_not_advised_where_no_row_would_be_left():
    assert "has nothing but 2 rows with an empty sender or recipient" in refusal("source,target,x\na,,b\nb,,c\n")


def test_the_reading_shows_what_was_read():
    network = parse(CLEAN.replace("\n", ",x\n").replace(",", ";"))
    reading = network.reading
    assert reading.columns == ("source", "target", "time", "x")
    assert reading.preview.iloc[0].tolist() == ["ann", "bob", "1580753107", "x"]
    assert [label for label, _ in reading.choices] == [
        *("Kind", "Format", "Encoding", "Separator", "Header", "Columns used", "Columns unused"),
        *("Date format", "Order", "Ties", "Rows skipped"),
    ]
    assert choice(network, "Separator") == "Semicolons."
    assert (reading.options.time, reading.options.date_format) == ("time", "epoch_s")
