import pytest
from hypothesis import given
from hypothesis import strategies as st

from pa_engine.io import delimited, fast_columns, text
from pa_engine.io.limits import Limits
from pa_engine.io.options import ReadOptions
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import to_text
from tests.io.samples import CLEAN, ROWS, answered, assert_clean, choice, lines, pairs, parse, question, refusal

FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "runs of spaces": lines(form="  {:8}{:8} \t{} "),
    "spaces around cells": CLEAN.replace(",", " , "),
    "quotes": lines(form='"{}","{}","{}"'),
    "spaces around quotes": lines(form='"{}" , "{}" , {}'),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "empty last lines": CLEAN + "\n\n",
    "no last line end": CLEAN.rstrip(),
    "comments": "# made, by hand\n% too\n" + CLEAN.replace("\nann", '\n# a, "note\nann') + "# end\n",
    "title": "Messages in 2020\n\n" + CLEAN,
    "padded title": "Messages,,\nExported,2024-01-01,\n,,\n" + CLEAN,
    "title without a header": "Messages from Ann to Bob\n" + lines(separator=" "),
    "totals": CLEAN + "Total,,6\n",
    "summed times": CLEAN + "\nGrand total:,6,9482000000\n\n",
    "totals without a label": CLEAN + ",,9482000000\n",
    "count of rows": CLEAN + "(6 rows)\n",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "lone count": "4\n" + lines(separator=" "),
    "table in Markdown": "```\n| source | target | time |\n|---|:---|---|\n" + lines(form="| {} | {} | {} |") + "```\n",
    "two counts": "4 6\n" + lines(separator=" "),
    "commented header": "# Nodes: 4\n# time\tToNodeId\tFromNodeId\n" + lines(form="{2}\t{1}\t{0}"),
    "tight commented header": "#time,target,source\n" + lines(form="{2},{1},{0}"),
    "joined files": "source,target,time\n" + lines(ROWS[:3]) + "\ufeffsource,target,time\n" + lines(ROWS[3:]),
    "ragged": lines([(*row, *["#tag"] * place) for place, row in enumerate(ROWS)], "\t"),
    "ragged under a header": CLEAN.replace("7\n", "7,x,y\n", 2),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "cells that span lines": "source,target,time,text\n" + lines(form='{},{},{},"a,b,1\n# c\n\n""d"""'),
    "stray quotes": "source\ttarget\ttime\ttext\n" + lines(form='{}\t{}\t{}\t"so he said'),
    "inches": "source,target,time,text\n" + lines(form='{},{},{},5" disk'),
    "escaped quotes": "source,target,time,text\n" + lines(form='{},{},{},"a \\"b\\", c"'),
    "row names from R": '"source" "target" "time"\n'
    + lines([(place + 1, *row) for place, row in enumerate(ROWS)], form='"{}" "{}" "{}" {}'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_result(form):
    assert_clean(parse(FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_an_encoding_gives_the_clean_result(encoding):
    assert_clean(parse(CLEAN.replace("\n", "\r\n").encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_can_come_late(encoding):
    network = parse(("ann,bob\n" * 200_000 + "Peña,Zoë\n").encode(encoding))
    assert network.labels.tolist() == ["ann", "bob", "Peña", "Zoë"]


def test_another_encoding_is_an_option():
    content = "from,to\nŁucja,Ťop\n".encode("cp1250")
    assert pairs(answered(content)) == [("Łucja", "Ťop")]


@pytest.mark.parametrize("form", ["cells that span lines", "windows", "old mac", "joined files", "comments"])
def test_blocks_can_end_anywhere(form, monkeypatch):
    content = FORMS[form] * 400
    whole = parse(content)
    assert whole.edges == 2400
    for size in (2001, 3333):
        monkeypatch.setattr(text, "BLOCK_BYTES", size)
        assert parse(content).sha256 == whole.sha256


@pytest.mark.parametrize(
    "content",
    ["1 2 {}\n2 3 {}\n", "1 2 {'weight': 3, 'kind': 'a'}\n2 3 {'weight': 1, 'kind': 'b'}\n", "1\t2 1\n2\t3 1\n"],
)
def test_spaces_win_over_a_separator_further_along(content):
    assert pairs(parse(content)) == [("1", "2"), ("2", "3")]


def test_names_can_start_like_comments():
    rows = [("#python", "#rust"), ("%x", "#python"), ("#rust", "C#"), ("##chat", "a%b")]
    for header in ("", "source,target\n", "# tags\n"):
        assert pairs(parse(header + lines(rows))) == rows
    assert pairs(parse(lines(rows, " "))) == rows
    assert parse("source,target,time\nann,007,1\n#tag,ann,2\n").edges == 2
    assert parse("#Nodes: 3 Edges:\n1 2 5\n2 3 5\n3 1 5\n").edges == 3


def test_a_row_of_blanks_is_an_empty_row():
    assert parse("a,b\n\t, \nb,c\n").reading.skipped_rows == 0


def test_an_edge_that_is_commented_out_is_reported():
    network = parse("1,2\n#2,3\n3,1\n")
    assert pairs(network) == [("1", "2"), ("3", "1")]
    assert "line 2" in choice(network, "Lines ignored")


def test_the_words_of_the_header_can_be_nodes():
    rows = [("to", "be"), ("from", "to"), ("be", "from")]
    assert pairs(parse("from,to\n" + lines(rows))) == rows
    assert pairs(parse("u,v\nv,w\nw,u\n")) == [("u", "v"), ("v", "w"), ("w", "u")]


def test_a_first_row_of_unknown_words_is_asked_about():
    content = "mentor,pupil\n" + "ann,bob\nbob,cy\n" * 10
    assert answered(content, **question(content).answers[0].options).edges == 20
    assert answered(content, pick=1).edges == 21
    assert parse(content.replace("mentor,pupil", "Node A,Node B")).edges == 20


def test_a_first_row_of_counts_is_asked_about():
    content = "5 12\n" + "1 2\n2 3\n4 5\n" * 4
    assert (answered(content).edges, answered(content, pick=1).edges) == (12, 13)


def test_a_matrix_size_line_is_no_edge():
    assert parse("3 3 2\n1 2\n2 3\n").edges == 2
    assert parse("%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n2 3 1\n").edges == 2


def test_a_quote_that_never_closes_names_its_line():
    assert "line 3: a quote opens" in refusal('source,target\na,b\n"c,d\ne,f\ng,h\n')
    assert "line 3: a quote opens" in refusal('source,target\na,b\n"c,d\ne",f\ng,h\n')


@pytest.mark.parametrize("content", ["Ann Lee Bob\nBob Cy\nCy Ann Lee\n", "source,target\nBob,Cy\nLee, Ann,Bob\n"])
def test_names_cut_at_the_separator_are_not_read(content):
    assert "put them in quotes" in refusal(content)


def test_another_separator_is_an_option():
    assert pairs(answered("a:b\nb:c\n")) == [("a", "b"), ("b", "c")]


def test_totals_above_a_footnote_are_asked_about():
    assert answered("from,to\n" + "ann,bob\nbob,cy\n" * 5 + "Total,10\nSource: survey,2021\n").edges == 10


def test_a_second_table_is_refused():
    nodes = "id,label\n" + lines([(n, f"n{n}") for n in range(45)])
    assert "line 48: a second table" in refusal(nodes + "\nsource,target\n1,2\n2,3\n")


def test_a_node_can_be_called_total():
    assert pairs(parse("from,to\n1,2\nTotal,2\n2,1\nTotal,1\n"))[-1] == ("Total", "1")


def test_konect_marks():
    assert_clean(parse("% asym positive\n% 6 4 4\n" + lines(form="{} {} 1 {}")))
    assert parse("% bip unweighted\n1 1\n2 1\n").nodes == 3
    for mark in ("% sym unweighted", "# Undirected graph: x.txt"):
        assert parse(f"{mark}\n1 2\n2 3\n").kind == "undirected"


CELLS = st.sampled_from(
    [
        "0",
        "7",
        "12",
        "007",
        "-1",
        " 5",
        "5 ",
        "",
        "a",
        "1.0",
        "9" * 19,
        "1" * 19,
        '"3"',
        "\t",
        '"a, ""b"""',
        'a"b',
        "---",
    ]
)


@given(
    st.lists(st.lists(st.integers(0, 99).map(str) | CELLS, min_size=2, max_size=4), min_size=1, max_size=3),
    st.sampled_from(", \t"),
    st.sampled_from([[0, 1], [1, 0, 2], [2, 1], [0, 2]]),
)
def test_the_quick_way_agrees_with_the_plain_one(rows, separator, wanted):
    content = lines(rows, separator)
    plain = list(delimited.split_rows(content.split("\n"), 1, separator, ReadAttempt("", ReadOptions(), Limits())))
    expected = [[[*row.cells, "", ""][column] for row in plain] for column in wanted]
    if batch := fast_columns.split_columns(content.encode(), range(1, len(rows) + 1), wanted, separator):
        assert [to_text(column).to_pylist() for column in batch.columns] == expected
        assert list(batch.lines) == [row.line for row in plain]


def test_ragged_and_aligned_text_takes_the_quick_way():
    batch = fast_columns.split_columns(b'  ann \t bob  1 x\n"c ""y"""  ann\n', range(2), [0, 2], " ")
    assert [column.to_pylist() for column in batch.columns] == [["ann", 'c "y"'], ["1", ""]]
