"""A Task as the checker takes it: in the checker's own classes, and as the text of task.json."""

import json
from collections.abc import Iterator, Mapping
from functools import cache

from saitan.certificates.checker import task as checkers
from saitan.models.task import Action, Condition, Task


def for_the_checker(task: Task) -> checkers.Task:
    variables = tuple(checkers.Variable(*variable) for variable in task.variables)
    actions = tuple(map(_action, task.actions))
    return checkers.Task(variables, actions, task.start, task.goals, task.forbidden, task.at_rest)


def _action(action: Action) -> checkers.Action:
    conditional = tuple(checkers.ConditionalEffect(*effect) for effect in action.conditional)
    return checkers.Action(action.name, action.pre, action.effects, action.cost, conditional)


class ByName:
    """The parts of a Task as JSON data. docs/certificate-format.md specifies them."""

    def __init__(self, task: checkers.Task) -> None:
        self.task = task
        self.value_set = cache(self._value_set)

    def facts(self, facts: Mapping[int, int]) -> dict[str, str]:
        variables = self.task.variables
        return {variables[v].name: variables[v].values[facts[v]] for v in sorted(facts)}

    def condition(self, condition: Condition) -> dict[str, object]:
        variables = self.task.variables
        return {variables[v].name: self.value_set(v, condition[v]) for v in sorted(condition)}

    def action(self, action: checkers.Action) -> dict[str, object]:
        conditional = []
        for when, v, x in action.conditional:
            name, values = self.task.variables[v]
            conditional.append({"when": self.condition(when), "variable": name, "value": values[x]})
        return {
            "name": action.name,
            "cost": action.cost,
            "pre": self.condition(action.pre),
            "effects": self.facts(action.effects),
            "conditional": conditional,
        }

    def _value_set(self, v: int, allowed: frozenset[int]) -> object:
        values = self.task.variables[v].values
        if len(allowed) <= 2 + len(values) - len(allowed):
            return [values[x] for x in sorted(allowed)]
        return {"not": [value for x, value in enumerate(values) if x not in allowed]}


def task_json(task: checkers.Task) -> Iterator[bytes]:
    """A line for each variable, condition and action. Equal Tasks give equal bytes."""
    names = ByName(task)
    lists = {
        "variables": (variable._asdict() for variable in task.variables),
        "goals": map(names.condition, task.goals),
        "forbidden": map(names.condition, task.forbidden),
        "actions": map(names.action, task.actions),
    }
    yield b'{"start": %s,\n' % _json(names.facts(dict(enumerate(task.start))))
    yield b'"at_rest": %s' % _json(names.condition(task.at_rest))
    for key, items in lists.items():
        yield b',\n"%s": [\n%s\n]' % (key.encode(), b",\n".join(map(_json, items)))
    yield b"}\n"


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False).encode(errors="backslashreplace")
