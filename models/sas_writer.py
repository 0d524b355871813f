"""A Task written in Fast Downward's SAS format, version 3."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod

from saitan.models.errors import InputError
from saitan.models.task import MAX_ACTIONS, Action, Condition, Task


def write_sas(task: Task) -> str:
    """SAS has no value sets and no forbidden states, so each action becomes several operators."""
    if any(len(allowed) != 1 for allowed in task.goal.values()):
        raise InputError("SAS cannot state this goal, which is not one value for each variable")
    if not task.goal:  # planners insist on a goal, and an empty one holds at the start
        raise InputError("SAS cannot state an empty goal: the start already solves this puzzle")
    metric = 1 if task.has_costs else 0
    lines: list[object] = ["begin_version", 3, "end_version", "begin_metric", metric, "end_metric"]
    lines.append(len(task.variables))
    for v, (name, values) in enumerate(task.variables):
        atoms = [f"Atom at({name}, {value})" for value in values]
        lines += ["begin_variable", f"var{v}", -1, len(values), *atoms, "end_variable"]
    lines.append(0)  # mutex groups
    lines += ["begin_state", *task.start, "end_state"]
    goal = [f"{v} {min(allowed)}" for v, allowed in task.goal.items()]
    lines += ["begin_goal", len(goal), *goal, "end_goal"]
    operators = []
    for action, pre in _cases(task):
        for combination in product(*map(sorted, pre.values())):
            operators.append(_operator(action, dict(zip(pre, combination, strict=True))))
    lines += [len(operators), *operators]
    lines.append(0)  # axioms
    return "".join(f"{line}\n" for line in lines)


def _operator(action: Action, before: Mapping[int, int]) -> str:
    """The action, where its precondition's variables have these values."""
    changes = {v: x for v, x in action.effects.items() if before.get(v) != x}
    prevail = [f"{v} {x}" for v, x in before.items() if v not in changes]
    effects = [f"0 {v} {before.get(v, -1)} {x}" for v, x in changes.items()]
    name = action.name
    if name.startswith("(") and name.endswith(")"):  # a planner puts the brackets back
        name = name[1:-1].strip() or name
    lines = ["begin_operator", name, len(prevail), *prevail, len(effects), *effects, action.cost]
    return "\n".join(map(str, [*lines, "end_operator"]))


def _cases(task: Task) -> list[tuple[Action, Condition]]:
    """Each action with each safe case of its precondition, unless they make too many operators."""
    cases = []
    operators = 0
    for action in task.actions:
        for pre in _safe_cases(task, action):
            cases.append((action, pre))
            operators += prod(map(len, pre.values()))
            if operators > MAX_ACTIONS:
                cause = "value sets and forbidden states" if task.forbidden else "value sets"
                raise _too_many(cause)
    return cases


def _too_many(what: str) -> InputError:
    return InputError(f"written out for SAS, the {what} need over {MAX_ACTIONS:,} operators")


def _safe_cases(task: Task, action: Action) -> list[Condition]:
    """Split the precondition into cases that do not overlap and lead to no forbidden state."""
    cases = [action.pre]
    for forbidden in task.forbidden:
        if any(x not in forbidden[v] for v, x in action.effects.items() if v in forbidden):
            continue
        # Only the start can be forbidden already, so otherwise an action must bring it about.
        if forbidden.keys().isdisjoint(action.effects) and not task.is_forbidden(task.start):
            continue
        rest = {v: allowed for v, allowed in forbidden.items() if v not in action.effects}
        cases = [part for case in cases for part in _outside(task, case, rest)]
        if len(cases) > MAX_ACTIONS:
            raise _too_many("forbidden states")
    return cases


def _outside(task: Task, case: Condition, hole: Condition) -> Iterator[Condition]:
    """`case` without `hole`, cut up by the first variable at which it leaves the hole."""
    if any(case[v].isdisjoint(allowed) for v, allowed in hole.items() if v in case):
        yield case
        return
    inside = dict(case)
    for v, allowed in hole.items():
        values = inside.get(v, frozenset(task.domain(v)))
        if values - allowed:
            yield inside | {v: values - allowed}
        inside[v] = values & allowed
