"""Declared actions as a Task's: values become numbers, and copies become conditional effects."""

from collections import defaultdict
from collections.abc import Iterator

from saitan.models.families.declared.actions import Allowed, DeclaredAction, Values
from saitan.models.families.declared.copies import DeclaredCopy, Value
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.parts.encoding import Encoding
from saitan.models.task import (
    Action,
    Condition,
    ConditionalEffect,
    State,
    Task,
    Variable,
    any_of,
    bounded,
)


class DeclaredEncoding(Encoding[Values]):
    def __init__(self, rules: DeclaredRules) -> None:
        self.rules = rules
        self.numbers = list(rules.domains.values())
        """`numbers[v][value]` is the Task's number for a value of variable v."""
        self.has_conditional_effects = any(a.copies or a.conditional for a in rules.actions)
        self.has_alternative_goals = len(rules.goals) > 1
        self._shared: dict[tuple[int, tuple[Value, ...]], Condition] = {}

    def compile(self) -> Task:
        rules = self.rules
        return Task(
            tuple(Variable(name, tuple(map(str, xs))) for name, xs in rules.domains.items()),
            bounded(self.action(action, rules.costs[action.name]) for action in rules.actions),
            self.encode(rules.start),
            any_of(map(self.condition, rules.goals)),
            tuple(map(self.condition, rules.forbidden)),
        )

    def encode(self, position: Values) -> State:
        return tuple(xs[x] for xs, x in zip(self.numbers, position, strict=True))

    def condition(self, pattern: Allowed) -> Condition:
        numbers = self.numbers
        return {v: frozenset(numbers[v][x] for x in xs) for v, xs in pattern.items()}

    def action(self, declared: DeclaredAction, cost: int) -> Action:
        numbers = self.numbers
        effects = {v: numbers[v][x] for v, x in declared.then.items()}
        conditional: list[ConditionalEffect] = []
        for v, copy in declared.copies.items():
            conditional += self._copying(v, copy)
        for pattern, then in declared.conditional:
            when = self.condition(pattern)
            conditional += [ConditionalEffect(when, v, numbers[v][x]) for v, x in then.items()]
        pre = self.condition(declared.when)
        return Action(declared.name, pre, effects, cost, tuple(conditional))

    def _copying(self, v: int, copy: DeclaredCopy) -> Iterator[ConditionalEffect]:
        """A conditional effect for each new value. Its condition lists the old values."""
        old_values = defaultdict(list)
        for old, new in copy.table.items():
            if copy.source != v or old != new:
                old_values[new].append(old)
        for new, olds in old_values.items():
            when = self._has_one_of(copy.source, tuple(olds))
            yield ConditionalEffect(when, v, self.numbers[v][new])

    def _has_one_of(self, v: int, values: tuple[Value, ...]) -> Condition:
        """Many copies read each variable, and can share their conditions."""
        if (v, values) not in self._shared:
            self._shared[v, values] = self.condition({v: set(values)})
        return self._shared[v, values]
