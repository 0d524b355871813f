"""Two processor instructions that Python lacks. Each is a Python function, and its machine code."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (int(bits) & -int(bits)).bit_length() - 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """Begin to load `array.flat[index]` into the cache. Any index is safe, as nothing is read."""


def _count_trailing_zeros(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), generate


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        options = [cgutils.int32_t(n) for n in (0, 3, 1)]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(n.type for n in options)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *options])

    return types.void(array, types.int64), generate


_count_trailing_zeros_code = intrinsic(_count_trailing_zeros)
_prefetch_code = intrinsic(_prefetch)
overload(lowest_bit, inline="always")(lambda bits: lambda bits: _count_trailing_zeros_code(bits))
overload(prefetch, inline="always")(
    lambda array, index: lambda array, index: _prefetch_code(array, index)
)
