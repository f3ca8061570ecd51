"""One rule says whether a model misses, and under it the worse misfit never reads as the fit."""

import numpy as np
import pytest

from pa_engine.checks.judgement import Score, judge
from pa_engine.stats import Comparison, DegreeTable, Interval


def table(scale, seed=0):
    return DegreeTable.of(np.random.default_rng(seed).geometric(1 / scale, 20_000))


@pytest.mark.parametrize(
    ("scales", "verdict"),
    [([10] * 20, "close"), ([12] * 20, "misses"), ([12] * 5, "unclear"), (np.geomspace(6, 60, 20), "unclear")],
)
def test_only_a_small_misfit_is_a_fit(scales, verdict):
    comparison = Comparison.of(table(10), [table(scale, 1 + run) for run, scale in enumerate(scales)])
    assert comparison.verdict == verdict


def test_a_wild_model_is_not_preferred_to_a_steady_one_that_comes_nearer():
    rungs = {"paper": (0.36, 0.4, "unclear"), "arrivals": (0.20, 0.3, "unclear"), "free": (0.19, 0.01, "misses")}
    scores = {
        name: {"in": Score(Interval(0, 0, 0), Interval(misfit), chance, verdict)}
        for name, (misfit, chance, verdict) in rungs.items()
    }
    assert judge(scores).for_degrees != "paper"
    scores["paper"]["in"] = Score(Interval(0, 0, 0), Interval(0.36), 0.01, "misses")
    scores["recency"] = {"in": Score(Interval(0, 0, 0), Interval(0.1), 0.01, "misses")}
    scores["free"]["in"] = Score(Interval(0, 0, 0), Interval(0.19), 0.3, "unclear")
    miss = judge(scores).misses["in"]
    assert (miss.rest, miss.settled) == ("unclear", False)
