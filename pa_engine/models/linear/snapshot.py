"""The snapshot estimator: three scenarios and both offsets from the final degrees alone.

Wan, Wang, Davis and Resnick (2017), section 4. It assumes ξ = ρ = 0 and steady arrivals, and cannot tell
when they fail, so its δ is only the value that reproduces the degrees.
"""

import math

import numpy as np

from pa_engine.models.fit import Fit
from pa_engine.models.history import Tables, degree_tables
from pa_engine.models.linear.kind_snapshot import fit_kind
from pa_engine.models.moments import has_no_repeats
from pa_engine.network import SIDES, Network, delta_name
from pa_engine.runtime.kernels import Longs, kernel
from pa_engine.stats import DegreeTable
from pa_engine.stats.estimate import Estimate, Status

SNAPSHOT_PARAMETERS = ("alpha", "beta", "gamma", "delta_in", "delta_out")

# Outside this range rounding swamps the equations, and no data could tell δ from 0 or from ∞.
_GRID = np.logspace(-8, 7, 31)
_FIRST_GUESS = -1.0


def fit_snapshot(network: Network) -> Fit:
    """Estimate δ on each side without the order of the edges, and for a directed network α, β and γ.

    The intervals need simulations: see `analyze`, or `envelope(network, estimator="snapshot")`.
    """
    return fit_first_edges(network, network.edges)


def fit_first_edges(network: Network, edges: int) -> Fit:
    """The snapshot estimates for the network of the first `edges` edges."""
    tables = degree_tables(network, edges)
    if network.kind == "directed":
        return fit_degrees(tables)
    return fit_kind(network, edges, tables, has_no_repeats(network))


def fit_degrees(tables: Tables) -> Fit:
    """The snapshot estimates for the in- and out-degrees of a directed network."""
    nodes, edges = tables["in"].nodes, tables["in"].edges
    if edges < 2:
        return _without_values("no-data")
    if nodes > edges:
        return _without_values("no-solution")
    arrivals = nodes / edges
    # A node that arrives as a sender (α) has in-degree 0; one that arrives as a recipient (γ), out-degree 0.
    first = {side: _arriving_at_zero(table, arrivals) for side, table in tables.items()}
    total = first["in"] + first["out"]
    if not 0 < total < math.inf:
        return _without_values("no-solution")
    alpha, gamma = arrivals * first["in"] / total, arrivals * first["out"] / total
    estimates = {"alpha": Estimate(alpha), "beta": Estimate(1 - arrivals), "gamma": Estimate(gamma)}
    for side, arriving_chosen in zip(SIDES, (gamma, alpha), strict=True):
        table = tables[side]
        delta = _root(table.degrees, table.counts, edges, arrivals, arriving_chosen)
        status: Status = "zero" if delta == 0 else "unbounded" if math.isinf(delta) else "ok"
        no_choices = arriving_chosen >= 1
        estimates[delta_name(side)] = Estimate(status="no-data") if no_choices else Estimate(delta, status=status)
    return Fit(estimates)


def _without_values(status: Status) -> Fit:
    return Fit(dict.fromkeys(SNAPSHOT_PARAMETERS, Estimate(status=status)))


def _arriving_at_zero(table: DegreeTable, arrivals: float) -> float:
    """The first guess at the probability that a step adds a node of degree 0."""
    edges = table.edges
    zeros, beta = (table.counts[0] if table.degrees[0] == 0 else 0) / edges, 1 - arrivals
    delta = _root(table.degrees, table.counts, edges, arrivals, _FIRST_GUESS)
    uniform_rate = 1 / arrivals if math.isinf(delta) else delta / (1 + arrivals * delta)
    # (zeros + beta) / (1 - zeros·uniform_rate) - beta, in a form that is exactly 0 when zeros is.
    return float(zeros * (1 + beta * uniform_rate) / (1 - zeros * uniform_rate))


@kernel
def _root(degrees: Longs, counts: Longs, edges: int, arrivals: float, arriving_chosen: float) -> float:
    """Where `_equation` first falls through 0; 0 if it is never positive, and ∞ if it stays so."""
    low = above = 0.0
    for step in _GRID:
        high = float(step)
        below = _equation(degrees, counts, edges, arrivals, arriving_chosen, high)
        if above > 0 and below <= 0:
            for _ in range(60):  # Ridders' method, in log δ
                middle = math.sqrt(low * high)
                value = _equation(degrees, counts, edges, arrivals, arriving_chosen, middle)
                guess = middle * (middle / low) ** (value / math.sqrt(value * value - above * below))
                at_guess = _equation(degrees, counts, edges, arrivals, arriving_chosen, guess)
                settled = min(guess - low, high - guess) < 1e-11 * guess
                for point, height in ((middle, value), (guess, at_guess)):
                    if low < point < high:
                        low, above, high, below = (
                            (point, height, high, below) if height > 0 else (low, above, point, height)
                        )
                if settled or at_guess == 0:
                    break
            return float(guess)
        low, above = high, below
    return math.inf if above > 0 else 0.0


@kernel
def _equation(
    degrees: Longs, counts: Longs, edges: int, arrivals: float, arriving_chosen: float, delta: float
) -> float:
    """The paper's likelihood equation for δ or, with `_FIRST_GUESS`, its moment equation."""
    zeros = counts[0] / edges if degrees[0] == 0 else 0.0
    above, total, previous = 0, 0.0, degrees[-1]
    for i in range(len(degrees) - 1, -1, -1):
        above += counts[i]
        degree, previous = previous, degrees[i - 1] if i > 0 else 0
        total += above * _harmonic(max(previous, 1), degree, delta)
    total /= edges  # Σ q_i / (i + δ) over i ≥ 1; the term of i = 0 is (arrivals - zeros) / δ
    spread = 1 + arrivals * delta
    if arriving_chosen == _FIRST_GUESS:
        repeats = 1 - arrivals + zeros
        return float(repeats / (1 - zeros * delta / spread) - spread * (repeats - delta * total))
    return float(total + (arrivals - zeros - arriving_chosen) / delta - (1 - arriving_chosen) * arrivals / spread)


@kernel
def _harmonic(start: int, stop: int, delta: float) -> float:
    """Σ 1 / (i + δ) over `start ≤ i < stop`: term by term, then by Euler and Maclaurin's formula."""
    total = 0.0
    while start < stop and (start < 200 or stop - start < 8):
        total += 1 / (start + delta)
        start += 1
    if start < stop:
        a, b = 1 / (start + delta), 1 / (stop + delta)
        total += math.log1p((stop - start) * a) + (a - b) / 2 + (a**2 - b**2) / 12 - (a**4 - b**4) / 120
    return total
