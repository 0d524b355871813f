"""Two ways to write Hanoi as a Task: a peg for each disc, or a disc for each place in a stack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import factorial, perm, prod

from saitan.models.families.hanoi.rules import Disc, HanoiRules, Stack, Stacks
from saitan.models.outline import NamedFact, Outline, Piece
from saitan.models.parts.encoding import Encoding
from saitan.models.task import WITHOUT_LOSING, Action, State, Task, Unreachable, Variable, bounded

EMPTY = frozenset([0])


def _lightest_first(rules: HanoiRules, discs: set[Disc] | Stack) -> list[Disc]:
    """Each disc comes before those that it may go on."""
    return sorted(discs, reverse=rules.reverse)


class ByDisc(Encoding[Stacks]):
    """A variable for each disc, whose value is its peg. Sizes give the order on a peg."""

    def __init__(self, rules: HanoiRules) -> None:
        self.rules = rules
        discs = _lightest_first(rules, rules.discs)
        self.index = {disc: v for v, disc in enumerate(discs)}

    def encode(self, stacks: Stacks) -> State:
        state = [0] * len(self.index)
        for peg, stack in enumerate(stacks):
            for disc in stack:
                state[self.index[disc]] = peg
        return tuple(state)

    def count_arrangements(self, live: Sequence[int]) -> int:
        return int(len(self.rules.pegs) ** len(live))

    def describe_unreachable(self, facts: Unreachable) -> str:
        disc = list(self.index)[facts.variable]
        pegs = " or ".join(self.rules.pegs[peg] for peg in facts.wanted)
        return f"disc {disc} cannot reach peg {pegs} {WITHOUT_LOSING}"

    def describe_goal(self, variable: int) -> str:
        wanted = self.task.goal[variable]
        disc = list(self.index)[variable]
        pegs = " or ".join(self.rules.pegs[peg] for peg in sorted(wanted))
        return f"disc {disc} is on peg {pegs}" if wanted else f"disc {disc} is on no peg"

    def _actions(self) -> Iterator[Action]:
        """A disc can move when no lighter one is on either peg."""
        pegs = frozenset(range(len(self.rules.pegs)))
        for disc, v in self.index.items():
            for origin, target in self.rules.arcs:
                pre = dict.fromkeys(range(v), pegs - {origin, target})
                pre[v] = frozenset([origin])
                yield Action(f"{disc} {self.rules.name(origin, target)}", pre, {v: target})

    def compile(self) -> Task:
        rules = self.rules
        unnamed_pegs = frozenset(range(len(rules.pegs))).difference(rules.goal)
        goal = dict.fromkeys(self.index.values(), unnamed_pegs)
        for peg, stack in rules.goal.items():
            goal |= {self.index[disc]: frozenset([peg]) for disc in stack}
        variables = tuple(Variable(f"disc {disc}", rules.pegs) for disc in self.index)
        return Task(variables, bounded(self._actions()), self.encode(rules.start), goal)

    def outline(self) -> Outline:
        standing = {
            (self.task.variables[v].name, peg): Piece(str(disc), peg)
            for (disc, v), peg in product(self.index.items(), self.rules.pegs)
        }
        return _outline(self.rules, standing)


class ByPlace(Encoding[Stacks]):
    """A variable for each height on each peg, whose value is the disc there, or 0 for none."""

    def __init__(self, rules: HanoiRules) -> None:
        self.rules = rules
        discs = set(sum((*rules.start, *rules.goal.values()), ()))
        self.value = {disc: x for x, disc in enumerate(_lightest_first(rules, discs), 1)}
        self.count = sum(map(len, rules.start))
        self.height = max([self.count, *map(len, rules.goal.values())])

    def _column(self, stack: Stack) -> list[int]:
        return [self.value[disc] for disc in stack] + [0] * (self.height - len(stack))

    def encode(self, stacks: Stacks) -> State:
        return tuple(x for stack in stacks for x in self._column(stack))

    def describe_unreachable(self, facts: Unreachable) -> str:
        peg, level = divmod(facts.variable, self.height)
        name = self.rules.pegs[peg]
        wanted = self.rules.goal[peg]
        if level >= len(wanted):
            return f"peg {name} cannot be cleared as the goal asks {WITHOUT_LOSING}"
        place = f"place {level + 1} from the bottom of peg {name}"
        return f"disc {wanted[level]} cannot reach {place} {WITHOUT_LOSING}"

    def describe_goal(self, variable: int) -> str:
        wanted = self.task.goal[variable]
        peg, level = divmod(variable, self.height)
        place = f"place {level + 1} from the bottom of peg {self.rules.pegs[peg]}"
        if wanted == EMPTY:
            return f"{place} is empty"
        return f"disc {self.rules.goal[peg][level]} is at {place}"

    def _actions(self) -> Iterator[Action]:
        sign = -1 if self.rules.reverse else 1
        for disc, x in self.value.items():
            bases = frozenset(y for d, y in self.value.items() if sign * d.size >= sign * disc.size)
            for origin, target in self.rules.arcs:
                name = f"{disc} {self.rules.name(origin, target)}"
                yield from self._at_each_height(name, x, bases, origin, target)

    def _at_each_height(
        self, name: str, x: int, bases: frozenset[int], origin: int, target: int
    ) -> Iterator[Action]:
        """Disc `x` leaves the top of one peg, and lands on the floor or on one of `bases`."""
        for level in range(self.count):
            here = origin * self.height + level
            for landing in range(self.count - level):
                there = target * self.height + landing
                pre = {here: frozenset([x]), there: EMPTY}
                if level + 1 < self.height:
                    pre[here + 1] = EMPTY
                if landing > 0:
                    pre[there - 1] = bases
                yield Action(name, pre, {here: 0, there: x})

    def compile(self) -> Task:
        rules = self.rules
        values = ("empty", *map(str, self.value))
        places = [f"{peg}[{level + 1}]" for peg in rules.pegs for level in range(self.height)]
        goal = {
            peg * self.height + level: frozenset([x])
            for peg, stack in sorted(rules.goal.items())
            for level, x in enumerate(self._column(stack))
        }
        variables = tuple(Variable(place, values) for place in places)
        return Task(variables, bounded(self._actions()), self.encode(rules.start), goal)

    def outline(self) -> Outline:
        standing = {
            (variable.name, str(disc)): Piece(str(disc), self.rules.pegs[v // self.height])
            for (v, variable), disc in product(enumerate(self.task.variables), self.value)
        }
        return _outline(self.rules, standing)

    def count_arrangements(self, live: Sequence[int]) -> int:
        """Stars and bars: the discs in a row, with a bar between one peg and the next."""
        rows = perm(self.count + len(self.rules.pegs) - 1, self.count)
        return rows // prod(map(factorial, Counter(self.rules.discs).values()))


def _outline(rules: HanoiRules, standing: dict[NamedFact, Piece]) -> Outline:
    """A piece's kind is a disc's size and colour, and a place is a peg."""
    pegs = rules.pegs
    discs = set(rules.discs)
    stacks = zip(pegs, rules.start, strict=True)
    return Outline(
        places=pegs,
        pieces=tuple(Piece(str(disc), peg) for peg, stack in stacks for disc in stack),
        goal={pegs[peg]: tuple(map(str, stack)) for peg, stack in rules.goal.items()},
        rests_on={
            str(disc): frozenset(str(below) for below in discs if rules.fits(disc, below))
            for disc in rules.discs
        },
        _standing=standing,
    )
