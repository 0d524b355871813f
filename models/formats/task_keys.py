"""Variables and actions as the keys of a puzzle file of kind `task`."""

from collections.abc import Iterable, Sequence
from typing import Any

from saitan.models.goals import alternatives_of
from saitan.models.puzzle import Keys
from saitan.models.task import Action, Condition, State, Task, Variable


def keys_of_task(task: Task, start: State) -> Keys:
    """Actions of one name must have one cost, and moves must not be in steps."""
    return keys_of(task.variables, task.actions, start, task.goal, task.forbidden)


def keys_of(
    variables: Sequence[Variable],
    actions: Sequence[Action],
    start: Sequence[int],
    goal: Condition,
    forbidden: Sequence[Condition] = (),
) -> Keys:
    goals = [_pattern(variables, condition) for condition in alternatives_of(goal)]
    keys = {
        "kind": "task",
        "variables": {name: list(values) for name, values in variables},
        "actions": [_action(variables, action) for action in actions],
        "start": _assignment(variables, enumerate(start)),
        "goal": goals if len(goals) > 1 else goals[0],
        "forbidden": [_pattern(variables, condition) for condition in forbidden],
        "costs": {action.name: action.cost for action in actions if action.cost != 1},
    }
    return {key: value for key, value in keys.items() if value or key not in ("forbidden", "costs")}


def _action(variables: Sequence[Variable], action: Action) -> dict[str, Any]:
    table: dict[str, Any] = {
        "name": action.name,
        "when": _pattern(variables, action.pre),
        "then": _assignment(variables, action.effects.items()),
    }
    if action.conditional:
        table["conditional"] = [
            {"when": _pattern(variables, when), "then": _assignment(variables, [(v, x)])}
            for when, v, x in action.conditional
        ]
    return table


def _assignment(variables: Sequence[Variable], facts: Iterable[tuple[int, int]]) -> dict[str, str]:
    return {variables[v].name: variables[v].values[x] for v, x in facts}


def _pattern(variables: Sequence[Variable], condition: Condition) -> dict[str, list[str]]:
    return {
        variables[v].name: [variables[v].values[x] for x in sorted(allowed)]
        for v, allowed in condition.items()
    }
