"""The dates of nodes: from a table of their own, from a graph's attributes, or from their numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pa_engine.io import headings, node_names, times
from pa_engine.io.column import Column
from pa_engine.io.messages import Answer, NeedsChoice, ReadError
from pa_engine.io.options import NO_TIME, ReadOptions
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import asked_for, columns_of
from pa_engine.io.table import Table, to_arrow, to_text
from pa_engine.words import counted, listed, quoted

_DATE_WORDS = headings.TIME_WORDS - {"at", "utc", "sent"} | {"born", "birth", "joined", "published", "onset"}
_NAMES_COMPARED = 200_000


class NodeTable(NamedTuple):
    """A table of nodes, and the attempt to read it, which has its own name and record."""

    table: Table
    attempt: ReadAttempt


class NodeDates(NamedTuple):
    """Distinct names and the date of each, as a date or a float. `origin` completes "Dated by …"."""

    names: pd.Index[Any]
    dates: NDArray[Any]
    origin: str

    def of(self, labels: pd.Index[Any]) -> NDArray[Any]:
        """The date of each of these nodes, or NaT or NaN."""
        places = _places(self.names, labels)
        return np.take(np.append(self.dates, no_dates(1, self.dates.dtype)), places)

    def without(self, labels: pd.Index[Any]) -> NodeDates:
        """The nodes that are not among these."""
        others = np.ones(len(self.names) + 1, bool)
        others[_places(self.names, labels)] = False
        return NodeDates(self.names[others[:-1]], self.dates[others[:-1]], self.origin)


def no_dates(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """So many NaT or NaN."""
    return np.full(count, "NaT" if dtype.kind == "M" else np.nan, dtype)


def _places(names: pd.Index[Any], labels: pd.Index[Any]) -> NDArray[Any]:
    if (names.dtype.kind == "i") != (labels.dtype.kind == "i"):
        names, labels = names.astype("str"), labels.astype("str")
    return names.get_indexer(labels)


def from_numbers(labels: pd.Index[Any], attempt: ReadAttempt) -> NodeDates:
    """Each node's number as its date."""
    if labels.dtype.kind != "i":
        name = next((name for name in map(str, labels) if not name.isdecimal()), str(labels[0]))
        raise attempt.error(
            f'`order="nodes"` takes the nodes\' numbers for their dates, but {quoted(name)} is no plain number. '
            "Give a table of their dates with `nodes`."
        )
    return NodeDates(labels, labels.to_numpy(float), "their numbers")


def from_attributes(table: Table, attempt: ReadAttempt) -> NodeDates | None:
    """The dates among the attributes of a graph's nodes, if one is named for a time or was asked for."""
    attributes, wanted = table.node_attributes, attempt.options.node_date
    columns = [
        Column(number, name, name, tuple(map(str, list(values.values())[:2000])))
        for number, (name, values) in enumerate(attributes.items())
        if values
    ]
    found = [column for column in columns if column.name == wanted]
    if wanted is None:  # a person's birthday is not when they joined
        found = _named_for_dates([c for c in columns if not headings.words(c.name) & {"born", "birth"}])
    if not found:
        return None
    if len(found) > 1:
        raise _which_column(found, attempt, Answer("None of them", {"node_date": NO_TIME}))
    name = found[0].name
    ids = pd.Index(list(dict.fromkeys([*table.labels, *attributes[name]])), dtype="str").drop("", errors="ignore")
    cells = to_arrow([attributes[name].get(node) for node in ids])
    dates = dates_in([cells], name, attempt_for_dates(attempt.name, attempt), attempt)
    attempt.made["node_date"] = name
    known = ~np.isnan(dates)
    return NodeDates(node_names.with_labels(ids, table.labels)[known], dates[known], f"their attribute {quoted(name)}")


def from_table(nodes: NodeTable, labels: pd.Index[Any], attempt: ReadAttempt) -> NodeDates:
    """The dates in a table of nodes. Its column of names is the one that has the most of these `labels`."""
    table, own = nodes.table, nodes.attempt
    if len(columns := columns_of(table, own)) < 2:
        raise own.error("has no two columns, but a table of nodes needs their names and their dates.")
    wanted = asked_for("node_date", columns, replace(own, options=attempt.options))
    names = _column_of_names([column for column in columns if column is not wanted], labels)
    others = [c for c in columns if c is not names and (c.kind in ("date", "number") or c.key in _DATE_WORDS)]
    dated = _named_for_dates(others) or [c for c in others if c.kind == "date" or c.years or c.epoch]
    found = [wanted] if wanted else others if len(columns) == 2 else dated
    if not (found or others):
        raise own.error(f"has no column of dates or numbers beside {quoted(names.name)}.")
    if len(found) != 1:
        raise _which_column(found or others, attempt)
    attempt.made["node_date"] = found[0].name

    cells, values, rows = [], [], 0
    for read in table.batches([names.number, found[0].number]):
        batch = read()
        own.limits.check_edges(own.name, rows := rows + len(batch.lines))
        cells.append(node_names.compact(batch.columns[0], own))
        values.append(batch.columns[1])
    coded = node_names.merge_spellings(node_names.encode([cells]), own, saved=False)
    dates = dates_in(values, found[0].name, own, attempt)
    known = ~np.isnan(dates) & ~coded.blank(coded.columns[0])
    listing = pd.DataFrame({"name": coded.labels(coded.columns[0][known]), "date": dates[known]}).drop_duplicates()
    if len(twice := listing["name"][listing["name"].duplicated()].unique()):
        examples = listed([quoted(str(name)) for name in twice[:3]], len(twice))
        sentence = f"The table gives several dates for {counted(len(twice), 'node')}: {examples}. The earliest counts."
        attempt.chose("Dates of nodes", sentence, note=True)
    earliest = listing.groupby("name")["date"].min()
    origin = f"the column {quoted(found[0].name)} of the table of nodes"
    return NodeDates(earliest.index.rename(None), earliest.to_numpy(), origin)


