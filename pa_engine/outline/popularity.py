"""How far do choices follow popularity? Does that hold among the nodes chosen before, and beside recency and age?"""

import math

from pa_engine.analysis.results import NetworkResults
from pa_engine.analysis.vocabulary import SideWords
from pa_engine.models.ladder.curves import DegreeSlope
from pa_engine.models.linear.parameters import uniform_share
from pa_engine.network import Side, delta_name
from pa_engine.outline.glossary import SYMBOLS, capital, what_delta_is
from pa_engine.outline.numbers import percent, share_with_interval, with_interval
from pa_engine.outline.scope import no_order, where
from pa_engine.stats import DegreeTable, Interval
from pa_engine.words import listed

FEWEST_NODES = 10
"""Among fewer nodes, nothing is said of a lean: one pair that is repeated would read as a strong one."""

_VAGUE = 0.5  # an interval of a share that is wider than this says nothing of its size
_CLEARLY = 0.1  # shares that differ by less are not told apart in words
_ABOUT_ALL = 0.15


def answer(part: NetworkResults, slope: DegreeSlope | None = None) -> list[str]:
    """The answer in plain words, its checks, and then δ. `slope` adds what recency and age leave of the lean."""
    if not part.has_history:
        return [
            f"{no_order(part.words)} So there is no verdict on how {where(part)} grew, only on its final degrees.",
            what_delta_is(part.words),
        ]
    side = part.sides[0]
    if reason := no_claim(part, side):
        return [f"In {where(part)}, {reason}.", what_delta_is(part.words)]
    lean, checks = _lean(part, side)
    if slope is not None and _leans(part, side) and (left := what_is_left(slope)):
        # Those shares already count age where the model has it, but what is left is a share of the lean without it.
        checks += f" Measured against degree alone: {left[0].lower()}{left[1:]}" if part.fit().ageing else f" {left}"
    return [lean, *filter(None, [checks.strip()]), f"{what_delta_is(part.words)} {_offsets(part)}"]


def no_claim(part: NetworkResults, side: Side) -> str:
    """Why nothing can be said of one side's lean. Empty if something can."""
    words, edge = part.words[side], part.words.edge
    if not part.fit()[delta_name(side)].known:
        return f"no {edge} chooses among known {words.node.many} that differ, so nothing can be said of popularity"
    if (nodes := part.degrees[side].nodes) < FEWEST_NODES:
        return f"{words.node.count(nodes)} {'is' if nodes == 1 else 'are'} too few to say if popularity counts"
    return ""


def what_is_left(slope: DegreeSlope) -> str:
    """How much of the lean is left once recency, or age, is counted. Empty if neither is known."""
    lefts = (("recency", slope.left), ("age", slope.left_with_age))
    amounts = {name: _amount_left(left) for name, left in lefts if left.known}
    if len(amounts) == 2 and amounts["recency"] == amounts["age"]:
        amounts = {"recency or age": amounts["age"]}
    clauses = [f"once {name} is counted, {amount}" for name, amount in amounts.items()]
    return f"{capital('; '.join(clauses))}." if clauses else ""


def _amount_left(left: Interval) -> str:
    """As in "23% (20% to 26%) of the lean is left"."""
    if left.low <= 0:
        return "no clear lean is left" if left.high < _VAGUE else "it is unclear how much of the lean is left"
    if left.low > 1 - _ABOUT_ALL and left.high < 1 + _ABOUT_ALL:
        return "about all of the lean is left"
    if left.value > 1:
        return f"the lean is {'stronger' if left.low > 1 else 'no weaker'}, at {share_with_interval(left)} of its size"
    return f"{share_with_interval(left)} of the lean is left"


