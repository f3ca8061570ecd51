"""What fitness, the forecast and a node's path say, as sentences and tables."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.models.nodes.fitness import NOTABLE, Fitness
from pa_engine.models.nodes.forecast import TOP, Forecast
from pa_engine.models.nodes.path import NodePath
from pa_engine.models.nodes.predictors import LEADERS, RANGE, Method
from pa_engine.outline.glossary import capital
from pa_engine.outline.numbers import MISSING, number, percent, when, with_interval
from pa_engine.words import listed, named

_NAMED = 3
_BURSTY = 1.5
_NARROW_GAIN = 0.02
_METHODS: dict[Method, str] = {"regression": "Regression", "degree": "By degree", "recent": "By recent counts"}
_RANKINGS: dict[Method, str] = {"degree": "degree", "recent": "recent counts"}


def fitness_verdict(fitness: Fitness, words: Vocabulary, network: str) -> list[str]:
    """How much fitness varies, and who stands out. `network` names the network in a sentence."""
    said, spread = words[fitness.side], fitness.spread
    node, edges, basis = said.node, words.edge.many, predictors(fitness, words)
    if fitness.varies:
        varies = (
            f"{capital(node.many)} of the same {basis} {said.do} {edges} at different rates. Their fitness "
            f"averages 1, with a standard deviation of {with_interval(spread)}."
        )
    else:
        varies = (
            f"There is no sign that {node.many} in general differ in fitness: its standard deviation is "
            f"at most {number(spread.high, 2)}, around a mean of 1."
        )
    meaning = f"Fitness says who {said.did} more {edges} than their {basis} would predict, not why."
    return [f"In {network}, {_standing_out(fitness, words)}", f"{varies} {meaning}"]


def _standing_out(fitness: Fitness, words: Vocabulary) -> str:
    node, nodes = words[fitness.side].node, fitness.nodes
    tested = f"bursts and the {node.count(len(nodes))} tested are allowed for"
    if not (count := int(nodes["stands_out"].sum())):
        return f"no {node} stands out once {tested}."
    first = nodes.head(min(count, _NAMED))
    names = listed([f"{named(row['node'])} (fitness {times(row['fitness'])})" for row in first.to_dict("records")])
    who = f", most surely {names}" if count > _NAMED else f": {names}"
    return f"{node.count(count)} stand{'s' * (count == 1)} out once {tested}{who}."


def times(fitness: float) -> str:
    """A fitness."""
    return f"{fitness:.2f}" if fitness < 10 else f"{fitness:,.0f}"


def fitness_range(low: float, high: float) -> str:
    """As in "0.82 to 1.31", or one figure where both limits read the same."""
    return " to ".join(dict.fromkeys([times(low), times(high)]))


def count_range(row: Any) -> str:
    """A row's counts `low` to `high`, or one figure where they are the same."""
    return " to ".join(dict.fromkeys([f"{row['low']:,}", f"{row['high']:,}"]))


def predictors(fitness: Fitness, words: Vocabulary) -> str:
    """What the expected choices rest on."""
    return f"{words[fitness.side].degree}{' and age' * fitness.aged}"


def fitness_note(fitness: Fitness, words: Vocabulary) -> str:
    """How to read the table of fitness."""
    said = words[fitness.side]
    bursts = (fitness.burstiness >= _BURSTY) * (
        f" {capital(words.edge.many)} come in bursts here, so {number(fitness.burstiness, 2)} of them count as one."
    )
    alone = (fitness.varies and math.isinf(fitness.delta)) * (
        f" Once fitness is counted, {said.degree} adds nothing here, so fitness stands in for it."
    )
    estimate = (
        f"Fitness is {said.did} over expected, pulled toward 1 where {words.edge.many} are few"
        if fitness.varies
        else f"With no sign that fitness varies, it is put at 1 unless {said.node.a} stands out"
    )
    return (
        f"“Expected” is what {said.node.a} of fitness 1 would have {said.did} with the same "
        f"{predictors(fitness, words)} over time. {estimate}. So many are tested that standing out takes far more "
        f"than a 95% interval above {NOTABLE}.{bursts}{alone}"
    )


def fitness_headings(fitness: Fitness, words: Vocabulary) -> dict[str, str]:
    """A heading for each column of `Fitness.nodes`."""
    said = words[fitness.side]
    return {"node": capital(said.node.one), "chosen": capital(said.did), "expected": "Expected"} | {
        "fitness": "Fitness",
        "low": "95% from",
        "high": "95% to",
        "stands_out": "Stands out",
    }


def fitness_table(fitness: Fitness, words: Vocabulary, rows: int) -> pd.DataFrame:
    """The first nodes."""
    nodes = fitness.nodes.head(rows)
    limits = nodes[["fitness", "low", "high"]].to_numpy()
    columns = {
        "node": nodes["node"].tolist(),
        "chosen": [f"{count:,}" for count in nodes["chosen"]],
        "expected": [amount(value) for value in nodes["expected"]],
        "fitness": [f"{times(value)}\n{fitness_range(low, high)}" for value, low, high in limits],
        "stands_out": np.where(nodes["stands_out"], "yes", "no"),
    }
    return pd.DataFrame(columns).rename(columns=fitness_headings(fitness, words))


def amount(expected: float) -> str:
    """An expected count."""
    return f"{expected:,.0f}" if expected >= 10 else number(expected, 2) if expected >= 0.01 else "0"


def horizon_of(forecast: Forecast, words: Vocabulary) -> str:
    """What follows "the next", as in "5,000 messages", "3 months" and "year"."""
    horizon = forecast.horizon
    if isinstance(horizon, int):
        return words.edge.count(horizon)
    return str(horizon).removesuffix(", 0:00:00").removeprefix("1 ")


