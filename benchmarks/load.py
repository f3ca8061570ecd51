"""Bounded load tests against the real server on loopback: a busy demo, and a class on a free host."""

import asyncio
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.networks import talk_like, write_integers
from benchmarks.timing import DUTCH_EDGES, print_table
from benchmarks.visitors import Client, watch_memory
from tests.browser.driver import HOSTED, serve

PAUSE = 5
PAGES = ("", "broadcasts", "over_time", "snapshot")
CONTROLS = ("Broadcast threshold", "Broadcast threshold", "Window size", "Window size", "Network in the charts", "page")
LESSON_CONTROLS = ("l_grow_delta", "l_alpha", "l_guess", "l_size", None)


async def _crowd(server, visits):
    """Run the visits at once. Returns the server's memory over time."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(visits)))
    watching = asyncio.create_task(watch_memory(server, memory := []))
    await asyncio.gather(*visits)
    watching.cancel()
    return np.array(memory)


def _errors(server, clients):
    errors = [error for client in clients for error in client.errors]
    errors += [line for line in server.log.read_text().splitlines() if "Traceback" in line]
    for error in errors[:5]:
        print(error)
    return len(errors)


def _report(title, waits, limit, errors, memory):
    rows = [
        (f"{title}, median", f"{np.median(waits):.2f} s"),
        (f"{title}, 95th percentile", f"{np.quantile(waits, 0.95):.2f} s"),
        (f"within {limit} s", f"{np.mean(np.array(waits) <= limit):.1%} of {len(waits):,}"),
        ("errors", errors),
        (
            "peak memory in each fifth of the test",
            ", ".join(f"{part.max():,.0f}" for part in np.array_split(memory, 5)) + " MB",
        ),
    ]
    print_table(["figure", "measured"], rows)


def busy_demo(visitors=30, duration=300):
    """Each visitor changes a control every 5 seconds. Three of them upload 1.5 million edges of their own."""
    waits = []

    async def visit(client, number, upload):
        chance, end = random.Random(number), time.monotonic() + duration
        await asyncio.sleep(chance.uniform(0, PAUSE))
        await client.arrive()
        await client.finished()
        upload_at = time.monotonic() + duration * (number + 1) / 15
        while (start := time.monotonic()) < end:
            if upload is not None and start >= upload_at:
                waits.append(await client.upload("Or upload an edge list", "edges.csv", upload))
                client.errors += [] if f"{DUTCH_EDGES:,} edges" in client.text or client.page else ["upload not shown"]
                upload = None
            elif (control := chance.choice(CONTROLS)) == "page":
                waits.append(await client.run(chance.choice(PAGES)))
            else:
                waits.append(await client.change(control, chance))
            await asyncio.sleep(start + PAUSE - time.monotonic())
        await client.leave()

    with tempfile.TemporaryDirectory() as folder, serve(HOSTED) as server:
        files = [
            write_integers(talk_like(DUTCH_EDGES, seed=seed), Path(folder, "e.csv")).read_bytes() for seed in range(3)
        ]
        clients = [Client(server.url) for _ in range(visitors)]
        visits = [visit(client, n, files[n] if n < len(files) else None) for n, client in enumerate(clients)]
        memory = asyncio.run(_crowd(server, visits))
        _report("change to first chart", waits, 2, _errors(server, clients), memory)


def cold_class(visitors=40, arrival=30):
    """All reach a server that has one core and no compiled kernel, and play the lessons."""
    firsts, waits = [], []

    async def visit(client, number):
        chance = random.Random(number)
        await asyncio.sleep(arrival * number / visitors)
        # Half follow a link to the lessons, and half open the front page first.
        firsts.append(await client.arrive("learn" if number % 2 else ""))
        await client.finished()
        await client.run("learn")
        for place, control in enumerate(LESSON_CONTROLS):
            await client.finished()
            waits.append(await client.pick("Lesson", place))
            for _ in range(2 * bool(control)):
                await asyncio.sleep(PAUSE)
                waits.append(await client.change(control, chance))
        await client.leave()

    with (
        tempfile.TemporaryDirectory() as kernels,
        serve(["taskset", "-c", "0", *HOSTED], NUMBA_CACHE_DIR=kernels) as server,
    ):
        clients = [Client(server.url) for _ in range(visitors)]
        memory = asyncio.run(_crowd(server, [visit(client, number) for number, client in enumerate(clients)]))
        _report("arrival to first chart", firsts, 15, _errors(server, clients), memory)
        print(f"A step in a lesson: median {np.median(waits):.2f} s, 95th percentile {np.quantile(waits, 0.95):.2f} s")


def main():
    busy_demo()
    cold_class()
