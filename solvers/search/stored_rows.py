"""Unpack states for a certificate. The parent process imports this, so it must not load Numba."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

VALUES_IN_A_BYTE = 256

Field = tuple[int, int, int]
"""The word, the shift and the number of bits of a variable in a packed state."""


def rows_of(
    states: NDArray[np.int64], fields: Sequence[Field], sizes: Sequence[int]
) -> NDArray[np.unsignedinteger]:
    """A row of values for each state, as certificates store them: bytes, if all fit in one."""
    is_wide = any(size > VALUES_IN_A_BYTE for size in sizes)
    rows = np.empty((len(states), len(fields)), ">u4" if is_wide else "u1")
    for v, (word, shift, bits) in enumerate(fields):
        rows[:, v] = (states[:, word] >> shift) & ((1 << bits) - 1)
    return rows


@dataclass
class StoredRows:
    """States that stay packed until they are written, since their rows are far larger."""

    batches: list[NDArray[np.int64]]
    fields: list[Field]
    sizes: list[int]

    def __iter__(self) -> Iterator[bytes]:
        for batch in self.batches:
            yield rows_of(batch, self.fields, self.sizes).tobytes()
