"""What a network's nodes and edges are called. Every sentence, heading and axis takes its nouns from here.

A noun may be a user's own text. The command line's help uses this module, so it imports nothing heavy.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pa_engine.errors import InputError
from pa_engine.settings import KindName
from pa_engine.words import listed, quoted

if TYPE_CHECKING:
    from pa_engine.network import Network, Side

WORDS = {
    "messages": "account,message",
    "links": "node,link",
    "citations": "paper,citation",
    "ties": "node,tie",
}
"""The nouns that one word chooses."""

WORDS_HELP = (
    f"What to call nodes and edges: {', '.join(WORDS)}, or nouns of your own, as in ruling,citation or "
    "person/people,friendship. A two-mode network takes three, as in user,film,rating."
)

_USUAL: dict[KindName, str] = {"directed": "links", "citation": "citations", "undirected": "ties", "two-mode": "links"}
_LONGEST_NOUN = 30
_OF_MESSAGES = re.compile(
    r"\b(senders?|recipients?|receivers?|from to|talk|(e ?)?mail(s|box)?|mbox|msgs?|messages?|chats?|sms)\b"
)
_NO_NOUN = re.compile(r"|.|node|vertex|column|col|from|to|src|dst|dest|tgt|source|target")
_LAST_WORDS = ("id", "ids", "name", "key", "no", "nr", "number")


@dataclass(frozen=True)
class Noun:
    """A noun in both numbers. In a format string it is the singular."""

    one: str
    many: str

    @classmethod
    def of(cls, text: str) -> Noun:
        """The noun of a singular, or of both numbers, as in `person/people`."""
        one, _, many = (part.strip() for part in text.partition("/"))
        if re.search("[^aeiou]y$", one):
            return cls(one, many or f"{one[:-1]}ies")
        return cls(one, many or one + ("es" if one.endswith(("s", "x", "z", "ch", "sh")) else "s"))

    def __str__(self) -> str:
        return self.one

    @property
    def a(self) -> str:
        """As in "a user" and "an item"."""
        return f"{'an' if re.match('(?i)(?!us[aeu]|uni|eu|one)[aeiou]', self.one) else 'a'} {self.one}"

    def count(self, number: int) -> str:
        """As in "1 paper" and "1,200 papers"."""
        return f"{number:,} {self.one if number == 1 else self.many}"


@dataclass(frozen=True)
class SideWords:
    """The words of one side.

    Attributes:
        node: A node that this side can choose.
        role: Such a node as the one chosen, as in "recipient".
        degree: Its degree, as in "in-degree".
        do: What it does to an edge, as in "receive".
        did: The same in the past tense.
        leading: What a node of high degree is, as in "popular".
    """

    node: Noun
    role: Noun
    degree: Noun
    do: str
    did: str
    leading: str


@dataclass(frozen=True)
class Vocabulary:
    """The words of one network. `words["in"]` has one side's.

    Attributes:
        node: Any node, of either mode.
        joins: What an edge's first end does to its second, as in "writes to".
        time_units: What times that are not dates are counted in.
    """

    kind: KindName
    node: Noun
    edge: Noun
    joins: str
    sides: Mapping[Side, SideWords]
    time_units: str = "units of time"

    def __getitem__(self, side: Side) -> SideWords:
        return self.sides[side]

    @property
    def chosen(self) -> SideWords:
        """The words of the side that the verdict is about."""
        return self["all" if self.kind == "undirected" else "in"]

    @classmethod
    def of(cls, network: Network, choice: str | None = None, about: str = "", quoting: bool = True) -> Vocabulary:
        """The words of the user's `choice`, or else those that the network's kind, file and headings suggest.

        Args:
            about: More that is known of the network, such as its title.
            quoting: Whether the file's headings may be used as nouns.
        """
        if network.kind == "directed" and not choice:
            signs = [*network.headings, about]
            if (reading := network.reading) is not None:
                signs += [reading.name, dict(reading.choices).get("Format", "")]
            choice = "messages" if _OF_MESSAGES.search(" ".join(_words_in(" ".join(signs)))) else None
        source, target = (_noun_in(heading) if quoting else None for heading in network.headings)
        words = cls.usual(network.kind, choice, (source, target) if source and target and source != target else None)
        times = network.times if network.order == "time" and not network.dated and network.edges else None
        return (
            replace(words, time_units="years")
            if times is not None and is_year(times[0]) and is_year(times[-1])
            else words
        )

    @classmethod
    def of_sides(cls, sides: Collection[Side]) -> Vocabulary:
        """The words for a result that knows its sides, and no more of its network."""
        return cls.usual("undirected" if "all" in sides else "directed" if "out" in sides else "citation")

    @classmethod
    def usual(cls, kind: KindName, choice: str | None = None, modes: tuple[Noun, Noun] | None = None) -> Vocabulary:
        """The words of a kind. `modes` are a two-mode network's nouns, unless `choice` has three."""
        *nodes, edge = nouns_in(choice or _USUAL[kind])
        node, mail = nodes[-1], edge.one == "message"
        source, target = map(Noun.of, ("sender", "recipient") if mail else ("source", "target"))
        degrees = {side: Noun.of(f"{side}-degree") for side in ("in", "out")}
        joins, popular, nodes_out, nodes_in = "writes to" if mail else "links to", "popular", node, node
        if kind == "undirected":
            partner = SideWords(node, Noun.of("partner"), Noun.of("degree"), "gain", "gained", "well-connected")
            return cls(kind, node, edge, "pairs with", {"all": partner})
        if kind == "citation":
            source, target = (Noun(f"{role} {node.one}", f"{role} {node.many}") for role in ("citing", "cited"))
            joins, popular = "cites", "much-cited"
        if kind == "two-mode":
            source, target = nodes_out, nodes_in = nodes if len(nodes) == 2 else modes or (source, target)
            degrees = {"in": Noun.of(f"{target} degree"), "out": Noun.of(f"{source} degree")}
            node = Noun.of("node")
        sides: dict[Side, SideWords] = {
            "in": SideWords(nodes_in, target, degrees["in"], "receive", "received", popular),
            "out": SideWords(
                nodes_out, source, degrees["out"], *("send", "sent") if mail else ("make", "made"), "busy"
            ),
        }
        return cls(kind, node, edge, joins, sides)


