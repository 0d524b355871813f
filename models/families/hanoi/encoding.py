"""Two ways to write Hanoi as a Task: a peg for each disc, or a disc for each place in a stack."""

from collections.abc import Iterator

from saitan.models.families.hanoi.rules import Disc, Rules, Stack, Stacks
from saitan.models.task import Action, State, Task, Variable, bounded


def _lightest_first(rules: Rules, discs: set[Disc] | Stack) -> list[Disc]:
    return sorted(discs, reverse=rules.reverse)


class ByDisc:
    """A variable for each disc, whose value is its peg. The order on a peg goes without saying."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        discs = _lightest_first(rules, sum(rules.start, ()))
        self.index = {disc: v for v, disc in enumerate(discs)}

    @staticmethod
    def suits(rules: Rules) -> bool:
        """Whether sizes alone settle each stack's order, and the goal names only known discs."""
        discs, wanted = sum(rules.start, ()), sum(rules.goal.values(), ())
        return (
            len({disc.size for disc in discs}) == len(discs)
            and len(set(wanted) & set(discs)) == len(wanted)
            and all(
                list(stack[::-1]) == _lightest_first(rules, stack)
                for stack in (*rules.start, *rules.goal.values())
            )
        )

    def encode(self, stacks: Stacks) -> State:
        state = [0] * len(self.index)
        for peg, stack in enumerate(stacks):
            for disc in stack:
                state[self.index[disc]] = peg
        return tuple(state)

    def compile(self) -> Task:
        rules, pegs = self.rules, frozenset(range(len(self.rules.pegs)))

        def actions() -> Iterator[Action]:
            for disc, v in self.index.items():
                for origin, target in rules.arcs:
                    pre = dict.fromkeys(range(v), pegs - {origin, target})
                    pre[v] = frozenset([origin])
                    yield Action(f"{disc} {rules.name(origin, target)}", pre, {v: target})

        goal = dict.fromkeys(self.index.values(), pegs.difference(rules.goal))
        for peg, stack in rules.goal.items():
            goal |= {self.index[disc]: frozenset([peg]) for disc in stack}
        variables = tuple(Variable(f"disc {disc}", rules.pegs) for disc in self.index)
        return Task(variables, bounded(actions()), self.encode(rules.start), goal)


class ByPlace:
    """A variable for each height on each peg, whose value is the disc there, or 0 for none."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        discs = set(sum((*rules.start, *rules.goal.values()), ()))
        self.value = {disc: x for x, disc in enumerate(_lightest_first(rules, discs), 1)}
        self.count = sum(map(len, rules.start))
        self.height = max([self.count, *map(len, rules.goal.values())])

    def _column(self, stack: Stack) -> list[int]:
        return [self.value[disc] for disc in stack] + [0] * (self.height - len(stack))

    def encode(self, stacks: Stacks) -> State:
        return tuple(x for stack in stacks for x in self._column(stack))

    def _actions(self) -> Iterator[Action]:
        empty, sign = frozenset([0]), -1 if self.rules.reverse else 1
        for disc, x in self.value.items():
            bases = frozenset(y for d, y in self.value.items() if sign * (d.size - disc.size) >= 0)
            for origin, target in self.rules.arcs:
                name = f"{disc} {self.rules.name(origin, target)}"
                for level in range(self.count):
                    for landing in range(self.count - level):
                        here, there = origin * self.height + level, target * self.height + landing
                        pre = {here: frozenset([x]), there: empty}
                        if level + 1 < self.height:
                            pre[here + 1] = empty
                        if landing:
                            pre[there - 1] = bases
                        yield Action(name, pre, {here: 0, there: x})

    def compile(self) -> Task:
        rules, values = self.rules, ("empty", *map(str, self.value))
        places = [f"{peg}[{level + 1}]" for peg in rules.pegs for level in range(self.height)]
        goal = {
            peg * self.height + level: frozenset([x])
            for peg, stack in sorted(rules.goal.items())
            for level, x in enumerate(self._column(stack))
        }
        variables = tuple(Variable(place, values) for place in places)
        return Task(variables, bounded(self._actions()), self.encode(rules.start), goal)
