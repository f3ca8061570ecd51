"""What `pa-engine fit` prints."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.sensitivity import robustness, sweep_threshold
from pa_engine.analysis.stories import WindowStory
from pa_engine.checks.broadcasts.accounts import require_exact_order
from pa_engine.cli.console import say, say_table
from pa_engine.errors import InputError
from pa_engine.io.files import save
from pa_engine.network.kinds import SIDES
from pa_engine.outline import details, tables
from pa_engine.outline.findings import findings, sizes
from pa_engine.outline.glossary import DELTA
from pa_engine.outline.verdict import SNAPSHOT_CAVEAT, cautions, verdict
from pa_engine.runtime.serialize import plain

_MOST_ACCOUNTS = 25


@dataclass(frozen=True, eq=False)
class Extras:
    """The results that are made only on request."""

    checks: pd.DataFrame | None
    sweep: pd.DataFrame | None
    story: WindowStory | None

    @classmethod
    def of(cls, analysis: Analysis, *, checks: bool, sweep: bool, story: int | None) -> "Extras":
        """Make those that are asked for."""
        if sweep:
            require_exact_order(analysis.network, "--sweep")
        if story is not None:
            analysis.network.require_history("--story")
            windows = len(analysis.full.windows)
            if not 1 <= story <= windows:
                raise InputError(f"--story must be a window from 1 to {windows:,}, but is {story}.")
        return cls(
            robustness(analysis) if checks else None,
            sweep_threshold(analysis) if sweep else None,
            None if story is None else analysis.full.story(story - 1),
        )

    def to_dict(self) -> dict[str, Any]:
        """Their keys in the JSON."""
        return {name: plain(result) for name, result in vars(self).items() if result is not None}


def save_reduced_network(analysis: Analysis, path: Path) -> None:
    """Save the reduced network, or say why there is none."""
    require_exact_order(analysis.network, "--save-reduced")
    save(analysis.part("reduced").network, path)


def print_summary(source: Dataset, analysis: Analysis, extras: Extras) -> None:
    """The findings, the verdict and the tables, for people."""
    subject = analysis.subject
    say(source.title + (" (simulated)" if source.simulated else ""), heading=True)
    say(sizes(analysis))
    say("Verdict", heading=True)
    for sentence in (*cautions(analysis), *verdict(analysis)):
        say(sentence)
    if not subject.has_history:
        say("If the rows are in the order in which the edges arrived, add --order file.")
    for finding in findings(analysis):
        say(f"{finding.question} {finding.headline}.", heading=True)
        say(finding.text)
    if subject.has_history:
        say("Maximum likelihood, with 95% intervals", heading=True)
        say_table(tables.estimates_table(tables.main_fits(analysis)))
        say(DELTA)
    say("Snapshot estimates", heading=True)
    say_table(tables.estimates_table(tables.snapshot_fits(analysis)))
    say(SNAPSHOT_CAVEAT)
    if source.published:
        say("Beside the published figures", heading=True)
        say_table(tables.published_table(analysis, source.published))
    if len(accounts := analysis.broadcasts.accounts):
        more = f", the first {_MOST_ACCOUNTS} of {len(accounts):,}" if len(accounts) > _MOST_ACCOUNTS else ""
        say(f"Broadcasters{more}", heading=True)
        say_table(tables.broadcasters_table(accounts.head(_MOST_ACCOUNTS), analysis.settings))
    for side in SIDES:
        if subject.change_points[side]:
            say(f"δ_{side} between its change points, {subject.name} network", heading=True)
            say_table(tables.stretches_table(subject.stretches(side), side))
    say(f"Tails of the {subject.name} network", heading=True)
    for side in SIDES:
        say(details.tail_verdict(subject, side))
    _print_extras(extras, analysis.settings.threshold)
    say()
    say(details.made_with(analysis))


def _print_extras(extras: Extras, threshold: int) -> None:
    if extras.story is not None:
        say("What happened in the window", heading=True)
        say(details.window_verdict(extras.story))
        for table in tables.story_tables(extras.story):
            say()
            say_table(table)
    if extras.sweep is not None:
        say(details.sweep_verdict(extras.sweep, threshold), heading=True)
        say_table(tables.sweep_table(extras.sweep))
    if extras.checks is not None:
        say("A referee's questions", heading=True)
        say_table(tables.robustness_table(extras.checks))
