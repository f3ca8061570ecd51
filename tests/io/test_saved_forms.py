"""What exports and people do to a file: each gives the clean result, at once or by the likeliest answer."""

import hashlib
import io
import json
import random
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.io.table import SAMPLE_ROWS
from pa_engine.outline.provenance import made_with
from tests.io.samples import answered, lines, pairs, parse, question, refusal


def history(edges):
    draw, made = random.Random(1), [("n0", "n1")]
    for new in range(2, edges + 1):
        ends = [draw.choice(draw.choice(made)) for _ in range(2)]
        made.append((f"n{new}", ends[1]) if new % 3 == 0 else (ends[0], f"n{new}") if new % 7 == 0 else tuple(ends))
    return made


SHORT, LONG = history(70), history(SAMPLE_ROWS + 100)
TIMED = [(*pair, str(datetime(2023, 1, 13) + timedelta(hours=7 * row))) for row, pair in enumerate(SHORT)]
BACKWARDS = pd.DataFrame(TIMED, columns=["sender", "recipient", "time"])[["recipient", "sender", "time"]]
RECORDS = BACKWARDS.to_dict("records")
CLEAN = {
    **{orient: BACKWARDS.to_json(orient=orient) for orient in ("split", "columns", "index", "table")},
    "lists by column": json.dumps(BACKWARDS.to_dict("list")),
    "rows under a header": json.dumps([["to", "from"], *(pair[::-1] for pair in SHORT)]),
    "pages": "\n".join(json.dumps({"page": page, "data": RECORDS[page : page + 35]}) for page in (0, 35)),
    "objects in a list": json.dumps([{"from": s, "to": [{"name": t}], "date": time} for s, t, time in TIMED]),
    "a rule from sqlcmd": "sender,recipient\n------,---------\n" + lines(SHORT) + "\n(70 rows affected)\n",
    "things before people": "item,user\n" + lines(SHORT, form="{1},{0}"),
    "records deep in an object": json.dumps({"ok": True, "meta": {"page": 1}, "data": {"chat": {"items": RECORDS}}}),
    "French": "Destinataire;Expéditeur\n" + lines(SHORT, form="{1};{0}"),
    "Chinese": "收件人,发件人\n" + lines(SHORT, form="{1},{0}"),
}


@pytest.mark.parametrize("form", CLEAN)
def test_a_form_needs_no_answer(form):
    assert pairs(parse(CLEAN[form])) == SHORT


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("columns", [["source", "target", "time"], ["time", "target", "source"], ["source", "target"]])
@pytest.mark.parametrize("spell", [str, lambda name: name[1:], lambda name: name.replace("n1", "Ann Lee ")])
def test_a_printed_frame_is_cut_under_its_headings(spell, columns, index):
    rows = [(spell(source).strip(), spell(target).strip(), time) for source, target, time in TIMED]
    printed = pd.DataFrame(rows, columns=["source", "target", "time"])[columns].to_string(index=index)
    network = parse(f"# All messages\n{printed}")
    assert (pairs(network), network.dated) == ([row[:2] for row in rows], "time" in columns)
    assert parse(printed, **vars(network.reading.options)).sha256 == network.sha256


def test_a_printed_frame_can_have_spaces_in_its_headings():
    assert pairs(parse(BACKWARDS.set_axis(["to user", "from user", "sent at"], axis=1).to_string())) == SHORT


@pytest.mark.parametrize("header", [[], [("from", "to", "time")]])
def test_names_with_spaces_can_be_aligned_to_the_left(header):
    rows = [(f"Ann {source}", f"Ann {target}", time) for source, target, time in TIMED]
    network = parse(lines(header + rows, form="{:9}{:9}{}"))
    assert (pairs(network), network.dated) == ([row[:2] for row in rows], True)


