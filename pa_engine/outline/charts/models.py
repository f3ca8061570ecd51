"""The ladder of models: the attachment function, the recency curves, the scores and each rung's envelope."""

import numpy as np
import pandas as pd

from pa_engine.checks import ModelComparison
from pa_engine.models.ladder.fitting import Ladder, SideFit
from pa_engine.network import Side
from pa_engine.outline import models as words
from pa_engine.outline.charts.axes import ZERO_DASH, ZERO_DIVIDER, degree_axis, log_axis, place_counts
from pa_engine.outline.charts.degrees import degree_chart
from pa_engine.outline.charts.palette import ACCENT, SIDE_COLOURS, SIMULATION, THEORY
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Mark, Panel, Points, Symbol, band
from pa_engine.outline.models import DID, OTHER, WHO
from pa_engine.outline.numbers import number
from pa_engine.settings import Overlay
from pa_engine.words import counted

_SIDE_SYMBOLS: dict[Side, Symbol] = {"in": "circle", "out": "diamond"}


def attachment_charts(ladder: Ladder) -> list[Chart]:
    """The fitted weight against degree, over the linear model's line, for each side that has a curve."""
    return [_attachment(fitted, side) for side, fitted in ladder.sides.items() if len(fitted.attachment)]


def recency_charts(ladder: Ladder) -> list[Chart]:
    """The weight against the time since an account sent and received, for each side that has a curve."""
    return [_recency(fit, side) for side, fit in ladder.sides.items() if len(fit.since_own) or len(fit.since_other)]


def envelope_charts(
    comparison: ModelComparison, name: str, style: Overlay = "binned", *, limit_law: bool = False
) -> list[Chart]:
    """The data's degrees over one rung's simulations. The limit law is the paper's."""
    law = comparison.ladder.parameters if limit_law else None
    return [
        degree_chart(f"{side}-degrees-{name}", words.envelope_title(comparison, name, side), side, compared, style, law)
        for side, compared in comparison.envelopes[name].items()
        if not comparison.ladder[side].too_few
    ]


def scores_chart(comparison: ModelComparison) -> Chart:
    """Each rung's misfit and gain, in two panels that share their rows."""
    table, names = comparison.summary.reset_index(), list(comparison.scores)
    rungs = Axis("Model", (len(names) - 0.5, -0.5), ticks=dict(enumerate(names)))
    by_side = {side: table[table["side"] == side] for side in comparison.ladder.sides}
    panels = []
    for score, title in (("misfit", "Misfit"), ("gain", "Gain, in nats")):
        # The axis reaches at least 0.1, so that differences too small to matter do not fill the panel.
        low, high = min(0.0, table[f"{score}_low"].min()), np.nanmax([0.1, *table[score], *table[f"{score}_high"]])
        x = Axis(title, (low - 0.04 * high, 1.06 * high), zero_line=True, grid=True)
        panels.append(Panel(x, rungs, _scores(by_side, score)))
    guide = "A good model is far left on misfit, and far right on gain. Bars are 95% intervals."
    return Chart("model-scores", words.scores_title(comparison), guide, table, panels, "columns")


def _scores(by_side: dict[Side, pd.DataFrame], score: str) -> list[Mark]:
    """One score of each rung with its interval. The sides stand a little apart in the rung's row."""
    marks: list[Mark] = []
    for place, (side, rows) in enumerate(by_side.items()):
        colour = SIDE_COLOURS[side]
        y = np.arange(len(rows)) + 0.3 * (place - (len(by_side) - 1) / 2)
        hover = [
            f"{model}, {WHO[side].lower()}\n{score.capitalize()} {value:z.3f}"
            for model, value in zip(rows["model"], rows[score], strict=True)
        ]
        name = f"{WHO[side]} ({side})" if score == "gain" else ""
        marks.append(Bars(y, rows[f"{score}_low"], rows[f"{score}_high"], horizontal=True, colour=colour))
        marks.append(Points(rows[score], y, _SIDE_SYMBOLS[side], colour=colour, name=name, hover=hover))
    return marks


def _attachment(fitted: SideFit, side: Side) -> Chart:
    free, recent, colour = fitted.attachment, fitted.attachment_with_recency, SIDE_COLOURS[side]
    positive, zero = free[free["first"] > 0], free[free["first"] == 0]
    marks: list[Mark] = []
    guide = "Dots are the fitted weights, with 95% intervals; if attachment is linear they follow the dashed line."
    if len(recent):
        hover = _hovers(recent, "Degree")
        marks.append(band(recent["degree"], recent["low"], recent["high"], ACCENT))
        marks.append(Line(recent["degree"], recent["weight"], colour=ACCENT, name="Recency counted", hover=hover))
        guide += " The solid line compares accounts that were active equally recently: only its slope matters."
    x = place_counts(free["degree"])
    marks += [
        Line(positive["degree"], positive["linear"], dash="dash", colour=THEORY, name="Linear model"),
        *(Line(ZERO_DASH, [weight] * 2, colour=THEORY) for weight in zero["linear"]),
        Bars(x, free["low"], free["high"], width=1.25, colour=colour),
        Points(x, free["weight"], size=6, colour=colour, name="Fitted", hover=_hovers(free, "Degree")),
    ]
    if len(zero):
        marks.append(ZERO_DIVIDER)
    table = pd.concat([free.assign(model="free"), recent.assign(model="recency")] if len(recent) else [free])
    low, high = table[["low", "linear"]].to_numpy().min(), table[["high", "linear"]].to_numpy().max()
    panel = Panel(degree_axis(side, x.max(), zero=not zero.empty), log_axis("Weight", low / 1.2, high * 1.2), marks)
    return Chart(f"attachment-{side}", words.linearity(fitted, side), guide, table, [panel])


def _recency(fitted: SideFit, side: Side) -> Chart:
    curves = {by: curve for by, curve in ((side, fitted.since_own), (OTHER[side], fitted.since_other)) if len(curve)}
    table = pd.concat([curve.assign(since=DID[by]) for by, curve in curves.items()])
    reach = float(table["last"].max())
    marks: list[Mark] = [Line([0.5, 2 * reach], [1, 1], width=1, dash="dot", colour=SIMULATION)]
    for by, curve in curves.items():
        steps, colour = np.sqrt(curve["first"].astype(float) * curve["last"]), SIDE_COLOURS[by]
        symbol, name, hover = _SIDE_SYMBOLS[by], f"Since it {DID[by]}", _hovers(curve, "Messages back:")
        marks.append(band(steps, curve["low"], curve["high"], colour))
        marks.append(Line(steps, curve["weight"], symbol=symbol, size=6, colour=colour, name=name, hover=hover))
    x = log_axis("Messages in the network since then", 1, max(reach, 5))
    y = log_axis("Weight (long idle = 1)", min(table["low"].min(), 0.5), max(table["high"].max(), 2))
    guide = (
        "Accounts of one degree are compared, with 95% intervals. Flat lines at 1 mean that recency does not matter."
    )
    return Chart(f"recency-{side}", words.recency(fitted, side), guide, table, [Panel(x, y, marks)])


def _hovers(curve: pd.DataFrame, unit: str) -> list[str]:
    return [
        f"{unit} {row['first']:,}{f' to {last:,}' if (last := row['last']) > row['first'] else ''}\n"
        f"Weight {number(row['weight'])} ({number(row['low'])} to {number(row['high'])})\n"
        f"{counted(row['choices'], 'choice')}"
        for row in curve.to_dict("records")
    ]
