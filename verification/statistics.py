"""The statistical suite: do intervals cover, and do tests keep their size, under the model and in bursts?

Run it with `python -m verification.statistics`, followed by the names of any tables to print only those. It prints
Markdown, and exits with 1 if a figure misses its target by more than two Monte Carlo standard errors.
tests/test_statistics.py runs a quick part.
"""

import math
import sys
from dataclasses import replace

import numpy as np

import pa_engine as pa
from pa_engine.checks.among_chosen import fit_among_chosen
from pa_engine.checks.change_points import find_courses
from pa_engine.checks.spikes import Spikes
from pa_engine.models.history import history_of
from pa_engine.models.linear.parameters import SCENARIOS
from tests.networks import DUTCH, FIVE, TEXTBOOK
from verification.checks import Figure, Rate, covers, print_table

MODELS = {"Textbook": TEXTBOOK, "Dutch": DUTCH, "Five scenarios": FIVE}
DELTAS = ("delta_in", "delta_out")
BURST = 300


def coverage(fits, truth, name, low, high=1.0):
    return Rate(covers([fit[name] for fit in fits], getattr(truth, name)), low, high)


def least_covered_share(fits, truth, low, names=SCENARIOS):
    return min((coverage(fits, truth, name, low) for name in names), key=lambda rate: rate.hits.mean())


def changes_and_varies(network):
    """Whether either side has a change point, and whether either is said to vary more than the model allows."""
    courses = find_courses(network).values()
    return any(len(course.bounds) > 2 for course in courses), any(any(course.varying) for course in courses)


