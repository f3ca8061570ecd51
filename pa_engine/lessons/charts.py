"""The lessons' charts."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.lessons.likelihood import TRUE_DELTA, Curve, typical_error
from pa_engine.lessons.readings import tail_title
from pa_engine.models.linear.parameters import Parameters
from pa_engine.network import Network
from pa_engine.network.kinds import Side
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import ACCENT, GOLD, IN, SIMULATION, THEORY, Chart, Trace
from pa_engine.outline.charts.degrees import degree_chart
from pa_engine.outline.numbers import interval, number
from pa_engine.stats.block_variance import MODEL_CUTOFF
from pa_engine.stats.degrees import DegreeTable
from pa_engine.words import counted

_DEEPEST = 30
_SHARE_RANGE = (1e-8, 1.0)
_DELTA_RANGE = (0.4, 6.1)
_SCATTER_RANGE = (0.5, 4.5)


def power_law(network: Network, parameters: Parameters, side: Side) -> Chart:
    """A simulated network's degrees and their limit law, on axes that stay put as the parameters move."""
    degrees = DegreeTable.of(network.degrees(side))
    title = tail_title(parameters, side, degrees.largest())
    chart = degree_chart(f"lesson-{side}-degrees", title, side, degrees, law=parameters)
    drawn, (low, high) = chart.figure.to_dict(), _SHARE_RANGE
    reach = np.unique(np.geomspace(1, network.edges, 60).round())
    shares = parameters.limit_law(side, reach)
    for trace in drawn["data"]:
        if trace["name"] == "Limit law":  # it goes on past the data, where its tail straightens
            trace |= {"x": base.values(reach), "y": base.values(np.where(shares > low / 1e3, shares, np.nan))}
        elif len(trace["x"]) == 3 and trace["x"][-1] is None:  # the divider beside degree 0
            trace["y"] = [low / 10, high * 10, None]
    x_axis, y_axis = drawn["layout"]["xaxis"], drawn["layout"]["yaxis"]
    x = base.log_axis(x_axis["title"]["text"], 1, network.edges, {min(x_axis["tickvals"]): "0"})
    guide = f"Dots: one network of {counted(network.edges, 'message')}. Dashes: the limit law."
    return replace(
        chart, guide=guide, figure=base.figure(drawn["data"], x, base.log_axis(y_axis["title"]["text"], low, high))
    )


def likelihood(curve: Curve, guess: float, *, answer: bool) -> Chart:
    """The log-likelihood and a guess on it; with `answer`, the MLE and the truth too."""
    height, cutoff = curve.height(guess), -MODEL_CUTOFF / 2
    floor = min(-_DEEPEST, 1.15 * height)
    hover = [f"δ = {guess:g}\n{-height:.1f} below the top"]
    traces = [
        base.line("", curve.deltas, curve.heights, IN, line={"width": 2.5}),
        base.line("95% line", _DELTA_RANGE, [cutoff] * 2, SIMULATION, line={"width": 1.25, "dash": "dash"}),
        base.points("Your guess", [guess], [height], ACCENT, hover, marker={"size": 14}),
    ]
    if guess == curve.deltas[curve.heights.argmax()]:
        title = f"δ = {guess:g} is as high as this slider can climb"
    elif height >= cutoff:
        title = f"Warm: the data cannot rule out δ = {guess:g}"
    else:
        odds = "over a million" if height < -math.log(1e6) else number(math.exp(-height), 2)
        title = f"Cold: the best δ makes this history {odds} times as likely"
    guide = "Higher is likelier. Every δ at which the curve is above the dashed line is in the 95% interval."
    if answer:
        mle = curve.mle
        traces.append(base.points("MLE", [mle.value], [0.0], IN, marker={"symbol": "diamond", "size": 10}))
        traces.append(base.rules("Truth", [TRUE_DELTA], floor, -floor, THEORY))
        limits = interval(mle.model_low, mle.model_high)
        title = f"The MLE is {number(mle.value)} ({limits}), and the truth is {TRUE_DELTA:g}"
    x = base.axis("δ_in", range=list(_DELTA_RANGE), showgrid=False)
    y = base.axis("Log-likelihood, below its top", range=[floor, -floor / 12])
    table = pd.DataFrame({"delta_in": curve.deltas, "log_likelihood": curve.heights})
    return Chart("lesson-likelihood", title, guide, base.figure(traces, x, y), table)


