"""One chart of every kind, for the tests of the outline and of both renderers."""

from functools import cache

import numpy as np
import pandas as pd

import pa_engine as pa
from pa_engine.analysis.results import Results
from pa_engine.lessons import charts as lessons
from pa_engine.lessons.likelihood import Curve
from pa_engine.lessons.networks import TEXTBOOK
from pa_engine.outline.charts import broadcasts, degrees, models, offsets, tails, timeline
from pa_engine.outline.charts.palette import IN
from pa_engine.outline.charts.spec import Axis, Chart, Line, Panel

AWKWARD = (
    "<img src=zq1.png onerror=alert(1)>",
    "![zq2](zq2.png) **b**",
    r"$\frac{zq3$ \input{x} 100% #1",
    "</pre></title><script src=zq4.js></script>",
    "a --> b <sub>in</sub> _c",
)


@cache
def talk(window=None):
    """The default example, which has dates, broadcasters, a spike and change points."""
    analysis = pa.analyze(pa.example("talk"), window=window, runs=0 if window else 39)
    return Results.of(analysis, () if window else ("test", "tails", "sweep"))


@cache
def every_chart():
    results, small = talk(), pa.example("textbook").select(np.arange(50_000) < 2_000)
    comparison, words = pa.compare_models(small, runs=3), results.words
    estimates = pd.DataFrame({"mle": [1.9, 2, 2.1], "snapshot": [1.5, 2, 2.6]})
    slips = pd.DataFrame({"student": ["a", "b"], "delta_in": [1, 2], "low": [0.5, 1.5], "high": [1.2, 2.5]})
    return [
        *(degrees.overlay(results.subject, "in", None, style, limit_law=True) for style in ("binned", "raw", "tail")),
        *timeline.deltas_over_time(talk(100)),
        timeline.shares_over_time(results.full, ("alpha", "xi", "rho")),
        broadcasts.burst_timeline(results),
        broadcasts.sweep_offsets(results.sweep, 40),
        broadcasts.sweep_removed(results.sweep, 40, words.edge),
        offsets.offsets_chart({name: results.full.mle[name] for name in ("delta_in", "delta_out")}),
        tails.hill_chart(results.subject, "out"),
        models.scores_chart(comparison, words),
        models.attachment_charts(comparison.ladder, words)[0],
        models.recency_charts(comparison.ladder, words)[0],
        models.envelope_charts(comparison, "free", words, limit_law=True)[0],
        lessons.power_law(small, TEXTBOOK, "in"),
        lessons.likelihood(Curve.of(1000, 1), 1.0, answer=True),
        lessons.sampling_distributions(estimates, 1000),
        lessons.class_intervals(slips, 1.0),
    ]


def chart_named(name):
    return next(chart for chart in every_chart() if chart.name == name)


def marks(chart, kind=object):
    return [mark for panel in chart.panels for mark in panel.marks if isinstance(mark, kind)]


def named_marks(chart):
    return {mark.name: mark for mark in marks(chart) if mark.name}


def chart_of(*shown, x=None, y=None):
    return Chart("plain", "Title", "Guide", pd.DataFrame(), [Panel(x or Axis("x"), y or Axis("y"), shown)])


def chart_saying(text):
    """A chart with `text` in every place that takes some."""
    line = Line([1, 2], [1, 3], colour=IN, name=text, hover=[text, f"{text}\n{text}"])
    return Chart("plain", text, text, pd.DataFrame(), [Panel(Axis(text), Axis("y", ticks={2: text}), [line])])
