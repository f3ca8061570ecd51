"""The degrees of the data, over those of simulations and the limit law."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pa_engine.analysis.results import NetworkResults
from pa_engine.analysis.vocabulary import MESSAGES, Noun, Vocabulary
from pa_engine.models import Estimator
from pa_engine.models.linear.limit_law import LimitLaw
from pa_engine.network import Side
from pa_engine.outline.charts.axes import ZERO_DASH, ZERO_DIVIDER, degree_axis, log_axis, place_counts
from pa_engine.outline.charts.palette import SIDE_COLOURS, SIMULATION, THEORY
from pa_engine.outline.charts.spec import Chart, Line, Mark, Panel, Points, band
from pa_engine.outline.glossary import capital
from pa_engine.outline.goodness import side_verdict
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.settings import Overlay
from pa_engine.stats import DegreeTable
from pa_engine.stats.rank_envelope import Comparison
from pa_engine.words import counted

_RAW_RUNS = 20
_SIMULATED = ["low", "median", "high"]
_Y_TITLES = {"binned": "Share of {}, per degree", "raw": "Share of {}", "tail": "Share with this degree or more"}


def overlay(
    part: NetworkResults,
    side: Side,
    estimator: Estimator | None = None,
    style: Overlay = "binned",
    *,
    limit_law: bool = False,
) -> Chart:
    """One side's degrees over those of the fitted model. Without an envelope, the data alone."""
    name = f"{side}-degrees-{part.name}-{estimator or part.estimator}"
    law = part.law(side, estimator) if limit_law else None
    words = part.words
    if tested := part.envelope(estimator):
        title = side_verdict(tested[side], words[side], part.runs)
        return degree_chart(name, title, side, tested[side], style, law, words=words)
    title = f"{capital(words[side].degree.many)}, with no simulation"
    return degree_chart(name, title, side, part.degrees[side], style, law, words=words)


def degree_chart(
    name: str,
    title: str,
    side: Side,
    degrees: Comparison | DegreeTable,
    style: Overlay = "binned",
    law: LimitLaw | None = None,
    *,
    words: Vocabulary = MESSAGES,
    corner: tuple[int, float] | None = None,
) -> Chart:
    """A log–log chart of any degrees, with their simulations if they have any, and the limit law of `law`.

    The axes fit the data, unless `corner` fixes their highest degree and lowest share. The law is then drawn that far.
    """
    simulated = isinstance(degrees, Comparison)
    compared = degrees if isinstance(degrees, Comparison) else Comparison.of(degrees, [degrees])
    table = _shares(compared, style)
    data = table[table["data"] > 0]
    largest, floor = corner or (table["degree"].max(), data["data"].min() / 3)
    marks: list[Mark] = []
    guide = "Dots are the data."
    if simulated and style == "raw":
        marks.append(_cloud(compared))
        guide += " Grey marks are simulations of the model; a good fit buries the dots in them."
    elif simulated:
        marks += _envelope(table, floor, compared.runs)
        if not compared.is_test:
            guide += " The band is the range of the simulations, so a few dots outside it are to be expected."
        else:
            guide += " The band is where the model's networks stay; a dot outside is a miss."
    if law is not None:
        table["limit_law"] = _law_shares(law, side, table, style)
        shown = table[table["limit_law"] >= floor]
        x, y = (shown.loc[shown["first"] > 0, column].to_numpy() for column in ("degree", "limit_law"))
        if corner:
            x = np.unique(np.geomspace(1, largest, 60).round())
            y = law.limit_tail(side, x) if style == "tail" else law.limit_law(side, x)
        marks.append(Line(x, np.where(y > floor / 1e3, y, np.nan), dash="dash", colour=THEORY, name="Limit law"))
        marks += [Line(ZERO_DASH, [share] * 2, colour=THEORY) for share in shown.loc[shown["first"] == 0, "limit_law"]]
    dots = data.iloc[_visible(data["degree"], data["data"], 150)]
    hover = [_hover(row, compared.data.nodes, style, words[side].node) for row in dots.itertuples()]
    x, size = place_counts(dots["degree"]), 5 if style == "raw" else 7
    marks.append(Points(x, dots["data"], size=size, colour=SIDE_COLOURS[side], name="Data", hover=hover))
    if zero := style != "tail" and (words.kind in ("directed", "citation") or bool((data["first"] == 0).any())):
        marks.append(ZERO_DIVIDER)
    y_axis = log_axis(_Y_TITLES[style].format(words[side].node.many), floor, 1)
    panel = Panel(degree_axis(words, side, largest, zero=zero), y_axis, marks)
    return Chart(name, title, guide, table if simulated else table.drop(columns=_SIMULATED, errors="ignore"), [panel])


