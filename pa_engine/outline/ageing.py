"""How fast a node's appeal fades with its age."""

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.models.ageing.curve import Ageing
from pa_engine.models.fit import Fit
from pa_engine.outline.blocks import Finding
from pa_engine.outline.glossary import capital
from pa_engine.outline.numbers import duration, with_interval

_FINEST = 1 / 8  # of the step from the peak to the curve's next age. A shorter half-life is mere interpolation.


def fading(fit: Fit, ageing: Ageing, words: Vocabulary) -> Finding:
    """The half-life, or why there is none, and what δ would be without ageing."""
    question, node = f"How fast do {words.node.many} age?", words.node
    delta = ""
    if fit["delta_in"].known and ageing.without.known:
        delta = f" With age counted δ_in is {with_interval(fit['delta_in'])}; without, {with_interval(ageing.without)}."
    if ageing.guessed:
        return Finding(question, "Too few dates to tell", f"Too many {node.many} have no date of their own.{delta}")
    if not ageing.half_life.known:
        text = f"At the ages that the data shows, {node.a}'s appeal does not clearly fall to half of its peak."
        return Finding(question, "No half-life", text + delta)
    if most := too_fast(ageing, words):
        text = f"{capital(node.a)}'s appeal is all but gone {most} after its peak, the least that the data can resolve."
        return Finding(question, f"Half-life: under {most}", text + delta)
    value, low, high = (age(length, ageing, words) for length in vars(ageing.half_life).values())
    limits = (
        f" ({low.removesuffix(' ' + high.partition(' ')[2])} to {high})"
        if low != high and ageing.half_life.low >= 0
        else ""
    )
    among = f"Among {node.many} with equally many {words.edge.many}"
    text = f"{among}, appeal falls from its peak to half in {value}{limits}."
    return Finding(question, f"Half-life: {value}", text + delta)


def too_fast(ageing: Ageing, words: Vocabulary) -> str:
    """The curve's first step after its peak, if a known half-life is too short for that step to resolve. Else empty."""
    ages, peak = ageing.curve["age"].to_numpy(), int((ageing.curve["appeal"] == 1).argmax())
    step = ages[peak + 1] - ages[peak]
    return age(step, ageing, words) if ageing.half_life.value < _FINEST * step else ""


def units(ageing: Ageing, words: Vocabulary) -> str:
    """What the curve's clock counts."""
    return {"days": "days", "time": words.time_units, "moments": "arrivals"}[ageing.unit]


def age(length: float, ageing: Ageing, words: Vocabulary) -> str:
    """An age on the curve's clock, with its unit."""
    return duration(length, days=ageing.unit == "days", unit=units(ageing, words))
