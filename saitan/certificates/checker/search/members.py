"""Read numbers and states from the archive. Nothing is passed on until it is known to be in range.

NumPy's integers overflow silently at 2^63. So no stored number may pass LARGEST, and code
that adds up more than a few of them keeps its own sums in range.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..archive import Archive
from ..certificate import Certificate
from ..rejection import require

Numbers = NDArray[np.int64]
Batch = NDArray[np.unsignedinteger]
"""Many states: `batch[v]` holds the value of variable v in each."""

LARGEST = 2**60
INFINITE = 4 * LARGEST
"""The estimate of a dead end. Any other is at most 2 * LARGEST."""
MOST_ROWS = 2**31 - 1
BATCH_SIZE = 2**15  # states
BYTES_AT_ONCE = 2**24
VALUES_IN_A_BYTE = 256


def whole_number(number: Any, least: int, most: int, what: str) -> int:
    """A number from the manifest."""
    is_in_range = type(number) is int and least <= number <= most
    require(is_in_range, f"{what} must be a whole number from {least:,} to {most:,}")
    return int(number)


def distinct(numbers: Any, end: int, what: str) -> list[int]:
    """A list from the manifest, of different numbers below `end`."""
    checked = [whole_number(number, 0, end - 1, f"each of {what}") for number in numbers]
    require(len(set(checked)) == len(checked), f"{what} repeat")
    return checked


def row_count(number: Any, sizes: Sequence[int], what: str) -> int:
    """A count of different states. `sizes` gives each variable's number of values."""
    return whole_number(number, 0, min(prod(sizes), MOST_ROWS), f"the count of {what}")


def value_type(sizes: Sequence[int]) -> np.dtype[np.unsignedinteger]:
    """A byte for each variable, or four if any variable needs more than one."""
    is_wide = any(size > VALUES_IN_A_BYTE for size in sizes)
    return np.dtype(np.uint32 if is_wide else np.uint8)


class Member:
    """One of the archive's files, read from its start to its end."""

    def __init__(self, archive: Archive, name: str) -> None:
        self.name = name
        self.file = archive.open(name)
        self.tick = archive.tick

    def numbers(self, count: int, least: int = -LARGEST, most: int = LARGEST) -> Numbers:
        numbers = np.frombuffer(self._bytes(8 * count), ">i8").astype(np.int64)
        is_in_range = (least <= numbers) & (numbers <= most)
        require(is_in_range.all(), f"{self.name} has a number out of range")
        return numbers

    def batches(self, count: int, sizes: Sequence[int]) -> Iterator[Batch]:
        """Read `count` states. `sizes` gives each variable's number of values."""
        native = value_type(sizes)
        for begin in range(0, count, BATCH_SIZE):
            length = min(BATCH_SIZE, count - begin)
            data = self._bytes(length * len(sizes) * native.itemsize)
            rows = np.frombuffer(data, native.newbyteorder(">")).reshape(length, len(sizes))
            batch = rows.T.astype(native, order="C")
            is_in_domain = batch.max(axis=1) < np.array(sizes)
            require(is_in_domain.all(), f"{self.name} has a value that its variable lacks")
            yield batch

    def require_end(self) -> None:
        require(not self.file.read(1), f"{self.name} is longer than the manifest says")

    def _bytes(self, size: int) -> bytearray:
        """Read in pieces, so that a false count in the manifest allocates no memory."""
        data = bytearray()
        while len(data) < size:
            piece = self.file.read(min(size - len(data), BYTES_AT_ONCE))
            require(piece, f"{self.name} is cut short")
            data += piece
            self.tick(f"bytes of {self.name}", self.file.tell())
        return data


class Listed(NamedTuple):
    """States of the reduced Task, each with a cost. They are read again for each use."""

    certificate: Certificate
    member: str
    costs: Numbers

    @classmethod
    def with_costs(cls, certificate: Certificate) -> Self:
        sizes = certificate.reduction.task.sizes
        count = row_count(certificate.evidence["states"], sizes, "the listed states")
        member = Member(certificate.archive, "costs.bin")
        costs = member.numbers(count, least=0)
        member.require_end()
        return cls(certificate, "states.bin", costs)

    @classmethod
    def in_layers(cls, certificate: Certificate, side: str) -> Self:
        """A state's cost is the number of its layer."""
        sizes = certificate.reduction.task.sizes
        what = f"the {side} states"
        counts = [row_count(count, sizes, what) for count in certificate.evidence[side]]
        member = f"{side}.bin"
        # A false count must allocate no memory.
        size = row_count(sum(counts), sizes, what) * len(sizes) * value_type(sizes).itemsize
        require(size == certificate.archive.size(member), f"{member} does not fit its layers")
        return cls(certificate, member, np.repeat(np.arange(len(counts)), counts))

    def batches(self) -> Iterator[tuple[Batch, Numbers]]:
        member = Member(self.certificate.archive, self.member)
        begin = 0
        for batch in member.batches(len(self.costs), self.certificate.reduction.task.sizes):
            yield batch, self.costs[begin : begin + batch.shape[1]]
            begin += batch.shape[1]
        member.require_end()
