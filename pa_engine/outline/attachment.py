"""What the ladder's curves say: is attachment linear, and how much of it is recency or age?"""

import math

import pandas as pd

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks.judgement import Score
from pa_engine.models.ladder.fitting import Ladder, SideFit
from pa_engine.network import Side
from pa_engine.outline.glossary import capital
from pa_engine.outline.numbers import interval, number, rounded
from pa_engine.outline.popularity import what_is_left
from pa_engine.stats import Interval
from pa_engine.words import listed

_OTHER: dict[Side, Side] = {"in": "out", "out": "in"}
_NEARLY_LINEAR, _VAGUE_THETA = 0.1, 0.3


def who(words: Vocabulary, side: Side) -> str:
    """A side's name at the head of a sentence, as in "Recipients"."""
    return capital(words[side].role.many)


def missing_curves(ladder: Ladder, words: Vocabulary) -> list[str]:
    """For each side that has results but no attachment function to draw, why not."""
    return [
        f"{linearity(fitted, words, side)}. Too few degrees are chosen often enough to draw the curve."
        for side, fitted in ladder.sides.items()
        if not fitted.too_few and fitted.attachment.empty
    ]


def linearity(fitted: SideFit, words: Vocabulary, side: Side) -> str:
    """Is attachment linear here? Where age matters, the answer with age counted stands beside that without."""
    theta, with_age, opening = fitted.exponent.theta, fitted.exponent_with_age.theta, f"{who(words, side)}:"
    if with_age.known:
        without = f"it {_shape(theta)} ({_theta(theta)})" if theta.known else "it has no clear exponent"
        return f"{opening} with age counted, attachment {_shape(with_age)} ({_theta(with_age)}); without, {without}"
    if not theta.known:
        if math.isinf(fitted.delta.high):
            return f"{opening} no clear lean toward high degrees, so there is no exponent"
        return f"{opening} the choices do not pin the exponent down"
    bends = abs(theta.value - 1) < _NEARLY_LINEAR and "free" in fitted.gains and Score(fitted.gains["free"]).predicts
    return f"{opening} attachment {_shape(theta)}{' overall, with bends' * bends} ({_theta(theta)})"


def recency_curves(fitted: SideFit, side: Side) -> dict[Side, pd.DataFrame]:
    """The curves that there are, by the side of the last edge that each counts from."""
    curves = [(side, fitted.since_own), (_OTHER.get(side, side), fitted.since_other)]
    return {by: curve for by, curve in curves if len(curve)}


def recency(fitted: SideFit, words: Vocabulary, side: Side) -> str:
    """How much more likely a node is just after its last edge, where that is clear."""
    node, edge, curves = words[side].node, words.edge, recency_curves(fitted, side)
    latest = {words[by].did: curve.iloc[0] for by, curve in curves.items() if curve["first"].iloc[0] <= 1}
    clear = [(number(row["weight"], 2), did) for did, row in latest.items() if row["low"] > 1.2]
    if not clear:
        return f"{who(words, side)}: no clear rise just after {node.a}'s last {edge}"
    (times, did), *rest = clear
    also = "".join(f", and {times} times just after it {did} one" for times, did in rest)
    return f"{capital(node.a)} is {times} times as likely to {words[side].do} {edge.a} just after it {did} one{also}"


def lean(fitted: SideFit, words: Vocabulary, side: Side) -> str:
    """How much of the lean toward high degrees is left once recency, or age, is counted."""
    slope, nodes = fitted.lean, words[side].node.many
    if not slope.alone.known:
        return ""
    if not (left := what_is_left(slope)):
        return f"{who(words, side)}: the lean toward high degrees is too faint to say how much of it recency leaves."
    among = {f"{nodes} that were active equally recently": slope.with_recency, f"{nodes} of one age": slope.with_age}
    beside = [f"{number(2**known.value)} times among {those}" for those, known in among.items() if known.known]
    return (
        f"{who(words, side)}: twice the degree goes with {number(2**slope.alone.value)} times the weight; with "
        f"{listed(beside)}. {left}"
    )


def _shape(theta: Interval) -> str:
    if 1 in theta:
        return "cannot be told from linear" if theta.high - theta.low > _VAGUE_THETA else "is linear"
    if abs(theta.value - 1) < _NEARLY_LINEAR:
        return "is nearly linear"
    return f"is {'slower' if theta.value < 1 else 'faster'} than linear"


def _theta(theta: Interval) -> str:
    return "; ".join(filter(None, [f"θ\xa0=\xa0{rounded(theta, value_digits=2)[0]}", interval(theta.low, theta.high)]))
