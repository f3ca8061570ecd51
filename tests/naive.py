"""A slow, obvious twin of each kernel."""

import math
from collections import Counter
from itertools import groupby

import numpy as np
from scipy.optimize import brentq


def history(pairs):
    """For each edge: its scenario, the nodes before it, and its ends' degrees before it (-1 if new)."""
    seen, received, sent, rows = set(), Counter(), Counter(), []
    for source, target in pairs:
        kinds = {(False, True): 0, (True, True): 1, (True, False): 2, (False, False): 3 + (source == target)}
        degree_in = received[target] if target in seen else -1
        degree_out = sent[source] if source in seen else -1
        rows.append((kinds[source in seen, target in seen], len(seen), degree_in, degree_out))
        seen |= {source, target}
        received[target] += 1
        sent[source] += 1
    return rows


def choices(pairs, side, start=0, stop=None):
    """The chosen degrees and the mean degrees of one side's steps."""
    column = 2 if side == "in" else 3
    rows = [
        (row[column], edge / row[1])
        for edge, row in enumerate(history(pairs))
        if edge and row[column] >= 0 and start <= edge < (stop or len(pairs))
    ]
    return np.array(rows).reshape(-1, 2).T


def log_likelihood(degrees, means, delta):
    """Up to a constant that makes it 0 at δ = ∞."""
    with np.errstate(divide="ignore"):
        return float(np.log1p((degrees - means) / (means + delta)).sum())


def snapshot(in_degrees, out_degrees):
    """The paper's four steps, for degrees at which every equation has a root."""
    edges = in_degrees.sum()
    b = len(in_degrees) / edges
    beta = 1 - b

    def tails(degrees):
        places = np.arange(degrees.max())
        return places, np.array([(degrees > i).sum() for i in places]) / edges

    def first_guess(degrees):
        (i, q), z = tails(degrees), (degrees == 0).sum() / edges
        right = lambda delta: (z + beta) / (1 - z * delta / (1 + b * delta))  # noqa: E731
        return right(brentq(lambda d: (1 + b * d) * (q * i / (i + d)).sum() - right(d), 1e-4, 1e3, xtol=1e-14)) - beta

    def offset(degrees, other):
        i, q = tails(degrees)
        return brentq(lambda d: (q / (i + d)).sum() - other / d - (1 - other) * b / (1 + b * d), 1e-4, 1e3, xtol=1e-14)

    guesses = np.array([first_guess(in_degrees), first_guess(out_degrees)])
    alpha, gamma = b * guesses / guesses.sum()
    deltas = {"delta_in": offset(in_degrees, gamma), "delta_out": offset(out_degrees, alpha)}
    return {"alpha": alpha, "beta": beta, "gamma": gamma, **deltas}


def simulate_degrees(parameters, edges, random, start):
    """Grow a network straight from the model's definition."""
    degrees = {side: [int(degree) for degree in start[side]] for side in ("in", "out")}

    def existing(side):
        delta = parameters.delta(side)
        weights = np.ones(len(degrees[side])) if math.isinf(delta) else np.array(degrees[side]) + delta
        return int(np.searchsorted(np.cumsum(weights), random.random() * weights.sum(), side="right"))

    for scenario in random.choice(5, edges - sum(degrees["in"]), p=parameters.probabilities):
        new = len(degrees["in"])
        source = existing("out") if scenario in (1, 2) else new
        target = existing("in") if scenario in (0, 1) else new + (scenario == 3)
        for side, node in (("out", source), ("in", target)):
            degrees[side] += [0] * (max(source, target) + 1 - len(degrees[side]))
            degrees[side][node] += 1
    return {side: np.array(values) for side, values in degrees.items()}


def limit_law(parameters, side, length):
    """Nodes of each degree, per edge, by the paper's recursion."""
    p = parameters
    alpha, gamma = (p.alpha, p.gamma) if side == "in" else (p.gamma, p.alpha)
    delta = p.delta(side)
    c = (alpha + p.beta) / (1 + delta * (alpha + gamma + 2 * p.xi + p.rho))
    law = [(alpha + p.xi) / (1 + c * delta)]
    law.append((delta * law[0] + (gamma + p.xi + p.rho) / c) / (1 + delta + 1 / c))
    for i in range(2, length):
        law.append(law[-1] * (i - 1 + delta) / (i + delta + 1 / c))
    return np.array(law)


def runs(sources):
    """Every run, as (sender, first edge, last edge, length)."""
    found, first = [], 0
    for sender, group in groupby(sources):
        length = len(list(group))
        found.append((sender, first, first + length - 1, length))
        first += length
    return found


def fan_outs(pairs, times, span, threshold):
    """Each flagged sender's most recipients within `span`, and the edges that lie in a flagged window."""
    largest, flagged = {}, set()
    for edge, (sender, _) in enumerate(pairs):
        window = [e for e in range(edge + 1) if pairs[e][0] == sender and times[e] >= times[edge] - span]
        if (reached := len({pairs[e][1] for e in window})) >= threshold:
            largest[sender] = max(largest.get(sender, 0), reached)
            flagged |= set(window)
    return largest, flagged


def rank_p_value(curves):
    """The extreme-rank-length p-value of the first curve."""

    def profile(curve):
        ranks = [
            (column < value).sum() + ((column == value).sum() + 1) / 2
            for column, value in zip(curves.T, curve, strict=True)
        ]
        return sorted(min(rank, len(curves) + 1 - rank) for rank in ranks)

    return sum(profile(curve) <= profile(curves[0]) for curve in curves) / len(curves)


def block_scan(scores, weights):
    """The largest standardised squared score of any run of blocks."""
    spans = [(scores[a:b].sum(), weights[a:b].sum()) for b in range(len(scores) + 1) for a in range(b)]
    return max([u * u / (v * (1 - v)) for u, v in spans if 0.02 <= v <= 0.98], default=0.0)
