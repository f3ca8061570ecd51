"""One side's degrees beside those of simulated networks: the global envelope, its test and the misfit.

The envelope is by extreme rank length (Myllymäki, Mrkvička, Grabarnik, Seijo and Hahn, 2017).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.stats.degrees import DegreeTable

LEVEL = 0.025
"""Each side is tested at this level, so that a network is wrongly rejected at most 5% of the time."""

RUNS_TO_TEST = round(1 / LEVEL) - 1
"""With fewer simulations no p-value can reach `LEVEL`."""

RUNS_TO_JUDGE = 10
"""With fewer simulations a misfit is not told apart from chance."""

SMALL_MISFIT = 0.02
"""A misfit up to this does not matter: the tails differ by 5%."""

Verdict = Literal["close", "misses", "unclear"]

_RUNS_FOR_CHANCE = 20
_BEYOND_CHANCE = 1.5  # a margin, as a true model exceeds the largest of twenty misfits one time in 21
_TAIL_NODES = 10
_OCTAVE_STEPS = np.unique(np.concatenate([[0], np.round(2 ** np.arange(0, 32, 0.5))])).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Comparison:
    """How one side's degrees compare with simulations.

    Attributes:
        data: The observed degrees.
        simulations: Those of each simulated network.
        bins: For each bin of degrees `first` to `last`, the share of nodes in the `data`, and the
            simulations' `median` and band, `low` to `high`. Degree 0 is a bin, and the last has the far tail.
        p_value: The share of all curves, the data's included, that are at least as extreme as the data's.
        misfit: See `misfit`.
    """

    data: DegreeTable
    simulations: tuple[DegreeTable, ...]
    bins: pd.DataFrame
    p_value: float
    misfit: float

    @classmethod
    def of(cls, data: DegreeTable, simulations: Sequence[DegreeTable]) -> Comparison:
        """Compare `data` with at least one simulation."""
        tables = [data, *simulations]
        # The bins depend on all curves alike, so that the data's stays exchangeable with the others.
        reach = max(1, *(table.largest(_TAIL_NODES) for table in tables))
        firsts = _OCTAVE_STEPS[: np.searchsorted(_OCTAVE_STEPS, reach, side="right")]
        counts = -np.diff([table.at_least(firsts) for table in tables], append=0)
        bins, p_value = _global_band(counts / counts.sum(axis=1, keepdims=True))
        bins.insert(0, "first", firsts)
        bins.insert(1, "last", np.append(firsts[1:] - 1, max(firsts[-1], *(t.largest() for t in tables))))
        return cls(data, tuple(simulations), bins, p_value, misfit(data, simulations))

    @property
    def runs(self) -> int:
        """The number of simulations."""
        return len(self.simulations)

    @property
    def is_test(self) -> bool:
        """Whether it has enough runs to be able to reject."""
        return self.runs >= RUNS_TO_TEST

    @property
    def rejected(self) -> bool:
        """Whether the data leaves the envelope."""
        return self.p_value <= LEVEL

    @cached_property
    def chance(self) -> float:
        """The largest misfit of up to twenty of the simulations, each against the others. NaN with too few."""
        runs = self.simulations
        if len(runs) < RUNS_TO_JUDGE:
            return math.nan
        degrees = _doublings(max(run.largest(_TAIL_NODES) for run in runs))
        tails = np.array([run.tail(degrees) for run in runs])
        misfits = [_distance(run, np.delete(tails, place, 0)) for place, run in enumerate(runs[:_RUNS_FOR_CHANCE])]
        return float(np.fmax.reduce(misfits))

    @property
    def verdict(self) -> Verdict:
        """Whether the model misses these degrees. Every page and every model goes by this one rule.

        A misfit too small to matter is `close`, even if the test rejects. A larger one `misses` if it is beyond
        chance, and is otherwise `unclear`. Only `close` is a fit: a model whose simulations vary wildly has large
        misfits by chance, and must not pass for better than a steady one that comes nearer.
        """
        if self.misfit <= SMALL_MISFIT:
            return "close"
        return "misses" if self.rejected or self.misfit > _BEYOND_CHANCE * self.chance else "unclear"

    def tail(self) -> pd.DataFrame:
        """The share of nodes with at least each `degree`, in the form of `bins`, with its own band."""
        tables = [self.data, *self.simulations]
        degrees = np.unique(np.geomspace(1, max(table.largest() for table in tables), 60).round()).astype(int)
        band, _ = _global_band(np.array([table.tail(degrees) for table in tables]))
        band.insert(0, "degree", degrees)
        return band


def misfit(data: DegreeTable, simulations: Sequence[DegreeTable]) -> float:
    """The mean distance, in powers of ten, between the data's tail and the simulations' median tail.

    It is taken at degrees 1, 2, 4, … up to the data's tenth largest. 0.3 is a factor of two. NaN if fewer
    than ten nodes have a positive degree.
    """
    degrees = _doublings(data.largest(_TAIL_NODES))
    return _distance(data, np.array([table.tail(degrees) for table in simulations]))


def _doublings(top: int) -> Longs:
    return 2 ** np.arange(top.bit_length())


def _distance(data: DegreeTable, tails: Floats) -> float:
    """`misfit`, from each simulation's tail at the `_doublings` up to the data's tenth largest degree, or beyond."""
    if not len(degrees := _doublings(data.largest(_TAIL_NODES))):
        return math.nan
    simulated = np.maximum(np.median(tails[:, : len(degrees)], axis=0), 0.5 / data.nodes)
    return float(np.abs(np.log10(data.tail(degrees) / simulated)).mean())


def _global_band(curves: Floats) -> tuple[pd.DataFrame, float]:
    """The band and the p-value of the first curve. Too few curves to test give the simulations' range."""
    as_extreme = _count_as_extreme(curves)
    inside = curves[as_extreme > LEVEL * len(curves)] if len(curves) > RUNS_TO_TEST else curves[1:]
    columns = {
        "data": curves[0],
        "low": inside.min(axis=0),
        "median": np.median(curves[1:], axis=0),
        "high": inside.max(axis=0),
    }
    return pd.DataFrame(columns), float(as_extreme[0] / len(curves))


def _count_as_extreme(curves: Floats) -> Longs:
    """For each curve, how many are at least as extreme: by their mid-ranks from the nearer end, sorted."""
    ranks = pd.DataFrame(curves).rank().to_numpy()
    profiles = np.sort(np.minimum(ranks, len(curves) + 1 - ranks), axis=1)
    _, places, counts = np.unique(profiles, axis=0, return_inverse=True, return_counts=True)
    as_extreme: Longs = np.cumsum(counts)[places]
    return as_extreme
