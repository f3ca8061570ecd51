"""From a table's rows to edges. Every row gives an edge, or is left out and reported."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pa_engine.io import headings, mail, node_names, times
from pa_engine.io.ends import late_splitter
from pa_engine.io.messages import Answer
from pa_engine.io.node_dates import NodeDates, attempt_for_dates, dates_in
from pa_engine.io.node_names import Suspect
from pa_engine.io.order import is_newest_first
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import Roles
from pa_engine.io.saved import BORN, SOURCE_BORN
from pa_engine.io.table import Batch, Table, matches, to_text
from pa_engine.runtime.kernels import Ints, Longs, Mask
from pa_engine.runtime.workers import WORKERS, in_order
from pa_engine.words import counted, listed, quoted

_FEW_ROWS = 0.01
_BATCHES_AHEAD = 2 * min(WORKERS, 4)  # more would take memory and gain no time
_SKIP = Answer("Leave them out", {"skip_bad_rows": True})


@dataclass
class Cells:
    """The batches of every column in use, and the line (or row, or message: `unit`) that each row came from."""

    unit: str
    ends: list[list[node_names.Cells]]
    time: list[Any] = field(default_factory=list)
    extras: dict[str, list[pa.Array]] = field(default_factory=dict)
    lines: list[range | Longs] = field(default_factory=list)
    edgeless: NodeDates | None = None  # set where columns date the ends

    def places(self, rows: Mask, most: int = 10) -> str:
        """Where the first `most` marked rows stand, as in "lines 3, 17 and 20"."""
        bounds = np.cumsum([0, *map(len, self.lines)])
        found = np.flatnonzero(rows)
        batches = np.searchsorted(bounds, found[:most], side="right") - 1
        lines = [f"{self.lines[b][row - bounds[b]]:,}" for b, row in zip(batches, found, strict=False)]
        return f"{self.unit}{'s' * (len(lines) > 1)} {listed(lines, len(found) if most > 1 else 1)}"

    def told(self, rows: Mask, cause: str) -> str:
        """As in "2 rows with an empty time (lines 3 and 17)"."""
        noun = "message" if self.unit == "message" else "row"
        return f"{counted(int(rows.sum()), noun)} with {cause} ({self.places(rows)})"

    def after_gaps(self) -> list[int]:
        """The rows that follow an empty line, unless the file is full of those."""
        if all(isinstance(lines, range) for lines in self.lines):
            return []
        lines = np.concatenate([np.arange(p.start, p.stop) if isinstance(p, range) else p for p in self.lines])
        rows = np.flatnonzero(np.diff(lines) > 1) + 1
        return rows.tolist() if len(rows) <= 3 else []

    def extra(self, role: str) -> pa.Array:
        """A whole column, as text."""
        return pa.concat_arrays(self.extras[role])


def gather(table: Table, roles: Roles, attempt: ReadAttempt) -> Cells:
    """Read the columns in use, a batch on each thread, and keep them in little memory."""
    wanted = [column.number for column in roles.columns]

    def convert(read: Callable[[], Batch]) -> tuple[Batch, Any]:
        batch = read()
        of = dict(zip(wanted, batch.columns, strict=True))
        ends = [node_names.compact(of[c.number], attempt) for c in (roles.source, roles.target, *roles.copies)]
        time = times.compact([of[column.number] for column in roles.time], attempt) if roles.time else None
        extras = {role: to_text(of[column.number]) for role, column in roles.extras.items()}
        return replace(batch, columns=[]), (ends, time, extras)

    cells, rows = Cells(table.unit, [[] for _ in range(2 + len(roles.copies))]), 0
    ignored, first_ignored = 0, list[str]()
    for batch, (ends, time, extras) in in_order(convert, table.batches(wanted), _BATCHES_AHEAD):
        rows += len(batch.lines)
        ignored += len(batch.ignored)
        attempt.limits.check_edges(attempt.name, rows + ignored)
        first_ignored = [*first_ignored, *(f"{line:,}" for line in batch.ignored[:10])][:10]
        cells.lines.append(batch.lines)
        cells.time.append(time)
        for column, part in zip(cells.ends, ends, strict=True):
            column.append(part)
        for role, part in extras.items():
            cells.extras.setdefault(role, []).append(part)
    if ignored:
        where = f"{table.unit}{'s' * (ignored > 1)} {listed(first_ignored, ignored)}"
        attempt.chose("Lines ignored", f"Left out as comments or repeated headers: {where}.", note=True)
    if table.promised not in (None, rows):
        raise attempt.error(f"promises {table.promised:,} entries but has {rows:,}. It may be cut off.")
    if rows == 0:
        raise attempt.error("holds no edges.")
    return cells


def usable_edges(
    table: Table, roles: Roles, cells: Cells, attempt: ReadAttempt
) -> tuple[dict[str, NDArray[Any]], node_names.Coded]:
    """The edges without the faulty rows, as an array for each role, and the names that the ends' codes stand for."""
    coded = node_names.encode(cells.ends)
    pa.default_memory_pool().release_unused()  # numpy takes over, and cannot use what Arrow holds back
    no_edge: dict[str, Mask] = {}  # rows that mean no edge, however many they are
    suspects: list[Suspect] = []
    if not table.labels:
        saved = table.unit == "line" and (table.header or [])[:2] == ["source", "target"]
        coded = node_names.merge_spellings(coded, attempt, saved=saved)
        if not (roles.split or headings.SAVED & roles.extras.keys()):
            roles = replace(roles, split=late_splitter((roles.source, roles.target), coded, attempt))
        suspects = list(node_names.placeholders(coded, roles.split or bool, [] if roles.time else cells.after_gaps()))
    rows = None
    if roles.split:
        ids = cells.extra("message") if "message" in cells.extras else None
        coded, rows, no_edge["no recipient"], no_sender = mail.one_edge_each(coded, roles.split, ids, attempt)
        faults = {"an empty sender": no_sender}
    else:
        faults = {"an empty sender or recipient": coded.blank(coded.columns[0]) | coded.blank(coded.columns[1])}
    if headings.CHANGE in cells.extras:
        no_edge["a removal"] = matches(cells.extra(headings.CHANGE), "^-")
    counts = [role for role in cells.extras if role in ("weight", headings.EDGE_ORDER, headings.ROW_BEFORE_SHUFFLE)]
    arrays: dict[str, NDArray[Any]] = {role: _counts(role, roles, cells, attempt) for role in counts}
    if "weight" in arrays:
        faults["an empty weight"] = arrays["weight"] < 0
    if roles.time:
        read = times.read_times(cells.time, roles.time[0].name, attempt)
        pa.default_memory_pool().release_unused()
        arrays["time"], faults["an empty time"] = read.values, read.empty
        suspects += [Suspect(f"the date {quoted(day)}", rows) for day, rows in times.placeholders(read.values)]
        if read.unread.any() and (unread := read.unread & ~no_edge.get("no recipient", np.False_)).any():
            faults["an unreadable time"] = unread
            if not attempt.options.skip_bad_rows:
                raise _unreadable(read, unread, roles.time[0].name, cells, attempt)
    if suspects and (attempt.options.placeholders or not headings.SAVED & roles.extras.keys()):
        no_edge |= _placeholder_rows(suspects, cells, attempt)
    if cells.extras.keys() & BORN and roles.time:
        edgeless = _date_ends(arrays, coded, roles, cells, attempt)
        faults = {cause: marked & ~edgeless for cause, marked in faults.items()}
    skipped = _skip(no_edge, faults, cells, attempt)
    if SOURCE_BORN in arrays:
        skipped |= edgeless
    ends = {"source": coded.columns[0], "target": coded.columns[1]}
    if rows is not None:
        arrays, skipped = {role: array[rows] for role, array in arrays.items()}, skipped[rows]
        if roles.time and is_newest_first(arrays["time"][~skipped]):
            # The edges will be read from the end, but a message's recipients keep their order.
            ends["target"] = ends["target"][np.lexsort((-np.arange(len(rows)), rows))]
    arrays |= ends
    if "weight" in arrays or skipped.any():
        repeats = np.where(skipped, 0, arrays.pop("weight", 1))
        attempt.limits.check_edges(attempt.name, repeats.sum(dtype=float))
        arrays = {role: np.repeat(array, repeats) for role, array in arrays.items()}
    if len(arrays["source"]) == 0:
        raise attempt.error("no row has all that an edge needs. Check the columns, or choose others.")
    return arrays, replace(coded, columns=[])


