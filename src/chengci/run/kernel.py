"""How loops are compiled."""

import math
from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from chengci.run.kernel_cache import cache_for

Array: TypeAlias = NDArray[Any]
#: In a kernel, an integer of any width.
Int: TypeAlias = Any
P = ParamSpec("P")
R = TypeVar("R")
_CACHE_LINE = 64


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, release the GIL, and cache the machine code wherever that is possible."""
    compiled = _compiled(function, is_inner=False)
    compiled._cache = cache_for(function)
    return cast(Callable[P, R], compiled)


def inner_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """One that only kernels call. It needs no way in from Python, and so compiles in half the time."""
    return cast(Callable[P, R], _compiled(function, is_inner=True))


def _compiled(function: Any, is_inner: bool) -> Any:
    options = {"no_cfunc_wrapper": True, "no_cpython_wrapper": is_inner}
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"contract"}, **options)(function)
    # Called from another kernel with a constant, it would be compiled once for that constant and again for its type.
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda args, keywords: template_for(tuple(map(numba.types.unliteral, args)), keywords)
    return compiled


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """They start where a cache line does. Rows and vector loads then straddle none, which can halve a kernel's time."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.asarray(room[-room.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts to load that element of a contiguous array.

    Any index is safe. It is for loops that know their next addresses but would stall on each.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = (cgutils.int32_t(value) for value in (0, 3, 1))
        builder.call(function, [address, for_reading, keep_close, is_data])
        return context.get_dummy_value()

    return numba.void(array, numba.intp), generate
