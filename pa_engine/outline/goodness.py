"""Does the fitted model reproduce the degrees? If not, where does it miss, and by how much?"""

import math

import numpy as np

from pa_engine.analysis.results import NetworkResults
from pa_engine.analysis.vocabulary import SideWords, Vocabulary
from pa_engine.checks import Envelope
from pa_engine.models import Estimator
from pa_engine.network import Side, delta_name
from pa_engine.network.kinds import KINDS
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS, capital
from pa_engine.outline.numbers import number, p_value, percent, with_interval
from pa_engine.outline.scope import called
from pa_engine.stats.rank_envelope import RUNS_TO_TEST, Comparison
from pa_engine.words import counted, listed

# A test whose band is typically wider than this factor would let a plainly wrong model pass.
_BLUNT = 2.5


def misses(part: NetworkResults) -> bool:
    """Whether the test of fit is finished, and finds a miss that is large enough to matter."""
    tested = part.envelope()
    if tested is None or tested.runs < part.runs:
        return False
    return any(compared.verdict == "misses" for compared in tested.sides.values())


def perspective(part: NetworkResults) -> str:
    """What a miss does and does not undo. Empty where the test finds none."""
    if not misses(part):
        return ""
    words = part.words
    said = "The linear model misses nearly all real networks. Do not rely on what it predicts, such as tail exponents."
    if not part.has_history:
        return said
    return (
        f"{said} The counts and the dates of the changes hold all the same, and δ still sums up the lean toward "
        f"{words.chosen.leading} {words.chosen.node.many}."
    )


def fit_verdict(part: NetworkResults, estimator: Estimator | None = None) -> str:
    """Whether the fitted model reproduces the degrees, and where and by how much it misses."""
    tested = part.envelope(estimator)
    if tested is None:
        return no_envelope(part, estimator)
    if tested.runs < part.runs:
        return f"The test of fit is still running: {tested.runs:,} of {counted(part.runs, 'simulation')} are in."
    return envelope_verdict(tested, part.words, f"the {called(part)}'s")


def snapshot_verdict(part: NetworkResults) -> list[str]:
    """The snapshot's first δ beside the history's, and whether that fit reproduces the degrees."""
    name, verdict = delta_name(part.sides[0]), fit_verdict(part, "snapshot")
    if part.is_empty or not part.snapshot[name].known:
        return [verdict]
    said = f"From the {called(part)}'s final degrees alone, {SYMBOLS[name]} is {with_interval(part.snapshot[name])}."
    if part.mle is not None and part.mle[name].known:
        said += f" Its history, which is the better guide, gives {with_interval(part.mle[name])}."
    return [said, f"With the snapshot's estimates, {verdict[0].lower()}{verdict[1:]}"]


def what_is_drawn(tested: Envelope, words: Vocabulary) -> str:
    """How much of a simulated network is left to the model, where the rest is replayed. Empty where all is."""
    if tested.drawn is None:
        return ""
    ends = words.edge.many + "' ends" * (words.kind != "citation")
    return (
        f"The simulations replay when {words.node.many} arrived, and leave "
        f"{percent(tested.drawn)} of the {ends} to the model."
    )


def envelope_verdict(tested: Envelope, words: Vocabulary, whose: str = "the") -> str:
    """The same, of a finished test. `whose` stands before "degrees"."""
    model = "linear model" + " with ageing" * (tested.fit.ageing is not None)
    evidence = "; ".join(
        f"{words[side].degree.many}: " * (len(tested.sides) > 1) + _evidence(tested[side]) for side in tested.sides
    )
    if missed := [side for side in tested.sides if tested[side].verdict == "misses"]:
        worst = max(missed, key=lambda side: _worst_bin(tested[side])[1])
        what = listed([words[side].degree.many for side in missed])
        return f"The {model} misses {whose} {what}: {_largest_miss(tested[worst], words, worst)} ({evidence})."
    if not tested.is_test:
        return f"The fit was not tested: that takes {RUNS_TO_TEST} simulations, not {tested.runs}."
    if tested.rejected:
        return (
            f"The test of fit tells {whose} degrees from those of the {model}, but the difference is too small to "
            f"matter ({evidence})."
        )
    if blunt := [side for side in tested.sides if _is_blunt(tested[side])]:
        return (
            f"The test of fit finds no miss in {whose} degrees ({evidence}), but with "
            f"{words[blunt[0]].node.count(tested[blunt[0]].data.nodes)} it could not see even a large one, so this "
            "says little for the model."
        )
    return (
        f"{capital(whose)} degrees stay inside the envelope of the {model} ({evidence}). That rules out a large miss "
        "in the degrees; it does not prove the model."
    )


