"""The degrees of the data, over those of simulations and the limit law."""

from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.checks.envelope import Estimator
from pa_engine.models.linear.parameters import Parameters
from pa_engine.network.kinds import Side
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import SIDE_COLOURS, SIMULATION, THEORY, ZERO, Chart, Trace
from pa_engine.outline.numbers import number
from pa_engine.outline.verdict import side_verdict
from pa_engine.runtime.kernels import Floats
from pa_engine.settings import Overlay
from pa_engine.stats.degrees import DegreeTable
from pa_engine.stats.rank_envelope import RUNS_TO_TEST, Comparison
from pa_engine.words import counted

_RAW_RUNS = 20


def overlay(
    part: NetworkAnalysis,
    side: Side,
    estimator: Estimator | None = None,
    style: Overlay = "binned",
    *,
    limit_law: bool = False,
) -> Chart:
    """One side's degrees over those of the fitted model. Without an envelope, the data alone."""
    tested, estimator = part.envelope(estimator), estimator or part.estimator
    title = (
        side_verdict(tested[side], side, part.runs) if tested else f"{side.capitalize()}-degrees, with no simulation"
    )
    law = part.point_fit(estimator).parameters if limit_law else None
    name = f"{side}-degrees-{part.name}-{estimator}"
    return degree_chart(name, title, side, tested[side] if tested else part.degrees[side], style, law)


def degree_chart(
    name: str,
    title: str,
    side: Side,
    degrees: Comparison | DegreeTable,
    style: Overlay = "binned",
    law: Parameters | None = None,
) -> Chart:
    """A log–log chart of any degrees, with their simulations if they have any, and the limit law of `law`."""
    simulated = isinstance(degrees, Comparison)
    compared = degrees if isinstance(degrees, Comparison) else Comparison.of(degrees, [degrees])
    table = {"binned": _binned, "raw": _raw, "tail": _tail}[style](compared)
    data = table[table["data"] > 0]
    floor = float(data["data"].min()) / 3
    traces, guide = [], "Dots are the data."
    if simulated and style == "raw":
        traces.append(_cloud(compared))
        guide += " Grey marks are simulations of the model; a good fit buries the dots in them."
    elif simulated:
        traces += _envelope(table, floor, compared.runs)
        too_few = "the range of the simulations, too few to tell a miss from chance"
        meaning = (
            too_few if compared.runs < RUNS_TO_TEST else "where the model's networks stay; a dot outside is a miss"
        )
        guide += f" The band is {meaning}."
    if law is not None and law.nodes_per_edge > 0:
        table["limit_law"] = _law(law, side, table, style)
        shown = table[table["limit_law"] >= floor]
        curve, bare = shown[shown["first"] > 0], shown[shown["first"] == 0]
        traces.append(base.line("Limit law", curve["degree"], curve["limit_law"], THEORY, line={"dash": "dash"}))
        traces.append(
            base.line("", np.outer(bare["degree"] + ZERO, [0.8, 1.25]).ravel(), bare["limit_law"].repeat(2), THEORY)
        )
    dots = data.iloc[_spread(data["degree"], data["data"], 150)]
    hover = [_hover(row, compared.data.nodes, style) for row in dots.itertuples()]
    marker = {"size": 5 if style == "raw" else 7}
    traces.append(base.points("Data", _placed(dots["degree"]), dots["data"], SIDE_COLOURS[side], hover, marker=marker))
    if style != "tail":
        traces.append(base.zero_divider(floor / 10, 10))
    x_title = f"{side.capitalize()}-degree (messages {'received' if side == 'in' else 'sent'})"
    x = base.log_axis(x_title, 1, max(float(table["degree"].max()), 5), None if style == "tail" else {ZERO: "0"})
    y_title = {
        "binned": "Share of nodes, per degree",
        "raw": "Share of nodes",
        "tail": "Share with this degree or more",
    }
    hidden = [] if simulated else [column for column in ("low", "median", "high") if column in table]
    return Chart(
        name,
        title,
        guide,
        base.figure(traces, x, base.log_axis(y_title[style], floor, 1)),
        table.drop(columns=hidden),
    )


def _binned(compared: Comparison) -> pd.DataFrame:
    table = compared.bins.copy()
    table[["data", "low", "median", "high"]] = table[["data", "low", "median", "high"]].div(
        table["last"] - table["first"] + 1, axis=0
    )
    table.insert(0, "degree", np.sqrt(table["first"].astype(float) * table["last"]))
    return table


def _raw(compared: Comparison) -> pd.DataFrame:
    data = compared.data
    return pd.DataFrame(
        {
            "degree": data.degrees,
            "first": data.degrees,
            "last": data.degrees,
            "data": data.counts / data.nodes,
        }
    )


def _tail(compared: Comparison) -> pd.DataFrame:
    table = compared.tail()
    table.insert(1, "first", table["degree"])
    return table


def _law(law: Parameters, side: Side, table: pd.DataFrame, style: Overlay) -> Floats:
    reaching = law.limit_tail(side, table["first"])
    if style == "tail":
        return reaching
    widths: Floats = (table["last"] - table["first"] + 1).to_numpy()
    return (reaching - law.limit_tail(side, table["last"] + 1)) / widths


def _envelope(table: pd.DataFrame, floor: float, runs: int) -> list[Trace]:
    """The band and the median. Degree 0 gets a short piece of each."""
    bare, curve = table[table["first"] == 0], table[table["first"] > 0]
    gap = [np.nan] * len(bare)
    x = np.concatenate([np.outer(bare["degree"] + ZERO, [0.8, 1.25, 1.25]).ravel(), curve["degree"]])
    low, median, high = (
        np.maximum(np.concatenate([bare[name].repeat(2), gap, curve[name]]), floor / 10)
        for name in ("low", "median", "high")
    )
    return [
        base.band(f"Model, {counted(runs, 'run')}", x, low, high, SIMULATION, fillcolor=base.faded(SIMULATION, 0.35)),
        base.line("", x, median, SIMULATION, line={"width": 1.25}),
    ]


def _cloud(compared: Comparison) -> Trace:
    runs = compared.simulations[:_RAW_RUNS]
    degrees = np.concatenate([run.degrees for run in runs])
    shares = np.concatenate([run.counts / run.nodes for run in runs])
    shown = _spread(degrees, shares, 90)
    colour, name = base.faded(SIMULATION, 0.5), f"Model, {counted(len(runs), 'run')}"
    return base.points(name, _placed(degrees[shown]), shares[shown], colour, marker={"size": 6})


def _spread(degrees: Any, shares: Any, cells: int) -> Any:
    """One point for each occupied cell of a grid over the chart. The others would lie on top of these."""
    logs = np.log([_placed(degrees), np.asarray(shares)])
    grid = np.round(cells * logs / np.maximum(np.ptp(logs, axis=1, keepdims=True), 1e-9))
    return np.sort(np.unique(grid[0] + 1j * grid[1], return_index=True)[1])


def _placed(degrees: Any) -> Floats:
    return np.maximum(np.asarray(degrees, np.float64), ZERO)


def _hover(row: Any, nodes: int, style: Overlay) -> str:
    width = 1 if style == "tail" else row.last - row.first + 1
    degrees = f"{row.first:,}" + (" or more" if style == "tail" else f" to {row.last:,}" if width > 1 else "")
    expected = ""
    if style != "raw" and row.low != row.high:
        expected = f"\nModel: {number(row.low * width * nodes)} to {number(row.high * width * nodes)}"
    return f"Degree {degrees}\n{counted(round(row.data * width * nodes), 'node')}{expected}"
