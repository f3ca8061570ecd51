"""Which stretch of the history a story is about.

A window's number changes with the threshold, the window size and the period. So a view holds a range of the input's
edges, as in `reduced:20000-22345`, which no setting moves.
"""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from pa_engine.analysis.analysis import Analysis, select_edges
from pa_engine.analysis.configuration import View
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.stories import WindowStory, explain_window
from pa_engine.checks import Removal
from pa_engine.errors import InputError
from pa_engine.network import Network, Period, delta_name
from pa_engine.runtime.kernels import Longs
from pa_engine.settings import PartName


@dataclass(frozen=True, eq=False)
class Story:
    """What happened in a stretch of the full or the reduced network.

    Attributes:
        window: Its number among that network's windows, from 1. None if it is not one of them.
        start: The time of its first edge, and `end` that of its last.
    """

    network: PartName
    window: int | None
    start: Any
    end: Any
    told: WindowStory


def story_of(analysis: Analysis, view: View) -> Story | None:
    """The story that a view asks for, or else that of the window with the highest δ̂. None without windows."""
    if (found := _locate(analysis, view)) is None:
        return None
    part, period = found
    firsts, sizes = part.windows["first_edge"], part.windows["edges"]
    rows = np.flatnonzero((firsts == period.start) & (firsts + sizes == period.stop))
    start, end = part.network.times_at(np.array([period.start, period.stop - 1]))
    told = analysis.workspace.result(explain_window, part.network, period.start, period.stop - period.start)
    return Story(part.name, int(rows[0]) + 1 if len(rows) else None, start, end, told)


def pinned(analysis: Analysis, view: View) -> str | None:
    """A view's `story` as a range of edges, which stays the same stretch whatever changes."""
    if view.story is None or view.story_place[2] is not None:
        return cast(str | None, view.story)
    if (found := _locate(analysis, view)) is None:
        return None
    part, period = found
    first, last = _input_edges(analysis, part)[[period.start, period.stop - 1]]
    return f"{part.name}:{first}-{last + 1}"


def check_story(analysis: Analysis, view: View) -> None:
    """Raise `InputError` unless the network has the window or the edges that a view's `story` names."""
    name, first, stop = view.story_place
    if first is None:
        return
    analysis.network.require_history("--story")
    part = analysis.part(name or view.network)
    if stop is None and not 1 <= first <= len(part.windows):
        limits = f"from 1 to {len(part.windows):,} of the {part.name} network"
        raise InputError(f"--story must be a window {limits}, but is {view.story}.")
    if stop is not None and not first < stop <= analysis.network.edges:
        raise InputError(f"--story must be a range within 0-{analysis.network.edges}, but is {view.story}.")


def _locate(analysis: Analysis, view: View) -> tuple[NetworkAnalysis, Period] | None:
    """A range of which the reduced network has no edge is told in the full one."""
    name, first, stop = view.story_place
    part = analysis.part(name or view.network)
    if first is not None and stop is not None:
        for candidate in (part, analysis.full):
            period = Period(*np.searchsorted(_input_edges(analysis, candidate), [first, stop]).tolist())
            if period.start < period.stop and not candidate.windows.empty:
                return candidate, period
        first = None
    if (windows := part.windows).empty:
        return None
    highest = int(windows[delta_name(part.network.sides[0])].fillna(-np.inf).argmax())
    row = highest if first is None else min(max(first, 1), len(windows)) - 1
    start, edges = (int(windows[column].iloc[row]) for column in ("first_edge", "edges"))
    return part, Period(start, start + edges)


def _input_edges(analysis: Analysis, part: NetworkAnalysis) -> Longs:
    """For each edge of a part, its place among the input's edges."""
    if part.network.edges == analysis.network.edges:
        return np.arange(part.network.edges)
    removal = analysis.removal.without_findings if part.name == "reduced" and analysis.removes_edges else None
    settings = analysis.settings
    return analysis.workspace.result(_places, analysis.network, removal, settings.first_contacts, settings.no_loops)


def _places(network: Network, removal: Removal | None, first_contacts: bool, no_loops: bool) -> Longs:
    # The places stand in for the times, so that they stay with their edges.
    numbered = replace(
        network, times=np.arange(network.edges), order="file", by_moments=False, births=None, labels=None
    )
    selected = select_edges(numbered, removal, first_contacts, no_loops)
    return selected.times_at(np.arange(selected.edges))
