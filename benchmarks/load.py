"""Bounded load tests against the real server on loopback: a busy demo, and a class on a free host.

`python -m benchmarks.load --seconds 30` is a short run of the first.
"""

import argparse
import asyncio
import math
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.networks import talk_like, write_integers
from benchmarks.timing import DUTCH_EDGES, MISSED, misses, print_table
from benchmarks.visitors import Client, Run, peak_megabytes, watch_memory
from pa_engine.dashboard.warm_up import precompile
from pa_engine.io.limits import Limits
from pa_engine.runtime.resources import APP_FOLDER
from tests.browser.driver import HOSTED, serve

PAUSE = 5
CAP_MB = 2048
UPLOADER = "Or upload an edge list"
PAGES = ("", "broadcasts", "over_time", "snapshot")
CONTROLS = ("Broadcast threshold", "Broadcast threshold", "Window size", "Window size", "Network in the charts", "page")
LESSON_CONTROLS = ("l_grow_delta", "l_alpha", "l_guess", "l_size", None)
_HEADINGS = ("figure", "measured", "target")


async def _crowd(server, visits, cap=None):
    """Run the visits at once. Returns the server's memory over time, and what ended any visit early."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(visits)))
    watching = asyncio.create_task(watch_memory(server, memory := [], cap))
    endings = await asyncio.gather(*visits, return_exceptions=True)
    watching.cancel()
    return np.array(memory), [repr(ending) for ending in endings if ending is not None]


async def _next_beat(beat):
    """Each visitor keeps their own beat. Otherwise all who had waited for the server's start would click as one."""
    await asyncio.sleep((beat - time.perf_counter()) % PAUSE)


def _share_row(title, runs, limit):
    share = sum(run.wait <= limit for run in runs) / max(len(runs), 1)
    return title, f"{share:.1%} of {len(runs):,}", "≥ 95%" + MISSED * (share < 0.95)


def _rows(title, runs, limit, server, errors, memory):
    errors = errors + [line for line in server.log.read_text().splitlines() if "Traceback" in line]
    for error in errors[:5]:
        print(error)
    waits = [run.wait for run in runs] or [math.inf]
    fifths = ", ".join(f"{part.max(initial=0):,.0f}" for part in np.array_split(memory, 5))
    return [
        (f"{title}, median", f"{np.median(waits):.2f} s", ""),
        (f"{title}, 95th percentile", f"{np.quantile(waits, 0.95, method='higher'):.2f} s", ""),
        _share_row(f"within {limit} s", runs, limit),
        ("errors", len(errors), "0" + MISSED * bool(errors)),
        ("peak memory in each fifth of the test", f"{fifths} MB", ""),
    ]


def _errors(clients):
    return [error for client in clients for error in client.errors]


