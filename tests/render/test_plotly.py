import html
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from pa_engine.outline.charts.palette import IN
from pa_engine.outline.charts.spec import Axis, Line, band
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.render.plotly import figure
from tests.charts import AWKWARD, chart_named, chart_of, chart_saying, every_chart, named_marks, talk


def validated(chart, **options):
    return go.Figure(figure(chart, **options).to_dict())


def test_every_figure_is_valid_and_strict_json():
    for chart in every_chart():
        drawn = validated(chart, titled=True)
        json.dumps(drawn.to_dict(), allow_nan=False)
        assert [trace.name for trace in drawn.data if trace.showlegend] == [
            name.replace("δ_in", "δ<sub>in</sub>").replace("δ_out", "δ<sub>out</sub>") for name in named_marks(chart)
        ]


def test_a_dot_stands_at_its_windows_estimate_and_date_and_carries_its_row():
    windows = talk().reduced.windows
    drawn = validated(delta_over_time(talk().reduced, sides=("in",)))
    (dots,) = (trace for trace in drawn.data if trace.customdata)
    assert list(dots.customdata) == list(range(len(windows)))
    np.testing.assert_allclose(dots.y, windows["delta_in"], rtol=1e-4)
    middles = (windows["start"] + (windows["end"] - windows["start"]) / 2).to_numpy()
    assert np.abs(np.array(dots.x, "datetime64[ms]") - middles).max() <= np.timedelta64(1, "s")
    assert drawn.layout.xaxis.type == "date"


def test_a_log_axis_has_its_range_in_powers_and_raised_exponents():
    axis = validated(chart_of(y=Axis("y", (1e-4, 10), scale="log", ticks={1e-4: "10⁻⁴", 1: "1"}))).layout.yaxis
    assert (axis.range, axis.ticktext) == ((-4, 1), ("10<sup>−4</sup>", "1"))


def test_a_band_breaks_where_a_limit_is_unknown():
    (area,) = validated(chart_of(band([1, 2, 3, 4, 5], [0, 1, np.nan, 2, 3], [5, 6, 7, 8, 9], IN))).data
    assert area.x == (1, 2, 2, 1, 1, None, 4, 5, 5, 4, 4, None)
    assert area.y == (5, 6, 1, 0, 5, None, 8, 9, 3, 2, 8, None)


def test_times_keep_all_their_digits():
    (line,) = validated(chart_of(Line([1_700_000_001.5, 1_700_000_002.5], [1 / 3, np.inf], colour=IN))).data
    assert (line.x, line.y) == ((1_700_000_001.5, 1_700_000_002.5), (0.33333, None))


def test_a_second_panel_is_below_beside_or_over_the_first():
    rows, columns, overlaid = (
        validated(chart_named(name)) for name in ("broadcast-timeline", "model-scores", "threshold-sweep-removed")
    )
    assert rows.layout.yaxis2.domain[1] < rows.layout.yaxis.domain[0]
    assert (rows.layout.xaxis.anchor, rows.data[0].yaxis, rows.data[-1].yaxis) == ("y2", None, "y2")
    assert columns.layout.xaxis.domain[1] < columns.layout.xaxis2.domain[0]
    assert columns.data[-1].xaxis == "x2"
    assert (overlaid.layout.yaxis2.overlaying, overlaid.layout.yaxis2.side) == ("y", "right")


@pytest.mark.parametrize("name", AWKWARD)
def test_text_stays_text(name):
    drawn, escaped = validated(chart_saying(name), titled=True), html.escape(name, quote=False)
    layout, (line,) = drawn.layout, drawn.data
    assert {line.name, layout.title.text, layout.xaxis.title.text, *layout.yaxis.ticktext} == {escaped}
    assert line.hovertext == (escaped, f"{escaped}<br>{escaped}")


def test_the_finding_is_on_the_figure_only_if_asked_for_and_is_broken_into_lines():
    chart = chart_saying("word " * 20)
    assert validated(chart).layout.title.text is None
    assert validated(chart, titled=True).layout.title.text.count("<br>") == 1
