"""Fit any binned model to a list of transitions, by penalised maximum likelihood.

A pass over the transitions gives each cell's exposure in each block. With the exposures held fixed, a block is a
multinomial draw over the cells. That likelihood is a lower bound on the true one (Jensen's inequality), and exact at
the pass's weights. Newton steps maximise it, and `mixing.settle` saves about half the passes.

The algebra is sparse, or goes through `einsum`: BLAS would start threads, which fight those of the two sides.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from pa_engine.models.ladder.mixing import settle
from pa_engine.models.ladder.rungs import Factor
from pa_engine.models.ladder.transitions import CellTransitions
from pa_engine.models.ladder.weights import Weights
from pa_engine.runtime.kernels import Floats
from pa_engine.stats import BLOCKS

_SETTLED = 0.01  # in nats: a round that gains less has moved by about a tenth of a standard error
_MOST_STEPS, _LONGEST_STEP = 20, 4.0
_STALE = 0.5  # second derivatives serve until a logarithm has moved this far


@dataclass(frozen=True, eq=False)
class BinnedFit:
    """Fitted weights, and what their intervals need. Arrays run along `weights.logs`.

    Attributes:
        chosen: How many choices each entry rests on.
        exposed: The sum over choices of (nodes in the entry) / Z, which says where nodes spend their time.
        times_covariance: Multiplies columns by the covariance matrix that holds if the model is true.
        scores: A row for each block: observed less expected choices.
        exposures: Those of the last pass, from which a further fit can start.
    """

    weights: Weights
    chosen: Floats
    exposed: Floats
    times_covariance: Callable[[Floats], Floats]
    scores: Floats
    exposures: Floats | None


def fit_weights(
    transitions: CellTransitions,
    factors: tuple[Factor, ...],
    delta: float,
    blocks: int = BLOCKS,
    guess: Weights | None = None,
    floor: int = 0,
    exposures: Floats | None = None,
) -> BinnedFit:
    """Fit the factors to the first `blocks` blocks, which must hold a choice. Later blocks have no effect.

    Args:
        delta: With `floor`, the linear model that sparse bins fall back on. It gives every node some weight.
        guess: A similar model to start from.
        exposures: Those of the guess, in the first blocks of the same list. They save a pass over those blocks.
    """
    last = [piece for piece in transitions.pieces if piece.block < blocks][-1]
    model = Weights.linear(factors, delta, transitions.cells[1 : len(last.after)], floor)
    bound = _LowerBound(model, transitions, blocks)
    logs = model.logs if guess is None else model.starting_from(guess).logs
    if exposures is not None:
        bound.make_exact(logs, len(exposures))
        bound.exposures[: len(exposures)] = exposures
        logs = bound.maximise(logs)[0]
    better = settle(bound.round_from, logs, bound.scale, _SETTLED)
    squares, means, expected = bound.curvature(better)
    return BinnedFit(
        replace(model, logs=better),
        bound.observed.sum(axis=0),
        bound.by_entry @ bound.exposures.sum(axis=0),
        # The factors are not kept: SuperLU's objects fail in a forked child if another thread made them.
        lambda columns: _inverse(squares, means)(columns),
        bound.observed - expected,
        bound.exposures,
    )


def _inverse(squares: Any, means: Floats) -> Callable[[Floats], Floats]:
    """What solves `squares - meansᵀ·means` for some columns, by Woodbury's identity."""
    solve = splu(squares, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True}).solve
    spread = np.array([solve(row) for row in means])
    core = np.linalg.inv(np.eye(len(means)) - np.einsum("ap,bp->ab", means, spread))

    def times_inverse(columns: Floats) -> Floats:
        shared = core @ np.einsum("ap,p...->a...", spread, columns)
        product: Floats = solve(columns) + np.einsum("ap,a...->p...", spread, shared)
        return product

    return times_inverse


class _LowerBound:
    """The lower bound on the penalised log-likelihood, as a function of the factors' logarithms."""

    def __init__(self, model: Weights, transitions: CellTransitions, blocks: int) -> None:
        entries = model.entries(transitions.cells)
        starts = np.arange(0, entries.size + 1, entries.shape[1])
        shape = (len(entries), len(model.logs))
        self.design: Any = csr_array((np.ones(entries.size), entries.ravel(), starts), shape=shape)
        self.by_entry = self.design.T.tocsr()
        self.transitions, self.base, self.prior = transitions, model.base(transitions.cells), model.prior()
        chosen = transitions.chosen(blocks)
        self.choices, self.observed = chosen.sum(axis=1), chosen @ self.design
        self.scale = np.sqrt(self.observed.sum(axis=0))
        self.exposures = np.zeros((0, 0))
        self._newton: tuple[Floats, Callable[[Floats], Floats]] | None = None

    def make_exact(self, logs: Floats, first: int = 0) -> None:
        """Count the exposures at `logs`, where the bound then equals the likelihood. Blocks before `first` get 0."""
        self.exposures = self.transitions.exposures(self._weights(logs), len(self.choices), first)

    def round_from(self, logs: Floats) -> tuple[Floats, float]:
        """One pass at `logs`, and then `maximise`."""
        self.make_exact(logs)
        return self.maximise(logs)

    def curvature(self, logs: Floats) -> tuple[Any, Floats, Floats]:
        """Minus the second derivatives, as `_inverse` takes them. Then the expected choices, by block and entry."""
        weights = self._weights(logs)
        rates, weighted = self.choices / self._totals(weights), self.design * weights[:, None]
        expected = (weighted.T @ self.exposures.T).T * rates[:, None]
        squares = self.by_entry @ (weighted * np.einsum("bc,b->c", self.exposures, rates)[:, None]) + self.prior
        return squares.tocsc(), expected / np.sqrt(np.maximum(self.choices, 1))[:, None], expected

    def maximise(self, logs: Floats) -> tuple[Floats, float]:
        """A point near the bound's maximum, and how much higher it is."""
        first = height = self._height(logs)
        for _ in range(_MOST_STEPS):
            if self._newton is None or np.abs(logs - self._newton[0]).max() > _STALE:
                self._newton = logs, _inverse(*self.curvature(logs)[:2])
            step = self._newton[1](self._slope(logs))
            longest = np.abs(step).max()
            step /= max(1.0, longest / _LONGEST_STEP)
            while (reached := self._height(logs + step)) < height and np.abs(step).max() > 1e-9:
                step /= 2
            logs, height, risen = logs + step, reached, reached - height
            if risen < max(_SETTLED, (height - first) / 100):
                break
        return logs, height - first

    def _slope(self, logs: Floats) -> Floats:
        weights = self._weights(logs)
        expected = weights * np.einsum("bc,b->c", self.exposures, self.choices / self._totals(weights))
        slope: Floats = self.observed.sum(axis=0) - self.by_entry @ expected - self.prior @ logs
        return slope

    def _weights(self, logs: Floats) -> Floats:
        weights: Floats = self.base * np.exp(self.design @ logs)
        return weights

    def _totals(self, weights: Floats) -> Floats:
        return np.where(self.choices > 0, np.einsum("bc,c->b", self.exposures, weights), 1.0)

    def _height(self, logs: Floats) -> float:
        fit = self.observed.sum(axis=0) @ logs - self.choices @ np.log(self._totals(self._weights(logs)))
        return float(fit - logs @ (self.prior @ logs) / 2)
