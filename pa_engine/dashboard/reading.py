"""What was read from a file, the controls that change each choice, and the catalogue."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from pa_engine.dashboard.controls import drop_box, mirror
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.events import Open, ReadAgain
from pa_engine.dashboard.messages import OPTION_LABELS, READING, show_messages, show_rows, show_unread, worded
from pa_engine.dashboard.rerun import current, current_session
from pa_engine.dashboard.visit import Files
from pa_engine.io.catalogue import entries, is_kept
from pa_engine.io.options import NO_TIME, ORDERS, SEPARATORS
from pa_engine.io.reading import Reading
from pa_engine.network.kinds import KINDS
from pa_engine.outline.blocks import Heading, Terms
from pa_engine.render import markup

_AUTOMATIC = "\0automatic"
_KINDS = {name: name.capitalize() for name in KINDS}
_ORDERS = {"time": "By time", "file": "As in the file", "nodes": "As the nodes are numbered", "unknown": "Unknown"}
_FIXED_OPTIONS: dict[str, Mapping[Any, str]] = {
    "kind": _KINDS,
    "order": {order: _ORDERS[order] for order in ORDERS},
    "ties": {"kept": "In the file's order", "shuffled": "In no order"},
    "header": {True: "Yes", False: "No"},
    "separator": {character: name for name, character in SEPARATORS.items()},
    "date_format": {
        "iso": "ISO, as in 2024-12-31",
        "%d.%m.%Y": "31.12.2024",
        "%Y%m%d": "20241231",
        "epoch_s": "Seconds since 1970",
        "epoch_ms": "Milliseconds since 1970",
        "epoch_us": "Microseconds since 1970",
        "epoch_ns": "Nanoseconds since 1970",
        "excel": "Excel's day numbers",
        "number": "Plain numbers",
    },
    "day_first": {True: "1 February", False: "2 January"},
    "encoding": {"utf_8": "UTF-8", "utf_16": "UTF-16"} | {f"cp{n}": f"Windows-{n}" for n in (1252, 1250, 1251)},
    "recipients": {"one": "One", "cell": "Several in a cell", "row": "The rest of the row"},
    "placeholders": {"skip": "Skip their rows", "keep": "Take them as they are"},
}
_TYPED = ("date_format", "separator", "encoding", "node_date")
_FROM_THE_FILE = ("source", "target", "time", "weight", "node_date", "member")
_OTHER_END = {"source": "target", "target": "source"}


def show_file(key: str, files: Files, reading: Reading | None) -> None:
    """A visitor's file, read or not: its first rows, what is in the way, and a control for each choice."""
    visit = current().visit
    with st.container():
        if visit.hidden:
            show_text("Names are hidden, so the file's own rows are not shown.", tone="note")
        elif reading is not None and not reading.preview.empty:
            show(Heading("The first rows, as read"))
            show_rows(reading, 8 if visit.unread is None else 4)  # a question must be in sight
    show(Heading("Change how it is read" if visit.unread is None else "Say how to read it"))
    show_unread(READING)
    reading = reading or Reading("")
    pickers = [option for option in OPTION_LABELS if option in _FIXED_OPTIONS or option in _FROM_THE_FILE]
    if len(reading.members) < 2 and files.options.member is None:
        pickers.remove("member")
    for first in range(0, len(pickers), 3):
        for column, option in zip(st.columns(3), pickers[first:], strict=False):
            with column:
                _picker(key, option, files, reading)
    skip = partial(_read_again, key, READING, "skip_bad_rows")
    mirror(st.toggle, "read-skip", files.options.skip_bad_rows, skip, OPTION_LABELS["skip_bad_rows"], of=key)
    show_nodes_upload(key, files, READING)


def show_record(reading: Reading, files: Files | None) -> None:
    """Every choice that the reader made."""
    if reading.choices and (files is not None or not current().visit.hidden):
        show(Heading("The choices that were made"))
        show(Terms({label: worded(sentence, files) for label, sentence in reading.choices}))


def show_nodes_upload(key: str, files: Files, control: str) -> None:
    """The second upload, for the nodes' dates."""
    send = partial(_read_again, key, control, "nodes")
    if files.nodes is None:
        hint = "A row for each node: its name and its date, such as a paper's year."
        label = f"{OPTION_LABELS['nodes']}, if they are in a second file"
        drop_box("nodes-file", label, lambda given: send(given[0]), help=hint, width=480)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="nodes-file"):
        show_text(f"{OPTION_LABELS['nodes']}: {'a second file' if current().visit.hidden else files.nodes.name}")
        st.button("Remove these dates", on_click=send, args=(None,), type="tertiary", icon=":material/close:")


def show_kind_control() -> None:
    """The kind of network, if it is the visitor's to say."""
    rerun = current()
    with st.container():
        if rerun.opened.files is not None:
            key, kind = rerun.opened.key, rerun.analysis.network.kind
            change = partial(_read_again, key, "kind", "kind")
            mirror(st.segmented_control, "kind", kind, change, OPTION_LABELS["kind"], _KINDS, of=key, required=True)
    show_unread("kind")


def show_catalogue() -> None:
    """Each public network, with the click that opens it."""
    for name, entry in entries().items():
        with st.container(border=True):
            about, action = st.columns([3, 1], vertical_alignment="center")
            facts = f"{entry.edges:,} edges, {entry.nodes:,} nodes. {entry.description}"
            facts += f" Data: {entry.credit}. Licence: {entry.licence}."
            about.html(markup.element("p", entry.title, "chart-title") + markup.element("p", facts, "small"))
            label, control = "Open" if is_kept(name) else f"Download {entry.download_size}", f"open-{name}"
            send = partial(current().session.send, Open(name, control))
            action.button(label, control, on_click=send, width="stretch", wrap=True)
            show_messages(control)


def _picker(key: str, option: str, files: Files, reading: Reading) -> None:
    hidden, session = current().visit.hidden, current().session
    given, made = getattr(files.options, option), getattr(reading.options, option)
    labels = dict(_FIXED_OPTIONS.get(option, {}))
    if option in _FROM_THE_FILE:
        # A row of data that was taken for a header would show names.
        names, noun = (reading.members, "Number") if option == "member" else (reading.columns, "Column")
        if option == "node_date" and files.nodes is not None:  # a column of that file, which is typed
            names = ()
        labels = {name: f"{noun} {place}" if hidden else str(name) for place, name in enumerate(names, 1)}
        labels |= {NO_TIME: "None"} if option in ("time", "node_date") else {}

    def label(value: Any) -> str:
        return str(labels.get(value, "Another" if hidden and option in _FROM_THE_FILE else value))

    def changed(value: Any) -> None:
        options = {option: None if value == _AUTOMATIC else value}
        if option in _OTHER_END and value == getattr(reading.options, _OTHER_END[option]):
            options[_OTHER_END[option]] = made  # so that one click swaps the two
        session.send(ReadAgain(key, options, READING))

    automatic = "Automatic" if made is None or given is not None else f"Automatic: {label(made)}"
    offered = {_AUTOMATIC: automatic} | labels | ({} if given is None else {given: label(given)})
    shown, name = _AUTOMATIC if given is None else given, OPTION_LABELS[option]
    mirror(st.selectbox, f"read-{option}", shown, changed, name, offered, of=key, accept_new_options=option in _TYPED)


def _read_again(key: str, control: str, option: str, value: Any) -> None:
    current_session().send(ReadAgain(key, {option: value}, control))
