"""δ from the final degrees alone, for citation, undirected and two-mode networks.

With `N_k` nodes of degree above k, steady arrivals give `Σ N_k / (k + δ) = Σ N_k / (mean degree + δ)`, both sums from
the degree on arrival. The root is too high in a small network and in one without repeats, so it is corrected by
simulation. The work is done on the share of choices that ignore the edges gained since arrival, which lies in [0, 1].
"""

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma

from pa_engine.models.fit import Fit
from pa_engine.models.history import Tables
from pa_engine.models.linear.simulate_choices import Attachment
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.linear.steady import SteadyGrowth, usual_degree
from pa_engine.network import SIDES, Network, Side, delta_name
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.stats import DegreeTable
from pa_engine.stats.estimate import Estimate, Status

# The correction has a seed and a count of its own, so that no setting moves an estimate.
_SEED, _STREAM = 0, 8
_RUNS, _SIMULATED_EDGES = 16, 500_000
_EDGE = 1e-6  # no data could tell a share this near to 0 or 1 from it
_FEW_REPEATS = 0.001
_FLATTEST, _STEEPEST = 0.3, 2.0


@dataclass(frozen=True)
class Correction:
    """Networks that grow with the share `true` have the root `found` on average, which rises with this `slope`."""

    true: float = 0.0
    found: float = 0.0
    slope: float = 1.0

    def __call__(self, root: float) -> float:
        return root if root in (0, 1) else float(np.clip(self.true + (root - self.found) / self.slope, 0, 1))


@dataclass(frozen=True, eq=False, repr=False)
class SnapshotFit(Fit):
    """A snapshot's estimates, with the `corrections` that led to them."""

    corrections: dict[Side, Correction] = field(default_factory=dict)

    def refit(self, tables: Tables) -> SnapshotFit:
        """The estimates for other degrees, with the same floors and corrections."""
        estimates = {}
        for side, table in tables.items():
            floor = self.floors[side]
            share = self.corrections.get(side, Correction())(_root(table, floor))
            limits: dict[float, Status] = {0: "floor" if floor else "zero", 1: "unbounded"}
            status: Status = "no-data" if math.isnan(share) else limits.get(share, "ok")
            estimates[delta_name(side)] = Estimate(_delta(share, table, floor), status=status)
        return replace(self, estimates=estimates)


def fit_kind(network: Network, edges: int, tables: Tables, no_repeats: bool) -> SnapshotFit:
    """The estimates for the first `edges` edges, whose degrees are `tables`."""
    floors = {side: 0 if network.kind == "citation" else usual_degree(table) for side, table in tables.items()}
    plain = SnapshotFit({}, kind=network.kind, floors=floors, no_repeats=no_repeats)
    roots = {side: _root(table, floors[side]) for side, table in tables.items()}
    inside = [side for side, root in roots.items() if 0 < root < 1]
    runs = min(_RUNS, _SIMULATED_EDGES // max(edges, 1))
    # A large network's bias is below the noise of a few simulations, unless it avoids many repeats.
    if not inside or (runs < _RUNS and not no_repeats) or (runs == 0 and _chance_repeats(network) < _FEW_REPEATS):
        return plain.refit(tables)
    growth = SteadyGrowth.of(network, edges, tables, floors, not no_repeats)
    simulated = partial(_mean_roots, growth, tables, max(runs, 1), inside)
    observed, tried = np.array([roots[side] for side in inside]), dict(roots)
    found, slopes = simulated(tried), np.eye(len(inside))
    # One step of Newton's method. Without repeats each side's root depends on both offsets, so they move in turn:
    # each to where its bias points, and far enough for a slope to show through the noise. In the largest networks
    # that would take too long, and the slopes are taken as 1.
    for place, side in enumerate(inside if runs else []):
        root, bias, before = roots[side], found[place] - observed[place], found
        step = math.copysign(max(abs(bias), 4 / math.sqrt(_gained(tables[side], floors[side]).sum())), -bias)
        tried[side] = min(max(root + step, root / 8), 1 - (1 - root) / 8)
        found = simulated(tried)
        slopes[:, place] = (found - before) / (tried[side] - root)
    if not np.isfinite(slopes).all():
        return plain.refit(tables)
    own = np.diag(slopes).clip(_FLATTEST, _STEEPEST)
    slopes = slopes.clip(-own[:, None] / 2, own[:, None] / 2)
    np.fill_diagonal(slopes, own)
    solved = np.array([tried[side] for side in inside]) + np.linalg.solve(slopes, observed - found)
    corrections = {
        side: Correction(*map(float, each)) for side, *each in zip(inside, solved, observed, own, strict=True)
    }
    return replace(plain, corrections=corrections).refit(tables)


def _chance_repeats(network: Network) -> float:
    """About the share of the edges that would repeat a pair if the ends were matched at random."""
    sides: tuple[Side, Side] = ("all", "all") if network.kind == "undirected" else SIDES
    squares = [float(np.square(network.degrees(side), dtype=np.float64).sum()) for side in sides]
    ends = network.edges * (2 if network.kind == "undirected" else 1)
    return squares[0] * squares[1] / (2 * ends**3)


def _mean_roots(
    growth: SteadyGrowth, tables: Tables, runs: int, sides: list[Side], shares: dict[Side, float]
) -> Floats:
    """For each of `sides`, the mean root of networks that grow with these shares."""
    floors = growth.floors
    deltas = {side: _delta(1.0 if math.isnan(s) else s, tables[side], floors[side]) for side, s in shares.items()}
    rules = {side: Attachment(delta, floors[side]) for side, delta in deltas.items()}
    grown = [growth.simulate_degrees(rules, generator(_SEED, _STREAM, run)) for run in range(runs)]
    return np.array([np.mean([_root(each[side], floors[side]) for each in grown]) for side in sides])


def _gained(table: DegreeTable, floor: int) -> Longs:
    """For each degree, the edges that its nodes have above the floor."""
    return np.asarray(table.counts * np.maximum(table.degrees - floor, 0))


def _delta(share: float, table: DegreeTable, floor: int) -> float:
    mean = _gained(table, floor).sum() / max(table.nodes, 1)
    return math.inf if share == 1 else float(mean * share / (1 - share) - floor)


def _root(table: DegreeTable, floor: int) -> float:
    """The share that solves the equation; 0 or 1 if none does, and NaN if the degrees hold too few choices."""
    gains, choices = np.maximum(table.degrees - floor, 0), _gained(table, floor).sum()
    if choices < 2 or table.nodes < 3:
        return math.nan
    mean = choices / table.nodes

    def equation(share: float) -> float:
        offset = mean * share / (1 - share)
        return float(table.counts @ (digamma(gains + offset) - digamma(offset)) * (mean + offset) / choices - 1)

    # Near 1 rounding swamps the equation. Its sign there is that of a geometric law's variance less the degrees'.
    highest = 1 - 100 * _EDGE
    if table.counts @ (gains * (gains - 1.0)) <= 2 * mean * choices or equation(highest) >= 0:
        return 1.0
    return 0.0 if equation(_EDGE) <= 0 else float(brentq(equation, _EDGE, highest, xtol=1e-10))
