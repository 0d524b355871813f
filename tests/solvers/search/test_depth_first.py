"""IDA*, alone and as a part of `astar`, against true costs."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest
from alternatives import tasks_with_alternatives
from copying import conditional_tasks, copy, exactly, line, pancakes, variables
from costly import costly_tasks, with_costs
from oracles import costs_to_the_goal, depths, reaches_the_goal
from searching import astar, built, check_engine, symmetric_tasks, with_levels
from support import make

import saitan
from saitan.models.task import Action, Task
from saitan.solvers.engine import Job
from saitan.solvers.search.astar import depth_first, engine, searches
from saitan.solvers.search.astar.depth_first import DepthFirst
from saitan.solvers.search.astar.heuristic_builder import Large, Small
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.matching import matcher

NO_MEMORY = 0.001  # MB
MOST_STEPS = 2000
PROJECTIONS = Large(12, of_pieces=False)


def searcher(task, *levels):
    heuristic = built(task, *levels)
    packing = heuristic.packing
    goals = matcher(task, packing, task.goals)
    return DepthFirst(Expander(task, packing, task.actions), goals, heuristic)


def check(task, *levels, cores=1, budget=5000):
    """It must end with the optimum, and no bound may pass that. Returns its number of steps."""
    truth = costs_to_the_goal(task)[task.start]
    search = searcher(task, *levels)
    steps = 0
    while search.lower_bound < search.best_cost:
        search.step(budget, cores)
        steps += 1
        assert search.lower_bound <= truth and steps < MOST_STEPS
    if truth == math.inf:
        assert search.best_cost == INFINITE
    else:
        assert task.cost_of(search.plan()) == search.lower_bound == truth
        assert reaches_the_goal(task, search.plan())
    return steps


def solvable(tasks):
    """Those that need a move and have a plan. On a cycle, IDA* cannot show that there is none."""
    return [
        task
        for task in tasks
        if not task.is_goal(task.start) and costs_to_the_goal(task)[task.start] < math.inf
    ]


def with_a_far_goal(task, rng):
    return replace(task, goal=exactly(rng.choice(list(depths(task))[-3:])))


def turns(rng):
    """Some powers of a few permutations, as the turns of a cube's faces are, and some pits."""
    actions = []
    for _ in range(rng.randint(2, 3)):
        cycle = rng.sample(range(5), rng.randint(2, 4))
        for power in rng.sample(range(len(cycle)), rng.randint(len(cycle) - 1, len(cycle))):
            pairs = zip(cycle, cycle[power:] + cycle[:power], strict=True)
            effects = tuple(effect for u, v in pairs for effect in copy(u, v, range(4)))
            actions.append(Action(f"a{len(actions)}", {}, {}, conditional=effects))
    rng.shuffle(actions)
    pits = [{v: frozenset([rng.randrange(4)]) for v in rng.sample(range(5), 2)} for _ in range(2)]
    task = Task(variables([4] * 5), tuple(actions), (0, 1, 2, 3, 3), {}, tuple(pits))
    return with_costs(with_a_far_goal(task, rng), rng, rng.choice([(1,), (1, 2, 5), (0, 1, 1, 3)]))


def dials(rng):
    """Each action turns one dial, so only the forbidden states make their order matter."""
    actions = [
        Action(f"{v} to {x + 1}", {v: frozenset([x])}, {v: x + 1})
        for v in range(3)
        for x in range(2)
    ]
    rng.shuffle(actions)
    pits = [
        {v: frozenset([rng.randrange(3)]) for v in rng.sample(range(3), rng.randint(2, 3))}
        for _ in range(rng.randint(2, 5))
    ]
    task = Task(variables([3] * 3), tuple(actions), (0, 0, 0), {}, tuple(pits))
    return with_a_far_goal(task, rng)


