"""The answers, links and plan in docs/teaching.md."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pytest
from scipy.stats import binom

import pa_engine as pa
from pa_engine.lessons import dials
from pa_engine.lessons.codes import PRACTICE_CLASS_CODE
from pa_engine.lessons.course import LESSONS
from pa_engine.lessons.likelihood import repeated_estimates
from pa_engine.lessons.mystery import mystery_network
from pa_engine.lessons.networks import BOT, TEXTBOOK, with_broadcast
from pa_engine.lessons.state import Learner
from pa_engine.models.linear.simulate_edges import draw_ends, generator

TEXT = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
ANSWERS = {int(number): answer for number, answer in re.findall(r"^\| (\d+) \| (\S+) \|", TEXT, re.MULTILINE)}


def answer(exercise):
    return float(Fraction(ANSWERS[exercise].replace(",", "").replace("%", "/100")))


def test_every_exercise_has_an_answer():
    assert [int(number) for number in re.findall(r"^(\d+)\. ", TEXT.split("## Exercises")[1], re.MULTILINE)] == [
        *ANSWERS
    ]
    assert len(ANSWERS) == 9


def test_1_the_chance_of_being_drawn():
    ends, random, wins = np.array([0, 0, 0, 0, 1, 1, 2, 2, 3, 4, -1], np.int32), generator(1), 0
    for _ in range(10_000):
        draw_ends(np.array([1], np.uint8), "in", TEXTBOOK.delta_in, random, ends, 5)
        wins += ends[-1] == 0
    assert wins / 10_000 == pytest.approx(answer(1), abs=0.015)


def test_2_the_number_of_accounts():
    assert pa.simulate(TEXTBOOK, 20_000, 1).nodes == pytest.approx(answer(2), rel=0.02)


def test_3_and_4_the_exponents():
    assert TEXTBOOK.tail_exponent("in") == pytest.approx(answer(3))
    assert replace(TEXTBOOK, delta_in=answer(4)).tail_exponent("in") == pytest.approx(3)


def test_5_the_messages_for_a_quarter_of_the_error():
    assert repeated_estimates(1_000)["mle"].std() == pytest.approx(0.24, rel=0.15)
    assert repeated_estimates(int(answer(5)))["mle"].std() == pytest.approx(0.06, rel=0.15)


def test_6_the_share_that_never_receives():
    assert TEXTBOOK.limit_law("in", 0) == pytest.approx(answer(6))
    assert (pa.simulate(TEXTBOOK, 200_000, 1).degrees("in") == 0).mean() == pytest.approx(answer(6), abs=0.005)


def test_7_the_lowest_safe_threshold():
    network = with_broadcast(100).network
    safe = [run for run in dials.RUN.values if pa.find_broadcasters(network, run)["node"].tolist() == [BOT]]
    assert min(safe) == answer(7)


def test_8_at_least_one_miss():
    assert binom.sf(0, 40, 0.05) == pytest.approx(answer(8), abs=0.005)


def test_9_the_practice_broadcaster():
    assert pa.find_broadcasters(mystery_network(PRACTICE_CLASS_CODE, "Guest").network)["node"].tolist() == [ANSWERS[9]]


def test_the_links_lead_to_the_lessons():
    learners = [Learner.from_link(parse_qs(query)) for query in re.findall(r"`/learn\??(\S*)`", TEXT)]
    assert [(learner.lesson.name, learner.note) for learner in learners] == [
        (name, "") for name in [*LESSONS, "mystery"]
    ]


def test_the_plan_fills_sixty_minutes():
    starts, stops = zip(*re.findall(r"^\| (\d+)–(\d+) \|", TEXT, re.MULTILINE), strict=True)
    assert (*starts, "60") == ("0", *stops)
