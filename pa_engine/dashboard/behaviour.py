"""What the page does in the browser that Streamlit's widgets cannot: see `behaviour.js`."""

import secrets
from collections.abc import Callable, Mapping
from importlib.resources import files

import streamlit as st

from pa_engine.dashboard.events import Choose
from pa_engine.dashboard.rerun import Rerun

_SCRIPT = files(__package__).joinpath("behaviour.js").read_text(encoding="utf-8")
_A_DAY = 24 * 3600


def attach(rerun: Rerun, page: str) -> None:
    """Run the script for this page."""
    session, visit = rerun.session, rerun.visit

    def picked() -> None:
        if (pick := st.session_state["behaviour"].pick) is not None:
            session.send(Choose(visit.shown, {"story": f"{pick['network']}:{pick['row'] + 1}"}))

    # A refusal or a question in the sidebar must stay in sight.
    refused = any(message.refusal for message in visit.messages) or visit.unread is not None
    data = {"step": f"{page} {session.steps}", "refused": refused, "picking": page == "over_time"}
    _run("behaviour", _SCRIPT, data, on_pick_change=picked)
    _ask_again_after_a_restart()


def save_in_browser(name: str, content: str) -> None:
    """Have the browser save a text file, once."""
    script = """export default ({ data }) => {
      if (window.paSaved === data.occasion) return;
      window.paSaved = data.occasion;
      const href = URL.createObjectURL(new Blob([data.content], { type: "text/csv" }));
      Object.assign(document.createElement("a"), { href, download: data.name }).click();
    }"""
    _run("saving", script, {"name": name, "content": content, "occasion": secrets.token_hex(4)})


def _run(name: str, script: str, data: Mapping[str, object], **callbacks: Callable[[], None]) -> None:
    st.components.v2.component(name, js=script)(key=name, data=dict(data), **callbacks)  # type: ignore[arg-type]


@st.fragment(run_every=_A_DAY)
def _ask_again_after_a_restart() -> None:
    """A page with a timer asks for a run as soon as it is connected again. Any other goes on showing what the server
    has lost, and the new session ignores the first thing that the visitor does."""
