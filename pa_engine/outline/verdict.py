"""Does preferential attachment describe this network? And what to know before trusting the answer."""

import math

import numpy as np

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.checks import Envelope
from pa_engine.checks.diagnostics import MAILBOX_SHARE
from pa_engine.models import Estimator
from pa_engine.models.linear.parameters import uniform_share
from pa_engine.network import Side
from pa_engine.outline.findings import NO_ORDER
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import number, p_value, percent, with_interval
from pa_engine.stats.rank_envelope import RUNS_TO_TEST, Comparison
from pa_engine.words import counted, named

PERSPECTIVE = (
    "Nearly all real networks miss this model. Where it misses, do not rely on what it predicts, such as tail "
    "exponents. The counts, the broadcasters, the five shares and the dates of the changes hold all the same, and δ "
    "still sums up the lean toward popular accounts."
)

SNAPSHOT_CAVEAT = (
    "A snapshot's δ is the value that reproduces the final degrees. It assumes that accounts arrived at a "
    "steady rate and one at a time, and cannot tell when they did not, so it says nothing on how the network "
    "grew. Its intervals come from simulations, and hold only if the model does."
)

# A test whose band is typically wider than this factor would let a plainly wrong model pass.
_BLUNT = 2.5


def cautions(results: Results) -> list[str]:
    """What the verdict says first, because it limits all the rest."""
    warnings, network, said = results.warnings, results.network, []
    if warnings.undirected:
        said.append(
            "This network looks undirected: every edge has its reverse. The model is directed, so the in and "
            "out results only mirror each other."
        )
    if warnings.mailbox_owner is not None:
        said.append(
            f"This looks like one person's mailbox: {named(warnings.mailbox_owner)} is on over "
            f"{MAILBOX_SHARE:.0%} of the edges. The model describes a community, not a mailbox. The owner is not "
            "counted as a broadcaster."
        )
    if network.ties == "shuffled":
        said.append(
            "The times are coarse: most edges share theirs with other senders' edges, and those were put in "
            f"random order. The intervals cover several such orders.{_file_order(results.full)}"
        )
    if warnings.begins_in_mid_life:
        said.append(
            "This log seems to begin in mid-life: it opens with a burst of pairs of accounts not seen before. "
            "Their earlier messages are missing, so old accounts count as newcomers. That overstates the "
            "newcomers' shares and biases δ, usually downward. Scoring only a later period lessens the bias."
        )
    return said


def verdict(part: NetworkResults) -> list[str]:
    """The answer, in two or three sentences that name the network that they are about."""
    if not part.has_history:
        opening = f"{NO_ORDER} So there is no verdict on how the full network grew, only on its final degrees."
        return [opening, fit_verdict(part)]
    return [lean(part), fit_verdict(part)]


def lean(part: NetworkResults) -> str:
    """How strongly messages go to those who already have many."""
    estimate, where = part.fit()["delta_in"], f"In the {part.name} network"
    if math.isnan(estimate.value):
        return f"{where}, no message chooses among known accounts that differ, so δ_in has no estimate."
    average = ", an average over stretches that differ" if part.change_points["in"] else ""
    value = f"δ_in is {with_interval(estimate)}{average}"
    if math.isinf(estimate.high):
        return f"{where}, the data shows no clear lean of messages toward those who already have many: {value}."
    received = part.degrees["in"]
    ignoring = uniform_share(estimate.value, received.edges, received.nodes)
    low, high = (uniform_share(limit, received.edges, received.nodes) for limit in (estimate.low, estimate.high))
    if high - low > 0.5:
        return f"{where}, messages lean toward those who already have many, but how strongly is unclear: {value}."
    strength = "strongly" if ignoring < 1 / 3 else "moderately" if ignoring < 2 / 3 else "weakly"
    return (
        f"{where}, messages lean {strength} toward those who already have many: {value}. It is as if "
        f"{percent(ignoring)} of the choices of a known recipient ignored popularity, and the rest followed it."
    )


def fit_verdict(part: NetworkResults, estimator: Estimator | None = None) -> str:
    """Whether the fitted model reproduces the degrees, and where and by how much it misses."""
    tested = part.envelope(estimator)
    if tested is None:
        return no_envelope(part, estimator)
    if tested.runs < part.runs:
        return f"The test of fit is still running: {tested.runs:,} of {counted(part.runs, 'simulation')} are in."
    return envelope_verdict(tested)


