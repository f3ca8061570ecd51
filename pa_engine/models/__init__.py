"""Models of growth. Each is fitted, scored and simulated through one protocol."""

from pa_engine.models.ageing.fitting import choices_of
from pa_engine.models.fit import Estimator, Fit
from pa_engine.models.history import Tables, degree_tables, history_of
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.linear.simulate_kinds import simulate

__all__ = [
    "Estimator",
    "Fit",
    "Parameters",
    "Tables",
    "choices_of",
    "degree_tables",
    "generator",
    "history_of",
    "simulate",
]
