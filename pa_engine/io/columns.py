"""Which column is which."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa

from pa_engine.io import names
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import Context, listed, quoted
from pa_engine.io.table import NOT_A_VALUE, SAMPLE_ROWS, Table, kind_of_column
from pa_engine.io.times import MIDNIGHT, epoch_unit, numbers_in
from pa_engine.kernels import Floats

_AFTER_CLOCK = r"[ap]m|[-+]\d\d:?\d\d|utc|gmt|z|[ecmp][sd]t|ces?t"
_PREVIEW_ROWS = 20
_PREVIEW_LETTERS = 200


@dataclass(frozen=True)
class Column:
    """A column, as far as the sample shows it. `title` is its name in the file, if it has one."""

    number: int
    name: str
    title: str | None
    cells: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        return names.key(self.title or "")

    @cached_property
    def kind(self) -> str:
        return kind_of_column(self.cells)

    @cached_property
    def values(self) -> Floats:
        """The numbers, in a column of numbers."""
        cells = self.cells if self.kind == "number" else ()
        if not cells:
            return np.empty(0)
        values, unread = numbers_in(pa.array([cell for cell in cells if cell.lower() not in NOT_A_VALUE]))
        return np.asarray(values[~unread], float)

    @cached_property
    def rising(self) -> float:
        """Of the changes from row to row, the share that go up."""
        changes = np.sign(np.diff(self.values))
        return float(np.mean(changes[changes != 0] > 0)) if changes.any() else 0.5

    @property
    def distinct(self) -> float:
        return len(set(self.cells)) / len(self.cells)

    @property
    def whole(self) -> bool:
        return len(self.values) > 0 and bool((self.values == np.floor(self.values)).all())

    @property
    def epoch(self) -> bool:
        return epoch_unit(self.values) is not None

    @property
    def years(self) -> bool:
        return self.whole and self.values.min() >= 1500 and self.values.max() <= 2100

    @property
    def has_clock(self) -> bool:
        """Whether the values tell a time of day. Typed days are written with midnight."""
        return any(":" in cell and not re.search(MIDNIGHT, cell) for cell in self.cells)

    def all_match(self, pattern: str) -> bool:
        """Whether the column has values, and all are of this form."""
        cells = set(self.cells) - {""}
        return bool(cells) and all(re.fullmatch(pattern, cell, re.IGNORECASE) for cell in cells)

    def overlap(self, other: "Column") -> float:
        """Of the values in either column, the share that stand in both."""
        mine, theirs = ({cell.removesuffix(".0") for cell in c.cells if cell} for c in (self, other))
        return len(mine & theirs) / (len(mine | theirs) or 1)


@dataclass(frozen=True)
class Roles:
    """The columns to read. A time can be spread over several; `extras` are by their role."""

    source: Column
    target: Column
    time: list[Column]
    copies: list[Column]
    extras: dict[str, Column]
    mail: bool

    @property
    def columns(self) -> list[Column]:
        return [self.source, self.target, *self.time, *self.copies, *self.extras.values()]


def find_roles(table: Table, context: Context) -> Roles:
    """Give the columns their roles: by the options, else by their names, else by what they hold."""
    if not table.sample:
        raise context.error("holds no edges.")
    shown = names.shown_names(table.header, len(table.sample[0]))
    preview = [[cell[:_PREVIEW_LETTERS] for cell in row] for row in table.sample[:_PREVIEW_ROWS]]
    context.preview = pd.DataFrame(preview, columns=shown, dtype=str)
    columns = [
        Column(number, shown[number], table.header[number] if table.header else None, cells)
        for number, cells in enumerate(zip(*table.sample, strict=True))
    ]
    if len(columns) < 2:
        raise context.error("has only one column, but an edge needs a sender and a recipient.")
    options = context.options
    untimed = str(options.time or "").lower() == NO_TIME and options.time not in shown
    source, target, time, weight = (
        None if option == "time" and untimed else _asked_for(option, columns, context)
        for option in ("source", "target", "time", "weight")
    )
    given = [column for column in (source, target, time, weight) if column]
    if len({column.number for column in given}) < len(given):
        raise context.ask("target", shown, "one column has two roles. Give each role a column of its own.")
    free = [column for column in columns if column not in given]
    source, target, named = _ends(source, target, free, table, context)
    free = [column for column in free if column not in (source, target)]
    if time is None and not untimed and options.order in (None, "time"):
        time = _time(free, (source, target), named, context)
    if time is None and options.order == "time":
        raise context.ask("time", [c.name for c in free], "has no column of times. Name one with --time.")
    parts = _time_parts(time, free) if time and options.order in (None, "time") else []
    if options.order == "file" and not untimed:
        parts = [column for column in ([time] if time else free) if column.key == names.STEP][:1]

    copies = [column for column in free if column.key in names.COPIES and column.kind in ("text", "")]
    mail = _is_mail(source, target, copies) and not table.labels
    extras = {"weight": weight} if weight else {}
    for column in free:
        if column.key in ("type", "edgetype", "direction") and column.all_match("(un)?directed|mutual"):
            extras["type"] = column
        elif mail and column.key in names.MESSAGE_IDS:
            extras["message"] = column
        elif parts and column.title in (names.EDGE_ORDER, names.ROW_BEFORE_SHUFFLE) and column.whole:
            extras[column.name] = column
    roles = Roles(source, target, parts, copies if mail else [], extras, mail)
    _record(roles, columns, context)
    return roles


def _asked_for(option: str, columns: list[Column], context: Context) -> Column | None:
    wanted = getattr(context.options, option)
    if wanted is None:
        return None
    text = str(wanted).strip()
    found = (
        [column for column in columns if column.name == text]
        or [column for column in columns if str(column.number + 1) == text]
        or [column for column in columns if column.name.lower() == text.lower()]
    )
    if len(found) != 1:
        raise _which(option, columns, f"has no column {quoted(text)}", context)
    return found[0]


def _which(option: str, columns: list[Column], cause: str, context: Context, hint: str = "") -> Exception:
    choices = listed([quoted(column.name) for column in columns])
    return context.ask(
        option,
        [column.name for column in columns],
        f"{cause}. Choose among {choices} with {hint or f'--{option}'}, by name or number.",
    )


def _ends(
    source: Column | None, target: Column | None, free: list[Column], table: Table, context: Context
) -> tuple[Column, Column, bool]:
    """The two ends, and whether the header means anything."""
    ends, by_name = [source, target], ([0], [1]) if table.ends_first else names.named_ends(table.header or [])
    for side, option in enumerate(("source", "target")):
        found = [column for column in free if column.number in by_name[side]]
        found = [column for column in found if column.kind != "date"] or found
        if ends[side] is None and len(found) > 1:
            raise _which(option, found, f"several columns could be the {option}", context)
        ends[side] = ends[side] or next(iter(found), None)
    source, target = ends
    if source and target:
        if table.spaced and table.header and not table.ends_first and context.options.source is None:
            _check_uncut(free, (source, target), context)
        return source, target, table.header is not None
    others = [column for column in free if column not in ends and any(column.cells)]
    rest = [c for c in others if c.kind not in ("date", "clock") and c.key not in names.TIMES | names.WEIGHTS]
    rest = [column for column in rest if column.key != names.STEP]
    if len(rest) > ends.count(None) and rest[0].title is not None and names.is_index(rest[0].title):
        rest = rest[1:] if rest[0].distinct == 1 else rest
    hint = "--source and --target"
    if len(rest) < ends.count(None):
        everything = [column for column in (source, target) if column] + free
        raise _which("source", list(dict.fromkeys(everything)), "has no two columns of nodes", context, hint)
    if known := source or target:
        rest = [column for column in rest if column.overlap(known)] or rest
        if len(rest) > 1:
            option = "target" if source else "source"
            raise _which(option, rest, f"several columns could be the {option}", context)
        return source or rest[0], target or rest[0], table.header is not None
    _refuse_matrix(table, free, context)
    if len(rest) > 2 and (doubt := _doubt(rest, table)):
        raise _which("source", others, doubt, context, hint + " (and --time)")
    return rest[0], rest[1], False


def _doubt(columns: list[Column], table: Table) -> str | None:
    """Why the first two of these columns may not be the ends."""
    first, second, third = columns[:3]
    if not first.overlap(second):
        if first.rising > 0.9 or (first.rising < 0.1 and first.distinct > 0.5) or first.epoch > second.epoch:
            return f"{quoted(first.name)} could be a time or a row number rather than the sender"
        alike = [c for c in columns[2:] if c.kind == "text" or (c.distinct > 0.2 and len(c.cells) > 20)]
        if table.header or any(c.overlap(first) or c.overlap(second) for c in alike):
            return "the first two columns share no value, so they may not be the sender and the recipient"
    counts = len(first.values) >= 5 and first.rising == 1 and first.distinct == 1
    if counts and third.overlap(second) and third.rising < 0.9 and len(set(third.cells)) > 1:
        return f"{quoted(first.name)} could be a row number rather than the sender"
    margin = 1 if abs(first.rising - 0.5) > 0.4 else 2
    alike_later = second.overlap(third) > max(0.3, margin * first.overlap(second))
    if alike_later and third.rising < 0.9 and len(third.cells) >= 20 and len(set(third.cells)) > 5:
        return f"{quoted(second.name)} and {quoted(third.name)} look more like the ends than the first two"
    if not all(third.cells) and any(third.cells):
        if first.distinct == 1 and len(first.cells) >= 5 and third.overlap(second):
            return "each row may list all of a node's neighbours, but a row must be one edge"
        if table.spaced and first.kind == second.kind == "text" and third.cells[0][:1] not in ("#", "{"):
            return "the rows differ in length, so names may have been cut at their spaces"
    return None


def _check_uncut(columns: list[Column], ends: tuple[Column, Column], context: Context) -> None:
    """Refuse rows that outgrow their header where spaces divide both the cells and a name's words."""
    beyond = [column for column in columns if column.title == "" and column.number > 0]
    last_named = beyond and max(end.number for end in ends) == beyond[0].number - 1
    if last_named and ends[1].kind == "text" and any(cell[:1].isalpha() for cell in beyond[0].cells):
        raise context.error(
            "some rows have more cells than the header, so names may have been cut at their spaces. "
            "Put such names in quotes, or divide the columns with commas or tabs."
        )


