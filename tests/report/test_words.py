"""The LaTeX table and the methods paragraph."""

import math

import pytest

import pa_engine as pa
from pa_engine.analysis.results import Results
from pa_engine.outline.methods import methods
from pa_engine.outline.references import further_references
from pa_engine.render import latex
from tests.report.samples import NAMES


def results_of(analysis):
    return Results.of(analysis, ["test"])


@pytest.mark.parametrize(
    ("estimate", "cells"),
    [
        ((0.818433, 0.81521, 0.82152), "0.8184 & [0.8152, 0.8215]"),
        ((0.66667, 0.2012, 0.9533), "0.67 & [0.20, 0.95]"),
        ((18.234, 5.123, 61.9), "18 & [5.1, 62]"),
        ((0.50612, 0.00403, math.inf), r"0.51 & [0.0040, $\infty$]"),
        ((0, 0, 0.0263), "0 & [0, 0.026]"),
        ((math.inf, 12.34, math.inf), r"$\infty$ & [12, $\infty$]"),
        ((math.nan, math.nan, math.nan), "-- & --"),
    ],
)
def test_estimates_are_rounded_to_their_uncertainty(estimate, cells):
    assert latex._cells(pa.Estimate(*estimate)) == cells


def test_the_table_has_each_networks_estimates_under_its_heading(talk):
    rows = [
        line.strip().removesuffix(r" \\").split(" & ") for line in latex.estimates_latex(results_of(talk)).splitlines()
    ]
    (delta,) = (row for row in rows if row[0] == r"$\delta_{\mathrm{in}}$")
    assert float(delta[1]) == pytest.approx(talk.full.mle["delta_in"].value, abs=0.005)
    assert float(delta[3]) == pytest.approx(talk.reduced.mle["delta_in"].value, abs=0.0005)
    assert ["Messages", r"\multicolumn{2}{c}{69,250}", r"\multicolumn{2}{c}{60,000}"] in rows


def test_a_name_cannot_leave_the_tables_comment(named_file):
    name = "zq\n\\input{x}\r$"
    frame = pa.read(named_file).to_frame().replace(NAMES[0], name)
    comment, *rest = latex.estimates_latex(results_of(pa.analyze(frame, runs=0, keep=name))).splitlines()
    assert comment.startswith("% ")
    assert r"zq \input{x} $" in comment
    assert "".join(rest).isascii()


def test_the_methods_follow_the_settings(talk):
    usual = methods(results_of(talk))
    for phrase in (
        "at least 40 consecutive messages, and found 4",
        "60,000 messages",
        "windows of 2,000",
        "39 networks",
    ):
        assert phrase in usual
    assert len(further_references(usual)) == 2
    settings = {"detector": "fan-out", "span": 30, "remove": "bursts", "keep": "SurveyBot", "no_loops": True}
    other = methods(results_of(pa.analyze(talk.original, 50, runs=0, since="2023", until="2023", **settings)))
    for phrase in (
        "50 distinct recipients within 30 minutes",
        "bursts,",
        "left out loops",
        "1 Jan 2023 to 31 Dec 2023",
    ):
        assert phrase in other
        assert phrase not in usual
    assert "The fit was not tested." in other
    assert "SurveyBot" not in other
    assert len(further_references(other)) == 1


def test_a_network_that_loses_no_edge_has_one_column(small):
    table = latex.estimates_latex(results_of(pa.analyze(small, runs=0)))
    assert "Full network" in table
    assert "educed" not in table


def test_the_methods_tell_of_fitness_and_the_forecast_only_where_they_were_made(talk):
    without, made = methods(results_of(talk)), methods(Results.of(talk, ["test", "fitness", "forecast"]))
    for phrase in ("each account's weight by a factor", "backtest over 3 horizons"):
        assert phrase in made
        assert phrase not in without
