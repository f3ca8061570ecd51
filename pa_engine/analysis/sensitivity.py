"""How much the results depend on the choices: the threshold sweep, and a referee's questions."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.analysis import Analysis, select_edges
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.checks import Removal, can_find_broadcasts
from pa_engine.checks.broadcasts.detectors import SENDER
from pa_engine.models import Fit
from pa_engine.models.linear.mle import column_of, fit
from pa_engine.models.moments import at_moments
from pa_engine.network import Network, Period, find_period
from pa_engine.network.kinds import KINDS
from pa_engine.settings import THRESHOLD, Moment

SWEEP_THRESHOLDS = (5, 10, 15, 20, 30, 40, 60, 80, 120, 200, 500, 1000)


def sweep_threshold(analysis: Analysis) -> pd.DataFrame:
    """The reduced network at each of a range of thresholds, the analysis's own included.

    Returns a row for each `threshold`: the number of `broadcasters`, the `share_removed` of the edges, and
    the estimates, in the columns of `fit_windows`. Empty where broadcasts cannot be found.
    """
    network, settings, workspace = analysis.network, analysis.settings, analysis.workspace
    if not can_find_broadcasts(network):
        return pd.DataFrame()

    choices = (settings.first_contacts, settings.no_loops, settings.since, settings.until)
    thresholds, rows = sorted({*SWEEP_THRESHOLDS, settings.threshold}), []
    for threshold in thresholds:
        removal = analysis.varied(threshold=threshold).removal
        fitted = workspace.result(_fit_without, network, removal.without_findings, *choices)
        rows.append({"threshold": threshold, "broadcasters": len(np.unique(removal.bursts[:, SENDER])), **fitted})
        if report := workspace.reporter("Trying other thresholds"):
            report(len(rows), len(thresholds))
    return pd.DataFrame(rows)


def robustness(analysis: Analysis) -> pd.DataFrame:
    """The fit under each of the choices that a referee asks about.

    Returns a row for each `check`: its `edges` scored and `nodes`, the estimates in the columns of
    `fit_windows`, and a misfit for each side, such as `misfit_in`. The checks after the thresholds vary the network
    that the verdict is about. Those that the data cannot support, or that do not apply, are left out.
    """
    subject, threshold = analysis.subject, analysis.settings.threshold
    parts: dict[str, NetworkAnalysis] = {"Full network": analysis.full}
    if can_find_broadcasts(analysis.network):
        parts["Reduced network"] = analysis.part("reduced")
        for label, other in (("Half", threshold // 2), ("Double", threshold * 2)):
            if THRESHOLD.low <= other <= THRESHOLD.high:
                parts[f"{label} the threshold ({other:,})"] = analysis.varied(threshold=other).part("reduced")
    elif subject.name == "reduced":
        parts["Reduced network"] = subject
    directed = analysis.network.kind == "directed"
    of_subject = f", {subject.name}" if directed or subject.name == "reduced" else ""
    for label, setting in (("First contacts only", "first_contacts"), ("No loops", "no_loops")):
        part = analysis.varied(**{setting: True}).part(subject.name)
        if directed or part.network.edges < subject.network.edges:
            parts[label + of_subject] = part
    if subject.has_history:
        start, stop = subject.period
        middle = int(at_moments(subject.network, (start + stop) // 2))
        if middle < stop or subject.network.moments is None:
            parts[f"First half{of_subject}"] = subject.during(Period(start, middle))
            parts[f"Second half{of_subject}"] = subject.during(Period(middle, stop))
    rows = []
    for check, part in parts.items():
        tested = part.envelope()
        pools = part.network.sides if KINDS[part.network.kind].own_pools else part.network.sides[:1]
        nodes = sum(part.degrees[side].nodes for side in pools)
        size = {"check": check, "edges": part.period.stop - part.period.start, "nodes": nodes}
        misfits = {f"misfit_{side}": tested[side].misfit if tested else math.nan for side in part.network.sides}
        rows.append(size | _columns(part.mle or part.snapshot) | misfits)
    return pd.DataFrame(rows)


def _fit_without(
    network: Network, removal: Removal, first_contacts: bool, no_loops: bool, since: Moment | None, until: Moment | None
) -> dict[str, Any]:
    """One row of the sweep. Its network is not kept, or a dozen copies would stay in memory."""
    reduced = removal.apply(network)
    share_removed = 1 - reduced.edges / max(network.edges, 1)
    reduced = select_edges(reduced, None, first_contacts, no_loops)
    return {"share_removed": share_removed, **_columns(fit(reduced, find_period(reduced, since, until)))}


def _columns(fitted: Fit) -> dict[str, Any]:
    return {
        column_of(name, field): value
        for name, estimate in fitted.estimates.items()
        for field, value in vars(estimate).items()
    }
