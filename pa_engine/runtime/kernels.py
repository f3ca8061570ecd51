"""How every kernel is compiled, and the array types that kernels pass."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache of compiled kernels. A damaged file or a full disk costs a compilation, not the command."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # On a full disk the damaged index is still there.
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel[Function: Callable[..., Any]](function: Function, **more: Any) -> Function:
    """Compile `function` on first use, keep the result on disk, and run it without the GIL.

    Kernels are never `parallel=True`: two sessions inside one such kernel abort the process.
    """
    # Left unset, `fastmath` is taken from whichever caller is compiled first, and results would depend on that.
    options = {"nogil": True, "error_model": "numpy", "fastmath": False, "no_cfunc_wrapper": True}
    compiled = numba.njit(**options | more)(function)
    with suppress(RuntimeError):  # numba found no folder that it may write to
        compiled._cache = _ForgivingCache(function)  # what `cache=True` sets, which takes no class
    return cast(Function, compiled)


def summing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel whose sums may be reordered, so that its loops use vector instructions."""
    return kernel(function, fastmath={"reassoc", "nsz"})


def step_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that runs at each step of a loop, or is that loop. Neither it nor what it calls can make an array.

    It is written into any kernel that calls it, and does not count references to its arrays, which can cost more than
    its own work.
    """
    return kernel(function, forceinline=True, _nrt=False)
