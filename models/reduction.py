"""Find what no solution can move, and cut it out of the Task.

A pawn that has left its square can never return. If the goal wants it there, no plan moves it.

In general, a set of facts is a *trap* if each fact contradicts the goal, and every action that may
remove one of the facts adds one of them. Once a state has a fact of a trap, so has every later
state, and the goal is lost. So the actions that add such a fact are dropped. Some facts then become
unreachable, which drops more actions, which may give a larger trap. The traps, in the order found,
justify the reduction; `saitan.certificates.checker.justification` checks them with separate code.

If the goal has alternatives, a fact of a trap must contradict each one that is still within reach.
So when an alternative becomes unreachable, the next trap may be larger.

A conditional effect may or may not happen, so the safe case is assumed: it may lead out of a trap
and may make a fact reachable, but it is never relied on to add a fact of a trap.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from saitan.models.task import (
    Action,
    Condition,
    ConditionalEffect,
    State,
    Task,
    Unreachable,
    Variable,
    any_of,
)

Facts = list[set[int]]  # a set of values for each variable
MOST_REASONS = 3  # that are shown, when each alternative of the goal has its own


@dataclass(frozen=True)
class Reduction:
    """A Task, its reduced form, and the traps that justify the reduction."""

    full: Task
    task: Task
    """What is left. It has the same shortest plans as `full`."""
    traps: tuple[Facts, ...]
    kept: dict[int, tuple[int, ...]]
    """For each variable of `full` that is left, the values that are left."""

    @property
    def dead(self) -> Facts:
        """The facts that no position of a solution has."""
        variables = range(len(self.full.variables))
        return [set().union(*(trap[v] for trap in self.traps)) for v in variables]

    @property
    def frozen(self) -> list[int]:
        """The variables that no solution changes."""
        return [v for v in range(len(self.full.variables)) if v not in self.kept]

    def lift(self, state: State) -> State:
        """A state of the reduced Task, as a state of the full one."""
        lifted = list(self.full.start)
        for (v, values), x in zip(self.kept.items(), state, strict=True):
            lifted[v] = values[x]
        return tuple(lifted)

    def obstacle(self, describe: Callable[[Unreachable], str] | None = None) -> str | None:
        """Why there is no plan, if the reduction alone shows that.

        Pass an encoding's `describe_unreachable` to have it in the family's words.
        """
        if all(self.task.goal.values()):
            return None
        goals = self.full.goals
        reasons = [
            describe(facts) if describe else facts.in_words(self.full.variables)
            for facts in map(self._unreachable, goals[:MOST_REASONS])
        ]
        if len(goals) == 1:
            return reasons[0]
        if len(goals) > MOST_REASONS:
            reasons.append("and so on")
        listed = "; ".join(dict.fromkeys(reasons))
        return f"each of the goal's {len(goals):,} alternatives is out of reach: {listed}"

    def _unreachable(self, goal: Condition) -> Unreachable:
        """The first variable that puts this alternative of the full Task's goal out of reach."""
        possible = {v: self.kept.get(v, (self.full.start[v],)) for v in goal}
        v = min(v for v, allowed in goal.items() if allowed.isdisjoint(possible[v]))
        return Unreachable(v, tuple(sorted(goal[v])), possible[v])


def reduce(task: Task) -> Reduction:
    """Alternate between finding a trap and dropping what is unreachable, to a fixed point."""
    actions: Sequence[Action] = task.actions
    reached = [set(task.domain(v)) for v in range(len(task.variables))]
    traps = []
    while True:
        trap = _greatest_trap(task, actions, reached)
        safe = [action for action in actions if _fact_added(action, trap) is None]
        narrowed, usable = _reachable(task, safe)
        traps.append(trap)
        if narrowed == reached and len(usable) == len(actions):
            return _project(task, actions, reached, tuple(traps))
        reached = narrowed
        actions = usable


def _greatest_trap(task: Task, actions: Sequence[Action], reached: Facts) -> Facts:
    """Start from all facts that contradict the goal, and discard those that can be escaped."""
    goal = any_of(_goals_in_reach(task, reached) or task.goals)
    trap = [values - goal.get(v, values) for v, values in enumerate(reached)]
    adders: defaultdict[tuple[int, int], list[Action]] = defaultdict(list)
    pending = list(actions)
    while pending:
        action = pending.pop()
        fact = _fact_added(action, trap)
        if fact is not None:
            adders[fact].append(action)  # look again if this fact leaves the trap
            continue
        for v, values in _facts_removed(action, trap):
            for x in values:
                trap[v].remove(x)
                pending += adders.pop((v, x), ())
    return trap


def _goals_in_reach(task: Task, reached: Facts) -> list[Condition]:
    return [goal for goal in task.goals if _may_hold(goal, reached)]


