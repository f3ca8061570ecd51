"""Results as tables of text. A line break in a cell separates a figure from its small print."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.results import Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import Envelope
from pa_engine.models.fit import Fit
from pa_engine.models.linear.mle import column_of
from pa_engine.network import Network, Side, delta_name
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS, capital, meanings
from pa_engine.outline.numbers import MISSING, interval, moment, number, p_value, percent, rounded
from pa_engine.outline.origin import Origin
from pa_engine.outline.scope import called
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
    if model_interval and (narrower := interval(estimate.model_low, estimate.model_high)):
        lines.append(f"model: {narrower}")
    lines += ["at its floor"] * (estimate.status == "floor")
    return "\n".join(filter(None, lines))


def parameters_in(fits: Iterable[Fit]) -> list[str]:
    """The names that one of these fits has, in their usual order."""
    return sorted({name for fit in fits for name in fit.estimates}, key=list(SYMBOLS).index)


def estimates_table(fits: Mapping[str, Fit], words: Vocabulary, *, model_intervals: bool = False) -> pd.DataFrame:
    """A row for each parameter that one of the fits has, and a column for each fit."""
    names = parameters_in(fits.values())
    columns = {
        label: [
            estimate_cell(fit[name], model_interval=model_intervals) if name in fit.estimates else "0\nassumed"
            for name in names
        ]
        for label, fit in fits.items()
    }
    return pd.DataFrame({"Parameter": [f"{SYMBOLS[name]}\n{meanings(words)[name]}" for name in names], **columns})


def main_fits(results: Results) -> dict[str, Fit]:
    """The best fit of each network, by its column's heading."""
    return {f"{capital(called(part))}{'' if part.has_history else ', snapshot'}": part.fit() for part in results.parts}


def estimates_frame(fits: Mapping[str, Fit], origins: Iterable[Origin]) -> pd.DataFrame:
    """The numbers behind `estimates_table`, each fit's beside its origin."""
    frames = {label: origin.beside(fits[label].summary) for label, origin in zip(fits, origins, strict=True)}
    return pd.concat(frames, names=["fit"]).reset_index()


def accounts_table(accounts: pd.DataFrame, words: Vocabulary) -> pd.DataFrame:
    """The nodes of `find_broadcasters`."""
    columns = {
        capital(words.node.one): accounts["node"].tolist(),
        "Longest run": _counts(accounts["longest_run"]),
        "By chance": _counts(accounts["chance_run"]),
        "Run began": [moment(time, clock=True) for time in accounts["run_start"]],
        f"{capital(words.edge.many)} {words['out'].did}": _counts(accounts["sent"]),
        "Share": [percent(share) for share in accounts["share"]],
    }
    return pd.DataFrame(columns)


def broadcasters_table(accounts: pd.DataFrame, rule: BroadcastRule, words: Vocabulary) -> pd.DataFrame:
    """The same, with what the rule did to each."""
    table, going = accounts_table(accounts, words), "bursts removed" if rule.remove == "bursts" else "removed"
    if rule.detector == "fan-out":
        table.insert(1, "Fan-out", _counts(accounts["largest_burst"]))
    table["Status"] = [
        "dropped by hand" if name in rule.drop else going if removed else "kept by hand"
        for name, removed in zip(accounts["node"], accounts["removed"], strict=True)
    ]
    return table


def stretches_table(stretches: pd.DataFrame, side: Side, words: Vocabulary) -> pd.DataFrame:
    """One side's δ̂ between its change points."""
    name = delta_name(side)
    columns = {
        "From": [moment(time) for time in stretches["start"]],
        "To": [moment(time) for time in stretches["end"]],
        capital(words.edge.many): _counts(stretches["edges"]),
        SYMBOLS[name]: _estimate_cells(stretches, name),
    }
    return pd.DataFrame(columns)


