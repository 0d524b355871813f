"""Tests for your own formulation or puzzle. A failure is an AssertionError with a small case."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ortools.sat.python import cp_model

from saitan.api.prove import PuzzleLike, as_puzzle
from saitan.models.errors import InputError, InternalError
from saitan.models.task import Action, Condition, State, Task, Variable
from saitan.running import audit
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.parameters import parameters
from saitan.solvers.bounded.formulations import Recipe, resolve
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs

__all__ = ["check_formulation", "check_puzzle"]

COUNTED_HORIZONS = 4
MAX_SOLUTIONS = 3000
Plan = tuple[int, ...]


def check_formulation(
    formulation: str | type[Formulation], *, tasks: int = 150, seed: int = 0
) -> None:
    """Try a formulation, with any `+rule`s after its name, on seeded random Tasks.

    With pruning off its plans must be exactly the paths to the goal, at each small horizon.
    With pruning on it must agree with breadth-first search about each horizon near the optimum.
    """
    if tasks < 1:
        raise InputError("there must be at least one Task to try")
    recipe, rng = resolve(formulation), random.Random(seed)
    for _ in range(tasks):
        if _fault(recipe, task := random_task(rng)):
            while smaller := next((t for t in _smaller(task) if _fault(recipe, t)), None):
                task = smaller
            raise AssertionError(f"{_fault(recipe, task)}\n{_describe(task)}")


def check_puzzle(puzzle: PuzzleLike, *, positions: int = 1000, seed: int = 0) -> None:
    """Compare a puzzle's Task with its plain rules: nearest the start, then on random walks."""
    puzzle, rng = as_puzzle(puzzle), random.Random(seed)
    if not puzzle.has_plain_rules:
        raise InputError(f"{puzzle.name} has no plain rules to compare its Task with")
    try:
        audit.survey(puzzle, positions)
        position = puzzle.start
        for _ in range(positions):
            onward = [after for _, after in puzzle.moves(position)]
            position = rng.choice(onward) if onward and rng.random() > 0.01 else puzzle.start
            audit.compare_moves(puzzle, position)
        audit.checked_reduction(puzzle)
    except InternalError as error:
        raise AssertionError(str(error)) from None


def random_task(rng: random.Random) -> Task:
    """A tiny Task. Most have a distant goal, since that is where pruning goes wrong."""
    sizes = [rng.randint(2, 3) for _ in range(rng.randint(1, 4))]
    everyone = range(len(sizes))

    def some(most: int, least: int = 0) -> list[int]:
        return rng.sample(everyone, rng.randint(least, min(most, len(sizes))))

    def values(v: int) -> frozenset[int]:
        return frozenset(rng.sample(range(sizes[v]), rng.choice([1, 1, 2])))

    def action(name: str) -> Action:
        effects = {v: rng.randrange(sizes[v]) for v in some(rng.choice([1, 1, 2]), 1)}
        read = [v for v in effects if rng.random() < 0.7] + some(1)
        return Action(name, {v: values(v) for v in read}, effects)

    variables = tuple(Variable(f"v{v}", tuple(map(str, range(n)))) for v, n in enumerate(sizes))
    start = tuple(map(rng.randrange, sizes))
    forbidden = [
        {v: values(v) for v in some(3, min(2, len(sizes)))} for _ in range(rng.randint(0, 2))
    ]
    if rng.random() < 0.2:
        forbidden.append({v: frozenset([start[v]]) for v in some(2, 1)})
    candidates = (
        Task(
            variables,
            tuple(action(f"a{a}") for a in range(rng.randint(1, 7))),
            start,
            {},
            tuple(forbidden),
        )
        for _ in range(rng.choice([1, 8, 8]))
    )
    task = max(candidates, key=lambda task: len(_reachable(task)))
    if rng.random() < 0.25:
        return replace(task, goal={v: values(v) for v in some(4)})
    far = _reachable(task)[-1]
    goal = {
        v: frozenset([x]) | values(v) if rng.random() < 0.1 else frozenset([x])
        for v, x in enumerate(far)
    }
    return replace(task, goal={v: allowed for v, allowed in goal.items() if rng.random() < 0.85})


def _reachable(task: Task) -> list[State]:
    queue = [task.start]
    for state in queue:
        queue += sorted({after for _, after in task.successors(state)}.difference(queue))
    return queue


