"""Fit any binned model to a list of transitions, by penalised maximum likelihood.

A pass over the transitions gives each cell's exposure in each block. With the exposures held fixed, a block is a
multinomial draw over the cells. That likelihood is a lower bound on the true one (Jensen's inequality), and exact at
the pass's weights. Newton steps maximise it, and Anderson mixing of the last few rounds saves about half the passes.

The algebra is sparse, or goes through `einsum`: BLAS would start threads, which fight those of the two sides.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from pa_engine.models.ladder.rungs import Factor
from pa_engine.models.ladder.transitions import CellTransitions
from pa_engine.models.ladder.weights import Weights
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import BLOCKS

_SETTLED = 0.01  # in nats: a round that gains less has moved by about a tenth of a standard error
_MOST_PASSES, _MOST_STEPS, _ROUNDS_MIXED, _LONGEST_STEP = 100, 20, 5, 4.0


@dataclass(frozen=True, eq=False)
class BinnedFit:
    """Fitted weights, and what their intervals need. Arrays run along `weights.logs`.

    Attributes:
        chosen: How many choices each entry rests on.
        exposed: The sum over choices of (nodes in the entry) / Z, which says where nodes spend their time.
        times_covariance: Multiplies columns by the covariance matrix that holds if the model is true.
        scores: A row for each block: observed less expected choices.
    """

    weights: Weights
    chosen: Floats
    exposed: Floats
    times_covariance: Callable[[Floats], Floats]
    scores: Floats


def fit_weights(
    transitions: CellTransitions,
    factors: tuple[Factor, ...],
    delta: float,
    blocks: int = BLOCKS,
    guess: Weights | None = None,
    floor: int = 0,
) -> BinnedFit:
    """Fit the factors to the first `blocks` blocks, which must hold a choice. Later blocks have no effect.

    Args:
        delta: With `floor`, the linear model that sparse bins fall back on. It gives every node some weight.
        guess: A similar model to start from.
    """
    last = [piece for piece in transitions.pieces if piece.block < blocks][-1]
    model = Weights.linear(factors, delta, transitions.cells[1 : len(last.after)], floor)
    bound = _LowerBound(model, transitions, blocks)
    logs = model.logs if guess is None else model.starting_from(guess).logs
    rounds: list[tuple[Floats, Floats]] = []
    least = np.inf
    for _ in range(_MOST_PASSES):
        bound.make_exact(logs)
        better, gain = bound.maximise(logs)
        if gain < _SETTLED:
            break
        if gain > least:  # the mixing overshot
            rounds = []
        rounds, least = [*rounds[-_ROUNDS_MIXED:], (better, (better - logs) * bound.scale)], gain
        logs = _mix(rounds)
    return BinnedFit(
        replace(model, logs=better),
        bound.observed.sum(axis=0),
        bound.exposures.sum(axis=0) @ bound.design,
        bound.covariance(bound.expected(better)),
        bound.observed - bound.expected(better) @ bound.design,
    )


def _mix(rounds: list[tuple[Floats, Floats]]) -> Floats:
    """Anderson mixing: average the rounds' results, with the weights that make their average change smallest."""
    results, changes = (np.array(part) for part in zip(*rounds, strict=True))
    blend = np.linalg.lstsq(np.diff(changes, axis=0).T, changes[-1], rcond=1e-6)[0]
    jump = blend @ np.diff(results, axis=0)
    mixed: Floats = results[-1] - jump / max(1.0, np.abs(jump).max())
    return mixed


def _times_inverse(squares: Any, means: Floats, columns: Floats) -> Floats:
    """Solve `squares - meansᵀ·means` for these columns, by Woodbury's identity."""
    # The factors are not kept: SuperLU's objects fail in a forked child if another thread made them.
    solve = splu(squares, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True}).solve
    spread = np.array([solve(row) for row in means])
    core = np.eye(len(means)) - np.einsum("ap,bp->ab", means, spread)
    shared = np.linalg.solve(core, np.einsum("ap,p...->a...", spread, columns))
    product: Floats = solve(columns) + np.einsum("ap,a...->p...", spread, shared)
    return product


class _LowerBound:
    """The lower bound on the penalised log-likelihood, as a function of the factors' logarithms."""

    def __init__(self, model: Weights, transitions: CellTransitions, blocks: int) -> None:
        entries = model.entries(transitions.cells)
        starts = np.arange(0, entries.size + 1, entries.shape[1])
        shape = (len(entries), len(model.logs))
        self.design: Any = csr_array((np.ones(entries.size), entries.ravel(), starts), shape=shape)
        self.transitions, self.base, self.prior = transitions, model.base(transitions.cells), model.prior()
        chosen = transitions.chosen(blocks)
        self.choices, self.observed = chosen.sum(axis=1), chosen @ self.design
        self.scale = np.sqrt(self.observed.sum(axis=0))
        self.exposures = np.zeros_like(chosen)

    def make_exact(self, logs: Floats) -> None:
        """Count the exposures at `logs`, where the bound then equals the likelihood."""
        self.exposures = self.transitions.exposures(self._weights(logs), len(self.choices))

    def expected(self, logs: Floats) -> Floats:
        """The expected choices, by block and cell."""
        weights = self._weights(logs)
        expected: Floats = self.exposures * weights
        expected *= (self.choices / self._totals(weights))[:, None]
        return expected

    def covariance(self, expected: Floats) -> Callable[[Floats], Floats]:
        """The inverse of minus the second derivatives."""
        means = expected @ self.design / np.sqrt(np.maximum(self.choices, 1))[:, None]
        squares = self.design.T @ (self.design * expected.sum(axis=0)[:, None]) + self.prior
        return partial(_times_inverse, squares.tocsc(), means)

    def maximise(self, logs: Floats) -> tuple[Floats, float]:
        """A point near the bound's maximum, and how much higher it is."""
        first = height = self._height(logs)
        for _ in range(_MOST_STEPS):
            expected = self.expected(logs)
            slope = self.observed.sum(axis=0) - expected.sum(axis=0) @ self.design - self.prior @ logs
            step = self.covariance(expected)(slope)
            longest = np.abs(step).max()
            step /= max(1.0, longest / _LONGEST_STEP)
            while (reached := self._height(logs + step)) < height and np.abs(step).max() > 1e-9:
                step /= 2
            logs, height = logs + step, reached
            if longest < 1:
                break
        return logs, height - first

    def _weights(self, logs: Floats) -> Floats:
        weights: Floats = self.base * np.exp(self.design @ logs)
        return weights

    def _totals(self, weights: Floats) -> Floats:
        return np.where(self.choices > 0, np.einsum("bc,c->b", self.exposures, weights), 1.0)

    def _height(self, logs: Floats) -> float:
        fit = self.observed.sum(axis=0) @ logs - self.choices @ np.log(self._totals(self._weights(logs)))
        return float(fit - logs @ (self.prior @ logs) / 2)
