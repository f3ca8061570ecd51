"""Every kind of network, at fine and at coarse times, from simulators that share no code with the product.

`python -m verification.kinds` prints a Markdown table, and exits with 1 if a figure misses its target by more than two
Monte Carlo standard errors. `python -m verification.kinds ageing --periods 10 --networks 50` runs the cases whose
names hold "ageing", at one dating. tests/test_statistics_of_kinds.py runs a quick part.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import pa_engine as pa
from verification import simulators
from verification.checks import Rate, covers, print_table

EDGES, NETWORKS, RUNS = 8_000, 150, 39
TESTED_SHARE = 0.5  # of the networks, as the test of fit takes most of the time
DATINGS = (None, 30, 10, 2)


@dataclass(frozen=True)
class Case:
    kind: str
    simulate: Callable
    truth: dict
    datings: tuple = DATINGS
    coverage: float = 0.92

    def network(self, rows, periods, seed):
        frame = simulators.as_published(rows, periods, seed, either_way=self.kind == "undirected")
        return pa.read(frame, source="source", target="target", time="time", kind=self.kind)


def directed(delta_in, delta_out):
    offsets = {"delta_in": delta_in, "delta_out": delta_out}
    shares = {"alpha": 0.3, "beta": 0.5, "gamma": 0.2, "xi": 0.0, "rho": 0.0}
    return Case("directed", partial(simulators.directed, alpha=0.3, gamma=0.2, **offsets), offsets | shares)


def citation(delta, simulate=simulators.citations):
    return Case("citation", partial(simulate, delta=delta, references=5), {"delta_in": delta})


def ageing(delta, appeal):
    simulate = partial(simulators.citations, delta=delta, references=5, appeal=appeal)
    return Case("citation", simulate, {"delta_in": delta}, DATINGS[:3], 0.90)


def undirected(delta, **options):
    return Case("undirected", partial(simulators.undirected, delta=delta, brought=4, **options), {"delta": delta})


def two_mode(delta_in, delta_out, repeats):
    offsets = {"delta_in": delta_in, "delta_out": delta_out}
    return Case("two-mode", partial(simulators.two_mode, **offsets, repeats=repeats), offsets)


CASES = {
    "directed, δ = 2 and 1": directed(2, 1),
    "directed, δ = 0 and 0": directed(0, 0),
    "citation, igraph, δ = 1": citation(1, simulators.igraph_price),
    "citation, varied lists, δ = 5": citation(5),
    "citation, varied lists, δ = 0": citation(0),
    "ageing exponentially, δ = 5": ageing(5, lambda age: 0.25 ** (age / 0.2)),
    "ageing as a power, δ = 1": ageing(1, lambda age: (1 + age / 0.1) ** -2.0),
    "undirected, δ = −2": undirected(-2),
    "undirected, NetworkX, δ = 0": Case(
        "undirected", partial(simulators.networkx_barabasi_albert, brought=3), {"delta": 0}
    ),
    "undirected, old pairs too, δ = 3": undirected(3, old_steps=0.6),
    "two-mode, δ = −0.5 and 0": two_mode(-0.5, 0, repeats=True),
    "two-mode, no repeats, δ = 0 and 3": two_mode(0, 3, repeats=False),
}


def measure(case, datings, networks=NETWORKS, edges=EDGES, tested=None):
    """By dating, the figures of one case. The same networks are dated in each way."""
    tested = round(TESTED_SHARE * networks) if tested is None else tested
    seen = {periods: ([], [], []) for periods in datings}
    for seed in range(networks):
        rows = case.simulate(edges, seed)
        for periods, (fits, changed, rejected) in seen.items():
            network = case.network(rows, periods, seed)
            changed.append(any(pa.find_change_points(network).values()))
            if seed < tested:
                envelope = pa.envelope(network, RUNS, seed, progress=lambda done, total: None)
                rejected.append(envelope.rejected)
            fits.append(envelope.fit if seed < tested else pa.fit(network))
    return {periods: _figures(case, *results) for periods, results in seen.items()}


def _figures(case, fits, changed, rejected):
    offsets = [name for name in case.truth if name.startswith("delta")]

    def least_covered(names):
        hits = [covers([fit[name] for fit in fits], case.truth[name]) for name in names]
        return Rate(min(hits, key=np.mean), case.coverage) if hits else "–"

    return {
        "median δ": " and ".join(f"{np.median([fit[name].value for fit in fits]):z.2f}" for name in offsets),
        "δ covered": least_covered(offsets),
        "shares covered": least_covered([name for name in case.truth if name not in offsets]),
        "rejected": Rate(np.array(rejected), high=0.08) if rejected else "–",
        "change point": Rate(np.array(changed), high=0.08),
    }


def rows(names=(), periods=(), **sizes):
    """The table's rows, for the cases whose names hold one of `names`, by default all."""
    for name, case in CASES.items():
        if not names or any(part in name for part in names):
            for dating, figures in measure(case, [each or None for each in periods or case.datings], **sizes).items():
                yield {"model": name, "periods": dating or "fine", **figures}


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the names of the cases to run")
    parser.add_argument("--periods", type=int, nargs="+", help="0 for fine times")
    parser.add_argument("--networks", type=int, default=NETWORKS)
    parser.add_argument("--edges", type=int, default=EDGES)
    parser.add_argument("--tested", type=int, help="how many of the networks get the test of fit")
    return print_table("Kinds of network", rows(**vars(parser.parse_args(arguments))))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
