"""From a table to a network: the one path that every format, frame and graph takes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pa_engine.io import headings, mail, node_names, times
from pa_engine.io.order import is_newest_first, order_by_time
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import Roles, find_roles
from pa_engine.io.table import Batch, Table, matches, to_text
from pa_engine.network.graph import Network, Order
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Ints, Longs, Mask
from pa_engine.runtime.workers import WORKERS, in_order
from pa_engine.words import counted, listed, quoted

_FEW_ROWS = 0.01
_BATCHES_AHEAD = 2 * min(WORKERS, 4)  # more would take memory and gain no time


@dataclass
class _Cells:
    """The batches of every column in use, and the line (or row, or message: `unit`) that each row came from."""

    unit: str
    ends: list[list[node_names.Cells]]
    time: list[Any] = field(default_factory=list)
    extras: dict[str, list[pa.Array]] = field(default_factory=dict)
    lines: list[range | Longs] = field(default_factory=list)

    def places(self, rows: Mask, most: int = 10) -> str:
        """Where the first `most` marked rows stand, as in "lines 3, 17 and 20"."""
        bounds = np.cumsum([0, *map(len, self.lines)])
        found = np.flatnonzero(rows)
        batches = np.searchsorted(bounds, found[:most], side="right") - 1
        lines = [f"{self.lines[b][row - bounds[b]]:,}" for b, row in zip(batches, found, strict=False)]
        return f"{self.unit}{'s' * (len(lines) > 1)} {listed(lines, len(found) if most > 1 else 1)}"

    def extra(self, role: str) -> pa.Array:
        """A whole column, as text."""
        return pa.concat_arrays(self.extras[role])


def assemble(table: Table, attempt: ReadAttempt, sha256: Callable[[], str] | None = None) -> Network:
    """The network in a table, with the record of every choice. `sha256` waits for the hash of its file."""
    roles = find_roles(table, attempt)
    _check_directed(table.undirected, attempt)
    cells = _gather(table, roles, attempt)
    if "type" in cells.extras and matches(cells.extra("type"), "(?i)^(undirected|mutual)$").any():
        _check_directed(f"the column {quoted(roles.extras['type'].name)}", attempt)
    arrays, coded = _usable_edges(table, roles, cells, attempt)
    order, ties = _put_in_order(arrays, coded.count, roles, attempt)
    sources, targets, old = number_by_appearance(arrays.pop("source"), arrays.pop("target"), coded.count)
    labels = node_names.with_labels(coded.labels(old), table.labels) if table.labels else coded.labels(old)
    if len(sources) >= 20 and not _any_on_both_sides(sources, targets, len(old)):
        sentence = "No node both sends and receives. Check the columns: the model has one kind of node."
        attempt.chose("Nodes", sentence, note=True)
    if table.header is None and order == "unknown":
        _check_first_row(table, len(sources), len(old), attempt)
    rows = arrays.get(headings.ROW_BEFORE_SHUFFLE) if ties == "shuffled" else None
    return Network(
        sources, targets, labels, arrays.get("time"), order, ties, rows, attempt.reading(sha256() if sha256 else None)
    )


def _any_on_both_sides(sources: Ints, targets: Ints, node_count: int) -> bool:
    sends = np.zeros(node_count, bool)
    for end in (10_000, None):  # the first edges nearly always settle it
        sends[sources[:end]] = True
        if sends[targets[:end]].any():
            return True
    return False


def _check_directed(mark: str | None, attempt: ReadAttempt) -> None:
    if mark and not attempt.options.as_directed:
        raise attempt.ask(
            "as_directed",
            (True,),
            f"{mark} marks this network as undirected, and the model is directed. "
            "To read each edge as pointing from its first node to its second, use --as-directed.",
        )
    if mark:
        attempt.chose("Direction", "The network is undirected. Each edge points as it is written.", note=True)


def _check_first_row(table: Table, edges: int, node_count: int, attempt: ReadAttempt) -> None:
    """Ask about a first row that gives the counts of nodes and edges, and looks like an edge."""
    first = table.sample[0]
    counts = first[0] in map(str, range(node_count - 2, node_count + 1)) and first[1] == str(edges - 1)
    if counts and edges > 10 and attempt.options.header is None:
        raise attempt.ask(
            "header",
            (True, False),
            f"the first row, {first[0]} and {first[1]}, could be the counts of nodes and edges, or an edge. "
            "Leave it out with --header, or keep it with --no-header.",
        )


def _gather(table: Table, roles: Roles, attempt: ReadAttempt) -> _Cells:
    """Read the columns in use, a batch on each thread, and keep them in little memory."""
    wanted = [column.number for column in roles.columns]

    def convert(read: Callable[[], Batch]) -> tuple[Batch, Any]:
        batch = read()
        of = dict(zip(wanted, batch.columns, strict=True))
        ends = [node_names.compact(of[c.number], attempt) for c in (roles.source, roles.target, *roles.copies)]
        time = times.compact([of[column.number] for column in roles.time], attempt) if roles.time else None
        extras = {role: to_text(of[column.number]) for role, column in roles.extras.items()}
        return replace(batch, columns=[]), (ends, time, extras)

    cells, rows = _Cells(table.unit, [[] for _ in range(2 + len(roles.copies))]), 0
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


def _usable_edges(
    table: Table, roles: Roles, cells: _Cells, attempt: ReadAttempt
) -> tuple[dict[str, NDArray[Any]], node_names.Coded]:
    """The edges without the faulty rows, as an array for each role, and the names that the ends' codes stand for."""
    coded = node_names.encode(cells.ends)
    pa.default_memory_pool().release_unused()  # numpy takes over, and cannot use what Arrow holds back
    if not table.labels:
        saved = table.unit == "line" and (table.header or [])[:2] == ["source", "target"]
        coded = node_names.merge_spellings(coded, attempt, saved=saved)
    rows = None
    if roles.mail:
        ids = cells.extra("message") if "message" in cells.extras else None
        coded, rows, unaddressed, no_sender = mail.one_edge_each(coded, ids, attempt)
        faults = {"an empty sender": no_sender}
    else:
        faults = {"an empty sender or recipient": coded.blank(coded.columns[0]) | coded.blank(coded.columns[1])}
        unaddressed = np.zeros(len(coded.columns[0]), bool)
    counts = [role for role in cells.extras if role not in ("type", "message")]
    arrays: dict[str, NDArray[Any]] = {role: _counts(role, roles, cells, attempt) for role in counts}
    if "weight" in arrays:
        faults["an empty weight"] = arrays["weight"] < 0
    if roles.time:
        read = times.read_times(cells.time, roles.time[0].name, attempt)
        pa.default_memory_pool().release_unused()
        arrays["time"], faults["an empty time"] = read.values, read.empty
        if read.unread is not None and (unread := read.unread & ~unaddressed).any():
            faults["an unreadable time"] = unread
            if not attempt.options.skip_bad_rows:
                raise _unreadable(read, unread, roles.time[0].name, cells, attempt)
    skipped = _skip(faults, unaddressed, cells, attempt)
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