def _placeholder_rows(suspects: list[Suspect], cells: Cells, attempt: ReadAttempt) -> dict[str, Mask]:
    """The rows to leave out, once the user has said. A word that may be a name never goes along with an NA."""
    likely = {cause: rows for cause, rows, is_likely in suspects if is_likely}
    doubted = likely or {cause: rows for cause, rows, _ in suspects}
    if attempt.options.placeholders is None:
        skip = Answer("Leave those rows out", {"placeholders": "skip"})
        keep = Answer("Keep them as edges", {"placeholders": "keep"})
        found = listed([cells.told(rows, cause) for cause, rows in doubted.items()])
        if likely:
            raise attempt.ask(f"has {found}. That may stand for a missing value, or be no edge at all.", skip, keep)
        raise attempt.ask(f"has {found}, where the other nodes are numbers.", keep, skip, ranked=False)
    if kept := [cells.told(rows, cause) for cause, rows, _ in suspects if cause not in doubted]:
        attempt.chose("Nodes", f"Kept {listed(kept)}, where the other nodes are numbers.", note=True)
    return doubted if attempt.options.placeholders == "skip" else {}


def _date_ends(
    arrays: dict[str, NDArray[Any]], coded: node_names.Coded, roles: Roles, cells: Cells, attempt: ReadAttempt
) -> Mask:
    """Add the ends' own dates to `arrays`. Returns the rows that hold a dated node and no edge."""
    own = attempt_for_dates(attempt.name, attempt, numbers=arrays["time"].dtype.kind != "M")
    columns = {role: roles.extras[role].name for role in BORN if role in cells.extras}
    arrays |= {role: dates_in(cells.extras[role], name, own, attempt) for role, name in columns.items()}
    born = arrays.get(SOURCE_BORN, np.zeros(0))
    edgeless = np.zeros(len(arrays["time"]), bool)
    if len(born) and not roles.split:
        edgeless = coded.blank(coded.columns[1]) & ~np.isnan(born)
    rows = np.flatnonzero(edgeless)
    cells.edgeless = NodeDates(
        coded.labels(coded.columns[0][rows]), born[rows], listed([*map(quoted, columns.values())])
    )
    return edgeless


