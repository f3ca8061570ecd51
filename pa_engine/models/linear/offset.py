"""The maximum-likelihood offset δ of one side, for each stretch of a history, with its interval.

The likelihood is written in `share = δ / (δ + scale)`, with `scale` the stretch's mean degree. That maps
δ's whole range onto [0, 1], ends included, so there is no search limit. A step that chooses degree d when
the mean degree is m adds `log(d + (scale - d)·share) - log(m + (scale - m)·share)`.

A sketch of about a hundred weighted points stands in for the steps while looking for the highest maximum
and tracing the profile interval. Newton steps over the steps themselves then make the estimate exact.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pa_engine.runtime.kernels import Bytes, Floats, Ints, Longs, kernel, summing_kernel
from pa_engine.stats.block_variance import BLOCKS, MODEL_CUTOFF, block_start, bursty_cutoff
from pa_engine.stats.estimate import NO_DATA, OK, UNBOUNDED, ZERO

_GRID = np.concatenate(([0.0], 1 / (1 + np.logspace(4, -4, 25)), [1.0]))
_DEGREE_BINS = 8 * 32
_BATCH, _SUM_BITS = 1 << 13, 44  # a batch of int32 degrees sums to less than 2⁴⁴
_LANES = 4  # neighbouring steps add to different words, so that neither waits for the other
_POOL_POINTS = 1400  # 2³¹ edges in chunks that grow by 1/64 make fewer
_SKETCH_POINTS = _DEGREE_BINS + _POOL_POINTS

Pools = NDArray[Any]
"""What each step chose from: as floats, the mean degree m; as int32, the number of nodes, so that m = step / nodes."""

_Sketch = tuple[Floats, Floats, float]  # points, their weights, and the scale


def fit_offsets(degrees: Ints, pools: Pools, bounds: Longs, inflation: float = 1.0) -> tuple[Floats, Bytes]:
    """Fit each stretch `bounds[i]:bounds[i + 1]`.

    If the pools rest on other estimates from all these stretches, `inflation` is the factor by which that multiplies
    the variance of one δ for them all.

    Returns five rows (value, low, high, model_low, model_high) and each stretch's status.
    """
    values = np.full((5, len(bounds) - 1), np.nan)
    statuses = np.full(len(bounds) - 1, NO_DATA, np.uint8)
    _fit_stretches(degrees, pools, bounds, inflation, values, statuses)
    return values, statuses


def rough_share(degrees: Ints, pools: Pools, start: int, stop: int, scale: float) -> float:
    """The sketch's best `share` for one stretch: the estimate to about three digits."""
    return best_share(sketch_of(degrees, pools, start, stop), scale)


def sketch_of(degrees: Ints, pools: Pools, start: int, stop: int) -> Floats:
    """Two rows, of points and their weights, that stand in for a stretch. Sketches can be joined side by side."""
    room = np.empty((2, _SKETCH_POINTS))
    size = _sketch(degrees, pools, start, stop, np.zeros((2 + _LANES, _DEGREE_BINS), np.int64), room[0], room[1])
    return room[:, :size].copy()


def best_share(sketch: Floats, scale: float) -> float:
    """The `share` at which a sketch's likelihood is highest; 0.5 if it is empty."""
    points, weights = np.ascontiguousarray(sketch)
    return _highest_maximum((points, weights, scale)) if len(points) else 0.5


