"""What `fit` and `report` share: the results made on request, the JSON, and the reduced network's file."""

import json
from pathlib import Path
from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.checks.broadcasts.accounts import require_exact_order
from pa_engine.cli.files import destination
from pa_engine.errors import InputError
from pa_engine.io.files import save
from pa_engine.runtime.serialize import plain


def check_requests(analysis: Analysis, part: NetworkAnalysis, story: int | None, sweep: bool) -> None:
    """Raise `InputError` if the network cannot be swept, or `part` has no window numbered `story`."""
    if sweep:
        require_exact_order(analysis.network, "--sweep")
    if story is not None:
        analysis.network.require_history("--story")
        if not 1 <= story <= len(part.windows):
            raise InputError(f"--story must be a window from 1 to {len(part.windows):,}, but is {story}.")


def analysis_json(analysis: Analysis, *, checks: bool, sweep: bool, story: int | None = None) -> str:
    """Every result, and those that were asked for besides. `story` is a window of the full network."""
    analysis.complete()
    asked: dict[str, Any] = {
        "checks": robustness(analysis) if checks else None,
        "sweep": sweep_threshold(analysis) if sweep else None,
        "story": None if story is None else analysis.full.story(story - 1),
    }
    extras = {name: plain(result) for name, result in asked.items() if result is not None}
    return json.dumps(analysis.to_dict() | extras, allow_nan=False)


def save_reduced_network(analysis: Analysis, path: Path) -> None:
    """Save the reduced network, or say why there is none."""
    require_exact_order(analysis.network, "--save-reduced")
    save(analysis.part("reduced").network, destination(path))
