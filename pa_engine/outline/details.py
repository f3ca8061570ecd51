"""Sentences on the finer points: tails, a single window, the threshold, and how a result was made."""

import math

import pandas as pd

from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.stories import WindowStory
from pa_engine.network import Side
from pa_engine.outline.numbers import number, percent, with_interval
from pa_engine.stats.rank_envelope import RUNS_TO_TEST
from pa_engine.stats.tails import FEWEST_NODES
from pa_engine.words import counted, named

_STEEP = 5


def tail_verdict(part: NetworkResults, side: Side) -> str:
    """The exponent that the fit implies beside that of the degrees, and whether they disagree."""
    law, parameters = part.power_laws[side], part.fit().parameters
    if law is None:
        return f"Fewer than {FEWEST_NODES} accounts form a tail of {side}-degrees, too few for an exponent."
    found = (
        f"The {counted(law.nodes, 'account')} of {side}-degree {law.start:,} or more give an exponent of "
        f"{law.exponent:.2f} ± {law.margin:.2f}."
    )
    if parameters is None:
        return found
    implied = parameters.tail_exponent(side)
    fit = "The fit to the history" if part.has_history else "The snapshot fit"
    if math.isinf(implied):
        heavy = "yet the degrees have a heavy tail" if law.exponent + law.margin < _STEEP else "and nor do the degrees"
        return f"{found} {fit} shows no power law, {heavy}."
    said = f"{found} {fit} implies {implied:.2f}"
    if abs(implied - law.exponent) <= law.margin:
        return f"{said}, so they agree."
    tested = part.envelope()
    if tested is None or tested.runs < RUNS_TO_TEST:
        return (
            f"{said}. They disagree; it takes {RUNS_TO_TEST} simulations to tell if the network's size explains that."
        )
    if not (exponents := part.simulated_exponents[side]):
        return f"{said}. They disagree, and the model's own networks of this size have no such tail."
    own = f"the model's own networks of this size give {min(exponents):.2f} to {max(exponents):.2f}"
    if min(exponents) <= law.exponent <= max(exponents):
        return f"{said}. They differ, but {own}."
    return f"{said}. They disagree: {own}."


def made_with(results: Results) -> str:
    """How the results were made, in one line."""
    made = results.provenance
    changed = Configuration(settings=results.settings).differences()
    chosen = {name: made["settings"][name] for name in ("threshold", "window", "runs", "seed", *changed)}
    shown = {name: ", ".join(value) if isinstance(value, list) else value for name, value in chosen.items()}
    settings = ", ".join(
        name.replace("_", " ") if value is True else f"{name} {value}" for name, value in shown.items()
    )
    return f"Made with pa-engine {made['version']}: {settings}. SHA-256 of the {made['sha256_of']}: {made['sha256']}"


def window_verdict(story: WindowStory) -> str:
    """The busiest sender of a window, and the window's δ̂ with and without it."""
    name, share = story.senders["node"].iloc[0], story.senders["share"].iloc[0]
    estimate = story.fit["delta_in"]
    opening = (
        f"Here δ_in {'has' if math.isnan(estimate.value) else 'is'} {with_interval(estimate)}. "
        f"The busiest sender, {named(name)}, sent {percent(share)} of these messages."
    )
    if math.isnan(story.without["delta_in"].value):
        return f"{opening} Without that account too little is left for an estimate."
    return f"{opening} Without that account δ_in is {with_interval(story.without['delta_in'])}."


def sweep_verdict(sweep: pd.DataFrame, threshold: int) -> str:
    """Whether halving or doubling the threshold moves δ̂_in out of its interval."""
    near = sweep[sweep["threshold"].between(threshold / 2, threshold * 2)]
    own, values = sweep[sweep["threshold"] == threshold].iloc[0], near["delta_in"]
    if math.isnan(own["delta_in"]):
        return f"At a threshold of {threshold:,}, too little is left for an estimate"
    span = f"from {near['threshold'].min():,} to {near['threshold'].max():,}"
    if values.between(own["delta_in_low"], own["delta_in_high"]).all():
        return f"The threshold hardly matters: {span}, δ_in stays inside its interval"
    return f"The threshold matters: {span}, δ_in ranges from {number(values.min(), 2)} to {number(values.max(), 2)}"
