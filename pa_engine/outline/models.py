"""Why does the linear model miss, and what fits better?"""

import math

import pandas as pd

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.checks import Envelope
from pa_engine.checks.judgement import Miss, passes
from pa_engine.checks.model_comparison import ModelComparison
from pa_engine.models.ladder.fitting import FEWEST_CHOICES, FEWEST_NODES, Ladder
from pa_engine.models.ladder.transitions import TRAINING_SHARE
from pa_engine.network import Side
from pa_engine.outline.attachment import who
from pa_engine.outline.glossary import capital
from pa_engine.outline.numbers import interval, number, percent, rounded
from pa_engine.outline.terms import MISFIT
from pa_engine.stats import Interval
from pa_engine.stats.rank_envelope import RUNS_TO_JUDGE
from pa_engine.words import counted, listed

SYNTHETIC = "Save a synthetic network from this model. It is as large as the data, and has none of its names."

_VERDICTS: dict[str | None, str] = {"close": "close", "misses": "a miss", "unclear": "not told from chance"}


def rung_name(name: str) -> str:
    """What a reader sees of a rung. The first is `paper` in options and JSON, which in a sentence may be a node."""
    return "linear" if name == "paper" else name


def rungs(comparison: ModelComparison, words: Vocabulary) -> dict[str, str]:
    """A line on each rung that was fitted."""
    node, ageless = words.node, "with no ageing, " * (words.kind == "citation")
    arriving = "at a steady rate" if "arrivals" in comparison.scores else "when they really did"
    last = f"last {words['out'].did}, and last received" if words.kind == "directed" else "was last chosen"
    lines = {
        "paper": f"Weight is degree + δ, {ageless}and newcomers arrive {arriving}. Options and JSON call it “paper”.",
        "arrivals": "Newcomers arrive when they really did, in this model and all that follow.",
        "free": "Weight is any function of degree.",
        "age": f"Weight also depends on {node.a}'s age.",
        "recency": f"Weight depends on degree, and on the time since {node.a} {last}.",
        "lifecycle": "Weight depends on degree, recency and age, and the last two count differently at each degree.",
    }
    return {rung_name(name): lines[name] for name in comparison.scores}


def terms(words: Vocabulary) -> dict[str, str]:
    """A line on each term of the comparison."""
    return {
        "Weight": f"{capital(words.node.a)}'s chance of being chosen next, relative to the others'.",
        "Attachment function": "The weight at each degree. The linear model makes it a straight line, degree + δ.",
        "θ": f"The power in degree^θ + δ: 1 is linear, and below 1 each further {words.edge} counts for less.",
        "Misfit": MISFIT,
        "Gain": (
            "How much better than the linear model another foresees the choices, in nats: 0.7 is twice the probability."
        ),
        "By chance": "The largest misfit that a model's own simulations have. Where that is large, a large misfit "
        "cannot be told from chance, which does not make it a fit.",
    }


def scores_note(words: Vocabulary) -> str:
    """How the gain and the misfit are measured."""
    return (
        f"For the gain, each model is fitted to the first {TRAINING_SHARE:.0%} of the {words.edge.many} and scored on "
        "the rest; its 95% interval allows for bursts. For the misfit, it is fitted to them all and simulated; that "
        "interval shows how far another seed could move it."
    )


def cautions(ladder: Ladder, words: Vocabulary) -> list[str]:
    """What is left out, and why."""
    reasons = {
        "few-choices": f"fewer than {words.edge.count(FEWEST_CHOICES)} chose one that was already known",
        "few-nodes": f"there are fewer than {FEWEST_NODES} of them",
    }
    said = []
    for side in ladder.sides:
        if too_few := ladder[side].too_few:
            said.append(f"{who(words, side)} have no results: {reasons[too_few]}.")
        elif not ladder[side].gains:
            held_out = f"the last {1 - TRAINING_SHARE:.0%} of the {words.edge.many}"
            said.append(f"{who(words, side)} have no gains: too few were chosen before, or in, {held_out}.")
    return said


def verdict(comparison: ModelComparison, words: Vocabulary, network: str) -> list[str]:
    """Where the miss comes from, and which model to use for what. `network` names the network in a sentence."""
    linear, misses = comparison.scores["paper"], comparison.judgement.misses
    model = "linear model" + " without ageing" * (words.kind == "citation")
    said = [_miss(miss, model, f"{network}'s {words[side].degree.many}") for side, miss in misses.items()]
    judged = [side for side in comparison.ladder.sides if not math.isnan(linear[side].chance)]
    findings = {
        "close": "is too small to matter.",
        "unclear": f"cannot be told from chance in {counted(comparison.runs, 'run')}.",
    }
    for result, finding in findings.items():
        if degrees := [words[side].degree.many for side in judged if linear[side].verdict == result]:
            said.append(f"On {network}'s {listed(degrees)}, the misfit of the {model} {finding}")
    if words.kind == "citation" and judged:
        said.append("The estimates and their test of fit count age, so their model is nearest to “age”.")
    if not judged:
        said.append(f"Judging {network}'s degrees takes at least {counted(RUNS_TO_JUDGE, 'run')}.")
    return [*said, *filter(None, [_advice(comparison, words)])]


def sharper_test(comparison: ModelComparison, tested: Envelope | None, words: Vocabulary) -> str:
    """Where the test of fit, which has more runs, finds a miss that the comparison's few cannot tell from chance."""
    if tested is None or tested.fit.ageing is not None:  # with ageing it tests another model
        return ""
    linear = comparison.scores["paper"]
    missed = [
        words[side].degree.many
        for side in linear
        if (linear[side].verdict, tested[side].verdict) == ("unclear", "misses")
    ]
    return f"The test of fit, with {counted(tested.runs, 'run')}, does find a miss in the {listed(missed)}." * bool(
        missed
    )


