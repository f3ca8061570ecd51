"""The quick part of the statistical suite."""

import numpy as np
import pytest

import pa_engine as pa
from verification import statistics
from verification.checks import Figure, Rate, missed, print_table, replicates_to_fail

CAPPED = replicates_to_fail(0.93, 0.985)


def rate(hits, replicates, *limits):
    return Rate(np.arange(replicates) < hits, *limits)


def test_a_rate_fails_beyond_two_standard_errors_or_with_too_few_replicates_to_do_so():
    assert CAPPED == 263
    assert str(rate(262, 262, 0.93, 0.985)) == str(rate(250, 262, 0.93, 0.985)) == "**too few replicates** (262)"
    assert not rate(250, 262, 0.93, 0.985).passes
    assert str(rate(263, 263, 0.93, 0.985)) == "100.0% **missed**"
    shown = [str(rate(hits, 600, 0.93, 0.985)) for hits in (540, 552, 570, 594, 597)]
    assert shown == ["90.0% **missed**", "92.0% †", "95.0%", "99.0% †", "99.5% **missed**"]


def test_one_miss_fails_a_table(capsys):
    rows = [{"edges": 2000, "ratio": Figure(value, 0.005, 0.39, 0.02)} for value in (0.377, 0.35)]
    assert print_table("near", rows[:1])
    assert not print_table("far", rows[::-1])
    assert "| 2,000 | 0.35 ± 0.01 (reference 0.39 ± 0.02) **missed** |" in capsys.readouterr().out


@pytest.mark.parametrize("check", [statistics.under_the_model, statistics.in_bursts, statistics.in_balanced_bursts])
@pytest.mark.parametrize(("model", "edges"), [("Textbook", 2_000), ("Dutch", 20_000)])
def test_intervals_cover_and_change_points_keep_their_size(check, model, edges):
    assert missed(check(statistics.MODELS[model], edges, CAPPED)) == {}


@pytest.mark.long
def test_the_test_of_fit_keeps_its_size_and_the_bootstrap_covers():
    assert missed(statistics.with_simulations(statistics.MODELS["Textbook"], 2_000, CAPPED)) == {}


def test_changes_are_found():
    assert missed(statistics.changes_found(100)) == {}


def test_the_mle_is_as_efficient_as_theory_says_and_a_fifth_of_the_edges_wasted_would_show():
    values = statistics.spreads(1000, pa.fit, lambda network: pa.fit(network, pa.Period(2_000, 10_000)))
    assert missed(statistics.mle_against_theory(values)) == {}
    assert len(missed(statistics.mle_against_theory({name: both[:, 1:] for name, both in values.items()}))) == 2


def test_the_model_is_not_taken_for_broadcasts():
    assert missed(statistics.false_broadcasts(100)) == {}
