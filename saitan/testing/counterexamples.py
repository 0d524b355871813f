"""Make a failing Task as small as it can be, and write it out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from saitan.models.task import Condition, Task


def shrunk(task: Task, fails: Callable[[Task], bool]) -> Task:
    """A part of the Task that still fails, and that would pass with any one thing less."""
    while True:
        smaller = next(filter(fails, _with_one_thing_less(task)), None)
        if smaller is None:
            return task
        task = smaller


def _with_one_thing_less(task: Task) -> Iterator[Task]:
    for a in range(len(task.actions)):
        yield replace(task, actions=task.actions[:a] + task.actions[a + 1 :])
    for i in range(len(task.forbidden)):
        yield replace(task, forbidden=task.forbidden[:i] + task.forbidden[i + 1 :])
    for v in task.goal:
        yield replace(task, goal=_without(task.goal, v))
    for a, action in enumerate(task.actions):
        for v in action.pre:
            freer = action._replace(pre=_without(action.pre, v))
            yield replace(task, actions=(*task.actions[:a], freer, *task.actions[a + 1 :]))


def _without(condition: Condition, v: int) -> Condition:
    return {w: allowed for w, allowed in condition.items() if w != v}


def task_text(task: Task) -> str:
    start = ", ".join(f"v{v} = {x}" for v, x in enumerate(task.start))
    lines = [f"start: {start}", f"goal: {_condition_text(task.goal)}"]
    for condition in task.forbidden:
        lines.append(f"forbidden: {_condition_text(condition)}")
    for action in task.actions:
        effects = ", ".join(f"v{v} = {x}" for v, x in action.effects.items())
        line = f"{action.name}: when {_condition_text(action.pre)}, set {effects}"
        if task.has_costs:
            line += f", at cost {action.cost}"
        lines.append(line)
    return "\n".join(f"  {line}" for line in lines)


def _condition_text(condition: Condition) -> str:
    parts = [f"v{v} in {sorted(allowed)}" for v, allowed in condition.items()]
    return ", ".join(parts) or "anything"


def plan_text(task: Task, plan: Sequence[int]) -> str:
    names = ", ".join(task.actions[a].name for a in plan)
    return f"[{names}]"
