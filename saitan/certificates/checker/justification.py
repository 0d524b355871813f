"""Check the reduction's justification, and build the Task that it leaves.

A trap is a set of facts that contradict the goal, such that an action that may remove one of them
adds another. No plan adds a fact of a trap, so those actions go, and so do the actions that are
then out of reach. Each later trap need only hold against the actions that are left.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import contains
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.models.task import Action, Condition, Task, Variable

Facts = Sequence[set[int]]  # some values of each variable
Moves = Callable[[Puzzle[Any], Any], Iterator[tuple[str, Any]]]
PROBES = 200


class Rejected(Exception):  # noqa: N818
    """The evidence does not prove the claim."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


@dataclass(frozen=True)
class Justified:
    task: Task
    kept: dict[int, tuple[int, ...]]
    """The variables of the full Task that are left, with the values that are left."""
    dead: Facts

    def is_dead(self, state: Sequence[int]) -> bool:
        return any(map(contains, self.dead, state))

    def probe(self, puzzle: Puzzle[Any], moves: Moves = lambda p, at: p.moves(at)) -> None:
        """Traps are checked on the Task. It may lack a move, so try the plain rules too."""
        queue, met = [(puzzle.start, puzzle.encode(puzzle.start))], set[tuple[int, int]]()
        for position, state in queue if any(self.dead) else ():
            for move, after in moves(puzzle, position):
                facts = set(enumerate(reached := puzzle.encode(after)))
                if self.is_dead(state) and not self.is_dead(reached):
                    raise Rejected(f"the plain rules' {move} leads out of a position called dead")
                if len(queue) < PROBES and not facts <= met:
                    met |= facts
                    queue.append((after, reached))


def justify(task: Task, traps: Sequence[Facts]) -> Justified:
    actions = list(task.actions)
    dead: list[set[int]] = [set() for _ in task.variables]
    possible = [set(task.domain(v)) for v in range(len(dead))]
    for trap in traps:
        for v, values in enumerate(trap):
            name = task.variables[v].name
            require(
                values.isdisjoint(task.goal.get(v, values)), f"a dead fact of {name} suits the goal"
            )
            dead[v] |= values
        actions = [a for a in actions if all(x not in trap[v] for v, x in a.effects.items())]
        for action in actions:
            if any(not trap[v].isdisjoint(task.before(action, v)) for v in action.effects):
                raise Rejected(f"{action.name} leads out of a position called dead")
        possible, actions = _in_reach(task, actions)
    return Justified(*_restricted(task, actions, possible), dead)


def _in_reach(task: Task, actions: list[Action]) -> tuple[list[set[int]], list[Action]]:
    """The least facts that include the start and the effects of every action that they enable."""
    unmet = [set(action.pre) for action in actions]
    users = defaultdict(list)
    for a, action in enumerate(actions):
        for v, allowed in action.pre.items():
            for x in allowed:
                users[v, x].append(a)
    possible: list[set[int]] = [set() for _ in task.variables]
    news = [*enumerate(task.start), *(f for a in actions if not a.pre for f in a.effects.items())]
    for v, x in news:
        possible[v].add(x)
        for a in users.pop((v, x), ()):
            if v in unmet[a]:
                unmet[a].remove(v)
                news += () if unmet[a] else actions[a].effects.items()
    return possible, [action for action, needs in zip(actions, unmet, strict=True) if not needs]


def _restricted(
    task: Task, actions: list[Action], possible: Facts
) -> tuple[Task, dict[int, tuple[int, ...]]]:
    """Drop the impossible values, and the variables that stay at one value that suits the goal."""
    kept = {}
    for v, values in enumerate(possible):
        if len(values) > 1 or (v in task.goal and task.start[v] not in task.goal[v]):
            kept[v] = tuple(sorted(values))
    new = {v: i for i, v in enumerate(kept)}
    value = {(v, x): i for v in kept for i, x in enumerate(kept[v])}

    @cache
    def left_of(v: int, allowed: frozenset[int]) -> frozenset[int]:
        return frozenset(value[v, x] for x in possible[v] if x in allowed)

    def condition(old: Condition) -> Condition:
        return {new[v]: left_of(v, old[v]) for v in old if possible[v] - old[v]}

    variables = [task.variables[v] for v in kept]
    left = Task(
        tuple(
            Variable(name, tuple(names[x] for x in values))
            for (name, names), values in zip(variables, kept.values(), strict=True)
        ),
        tuple(
            Action(
                name, condition(pre), {new[v]: value[v, effects[v]] for v in effects if v in new}
            )
            for name, pre, effects in actions
            if any(v in new for v in effects)
        ),
        tuple(value[v, task.start[v]] for v in kept),
        condition(task.goal),
        tuple(condition(c) for c in task.forbidden if all(possible[v] & c[v] for v in c)),
    )
    return left, kept
