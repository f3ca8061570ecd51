"""The statistical suite: do intervals cover, and do tests keep their size, under the model and in bursts?

Run it with `python -m verification.statistics`. It prints Markdown tables, and exits with 1 if a figure misses its
target by more than two Monte Carlo standard errors. tests/test_statistics.py runs a quick part.
"""

import math
import sys
from dataclasses import dataclass, replace

import numpy as np

import pa_engine as pa
from pa_engine.models.history import history_of
from pa_engine.models.linear.parameters import SCENARIOS
from tests.networks import DUTCH, FIVE, TEXTBOOK

MODELS = {"Textbook": TEXTBOOK, "Dutch": DUTCH, "Five scenarios": FIVE}
REPLICATES = {2_000: 1000, 20_000: 1000, 200_000: 400, 1_000_000: 200}
DELTAS = ("delta_in", "delta_out")
BURST = 300


@dataclass(frozen=True)
class Rate:
    """How often something happened, and the range in which it must lie."""

    hits: np.ndarray
    low: float = 0.0
    high: float = 1.0

    @property
    def passes(self):
        share, count = np.mean(self.hits), np.size(self.hits)
        slack_low, slack_high = (2 * math.sqrt(p * (1 - p) / count) for p in (self.low, self.high))
        return self.low - slack_low <= share <= self.high + slack_high

    def __str__(self):
        return f"{np.mean(self.hits):.1%}" + ("" if self.passes else " **missed**")


@dataclass(frozen=True)
class Figure:
    """A measured value, its Monte Carlo standard error, and the value that theory gives."""

    value: float
    error: float
    theory: float
    rounding: float = 0.0

    @property
    def passes(self):
        return abs(self.value - self.theory) <= 2 * self.error + self.rounding

    def __str__(self):
        return f"{self.value:.3g} (theory {self.theory:g})" + ("" if self.passes else " **missed**")


def covers(estimates, truth):
    return np.array([estimate.low <= truth <= estimate.high for estimate in estimates])


def least_covered_share(fits, truth, low):
    return Rate(
        min((covers([fit[name] for fit in fits], getattr(truth, name)) for name in SCENARIOS), key=np.mean), low
    )


def has_change(network):
    return any(pa.find_change_points(network).values())


