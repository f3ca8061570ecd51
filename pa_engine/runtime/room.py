"""A server's memory, shared out. Work claims its bytes before it starts, and waits or is declined if there are none."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import psutil

from pa_engine.errors import InputError
from pa_engine.runtime.cache import Cache
from pa_engine.runtime.memory import collect_garbage, release_freed_memory

_MB = 2**20
SLIGHT_BYTES = 16 * _MB
"""An analysis that needs less than this need not claim it. A tenth of the memory is kept back for such things."""

LONG_PATIENCE, SHORT_PATIENCE = 120, 20
"""How many seconds work waits for room."""
_LOOK_EVERY_SECONDS, _COLLECT_EVERY_SECONDS = 0.2, 5


class NoRoom(InputError):
    """The server lacks the memory for a piece of work, at least for now."""


def resident_bytes() -> int:
    """The memory that this process has in use."""
    return int(psutil.Process().memory_info().rss)


class Room:
    """Counts what is held and what is claimed, against `memory` bytes.

    There is no queue: whatever fits starts. Long work leaves a `reserve` free, so short work fits beside it.
    """

    def __init__(self, memory: int, resident: Callable[[], int] = resident_bytes) -> None:
        self.memory, self.reserve, self.claimed = memory, memory // 8, 0
        self._resident, self._lock = resident, threading.Lock()
        self._caches: WeakKeyDictionary[Cache, int] = WeakKeyDictionary()  # with the bytes held for each one's sake
        self._uncounted = 0  # Python, its libraries and the sessions, as measured when nothing last ran
        self._next_collection = 0.0

    def cache(self, max_bytes: int, beside: int = 0) -> Cache:
        """A cache whose results are computed in this room. It counts, with `beside` more bytes, while it lives.

        Raises:
            NoRoom: If all that is held beside the caches would take more than a third of the memory.
        """
        for is_tidy in (False, True):
            with self._lock:
                if not beside or sum(self._caches.values()) + beside <= self.memory // 3:
                    self._caches[cache := Cache(max_bytes, self)] = beside
                    return cache
            if not is_tidy:
                collect_garbage()
        raise self._refusal("Holding this network", beside, for_good=beside > self.memory // 3)

    @contextmanager
    def claim(
        self, what: str, size: int, *, long: bool = False, waiting: Callable[[], object] | None = None
    ) -> Iterator[None]:
        """Have `size` bytes for the block. While it waits for them it calls `waiting`, which may raise.

        Raises:
            NoRoom: If no other work's end would make room, or none has in time. `what` begins its message.
        """
        deadline = time.monotonic() + (LONG_PATIENCE if long or size > self.reserve else SHORT_PATIENCE)
        while not self.take(what, size, long=long, last_try=time.monotonic() > deadline):
            if waiting is not None:
                waiting()
            time.sleep(_LOOK_EVERY_SECONDS)
        try:
            yield
        finally:
            self.give_back(size)

    def take(self, what: str, size: int, *, long: bool = False, last_try: bool = False) -> bool:
        """One try of `claim`. After True the bytes must be given back. False says that waiting may help."""
        most = self.memory * 9 // 10 - (self.reserve if long or size > self.reserve else 0)
        tidying, has_dropped = [release_freed_memory, self._collect], False
        while True:
            with self._lock:
                held, resident = sum(beside + cache.bytes for cache, beside in self._caches.items()), self._resident()
                if not self.claimed:
                    self._uncounted = resident - held
                excess = max(resident, self._uncounted + held + self.claimed) + size - most
                if excess <= 0:
                    self.claimed += size
                    return True
                if size > most:
                    break
                may_drop = not has_dropped and excess <= sum(sum(cache.large().values()) for cache in self._caches)
                # Short work would rather have the results of others computed again than wait for their long work.
                if self.claimed and not last_try and (long or not may_drop):
                    return False
                if may_drop:
                    self._drop_results(excess)
                    tidying, has_dropped = [release_freed_memory, self._collect], True
                elif not tidying:
                    break
            tidying.pop(0)()
        raise self._refusal(what, size, for_good=size > most)

    def give_back(self, size: int) -> None:
        """End a claim that `take` made."""
        with self._lock:
            self.claimed -= size

    def _collect(self) -> None:
        """This stops every thread for a fifth of a second, so it is the last resort, and not repeated at once."""
        if time.monotonic() >= self._next_collection:
            collect_garbage()
            self._next_collection = time.monotonic() + _COLLECT_EVERY_SECONDS

    def _drop_results(self, size: int) -> None:
        """The largest go first. They are networks, which are quick to make again. Fits and envelopes stay."""
        kept = [(each, cache, key) for cache in self._caches for key, each in cache.large().items()]
        for each, cache, key in sorted(kept, key=lambda result: -result[0]):
            if size > 0:
                cache.drop(key)
                size -= each

    def _refusal(self, what: str, size: int, *, for_good: bool) -> NoRoom:
        way_out = "Use" if for_good else "Try again in a few minutes, use"
        return NoRoom(
            f"{what} needs about {max(size // _MB, 1):,} MB of memory, and the server has no room for that"
            f"{'' if for_good else ' now'}. {way_out} a smaller network, or run pa-engine on your own computer."
        )
