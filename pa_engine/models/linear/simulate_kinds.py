"""Grow a network of any kind from its model's parameters."""

import math

import numpy as np
import pandas as pd
from numpy.random import Generator

from pa_engine.errors import InputError
from pa_engine.models.linear import simulate_edges
from pa_engine.models.linear.kind_parameters import (
    AnyParameters,
    CitationParameters,
    TwoModeParameters,
    UndirectedParameters,
)
from pa_engine.models.linear.parameters import ALPHA, BETA, GAMMA, XI, Parameters
from pa_engine.models.linear.simulate_choices import DRAWN, NEVER, AgeSteps, Attachment, Schedule, draw_choices
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.network import Network, Side
from pa_engine.network.numbering import number_by_appearance
from pa_engine.runtime.kernels import Floats, Ints, Longs
from pa_engine.settings import EDGES

FREE_PAIRS_AFTER = 8
"""Old nodes join each other only once there are this many for each edge a node, so that most pairs stay free."""

_STREAM = 6
# Appeal falls in steps, and stops falling at a billionth.
_STEPS_PER_HALF_LIFE, _HALF_LIVES = 8, 30


def simulate(parameters: AnyParameters, edges: int, seed: int | None = None) -> Network:
    """Grow a network of `edges` edges, of the kind that `parameters` describe.

    Raises:
        InputError: If `edges` is not a positive whole number.
    """
    edges, random = EDGES.check(edges), generator(seed, _STREAM)
    match parameters:
        case Parameters():
            return simulate_edges.simulate(parameters, edges, seed)
        case CitationParameters():
            return _citations(parameters, edges, random)
        case UndirectedParameters():
            return _undirected(parameters, edges, random)
        case TwoModeParameters():
            return _two_mode(parameters, edges, random)
    raise InputError(f"simulate needs a model's parameters, such as Parameters(...), but got {parameters!r}.")


def draw_citations(
    born: Floats, counts: Longs, degrees: Longs, rule: Attachment, repeats: bool, random: Generator
) -> Ints:
    """The papers that each paper cites in turn: `counts` of those before it, which start with `degrees` citations.

    `born` never falls. Without `repeats`, no paper may cite more papers than there are before it.
    """
    papers, given = np.arange(len(born), dtype=np.int32), int(np.sum(degrees))
    citing = np.repeat(papers, counts)
    # The citations to start with are loops, which take no pair away.
    earlier = np.repeat(papers, degrees)
    sources, targets = np.concatenate([earlier, citing]), np.concatenate([earlier, np.full_like(citing, DRAWN)])
    times, joins = np.concatenate([np.full(given, born[0]), born[citing]]), given + np.cumsum(counts)
    schedule = Schedule(sources, targets, {"in": joins.astype(np.int32)}, repeats, times, born)
    return draw_choices(schedule, {"in": rule}, random)[1][given:]


def halving(half_life: float) -> AgeSteps:
    """Appeal that halves in each `half_life`."""
    steps = np.arange(_STEPS_PER_HALF_LIFE * _HALF_LIVES + 1) / _STEPS_PER_HALF_LIFE
    return AgeSteps(np.append(steps[1:] * half_life, math.inf), 0.5**steps)


def _citations(parameters: CitationParameters, edges: int, random: Generator) -> Network:
    """The first paper cites none, and a paper's time is its number."""
    mean = parameters.references
    expected = edges / mean
    lengths = np.zeros(0, np.int64)
    while lengths.sum() < edges:
        count = int(expected + mean) + 2
        more = random.geometric(1 / mean, count) if parameters.varied else np.full(count, int(mean))
        lengths = np.minimum(np.concatenate([lengths, more]), np.arange(len(lengths) + count))
    lengths = _cut(lengths, edges)
    ageing = None if parameters.half_life is None else halving(parameters.half_life)
    born, rule = np.arange(len(lengths), dtype=np.float64), Attachment(parameters.delta_in, 0, ageing)
    citing = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    cited = draw_citations(born, lengths, np.zeros_like(lengths), rule, False, random)
    sources, targets, papers = number_by_appearance(citing, cited, len(lengths))
    labels, times = pd.Index(papers.astype(np.int64)), citing.astype(np.int64)
    return Network(sources, targets, labels, times, "time", kind="citation", by_moments=True)


