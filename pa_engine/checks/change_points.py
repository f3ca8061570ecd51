"""Change points in δ: any number, at any scale, with no tuning, whatever the window or the period.

A stretch is cut into blocks, and the blocks' score sums are scanned for the run of blocks that differs most
from the rest, which also catches a change that is later undone. Permuting the blocks calibrates the scan, so
bursts shorter than a block raise no alarm. A stretch that fails is split at the best edge, and each part is
tested in turn. Then each change is placed and tested again between its neighbours.

Many changes in a row pass that test, because no one run stands out among the others. So each stretch that is left
is also searched for steps, in short blocks, and each step is tested in its own neighbourhood.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pa_engine.models import choices_of
from pa_engine.models.linear.offset import best_share
from pa_engine.models.moments import at_moments
from pa_engine.network import Network, Period, Side, delta_name, whole
from pa_engine.runtime.kernels import Floats, Longs
from pa_engine.runtime.workers import for_each_side
from pa_engine.stats.block_scan import FEWEST_BLOCKS, FEWEST_PERMUTED, best_split, run_stands_out
from pa_engine.stats.block_variance import EDGES_PER_WAVE
from pa_engine.stats.steps import find_steps, overdispersed

_MOST_BLOCKS, _SHORTEST_BLOCK = 100, 400
_PIECES = 8  # of a block, to narrow down where a change lies
_SHORTEST_CHUNK, _MOST_CHUNKS = 1 << 15, 64
_VARIES_LEVEL, _LONG_BLOCKS = 0.01, 10

FEWEST_EDGES = FEWEST_PERMUTED * _SHORTEST_BLOCK
"""In a shorter history a change cannot be told from a burst, and none is looked for."""


@dataclass(frozen=True)
class Course:
    """How one side's δ runs through the whole history.

    Attributes:
        bounds: 0, the first edge after each change, and the number of edges.
        varying: For each stretch between them, whether δ varies in it more than the model allows.
    """

    bounds: tuple[int, ...]
    varying: tuple[bool, ...]

    def change_points(self, period: Period) -> list[int]:
        """The changes that fall in a period."""
        return [edge for edge in self.bounds if period.start < edge < period.stop]

    def varies(self, period: Period) -> bool:
        """Whether δ varies more than the model allows in a stretch that the period touches."""
        stretches = zip(pairwise(self.bounds), self.varying, strict=True)
        return any(varying and start < period.stop and period.start < stop for (start, stop), varying in stretches)


@dataclass(frozen=True)
class Change:
    """A change point, with δ̂ in the stretches before and after it.

    `ratio` is the larger over the smaller, each measured from δ's floor. It is ∞ where one is at the floor or ∞, and
    NaN where one has no estimate.
    """

    side: Side
    edge: int
    time: Any
    before: float
    after: float
    ratio: float


def find_change_points(network: Network, period: Period | None = None) -> dict[Side, list[int]]:
    """For each side, the first edge after each change in δ, counted from 0.

    They are found in the whole history. With a period, those that fall in it are given.

    Raises:
        InputError: If the order of the edges is unknown.
    """
    return {side: course.change_points(period or whole(network)) for side, course in find_courses(network).items()}


def find_courses(network: Network) -> dict[Side, Course]:
    """The course of each side's δ. Raises `InputError` if the order of the edges is unknown."""
    network.require_history("Finding change points")
    searches = {side: _Search(network, side) for side in network.sides}
    return for_each_side(lambda side: searches[side].course(), network.sides, network.edges)


def can_show_changes(network: Network) -> bool:
    """Whether the history has the edges, and the moments, that it takes to tell a change from a burst."""
    if network.order == "unknown" or network.edges < FEWEST_EDGES:
        return False
    bounds = at_moments(network, np.linspace(1, network.edges, FEWEST_PERMUTED + 1).astype(np.int64))
    return len(np.unique(bounds)) > FEWEST_BLOCKS


