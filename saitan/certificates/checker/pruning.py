"""Check that the formula may forbid the pairs of consecutive actions that it forbids.

Of all shortest plans, take the first in the lexicographic order that `order` gives. It has no pair
of consecutive actions that is

- impossible, since the plan is legal;
- equivalent to no move, or to one move, since the plan is shortest;
- out of order and exchangeable, since exchanging the two would give an earlier plan.

So forbidding such pairs leaves that plan, however many of them are forbidden together.
The tests below take an action's effects to be the same in every state, so a Task with conditional
effects may prune nothing.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from .rejection import Rejected, require
from .task import Action, Condition, Task

Changes = frozenset[tuple[int, int]]


def check_pruning(task: Task, order: Sequence[int], pruned: Sequence[Sequence[int]]) -> None:
    """`pruned[a]` lists the actions that may not follow a. Each pair needs one of the reasons."""
    actions = task.actions
    rank = {a: place for place, a in enumerate(order)}
    require(sorted(order) == list(range(len(actions))), "the order must name each action once")
    require(len(pruned) <= len(actions), "pruning names an action that does not exist")
    if any(action.conditional for action in actions):
        require(not any(pruned), "nothing justifies pruning where effects are conditional")
    by_changes: defaultdict[Changes, list[Action]] = defaultdict(list)
    for action in actions:
        by_changes[_changes(action.pre, action.effects)].append(action)

    for a, banned in enumerate(pruned):
        for b in banned:
            require(b in rank, "pruning names an action that does not exist")
            first, second = actions[a], actions[b]
            out_of_order = rank[b] < rank[a]
            if out_of_order and _exchangeable(task, first, second):
                continue
            if not _impossible_or_redundant(task, first, second, by_changes):
                raise Rejected(f"nothing justifies pruning {first.name} then {second.name}")


def _exchangeable(task: Task, first: Action, second: Action) -> bool:
    """Whether, wherever first then second is legal, so is second then first, to the same state."""
    # They end in the same state if they set different variables.
    if not first.effects.keys().isdisjoint(second.effects):
        return False
    # The second must not need what the first does.
    for v in first.effects:
        if v in second.pre and not task.before(first, v) <= second.pre[v]:
            return False
    # The second must not spoil what the first needs.
    for v, x in second.effects.items():
        if v in first.pre and x not in first.pre[v]:
            return False
    # The new state between them must not be forbidden. If only one of the two touches a forbidden
    # condition, then there its variables are as before both or as after both, so it does not hold.
    for condition in task.forbidden:
        if condition.keys() & first.effects and condition.keys() & second.effects:
            return False
    return True


def _impossible_or_redundant(
    task: Task, first: Action, second: Action, by_changes: Mapping[Changes, list[Action]]
) -> bool:
    """Whether first then second is never legal, or always does what fewer moves would do."""
    needs = _combined_precondition(task, first, second)
    if not all(needs.values()):
        return True  # no state allows the pair
    changes = _changes(needs, {**first.effects, **second.effects})
    if not changes:
        return True  # the second undoes the first
    return any(_implies(needs, single.pre) for single in by_changes.get(changes, ()))


def _combined_precondition(task: Task, first: Action, second: Action) -> Condition:
    """What must hold before `first`, for `first` and then `second` to apply."""
    needs = dict(first.pre)
    for v, allowed in second.pre.items():
        if v not in first.effects:
            needs[v] = task.before(first, v) & allowed
        elif first.effects[v] not in allowed:
            needs[v] = frozenset()
    return needs


def _changes(before: Condition, effects: Mapping[int, int]) -> Changes:
    """The effects, without those that set a variable to the value that it is known to have."""
    return frozenset((v, x) for v, x in effects.items() if before.get(v) != frozenset([x]))


def _implies(known: Condition, wanted: Condition) -> bool:
    return all(v in known and known[v] <= allowed for v, allowed in wanted.items())
