"""Three findings, free of symbols: how concentrated attention is, who distorts it, and when it changed."""

import numpy as np

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.stories import Spike
from pa_engine.checks.broadcasts.accounts import COARSE_TIMES
from pa_engine.checks.change_points import FEWEST_EDGES
from pa_engine.network import Side, whole
from pa_engine.outline.blocks import Finding
from pa_engine.outline.numbers import percent, when
from pa_engine.words import counted, listed, named

NO_ORDER = "The rows have no times, so the order in which the messages came is unknown."
_CHOSEN = {"in": "recipients", "out": "senders"}


def findings(results: Results) -> list[Finding]:
    """The three findings."""
    return [concentration(results.full), distortion(results), stability(results.subject)]


def sizes(results: Results) -> str:
    """How many edges and nodes the full and the reduced network have, and which of them count."""
    said = [
        f"The {part.name} network has {counted(part.network.edges, 'edge')} and {counted(part.network.nodes, 'node')}."
        for part in results.parts
    ]
    if results.reduced is not None and not results.removes_edges:
        said.append("No edge is removed, so the reduced network is the same.")
    return f"{' '.join(said)} {scope(results)}".strip()


def scope(results: Results) -> str:
    """What the settings leave out of both networks, or out of the fit. Empty if nothing."""
    settings, full, said = results.settings, results.full, []
    left_out = [
        what for what, on in (("repeated contacts", settings.first_contacts), ("loops", settings.no_loops)) if on
    ]
    if left_out:
        said.append(f"Of the log's {counted(results.network.edges, 'edge')}, {listed(left_out)} are left out.")
    if full.period != whole(full.network):
        start, stop = full.period
        first, last = (when(time, full.network.order) for time in full.network.times_at(np.array([start, stop - 1])))
        said.append(
            f"Only the {counted(stop - start, 'edge')} from {first} to {last} are scored; degrees count all up to then."
        )
    return " ".join(said)


def concentration(part: NetworkResults) -> Finding:
    """How much of all messages the most popular accounts receive."""
    question, received, sent = "How concentrated is attention?", part.degrees["in"], part.degrees["out"]
    if received.edges == 0:
        return Finding(question, "No messages", "The network is empty.")
    fraction = 100 if received.nodes >= 500 else 10
    top = max(received.nodes // fraction, 1)
    who = f"The top {100 // fraction}% receive" if top > 1 else "The top account receives"
    share = percent(received.top_share(top))
    so_far = " up to the period's end" if part.period.stop < part.network.edges else ""
    popular, busy = (
        (f"{top:,} most popular get", f"{top:,} busiest send") if top > 1 else ("most popular gets", "busiest sends")
    )
    text = f"Of {counted(received.nodes, 'account')}, the {popular} {share} of all messages{so_far}."
    return Finding(question, f"{who} {share}", f"{text} The {busy} {percent(sent.top_share(top))}.")


def distortion(results: Results) -> Finding:
    """Who broadcasts, and who is behind the largest spike."""
    question, network, settings = "Who distorts the picture?", results.network, results.settings
    if results.reduced is None:
        reason = f"{NO_ORDER} Broadcasts show only in that order." if network.order == "unknown" else COARSE_TIMES
        return Finding(question, "This file cannot tell", reason)
    accounts = results.broadcasts.accounts
    flagged, spike = accounts[accounts["flagged"]], spike_story(results)
    by_runs = settings.detector == "runs"
    if flagged.empty:
        act = f"sent {settings.threshold:,} messages in a row"
        act = act if by_runs else f"reached {settings.threshold:,} recipients in a short time"
        subject = "No other account" if results.warnings.mailbox_owner is not None else "No account"
        headline = "No account is flagged, but there is a spike" if spike else "No account is flagged"
        return Finding(question, headline, f"{subject} {act}. {spike}".strip())
    whose = "the whole log's" if scope(results) else "all"
    one, largest = len(flagged) == 1, int(flagged["largest_burst"].max())
    text = (
        f"{'It' if one else 'They'} sent {percent(flagged['share'].sum())} of {whose} messages, up to {largest:,} "
        f"{'in a row' if by_runs else 'recipients in a short time'}."
    )
    if not results.has_broadcasts:
        text += " Chance gives as much to accounts this busy, so it is no sign of broadcasts."
        return Finding(
            question, "No broadcasts, only busy accounts", f"{counted(len(flagged), 'account')} flagged. {text}"
        )
    return Finding(
        question, f"{counted(len(flagged), 'account')} {'is' if one else 'are'} flagged", f"{text} {spike}".strip()
    )


def spike_story(results: Results) -> str:
    """Who sent most of the full network's longest spike, and whether it outlives the broadcasters."""
    if not (spikes := results.full.spikes):
        return ""
    spike, order = spikes[0], results.network.order
    start, end = when(spike.start, order), when(spike.end, order)
    names = listed([named(name) for name in spike.senders])
    who = f"{names} sent {percent(sum(spike.shares))} of them" if names else "no single account is behind it"
    text = (
        f"{f'Around {start}' if start == end else f'From {start} to {end}'} there is a spike, with messages "
        f"spread far more evenly than usual; {who}."
    )
    if results.reduced is not None and results.removes_edges:
        stays = any(_overlap(spike, other) for other in results.reduced.spikes)
        by_hand = results.settings.keep or results.settings.drop
        where = "With the accounts that you kept or dropped," if by_hand else "Without the broadcasters"
        text += f" {where} {'a spike remains' if stays else 'the spike is gone'}."
    return text


def stability(part: NetworkResults) -> Finding:
    """When the lean toward popular or busy accounts changed."""
    question, where = "When did it change?", f"the {part.name} network"
    if not part.has_history:
        return Finding(question, "This file cannot tell", f"{NO_ORDER} Changes show only in that order.")
    if not part.can_show_changes:
        where = where if part.period == whole(part.network) else f"this period of {where}"
        text = f"It takes {FEWEST_EDGES:,} messages to tell a lasting change from a burst, and {where} has fewer."
        return Finding(question, "Too short to tell", text)
    changes = part.change_points
    if not changes["in"] and not changes["out"]:
        text = f"In {where}, no change in the lean toward popular accounts stands out from bursts of activity."
        return Finding(question, "No lasting change found", text)
    side: Side = "in" if changes["in"] else "out"
    other: Side = "out" if side == "in" else "in"
    stretches = part.stretches[side]
    # δ / (1 + δ) stays finite at δ = ∞.
    steps = np.nan_to_num(np.diff(1 - 1 / (1 + stretches[f"delta_{side}"].to_numpy())))
    largest = int(np.abs(steps).argmax())
    time = when(stretches["start"].iloc[largest + 1], part.network.order)
    lean = "the lean toward popular recipients" if side == "in" else "the lean toward busy senders"
    moved = f"{'weakened' if steps[largest] > 0 else 'strengthened'} around {time}"
    course = f"changed {_times(len(steps))}; at the largest change it {moved}" if len(steps) > 1 else moved
    rest = f"changed {_times(len(changes[other]))}" if changes[other] else "shows no change"
    headline = f"Largest change: {time}" if len(steps) > 1 else f"Around {time}"
    return Finding(question, headline, f"In {where}, {lean} {course}. For {_CHOSEN[other]} it {rest}.")


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def _overlap(one: Spike, other: Spike) -> bool:
    return bool(one.start <= other.end and other.start <= one.end)
