"""Fast Downward's SAS format, version 3: read as a puzzle, and written from a Task."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.task import MAX_ACTIONS, Action, Condition, Task

AXIOMS = "axioms are not supported (in PDDL: derived predicates, `forall`, or `or` in a goal)"


class _Lines:
    def __init__(self, text: str) -> None:
        self.lines = ((n, s.strip()) for n, s in enumerate(text.split("\n"), 1) if s.strip())
        self.number = 0

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number or 1}: {cause}")

    def text(self) -> str:
        self.number, line = next(self.lines, (self.number, ""))
        if not line:
            raise self.error("the file ends too soon")
        return line

    def expect(self, word: str) -> None:
        if (line := self.text()).lower() != word:
            raise self.error(f"expected {word}, not {quoted(line)}")

    def numbers(self, count: int | None = None) -> list[int]:
        parts = (line := self.text()).split()
        if count not in (None, len(parts)) or not all(
            re.fullmatch(r"-?[0-9]{1,9}", p) for p in parts
        ):
            raise self.error(f"expected {count or 'some'} number(s), not {quoted(line)}")
        return list(map(int, parts))

    def count(self) -> int:
        if (n := self.numbers(1)[0]) < 0:
            raise self.error(f"{n} is not a count")
        return n


def read_sas(text: str, unit_cost: bool) -> dict[str, Any]:
    """The keys of a puzzle file of kind `task`."""
    lines = _Lines(text)
    lines.expect("begin_version")
    if lines.count() != 3:
        raise lines.error("only version 3 of the SAS format is read")
    lines.expect("end_version")
    lines.expect("begin_metric")
    costs_count = lines.count() and not unit_cost
    lines.expect("end_metric")
    variables = _variables(lines)
    names = list(variables)

    def fact(v: int, x: int) -> tuple[str, str]:
        if not (0 <= v < len(names) and 0 <= x < len(variables[names[v]])):
            raise lines.error(f"variable {v} has no value {x}")
        return names[v], variables[names[v]][x]

    def facts() -> list[tuple[str, str]]:
        return [fact(*lines.numbers(2)) for _ in range(lines.count())]

    for _ in range(lines.count()):  # mutex groups are hints: nothing here relies on them
        lines.expect("begin_mutex_group")
        facts()
        lines.expect("end_mutex_group")
    lines.expect("begin_state")
    start = dict(fact(v, lines.count()) for v in range(len(names)))
    lines.expect("end_state")
    lines.expect("begin_goal")
    goal = _conjunction(facts())
    lines.expect("end_goal")
    actions = []
    for _ in range(lines.count()):
        lines.expect("begin_operator")
        name, when, then = lines.text(), facts(), dict[str, str]()
        for _ in range(lines.count()):
            effect = lines.numbers()
            if effect[0] > 0:
                raise lines.error(f"conditional effects are not supported ({quoted(name)})")
            if len(effect) != 4:
                raise lines.error("an effect is four numbers: 0, variable, before, after")
            variable, value = fact(effect[1], effect[3])
            if then.setdefault(variable, value) != value:
                raise lines.error(f"{quoted(name)} gives {variable} two values")
            when += [fact(effect[1], effect[2])] if effect[2] != -1 else []
        if lines.count() != 1 and costs_count:
            raise lines.error(
                f"action costs are not supported ({quoted(name)} does not cost 1); "
                "--unit-cost asks for the fewest actions anyway"
            )
        lines.expect("end_operator")
        actions.append({"name": f"({name})", "when": _conjunction(when), "then": then})
    if lines.count():
        raise lines.error(AXIOMS)
    return {
        "kind": "task",
        "variables": variables,
        "actions": actions,
        "start": start,
        "goal": goal,
    }


def _variables(lines: _Lines) -> dict[str, list[str]]:
    variables: dict[str, list[str]] = {}
    for _ in range(lines.count()):
        lines.expect("begin_variable")
        if (name := lines.text()) in variables:
            raise lines.error(f"variable {quoted(name)} is repeated")
        if lines.numbers(1) != [-1]:
            raise lines.error(AXIOMS)
        values = [lines.text().removeprefix("Atom ") for _ in range(lines.count())]
        repeats = len(set(values)) < len(values)
        variables[name] = [f"{x}: {value}" if repeats else value for x, value in enumerate(values)]
        lines.expect("end_variable")
    return variables


def _conjunction(facts: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Two values asked of one variable leave it none."""
    allowed: dict[str, list[str]] = {}
    for name, value in facts:
        allowed[name] = [value] if allowed.get(name, [value]) == [value] else []
    return allowed


def write_sas(task: Task) -> str:
    """SAS has no value sets and no forbidden states, so each action becomes several operators."""
    if any(len(allowed) != 1 for allowed in task.goal.values()):
        raise InputError("SAS cannot state this goal, which is not one value for each variable")
    if not task.goal:  # planners insist on a goal, and an empty one holds at the start
        raise InputError("SAS cannot state an empty goal: the start already solves this puzzle")
    out: list[object] = ["begin_version", 3, "end_version", "begin_metric", 0, "end_metric"]
    out.append(len(task.variables))
    for v, (name, values) in enumerate(task.variables):
        atoms = (f"Atom at({name}, {value})" for value in values)
        out += ["begin_variable", f"var{v}", -1, len(values), *atoms, "end_variable"]
    out += [0, "begin_state", *task.start, "end_state", "begin_goal", len(task.goal)]
    out += [*(f"{v} {min(allowed)}" for v, allowed in task.goal.items()), "end_goal"]
    cases = []
    total = 0
    for action in task.actions:
        for pre in _safe_cases(task, action):
            cases.append((action, pre))
            if (total := total + prod(map(len, pre.values()))) > MAX_ACTIONS:
                raise _too_many(
                    "value sets and forbidden states" if task.forbidden else "value sets"
                )
    out.append(total)
    for action, pre in cases:
        for values_ in product(*map(sorted, pre.values())):
            before = dict(zip(pre, values_, strict=True))
            changes = {v: x for v, x in action.effects.items() if before.get(v) != x}
            prevail = [f"{v} {x}" for v, x in before.items() if v not in changes]
            effects = [f"0 {v} {before.get(v, -1)} {x}" for v, x in changes.items()]
            out += ["begin_operator", action.name.removeprefix("(").removesuffix(")")]
            out += [len(prevail), *prevail, len(effects), *effects, 1, "end_operator"]
    return "\n".join(map(str, [*out, 0, ""]))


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
