"""The ladder of models: the attachment function, the recency curves, the scores and each rung's envelope."""

import numpy as np
import pandas as pd

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import ModelComparison
from pa_engine.models.ladder.fitting import Ladder, SideFit
from pa_engine.network import Side
from pa_engine.outline.attachment import linearity, recency, recency_curves, who
from pa_engine.outline.charts.axes import ZERO_DASH, ZERO_DIVIDER, degree_axis, log_axis, place_counts
from pa_engine.outline.charts.degrees import degree_chart
from pa_engine.outline.charts.palette import ACCENT, SIDE_COLOURS, SIMULATION, THEORY
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Mark, Panel, Points, Symbol, band
from pa_engine.outline.glossary import capital
from pa_engine.outline.models import envelope_title, rung_name, scores_title
from pa_engine.outline.numbers import number, with_interval
from pa_engine.settings import Overlay
from pa_engine.stats import Interval
from pa_engine.words import counted

_SIDE_SYMBOLS: dict[Side, Symbol] = {"in": "circle", "out": "diamond", "all": "circle"}


def attachment_charts(ladder: Ladder, words: Vocabulary) -> list[Chart]:
    """The fitted weight against degree, over the linear model's line, for each side that has a curve."""
    return [_attachment(fitted, words, side) for side, fitted in ladder.sides.items() if len(fitted.attachment)]


def recency_charts(ladder: Ladder, words: Vocabulary) -> list[Chart]:
    """The weight against the time since a node's last edge, for each side that has a curve."""
    return [_recency(fit, words, side, ladder.clock) for side, fit in ladder.sides.items() if recency_curves(fit, side)]


def envelope_charts(
    comparison: ModelComparison, name: str, words: Vocabulary, style: Overlay = "binned", *, limit_law: bool = False
) -> list[Chart]:
    """The data's degrees over one rung's simulations. The limit law is the linear model's."""
    law = comparison.ladder.parameters if limit_law else None
    return [
        degree_chart(
            f"{side}-degrees-{name}",
            envelope_title(comparison, name, words, side),
            side,
            compared,
            style,
            law,
            words=words,
        )
        for side, compared in comparison.envelopes[name].items()
        if not comparison.ladder[side].too_few
    ]


def scores_chart(comparison: ModelComparison, words: Vocabulary) -> Chart:
    """Each rung's misfit and gain, in two panels that share their rows."""
    table, names = comparison.summary.reset_index(), list(comparison.scores)
    rungs = Axis("Model", (len(names) - 0.5, -0.5), ticks=dict(enumerate(map(rung_name, names))))
    by_side = {side: table[table["side"] == side] for side in comparison.ladder.sides}
    panels = []
    for score, title in (("misfit", "Misfit"), ("gain", "Gain, in nats")):
        # The axis reaches at least 0.1, so that differences too small to matter do not fill the panel.
        low, high = min(0.0, table[f"{score}_low"].min()), np.nanmax([0.1, *table[score], *table[f"{score}_high"]])
        x = Axis(title, (low - 0.04 * high, 1.06 * high), zero_line=True, grid=True)
        panels.append(Panel(x, rungs, _scores(by_side, score, words)))
    guide = "A good model is far left on misfit, and far right on gain. Bars are 95% intervals."
    return Chart("model-scores", scores_title(comparison, words), guide, table, panels, "columns")


def _scores(by_side: dict[Side, pd.DataFrame], score: str, words: Vocabulary) -> list[Mark]:
    """One score of each rung with its interval. The sides stand a little apart in the rung's row."""
    marks: list[Mark] = []
    for place, (side, rows) in enumerate(by_side.items()):
        colour = SIDE_COLOURS[side]
        y = np.arange(len(rows)) + 0.3 * (place - (len(by_side) - 1) / 2)
        hover = [
            f"{rung_name(model)}, {words[side].role.many}\n{score.capitalize()} {number(round(value, 3))}"
            for model, value in zip(rows["model"], rows[score], strict=True)
        ]
        name = who(words, side) if score == "gain" else ""
        marks.append(Bars(y, rows[f"{score}_low"], rows[f"{score}_high"], horizontal=True, colour=colour))
        marks.append(Points(rows[score], y, _SIDE_SYMBOLS[side], colour=colour, name=name, hover=hover))
    return marks


def _attachment(fitted: SideFit, words: Vocabulary, side: Side) -> Chart:
    free, recent, colour = fitted.attachment, fitted.attachment_with_recency, SIDE_COLOURS[side]
    positive, zero = free[free["first"] > 0], free[free["first"] == 0]
    marks: list[Mark] = []
    guide = "Dots are the fitted weights, with 95% intervals; if attachment is linear they follow the dashed line."
    if len(recent):
        hover = _hovers(recent, "Degree")
        marks.append(band(recent["degree"], recent["low"], recent["high"], ACCENT))
        marks.append(Line(recent["degree"], recent["weight"], colour=ACCENT, name="Recency counted", hover=hover))
        guide += (
            f" The solid line compares {words[side].node.many} that were active equally "
            "recently: only its slope matters."
        )
    if fitted.exponent_with_age.theta.known:
        guide += " The dots do not count age."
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
    panel = Panel(
        degree_axis(words, side, x.max(), zero=not zero.empty), log_axis("Weight", low / 1.2, high * 1.2), marks
    )
    return Chart(f"attachment-{side}", linearity(fitted, words, side), guide, table, [panel])


def _recency(fitted: SideFit, words: Vocabulary, side: Side, clock: str) -> Chart:
    curves = recency_curves(fitted, side)
    unit = capital(words.edge.many) if clock == "steps" else "Moments"
    table = pd.concat([curve.assign(since=words[by].did) for by, curve in curves.items()])
    reach = float(table["last"].max())
    marks: list[Mark] = [Line([0.5, 2 * reach], [1, 1], width=1, dash="dot", colour=SIMULATION)]
    for by, curve in curves.items():
        steps, colour = np.sqrt(curve["first"].astype(float) * curve["last"]), SIDE_COLOURS[by]
        symbol, name, hover = _SIDE_SYMBOLS[by], f"Since it {words[by].did} one", _hovers(curve, f"{unit} back:")
        marks.append(band(steps, curve["low"], curve["high"], colour))
        marks.append(Line(steps, curve["weight"], symbol=symbol, size=6, colour=colour, name=name, hover=hover))
    x = log_axis(f"{unit} in the network since then", 1, max(reach, 5))
    y = log_axis("Weight (usual wait = 1)", min(table["low"].min(), 0.5), max(table["high"].max(), 2))
    guide = (
        f"{capital(words[side].node.many)} of one degree are compared, with 95% intervals. Flat lines "
        "at 1 mean that recency does not matter."
    )
    return Chart(f"recency-{side}", recency(fitted, words, side), guide, table, [Panel(x, y, marks)])


def _hovers(curve: pd.DataFrame, unit: str) -> list[str]:
    return [
        f"{unit} {row['first']:,}{f' to {last:,}' if (last := row['last']) > row['first'] else ''}\n"
        f"Weight {with_interval(Interval(row['weight'], row['low'], row['high']))}\n"
        f"{counted(row['choices'], 'choice')}"
        for row in curve.to_dict("records")
    ]
