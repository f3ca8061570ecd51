"""How heavy a tail is, and whether the fit implies as much."""

import math

from pa_engine.analysis.results import NetworkResults
from pa_engine.network import Side
from pa_engine.outline.numbers import number
from pa_engine.stats.rank_envelope import RUNS_TO_TEST
from pa_engine.stats.tails import FEWEST_NODES

_STEEP = 5


def tail_verdict(part: NetworkResults, side: Side) -> str:
    """The exponent that the fit implies beside that of the degrees, and whether they disagree."""
    law, model, words = part.power_laws[side], part.law(side), part.words[side]
    if law is None:
        return (
            f"Fewer than {FEWEST_NODES} {words.node.many} form a tail of {words.degree.many}, too few for an exponent."
        )
    found = (
        f"The {words.node.count(law.nodes)} of {words.degree.one.removeprefix(f'{words.node} ')} "
        f"{law.start:,} or more give an exponent of "
        f"{law.exponent:.2f} ± {law.margin:.2f}."
    )
    if model is None or math.isnan(implied := model.tail_exponent(side)):
        return found + " A model with ageing implies none." * (part.fit().ageing is not None)
    fit = "The fit to the history" if part.has_history else "The snapshot fit"
    if math.isinf(implied):
        heavy = "yet the degrees have a heavy tail" if law.exponent + law.margin < _STEEP else "and nor do the degrees"
        return f"{found} {fit} shows no power law, {heavy}."
    said = f"{found} {fit} implies {number(implied)}"
    if abs(implied - law.exponent) <= law.margin:
        return f"{said}, so they agree."
    tested = part.envelope()
    if tested is None or not tested.is_test:
        return (
            f"{said}. They disagree; it takes {RUNS_TO_TEST} simulations to tell if the network's size explains that."
        )
    if not (exponents := part.simulated_exponents[side]):
        return f"{said}. They disagree, and the model's own networks of this size have no such tail."
    own = f"the model's own networks of this size give {min(exponents):.2f} to {max(exponents):.2f}"
    if min(exponents) <= law.exponent <= max(exponents):
        return f"{said}. They differ, but {own}."
    return f"{said}. They disagree: {own}."
