"""Where an analysis keeps its results, does its simulations and reports its progress."""

import hashlib
import inspect
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from functools import partial
from pathlib import PurePath
from typing import Any, cast

import numpy as np

from pa_engine.analysis.needs import need_of
from pa_engine.network import Network
from pa_engine.runtime.cache import Cache
from pa_engine.runtime.room import SLIGHT_BYTES, Room
from pa_engine.runtime.workers import Progress, TaskProgress, at_most

_PLAIN = (type(None), str, int, float, bytes, range, date, PurePath, np.generic)


@dataclass(eq=False)
class Workspace:
    """How results are computed and where they are kept. None of its attributes changes a finished result.

    Attributes:
        executor: For the simulations. None uses threads.
        progress: Called with what is being done, the work done and the work in all.
        cache: Results shared with other analyses, by the content of their networks. If it has a room, as a server's do,
            each piece of work first claims there what `needs.need_of` states.
        later: If this is a list, a slow envelope or lean comes back provisional, and the work that firms it up is
            appended here. Do that work, then ask a new analysis with the same cache.
    """

    executor: Executor | None = None
    progress: TaskProgress | None = None
    cache: Cache | None = None
    later: list[Callable[[], object]] | None = None
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    # By an object's id: its key, and the object itself, so that no other can take over the id.
    _known: dict[int, tuple[Hashable, Any]] = field(default_factory=dict, repr=False)
    # By the id of a task's result, such as a ladder: the edges of the network that it came from.
    _edges: dict[int, int] = field(default_factory=dict, repr=False)
    _thread: int = field(default_factory=threading.get_ident, repr=False)

    def result[Result](
        self, function: Callable[..., Result], *arguments: Any, task: str = "", quick: bool = False
    ) -> Result:
        """`function(*arguments)`, computed once. The key is the function's name and the keys of all its arguments.

        With a `task` to report, the function also gets `progress` and `executor` from here, if it takes them.
        A server takes a task on a large network for long work, unless it is `quick`.

        Raises:
            TypeError: If the result could depend on something that the key would miss, as that of a closure can.
            NoRoom: If a server lacks the memory.
        """
        key = self._call_key(function, arguments)
        if key not in self._results:
            supplies = {"executor": self.executor, "progress": self.reporter(task)} if task else {}
            taken = {name: value for name, value in supplies.items() if name in inspect.signature(function).parameters}
            compute = partial(function, *arguments, **taken)
            edges = max((self._edges_of(argument) for argument in arguments), default=0)
            if self.cache is not None and self.cache.room is not None:
                compute = partial(self._in_room, self.cache.room, compute, edges, task, quick)
            value = compute() if self.cache is None else self.cache.get(key, compute)
            self._known.setdefault(id(value), (key, value))
            if task:
                self._edges[id(value)] = edges
            self._results.setdefault(key, value)
        return cast(Result, self._results[key])

    def has(self, function: Callable[..., Any], *arguments: Any) -> bool:
        """Whether this `result` is already computed."""
        key = self._call_key(function, arguments)
        return key in self._results or (self.cache is not None and key in self.cache)

    def is_coming(self, function: Callable[..., Any], *arguments: Any) -> bool:
        """Whether another thread is computing this `result`."""
        return self.cache is not None and self.cache.is_coming(self._call_key(function, arguments))

    def reporter(self, task: str) -> Progress | None:
        """The progress callback for one task."""
        return None if self.progress is None else partial(self.progress, task)

    def _edges_of(self, argument: Any) -> int:
        return argument.edges if isinstance(argument, Network) else self._edges.get(id(argument), 0)

    def _in_room[Result](self, room: Room, compute: partial[Result], edges: int, task: str, quick: bool) -> Result:
        need = need_of(compute.func, simulates=bool(task))
        runs = need.runs_at_once(edges, room.reserve)
        if (size := need.bytes(edges, runs)) < SLIGHT_BYTES:
            return compute()
        # Only the thread of a page's run may draw on it.
        report = self.reporter("Waiting for memory") if threading.get_ident() == self._thread else None
        waiting = None if report is None else partial(report, 0, 0)
        long = bool(task) and not quick and size > room.reserve // 2
        with room.claim(task or "Analysing this network", size, long=long, waiting=waiting), at_most(runs, long=long):
            return compute()

    def _call_key(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Hashable:
        name, owner = getattr(function, "__qualname__", "<partial>"), getattr(function, "__self__", type)
        if "<" in name or not isinstance(owner, type) or function.__module__ == "__main__":
            raise TypeError(f"Only a module's own function or class method can be cached, but got {function!r}.")
        return function.__module__, name, owner, *map(self._key, arguments)

    def _key(self, value: Any) -> Any:
        """Values go by their content. A result goes by the call that made it, so a reduced network is never hashed."""
        if isinstance(value, _PLAIN):
            return type(value), value  # the year 2023 is not the time 2023.0
        if isinstance(value, tuple):
            return tuple(map(self._key, value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
        if id(value) in self._known:
            return self._known[id(value)][0]
        if isinstance(value, Network):
            key = id(value) if self.cache is None else (value.kind, value.sha256)
            return self._known.setdefault(id(value), (key, value))[0]
        if isinstance(value, Workspace):
            if value.later is not None:
                raise TypeError("What is made from a provisional analysis cannot be cached.")
            return Workspace
        if is_dataclass(value):
            return type(value), *(self._key(getattr(value, each.name)) for each in fields(value))
        raise TypeError(f"A {type(value).__name__} has no key unless it is a result of this workspace.")
