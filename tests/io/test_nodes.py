import csv
import io

import pytest

from tests.io.samples import answered, lines, pairs, parse, question, refusal


@pytest.mark.parametrize(
    "ids",
    [
        [0, -1, 5],
        [1, 10**12, 3],
        [1234567890123456789, 1234567890123456788, 1234567890123456787],
        [-(2**63) + 9, 2**63 - 9, 0],
        [2**63, 2**63 + 1, 2**64 + 1],
        [10**15, 10**15 + 2, 10**15 + 1],
    ],
)
def test_ids_are_exact_and_bring_no_other_nodes(ids):
    rows = list(zip(ids, ids[1:] + ids[:1], strict=True))
    network = parse("source,target\n" + lines(rows))
    assert network.nodes == 3
    assert pairs(network) == [(str(source), str(target)) for source, target in rows]


@pytest.mark.parametrize("separator", ",\t;")
def test_names_are_shown_as_typed(separator):
    names = ["Ann Lee", "Lee, Ann", "C#", "#1", "50%", "Zoë", "Ζωή", "李", "NA", "null", "None", "nan", "007", "7"]
    names += ["0x7", "+7", "7e0", "1.10", "1.1", 'say "hi"', "ann lee", "true", "2020-01-01"]
    rows = list(zip(names, names[1:] + names[:1], strict=True))
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("source", "target"), *rows])
    network = parse(file.getvalue())
    assert pairs(network) == rows
    assert network.reading.skipped_rows == 0


@pytest.mark.parametrize(
    "spelling", ["100000.0", " 100000 ", "100000.00", "1e+05", "1.000000000000000000e+05", "\xa0100000"]
)
@pytest.mark.parametrize("other", ["7", "ann"])
def test_spellings_of_one_number_are_one_node(spelling, other):
    network = parse(f"source,target\n100000,{other}\n{other},{spelling}\n")
    assert pairs(network) == [("100000", other), (other, "100000")]


def test_an_accent_is_the_same_however_it_is_stored():
    assert parse("source,target\nZo\u00eb,ann lee\nann\xa0lee,Zoe\u0308\n").nodes == 2


@pytest.mark.parametrize("mark", ".,")
def test_ids_with_marks_for_thousands_stay_apart(mark):
    ids = ["1", "3", f"1{mark}000", f"1{mark}003"]
    assert parse("source;target\n" + lines(zip(ids, ids[1:] + ids[:1], strict=True), ";")).nodes == 4


def test_many_distinct_names_are_trimmed_too():
    assert parse("source,target\n" + "".join(f"n{n}\xa0,n{(n + 1) % 1500}\n" for n in range(1500))).nodes == 1500


@pytest.mark.parametrize("rounded", ["1.23457E+18", "1.23457E+11", "1.2345678901234568e+18"])
def test_rounded_ids_are_refused(rounded):
    assert "has been rounded" in refusal(f"source,target\n{rounded},5\n")


def test_numbers_and_names_in_different_blocks_meet():
    network = parse("source,target\n" + "7,12\n" * 300_000 + "007,7\nann,12.0\n")
    assert network.labels.tolist() == ["7", "12", "007", "ann"]


@pytest.mark.parametrize(("name", "rows"), [("n.d.", 1), ("-1", 5), ("[deleted]", 5)])
def test_a_name_that_may_stand_for_nobody_is_asked_about(name, rows):
    content = lines([(n, n + 1) for n in range(20)] + [(3, name)] * rows)
    assert (answered(content).nodes, answered(content).reading.skipped_rows) == (21, rows)
    assert answered(content, pick=1).nodes == 22


@pytest.mark.parametrize("twin", ["ann", "Ann.", "Ａｎｎ", "ＡＮＮ."])
def test_names_that_look_alike_stay_apart_and_are_told(twin):
    network = parse(f"from,to\nAnn,Zoë\nZoë,{twin}\n")
    assert pairs(network) == [("Ann", "Zoë"), ("Zoë", twin)]
    assert network.reading.notes[0].startswith(f'"Ann" and "{twin}" are two nodes')
    assert parse("from,to\nAnn,Zoë\nZoë,Anne\nZoe,A.nn\n").reading.notes == ()


@pytest.mark.parametrize("twin", ["J. Lee", "J  Lee", "J Lee\u200b", "\u202aJ\u2009Lee"])
def test_names_that_differ_between_their_words_are_told(twin):
    assert parse(f"from,to\nJ Lee,Zoë\nZoë,{twin}\n").reading.notes[0].startswith('"J Lee" and ')


def test_a_quiet_sender_among_numbers_is_offered_as_a_node_first():
    rows = [(n, n + 1) for n in range(30)]
    rows[9:9] = [("admin", 3), ("admin", 4)]
    assert not question(lines(rows)).ranked
    assert (answered(lines(rows)).edges, answered(lines(rows), pick=1).edges) == (32, 30)
    network = answered(lines([*rows[:20], (5, "NA"), *rows[20:]]))
    assert pairs(network) == [(str(source), str(target)) for source, target in rows]
    assert 'Kept 2 rows with the name "admin"' in network.reading.notes[0]


def test_repeats_and_loops_are_kept():
    assert pairs(parse("a,a\na,b\na,b\nb,a\n")) == [("a", "a"), ("a", "b"), ("a", "b"), ("b", "a")]
