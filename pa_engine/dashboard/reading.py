"""What was read from a file, the controls that change each choice, and the catalogue."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from pa_engine.dashboard.controls import mirror
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import Visit
from pa_engine.io.catalogue import entries, is_kept
from pa_engine.io.options import NO_TIME, SEPARATORS, ReadOptions
from pa_engine.io.reading import NeedsChoice, Reading
from pa_engine.outline.blocks import Heading, Table, Terms
from pa_engine.render import markup

_ROWS, _COLUMNS, _CELL = 8, 12, 80
_AUTOMATIC = "\0automatic"
_DATE_FORMATS = {
    "iso": "ISO, as in 2024-12-31",
    "%d.%m.%Y": "31.12.2024",
    "%Y%m%d": "20241231",
    "epoch_s": "Seconds since 1970",
    "epoch_ms": "Milliseconds since 1970",
    "epoch_us": "Microseconds since 1970",
    "epoch_ns": "Nanoseconds since 1970",
    "excel": "Excel's day numbers",
    "number": "Plain numbers",
}


def show_file(rerun: Rerun) -> None:
    """The visitor's last file, read or not, with a control for each choice."""
    visit, hidden = rerun.visit, rerun.analysis.settings.hide_names
    question = visit.problem if isinstance(visit.problem, NeedsChoice) else None
    record = rerun.source.network.reading if visit.problem is None else None
    known = question or record
    if hidden:
        show_text("Names are hidden, so the file's own rows and the reader's remarks are not shown.", tone="note")
    elif record is not None:
        show_record(record)
    elif question is not None and question.preview is not None:
        _show_preview(question.preview)
    show(Heading("Change how it is read" if record else "Say how to read it"))
    # A row of data that was taken for a header would show names.
    columns = {name: f"Column {n}" if hidden else name for n, name in enumerate(known.columns if known else (), 1)}
    _controls(visit, columns, record.options if record else visit.attempt, question, hidden)


def show_record(record: Reading) -> None:
    """The first rows as read, and every choice that was made."""
    _show_preview(record.preview)
    show(Heading("The choices that were made"))
    show(Terms(dict(record.choices)))


def show_catalogue(visit: Visit) -> None:
    """Each public network, with the click that opens it."""
    for name, entry in entries().items():
        with st.container(border=True):
            about, action = st.columns([6, 1], vertical_alignment="center")
            facts = f"{entry.edges:,} edges, {entry.nodes:,} nodes. {entry.description}"
            facts += f" Data: {entry.credit}. Licence: {entry.licence}."
            about.html(markup.element("p", entry.title, "chart-title") + markup.element("p", facts, "small"))
            label = "Open" if is_kept(name) else "Download"
            action.button(label, key=f"open-{name}", on_click=visit.open, args=(name,), width="stretch")


def _show_preview(preview: pd.DataFrame) -> None:
    if not preview.empty:
        show(Heading("The first rows, as read"))
        cells = preview.iloc[:_ROWS, :_COLUMNS].map(lambda cell: "" if pd.isna(cell) else str(cell)[:_CELL])
        show(Table("First rows", cells, numeric=False))


def _controls(
    visit: Visit, columns: Mapping[str, str], made: ReadOptions, question: NeedsChoice | None, hidden: bool
) -> None:
    def picker(option: str, label: str, labels: Mapping[Any, str], *, free: bool = False) -> None:
        asked = question is not None and question.option == option
        given, chosen = getattr(visit.attempt, option), getattr(made, option)
        offered = [*(question.candidates if question and asked else ()), *([] if given is None else [given])]
        names = {value: str(value) for value in offered if value not in labels} | dict(labels)
        automatic = (
            "Automatic"
            if chosen is None or given is not None
            else f"Automatic: {names.get(chosen, '…' if hidden else chosen)}"
        )
        names = {_AUTOMATIC: "Choose…" if asked else automatic} | names
        mirror(
            st.selectbox,
            f"read-{option}",
            _AUTOMATIC if given is None else given,
            lambda value: visit.read_again(**{option: None if value == _AUTOMATIC else value}),
            f"**{label}** :red-badge[needed]" if asked else label,
            names,
            accept_new_options=free,
            version=tuple(names.values()),
        )

    def switch(option: str, label: str) -> None:
        label = f"**{label}** :red-badge[needed]" if question is not None and question.option == option else label
        given = getattr(visit.attempt, option)
        mirror(st.toggle, f"read-{option}", given, lambda on: visit.read_again(**{option: on}), label)

    pickers: list[tuple[str, str, Mapping[Any, str]]] = [
        ("source", "Sender column", columns),
        ("target", "Recipient column", columns),
        ("time", "Time column", {**columns, NO_TIME: "No time column"}),
        ("order", "Order of the edges", {"time": "By time", "file": "As in the file", "unknown": "Unknown"}),
        ("ties", "Edges of equal time", {"kept": "In the file's order", "shuffled": "Shuffled"}),
        ("weight", "Column that counts repeats", columns),
        ("date_format", "Date format", _DATE_FORMATS),
        ("day_first", "01/02/2024 is", {True: "1 February", False: "2 January"}),
        ("member", "Sheet, or file in the archive", {}),
        ("separator", "Separator", {character: name for name, character in SEPARATORS.items()}),
        ("header", "Header row", {True: "Yes", False: "No"}),
        (
            "encoding",
            "Encoding",
            {"utf_8": "UTF-8", "utf_16": "UTF-16"} | {f"cp{n}": f"Windows-{n}" for n in (1252, 1250, 1251)},
        ),
    ]
    for first in range(0, len(pickers), 3):
        for column, (option, label, labels) in zip(st.columns(3), pickers[first:], strict=False):
            with column:
                picker(option, label, labels, free=option in ("date_format", "member", "separator", "encoding"))
    with st.container(horizontal=True, gap="large"):
        switch("skip_bad_rows", "Skip bad rows, however many")
        switch("as_directed", "Read undirected edges as directed")
