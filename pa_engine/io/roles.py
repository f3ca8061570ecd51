"""Which column is which."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pa_engine.io import headings
from pa_engine.io.column import Column
from pa_engine.io.options import NO_TIME
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.table import SAMPLE_ROWS, Table
from pa_engine.io.time_column import AFTER_CLOCK, find_time, time_parts
from pa_engine.words import listed, quoted

_MARKS = re.compile(r"^[(\[]{1,2}|[)\]:;,]{1,3}$| #.*")
_PREVIEW_ROWS = 20
_PREVIEW_LETTERS = 200


@dataclass(frozen=True)
class Roles:
    """The columns to read. A time can span several, `copies` are Cc and Bcc, and `extras` maps a role to a column."""

    source: Column
    target: Column
    time: list[Column]
    copies: list[Column]
    extras: dict[str, Column]
    mail: bool

    @property
    def columns(self) -> list[Column]:
        return [self.source, self.target, *self.time, *self.copies, *self.extras.values()]


def find_roles(table: Table, attempt: ReadAttempt) -> Roles:
    """Give the columns their roles: by the options, else by their names, else by what they hold."""
    if not table.sample:
        raise attempt.error("holds no edges.")
    shown = headings.shown_names(table.header, len(table.sample[0]))
    preview = [[cell[:_PREVIEW_LETTERS] for cell in row] for row in table.sample[:_PREVIEW_ROWS]]
    attempt.preview = pd.DataFrame(preview, columns=shown, dtype=str)
    columns = [
        Column(number, shown[number], table.header[number] if table.header else None, cells)
        for number, cells in enumerate(zip(*table.sample, strict=True))
    ]
    if len(columns) < 2:
        raise attempt.error("has only one column, but an edge needs a sender and a recipient.")
    options = attempt.options
    untimed = str(options.time or "").lower() == NO_TIME and options.time not in shown
    source, target, time, weight = (
        None if option == "time" and untimed else _asked_for(option, columns, attempt)
        for option in ("source", "target", "time", "weight")
    )
    given = [column for column in (source, target, time, weight) if column]
    if len({column.number for column in given}) < len(given):
        raise attempt.ask("target", shown, "one column has two roles. Give each role a column of its own.")
    free = [column for column in columns if column not in given]
    source, target, named = _ends(source, target, free, table, attempt)
    free = [column for column in free if column not in (source, target)]
    if time is None and not untimed and options.order in (None, "time"):
        time = find_time(free, (source, target), named, attempt)
    if time is None and options.order == "time":
        raise attempt.ask("time", [c.name for c in free], "has no column of times. Name one with --time.")
    parts = time_parts(time, free) if time and options.order in (None, "time") else []
    if options.order == "file" and not untimed:
        parts = [column for column in ([time] if time else free) if column.key == headings.STEP][:1]

    copies = [column for column in free if column.key in headings.COPIES and column.kind in ("text", "")]
    mail = _is_mail(source, target, copies) and not table.labels
    extras = {"weight": weight} if weight else {}
    for column in free:
        if column.key in ("type", "edgetype", "direction") and column.all_match("(un)?directed|mutual"):
            extras["type"] = column
        elif mail and column.key in headings.MESSAGE_IDS:
            extras["message"] = column
        elif parts and column.title in (headings.EDGE_ORDER, headings.ROW_BEFORE_SHUFFLE) and column.whole:
            extras[column.name] = column
    roles = Roles(source, target, parts, copies if mail else [], extras, mail)
    _record(roles, columns, attempt)
    return roles


def _asked_for(option: str, columns: list[Column], attempt: ReadAttempt) -> Column | None:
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
        raise _which(option, columns, f"has no column {quoted(text)}", attempt)
    return found[0]


def _which(option: str, columns: list[Column], cause: str, attempt: ReadAttempt, hint: str = "") -> Exception:
    choices = listed([quoted(column.name) for column in columns])
    return attempt.ask(
        option,
        [column.name for column in columns],
        f"{cause}. Choose among {choices} with {hint or f'--{option}'}, by name or number.",
    )


def _ends(
    source: Column | None, target: Column | None, free: list[Column], table: Table, attempt: ReadAttempt
) -> tuple[Column, Column, bool]:
    """The sender's and the recipient's column, and whether the header's names identified them."""
    ends, by_name = [source, target], ([0], [1]) if table.ends_first else headings.named_ends(table.header or [])
    for side, option in enumerate(("source", "target")):
        found = [column for column in free if column.number in by_name[side]]
        found = [column for column in found if column.kind != "date"] or found
        if ends[side] is None and len(found) > 1:
            raise _which(option, found, f"several columns could be the {option}", attempt)
        ends[side] = ends[side] or next(iter(found), None)
    source, target = ends
    if source and target:
        if table.header and not table.ends_first and attempt.options.source is None:
            _check_cut_names(free, (source, target), table.spaced, attempt)
        if attempt.options.source is None and attempt.options.target is None and not table.ends_first:
            _check_related(free, source, target, attempt)
        return source, target, table.header is not None
    others = [column for column in free if column not in ends and any(column.cells)]
    rest = [c for c in others if c.kind not in ("date", "clock") and c.key not in headings.TIMES | headings.WEIGHTS]
    rest = [column for column in rest if column.key != headings.STEP]
    if any(column.kind == "clock" for column in others):
        rest = [column for column in rest if not column.all_match(AFTER_CLOCK)]
    if len(rest) > ends.count(None) and rest[0].title is not None and headings.is_index(rest[0].title):
        rest = rest[1:] if rest[0].distinct == 1 else rest
    hint = "--source and --target"
    if len(rest) < ends.count(None):
        everything = [column for column in (source, target) if column] + free
        raise _which("source", list(dict.fromkeys(everything)), "has no two columns of nodes", attempt, hint)
    if known := source or target:
        rest = [column for column in rest if column.overlap(known)] or rest
        if len(rest) > 1:
            option = "target" if source else "source"
            raise _which(option, rest, f"several columns could be the {option}", attempt)
        return source or rest[0], target or rest[0], table.header is not None
    _refuse_matrix(table, free, attempt)
    if len(rest) == 2 and any(one.epoch and other.kind == "text" for one, other in (rest, rest[::-1])):
        raise _which("source", others, "seems to have a time and only one column of nodes", attempt, hint)
    if len(rest) > 2 and (doubt := _doubt(rest, table)):
        raise _which("source", others, doubt, attempt, hint + " (and --time)")
    _refuse_brackets(rest[0], rest[1], attempt)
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


