"""Single nodes: chosen against expected, the forecast's leaders, and one node's degree over time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.models.nodes.path import BAND, NodePath
from pa_engine.models.nodes.predictors import RANGE
from pa_engine.outline.charts.axes import ZERO, log_axis, place_counts
from pa_engine.outline.charts.palette import ACCENT, SIDE_COLOURS, SIMULATION
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Mark, Panel, Points, band
from pa_engine.outline.glossary import capital
from pa_engine.outline.nodes import amount, count_range, horizon_of, path_place, predictors, times
from pa_engine.outline.numbers import percent, when
from pa_engine.runtime.kernels import Longs
from pa_engine.words import named, quoted

_MOST_MARKED, _LEADERS, _LONGEST_TICK = 150, 12, 18
_CELLS = 45  # along each axis; one ordinary node is drawn for each cell that has any
_LEAST_EXPECTED = 0.1
_DWARFS = 8  # a leader this far ahead of the last one drawn gets a log scale


def fitness_chart(fitness: Fitness, words: Vocabulary) -> Chart:
    """Each node's choices against those that its degree predicts."""
    said, nodes, edges = words[fitness.side], fitness.nodes, words.edge.many
    basis = predictors(fitness, words)
    expected, chosen = np.maximum(nodes["expected"].to_numpy(), _LEAST_EXPECTED), place_counts(nodes["chosen"])
    top, out = max(expected.max(), chosen.max(), 5), int(nodes["stands_out"].sum())
    columns, rows = (
        np.round(_CELLS * np.log(values[out:] / _LEAST_EXPECTED) / np.log(top / _LEAST_EXPECTED))
        for values in (expected, chosen)
    )
    # The table's first node of each cell would lie high in it, and lift the cloud above the line.
    shuffled = np.random.default_rng(0).permutation(len(rows))
    ordinary = out + np.sort(shuffled[~pd.Index((columns * (_CELLS + 1) + rows)[shuffled]).duplicated()])
    marked = np.arange(min(out, _MOST_MARKED))

    def hover(places: Longs) -> list[str]:
        return [
            f"{named(row['node'])}\n{capital(said.did)} {row['chosen']:,}, expected {amount(row['expected'])}\n"
            f"Fitness {times(row['fitness'])}"
            for row in nodes.iloc[places].to_dict("records")
        ]

    marks: list[Mark] = [
        Points(expected[ordinary], chosen[ordinary], size=5, colour=SIDE_COLOURS[fitness.side], opacity=0.55,
               name="Others" if out else capital(said.node.many), hover=hover(ordinary)),
        Line([1, top], [1, top], width=1.5, dash="dash", colour=SIMULATION, name="As expected"),
    ]  # fmt: skip
    if out:
        marks.append(
            Points(
                expected[marked], chosen[marked], "diamond", 9, colour=ACCENT, name="Stands out", hover=hover(marked)
            )
        )
    x = log_axis(f"{capital(edges)} expected from its {basis}", _LEAST_EXPECTED, top, {_LEAST_EXPECTED: "≤ 0.1"})
    y = log_axis(f"{capital(edges)} {said.did}", 1, top, {ZERO: "0"})
    title = f"{out:,} of {said.node.count(len(nodes))} stand{'s' * (out == 1)} out"
    guide = (
        f"Above the line, {said.node.a} {said.did} more than expected. Small counts stray far by "
        f"chance. Where {said.node.many} crowd together, one is drawn for all."
    )
    guide += f" The first {_MOST_MARKED} that stand out are marked." * (out > _MOST_MARKED)
    table = nodes.iloc[np.append(marked, ordinary)]
    title = title if out else f"No {said.node} stands out among {len(nodes):,}"
    return Chart("fitness", title, guide, table, [Panel(x, y, marks)], height=400)


def forecast_chart(forecast: Forecast, words: Vocabulary) -> Chart:
    """The leaders' next choices with their ranges, beside their last."""
    said, nodes, colour = words[forecast.side], forecast.nodes.head(_LEADERS), SIDE_COLOURS[forecast.side]
    places, rows = np.arange(len(nodes))[::-1], nodes.to_dict("records")
    hover = [
        f"{named(row['node'])}\nExpected {amount(row['expected'])} ({count_range(row)})\nLast horizon {row['recent']:,}"
        for row in rows
    ]
    counts = nodes[["low", "high", "recent", "expected"]].to_numpy(np.float64).T
    title = f"{capital(words.edge.many)} {said.did}"
    x = Axis(title, from_zero=True, grid=True)
    if counts[-1, 0] > _DWARFS * counts[-1, -1]:
        zero = {ZERO: "0"} if counts.min() < 1 else None
        x = replace(log_axis(f"{title} (log scale)", max(counts.min(), 1), max(counts.max(), 5), zero), grid=True)
        counts = place_counts(counts)
    low, high, recent, expected = counts
    marks: list[Mark] = [
        Bars(places, low, high, horizontal=True, width=6, colour=colour, opacity=0.35),
        Points(recent, places, "x", 7, colour=SIMULATION, name="Last horizon", hover=hover),
        Points(expected, places, size=8, colour=colour, name="Expected", hover=hover),
    ]
    ticks = {float(place): _tick(row["node"]) for place, row in zip(places, rows, strict=True)}
    y = Axis(capital(said.node.one), (-0.6, len(nodes) - 0.4), ticks=ticks, grid=False)
    title = f"{named(rows[0]['node'])} is expected to lead over the next {horizon_of(forecast, words)}"
    guide = f"A bar should hold the count {percent(RANGE)} of the time. Where bars overlap, the order is open."
    return Chart("forecast", title, guide, nodes, [Panel(x, y, marks)], height=400)


def path_chart(followed: NodePath, words: Vocabulary) -> Chart:
    """A node's degree over time, inside the model's band."""
    said, path, moments = words[followed.side], followed.path, followed.path["time"].to_numpy()
    hover = [
        f"{capital(when(time, followed.order))}\n{capital(said.degree.one)} {row['degree']:,}\nModel {count_range(row)}"
        for time, row in zip(moments, path.to_dict("records"), strict=True)
    ]
    marks: list[Mark] = [
        band(moments, path["low"], path["high"], SIMULATION, f"Model, {percent(BAND)} band"),
        Line(moments, path["median"], width=1.5, dash="dash", colour=SIMULATION, name="Model, median"),
        Line(moments, path["degree"], colour=SIDE_COLOURS[followed.side], name=f"This {said.node}", hover=hover),
    ]
    dated = moments.dtype.kind == "M"
    x = Axis(
        "Date (UTC)" if dated else "Time" if followed.order == "time" else "Step", scale="date" if dated else "linear"
    )
    top = max(path["degree"].max(), path["high"].max(), 1)
    y = Axis(capital(said.degree.one), from_zero=True, step=1 if top < 6 else None)
    title = f"{named(followed.node)} ends {path_place(followed)} the band of {said.node.a} of its age"
    guide = f"At each time, the band holds {percent(BAND)} of the model's {said.node.many} that had the same start."
    return Chart("node-degree", title, guide, path, [Panel(x, y, marks)])


def _tick(name: str) -> str:
    text = quoted(name)[1:-1]
    return text if len(text) <= _LONGEST_TICK else f"{text[: _LONGEST_TICK - 1]}…"