def under_the_model(parameters, edges, replicates):
    fits, windows, among_chosen, alarms = [], [], [], []
    for seed in range(replicates):
        network = pa.simulate(parameters, edges, seed)
        fits.append(pa.fit(network))
        among_chosen.append(fit_among_chosen(network, "in").delta)
        alarms.append((*changes_and_varies(network), bool(Spikes.of(network).peaks)))
        if seed < replicates // 4:  # each network has some thirty intervals
            table = pa.fit_windows(network)
            for name in DELTAS:
                truth = getattr(parameters, name)
                windows.append((table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"]))
    changed, varies, spiked = np.array(alarms).T
    return {
        **{name: coverage(fits, parameters, name, 0.93, 0.985) for name in DELTAS},
        "worst share": least_covered_share(fits, parameters, 0.93),
        "δ in windows": Rate(np.concatenate(windows), 0.93, 0.985),
        "δ_in among the chosen": Rate(covers(among_chosen, parameters.delta_in), 0.93),
        "any change point": Rate(changed, high=0.07),
        "varies": Rate(varies, high=0.05),
        "spike": Rate(spiked, high=0.01),
    }


def in_stretches(parameters, deltas, size, edges, seed):
    """A network whose δ_in and δ_out are a row of `deltas` for `size` edges each."""
    stretches = [
        (replace(parameters, delta_in=delta_in, delta_out=delta_out), min(size, edges - size * place))
        for place, (delta_in, delta_out) in enumerate(deltas.tolist())
    ]
    return pa.simulate_stretches(stretches, seed)


def simulate_bursts(parameters, edges, seed, size=BURST):
    """Each side's log δ is redrawn from N(log δ, 1) every `size` edges."""
    factors = np.random.default_rng(seed).lognormal(size=(-(-edges // size), 2))
    return in_stretches(parameters, factors * [parameters.delta_in, parameters.delta_out], size, edges, seed)


def simulate_balanced_bursts(parameters, edges, seed):
    """Each side's share of choices that ignore degree is redrawn every 300 edges, about the model's own share.

    A choice's probabilities are linear in that share, so on average each choice follows the model, at its own δ. The
    share has a beta law, under which log δ has a standard deviation of about 1.
    """
    mean_degree = 1 / (1 - parameters.beta + parameters.xi)
    deltas = np.array([parameters.delta_in, parameters.delta_out])
    mean = deltas / (deltas + mean_degree)
    shares = np.random.default_rng(seed).beta(1.3 / (1 - mean), 1.3 / mean, size=(-(-edges // BURST), 2))
    return in_stretches(parameters, mean_degree * shares / (1 - shares), BURST, edges, seed)


def plain_interval(network, side, delta):
    """δ̂ ± 1.96 / √J, which takes the steps as independent."""
    history = history_of(network)
    steps = np.flatnonzero(history.degrees[side] >= 0)
    information = (
        1 / (history.degrees[side][steps] + delta) ** 2 - 1 / (steps / history.nodes[steps] + delta) ** 2
    ).sum()
    return pa.Estimate(delta, delta - 1.96 / math.sqrt(information), delta + 1.96 / math.sqrt(information))


def in_bursts(parameters, edges, replicates):
    fits, plain, alarms = [], [], []
    for seed in range(replicates):
        network = simulate_bursts(parameters, edges, seed)
        fits.append(pa.fit(network))
        alarms.append(changes_and_varies(network))
        if fits[-1]["delta_out"].status == "ok":
            plain.append(plain_interval(network, "out", fits[-1]["delta_out"].value))
    means = {name: np.mean([fit[name].value for fit in fits if fit[name].status != "unbounded"]) for name in DELTAS}
    changed, varies = np.array(alarms).T
    return {
        **{name: Rate(covers([fit[name] for fit in fits], means[name]), 0.90) for name in DELTAS},
        "worst share": least_covered_share(fits, parameters, 0.90),
        "plain 1/J, δ_out": Rate(covers(plain, means["delta_out"]), high=0.85),
        "any change point": Rate(changed, high=0.10),
        "varies": Rate(varies, 0.90 if edges >= 20_000 else 0),
    }


def in_balanced_bursts(parameters, edges, replicates):
    """Coverage of a known δ, which would show a bias."""
    networks = (simulate_balanced_bursts(parameters, edges, seed) for seed in range(replicates))
    fits, among_chosen = zip(*((pa.fit(n), fit_among_chosen(n, "in").delta) for n in networks), strict=True)
    return {
        **{name: coverage(fits, parameters, name, 0.90) for name in DELTAS},
        "δ_in among the chosen": Rate(covers(among_chosen, parameters.delta_in), 0.90),
    }


def with_simulations(parameters, edges, replicates, runs=79):
    """The size of the test of fit, and the snapshot's bootstrap, which assumes ξ = ρ = 0."""
    three = {name: getattr(parameters, name) / parameters.probabilities[:3].sum() for name in SCENARIOS[:3]}
    truth = replace(parameters, xi=0, rho=0, **three)
    seeds = range(replicates)
    rejected = [pa.envelope(pa.simulate(parameters, edges, seed), runs, seed).rejected for seed in seeds]
    fits = [pa.envelope(pa.simulate(truth, edges, seed), runs, seed, estimator="snapshot").fit for seed in seeds]
    return {
        "runs": runs,
        "rejected": Rate(np.array(rejected), high=0.07),
        **{f"snapshot {name}": coverage(fits, truth, name, 0.93, 0.985) for name in DELTAS},
        "snapshot, worst share": least_covered_share(fits, truth, 0.93, three),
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


def many_changes(parameters, stretches, size, replicates):
    """δ_in is 0.1 and 20 by turns. A change point is right within 3% of a stretch of a true change."""
    deltas = np.column_stack([np.resize([0.1, 20], stretches), np.full(stretches, parameters.delta_out)])
    found, right = [], []
    for seed in range(replicates):
        changes = pa.find_change_points(in_stretches(parameters, deltas, size, stretches * size, seed))["in"]
        near = abs(np.subtract.outer(changes, size * np.arange(1, stretches))) <= 0.03 * size
        found += near.any(axis=0).tolist()
        right += near.any(axis=1).tolist()
    return {"changes found": Rate(np.array(found), 0.90), "change points that are right": Rate(np.array(right), 0.90)}


def long_bursts(replicates, size=2_000, edges=400_000):
    """Bursts that are longer than the short blocks in which many changes are looked for."""
    networks = (simulate_bursts(TEXTBOOK, edges, seed, size) for seed in range(replicates))
    changed, varies = np.array([changes_and_varies(network) for network in networks]).T
    return {
        f"bursts of {size:,} in {edges:,} edges: any change point": Rate(changed, high=0.10),
        f"bursts of {size:,} in {edges:,} edges: varies": Rate(varies, 0.90),
    }


def spreads(replicates, *estimators):
    """By parameter, each estimator's values in a column, at the textbook parameters and 10,000 edges."""
    networks = (pa.simulate(TEXTBOOK, 10_000, seed) for seed in range(replicates))
    fits = [[estimator(network) for estimator in estimators] for network in networks]
    return {name: np.array([[fit[name].value for fit in row] for row in fits]) for name in ("alpha", *DELTAS)}


def mle_against_theory(values):
    """The spread of the first column of `spreads`, against the information's."""
    results = {}
    for name, theory in zip(DELTAS, (0.0763, 0.0448), strict=True):
        spread = values[name][:, 0].std(ddof=1)
        error = spread / math.sqrt(2 * len(values[name]))
        results[f"standard deviation of the MLE of {name}"] = Figure(spread, error, theory)
    return results


def efficiency(replicates):
    """The snapshot's references come from simulations too, and are good to ±0.02."""
    values = spreads(replicates, pa.fit, pa.fit_snapshot)
    results = mle_against_theory(values)
    for name, reference in zip(values, (0.40, 0.39, 0.22), strict=True):
        ratio = np.divide(*values[name].var(axis=0))
        error = 2 * ratio * math.sqrt((1 - ratio) / replicates)
        results[f"snapshot's relative efficiency for {name}"] = Figure(ratio, error, reference, 0.02)
    return results


def false_broadcasts(replicates, edges=200_000):
    analyses = (pa.Analysis.of(pa.simulate(DUTCH, edges, seed), pa.Settings(runs=0)) for seed in range(replicates))
    flagged, reported = np.array([(len(a.broadcasts.accounts) > 0, a.has_broadcasts) for a in analyses]).T
    return {
        f"Dutch, {edges:,} edges: the run rule flags an account": Rate(flagged),
        f"Dutch, {edges:,} edges: the verdict reports broadcasts": Rate(reported, high=0.05),
    }


def _rows(check, *cases):
    """A case is the names of some models, the edges, the replicates, and any more arguments of `check`."""
    for model, parameters in MODELS.items():
        for models, edges, replicates, *more in cases:
            if model in models:
                row = check(parameters, edges, replicates, *more)
                yield {"parameters": model, "edges": edges, "networks": replicates, **row}


def _many_changes_rows():
    for model in ("Textbook", "Dutch"):
        for stretches, size, replicates in ((10, 10_000, 40), (20, 50_000, 10), (40, 10_000, 10), (100, 10_000, 5)):
            row = many_changes(MODELS[model], stretches, size, replicates)
            yield {"parameters": model, "stretches": stretches, "edges in each": size, "networks": replicates, **row}


def _other_rows():
    checks = (changes_found, 400), (long_bursts, 200), (efficiency, 6000), (false_broadcasts, 200)
    for check, *arguments in (*checks, (false_broadcasts, 40, 1_554_699)):
        yield from ({"check": name, "result": result} for name, result in check(*arguments).items())


# A cap of 98.5% takes 263 networks to be missed at all, and 600 to be missed by 99.5%.
_ALL, _DUTCH = tuple(MODELS), ("Dutch",)
TABLES = {
    "under_the_model": lambda: _rows(
        under_the_model, (_ALL, 2_000, 1000), (_ALL, 20_000, 1000), (_ALL, 200_000, 600), (_DUTCH, 1_000_000, 300)
    ),
    "in_bursts": lambda: _rows(
        in_bursts, (_ALL, 2_000, 1000), (_ALL, 20_000, 600), (_ALL, 200_000, 200), (_DUTCH, 1_000_000, 100)
    ),
    "in_balanced_bursts": lambda: _rows(
        in_balanced_bursts, (_ALL, 2_000, 600), (_ALL, 20_000, 600), (_ALL, 200_000, 200)
    ),
    "with_simulations": lambda: _rows(with_simulations, (_ALL, 2_000, 300, 199), (_ALL, 20_000, 300)),
    "many_changes": _many_changes_rows,
    "others": _other_rows,
}


def main(names):
    passed = [print_table(name, TABLES[name]()) for name in names or TABLES]
    return all(passed)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
