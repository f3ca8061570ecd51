"""Which columns hold the ends, and what in them gives cause to ask."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, combinations, permutations, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pa_engine.io import headings
from pa_engine.io.column import Column
from pa_engine.io.mail import addresses
from pa_engine.io.messages import Answer
from pa_engine.io.node_names import Coded
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Table, matches
from pa_engine.io.time_column import AFTER_CLOCK, time_candidates
from pa_engine.words import quoted

Pair = tuple[Column, Column]
Splitter = Callable[[str], list[str]]

_MARKS = re.compile(r"^[(\[]{1,2}|[)\]:;,]{1,3}$| #.*")
_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+")
_BRACKETS = re.compile(r"^(?:c?\(|[\[{])(.*)[)\]}]$", re.DOTALL)  # around a list from R, Python or SQL
_LIST_MARKS, _WEAK_MARKS = (";", ",", "|", "\n"), (" & ", " and ", "/", " ")  # the latter often stand in one name
_MOST_COLUMNS, _MOST_PAIRS = 30, 4  # that are compared, and offered


def find_ends(given: list[Column | None], free: list[Column], table: Table, attempt: ReadAttempt) -> Pair:
    """The sender's and the recipient's column: as `given`, else by their names, else the first two that could be."""
    by_name = ([0], [1]) if table.ends_first else headings.named_ends(table.header or [])
    found = [[c for c in free if c.number in side and (c.kind != "date" or len(side) == 1)] for side in by_name]
    sources, targets = ([end] if end else columns for end, columns in zip(given, found, strict=True))
    named = sources + targets
    rest = _could_be_nodes([column for column in free if column not in named], not named)
    if not (sources and targets) and not any(given):
        _refuse_matrix(table, free, attempt)
    related = [column for column in rest if any(map(column.overlap, named))] or rest
    pairs = list(product(sources or related, targets or related)) if named else _unnamed_pairs(rest)
    if not pairs:
        raise attempt.error("has no two columns of nodes. Name them with `source` and `target`.")
    if named and len(pairs) == 1 and (table.ends_first or any(given)):
        return pairs[0]

    usual = source, target = pairs[0]
    if not named:
        doubt = _doubt_unnamed(pairs)
    elif len(pairs) > 1:
        doubt = "several columns could be the sender or the recipient"
    elif doubt := _doubt_named(source, target, rest):
        pairs = list(combinations(sorted({*usual, *rest}, key=lambda column: column.number), 2))
    extra = [] if attempt.options.recipients else [c for c in rest if c not in usual and _more_nodes(c, *usual)]
    if not doubt and not extra:
        return _without_marks(source, target, attempt)

    offers, ranked = _likeliest(pairs, usual) if doubt else [usual], True
    if table.header and not named:
        first, second = (column.name for column in offers[0])
        ranked = headings.is_plain_pair(first, second) or "by" in headings.words(f"{first} {second}")
        offers = [pair[::-1] if "by" in headings.words(pair[1].name) else pair for pair in offers]  # followed_by
        offers = [turned for pair in offers for turned in (pair, pair[::-1])]
    answers = [answer for pair in offers for answer in _answers(pair, free, attempt)]
    if extra and table.separator and (source.number, target.number) == (0, 1):
        lists = Answer("Each row lists a node and all its recipients", {"recipients": "row"})
        numbered = source.climbs and len(extra) == 1 and all(extra[0].cells)
        if source.distinct == 1 and len(source.cells) >= 5 and not numbered:
            raise attempt.ask("each row may list all of a node's neighbours.", lists, *answers[:1])
        answers += [lists] * (offers[0] == usual)
    if not doubt:
        doubt = f"{quoted(extra[0].name)} seems to hold more nodes. If names hold the separator, put them in quotes"
    raise attempt.ask(f"{doubt}.", *answers, ranked=ranked)


def _unnamed_pairs(columns: list[Column]) -> list[Pair]:
    """Each two columns, in the file's order. Two that are called like user and film, or node1 and node2, come first."""
    called = [pair for pair in permutations(columns, 2) if headings.name_nodes(pair[0].name, pair[1].name)]
    first = called if len(called) == 1 else []
    return first + [pair for pair in combinations(columns, 2) if not {pair, pair[::-1]}.intersection(first)]


def _likeliest(pairs: list[Pair], usual: Pair) -> list[Pair]:
    """The few pairs that look most like the ends, and the `usual` one unless its ids are rounded."""
    best = sorted(pairs, key=lambda pair: -_likeness(pair) * (1 + (pair == usual and not usual[0].climbs)))
    best = [pair for pair in best if _likeness(pair) >= _likeness(best[0]) / 5][:_MOST_PAIRS]
    return [pair for pair in dict.fromkeys([*best, usual]) if not (pair[0].rounded or pair[1].rounded)] or [usual]


