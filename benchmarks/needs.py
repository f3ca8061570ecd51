"""The memory that work on a server states before it starts, beside the most that it then allocates."""

import sys
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from typing import get_args

from benchmarks.ladder import MAKERS
from benchmarks.timing import MISSED, print_table
from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Extra, Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.runtime import workers
from pa_engine.runtime.room import SLIGHT_BYTES, Room
from pa_engine.settings import Settings

_WORTH_A_ROW = 20  # bytes an edge
_UNSTATED = "work that states nothing"
_PEAKS = defaultdict(tuple)


class _Watched(Workspace):
    """Notes each function's highest peak in `_PEAKS`, with what it stated. Both are in bytes an edge."""

    def _in_room(self, room, compute, edges, *how):
        def watched():
            if not (stated := room.claimed):
                return compute()
            self.note(_UNSTATED, SLIGHT_BYTES, edges)
            try:
                return compute()
            finally:
                self.note(compute.func.__qualname__, stated, edges)

        watched.func = compute.func
        return super()._in_room(room, watched, edges, *how)

    def note(self, name, stated, edges):
        """What was allocated since the last note was for this."""
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.clear_traces()
        _PEAKS[name] = max(_PEAKS[name], (peak / stated, peak / edges, stated / edges, self.kind))


def open_every_page(kind, network):
    workspace = _Watched(cache=(room := Room(2**40)).cache(2**40))
    workspace.kind = kind
    analysis = Analysis.of(network, Settings(runs=workers.WORKERS + 1), workspace)
    for part in analysis.parts:  # `estimate` would do these side by side, and their peaks would mix
        _ = [(part.stretches(side), part.power_law(side)) for side in network.sides]
    view = View(story="1", node=network.names(network.targets[:1])[0])
    results = Results.of(analysis, [extra for extra in get_args(Extra) if extra != "checks"], view)
    analysis.subject.synthetic(list(results.ladder.models)[-1])
    for changes in ({"first_contacts": True}, {"hide_names": True}, {"detector": "fan-out"}):
        _ = analysis.varied(**changes).parts
    room.reserve = 0  # as for a large network, whose runs go one at a time
    Results.of(analysis.varied(seed=1, runs=2), ["test", "snapshot", "ladder", "models"])
    workspace.note(_UNSTATED, SLIGHT_BYTES, network.edges)


def main(edges=500_000):
    for kind, make in MAKERS.items():
        open_every_page(kind, make(5_000))  # loads the kernels
        network = replace(make(edges))
        tracemalloc.start()
        open_every_page(kind, network)
        tracemalloc.stop()
    rows = [
        (name if name == _UNSTATED else f"`{name}`", kind, f"{peak:.0f}", f"≤ {stated:.0f}" + MISSED * (share > 1))
        for name, (share, peak, stated, kind) in _PEAKS.items()
        if peak >= _WORTH_A_ROW
    ]
    print_table(["work", "nearest its limit on", "peak, bytes an edge", "stated"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
