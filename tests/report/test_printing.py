import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import dates
from matplotlib.figure import Figure
from matplotlib.image import imread

import pa_engine as pa
from pa_engine.checks.model_comparison import compare_models
from pa_engine.outline.charts import base, lessons, models
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_removed
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.render.printing import caption, image
from pa_engine.render.printing.panels import draw_panels
from pa_engine.render.printing.styles import STYLES
from tests.report.samples import NAMES


def drawn(chart, style="colour"):
    figure, content = Figure(), chart.figure.to_dict()
    return figure, dict(draw_panels(figure, content["data"], content["layout"], STYLES[style]))


def panels(chart):
    return drawn(chart)[0].axes


def pixels(chart, style):
    return imread(io.BytesIO(image(chart, "png", style)))


def plain_chart(text="Title"):
    traces = [base.line(text, [1, 2], [1, 3], base.IN), base.line("Other", [1, 2], [2, 1], base.OUT)]
    return base.Chart("plain", text, text, base.figure(traces, base.axis(text), base.axis("y")), pd.DataFrame())


def test_the_dots_stand_at_the_estimates_and_their_dates(talk):
    (panel,) = panels(delta_over_time(talk.reduced, sides=("in",)))
    x, y = panel.collections[0].get_offsets().T
    windows = talk.reduced.windows
    np.testing.assert_allclose(y, windows["delta_in"], rtol=1e-4)
    np.testing.assert_allclose(x, dates.date2num(windows["end"].to_numpy()), rtol=0, atol=1e-6)
    assert panel.get_yscale() == "log"
    assert panel.get_ylim()[0] < y.min() < y.max() < panel.get_ylim()[1] < 3 * y.max()


def test_degree_zero_keeps_its_tick_and_its_own_piece_of_the_band(talk):
    (panel,) = panels(overlay(talk.reduced, "in"))
    assert {tick.get_text(): tick.get_position()[0] for tick in panel.get_xticklabels()}["0"] == 0.4
    assert "10⁻⁴" in [tick.get_text() for tick in panel.get_yticklabels()]
    assert [patch.get_xy()[:, 0].max() < 1 for patch in panel.patches] == [True, False]


def test_a_second_axis_is_a_panel_below_or_a_scale_on_the_right(talk):
    upper, lower = panels(burst_timeline(talk))
    assert sorted(lower.collections[0].get_offsets()[:, 1]) == [150, 1600, 3000, 4500]
    assert upper.get_position().y0 > lower.get_position().y1
    assert upper.get_xlim() == lower.get_xlim()
    left, right = panels(sweep_removed(pa.sweep_threshold(talk), 40))
    assert (left.get_yscale(), right.get_yscale()) == ("linear", "log")
    assert left.get_position().bounds == right.get_position().bounds
    assert left.yaxis.get_major_formatter()(0.25, 0) == "25%"


def test_the_journal_style_is_one_grey_column_on_white_without_a_headline(talk):
    chart = delta_over_time(talk.full)
    journal = pixels(chart, "journal")
    assert journal.shape[1] / 600 * 25.4 == pytest.approx(85, abs=0.5)
    assert np.ptp(journal[..., :3], axis=2).max() == 0
    assert (journal[0, 0] == 1).all()
    assert journal[..., 3].min() == 1
    retitled = replace(chart, title="Another finding", guide="Another guide")
    assert np.array_equal(journal, pixels(retitled, "journal"))
    assert not np.array_equal(colour := pixels(chart, "colour"), pixels(retitled, "colour"))
    assert np.ptp(colour[..., :3], axis=2).max() > 0.5


def test_in_grey_series_differ_by_dash_and_by_marker(talk):
    legend = drawn(delta_over_time(talk.full), "journal")[1]
    (in_line, in_dots), (out_line, out_dots) = legend["δᵢₙ"], legend["δₒᵤₜ"]
    assert (in_line.is_dashed(), out_line.is_dashed()) == (False, True)
    assert len(in_dots.get_paths()[0]) != len(out_dots.get_paths()[0])


def test_long_numbers_on_an_axis_do_not_run_together():
    limits = [100_000_000, 600_000_000]
    figure = base.figure([base.line("", limits, [1, 2], base.IN)], base.axis("Time", range=limits), base.axis("y"))
    (panel,) = drawn(replace(plain_chart(), figure=figure), "journal")[0].axes
    assert 2 <= sum(limits[0] <= tick <= limits[1] for tick in panel.get_xticks()) <= 4


def test_the_charts_of_models_and_lessons_print(small):
    comparison = compare_models(small, runs=3)
    estimates = pd.DataFrame({"mle": [1.9, 2, 2.1], "snapshot": [1.5, 2, 2.6]})
    slips = pd.DataFrame({"student": ["a", "b"], "delta_in": [1, 2], "low": [0.5, 1.5], "high": [1.2, 2.5]})
    charts = [
        models.scores_chart(comparison),
        models.attachment_charts(comparison.ladder)[0],
        lessons.sampling_distributions(estimates, 1000),
        lessons.class_intervals(slips, 1.0),
    ]
    for chart in charts:
        assert ElementTree.fromstring(image(chart, "svg", "journal")).tag.endswith("svg")
        assert set(drawn(chart)[1]) == {trace["name"] for trace in chart.figure.to_dict()["data"]} - {""}
    left, right = panels(charts[0])
    assert left.get_position().x1 < right.get_position().x0
    assert left.get_ylabel() == "Model"


@pytest.mark.parametrize("name", [*NAMES[:4], "a --> b <sub>in</sub> _c"])
def test_text_stays_text(name):
    chart = plain_chart(name)
    assert panels(chart)[0].get_xlabel() == name
    svg = ElementTree.fromstring(image(chart, "svg"))
    assert not {"script", "img", "image", "a"} & {element.tag.rpartition("}")[2] for element in svg.iter()}
    assert caption(chart).count(name) == 3
    assert caption(chart) in "".join(svg.itertext())


def test_threads_and_a_users_matplotlib_settings_change_nothing():
    chart = plain_chart()
    alone = {style: image(chart, "svg", style) for style in ("colour", "journal")}
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "red"}), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda style: image(chart, "svg", style), [*alone] * 2)) == [*alone.values()] * 2
        assert matplotlib.rcParams["text.usetex"]


def test_matplotlib_loads_only_with_the_first_file():
    script = "import sys, pa_engine.dashboard.share; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
