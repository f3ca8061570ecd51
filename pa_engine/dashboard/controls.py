"""Widgets that mirror a visitor's choices."""

from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

from pa_engine.dashboard.rerun import Rerun, current_visit
from pa_engine.settings import SPAN

_ITS_CHOICE: Any = object()
_RENAMES = count(1)


def mirror(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    changed: Callable[[Any], None],
    *args: Any,
    version: object = None,
    **options: Any,
) -> None:
    """Draw a widget that shows `value`, and hands a new one to `changed` before the next run.

    Options given as a dict are shown by its values.
    `version` must change with the labels of its options, or the browser goes on showing the old ones.
    """
    name, widgets = key, st.session_state.setdefault("mirrors", {})
    key, shown = widgets.get(name, (name, (value, version)))
    if shown != (value, version):
        # The browser may still send the value that it last saw. Under a new key, that cannot pass for a choice.
        key = f"{name}-{next(_RENAMES)}"
    widgets[name] = (key, (value, version))
    if len(args) > 1 and isinstance(labels := args[1], dict):
        args, options["format_func"] = (args[0], list(labels)), lambda option: labels.get(option, option)
    # The value is the widget's default too, since a widget that has just appeared reports its default.
    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = None if value is None else list(args[1]).index(value)
    else:
        options["default" if widget.__name__ in ("segmented_control", "pills", "multiselect") else "value"] = value

    def report() -> None:
        if widgets[name][0] == key:
            widgets[name] = (key, (st.session_state[key], version))
            changed(st.session_state[key])

    widget(*args, key=key, on_change=report, **options)


def choice(widget: Callable[..., Any], name: str, *args: Any, value: Any = _ITS_CHOICE, **options: Any) -> None:
    """Draw a widget for the choice called `name`. `value` is what to show where the choice is None."""
    visit = current_visit()
    shown = visit.choices[name] if value is _ITS_CHOICE else value

    def changed(new: Any) -> None:
        visit.choose(**{name: new.strip() or None if isinstance(new, str) else new})

    mirror(widget, name, list(shown) if isinstance(shown, tuple) else shown, changed, *args, **options)


def overlay_controls() -> None:
    """How to draw the degrees."""
    styles = {"binned": "Binned", "raw": "Raw", "tail": "Tail"}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        choice(st.segmented_control, "overlay", "Degree chart", styles, required=True, label_visibility="collapsed")
        choice(st.toggle, "limit_law", "Limit law")


def detector_controls(rerun: Rerun) -> None:
    """The rule's settings beside the threshold, for the Broadcasts page."""
    settings, listed = rerun.analysis.settings, rerun.analysis.broadcasts.accounts["node"].head(500).tolist()
    left, right = st.columns(2, gap="large")
    with left:
        detectors = {"runs": "Long runs (the paper's rule)", "fan-out": "Many recipients in a short time"}
        hint = "In a busy log other traffic breaks the runs. The second rule sees through that."
        choice(st.radio, "detector", "Flag accounts for", detectors, help=hint)
        if settings.detector == "fan-out":
            unit = "minutes" if rerun.analysis.network.dated else "tens of messages"
            choice(st.number_input, "span", f"A short time, in {unit}", SPAN.low, SPAN.high)
        extents = {"accounts": "All that they sent (the paper's rule)", "bursts": "Only their bursts"}
        choice(st.radio, "remove", "Remove", extents)
    with right:
        for name, label in (("keep", "Keep these accounts"), ("drop", "Drop these accounts too")):
            options = list(dict.fromkeys([*listed, *getattr(settings, name)]))
            choice(st.multiselect, name, label, options, accept_new_options=True, placeholder="Choose or type a name")