def _may_hold(condition: Condition, reached: Facts) -> bool:
    return not any(allowed.isdisjoint(reached[v]) for v, allowed in condition.items())


def _facts_removed(action: Action, facts: Facts) -> Iterator[tuple[int, set[int]]]:
    """For each effect, its variable and those of `facts` that it may overwrite."""
    for v in action.effects:
        yield v, facts[v].intersection(action.pre.get(v, facts[v]))
    for when, v, x in action.conditional:
        overwritten = facts[v].intersection(when.get(v, facts[v]))
        yield v, overwritten.intersection(action.pre.get(v, overwritten)) - {x}


def _fact_added(action: Action, facts: Facts) -> tuple[int, int] | None:
    """One of `facts` that the action adds, if there is any."""
    for v, x in action.effects.items():
        if x in facts[v]:
            return v, x
    return None


def _reachable(task: Task, actions: Sequence[Action]) -> tuple[Facts, list[Action]]:
    """The facts and actions that are reachable in the delete relaxation."""
    reached = [{x} for x in task.start]
    # An action waits for one variable to reach one of a set of values. Many share each set.
    waiting: dict[tuple[int, frozenset[int]], list[int]] = {}
    wanted_by: defaultdict[tuple[int, int], list[frozenset[int]]] = defaultdict(list)
    pending = list(range(len(actions)))
    # Once an action is in reach, each of its conditional effects waits as an action of its own.
    steps = list(actions)
    usable = []
    while pending:
        a = pending.pop()
        unmet = _unmet_variable(steps[a], reached)
        if unmet is not None:
            allowed = steps[a].pre[unmet]
            if (unmet, allowed) not in waiting:
                for x in allowed:
                    wanted_by[unmet, x].append(allowed)
            waiting.setdefault((unmet, allowed), []).append(a)
            continue
        if a < len(actions):
            usable.append(a)
        for when, v, x in steps[a].conditional:
            if x not in reached[v]:
                pending.append(len(steps))
                steps.append(Action("", when, {v: x}))
        for v, x in steps[a].effects.items():
            reached[v].add(x)
            for allowed in wanted_by.pop((v, x), ()):
                pending += waiting.pop((v, allowed), ())
    return reached, [actions[a] for a in sorted(usable)]


def _unmet_variable(action: Action, reached: Facts) -> int | None:
    """A variable that has reached none of the values that the action needs, if there is any."""
    for v, allowed in action.pre.items():
        if allowed.isdisjoint(reached[v]):
            return v
    return None


def _project(
    task: Task, actions: Sequence[Action], reached: Facts, traps: tuple[Facts, ...]
) -> Reduction:
    """Leave out the variables that never change, and the values that are out of reach."""
    # If no alternative is within reach, one is enough to show that.
    goals = _goals_in_reach(task, reached) or task.goals[:1]
    kept = {}
    for v, values in enumerate(reached):
        # A constant that misses the goal stays, so that the reduced Task is unsolvable too.
        misses_goal = v in goals[0] and not values <= goals[0][v]
        if len(values) > 1 or misses_goal:
            kept[v] = tuple(sorted(values))
    place = {v: i for i, v in enumerate(kept)}
    number = {v: {x: i for i, x in enumerate(values)} for v, values in kept.items()}

    shared: dict[frozenset[int], frozenset[int]] = {}

    @cache  # many actions share each set, and should go on sharing it
    def renumbered(v: int, allowed: frozenset[int]) -> frozenset[int] | None:
        if reached[v] <= allowed:
            return None
        new = frozenset(map(number[v].__getitem__, allowed & reached[v]))
        return shared.setdefault(new, new)

    def narrow(condition: Condition) -> Condition:
        return {
            place[v]: new for v, xs in condition.items() if (new := renumbered(v, xs)) is not None
        }

    def shrink(action: Action) -> Action:
        effects = {place[v]: number[v][x] for v, x in action.effects.items() if v in kept}
        conditional = tuple(
            ConditionalEffect(narrow(when), place[v], number[v][x])
            for when, v, x in action.conditional
            if v in kept and _may_hold(when, reached)
        )
        return Action(action.name, narrow(action.pre), effects, action.cost, conditional)

    def variable(v: int) -> Variable:
        name, values = task.variables[v]
        return Variable(name, tuple(values[x] for x in kept[v]))

    shrunk = map(shrink, actions)
    reduced = Task(
        variables=tuple(map(variable, kept)),
        actions=tuple(action for action in shrunk if action.effects or action.conditional),
        start=tuple(number[v][task.start[v]] for v in kept),
        goal=any_of(map(narrow, goals)),
        forbidden=tuple(narrow(each) for each in task.forbidden if _may_hold(each, reached)),
        at_rest=narrow(task.at_rest),
    )
    return Reduction(task, reduced, traps, kept)
