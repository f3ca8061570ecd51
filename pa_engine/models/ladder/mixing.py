"""Reach a maximum in fewer rounds, where each round climbs a lower bound and so covers only a part of the way."""

from collections.abc import Callable

import numpy as np

from pa_engine.runtime.kernels import Floats

_MOST_ROUNDS, _ROUNDS_MIXED = 100, 6


def settle(climb: Callable[[Floats], tuple[Floats, float]], point: Floats, scale: Floats, small_gain: float) -> Floats:
    """Repeat `climb`, which gives a better point and its gain, until that is small. Returns the last round's point.

    Each round starts from a mix of the last ones. `scale` is about one over each coordinate's standard error.
    """
    rounds: list[tuple[Floats, Floats]] = []
    last_gain = np.inf
    for _ in range(_MOST_ROUNDS):
        better, gain = climb(point)
        if gain < small_gain:
            break
        if gain > last_gain:  # the mixing overshot
            rounds = []
        rounds, last_gain = [*rounds, (better, (better - point) * scale)][-_ROUNDS_MIXED:], gain
        point = _mix(rounds)
    return better


def _mix(rounds: list[tuple[Floats, Floats]]) -> Floats:
    """Anderson mixing: average the rounds' results, with the weights that make their average change smallest."""
    results, changes = (np.array(part) for part in zip(*rounds, strict=True))
    blend = np.linalg.lstsq(np.diff(changes, axis=0).T, changes[-1], rcond=1e-6)[0]
    jump = blend @ np.diff(results, axis=0)
    mixed: Floats = results[-1] - jump / max(1.0, np.abs(jump).max())
    return mixed
