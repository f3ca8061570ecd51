import math

import numpy as np
import plotly.graph_objects as go
import pytest

import pa_engine as pa
from pa_engine.outline import numbers
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_offsets, sweep_removed
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.tails import hill_chart
from pa_engine.outline.charts.timeline import delta_over_time, deltas_over_time, shares_over_time
from tests.networks import network_of


@pytest.fixture(scope="module")
def analysis():
    return pa.analyze(pa.example("talk"), runs=39)


def test_every_chart_is_valid_labelled_and_light(analysis):
    part, sweep = analysis.full, pa.sweep_threshold(analysis)
    charts = [overlay(part, "in", "snapshot", style, limit_law=True) for style in ("binned", "raw", "tail")]
    charts += [*deltas_over_time(analysis.varied(window=100)), shares_over_time(part, ("alpha", "xi", "rho"))]
    charts += [burst_timeline(analysis), sweep_offsets(sweep, 40), sweep_removed(sweep, 40), hill_chart(part, "out")]
    for chart in charts:
        figure = go.Figure(chart.figure.to_dict())
        assert all(
            [chart.title, chart.guide, figure.layout.xaxis.title.text, figure.layout.yaxis.title.text, len(chart.table)]
        )
        assert sum(len(trace.x) for trace in figure.data if "markers" in trace.mode) < 900


def test_every_window_is_on_the_chart_and_inside_the_axis():
    pairs = (
        [(i % 7, i * i % 11) for i in range(200)]
        + [(0, 100 + i) for i in range(100)]
        + [(1, 100 + i) for i in range(100)]
    )
    part = pa.analyze(network_of(pairs), window=100, runs=0).full
    assert {"no-data", "unbounded"} <= set(part.windows["delta_in_status"])
    figure = delta_over_time(part, sides=("in",)).figure
    marks = [trace for trace in figure.data if trace.customdata]
    assert sorted(row for trace in marks for row in trace.customdata) == [0, 1, 2, 3]
    low, high = figure.layout.yaxis.range
    assert all(low < math.log10(y) < high for trace in marks for y in trace.y)
    assert {"No finite δ", "No steps to fit"} <= {trace.name for trace in figure.data}


def test_thinning_keeps_the_spike(analysis):
    part = analysis.varied(window=100).full
    drawn = [row for trace in delta_over_time(part, sides=("in",)).figure.data for row in trace.customdata or ()]
    assert len(drawn) < len(part.windows) / 2
    assert np.isinf(part.windows["delta_in"][drawn]).any()


def test_degree_0_stands_beside_the_axis(analysis):
    chart = overlay(analysis.full, "out")
    data, axis = next(trace for trace in chart.figure.data if trace.name == "Data"), chart.figure.layout.xaxis
    assert dict(zip(axis.tickvals, axis.ticktext, strict=True))[data.x[0]] == "0"
    assert data.y[0] == pytest.approx((analysis.network.degrees("out") == 0).mean(), rel=1e-4)


def test_numbers_read_well():
    assert [numbers.number(v) for v in (0, 0.0000476, 0.9996, 1034.7, math.inf)] == [
        "0",
        "0.0000476",
        "1.00",
        "1,030",
        "∞",
    ]
    assert [numbers.percent(v) for v in (0, 0.0004, 0.004, 0.38, 0.999, 1)] == [
        "0%",
        "under 0.1%",
        "0.4%",
        "38%",
        "over 99%",
        "100%",
    ]
    assert [numbers.p_value(p, 199) for p in (0.005, 0.01, 0.585)] == ["p ≤ 0.005", "p = 0.010", "p = 0.58"]
    assert numbers.with_interval(pa.Estimate(0.12481, 0.0902, 0.1683)) == "0.125 (0.090 to 0.168)"