def robustness_table(checks: pd.DataFrame, sides: Sequence[Side], words: Vocabulary) -> pd.DataFrame:
    """The table of `robustness`."""
    offsets = [delta_name(side) for side in sides]
    misfits = checks[[f"misfit_{side}" for side in sides]].map(
        lambda value: MISSING if math.isnan(value) else f"{value:.2f}"
    )
    columns = {
        "Check": checks["check"] + "\n" + checks["edges"].map(words.edge.count),
        **{SYMBOLS[name]: _estimate_cells(checks, name) for name in offsets},
        "Misfit" + " in / out" * (len(sides) > 1): misfits.agg(" / ".join, axis=1),
        **{
            symbol: _estimate_cells(checks, name)
            for name, symbol in SYMBOLS.items()
            if name in checks and name not in offsets
        },
    }
    return pd.DataFrame(columns)


def sweep_table(sweep: pd.DataFrame, words: Vocabulary) -> pd.DataFrame:
    """The table of `sweep_threshold`."""
    columns = {
        "Threshold": _counts(sweep["threshold"]),
        "Broadcasters": _counts(sweep["broadcasters"]),
        f"{capital(words.edge.many)} removed": [percent(share) for share in sweep["share_removed"]],
        **{SYMBOLS[name]: _estimate_cells(sweep, name) for name in ("delta_in", "delta_out")},
    }
    return pd.DataFrame(columns)


def story_tables(story: WindowStory, words: Vocabulary) -> list[pd.DataFrame]:
    """A window's busiest nodes at each end, and in a directed network its longest runs."""
    if words.kind == "undirected":
        ends = {f"Busiest {words.node.many}": story.senders}
    else:
        ends = {f"Busiest {words['out'].role.many}": story.senders, f"Top {words['in'].role.many}": story.recipients}
    tables = [
        {
            role: table["node"].tolist(),
            capital(words.edge.many): _counts(table["edges"]),
            "Share": table["share"].map(percent),
        }
        for role, table in ends.items()
    ]
    if words.kind == "directed":
        tables.append({"Longest runs": story.runs["node"].tolist(), "Length": _counts(story.runs["length"])})
    return [pd.DataFrame(table) for table in tables]


def published_table(results: Results, published: Mapping[str, Any]) -> pd.DataFrame:
    """The published figures for a catalogue network, each over ours."""
    rows, nouns = [], {"edges": results.words.edge, "nodes": results.words.node}
    for part in results.parts:
        theirs = published[part.name]
        estimators = {"MLE": ("mle", part.mle), "snapshot": ("snapshot", part.snapshot)}
        for label, (key, fit) in estimators.items():
            if key in theirs and fit is not None:
                row = {"Ours, over the published": f"{part.name.capitalize()}, {label}"}
                row |= {capital(noun.many): f"{getattr(part.network, n):,}\n{theirs[n]:,}" for n, noun in nouns.items()}
                row |= {SYMBOLS[n]: f"{number(fit[n].value)}\n{number(value)}" for n, value in theirs[key].items()}
                rows.append(row)
    return pd.DataFrame(rows).fillna(MISSING)


def _counts(values: pd.Series[int]) -> list[str]:
    return [f"{value:,}" for value in values]


def _estimate_cells(table: pd.DataFrame, name: str) -> list[str]:
    fields = (table[column_of(name, field)].tolist() for field in ("value", "low", "high", "status"))
    return [estimate_cell(estimate) for estimate in map(Estimate, *fields, strict=True)]


def first_edges(network: Network, words: Vocabulary | None = None, count: int = 8) -> pd.DataFrame:
    """The first edges, in the order of the analysis."""
    edges = np.arange(min(network.edges, count))
    words = words or Vocabulary.of(network)
    first, second = (
        ("One end", "Other end")
        if words.kind == "undirected"
        else (capital(words[side].role.one) for side in ("out", "in"))
    )
    second += " (2)" * (first == second)
    columns = {first: network.names(network.sources[edges]), second: network.names(network.targets[edges])}
    if network.order != "unknown":
        label = "Time (UTC)" if network.dated else "Time" if network.order == "time" else "Step"
        columns[label] = [moment(time, clock=True) for time in network.times_at(edges)]
    return pd.DataFrame(columns)


def envelope_table(tested: Envelope, words: Vocabulary) -> pd.DataFrame:
    """Each side's test of fit."""
    rows = [
        [capital(words[side].degree.many), p_value(compared.p_value, compared.runs), number(compared.misfit, 2)]
        for side, compared in tested.sides.items()
    ]
    return pd.DataFrame(rows, columns=["Side", "Test of fit", "Misfit"])
