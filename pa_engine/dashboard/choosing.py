"""Make choices for one network, as far as they suit it."""

from dataclasses import replace

import numpy as np

from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.nodes import side_on_show
from pa_engine.analysis.stretch import pinned
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.visit import Opened, Values
from pa_engine.errors import InputError
from pa_engine.models.nodes.search import find_node
from pa_engine.network import Network, Side
from pa_engine.network.pseudonyms import names_behind
from pa_engine.words import named

_OTHER_LIST = {"keep": "drop", "drop": "keep"}


def values_of(choices: Configuration) -> dict[str, object]:
    """All the choices that a network has of its own, apart from how it is read."""
    return {
        name: value for name, value in (vars(choices.settings) | vars(choices.view)).items() if name != "hide_names"
    }


def chosen(opened: Opened, values: Values, hidden: bool) -> Opened:
    """The network with these choices made. A node that is kept is no longer dropped, and the reverse.

    Raises:
        InputError: If they do not suit it, or are past the host's limits.
    """
    network, values = opened.dataset.network, dict(values)
    for name in _OTHER_LIST.keys() & values.keys():
        values[name] = [_real_name(network, str(text), hidden) for text in values[name]]
        other = _OTHER_LIST[name]
        values.setdefault(other, [node for node in opened.choices[other] if node not in values[name]])
    if set(values.get("keep", ())) & set(values.get("drop", ())):
        raise InputError("A name cannot be both kept and dropped.")
    choices = opened.choices.changed(**values)
    if "node" in values and (text := choices.view.node) is not None:
        choices = choices.changed(node=_searched(network, text, side_on_show(network, choices.view), hidden))
    host().check(choices, network)
    analysis = opened.analysis(choices)
    return replace(opened, choices=choices.changed(story=pinned(analysis, choices.view)))


def chosen_where_possible(opened: Opened, values: Values, hidden: bool) -> tuple[Opened, list[str]]:
    """The network with each of these choices that suits it, and a sentence on each of the others."""
    try:
        return chosen(opened, values, hidden), []
    except InputError:
        refusals = []
    # From the defaults, since an old choice may be in the way of a new one. A window's number comes last.
    opened = chosen(opened, {name: DEFAULTS[name] for name in values}, hidden)
    for name in sorted(values, key="story".__eq__):
        for item in values[name] if name in _OTHER_LIST else [values[name]]:
            try:
                opened = chosen(opened, {name: [*opened.choices[name], item] if name in _OTHER_LIST else item}, hidden)
            except InputError as error:
                refusals.append(f"{error} That setting was not applied.")
    return opened, list(dict.fromkeys(refusals))


def _searched(network: Network, text: str, side: Side, hidden: bool) -> str:
    """The name of the node that was searched for, such that no other node has it."""
    node = find_node(network, _real_name(network, text, hidden), side)
    return network.distinct_names(np.array([node]))[0]


def _real_name(network: Network, text: str, hidden: bool) -> str:
    """The name in the file of the node that goes by `text`: its name or, while names are hidden, its pseudonym."""
    for name in (text, text.strip()):
        if network.numbers([name])[0] >= 0:
            return name
    if hidden and (behind := names_behind(network, (text.strip(),))):
        return behind[0]
    raise InputError(f"This network has no {'such name' if hidden else named(text)}. Check the spelling.")
