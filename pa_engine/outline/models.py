"""Why does the paper's model miss, and what fits better?"""

import math

import pandas as pd

from pa_engine.checks.judgement import Miss, Score
from pa_engine.checks.model_comparison import RUNS_TO_JUDGE, ModelComparison
from pa_engine.models.ladder.fitting import FEWEST_CHOICES, FEWEST_NODES, Ladder, SideFit
from pa_engine.models.ladder.rungs import RUNGS
from pa_engine.models.ladder.transitions import TRAINING_SHARE
from pa_engine.network import Side
from pa_engine.outline import terms
from pa_engine.outline.numbers import interval, number, percent, rounded
from pa_engine.stats import Interval
from pa_engine.words import counted, listed

MODELS = {
    "paper": "Weight is degree + δ, and newcomers arrive at a steady rate.",
    "arrivals": "Newcomers arrive when they really did, in this model and all that follow.",
    "free": "Weight is any function of degree.",
    "recency": "Weight also depends on the time since an account last sent, and last received.",
    "lifecycle": "Weight also depends on an account's age, and recency counts differently at each degree.",
}

TERMS = {
    "Weight": "An account's chance of being chosen next, relative to the other accounts'.",
    "Attachment function": "The weight at each degree. The paper's model makes it a straight line, degree + δ.",
    "θ": "The power in degree^θ + δ: 1 is linear, and below 1 each further message counts for less.",
    "Misfit": terms.TERMS["Misfit"],
    "Gain": "How much better than the paper's a model foresees who is chosen, in nats: 0.7 is twice the probability.",
    "By chance": "The largest misfit that a model's own simulations have. A misfit near it is no miss.",
}

SCORES_NOTE = (
    f"For the gain, each model is fitted to the first {TRAINING_SHARE:.0%} of the messages and scored on the rest; its "
    "95% interval allows for bursts. For the misfit, it is fitted to them all and simulated; that interval shows how "
    "far another seed could move it."
)
COARSE_TIMES = (
    "The times are too coarse to tell which message followed which. So recency cannot be measured, and the "
    "models that need it are left out. The others rest on one random order of the messages that share a time."
)
SYNTHETIC = (
    "Save a synthetic network from this model. It has as many messages as the data, and none of its names or times."
)
ASSOCIATION = "These curves are associations: they show where messages go, not why."

WHO = {"in": "Recipients", "out": "Senders"}
DID = {"in": "received", "out": "sent"}
_DO = {"in": "receive", "out": "send"}
OTHER: dict[Side, Side] = {"in": "out", "out": "in"}

_NEARLY_LINEAR, _VAGUE_THETA = 0.1, 0.3


def cautions(ladder: Ladder) -> list[str]:
    """What is left out, and why."""
    reasons = {
        "few-choices": f"fewer than {FEWEST_CHOICES} messages chose one among the known accounts",
        "few-nodes": f"there are fewer than {FEWEST_NODES} of them",
    }
    said = [] if len(ladder.models) == len(RUNGS) else [COARSE_TIMES]
    for side in ladder.sides:
        if too_few := ladder[side].too_few:
            said.append(f"{WHO[side]} have no results: {reasons[too_few]}.")
        elif not ladder[side].gains:
            held_out = f"the last {1 - TRAINING_SHARE:.0%} of the messages"
            said.append(f"{WHO[side]} have no gains: too few were chosen before, or in, {held_out}.")
    return said


def missing_curves(ladder: Ladder) -> list[str]:
    """For each side that has results but no attachment function to draw, why not."""
    return [
        f"{linearity(fitted, side)}. Too few degrees are chosen often enough to draw the curve."
        for side, fitted in ladder.sides.items()
        if not fitted.too_few and fitted.attachment.empty
    ]


def linearity(fitted: SideFit, side: Side) -> str:
    """Is attachment linear here?"""
    theta = fitted.exponent.theta
    if not theta.known:
        if math.isinf(fitted.delta.high):
            return f"{WHO[side]}: no clear lean toward high degrees, so there is no exponent"
        return f"{WHO[side]}: the choices do not pin the exponent down"
    if 1 in theta:
        vague = theta.high - theta.low > _VAGUE_THETA
        shape = "cannot be told from linear" if vague else "is linear"
    elif abs(theta.value - 1) < _NEARLY_LINEAR:
        shape = "is nearly linear"
    else:
        shape = f"is {'slower' if theta.value < 1 else 'faster'} than linear"
    bends = abs(theta.value - 1) < _NEARLY_LINEAR and "free" in fitted.gains and Score(fitted.gains["free"]).predicts
    value, limits = rounded(theta, value_digits=2)[0], interval(theta.low, theta.high)
    return f"{WHO[side]}: attachment {shape}{' overall, with bends' if bends else ''} (θ\xa0=\xa0{value}; {limits})"


def recency(fitted: SideFit, side: Side) -> str:
    """How much more likely an account is just after it sent or received, where that is clear."""
    curves = {DID[side]: fitted.since_own, DID[OTHER[side]]: fitted.since_other}
    latest = {did: curve.iloc[0] for did, curve in curves.items() if len(curve) and curve["first"].iloc[0] == 1}
    clear = [(number(row["weight"], 2), did) for did, row in latest.items() if row["low"] > 1.2]
    if not clear:
        return f"{WHO[side]}: no clear rise just after an account sent or received"
    (times, did), *rest = clear
    also = "".join(f", and {times} times just after it {did}" for times, did in rest)
    return f"An account is {times} times as likely to {_DO[side]} just after it {did}{also}"