def _could_be_nodes(columns: list[Column], need_two: bool) -> list[Column]:
    timely, clocks = {*headings.TIMES, headings.STEP}, any(column.kind == "clock" for column in columns)
    rest = [c for c in columns[:_MOST_COLUMNS] if any(c.cells) and c.kind not in ("date", "clock")]
    rest = [c for c in rest if c.key not in timely and not (clocks and c.all_match(AFTER_CLOCK))]
    rest = [c for c in rest if c.key not in headings.WEIGHTS or (c.key == "w" and c is rest[min(1, len(rest) - 1)])]
    indexed = len(rest) > 1 + need_two and rest[0].title is not None and headings.is_index(rest[0].title)
    return rest[1:] if indexed and rest[0].distinct == 1 else rest


def _likeness(pair: Pair) -> float:
    """How much two columns look like the ends: they share names, and neither is a count, a time or a rating."""
    first, second = pair
    unlike = (first.climbs and first.distinct > 0.5) + second.climbs + sum(c.few_values or c.rounded for c in pair)
    filled = min(sum(map(bool, column.cells)) for column in pair) / len(first.cells)
    return (first.overlap(second) + 0.001 * (first.kind == second.kind)) * filled / 10.0**unlike


def _doubt_unnamed(pairs: list[Pair]) -> str:
    """Why the first two columns may not be the sender and the recipient."""
    (first, second), best = pairs[0], max(pairs, key=_likeness)
    own, both = first.overlap(second), f"{quoted(first.name)} and {quoted(second.name)}"
    timelike = first.epoch != second.epoch or (len(pairs) > 1 and (first.climbs or second.climbs))
    if not own and timelike and len(first.cells) > 2:
        return f"one of {both} could be a time or a row number"
    better = _likeness(best) > (1 if first.climbs else 2) * _likeness(pairs[0]) and len(first.cells) >= 5
    if better and _likeness(best) > (0.3 if own and not (first.climbs and first.distinct == 1) else 0.002):
        return f"{quoted(best[0].name)} and {quoted(best[1].name)} look more like the ends than {both}"
    worded = first.title and not first.title.isdecimal()
    if worded and not headings.is_plain_pair(first.name, second.name) and (own or pairs[1:]):
        return f"the names {both} do not say which is the sender and which the recipient"
    return ""


def _doubt_named(source: Column, target: Column, others: list[Column]) -> str:
    """Why the header may mislead, as "source" does in tweets, where it is the app that sent them."""
    if (source.rounded or target.rounded) and any(one.overlap(other) for one, other in combinations(others, 2)):
        return f"the ids in {quoted(source.name)} and {quoted(target.name)} have been rounded"
    related = [source.key, target.key] in headings.PAIRS or len(source.cells) < 10 or source.overlap(target)
    if not related and any(column.overlap(end) > 0.2 for column in others for end in (source, target)):
        return f"{quoted(source.name)} and {quoted(target.name)} share no value, but other columns do"
    return ""


def _more_nodes(column: Column, source: Column, target: Column) -> bool:
    """Whether a column without a name of its own looks like further recipients, or like the rest of a name."""
    if (column.title and not headings.is_plain_pair(target.name, column.name)) or column.number < target.number:
        return False
    shared, ragged = max(map(column.overlap, (source, target))), not all(column.cells)
    if column.kind != target.kind or column.climbs or not shared:
        return False
    if column.kind == "text" or (source.distinct == 1 and len(source.cells) >= 5 and ragged):
        return ragged or shared > source.overlap(target) / 2
    return len(column.names) > max(5, len(target.names) / 2) and shared > source.overlap(target) / 2


def _answers(pair: Pair, free: list[Column], attempt: ReadAttempt) -> Iterable[Answer]:
    """These ends, with each time that the other columns then offer."""
    label = f"Sender {quoted(pair[0].name)}, recipient {quoted(pair[1].name)}"
    options = {"source": pair[0].option, "target": pair[1].option}
    unsettled = attempt.options.time is None and attempt.options.order in (None, "time")
    for time in time_candidates([c for c in free if c not in pair], pair) if unsettled else [None]:
        if time:
            yield Answer(f"{label}, time {quoted(time.name)}", options | {"time": time.option})
        else:
            yield Answer(label + ", no time" * unsettled, options | ({"time": "none"} if unsettled else {}))