def _refuse_matrix(table: Table, columns: list[Column], context: Context) -> None:
    rows = len(table.sample)
    square = len(columns) - rows in (0, 1) or len(columns) > rows == SAMPLE_ROWS
    if rows < 3 or not square or any(column.kind not in ("number", "") for column in columns[1:]):
        return
    labelled = table.header is not None and tuple(table.header[-rows:]) == columns[0].cells
    if labelled or np.mean([cell in ("0", "0.0", "") for row in table.sample for cell in row[-rows:]]) > 0.4:
        raise context.error(
            "looks like an adjacency matrix. Save it with one edge on each row, or as Matrix Market. "
            "If it is an edge list, name its columns with --source and --target."
        )


def _time(free: list[Column], ends: tuple[Column, Column], named: bool, context: Context) -> Column | None:
    """The time: by its name, else a column of dates, else (where names say nothing) by its numbers."""
    filled = [column for column in free if column.kind and column.key not in names.WEIGHTS]
    exact = [column for column in filled if column.key in names.TIMES]
    worded = [column for column in filled if names.words(column.title or "") & names.TIME_WORDS]
    numbers = [] if named else [c for c in filled if c.kind == "number" and not names.is_id(c.title)]
    nameless = [c for c in numbers if c.number > ends[1].number and not re.search("[a-z]{2}", c.key)]
    found = (
        [column for column in exact if column.kind == "date" or column.epoch]
        or [column for column in exact if column.kind != "clock" and column.key not in ("t", "year")]
        or [column for column in worded if column.kind == "date" or column.epoch]
        or [column for column in filled if column.key == names.STEP and column.kind == "number"]
        or [column for column in exact if column.kind == "number"]
        or [column for column in filled if column.kind == "date"]
        or [column for column in worded if column.years]
        or [column for column in numbers if column.epoch and not any(map(column.overlap, ends))]
        or [c for c in nameless if c.whole and c.rising > 0.9 and c.distinct > 0.5 and len(c.cells) > 2]
        or [column for column in exact if column.key != "t"]
    )
    # Of a day and a full time under equally good names, the finer one gives the order.
    finer = [column for column in found if column.epoch or column.has_clock]
    found = finer if len(finer) == 1 and all(column in exact for column in found) else found
    doubtful = [c for c in nameless if c.years or (abs(c.rising - 0.5) > 0.4 and len(set(c.cells)) >= 10)]
    if len(found) > 1 or (doubtful and not found):
        cause = "several columns could be the time" if found else "a column could be a time or a weight"
        raise context.ask(
            "time",
            [*(column.name for column in found or doubtful), NO_TIME],
            f"{cause}: {listed([quoted(column.name) for column in found or doubtful])}. "
            f"Choose with --time, by name or number, or use --time {NO_TIME}.",
        )
    if found and found[0].title and found[0] not in exact + worded and found[0].key != names.STEP:
        context.notes.append(f"{quoted(found[0].name)} is taken for the time of each edge.")
    for column in [] if found else filled:
        if column in worded or column.epoch or column.key in names.PERIODS:
            context.notes.append(f"If {quoted(column.name)} says when each edge came, choose it with --time.")
    return found[0] if found else None