def _unreadable(read: times.Times, rows: Mask, column: str, cells: Cells, attempt: ReadAttempt) -> Exception:
    expected = "date" if read.values.dtype.kind == "M" else "number"
    skip = _SKIP._replace(label=f"Leave out {counted(int(rows.sum()), 'such row')}")
    return attempt.ask(
        f"{quoted(read.cell(rows))} in column {quoted(column)} is not a {expected}. "
        "Mend it, give the pattern with `date_format`, or choose another column with `time`.",
        times.UNTIMED if rows.mean() > 0.5 else skip,
        place=cells.places(rows, most=1),
    )


def _counts(role: str, roles: Roles, cells: Cells, attempt: ReadAttempt) -> Longs:
    """A column of whole numbers from 0 up, with -1 for an empty cell."""
    text = cells.extra(role)
    empty = matches(text, "^$")
    values, unread = times.numbers_in(pc.if_else(empty, "0", text))
    if (wrong := unread | (values < 0) | (values >= 2**53) | (values != np.floor(values))).any():
        raise attempt.error(
            f"{quoted(text[int(wrong.argmax())].as_py())} in column {quoted(roles.extras[role].name)} "
            "is not a count. It must be a whole number, 0 or more.",
            cells.places(wrong, most=1),
        )
    return np.where(empty, -1, values).astype(np.int64)


def _skip(no_edge: dict[str, Mask], faults: dict[str, Mask], cells: Cells, attempt: ReadAttempt) -> Mask:
    """The rows to leave out. Asks if many have `faults`."""
    skipped, causes, faulty = np.zeros(sum(map(len, cells.lines)), bool), {}, 0
    for cause, rows in (no_edge | faults).items():
        if (rows := rows & ~skipped).any():
            causes[cause] = cells.told(rows, cause)
            skipped |= rows
            faulty += int(rows.sum()) * (cause in faults)
    attempt.skipped_rows = int(np.count_nonzero(skipped))
    untimed = faults.get("an empty time", np.False_).all()
    if skipped.all() and not untimed:
        raise attempt.error(
            f"has nothing but {listed([*causes.values()])}. Choose other columns with `source` and `target`."
        )
    if faulty > _FEW_ROWS * len(skipped) and not attempt.options.skip_bad_rows:
        raise attempt.ask(
            f"has {listed([causes[cause] for cause in faults if cause in causes])}, which is over {_FEW_ROWS:.0%} "
            f"of its {len(skipped):,} rows. Mend them, or choose other columns.",
            times.UNTIMED if untimed else _SKIP,
        )
    attempt.chose("Rows skipped", f"Skipped {listed([*causes.values()])}." if causes else "None.", note=bool(causes))
    return skipped


def check_first_row(table: Table, sources: Ints, targets: Ints, attempt: ReadAttempt) -> None:
    """Ask about a first row that gives the counts of nodes and edges, and looks like an edge."""
    first = table.sample[0]
    if first[1] != str(len(sources) - 1) or len(sources) <= 10 or attempt.options.header is not None:
        return
    node_count = len(np.union1d(sources, targets))
    if first[0] in map(str, range(node_count - 2, node_count + 1)):
        raise attempt.ask(
            f"the first row, {quoted(first[0])} and {quoted(first[1])}, could be the counts of nodes and edges.",
            Answer("Leave it out", {"header": True, "source": 1, "target": 2}),
            Answer("It is an edge", {"header": False}),
        )
