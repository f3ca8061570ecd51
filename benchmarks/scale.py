"""How time and memory grow with the number of edges."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pa_engine as pa
from benchmarks.features import FEATURES
from benchmarks.networks import talk_like, write_integers
from benchmarks.timing import Row, print_ratios, print_table, side_by_side

_WHOLE_JOB = """
import sys, time, pathlib, pa_engine as pa
start = time.perf_counter()
network = pa.read(sys.argv[1])
read = time.perf_counter()
pa.analyze(network, runs=int(sys.argv[2])).to_dict()
peak = int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
print(read - start, time.perf_counter() - read, peak)
"""


def growth_rows(edges=1_000_000):
    small, large = talk_like(edges), talk_like(10 * edges)
    small = replace(small, times=large.times[:edges])  # at a slower pace, fan-out would find nothing to check
    widest = partial(pa.remove_broadcasters, threshold=2, detector="fan-out", span=1_000_000, remove="bursts")
    for name, feature in (FEATURES | {"`remove_broadcasters`, the widest fan-out": widest}).items():
        times = side_by_side(lambda: feature(replace(large)), lambda: feature(replace(small)), repeats=3)  # noqa: B023
        yield Row(name, *times, target=15)


def whole_job_rows(sizes=(10_000_000, 100_000_000), runs=20):
    """Read a file and analyse it in a process of its own. The peak is the whole process's, on Linux."""
    for edges in sizes:
        with tempfile.TemporaryDirectory() as folder:
            path = write_integers(talk_like(edges), Path(folder, "edges.csv"))
            output = subprocess.check_output([sys.executable, "-c", _WHOLE_JOB, path, str(runs)], text=True)
        reading, analysing, peak = map(float, output.split())
        yield f"{edges:,}", f"{reading:.1f}", f"{analysing:.1f}", f"{peak / edges:.0f}"


def main():
    pa.analyze(pa.example())
    print_ratios("a tenth of the edges", growth_rows())
    print_table(["edges", "`read`, s", "`analyze(runs=20)`, s", "peak, bytes an edge"], whole_job_rows())
