"""One side's weight for every cell: the linear model's, times a product of factors."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from pa_engine.models.ladder.cells import CELLS, DEGREE_FIRSTS, Trait, bins_of
from pa_engine.models.ladder.rungs import Factor
from pa_engine.models.linear.parameters import linear_weight
from pa_engine.runtime.kernels import Floats, Longs


def bin_centres(firsts: Longs) -> Floats:
    """The geometric middle of each bin of degrees. The last, open one counts as its first."""
    centres: Floats = np.sqrt(firsts * np.append(firsts[1:] - 1, firsts[-1]))
    return centres


DEGREE_CENTRES = bin_centres(DEGREE_FIRSTS)

# The prior's precisions, on the log scale. A precision of n weighs about as much as n choices, so it
# matters only in sparse bins: they follow their neighbours, and a two-way table's sparse entries stay near 1.
_DEGREE_STEP, _CLOCK_STEP, _STEP_FROM_ZERO, _TABLE_ENTRY, _LEVEL = 10.0, 1.0, 0.1, 5.0, 1e-3


@dataclass(frozen=True, eq=False)
class Weights:
    """A binned model of one side.

    Attributes:
        delta: The offset of the linear model that the factors multiply.
        bins: For each trait, the bins that the fit has seen. Any other bin counts as the nearest below it,
            so a degree beyond all those seen has the weight of the largest.
        logs: The logarithms of the factors' tables, flattened and end to end.
        floor: The linear model counts a lower degree as this one. `delta` is above minus it.
    """

    factors: tuple[Factor, ...]
    delta: float
    bins: dict[Trait, Longs]
    logs: Floats
    floor: int = 0

    @classmethod
    def linear(cls, factors: tuple[Factor, ...], delta: float, cells: NDArray[Any], floor: int = 0) -> Weights:
        """The model whose factors are all 1, with the bins that occur in `cells`."""
        bins = {trait: np.unique(bins_of(cells, trait)) for factor in factors for trait in factor}
        size = sum(math.prod(len(bins[trait]) for trait in factor) for factor in factors)
        return cls(factors, delta, bins, np.zeros(size), floor)

    @property
    def degrees(self) -> Floats:
        """The degree that stands for each of `bins["degree"]`."""
        degrees: Floats = np.maximum(DEGREE_CENTRES[self.bins["degree"]], self.floor)
        return degrees

    @cached_property
    def slices(self) -> dict[Factor, slice]:
        """Where each factor lies in `logs`."""
        stops = np.cumsum([math.prod(self._shape(factor)) for factor in self.factors]).tolist()
        return dict(zip(self.factors, map(slice, [0, *stops], stops, strict=False), strict=True))

    def starting_from(self, other: Weights) -> Weights:
        """This model with the values of each factor that `other` has too."""
        logs = self.logs.copy()
        for factor in set(self.factors) & set(other.factors):
            table = other.logs[other.slices[factor]].reshape(other._shape(factor))
            rows = [other._places(trait, self.bins[trait]) for trait in factor]
            logs[self.slices[factor]] = table[np.ix_(*rows)].ravel()
        return replace(self, logs=logs)

    def entries(self, cells: NDArray[Any]) -> Longs:
        """By cell and factor, the place in `logs` that applies."""
        places = {trait: self._places(trait, bins_of(cells, trait)) for trait in self.bins}
        columns = [
            part.start + np.ravel_multi_index([places[trait] for trait in factor], self._shape(factor))
            for factor, part in self.slices.items()
        ]
        return np.column_stack(columns)

    def base(self, cells: NDArray[Any]) -> Floats:
        """Each cell's weight before the factors."""
        return linear_weight(self.degrees[self._places("degree", bins_of(cells, "degree"))], self.delta)

    def of(self, cells: NDArray[Any]) -> Floats:
        """Each cell's weight."""
        weights: Floats = self.base(cells) * np.exp(self.logs[self.entries(cells)].sum(axis=1))
        return weights

    def table(self) -> Floats:
        """The weight of every cell, by its number."""
        traits: tuple[Trait, ...] = get_args(Trait)
        bins = np.ix_(*(np.arange(size) for size in (CELLS >> 12, 16, 16, 16)))
        places = {t: self._places(t, each) for t, each in zip(traits, bins, strict=True) if t in self.bins}
        logs = sum(
            self.logs[part].reshape(self._shape(factor))[tuple(places[trait] for trait in factor)]
            for factor, part in self.slices.items()
        )
        weights = linear_weight(self.degrees[places["degree"]], self.delta) * np.exp(logs)
        return np.broadcast_to(weights, (CELLS >> 12, 16, 16, 16)).ravel()

    def prior(self) -> csr_array:
        """The precision matrix of the Gaussian prior on `logs`."""
        diagonal, beside = np.full(len(self.logs), _TABLE_ENTRY), np.zeros(len(self.logs))
        for factor, part in self.slices.items():
            if len(factor) == 1:
                by_degree = np.where(self.bins[factor[0]][:-1] == 0, _STEP_FROM_ZERO, _DEGREE_STEP)
                firmness = by_degree if factor == ("degree",) else np.full(len(by_degree), _CLOCK_STEP)
                diagonal[part] = _LEVEL + np.append(firmness, 0) + np.append(0, firmness)
                beside[part] = -np.append(firmness, 0)
        bands: Any = [beside[:-1], diagonal, beside[:-1]]
        return csr_array(diags_array(bands, offsets=[-1, 0, 1]))

    def _shape(self, factor: Factor) -> tuple[int, ...]:
        return tuple(len(self.bins[trait]) for trait in factor)

    def _places(self, trait: Trait, bins: Longs) -> Longs:
        return np.maximum(np.searchsorted(self.bins[trait], bins, side="right") - 1, 0)
