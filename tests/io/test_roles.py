import random

import pytest

from tests.io.samples import (
    CLEAN,
    DATED,
    PAIRS,
    ROWS,
    answered,
    assert_clean,
    choice,
    lines,
    pairs,
    parse,
    question,
    refusal,
)

INDEXED = [(*row, place) for place, row in enumerate(ROWS)]


def random_edges(count=60):
    chance = random.Random(1)
    return [(chance.randrange(15), chance.randrange(15)) for _ in range(count)]


@pytest.mark.parametrize("source", ["source", "FROM", "Sender", "src", "u", "source_id", "FromNodeId"])
@pytest.mark.parametrize("target", ["target", "To", "recipient", "DST", "i"])
def test_ends_are_found_by_name(source, target):
    assert_clean(parse(f"time,{target},{source}\n" + lines(form="{2},{1},{0}")))


@pytest.mark.parametrize("time", ["time", "Date", "TIMESTAMP", "ts", "created_at", "Sent (UTC)", "Time (s)"])
def test_the_time_is_found_by_name(time):
    assert_clean(parse(f"{time},rating,to,from\n" + lines(form="{2},5,{1},{0}")))


@pytest.mark.parametrize(
    ("header", "rows", "form"),
    [
        (",source,target,time\n", INDEXED, "{3},{0},{1},{2}"),
        ('"","a","b","time"\n', INDEXED, '"{3}","{0}","{1}",{2}'),
        ("Unnamed: 0,user1,user2,time\n", INDEXED, "{3},{0},{1},{2}"),
        ("channel,time,author2,author1\n", ROWS, "web,{2},{1},{0}"),
        (",0,1,2\n", INDEXED, "{3},{0},{1},{2}"),
        ("0,1,2\n", ROWS, "{},{},{}"),
        ("from,to,source,time\n", ROWS, "{},{},web,{}"),
        ("source,target,response_time,time\n", ROWS, "{},{},3,{}"),
        ("source,target,date,timestamp\n", ROWS, "{},{},2020-01-01,{}"),
        ("", ROWS, "{},{},{}"),
        ("", ROWS, "{} {} 4 {}"),
        ("", ROWS, "{} {} {}.0 1"),
        ("", DATED, "{2},{0},{1}"),
        ("", DATED, "{0},{2},{1}"),
        ("", DATED, "{} {} {}"),
        ("", DATED, "{2:%m/%d/%Y %I:%M:%S %p} {0} {1}"),
        ("source target time\n", DATED, "{} {} {}"),
        ("date,from,to,time\n", DATED, "{2:%d.%m.%Y},{0},{1},{2:%H:%M:%S}"),
        ("from,to,year,month,day,time\n", DATED, "{0},{1},{2:%Y,%m,%d,%H:%M:%S}"),
    ],
)
def test_a_layout_gives_the_clean_result(header, rows, form):
    assert_clean(parse(header + lines(rows, form=form)))


