"""Estimates, variances, rank envelopes and tails. Nothing here knows a model."""

from pa_engine.stats.block_variance import BLOCKS, MODEL_CUTOFF, half_width
from pa_engine.stats.degrees import DegreeTable
from pa_engine.stats.estimate import UNKNOWN, Estimate, Interval
from pa_engine.stats.rank_envelope import Comparison

__all__ = ["BLOCKS", "MODEL_CUTOFF", "UNKNOWN", "Comparison", "DegreeTable", "Estimate", "Interval", "half_width"]
