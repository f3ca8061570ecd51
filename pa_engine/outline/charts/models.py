"""The ladder of models: the attachment function, the recency curves, the scores and each rung's envelope."""

from typing import Any

import numpy as np
import pandas as pd

from pa_engine.checks.model_comparison import ModelComparison
from pa_engine.models.ladder.fitting import Ladder
from pa_engine.network.kinds import SIDES, Side
from pa_engine.outline import models as words
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import ACCENT, SIDE_COLOURS, SIMULATION, THEORY, Chart, Trace
from pa_engine.outline.charts.degrees import degree_chart
from pa_engine.outline.models import DID, OTHER, WHO
from pa_engine.outline.numbers import number
from pa_engine.settings import Overlay
from pa_engine.words import counted


def attachment_charts(ladder: Ladder) -> list[Chart]:
    """The fitted weight against degree, over the linear model's line, for each side that has a curve."""
    return [_attachment(ladder, side) for side in SIDES if len(ladder[side].attachment)]


def recency_charts(ladder: Ladder) -> list[Chart]:
    """The weight against the time since an account sent and received, for each side that has a curve."""
    return [_recency(ladder, side) for side in SIDES if len(ladder[side].since_own) + len(ladder[side].since_other)]


def envelope_charts(
    comparison: ModelComparison, name: str, style: Overlay = "binned", *, limit_law: bool = False
) -> list[Chart]:
    """The data's degrees over one rung's simulations. The limit law is the paper's."""
    law = comparison.ladder.models[name].parameters if limit_law else None
    return [
        degree_chart(f"{side}-degrees-{name}", words.envelope_title(comparison, name, side), side, compared, style, law)
        for side, compared in comparison.envelopes[name].items()
        if not comparison.ladder[side].too_few
    ]


def scores_chart(comparison: ModelComparison) -> Chart:
    """Each rung's misfit and gain, in two panels that share their rows."""
    table, names, traces = comparison.summary.reset_index(), list(comparison.scores), []
    for side, shift, symbol in zip(SIDES, (-0.15, 0.15), ("circle", "diamond"), strict=True):
        rows, heights = table[table["side"] == side], np.arange(len(names)) + shift
        for score, panel in (("misfit", "x"), ("gain", "x2")):
            hover = [
                f"{name}, {WHO[side].lower()}\n{score.capitalize()} {value:z.3f}"
                for name, value in zip(names, rows[score], strict=True)
            ]
            ends = np.column_stack([rows[f"{score}_low"], rows[f"{score}_high"], np.full(len(rows), np.nan)])
            label, colour = f"{WHO[side]} ({side})" if score == "gain" else "", SIDE_COLOURS[side]
            traces += [
                base.line("", ends.ravel(), heights.repeat(3), colour, xaxis=panel),
                base.points(label, rows[score], heights, colour, hover, xaxis=panel, marker={"symbol": symbol}),
            ]
    # A floor on each axis keeps differences too small to matter from filling the panel.
    misfit, gain = (np.nanmax([0.1, *table[score], *table[f"{score}_high"]]) for score in ("misfit", "gain"))
    loss = min(0.0, table["gain_low"].min())
    rung_axis = base.axis("Model", tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.5, -0.5])
    grid = {"showgrid": True, "zeroline": True, "zerolinecolor": SIMULATION, "nticks": 5, "tickangle": 0}
    figure = base.figure(
        traces,
        base.axis("Misfit", domain=[0, 0.47], range=[-0.04 * misfit, 1.06 * misfit], **grid),
        rung_axis,
        xaxis2=base.axis("Gain, in nats", domain=[0.53, 1], range=[loss - 0.04 * gain, 1.06 * gain], **grid),
    )
    guide = "A good model is far left on misfit, and far right on gain. Bars are 95% intervals."
    return Chart("model-scores", words.scores_title(comparison), guide, figure, table)