KINDS = {
    "costs": lambda: costly_tasks(51, 100, (1, 2, 3)),
    "free moves": lambda: costly_tasks(52, 100, (0, 1, 4)),
    "conditional effects": lambda: conditional_tasks(53, 100, (0, 1, 2)),
    "alternative goals": lambda: tasks_with_alternatives(54, 50),
    "moves in steps": lambda: [task for task in symmetric_tasks() if task.moves_in_steps],
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_finds_the_optimum(kind):
    tasks = solvable(KINDS[kind]())
    assert len(tasks) > 2
    for number, task in enumerate(tasks):
        check(task, *[(), (PROJECTIONS,), (Small(0, 0), Small(6, 100_000))][number % 3])


@pytest.mark.parametrize("draw", [turns, dials])
def test_move_pruning_never_loses_the_optimum(draw):
    rng = random.Random(5)
    tasks = solvable(draw(rng) for _ in range(150))
    assert sum(task.is_forbidden(task.start) for task in tasks) > 5
    for task in tasks:
        check(task)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_move_pruning_lets_the_move_out_of_a_forbidden_start_come_first(order):
    actions = tuple(Action(f"on {v}", {v: frozenset([0])}, {v: 1}) for v in order)
    check(Task(variables([2, 2]), actions, (0, 0), exactly([1, 1]), (exactly([0]),)))


def test_move_pruning_tries_independent_actions_in_one_order():
    actions = [Action(f"on {v}", {v: frozenset([0])}, {v: 1}) for v in range(12)]
    task = Task(variables([2] * 12), tuple(actions), (0,) * 12, exactly([1] * 12))
    assert check(task) < 100  # there are 12! orders


@pytest.mark.parametrize("length", [1, 2, 3, 400])
@pytest.mark.parametrize("has_an_exit", [True, False])
def test_it_ends_on_a_cycle_of_free_moves(length, has_an_exit):
    steps = [Action(f"from {x}", exactly([x]), {0: (x + 1) % length}, 0) for x in range(length)]
    exits = [Action("leave", exactly([length - 1]), {0: length}, 7)] * has_an_exit
    check(Task(variables([length + 1]), (*steps, *exits), (0,), exactly([length])))


def test_a_plan_longer_than_the_first_stack():
    check(line(1000, cost=10**8), Large(2000, of_pieces=False))


def test_many_different_costs_need_few_iterations():
    rng = random.Random(6)
    for _ in range(6):
        task = with_costs(pancakes(rng.sample(range(6), 6)), rng, range(10**6, 3 * 10**6))
        assert check(task, budget=10**6) < 40


@pytest.mark.parametrize("cores", [1, 2])
def test_an_iteration_that_is_split_into_parts(monkeypatch, cores):
    monkeypatch.setattr(depth_first, "SPLIT_SIZE", 0)
    monkeypatch.setattr(depth_first, "SPLIT_WIDTH", 3)
    rng = random.Random(cores)
    for task in solvable([*(turns(rng) for _ in range(20)), *costly_tasks(cores, 20, (0, 1, 3))]):
        check(task, cores=cores, budget=200)


def test_it_shows_that_there_is_no_plan_where_every_path_ends():
    rng = random.Random(7)
    for _ in range(10):
        task = dials(rng)
        check(replace(task, forbidden=(*task.forbidden, task.goal)))


def test_on_a_cycle_with_no_plan_its_bound_only_rises():
    task = replace(pancakes(range(4)), goal=exactly([0, 0, 1, 2]))
    search = searcher(task)
    bounds = []
    for _ in range(12):
        search.step(1000, 1)
        bounds.append(search.lower_bound)
    assert all(a <= b for a, b in pairwise(bounds)) and bounds[-1] > 3
    assert search.best_cost == INFINITE


# As a part of the engine.


def test_it_takes_over_when_there_is_no_memory():
    with with_levels(Small(0, 0), PROJECTIONS):
        for task in solvable(costly_tasks(56, 40, (0, 1, 2, 5)) + conditional_tasks(56, 40, (1,))):
            assert "IDA*" in check_engine(astar, task, memory_mb=NO_MEMORY)[-1].note


def test_it_takes_over_in_mid_search(monkeypatch):
    monkeypatch.setattr(searches, "STEP", 600)
    monkeypatch.setattr(searches, "PROCESS_BYTES", 0)
    with with_levels():
        reports = check_engine(astar, pancakes([4, 1, 6, 3, 0, 5, 2]), memory_mb=0.1, cores=2)
    assert any(report.lower_bound > 1 and "expanded" in report.doing for report in reports)
    assert "IDA*" in reports[-1].note


def test_it_gives_up_where_it_cannot_catch_up(monkeypatch):
    monkeypatch.setattr(searches, "STEP", 600)
    monkeypatch.setattr(searches, "PROCESS_BYTES", 0)
    monkeypatch.setattr(searches, "PATIENCE", 10**5)
    with with_levels(), pytest.raises(MemoryError):
        list(engine.run(Job(saitan.load("hanoi-4peg:9").task, memory_mb=0.5)))


def test_it_runs_beside_best_first_search_once_there_are_large_tables(monkeypatch):
    monkeypatch.setattr(searches, "STEP", 60)
    with with_levels(Large(40), Large(250), work=200):
        reports = check_engine(astar, make("tiles", start=[[4, 5, 0], [1, 2, 3]]).task)
    assert any("expanded" in report.doing and "IDA*" in report.doing for report in reports)


def test_a_solved_start_needs_no_memory():
    *_, verdict = astar.run(Job(pancakes(range(4)), memory_mb=NO_MEMORY))
    assert (verdict.plan, verdict.lower_bound) == ([], 0)


def test_it_says_that_it_gives_no_evidence():
    task = pancakes([2, 0, 3, 1])
    *_, verdict = reports = check_engine(astar, task, evidence=True, memory_mb=NO_MEMORY)
    assert all(report.evidence is None for report in reports)
    assert "no evidence" in " ".join(verdict.warnings)
    *_, verdict, last = check_engine(astar, task, evidence=True)
    assert last.evidence and not verdict.warnings


def test_the_user_is_told_why_there_is_no_certificate(tmp_path, stand_in):
    engine = stand_in("has_no_memory_for_best_first", under="astar")
    result = saitan.prove("hanoi:2", engines=[engine], certificate=tmp_path / "proof.zip")
    assert (result.status, result.length) == ("optimal", 3)
    assert "no evidence" in " ".join(result.notes) and not (tmp_path / "proof.zip").exists()


def test_a_certificate_gets_every_small_database_before_any_large_one():
    tiles = make("tiles", start=[[8, 6, 7], [2, 5, 4], [3, 0, 1]]).task
    with with_levels(Large(2**20), Small(400, 10**5)):
        reports = list(engine.run(Job(tiles, evidence=True)))
    assert reports[-1].evidence.keys["tables"]


def test_cheap_cycles_beside_a_dear_move_do_not_stall_it():
    stack = pancakes([2, 0, 3, 1])
    actions = (*stack.actions[:-1], stack.actions[-1]._replace(cost=10**8))
    with with_levels():
        reports = check_engine(astar, replace(stack, actions=actions), memory_mb=NO_MEMORY)
    assert reports[-1].lower_bound > 10**8
