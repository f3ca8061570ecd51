"""One side's choices, as the pairs (d, m) to which every kind of network comes down."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pa_engine.models.linear import offset
from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs
from pa_engine.stats.estimate import FLOOR, STATUSES, ZERO, Estimate


@dataclass(frozen=True, eq=False)
class Choices:
    """A *slot* for each end on this side, with the degree d that it chose and the mean degree m on offer.

    Slot `i` belongs to edge `i // per_edge`, or at least to that edge's moment. Both d and m count from the floor.
    The methods take edges, not slots. Their `share` is D / (D + scale), where D = δ + floor.

    Attributes:
        degrees: d, or -1 for an end that is not scored.
        pools: m, in the form that the kernels take. See `means`.
        floor: The degree k₀ with which nodes join the pool. δ can go down to -k₀.
        no_repeats: Whether m leaves out the nodes that the chooser already has.
        order: Each slot's place in `network.ends(side)`; None if that is the slot itself. Within a moment the ends are
            grouped by the node at the other end, so that blocks of slots keep a burst together.
        inflation: The factor by which δ's variance grows because m itself rests on estimates.
        bias: How far too high log(δ + floor) comes out because the dates are coarse. `fit` removes it.
        doubt: The half-width of the interval of `bias`.
        no_loops: Whether m leaves out the chooser itself.
    """

    degrees: Ints
    pools: offset.Pools
    per_edge: int = 1
    floor: int = 0
    no_repeats: bool = False
    order: Ints | None = None
    inflation: float = 1.0
    bias: float = 0.0
    doubt: float = 0.0
    no_loops: bool = False

    def slots(self, start: int, stop: int) -> Longs:
        """The scored slots of the edges `start:stop`."""
        first = start * self.per_edge
        return first + np.flatnonzero(self.degrees[first : stop * self.per_edge] >= 0)

    def count(self, start: int, stop: int) -> int:
        """How many choices the edges `start:stop` made."""
        return int(np.count_nonzero(self.degrees[start * self.per_edge : stop * self.per_edge] >= 0))

    def means(self, slots: Longs) -> Floats:
        """m at these scored slots."""
        return slots / self.pools[slots] if self.pools.dtype == np.int32 else self.pools[slots]

    def scale(self, start: int, stop: int) -> float:
        """A typical m of the edges `start:stop`."""
        return offset.mean_degree(self.pools, start * self.per_edge, stop * self.per_edge)

    def rough_share(self, start: int, stop: int, scale: float) -> float:
        """The best `share` for the edges `start:stop`, to about three digits."""
        return offset.best_share(self.sketch(start, stop), scale)

    def sketch(self, start: int, stop: int) -> Floats:
        """The edges `start:stop` as a few weighted points. See `sketch_of`."""
        return offset.sketch_of(self.degrees, self.pools, max(start * self.per_edge, 1), stop * self.per_edge)

    def score_sums(self, bounds: ArrayLike, scale: float, share: float) -> Floats:
        """Three rows: the score in `share`, the information and the sum of squared terms of each block of edges."""
        return offset.score_sums(self.degrees, self.pools, np.asarray(bounds, np.int64) * self.per_edge, scale, share)

    def running_scores(self, bounds: Longs, scale: float, share: float) -> Floats:
        """Two rows: the score and the sum of squared terms from the first of `bounds` to each, to about six digits."""
        return offset.running_scores(self.degrees, self.pools, bounds * self.per_edge, scale, share)

    def fit(self, bounds: ArrayLike) -> tuple[Floats, Bytes]:
        """δ of each stretch of edges `bounds[i]:bounds[i + 1]`, in the form that `fit_offsets` gives."""
        slots = np.asarray(bounds, np.int64) * self.per_edge
        values, statuses = offset.fit_offsets(self.degrees, self.pools, slots, self.inflation)
        if self.doubt:
            values = _widened(values, self.doubt) * np.exp(-self.bias)
        if self.floor:
            statuses[statuses == ZERO] = FLOOR
        return values - self.floor, statuses

    def estimate(self, start: int, stop: int) -> Estimate:
        """δ of the edges `start:stop`."""
        values, statuses = self.fit([start, stop])
        value, low, high, model_low, model_high = values[:, 0].tolist()
        return Estimate(value, low, high, STATUSES[statuses[0]], model_low, model_high)


def _widened(values: Floats, doubt: float) -> Floats:
    """The rows of `fit_offsets`, with an independent error of this half-width added on the log scale."""
    with np.errstate(divide="ignore", invalid="ignore"):
        reach = np.nan_to_num(np.abs(np.log(values[1:] / values[0])), posinf=0)
    directions = np.array([[-1], [1], [-1], [1]])
    return np.vstack([values[0], values[1:] * np.exp(directions * (np.hypot(reach, doubt) - reach))])