def _attachment(ladder: Ladder, side: Side) -> Chart:
    fitted, colour = ladder[side], SIDE_COLOURS[side]
    free, beside = fitted.attachment, fitted.attachment_with_recency
    curve, bare = free[free["first"] > 0], free[free["first"] == 0]
    dashed = {"dash": "dash"}
    traces = [base.line("Linear model", curve["degree"], curve["linear"], THEORY, line=dashed)]
    if len(bare):
        traces.append(base.line("", [0.8 * base.ZERO, 1.25 * base.ZERO], bare["linear"].repeat(2), THEORY))
    guide = "Dots are the fitted weights, with 95% intervals; if attachment is linear they follow the dashed line."
    if len(beside):
        traces[:0] = _banded("Recency counted", beside["degree"], beside, ACCENT, "Degree")
        guide += " The solid line compares accounts that were active equally recently: only its slope matters."
    x = np.maximum(free["degree"].to_numpy(), base.ZERO)
    bars = np.column_stack([free["low"], free["high"], np.full(len(free), np.nan)])
    traces += [
        base.line("", x.repeat(3), bars.ravel(), colour, line={"width": 1.25}),
        base.points("Fitted", x, free["weight"], colour, _hovers(free, "Degree"), marker={"size": 6}),
    ]
    table = pd.concat([free.assign(model="free"), beside.assign(model="recency")] if len(beside) else [free])
    low, high = float(table[["low", "linear"]].to_numpy().min()), float(table[["high", "linear"]].to_numpy().max())
    low, high = low / 1.2, high * 1.2
    if len(bare):
        traces.append(base.zero_divider(low / 10, high * 10))
    title = f"{side.capitalize()}-degree (messages {DID[side]})"
    x_axis = base.log_axis(title, 1, max(float(x.max()), 5), {base.ZERO: "0"} if len(bare) else None)
    figure = base.figure(traces, x_axis, base.log_axis("Weight", low, high))
    return Chart(f"attachment-{side}", words.linearity(fitted, side), guide, figure, table)


def _recency(ladder: Ladder, side: Side) -> Chart:
    fitted, traces = ladder[side], []
    curves = {by: curve for by, curve in ((side, fitted.since_own), (OTHER[side], fitted.since_other)) if len(curve)}
    table = pd.concat([curve.assign(since=DID[by]) for by, curve in curves.items()])
    reach = float(table["last"].max())
    traces.append(base.line("", [0.5, 2 * reach], [1, 1], SIMULATION, line={"width": 1, "dash": "dot"}))
    for by, curve in curves.items():
        steps = np.sqrt(curve["first"].astype(float) * curve["last"])
        marker = {"color": SIDE_COLOURS[by], "size": 6, "symbol": "circle" if by == "in" else "diamond"}
        traces += _banded(
            f"Since it {DID[by]}", steps, curve, SIDE_COLOURS[by], "Messages back:", mode="lines+markers", marker=marker
        )
    figure = base.figure(
        traces,
        base.log_axis("Messages in the network since then", 1, max(reach, 5)),
        base.log_axis("Weight (long idle = 1)", min(table["low"].min(), 0.5), max(table["high"].max(), 2)),
    )
    guide = (
        "Accounts of one degree are compared, with 95% intervals. Flat lines at 1 mean that recency does not matter."
    )
    return Chart(f"recency-{side}", words.recency(fitted, side), guide, figure, table)


def _banded(name: str, x: Any, curve: pd.DataFrame, colour: str, unit: str, **options: Any) -> list[Trace]:
    return [
        base.band("", x, curve["low"], curve["high"], colour),
        base.line(name, x, curve["weight"], colour, _hovers(curve, unit), **options),
    ]


def _hovers(curve: pd.DataFrame, unit: str) -> list[str]:
    return [
        f"{unit} {row['first']:,}{f' to {last:,}' if (last := row['last']) > row['first'] else ''}\n"
        f"Weight {number(row['weight'])} ({number(row['low'])} to {number(row['high'])})\n"
        f"{counted(row['choices'], 'choice')}"
        for row in curve.to_dict("records")
    ]
