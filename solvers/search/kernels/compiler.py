"""Compile each kernel with Numba as it is imported, or load it from the user's cache folder.

A kernel's annotations are its one signature, so an argument of another type is an error, and never
a second compilation. Every number is a signed 64-bit integer, since Numba turns a mixture of signed
and unsigned ones into floats. NUMBA_DISABLE_JIT=1 runs the kernels as Python, and
NUMBA_BOUNDSCHECK=1 checks every index.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search import kernel_cache

Ints = Annotated[NDArray[np.int64], numba.int64[::1]]
Rows = Annotated[NDArray[np.int64], numba.int64[:, ::1]]
Numbers = Annotated[NDArray[np.int32], numba.int32[::1]]
NumberRows = Annotated[NDArray[np.int32], numba.int32[:, ::1]]
Bytes = Annotated[NDArray[np.uint8], numba.uint8[::1]]

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there are no reference counts, which would cost more than the search.
# Without the GIL, threads can share the work, and a process can exit when its parent does.
OPTIONS = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

SETTINGS = {
    "CACHE_DIR": str(kernel_cache.folder() or ""),
    "LOOP_VECTORIZE": 0,  # most loops are over the one or two words of a state
}


@contextmanager
def _our_settings() -> Iterator[None]:
    """The rule `tables` loads kernels in the caller's process, which may have its own."""
    theirs = {name: getattr(numba.config, name) for name in SETTINGS}
    vars(numba.config).update(SETTINGS)
    try:
        yield
    finally:
        vars(numba.config).update(theirs)


@_our_settings()
def kernel(function: Function) -> Function:
    """Compile a function that Python calls. The kernels that it calls must come before it."""
    if numba.config.DISABLE_JIT:
        return function
    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    dispatcher = numba.njit(**OPTIONS, cache=kernel_cache.folder() is not None)(function)
    with suppress(OSError):  # on a full disk the kernel is compiled, and only not saved
        dispatcher.compile(tuple(map(_numba_type, hints.values())))
    dispatcher.disable_compile()
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Mark a function that only kernels call. It is compiled into each of them."""
    return cast(
        Function, numba.njit(**OPTIONS, forceinline=True, no_cpython_wrapper=True)(function)
    )


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    if annotation in (int, bool):
        return numba.typeof(annotation())
    fields = get_type_hints(annotation, include_extras=True).values()
    return numba.types.BaseTuple.from_types(list(map(_numba_type, fields)), annotation)