def largest_first(stretches: Mapping[Side, pd.DataFrame], floors: Mapping[Side, float]) -> list[Change]:
    """The changes between the rows of each side's table of stretches, by their size on the log scale.

    Among those to or from a limit of δ's range, the larger is the one whose other value is further from that limit.
    """
    ranked = []
    for side, table in stretches.items():
        if len(table) < 2:
            continue
        deltas = table[delta_name(side)].tolist()
        places = zip(table["first_edge"].tolist()[1:], table["start"].to_numpy()[1:], strict=True)
        for (edge, time), (before, after) in zip(places, pairwise(deltas), strict=True):
            low, high = sorted((before + floors[side], after + floors[side]))
            if math.isnan(low + high):
                ratio, size = math.nan, (-1, 0.0)
            elif low == high:
                ratio, size = 1.0, (0, 1.0)
            else:
                ratio = high / low if low > 0 else math.inf
                size = ((low <= 0) + (high == math.inf), (high if high < math.inf else 1) / (low if low > 0 else 1))
            ranked.append((size, Change(side, edge, time, before, after, ratio)))
    return [change for _, change in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


class _Scores(NamedTuple):
    """A stretch's scores at its own δ̂, in pieces of at most `EDGES_PER_WAVE` edges, unless a moment is longer.

    Attributes:
        blocks: How many blocks the permutation test takes. Each is a whole number of pieces.
        running: The scores, and their squares, summed up to each of `bounds`.
    """

    scale: float
    share: float
    blocks: int
    bounds: Longs
    running: Floats

    @property
    def pieces(self) -> int:
        return len(self.bounds) - 1

    def grouped(self, places: Longs) -> tuple[Longs, Floats, Floats]:
        """The bounds, scores and squares of the groups between these places in `bounds`, without the empty groups."""
        bounds = self.bounds[places]
        places = places[np.append(True, bounds[1:] > bounds[:-1])]
        scores, squares = self.running[:, places[1:]] - self.running[:, places[:-1]]
        return self.bounds[places], scores, squares

    def short_blocks(self) -> tuple[Longs, Floats, Floats]:
        """`grouped` into blocks of about `EDGES_PER_WAVE` edges, or a twelfth of the stretch if that is less."""
        blocks = max((self.bounds[-1] - self.bounds[0]) // EDGES_PER_WAVE, FEWEST_PERMUTED)
        return self.grouped(np.append(np.arange(0, self.pieces, round(self.pieces / blocks)), self.pieces))

    def unexplained(self, scores: Floats) -> Floats:
        """At a limit of δ's range, a score that points beyond it is no sign of another δ, and counts as 0."""
        return np.maximum(scores, 0) if self.share == 0 else np.minimum(scores, 0) if self.share == 1 else scores

    def centred(self, scores: Floats, squares: Floats) -> tuple[Floats, Floats]:
        """Scores less their part of the total, which is not 0 at δ = 0 or ∞; and their parts of the squares."""
        total, all_squares = self.running[:, -1]
        weights = squares / all_squares
        return scores - total * weights, weights


class _Search:
    """The search on one side. It keeps each stretch's scores, so that none is gone through twice."""

    def __init__(self, network: Network, side: Side) -> None:
        self._network, self._choices = network, choices_of(network, side)
        self._sketch = cache(self._choices.sketch)
        self._scores: dict[tuple[int, int], _Scores] = {}
        self._changes: dict[tuple[int, int], int | None] = {}

    def course(self) -> Course:
        if (edges := self._network.edges) < 2:
            return Course((0, edges), (False,))
        bounds = [0]
        for start, stop in pairwise([0, *self._standing_out(edges), edges]):
            bounds += [*self._steps(start, stop), stop]
        # Inside a broadcast the scores drift while δ stays at 0 or ∞, which is no change.
        shares = [self._scores_of(*stretch).share for stretch in pairwise(bounds)]
        bounds = [0, *(edge for edge, (a, b) in zip(bounds[1:], pairwise(shares), strict=False) if a != b), edges]
        level = _VARIES_LEVEL / (len(bounds) - 1)
        return Course(tuple(bounds), tuple(self._varies(*stretch, level) for stretch in pairwise(bounds)))

    def _standing_out(self, edges: int) -> list[int]:
        """The changes that splitting finds, each placed again between its neighbours."""
        splits, stretches = [edges], [(0, edges)]
        while stretches:
            start, stop = stretches.pop()
            if (change := self._change_in(start, stop)) is not None:
                splits.append(change)
                stretches += [(start, change), (change, stop)]
        changes = [0]
        for following in sorted(splits)[1:]:
            if (change := self._change_in(changes[-1], following)) is not None:
                changes.append(change)
        return changes[1:]

    def _steps(self, start: int, stop: int) -> Iterator[int]:
        """The changes in a stretch in which none stands out."""
        scored = self._scores_of(start, stop)
        bounds, scores, squares = scored.short_blocks()
        if not scored.unexplained(scores).any():
            return
        lengths = np.diff(bounds)
        steps = find_steps(scores - scores.sum() * lengths / max(lengths.sum(), 1), squares, lengths)
        for step, following in pairwise([*bounds[steps].tolist(), stop]):
            reach = 2 * min(step - start, following - step)
            around = at_moments(self._network, np.array([max(start, step - reach), min(following, step + reach)]))
            if (change := self._change_in(*around.tolist())) is not None:
                yield (start := change)

    def _varies(self, start: int, stop: int, level: float) -> bool:
        """Whether a stretch's scores spread more than the model allows, in short blocks or in long ones."""
        scored = self._scores_of(start, stop)
        long_blocks = scored.grouped(np.arange(_LONG_BLOCKS + 1) * scored.pieces // _LONG_BLOCKS)
        return any(
            overdispersed(scored.unexplained(scores), squares, level / 2)
            for _, scores, squares in (scored.short_blocks(), long_blocks)
        )

    def _change_in(self, start: int, stop: int) -> int | None:
        """The best place to split a stretch, if a run of its blocks stands out."""
        if stop - start < FEWEST_EDGES:
            return None
        if (start, stop) not in self._changes:
            scored, change = self._scores_of(start, stop), None
            _, scores, squares = scored.grouped(np.arange(0, scored.pieces + 1, scored.pieces // scored.blocks))
            variance = scored.running[1, -1]
            if scored.unexplained(scores).any() and run_stands_out(*scored.centred(scores, squares), variance):
                change = self._best_split(scored)
            self._changes[start, stop] = change
        return self._changes[start, stop]

    def _best_split(self, scored: _Scores) -> int | None:
        """The moment before which the running score is furthest from 0.

        The pieces give the neighbourhood, which is then gone through moment by moment.
        """
        stride = scored.pieces // (scored.blocks * _PIECES)
        bounds, running = scored.bounds[::stride], scored.running[:, ::stride]
        peak = best_split(*scored.centred(*(running[:, 1:] - running[:, :-1])), 0.0, 0.0)
        first, last = max(peak - _PIECES, 0), min(peak + _PIECES, len(bounds) - 1)
        moments = at_moments(self._network, np.arange(bounds[first], bounds[last] + 1))
        sums = self._choices.score_sums(moments, scored.scale, scored.share)
        score, weight = scored.centred(*running[:, first])
        place = best_split(*scored.centred(sums[0], sums[2]), float(score), float(weight))
        return int(moments[place]) if place else None

    def _scores_of(self, start: int, stop: int) -> _Scores:
        if (scored := self._scores.get((start, stop))) is None:
            blocks = min(max((stop - start) // EDGES_PER_WAVE, FEWEST_PERMUTED), _MOST_BLOCKS)
            pieces = blocks * _PIECES * -(-(stop - start) // (blocks * _PIECES * EDGES_PER_WAVE))
            first = max(start, 1)
            bounds = at_moments(self._network, first + (stop - first) * np.arange(pieces + 1) // pieces)
            scale = self._choices.scale(first, stop)
            share = self._rough_share(first, stop, scale)
            running = self._choices.running_scores(bounds, scale, share)
            scored = self._scores[start, stop] = _Scores(scale, share, blocks, bounds, running)
        return scored

    def _rough_share(self, start: int, stop: int, scale: float) -> float:
        """A stretch's δ̂, from the sketches of its chunks, which the stretches within it use again."""
        chunk = max(self._network.edges // _MOST_CHUNKS, _SHORTEST_CHUNK)
        bounds = [start, *range(start - start % chunk + chunk, stop, chunk), stop]
        return best_share(np.hstack([self._sketch(*pair) for pair in pairwise(bounds)]), scale)
