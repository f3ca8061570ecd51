"""The memory that each piece of work on a network states before it starts. `python -m benchmarks needs` checks it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pa_engine.analysis.stories import explain_window
from pa_engine.checks.among_chosen import fit_among_chosen
from pa_engine.checks.change_points import find_courses
from pa_engine.checks.model_comparison import simulate_ladder
from pa_engine.models.ladder.fitting import LADDER_BYTES_PER_EDGE, Ladder, fit_ladder, fit_lean
from pa_engine.models.nodes.fitness import fit_fitness
from pa_engine.models.nodes.forecast import forecast
from pa_engine.models.nodes.path import Pace, follow_node
from pa_engine.runtime.workers import WORKERS


@dataclass(frozen=True)
class Need:
    """Bytes an edge: `once` for the work as a whole, and `a_run` for each simulation that is going."""

    once: int
    a_run: int = 0

    def runs_at_once(self, edges: int, most_bytes: int) -> int:
        """As many as keep every core busy, or as keep the work within `most_bytes`, and at least one."""
        return max(1, min(WORKERS + 1, (most_bytes - self.once * edges) // max(self.a_run * edges, 1)))

    def bytes(self, edges: int, runs: int) -> int:
        """For a network of this many edges, with this many runs going."""
        return (self.once + runs * self.a_run) * edges


_ESTIMATING = Need(60)
_SIMULATING = Need(40, a_run=45)
_OWN: dict[Callable[..., Any], Need] = {
    fit_ladder: Need(LADDER_BYTES_PER_EDGE),
    simulate_ladder: Need(30, a_run=65),
    fit_lean: Need(180),
    Ladder.simulate: Need(100),
    find_courses: Need(110),
    explain_window: Need(100),
    fit_fitness: Need(240),
    forecast: Need(180),
    Pace.of: Need(170),
    follow_node: Need(90),
    fit_among_chosen: Need(70),
}


def need_of(function: Callable[..., Any], *, simulates: bool) -> Need:
    """What a call needs beside its network. A function that needs more than the usual is listed above."""
    return _OWN.get(function, _SIMULATING if simulates else _ESTIMATING)
