"""Play a puzzle that a user's function draws, on a page that cannot call that function."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.errors import InputError
from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.notation import RunNotation
from saitan.models.families.declared.playing import DeclaredPlaying
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.playing import Glyph, Ground, Mark, Marks, Playing, Wording, marks_in
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action, Task, Variable

MAX_POSITIONS = 10_000  # of a graph
MAX_MOVES = 60_000
MAX_FACTS = 3000  # for which pictures are drawn, to see what each fact adds
BASES = 3  # positions in which each variable is varied
WALKS, WALK_LENGTH = 10, 30  # random walks, on which the facts' marks are then tested


class GraphPlaying(Playing):
    """The whole state graph, as a Task with one variable. Each position has its own picture."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        """Raises InputError if the graph is too large."""
        super().__init__(puzzle)
        rules = puzzle.plain
        positions = [rules.start]
        numbers = {rules.start: 0}
        actions = []
        for number, position in enumerate(positions):  # it grows as it is read
            here = {0: frozenset([number])}
            for name, after, cost in rules.priced_moves(position):
                if numbers.setdefault(after, len(numbers)) == len(positions):
                    positions.append(after)
                actions.append(Action(name, here, {0: numbers[after]}, cost))
                if len(numbers) > MAX_POSITIONS or len(actions) > MAX_MOVES:
                    raise InputError("the graph is too large for a page")
        rules.check_positions(numbers)
        goals = frozenset(n for position, n in numbers.items() if rules.solved(position))
        variable = Variable("position", tuple(map(str, numbers.values())))
        self._task = Task((variable,), tuple(actions), (0,), {0: goals})
        self._marks = {0: dict(enumerate(marks_in(puzzle.view.scene(p)) for p in positions))}

    @property
    def task(self) -> Task:
        return self._task

    def marks(self) -> Marks:
        return self._marks

    def places(self, action: Action) -> tuple[Hashable, Hashable] | None:
        notation = self.puzzle.notation
        return notation.path(action.name) if isinstance(notation, RunNotation) else None

    def wording(self, action: Action) -> Wording:
        return Wording(action.name)


class DrawnByFacts(DeclaredPlaying):
    """For a `draw` in which each variable has marks of its own, such as a cell or a robot.

    The marks are found by changing one variable at a time, and are then tested on random walks and
    on the plan.
    """

    def __init__(self, puzzle: Puzzle[Values], on_the_plan: Sequence[Values]) -> None:
        """Raises InputError if the pictures are not made that way."""
        super().__init__(puzzle)
        assert isinstance(puzzle.plain, DeclaredRules)
        self.domains = list(puzzle.plain.domains.values())
        if sum(map(len, self.domains)) > MAX_FACTS:
            raise InputError("the facts are too many to draw")
        walked = list(self._walks())
        self.own: list[defaultdict[int, set[Mark]]] = [defaultdict(set) for _ in self.domains]
        bases = walked[:: len(walked) // BASES + 1]
        for base in bases:
            self._vary(base)
        of_facts = {mark for own in self.own for marks in own.values() for mark in marks}
        self.fixed = list(set().union(*map(self._drawn, bases)) - of_facts)
        for position in (*walked, *on_the_plan):
            facts = zip(self.own, self.domains, position, strict=True)
            marks = [*self.fixed, *(m for own, xs, value in facts for m in own[xs[value]])]
            if _visible(marks) != _visible(self._drawn(position)):
                raise InputError("a picture is not the sum of its facts' marks")

    def marks(self) -> Marks:
        return {v: {x: list(own[x]) for x in own} for v, own in enumerate(self.own)}

    def backdrop(self) -> Sequence[Mark]:
        return self.fixed

    def _walks(self) -> Iterator[Values]:
        choose = random.Random(0).choice
        for _ in range(WALKS):
            position = self.puzzle.plain.start
            for _ in range(WALK_LENGTH):
                yield position
                onward = [after for _, after in self.puzzle.plain.moves(position)]
                position = choose(onward or [position])

    def _vary(self, base: Values) -> None:
        """Find each fact's marks, by changing one variable of `base` at a time.

        A new value gets the marks that it adds to the picture. The value in `base` gets the marks
        that every new value removes.
        """
        before = self._drawn(base)
        for v, numbers in enumerate(self.domains):
            others = [value for value in numbers if value != base[v]]
            drawn = [self._drawn((*base[:v], value, *base[v + 1 :])) for value in others]
            if not drawn:
                continue
            uncovered = set.intersection(*drawn)  # such as a target that a robot stood on
            for value, marks in zip(others, drawn, strict=True):
                self.own[v][numbers[value]] |= marks - before - uncovered or marks - before
            self.own[v][numbers[base[v]]] |= before.difference(*drawn)

    def _drawn(self, position: Values) -> set[Mark]:
        scene = self.puzzle.view.scene(position)
        if isinstance(scene, Scene):
            return set(marks_in(scene))
        lines = enumerate(scene.split("\n"))
        return {Glyph(sign, column, row) for row, line in lines for column, sign in enumerate(line)}


def _visible(marks: Iterable[Mark]) -> dict[Hashable, Mark]:
    """A later mark hides an earlier one at its place."""
    return {isinstance(mark, Ground) or mark[1:]: mark for mark in marks}
