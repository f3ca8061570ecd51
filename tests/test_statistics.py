"""The quick part of the statistical suite."""

import pytest

from verification import statistics


def assert_all_pass(results):
    assert {name: str(result) for name, result in results.items() if not result.passes} == {}


@pytest.mark.parametrize("check", [statistics.under_the_model, statistics.in_bursts])
@pytest.mark.parametrize("model", ["Textbook", "Dutch"])
@pytest.mark.parametrize("edges", [2_000, 20_000])
def test_intervals_cover_and_change_points_keep_their_size(check, model, edges):
    assert_all_pass(check(statistics.MODELS[model], edges, 200))


def test_the_test_of_fit_keeps_its_size_and_the_bootstrap_covers():
    assert_all_pass(statistics.with_simulations(statistics.MODELS["Textbook"], 2_000, 100))


def test_changes_are_found():
    assert_all_pass(statistics.changes_found(100))


def test_the_estimators_are_as_efficient_as_theory_says():
    assert_all_pass(statistics.efficiency(2000))


def test_the_model_is_not_taken_for_broadcasts():
    assert_all_pass(statistics.false_broadcasts(100))