def _paths(task: Task, state: State, horizon: int) -> Iterator[Plan]:
    if task.is_goal(state):
        yield ()
    for a, after in task.successors(state) if horizon else ():
        yield from ((a, *rest) for rest in _paths(task, after, horizon - 1))


def _fault(recipe: Recipe, task: Task) -> str | None:
    def named(plan: Plan) -> str:
        return f"[{', '.join(task.actions[a].name for a in plan)}]"

    for horizon in range(COUNTED_HORIZONS):
        paths = set(_paths(task, task.start, horizon))
        plans = _plans(recipe, task, horizon, paths)
        counts = f"Unpruned, horizon {horizon} has {len(plans)} plans for {len(paths)} paths"
        if extra := plans - paths:
            return f"{counts}: {named(min(extra))} is accepted, and is not a plan."
        if missing := paths - plans:
            return f"{counts}: the plan {named(min(missing))} is refused."
    *_, last = bfs.run(Job(task))
    optimum, encoder = None if last.plan is None else len(last.plan), solving.Encoder(task, recipe)
    for horizon in (1, 6) if optimum is None else range(max(optimum - 1, 0), optimum + 3):
        formulation = encoder.encode(horizon)
        solver = _solver()
        if solver.solve(formulation.model) == cp_model.INFEASIBLE:
            if optimum is not None and horizon >= optimum:
                return f"Horizon {horizon} is refuted, but search finds a plan of {optimum} moves."
            continue
        plan = tuple(solving.read_plan(formulation, list(solver.response_proto.solution)))
        state: State | None = task.start
        for a in plan:
            state = state and task.apply(task.actions[a], state)
        if not state or not task.is_goal(state):
            return f"At horizon {horizon}, {named(plan)} is accepted, and is not a plan."
    return None


def _solver() -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.copy_from(parameters({}))
    return solver


def _plans(recipe: Recipe, task: Task, horizon: int, expected: set[Plan]) -> set[Plan]:
    """The plans of the unpruned model. Its solutions may be more, if it has helper variables."""

    def unpruned() -> Formulation:
        made = recipe.build()(cp_model.CpModel(), task, horizon)
        made.encode()
        return made

    formulation, found, counter = unpruned(), set[Plan](), count(1)

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found.add(tuple(solving.read_plan(formulation, list(self.response_proto.solution))))
            if next(counter) >= MAX_SOLUTIONS:
                self.stop_search()

    solver = _solver()
    solver.parameters.enumerate_all_solutions = True
    if solver.solve(formulation.model, Collector()) == cp_model.MODEL_INVALID:
        raise AssertionError(f"CP-SAT refuses the model: {formulation.model.validate()}")
    for plan in sorted(expected - found) if next(counter) > MAX_SOLUTIONS else ():
        fixed = unpruned()
        steps = enumerate(plan + (fixed.idle,) * (horizon - len(plan)))
        fixed.model.add_bool_and([fixed.takes(t, a) for t, a in steps])
        if _solver().solve(fixed.model) == cp_model.OPTIMAL:
            found.add(plan)
    return found


def _smaller(task: Task) -> Iterator[Task]:
    def without(condition: Condition, v: int) -> Condition:
        return {w: allowed for w, allowed in condition.items() if w != v}

    for a in range(len(task.actions)):
        yield replace(task, actions=task.actions[:a] + task.actions[a + 1 :])
    for i in range(len(task.forbidden)):
        yield replace(task, forbidden=task.forbidden[:i] + task.forbidden[i + 1 :])
    for v in task.goal:
        yield replace(task, goal=without(task.goal, v))
    for a, action in enumerate(task.actions):
        for v in action.pre:
            freer = action._replace(pre=without(action.pre, v))
            yield replace(task, actions=(*task.actions[:a], freer, *task.actions[a + 1 :]))


def _describe(task: Task) -> str:
    def text(condition: Condition) -> str:
        return ", ".join(f"v{v} in {sorted(xs)}" for v, xs in condition.items()) or "anything"

    lines = ["start: " + ", ".join(f"v{v} = {x}" for v, x in enumerate(task.start))]
    lines += [f"goal: {text(task.goal)}", *(f"forbidden: {text(c)}" for c in task.forbidden)]
    for name, pre, effects in task.actions:
        lines.append(
            f"{name}: when {text(pre)}, set " + ", ".join(f"v{v} = {x}" for v, x in effects.items())
        )
    return "\n".join("  " + line for line in lines)