def no_edges(part: NetworkResults) -> str:
    """Why there is nothing to chart."""
    advice = ", or raise the threshold" * KINDS[part.network.kind].broadcasts
    return f"The {called(part)} has no {part.words.edge} to chart. Choose the full one{advice}."


def no_envelope(part: NetworkResults, estimator: Estimator | None = None) -> str:
    """Why nothing was simulated."""
    if part.is_empty:
        return f"The {called(part)} is empty, so there is nothing to fit or test."
    for name, estimate in part.fit(estimator).estimates.items():
        if math.isnan(estimate.value):
            return f"There is no model to test, as {SYMBOLS[name]} has no estimate: {STATUS_REASONS[estimate.status]}."
    return "No network was simulated, so the fit was not tested."


def side_verdict(compared: Comparison, words: SideWords, final_runs: int) -> str:
    """One side's result in a few words, as a chart's title."""
    degrees = capital(words.degree.many)
    if compared.runs < final_runs:
        return f"{degrees}: provisional, {compared.runs:,} of {counted(final_runs, 'run')}"
    if compared.verdict == "misses":
        result = "leave the model's envelope" if compared.rejected else "miss the model by more than chance"
    elif not compared.is_test:
        return f"{degrees} beside {counted(compared.runs, 'simulation')}, too few for a test"
    else:
        result = (
            "leave the envelope, by too little to matter" if compared.rejected else "stay inside the model's envelope"
        )
    return f"{degrees} {result} ({_evidence(compared)})"


def _largest_miss(compared: Comparison, words: Vocabulary, side: Side) -> str:
    """As in "it expects 2.1 times as many accounts that received one message"."""
    place, edge, node = _worst_bin(compared)[0], words.edge, words[side].node
    first, last, data, median = (compared.bins[name].iloc[place] for name in ("first", "last", "data", "median"))
    edges = {0: f"no {edge}", 1: f"one {edge}"}.get(first, edge.count(first))
    if place == len(compared.bins) - 1:
        edges = f"{edge.count(first)} or more"
    elif last > first:
        edges = f"{first:,} to {edge.count(last)}"
    that = f"that {words[side].did} {edges}"
    who = f"{node.many} {that}"
    found, expected = (round(share * compared.data.nodes) for share in (data, median))
    if min(found, expected) < 5:
        there = {0: "are none", 1: "is one"}.get(found, f"are {found:,}")
        some = f"about {node.count(expected)}" if expected else f"no {node.many}"
        return f"it expects {some} {that}, and there {there}"
    if median >= 1.5 * data:
        return f"it expects {number(median / data, 2)} times as many {who} as there are"
    if data >= 1.5 * median:
        return f"there are {number(data / median, 2)} times as many {who} as it expects"
    return f"it expects {percent(abs(median / data - 1))} {'more' if median > data else 'fewer'} {who} than there are"


def _evidence(compared: Comparison) -> str:
    tested = [p_value(compared.p_value, compared.runs)] * compared.is_test
    return ", ".join(tested + [f"misfit {compared.misfit:.2f}"] * (not math.isnan(compared.misfit)))


def _worst_bin(compared: Comparison) -> tuple[int, float]:
    """The bin at or beyond the band whose miss is largest in both nodes and ratio, and that product."""
    bins, floor = compared.bins, 0.5 / compared.data.nodes
    weight = (bins["data"] - bins["median"]) * np.log((bins["data"] + floor) / (bins["median"] + floor))
    weight = weight * np.where((bins["data"] <= bins["low"]) | (bins["data"] >= bins["high"]), 1, 1e-9)
    return int(weight.to_numpy().argmax()), float(weight.max())


def _is_blunt(compared: Comparison) -> bool:
    bins = compared.bins[compared.bins["high"] > 0]
    return len(bins) < 4 or float((bins["low"] / bins["high"]).median()) < 1 / _BLUNT