@kernel
def mean_degree(pools: Pools, start: int, stop: int) -> float:
    """The mean degree in the middle of a stretch, which is its `scale`."""
    middle = min(max((start + stop) // 2, 1), len(pools) - 1)
    edges, nodes = _pool(pools[middle], middle)
    return edges / nodes


@kernel
def _pool(pool: Any, step: Any) -> tuple[float, float]:
    """Two numbers whose ratio is a step's mean degree. The branch is taken when the kernel is compiled."""
    if isinstance(pool, np.int32):
        return float(step), float(pool)
    return float(pool), 1.0


@kernel
def score_term(degree: float, edges: float, nodes: float, scale: float, share: float) -> tuple[float, float]:
    """One step's first derivative in `share`, and minus its second. Both are 0 where the end was new."""
    node_slope, total_slope = scale - degree, scale * nodes - edges
    node, total = degree + node_slope * share, edges + total_slope * share
    inverse = 1 / (node * total) if degree >= 0 else 0.0
    term = scale * (edges - degree * nodes) * inverse
    return term, term * (node_slope * total + total_slope * node) * inverse


@summing_kernel
def score_blocks(degrees: Ints, pools: Pools, start: int, stop: int, scale: float, share: float, sums: Floats) -> None:
    """Fill `sums`' three rows with each block's score, information and sum of squared terms."""
    blocks = sums.shape[1]
    for block in range(blocks):
        first, last = block_start(start, stop, block, blocks), block_start(start, stop, block + 1, blocks)
        block_degrees, block_pools = degrees[first:last], pools[first:last]
        score = information = squares = 0.0
        for i in range(len(block_degrees)):
            edges, nodes = _pool(block_pools[i], np.int32(first + i))  # an int64 would not be vectorised
            term, slope = score_term(float(block_degrees[i]), edges, nodes, scale, share)
            score += term
            information += slope
            squares += term * term
        sums[0, block], sums[1, block], sums[2, block] = score, information, squares


@kernel
def score_sums(degrees: Ints, pools: Pools, bounds: Longs, scale: float, share: float) -> Floats:
    """The three rows of `score_blocks`, for the blocks `bounds[i]:bounds[i + 1]`."""
    sums, one = np.empty((3, len(bounds) - 1)), np.empty((3, 1))
    for block in range(len(bounds) - 1):
        score_blocks(degrees, pools, max(bounds[block], 1), max(bounds[block + 1], 1), scale, share, one)
        sums[0, block], sums[1, block], sums[2, block] = one[0, 0], one[1, 0], one[2, 0]
    return sums


@summing_kernel
def running_scores(degrees: Ints, pools: Pools, bounds: Longs, scale: float, share: float) -> Floats:
    """The first and the last row of `score_sums`, summed up to each bound, to about six digits.

    Terms in single precision take a third of the time, which a search that goes through many stretches needs.
    """
    running, per_degree, per_node = np.zeros((2, len(bounds))), np.float32(1 - share), np.float32(scale * share)
    for block in range(len(bounds) - 1):
        first, last = max(bounds[block], 1), bounds[block + 1]
        block_degrees, block_pools, score, squares = (
            degrees[first:last],
            pools[first:last],
            np.float32(0),
            np.float32(0),
        )
        for i in range(len(block_degrees)):
            pool = _pool(block_pools[i], np.int32(first + i))
            degree, edges, nodes = np.float32(block_degrees[i]), np.float32(pool[0]), np.float32(pool[1])
            weights = (per_degree * degree + per_node) * (per_degree * edges + per_node * nodes)
            term = (edges - degree * nodes) / weights if degree >= 0 else np.float32(0)
            score += term
            squares += term * term
        running[0, block + 1] = running[0, block] + scale * score
        running[1, block + 1] = running[1, block] + scale * scale * squares
    return running


@kernel
def _fit_stretches(
    degrees: Ints, pools: Pools, bounds: Longs, inflation: float, values: Floats, statuses: Bytes
) -> None:
    room, bins = np.empty((2, _SKETCH_POINTS)), np.zeros((2 + _LANES, _DEGREE_BINS), np.int64)
    sums = np.empty((3, BLOCKS))
    for stretch in range(len(bounds) - 1):
        start, stop = max(bounds[stretch], 1), bounds[stretch + 1]
        size = _sketch(degrees, pools, start, stop, bins, room[0], room[1])
        if size == 0:
            continue
        scale = mean_degree(pools, start, stop)
        sketch = (room[0, :size], room[1, :size], scale)
        share = _highest_maximum(sketch)
        share = _exact_maximum(degrees, pools, start, stop, scale, share, room[0, 0] > 0, sums)
        squares = sums[2].sum()
        if squares == 0:  # every choice was among equals, so every δ fits alike
            continue
        inside = 0 < share < 1
        statuses[stretch] = OK if inside else (ZERO if share == 0 else UNBOUNDED)
        values[0, stretch] = scale * share / (1 - share)
        information = sums[1].sum() if inside else squares
        # Tilting the sketch gives it the exact slope at the estimate.
        tilt = (0.0 if inside else sums[0].sum()) - _sketch_score(sketch, share)
        cutoff = bursty_cutoff(sums[0], stop - start, information)
        widening = 1 + (inflation - 1) * (stop - bounds[stretch]) / (bounds[-1] - bounds[0])
        for row in range(1, 5):
            level, edge = widening * (cutoff if row < 3 else MODEL_CUTOFF), float(1 - row % 2)
            limit = _profile_limit(sketch, share, tilt, information, level, edge)
            values[row, stretch] = scale * limit / (1 - limit)
        if inside:
            # Bursts multiply δ, and a stretch that lacks the largest ones understates both δ and its spread. So the
            # upper limit also grows on the log scale, up to twice what the profile gives.
            delta, high, model_high = values[0, stretch], values[2, stretch], values[4, stretch]
            on_log_scale = delta * (model_high / delta) ** math.sqrt(cutoff / MODEL_CUTOFF)
            values[2, stretch] = min(max(high, on_log_scale), 2 * high)


@kernel
def _sketch(degrees: Ints, pools: Pools, start: int, stop: int, bins: Longs, points: Floats, weights: Floats) -> int:
    """Write the chosen degrees as points of positive weight, smallest first, then the mean degrees as
    points of negative weight. Returns how many points there are."""
    keys, packed, top = np.empty(_BATCH, np.uint8), bins[2:], 0
    for first in range(start, stop, _BATCH):
        batch = degrees[first : min(first + _BATCH, stop)]
        for i in range(len(batch)):
            # A float's leading bits make eight bins an octave. Bin 0 takes the new ends.
            keys[i] = (np.float32(batch[i] + 2).view(np.int32) >> 20) - (127 << 3)
            top = max(top, int(keys[i]))
        for i in range(len(batch)):  # one word holds a count over a sum
            packed[i & (_LANES - 1), keys[i]] += (1 << _SUM_BITS) + 1 + batch[i]
        for lane in range(_LANES):
            for key in range(top + 1):
                bins[0, key] += packed[lane, key] >> _SUM_BITS
                bins[1, key] += packed[lane, key] & ((1 << _SUM_BITS) - 1)
                packed[lane, key] = 0
    size = len(points[:0])  # with a plain 0, numba would compile the two calls below twice
    for key in range(top + 1):
        if key > 0 and bins[0, key] > 0:
            points[size], weights[size] = bins[1, key] / bins[0, key] - 1, bins[0, key]
            size += 1
        bins[0, key] = bins[1, key] = 0
    if size == 0:
        return 0
    if isinstance(pools[0], np.int32):
        return _sketch_counted(degrees, pools, start, stop, points, weights, size)
    return _sketch_means(degrees[start:stop], pools[start:stop], points, weights, size)


@kernel
def _sketch_means(degrees: Ints, means: Floats, points: Floats, weights: Floats, size: int) -> int:
    """Add a point for every sixteenth of an octave of mean degrees, from 2⁻³² on."""
    counts, sums = np.zeros(_POOL_POINTS), np.zeros(_POOL_POINTS)
    for i in range(len(degrees)):
        if degrees[i] >= 0:
            key = max(int(np.float32(means[i]).view(np.int32) >> 19) - ((127 - 32) << 4), 0)
            counts[key] += 1
            sums[key] += means[i]
    for key in range(_POOL_POINTS):
        if counts[key] > 0:
            points[size], weights[size] = sums[key] / counts[key], -counts[key]
            size += 1
    return size


@kernel
def _sketch_counted(
    degrees: Ints, nodes: Ints, start: int, stop: int, points: Floats, weights: Floats, size: int
) -> int:
    """Add a point for each chunk of steps over which the edges grow by 1/64."""
    while start < stop:
        last = min(stop, start + max(1, start >> 6))
        chunk_degrees, chunk_nodes = degrees[start:last], nodes[start:last]
        steps = edge_sum = node_sum = 0
        for i in range(len(chunk_degrees)):
            chosen = -int(chunk_degrees[i] >= 0)  # as a mask, since int64 has no vector product
            steps -= chosen
            edge_sum += chosen & (start + i)
            node_sum += chosen & chunk_nodes[i]
        if steps > 0:
            points[size], weights[size] = edge_sum / node_sum, -steps
            size += 1
        start = last
    return size


@summing_kernel
def _sketch_score(sketch: _Sketch, share: float) -> float:
    (points, weights, scale), score = sketch, 0.0
    for i in range(len(points)):
        score += weights[i] * (scale - points[i]) / (points[i] + (scale - points[i]) * share)
    return score


@kernel
def _sketch_gain(sketch: _Sketch, share: float, base: float) -> float:
    """The log-likelihood at `share`, less that at `base`."""
    (points, weights, scale), gain = sketch, 0.0
    for i in range(len(points)):
        slope = scale - points[i]
        gain += weights[i] * np.log((points[i] + slope * share) / (points[i] + slope * base))
    return gain


@kernel
def _highest_maximum(sketch: _Sketch) -> float:
    best, rising = -1.0, True
    for i in range(len(_GRID) + 1):
        was_rising, rising = rising, i < len(_GRID) and _sketch_score(sketch, _GRID[i]) > 0
        if was_rising and not rising:
            low, high = _GRID[max(i - 1, 0)], _GRID[min(i, len(_GRID) - 1)]
            for _ in range(18):
                middle = (low + high) / 2
                climbing = _sketch_score(sketch, middle) > 0
                low, high = (middle, high) if climbing else (low, middle)
            peak = (low + high) / 2
            if best < 0 or _sketch_gain(sketch, peak, best) > 0:
                best = peak
    return best


@kernel
def _exact_maximum(
    degrees: Ints, pools: Pools, start: int, stop: int, scale: float, share: float, may_be_zero: bool, sums: Floats
) -> float:
    """Climb from `share` to the exact maximum, and leave the block sums there in `sums`."""
    low, high, may_be_one = 0.0, 1.0, True
    for _ in range(200):
        score_blocks(degrees, pools, start, stop, scale, share, sums)
        score, information, noise = sums[0].sum(), sums[1].sum(), 1e-11 * math.sqrt(sums[2].sum())
        if noise == 0 or (share == 0 and score <= noise) or (share == 1 and score >= -noise):
            break
        if score > 0:
            low, may_be_zero = share, False
        else:
            high, may_be_one = share, False
        step = score / information if information > 0 else math.copysign(1.0, score)
        if abs(step) < 1e-5 * min(share, 1 - share):
            return share + step
        share += step
        if share < low + 1e-9 and may_be_zero:
            share = 0.0
        elif share > high - 1e-9 and may_be_one:
            share = 1.0
        elif not low < share < high:
            share = (low + high) / 2
    return share


@kernel
def _profile_limit(sketch: _Sketch, best: float, tilt: float, information: float, cutoff: float, edge: float) -> float:
    """The share between `best` and `edge` at which twice the log-likelihood has dropped by `cutoff`."""
    if best == edge:
        return edge
    inner, outer, wanted, tried_edge = best, edge, math.sqrt(cutoff), False
    share = best + math.copysign(wanted / math.sqrt(information), edge - best)
    for _ in range(100):
        if not min(inner, outer) < share < max(inner, outer):
            share, tried_edge = (edge if outer == edge and not tried_edge else (inner + outer) / 2), True
        drop = -2 * (_sketch_gain(sketch, share, best) + tilt * (share - best))
        root = math.sqrt(max(drop, 0.0))
        if share == edge and root <= wanted:
            break
        inner, outer = (share, outer) if root < wanted else (inner, share)
        if abs(root - wanted) < 1e-3:
            break
        # The root of the drop is nearly straight in share, so Newton needs two or three steps.
        share += (root - wanted) * root / (_sketch_score(sketch, share) + tilt)
    return share
