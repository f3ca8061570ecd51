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
from pa_engine.runtime.room import Room
from pa_engine.settings import Settings

_WORTH_A_ROW = 20  # bytes an edge
_PEAKS = defaultdict(tuple)


class _Watched(Workspace):
    """Notes each function's highest peak in `_PEAKS`, with what it stated. Both are in bytes an edge."""

    def _in_room(self, room, compute, edges, task):
        def watched():
            if not (stated := room.claimed):
                return compute()
            tracemalloc.start()
            try:
                return compute()
            finally:
                peak, name = tracemalloc.get_traced_memory()[1], compute.func.__qualname__
                tracemalloc.stop()
                _PEAKS[name] = max(_PEAKS[name], (peak / stated, peak / edges, stated / edges, self.kind))

        watched.func = compute.func
        return super()._in_room(room, watched, edges, task)


def open_every_page(kind, network):
    workspace = _Watched(cache=Room(2**40).cache(2**40))
    workspace.kind = kind
    analysis = Analysis.of(network, Settings(runs=workers.WORKERS + 1), workspace)
    for part in analysis.parts:  # `estimate` would do these side by side, and their peaks would mix
        _ = [(part.stretches(side), part.power_law(side)) for side in network.sides]
    results = Results.of(analysis, [extra for extra in get_args(Extra) if extra != "checks"], View(story="1"))
    analysis.subject.synthetic(list(results.ladder.models)[-1])
    for changes in ({"first_contacts": True}, {"hide_names": True}, {"detector": "fan-out"}):
        _ = analysis.varied(**changes).parts


def main(edges=500_000):
    for kind, make in MAKERS.items():
        open_every_page(kind, make(5_000))  # loads the kernels
        open_every_page(kind, replace(make(edges)))
    rows = [
        (f"`{name}`", kind, f"{peak:.0f}", f"≤ {stated:.0f}" + MISSED * (share > 1))
        for name, (share, peak, stated, kind) in _PEAKS.items()
        if peak >= _WORTH_A_ROW
    ]
    print_table(["work", "nearest its limit on", "peak, bytes an edge", "stated"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
