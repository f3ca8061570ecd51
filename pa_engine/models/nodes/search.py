"""Find a side, and a node by its exact name. In a two-mode network, a name can be that of a node in each mode."""

import numpy as np

from pa_engine.errors import InputError
from pa_engine.network import Network, Side
from pa_engine.network.kinds import KINDS


def find_side(network: Network, side: Side | None) -> Side:
    """This side, by default the one that the verdict is about. Raises `InputError` if the network has no such."""
    # An undirected network has one side, which does the work of both.
    if side is None or (side == "in" and "in" not in network.sides):
        return network.sides[0]
    if side not in network.sides:
        raise InputError(f'A {network.kind} network has no side "{side}". Choose {" or ".join(network.sides)}.')
    return side


def find_node(network: Network, name: str, side: Side) -> int | None:
    """The node of this name, or of this one of `distinct_names`. Of two with the name, the one that `side` chooses."""
    node = next((int(node) for node in network.numbers([name, name.strip()]) if node >= 0), None)
    if node is None or network.labels is None or side_of_node(network, node, side) == side:
        return node
    if network.names(np.array([node]))[0] not in (name, name.strip()):  # it was named with its mode
        return node
    return next((int(other) for other in np.flatnonzero(network.labels == network.labels[node]) if other != node), node)


def side_of_node(network: Network, node: int, side: Side) -> Side:
    """The side on which a node is chosen: its mode's in a two-mode network, and otherwise `side`."""
    if not KINDS[network.kind].own_pools:
        return side
    return "in" if (network.targets == node).any() else "out"
