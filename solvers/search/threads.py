"""Share work among the cores. Kernels release the GIL, so plain threads run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def on_each_core(cores: int, work: Callable[[], T]) -> list[T]:
    """Call `work` once in each of so many threads, and wait for them all."""
    if cores == 1:
        return [work()]
    with ThreadPoolExecutor(cores) as pool:
        return [future.result() for future in [pool.submit(work) for _ in range(cores)]]
