"""What a view asks about single nodes: the side, and the node that was searched for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.errors import InputError
from pa_engine.models.nodes.path import NodePath
from pa_engine.models.nodes.search import find_node, find_side, side_of_node
from pa_engine.network import Network, Side
from pa_engine.runtime.room import NoRoom
from pa_engine.words import named


def side_on_show(network: Network, view: View) -> Side:
    """The side whose nodes are shown: the view's if the network has it, and otherwise the verdict's."""
    return view.side if view.side is not None and view.side in network.sides else network.sides[0]


def or_reason[Result](compute: Callable[[], Result]) -> Result | str:
    """A result, or why the data does not allow it."""
    try:
        return compute()
    except NoRoom:  # that is about the server, and must not be kept in a report
        raise
    except InputError as error:
        return str(error)


def searched_node(analysis: Analysis, view: View) -> int | None:
    """The number in `analysis.network` of the node that the view names, by its real name or its pseudonym."""
    if view.node is None:
        return None
    side = side_on_show(analysis.network, view)
    found = (find_node(network, view.node, side) for network in (analysis.original, analysis.network))
    return next((node for node in found if node is not None), None)


def check_nodes_view(analysis: Analysis, view: View) -> None:
    """Raise `InputError` if the network lacks the view's side or its node."""
    find_side(analysis.network, view.side)
    if view.node is not None and searched_node(analysis, view) is None:
        name = "such name" if analysis.settings.hide_names else named(view.node)
        raise InputError(f"This network has no {name}. Check the spelling.")


def without_hidden_name(analysis: Analysis, view: View) -> View:
    """The view as results may state it: while names are hidden, with its node's pseudonym."""
    if view.node is None or not analysis.settings.hide_names:
        return view
    node = searched_node(analysis, view)
    return replace(view, node=None if node is None else analysis.network.names(np.array([node]))[0])


def path_of(analysis: Analysis, view: View) -> NodePath:
    """The path of the view's node in the network that is charted.

    Raises:
        InputError: If there is no such node, or it has no path there.
    """
    check_nodes_view(analysis, replace(view, side=None))
    network, node = analysis.network, searched_node(analysis, view)
    assert node is not None
    part, side = analysis.part(view.network), side_of_node(network, node, side_on_show(network, view))
    name = network.names(np.array([node]))[0]
    if (kept := find_node(part.network, name, side)) is None or side_of_node(part.network, kept, side) != side:
        raise InputError(f"The settings leave {named(name)} out of the {part.name} network.")
    return part.follow_node(name, side)
