"""The sidebar of the analysis pages: the data, the sliders, and the finer settings."""

import numpy as np
import streamlit as st

from pa_engine.analysis.datasets import public_titles
from pa_engine.analysis.vocabulary import WORDS, WORDS_HELP
from pa_engine.dashboard import share
from pa_engine.dashboard.controls import choice, chooser, drop_box, mirror
from pa_engine.dashboard.elements import literal
from pa_engine.dashboard.events import Hide, Open, Remove
from pa_engine.dashboard.hosting import host, window_sizes
from pa_engine.dashboard.messages import show_messages, show_unread
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import PICKER, UPLOAD
from pa_engine.io.catalogue import entries, is_kept
from pa_engine.network.kinds import KINDS
from pa_engine.settings import RUNS, SEED, THRESHOLD, WINDOW

_SLIDER_THRESHOLD = 200
_RUN_COUNTS = (0, 20, 39, 99, 199, 499, 999)
_LARGEST_EXACT = 2**53 - 1  # a browser's numbers


def show(rerun: Rerun, *, explains_files: bool = False) -> None:
    """Draw the sidebar. A page that `explains_files` says itself why one could not be read."""
    session, is_open = rerun.session, rerun.visit.opened is not None
    _data(rerun, explains_files)
    with st.container():
        if is_open:
            _main_settings(rerun)
    hint = "Call the nodes node-1, node-2, … and leave out the file's name, in every page and download."
    mirror(st.toggle, "hide_names", rerun.visit.hidden, lambda on: session.send(Hide(on)), "Hide names", help=hint)
    if is_open:
        with st.expander("More settings"):
            _finer_settings(rerun)
        share.show_button()


def _data(rerun: Rerun, explains_files: bool) -> None:
    visit, session = rerun.visit, rerun.session
    titles = {opened.key: visit.dataset_of(opened).title for opened in visit.shelf if not opened.dataset.public}
    titles |= public_titles()
    for name, entry in entries().items():
        titles[name] += "" if is_kept(name) or visit.find(name) else f" (download, {entry.download_size})"
    shown = None if visit.opened is None else visit.shown
    mirror(
        st.selectbox, PICKER, shown, lambda key: session.send(Open(key)), "Network", titles, placeholder="Choose one"
    )
    show_messages(PICKER)
    removal = st.empty()
    if visit.opened is not None and not visit.opened.dataset.public:
        options = {"on_click": session.send, "args": (Remove(visit.shown),), "icon": ":material/close:"}
        removal.button("Remove this network", f"remove-{visit.shown}", type="tertiary", **options)  # type: ignore[arg-type]
    hint = "A row for each edge: its two ends and its time. The Data page has a sample."
    drop_box(UPLOAD, "Or upload an edge list", lambda files: session.bring(files[0]), help=hint)
    show_messages(UPLOAD)
    show_unread("" if explains_files else UPLOAD)
    st.caption(
        "Your file stays on this computer."
        if host().local
        else "Your file goes to the host of this page. It is held in memory, for you alone, until you leave."
    )


def _main_settings(rerun: Rerun) -> None:
    analysis, settings, words = rerun.analysis, rerun.analysis.settings, rerun.words
    has_reduced = analysis.reduced is not None and KINDS[analysis.network.kind].broadcasts
    if has_reduced:
        hint = (
            f"{literal(words.node.a).capitalize()} with this many {literal(words.edge.many)} in a row is a broadcaster."
        )
        highest = max(_SLIDER_THRESHOLD, settings.threshold)
        choice(st.slider, "threshold", "Broadcast threshold", THRESHOLD.low, highest, help=hint)
    if analysis.full.has_history:
        window = analysis.full.window
        sizes = sorted({*window_sizes(analysis.network.edges), window})
        choice(
            st.select_slider, "window", "Window size", sizes, value=window, format_func="{:,}".format, help=WINDOW.help
        )
        automatic = st.empty()
        if settings.window is not None:
            reset = chooser("window")
            automatic.button("Automatic size", on_click=reset, args=(None,), type="tertiary", icon=":material/undo:")
    if has_reduced:
        choice(
            st.segmented_control,
            "network",
            "Network in the charts",
            {"full": "Full", "reduced": "Reduced"},
            value=rerun.part.name,
            required=True,
            width="stretch",
            help=f"The reduced network lacks the broadcasters' {literal(words.edge.many)}.",
        )


def _finer_settings(rerun: Rerun) -> None:
    network, settings = rerun.analysis.network, rerun.analysis.settings
    edge, edges, node = map(literal, (rerun.words.edge, rerun.words.edge.many, rerun.words.node.a))
    if network.order != "unknown" and network.edges:
        first, last = network.times_at(np.array([0, network.edges - 1]))
        hints = [str(time.astype("datetime64[D]") if network.dated else time) for time in (first, last)]
        for name, label, hint in zip(("since", "until"), ("From", "To"), hints, strict=True):
            shown = "" if (moment := rerun.choices[name]) is None else str(moment)
            explained = f"Only this period is scored. Earlier {edges} still count toward the degrees."
            choice(st.text_input, name, label, value=shown, placeholder=hint, max_chars=40, help=explained)
    choice(st.toggle, "first_contacts", "First contacts only", help=f"Only the first {edge} of each pair.")
    if not KINDS[network.kind].own_pools:
        choice(st.toggle, "no_loops", "No loops", help=f"Leave out the {edges} from {node} to itself.")
    counts = sorted({*_RUN_COUNTS, settings.runs})
    choice(st.select_slider, "runs", "Simulations", counts, help=RUNS.help)
    choice(st.number_input, "seed", "Seed", 0, _LARGEST_EXACT, value=min(settings.seed, _LARGEST_EXACT), help=SEED.help)
    _words(rerun.view.words)


def _words(chosen: str | None) -> None:
    labels = {"": "Automatic"} | {
        name: f"{nouns.replace(',', 's and ')}s".capitalize() for name, nouns in WORDS.items()
    }
    labels |= {chosen: chosen} if chosen and chosen not in labels else {}
    label = "Words for nodes and edges"
    choice(st.selectbox, "words", label, labels, value=chosen or "", accept_new_options=True, help=WORDS_HELP)
