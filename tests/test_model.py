import math
from dataclasses import replace

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.models.linear.parameters import uniform_share
from tests import naive
from tests.networks import DUTCH, FIVE, TEXTBOOK


def test_rounded_probabilities_are_rescaled():
    assert DUTCH.probabilities.sum() == pytest.approx(1, abs=1e-15)
    assert DUTCH.beta == pytest.approx(0.855 / 1.0001876)
    assert TEXTBOOK.alpha == 0.3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha": 0.31}, "must be 1, but 0.31"),
        ({"delta_in": -1}, "delta_in must be 0"),
        ({"xi": math.nan}, "xi must be 0"),
    ],
)
def test_bad_parameters_name_the_rule(change, message):
    with pytest.raises(pa.InputError, match=message):
        replace(TEXTBOOK, **change)


def test_tail_exponents():
    assert TEXTBOOK.tail_exponent("in") == pytest.approx(3.5)
    assert TEXTBOOK.tail_exponent("out") == pytest.approx(22 / 7)
    assert replace(TEXTBOOK, delta_in=math.inf).tail_exponent("in") == math.inf


@pytest.mark.parametrize("parameters", [TEXTBOOK, FIVE, DUTCH, replace(FIVE, delta_in=0, delta_out=0)])
@pytest.mark.parametrize("side", ["in", "out"])
def test_the_limit_law_follows_the_recursion(parameters, side):
    per_edge = parameters.limit_law(side, np.arange(300)) * parameters.nodes_per_edge
    assert per_edge == pytest.approx(naive.limit_law(parameters, side, 300), rel=1e-7)


def test_a_uniform_choice_is_the_limit_of_a_large_offset():
    uniform, large = (replace(FIVE, delta_in=delta).limit_law("in", np.arange(12)) for delta in (math.inf, 1e6))
    assert uniform == pytest.approx(large, rel=1e-3)


def test_the_blind_share():
    assert [uniform_share(delta, 100, 50) for delta in (0, 2, math.inf)] == [0, 0.5, 1]
