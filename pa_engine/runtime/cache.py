"""Results kept for reuse, within a limit in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from cachetools import LRUCache

_Result = TypeVar("_Result")
_MISSING = object()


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


def size_of(value: Any) -> int:
    """Roughly how many bytes `value` keeps alive. What knows its own size tells it as `nbytes`."""
    if hasattr(value, "nbytes"):
        return 128 + int(value.nbytes)
    if hasattr(value, "columns"):
        return (len(value) * 16 + 512) * (1 + len(value.columns))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    return size_of(vars(value)) if is_dataclass(value) else sys.getsizeof(value)
