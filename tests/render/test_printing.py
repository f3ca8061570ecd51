import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import dates
from matplotlib.figure import Figure
from matplotlib.image import imread

from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.palette import IN
from pa_engine.outline.charts.spec import Axis, Line
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.render.printing import caption, image
from pa_engine.render.printing.panels import draw_panels, label
from pa_engine.render.printing.styles import STYLES
from tests.charts import AWKWARD, chart_named, chart_of, chart_saying, every_chart, named_marks, talk


def drawn(chart, style="colour"):
    figure = Figure()
    return figure, dict(draw_panels(figure, chart, STYLES[style]))


def panels(chart):
    return drawn(chart)[0].axes


def pixels(chart, style):
    return imread(io.BytesIO(image(chart, "png", style)))


def test_the_dots_stand_at_the_estimates_and_their_dates():
    (panel,) = panels(delta_over_time(talk().reduced, sides=("in",)))
    x, y = panel.collections[1].get_offsets().T
    windows = talk().reduced.windows
    np.testing.assert_allclose(y, windows["delta_in"], rtol=1e-4)
    np.testing.assert_allclose(x, dates.date2num(windows[["start", "end"]].to_numpy()).mean(axis=1), rtol=0, atol=2e-5)
    assert panel.get_yscale() == "log"
    assert panel.get_ylim()[0] < y.min() < y.max() < panel.get_ylim()[1] < 3 * y.max()


def test_degree_zero_keeps_its_tick_and_its_own_piece_of_the_band():
    (panel,) = panels(overlay(talk().reduced, "in"))
    assert {tick.get_text(): tick.get_position()[0] for tick in panel.get_xticklabels()}["0"] == 0.4
    assert "10⁻⁴" in [tick.get_text() for tick in panel.get_yticklabels()]
    assert [piece.vertices[:, 0].max() < 1 for piece in panel.collections[0].get_paths()] == [True, False]


def test_a_second_axis_is_a_panel_below_or_a_scale_on_the_right():
    upper, lower = panels(chart_named("broadcast-timeline"))
    assert sorted(lower.collections[0].get_offsets()[:, 1]) == [150, 1600, 3000, 4500]
    assert upper.get_position().y0 > lower.get_position().y1
    assert upper.get_xlim() == lower.get_xlim()
    left, right = panels(chart_named("threshold-sweep-removed"))
    assert (left.get_yscale(), right.get_yscale()) == ("linear", "log")
    assert left.get_position().bounds == right.get_position().bounds
    assert left.yaxis.get_major_formatter()(0.25, 0) == "25%"


def test_the_journal_style_is_one_grey_column_on_white_without_a_headline():
    chart = delta_over_time(talk().full)
    journal = pixels(chart, "journal")
    assert journal.shape[1] / 600 * 25.4 == pytest.approx(85, abs=0.5)
    assert np.ptp(journal[..., :3], axis=2).max() == 0
    assert (journal[0, 0] == 1).all()
    assert journal[..., 3].min() == 1
    retitled = replace(chart, title="Another finding", guide="Another guide")
    assert np.array_equal(journal, pixels(retitled, "journal"))
    assert not np.array_equal(colour := pixels(chart, "colour"), pixels(retitled, "colour"))
    assert np.ptp(colour[..., :3], axis=2).max() > 0.5


def test_in_grey_series_differ_by_dash_and_by_marker():
    legend = drawn(delta_over_time(talk().full), "journal")[1]
    (in_line, in_dots), (out_line, out_dots) = legend["δᵢₙ"], legend["δₒᵤₜ"]
    assert (in_line.is_dashed(), out_line.is_dashed()) == (False, True)
    assert len(in_dots.get_paths()[0]) != len(out_dots.get_paths()[0])


def test_long_numbers_on_an_axis_do_not_run_together():
    limits = (100_000_000, 600_000_000)
    chart = chart_of(Line(limits, [1, 2], colour=IN), x=Axis("Time", limits))
    (panel,) = drawn(chart, "journal")[0].axes
    assert 2 <= sum(limits[0] <= tick <= limits[1] for tick in panel.get_xticks()) <= 4


def test_in_grey_each_sides_change_points_have_a_dash_and_a_legend_entry_of_their_own():
    chart = delta_over_time(talk().full)
    grey = drawn(chart, "journal")[1]
    lines = [grey[name][0] for name in ("δᵢₙ", "δₒᵤₜ", "Change in δᵢₙ", "Change in δₒᵤₜ")]
    assert len({str(line._unscaled_dash_pattern) for line in lines}) == 4


def test_every_chart_prints_with_its_whole_legend():
    for chart in every_chart():
        assert ElementTree.fromstring(image(chart, "svg", "journal")).tag.endswith("svg")
        assert list(drawn(chart)[1]) == [label(name) for name in named_marks(chart)]


def test_the_caption_names_each_axis_once():
    scores, bursts = (caption(chart_named(name)) for name in ("model-scores", "broadcast-timeline"))
    assert "Horizontal: Misfit; Gain, in nats. Vertical: Model." in scores
    assert "Horizontal: Date (UTC). Vertical: δ_in (log scale); Run length." in bursts


def test_panels_side_by_side_share_their_rows():
    left, right = panels(chart_named("model-scores"))
    assert left.get_position().x1 < right.get_position().x0
    assert (left.get_ylabel(), right.get_ylabel()) == ("Model", "")
    assert left.get_ylim() == right.get_ylim()


@pytest.mark.parametrize("name", AWKWARD)
def test_text_stays_text(name):
    chart = chart_saying(name)
    assert panels(chart)[0].get_xlabel() == name
    svg = ElementTree.fromstring(image(chart, "svg"))
    assert not {"script", "img", "image", "a"} & {element.tag.rpartition("}")[2] for element in svg.iter()}
    assert caption(chart).count(name) == 3
    assert caption(chart) in "".join(svg.itertext())


def test_threads_and_a_users_matplotlib_settings_change_nothing():
    chart = chart_saying("Title")
    alone = {style: image(chart, "svg", style) for style in ("colour", "journal")}
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "red"}), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda style: image(chart, "svg", style), [*alone] * 2)) == [*alone.values()] * 2
        assert matplotlib.rcParams["text.usetex"]


def test_matplotlib_loads_only_with_the_first_file():
    script = "import sys, pa_engine.dashboard.share; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
