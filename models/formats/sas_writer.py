"""A Task written in Fast Downward's SAS format, version 3."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod

from saitan.models.conditions import may_hold_together, outside
from saitan.models.errors import InputError
from saitan.models.task import MAX_ACTIONS, MAX_CONDITIONS, Action, Condition, Task

Change = tuple[Mapping[int, int], int, int]  # the facts that it needs, a variable and its new value


def write_sas(task: Task) -> str:
    """SAS has no value sets and no forbidden states, so each action becomes several operators."""
    if task.has_alternative_goals:
        raise InputError("SAS cannot state a goal with alternatives")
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
        for before in _assignments(pre):
            changes = _changes(action, before)
            if changes:  # Fast Downward refuses an operator with no effect
                operators.append(_operator(action, before, changes))
    lines += [len(operators), *operators]
    lines.append(0)  # axioms
    return "".join(f"{line}\n" for line in lines)


def _assignments(condition: Condition) -> Iterator[dict[int, int]]:
    """Each way to give the condition's variables one of the values that it allows."""
    for combination in product(*map(sorted, condition.values())):
        yield dict(zip(condition, combination, strict=True))


def _changes(action: Action, before: Mapping[int, int]) -> list[Change]:
    """What the action may change, where its precondition's variables have these values."""
    changes: list[Change] = [({}, v, x) for v, x in action.effects.items() if before.get(v) != x]
    for when, v, x in action.conditional:
        may_happen = all(before[w] in allowed for w, allowed in when.items() if w in before)
        if may_happen and before.get(v) != x:
            undecided = {w: allowed for w, allowed in when.items() if w not in before}
            changes += [(facts, v, x) for facts in _assignments(undecided)]
    return changes


def _operator(action: Action, before: Mapping[int, int], changes: list[Change]) -> str:
    changed = {v for _, v, _ in changes}
    prevail = [f"{v} {x}" for v, x in before.items() if v not in changed]
    effects = []
    for facts, v, x in changes:
        conditions = [f"{w} {y}" for w, y in facts.items()]
        effects.append(" ".join([str(len(facts)), *conditions, f"{v} {before.get(v, -1)} {x}"]))
    name = action.name
    if name.startswith("(") and name.endswith(")"):  # a planner puts the brackets back
        name = name[1:-1].strip() or name
    lines = ["begin_operator", name, len(prevail), *prevail, len(effects), *effects, action.cost]
    return "\n".join(map(str, [*lines, "end_operator"]))


def _cases(task: Task) -> list[tuple[Action, Condition]]:
    """Each action with each safe case of its precondition, unless they make too many operators."""
    cases = []
    operators = 0
    conditional_effects = 0
    for action in task.actions:
        for pre in _safe_cases(task, action):
            cases.append((action, pre))
            copies = prod(map(len, pre.values()))
            operators += copies
            if operators > MAX_ACTIONS:
                cause = "value sets and forbidden states" if task.forbidden else "value sets"
                raise _too_many(cause)
            for when, _, _ in action.conditional:
                undecided = [allowed for v, allowed in when.items() if v not in pre]
                conditional_effects += copies * prod(map(len, undecided))
            if conditional_effects > MAX_CONDITIONS:
                raise InputError(
                    f"written out for SAS, it has over {MAX_CONDITIONS:,} conditional effects"
                )
    return cases


def _too_many(what: str) -> InputError:
    return InputError(f"written out for SAS, the {what} need over {MAX_ACTIONS:,} operators")


def _safe_cases(task: Task, action: Action) -> list[Condition]:
    """Split the precondition into cases that do not overlap and lead to no forbidden state."""
    cases = [action.pre]
    may_set = {*action.effects, *(effect.variable for effect in action.conditional)}
    for forbidden in task.forbidden:
        if any(x not in forbidden[v] for v, x in action.effects.items() if v in forbidden):
            continue
        # Only the start can be forbidden already, so otherwise an action must bring it about.
        if may_set.isdisjoint(forbidden) and not task.is_forbidden(task.start):
            continue
        cases = _without(task, cases, _regression(task, action, forbidden))
    return cases


def _regression(task: Task, action: Action, condition: Condition) -> list[Condition]:
    """Regress the condition through the action, whose unconditional effects must satisfy it."""
    leading: list[Condition] = [{}]
    for v, allowed in condition.items():
        if v in action.effects:
            continue
        effects = [effect for effect in action.conditional if effect.variable == v]
        achievers = [when for when, _, x in effects if x in allowed]
        threats = [when for when, _, x in effects if x not in allowed]
        ways = achievers + _without(task, [{v: allowed}], threats)
        _check_count(len(leading) * len(ways))
        pairs = product(leading, ways)
        leading = [_both(so_far, way) for so_far, way in pairs if may_hold_together(so_far, way)]
    return leading


def _both(first: Condition, second: Condition) -> Condition:
    return {**first, **{v: allowed & first.get(v, allowed) for v, allowed in second.items()}}


def _without(task: Task, cases: list[Condition], holes: Iterable[Condition]) -> list[Condition]:
    for hole in holes:
        cases = [part for case in cases for part in outside(case, hole, task.domain)]
        _check_count(len(cases))
    return cases


def _check_count(cases: int) -> None:
    if cases > MAX_ACTIONS:
        raise _too_many("forbidden states")
