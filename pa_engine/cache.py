"""Results kept for reuse, within a limit in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from cachetools import LRUCache

from pa_engine.network import Network

_Result = TypeVar("_Result")
_MISSING = object()

# A network keeps its history alive: a scenario, a count of nodes and two degrees for each edge.
_HISTORY_BYTES = 13


class Cache:
    """Keeps the results used most recently. Threads that want the same one wait for a single computation."""

    def __init__(self, max_bytes: float = float("inf")) -> None:
        self._results: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, lambda entry: entry[1])
        self._turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        """How much is kept."""
        return int(self._results.currsize)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._results

    def get(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        """The result kept under `key`, computed now if there is none. One too large to keep is just returned."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        with turn:
            with self._lock:
                result, _ = self._results.get(key, (_MISSING, 0))
            if result is _MISSING:
                result = compute()
                size = size_of(result) if self._results.maxsize < float("inf") else 0
                with self._lock:
                    if size <= self._results.maxsize:
                        self._results[key] = (result, size)
        return cast(_Result, result)


def size_of(value: object) -> int:
    """Roughly how many bytes `value` keeps alive."""
    if isinstance(value, np.ndarray | pd.Index):
        return 128 + int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return (len(value) * 16 + 512) * (1 + len(value.columns))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    if is_dataclass(value):
        history = _HISTORY_BYTES * value.edges if isinstance(value, Network) else 0
        return history + size_of(vars(value))
    return sys.getsizeof(value)
