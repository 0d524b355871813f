"""Compile declared actions: values become numbers, and copies become conditional effects."""

from collections import defaultdict
from collections.abc import Iterator

from saitan.models.families.declared.actions import Allowed, DeclaredAction, Values
from saitan.models.families.declared.copies import DeclaredCopy, Value
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.paths import NOTHING, Step, in_steps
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
        self._shared: dict[tuple[int, frozenset[Value]], frozenset[int]] = {}

    @property
    def moves_in_steps(self) -> bool:
        return bool(self.rules.paths)

    def compile(self) -> Task:
        task = self._of_single_actions()
        paths = self.rules.paths
        if not paths:
            return task
        places = list({place: None for path in paths.values() for place in path})
        number = {place: i for i, place in enumerate(places)}
        steps = (
            Step(action, *(number[place] for place in paths[action.name]))
            for action in task.actions
            if action.name in paths
        )
        whole = [action for action in task.actions if action.name not in paths]
        return in_steps(task, steps, [f"at {place}" for place in places], whole)

    def _of_single_actions(self) -> Task:
        rules = self.rules
        return Task(
            tuple(Variable(name, tuple(map(str, xs))) for name, xs in rules.domains.items()),
            bounded(self.action(action, rules.costs[action.name]) for action in rules.actions),
            self._values_in(rules.start),
            any_of(map(self.condition, rules.goals)),
            tuple(map(self.condition, rules.forbidden)),
        )

    def encode(self, position: Values) -> State:
        state = self._values_in(position)
        return (*state, NOTHING) if self.moves_in_steps else state

    def _values_in(self, position: Values) -> State:
        return tuple(xs[x] for xs, x in zip(self.numbers, position, strict=True))

    def condition(self, pattern: Allowed) -> Condition:
        """A pattern in the Task's numbers. Equal sets of values share one object."""
        condition = {}
        for v, values in pattern.items():
            key = id(self.numbers[v]), values
            if key not in self._shared:
                self._shared[key] = frozenset(map(self.numbers[v].__getitem__, values))
            condition[v] = self._shared[key]
        return condition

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
            when = self.condition({copy.source: frozenset(olds)})
            yield ConditionalEffect(when, v, self.numbers[v][new])
