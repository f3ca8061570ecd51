"""What `fit` and `report` share: the results made on request, the JSON, and the reduced network's file."""

import json
from pathlib import Path
from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.analysis.stretch import check_story, story_of
from pa_engine.checks.broadcasts.accounts import require_exact_order
from pa_engine.cli.files import destination
from pa_engine.io.files import save
from pa_engine.runtime.serialize import plain
from pa_engine.settings import PartName


def check_requests(analysis: Analysis, story: str | None, network: PartName | None, sweep: bool) -> None:
    """Raise `InputError` if the network cannot be swept, or has no such stretch as `story`."""
    if sweep:
        require_exact_order(analysis.network, "--sweep")
    check_story(analysis, View(story=story, network=network))


def analysis_json(analysis: Analysis, view: View, *, sweep: bool) -> str:
    """Every result, and those that were asked for besides."""
    story = None if view.story is None else story_of(analysis, view)
    analysis.complete()
    asked: dict[str, Any] = {
        "checks": robustness(analysis) if view.checks else None,
        "sweep": sweep_threshold(analysis) if sweep else None,
        "story": story and plain(story.told) | {"network": story.network},
    }
    extras = {name: plain(result) for name, result in asked.items() if result is not None}
    return json.dumps(analysis.to_dict() | extras, allow_nan=False)


def save_reduced_network(analysis: Analysis, path: Path) -> None:
    """Save the reduced network, or say why there is none."""
    require_exact_order(analysis.network, "--save-reduced")
    save(analysis.part("reduced").network, destination(path))
