"""Simulate the directed model edge by edge."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pa_engine.models.linear.parameters import CHOOSES, NEW_NODES, XI, Parameters, uniform_share
from pa_engine.network import SIDES, Network, Side
from pa_engine.runtime.kernels import Bytes, Floats, Ints, Mask, kernel
from pa_engine.runtime.processor import look_ahead
from pa_engine.runtime.workers import for_each_side
from pa_engine.settings import EDGES, SEED

# Steps come in blocks that fit the processor's cache, each with a key of its own from the caller's generator.
_BLOCK = 1 << 15
_Keys = NDArray[np.uint64]


def generator(seed: int | None, *stream: int) -> np.random.Generator:
    """One of a seed's independent streams of random numbers. None takes a fresh seed."""
    entropy = None if seed is None else SEED.check(seed)
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(entropy, spawn_key=stream)))


def simulate(parameters: Parameters, edges: int, seed: int | None = None) -> Network:
    """Grow a directed network of `edges` edges from the edge 0 → 1."""
    return simulate_stretches([(parameters, edges)], seed)


def simulate_stretches(stretches: Sequence[tuple[Parameters, int]], seed: int | None = None) -> Network:
    """Grow one directed network from the edge 0 → 1 through stretches, each with its parameters and edges."""
    total = EDGES.check(sum(EDGES.check(edges) for _, edges in stretches))
    stops = np.cumsum([edges for _, edges in stretches]).tolist()
    parts = [(p, slice(a, b)) for (p, _), a, b in zip(stretches, [1, *stops], stops, strict=False)]
    scenarios, random = np.full(total, XI, np.uint8), generator(seed, 2)
    for parameters, part in parts:
        draw_scenarios(parameters, random, scenarios[part])

    def draw_side(side: Side) -> Ints:
        ends, nodes, stream = np.empty(total, np.int32), 2, generator(seed, SIDES.index(side))
        ends[0] = side == "in"
        for parameters, part in parts:
            nodes = draw_ends(scenarios[part], side, parameters.delta(side), stream, ends[: part.stop], nodes)
        return ends

    ends = for_each_side(draw_side, SIDES, total)
    return Network(ends["out"], ends["in"])


def draw_scenarios(parameters: Parameters, random: np.random.Generator, scenarios: Bytes) -> None:
    """Fill `scenarios` with independent draws."""
    limits = np.cumsum(parameters.probabilities)
    limits /= limits[-1]
    _pick(_block_keys(random, len(scenarios)), limits, scenarios)


def draw_ends(scenarios: Bytes, side: Side, delta: float, random: np.random.Generator, ends: Ints, nodes: int) -> int:
    """Fill the last `len(scenarios)` of one side's `ends`, after the earlier ones among `nodes` nodes.

    Given the scenarios the two sides are independent. Returns the number of nodes afterwards.
    """
    node_weight, keys = uniform_share(delta, edges=1, nodes=1), _block_keys(random, len(scenarios))
    return _draw_blocks(scenarios, CHOOSES[side], side == "in", node_weight, keys, ends, nodes)


def _block_keys(random: np.random.Generator, steps: int) -> _Keys:
    """All at once. On a busy server, each return to Python would wait its turn for the interpreter."""
    return random.bit_generator.random_raw(-(-steps // _BLOCK))


def stream_key(random: np.random.Generator) -> np.uint64:
    """Where a new stream of `uniform` starts."""
    return np.uint64(random.bit_generator.random_raw())


@kernel
def uniform(key: np.uint64, place: int) -> float:
    """Number `place` of the SplitMix64 stream (Steele, Lea and Flood, 2014) that starts at `key`, in [0, 1).

    It needs no earlier number, so a block's loop draws eight at a time. Numpy's calls would take half of a run.
    """
    bits = key + np.uint64(place + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@kernel
def _pick(keys: _Keys, limits: Floats, scenarios: Bytes) -> None:
    a, b, c, d = limits[0], limits[1], limits[2], limits[3]
    for number, key in enumerate(keys):
        block = scenarios[number * _BLOCK : (number + 1) * _BLOCK]
        for i in range(len(block)):
            u = uniform(key, i)
            block[i] = int(u >= a) + int(u >= b) + int(u >= c) + int(u >= d)


@kernel
def _draw_blocks(
    scenarios: Bytes, chooses: Mask, recipient: bool, node_weight: float, keys: _Keys, ends: Ints, nodes: int
) -> int:
    for number, key in enumerate(keys):
        start = number * _BLOCK
        block, first = scenarios[start : start + _BLOCK], len(ends) - len(scenarios) + start
        nodes = _draw_block(block, chooses, recipient, node_weight, key, ends, first, nodes)
    return nodes


@kernel
def _draw_block(
    scenarios: Bytes,
    chooses: Mask,
    recipient: bool,
    node_weight: float,
    key: np.uint64,
    ends: Ints,
    first: int,
    nodes: int,
) -> int:
    """Choose in proportion to `degree + δ`: draw a node, or an earlier edge and copy its end.

    Each node has the weight `node_weight = δ / (1 + δ)`, and each edge `1 - node_weight`.

    All positions are drawn before any is copied, so that the reads from far memory overlap.
    """
    size = len(scenarios)
    counts, choosing, copies = np.empty(size, np.int32), np.empty(size, np.bool_), np.empty(size, np.uint32)
    for i in range(size):
        counts[i], choosing[i] = nodes, chooses[scenarios[i]]
        nodes += NEW_NODES[scenarios[i]]
    copying = 1 - node_weight
    per_edge, per_node = 1 / copying if copying > 0 else 0.0, 1 / node_weight if node_weight > 1e-300 else 0.0
    block = ends[first : first + size]
    for i in range(size):
        edge, count = float(first + i), float(counts[i])
        point = uniform(key, i) * (copying * edge + node_weight * count)
        beyond = point - copying * edge
        node = min(max(beyond, 0.0) * per_node, count - 1)
        block[i] = np.int32(node) if choosing[i] else counts[i] + (recipient & (scenarios[i] == XI))
        copies[i] = np.int32(min(point * per_edge, edge - 1) if choosing[i] & (beyond < 0) else edge)
    for i in range(size):
        look_ahead(ends, copies, i)
        block[i] = ends[copies[i]]
    return nodes