def _check_related(columns: list[Column], source: Column, target: Column, attempt: ReadAttempt) -> None:
    """Ask if a name may mislead, as "source" does in tweets, where it is the app that sent them."""
    if [source.key, target.key] in headings.PAIRS or len(source.cells) < 10 or source.overlap(target):
        return
    others = [column for column in columns if column not in (source, target) and not headings.is_index(column.name)]
    if any(column.overlap(end) > 0.2 for column in others for end in (source, target)):
        cause = f"{quoted(source.name)} and {quoted(target.name)} share no value, but other columns do"
        raise _which("source", columns, cause, attempt, "--source and --target")


def _refuse_brackets(source: Column, target: Column, attempt: ReadAttempt) -> None:
    """Refuse rows such as (1, 2), in which "(1" and "1)" would be different nodes."""
    senders, recipients = ({_MARKS.sub("", cell) for cell in end.cells} for end in (source, target))
    if not source.overlap(target) and len(senders & recipients) > 1:
        raise attempt.error(
            f"has names such as {quoted(source.cells[0])} and {quoted(target.cells[0])}, with brackets or other "
            "marks. Remove those or, if they belong to the names, choose the columns with --source and --target."
        )


def _check_cut_names(columns: list[Column], ends: tuple[Column, Column], spaced: bool, attempt: ReadAttempt) -> None:
    """Refuse, or note, rows longer than the header: a name in the last column may have been cut at a separator."""
    beyond = next((column for column in columns if column.title == "" and column.number > 0), None)
    if beyond is None or beyond.number != max(end.number for end in ends) + 1 or ends[1].kind != "text":
        return
    if spaced and any(cell[:1].isalpha() for cell in beyond.cells):
        raise attempt.error(
            "some rows have more cells than the header, so names may have been cut at their spaces. "
            "Put such names in quotes, or divide the columns with commas or tabs."
        )
    if any(map(beyond.overlap, ends)):
        sentence = "Some rows have a node beyond the header's columns. If a name holds the separator, quote it."
        attempt.chose("Columns unused", sentence, note=True)


def _refuse_matrix(table: Table, columns: list[Column], attempt: ReadAttempt) -> None:
    rows = len(table.sample)
    square = len(columns) - rows in (0, 1) or len(columns) > rows == SAMPLE_ROWS
    if rows < 3 or not square or any(column.kind not in ("number", "") for column in columns[1:]):
        return
    labelled = table.header is not None and tuple(table.header[-rows:]) == columns[0].cells
    if labelled or np.mean([cell in ("0", "0.0", "") for row in table.sample for cell in row[-rows:]]) > 0.4:
        raise attempt.error(
            "looks like an adjacency matrix. Save it with one edge on each row, or as Matrix Market. "
            "If it is an edge list, name its columns with --source and --target."
        )


def _is_mail(source: Column, target: Column, copies: list[Column]) -> bool:
    """Whether the ends are mail addresses, or the recipients' cells list several names."""
    for end in (source, target):
        cells = [cell for cell in end.cells[:200] if cell]
        if sum(bool(re.search(r"\w@\w", cell)) for cell in cells) > len(cells) / 2:
            return True
    alone = {*source.cells, *target.cells} - {""}
    lists = any(name.strip() in alone for cell in target.cells if ";" in cell for name in cell.split(";"))
    return target.key in ("to", "recipient", "recipients") and (lists or bool(copies))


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
            attempt.chose(
                "Columns unused",
                f"{quoted(column.name)} is not used as a weight: each row is one edge. "
                f"To count a row that many times, use --weight {column.number + 1}.",
                note=True,
            )
