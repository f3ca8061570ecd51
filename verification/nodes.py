"""Fitness, the nodes that stand out, and the forecast, against known answers and real networks."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numba
import numpy as np
import pandas as pd

import pa_engine as pa
from verification.checks import Bound, Rate, print_table

DESIGN = {
    "Greek, reduced": ("wiki_talk/wiki_talk_el.txt", {}),
    "CollegeMsg": ("temporal/CollegeMsg.txt.gz", {}),
    "email-Eu": ("temporal/email-Eu-core-temporal.txt.gz", {}),
}
JUDGING = {
    "Bitcoin OTC": ("temporal/soc-sign-bitcoinotc.csv.gz", {}),
    "Supreme Court": ("kinds/scotus_allcites.txt.gz", {"kind": "citation", "nodes": "kinds/scotus_years.csv.gz"}),
    "hep-th": ("kinds/hepth_2000_2002.csv.gz", {"kind": "citation", "time": "date_x"}),
    "forum": ("kinds/fb-forum.txt.gz", {"kind": "two-mode"}),
}


@numba.njit(cache=True)
def _recipients(senders, fitness, deltas, repeats, random):
    """By rejection: a choice of the linear model is kept in proportion to the node's fitness."""
    targets, highest, again = np.zeros(len(senders), np.int32), fitness.max(), 0
    nodes = 2
    targets[0] = 1
    for edge in range(1, len(senders)):
        if again == 0:
            while True:
                point = random.random() * (edge + deltas[edge] * nodes)
                node = targets[int(point)] if point < edge else min(int((point - edge) / deltas[edge]), nodes - 1)
                if random.random() * highest < fitness[node]:
                    break
            again = random.geometric(1 / repeats)
        targets[edge], again = node, again - 1
        nodes = max(nodes, senders[edge] + 1)
    return targets


