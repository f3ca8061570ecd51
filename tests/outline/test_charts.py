import subprocess
import sys

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.analysis.results import Results
from pa_engine.outline.charts.ageing import ageing_chart
from pa_engine.outline.charts.axes import log_axis
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.offsets import offsets_chart
from pa_engine.outline.charts.palette import IN, OUT
from pa_engine.outline.charts.spec import Axis, Band, Bars, Panel, Points, Rules, band
from pa_engine.outline.charts.timeline import delta_over_time, deltas_over_time
from pa_engine.runtime.cache import size_of
from tests.charts import chart_named, chart_of, every_chart, marks, named_marks, talk
from tests.networks import network_of


def test_every_chart_is_labelled_and_light():
    for chart in every_chart():
        assert all([chart.title, chart.guide, len(chart.table), *(a.title for axes in chart.axes for a in axes)])
        assert sum(len(mark.x) for mark in marks(chart, Points)) < 900
        assert all(len(mark.hover) == len(mark.x) for mark in marks(chart) if mark.hover)


def test_an_offset_has_its_sides_colour_wherever_it_stands():
    chart = offsets_chart({name: talk().full.mle[name] for name in ("delta_out", "delta_in")})
    assert [mark.colour for mark in marks(chart)] == [OUT, OUT, IN, IN]


def test_every_window_is_on_the_chart_and_inside_the_axis():
    pairs = [(i % 7, i * i % 11) for i in range(200)] + [(sender, 100 + i) for sender in (0, 1) for i in range(100)]
    part = Results.of(pa.analyze(network_of(pairs), window=100, runs=0)).full
    assert {"no-data", "unbounded"} <= set(part.windows["delta_in_status"])
    chart = delta_over_time(part, sides=("in",))
    dots = [mark for mark in marks(chart, Points) if mark.rows]
    assert sorted(row for mark in dots for row in mark.rows) == [0, 1, 2, 3]
    low, high = chart.panels[0].y.limits
    assert all(low < y < high for mark in dots for y in mark.y)
    assert {"No finite δ", "No steps to fit"} <= set(named_marks(chart))


def test_thinning_keeps_the_spike():
    part = talk(100).full
    drawn = [row for mark in marks(delta_over_time(part, sides=("in",)), Points) for row in mark.rows]
    assert len(drawn) < len(part.windows) / 2
    assert np.isinf(part.windows["delta_in"][drawn]).any()


def test_the_full_and_the_reduced_network_share_their_axes():
    (full,), (reduced,) = (chart.panels for chart in deltas_over_time(talk()))
    assert (full.x, full.y) == (reduced.x, reduced.y)
    assert delta_over_time(talk().reduced).panels[0].y != full.y


def test_change_points_stand_at_their_times_in_their_sides_colour():
    part = talk().full
    rules = {rule.colour: rule.at for rule in marks(delta_over_time(part), Rules)}
    for side, colour in (("in", IN), ("out", OUT)):
        assert list(rules[colour]) == list(part.network.times_at(np.array(part.change_points[side])))


def test_degree_0_stands_beside_the_axis():
    chart = overlay(talk().subject, "out")
    data = named_marks(chart)["Data"]
    assert chart.panels[0].x.ticks[data.x[0]] == "0"
    assert data.y[0] == pytest.approx((talk().subject.network.degrees("out") == 0).mean())


def test_a_log_axis_has_round_plain_ticks_and_holds_the_extra_ones():
    axis = log_axis("y", 1e-5, 10, {1e-6: "0"})
    assert list(axis.ticks.values()) == ["10⁻⁵", "10⁻⁴", "0.001", "0.01", "0.1", "1", "10", "0"]
    assert axis.limits[0] < 1e-6 < 10 < axis.limits[1] < 20


def test_a_single_interval_is_a_bar():
    assert isinstance(band([1, 2], [0, np.nan], [1, np.nan], IN), Bars)
    assert isinstance(band([1, 2], [0, 0], [1, 1], IN), Band)


def test_bars_and_rules_are_strokes_with_gaps_between_them():
    panel, gap = Panel(Axis("x"), Axis("y", (0, 9)), []), np.nan
    upright = [[1, 1, 1, 2, 2, 2], [3, 5, gap, 3, 6, gap]]
    np.testing.assert_equal(np.array(panel.path(Bars([1, 2], 3, [5, 6], colour=IN))), upright)
    np.testing.assert_equal(np.array(panel.path(Bars([1, 2], 3, [5, 6], horizontal=True, colour=IN))), upright[::-1])
    np.testing.assert_equal(np.array(panel.path(Rules([4], colour=IN))), [[4, 4, 4], [0, 9, gap]])
    with pytest.raises(ValueError, match="need limits"):
        Panel(Axis("x"), Axis("y"), []).path(Rules([4], colour=IN))


def test_a_cache_counts_a_charts_coordinates():
    assert size_of(chart_of(Points(np.ones(10_000), np.ones(10_000), colour=IN))) > 160_000
    assert size_of(chart_named("model-scores")) < 100_000


def test_charts_are_built_without_a_renderer():
    modules = ", ".join(f"pa_engine.outline.charts.{name}" for name in ("broadcasts", "models", "tails"))
    script = f"import sys, {modules}; sys.exit(bool({{'plotly', 'matplotlib'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_envelope_begins_at_the_least_degree_that_a_node_can_have():
    analysis = pa.analyze(pa.simulate(pa.UndirectedParameters(edges_per_node=3), 900, seed=0), runs=5)
    (envelope,) = marks(overlay(Results.of(analysis, ["test"]).full, "all", None, "binned"), Band)
    assert np.nanmin(envelope.x) == 3


def test_ages_that_are_hardly_cited_do_not_squeeze_the_ageing_curve():
    results = Results.of(pa.analyze(pa.simulate(pa.CitationParameters(half_life=10), 6000, seed=0), runs=0))
    chart = ageing_chart(results.full.mle.ageing, results.words)
    (drawn,) = marks(chart, Band)
    assert 3 * 10 < np.nanmax(drawn.x) < chart.table["age"].max() / 2
    assert "only in the table" in chart.guide