def _lean(part: NetworkResults, side: Side) -> tuple[str, str]:
    """How strong the lean is, and what the nodes that were chosen before add to that, if anything."""
    delta, words, edges = part.fit()[delta_name(side)], part.words[side], part.words.edge.many
    opening, toward = f"In {where(part)},", f"toward {words.node.many} that already have many"
    aged = " of the same age" * (part.fit().ageing is not None)
    if math.isinf(delta.high):
        return f"{opening} the data shows no clear lean of {edges} {toward}.", ""
    if not _leans(part, side):
        return (
            f"{opening} popularity plays no clear part among the {words.node.many} that were chosen before.",
            f"{capital(edges)} only seem to follow it, because other {words.node.many} are seldom or never chosen.",
        )
    following, among = _overall(part, side), _among_chosen(part, side)
    if following.high - following.low > _VAGUE:
        return f"{opening} {edges} lean {toward}, but how strongly is unclear.", ""
    if delta.value < 0 or (delta.low < 0 and following.value > 1 - _CLEARLY):
        pace = "more than" if delta.high < 0 else "about"
        size = f"{words.node.many}{aged} are chosen {pace} in proportion to their {edges} so far"
    else:
        size = (
            f"it is as if {percent(following.value)} of the choices{f' among {words.node.many}{aged}' * bool(aged)} "
            f"followed popularity{', and the rest ignored it' * (following.value < 1)}"
        )
    # The weaker of the two leans names the strength, so that nodes which are never chosen cannot inflate it.
    weaker = among is not None and among.high < following.low - _CLEARLY
    share = among.value if among is not None and weaker else following.value
    strength = "strongly" if share > 2 / 3 else "moderately" if share > 1 / 3 else "weakly"
    if weaker:
        size = f"over all {words.node.many}, {size}"
    return f"{opening} {edges} lean {strength} {toward}: {size}.", _holds(among, words, weaker=weaker)


def _holds(among: Interval | None, words: SideWords, *, weaker: bool) -> str:
    those = f"the {words.node.many} that were chosen before"
    if among is None or (not weaker and (among.low <= 0 or among.high - among.low > _VAGUE)):
        return f"The data cannot tell if that holds among {those}."
    if among.low > 1 - _CLEARLY and among.value == 1:
        return f"That also holds among {those}."
    share = f"{share_with_interval(among)} of the choices follow it"
    return f"Among {those}, only {share}." if weaker else f"That holds among {those}, where {share}."


def _leans(part: NetworkResults, side: Side) -> bool:
    """Whether there is a lean, and it is more than the gap between nodes that get chosen and nodes that never do."""
    if math.isinf(part.fit()[delta_name(side)].high):
        return False
    among, overall = _among_chosen(part, side), _overall(part, side)
    return among is None or not (among.low <= 0 and among.high < min(_VAGUE, overall.low - _CLEARLY))


def _among_chosen(part: NetworkResults, side: Side) -> Interval | None:
    among = part.among_chosen[side]
    return _following(among.share, among.delta, part.degrees[side]) if among is not None and among.delta.known else None


def _overall(part: NetworkResults, side: Side) -> Interval:
    fit = part.fit()
    return _following(fit.uniform_shares[side], fit[delta_name(side)], part.degrees[side])


def _following(ignoring: Interval, delta: Interval, degrees: DegreeTable) -> Interval:
    """The share of the choices that follows popularity. Where δ̂ is below 0 all do, but fewer at its upper limit."""
    if not ignoring.known:
        return Interval(1.0, 1 - uniform_share(max(delta.high, 0.0), degrees.edges, degrees.nodes), 1.0)
    return Interval(1 - ignoring.value, 1 - ignoring.high, 1 - ignoring.low)


def _offsets(part: NetworkResults) -> str:
    """The δ that the answer is about. Two modes have one each."""
    fit, said = part.fit(), []
    for side in part.sides if part.words.kind == "two-mode" else part.sides[:1]:
        estimate = fit[delta_name(side)]
        whose = f" for {part.words[side].node.many}" * (part.words.kind == "two-mode")
        value = f"is {with_interval(estimate)}" if estimate.known else "has no estimate"
        average = ", an average over stretches that differ" * bool(part.change_points[side])
        floor = ", the least that the model allows" * (estimate.status == "floor")
        said.append(f"{SYMBOLS[delta_name(side)]}{whose} {value}{floor}{average}")
    below = any(fit[delta_name(side)].low < 0 for side in part.sides)
    meaning = " At 0, choices are in plain proportion to degree, as in Barabási and Albert's model; below 0, more so."
    return f"Here {'; '.join(said) if any(part.change_points.values()) else listed(said)}.{meaning * below}"