def _undirected(parameters: UndirectedParameters, edges: int, random: Generator) -> Network:
    """It starts as a complete graph whose nodes have `edges_per_node` edges. Each later step has a time of its own."""
    brought, old = parameters.edges_per_node, parameters.between_old
    arriving = np.ones(edges + 1, np.bool_)
    crowded = math.ceil(FREE_PAIRS_AFTER * brought / (1 - old))
    arriving[crowded:] = random.random(len(arriving[crowded:])) >= old * brought / (1 - old + old * brought)
    lengths = _cut(np.where(arriving, np.minimum(np.arange(edges + 1), brought), 1), edges)
    arriving, stops = arriving[: len(lengths)], np.cumsum(lengths).astype(np.int32)
    sources = np.repeat(np.where(arriving, np.cumsum(arriving) - 1, DRAWN).astype(np.int32), lengths)
    targets, steps = np.full(edges, DRAWN, np.int32), np.repeat(np.arange(len(lengths)), lengths)
    founding = np.flatnonzero(steps <= brought)
    targets[founding] = founding - stops[steps[founding] - 1]
    schedule = Schedule(sources, targets, {"all": stops[arriving]}, repeats=False)
    ends = draw_choices(schedule, {"all": Attachment(parameters.delta, brought)}, random)
    sources, targets, _ = number_by_appearance(*ends, schedule.nodes)
    return Network(sources, targets, None, np.maximum(steps - brought, 0), "time", kind="undirected", by_moments=True)


def _two_mode(parameters: TwoModeParameters, edges: int, random: Generator) -> Network:
    """It starts from one edge, and each edge has a time of its own."""
    shares = [parameters.alpha, parameters.beta, parameters.gamma, parameters.xi]
    scenarios = np.append(XI, random.choice(len(shares), edges - 1, p=shares))
    if not parameters.repeats:
        scenarios = _with_free_pairs(scenarios)
    new = np.column_stack([np.isin(scenarios, (ALPHA, XI)), np.isin(scenarios, (GAMMA, XI))])
    ends = np.where(new, np.cumsum(new).reshape(new.shape) - 1, DRAWN).astype(np.int32)
    arrival, end = np.nonzero(new)
    sides: dict[Side, int] = {"in": 1, "out": 0}
    joins = {side: np.where(end == column, arrival + 1, NEVER).astype(np.int32) for side, column in sides.items()}
    rules = {side: Attachment(getattr(parameters, f"delta_{side}"), 1) for side in sides}
    sources, targets = draw_choices(Schedule(ends[:, 0], ends[:, 1], joins, parameters.repeats), rules, random)
    return Network(sources, targets, None, np.arange(edges), "time", kind="two-mode", by_moments=True)


def _with_free_pairs(scenarios: Longs) -> Longs:
    """The same scenarios, with new pairs of nodes for as long as existing ones could be short of free pairs."""
    sources, targets = (np.cumsum(np.isin(scenarios, (new, XI))) for new in (ALPHA, GAMMA))
    crowded = np.flatnonzero((scenarios == BETA) & (2 * np.arange(len(scenarios)) >= sources * targets))
    if len(crowded):
        # r new pairs leave room for r² edges.
        steps = np.flatnonzero(scenarios == BETA)
        scenarios[steps[: math.ceil(math.sqrt(2 * crowded[-1])) + 1]] = XI
    return scenarios


def _cut(lengths: Longs, edges: int) -> Longs:
    """The first `lengths`, with the last one shortened so that they sum to `edges`."""
    stops = np.cumsum(lengths)
    return np.diff(np.minimum(stops[: np.searchsorted(stops, edges) + 1], edges), prepend=0)