def sampling_distributions(estimates: pd.DataFrame, edges: int) -> Chart:
    """Histograms of both estimators over many networks of one size."""
    low, high = _SCATTER_RANGE
    limits = np.linspace(low, high, round((high - low) * math.sqrt(edges) / 4) + 1)
    traces: list[Trace] = []
    tallest = 0
    for column, name, colour, dash in (("snapshot", "Snapshot", GOLD, "dot"), ("mle", "MLE", IN, "solid")):
        counts = np.histogram(estimates[column].dropna(), limits)[0]
        first, last = np.flatnonzero(counts)[[0, -1]]
        x, y = limits[first : last + 2].repeat(2), np.pad(counts[first : last + 1].repeat(2), 1)
        traces.append(
            base.line(name, x, y, colour, line={"dash": dash}, fill="tozeroy", fillcolor=base.faded(colour, 0.2))
        )
        tallest = max(tallest, int(counts.max()))
    traces.append(base.rules("Truth", [TRUE_DELTA], 0, 2 * tallest, THEORY))
    errors = [number(typical_error(estimates[column]), 2) for column in ("mle", "snapshot")]
    title = f"Typical error: {errors[0]} for the MLE, {errors[1]} for the snapshot"
    guide = f"{len(estimates)} networks of {edges:,} messages. Half of the estimates are within the typical error."
    if beyond := sum(int((~estimates[column].between(low, high)).sum()) for column in ("mle", "snapshot")):
        guide += f" Off the chart: {beyond}."
    x_axis = base.axis("Estimate of δ_in", range=[low, high], showgrid=False)
    drawn = base.figure(traces, x_axis, base.axis("Networks", range=[0, 1.1 * tallest]))
    return Chart("lesson-sampling", title, guide, drawn, estimates)


def class_intervals(table: pd.DataFrame, truth: float | None, *, simulated: bool = False) -> Chart:
    """An upright interval for each row's `student`, `delta_in`, `low` and `high`; and the truth, once it is known."""
    lows, highs, places = table["low"].to_numpy(), table["high"].to_numpy(), np.arange(1, len(table) + 1)
    missed = np.zeros(len(table), np.bool_) if truth is None else (lows > truth) | (highs < truth)
    rows = zip(table["student"], table["delta_in"], lows, highs, strict=True)
    hover = np.array([f"{student}\n{value:.4g} ({low:.4g} to {high:.4g})" for student, value, low, high in rows])
    traces: list[Trace] = []
    for name, colour, symbol, chosen in (
        ("Interval" if truth is None else "Holds the truth", IN, "circle", ~missed),
        ("Misses", ACCENT, "x", missed),
    ):
        if chosen.any():
            ends = np.column_stack([lows[chosen], highs[chosen], np.full(chosen.sum(), np.nan)]).ravel()
            values, marker = table["delta_in"].to_numpy()[chosen], {"symbol": symbol, "size": 8}
            traces.append(base.line("", places[chosen].repeat(3), ends, colour))
            traces.append(base.points(name, places[chosen], values, colour, hover[chosen].tolist(), marker=marker))
    title, guide = f"{counted(len(table), 'interval')} so far", "Each line is one student’s 95% interval."
    if truth is None:
        guide += " Where would you put the truth?"
    else:
        traces.insert(0, base.line("Truth", [0, len(table) + 1], [truth] * 2, THEORY, line={"dash": "dash"}))
        title = f"Intervals that hold the true δ_in of {truth:g}: {int((~missed).sum())} of {len(table)}"
        guide += " The truth stands still; it is the intervals that vary."
    x = base.axis("Student", range=[0, len(table) + 1], showgrid=False, tick0=0, dtick=1 if len(table) < 13 else 10)
    drawn = base.figure(traces, x, base.axis("δ_in after the change"))
    return Chart("class-intervals", f"A simulated class. {title}" if simulated else title, guide, drawn, table)
