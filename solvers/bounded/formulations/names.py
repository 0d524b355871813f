"""Names for a model's variables, such as `A>C@3` for an action at step 3.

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
    """`facts(task)[v][x]` is the name of a fact."""
    return [[fact(task, v, x) for x in task.domain(v)] for v in range(len(task.variables))]


def condition(task: Task, asked: Condition) -> str:
    """As in `a=1|2, b=3`."""
    parts = []
    for v, allowed in asked.items():
        name, values = task.variables[v]
        parts.append(f"{name}={'|'.join(values[x] for x in sorted(allowed))}")
    return ", ".join(parts) or "anything"


def part(task: Task, piece: Action) -> str:
    """For `split`: the precondition and effects of a part of an action, as in `a=1 -> a=2`."""
    changes = [fact(task, v, x) for v, x in piece.effects.items()]
    for v in by_variable(piece):
        changes.append(f"{task.variables[v].name}=?")
    return f"{condition(task, piece.pre)} -> {', '.join(changes) or 'nothing'}"
