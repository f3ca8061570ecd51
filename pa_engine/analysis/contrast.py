"""Networks or periods side by side, and which of their differences are real."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.in_period import degrees_gained
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.errors import InputError
from pa_engine.models.moments import at_moments
from pa_engine.network import Period, delta_name
from pa_engine.network.period import edges_before
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.serialize import plain
from pa_engine.settings import KindName, Moment, PartName
from pa_engine.stats import UNKNOWN, DegreeTable, Interval
from pa_engine.stats.block_variance import waves_of
from pa_engine.stats.rank_envelope import RUNS_TO_JUDGE
from pa_engine.words import quoted

Measure = Literal["share", "theta", "concentration", "delta"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

ERROR_RATE = 0.05
"""Networks that grow alike are said to differ at most this often, over the whole table."""
MOST_NETWORKS = 12
TOP_SHARE = 0.01
"""Concentration is the share of the edges that this share of the nodes has."""
LIKE_MEAN_DEGREE, LIKE_SIZE = 1.25, 2.0
"""δ is compared between networks whose mean degrees are within the first factor, and concentration between those
whose sizes are within the second."""
_DRIFT = 0.4  # growth alone moves concentration by up to this power of the size, most in small citation networks
_LUCK_OF_ARRIVALS = 2.0  # over the spread of concentration in replays; it was 0.9 to 2 on networks of four models


@dataclass(frozen=True, eq=False)
class Compared:
    """One network or period, on the side that its verdict is about.

    Attributes:
        network: Whether it is the full or the reduced one.
        edges: How many are scored.
        later: Whether there are edges before those.
        degrees: Those that the period's own edges give.
        mean_degree: At the end of the period, with all earlier edges.
        rejected: Whether the test of fit rejects the linear model. None if it was not tested.
    """

    name: str
    kind: KindName
    network: PartName
    edges: int
    later: bool
    degrees: DegreeTable
    mean_degree: float
    measures: dict[Measure, Interval]
    rejected: bool | None
    simulated: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Contrast(Displayed):
    """Several networks, or two periods of one.

    The measures are the `share` of choices that ignores popularity, the exponent `theta`, the `concentration` of the
    edges on the top 1% of the nodes, and `delta`.

    Attributes:
        differences: A row for each pair and each measure that means the same for both: `first`, `second`, `measure`,
            the second less the first as `difference`, its interval `low` to `high`, and whether it `differs`. The
            intervals hold for the whole table at once.
        with_age: Whether age matters in any of them. There θ has it counted.
        split_from: The title of the data whose periods these are, if they are periods and it has one.
    """

    networks: tuple[Compared, ...]
    differences: pd.DataFrame
    with_age: bool
    split_from: str = ""

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each network by its name, with each measure and its 95% interval."""
        rows = []
        for each in self.networks:
            row: dict[str, Any] = {name: getattr(each, name) for name in ("kind", "network", "simulated", "edges")}
            for name, measure in each.measures.items():
                row |= {name: measure.value, f"{name}_low": measure.low, f"{name}_high": measure.high}
            rows.append(row | {"model_rejected": each.rejected})
        return pd.DataFrame(rows, pd.Index([each.name for each in self.networks], name="name"))

    def beside(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of it for a file. Periods' names do not say whose they are, so the last column then does."""
        return table.assign(dataset=self.split_from) if self.split_from else table

    def to_dict(self) -> dict[str, Any]:
        """Every result, as the values of strict JSON: what `pa-engine contrast --json` prints."""
        results = {"networks": self.summary.reset_index(), "differences": self.differences, "with_age": self.with_age}
        return dict(plain(results))


def contrast(
    parts: Mapping[str, NetworkAnalysis], simulated: frozenset[str] = frozenset(), split_from: str = ""
) -> Contrast:
    """Compare these analyses, by their names. Those named in `simulated` are marked so.

    Raises:
        InputError: If there are too few or too many, or one has no history.
    """
    if not 2 <= len(parts) <= MOST_NETWORKS:
        raise InputError(f"Give from 2 to {MOST_NETWORKS} networks to compare, or a date at which to split one.")
    for name, part in parts.items():
        part.network.require_history(f"Comparing how {quoted(name)} grew")
    exponents = {name: _exponent(part) for name, part in parts.items()}
    networks = tuple(_measured(name, part, exponents[name][0], name in simulated) for name, part in parts.items())
    with_age = any(matters for _, matters in exponents.values())
    return Contrast(networks, _differences(networks), with_age, split_from)


def contrast_periods(part: NetworkAnalysis, when: Moment | None, dataset: Dataset | None = None) -> Contrast:
    """Compare the two periods of `split_at`, as those of this dataset."""
    periods = split_at(part, when)
    if dataset is None:
        return contrast(periods)
    return contrast(periods, frozenset(periods if dataset.simulated else ()), dataset.title)


def split_at(part: NetworkAnalysis, when: Moment | None) -> dict[str, NetworkAnalysis]:
    """The periods before `when` and from then on, by name. None splits the edges in half.

    Raises:
        InputError: If `when` is not a time of the network's kind, or leaves a period without an edge.
    """
    part.network.require_history("Splitting a history")
    start, stop = part.period
    if start == stop:
        raise InputError(f"The {part.name} network has no edges to split.")
    if when is None:
        cut, names = int(at_moments(part.network, (start + stop) // 2)), ("First half", "Second half")
    else:
        cut, names = edges_before(part.network, when, "The split"), (f"Before {when}", f"From {when} on")
    if not start < cut < stop:
        asked, first, last = "halfway" if when is None else quoted(when), time_at(part, start), time_at(part, stop - 1)
        raise InputError(
            f"There must be edges both before and after the split, but it is {asked} and they run from {first} to "
            f"{last}."
        )
    return dict(zip(names, (part.during(Period(start, cut)), part.during(Period(cut, stop))), strict=True))


def time_at(part: NetworkAnalysis, edge: int) -> str:
    """An edge's date, time or step, as one would type it for a split."""
    time = part.network.times_at(np.array([edge]))[0]
    return str(time.astype("datetime64[D]")) if part.network.dated else f"{time:.15g}"


def check_split(analysis: Analysis, view: View) -> None:
    """Raise `InputError` if the view has a split that the charted network does not allow."""
    if view.split is not None:
        split_at(analysis.part(view.network), view.split)


def _exponent(part: NetworkAnalysis) -> tuple[Interval, bool]:
    """θ, with age counted where it matters, and whether it does."""
    try:
        fitted = part.ladder[part.network.sides[0]]
    except InputError:  # too few choices
        return UNKNOWN, False
    return (fitted.exponent_with_age if fitted.age_matters else fitted.exponent).theta, fitted.age_matters


def _measured(name: str, part: NetworkAnalysis, theta: Interval, simulated: bool) -> Compared:
    side, fit, tested = part.network.sides[0], part.point_fit("mle"), part.envelope()
    delta, final = fit[delta_name(side)], part.degrees[side]
    degrees = part.workspace.result(degrees_gained, part.network, part.period)[side] if part.period.start else final
    measures: dict[Measure, Interval] = {
        "share": fit.uniform_shares.get(side, UNKNOWN),
        "theta": theta,
        "concentration": _concentration(part, degrees),
        "delta": Interval(delta.value, delta.low, delta.high),
    }
    rejected = tested.rejected if tested is not None and tested.is_test else None
    edges, mean_degree = part.period.stop - part.period.start, final.edges / max(final.nodes, 1)
    later = part.period.start > 0
    return Compared(
        name, part.network.kind, part.name, edges, later, degrees, mean_degree, measures, rejected, simulated
    )


def _concentration(part: NetworkAnalysis, degrees: DegreeTable) -> Interval:
    """It depends on the luck of the first nodes, which no block shows, so its spread is that of the simulations.

    They hold no period's own edges, so a later period has no interval. Those that replay the data's arrivals share a
    part of its luck, so their spread is widened.
    """
    side = part.network.sides[0]

    def top_share(table: DegreeTable) -> float:
        """The last node counts in part, or 999 nodes against 1,000 would seem a difference."""
        whole, fraction = divmod(TOP_SHARE * table.nodes, 1)
        shares = [table.top_share(int(whole) + more) if table.edges else math.nan for more in (0, 1)]
        return (1 - fraction) * shares[0] + fraction * shares[1]

    if TOP_SHARE * degrees.nodes < 1:
        return UNKNOWN
    value, tested = top_share(degrees), part.envelope()
    if part.period.start or tested is None or tested.runs < RUNS_TO_JUDGE:
        return Interval(value)
    spread = np.std([top_share(run) for run in tested[side].simulations], ddof=1) * stdtrit(tested.runs - 1, 0.975)
    delta = part.point_fit("mle")[delta_name(side)]
    bursts = (delta.high - delta.low) / (delta.model_high - delta.model_low) if delta.model_high < math.inf else 1
    spread *= bursts if 1 < bursts < math.inf else 1
    spread *= 1 if tested.drawn is None else _LUCK_OF_ARRIVALS
    return Interval(value, max(value - spread, TOP_SHARE), min(value + spread, 1.0))


def _comparable(first: Compared, second: Compared) -> Iterator[Measure]:
    """The measures that mean the same for both, and that both have with an interval."""

    def within(factor: float, one: float, other: float) -> bool:
        return first.kind == second.kind and max(one, other) <= factor * min(one, other)

    means = first.mean_degree, second.mean_degree
    suits = {"delta": within(LIKE_MEAN_DEGREE, *means), "concentration": within(LIKE_SIZE, first.edges, second.edges)}
    for name in MEASURES:
        one, other = first.measures[name], second.measures[name]
        if suits.get(name, True) and math.isfinite(one.value + other.value + one.low + other.low):
            yield name


def _drift(first: Compared, second: Compared) -> float:
    """How far apart their sizes alone can put their concentrations."""
    mean = (first.measures["concentration"].value + second.measures["concentration"].value) / 2
    return _DRIFT * abs(math.log(second.edges / first.edges)) * mean


def _differences(networks: tuple[Compared, ...]) -> pd.DataFrame:
    """Each limit joins the two reaches that push it outward (Zou and Donner, 2008), widened by Bonferroni's rule."""
    tests = [(*pair, name) for pair in combinations(networks, 2) for name in _comparable(*pair)]
    rows = []
    for first, second, name in tests:
        one, other = first.measures[name], second.measures[name]
        freedom = waves_of(first.edges) + waves_of(second.edges)
        widening = stdtrit(freedom, 1 - ERROR_RATE / 2 / len(tests)) / stdtrit(freedom, 0.975)
        difference = other.value - one.value
        drift = _drift(first, second) if name == "concentration" else 0
        low = difference - drift - widening * math.hypot(other.value - other.low, one.high - one.value)
        high = difference + drift + widening * math.hypot(other.high - other.value, one.value - one.low)
        rows.append((first.name, second.name, name, difference, low, high, bool(low > 0 or high < 0)))
    columns = ["first", "second", "measure", "difference", "low", "high", "differs"]
    return pd.DataFrame(rows, columns=columns).astype({"differs": bool})
