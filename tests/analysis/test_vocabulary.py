import io
from dataclasses import replace

import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.vocabulary import Vocabulary


def network(kind="directed", headings=("", ""), name="edges.csv"):
    file = io.BytesIO(b"1,2,1\n2,3,2\n3,1,3\n")
    file.name = name
    return replace(pa.read(file), kind=kind, headings=headings)


@pytest.mark.parametrize(
    ("given", "nouns"),
    [
        ({}, ("nodes", "links")),
        ({"headings": ("FromNodeId", "ToNodeId")}, ("nodes", "links")),
        ({"name": "stalking.csv"}, ("nodes", "links")),
        ({"headings": ("From", "To")}, ("accounts", "messages")),
        ({"headings": ("sender_id", "recipient_id")}, ("accounts", "messages")),
        ({"name": "wiki_talk_el.txt"}, ("accounts", "messages")),
        ({"name": "CollegeMsg.txt"}, ("accounts", "messages")),
        ({"kind": "citation", "headings": ("from", "to")}, ("papers", "citations")),
        ({"kind": "undirected", "name": "mail.csv"}, ("nodes", "ties")),
    ],
)
def test_the_nouns_follow_the_kind_and_the_file(given, nouns):
    words = Vocabulary.of(network(**given))
    assert (words.node.many, words.edge.many) == nouns


@pytest.mark.parametrize(
    ("headings", "nouns"),
    [
        (("userId", "movieId"), ("a user", "movies")),
        (("Editors", "page_name"), ("an editor", "pages")),
        (("companies", "country"), ("a company", "countries")),
        (("node1", "node2"), ("a source", "targets")),
        (("", ""), ("a source", "targets")),
    ],
)
def test_two_modes_take_their_columns_names(headings, nouns):
    words = Vocabulary.of(network("two-mode", headings))
    assert (words["out"].node.a, words["in"].node.many) == nouns
    assert Vocabulary.of(network("two-mode", headings), quoting=False)["in"].node.one == "target"


def test_the_user_chooses_and_the_choice_travels():
    choices = DEFAULTS.changed(words="person/people,friendship")
    assert Configuration.from_link(choices.to_link()) == (choices, [])
    assert Configuration.from_json(choices.to_json().encode(), "settings.json") == choices
    words = Vocabulary.of(network("undirected"), choices.view.words)
    assert (words.node.count(1), words.node.count(1200), words.edge.many) == ("1 person", "1,200 people", "friendships")
    assert Vocabulary.of(network("two-mode", ("a", "b")), "user,film,rating")["in"].degree.many == "film degrees"


@pytest.mark.parametrize("choice", ["films", "", "a,", "a,b,c,d", "a\n,b", f"{'a' * 40},b"])
def test_words_that_make_no_sense_are_refused(choice):
    with pytest.raises(pa.InputError, match="words must be"):
        DEFAULTS.changed(words=choice)
