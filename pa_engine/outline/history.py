"""What changed in a network's history: its change points, its spikes, and one window close up."""

import math

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks.change_points import FEWEST_EDGES
from pa_engine.checks.spikes import Spike
from pa_engine.network import Side, delta_name
from pa_engine.outline.blocks import Finding
from pa_engine.outline.glossary import SYMBOLS, capital
from pa_engine.outline.numbers import during, number, percent, when, with_interval
from pa_engine.outline.popularity import no_claim
from pa_engine.outline.scope import called, is_period, where
from pa_engine.words import counted, listed, named


def stability(part: NetworkResults) -> Finding:
    """When the lean toward high degrees changed."""
    question, words = "When did it change?", part.words
    if not part.has_history:
        return Finding(
            question,
            "This file cannot tell",
            f"Changes show only in the order of the {words.edge.many}, which is unknown.",
        )
    if not (sides := [side for side in part.sides if not no_claim(part, side)]):
        return Finding(question, "Nothing to follow", f"In {where(part)}, {no_claim(part, part.sides[0])}.")
    if not part.can_show_changes:
        if part.network.edges >= FEWEST_EDGES:
            text = f"The {called(part)} has too few distinct times to tell a lasting change from a burst."
            return Finding(question, "Too coarse to tell", text)
        text = f"It takes {words.edge.count(FEWEST_EDGES)} to tell a lasting change from a burst"
        return Finding(question, "Too short to tell", f"{text}, and the {called(part)} has fewer.")
    varying = listed([SYMBOLS[delta_name(side)] for side in sides if part.varies[side]])
    varies = f"{varying} {'vary' if ' ' in varying else 'varies'} more than the model allows"
    if not part.changes:
        if varying:
            # That is known only of whole stretches between change points, which can reach beyond a period.
            opening = "In or around" if is_period(part) else "In"
            text = f"{opening} {where(part)}, {varies}: in bursts, or in changes too short to date."
            return Finding(question, "It varies, with no one date", text)
        text = f"In {where(part)}, no change in the lean toward {_toward(words, sides)} stands out from chance."
        return Finding(question, "No lasting change found", text)
    largest, several = part.changes[0], len(part.changes) > 1
    time = when(largest.time, part.network.order)
    counts = listed(
        [
            f"toward {_toward(words, [side])} changed {_times(len(edges))}"
            for side, edges in part.change_points.items()
            if edges
        ]
    ).replace(" and toward", ", and that toward")
    before, after = (
        number(value) if not math.isnan(value) else "no estimate" for value in (largest.before, largest.after)
    )
    moved = f"{SYMBOLS[delta_name(largest.side)]} went from {before} to {after}"
    if not math.isnan(largest.ratio):
        moved += f", so the lean {'weakened' if largest.after > largest.before else 'strengthened'}"
    around = f"At the largest change, around {time}" if several else f"Around {time}"
    text = f"In {where(part)}, the lean {counts}. {around}, {moved}."
    text += f" Between the changes, too, {varies}." * bool(varying)
    return Finding(question, f"Largest change: {time}" if several else f"Around {time}", text)


def spike_story(results: Results) -> str:
    """Who is behind the full network's longest spike, and whether it is also in the reduced network."""
    if not (spikes := results.full.spikes):
        return ""
    spike, words, order = spikes[0], results.words, results.network.order
    names = listed([named(name) for name in spike.senders])
    did = "took part in" if words.kind == "undirected" else words["out"].did
    who = (
        f"{names} {did} {percent(min(sum(spike.shares), 1))} of its {words.edge.many}"
        if names
        else f"no single {words.node} is behind it"
    )
    longest = {1: "", 2: " (the longer of two)"}.get(len(spikes), f" (the longest of {len(spikes)} in all)")
    text = (
        f"{capital(_during(spike, order))} the {called(results.full)} has a spike{longest}, with {words.edge.many} "
        f"spread far more evenly than usual; {who}."
    )
    if (reduced := results.reduced) is None or not results.removes_edges or reduced.is_empty:
        return text
    if any(spike.start <= other.end and other.start <= spike.end for other in reduced.spikes):
        return f"{text} In the reduced network a spike remains."
    if reduced.spikes:
        return f"{text} The reduced network lacks that spike, but has one {_during(reduced.spikes[0], order)}."
    return f"{text} In the reduced network the spike is gone."


def course_title(part: NetworkResults) -> str:
    """What the chart of δ over time shows."""
    side, highest = part.sides[0], part.highest_window
    opening = f"{capital(called(part))}: {SYMBOLS[delta_name(side)]}"
    leap = ""
    if highest is not None and highest.leaps:
        leap = "beyond any finite value" if math.isinf(highest.value) else f"to {number(highest.value)}"
    if part.spikes:
        if leap and highest is not None and highest.in_spike:
            return f"{opening} spikes {leap}"
        return f"{opening} has a spike of {part.words.edge.count(part.spikes[0].edges)}, which these windows blur"
    if no_claim(part, side) or part.windows[delta_name(side)].count() < 3:
        return f"{opening} has too few windows with an estimate to show a course"
    if changes := part.change_points[side]:
        course = f"has {counted(len(changes), 'change')}"
    elif part.varies[side]:
        course = "varies more than the model allows"
    elif part.can_show_changes:
        course = "has no lasting change"
    else:
        course = "has too little history to date a change"
    if leap:
        return f"{opening} {course}; single windows leap {leap}, too brief or unsure for a spike"
    if course.startswith("has"):
        return f"{opening} {course}, and no spike"
    return f"{opening} has no spike, but {course}"


def window_verdict(story: WindowStory, words: Vocabulary) -> str:
    """The busiest node of a window, and the window's δ̂ with and without it."""
    name, share = named(story.senders["node"].iloc[0]), percent(story.senders["share"].iloc[0])
    delta = "delta" if words.kind == "undirected" else "delta_in"
    symbol, estimate, without = SYMBOLS[delta], story.fit[delta], story.without[delta]
    busy = words["all" if words.kind == "undirected" else "out"]
    who = f"{busy.node}, {name}, took part in" if words.kind == "undirected" else f"{busy.role}, {name}, {busy.did}"
    opening = (
        f"Here {symbol} {'is' if estimate.known else 'has'} {with_interval(estimate)}. "
        f"The busiest {who} {share} of these {words.edge.many}."
    )
    if not without.known:
        return f"{opening} Without that {busy.node} too little is left for an estimate."
    return f"{opening} Without that {busy.node} {symbol} is {with_interval(without)}."


def _toward(words: Vocabulary, sides: list[Side]) -> str:
    """As in "popular recipients or busy senders"."""
    nouns = {
        side: words[side].role if len(words.sides) > 1 and words.kind != "citation" else words[side].node
        for side in sides
    }
    return " or ".join(f"{words[side].leading} {noun.many}" for side, noun in nouns.items())


def _during(spike: Spike, order: str) -> str:
    return during(spike.start, spike.end, order)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
