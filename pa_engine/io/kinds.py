"""Tell the kind of a network from its file, or ask."""

from typing import Literal, NamedTuple

from pa_engine.io import headings
from pa_engine.io.messages import Answer
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.signs import MANY_NODES, Signs
from pa_engine.settings import KindName
from pa_engine.words import counted, quoted

_NOUNS: dict[KindName, str] = {
    "directed": "a directed network",
    "citation": "a citation network",
    "undirected": "an undirected network",
    "two-mode": "a two-mode network",
}
_ANSWERS: dict[KindName, str] = {
    "directed": "Directed: each edge points from its first node to its second",
    "citation": "Citations: each node makes all its edges as it arrives",
    "undirected": "Undirected: the order of an edge's ends means nothing",
    "two-mode": "Two-mode: the columns hold different things, such as users and films",
}
_ONE_WAY_HEADINGS = {"sender", "follower", "caller", "citing"}
_MACHINE_MADE = ("", "v", "x", "c", "f", "col", "column", "field", "var", "unnamed")


class ToldKind(NamedTuple):
    """A kind, how it is known, and the clause that says why."""

    name: KindName
    basis: Literal["told", "assumed", "given"]
    reason: str

    @property
    def sentence(self) -> str:
        verb = "Assumed to be" if self.basis == "assumed" else "Read as"
        return f"{verb} {_NOUNS[self.name]}, {self.reason}."


class Clues(NamedTuple):
    """What a file shows of its kind, apart from its edges.

    Attributes:
        declared: The kind that it states, if any.
        headings: Its names for the two ends.
        lists_nodes: It is a graph with a list of nodes, so a name is one node, and its direction is meant.
        numbered: All names are whole numbers.
    """

    declared: ToldKind | None
    headings: tuple[str, str]
    lists_nodes: bool
    numbered: bool


def tell_kind(signs: Signs, clues: Clues, attempt: ReadAttempt) -> ToldKind:
    """The kind that was given, or that the file states, or the first whose sign it shows.

    Raises:
        NeedsChoice: If a sign fits several kinds.
    """
    if (given := attempt.options.kind) is not None:
        return ToldKind(given, "given", "as chosen")
    if told := clues.declared or _assumed(signs, clues):
        return told
    if doubt := _doubt(signs, clues):
        cause, kinds = doubt
        labels = _ANSWERS | ({"citation": "Citations, with the citing node second"} if signs.targets_cite else {})
        answers = (Answer(labels[kind], {"kind": kind}) for kind in kinds)
        raise attempt.ask(f"{cause}. What kind of network is it?", *answers)
    return ToldKind("directed", "assumed", "as nothing points to another kind")


def shows_no_other_kind(signs: Signs) -> bool:
    """Whether these edges, under headings that say nothing, are taken as directed without a question."""
    clues = Clues(None, ("", ""), lists_nodes=False, numbered=True)
    return _assumed(signs, clues) is None and _doubt(signs, clues) is None


def _assumed(signs: Signs, clues: Clues) -> ToldKind | None:
    first, second = clues.headings
    named = f"as the columns are called {quoted(first)} and {quoted(second)}"
    if signs.mirrors and not signs.mirrors.missing and len(signs.mirrors.rows) >= MANY_NODES / 2:
        return ToldKind("undirected", "assumed", "as every edge has its reverse")
    # Before citations: a paper also gets all its authors at one time.
    if headings.chooses(first, second) or headings.chooses(second, first):
        return ToldKind("two-mode", "assumed", named)
    if signs.sources_cite and not signs.disjoint:
        return ToldKind("citation", "assumed", "as the nodes make all their edges at one time, most of them several")
    if signs.times is None and {"citing"} <= headings.words(first) and {"cited"} <= headings.words(second):
        return ToldKind("citation", "assumed", named)
    return None


def _doubt(signs: Signs, clues: Clues) -> tuple[str, tuple[KindName, ...]] | None:
    """Why the network may not be directed, and the kinds that it may be, likeliest first."""
    first, second = clues.headings
    if signs.disjoint:
        cause = "no name stands in both columns of nodes, so they hold two types of node, or are the wrong columns"
        return cause, ("two-mode", "directed")
    if signs.targets_cite:
        cause = "the nodes of the second column get all their edges at one time, as if citations were written backwards"
        return cause, ("citation", "undirected", "directed")
    if clues.lists_nodes:
        return None
    one_way = headings.words(first) & _ONE_WAY_HEADINGS
    if not one_way and signs.mirrors and len(signs.mirrors.rows) >= MANY_NODES:
        gaps = counted(signs.mirrors.missing, "gap")
        return f"most edges have their reverse, as in an undirected list with {gaps}", ("undirected", "directed")
    stem = headings.common_stem(first, second) if len(signs.sources) >= 2 * MANY_NODES else None
    stem = None if stem in _MACHINE_MADE else stem
    # Directed lists are often headed node1 and node2 too.
    if stem and (stem not in ("node", "id", "nodeid", "vertex") or signs.reversals[0] == 0 < signs.reversals[1] - 3):
        return f"the columns {quoted(first)} and {quoted(second)} name no direction", ("undirected", "directed")
    if not one_way:
        if signs.never_reversed:
            cause = f"no pair of nodes also stands reversed, where chance would reverse {signs.reversals[1]:,.0f}"
            return cause, ("undirected", "directed", "citation")
        if clues.numbered and signs.nested:
            cause = "all the ids of one column stand in the other too, as when each column is numbered by itself"
            return cause, ("two-mode", "directed")
    return None
