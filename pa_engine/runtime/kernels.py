"""How every kernel is compiled, and the array types that kernels pass."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function, *, reorder: bool = False) -> _Function:
    """Compile `function` on first use, keep the result on disk, and run it without the GIL.

    Kernels are never `parallel=True`: two sessions inside one such kernel abort the process.
    """
    fastmath = {"reassoc", "nsz"} if reorder else False
    options = {"nogil": True, "error_model": "numpy", "fastmath": fastmath, "no_cfunc_wrapper": True}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no folder that it may write to
        return cast(_Function, numba.njit(**options)(function))


def summing_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, so that its loops use vector instructions."""
    return kernel(function, reorder=True)