def test_a_month_that_never_falls_is_a_time():
    network = parse("from,to,month\n" + lines([(*edge, place // 4) for place, edge in enumerate(random_edges())]))
    assert (network.order, network.times[-1]) == ("time", 14)


def test_climbing_whole_numbers_are_a_time():
    network = parse(lines([(*edge, 1, 7 * place) for place, edge in enumerate(random_edges())]))
    assert (network.order, network.times[-1], network.dated) == ("time", 413, False)


@pytest.mark.parametrize("weights", [[1] * 60, [3, 1, 2, 5] * 15, [0.5, -2, 9.25] * 20])
def test_a_weight_is_never_a_time(weights):
    network = parse(lines([(*edge, weight) for edge, weight in zip(random_edges(), weights, strict=True)]))
    assert (network.order, network.edges) == ("unknown", 60)


def test_a_named_weight_is_no_time_even_if_it_climbs():
    rows = [(*edge, place) for place, edge in enumerate(random_edges())]
    assert parse("a,b,weight\n" + lines(rows)).order == "unknown"


@pytest.mark.parametrize(
    ("header", "form", "time"),
    [
        ("", "{late},{0},{1}", "column 1"),
        ("", "{epoch},{0},{1}", "column 1"),
        ("", "{place},{0},{1}", "none"),
        ("", "{slow},{0},{1}", "column 1"),
        ("", "{0},likes,{1}", "none"),
        ("", "{0},{1},{year}", "column 3"),
        ("", "{0},{1},{slow}", "column 3"),
        ("", "{0},{1},{falling}", "column 3"),
        ("", "{0},{1},{epoch},{epoch}", "column 3"),
        ("Wer,Wem,Wann\n", "{0},{1},{epoch}", "Wann"),
        ("from,to,week\n", "{0},{1},{week}", "week"),
        ("from,to,week\n", "{0},{1},{slow}", "week"),
        ("from,to,runde\n", "{0},{1},{slow}", "runde"),
        ("from,to,created_at,updated_at\n", "{0},{1},{epoch},{epoch}", "created_at"),
        ("from_name,from_id,to_id\n", "n{0},{0},{1}", "none"),
        ("user,reply_to,source\n", "{0},{1},web", "none"),
    ],
)
def test_a_doubt_is_a_question_whose_first_answer_is_right(header, form, time):
    values = {"late": (100, 3), "epoch": (10**9, 1), "place": (0, 1), "falling": (99, -1)}
    content = header + "".join(
        form.format(
            *edge, slow=n // 20, week=n % 9, year=1990 + n % 7, **{k: a + b * n for k, (a, b) in values.items()}
        )
        + "\n"
        for n, edge in enumerate(random_edges())
    )
    network = answered(content, kind="directed")
    assert sorted(pairs(network)) == sorted((str(source), str(target)) for source, target in random_edges())
    assert network.reading.options.time == time


def test_unknown_words_favour_neither_direction():
    content = "Wem,Wer,Wann\n" + lines(DATED, form="{1},{0},{2}")
    assert not question(content).ranked
    assert "Only you can tell" in str(question(content))
    assert_clean(answered(content, pick=1))
    assert question(content.replace("Wem,Wer", "user,followed_by")).ranked


@pytest.mark.parametrize("header", ["Para,De,Data", "Aan,Van,Datum", "Till,Från,Datum", "Кому,От,Дата"])
def test_the_headings_of_mail_in_other_languages_are_known(header):
    assert_clean(parse(f"{header}\n" + lines(DATED, form="{1},{0},{2}")))


@pytest.mark.parametrize("form", ["{}, {}", "{};{}", "{}|{}", "{} {}", "['{}', '{}']"])
def test_a_cell_that_lists_known_names_is_asked_about(form):
    content = f'source,target\nann,"{form.format("bob", "cy")}"\nbob,ann\ncy,bob\n'
    assert pairs(answered(content)) == [("ann", "bob"), ("ann", "cy"), ("bob", "ann"), ("cy", "bob")]
    assert pairs(answered(content, pick=1))[0] == ("ann", form.format("bob", "cy"))


@pytest.mark.parametrize("form", ["({}, {})", "[{},{}],", "{}: {}", "{},{} # note"])
def test_marks_around_the_names_are_refused(form):
    assert "brackets or other marks" in refusal(lines(random_edges(), form=form))


def test_row_numbers_from_r_above_names():
    rows = [(number + 1, *pair) for number, pair in enumerate(PAIRS)]
    assert pairs(parse('"","V1","V2"\n' + lines(rows))) == PAIRS


def test_columns_can_be_chosen_by_name_or_number():
    content = "x,y,z\n" + lines(form="{2},{1},{0}")
    assert_clean(parse(content, source="z", target=2, time="1"))
    assert parse(CLEAN, time="none").order == "unknown"
    assert_clean(answered(CLEAN, time="tiem"))
    assert "two roles" in refusal(CLEAN, source=1, target="source")


def test_a_matrix_or_a_list_of_neighbours_is_no_edge_list():
    assert "adjacency matrix" in refusal(",a,b,c\na,0,1,2\nb,1,0,1\nc,1,1,0\n")
    assert "adjacency matrix" in refusal("0 1 0 0\n0 0 1 1\n1 0 0 0\n0 1 0 0\n")
    neighbours = answered("5 2 3 4\n2 3\n3 5 4\n6\n4 2\n1 2 3\n")
    assert ["".join(pair) for pair in pairs(neighbours)] == ["52", "53", "54", "23", "35", "34", "42", "12", "13"]


def test_a_weight_is_unused_unless_asked_for():
    content = "source,target,weight\na,b,2\nb,c,0\nc,a,1.0\n"
    network = parse(content)
    assert network.edges == 3
    assert '"weight"' in choice(network, "Columns unused")
    assert '`weight="weight"`' in network.reading.notes[0]
    assert pairs(parse(content, weight="weight")) == [("a", "b"), ("a", "b"), ("c", "a")]
    assert 'line 3: "0.5"' in refusal(content.replace(",0", ",0.5"), weight=3)


def test_gephis_type_marks_an_undirected_network():
    content = "Source,Target,Type\n" + "a,b,Directed\n" * 3000
    assert parse(content).edges == 3000
    assert parse(content + "b,c,Undirected\n").kind == "undirected"