def under_the_model(parameters, edges, replicates):
    fits, windows, changed = [], [], []
    for seed in range(replicates):
        network = pa.simulate(parameters, edges, seed)
        fits.append(pa.fit(network))
        table = pa.fit_windows(network)
        windows += [
            (table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"])
            for name, truth in zip(DELTAS, (parameters.delta_in, parameters.delta_out), strict=True)
        ]
        changed.append(has_change(network))
    return {
        **{name: Rate(covers([fit[name] for fit in fits], getattr(parameters, name)), 0.93, 0.985) for name in DELTAS},
        "worst share": least_covered_share(fits, parameters, 0.93),
        "δ in windows": Rate(np.concatenate(windows), 0.93, 0.985),
        "any change point": Rate(np.array(changed), high=0.07),
    }


def simulate_bursts(parameters, edges, seed):
    """Each side's log δ is redrawn from N(log δ, 1) every 300 edges."""
    factors = np.random.default_rng(seed).lognormal(size=(-(-edges // BURST), 2)) * [
        parameters.delta_in,
        parameters.delta_out,
    ]
    stretches = [
        (replace(parameters, delta_in=delta_in, delta_out=delta_out), min(BURST, edges - BURST * place))
        for place, (delta_in, delta_out) in enumerate(factors.tolist())
    ]
    return pa.simulate_stretches(stretches, seed)


def plain_interval(network, side, delta):
    """δ̂ ± 1.96 / √J, which takes the steps as independent."""
    history = history_of(network)
    steps = np.flatnonzero(history.degrees[side] >= 0)
    information = (
        1 / (history.degrees[side][steps] + delta) ** 2 - 1 / (steps / history.nodes[steps] + delta) ** 2
    ).sum()
    return pa.Estimate(delta, delta - 1.96 / math.sqrt(information), delta + 1.96 / math.sqrt(information))


def in_bursts(parameters, edges, replicates):
    fits, plain, changed = [], [], []
    for seed in range(replicates):
        network = simulate_bursts(parameters, edges, seed)
        fits.append(pa.fit(network))
        changed.append(has_change(network))
        if fits[-1]["delta_out"].status == "ok":
            plain.append(plain_interval(network, "out", fits[-1]["delta_out"].value))
    means = {name: np.mean([fit[name].value for fit in fits if fit[name].status != "unbounded"]) for name in DELTAS}
    return {
        **{name: Rate(covers([fit[name] for fit in fits], means[name]), 0.90) for name in DELTAS},
        "worst share": least_covered_share(fits, parameters, 0.90),
        "plain 1/J, δ_out": Rate(covers(plain, means["delta_out"]), high=0.85),
        "any change point": Rate(np.array(changed), high=0.10),
    }


def with_simulations(parameters, edges, replicates):
    """The size of the test of fit, and the snapshot's bootstrap, which assumes ξ = ρ = 0."""
    runs = 199 if edges <= 20_000 else 79
    three = {name: getattr(parameters, name) / parameters.probabilities[:3].sum() for name in SCENARIOS[:3]}
    truth = replace(parameters, xi=0, rho=0, **three)
    seeds = range(replicates)
    rejected = [pa.envelope(pa.simulate(parameters, edges, seed), runs, seed).rejected for seed in seeds]
    fits = [pa.envelope(pa.simulate(truth, edges, seed), runs, seed, estimator="snapshot").fit for seed in seeds]
    shares = (covers([fit[name] for fit in fits], getattr(truth, name)) for name in three)
    return {
        "rejected": Rate(np.array(rejected), high=0.07),
        **{
            f"snapshot {name}": Rate(covers([f[name] for f in fits], getattr(truth, name)), 0.93, 0.985)
            for name in DELTAS
        },
        "snapshot, worst share": Rate(min(shares, key=np.mean), 0.93),
    }


def changes_found(replicates):
    """δ_in goes from 1 to 2, for good or for a third of 60,000 edges. Found means within 3% of the history."""

    def found(deltas, seed):
        size = 60_000 // len(deltas)
        network = pa.simulate_stretches([(replace(TEXTBOOK, delta_in=delta), size) for delta in deltas], seed)
        changes = pa.find_change_points(network)["in"]
        return all(any(abs(change - place) <= 1800 for change in changes) for place in range(size, 60_000, size))

    cases = {"δ_in from 1 to 2 is found": (1, 2), "both ends of 1, 2, 1 are found": (1, 2, 1)}
    return {
        name: Rate(np.array([found(deltas, seed) for seed in range(replicates)]), 0.90)
        for name, deltas in cases.items()
    }


def efficiency(replicates):
    """At the textbook parameters and 10,000 edges."""
    networks = (pa.simulate(TEXTBOOK, 10_000, seed) for seed in range(replicates))
    pairs = [(pa.fit(network), pa.fit_snapshot(network)) for network in networks]
    values = {name: np.array([[fit[name].value for fit in pair] for pair in pairs]) for name in ("alpha", *DELTAS)}
    results = {}
    for name, theory in zip(DELTAS, (0.0763, 0.0448), strict=True):
        spread = values[name][:, 0].std(ddof=1)
        results[f"standard deviation of the MLE of {name}"] = Figure(spread, spread / math.sqrt(2 * replicates), theory)
    for name, theory in zip(values, (0.40, 0.40, 0.22), strict=True):
        ratio = np.divide(*values[name].var(axis=0))
        error = 2 * ratio * math.sqrt((1 - ratio) / replicates)
        results[f"snapshot's relative efficiency for {name}"] = Figure(ratio, error, theory, 0.005)
    return results


def false_broadcasts(replicates, edges=200_000):
    analyses = (pa.Analysis.of(pa.simulate(DUTCH, edges, seed), pa.Settings(runs=0)) for seed in range(replicates))
    flagged, reported = np.array([(len(a.broadcasts.accounts) > 0, a.has_broadcasts) for a in analyses]).T
    return {
        f"Dutch, {edges:,} edges: the run rule flags an account": Rate(flagged),
        f"Dutch, {edges:,} edges: the verdict reports broadcasts": Rate(reported, high=0.05),
    }


def print_row(*cells):
    print(
        "| " + " | ".join(str(cell).replace("delta_", "δ_").replace("alpha", "α") for cell in cells) + " |", flush=True
    )


def main(parts):
    results = []
    for check, thinning in ((under_the_model, 1), (in_bursts, 1), (with_simulations, 2)):
        if parts and check.__name__ not in parts:
            continue
        print(f"\n{check.__name__}\n")
        for place, (name, edges) in enumerate((name, edges) for name in MODELS for edges in REPLICATES):
            row = check(MODELS[name], edges, replicates := REPLICATES[edges] // thinning)
            if place == 0:
                print_row("parameters", "edges", "networks", *row)
                print_row(*["---"] * (3 + len(row)))
            print_row(name, f"{edges:,}", f"{replicates:,}", *row.values())
            results += row.values()
    if not parts or "others" in parts:
        print("\nothers\n")
        print_row("check", "result")
        print_row("---", "---")
        for row in (changes_found(400), efficiency(6000), false_broadcasts(400), false_broadcasts(200, 1_554_699)):
            for name, result in row.items():
                print_row(name, result)
            results += row.values()
    return all(result.passes for result in results)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
