"""With a seed, each command still gives the JSON of release 0.1.0. Later releases may add keys."""

import gzip
import json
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


def differences(pinned, now, path=""):
    if isinstance(pinned, dict) and isinstance(now, dict):
        for key in pinned.keys() - {"version"}:
            yield from differences(pinned[key], now.get(key, "missing"), f"{path}.{key}")
    elif path == ".models":  # later releases may add rungs
        yield from differences(*({model["name"]: model for model in models} for models in (pinned, now)), ".rungs")
    elif isinstance(pinned, list) and isinstance(now, list) and len(pinned) == len(now):
        for place, pair in enumerate(zip(pinned, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]")
    elif now != (pytest.approx(pinned, rel=1e-6, abs=1e-9) if isinstance(pinned, float) else pinned):
        yield f"{path}: {now!r:.80} for {pinned!r:.80}"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_json_is_as_released(name):
    result = CliRunner().invoke(commands, [*COMMANDS[name].split(), "--json"], catch_exceptions=False)
    pinned = json.loads(gzip.decompress((PINNED / f"{name}.json.gz").read_bytes()))
    changed = differences(pinned, json.loads(result.stdout))
    assert [change for change in changed if not change.startswith(MOVED.get(name, ()))] == []