def _without_marks(source: Column, target: Column, attempt: ReadAttempt) -> Pair:
    """Refuse rows such as (1, 2), in which "(1" and "1)" would be different nodes."""
    if not source.overlap(target):
        senders, recipients = ({_MARKS.sub("", cell) for cell in end.names} for end in (source, target))
        if len(senders & recipients) > 1:
            example = f"{quoted(source.cells[0])} and {quoted(target.cells[0])}"
            raise attempt.error(f"has names such as {example}, with brackets or other marks. Remove those.")
    return source, target


def _refuse_matrix(table: Table, columns: list[Column], attempt: ReadAttempt) -> None:
    rows = len(table.sample)
    if rows <= 3 and len(columns) >= _MOST_COLUMNS and not any(c.title and not c.title.isdecimal() for c in columns):
        raise attempt.error("seems to have an edge in each column. Transpose it, so that each edge has a row.")
    if min(rows, len(columns)) < 3 or any(column.kind not in ("number", "") for column in columns[1:]):
        return
    nothing = {"0", "0.0", ""} if table.header else {"0", "0.0"}  # lists of neighbours have blanks, and no header
    zeros = [sum(map(nothing.__contains__, column.cells)) / rows for column in columns[1:]]
    square = len(columns) - rows in (0, 1) or len(columns) > rows == SAMPLE_ROWS
    labelled = table.header is not None and tuple(table.header[-rows:]) == columns[0].cells
    pivoted = len(columns) > 5 and columns[0].distinct == 1 and min(zeros) > 0.1
    if labelled or ((square or pivoted) and np.mean(zeros) > 0.4):
        raise attempt.error("looks like an adjacency matrix. Save it with one edge on each row.")


def late_splitter(ends: Pair, coded: Coded, attempt: ReadAttempt) -> Splitter | None:
    """`list_splitter` for the whole file, whose first rows held no list. It sees a sample of the marked names."""
    if coded.names is None or not pa.types.is_string(coded.names.type) or len(coded.columns[0]) <= len(ends[0].cells):
        return None
    if not (marked := matches(coded.names, r"[;,|\n]")).any():
        return None
    lists = [coded.names.take(np.unique(codes[marked[codes]][:SAMPLE_ROWS])).to_pylist() for codes in coded.columns]
    parts = pa.array({part.strip(" '\"[]{}") for cell in chain(*lists) for part in re.split(r"[;,|\n]", cell)})
    alone = coded.names.filter(pc.is_in(coded.names, parts)).to_pylist()
    source, target = (replace(end, cells=(*end.cells, *cells, *alone)) for end, cells in zip(ends, lists, strict=True))
    return list_splitter(source, target, False, attempt)


def list_splitter(source: Column, target: Column, copied: bool, attempt: ReadAttempt) -> Splitter | None:
    """What cuts a cell into its recipients, or None if it is one name. Asks about lists outside mail."""
    mailed = any(sum("@" in cell[1:] for cell in end.names) > len(end.names) / 2 for end in (source, target))
    wanted, alone = attempt.options.recipients, source.names | target.names
    if mailed or wanted in ("one", "row"):
        return addresses if mailed else None

    def splitter(mark: str) -> Splitter:
        return lambda cell: [n for part in _BRACKETS.sub(r"\1", cell).split(mark) if (n := part.strip(" '\""))]

    for mark in _LIST_MARKS + _WEAK_MARKS:
        lists = [cell for cell in alone if mark in cell or (mark == "," and cell[:2] in ("['", '["'))]
        names = [name for cell in lists for name in splitter(mark)(cell)]
        known = sum(map(alone.__contains__, names)) > len(names) * (0.7 if mark in _WEAK_MARKS else 0.1)
        thousands = all(map(_THOUSANDS.fullmatch, lists)) and any(name[0] == "0" for name in names)
        if not ((known or (lists and mark in _LIST_MARKS)) if wanted else known and not thousands):
            continue
        if mark == ";" and target.key in ("to", "recipient", "recipients"):
            return addresses
        senders = source.names.intersection(lists)
        if wanted and not senders:
            return splitter(mark)
        answers = [Answer("Each gets an edge", {"recipients": "cell"}), Answer("It is one name", {"recipients": "one"})]
        cause = "senders, but an edge has only one" if senders else "recipients"
        raise attempt.ask(f"{quoted(min(senders or lists))} looks like a list of {cause}.", *answers[bool(senders) :])
    return addresses if copied and target.key in ("to", "recipient", "recipients") else None
