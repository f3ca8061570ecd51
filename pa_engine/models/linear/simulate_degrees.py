"""Simulate the final degrees alone, exactly, in time proportional to the number of nodes.

Given the scenarios, each side is a Pólya urn. Going from the last node to the first, each takes a
beta-binomial part of the later choices that no later node took.
"""

import math

import numpy as np
from numpy.random import Generator

from pa_engine.models.history import Degrees
from pa_engine.models.linear.parameters import BETA, CHOOSES, NEW_NODES, XI, Parameters
from pa_engine.models.linear.simulate_edges import draw_ends, draw_scenarios
from pa_engine.network import SIDES, Side, count_ends
from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, Mask, kernel

FIRST_EDGE: Degrees = {"in": np.array([0, 1]), "out": np.array([1, 0])}

# With more new nodes a step than this, drawing the edges is quicker.
_CROWDED = 0.07

_Arrivals = tuple[Ints, Bytes]  # the edges that add a node, and their scenarios


def simulate_degrees(
    parameters: Parameters, edges: int, random: Generator, start: Degrees = FIRST_EDGE
) -> dict[Side, Ints]:
    """Every node's degrees once the network has `edges` edges, by whichever exact method is quicker."""
    method = degrees_by_edges if parameters.nodes_per_edge > _CROWDED else degrees_by_nodes
    return method(parameters, edges, random, start)


def degrees_by_edges(
    parameters: Parameters, edges: int, random: Generator, start: Degrees = FIRST_EDGE
) -> dict[Side, Ints]:
    """Draw every edge, and count each node's."""
    first = int(start["in"].sum())
    scenarios, ends = np.empty(edges - first, np.uint8), np.empty(edges, np.int32)
    draw_scenarios(parameters, random, scenarios)
    degrees = {}
    for side in SIDES:
        ends[:first] = np.repeat(np.arange(len(start[side]), dtype=np.int32), start[side])
        nodes = draw_ends(scenarios, side, parameters.delta(side), random, ends, len(start[side]))
        degrees[side] = count_ends(ends, nodes)
    return degrees


def degrees_by_nodes(
    parameters: Parameters, edges: int, random: Generator, start: Degrees = FIRST_EDGE
) -> dict[Side, Ints]:
    """Draw only the steps that add a node, then each node's final degree."""
    first = int(start["in"].sum())
    others = parameters.probabilities
    others[BETA] = 0
    arriving = min(float(others.sum()), 1.0)
    # There are more arrivals than this with a probability below 1e-20.
    expected = arriving * (edges - first)
    room = min(edges - first, int(expected + 10 * math.sqrt(expected) + 40)) if arriving else 0
    places, scenarios = np.empty(room, np.int32), np.empty(room, np.uint8)
    if room:
        mean_gap = -1 / math.log1p(-arriving) if arriving < 1 else 0.0
        limits = np.cumsum(others)
        gaps, uniforms = random.standard_exponential(room), random.random(room)
        room = _arrivals(gaps, mean_gap, uniforms, limits / limits[-1], first, edges, (places, scenarios))
    arrivals = (places[:room], scenarios[:room])
    return {
        side: _final_degrees(arrivals, CHOOSES[side], side == "in", parameters.delta(side), start[side], edges, random)
        for side in SIDES
    }


@kernel
def _arrivals(
    gaps: Floats, mean_gap: float, uniforms: Floats, limits: Floats, edge: int, edges: int, arrivals: _Arrivals
) -> int:
    """Fill in the edges that add a node, with geometric gaps between them. Returns how many there are."""
    places, scenarios = arrivals
    for i in range(len(places)):
        edge += int(min(gaps[i] * mean_gap, edges))
        if edge >= edges:
            return i
        u = uniforms[i]
        places[i], scenarios[i] = edge, 2 * int(u >= limits[0]) + int(u >= limits[2]) + int(u >= limits[3])
        edge += 1
    return len(places)


@kernel
def _final_degrees(
    arrivals: _Arrivals, chooses: Mask, recipient: bool, delta: float, start: Longs, edges: int, random: Generator
) -> Ints:
    """One side's final degrees, given the arrivals."""
    (places, scenarios), nodes = arrivals, len(start)
    for scenario in scenarios:
        nodes += NEW_NODES[scenario]
    # Each node's degree on arrival, the degrees of all earlier nodes then, and the choices made by then.
    degrees, earlier, made = np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.zeros(nodes, np.int32)
    total = 0
    for node in range(len(start)):
        degrees[node], earlier[node] = start[node], total
        total += start[node]
    node, unchosen = len(start), total
    for i in range(len(places)):
        edge, scenario = places[i], scenarios[i]
        gained = int(not chooses[scenario])
        unchosen += gained
        if scenario == XI:  # the sender arrives first
            degrees[node], earlier[node], made[node] = not recipient, edge, edge + 1 - unchosen
            node, gained = node + 1, int(recipient)
        degrees[node], earlier[node], made[node] = gained, edge + 1 - gained, edge + 1 - unchosen
        node += 1
    left = edges - unchosen
    for node in range(nodes - 1, 0, -1):
        choices = left - made[node]
        if math.isinf(delta):
            taken = random.binomial(choices, 1 / (node + 1))
        else:
            taken = _beta_binomial(choices, degrees[node] + delta, earlier[node] + delta * node, random)
        degrees[node] += taken
        left -= taken
    degrees[0] += left
    return degrees


@kernel
def _beta_binomial(trials: int, a: float, b: float, random: Generator) -> int:
    if trials == 0 or a == 0 or b == 0:
        return trials if a > 0 else 0
    if b > 200 * (a + 1) and trials * a < 30 * b:
        u = random.random()
        if u * b > trials * a:  # P(at least one) is at most the mean
            return 0
        # log Γ(x + a) - log Γ(x) = a·log z - a(a² - 1) / 24z² + O(a⁵/z⁴), with z = x + (a - 1)/2.
        near, far = 1 / (b + (a - 1) / 2), 1 / (b + trials + (a - 1) / 2)
        mass = math.exp(a * (math.log(far / near) - (a * a - 1) / 24 * (near * near - far * far)))
        u, taken = 1 - u - mass, 0
        while u > 0 and mass > 1e-18:
            mass *= (trials - taken) * (a + taken) / ((taken + 1) * (b + trials - taken - 1))
            u -= mass
            taken += 1
        if u <= 0:
            return taken
    return int(random.binomial(trials, random.beta(a, b)))
