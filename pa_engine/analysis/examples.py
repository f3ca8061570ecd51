"""The example networks, simulated from the recipes in data/examples.toml."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models import Parameters
from pa_engine.models.linear.kind_parameters import PARAMETERS_OF
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator, simulate_stretches
from pa_engine.models.linear.simulate_kinds import simulate
from pa_engine.network import Network
from pa_engine.runtime.resources import DATA_FOLDER

_BOT_SECONDS = 3


@cache
def recipes() -> dict[str, dict[str, Any]]:
    """Each example's recipe, with its `title` and `description`. The first is the default."""
    return tomllib.loads((DATA_FOLDER / "examples.toml").read_text(encoding="utf-8"))


def example(name: str = "talk") -> Network:
    """A simulated network: `talk`, `textbook`, `changing`, `citations`, `barabasi-albert` or `ratings`."""
    if (recipe := recipes().get(name)) is None:
        raise InputError(f'There is no example "{name}". Choose from {", ".join(recipes())}.')
    return _of_another_kind(recipe) if "kind" in recipe else _directed(recipe)


def _of_another_kind(recipe: dict[str, Any]) -> Network:
    network = simulate(PARAMETERS_OF[recipe["kind"]](**recipe["parameters"]), recipe["edges"], recipe["seed"])
    if "dates" not in recipe:
        return network
    assert network.times is not None
    start, end = np.array(recipe["dates"], "datetime64[s]")
    unit = np.timedelta64(1, recipe["unit"])
    times = start + np.round(network.times / network.times[-1] * ((end - start) / unit)).astype(np.int64) * unit
    is_source = network.degrees("out") > 0
    if network.kind == "two-mode":
        numbers = np.where(is_source, np.cumsum(is_source), np.cumsum(~is_source))
    else:
        numbers = 1 + np.asarray(network.labels)
    labels = pd.Index(np.char.add(np.where(is_source, *recipe["names"]), numbers.astype(str)))
    return replace(network, labels=labels, times=times, headings=tuple(recipe["headings"]))


def _directed(recipe: dict[str, Any]) -> Network:
    stretches = [
        (Parameters(**{key: value for key, value in stretch.items() if key != "edges"}), stretch["edges"])
        for stretch in recipe["stretches"]
    ]
    network, random = simulate_stretches(stretches, recipe["seed"]), generator(recipe["seed"], 4)
    bots = sorted(recipe.get("broadcasts", []), key=lambda bot: -bot["at"])
    for bot in bots:
        network = plant_broadcast(network, random=random, **bot)
    if "dates" not in recipe:
        return network
    names = pd.Index(network.names(np.arange(network.nodes)))
    is_bot = names.isin([bot["name"] for bot in bots])
    labels = names.where(is_bot, "user" + pd.Index(np.arange(1, network.nodes + 1)).astype("str"))
    start, end = np.array(recipe["dates"], "datetime64[s]")
    # People write at a rate that grows with the community; bots write every few seconds.
    human = ~is_bot[network.sources]
    pauses = human * random.exponential(size=network.edges) / np.sqrt(np.cumsum(human) + 500)
    seconds = np.cumsum(pauses / pauses.sum() * (end - start).astype(float) * 0.999 + _BOT_SECONDS)
    return replace(
        network,
        labels=labels,
        times=start + seconds.astype("timedelta64[s]"),
        order="time",
        headings=("sender", "recipient"),
    )
