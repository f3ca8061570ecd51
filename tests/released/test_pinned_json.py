"""With a seed, each command still gives the JSON of release 0.1.0. Later releases may add keys."""

import gzip
import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pa_engine.cli import commands

PINNED = Path(__file__).parent / "pinned"
COMMANDS = json.loads((PINNED / "commands.json").read_text())

# A spike now has its own extent, not that of windows. A period shows the whole history's change points.
MOVED = {"talk": (".full.spikes",), "period": (".full.spikes", ".full.change_points.out", ".full.stretches.out")}
# The changelog's upgrade steps: `kind` takes the place of `as_directed`, and a story names the full network.
MOVED["no_order"] = (".provenance.reading.as_directed",)
COMMANDS["talk"] = COMMANDS["talk"].replace("--story 9", "--story full:9")
# Another step: a seed gives the binned rungs other simulations. Their search stops within 0.01 nats of the maximum,
# so its last digits depend on its path.
REDRAWN = ("free", "recency", "lifecycle")
SEARCHED = re.compile(rf"\.rungs\.({'|'.join(REDRAWN)})\.\w+\.gain|\.sides\.\w+\.(attachment|since_|lean)")
MOVED["models"] = tuple(f".rungs.{rung}.{side}.misfit" for rung in REDRAWN for side in ("in", "out"))


def differences(pinned, now, path=""):
    if isinstance(pinned, dict) and isinstance(now, dict):
        for key in pinned.keys() - {"version"}:
            yield from differences(pinned[key], now.get(key, "missing"), f"{path}.{key}")
    elif path == ".models":  # later releases may add rungs
        yield from differences(*({model["name"]: model for model in models} for models in (pinned, now)), ".rungs")
    elif isinstance(pinned, list) and isinstance(now, list) and len(pinned) == len(now):
        for place, pair in enumerate(zip(pinned, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]")
    else:
        within = {"rel": 1e-3, "abs": 1e-5} if SEARCHED.match(path) else {"rel": 1e-6, "abs": 1e-9}
        if now != (pytest.approx(pinned, **within) if isinstance(pinned, float) else pinned):
            yield f"{path}: {now!r:.80} for {pinned!r:.80}"


def pinned_and_now(name):
    result = CliRunner().invoke(commands, [*COMMANDS[name].split(), "--json"], catch_exceptions=False)
    return json.loads(gzip.decompress((PINNED / f"{name}.json.gz").read_bytes())), json.loads(result.stdout)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_json_is_as_released(name):
    changed = differences(*pinned_and_now(name))
    assert [change for change in changed if not change.startswith(MOVED.get(name, ()))] == []


def test_the_misfits_of_other_simulations_lie_in_the_released_intervals():
    pinned, now = ({model["name"]: model for model in each["models"]} for each in pinned_and_now("models"))
    for rung in REDRAWN:
        for side in ("in", "out"):
            assert pinned[rung][side]["misfit_low"] < now[rung][side]["misfit"] < pinned[rung][side]["misfit_high"]
