"""The example networks, simulated from the recipes in data/examples.toml."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models import Parameters
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator, simulate_stretches
from pa_engine.network import Network
from pa_engine.runtime.resources import DATA_FOLDER

_BOT_SECONDS = 3


@cache
def recipes() -> dict[str, dict[str, Any]]:
    """Each example's recipe, with its `title` and `description`. The first is the default."""
    return tomllib.loads((DATA_FOLDER / "examples.toml").read_text(encoding="utf-8"))


def example(name: str = "talk") -> Network:
    """A simulated network: `talk`, `textbook` or `changing`."""
    if (recipe := recipes().get(name)) is None:
        raise InputError(f'There is no example "{name}". Choose from {", ".join(recipes())}.')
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
    return replace(network, labels=labels, times=start + seconds.astype("timedelta64[s]"), order="time")