def grow(edges, seed, *, fitness=None, delta=1.0, arrivals=0.1, drifting=False, repeats=1.0):
    """A network whose recipients are chosen by fitness · (degree + δ), and each node's fitness.

    `fitness` makes the nodes' values from a generator and their number. With `drifting`, log δ is redrawn every 300
    edges. With `repeats`, a chosen node gets that many edges in a row on average.
    """
    random = np.random.default_rng(seed)
    new = random.random(edges) < arrivals
    new[0] = False
    counts = 2 + np.cumsum(new)
    senders = np.where(new, counts - 1, random.integers(counts)).astype(np.int32)
    senders[0] = 0
    values = np.ones(counts[-1]) if fitness is None else fitness(random, counts[-1])
    deltas = delta * np.exp(drifting * random.normal(size=edges // 300 + 1)).repeat(300)[:edges]
    return pa.Network(senders, _recipients(senders, values, deltas, repeats, random)), values


def cite(edges, seed, *, fitness, delta=1.0, references=10):
    """As `grow`, for papers that cite by fitness · (degree + δ), and whose appeal halves in a tenth of the history."""
    random, papers = np.random.default_rng(seed), edges // references
    values, degrees, cited = fitness(random, papers), np.zeros(papers), []
    weights = values * 2 ** (10 * np.arange(papers) / papers)
    for paper in range(1, papers):
        # The first to ring among clocks of these rates are a draw without repeats.
        rings = random.exponential(size=paper) / (weights * (degrees + delta))[:paper]
        cited.append(np.argsort(rings)[:references])
        degrees[cited[-1]] += 1
    citing = np.repeat(np.arange(1, papers), [len(each) for each in cited])
    frame = pd.DataFrame({"source": citing, "target": np.concatenate(cited), "time": citing})
    return pa.read(frame, kind="citation"), values


def coverage(shape, delta, replicates, edges=20_000, make=grow):
    covered, often, varies = [], [], []
    for seed in range(replicates):
        network, truth = make(edges, seed, fitness=lambda random, n: random.gamma(shape, 1 / shape, n), delta=delta)
        fitted = pa.fit_fitness(network)
        nodes = fitted.nodes
        truth = truth[nodes["node"].astype(int)]
        inside = ((nodes["low"] <= truth) & (truth <= nodes["high"])).to_numpy()
        covered.append(inside)
        often.append(inside[nodes["chosen"] >= 5])
        varies.append(fitted.varies)
    return {
        "kind": network.kind,
        "gamma shape": shape,
        "δ": delta,
        "networks": replicates,
        "intervals cover": Rate(np.concatenate(covered), 0.9),
        "of nodes chosen 5 times or more": Rate(np.concatenate(often), 0.9),
        "said to vary": Rate(np.array(varies)),
    }


def false_alarms(name, make, limit, replicates):
    fits = [pa.fit_fitness(make(seed)) for seed in range(replicates)]
    return {
        "networks without fitness": name,
        "number": replicates,
        "any node stands out": Rate(np.array([fit.nodes["stands_out"].any() for fit in fits]), high=limit),
        "fitness said to vary": Rate(np.array([fit.varies for fit in fits])),
    }


def in_periods(citations, periods):
    """A citation network whose papers are dated only to one of so many periods."""
    frame = citations.to_frame()[["source", "target"]]
    return pa.read(frame.assign(time=citations.sources * periods // citations.nodes), kind="citation", time="time")


def without_fitness(edges=20_000):
    """By name: a maker of networks, and the share of them in which a node may stand out."""
    textbook = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
    dutch = pa.Parameters(alpha=0.003, beta=0.855, gamma=0.139, rho=0.003, delta_in=0.547, delta_out=0.134)
    two_mode = pa.TwoModeParameters(alpha=0.1, beta=0.85, gamma=0.05, delta_in=2, delta_out=1)
    ageing = pa.CitationParameters(delta_in=2, references=10, varied=True, half_life=edges // 100)
    models = {
        "Textbook": textbook,
        "Dutch": dutch,
        "Price": pa.CitationParameters(delta_in=1),
        "citations that age": ageing,
        "Barabási–Albert": pa.UndirectedParameters(),
        "two-mode": two_mode,
        "two-mode, no repeats": replace(two_mode, repeats=False),
        "undirected, hubs": pa.UndirectedParameters(delta=-2, edges_per_node=3, between_old=0.5),
    }
    return {name: (lambda seed, p=p: pa.simulate(p, edges, seed), 0.05) for name, p in models.items()} | {
        "citations that age, in 30 periods": (lambda seed: in_periods(pa.simulate(ageing, edges, seed), 30), 0.05),
        "δ in bursts": (lambda seed: grow(edges, seed, drifting=True)[0], 0.1),
        "choices in bursts of 5": (lambda seed: grow(edges, seed, repeats=5)[0], 0.1),
    }


def planted(replicates, edges=20_000, make=grow, node=800):
    """Of networks in which one node of five times the fitness got 70 to 140 choices, those in which it stands out."""
    found = []
    for seed in range(10 * replicates):
        network, _ = make(edges, seed, fitness=lambda _, n: 1 + 4.0 * (np.arange(n) == node), delta=5)
        number = network.numbers([str(node)])[0]
        if 70 <= network.degrees("in")[number] <= 140:
            found.append(pa.fit_fitness(network).nodes["stands_out"][number])
        if len(found) == replicates:
            break
    return {"kind": network.kind, "networks": len(found), "the planted node stands out": Rate(np.array(found), 0.9)}


BANDED = {
    "directed": pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1),
    "Price": pa.CitationParameters(delta_in=1),
    "citations that age": pa.CitationParameters(delta_in=2, references=10, varied=True, half_life=150),
    "Barabási–Albert": pa.UndirectedParameters(),
    "two-mode, no repeats": pa.TwoModeParameters(
        alpha=0.1, beta=0.8, gamma=0.1, delta_in=1, delta_out=3, repeats=False
    ),
}


def band(name, replicates, edges=10_000):
    """Of the 10 oldest nodes and of 30 from the first third, those that end inside the band, and above its median."""
    ends = []
    for seed in range(replicates):
        network = pa.simulate(BANDED[name], edges, seed)
        part = pa.Analysis.of(network, pa.Settings()).full
        pool = np.flatnonzero(network.degrees("in") if network.kind == "two-mode" else np.ones(network.nodes))
        nodes = pool[[*range(10), *np.linspace(10, len(pool) // 3, 30).astype(int)]]
        ends.append(
            [part.follow_node(node).path.iloc[-1][["low", "degree", "high", "median"]] for node in network.names(nodes)]
        )
    low, degree, high, median = np.array(ends, int).transpose(2, 0, 1)
    inside = (low <= degree) & (degree <= high)
    return {
        "model": name,
        "networks": replicates,
        "the oldest end inside": Rate(inside[:, :10], 0.9),
        "the others": Rate(inside[:, 10:], 0.95),
        "above the median": Rate((degree > median)[:, 10:], 0.3, 0.5),
    }


def backtest(folder, file, options):
    options = options | {name: folder / options[name] for name in options.keys() & {"nodes"}}
    network = pa.read(folder / file, **options)
    forecast = pa.forecast(pa.remove_broadcasters(network) if "wiki_talk" in file else network)
    ours, recent = (forecast.backtest.loc[method] for method in ("regression", "recent"))
    return {
        "gain": Bound(ours["gain"], low=recent["gain"]),
        "last horizon's gain": f"{recent['gain']:.2f}",
        "of the top 20, found": f"{ours['found']:.1f}",
        "by degree": f"{forecast.backtest.loc['degree', 'found']:.1f}",
        "80% ranges hold": Bound(ours["held"], 0.7, 0.95),
    }


def main():
    laws = ((2, 1), (5, 5), (20, 5))
    passes = print_table("Fitness", (coverage(*law, 20, make=make) for make in (grow, cite) for law in laws))
    alarms = (false_alarms(name, *case, 100) for name, case in without_fitness().items())
    passes &= print_table("False alarms", alarms)
    passes &= print_table("A planted node", [planted(100), planted(100, make=cite, node=1_760)])
    passes &= print_table("The band of a node's degree", (band(name, 4) for name in BANDED))
    if folder := os.environ.get("PA_ENGINE_TEST_DATA"):
        gains = []
        for title, networks in (("Forecasts, designed on", DESIGN), ("Forecasts, judged on", JUDGING)):
            rows = [{"network": name} | backtest(Path(folder), *how) for name, how in networks.items()]
            passes &= print_table(title, rows)
            gains += [row["gain"].value for row in rows]
        passes &= print_table("Forecasts, all seven", [{"median gain": Bound(float(np.median(gains)), low=0.55)}])
    return passes


if __name__ == "__main__":
    sys.exit(not main())
