"""The longest run that chance would give an account: a very busy one makes runs without broadcasting.

Under the fitted model, a run that an account begins goes on at each step with the probability that the
account is chosen again. Summed over the runs that it began, that gives the expected number of its runs of
any length. The longest by chance is the longest that is still expected more often than the account's part
of a 2% allowance, shared out by edges sent. So in at most 2% of the model's networks does any account have
a longer run.
"""

import numpy as np

from pa_engine.checks.broadcasts.detectors import SIZE
from pa_engine.models import history_of
from pa_engine.models.linear.offset import fit_offsets
from pa_engine.models.linear.parameters import uniform_share
from pa_engine.network import Network
from pa_engine.runtime.kernels import Floats, Ints, Longs, kernel

_ALLOWANCE = 0.02


def chance_runs(network: Network, accounts: Longs, sent: Longs, delta: float | None = None) -> Longs:
    """The longest run by chance for each of `accounts`, which sent `sent` edges. `delta` is δ̂_out, if known."""
    if len(accounts) == 0:
        return np.zeros(0, np.int64)
    history = history_of(network)
    if delta is None:
        delta = float(fit_offsets(history.degrees["out"], history.nodes, np.array([0, network.edges]))[0][0, 0])
    # Scaled by 1 / (1 + δ), a weight is `node_weight` for the node and `1 - node_weight` for each of its edges.
    node_weight = 0.0 if np.isnan(delta) else uniform_share(delta, edges=1, nodes=1)
    choosing = history.choices("out", 0, network.edges) / max(network.edges - 1, 1)
    ranks = np.full(network.nodes, -1, np.int32)
    ranks[accounts] = np.arange(len(accounts))
    # `_sample` skips 1/16 of the runs so far after each one that it lists, so it lists at most this many.
    room = np.minimum(sent, 48 + 18 * np.log1p(sent / 16)).astype(np.int64)
    offsets = np.cumsum(room) - room
    states, stops = np.empty((int(room.sum()), 3)), offsets.copy()
    _sample(network.sources, history.degrees["out"], history.nodes, ranks, node_weight, states, stops)
    return _longest(states, offsets, stops, choosing, 1 - node_weight, _ALLOWANCE * sent / network.edges, sent)


def any_stands_out(network: Network, bursts: Longs) -> bool:
    """Whether one of the largest bursts is more than its sender's ordinary traffic.

    That takes three times the sender's share of the edges, both before the burst and outside it.
    """
    sent, before = network.degrees("out"), history_of(network).degrees["out"]
    for sender, first, last, _ in bursts[np.argsort(-bursts[:, SIZE], kind="stable")[:200]].tolist():
        edges, own = last + 1 - first, np.count_nonzero(network.sources[first : last + 1] == sender)
        outside = (sent[sender] - own + 1) / (network.edges - edges + 1)
        if own / edges > 3 * max(outside, (max(before[first], 0) + 1) / (first + 1)):
            return True
    return False


@kernel
def _sample(
    sources: Ints, degrees: Ints, nodes: Ints, ranks: Ints, node_weight: float, states: Floats, stops: Longs
) -> None:
    """List a sample of each account's runs: every early one, and then ever fewer, as the weights settle.

    A row of `states` is how many runs it stands for, and the account's and the total weight after its first edge.
    """
    begun, due = np.zeros(len(stops), np.int64), np.zeros(len(stops), np.int64)
    for edge in range(len(sources)):
        rank = ranks[sources[edge]]
        if rank < 0 or (edge > 0 and sources[edge - 1] == sources[edge]):
            continue
        if begun[rank] == due[rank]:
            due[rank] += 1 + begun[rank] // 16
            state = states[stops[rank]]
            state[0] = 0
            state[1] = (1 - node_weight) * (max(degrees[edge], 0) + 1) + node_weight
            state[2] = (1 - node_weight) * (edge + 1) + node_weight * nodes[min(edge + 1, len(nodes) - 1)]
            stops[rank] += 1
        states[stops[rank] - 1, 0] += 1
        begun[rank] += 1


@kernel
def _longest(
    states: Floats, offsets: Longs, stops: Longs, choosing: float, growth: float, allowed: Floats, sent: Longs
) -> Longs:
    longest = np.ones(len(offsets), np.int64)
    for rank in range(len(offsets)):
        while longest[rank] < sent[rank]:
            expected, gained = 0.0, growth * (longest[rank] - 1)
            for state in states[offsets[rank] : stops[rank]]:
                if state[0] > 1e-30:
                    state[0] *= choosing * (state[1] + gained) / (state[2] + gained)
                    expected += state[0]
            if expected < allowed[rank]:
                break
            longest[rank] += 1
    return longest