def _shares(compared: Comparison, style: Overlay) -> pd.DataFrame:
    """A row for each dot: the `degree` at which it stands, the degrees `first` to `last` that it counts, its shares."""
    if style == "raw":
        degrees, shares = compared.data.degrees, compared.data.counts / compared.data.nodes
        return pd.DataFrame({"degree": degrees, "first": degrees, "last": degrees, "data": shares})
    if style == "tail":
        table = compared.tail()
        table.insert(1, "first", table["degree"])
        return table
    bins = {str(name): column.to_numpy() for name, column in compared.bins.items()}
    each = {name: bins[name] / (bins["last"] - bins["first"] + 1) for name in ("data", *_SIMULATED)}
    return pd.DataFrame({"degree": np.sqrt(bins["first"].astype(float) * bins["last"])} | bins | each)


def _law_shares(law: LimitLaw, side: Side, table: pd.DataFrame, style: Overlay) -> Floats:
    reaching = law.limit_tail(side, table["first"])
    if style == "tail":
        return reaching
    widths: Floats = (table["last"] - table["first"] + 1).to_numpy()
    return (reaching - law.limit_tail(side, table["last"] + 1)) / widths


def _envelope(table: pd.DataFrame, floor: float, runs: int) -> list[Mark]:
    """The simulations' band and median. Degree 0 gets a short piece of each, apart from the rest."""
    x, shares = table["degree"].to_numpy(), np.column_stack([table[name].to_numpy() for name in _SIMULATED])
    reached = np.logical_or.accumulate(shares[:, -1] > 0)  # no node has a degree below that with which all arrive
    x, shares = x[reached], shares[reached]
    if 0 in x[:1]:
        x = np.concatenate([ZERO_DASH, [np.nan], x[1:]])
        shares = np.vstack([shares[0], shares[0], np.full(3, np.nan), shares[1:]])
    low, median, high = np.maximum(shares, floor / 10).T
    name = f"Model, {counted(runs, 'run')}"
    return [band(x, low, high, SIMULATION, name, opacity=0.35), Line(x, median, width=1.25, colour=SIMULATION)]


def _cloud(compared: Comparison) -> Points:
    runs = compared.simulations[:_RAW_RUNS]
    degrees = np.concatenate([run.degrees for run in runs])
    shares = np.concatenate([run.counts / run.nodes for run in runs])
    shown, name = _visible(degrees, shares, 90), f"Model, {counted(len(runs), 'run')}"
    return Points(place_counts(degrees[shown]), shares[shown], size=6, colour=SIMULATION, name=name, opacity=0.5)


def _visible(degrees: ArrayLike, shares: ArrayLike, cells: int) -> Longs:
    """The indices of one point in each cell of a `cells` × `cells` grid. The others would lie on top of these."""
    logs = np.log([place_counts(degrees), np.asarray(shares)])
    grid = np.round(cells * logs / np.maximum(np.ptp(logs, axis=1, keepdims=True), 1e-9))
    return np.sort(np.unique(grid[0] + 1j * grid[1], return_index=True)[1])


def _hover(row: Any, nodes: int, style: Overlay, node: Noun) -> str:
    width = 1 if style == "tail" else row.last - row.first + 1
    degrees = f"{row.first:,}" + (" or more" if style == "tail" else f" to {row.last:,}" if width > 1 else "")
    expected = ""
    if style != "raw" and row.low != row.high:
        limits = dict.fromkeys(f"{round(share * width * nodes):,}" for share in (row.low, row.high))
        expected = f"\nModel: {' to '.join(limits)}"
    return f"Degree {degrees}\n{node.count(round(row.data * width * nodes))}{expected}"
