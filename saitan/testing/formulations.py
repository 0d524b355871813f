"""The test of a formulation and its rules: with pruning off, and with pruning on."""

import math
import random
from collections.abc import Callable, Iterable
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import Any

from saitan.api.prove import prove
from saitan.models.argument_types import expect_types
from saitan.models.catalog import load
from saitan.models.errors import InputError, at
from saitan.models.puzzle import Puzzle
from saitan.models.task import Task
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit
from saitan.proving.arguments import model_spec, one_or_many
from saitan.proving.lineup import GUIDED_SEARCH, SEARCH, SOLVER, refusal
from saitan.proving.result import DECIDED
from saitan.solvers.bounded.component import Claim, only_for
from saitan.solvers.bounded.formulations import DEFAULT, ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.rule import Rule
from saitan.solvers.settings import Settings
from saitan.testing.counterexamples import shrunk, task_text
from saitan.testing.deep_tasks import deep_task, deep_task_with_conditional_effects
from saitan.testing.pruned import fault_near, pruned_fault
from saitan.testing.random_tasks import (
    random_task,
    random_task_with_conditional_effects,
    random_task_with_costs,
    with_alternative_goals,
    with_random_costs,
)
from saitan.testing.search import MAX_STATES, Optimum, TooManyStatesError
from saitan.testing.solver import DEADLINE
from saitan.testing.unpruned import unpruned_fault

SEARCH_SECONDS = 60
LEAST_DEEP = 3
Check = Callable[[], None]
Sampler = Callable[[random.Random], Task]


def check_formulation(
    formulation: str | type[Formulation] | type[Rule] = DEFAULT,
    *,
    rules: Iterable[str | type[Rule]] | None = None,
    puzzles: Iterable[Puzzle[Any] | str | Path] | None = None,
    tasks: int = 150,
    seed: int = 0,
    time_limit: float | None = 600,
    progress: Progress = silent,
) -> None:
    """Test a formulation and its rules, and raise AssertionError with a small case if they fail.

    With pruning off, the model's plans must be exactly the paths to the goal. With pruning on, the
    model must agree with search about each horizon near the optimum.

    Args:
        formulation: as for `prove`. A Rule in its place is tried with the default formulation.
        rules: more pruning rules, as for `prove`.
        puzzles: test on just these, and not on random Tasks.
        tasks: how many tiny random Tasks to draw. There are also some with long plans, and some
            with costs, conditional effects or alternative goals if the classes claim those.
        seed: for the random Tasks and plans.
        time_limit: in seconds. A test that has not ended by then raises InputError.
        progress: called with "testing" and a line of text, before each Task or puzzle.
    """
    supervisor = Supervisor(Limits(time_limit, math.inf), progress)
    expect_types(tasks=tasks)
    if tasks < 1:
        raise InputError("there must be at least one Task to try")
    if isinstance(formulation, type) and issubclass(formulation, Rule):
        spec = model_spec(DEFAULT, [formulation, *one_or_many(rules)])
    else:
        spec = model_spec(formulation, rules)
    if puzzles is None:
        what, checks = "random Task", _checks_on_random_tasks(spec, tasks, seed)
    else:
        what, checks = "puzzle", _checks_on_puzzles(spec, puzzles, seed)
    doing = ""

    def run_checks() -> None:
        nonlocal doing
        DEADLINE.set(supervisor.limits.deadline)
        for number, check in enumerate(checks, 1):
            doing = f"{what} {number} of {len(checks)}"
            progress("testing", doing)
            check()

    try:
        supervisor.do_here("testing", partial(copy_context().run, run_checks))
    except LimitReachedError:
        raise InputError(
            f"the test reached its time limit of {time_limit:g} s at {doing}, so it has not "
            "passed; give a longer time_limit, fewer tasks or smaller puzzles"
        ) from None


