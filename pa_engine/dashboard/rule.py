"""The Broadcasts page's controls: the rule, and the nodes that are kept or dropped by hand."""

import numpy as np
import streamlit as st

from pa_engine.dashboard.controls import choice, chooser, mirror
from pa_engine.dashboard.elements import literal
from pa_engine.dashboard.rerun import Rerun
from pa_engine.network import Network
from pa_engine.settings import SPAN

_SUGGESTIONS = 100


def show_rule(rerun: Rerun) -> None:
    """The rule's settings beside the threshold."""
    analysis, words = rerun.analysis, rerun.words
    nodes, edges, targets = map(literal, (words.node.many, words.edge.many, words["in"].role.many))
    left, right = st.columns(2, gap="large")
    with left:
        detectors = {"runs": "Long runs (the usual rule)", "fan-out": f"Many {targets} in a short time"}
        hint = "In a busy log other traffic breaks the runs. The second rule sees through that."
        choice(st.radio, "detector", f"Flag {nodes} for", detectors, help=hint)
        if analysis.settings.detector == "fan-out":
            unit = "minutes" if analysis.network.dated else f"tens of {edges}"
            choice(st.number_input, "span", f"A short time, in {unit}", SPAN.low, SPAN.high)
        choice(
            st.radio,
            "remove",
            "Remove",
            {"accounts": f"All their {edges} (the usual rule)", "bursts": "Only their bursts"},
        )
    accounts = analysis.broadcasts.accounts
    flagged = accounts.loc[accounts["flagged"], "node"].tolist()
    busiest = analysis.workspace.result(_busiest, analysis.network, _SUGGESTIONS + len(flagged))
    with right:
        _by_hand(rerun, "keep", f"Keep these {nodes}", "Or pick a flagged one", flagged)
        others = [name for name in busiest if name not in set(flagged)]
        _by_hand(rerun, "drop", f"Drop these {nodes} too", "Or pick a busy one", others)


def _by_hand(rerun: Rerun, name: str, label: str, invitation: str, suggestions: list[str]) -> None:
    """The field has no options but the names in it, because Enter would take the first that is merely alike."""
    picked = list(rerun.choices[name])
    typed, listed = st.columns([3, 2], gap="xsmall")
    with typed:
        options = {"accept_new_options": True, "select_all": False, "placeholder": "Type a name, and press Enter"}
        choice(st.multiselect, name, label, picked, **options)
    with listed:
        offered = [node for node in suggestions[:_SUGGESTIONS] if node not in picked]
        add = chooser(name, lambda node: [*picked, node])
        shown = {"placeholder": "Choose", "filter_mode": None, "disabled": not offered}
        mirror(st.selectbox, f"{name}-listed", None, add, invitation, offered, of=rerun.opened.key, **shown)


def _busiest(network: Network, count: int) -> list[str]:
    sent = network.degrees("out")
    senders = np.flatnonzero(sent)
    return network.names(senders[np.argsort(-sent[senders], kind="stable")[:count]])
