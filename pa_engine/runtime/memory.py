"""Hand freed memory back to the system."""

import ctypes
import gc
import sys

lazy import pyarrow  # a server listens before this has loaded

MANY_EDGES = 5_000_000
"""Above this, memory matters more than the last few milliseconds."""


def release_freed_memory() -> None:
    """Arrow and glibc keep what threads have freed for those threads alone, which can be a third of the peak."""
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


def collect_garbage() -> None:
    """Free what only cycles keep alive, and hand it back."""
    gc.collect()
    release_freed_memory()