def dates_in(batches: list[pa.Array], column: str, own: ReadAttempt, attempt: ReadAttempt) -> NDArray[Any]:
    """A column as dates or floats, with NaT or NaN for an empty cell. `own` takes the choices that this needs."""
    if not any(len(cells) > cells.null_count and to_text(cells).unique().to_pylist() != [""] for cells in batches):
        return no_dates(sum(map(len, batches)), np.dtype(float))
    read = times.read_times([times.compact([cells], own) for cells in batches], column, own)
    if read.unread.any() and not attempt.options.skip_bad_rows:
        cause = f"{quoted(read.cell(read.unread))} in {quoted(column)} is not a date"
        answer = Answer(f"Leave {counted(int(read.unread.sum()), 'such node')} undated", {"skip_bad_rows": True})
        raise attempt.ask(f"among the dates of its nodes, {cause}.", answer)
    dates = read.values.astype(read.values.dtype if read.values.dtype.kind == "M" else float)
    return np.where(read.empty | read.unread, no_dates(1, dates.dtype), dates)


def on_scale_of(edge_times: NDArray[Any], dates: NDArray[Any], attempt: ReadAttempt) -> NDArray[Any]:
    """Nodes' dates in the terms of the edges' times. Years and dates convert, and a year begins on 1 January."""
    if np.isnan(dates).all():
        return no_dates(len(dates), edge_times.dtype if edge_times.dtype.kind == "M" else np.dtype(float))
    if (dates.dtype.kind == "M") == (edge_times.dtype.kind == "M"):
        return dates.astype(edge_times.dtype) if dates.dtype.kind == "M" else dates
    numbers = edge_times if dates.dtype.kind == "M" else dates[~np.isnan(dates)]
    if not 1000 <= numbers.min() <= numbers.max() <= 2200:
        have = ("numbers", "dates") if dates.dtype.kind == "M" else ("dates", "numbers")
        raise attempt.error(
            f"its edges have {have[0]} for times and its nodes {have[1]}, which cannot be compared. "
            'Bring them to one scale, or date the edges by their nodes with `time="none"`.'
        )
    if dates.dtype.kind == "M":
        return np.where(np.isnat(dates), np.nan, dates.astype("datetime64[Y]").astype(np.int64) + 1970)
    years = (np.nan_to_num(dates, nan=1970) - 1970).astype(np.int64).astype("datetime64[Y]")
    return np.where(np.isnan(dates), no_dates(1, edge_times.dtype), years.astype(edge_times.dtype))


def _column_of_names(columns: list[Column], labels: pd.Index[Any]) -> Column:
    known = set(labels[:: len(labels) // _NAMES_COMPARED + 1].astype("str"))
    found = {c.number: len({cell.removesuffix(".0") for cell in c.cells} & known) for c in columns}
    # Row numbers, and dates that count from 0, also look like ids. So a tie goes to the better heading.
    nearly = [column for column in columns if found[column.number] >= 0.5 * max(found.values())]
    unnumbered = [c for c in nearly if c.title is None or not headings.is_index(c.title) or c.key == "id"] or nearly
    undated = [column for column in unnumbered if not _named_for_dates([column])] or unnumbered
    return max(undated, key=lambda column: found[column.number] if column.title else -column.number)


def _named_for_dates(columns: list[Column]) -> list[Column]:
    filled = [column for column in columns if column.kind in ("date", "number")]
    exact = [column for column in filled if column.key in _DATE_WORDS | {"timestep", "pubyear", "pubdate"}]
    worded = [column for column in filled if headings.words(column.title or "") & _DATE_WORDS]
    found = exact or [column for column in worded if column.kind == "date" or column.years or column.epoch]
    return [column for column in found if column.kind == "date"] or found


def _which_column(columns: list[Column], attempt: ReadAttempt, *more: Answer) -> Exception:
    answers = (Answer(quoted(column.name), {"node_date": column.name}) for column in columns)
    return attempt.ask("it is not clear which column or attribute has the nodes' dates.", *answers, *more, ranked=False)


def attempt_for_dates(name: str, attempt: ReadAttempt, *, numbers: bool = False) -> ReadAttempt:
    """An attempt to read nodes' dates. Of the edges' options it shares those on how text and dates are written."""
    options = attempt.options
    pattern = options.date_format if "%" in (options.date_format or "") else None
    shared = ReadOptions(
        day_first=options.day_first, encoding=options.encoding, date_format="number" if numbers else pattern
    )
    return ReadAttempt(name, shared, attempt.limits)


@contextmanager
def questions_as_errors() -> Iterator[None]:
    """Refuse a table of nodes that needs an option, since that would be applied to the edges instead."""
    try:
        yield
    except NeedsChoice as choice:
        if choice.option in ("node_date", "day_first", "encoding", "skip_bad_rows"):
            raise
        advice = "Save the table of nodes as CSV, with a header, a column of names and a column of ISO dates."
        raise ReadError(f"{choice.question} {advice}") from None
