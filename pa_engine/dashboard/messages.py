"""Refusals, notes and the reader's questions, each beside the control that caused it."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from pa_engine.dashboard.elements import announcement, literal, show
from pa_engine.dashboard.events import Discard, Dismiss, Event, ReadAgain
from pa_engine.dashboard.rerun import current, current_session
from pa_engine.dashboard.visit import UPLOAD, VIEW, Files, Unread, Visit
from pa_engine.io.messages import NeedsChoice, ReadError, reword
from pa_engine.io.reading import Reading
from pa_engine.outline.blocks import Table

READING = "reading"
"""The Data page's controls, as the place of a message."""

OPTION_LABELS = {
    "source": "Source column",
    "target": "Target column",
    "time": "Time column",
    "kind": "Kind of network",
    "order": "Order of the edges",
    "ties": "Edges of equal time",
    "member": "Sheet, or file in the archive",
    "header": "Header row",
    "separator": "Separator",
    "date_format": "Date format",
    "day_first": "01/02/2024 is",
    "encoding": "Encoding",
    "weight": "Column that counts repeats",
    "recipients": "Targets in a row",
    "placeholders": "Values such as NA or -1",
    "node_date": "Column of the nodes' dates",
    "nodes": "Dates of the nodes",
    "skip_bad_rows": "Skip bad rows, however many",
}
"""What the Data page calls each of the reader's options."""

_MOST_ANSWERS = 8
_ROWS, _COLUMNS, _CELL = 8, 12, 80


def show_messages(control: str) -> None:
    """What there is to say beside a control. It takes one place in any case, so later widgets keep the focus."""
    visit, place = current().visit, st.empty()
    messages = [message for message in visit.messages if message.control == control]
    if not messages:
        return
    refusals, notes = ([said.text for said in messages if said.refusal == kind] for kind in (True, False))
    with place.container():
        html = announcement(*(worded(text) for text in refusals), tone="problem") + announcement(*notes, tone="note")
        _dismissable(control, html, Dismiss(), "Dismiss")


def show_unread(control: str) -> None:
    """Why a file is not read, if this is the place to say so, and a button for each answer that would settle it."""
    visit, place = current().visit, st.empty()
    if (unread := visit.unread) is None or control not in (READING, _place_of(unread, visit)):
        return
    error, key = unread.error, unread.request.key
    question = error if isinstance(error, NeedsChoice) else None
    text = worded(question.question if question else str(error), unread.files)
    with place.container(gap="xsmall", key="unread"):
        if question and control != READING:
            text += f" Meanwhile the pages show {visit.dataset_of(visit.opened).title}." if visit.opened else ""
        html = announcement(text, tone="caution" if question else "problem")
        _dismissable("unread", html, Discard(), "Undo" if visit.find(key) else "Discard this file")
        if question and control == VIEW and not visit.hidden:
            show_rows(question.reading, 3)
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            for rank, answer in enumerate(question.answers[:_MOST_ANSWERS] if question else ()):
                st.button(
                    literal(_answer_label(answer.label, answer.options, unread)),
                    f"answer-{rank}-{id(unread)}",
                    on_click=current_session().send,
                    args=(ReadAgain(key, answer.options, control),),
                    type="primary" if rank == 0 and question and question.ranked else "secondary",
                )
            if control != READING and (unread.has_rows or question):
                st.page_link("pages/data.py", label="See the rows and all options", icon=":material/table:")


def show_rows(reading: Reading, rows: int = _ROWS) -> None:
    """A file's first rows, as they were read."""
    if not reading.preview.empty:
        cells = reading.preview.iloc[:rows, :_COLUMNS].astype(object).fillna("").map(lambda cell: str(cell)[:_CELL])
        show(Table("First rows", cells, numeric=False))


def worded(text: str, files: Files | None = None) -> str:
    """A message of the engine's that names the page's controls, and that quotes no file while names are hidden."""
    hidden = current().visit.hidden
    names = [file.name for file in ((files.edges, files.nodes) if files else ()) if file is not None]
    name = next((name for name in names if text.startswith(PurePath(name).name)), "")
    quote = (lambda _: "“…”") if hidden and files is not None else "“{}”".format
    masked = "The file" if name in names[:1] else "The file of the nodes' dates"
    said = reword(text, _control_named, quote, (name, masked if hidden and name else name))
    for name in names if hidden else ():
        said = said.replace(f" {name}", " the file") if "." in name else said
    return said


def _control_named(option: str, value: Any) -> str:
    return f"“{OPTION_LABELS.get(option, option)}”"


def _answer_label(label: str, options: dict[str, Any], unread: Unread) -> str:
    """While names are hidden, an answer that names columns or a sheet gives their numbers."""
    if not current().visit.hidden or not isinstance(unread.error, ReadError):
        return worded(label, unread.files)
    reading = unread.error.reading
    places = {option: reading.members if option == "member" else reading.columns for option in options}
    numbered = [
        f"{OPTION_LABELS[option]} {places[option].index(value) + 1}"
        for option, value in options.items()
        if value in places[option]
    ]
    return ", ".join(numbered) or worded(label, unread.files)


def _place_of(unread: Unread, visit: Visit) -> str:
    """A new file's question needs the room of the page."""
    if visit.find(unread.request.key) is not None:
        return unread.request.control
    return UPLOAD if unread.request.control == UPLOAD and not isinstance(unread.error, NeedsChoice) else VIEW


def _dismissable(name: str, html: str, event: Event, label: str) -> None:
    with st.container(key=f"message-{name}"):
        st.html(html)
        st.button(label, f"dismiss-{name}", on_click=current_session().send, args=(event,), type="tertiary")
