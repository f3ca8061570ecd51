"""Results as tables of text. A line break in a cell separates a figure from its small print."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.results import Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.checks import Envelope
from pa_engine.models.fit import PARAMETERS, Fit
from pa_engine.models.linear.mle import column_of
from pa_engine.network import Network, Side, delta_name
from pa_engine.outline.glossary import MEANINGS, STATUS_REASONS, SYMBOLS
from pa_engine.outline.numbers import MISSING, interval, moment, number, p_value, percent, rounded
from pa_engine.settings import BroadcastRule
from pa_engine.stats import Estimate

INTERVALS_NOTE = (
    "Maximum likelihood. Under each value is its 95% interval, which allows for bursts of activity, and then "
    "the narrower one that would hold if the model were true."
)
BRIEF_NOTE = "Maximum likelihood, with 95% intervals that allow for bursts of activity."
PUBLISHED_NOTE = (
    "Wan, Wang, Davis and Resnick (2017) find {broadcasters} broadcasters at a threshold of {threshold}. "
    "Their figure is under each of ours."
)


def estimate_cell(estimate: Estimate, *, model_interval: bool = False) -> str:
    """The value over its interval, or over the reason that there is none."""
    if math.isnan(estimate.value):
        return f"{MISSING}\n{STATUS_REASONS[estimate.status]}"
    lines = [rounded(estimate)[0], interval(estimate.low, estimate.high)]
    if model_interval and not math.isnan(estimate.model_low):
        lines.append(f"model: {interval(estimate.model_low, estimate.model_high)}")
    return "\n".join(filter(None, lines))


def estimates_table(fits: Mapping[str, Fit], *, model_intervals: bool = False) -> pd.DataFrame:
    """A row for each parameter that one of the fits has, and a column for each fit."""
    names = [name for name in PARAMETERS if any(name in fit.estimates for fit in fits.values())]
    columns = {
        label: [
            estimate_cell(fit[name], model_interval=model_intervals) if name in fit.estimates else "0\nassumed"
            for name in names
        ]
        for label, fit in fits.items()
    }
    return pd.DataFrame({"Parameter": [f"{SYMBOLS[name]}\n{MEANINGS[name]}" for name in names], **columns})


def main_fits(results: Results) -> dict[str, Fit]:
    """The best fit of each network, by its column's heading."""
    return {
        f"{part.name.capitalize()} network{'' if part.has_history else ', snapshot'}": part.fit()
        for part in results.parts
    }


