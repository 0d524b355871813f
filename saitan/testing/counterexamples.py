"""Shrink a Task on which a test fails, and write the Task as text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from saitan.models.errors import InputError
from saitan.models.task import Action, Condition, Task, any_of


def shrunk(task: Task, fails: Callable[[Task], bool]) -> Task:
    """Delete actions, conditions and effects one at a time, for as long as the test still fails."""
    skipped = 0  # this many candidates have just passed, so they are retried last
    while True:
        candidates = list(_with_one_deletion(task))
        order = [*range(skipped, len(candidates)), *range(min(skipped, len(candidates)))]
        failing = next((i for i in order if fails(candidates[i])), None)
        if failing is None:
            return task
        task, skipped = candidates[failing], failing


def _with_one_deletion(task: Task) -> Iterator[Task]:
    for a in range(len(task.actions)):
        yield replace(task, actions=task.actions[:a] + task.actions[a + 1 :])
    for i in range(len(task.forbidden)):
        yield replace(task, forbidden=task.forbidden[:i] + task.forbidden[i + 1 :])
    for i, goal in enumerate(task.goals):
        before, after = task.goals[:i], task.goals[i + 1 :]
        if before or after:
            yield replace(task, goal=any_of(before + after))
        for v in goal:
            yield replace(task, goal=any_of([*before, _without(goal, v), *after]))
    for a, action in enumerate(task.actions):
        for simpler in _simpler_actions(action):
            with suppress(InputError):  # with a weaker condition, two effects may clash
                yield replace(task, actions=(*task.actions[:a], simpler, *task.actions[a + 1 :]))


def _simpler_actions(action: Action) -> Iterator[Action]:
    for v in action.pre:
        yield action._replace(pre=_without(action.pre, v))
    for i, effect in enumerate(action.conditional):
        before, after = action.conditional[:i], action.conditional[i + 1 :]
        yield action._replace(conditional=before + after)
        for v in effect.when:
            freer = effect._replace(when=_without(effect.when, v))
            yield action._replace(conditional=(*before, freer, *after))


def _without(condition: Condition, v: int) -> Condition:
    return {w: allowed for w, allowed in condition.items() if w != v}


def task_text(task: Task) -> str:
    start = ", ".join(f"v{v} = {x}" for v, x in enumerate(task.start))
    goal = "; or ".join(map(_condition_text, task.goals))
    lines = [f"start: {start}", f"goal: {goal}"]
    for condition in task.forbidden:
        lines.append(f"forbidden: {_condition_text(condition)}")
    for action in task.actions:
        effects = ", ".join(f"v{v} = {x}" for v, x in action.effects.items())
        line = f"{action.name}: when {_condition_text(action.pre)}, set {effects or 'nothing'}"
        if task.has_costs:
            line += f", at cost {action.cost}"
        lines.append(line)
        for when, v, x in action.conditional:
            lines.append(f"  and if {_condition_text(when)}, set v{v} = {x}")
    return "\n".join(f"  {line}" for line in lines)


def _condition_text(condition: Condition) -> str:
    parts = [f"v{v} in {sorted(allowed)}" for v, allowed in condition.items()]
    return ", ".join(parts) or "anything"


def plan_text(task: Task, plan: Sequence[int]) -> str:
    names = ", ".join(task.actions[a].name for a in plan)
    return f"[{names}]"
