"""Classes of symmetric states: a verified Group, arranged for `kernels.canonical`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from saitan.solvers.search.kernels.canonical import Objects, Symmetries, canonicalise
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.states import BATCH
from saitan.solvers.search.packing import Packing, as_rows, firsts_of
from saitan.solvers.search.state_set import StateSet
from saitan.solvers.search.symmetry import words
from saitan.solvers.search.symmetry.group import Group, Permutation

NO_SYMMETRY = Group()


class Classes:
    """With the trivial group, each state is a class of its own."""

    def __init__(self, packing: Packing, group: Group = NO_SYMMETRY) -> None:
        self.packing = packing
        self.group = group
        self.order = group.order
        self.first_facts = firsts_of(packing.sizes)
        self.variable_of = np.repeat(np.arange(len(packing.sizes)), packing.sizes)
        """For each fact."""
        columns = [column for each in group.listed for column in self._image_columns(each)]
        self.image_words = packing.sums(columns)
        self.objects = self._objects()
        self.symmetries = self.for_a_thread()

    def for_a_thread(self) -> Symmetries:
        """The kernels' view of the group, with its own room to work in."""
        keys, order, places = np.zeros((3, len(self.objects.firsts) - 1), np.int64)
        given, images = np.empty((2, BATCH, self.packing.words), np.int64)
        return Symmetries(
            len(self.group.listed),
            self.image_words,
            self.objects,
            given,
            images,
            sums=np.empty(BATCH, np.int64),
            true_facts=np.empty(len(self.objects.variables), np.int64),
            keys=keys,
            order=order,
            places=places,
        )

    def canonical(self, states: Rows) -> Rows:
        """The canonical form of each state."""
        if self.order > 1:
            states = states.copy()
            canonicalise(self.symmetries, states, len(states))
        return states

    @property
    def work(self) -> int:
        """The rough cost of one canonical form, in table look-ups."""
        sorting = 6 * (len(self.objects.variables) + len(self.objects.firsts) - 1)
        images = len(self.group.listed)
        return (
            len(self.image_words.fields) + 4 * images * self.packing.words + (images + 1) * sorting
        )

    def in_words(self, count: int) -> str:
        """A number of stored states."""
        if self.order == 1:
            return f"{count:,} states"
        return f"{count:,} classes of states under {words.symmetries(self.order)}"

    def generators(self) -> Iterator[Permutation]:
        """Symmetries whose products give the whole group."""
        yield from self.group.listed
        for facts, _ in self.group.interchangeable:
            for row, next_row in pairwise(facts):
                exchange = np.arange(len(self.variable_of))
                exchange[row], exchange[next_row] = next_row, row
                yield exchange

    def mapped(self, symmetry: Permutation, states: Rows) -> Rows:
        """Each state's image."""
        facts = symmetry[self.packing.rows(states) + self.first_facts[:-1]]
        return self.packing.pack(np.sort(facts) - self.first_facts[:-1])

    def _image_columns(self, symmetry: Permutation) -> list[dict[int, Ints]]:
        """For each word of an image, the bits that each value of each variable puts there."""
        columns: list[dict[int, Ints]] = [{} for _ in range(self.packing.words)]
        for v, (first, end) in enumerate(pairwise(self.first_facts)):
            target = self.variable_of[symmetry[first]]
            field = self.packing.fields[target]
            columns[field.word][v] = (symmetry[first:end] - self.first_facts[target]) << field.shift
        return columns

    def _objects(self) -> Objects:
        facts = np.full((len(self.variable_of), 3), -1)
        cells = []
        rows = [(row, kind.weights) for kind in self.group.interchangeable for row in kind.facts]
        for number, (row, weights) in enumerate(rows):
            for column, fact in enumerate(row.tolist()):
                facts[fact] = number, column, weights[column]
                v = self.variable_of[fact]
                field = self.packing.fields[v]
                value = fact - int(self.first_facts[v])
                cells.append((field.word, field.others, field.holding(value)))
        variables = []
        for v in np.unique(self.variable_of[facts[:, 0] >= 0]):
            field = self.packing.fields[v]
            variables.append((field.word, field.shift, field.mask, self.first_facts[v]))
        return Objects(
            as_rows(variables, 4),
            facts,
            firsts_of(len(kind.facts) for kind in self.group.interchangeable),
            firsts_of(len(row) for row, _ in rows),
            as_rows(cells, 3),
        )


def fastest_classes(packing: Packing, group: Group, searched: Sequence[Rows], work: int) -> Classes:
    """The classes of a group, of its interchangeable objects or of neither: whichever is quickest.

    `searched` has the states of short searches with no symmetry, and `work` is the cost of one
    successor there, in table look-ups. A deeper search merges a larger share of its states, so the
    factor measured on `searched` is raised to the power 1.5.
    """

    def time_taken(classes: Classes) -> float:
        merging = 1.0
        for states in searched:
            distinct = StateSet(packing)
            distinct.add(classes.canonical(states))
            merging = max(merging, (len(states) / max(1, distinct.count)) ** 1.5)
        return (work + classes.work) / min(merging, classes.order)

    whole = Classes(packing, group)
    if whole.work <= work:
        return whole
    objects_only = Classes(packing, Group(interchangeable=group.interchangeable))
    return min(Classes(packing), objects_only, whole, key=time_taken)
