"""Which column is which."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher

from pa_engine.io import headings
from pa_engine.io.column import Column
from pa_engine.io.ends import find_ends, list_splitter
from pa_engine.io.messages import Answer, keywords
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import ONE_COLUMN, Table
from pa_engine.io.time_column import find_time, time_parts
from pa_engine.words import listed, quoted


@dataclass(frozen=True)
class Roles:
    """The columns to read.

    A time can span several, `copies` are Cc and Bcc, and `extras` maps a role to a column. `split` gives the
    recipients in a cell, where it can list several.
    """

    source: Column
    target: Column
    time: list[Column]
    copies: list[Column]
    extras: dict[str, Column]
    split: Callable[[str], list[str]] | None

    @property
    def columns(self) -> list[Column]:
        return [self.source, self.target, *self.time, *self.copies, *self.extras.values()]


def columns_of(table: Table, attempt: ReadAttempt) -> list[Column]:
    """The table's columns, as far as its first rows show them."""
    attempt.saw(table.header, table.sample)
    return [
        Column(number, attempt.preview.columns[number], table.header[number] if table.header else None, cells)
        for number, cells in enumerate(zip(*table.sample, strict=True))
    ]


def find_roles(table: Table, attempt: ReadAttempt) -> Roles:
    """Give the columns their roles: by the options, else by their names, else by what they hold."""
    columns, options = columns_of(table, attempt), attempt.options
    if len(columns) < 2:
        raise attempt.error(ONE_COLUMN if columns else "holds no edges.")
    if options.recipients == "row" and not table.separator:
        raise attempt.error('`recipients="row"` is for delimited text. Save the table as CSV.')
    untimed = str(options.time or "").lower() == NO_TIME and options.time not in attempt.preview.columns
    source, target, time, weight = (
        None if option == "time" and untimed else asked_for(option, columns, attempt)
        for option in ("source", "target", "time", "weight")
    )
    given = [column for column in (source, target, time, weight) if column]
    if len(set(given)) < len(given):
        raise attempt.error("one column has two roles. Give each role a column of its own.")
    extras = {column.name: column for column in columns if column.title in headings.SAVED and column not in given}
    if attempt.nodes is None:
        dating = [c for c in columns if str(options.node_date) in (c.name, str(c.number + 1)) and c not in given]
        extras.update(("target_born", c) for c in dating[:1] if options.node_date is not None)
    free = [column for column in columns if column not in (*given, *extras.values())]
    source, target = find_ends([source, target], free, table, attempt)
    free = [column for column in free if column not in (source, target)]
    if time is None and not untimed and options.order in (None, "time"):
        time = find_time(free, (source, target), attempt)
    if time is None and options.order == "time" and attempt.nodes is None and not table.node_attributes:
        raise attempt.error("has no column of times. Name one with `time`.")
    parts = time_parts(time, free) if time and options.order in (None, "time") else []
    if options.order == "file" and not untimed:
        parts = [column for column in ([time] if time else free) if column.key == headings.STEP][:1]

    copies = [column for column in free if column.key in headings.COPIES and column.kind in ("text", "")]
    split = None if table.labels else list_splitter(source, target, bool(copies), attempt)
    for role in (headings.EDGE_ORDER, headings.ROW_BEFORE_SHUFFLE):
        if role in extras and not (parts and extras[role].whole):
            del extras[role]
    extras |= {"weight": weight} if weight else {}
    for column in free:
        if column.key in ("type", "edgetype", "direction") and column.all_match("(un)?directed|mutual"):
            extras["type"] = column
        elif split and column.key in headings.MESSAGE_IDS:
            extras["message"] = column
        elif column.title == headings.CHANGE:
            extras[column.name] = column
    roles = Roles(source, target, parts, copies if split else [], extras, split)
    _record(roles, columns, attempt)
    return roles


def asked_for(option: str, columns: list[Column], attempt: ReadAttempt) -> Column | None:
    """The column that an option names or numbers, if it is set."""
    wanted = getattr(attempt.options, option)
    if wanted is None:
        return None
    text = str(wanted).strip()
    found = (
        [column for column in columns if column.name == text]
        or [column for column in columns if str(column.number + 1) == text]
        or [column for column in columns if column.name.lower() == text.lower()]
    )
    if len(found) != 1:
        closest = sorted(columns, key=lambda c: -SequenceMatcher(None, text.lower(), c.name[:60].lower()).ratio())
        answers = (Answer(f"Use {quoted(column.name)}", {option: column.option}) for column in closest)
        raise attempt.ask(f"has no column {quoted(text)}.", *answers)
    return found[0]


def _record(roles: Roles, columns: list[Column], attempt: ReadAttempt) -> None:
    weight = roles.extras.get("weight")
    used = {
        "sender": [roles.source],
        "recipient": [roles.target, *roles.copies],
        "time": roles.time,
        "number of edges": [weight] if weight else [],
    }
    sentence = "; ".join(f"{role}: {listed([quoted(c.name) for c in of])}" for role, of in used.items() if of)
    attempt.chose(
        "Columns used",
        f"S{sentence[1:]}.",
        source=roles.source.name,
        target=roles.target.name,
        time=roles.time[0].name if roles.time else NO_TIME,
        weight=weight and weight.name,
    )
    unused = [column for column in columns if column not in roles.columns]
    attempt.chose("Columns unused", f"{listed([quoted(column.name) for column in unused]) or 'None'}.")
    for column in [] if weight else unused:
        weighs = column.key in headings.WEIGHTS or (column.title is None and column.number == 2)
        if weighs and column.kind == "number" and (column.values != 1).any():
            sentence = f"{quoted(column.name)} is not used as a weight: each row is one edge."
            if column.whole and column.values.min() >= 0:
                sentence += f" To count a row that many times, use {keywords({'weight': column.option})}."
            attempt.chose("Columns unused", sentence, note=True)
