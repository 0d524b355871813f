"""Check the reduction's justification, and build the reduced Task.

In shogi, a pawn that has passed its goal square can never return. The facts that put it beyond that
square form a *trap*: each contradicts the goal, and an action that may remove one of them adds
another. A state with such a fact is *dead*: every later state has one too, so none is a goal.

No plan adds a fact of a trap, so the actions that do are dropped, and so are the actions that then
become unreachable. Each later trap need only hold for the actions that are left.

If the goal has alternatives, no plan ends in one that needs an unreachable fact. Such alternatives
are dropped too, and a later trap need only contradict the others.

Only an effect that is sure to happen counts as adding a fact of a trap. A conditional effect counts
as removing every fact that it might remove.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from .rejection import Rejected, require
from .task import Action, Condition, ConditionalEffect, Task, Variable

Facts = Sequence[set[int]]  # some values of each variable
Kept = dict[int, tuple[int, ...]]
ITS_ACTION = -1  # in a conditional effect's unmet variables: its action is not yet enabled


@dataclass(frozen=True)
class Justified:
    """The reduced Task that the checked traps give. It has the same cheapest plans."""

    task: Task
    kept: Kept
    """The variables of the full Task that are left, with the values that are left."""
    dead: Facts
    """The facts of all the traps, numbered as in the full Task."""


def justify(task: Task, traps: Sequence[Facts]) -> Justified:
    """Check each trap in turn, and drop what no plan can use. Raises Rejected for a false trap."""
    actions = list(task.actions)
    dead: list[set[int]] = [set() for _ in task.variables]
    possible = [set(task.domain(v)) for v in range(len(task.variables))]
    for trap in traps:
        _require_no_goal_in(trap, task, possible)
        actions = [action for action in actions if not _enters(trap, action)]
        _require_no_way_out(trap, task, actions)
        possible, actions = _relaxed_reachable(task, actions)
        for v, values in enumerate(trap):
            dead[v] |= values
    # If no alternative can hold there is no plan, and the first alone gives a Task with none.
    goals = [goal for goal in task.goals if _can_hold(goal, possible)] or [task.goals[0]]
    kept = _still_needed(task, goals, possible)
    return Justified(_restricted(task, actions, goals, possible, kept), kept, dead)


def _can_hold(condition: Condition, possible: Facts) -> bool:
    return not any(possible[v].isdisjoint(allowed) for v, allowed in condition.items())


def _require_no_goal_in(trap: Facts, task: Task, possible: Facts) -> None:
    """Each alternative of the goal that can still hold must rule out every fact of the trap."""
    goals = [goal for goal in task.goals if _can_hold(goal, possible)] or task.goals
    for v, values in enumerate(trap):
        if values:
            is_ruled_out = all(v in goal and values.isdisjoint(goal[v]) for goal in goals)
            require(is_ruled_out, f"a dead fact of {task.variables[v].name} suits the goal")


def _enters(trap: Facts, action: Action) -> bool:
    """Whether the action is sure to add a fact of the trap."""
    return any(x in trap[v] for v, x in action.effects.items())


def _require_no_way_out(trap: Facts, task: Task, actions: list[Action]) -> None:
    """These actions are not sure to add a fact of the trap, so none may overwrite one."""
    for action in actions:
        overwritten = [(v, task.before(action, v)) for v in action.effects]
        for when, v, x in action.conditional:
            may_be_dead = task.before(action, v) & trap[v]
            overwritten.append((v, (may_be_dead & when.get(v, may_be_dead)) - {x}))
        for v, values in overwritten:
            if not trap[v].isdisjoint(values):
                raise Rejected(f"{action.name} leads out of a position called dead")


def _relaxed_reachable(task: Task, actions: list[Action]) -> tuple[list[set[int]], list[Action]]:
    """The facts and actions that are reachable in the delete relaxation: no fact is ever lost.

    The facts are the least set that includes the start, the effects of every action that it
    enables, and those of their conditional effects that it enables. By induction on its moves, a
    plan stays among them.
    """
    # A rule is an action or a conditional effect. It fires once each variable of its condition has
    # reached an allowed value. A conditional effect also waits for its action to fire.
    conditions = [action.pre for action in actions]
    gives = [action.effects for action in actions]
    unmet = [_unmet_at_the_start(task, action.pre) for action in actions]
    dependents = defaultdict(list)
    for a, action in enumerate(actions):
        for when, v, x in action.conditional:
            dependents[a].append(len(conditions))
            conditions.append(when)
            gives.append({v: x})
            unmet.append({*_unmet_at_the_start(task, when), ITS_ACTION})

    # Many rules share a test, which is a variable with its allowed values.
    waiting_for = defaultdict(list)
    for rule, condition in enumerate(conditions):
        for v in unmet[rule] - {ITS_ACTION}:
            waiting_for[v, condition[v]].append(rule)
    passed_by = defaultdict(list)
    for v, allowed in waiting_for:
        for x in allowed:
            passed_by[v, x].append(allowed)
    reached = list(enumerate(task.start))

    def fire(rule: int) -> None:
        reached.extend(gives[rule].items())
        for dependent in dependents.get(rule, ()):
            unmet[dependent].remove(ITS_ACTION)
            if not unmet[dependent]:
                fire(dependent)

    for a in range(len(actions)):
        if not unmet[a]:
            fire(a)
    possible: list[set[int]] = [set() for _ in task.variables]
    for v, x in reached:  # it grows as it is read
        possible[v].add(x)
        for allowed in passed_by.pop((v, x), ()):
            for rule in waiting_for.pop((v, allowed), ()):
                unmet[rule].remove(v)
                if not unmet[rule]:
                    fire(rule)
    enabled = [action for a, action in enumerate(actions) if not unmet[a]]
    return possible, enabled


def _unmet_at_the_start(task: Task, condition: Condition) -> set[int]:
    return {v for v, allowed in condition.items() if task.start[v] not in allowed}


def _still_needed(task: Task, goals: list[Condition], possible: Facts) -> Kept:
    """The variables that can change, or that are stuck at a value that the goal rules out."""
    kept = {}
    for v, values in enumerate(possible):
        can_change = len(values) > 1
        if can_change or any(v in goal and task.start[v] not in goal[v] for goal in goals):
            kept[v] = tuple(sorted(values))
    return kept


def _restricted(
    task: Task, actions: list[Action], goals: list[Condition], possible: Facts, kept: Kept
) -> Task:
    """The Task with only these actions and goals, and what is kept, numbered afresh."""
    new_variable = {v: number for number, v in enumerate(kept)}
    new_value = {v: {x: number for number, x in enumerate(values)} for v, values in kept.items()}
    variables = []
    for v, values in kept.items():
        name, value_names = task.variables[v]
        variables.append(Variable(name, tuple(value_names[x] for x in values)))

    @cache
    def new_values(v: int, allowed: frozenset[int]) -> frozenset[int] | None:
        """None if every possible value is allowed. Such a test is left out."""
        left = allowed & possible[v]
        return None if left == possible[v] else frozenset(map(new_value[v].__getitem__, left))

    def new_condition(old: Condition) -> Condition:
        tests = ((v, new_values(v, allowed)) for v, allowed in old.items())
        return {new_variable[v]: values for v, values in tests if values is not None}

    new_actions = []
    for action in actions:
        effects = {new_variable[v]: new_value[v][x] for v, x in action.effects.items() if v in kept}
        conditional = []
        for when, v, x in action.conditional:
            if v in kept and _can_hold(when, possible):
                effect = ConditionalEffect(new_condition(when), new_variable[v], new_value[v][x])
                conditional.append(effect)
        if effects or conditional:  # otherwise it changes nothing, and no plan needs it
            pre = new_condition(action.pre)
            new_actions.append(Action(action.name, pre, effects, action.cost, tuple(conditional)))

    forbidden = [new_condition(each) for each in task.forbidden if _can_hold(each, possible)]
    start = tuple(new_value[v][task.start[v]] for v in kept)
    new_goals = _distinct(map(new_condition, goals))
    at_rest = new_condition(task.at_rest)
    return Task(tuple(variables), tuple(new_actions), start, new_goals, tuple(forbidden), at_rest)


def _distinct(goals: Iterable[Condition]) -> tuple[Condition, ...]:
    """The goals without repeats. If one of them holds everywhere, it is the only one."""
    distinct = {frozenset(goal.items()): goal for goal in goals}
    return ({},) if frozenset() in distinct else tuple(distinct.values())
