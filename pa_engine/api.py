"""The library's public names."""

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.examples import example
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.analysis.stories import explain_window
from pa_engine.analysis.workflow import analyze
from pa_engine.checks.broadcasts.accounts import CoarseTimesWarning, find_broadcasters, remove_broadcasters
from pa_engine.checks.change_points import find_change_points
from pa_engine.checks.envelope import Envelope, envelope
from pa_engine.checks.model_comparison import compare_models
from pa_engine.errors import InputError
from pa_engine.io.files import load, read, save
from pa_engine.io.limits import Limits
from pa_engine.io.options import ReadOptions
from pa_engine.io.reading import NeedsChoice
from pa_engine.models.fit import Fit
from pa_engine.models.linear.mle import fit, fit_stretches, fit_windows
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import simulate, simulate_stretches
from pa_engine.models.linear.snapshot import fit_snapshot
from pa_engine.network import Network
from pa_engine.network.period import Period, find_period
from pa_engine.render.report import write_report
from pa_engine.settings import Settings
from pa_engine.stats.estimate import Estimate

__all__ = [
    "Analysis",
    "CoarseTimesWarning",
    "Envelope",
    "Estimate",
    "Fit",
    "InputError",
    "Limits",
    "NeedsChoice",
    "Network",
    "NetworkAnalysis",
    "Parameters",
    "Period",
    "ReadOptions",
    "Settings",
    "analyze",
    "compare_models",
    "envelope",
    "example",
    "explain_window",
    "find_broadcasters",
    "find_change_points",
    "find_period",
    "fit",
    "fit_snapshot",
    "fit_stretches",
    "fit_windows",
    "load",
    "read",
    "remove_broadcasters",
    "robustness",
    "save",
    "simulate",
    "simulate_stretches",
    "sweep_threshold",
    "write_report",
]
