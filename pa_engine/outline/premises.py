"""What the answer rests on: the kind of network that was assumed, its dates, and signs that limit all the rest."""

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks.diagnostics import MAILBOX_SHARE
from pa_engine.io.messages import reword
from pa_engine.outline.glossary import SYMBOLS, capital
from pa_engine.outline.numbers import number, percent
from pa_engine.words import named


def kind_line(results: Results) -> str:
    """The kind of network and why, and then what is amiss with its dates."""
    network, reading = results.original, results.original.reading
    # The reader's own sentence may quote the file.
    told = "" if reading is None or results.settings.hide_names else reading.kind_sentence
    told = reword(told, option=lambda name, _: name, quote="“{}”".format)
    # Every sentence names another kind, as in "the citation network". A directed one is called full or reduced.
    told = told or "This is a directed network." * (network.kind == "directed")
    return " ".join([told, *_dates(results)]).strip()


def cautions(results: Results) -> list[str]:
    """Signs that the network is not what the model describes, or that its times hide something."""
    warnings, words, said = results.warnings, results.words, []
    nodes, edges = words.node.many, words.edge.many
    if warnings.undirected:
        said.append(
            f"This network looks undirected: every {words.edge} has its reverse. It is read as directed, so the in "
            "and out results only mirror each other."
        )
    if warnings.mailbox_owner is not None:
        like = "one person's mailbox" if words.edge.one == "message" else f"the surroundings of one {words.node}"
        said.append(
            f"This looks like {like}: {named(warnings.mailbox_owner)} is on over {MAILBOX_SHARE:.0%} of the {edges}. "
            "The model describes a whole community."
            + f" That {words.node} is not counted as a broadcaster."
            * results.can_find_broadcasts
        )
    if words.kind == "directed" and results.network.by_moments:
        said.append(
            f"The times are coarse, so the order of the {edges} that share one is taken as unknown. δ does not depend "
            f"on it, and the intervals of the five shares span every order.{_file_order(results.full)}"
        )
    if warnings.begins_in_mid_life:
        said.append(
            f"This log seems to begin in mid-life: it opens with a burst of pairs of {nodes} not seen before. "
            f"Their earlier {edges} are missing, so old {nodes} count as newcomers. That biases δ, usually downward. "
            "Scoring only a later period lessens the bias."
        )
    if (ageing := results.subject.fit().ageing) is not None and ageing.guessed:
        said.append(
            f"{percent(ageing.undated_share)} of the {nodes} have no date, and are taken to be born when first seen. "
            f"That is a guess for one first seen as cited, so δ is rough and there is no half-life. A table of the "
            f"{nodes} and their dates would mend that."
        )
    return said


def snapshot_caveat(words: Vocabulary) -> str:
    """What a fit to the final degrees assumes."""
    ageless = f" It also assumes that {words.node.many} do not age: where they do, its δ is far too high."
    return (
        f"A snapshot's δ is the value that reproduces the final degrees. It assumes that {words.node.many} arrived at "
        "a steady rate and one at a time, and cannot tell when they did not, so it says nothing on how the network "
        f"grew.{ageless * (words.kind == 'citation')} Its intervals come from simulations, and hold only if the model "
        "does."
    )


def _dates(results: Results) -> list[str]:
    reading, node, edge = results.original.reading, results.words.node, results.words.edge
    if reading is None or reading.undated_nodes is None:
        return []
    nodes, edges, forward = reading.undated_nodes, reading.undated_edges or 0, reading.forward_citations
    said = [f"Every {node} has a date."] if not nodes else []
    if reading.options.order == "nodes":
        said = [f"The {node.many} are taken to have arrived in the order of their numbers."]
    if nodes:
        lost = f"{edge.count(edges)} had none and {'was' if edges == 1 else 'were'} left out"
        said.append(
            f"{node.count(nodes)} {'has' if nodes == 1 else 'have'} no date; "
            f"{lost if edges else f'every {edge} has one'}."
        )
    if forward is not None:
        pointing = edge.count(forward) if forward else f"no {edge}"
        said.append(f"{capital(pointing)} {'point' if forward > 1 else 'points'} forward in time.")
    return said


def _file_order(part: NetworkResults) -> str:
    by_moments, in_file = part.mle, part.mle_in_file_order
    if by_moments is None or in_file is None:
        return ""
    outside = [
        f"{SYMBOLS[name]} = {number(other.value)}"
        for name, other in in_file.estimates.items()
        if other.value < by_moments[name].low or other.value > by_moments[name].high
    ]
    return f" If the file's own order is the true one, some values differ: {', '.join(outside)}." if outside else ""
