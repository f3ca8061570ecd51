"""How often networks are said to differ: when they come from one model, and when they do not."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

import pa_engine as pa
from verification.checks import Rate, print_table
from verification.statistics import simulate_bursts

TEXTBOOK = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
TALK = pa.Parameters(alpha=0.04, beta=0.82, gamma=0.14, delta_in=0.3, delta_out=1.5)
OTHER_KINDS = {
    "Price": pa.CitationParameters(delta_in=1),
    "citations that age": pa.CitationParameters(delta_in=2, references=10, varied=True, half_life=100),
    "Barabási–Albert": pa.UndirectedParameters(),
    "two-mode": pa.TwoModeParameters(alpha=0.1, beta=0.8, gamma=0.1, delta_in=1, delta_out=3, repeats=False),
}


def said_to_differ(networks, runs=20):
    """For each of these networks and the next, whether any difference is called real."""
    analyses = [pa.analyze(network, runs=runs).full for network in networks]
    pairs = zip(analyses[::2], analyses[1::2], strict=True)
    return np.array([pa.contrast({"a": a, "b": b}).differences["differs"].any() for a, b in pairs])


def alike(name, make, limit, pairs):
    differ = said_to_differ(map(make, range(2 * pairs)))
    return {"networks": name, "pairs": pairs, "said to differ": Rate(differ, high=limit)}


def price_of_two_sizes(seed):
    """Its concentration changes most with size, and these sizes are just near enough for that to be tested."""
    return pa.simulate(OTHER_KINDS["Price"], 19_000 if seed % 2 else 10_000, seed)


def halves(name, model, networks):
    differ = [
        pa.contrast(pa.simulate(model, 10_000, seed), runs=0).differences["differs"].any() for seed in range(networks)
    ]
    return {
        "networks": f"{name}, halves of one",
        "pairs": networks,
        "said to differ": Rate(np.array(differ), high=0.07),
    }


def unlike(pairs):
    models = [replace(TEXTBOOK, delta_in=1), TEXTBOOK] * pairs
    differ = said_to_differ((pa.simulate(model, 60_000, seed) for seed, model in enumerate(models)), runs=0)
    return {"networks": "δ_in 1 against 2, 60,000 edges", "pairs": pairs, "said to differ": Rate(differ, 0.9)}


def rows():
    yield alike("Textbook, 10,000 edges", lambda seed: pa.simulate(TEXTBOOK, 10_000, seed), 0.07, 100)
    yield alike("Talk, 10,000 edges", lambda seed: pa.simulate(TALK, 10_000, seed), 0.07, 100)
    yield alike("Textbook in bursts, 10,000 edges", lambda seed: simulate_bursts(TEXTBOOK, 10_000, seed), 0.1, 100)
    for name, model in OTHER_KINDS.items():
        yield alike(f"{name}, 10,000 edges", partial(pa.simulate, model, 10_000), 0.07, 100)
    yield alike("Price, 10,000 against 19,000 edges", price_of_two_sizes, 0.07, 100)
    yield halves("Textbook", TEXTBOOK, 100)
    yield halves("citations that age", OTHER_KINDS["citations that age"], 100)
    yield unlike(20)


def main():
    return print_table("Side by side", rows())


if __name__ == "__main__":
    sys.exit(not main())
