"""A line on each term, in a network's own words."""

from collections.abc import Sequence

from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks.spikes import SPIKE_FACTOR
from pa_engine.network import delta_name
from pa_engine.network.kinds import KINDS
from pa_engine.outline.glossary import SYMBOLS, capital, what_delta_is

MISFIT = "How far the tail is from the model's on average, from degree 1 up: 0.3 is a factor of two."


def terms(results: Results, names: Sequence[str] = ()) -> dict[str, str]:
    """Those of these terms that apply to the network, or without names all that do. `Edge` goes by its own noun."""
    words, full = results.words, results.full
    known = _of_every_network(words)
    if full.has_history:
        known |= _of_a_history(words, SYMBOLS[delta_name(full.sides[0])])
    if full.has_history and full.network.moments is not None:
        known["Moment"] = f"{capital(words.edge.many)} with no known order among them, such as those of one date."
    if full.has_history and KINDS[words.kind].ages:
        known["Half-life"] = f"The time in which {words.node.a}'s appeal falls from its peak to half of that."
    if results.can_find_broadcasts:
        known |= _of_broadcasts(words)
    shown = {
        capital(words.edge.one) if name == "Edge" else name: known[name] for name in names or known if name in known
    }
    return shown if names else dict(sorted(shown.items(), key=lambda term: term[0].lower()))


def _of_every_network(words: Vocabulary) -> dict[str, str]:
    node, edges = words.node, words.edge.many
    if words.kind == "undirected":
        edge, degree = f"One edge, between two {node.many}, with no direction.", f"How many {edges} {node.a} has."
    else:
        source, target = words["out"], words["in"]
        edge = f"One edge, from {source.role.a} to {target.role.a}."
        degree = f"How many {edges} {target.node.a} has received ({target.degree})"
        if words.kind != "citation":
            degree += f" or {f'{source.node.a} has ' * (source.node != target.node)}{source.did} ({source.degree})"
        degree += "."
    return {
        "Edge": edge + f" {capital(node.a)} is one node." * (node.one != "node"),
        "Degree": degree,
        "δ": what_delta_is(words),
        "Preferential attachment": f"The more {edges} {words.chosen.node.a} has, the likelier it is to get the next.",
        "Interval": "The range that holds the true value 19 times in 20.",
        "Envelope": "The band that a network from the fitted model stays inside, at every degree at once.",
        "p-value": "The share of networks from the model that look at least as odd as this one.",
        "Misfit": MISFIT,
        "Limit law": "The degrees that the model tends to as the network grows without end.",
        "Snapshot": f"The final degrees alone, without the order of the {edges}.",
        "Tail exponent": "How fast high degrees get rare: the share of degree k falls like k to minus this power.",
    }


def _of_a_history(words: Vocabulary, delta: str) -> dict[str, str]:
    return {
        "Window": f"A stretch of consecutive {words.edge.many}, with an estimate of its own.",
        "Spike": f"A stretch in which {delta} leaps to {SPIKE_FACTOR} times its usual value, whatever the window size.",
        "Change point": f"The {words.edge} after which δ is lastingly different, by more than bursts explain.",
        "Interval": "The range that holds the true value 19 times in 20, allowing for bursts of activity.",
        "MLE": "Maximum-likelihood estimate: the values that make the observed history most likely.",
    }


def _of_broadcasts(words: Vocabulary) -> dict[str, str]:
    node, edges = words.node, words.edge.many
    return {
        "Run": f"{capital(edges)} in a row from one {node}, with no other's between them.",
        "Broadcaster": f"{capital(node.a)} with a run at least as long as the threshold.",
        "Fan-out": f"How many different {words['in'].role.many} {node.a} reaches in a short time.",
        "Reduced network": f"The network without the {edges} that broadcasters {words['out'].did}.",
    }
