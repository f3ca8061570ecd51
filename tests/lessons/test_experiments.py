import json
import math
from collections import Counter
from dataclasses import replace

import plotly.graph_objects as go
import pytest

import pa_engine as pa
from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.results import Results
from pa_engine.lessons import charts, dials, networks
from pa_engine.lessons.likelihood import Curve, repeated_estimates, typical_error
from pa_engine.lessons.readings import threshold_findings
from pa_engine.models.linear.model import log_likelihoods
from pa_engine.render.plotly import figure
from pa_engine.settings import Settings


def check(chart):
    traces = go.Figure(figure(chart).to_dict()).data
    assert {trace.type for trace in traces} == {"scatter"}
    assert sum(len(trace.x) for trace in traces) < 400
    assert "nan" not in chart.title
    return {trace.name: trace for trace in traces}


def test_without_a_head_start_a_newcomer_who_writes_never_receives():
    for delta, ever in ((0, False), (1, True)):
        film = networks.film((small := networks.small_network(delta, 1))[0], small[1].network)
        writers = {node for node, kind in zip(film["ends"]["out"], film["scenarios"], strict=True) if kind == 0}
        assert len(writers) > 50
        assert bool(writers & set(film["ends"]["in"])) == ever


def test_an_infinite_head_start_reaches_the_browser_as_strict_json():
    parameters, source = networks.small_network(math.inf, 1)
    assert json.loads(json.dumps(networks.film(parameters, source.network), allow_nan=False))["delta"]["in"] is None
    assert "δ_in = ∞, δ_out = 1 and seed 1" in source.description


def test_a_bigger_head_start_shrinks_the_top_account():
    rules = [replace(networks.TEXTBOOK, delta_in=delta) for delta in dials.DELTA_IN.values]
    tops = [pa.simulate(rule, networks.LAW_EDGES, 1).degrees("in").max() for rule in rules]
    default = dials.DELTA_IN.values.index(dials.DELTA_IN.default)
    assert min(tops[:default]) > tops[default] > max(tops[default + 1 :])


@pytest.mark.parametrize("shares", [(0.3, 0.5, 0.2), (0.98, 0.01, 0.01), (0.01, 0.98, 0.01), (0.01, 0.01, 0.98)])
@pytest.mark.parametrize("delta", [0, 2, 20, math.inf])
def test_the_power_law_chart_holds_its_dots_at_every_extreme(shares, delta):
    rule = pa.Parameters(**dict(zip(("alpha", "beta", "gamma"), shares, strict=True)), delta_in=delta, delta_out=1)
    chart = charts.power_law(pa.simulate(rule, networks.LAW_EDGES, 1), rule, "in")
    traces, layout = check(chart), figure(chart).to_dict()["layout"]
    for axis in "xy":
        low, high = layout[f"{axis}axis"]["range"]
        assert all(low < math.log10(value) < high for value in traces["Data"][axis])
    assert traces["Limit law"].y[0] == pytest.approx(rule.limit_law("in", 1), rel=1e-4)
    exponent = 1 + (1 + delta * (shares[0] + shares[2])) / (shares[0] + shares[1])
    assert ("no power law" if math.isinf(delta) else f"exponent {exponent:.2f}") in chart.title


def test_the_log_likelihood_is_the_sum_of_the_logs_of_the_chances():
    network, received, nodes, total = pa.simulate(networks.TEXTBOOK, 250, 3), Counter(), 0, 0.0
    for edge, (sender, recipient) in enumerate(zip(network.sources, network.targets, strict=True)):
        if recipient < nodes:
            total += math.log((received[recipient] + 1.7) / (edge + 1.7 * nodes))
        received[recipient] += 1
        nodes = max(nodes, sender + 1, recipient + 1)
    assert log_likelihoods(network, "in", pa.Period(0, 250), [1.7])[0] == pytest.approx(total)


@pytest.mark.parametrize("edges", dials.EDGES.values)
def test_the_curve_peaks_at_the_engines_estimate_and_crosses_the_line_at_its_interval(edges):
    curve = Curve.of(edges, 1)
    assert curve.deltas[curve.heights.argmax()] == pytest.approx(curve.mle.value, abs=0.06)
    inside = (curve.deltas >= curve.mle.model_low) & (curve.deltas <= curve.mle.model_high)
    assert ((curve.heights > -1.92) == inside).all()
    assert "Truth" not in check(hidden := charts.likelihood(curve, 0.5, answer=False))
    assert hidden.title.startswith("Cold")
    assert check(charts.likelihood(curve, 6.0, answer=True))["Truth"].x[0] == 2


def test_errors_halve_with_four_times_the_messages_and_the_snapshots_are_larger():
    tables = {edges: repeated_estimates(edges) for edges in dials.EDGES.values}
    for edges, table in tables.items():
        # The information in an edge is 0.0171891, and half of a normal law lies within 0.6745 deviations.
        assert typical_error(table["mle"]) == pytest.approx(0.6745 / math.sqrt(0.0171891 * edges), rel=0.2)
        assert typical_error(table["snapshot"]) > 1.15 * typical_error(table["mle"])
        check(charts.sampling_distributions(table, edges))
    assert typical_error(tables[1_000]["mle"]) / typical_error(tables[4_000]["mle"]) == pytest.approx(2, abs=0.3)
    assert tables[16_000]["snapshot"].var() / tables[16_000]["mle"].var() == pytest.approx(2.5, abs=0.6)


@pytest.mark.parametrize(
    ("size", "threshold", "headlines", "spikes"),
    [
        (0, 40, ["No bot yet", "None flagged"], [False, False]),
        (2_000, 40, ["Caught", "None flagged"], [True, False]),
        (2_000, 3, ["Caught", "3 wrongly flagged"], [True, False]),
        (2_000, 5_000, ["It slips through", "None flagged"], [True, True]),
        (30, 40, ["It slips through", "None flagged"], [False, False]),
    ],
)
def test_the_threshold_errs_both_ways(size, threshold, headlines, spikes):
    analysis = Analysis.of(networks.with_broadcast(size).network, Settings(threshold=threshold, runs=0))
    assert [finding.headline for finding in threshold_findings(Results.of(analysis), size)[:2]] == headlines
    assert [bool(part.spikes) for part in analysis.parts] == spikes