def _unreadable(read: times.Times, rows: Mask, column: str, cells: _Cells, attempt: ReadAttempt) -> Exception:
    value = "" if read.text is None else read.text[int(rows.argmax())].as_py()
    kind, most = "date" if read.values.dtype.kind == "M" else "number", rows.mean() > 0.5
    return attempt.ask(
        "date_format" if most else "skip_bad_rows",
        () if most else (True,),
        f"{quoted(value)} in column {quoted(column)} is not a {kind}. Fix the row, give the pattern with "
        "--date-format, choose another column with --time, or leave out "
        f"{counted(int(rows.sum()), 'such row')} with --skip-bad-rows.",
        cells.places(rows, most=1),
    )


def _counts(role: str, roles: Roles, cells: _Cells, attempt: ReadAttempt) -> Longs:
    """A column of whole numbers from 0 up, with -1 for an empty cell."""
    text = cells.extra(role)
    values = np.asarray(pd.to_numeric(text.to_pandas(), errors="coerce"), float)
    empty = matches(text, "^$")
    wrong = ~empty & ~((values >= 0) & (values < 2**53) & (values == np.floor(values)))
    if wrong.any():
        raise attempt.error(
            f"{quoted(text[int(wrong.argmax())].as_py())} in column {quoted(roles.extras[role].name)} "
            "is not a count. It must be a whole number, 0 or more.",
            cells.places(wrong, most=1),
        )
    return np.where(empty, -1, values).astype(np.int64)


