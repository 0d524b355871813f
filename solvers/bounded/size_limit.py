"""Refuse a horizon, given to `solve` or `export`, whose model would be too large to build."""

from saitan.models.errors import InputError
from saitan.models.task import NO_HORIZON_FOR_STEPS, Task

MAX_STEP_ACTIONS = 5_000_000  # the horizon times the actions and conditional effects
STEP_OVERHEAD = 100  # a step costs as much as this many actions, even if it has none


def expect_buildable(task: Task, horizon: int) -> None:
    if task.moves_in_steps:
        raise InputError(NO_HORIZON_FOR_STEPS)
    conditional_effects = sum(len(action.conditional) for action in task.actions)
    longest = MAX_STEP_ACTIONS // (len(task.actions) + conditional_effects + STEP_OVERHEAD)
    if horizon > longest:
        raise InputError(f"--horizon: the limit for this puzzle is {longest:,}")
