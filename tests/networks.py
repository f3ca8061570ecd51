"""Networks and parameters that many tests use."""

import pandas as pd
from hypothesis import strategies as st

import pa_engine as pa

TEXTBOOK = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
FIVE = pa.Parameters(alpha=0.1, beta=0.6, gamma=0.1, xi=0.1, rho=0.1, delta_in=0.8, delta_out=3)
DUTCH = pa.Parameters(alpha=3.08e-3, beta=0.855, gamma=0.139, xi=4.76e-5, rho=3.06e-3, delta_in=0.547, delta_out=0.134)

edge_lists = st.integers(1, 12).flatmap(
    lambda top: st.lists(st.tuples(st.integers(0, top), st.integers(0, top)), min_size=1, max_size=120)
)


def network_of(pairs, times=None, **options):
    """The network of these (sender, recipient) pairs, in this order."""
    frame = pd.DataFrame(pairs, columns=["source", "target"])
    if times is None:
        return pa.Network.from_frame(frame, **{"order": "file", "kind": "directed"} | options)
    return pa.Network.from_frame(frame.assign(time=times), **{"ties": "kept", "kind": "directed"} | options)


def pairs_of(network):
    """The edges, by the nodes' names."""
    return list(zip(network.names(network.sources), network.names(network.targets), strict=True))


def awkward_networks():
    """Networks on which nothing may break."""
    textbook = pairs_of(pa.simulate(TEXTBOOK, 600, seed=0))
    return {
        "one edge": network_of([(1, 2)]),
        "ten edges": network_of(textbook[:10]),
        "only loops": network_of([(1, 1)] * 60),
        "no beta step": network_of([(i + 1, i // 2) for i in range(200)]),
        "only new pairs": network_of([(2 * i, 2 * i + 1) for i in range(200)]),
        "one sender": network_of([(0, i % 70 + 1) for i in range(300)]),
        "empty once reduced": network_of([(i // 50, i + 10) for i in range(200)]),
        "one edge once reduced": network_of([(9, 8), *((i // 50, i + 10) for i in range(200))]),
        "one instant": network_of(textbook, [pd.Timestamp("2020-01-01")] * 600),
        "no order": network_of(textbook, order="unknown"),
        "no order, more nodes than edges": network_of([(2 * i, 2 * i + 1) for i in range(20)], order="unknown"),
        "undirected": network_of([*textbook, *((b, a) for a, b in textbook)], order="unknown"),
        "coarse times": network_of(textbook, [2000 + i // 100 for i in range(600)], ties="shuffled"),
    }
