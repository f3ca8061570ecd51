"""The lessons' charts."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.lessons.likelihood import TRUE_DELTA, Curve, typical_error
from pa_engine.lessons.readings import tail_title
from pa_engine.models import Parameters
from pa_engine.network import Network, Side
from pa_engine.outline.charts.degrees import degree_chart
from pa_engine.outline.charts.palette import ACCENT, GOLD, IN, SIMULATION, THEORY, Colour
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Dash, Line, Mark, Panel, Points, Rules, Symbol
from pa_engine.outline.numbers import interval, number
from pa_engine.runtime.kernels import Longs
from pa_engine.stats import MODEL_CUTOFF, DegreeTable
from pa_engine.words import counted

_DEEPEST = 30
_LOWEST_SHARE = 1e-8
_DELTA_RANGE = (0.4, 6.1)
_SCATTER_RANGE = (0.5, 4.5)
_ESTIMATORS: dict[str, tuple[str, Colour, Dash]] = {"snapshot": ("Snapshot", GOLD, "dot"), "mle": ("MLE", IN, "solid")}


def power_law(network: Network, parameters: Parameters, side: Side) -> Chart:
    """A simulated network's degrees and their limit law, on axes that stay put as the parameters move."""
    degrees = DegreeTable.of(network.degrees(side))
    title = tail_title(parameters, side, degrees.largest())
    corner = (network.edges, _LOWEST_SHARE)
    chart = degree_chart(f"lesson-{side}-degrees", title, side, degrees, law=parameters, corner=corner)
    return replace(chart, guide=f"Dots: one network of {counted(network.edges, 'message')}. Dashes: the limit law.")


def likelihood(curve: Curve, guess: float, *, answer: bool) -> Chart:
    """The log-likelihood and a guess on it; with `answer`, the MLE and the truth too."""
    height, cutoff = curve.height(guess), -MODEL_CUTOFF / 2
    floor = min(-_DEEPEST, 1.15 * height)
    hover = [f"δ = {guess:g}\n{-height:.1f} below the top"]
    marks: list[Mark] = [
        Line(curve.deltas, curve.heights, width=2.5, colour=IN),
        Line(_DELTA_RANGE, [cutoff] * 2, width=1.25, dash="dash", colour=SIMULATION, name="95% line"),
        Points([guess], [height], size=14, colour=ACCENT, name="Your guess", hover=hover),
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
        marks.append(Points([mle.value], [0.0], "diamond", 10, colour=IN, name="MLE"))
        marks.append(Rules([TRUE_DELTA], colour=THEORY, name="Truth"))
        limits = interval(mle.model_low, mle.model_high)
        title = f"The MLE is {number(mle.value)} ({limits}), and the truth is {TRUE_DELTA:g}"
    panel = Panel(Axis("δ_in", _DELTA_RANGE), Axis("Log-likelihood, below its top", (floor, -floor / 12)), marks)
    table = pd.DataFrame({"delta_in": curve.deltas, "log_likelihood": curve.heights})
    return Chart("lesson-likelihood", title, guide, table, [panel])


def sampling_distributions(estimates: pd.DataFrame, edges: int) -> Chart:
    """Histograms of both estimators over many networks of one size."""
    low, high = _SCATTER_RANGE
    limits = np.linspace(low, high, round((high - low) * math.sqrt(edges) / 4) + 1)
    marks: list[Mark] = []
    tallest = 0
    for column, (name, colour, dash) in _ESTIMATORS.items():
        counts = np.histogram(estimates[column].dropna(), limits)[0]
        first, last = np.flatnonzero(counts)[[0, -1]]
        x, y = limits[first : last + 2].repeat(2), np.pad(counts[first : last + 1].repeat(2), 1)
        marks.append(Line(x, y, dash=dash, fill=0.2, colour=colour, name=name))
        tallest = max(tallest, int(counts.max()))
    marks.append(Rules([TRUE_DELTA], colour=THEORY, name="Truth"))
    errors = [number(typical_error(estimates[column]), 2) for column in ("mle", "snapshot")]
    title = f"Typical error: {errors[0]} for the MLE, {errors[1]} for the snapshot"
    guide = f"{len(estimates)} networks of {edges:,} messages. Half of the estimates are within the typical error."
    if beyond := sum(int((~estimates[column].between(low, high)).sum()) for column in ("mle", "snapshot")):
        guide += f" Off the chart: {beyond}."
    panel = Panel(Axis("Estimate of δ_in", (low, high)), Axis("Networks", (0, 1.1 * tallest)), marks)
    return Chart("lesson-sampling", title, guide, estimates, [panel])


def class_intervals(table: pd.DataFrame, truth: float | None, *, simulated: bool = False) -> Chart:
    """An upright interval for each row's `student`, `delta_in`, `low` and `high`; and the truth, once it is known."""
    values, lows, highs = (table[column].to_numpy() for column in ("delta_in", "low", "high"))
    missed = np.zeros(len(table), np.bool_) if truth is None else (lows > truth) | (highs < truth)
    rows = zip(table["student"], values, lows, highs, strict=True)
    hover = [f"{student}\n{value:.4g} ({low:.4g} to {high:.4g})" for student, value, low, high in rows]

    def intervals(chosen: Longs, name: str, colour: Colour, symbol: Symbol) -> list[Mark]:
        texts = [hover[row] for row in chosen]
        dots = Points(chosen + 1, values[chosen], symbol, 8, colour=colour, name=name, hover=texts)
        return [Bars(chosen + 1, lows[chosen], highs[chosen], colour=colour), dots] if len(chosen) else []

    marks = intervals(np.flatnonzero(~missed), "Interval" if truth is None else "Holds the truth", IN, "circle")
    marks += intervals(np.flatnonzero(missed), "Misses", ACCENT, "x")
    title, guide = f"{counted(len(table), 'interval')} so far", "Each line is one student’s 95% interval."
    if truth is None:
        guide += " Where would you put the truth?"
    else:
        marks.insert(0, Line([0, len(table) + 1], [truth] * 2, dash="dash", colour=THEORY, name="Truth"))
        title = f"Intervals that hold the true δ_in of {truth:g}: {int((~missed).sum())} of {len(table)}"
        guide += " The truth stands still; it is the intervals that vary."
    x = Axis("Student", (0, len(table) + 1), step=1 if len(table) < 13 else 10)
    panel = Panel(x, Axis("δ_in after the change"), marks)
    return Chart("class-intervals", f"A simulated class. {title}" if simulated else title, guide, table, [panel])
