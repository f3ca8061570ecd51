"""The networks that the first four lessons grow."""

import math
from dataclasses import replace
from typing import Any

from pa_engine.analysis.datasets import Dataset
from pa_engine.lessons.dials import caption
from pa_engine.models import generator, history_of, simulate
from pa_engine.models.linear.parameters import SCENARIOS, Parameters
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.network import SIDES, Network
from pa_engine.outline.glossary import MEANINGS, SYMBOLS

TEXTBOOK = Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)
TALK = Parameters(alpha=0.08, beta=0.8, gamma=0.12, delta_in=0.5, delta_out=1)
BOT = "Bot"
HEADINGS = ("sender", "recipient")
"""With these the analysis pages speak of accounts and messages, as the lessons do."""

FILM_EDGES, LAW_EDGES, TALK_EDGES = 300, 20_000, 20_000
_BROADCAST_STEP = 12_000


def grown(title: str, parameters: Parameters, edges: int, seed: int) -> Dataset:
    """A network from the model, with its recipe in its description."""
    values = {name: getattr(parameters, name) for name in ("alpha", "beta", "gamma", "delta_in", "delta_out")}
    recipe = ", ".join(f"{SYMBOLS[name]} = {caption(value)}" for name, value in values.items())
    description = f"Simulated with {recipe} and seed {seed}."
    network = replace(simulate(parameters, edges, seed), headings=HEADINGS)
    return Dataset("simulation", "lesson", title, description, network)


def small_network(delta_in: float, seed: int) -> tuple[Parameters, Dataset]:
    """The network of the animation, and its parameters."""
    parameters = replace(TEXTBOOK, delta_in=delta_in)
    return parameters, grown("A small network", parameters, FILM_EDGES, seed)


def from_rule(alpha: int, beta: int, gamma: int, delta_in: float, delta_out: float) -> tuple[Parameters, Dataset]:
    """The network of the second lesson, from three percentages and two offsets, and its parameters."""
    parameters = Parameters(
        alpha=alpha / 100, beta=beta / 100, gamma=gamma / 100, delta_in=delta_in, delta_out=delta_out
    )
    return parameters, grown("A network from your rule", parameters, LAW_EDGES, 1)


def with_hidden_delta(edges: int, seed: int) -> Dataset:
    """A textbook network whose description keeps its δ back. With one seed, a longer one begins with the shorter."""
    source = grown("The network with a hidden δ", TEXTBOOK, edges, seed)
    return replace(source, description=f"Network number {seed} of lesson 3, simulated with a δ_in for you to find.")


def film(parameters: Parameters, network: Network) -> dict[str, Any]:
    """All that the browser needs to replay a network, as JSON values. An infinite δ is None."""
    return {
        "ends": {side: network.ends(side).tolist() for side in SIDES},
        "delta": {side: None if math.isinf(parameters.delta(side)) else parameters.delta(side) for side in SIDES},
        "scenarios": history_of(network).scenarios.tolist(),
        "kinds": [
            {"symbol": SYMBOLS[name], "meaning": MEANINGS[name], "probability": getattr(parameters, name)}
            for name in SCENARIOS[:3]
        ],
    }


def with_broadcast(size: int) -> Dataset:
    """Ordinary talk, in the middle of which a bot sends `size` messages."""
    source = grown("Talk with a planted broadcast" if size else "Talk with no broadcast", TALK, TALK_EDGES, 1)
    if size == 0:
        return source
    return replace(
        source,
        description=f"{source.description} A bot sends {size:,} messages from step {_BROADCAST_STEP:,}.",
        network=plant_broadcast(source.network, BOT, _BROADCAST_STEP, size, generator(1, 4)),
    )
