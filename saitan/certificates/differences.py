"""Say how two Tasks differ. The order of their variables, values and actions does not count."""

from collections.abc import Hashable, Iterable

from saitan.certificates.checker.task import Action, Condition, Task
from saitan.models.errors import listing, quoted

SHOWN = 3  # names


def difference(certified: Task, other: Task, whose: str) -> str | None:
    """The first difference in words, or None. `whose` names the other Task, as in "yours"."""
    one, two = _Parts(certified), _Parts(other)

    def apart(what: str, ours: Iterable[str], theirs: Iterable[str]) -> str | None:
        if names := {*ours} - {*theirs}:
            return f"only the certificate has the {what} {_listed(names)}"
        if names := {*theirs} - {*ours}:
            return f"only {whose} has the {what} {_listed(names)}"
        return None

    if found := apart("variable", one.values, two.values):
        return found
    for name, values in one.values.items():
        if found := apart("value", values, two.values[name]):
            return f"{found} for {quoted(name)}"
    for name, value in one.start.items():
        if value != two.start[name]:
            theirs = quoted(two.start[name])
            return f"at the start, {quoted(name)} is {quoted(value)}, and in {whose} it is {theirs}"
    for what, conditions in one.conditions.items():
        if conditions != two.conditions[what]:
            disputed = _disputed(conditions, two.conditions[what])
            return f"{what} in what is asked of {_listed(disputed)}"
    if found := apart("action", one.actions, two.actions):
        return found
    for name, versions in one.actions.items():
        theirs_too = two.actions[name]
        if versions != theirs_too:
            only_costs = {rule for _, rule in versions} == {rule for _, rule in theirs_too}
            return f"the action {quoted(name)} differs{' in its cost' if only_costs else ''}"
    return None


Test = tuple[str, frozenset[str]]
Conditions = set[frozenset[Test]]


class _Parts:
    """A Task by names, in sets."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.tests: dict[tuple[int, frozenset[int]], Test] = {}
        self.values = dict(task.variables)
        self.start = dict(self._fact(v, x) for v, x in enumerate(task.start))
        self.conditions = {
            "the goals differ": set(map(self._condition, task.goals)),
            "the forbidden positions differ": set(map(self._condition, task.forbidden)),
            "the ends of moves differ": {self._condition(task.at_rest)},
        }
        self.actions: dict[str, set[tuple[int, Hashable]]] = {}
        for action in task.actions:
            self.actions.setdefault(action.name, set()).add((action.cost, self._rule(action)))

    def _fact(self, v: int, x: int) -> tuple[str, str]:
        name, values = self.task.variables[v]
        return name, values[x]

    def _condition(self, condition: Condition) -> frozenset[Test]:
        for v, allowed in condition.items():
            if (v, allowed) not in self.tests:
                name, values = self.task.variables[v]
                self.tests[v, allowed] = name, frozenset(values[x] for x in allowed)
        return frozenset(self.tests[test] for test in condition.items())

    def _rule(self, action: Action) -> Hashable:
        sure = frozenset(self._fact(v, x) for v, x in action.effects.items())
        others = frozenset((self._condition(c), self._fact(v, x)) for c, v, x in action.conditional)
        return self._condition(action.pre), sure, others


def _disputed(ours: Conditions, theirs: Conditions) -> set[str]:
    """The variables that the two test differently, or else all those of our other conditions."""
    our_tests = frozenset[Test]().union(*(ours - theirs))
    their_tests = frozenset[Test]().union(*(theirs - ours))
    return {name for name, _ in our_tests ^ their_tests or our_tests} or {"any variable"}


def _listed(names: Iterable[str]) -> str:
    return listing(sorted(map(quoted, names)), SHOWN)
