"""Find what no solution can move, and cut it out of the Task.

A set of facts is a *trap* if each contradicts the goal, and every action that may remove one of
them adds one of them. A state with such a fact has only successors with such a fact, so it never
reaches the goal, and no plan takes an action that adds one. Without those actions some facts are
out of reach, so more actions go, which may close a larger trap. The traps, in the order found, are
the justification; `saitan.certificates.checker.justification` checks it with code of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from saitan.models.task import Action, Condition, State, Task, Unreachable, Variable

Facts = list[set[int]]  # a set of values for each variable


@dataclass(frozen=True)
class Reduction:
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
        return [v for v in range(len(self.full.variables)) if v not in self.kept]

    def lift(self, state: State) -> State:
        """A state of the reduced Task, as a state of the full one."""
        lifted = list(self.full.start)
        for (v, values), x in zip(self.kept.items(), state, strict=True):
            lifted[v] = values[x]
        return tuple(lifted)

    def obstacle(self, describe: Callable[[Unreachable], str] | None = None) -> str | None:
        """Why there is no plan, if the reduction alone shows that.

        Pass a puzzle's `describe_unreachable` to have it in the family's words, not the Task's.
        """
        for reduced, (v, possible) in enumerate(self.kept.items()):
            if self.task.goal.get(reduced) == frozenset():
                facts = Unreachable(v, tuple(sorted(self.full.goal[v])), possible)
                return describe(facts) if describe else facts.in_words(self.full.variables)
        return None


def reduce(task: Task) -> Reduction:
    actions: Sequence[Action] = task.actions
    reached = [set(task.domain(v)) for v in range(len(task.variables))]
    traps = []
    while True:
        trap = _greatest_trap(task, actions, reached)
        safe = [a for a in actions if not any(x in trap[v] for v, x in a.effects.items())]
        narrowed, usable = _reachable(task, safe)
        traps.append(trap)
        if narrowed == reached and len(usable) == len(actions):
            return _project(task, actions, reached, tuple(traps))
        reached, actions = narrowed, usable


def _greatest_trap(task: Task, actions: Sequence[Action], reached: Facts) -> Facts:
    """Start from all facts that contradict the goal, and give up those with a way out."""
    trap = [values - task.goal.get(v, values) for v, values in enumerate(reached)]
    adders: defaultdict[tuple[int, int], list[Action]] = defaultdict(list)
    pending = list(actions)
    while pending:
        action = pending.pop()
        for fact in action.effects.items():
            if fact[1] in trap[fact[0]]:
                adders[fact].append(action)  # no way out for as long as this fact is in the trap
                break
        else:
            for v in action.effects:
                for x in trap[v].intersection(action.pre.get(v, trap[v])):
                    trap[v].remove(x)
                    pending += adders.pop((v, x), ())
    return trap


def _reachable(task: Task, actions: Sequence[Action]) -> tuple[Facts, list[Action]]:
    """The facts and actions that are in reach even if no fact were ever removed."""
    reached = [{x} for x in task.start]
    waiting: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    blocked: dict[int, int] = {}  # the variable that an action waits for
    pending = list(range(len(actions)))
    usable = []
    while pending:
        a = pending.pop()
        for v, allowed in actions[a].pre.items():
            if allowed.isdisjoint(reached[v]):
                blocked[a] = v
                for x in allowed:
                    waiting[v, x].append(a)
                break
        else:
            usable.append(a)
            for v, x in actions[a].effects.items():
                if x not in reached[v]:
                    reached[v].add(x)
                    for b in waiting.pop((v, x), ()):
                        if blocked.get(b) == v:
                            del blocked[b]
                            pending.append(b)
    return reached, [actions[a] for a in sorted(usable)]


def _project(
    task: Task, actions: Sequence[Action], reached: Facts, traps: tuple[Facts, ...]
) -> Reduction:
    # A constant that misses the goal stays, so that the reduced Task is unsolvable too.
    kept = {
        v: tuple(sorted(values))
        for v, values in enumerate(reached)
        if len(values) > 1 or not values <= task.goal.get(v, values)
    }
    place = {v: i for i, v in enumerate(kept)}
    number = {v: {x: i for i, x in enumerate(values)} for v, values in kept.items()}

    @cache  # many actions share each set, and should go on sharing it
    def renumbered(v: int, allowed: frozenset[int]) -> frozenset[int]:
        return frozenset(number[v][x] for x in allowed & reached[v])

    def narrow(condition: Condition) -> Condition:
        return {place[v]: renumbered(v, xs) for v, xs in condition.items() if not reached[v] <= xs}

    def shrink(action: Action) -> Action:
        effects = {place[v]: number[v][x] for v, x in action.effects.items() if v in kept}
        return Action(action.name, narrow(action.pre), effects)

    variables = tuple(
        Variable(task.variables[v].name, tuple(task.variables[v].values[x] for x in values))
        for v, values in kept.items()
    )
    reduced = Task(
        variables,
        tuple(action for action in map(shrink, actions) if action.effects),
        tuple(number[v][task.start[v]] for v in kept),
        narrow(task.goal),
        tuple(
            narrow(condition)
            for condition in task.forbidden
            if all(allowed & reached[v] for v, allowed in condition.items())
        ),
    )
    return Reduction(task, reduced, traps, kept)