def forecast_verdict(forecast: Forecast, words: Vocabulary, network: str) -> list[str]:
    """Who is expected to lead, and how the method did on the network's past."""
    said, leader, gains = words[forecast.side], forecast.nodes.iloc[0], forecast.backtest["gain"]
    leads = (
        f"Over the next {horizon_of(forecast, words)} in {network}, {named(leader['node'])} is expected to {said.do} "
        f"the most {words.edge.many}: about {amount(leader['expected'])} ({count_range(leader)})."
    )
    past = "the last horizon" if forecast.tested == 1 else f"each of the last {forecast.tested} horizons"
    if forecast.method == "regression":
        narrowly = "narrowly " * bool(gains["regression"] - gains.drop("regression").max() < _NARROW_GAIN)
        outcome = f"{narrowly}beat ranking by degree and by recent counts on average, so it is used"
    else:
        beaten = listed([f"by {name}" for method, name in _RANKINGS.items() if gains[method] >= gains["regression"]])
        outcome = f"did not beat ranking {beaten} on average, so this forecast goes by {_RANKINGS[forecast.method]}"
    held = forecast.backtest["held"][forecast.method]
    ranges = f"There the {percent(RANGE)} ranges held {percent(held)} of the leaders' counts"
    ranges += ", so they may be too narrow." if held < RANGE - 0.1 else "."
    tried = f"Tried on {past}, a regression on each {said.node}'s counts and age {outcome}."
    return [leads, f"{tried} {ranges}"]


def backtest_table(forecast: Forecast) -> pd.DataFrame:
    """A row for each method."""
    backtest = forecast.backtest
    columns = {
        "Backtest": [_METHODS[method] + "\nused" * (method == forecast.method) for method in backtest.index],
        "Gain": [
            MISSING if method == "degree" else f"{gain:z.3f}".replace("-", "−")
            for method, gain in backtest["gain"].items()
        ],
        f"Top {TOP} found": [f"{found:.1f}" for found in backtest["found"]],
        "Ranges held": [percent(share) for share in backtest["held"]],
    }
    return pd.DataFrame(columns)


def backtest_note(forecast: Forecast, words: Vocabulary) -> str:
    """How to read the backtest."""
    return (
        f"“Gain” is how much better than degree a method foresaw who would {words[forecast.side].do} each "
        f"{words.edge}, in nats: 0.7 is twice the probability. “Found” is how many of its top {TOP} then were in the "
        f"top {TOP}, and “held” how many of its top {LEADERS} ended inside their range. "
        f"{capital(words[forecast.side].node.many)} that are yet to come are not forecast."
    )


def forecast_headings(forecast: Forecast, words: Vocabulary) -> dict[str, str]:
    """A heading for each column of `Forecast.nodes`."""
    said = words[forecast.side]
    return {"node": capital(said.node.one), "expected": "Expected"} | {
        "low": f"{percent(RANGE)} from",
        "high": f"{percent(RANGE)} to",
        "degree": capital(said.degree.one),
        "recent": "Last horizon",
    }


def forecast_table(forecast: Forecast, words: Vocabulary, rows: int) -> pd.DataFrame:
    """The first nodes."""
    nodes = forecast.nodes.head(rows)
    columns = {
        "node": nodes["node"].tolist(),
        "expected": [f"{amount(row['expected'])}\n{count_range(row)}" for row in nodes.to_dict("records")],
        **{name: [f"{count:,}" for count in nodes[name]] for name in ("degree", "recent")},
    }
    return pd.DataFrame(columns).rename(columns=forecast_headings(forecast, words))


def path_place(followed: NodePath) -> str:
    """Where the node ends: `above`, `below` or `inside` the band."""
    last = followed.path.iloc[-1]
    return "above" if last["degree"] > last["high"] else "below" if last["degree"] < last["low"] else "inside"


def path_verdict(followed: NodePath, words: Vocabulary) -> str:
    """The node's degree at both ends, beside the band."""
    said, first, last = words[followed.side], followed.path.iloc[0], followed.path.iloc[-1]
    start, end = (when(time, followed.order) for time in followed.path["time"].to_numpy()[[0, -1]])
    course = "stayed at" if first["degree"] == last["degree"] else f"went from {first['degree']:,} to"
    limits = count_range(last)
    model = f"For {said.node.a} with the same start, the linear model{' with ageing' * followed.aged} gives {limits}"
    chance = (path_place(followed) != "inside") * f" By chance alone, up to one {said.node} in 20 ends outside."
    return (
        f"From {start} to {end}, the {said.degree} of {named(followed.node)} {course} {last['degree']:,}. "
        f"{model}, so it ends {path_place(followed)} the band.{chance}"
    )


def node_facts(name: str, fitness: Fitness | None, forecast: Forecast | None, words: Vocabulary) -> str:
    """One node's rows in the tables of fitness and of the forecast, as far as it has any."""
    facts = []
    if fitness is not None:
        for row in fitness.nodes[fitness.nodes["node"] == name].to_dict("records"):
            value = f"{times(row['fitness'])} ({fitness_range(row['low'], row['high'])})"
            facts.append(f"Its fitness is {value}, and it {'stands' if row['stands_out'] else 'does not stand'} out.")
    if forecast is not None:
        facts += [
            f"Over the next {horizon_of(forecast, words)} it is expected to {words[forecast.side].do} about "
            f"{amount(row['expected'])} ({count_range(row)})."
            for row in forecast.nodes[forecast.nodes["node"] == name].to_dict("records")
        ]
    return " ".join(facts)
