"""The words that people put in a header, and the role that each suggests."""

import re
from collections.abc import Sequence

PAIRS = [
    pair.split("/")
    for pair in (  # noqa: SIM905
        "source/target from/to sender/recipient sender/receiver src/dst src/dest src/tgt src/trg u/v u/i i/j "
        "source/destination origin/destination sender/recipients citing/cited follower/followee ego/alter "
        "follower/followed caller/callee node1/node2 vertex1/vertex2 payer/payee von/an von/nach quelle/ziel "
        "absender/empfänger origen/destino source/cible expéditeur/destinataire remitente/destinatario "
        "mittente/destinatario remetente/destinatário afzender/ontvanger отправитель/получатель 发件人/收件人 "
        "de/para van/aan van/naar från/till fra/til od/do от/кому"
    ).split()
]
SOURCES = {source for source, _ in PAIRS} - {"i"}
TARGETS = {target for _, target in PAIRS}
TIMES = {"time", "date", "timestamp", "ts", "datetime", "t", "year", "unixtime", "unixts", "epoch", "timestep"}
TIMES |= {"onset", "timeset"}
TIME_WORDS = TIMES - {"t"} | {"sent", "created", "when", "start", "utc", "at", "datum", "fecha", "zeit"}
PERIODS = {"day", "week", "month", "round", "period", "wave"}
WEIGHTS = {"weight", "weights", "count", "n", "w", "value", "rating", "freq", "frequency", "amount", "score"}
COPIES = {"cc", "bcc"}
MESSAGE_IDS = {"messageid", "msgid"}
STEP = "step"
# What `save` adds where the times alone would not give back the order.
EDGE_ORDER = "edge_order"
ROW_BEFORE_SHUFFLE = "row_before_shuffle"
SAVED = {EDGE_ORDER, ROW_BEFORE_SHUFFLE, "network_kind", "column_names", "source_born", "target_born"}
CHANGE = "added or removed"  # KONECT's third column, in a dynamic network

_INDEX = re.compile(r"|unnamed\d+|index|indexlevel\d+|idx|id|edgeid|row|rowid|no|nr")
_PEOPLE = frozenset(
    "user customer client editor author actor actress person people member student reviewer reader voter developer "  # noqa: SIM905
    "contributor buyer shopper player listener viewer director inventor investor patient woman women".split()
)
_THINGS = frozenset(
    "item movie film product page article paper publication book song track artist album topic forum thread tag "  # noqa: SIM905
    "hashtag group event repo repository project club company firm board course game video venue business "
    "subreddit patent recipe anime asin isbn".split()
)
_GENERIC = re.compile(
    r"(node|user|vertex|person|actor|account|author|name|id|col|column|page|member|v|x)s?(id|name)?[12ab]?"
)


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def words(name: str) -> set[str]:
    """The words of a name such as FromNodeId or source_id."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])}


def is_index(name: str) -> bool:
    """Whether a column of this name numbers the rows."""
    return bool(_INDEX.fullmatch(key(name)))


def is_id(name: str | None) -> bool:
    """Whether a column of this name holds ids."""
    return bool(words(name or "") & {"id", "uid", "suid"})


def is_generic(name: str) -> bool:
    """Whether this is a usual name for a column of nodes that tells no direction."""
    return bool(_GENERIC.fullmatch(key(name)))


def are_usual(*names: str) -> bool:
    """Whether these are known words for columns of nodes, and so no row of data that was taken for a header."""
    known = _PEOPLE | _THINGS | SOURCES | TARGETS | {"id", "name", "node"}
    plain = all(re.fullmatch(r"[A-Za-z_ ]+[12]?", name) for name in names)
    return plain and all({word, _noun(word)} & known for name in names for word in words(name))


def common_stem(first: str, second: str) -> str | None:
    """The "author" of author1 and author2, or of author_a and author_b. None for names that are no such series."""
    stems = {key(re.sub(r"(\d+|[A-Z]|(?<![^\W\d_])[a-z])$", "", name)) for name in (first, second)}
    return stems.pop() if len(stems) == 1 and key(first) < key(second) else None


def chooses(first: str, second: str) -> bool:
    """Whether the first names people and the second things, as user_id and movieId do."""
    one, other = ({form for word in words(name) for form in (word, _noun(word))} for name in (first, second))
    return bool(one & _PEOPLE and other & _THINGS and not one & _THINGS and not other & _PEOPLE)


def name_nodes(first: str, second: str) -> bool:
    """Whether both names are usual for nodes, in this order: user and film, or author1 and author2."""
    return chooses(first, second) or (is_generic(first) and common_stem(first, second) is not None)


def is_plain_pair(first: str, second: str) -> bool:
    """Whether two names leave the direction to their order, as V1 and V2 do, or name two types, as user and film do."""
    return common_stem(first, second) is not None or chooses(first, second)


def _noun(word: str) -> str:
    return re.sub("(id|name|s)$", "", word)


def named_ends(header: Sequence[str]) -> tuple[list[int], list[int]]:
    """The numbers of the columns whose names suggest the sender, and of those that suggest the recipient."""
    keys = [key(name) for name in header]
    if {"tail", "head"} <= set(keys):  # statnet writes tail, head and knowledge graphs head, tail
        first, second = sorted(map(keys.index, ("tail", "head")))
        return [first], [second]
    pairs = [pair for pair in PAIRS if set(pair) <= set(keys)]
    pairs = [pair for pair in pairs if len(pair[0]) > 1] or pairs

    def find(side: int, vocabulary: set[str]) -> list[int]:
        whole = {pair[side] for pair in pairs} or vocabulary
        parts = {word for word in vocabulary if len(word) > 2 or word == "to"}
        return [column for column, name in enumerate(keys) if name in whole] or [
            column
            for column, name in enumerate(header)
            if (words(name) & parts or keys[column].removesuffix("id") in parts)
            and not words(name) & (TIME_WORDS | COPIES | {"type", "by"})  # cited_by holds the citing
        ]

    sources, targets = find(0, SOURCES), find(1, TARGETS)
    if not (sources and targets):  # on its own, a letter says nothing
        return [c for c in sources if len(keys[c]) > 1], [c for c in targets if len(keys[c]) > 1]
    return [c for c in sources if c not in targets], [c for c in targets if c not in sources]


def names_both_ends(cells: Sequence[str]) -> bool:
    """Whether a row names a sender's and a recipient's column."""
    return all(named_ends(cells))


def shown_names(header: Sequence[str] | None, width: int) -> list[str]:
    """A distinct name for every column."""
    names: dict[str, None] = {}
    for column in range(width):
        name = (header[column].strip() if header else "") or f"column {column + 1}"
        while name in names:
            name += f" ({column + 1})"
        names[name] = None
    return list(names)
