"""Where an analysis keeps its results, does its simulations and reports its progress."""

from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

from pa_engine.runtime.cache import Cache
from pa_engine.runtime.workers import Progress

_Result = TypeVar("_Result")


@dataclass(eq=False)
class Workspace:
    """Nothing here changes a finished result.

    Attributes:
        executor: For the simulations. None uses threads.
        progress: Called with what is being done, the work done and the work in all.
        cache: Results shared with other analyses, by the content of their networks.
        later: If this is a list, a slow envelope comes back provisional, and the work that firms it up is
            appended here. Do that work, then ask a new analysis with the same cache.
    """

    executor: Executor | None = None
    progress: Callable[[str, int, int], None] | None = None
    cache: Cache | None = None
    later: list[Callable[[], object]] | None = None
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results or (self.cache is not None and key in self.cache)

    def remember(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        """Compute a result once."""
        if key not in self._results:
            self._results[key] = self.cache.get(key, compute) if self.cache is not None else compute()
        return cast(_Result, self._results[key])

    def reporter(self, task: str) -> Progress | None:
        """The progress callback for one task."""
        return None if self.progress is None else partial(self.progress, task)
