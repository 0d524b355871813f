"""What the variables of a model are called: in the Task's own words, then `@` and the time.

Names are for people. The solver ignores them, and nothing is read back from one.
"""

from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.lookups import by_variable

IDLE = "idle"


def action(task: Task, a: int) -> str:
    return task.actions[a].name if a < len(task.actions) else IDLE


def fact(task: Task, v: int, x: int) -> str:
    name, values = task.variables[v]
    return f"{name}={values[x]}"


def facts(task: Task) -> list[list[str]]:
    """For each value of each variable."""
    return [[fact(task, v, x) for x in task.domain(v)] for v in range(len(task.variables))]


def condition(task: Task, asked: Condition) -> str:
    """As in `a=1|2, b=3`."""
    parts = []
    for v, allowed in asked.items():
        name, values = task.variables[v]
        parts.append(f"{name}={'|'.join(values[x] for x in sorted(allowed))}")
    return ", ".join(parts) or "anything"


def part(task: Task, piece: Action) -> str:
    """What a part of an action asks for and what it sets, as in `a=1 -> a=2`."""
    changes = [fact(task, v, x) for v, x in piece.effects.items()]
    for v in by_variable(piece):
        changes.append(f"{task.variables[v].name}=?")
    return f"{condition(task, piece.pre)} -> {', '.join(changes) or 'nothing'}"
