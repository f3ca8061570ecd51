"""Results kept for reuse, within a limit in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, cast

import cachetools
from cachetools import LRUCache, cached

if TYPE_CHECKING:
    from pa_engine.runtime.room import Room


class Cache:
    """Keeps the results used most recently. Threads that want the same one wait for a single computation.

    With a `room`, whoever computes a result for it claims the memory there first.
    """

    def __init__(self, max_bytes: float = float("inf"), room: Room | None = None) -> None:
        self.room = room
        self._results: LRUCache[Hashable, Any] = LRUCache(max_bytes, size_of)
        self._lock = threading.Condition()
        self._get = cached(self._results, lambda key, _: key, condition=self._lock)(lambda _, compute: compute())

    @property
    def bytes(self) -> int:
        """How much is kept."""
        return int(self._results.currsize)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._results

    def sizes(self) -> dict[Hashable, int]:
        """The bytes of each result, by its key. This is no use of them."""
        with self._lock:
            return {key: size_of(cachetools.Cache.__getitem__(self._results, key)) for key in self._results}

    def drop(self, key: Hashable) -> None:
        """Forget a result, if it is kept."""
        with self._lock:
            self._results.pop(key, None)

    def get[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result kept under `key`, computed now if there is none. One too large to keep is just returned."""
        return cast(Result, self._get(key, compute))


def size_of(value: Any) -> int:
    """Roughly how many bytes `value` keeps alive. An object can give its own size as `nbytes`."""
    if hasattr(value, "nbytes"):
        return 128 + int(value.nbytes)
    if hasattr(value, "columns"):
        return (len(value) * 16 + 512) * (1 + len(value.columns))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    return size_of(vars(value)) if is_dataclass(value) else sys.getsizeof(value)