def largest_file(limits, folder):
    """As many edges as are allowed, with names as long as the limit on the file's size then allows."""
    frame = talk_like(limits.edges, seed=3).to_frame()
    width = (limits.upload_bytes // limits.edges - len(",,1100000000\n") - 1) // 2
    for end in ("source", "target"):
        frame[end] = "u" + frame[end].astype(str).str.zfill(width - 1)
    frame.assign(time=frame["time"].astype("int64")).to_csv(path := Path(folder, "largest.csv"), index=False)
    return path.read_bytes()


def busy_demo(visitors=30, duration=300):
    """Each visitor changes a control every 5 seconds, and three of them upload 1.5 million edges of their own.

    The first of those then opens Models, which is not timed. One more visitor uploads the largest file allowed and
    opens every page. That file comes first, since a server that held the others could decline it. All stay until
    that visitor is done. A change misses if any of its work is declined, and so does each that a long wait displaces.
    """
    runs, declined, is_in, left_at = [], [], asyncio.Event(), []
    pages = ["" if page.stem == "overview" else page.stem for page in sorted((APP_FOLDER / "pages").glob("*.py"))]

    async def visit(client, number, upload):
        chance, end = random.Random(number), time.perf_counter() + duration
        beat = time.perf_counter() + chance.uniform(0, PAUSE)
        await _next_beat(beat)
        await client.arrive()
        await client.finished()
        await _next_beat(beat)
        upload_at = time.perf_counter() + duration * (number + 1) / 15
        while (start := time.perf_counter()) < end or not left_at:
            if is_uploading := upload is not None and start >= upload_at and is_in.is_set():
                run, upload = await client.upload(UPLOADER, "edges.csv", upload), None
                client.errors += [] if "edges.csv" in client.text or run.is_declined else ["upload not shown"]
            elif (control := chance.choice(CONTROLS)) == "page":
                run = await client.run(chance.choice(PAGES))
            else:
                run = await client.change(control, chance)
            runs.extend([run, *(Run(run.start) for _ in range(int(run.first_chart // PAUSE)))])
            if is_uploading and number == 0:  # long work that does fit, for the others to get past
                for page in ("models", ""):
                    await client.run(page)
                    await client.finished()
            await _next_beat(beat)
        await client.leave()

    async def heaviest_visit(client, upload):
        try:
            await client.arrive()
            await client.finished()
            await client.upload(UPLOADER, "largest.csv", upload)
            is_in.set()
            await client.finished()
            client.errors += [] if f"{limits.edges:,} " in client.text else ["largest upload not shown"]
            for page in pages:
                run = await client.run(page)
                await client.finished()
                declined.extend([page or "overview"] * run.is_declined)
            await client.leave()
        finally:
            is_in.set()
            left_at.append(time.perf_counter())

    precompile()  # as an image does
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, PA_ENGINE_MEMORY_MB=str(CAP_MB)):
        files = [
            write_integers(talk_like(DUTCH_EDGES, seed=seed), Path(folder, "e.csv")).read_bytes() for seed in range(3)
        ]
        largest = largest_file(limits := Limits.for_server(), folder)
        with serve(HOSTED) as server:
            heaviest, *clients = (Client(server.url, patience=900) for _ in range(1 + visitors))
            visits = [visit(client, n, files[n] if n < len(files) else None) for n, client in enumerate(clients)]
            start = time.perf_counter()
            memory, endings = asyncio.run(_crowd(server, [*visits, heaviest_visit(heaviest, largest)], CAP_MB))
            rows = _rows("change to first chart", runs, 2, server, endings + _errors([heaviest, *clients]), memory)
            peak = peak_megabytes(server) if server.process.poll() is None else math.inf
    others = [text for client in clients for text in client.declines]
    for text in dict.fromkeys(heaviest.declines + others):
        print(text)
    beside = [run for run in runs if run.start < left_at[0]]
    rows += [
        _share_row(f"within 2 s, in the {left_at[0] - start:.0f} s of the largest file's visit", beside, 2),
        (
            "peak memory",
            f"{peak:,.0f} MB" if peak < math.inf else "killed",
            f"≤ {CAP_MB:,} MB" + MISSED * (peak > CAP_MB),
        ),
        ("the largest file", f"{limits.edges:,} edges, {len(largest) / 2**20:.0f} MB", ""),
        ("its pages on which work was declined", ", ".join(declined) or "none", ""),
        ("the others' work that was declined", len(others), ""),
    ]
    print_table(_HEADINGS, rows)


def cold_class(visitors=40, arrival=30):
    """All reach a server that has one core and no compiled kernel, and play the lessons."""
    firsts, steps = [], []

    async def visit(client, number):
        chance = random.Random(number)
        await asyncio.sleep(arrival * number / visitors)
        # Half follow a link to the lessons, and half open the front page first.
        firsts.append(await client.arrive("learn" if number % 2 else ""))
        await client.finished()
        await client.run("learn")
        for place, control in enumerate(LESSON_CONTROLS):
            await client.finished()
            steps.append(await client.pick("Lesson", place))
            for _ in range(2 * bool(control)):
                await asyncio.sleep(PAUSE)
                steps.append(await client.change(control, chance))
        await client.leave()

    with (
        tempfile.TemporaryDirectory() as kernels,
        serve(["taskset", "-c", "0", *HOSTED], NUMBA_CACHE_DIR=kernels) as server,
    ):
        clients = [Client(server.url) for _ in range(visitors)]
        memory, endings = asyncio.run(_crowd(server, [visit(client, number) for number, client in enumerate(clients)]))
        print_table(_HEADINGS, _rows("arrival to first chart", firsts, 15, server, endings + _errors(clients), memory))
        waits = [step.wait for step in steps]
        print(f"A step in a lesson: median {np.median(waits):.2f} s, 95th percentile {np.quantile(waits, 0.95):.2f} s")


def main():
    busy_demo()
    cold_class()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=busy_demo.__doc__)
    parser.add_argument("--seconds", type=int, default=300, help="the least time that each visitor stays")
    parser.add_argument("--visitors", type=int, default=30)
    given = parser.parse_args()
    busy_demo(given.visitors, given.seconds)
    sys.exit(1 if misses else 0)