def _checks_on_puzzles(
    spec: ModelSpec, puzzles: Iterable[Puzzle[Any] | str | Path], seed: int
) -> list[Check]:
    loaded = [each if isinstance(each, Puzzle) else load(each) for each in one_or_many(puzzles)]
    if not loaded:
        raise InputError("there must be at least one puzzle to try")
    return [partial(_check_on_a_puzzle, spec, puzzle, seed) for puzzle in loaded]


def _checks_on_random_tasks(spec: ModelSpec, count: int, seed: int) -> list[Check]:
    for label, user in spec.users_classes.items():
        if only_for(user.code):
            raise InputError(f"{label} is for one family, so name some with puzzles=[...]")
    rng = random.Random(seed)

    def check(draw: Sampler) -> None:
        task = draw(rng)
        _expect_no_fault(partial(unpruned_fault, spec, seed=seed), task)
        _expect_no_fault(partial(pruned_fault, spec), task)

    return [partial(check, draw) for draw in _samplers(spec, count)]


def _expect_no_fault(fault: Callable[[Task], str | None], task: Task) -> None:
    if fault(task) is not None:
        smallest = shrunk(task, lambda smaller: fault(smaller) is not None)
        raise AssertionError(f"{fault(smallest)}\n{task_text(smallest)}")


def _samplers(spec: ModelSpec, count: int) -> list[Sampler]:
    """A sampler for each Task. Tiny Tasks come first, since their failures are easier to read."""
    costs = spec.lacking(Claim.COSTS) is None
    conditional = spec.lacking(Claim.CONDITIONAL_EFFECTS) is None
    tiny: list[Sampler] = [random_task] * count
    deep: list[Sampler] = [deep_task] * max(LEAST_DEEP, count // 15)
    few = math.ceil(count / 75)
    if costs:
        tiny += [random_task_with_costs] * math.ceil(count / 2)
        deep += [partial(with_random_costs, deep_task)] * few
    if conditional:
        tiny += [random_task_with_conditional_effects] * math.ceil(count / 4)
        deep += [deep_task_with_conditional_effects] * few
    if costs and conditional:
        with_both = partial(with_random_costs, random_task_with_conditional_effects)
        tiny += [with_both] * math.ceil(count / 10)
        deep += [partial(with_random_costs, deep_task_with_conditional_effects)]
    if spec.lacking(Claim.ALTERNATIVE_GOALS) is None:
        tiny += [partial(with_alternative_goals, draw) for draw in tiny[::5]]
        deep += [partial(with_alternative_goals, deep_task)] * few
    return tiny + deep


def _check_on_a_puzzle(spec: ModelSpec, puzzle: Puzzle[Any], seed: int) -> None:
    """Test on the puzzle's reduced Task, which is the one that an engine gets."""
    with at(puzzle.name):
        why_not = refusal(SOLVER, puzzle, Settings(model_spec=spec))
        if why_not is not None:
            raise InputError(why_not)
    task = audit.checked_reduction(puzzle).task
    spec = spec.for_puzzle(puzzle)
    with at(puzzle.name):
        try:
            fault = unpruned_fault(spec, task, seed) or pruned_fault(spec, task)
        except TooManyStatesError:
            fault = fault_near(spec, task, _optimum_by_search(puzzle))
    if fault is not None:
        raise AssertionError(f"{puzzle.name}: {fault}")


def _optimum_by_search(puzzle: Puzzle[Any]) -> Optimum | None:
    """The optimum of a puzzle that is too large to list, from the search engines."""
    if not puzzle.has_costs:  # with costs, an Optimum needs the longest of the cheapest plans
        engines = [SEARCH, GUIDED_SEARCH]
        result = prove(puzzle, engines=engines, time_limit=SEARCH_SECONDS, cross_check_time=0)
        if result.status in DECIDED:
            return None if result.length is None else Optimum(result.length, result.length)
    raise InputError(f"it has more than {MAX_STATES:,} states; test on a smaller puzzle")