def _time_parts(time: Column, free: list[Column]) -> list[Column]:
    """The time's column, and those that complete it: month and day, time of day, AM or PM, and zone."""
    parts, by_key = [time], {column.key: column for column in free if column.kind}
    if time.key == "year":
        parts += [by_key[key] for key in takewhile(by_key.__contains__, ("month", "day"))]
    if len(parts) < 3 and (time.kind != "date" or time.has_clock):
        return parts
    clocks = [c for c in free if c.kind == "clock" and "duration" not in c.key]
    clocks = [c for c in clocks if c.key in {*names.TIMES, "hour"} or c.number == parts[-1].number + 1]
    parts += clocks[:1]
    for column in free if clocks else ():
        if column.number == parts[-1].number + 1 and column.all_match(_AFTER_CLOCK):
            parts.append(column)
    return parts


def _is_mail(source: Column, target: Column, copies: list[Column]) -> bool:
    """Whether the ends are mail addresses, or the recipients' cells list several names."""
    for end in (source, target):
        cells = [cell for cell in end.cells[:200] if cell]
        if sum(bool(re.search(r"\w@\w", cell)) for cell in cells) > len(cells) / 2:
            return True
    lists = any(";" in cell for cell in target.cells) and not any(";" in cell for cell in source.cells)
    return target.key in ("to", "recipient", "recipients") and (lists or bool(copies))


def _record(roles: Roles, columns: list[Column], context: Context) -> None:
    weight = roles.extras.get("weight")
    used = {
        "sender": [roles.source],
        "recipient": [roles.target, *roles.copies],
        "time": roles.time,
        "number of edges": [weight] if weight else [],
    }
    sentence = "; ".join(f"{role}: {listed([quoted(c.name) for c in of])}" for role, of in used.items() if of)
    context.chose(
        "Columns used",
        f"S{sentence[1:]}.",
        source=roles.source.name,
        target=roles.target.name,
        time=roles.time[0].name if roles.time else NO_TIME,
        weight=weight and weight.name,
    )
    unused = [column for column in columns if column not in roles.columns]
    context.chose("Columns unused", f"{listed([quoted(column.name) for column in unused]) or 'None'}.")
    for column in [] if weight else unused:
        weighs = column.key in names.WEIGHTS or (column.title is None and column.number == 2)
        if weighs and column.kind == "number" and (column.values != 1).any():
            context.chose(
                "Columns unused",
                f"{quoted(column.name)} is not used as a weight: each row is one edge. "
                f"To count a row that many times, use --weight {column.number + 1}.",
                note=True,
            )
