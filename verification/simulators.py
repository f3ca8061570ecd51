"""Simulators that share no code with the product: NetworkX's, igraph's, and slow ones written from the definitions.

Each returns rows of source, target and step. The edges of one step were made together.
"""

import random

import igraph
import networkx
import numba
import numpy as np
import pandas as pd


def networkx_barabasi_albert(edges, seed, *, brought):
    graph = networkx.barabasi_albert_graph(edges // brought, brought, seed=seed)
    return _dated_by_later_end(np.array(graph.edges))


def igraph_price(edges, seed, *, references, delta):
    igraph.set_random_number_generator(random.Random(seed))
    graph = igraph.Graph.Barabasi(edges // references, references, directed=True, zero_appeal=delta)
    return _dated_by_later_end(np.array(graph.get_edgelist()))


def _dated_by_later_end(ends):
    return np.column_stack([ends, ends.max(axis=1)])


def citations(edges, seed, *, delta, references, appeal=np.ones_like):
    """Lists of 1 + Poisson length. `appeal` takes ages as shares of the history. At first 200 papers cite one each."""
    generator, papers = np.random.default_rng(seed), edges // references
    lengths = 1 + generator.poisson(references - 1, papers)
    return _cite(lengths, 200 if delta == 0 else 2, float(delta), appeal(np.arange(papers + 1) / papers), generator)


@numba.njit(cache=True)
def _cite(lengths, founders, delta, appeal, generator):
    rows, cited = [(paper, (paper + 1) % founders, 0) for paper in range(founders)], np.zeros(len(lengths))
    cited[:founders] = 1
    for paper in range(founders, len(lengths)):
        weights = (cited[:paper] + delta) * appeal[paper:0:-1]
        for _ in range(min(lengths[paper], paper)):
            chosen = _pick(weights, generator)
            weights[chosen] = 0
            cited[chosen] += 1
            rows.append((paper, chosen, paper - founders + 1))
    return np.array(rows)


def undirected(edges, seed, *, delta, brought, old_steps=0.0):
    """It starts from a ring of 20 nodes with `brought` edges each, an even number. `old_steps` join two old nodes."""
    return _befriend(edges, float(delta), brought, old_steps, np.random.default_rng(seed))


@numba.njit(cache=True)
def _befriend(edges, delta, brought, old_steps, generator):
    nodes, step = 20, 0
    rows = [(node, (node + reach + 1) % nodes, 0) for node in range(nodes) for reach in range(brought // 2)]
    pairs, weights = {(0, 1)}, np.full(edges + nodes, brought + delta)
    for a, b, _ in rows:
        pairs.add((min(a, b), max(a, b)))
    while len(rows) < edges:
        step, first, arrives = step + 1, len(rows), generator.random() >= old_steps
        while len(rows) < first + (brought if arrives else 1):
            a, b = nodes if arrives else _pick(weights[:nodes], generator), _pick(weights[:nodes], generator)
            if a != b and (min(a, b), max(a, b)) not in pairs:
                pairs.add((min(a, b), max(a, b)))
                rows.append((a, b, step))
        for a, b, _ in rows[first:]:
            weights[a] += not arrives
            weights[b] += 1
        nodes += arrives
    return np.array(rows)


def two_mode(edges, seed, *, delta_in, delta_out, repeats):
    """Users and items, each numbered from 0. A tenth of the edges bring a user, and as many bring an item."""
    return _rate(edges, float(delta_in), float(delta_out), repeats, np.random.default_rng(seed))


@numba.njit(cache=True)
def _rate(edges, delta_in, delta_out, repeats, generator):
    users = items = 20
    rows, pairs = [(node, node, node) for node in range(users)], set(zip(range(users), range(items)))  # noqa: B905
    activity, popularity = np.full(edges, 1 + delta_out), np.full(edges, 1 + delta_in)
    while len(rows) < edges:
        new_user, new_item = generator.random() < 0.1, generator.random() < 0.1
        while True:
            user = users if new_user else _pick(activity[:users], generator)
            item = items if new_item else _pick(popularity[:items], generator)
            if repeats or (user, item) not in pairs:
                break
        pairs.add((user, item))
        rows.append((user, item, len(rows)))
        activity[user] += not new_user
        popularity[item] += not new_item
        users, items = users + new_user, items + new_item
    return np.array(rows)


def directed(edges, seed, *, alpha, gamma, delta_in, delta_out):
    return _send(edges, alpha, gamma, float(delta_in), float(delta_out), np.random.default_rng(seed))


@numba.njit(cache=True)
def _send(edges, alpha, gamma, delta_in, delta_out, generator):
    rows, nodes = [(0, 1, 0)], 2
    sending, receiving = np.full(edges + 1, delta_out), np.full(edges + 1, delta_in)
    for step in range(1, edges):
        sending[rows[-1][0]] += 1
        receiving[rows[-1][1]] += 1
        scenario = generator.random()
        source = nodes if scenario < alpha else _pick(sending[:nodes], generator)
        target = nodes if scenario >= 1 - gamma else _pick(receiving[:nodes], generator)
        rows.append((source, target, step))
        nodes += max(source, target) == nodes
    return np.array(rows)


@numba.njit(cache=True, fastmath=True)
def _pick(weights, generator):
    point = generator.random() * weights.sum()
    for node in range(len(weights)):
        point -= weights[node]
        if point < 0:
            return node
    return np.argmax(weights)


def as_published(rows, periods, seed, *, either_way):
    """The rows as a table whose names and order tell nothing. With `periods`, the times are that many equal spans."""
    generator = np.random.default_rng(seed)
    rows = generator.permutation(rows)
    ends, steps = generator.permutation(rows[:, :2].max() + 1)[rows[:, :2]], rows[:, 2]
    if either_way:
        ends = generator.permuted(ends, axis=1)
    times = steps if periods is None else steps * periods // (steps.max() + 1)
    return pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1], "time": times})
