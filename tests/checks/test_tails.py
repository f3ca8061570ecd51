import warnings

import numpy as np
import powerlaw
import pytest
from scipy.special import zeta

import pa_engine as pa
from pa_engine.stats.degrees import DegreeTable
from pa_engine.stats.tails import _zeta, fit_power_law, hill_plot
from tests.networks import DUTCH, FIVE, TEXTBOOK


@pytest.mark.parametrize("exponent", [1.1, 2.5, 9.0])
@pytest.mark.parametrize("start", [1.0, 39.0, 5000.0])
def test_zeta(exponent, start):
    assert _zeta(exponent, start) == pytest.approx(zeta(exponent, start) * start**exponent, rel=1e-7)


@pytest.mark.parametrize("parameters", [TEXTBOOK, FIVE, DUTCH])
@pytest.mark.parametrize("side", ["in", "out"])
def test_the_minimum_distance_estimate_agrees_with_the_powerlaw_package(parameters, side):
    degrees = pa.simulate(parameters, 30_000, seed=1).degrees(side)
    ours = fit_power_law(DegreeTable.of(degrees))
    with warnings.catch_warnings(action="ignore"):
        options = {"estimate_discrete": False, "parameter_ranges": {"alpha": [1, 30]}, "verbose": 0}
        theirs = powerlaw.Fit(degrees[degrees > 0], discrete=True, **options).power_law
    assert ours.start == theirs.xmin
    assert ours.exponent == pytest.approx(theirs.alpha, abs=0.001)


def test_both_estimates_find_a_known_exponent():
    table = DegreeTable.of(np.random.default_rng(0).zipf(2.4, 200_000))
    assert fit_power_law(table).exponent == pytest.approx(2.4, abs=0.02)
    plot = hill_plot(table)
    assert plot[plot["nodes"].between(1000, 8000)]["exponent"].to_numpy() == pytest.approx(2.4, abs=0.1)


def test_a_short_tail_gives_no_exponent():
    assert fit_power_law(DegreeTable.of(np.arange(15))) is None
