"""Widgets that mirror a visit."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pa_engine.dashboard.events import Choose
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.messages import show_messages
from pa_engine.dashboard.patches import release
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.visit import Upload
from pa_engine.io.limits import MB

_ITS_CHOICE: Any = object()


def mirror(
    widget: Callable[..., Any],
    name: str,
    value: Any,
    changed: Callable[[Any], None],
    *args: Any,
    of: object = None,
    **options: Any,
) -> None:
    """Draw a widget that shows `value`, and hands any other to `changed` before the next run.

    Options given as a dict are shown by its values. `of` is what the value belongs to, such as a network's key.
    """
    labels = args[1] if len(args) > 1 and isinstance(args[1], dict) else None
    # The browser may still send the value that it last saw. Under a new key, that cannot pass for a choice.
    widgets, subject = st.session_state.setdefault("mirrors", {}), (of, labels)
    key, shown = widgets.get(name, (None, None))
    if shown != (value, subject):
        key = f"{name}-{secrets.token_hex(4)}"
    widgets[name] = (key, (value, subject))
    if labels is not None:
        args, options["format_func"] = (args[0], list(labels)), lambda option: labels.get(option, option)
    # The value is the widget's default too, since a widget that has just appeared reports its default.
    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = None if value is None else list(args[1]).index(value)
    else:
        options["default" if widget.__name__ in ("segmented_control", "pills", "multiselect") else "value"] = value

    def report() -> None:
        # Streamlit also calls back for widgets that no one touched.
        if widgets[name][0] == key and widgets[name][1][0] != (new := st.session_state[key]):
            widgets[name] = (key, (new, subject))
            changed(new)

    widget(*args, key=key, on_change=report, **options)


def chooser(name: str, convert: Callable[[Any], Any] = lambda value: value) -> Callable[[Any], None]:
    """A callback that makes a choice for the network on show, whichever is on show by the time that it is called."""
    session, key = current().session, current().opened.key
    return lambda value: session.send(Choose(key, {name: convert(value)}))


def choice(widget: Callable[..., Any], name: str, *args: Any, value: Any = _ITS_CHOICE, **options: Any) -> None:
    """Draw a widget for the choice called `name`, and any refusal. `value` is what to show where the choice is None."""
    rerun = current()
    shown = rerun.choices[name] if value is _ITS_CHOICE else value
    changed = chooser(name, lambda new: new.strip() or None if isinstance(new, str) else new)
    shown = list(shown) if isinstance(shown, tuple) else shown
    mirror(widget, name, shown, changed, *args, of=rerun.opened.key, **options)
    show_messages(name)


def drop_box(name: str, label: str, take: Callable[[Sequence[Upload]], None], **options: Any) -> None:
    """Draw an uploader that hands its files to `take` and is then empty again.

    Streamlit's own list of files is not the visit's: it is lost with the page, and reports a replacement as a removal.
    """
    keys = st.session_state.setdefault("drop_boxes", {})
    key = keys.setdefault(name, f"{name}-{secrets.token_hex(4)}")

    def dropped() -> None:
        if keys.get(name) == key and (given := st.session_state[key]):
            del keys[name]
            files = given if isinstance(given, list) else [given]
            take([Upload(file.name, file.getvalue()) for file in files])
            for file in files:
                release(file)

    options.setdefault("max_upload_size", max(host().limits.upload_bytes // MB, 1))
    with st.container(key=name):
        st.file_uploader(label, key=key, on_change=dropped, **options)
