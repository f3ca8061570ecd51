"""Two instructions of the processor that numba has no function for. Only kernels can call them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from pa_engine.runtime.kernels import step_kernel

AHEAD = 12
"""How many turns of a loop it takes for a `prefetch` to arrive."""
_FAR_AHEAD = 96  # the same for a loop of a few instructions
_CACHED_BYTES = 1 << 22


def _prefetch(_: Any, array: Any, row: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        held = context.make_array(array)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(held.strides, 0))
        address, number = cgutils.pointer_add(builder, held.data, offset, cgutils.voidptr_t), ir.IntType(32)
        form = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        instruction = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
        builder.call(instruction, [address, number(0), number(3), number(1)])  # to read, into every cache, as data

    return types.void(array, types.intp), write


def _lowest_bit(_: Any, bits: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), write


prefetch: Callable[[NDArray[Any], int], None] = intrinsic(_prefetch)
"""Start to bring an array's row into the cache, without waiting for it. A row that does not exist does no harm."""

lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
"""The place of the lowest bit that is set, in a number that is not 0."""


@step_kernel
def look_ahead(array: NDArray[Any], rows: NDArray[Any], turn: int) -> None:
    """In a short loop that reads `array[rows[turn]]`, prefetch for a later turn, unless the cache holds the array."""
    if array.nbytes > _CACHED_BYTES:
        prefetch(array, rows[np.uint32(min(turn + _FAR_AHEAD, len(rows) - 1))])
