"""The findings beside the answer: the network's size, how concentrated it is, and the cards that its kind has."""

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.network.kinds import KINDS
from pa_engine.outline.ageing import fading
from pa_engine.outline.blocks import Finding
from pa_engine.outline.distortion import QUESTION, distortion
from pa_engine.outline.history import spike_story, stability
from pa_engine.outline.numbers import percent
from pa_engine.outline.popularity import no_claim
from pa_engine.outline.scope import called, is_period, scope
from pa_engine.words import listed


def findings(results: Results) -> list[Finding]:
    """The findings that apply, each about the period and the verdict's network."""
    subject, found = results.subject, [concentration(results.subject)]
    if KINDS[results.network.kind].broadcasts:
        found.append(distortion(results))
    elif spike := spike_story(results):
        found.append(Finding(QUESTION, "There is a spike", spike))
    if (ageing := subject.fit().ageing) is not None and not no_claim(subject, "in"):
        found.append(fading(subject.fit(), ageing, results.words))
    return [*found, stability(subject)]


def sizes(results: Results) -> str:
    """How many edges and nodes the full and the reduced network have, and which of them count."""
    said = [f"The {called(results.full)} has {size(results.full)}."]
    if results.reduced is not None and results.removes_edges:
        said.append(f"Without {_removed(results)}, the reduced network has {size(results.reduced)}.")
    elif results.can_find_broadcasts:
        said.append(f"No {results.words.edge} is removed as a broadcast, so the reduced network is the same.")
    return f"{' '.join(said)} {scope(results)}".strip()


def _removed(results: Results) -> str:
    """What the reduced network lacks, as in "the messages of 4 flagged accounts"."""
    words, settings, accounts = results.words, results.settings, results.broadcasts.accounts
    dropped = len(settings.drop)
    flagged = int(accounts["removed"].sum()) - dropped
    losses = (
        (flagged, "flagged", "bursts" if settings.remove == "bursts" else words.edge.many),
        (dropped, "dropped", words.edge.many),
    )
    return listed(
        [
            f"the {lost} of {count:,} {why} {words.node.one if count == 1 else words.node.many}"
            for count, why, lost in losses
            if count > 0
        ]
    )


def size(part: NetworkResults) -> str:
    """As in "5 messages and 3 accounts". Two modes are counted apart."""
    network, words = part.network, part.words
    nodes = [words.node.count(network.nodes)]
    if KINDS[network.kind].own_pools and part.period.stop == network.edges:
        nodes = [words[side].node.count(part.degrees[side].nodes) for side in reversed(part.sides)]
    return listed([words.edge.count(network.edges), *nodes])


def concentration(part: NetworkResults) -> Finding:
    """How much of the period's edges the nodes with the most of them have."""
    question, words, edges = "How concentrated is attention?", part.words, part.words.edge.many
    side, *others = part.sides
    gained, said = part.gained[side], words[side]
    if gained.edges == 0:
        return Finding(
            question, f"No {edges}", f"The {called(part)} has no {edges}{' in this period' * is_period(part)}."
        )
    top, one_in = _top(gained.nodes)
    share, verb = percent(gained.top_share(top)), "hold" if side == "all" else said.do
    whole = "the ends of " * (side == "all") + ("the period's " if is_period(part) else "all ") + edges
    who = f"The top {100 // one_in}% {verb}" if top > 1 else f"The top {said.node} {verb}s"
    leaders = f"top {top:,} {verb}" if top > 1 else f"top one {verb}s"
    active = " active in this period" * is_period(part)
    text = f"Of the {called(part)}'s {said.node.count(gained.nodes)}{active}, the {leaders} {share} of {whole}."
    for other in others:
        top, busy = _top(part.gained[other].nodes)[0], words[other]
        leaders = f"{top:,} busiest {busy.node.many} {busy.do}" if top > 1 else f"busiest {busy.node} {busy.do}s"
        text += f" The {leaders} {percent(part.gained[other].top_share(top))}."
    return Finding(question, f"{who} {share}", text)


def _top(nodes: int) -> tuple[int, int]:
    """How many nodes count as the top, and one in how many that is."""
    one_in = 100 if nodes >= 500 else 10
    return max(nodes // one_in, 1), one_in