REFUSED = [
    (BACKWARDS.set_index("time").to_string(), "is a printed frame"),
    (BACKWARDS.to_string(max_rows=20), "is a printed frame"),
    (BACKWARDS.groupby(["sender", "recipient"]).size().to_string(), "is a printed frame"),
    (pd.crosstab(BACKWARDS["sender"], BACKWARDS["recipient"]).to_csv(), "an adjacency matrix"),
    (pd.crosstab(BACKWARDS["sender"], BACKWARDS["recipient"]).replace(0, "").to_csv(), "an adjacency matrix"),
    (BACKWARDS.to_html(), "is a web page"),
    (lines(zip(*SHORT, strict=True), " "), "an edge in each column"),
    (pd.DataFrame(SHORT).T.to_csv(), "an edge in each column"),
    ("1 Ann\n2 Bob\n#\n1 2\n2 1\n", "Trivial Graph Format"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_a_form_that_hides_its_edges_is_refused_by_name(content, cause):
    assert cause in refusal(content)


def test_neighbours_by_node_are_not_taken_for_columns():
    assert "not one list of edges" in refusal(json.dumps({"ann": ["bob", "cy"], "bob": ["cy", "ann"]}))


@pytest.mark.parametrize("heading", ["followed_by", "cited_by"])
def test_a_heading_with_by_is_no_recipient(heading):
    assert pairs(answered(f"user,{heading},time\n" + lines(TIMED, form="{1},{0},{2}"))) == SHORT


@pytest.mark.parametrize("rows", [SHORT, LONG], ids=["short", "long"])
@pytest.mark.parametrize("tail", ["Count,70\n", "\nExported by admin, in May\n", "\nid,label\nn0,Ann\nn1,Bob\n"])
def test_what_follows_the_table_is_asked_about(rows, tail):
    assert pairs(answered("from,to\n" + lines(rows) + tail)) == rows


def test_a_late_header_is_asked_about_and_an_edge_after_an_empty_line_is_not():
    assert pairs(answered("from,to\n" + lines(LONG) + "to,from\nn0,n1\n")) == LONG
    assert pairs(parse("from,to\n" + lines(LONG) + "\nn0,new\n")) == [*LONG, ("n0", "new")]


@pytest.mark.parametrize("name", ["(blank)", "#REF!", "Deleted User", "anonymous", "<unknown>", "--", "0"])
def test_a_name_for_nobody_is_asked_about(name):
    assert pairs(answered("from,to\n" + lines(SHORT) + f"n0,{name}\n" * 12, kind="directed")) == SHORT


def test_busy_senders_among_numbers_are_real():
    frame = pd.DataFrame({"source": list("a" * 50 + "b" * 50), "target": map(str, range(100))})
    assert pa.read(frame, order="file").edges == 100


@pytest.mark.parametrize("year", [0, -99, 9999])
def test_a_year_that_stands_for_none_is_asked_about(year):
    rows = [(*pair, 1950 + row) for row, pair in enumerate(SHORT)]
    assert pairs(answered("from,to,year\n" + lines([*rows[:9], ("n0", "n1", year), *rows[9:]]))) == SHORT


def test_a_mistyped_century_is_asked_about():
    assert pairs(answered("from,to,time\n" + lines([*TIMED, ("n0", "n1", "0223-02-01 10:00:00")]))) == SHORT


@pytest.mark.parametrize("form", ["{month}.{year}", "{month:02}.{year}", "{year}.{month}"])
def test_months_with_a_point_are_no_decimals(form):
    rows = [(*pair, form.format(month=row % 12 + 1, year=1995 + row // 12)) for row, pair in enumerate(SHORT)]
    network = parse("from,to,date\n" + lines(rows))
    assert (pairs(network), network.times[9]) == (SHORT, np.datetime64("1995-10-01"))


@pytest.mark.parametrize("zero", ["0", ""])
@pytest.mark.parametrize("pattern", ["%d%m%y", "%m%d%y", "%y%m%d"])
def test_dates_of_six_digits_are_asked_about_if_their_order_is_not_that_of_numbers(pattern, zero):
    days = pd.date_range("1999-10-01", periods=len(SHORT), freq="23D")
    rows = [
        (*pair, day.strftime(pattern).removeprefix("0" * (not zero))) for pair, day in zip(SHORT, days, strict=True)
    ]
    network = answered("from,to,date\n" + lines(rows))
    assert (pairs(network), list(network.times)) == (SHORT, list(days))


@pytest.mark.parametrize("pattern", ["%d.%m", "%m.%d"])
def test_days_without_a_year_are_no_decimals(pattern):
    days = pd.date_range("2023-11-01", periods=len(SHORT), freq="3D")
    rows = [(*pair, day.strftime(pattern)) for pair, day in zip(SHORT, days, strict=True)]
    assert pairs(answered("from,to,date\n" + lines(rows))) == SHORT
    as_numbers = parse("from,to,date\n" + lines(rows), date_format="number")
    pa.save(as_numbers, saved := io.BytesIO())
    assert parse(saved.getvalue().decode()).sha256 == as_numbers.sha256


@pytest.mark.parametrize("times", [range(100_000, 200_000, 997), range(10_101, 10_200), np.arange(1, 99, 0.1).round(1)])
def test_plain_numbers_of_those_sizes_raise_no_question(times):
    rows = [(*pair, time) for pair, time in zip(SHORT, times, strict=False)][::-1]
    assert list(parse("from,to,time\n" + lines(rows)).times) == list(times[: len(SHORT)])


def test_a_ditto_mark_is_asked_about():
    rows = [(source if row % 3 else "〃", target) for row, (source, target) in enumerate(SHORT)]
    assert "〃" in str(question("from,to\n" + lines(rows)))


@pytest.mark.parametrize("cell", ["c('n1', 'n3')", "('n1', 'n3')", "n1 & n3", "n1 and n3", "n1/n3", "n1\nn3"])
def test_a_list_in_any_notation_is_asked_about(cell):
    assert pairs(answered(f'source,target\n{lines(SHORT)}n0,"{cell}"\n'))[-2:] == [("n0", "n1"), ("n0", "n3")]


@pytest.mark.parametrize("row", ["n0,n1;n3", 'n0,"n1, n3"', "n0,n1,n3"])
def test_a_list_below_the_first_rows_is_asked_about(row):
    content = f"source,target\n{lines(LONG)}{row}\n"
    assert pairs(answered(content))[-2:] == [("n0", "n1"), ("n0", "n3")]
    assert answered(content, pick=1).edges == len(LONG) + 1


def test_late_weights_and_names_with_commas_raise_no_question():
    assert parse(f'source,target\n{lines(LONG)}n0,n1,2\nn0,"Lee, Ann"\n').edges == len(LONG) + 2


def test_times_that_start_below_the_first_rows_are_asked_about():
    content = "from,to,time\n" + lines(LONG, form="{},{},") + lines(TIMED)
    assert question(content).answers[0].options == {"time": "time"}


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("*Vertices 3\n*Matrix\n0 1 0\n0 0 2\n0 0 0.0\n", [("1", "2"), ("2", "3")]),
        ("*Vertices 3 1\n*Matrix\n0 1\n", [("1", "3")]),
        ("%%MatrixMarket matrix array real general\n2 2\n0\n0\n1\n0\n", [("1", "2")]),
        ("%%MatrixMarket matrix array real general\n1 3\n0\n0\n1\n", [("1", "3")]),
        ("%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n1\n", [("1", "2"), ("2", "2")]),
    ],
)
def test_a_dense_matrix_has_an_edge_for_each_entry_that_is_not_zero(content, edges):
    assert pairs(parse(content)) == edges


def test_thousands_marks_in_ids_leave_each_moment_its_edges():
    rows = [(997 * int(s[1:]), 997 * int(t[1:]), row // 7) for row, (s, t) in enumerate(SHORT)]
    plain, marked = (
        parse("from,to,time\n" + lines(rows, form=form), ties="shuffled") for form in ("{},{},{}", '"{:,}","{:,}",{}')
    )
    unmarked = [tuple(name.replace(",", "") for name in pair) for pair in pairs(marked)]
    assert sorted(zip(marked.times, unmarked, strict=True)) == sorted(zip(plain.times, pairs(plain), strict=True))


def test_provenance_covers_the_table_of_nodes():
    content, years = "citing,cited\n" + lines(SHORT), {f"n{node}": 1950 + node for node in range(71)}
    table = ("id,year\n" + lines(years.items())).encode()
    of_file, of_mapping = (pa.analyze(parse(content, nodes=nodes)) for nodes in (io.BytesIO(table), years))
    assert hashlib.sha256(table).hexdigest() in made_with(of_file)
    assert of_mapping.provenance["sha256_of"] == "edges"


def test_a_directed_network_with_fine_times_keeps_the_released_hash():
    network = parse("from,to,time\n0,1,5\n1,2,9\n")
    digest = hashlib.sha256(b"time kept 2")
    for array in (network.sources, network.targets, network.times):
        digest.update(array.dtype.str.encode() + array.tobytes())
    digest.update(np.arange(3).tobytes())
    assert network.sha256 == digest.hexdigest()
