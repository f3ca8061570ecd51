"""The sidebar that every page shares: the data, the two sliders, and the finer settings."""

import numpy as np
import streamlit as st

from pa_engine.analysis.datasets import public_titles
from pa_engine.dashboard import share
from pa_engine.dashboard.controls import choice, mirror
from pa_engine.dashboard.hosting import host, window_sizes
from pa_engine.dashboard.rerun import Rerun
from pa_engine.dashboard.visit import OWN, Visit
from pa_engine.io.limits import MB
from pa_engine.settings import RUNS, SEED, THRESHOLD, WINDOW

_SLIDER_THRESHOLD = 200
_RUN_COUNTS = (0, 20, 39, 99, 199, 499, 999)
_LARGEST_EXACT = 2**53 - 1  # a browser's numbers


def show(rerun: Rerun) -> None:
    """Draw the sidebar."""
    _data(rerun)
    analysis, settings = rerun.analysis, rerun.analysis.settings
    no_runs = analysis.reduced is None
    highest = max(_SLIDER_THRESHOLD, settings.threshold)
    choice(st.slider, "threshold", "Broadcast threshold", THRESHOLD.low, highest, help=THRESHOLD.help, disabled=no_runs)
    window = analysis.full.window
    choice(
        st.select_slider,
        "window",
        "Window size",
        sorted({*window_sizes(analysis.network.edges), window}),
        value=window,
        format_func="{:,}".format,
        help=WINDOW.help,
        disabled=not analysis.full.has_history,
    )
    choice(
        st.segmented_control,
        "network",
        "Network in the charts",
        ["full", "reduced"],
        value=rerun.part.name,
        format_func=str.capitalize,
        required=True,
        width="stretch",
        disabled=no_runs,
        help="The reduced network lacks the messages that broadcasters sent.",
    )
    choice(
        st.toggle, "hide_names", "Hide names", help="Call the accounts node-1, node-2, … in every page and download."
    )
    if (more := st.expander("More settings", key="more", on_change="rerun")).open:
        with more:
            _finer_settings(rerun)
    share.show(rerun)


def _data(rerun: Rerun) -> None:
    visit, source, titles = rerun.visit, rerun.source, public_titles()
    if visit.own is not None:
        titles = {OWN: visit.own.title} | titles
    mirror(
        st.selectbox,
        "data",
        source.name if source.public else OWN,
        visit.open,
        "Network",
        titles,
        version=titles.get(OWN),
    )
    st.file_uploader(
        "Or upload an edge list",
        key="upload",
        on_change=_uploaded,
        args=(visit,),
        max_upload_size=max(host().limits.upload_bytes // MB, 1),
        help="A row for each message: sender, recipient and time. The Data page has a sample.",
    )
    st.caption(
        "Your file stays on this computer."
        if host().local
        else "Your file goes to the host of this page. It is held in memory, for you alone, until you leave."
    )


def _uploaded(visit: Visit) -> None:
    if (file := st.session_state["upload"]) is None:
        visit.forget_file()
    else:
        visit.bring(file)


def _finer_settings(rerun: Rerun) -> None:
    network, settings = rerun.analysis.network, rerun.analysis.settings
    if network.order != "unknown" and network.edges:
        first, last = network.times_at(np.array([0, network.edges - 1]))
        hints = [str(time.astype("datetime64[D]") if network.dated else time) for time in (first, last)]
        for name, label, hint in zip(("since", "until"), ("From", "To"), hints, strict=True):
            shown = "" if (moment := rerun.visit.choices[name]) is None else str(moment)
            explained = "Only this period is scored. Earlier messages still count toward the degrees."
            choice(st.text_input, name, label, value=shown, placeholder=hint, max_chars=40, help=explained)
    choice(
        st.toggle, "first_contacts", "First contacts only", help="Only the first message from one account to another."
    )
    choice(st.toggle, "no_loops", "No loops", help="Leave out the messages from an account to itself.")
    counts = sorted({*_RUN_COUNTS, settings.runs})
    choice(st.select_slider, "runs", "Simulations", counts, help=RUNS.help)
    choice(st.number_input, "seed", "Seed", 0, _LARGEST_EXACT, value=min(settings.seed, _LARGEST_EXACT), help=SEED.help)