def is_year(time: float) -> bool:
    """Whether a time that is not a date is taken for a year."""
    return bool(int(time) == time and 1500 <= time <= 2100)


def nouns_in(choice: str) -> list[Noun]:
    """The nouns of a `words` choice: one or two for the nodes, and then the edges'.

    Raises:
        InputError: If it is not such a choice.
    """
    texts = WORDS.get(choice, choice).split(",")
    nouns = [Noun.of(text) for text in texts]
    sound = all(noun.one and max(len(noun.one), len(noun.many)) <= _LONGEST_NOUN for noun in nouns)
    if not (sound and len(nouns) in (2, 3) and choice.isprintable()):
        raise InputError(
            f"words must be one of {listed(list(WORDS))}, or two or three short nouns with commas between them, "
            f"as in ruling,citation, but is {quoted(choice)}."
        )
    return nouns


def _words_in(text: str) -> list[str]:
    """The words of a name such as FromNodeId or wiki_talk, in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower())


def _noun_in(heading: str) -> Noun | None:
    """The noun in a heading such as movieId or Users. None if the heading does not say what its nodes are."""
    words = _words_in(heading)
    text = " ".join(words[:-1] if words and words[-1] in _LAST_WORDS else words)
    text = re.sub("^(user|item|movie|page|product)id$", r"\1", text)
    if _NO_NOUN.fullmatch(text) or len(text) > _LONGEST_NOUN:
        return None
    if re.search("[^siu]s$", text):
        return Noun(re.sub("(?<!mov)ies$", "ys", re.sub("(ss|x|ch|sh)es$", r"\1s", text))[:-1], text)
    return Noun.of(text)


MESSAGES = Vocabulary.usual("directed", "messages")
"""The words of the lessons."""