def lean(fitted: SideFit, side: Side) -> str:
    """How much of the lean toward popular accounts is left once recency is counted. Empty without recency."""
    alone, beside, left = fitted.lean.alone, fitted.lean.with_recency, fitted.lean.left
    if not alone.known:
        return ""
    if not left.known:
        return f"{WHO[side]}: the lean toward popular accounts is too faint to say how much of it recency leaves."
    doubling = (
        f"{WHO[side]}: twice the degree goes with {2**alone.value:.2f} times the weight, and with "
        f"{2**beside.value:.2f} times among accounts that were active equally recently."
    )
    if left.low <= 0:
        return f"{doubling} So no clear lean toward popular accounts is left once recency is counted."
    if left.low > 0.85 and left.high < 1.15:
        return f"{doubling} So about all of the lean toward popular accounts is left once recency is counted."
    share = f"{percent(left.value)} ({percent(left.low)} to {percent(left.high)})"
    return f"{doubling} So {share} of the lean toward popular accounts is left once recency is counted."


def verdict(comparison: ModelComparison, network: str) -> list[str]:
    """Where the miss comes from, and which model to use for what. `network` names the network in a sentence."""
    misses = comparison.judgement.misses
    said = [_miss(miss, side, network) for side, miss in misses.items()]
    judged = [side for side in comparison.ladder.sides if not math.isnan(comparison.scores["paper"][side].chance)]
    if near := [f"{side}-degrees" for side in judged if side not in misses]:
        said.append(
            f"On {network}'s {listed(near)}, the misfit of the paper's model is about what chance "
            "gives, or too small to matter. So there is no miss to explain."
        )
    if not judged:
        said.append(f"Judging {network}'s degrees takes at least {counted(RUNS_TO_JUDGE, 'run')}.")
    return [*said, *filter(None, [_advice(comparison)])]


def scores_title(comparison: ModelComparison) -> str:
    """The comparison's finding in a few words."""
    judgement = comparison.judgement
    if judgement.for_degrees == judgement.for_prediction == "paper":
        return "No model does clearly better than the paper's"
    if judgement.for_both and judgement.for_prediction != "paper":
        return f"“{judgement.for_both}” is among the best on both the degrees and the next message"
    uses = ((judgement.for_degrees, "the degrees"), (judgement.for_prediction, "the next message"))
    return listed([f"“{name}” serves for {use}" for name, use in uses if name]) or "The models' scores"


def envelope_title(comparison: ModelComparison, name: str, side: Side) -> str:
    """How one rung's simulations compare with one side's degrees."""
    score = comparison.scores[name][side]
    within = "" if math.isnan(score.chance) or score.misses else ", no clear miss"
    return f"{side.capitalize()}-degrees against “{name}”: misfit {rounded(score.misfit)[0]}{within}"


def scores_table(comparison: ModelComparison) -> pd.DataFrame:
    """A row for each rung, with its misfits and gains."""
    rows = []
    for name, scores in comparison.scores.items():
        row = {"Model": name}
        for side in scores if comparison.runs else ():
            chance = "" if math.isnan(scores[side].chance) else f"by chance {scores[side].chance:.3f}"
            row[f"Misfit, {side}"] = _cell(scores[side].misfit, chance)
        for side in scores:
            row[f"Gain, {side}"] = _cell(scores[side].gain)
        rows.append(row)
    return pd.DataFrame(rows)


def _miss(miss: Miss, side: Side, network: str) -> str:
    factor = 10**miss.misfit
    size = f"a factor of {number(factor, 2)}" if factor >= 1.5 else percent(factor - 1)
    opening = f"The paper's model misses {network}'s {side}-degrees, typically by {size}."
    if miss.left > 0.95:
        return f"{opening} Neither uneven arrivals nor a bent attachment function explains that."
    arrivals, bend = (percent(share) if share >= 0.05 else "next to none" for share in (miss.arrivals, miss.attachment))
    rest = "No clear miss is left" if miss.settled else f"That leaves {percent(miss.left)}"
    return f"{opening} Uneven arrivals explain {arrivals} of that, and a bent attachment function {bend}. {rest}."


def _advice(comparison: ModelComparison) -> str:
    judgement, said = comparison.judgement, []
    if judgement.for_degrees == judgement.for_prediction == "paper":
        return (
            "Use the paper's model: it is the simplest, and no other does clearly better. That does not prove it true."
        )
    if name := judgement.for_degrees:
        still = [f"{side}-degrees" for side, score in comparison.scores[name].items() if score.misses]
        caveat = f", though it still misses the {listed(still)}" if still else ""
        said.append(f"For a synthetic network with realistic degrees, use “{name}”{caveat}.")
    if (name := judgement.for_prediction) == "paper":
        said.append("No model foresees the next message clearly better than the paper's.")
    elif name:
        gains = {side: score.gain for side, score in comparison.scores[name].items()}
        times = [
            f"the true {WHO[side].lower()[:-1]} {number(math.exp(gain.value), 2 if gain.value > 0.4 else 3)} times"
            for side, gain in gains.items()
            if gain.known
        ]
        said.append(
            f"To foresee the next message, use “{name}”: it typically gives {listed(times)} the probability that "
            "the paper's model does."
        )
    if judgement.for_both and judgement.for_prediction not in ("paper", judgement.for_degrees):
        said.append(f"“{judgement.for_both}” will do for both.")
    return " ".join(said)


def _cell(score: Interval, *small_print: str) -> str:
    return "\n".join(filter(None, [rounded(score)[0], interval(score.low, score.high), *small_print]))
