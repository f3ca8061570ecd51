"""The ladder's own setting. This module imports nothing heavy."""

from dataclasses import replace

from pa_engine.settings import RUNS

LADDER_RUNS = replace(RUNS, default=20, help="How many networks to simulate from each model of the ladder.")


def ladder_runs(envelope_runs: int) -> int:
    """The ladder's runs in an analysis whose envelopes have so many. It has several models to simulate."""
    return min(envelope_runs, LADDER_RUNS.default)