def _skip(faults: dict[str, Mask], unaddressed: Mask, cells: _Cells, attempt: ReadAttempt) -> Mask:
    """The rows to leave out. `unaddressed` marks mail without a recipient, which does not count as a fault."""
    skipped, causes = unaddressed.copy(), []
    for cause, rows in faults.items():
        if (rows := rows & ~skipped).any():
            causes.append(f"{counted(int(rows.sum()), 'row')} with {cause} ({cells.places(rows)})")
            skipped |= rows
    attempt.skipped_rows = int(np.count_nonzero(skipped))
    faulty = attempt.skipped_rows - int(np.count_nonzero(unaddressed))
    if faulty > _FEW_ROWS * len(skipped) and not attempt.options.skip_bad_rows:
        raise attempt.ask(
            "skip_bad_rows",
            (True,),
            f"has {listed(causes)}, which is over {_FEW_ROWS:.0%} of its {len(skipped):,} rows. "
            "Fix them, choose other columns, or leave them out with --skip-bad-rows.",
        )
    if unaddressed.any():
        causes.append(f"{counted(int(unaddressed.sum()), 'message')} with no recipient ({cells.places(unaddressed)})")
    attempt.chose("Rows skipped", f"Skipped {listed(causes)}." if causes else "None.", note=bool(causes))
    return skipped


def _put_in_order(arrays: dict[str, NDArray[Any]], codes: int, roles: Roles, attempt: ReadAttempt) -> tuple[Order, Any]:
    """Reorder the arrays in place. Returns where the order comes from, and what became of the ties."""
    options, saved = attempt.options, arrays.pop(headings.EDGE_ORDER, None)
    cause = "There is no time column." if options.order is None else "As asked."
    unasked = saved is None and options.order is None and options.ties is None
    if "time" in arrays and unasked and _constant(arrays["time"]) and not _constant(arrays["source"]):
        cause = f"Every edge has the same time in {quoted(roles.time[0].name)}."
        attempt.notes.append(f"{cause} That gives no order.")
        del arrays["time"]
    if "time" not in arrays:
        if options.order == "file":
            attempt.chose("Order", "The order of the rows, as asked.")
            return "file", "kept"
        hint = "If the rows are in the order in which the edges came, say so with --order file."
        attempt.chose("Order", f"Unknown. {cause} {hint}", order="unknown")
        return "unknown", "kept"

    order: Order = "file" if roles.time[0].key == headings.STEP and options.order != "time" else "time"
    was = "shuffled" if headings.ROW_BEFORE_SHUFFLE in arrays else "kept"
    rows: Any = None if saved is None or options.ties not in (None, was) else np.argsort(saved, kind="stable")
    if rows is not None and (np.diff(arrays["time"][rows]).astype(float) >= 0).all():
        ties, how, why = was, f"Within a time, by {quoted(headings.EDGE_ORDER)}.", "As when it was saved."
    else:
        ends = arrays["source"], arrays["target"]
        rows, ties, how, why, newest_first = order_by_time(*ends, arrays["time"], codes, options.ties)
        del ends
        arrays.pop(headings.ROW_BEFORE_SHUFFLE, None)
    for role in arrays:
        arrays[role] = np.ascontiguousarray(arrays[role][rows])
    if ties == "shuffled" and headings.ROW_BEFORE_SHUFFLE not in arrays:
        arrays[headings.ROW_BEFORE_SHUFFLE] = len(rows) - 1 - rows if newest_first else rows
    attempt.chose("Order", f"By {quoted(roles.time[0].name)}. {how}", order=order)
    done = "keep the file's order" if ties == "kept" else "are shuffled, with a fixed seed"
    attempt.chose("Ties", f"Edges of one time {done}. {why}", ties=ties)
    return order, ties


def _constant(values: NDArray[Any]) -> bool:
    return bool(values[0] == values[-1] and (values == values[0]).all())
