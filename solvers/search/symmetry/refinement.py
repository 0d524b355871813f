"""Colour refinement with individualisation, as in programs for graph isomorphism.

A *colouring* gives each fact a 64-bit hash, and a *cell* is the facts of one colour. To *refine* is
to mix into each colour those of the fact's surroundings, until no cell splits. No automorphism
leaves a cell. To *individualise* some facts is to give them colours of their own, and refine.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.symmetry.graph import Graph
from saitan.solvers.search.symmetry.group import Permutation

Colouring = NDArray[np.uint64]

PASS_OVERHEAD = 8_000  # NumPy's calls in a pass over the graph take as long as this many edges
WORK_PER_FACT = 8  # facts are also sorted
WORK_PER_OBJECT = 100  # objects are marked one by one


class OutOfWorkError(Exception):
    """The budget is spent. Whoever catches this keeps what was found so far."""


class Budget:
    """Work is counted in edges visited, so that the same Task always gives the same group."""

    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWorkError


class Refiner:
    def __init__(self, graph: Graph, budget: Budget) -> None:
        self.graph = graph
        self.budget = budget
        self.fact_count = len(graph.variable_of)
        self._vertex_count = graph.vertex_count
        self._seeds = [_mix(layer.colours) for layer in graph.layers]
        self._pass_work = PASS_OVERHEAD + WORK_PER_FACT * self.fact_count
        self._pass_work += self._vertex_count + graph.edge_count
        self._labels = _mix(~np.arange(self.fact_count, dtype=np.uint64))
        self._fingerprint = self._upwards(self._labels).sum()

    def coarsest(self) -> Colouring:
        """The colouring in which nothing is individualised."""
        return self._refine(np.zeros(self.fact_count, np.uint64))

    def individualise(
        self, colours: Colouring, objects: Sequence[Sequence[int] | int]
    ) -> Colouring:
        """Mark each object, which is one or more facts, with its place among the objects."""
        self.budget.spend(WORK_PER_OBJECT * len(objects))
        marked = colours.copy()
        for place, facts in enumerate(objects):
            marked[facts] ^= self._labels[place]
        return self._refine(marked)

    def is_automorphism(self, permutation: Permutation) -> bool:
        """Whether the graph has the same hash when its facts' labels are permuted."""
        self.budget.spend(self._pass_work // 2)
        return bool(self._upwards(self._labels[permutation]).sum() == self._fingerprint)

    def match(self, left: Colouring, right: Colouring) -> Permutation | None:
        """An automorphism that takes one colouring to the other, and tends to move few facts."""
        stack = [iter([(left, right)])]
        while stack:
            pair = next(stack[-1], None)
            if pair is None:
                stack.pop()
            elif np.array_equal(np.sort(pair[0]), np.sort(pair[1])):
                guess = _simplest_map(*pair)
                if self.is_automorphism(guess):
                    return guess
                stack.append(self._branches(*pair))
        return None

    def _branches(self, left: Colouring, right: Colouring) -> Iterator[tuple[Colouring, Colouring]]:
        """Individualise one fact on the left, and each of its possible images on the right."""
        moved = left != right
        undecided = np.flatnonzero(cell_sizes(left) > 1)
        if len(undecided) == 0:
            return
        fact = int(undecided[moved[undecided].argmax()])
        images = np.flatnonzero(right == left[fact]).tolist()
        narrowed = self.individualise(left, [fact])
        for image in sorted(images, key=lambda image: (image != fact, not moved[image])):
            yield narrowed, self.individualise(right, [image])

    def _refine(self, colours: Colouring) -> Colouring:
        cells = _cell_count(colours)
        while True:
            self.budget.spend(self._pass_work)
            colours = self._downwards(self._upwards(_mix(colours)))
            before, cells = cells, _cell_count(colours)
            if cells <= before or cells == self.fact_count:
                return colours

    def _upwards(self, colours: Colouring) -> NDArray[np.uint64]:
        """For each vertex, a hash of its own colour and of the multiset of its children's."""
        hashes = np.empty(self._vertex_count, np.uint64)
        hashes[: self.fact_count] = colours
        for layer, seeds in zip(self.graph.layers, self._seeds, strict=True):
            sums = seeds.copy()
            np.add.at(sums, layer.parents, hashes[layer.children])
            hashes[layer.vertices] = _mix(sums)
        return hashes

    def _downwards(self, hashes: NDArray[np.uint64]) -> Colouring:
        """Add to each vertex the hashes of its parents, from the top. Return those of the facts."""
        for layer in reversed(self.graph.layers):
            np.add.at(hashes, layer.children, _mix(hashes[layer.vertices])[layer.parents])
        return hashes[: self.fact_count].copy()


def cell_sizes(colours: Colouring) -> NDArray[np.int64]:
    """For each fact, the size of its cell."""
    _, cell_of, sizes = np.unique(colours, return_inverse=True, return_counts=True)
    return sizes[cell_of]


def _cell_count(colours: Colouring) -> int:
    ordered = np.sort(colours)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _simplest_map(left: Colouring, right: Colouring) -> Permutation:
    """Fix each fact that has one colour on both sides. Pair off the others by colour, in order."""
    permutation = np.arange(len(left))
    moved = np.flatnonzero(left != right)
    sources = moved[np.argsort(left[moved], kind="stable")]
    permutation[sources] = moved[np.argsort(right[moved], kind="stable")]
    return permutation


def _mix(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The output function of the generator SplitMix64."""
    mixed = numbers + np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed
