"""Who broadcasts, and how much the threshold matters."""

import math

import pandas as pd

from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import Broadcasts
from pa_engine.outline.blocks import Finding
from pa_engine.outline.history import spike_story
from pa_engine.outline.numbers import number, percent
from pa_engine.outline.scope import is_period

QUESTION = "Who distorts the picture?"


def distortion(results: Results) -> Finding:
    """Who broadcasts in the period, and who is behind its longest spike."""
    words, settings, spike = results.words, results.settings, spike_story(results)
    node, edges, did, reached = words.node, words.edge.many, words["out"].did, words["in"].role
    if not results.can_find_broadcasts:
        reason = f"Broadcasts show only in the order of the {edges}, which is unknown."
        reason = coarse_times(words) if results.full.has_history else reason
        return Finding(QUESTION, "There is a spike" if spike else "This file cannot tell", f"{reason} {spike}".strip())
    flagged, by_runs, period = _flagged(results.scored_broadcasts), settings.detector == "runs", is_period(results.full)
    others = len(_flagged(results.broadcasts)) - len(flagged)
    elsewhen = f"{node.count(others)} {'is' if others == 1 else 'are'} flagged for other times." * bool(others)
    here = " in this period" * period
    if flagged.empty:
        act = f"{did} {words.edge.count(settings.threshold)} in a row"
        act = act if by_runs else f"reached {reached.count(settings.threshold)} in a short time"
        said = f"No {'other ' * (results.warnings.mailbox_owner is not None)}{node} {act}{here}."
        if results.network.reduced:
            said = "This network was saved without its broadcasters, so there is no second search."
        headline = f"No {node} is flagged{here}{', but there is a spike' * bool(spike)}"
        return Finding(QUESTION, headline, " ".join(filter(None, [said, elsewhen, spike])))
    one, largest = len(flagged) == 1, int(flagged["largest_burst"].max())
    whose = "the period's" if period else "all"
    said = (
        f"{'It' if one else 'They'} {did} {percent(flagged['share'].sum())} of {whose} {edges}, "
        f"{f'up to {largest:,} in a row' if by_runs else f'to up to {reached.count(largest)} in a short time'}."
    )
    headline = f"{node.count(len(flagged))} {'is' if one else 'are'} flagged{here}"
    if not results.has_broadcasts:
        said = f"{headline}. {said} Chance gives as much to {node.many} this busy, so it is no sign of broadcasts."
        headline = f"No broadcasts, only busy {node.many}"
    return Finding(QUESTION, headline, " ".join(filter(None, [said, elsewhen, spike])))


def coarse_times(words: Vocabulary) -> str:
    """Why coarse times show no broadcasts."""
    return (
        f"The times are too coarse to order the {words.edge.many}, which hides true runs and can make false ones. "
        f"So no {words.node} is flagged."
    )


def sweep_verdict(sweep: pd.DataFrame, threshold: int) -> str:
    """Whether halving or doubling the threshold moves δ̂_in out of its interval. The nearest others always count."""
    thresholds = sweep["threshold"]
    own = thresholds == threshold
    near = sweep[
        thresholds.between(threshold / 2, threshold * 2)
        | own.shift(1, fill_value=False)
        | own.shift(-1, fill_value=False)
    ]
    fitted, values = sweep[own].iloc[0], near["delta_in"]
    if math.isnan(fitted["delta_in"]):
        return f"At a threshold of {threshold:,}, too little is left for an estimate"
    span = f"from {near['threshold'].min():,} to {near['threshold'].max():,}"
    if values.isna().any():
        return f"The threshold matters: {span}, some leave too little for an estimate"
    if not values.between(fitted["delta_in_low"], fitted["delta_in_high"]).all():
        low, high = number(values.min()), number(values.max())
        return f"The threshold matters: {span}, δ_in ranges from {low} to {high}"
    if math.isinf(fitted["delta_in_high"]) and values.nunique() > 1:
        return f"At a threshold of {threshold:,}, δ_in is too uncertain to say if the threshold matters"
    return f"The threshold hardly matters: {span}, δ_in stays inside its interval"


def _flagged(broadcasts: Broadcasts) -> pd.DataFrame:
    return broadcasts.accounts[broadcasts.accounts["flagged"]]