def scores_title(comparison: ModelComparison, words: Vocabulary) -> str:
    """The comparison's finding in a few words."""
    judgement, coming = comparison.judgement, f"the next {words.edge}"
    if judgement.for_degrees == judgement.for_prediction == "paper":
        return "No model does clearly better than the linear one"
    if judgement.for_both and judgement.for_prediction != "paper":
        return f"“{rung_name(judgement.for_both)}” is among the best on both the degrees and {coming}"
    uses = ((judgement.for_degrees, "the degrees"), (judgement.for_prediction, coming))
    return listed([f"“{rung_name(name)}” serves for {use}" for name, use in uses if name]) or "The models' scores"


def envelope_title(comparison: ModelComparison, name: str, words: Vocabulary, side: Side) -> str:
    """How one rung's simulations compare with one side's degrees."""
    score = comparison.scores[name][side]
    title = f"{capital(words[side].degree.many)} against “{rung_name(name)}”"
    if not score.misfit.known:
        return title
    title += f": misfit {rounded(score.misfit)[0]}"
    if math.isnan(score.chance):
        return title
    if (judged := _judged(comparison, name, side)) == _VERDICTS["unclear"]:
        return f"{title}, but its own runs differ by up to {number(score.chance, 2)}, so no verdict"
    return f"{title}, {judged}"


def scores_table(comparison: ModelComparison, words: Vocabulary) -> pd.DataFrame:
    """A row for each rung, with its misfits and gains."""
    rows = []
    for name, scores in comparison.scores.items():
        row = {"Model": rung_name(name)}
        whose = {side: f", {words[side].role.many}" * (len(scores) > 1) for side in scores}
        for side, score in scores.items() if comparison.runs else ():
            judged = not math.isnan(score.chance)
            small_print = (f"by chance {score.chance:.3f}", _judged(comparison, name, side)) if judged else ()
            row[f"Misfit{whose[side]}"] = _cell(score.misfit, *small_print)
        for side, score in scores.items():
            row[f"Gain{whose[side]}"] = _cell(score.gain)
        rows.append(row)
    return pd.DataFrame(rows)


def _judged(comparison: ModelComparison, name: str, side: Side) -> str:
    """A rung's verdict in words. One whose runs vary wildly must not read better than a nearer one that misses."""
    verdict = comparison.scores[name][side].verdict
    if verdict == "unclear" and not passes(comparison.scores, name, side):
        return "no better than a miss"
    return _VERDICTS[verdict]


def _miss(miss: Miss, model: str, degrees: str) -> str:
    factor = 10**miss.misfit
    size = f"a factor of {number(factor, 2)}" if factor >= 1.5 else percent(factor - 1)
    opening, replayed = f"The {model} misses {degrees}, typically by {size}.", math.isnan(miss.arrivals)
    age = f" Counting age removes {percent(miss.age)} of the miss." if miss.age >= 0.05 else ""
    if miss.left > 0.95:
        if replayed:
            return f"{opening} A bent attachment function does not explain that.{age}"
        return f"{opening} Neither uneven arrivals nor a bent attachment function explains that.{age}"
    arrivals, bend = (percent(share) if share >= 0.05 else "next to none" for share in (miss.arrivals, miss.attachment))
    causes = f"Uneven arrivals explain {arrivals} of that, and a bent attachment function {bend}."
    causes = f"A bent attachment function explains {bend} of that." if replayed else causes
    rest = {"close": ", too little to matter", "unclear": ", which these runs cannot tell from chance"}
    return f"{opening} {causes} That leaves {percent(miss.left)}{rest.get(miss.rest or '', '')}.{age}"


def _advice(comparison: ModelComparison, words: Vocabulary) -> str:
    judgement, said = comparison.judgement, []
    if judgement.for_degrees == judgement.for_prediction == "paper":
        return (
            "Use the linear model: it is the simplest, and no other does clearly better. That does not prove it true."
        )
    if name := judgement.for_degrees:
        scores = comparison.scores[name]
        misfits = listed([number(score.misfit.value, 2) for score in scores.values() if score.misfit.known])
        still = [words[side].degree.many for side, score in scores.items() if score.misses]
        caveat = f", though it still misses the {listed(still)}" if still else ""
        said.append(
            f"For a synthetic network with realistic degrees, use “{rung_name(name)}” (misfit {misfits}){caveat}."
        )
    if (name := judgement.for_prediction) == "paper":
        said.append(f"No model foresees the next {words.edge} clearly better than the linear one.")
    elif name:
        gains = {side: score.gain for side, score in comparison.scores[name].items()}
        times = [
            f"the true {words[side].role} {number(math.exp(gain.value), 2 if gain.value > 0.4 else 3)} times"
            for side, gain in gains.items()
            if gain.known
        ]
        said.append(
            f"To foresee the next {words.edge}, use “{name}”: it typically gives {listed(times)} the probability that "
            "the linear model does."
        )
    if judgement.for_both and judgement.for_prediction not in ("paper", judgement.for_degrees):
        said.append(f"“{rung_name(judgement.for_both)}” will do for both.")
    return " ".join(said)


def _cell(score: Interval, *small_print: str) -> str:
    return "\n".join(filter(None, [rounded(score)[0], interval(score.low, score.high), *small_print]))
