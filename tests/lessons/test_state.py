import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pa_engine.lessons import dials
from pa_engine.lessons.codes import PRACTICE_CLASS_CODE, PRACTICE_TEACHER_CODE, class_code_of, new_teacher_code
from pa_engine.lessons.course import LESSON, LESSONS
from pa_engine.lessons.recipes import grow
from pa_engine.lessons.state import Learner


def arriving(**query):
    return Learner.from_link({name: [text] for name, text in query.items()})


@given(st.lists(st.tuples(st.sampled_from(dials.SHARES), st.integers(1, 98)), min_size=1))
def test_the_probabilities_always_sum_to_one(moves):
    learner = Learner()
    for share, value in moves:
        learner.move(share, value)
        assert learner[share] == value
        assert sum(learner[share] for share in dials.SHARES) == 100
        assert all(learner[share] in share.values for share in dials.SHARES)


def test_the_other_probabilities_keep_their_ratio():
    learner = Learner()
    learner.move(dials.SHARES[1], 75)
    assert [learner[share] for share in dials.SHARES] == [15, 75, 10]


@given(st.sampled_from(list(LESSONS.values())), st.data())
def test_a_link_brings_back_the_lesson_and_every_dial(lesson, data):
    learner, everything = Learner(), (lesson.bet, *lesson.dials)
    learner.move(LESSON, lesson.name)
    for dial in everything:
        learner.move(dial, data.draw(st.sampled_from(dial.values)))
    again = arriving(**learner.link())
    assert (again.lesson, again.note) == (lesson, "")
    assert [again[dial] for dial in everything] == [learner[dial] for dial in everything]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l_lesson", "sixth"),
        ("l_edges", "1000000000"),
        ("l_guess", "nan"),
        ("l_size", "-1"),
        ("l_grow_seed", "100"),
        ("l_grow_bet", "3"),
        ("l_alpha", "90"),
        ("l_class", "<b>"),
        ("l_student", "x" * 61),
    ],
)
def test_nonsense_in_a_link_falls_back_with_a_note(name, text):
    learner = arriving(l_delta_in="inf", **{name: text})
    assert name in learner.note
    assert (learner.values, learner.typed) == ({"l_delta_in": math.inf}, {})


@pytest.mark.parametrize("value", [10**9, -1, None, "4000", math.nan])
def test_a_dial_takes_no_value_but_its_own(value):
    learner = Learner()
    learner.move(dials.EDGES, value)
    assert learner[dials.EDGES] == 1_000


def test_the_first_prediction_stands():
    learner = Learner()
    learner.commit(0)
    learner.commit(2)
    assert learner.lesson.prediction.feedback(learner[learner.lesson.bet]).startswith("Not quite: it never gets")


def test_the_teachers_code_stays_out_of_links_even_in_the_wrong_field():
    learner = arriving(l_lesson="mystery", l_class=PRACTICE_CLASS_CODE.lower(), l_teacher=PRACTICE_TEACHER_CODE)
    assert learner.typed == {"l_class": PRACTICE_CLASS_CODE}
    learner.typed |= {"l_teacher": PRACTICE_TEACHER_CODE, "l_broadcaster": "user34604"}
    assert learner.link() == {"l_lesson": "mystery", "l_class": PRACTICE_CLASS_CODE}
    learner.typed["l_class"] = PRACTICE_TEACHER_CODE
    assert learner.link() == {"l_lesson": "mystery"}


@pytest.mark.parametrize(
    ("lesson", "dial", "notch", "goal"),
    [("grow", dials.GROW_DELTA, 0.5, 0), ("law", dials.DELTA_IN, 2, 10), ("spot", dials.BROADCAST, 30, 2_000)],
)
def test_a_task_is_done_at_its_goal_and_stays_done(lesson, dial, notch, goal):
    learner = arriving(l_lesson=lesson)
    for value, done in ((notch, set()), (goal, {lesson}), (notch, {lesson})):
        learner.move(dial, value)
        assert learner.done == done


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lessons_network_has_a_name_that_brings_back_the_network_and_the_lesson(lesson):
    learner = arriving(
        l_lesson=lesson, l_class=PRACTICE_CLASS_CODE, l_student="Ann: A", l_grow_delta="inf", l_size="30"
    )
    key = learner.network_key()
    assert arriving(data=key).network_key() == key
    assert grow(key).network.sha256 == grow(key).network.sha256
    assert ("δ_in = " in grow(key).description) == (lesson not in ("find", "mystery"))


def test_new_codes_cannot_spell_a_word():
    teachers = {new_teacher_code() for _ in range(20)}
    assert len(teachers) == 20
    assert not any(re.search("[AEIOUY01]|[A-Z]{3}", f"{code} {class_code_of(code)}") for code in teachers)
