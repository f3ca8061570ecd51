"""Work on threads, or on any executor."""

import os
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from itertools import islice
from operator import call
from typing import Any

Progress = Callable[[int, int], None]
"""Called with the work done so far and the total. It may raise, which stops the work."""

TaskProgress = Callable[[str, int, int], None]
"""The same, with what is being done before the two numbers. A total of 0 says that it is not known."""


WORKERS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Below this many edges, waking a thread costs more than it saves.
_WORTH_A_THREAD = 30_000
# A free thread takes up an item sooner than this.
_WAKING_SECONDS = 0.005

_at_once = ContextVar("at_once", default=WORKERS + 1)
_queues = ContextVar("queues", default=False)
_gives_way = threading.Event()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(WORKERS, thread_name_prefix="pa-engine", initializer=_set_priority)


def give_way() -> None:
    """Let the pool's threads, once started, have only the cores that the process's other threads leave."""
    _gives_way.set()


def _set_priority() -> None:
    if _gives_way.is_set() and sys.platform == "linux":  # elsewhere this would hold for the whole process
        os.nice(10)


if hasattr(os, "register_at_fork"):  # a forked child has the pool but none of its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def both[Result, Other](first: Callable[[], Result], second: Callable[[], Other], edges: int) -> tuple[Result, Other]:
    """The results of both calls. They run side by side if a thread is free and `edges` makes that worthwhile."""
    if edges < _WORTH_A_THREAD:
        return first(), second()
    other = _pool().submit(second)
    try:
        return first(), second() if other.cancel() else other.result()
    finally:
        other.cancel()  # in case `first` raised


def for_each_side[Item, Result](
    work: Callable[[Item], Result], sides: Sequence[Item], edges: int
) -> dict[Item, Result]:
    """`work` for each of a network's one or two sides, side by side as in `both`."""
    tasks = [partial(work, side) for side in sides]
    return dict(zip(sides, both(tasks[0], tasks[1], edges) if len(tasks) == 2 else [tasks[0]()], strict=True))


def in_order[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int, executor: Executor | None = None
) -> Generator[Result]:
    """Yield `work` of each item in turn, with at most `ahead` items queued. Closing it cancels the queued ones.

    Where the process's pool is busy with other callers' items, this thread does its own, so it never waits for theirs.
    Only long work waits: see `at_most`.
    """
    submit, remaining = _submitter(executor or _pool(), work), iter(items)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    is_busy = False
    try:
        while True:
            pending.extend((item, submit(item)) for item in islice(remaining, ahead - len(pending)))
            if not pending:
                return
            item, future = pending.popleft()
            if executor is None and not _queues.get():
                if not is_busy:
                    wait([future], _WAKING_SECONDS)
                is_busy = future.cancel()
            yield work(item) if is_busy else future.result()
            del item, future
    finally:
        for _, future in pending:
            future.cancel()


@contextmanager
def at_most(items: int, *, long: bool = False) -> Iterator[None]:
    """Within the block, `run_all` on the process's pool has no more than this many items going, to save memory.

    The items of `long` work wait for the pool's threads, so that they take no core from a page that is being drawn.
    """
    at_once, queues = _at_once.set(items), _queues.set(long)
    try:
        yield
    finally:
        _at_once.reset(at_once)
        _queues.reset(queues)


def run_all[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """`work` for each item, in the items' order.

    Without an executor the process's one pool does it. Each caller then keeps only a few items in the
    queue, so callers take turns, and one that stops leaves nothing behind. A Dask client serves as an executor
    too, and gets `work` once, so large arrays belong in `work` and not in the items.
    """
    ahead = len(items) if executor is not None else _at_once.get()
    results: list[Result] = []
    with closing(in_order(work, items, ahead, executor)) as finished:
        for result in finished:
            results.append(result)
            if progress is not None:
                progress(len(results), len(items))
    return results


def _submitter[Item, Result](executor: Any, work: Callable[[Item], Result]) -> Callable[[Item], Future[Result]]:
    if not hasattr(executor, "scatter"):
        return partial(executor.submit, work)
    # Dask gets `work` as a task. Unlike scattered data, the scheduler can hand that out again if a worker is lost.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = executor.submit(partial(_same, work), pure=False)
    return partial(executor.submit, call, sent, pure=False)


def _same[Item](value: Item) -> Item:
    return value
