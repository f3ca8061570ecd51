"""An outline's sections on a page, with a widget in the place of each control."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Results
from pa_engine.analysis.stretch import pinned
from pa_engine.dashboard import nodes
from pa_engine.dashboard.controls import choice, chooser, mirror
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.elements import literal, show, show_text
from pa_engine.dashboard.events import ReadAgain
from pa_engine.dashboard.messages import show_messages, show_unread, worded
from pa_engine.dashboard.reading import show_kind_control, show_nodes_upload
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.rule import show_rule
from pa_engine.outline.blocks import Control, Heading, Section
from pa_engine.outline.findings import sizes
from pa_engine.outline.goodness import misses
from pa_engine.outline.models import SYNTHETIC, rung_name
from pa_engine.outline.sections.ladder import model_on_show


def show_sections(*sections: Section) -> None:
    """Draw each section as soon as its own results are in."""
    for section in sections:
        results = current().results(section.extras)
        for block in section.write(results):
            if isinstance(block, Control):
                _CONTROLS[block.name](results)
            else:
                show(block)


def _kind(results: Results) -> None:
    show_kind_control()
    files, reading = current().opened.files, results.original.reading
    with st.container():
        if files is not None and reading is not None:
            show_text(*(worded(note, files) for note in reading.notes if note != reading.kind_sentence), tone="note")


def _nodes(_: Results) -> None:
    if (files := (opened := current().opened).files) is not None:
        show_nodes_upload(opened.key, files, "nodes")
        show_unread("nodes")


def _order(results: Results) -> None:
    rerun = current()
    if rerun.opened.files is not None:
        orders = {"file": "The rows are in time order"}
        labels = results.original.labels
        if results.network.kind != "two-mode" and labels is not None and labels.dtype.kind == "i":
            orders["nodes"] = literal(f"The {results.words.node.many} are numbered as they arrived")
        with st.container(horizontal=True):
            for order, label in orders.items():
                event = ReadAgain(rerun.opened.key, {"order": order})
                st.button(label, on_click=rerun.session.send, args=(event,), icon=":material/sort:")
        _nodes(results)


def _look_closer(results: Results) -> None:
    """Links to the pages that take this network's answer further."""
    links = (
        ("models", "See why it misses, and what fits better", misses(results.subject)),
        ("over_time", "Follow it over time", True),
        ("nodes", "See who stands out", True),
        ("broadcasts", "See who broadcasts", results.has_broadcasts),
    )
    with st.container(horizontal=True, gap="small"):
        for page, label, applies in links:
            if applies:
                st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:")


def _overlay(_: Results, *, law: bool = True) -> None:
    styles = {"binned": "Binned", "raw": "Raw", "tail": "Tail"}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        choice(st.segmented_control, "overlay", "Degree chart", styles, required=True, label_visibility="collapsed")
        if law:
            choice(st.toggle, "limit_law", "Limit law")


def _window(results: Results) -> None:
    if (story := results.stretch) is None:
        return
    rerun, part = current(), story.network
    key, windows = rerun.opened.key, len(rerun.analysis.part(part).windows)
    place = str(results.view.story or story.window).rpartition(":")[2]
    with st.container(horizontal=True, vertical_alignment="bottom", key="story"):
        pick = chooser("story", lambda number: number and f"{part}:{number}")
        label = f"Window, of {windows:,}"
        mirror(st.number_input, "story", story.window, pick, label, 1, windows, of=(key, part, windows), width=170)
        if len(results.parts) > 1:
            # The same stretch of time, with the broadcasters or without.
            stretch = str(pinned(rerun.analysis, View(story=f"{part}:{place}"))).rpartition(":")[2]
            turn, names = chooser("story", lambda name: f"{name}:{stretch}"), {"full": "Full", "reduced": "Reduced"}
            mirror(st.segmented_control, "story-of", part, turn, "Network of the window", names, of=key, required=True)
        show_text("Or click a window in a δ chart above.", tone="small")
    show_messages("story")


def _rule(results: Results) -> None:
    show(Heading("The rule", sizes(results)))
    show_rule(current())
    network_downloads(results.parts[-1].network, "reduced-network")


def _model(results: Results) -> None:
    if results.models is not None:
        names, shown = (
            {name: rung_name(name) for name in results.models.scores},
            model_on_show(results.models, results.view),
        )
        choice(st.radio, "model", "Model", names, value=shown, horizontal=True, label_visibility="collapsed")


def _synthetic(results: Results) -> None:
    if results.models is not None:
        name = model_on_show(results.models, results.view)
        show_text(SYNTHETIC, tone="small")
        network_downloads(current().part.synthetic(name), f"synthetic-{rung_name(name)}", "Synthetic network")


_CONTROLS: dict[str, Callable[[Results], object]] = {
    "checks": lambda _: choice(st.toggle, "checks", "Refit under each choice"),
    "kind": _kind,
    "look closer": _look_closer,
    "model": _model,
    "nodes": _nodes,
    "order": _order,
    "overlay": _overlay,
    "overlay_without_law": partial(_overlay, law=False),
    "rule": _rule,
    "synthetic": _synthetic,
    "window": _window,
    **nodes.CONTROLS,
}