def estimates_frame(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """The numbers behind `estimates_table`."""
    return pd.concat({label: fit.summary for label, fit in fits.items()}, names=["fit"]).reset_index()


def broadcasters_table(accounts: pd.DataFrame, rule: BroadcastRule) -> pd.DataFrame:
    """The accounts of `find_broadcasters`."""
    going = "bursts removed" if rule.remove == "bursts" else "removed"
    columns = {
        "Account": accounts["node"].tolist(),
        "Fan-out": _counts(accounts["largest_burst"]),
        "Longest run": _counts(accounts["longest_run"]),
        "By chance": _counts(accounts["chance_run"]),
        "Run began": [moment(time, clock=True) for time in accounts["run_start"]],
        "Messages sent": _counts(accounts["sent"]),
        "Share": [percent(share) for share in accounts["share"]],
        "Status": [
            "dropped by hand" if name in rule.drop else going if removed else "kept by hand"
            for name, removed in zip(accounts["node"], accounts["removed"], strict=True)
        ],
    }
    return pd.DataFrame(columns).drop(columns=["Fan-out"] if rule.detector == "runs" else [])


def stretches_table(stretches: pd.DataFrame, side: Side) -> pd.DataFrame:
    """One side's δ̂ between its change points."""
    name = delta_name(side)
    columns = {
        "From": [moment(time) for time in stretches["start"]],
        "To": [moment(time) for time in stretches["end"]],
        "Edges": _counts(stretches["edges"]),
        SYMBOLS[name]: _estimate_cells(stretches, name),
    }
    return pd.DataFrame(columns)


def robustness_table(checks: pd.DataFrame) -> pd.DataFrame:
    """The table of `robustness`."""
    names = [name for name in ("delta_in", "delta_out", *PARAMETERS[:5]) if name in checks]
    misfits = checks[["misfit_in", "misfit_out"]].map(lambda value: MISSING if math.isnan(value) else f"{value:.2f}")
    columns = {
        "Check": [f"{check}\n{edges:,} edges" for check, edges in zip(checks["check"], checks["edges"], strict=True)],
        **{SYMBOLS[name]: _estimate_cells(checks, name) for name in names[:2]},
        "Misfit in / out": (misfits["misfit_in"] + " / " + misfits["misfit_out"]).tolist(),
        **{SYMBOLS[name]: _estimate_cells(checks, name) for name in names[2:]},
    }
    return pd.DataFrame(columns)


def sweep_table(sweep: pd.DataFrame) -> pd.DataFrame:
    """The table of `sweep_threshold`."""
    columns = {
        "Threshold": _counts(sweep["threshold"]),
        "Broadcasters": _counts(sweep["broadcasters"]),
        "Edges removed": [percent(share) for share in sweep["share_removed"]],
        **{SYMBOLS[name]: _estimate_cells(sweep, name) for name in ("delta_in", "delta_out")},
    }
    return pd.DataFrame(columns)


def story_tables(story: WindowStory) -> list[pd.DataFrame]:
    """A window's busiest senders, its busiest recipients and its longest runs."""
    busiest = [
        {role: table["node"].tolist(), "Messages": _counts(table["edges"]), "Share": table["share"].map(percent)}
        for role, table in (("Busiest senders", story.senders), ("Busiest recipients", story.recipients))
    ]
    runs = {"Longest runs": story.runs["node"].tolist(), "Length": _counts(story.runs["length"])}
    return [*map(pd.DataFrame, busiest), pd.DataFrame(runs)]


def published_table(results: Results, published: Mapping[str, Any]) -> pd.DataFrame:
    """A paper's figures for a catalogue network, each over ours."""
    rows = []
    for part in results.parts:
        theirs = published[part.name]
        estimators = {"MLE": ("mle", part.mle), "snapshot": ("snapshot", part.snapshot)}
        for label, (key, fit) in estimators.items():
            if key in theirs and fit is not None:
                row = {"Ours, over the paper's": f"{part.name.capitalize()}, {label}"}
                row |= {n.capitalize(): f"{getattr(part.network, n):,}\n{theirs[n]:,}" for n in ("edges", "nodes")}
                row |= {SYMBOLS[n]: f"{number(fit[n].value)}\n{number(value)}" for n, value in theirs[key].items()}
                rows.append(row)
    return pd.DataFrame(rows).fillna(MISSING)


def _counts(values: "pd.Series[int]") -> list[str]:
    return [f"{value:,}" for value in values]


def _estimate_cells(table: pd.DataFrame, name: str) -> list[str]:
    fields = (table[column_of(name, field)].tolist() for field in ("value", "low", "high", "status"))
    return [estimate_cell(estimate) for estimate in map(Estimate, *fields)]


def first_edges(network: Network, count: int = 8) -> pd.DataFrame:
    """The first edges, in the order of the analysis."""
    edges = np.arange(min(network.edges, count))
    columns = {"Sender": network.names(network.sources[edges]), "Recipient": network.names(network.targets[edges])}
    if network.order != "unknown":
        label = "Time (UTC)" if network.dated else "Time" if network.order == "time" else "Step"
        columns[label] = [moment(time, clock=True) for time in network.times_at(edges)]
    return pd.DataFrame(columns)


def envelope_table(tested: Envelope) -> pd.DataFrame:
    """Each side's test of fit."""
    rows = [
        [f"{side.capitalize()}-degrees", p_value(compared.p_value, compared.runs), number(compared.misfit, 2)]
        for side, compared in tested.sides.items()
    ]
    return pd.DataFrame(rows, columns=["Side", "Test of fit", "Misfit"])
