"""The dashboard in Chromium: its sliders, and its start."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

import pa_engine as pa
from benchmarks.networks import talk_like
from benchmarks.timing import DUTCH_EDGES, Row, print_ratios, side_by_side
from pa_engine.analysis.results import Results
from pa_engine.outline.charts.degrees import overlay
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.render.plotly import figure
from tests.browser.driver import LOCAL, STREAMLIT, Visitor, find_chromium, serve

# Starts a clock at the next key press, and stops it once the chart at `place` has been drawn anew.
_TIME_REDRAW = """place => {
  const traces = () => JSON.stringify(document.querySelectorAll(".js-plotly-plot")[place]?.data);
  const before = traces();
  window.redrawn = new Promise((done, fail) => document.addEventListener("keydown", () => {
    const start = performance.now();
    const unchanged = () => [before, undefined].includes(traces());
    const look = () => unchanged() ? requestAnimationFrame(look) : done(performance.now() - start);
    look();
    setTimeout(fail, 20000, "The chart did not change.");
  }, {once: true, capture: true}));
}"""
_STORED_PAGE = """
import plotly.io, streamlit as st
for place in range(3):
    st.plotly_chart(plotly.io.read_json(f"{place}.json"))
"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


def redraw_seconds(visitor, slider, key, chart):
    visitor.page.evaluate(_TIME_REDRAW, chart)
    with visitor.rerunning() as page:
        page.get_by_role("slider", name=slider).press(key)
        return page.evaluate("window.redrawn") / 1000


def _slider_times(browser, path):
    """The median of moves that each need new work. PageUp moves the threshold by a tenth of its range."""
    with serve([*LOCAL, path, "--window=10000", "--threshold=45"]) as server:
        visitor = Visitor(browser, server.url).open()
        windows = [redraw_seconds(visitor, "Window size", "ArrowLeft", 0) for _ in range(4)]
        visitor.open("?window=10000")
        thresholds = [redraw_seconds(visitor, "Broadcast threshold", "PageUp", 2) for _ in range(5)]
        visitor.context.close()
    return statistics.median(windows), statistics.median(thresholds)


def slider_rows(browser, folder):
    times = []
    for edges in (DUTCH_EDGES, DUTCH_EDGES // 20):
        pa.save(talk_like(edges, sizes=range(50, 190, 10)), path := Path(folder, "edges.parquet"))
        times.append(_slider_times(browser, path))
    yield Row("window slider, to a redrawn chart", times[0][0], times[1][0], 1.5)
    yield Row("threshold slider, to estimates and a first envelope", times[0][1], times[1][1], 2.5)


def first_chart_seconds(browser, command, cwd):
    """From the start of the process to a drawn chart."""
    start = time.perf_counter()
    with serve(command, cwd=cwd) as server:
        page = browser.new_page()
        page.goto(server.url, wait_until="commit")
        page.wait_for_selector(".js-plotly-plot .main-svg", timeout=120_000)
        taken = time.perf_counter() - start
        page.close()
    return taken


def start_rows(browser, folder):
    def python(*arguments):
        return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    yield Row(
        "`--help`, beside `import typer`",
        *side_by_side(python("-m", "pa_engine", "--help"), python("-c", "import typer")),
        3,
    )
    part = Results.of(pa.analyze(pa.example()), ["test"]).subject
    for place, chart in enumerate((delta_over_time(part), overlay(part, "in"), overlay(part, "out"))):
        figure(chart).write_json(Path(folder, f"{place}.json"))
    Path(folder, "stored.py").write_text(_STORED_PAGE)
    stored = [*STREAMLIT, "--browser.gatherUsageStats=false", "--server.port={port}", "stored.py"]
    rounds = [[first_chart_seconds(browser, command, folder) for command in (LOCAL, stored)] for _ in range(5)]
    yield Row("first chart, beside three stored charts", *map(statistics.median, zip(*rounds, strict=True)), 1.5)


def main():
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        print_ratios("a twentieth the size", slider_rows(browser, folder))
        print_ratios("yardstick", start_rows(browser, folder))
