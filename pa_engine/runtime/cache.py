"""Results kept for reuse, within a limit in bytes."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, cast

import cachetools

if TYPE_CHECKING:
    from pa_engine.runtime.room import Room

LARGE_BYTES = 4 * 2**20
"""Results of this size are mostly networks, which are quick to make again. Fits and envelopes are smaller."""


class _Results(cachetools.Cache[Hashable, Any]):
    """The one used longest ago makes way, but small ones are spared while they take at most a quarter of the room.

    Or a page with more networks than fit would push out all its fits on each run, and wait for them for ever.
    """

    def __init__(self, max_bytes: float) -> None:
        super().__init__(max_bytes, size_of)
        self._by_use: OrderedDict[Hashable, None] = OrderedDict()
        self.large: dict[Hashable, int] = {}

    def __getitem__(self, key: Hashable) -> Any:
        self._by_use.move_to_end(key)
        return super().__getitem__(key)

    def __setitem__(self, key: Hashable, value: Any) -> None:
        self.pop(key, None)
        super().__setitem__(key, value)
        self._by_use[key] = None
        if (size := size_of(value)) >= LARGE_BYTES:
            self.large[key] = size

    def __delitem__(self, key: Hashable) -> None:
        super().__delitem__(key)
        del self._by_use[key]
        self.large.pop(key, None)

    def popitem(self) -> tuple[Hashable, Any]:
        spares_small = self.large and self.currsize - sum(self.large.values()) <= self.maxsize / 4
        key = next(key for key in self._by_use if key in self.large or not spares_small)
        return key, self.pop(key)


class Cache:
    """Keeps the results used most recently. Threads that want the same one wait for a single computation.

    With a `room`, whoever computes a result for it claims the memory there first.
    """

    def __init__(self, max_bytes: float = float("inf"), room: Room | None = None) -> None:
        self.room = room
        self._results = _Results(max_bytes)
        self._lock = threading.Condition()
        self._wanted: list[Hashable] = []
        keeping = cachetools.cached(self._results, lambda key, _: key, condition=self._lock)
        self._get = keeping(lambda _, compute: compute())

    @property
    def bytes(self) -> int:
        """How much is kept."""
        return int(self._results.currsize)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._results

    def large(self) -> dict[Hashable, int]:
        """The bytes of each result of `LARGE_BYTES` or more, by its key. This is no use of them."""
        with self._lock:
            return dict(self._results.large)

    def drop(self, key: Hashable) -> None:
        """Forget a result, if it is kept."""
        with self._lock:
            self._results.pop(key, None)

    def get[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result kept under `key`, computed now if there is none. One too large to keep is just returned."""
        with self._lock:
            self._wanted.append(key)
        try:
            return cast(Result, self._get(key, compute))
        finally:
            with self._lock:
                self._wanted.remove(key)

    def is_coming(self, key: Hashable) -> bool:
        """Whether a thread is computing this result."""
        with self._lock:
            return key in self._wanted and key not in self._results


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
