"""How fast `read` is in every form beside `pandas.read_csv`, and how its time and memory grow."""

import bz2
import gzip
import lzma
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import Row, print_ratios, print_table, side_by_side
from pa_engine.io.files import read

ROWS = 1_500_000
# Formats that spend many bytes on an edge are timed on fewer rows.
VERBOSE_SHARE = 10
MANY_NAMES = "many text names, beside `read_csv` and `factorize`"
TARGETS = {"integers": 2, MANY_NAMES: 1}

_PEAK = """
import resource, sys, time
from pathlib import Path
from pa_engine.io.files import read

def peak():
    status = Path("/proc/self/status")  # on Linux, getrusage counts the parent's peak too
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

read(sys.argv[1])
before, start = peak(), time.perf_counter()
read(sys.argv[2])
print(time.perf_counter() - start, peak() - before)
"""


def history(rows: int, seed: int = 0, nodes: float | None = None) -> pd.DataFrame:
    """Edges with heavy-tailed degrees and by default a node for every seven, timed in seconds since 1970."""
    random = np.random.default_rng(seed)
    source, target = (random.random((2, rows)) ** 3 * (nodes or rows / 7)).astype(np.int64)
    times = 1_100_000_000 + np.sort(random.integers(0, 400_000_000, rows))
    return pd.DataFrame({"source": source, "target": target, "time": times})


def measure(rows: int = ROWS) -> list[tuple[str, float, float]]:
    """For each form: its name, our seconds, and `pandas.read_csv`'s seconds on the same rows.

    pandas gets the same file where it can read it, and else the rows as plain CSV. It leaves dates as text,
    and neither numbers the nodes nor sorts.
    """
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for what, edges, path, peer in _cases(Path(folder), rows):
            assert read(path).edges == edges, what
            results.append((what, *side_by_side(partial(read, path), peer, repeats=3)))
    return results


def measure_growth(rows: int = ROWS) -> list[tuple[int, float, float]]:
    """For `rows` and ten times as many: the rows, the seconds, and the peak memory in bytes an edge."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        history(1000).to_csv(small, index=False)
        for size in (rows, 10 * rows):
            history(size).to_csv(large, index=False)
            output = subprocess.check_output([sys.executable, "-c", _PEAK, small, large], text=True)
            seconds, peak = map(float, output.split())
            results.append((size, seconds, peak / size))
    return results


def _cases(folder: Path, rows: int) -> Iterator[tuple[str, int, Path, Callable[[], Any]]]:
    frame, path, plain = history(rows), folder / "edges", folder / "edges.csv"
    dates = pd.to_datetime(frame["time"], unit="s")
    named = {end: "User " + frame[end].astype(str) for end in ("source", "target")}
    texts: dict[str, tuple[pd.DataFrame, dict[str, Any]]] = {
        "integers": (frame, {}),
        "integers, unsorted": (frame.sample(frac=1, random_state=0), {}),
        "integers, spaces, no header": (frame, {"sep": " ", "header": False}),
        "integers, Windows line ends": (frame, {"lineterminator": "\r\n"}),
        "19-digit ids": (frame.assign(**{end: frame[end] * 7_919_000_003 + 10**18 for end in named}), {}),
        "text names": (frame.assign(**named), {}),
        "text names, quoted": (frame.assign(**{end: names + ", jr" for end, names in named.items()}), {}),
        "ISO dates": (frame.assign(time=dates), {}),
        "US dates with AM/PM": (frame.assign(time=dates), {"date_format": "%m/%d/%Y %I:%M:%S %p"}),
    }
    for what, (table, form) in texts.items():
        table.to_csv(path, index=False, **form)
        yield what, rows, path, partial(pd.read_csv, path, sep=form.get("sep", ","))
    many = history(rows, nodes=rows / 2.7)  # a third as many distinct names as rows
    many.assign(**{end: "User " + many[end].astype(str) for end in named}).to_csv(path, index=False)
    yield MANY_NAMES, rows, path, lambda: pd.factorize(pd.concat(map(pd.read_csv(path).get, named)))
    path.write_bytes(path.read_bytes().replace(b"User ", b"u").replace(b",", b" " * 4))
    yield "text names, aligned", rows, path, partial(pd.read_csv, path, sep=r"\s+")
    frame.to_csv(plain, index=False)
    data = plain.read_bytes()
    path.write_bytes(data.replace(b"0\n", b"0,#tag\n"))
    yield "ragged rows", rows, path, partial(pd.read_csv, path, usecols=range(3))
    packers = {"gzip": gzip.compress, "bz2": bz2.compress, "xz": lambda data, level: lzma.compress(data, preset=1)}
    for codec, compress in packers.items():
        path.write_bytes(compress(data, 4))
        yield codec, rows, path, partial(pd.read_csv, path, compression=codec)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.write(plain, plain.name)
    yield "zip", rows, path, partial(pd.read_csv, path, compression="zip")
    with tarfile.open(path, "w:bz2") as tar:
        tar.add(plain, "net/out.net")
    yield "tar.bz2", rows, path, partial(pd.read_csv, path, compression="tar")
    frame.to_parquet(path)
    yield "Parquet", rows, path, partial(pd.read_csv, plain)
    (frame + 1).to_csv(path, sep=" ", header=False, index=False)
    banner = f"%%MatrixMarket matrix coordinate integer general\n{rows} {rows} {rows}\n"
    path.write_bytes(banner.encode() + path.read_bytes())
    yield "Matrix Market", rows, path, partial(pd.read_csv, plain)

    frame = history(rows // VERBOSE_SHARE)
    frame.to_csv(plain, index=False)
    for what, (head, edge, tail) in _VERBOSE.items():
        path.write_text(head + "".join(_lines(edge, frame)) + tail)
        yield f"{what} ({len(frame):,} rows)", len(frame), path, partial(pd.read_csv, plain)
    frame.to_excel(path.with_suffix(".xlsx"), index=False)
    yield f"Excel ({len(frame):,} rows)", len(frame), path.with_suffix(".xlsx"), partial(pd.read_csv, plain)


def _lines(form: str, frame: pd.DataFrame) -> Iterable[str]:
    for source, target, seconds in frame.itertuples(index=False):
        yield form.format(source + 1, target + 1, seconds, time.asctime(time.gmtime(seconds)))


_VERBOSE = {
    "GraphML": (
        '<graphml><key id="t" for="edge" attr.name="time"/><graph edgedefault="directed">\n',
        '<edge source="{}" target="{}"><data key="t">{}</data></edge>\n',
        "</graph></graphml>",
    ),
    "GEXF": (
        '<gexf><graph defaultedgetype="directed"><edges>\n',
        '<edge source="{}" target="{}" start="{}"/>\n',
        "</edges></graph></gexf>",
    ),
    "GML": ("graph [ directed 1\n", "edge [ source {} target {} time {} ]\n", "]"),
    "Pajek": ("*Vertices 1000000\n*Arcs\n", "{} {} 1\n", ""),
    "mbox": ("", "From {0}@x.org {3}\nFrom: A <{0}@x.org>\nTo: {1}@x.org\nDate: {3}\n\nHello\n\n", ""),
}


def main() -> None:
    print_ratios("`read_csv`", (Row(*row, target=TARGETS.get(row[0])) for row in measure()))
    growth = ((f"{rows:,}", f"{taken:.2f}", f"{peak:.0f}") for rows, taken, peak in measure_growth())
    print_table(["rows", "`read` in a new process, s", "added peak, bytes an edge"], growth)
