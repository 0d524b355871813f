"""Choose large pattern databases from the Task, build them, and arrange their look-ups in sums.

Databases that count no action in common are added up. A symmetry that keeps the goal maps a state
to one that is as far from it, so each sum can be looked up for mirror images of a state too.
"""

import random
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from saitan.solvers.engine import Job
from saitan.solvers.search.astar.abstraction import Fact, TooLargeError, ValueMaps
from saitan.solvers.search.astar.analysis import Analysis
from saitan.solvers.search.astar.database_cache import DatabaseCache
from saitan.solvers.search.astar.heuristic import LargeSum, Lookup
from saitan.solvers.search.astar.large_table import LargeTable
from saitan.solvers.search.astar.numbering import Numbering
from saitan.solvers.search.astar.piece_types import PieceType
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.kernels.compiler import Bytes
from saitan.solvers.search.packing import Packing, firsts_of
from saitan.solvers.search.symmetry.find import find_group
from saitan.solvers.search.symmetry.group import Permutation

MOST_FULL_TABLES = 4  # all the databases of a level have at most so many times its entries
MOST_MIRRORS = 15


class LargeSums:
    def __init__(self, job: Job, packing: Packing, analysis: Analysis) -> None:
        self.job = job
        self.task = job.task
        self.packing = packing
        self.analysis = analysis
        self.cache = DatabaseCache(job.cache_folder)

    def of_pieces(self, most_entries: int) -> list[LargeTable]:
        """A database for each group of pieces, with a digit for the place of each piece.

        Each also follows the gap, but counts only the moves of its own pieces.
        """
        types = self.analysis.piece_types

        def table(group: Sequence[PieceType]) -> LargeTable | None:
            followed = [*types.gap, *group]
            own = {fact for piece_type in group for fact in piece_type.facts}
            return self._table(types.value_maps(followed), [each.facts for each in followed], own)

        tables = map(table, types.numbered_grouping(most_entries))
        return _within(tables, most_entries)

    def of_projections(self, most_entries: int) -> list[LargeTable]:
        """A database for each pattern of a collection, with a digit for each variable."""
        collections = self.analysis.projections.collections(most_entries, random.Random(0))

        def table(pattern: ValueMaps) -> LargeTable | None:
            digits = [[(v, x) for x in values] for v, values in pattern.items()]
            return self._table(pattern, digits, set(chain(*digits)))

        tables = map(table, next(collections, []))
        return _within(tables, most_entries)

    def _table(
        self, value_maps: ValueMaps, digits: Sequence[Sequence[Fact]], own: set[Fact]
    ) -> LargeTable | None:
        """A database that counts only the actions that may add one of its `own` facts.

        None if the digits do not number the abstraction, or it cannot be searched backwards.
        """
        counted = frozenset(
            a
            for a, action in enumerate(self.task.actions)
            if not own.isdisjoint(action.effects.items())
            or any((v, x) in own for _, v, x in action.conditional)
        )
        places = {v: i for i, v in enumerate(value_maps)}
        abstract_digits = [[(places[v], value_maps[v][x]) for v, x in facts] for facts in digits]
        try:
            abstraction = self.analysis.abstractor.abstract(value_maps)
            numbering = Numbering(abstraction.task, abstract_digits)
            if numbering.covers(abstraction.task.start) and numbering.is_exact():
                return LargeTable(self.task, abstraction, numbering, counted)
        except TooLargeError:
            pass
        return None

    def build(self, tables: Sequence[LargeTable]) -> Generator[str, None, list[LargeSum]]:
        """Fill the databases, with lines of progress. Returns their sums, and the mirrored ones."""
        firsts = firsts_of(table.numbering.size for table in tables).tolist()
        entries = np.empty(firsts[-1], np.uint8)
        contents = [(table.task, table.numbering.digits) for table in tables]
        places = np.split(entries, firsts[1:-1])
        for done, number in enumerate(self.cache.missing(contents, places), 1):
            which = f"pattern database {done} of {len(tables)}, of {len(places[number]):,} entries"
            for distance in tables[number].fill(places[number], self.job):
                yield f"{which}: distance {distance}"
        return list(self._sums(dict(zip(tables, firsts, strict=False)), entries))

    def _sums(self, firsts: dict[LargeTable, int], entries: Bytes) -> Iterator[LargeSum]:
        additive: list[list[LargeTable]] = []
        for table in firsts:
            for tables in additive:
                if all(table.counted.isdisjoint(other.counted) for other in tables):
                    tables.append(table)
                    break
            else:
                additive.append([table])
        identity = np.arange(sum(self.packing.sizes))
        for symmetry in [identity, *self._mirrors]:
            for tables in additive:
                if all(self._covers_the_image(table, symmetry) for table in tables):
                    lookups = [self._lookup(table, firsts[table], symmetry) for table in tables]
                    yield LargeSum(lookups, entries, is_mirrored=symmetry is not identity)

    @cached_property
    def _classes(self) -> Classes:
        return Classes(self.packing, find_group(self.task, keep_start=False))

    @cached_property
    def _mirrors(self) -> list[Permutation]:
        return list(islice(self._classes.generators(), MOST_MIRRORS))

    def _covers_the_image(self, table: LargeTable, symmetry: Permutation) -> bool:
        """Whether the start's image has an index. Then so has the image of each reachable state."""
        image = self._classes.mapped(symmetry, self.packing.pack([self.task.start]))
        (state,) = self.packing.unpack(image)
        value_maps = table.abstraction.value_maps
        return table.numbering.covers(tuple(value_maps[v][state[v]] for v in value_maps))

    def _lookup(self, table: LargeTable, first_entry: int, symmetry: Permutation) -> Lookup:
        """Each fact has the weight that the table gives to its image."""
        first_facts = self._classes.first_facts
        weights = np.zeros(first_facts[-1], np.int64)
        for i, (v, value_map) in enumerate(table.abstraction.value_maps.items()):
            weights[first_facts[v] : first_facts[v + 1]] = table.numbering.weights[i][[*value_map]]
        by_variable = np.split(weights[symmetry], first_facts[1:-1])
        used = {v: row for v, row in enumerate(by_variable) if row.any()}
        return Lookup(used, first_entry, table.unit)


def _within(tables: Iterator[LargeTable | None], most_entries: int) -> list[LargeTable]:
    kept = []
    room = MOST_FULL_TABLES * most_entries
    for table in filter(None, tables):
        room -= table.numbering.size
        if room < 0:
            break
        kept.append(table)
    return kept