def envelope_verdict(tested: Envelope) -> str:
    """The same, of a finished test."""
    if tested.runs < RUNS_TO_TEST:
        return f"The fit was not tested: that takes {RUNS_TO_TEST} simulations, not {tested.runs}."
    missed = [side for side in tested.sides if tested[side].rejected]
    evidence = "; ".join(f"{side}: {_evidence(tested[side])}" for side in tested.sides)
    if missed:
        worst = max(missed, key=lambda side: _worst_bin(tested[side])[1])
        what = "both the in- and the out-degrees" if len(missed) == 2 else f"the {missed[0]}-degrees"
        return f"The model misses {what}: {largest_miss(tested[worst], worst)} ({evidence})."
    if any(map(_is_blunt, tested.sides.values())):
        nodes = next(iter(tested.sides.values())).data.nodes
        return (
            f"The test of fit finds no miss ({evidence}), but with {counted(nodes, 'account')} "
            "it could not see even a large one, so this says little for the model."
        )
    return (
        f"The degrees stay inside the fitted model's envelope ({evidence}). That rules out a large miss in the "
        "degrees; it does not prove the model."
    )


def no_edges(part: NetworkResults) -> str:
    """Why there is nothing to chart."""
    return f"The {part.name} network has no edge to chart. Choose the full one, or raise the threshold."


def no_envelope(part: NetworkResults, estimator: Estimator | None = None) -> str:
    """Why nothing was simulated."""
    if part.is_empty:
        return f"The {part.name} network is empty, so there is nothing to fit or test."
    for name, estimate in part.fit(estimator).estimates.items():
        if math.isnan(estimate.value):
            return f"There is no model to test, as {SYMBOLS[name]} has no estimate: {STATUS_REASONS[estimate.status]}."
    return "No network was simulated, so the fit was not tested."


def side_verdict(compared: Comparison, side: Side, final_runs: int) -> str:
    """One side's result in a few words, as a chart's title."""
    degrees = f"{side.capitalize()}-degrees"
    if compared.runs < final_runs:
        return f"{degrees}: provisional, {compared.runs:,} of {counted(final_runs, 'run')}"
    if compared.runs < RUNS_TO_TEST:
        return f"{degrees} beside {counted(compared.runs, 'simulation')}, too few for a test"
    result = "leave the model's envelope" if compared.rejected else "stay inside the model's envelope"
    return f"{degrees} {result} ({_evidence(compared)})"


def largest_miss(compared: Comparison, side: Side) -> str:
    """As in "it expects 2.1 times as many accounts that received one message"."""
    place = _worst_bin(compared)[0]
    first, last, data, median = (compared.bins[name].iloc[place] for name in ("first", "last", "data", "median"))
    messages = {0: "no message", 1: "one message"}.get(first, f"{first:,} messages")
    if place == len(compared.bins) - 1:
        messages = f"{counted(first, 'message')} or more"
    elif last > first:
        messages = f"{first:,} to {last:,} messages"
    who = f"accounts that {'received' if side == 'in' else 'sent'} {messages}"
    found, expected = (round(share * compared.data.nodes) for share in (data, median))
    if min(found, expected) < 5:
        return f"it expects about {expected:,} {who}, and there {'is' if found == 1 else 'are'} {found:,}"
    if median >= 1.5 * data:
        return f"it expects {number(median / data, 2)} times as many {who} as there are"
    if data >= 1.5 * median:
        return f"there are {number(data / median, 2)} times as many {who} as it expects"
    return f"it expects {percent(abs(median / data - 1))} {'more' if median > data else 'fewer'} {who} than there are"


def _evidence(compared: Comparison) -> str:
    misfit = "" if math.isnan(compared.misfit) else f", misfit {compared.misfit:.2f}"
    return p_value(compared.p_value, compared.runs) + misfit


def _worst_bin(compared: Comparison) -> tuple[int, float]:
    """The bin at or beyond the band whose miss is largest in both nodes and ratio, and that product."""
    bins, floor = compared.bins, 0.5 / compared.data.nodes
    weight = (bins["data"] - bins["median"]) * np.log((bins["data"] + floor) / (bins["median"] + floor))
    weight = weight * np.where((bins["data"] <= bins["low"]) | (bins["data"] >= bins["high"]), 1, 1e-9)
    return int(weight.to_numpy().argmax()), float(weight.max())


def _is_blunt(compared: Comparison) -> bool:
    bins = compared.bins[compared.bins["high"] > 0]
    return len(bins) < 4 or float((bins["low"] / bins["high"]).median()) < 1 / _BLUNT


def _file_order(part: NetworkResults) -> str:
    shuffled, in_file = part.mle, part.mle_in_file_order
    if shuffled is None or in_file is None:
        return ""
    outside = [
        f"{SYMBOLS[name]} = {number(other.value)}"
        for name, other in in_file.estimates.items()
        if other.value < shuffled[name].low or other.value > shuffled[name].high
    ]
    return f" The file's own order gives values outside them: {', '.join(outside)}." if outside else ""
