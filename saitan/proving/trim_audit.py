"""Check the smaller Task that CP-SAT makes for one horizon, with none of the code that made it.

A state's potential is the sum of its facts' weights. A plan must lower the potential by at least
the start's potential minus the highest potential of a goal state. An action *fits* the horizon if
its own largest drop, plus the largest drop of any action in each other step, reaches that amount.
No plan within the horizon uses an action that does not fit. This holds whatever the weights are.

The argument counts only moves, so it also holds whatever the costs are. The remaining actions must
keep their costs, which the comparison of Tasks checks.

A conditional effect is assumed to fire exactly when that lowers the potential most.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from saitan.models.errors import InternalError
from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.pruning.trim import Trim, Weights


def check_trim(task: Task, horizon: int, trim: Trim) -> None:
    """Raise InternalError unless `trim.smaller` has a plan within the horizon if `task` has."""
    fault = (
        _fault_in_weights(task, trim.weights)
        or _fault_in_fitting(task, horizon, trim)
        or _fault_in_reduction(task, trim)
    )
    if fault:
        raise InternalError(f"the Task for horizon {horizon} is not justified: {fault}")


def _fault_in_weights(task: Task, weights: Weights) -> str | None:
    """There must be an integer weight for each fact, so that sums are exact."""
    if [len(row) for row in weights] != [len(variable.values) for variable in task.variables]:
        return "there is not one weight for each fact"
    if not all(isinstance(weight, int) for row in weights for weight in row):
        return "a weight is not a whole number"
    return None


def _fault_in_fitting(task: Task, horizon: int, trim: Trim) -> str | None:
    """Every action that fits the horizon must have been kept."""
    if horizon == 0:
        return None  # no action fits in no steps
    at_the_start = sum(row[x] for row, x in zip(trim.weights, task.start, strict=True))
    needed_drop = at_the_start - max(_heaviest_state(trim.weights, goal) for goal in task.goals)
    drops = [_largest_drop(action, trim.weights) for action in task.actions]
    best_step = max([0, *drops])  # an idle step leaves the potential unchanged
    in_the_other_steps = (horizon - 1) * best_step
    fitting = set(trim.fitting)
    for a, action in enumerate(task.actions):
        if a not in fitting and drops[a] + in_the_other_steps >= needed_drop:
            return f"{action.name} is left out, and may fit"
    return None


def _largest_drop(action: Action, weights: Weights) -> int:
    drop = 0
    for v, x in action.effects.items():
        drop += _heaviest(weights, v, action.pre.get(v)) - weights[v][x]
    for v in {effect.variable for effect in action.conditional}:
        drop += _largest_conditional_drop(action, v, weights[v])
    return drop


def _largest_conditional_drop(action: Action, v: int, row: Sequence[int]) -> int:
    """The largest drop in `v`'s weight that a conditional effect can cause, and at least 0."""
    most = 0
    for when, variable, after in action.conditional:
        if variable != v:
            continue
        for before in when.get(v, range(len(row))):
            if v not in action.pre or before in action.pre[v]:
                most = max(most, row[before] - row[after])
    return most


def _heaviest_state(weights: Weights, condition: Condition) -> int:
    return sum(_heaviest(weights, v, condition.get(v)) for v in range(len(weights)))


def _heaviest(weights: Weights, v: int, allowed: Iterable[int] | None) -> int:
    """The largest weight among the allowed values of `v`. None allows every value.

    If no value is allowed there is no such state, so any number would do.
    """
    if allowed is None:
        return max(weights[v])
    return max((weights[v][x] for x in allowed), default=0)


def _fault_in_reduction(task: Task, trim: Trim) -> str | None:
    """The traps must be valid for the fitting actions, and must give exactly the smaller Task."""
    # Every engine's process loads this file with its Job, and few need the checker.
    from saitan.certificates.checker.justification import justify
    from saitan.certificates.checker.rejection import Rejected
    from saitan.certificates.task_data import for_the_checker

    fitting = set(trim.fitting)
    actions = []
    for a, action in enumerate(task.actions):
        if a in fitting:
            actions.append(action._replace(name=str(a)))
    try:
        justified = justify(for_the_checker(replace(task, actions=tuple(actions))), trim.traps)
    except Rejected as error:
        return str(error)
    if justified.task != for_the_checker(trim.smaller):
        return "it is not the one that its traps leave"
    return None
