"""Where each variable lies in a packed state, and look-up tables over those bits."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from saitan.models.task import State, Task
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.lookups import Lookups
from saitan.solvers.search.stored_rows import StoredRows, rows_of

WORD = 64  # bits
SPANS = (11, 8, 6)  # bits that one look-up may read: the first whose tables are small enough
CACHED_ENTRIES = 2**15


class Field(NamedTuple):
    """Some adjacent bits of one word of a state."""

    word: int
    shift: int
    bits: int

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    @property
    def others(self) -> int:
        """The word that has every bit but these."""
        return ~self.holding(self.mask)

    def holding(self, value: int) -> int:
        """The word that has this value in these bits, as a signed number."""
        word = value << self.shift
        return word - (1 << WORD) if word >> (WORD - 1) else word

    def read(self, states: Rows) -> Ints:
        return (states[:, self.word] >> self.shift) & self.mask


class Packing:
    """A field for each variable. No field straddles two words."""

    def __init__(self, task: Task) -> None:
        self.sizes = [len(variable.values) for variable in task.variables]
        self.fields: list[Field] = []
        word = 0
        shift = 0
        for size in self.sizes:
            bits = (size - 1).bit_length()
            if shift + bits > WORD:
                word += 1
                shift = 0
            # A variable with one value has no bits, and must not ask for a shift by a whole word.
            self.fields.append(Field(word, shift if bits else 0, bits))
            shift += bits
        self.words = word + 1
        self.bits = sum(field.bits for field in self.fields)

    def pack(self, states: Sequence[State] | Rows) -> Rows:
        values = np.array(states, np.int64).reshape(len(states), len(self.fields))
        packed = np.zeros((len(states), self.words), np.int64)
        for v, field in enumerate(self.fields):
            packed[:, field.word] |= values[:, v] << field.shift
        return packed

    def unpack(self, states: Rows) -> list[State]:
        return list(map(tuple, self.rows(states).tolist()))

    def rows(self, states: Rows) -> NDArray[np.unsignedinteger]:
        return rows_of(states, self.fields, self.sizes)

    def stored(self, batches: list[Rows]) -> StoredRows:
        """The states as a member of a certificate."""
        return StoredRows(batches, [(*field,) for field in self.fields], self.sizes)

    def sums(self, columns: Iterable[Mapping[int, ArrayLike]]) -> Lookups:
        """Each column gives some variables a weight for each value, and sums a state's weights."""
        by_field = []
        for weights in columns:
            tables: dict[Field, Ints] = {}
            for v, table in weights.items():
                field = self.fields[v]
                padded = np.zeros(field.mask + 1, np.int64)
                padded[: self.sizes[v]] = table
                tables[field] = padded + tables.get(field, 0)  # variables with no bits share one
            by_field.append(tables)
        return lookups(by_field, np.add)


def lookups(columns: Sequence[Mapping[Field, Ints]], combine: np.ufunc) -> Lookups:
    """Tables for columns of fields. Nearby fields share one table, of their combined entries."""
    for span in SPANS:
        grouped = [_nearby(sorted(column), span) for column in columns]
        size = sum(1 << _spanning(group).bits for groups in grouped for group in groups)
        if size <= CACHED_ENTRIES:
            break
    fields = []
    offsets: dict[bytes, int] = {}  # equal tables are stored once
    end = 0
    for column, groups in zip(columns, grouped, strict=True):
        for group in groups:
            whole = _spanning(group)
            values = np.arange(whole.mask + 1)
            parts = [column[f][(values >> (f.shift - whole.shift)) & f.mask] for f in group]
            table = combine.reduce(parts).tobytes()
            if table not in offsets:
                offsets[table] = end
                end += len(values)
            fields.append((whole.word, whole.shift, whole.mask, offsets[table]))
    entries = np.frombuffer(b"".join(offsets), np.int64).copy()
    return Lookups(firsts_of(map(len, grouped)), as_rows(fields, 4), entries)


def _nearby(fields: Sequence[Field], span: int) -> list[list[Field]]:
    groups: list[list[Field]] = []
    for field in fields:
        low = groups[-1][0] if groups else None
        if low and low.word == field.word and field.shift + field.bits - low.shift <= span:
            groups[-1].append(field)
        else:
            groups.append([field])
    return groups


def _spanning(group: Sequence[Field]) -> Field:
    low, high = group[0], group[-1]
    return Field(low.word, low.shift, high.shift + high.bits - low.shift)


def firsts_of(lengths: Iterable[int]) -> Ints:
    """Where each of some lists begins when they are joined, and then where the last one ends."""
    return np.cumsum([0, *lengths], dtype=np.int64)


def as_rows(rows: ArrayLike, width: int) -> Rows:
    return np.array(rows, np.int64).reshape(-1, width)
