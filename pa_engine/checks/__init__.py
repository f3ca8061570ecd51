"""Checks of a model against a network: broadcasts, change points, the test of fit, and the ladder's comparison."""

from pa_engine.checks.broadcasts.accounts import Broadcasts, Removal, can_find_broadcasts
from pa_engine.checks.envelope import Envelope
from pa_engine.checks.model_comparison import ModelComparison

__all__ = ["Broadcasts", "Envelope", "ModelComparison", "Removal", "can_find_broadcasts"]
