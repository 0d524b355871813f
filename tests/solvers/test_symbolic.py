"""The engine `symbolic` against a plain search, and at the edges of what a Task can say."""

import itertools
import math
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from copying import conditional_tasks, lights_out, pancakes, shuffles
from costly import with_costs
from hypothesis import given
from oracles import brute_force, costs_to_the_goal, depths, reaches_the_goal
from support import small_puzzles

import saitan
from saitan.models.replay import task_audit
from saitan.models.task import MAX_COST, Action, Task, Variable, holds
from saitan.proving import audit
from saitan.solvers.engine import Job
from saitan.solvers.symbolic import effects, mutexes, search, space, transitions
from saitan.solvers.symbolic.order import variable_order
from saitan.testing.random_tasks import random_task, random_task_with_conditional_effects

DRAWS_WITH_EFFECTS = [random_task_with_conditional_effects, shuffles]


def variables(*sizes):
    return tuple(Variable(f"v{v}", tuple(map(str, range(size)))) for v, size in enumerate(sizes))


def among(*values):
    return frozenset(values)


def as_on_a_large_task(monkeypatch):
    """Many relations, many filters, and garbage to collect."""
    monkeypatch.setattr(effects, "MAX_FACTOR_NODES", 4)
    monkeypatch.setattr(transitions, "MAX_RELATION_NODES", 12)
    monkeypatch.setattr(search, "MAX_FILTER_NODES", 3)
    monkeypatch.setattr(space, "FIRST_COLLECTION", 1)


def replayed_length(puzzle):
    reduction = audit.checked_reduction(puzzle)
    *_, last = search.run(Job(reduction.task))
    if last.unsolvable:
        return None
    task_audit.replay(puzzle, audit.follow(puzzle, reduction, last.plan))
    assert len(last.plan) == last.lower_bound
    return last.lower_bound


def checked_length(task):
    """The engine's answer, once every Report has been compared with a plain search."""
    reachable = depths(task)
    truth = min((d for state, d in reachable.items() if task.is_goal(state)), default=None)
    *earlier, last = search.run(Job(task))
    bounds = [report.lower_bound for report in earlier]
    assert bounds == sorted(bounds)
    assert not any(report.unsolvable or report.plan is not None for report in earlier)
    assert last.unsolvable == (truth is None)
    if truth is None:
        if "from the start" in last.note:
            assert last.note.startswith(f"all {len(reachable):,} states")
        return None
    assert set(bounds) == set(range(1, truth + 1))
    assert reaches_the_goal(task, last.plan)
    assert len(last.plan) == last.lower_bound == truth
    return truth


def odd_task(rng):
    """A Task with what `random_task` seldom draws: wide and one-valued variables, empty sets."""
    sizes = [rng.choice([1, 2, 3, 5, 6]) for _ in range(rng.randint(0, 4))]

    def some(most):
        return rng.sample(range(len(sizes)), rng.randint(0, min(most, len(sizes))))

    def values(v):
        count = 0 if rng.random() < 0.04 else rng.randint(1, (sizes[v] + 1) // 2)
        return frozenset(rng.sample(range(sizes[v]), count))

    def condition(most):
        return {v: values(v) for v in some(most)}

    actions = []
    for a in range(rng.randint(0, 30)):
        effects = {v: rng.randrange(sizes[v]) for v in some(2)}
        actions.append(Action(f"a{a}", condition(3), effects))
    start = tuple(map(rng.randrange, sizes))
    forbidden = tuple(condition(4) for _ in range(rng.choice([0, 0, 1, 2])))
    task = Task(variables(*sizes), tuple(actions), start, condition(4), forbidden)
    return task if rng.random() < 0.5 else with_a_far_goal(task)


def with_a_far_goal(task):
    *_, farthest = depths(task)
    return replace(task, goal={v: among(x) for v, x in enumerate(farthest)})


@pytest.mark.parametrize("draw", [random_task, odd_task, *DRAWS_WITH_EFFECTS])
@pytest.mark.parametrize("split", [False, True])
def test_it_agrees_with_plain_search_on_random_tasks(draw, split, monkeypatch):
    if split:
        as_on_a_large_task(monkeypatch)
    rng = random.Random(int(split))
    lengths = {checked_length(draw(rng)) for _ in range(200)}
    assert lengths >= {None, 0, 1, 2, 3}


@given(small_puzzles())
def test_it_agrees_with_the_plain_rules_on_random_puzzles(puzzle):
    assert replayed_length(puzzle) == brute_force(puzzle)


UP = tuple(Action(f"to {x + 1}", {0: among(x)}, {0: x + 1}) for x in range(4))
COUNTER = Task(variables(5), UP, (0,), {0: among(4)})


@pytest.mark.parametrize(
    ("task", "length"),
    [
        (Task((), (), (), {}), 0),
        (Task(variables(1), (Action("stay", {}, {0: 0}),), (0,), {0: among()}), None),
        (COUNTER, 4),
        (replace(COUNTER, actions=()), None),
        (replace(COUNTER, goal={0: among()}), None),
        (replace(COUNTER, goal={0: among(2, 4)}), 2),
        (replace(COUNTER, forbidden=({0: among(0)},)), 4),
        (replace(COUNTER, forbidden=({0: among(0)},), goal={0: among(0)}), 0),
        (replace(COUNTER, forbidden=({0: among(2)},)), None),
        (replace(COUNTER, forbidden=({0: among(4)},)), None),
        (replace(COUNTER, forbidden=({0: among()},)), 4),
        (replace(COUNTER, forbidden=({},)), None),
        (replace(COUNTER, actions=(*UP, Action("jump", {}, {0: 3}))), 2),
        (replace(COUNTER, actions=(*UP, Action("never", {0: among()}, {0: 4}))), 4),
        (replace(COUNTER, actions=(Action("nothing", {}, {}), *UP)), 4),
    ],
)
def test_the_edges_of_a_task(task, length):
    assert checked_length(task) == length


def checked_cost(task):
    """The engine's cost, once every Report has been compared with the true one."""
    truth = costs_to_the_goal(task)[task.start]
    *earlier, last = search.run(Job(task))
    bounds = [report.lower_bound for report in earlier]
    assert bounds == sorted(bounds)
    assert all(bound <= truth for bound in bounds)
    assert not any(report.unsolvable or report.plan is not None for report in earlier)
    assert last.unsolvable == (truth == math.inf)
    if not last.unsolvable:
        assert reaches_the_goal(task, last.plan)
        assert task.cost_of(last.plan) == last.lower_bound == truth
    return truth


def roads(size, *edges, forbidden=()):
    """A Task that goes from place 0 to the last place, along edges (from, to, cost)."""
    actions = [Action(f"{n}", {0: among(u)}, {0: v}, cost) for n, (u, v, cost) in enumerate(edges)]
    closed = tuple({0: among(place)} for place in forbidden)
    return Task(variables(size), tuple(actions), (0,), {0: among(size - 1)}, closed)


def road_task(rng):
    """A Task with longer plans than the others, and often a forbidden start."""
    size = rng.randint(3, 14)
    edges = []
    for _ in range(3 * size):
        u = rng.randrange(size)
        v = u + rng.choice([-2, -1, -1, 1, 1, 1, 2, 3])
        if 0 <= v < size:
            edges.append((u, v, 1))
    return roads(size, *edges, forbidden=rng.choice([[], [0], [0, rng.randrange(size)]]))


def far_task(rng):
    return with_a_far_goal(rng.choice([random_task, odd_task])(rng))


def has_a_free_cycle(task):
    """Whether free moves lead from a reachable state to another and back."""
    free = replace(task, actions=tuple(action for action in task.actions if action.cost == 0))
    onward = {state: depths(replace(free, start=state)) for state in depths(task)}
    return any(u != v and u in onward[v] for u in onward for v in onward[u])


def no_shortest_plan_is_cheapest(task):
    """Whether each of the plans with the fewest moves costs more than some longer one."""
    costs = {task.start: 0}
    for _ in depths(task):
        arrived = [cost for state, cost in costs.items() if task.is_goal(state)]
        if arrived:
            return min(arrived) > costs_to_the_goal(task)[task.start]
        onward = {}
        for state, cost in costs.items():
            for a, after in task.successors(state):
                onward[after] = min(onward.get(after, math.inf), cost + task.actions[a].cost)
        costs = onward
    return False


def grow_at_random(monkeypatch, rng):
    """The bounds must hold whichever side grows, so give the sides false sizes."""
    grow = search.Side.grow

    def misleading(side):
        led_to = grow(side)
        side.nodes = rng.randrange(12)
        return led_to

    monkeypatch.setattr(search.Side, "grow", misleading)


@pytest.mark.parametrize("draw", [far_task, road_task])
@pytest.mark.parametrize("shaken", [False, True])
def test_it_agrees_with_the_true_costs_on_random_tasks(draw, shaken, monkeypatch):
    rng = random.Random(int(shaken))
    if shaken:
        as_on_a_large_task(monkeypatch)
        grow_at_random(monkeypatch, rng)
    drawn = Counter()
    for _ in range(400):
        prices = rng.choice([None, (0, 0, 1, 3, 20)])  # uneven prices make detours pay
        task = with_costs(draw(rng), rng, prices)
        if checked_cost(task) < math.inf and not task.is_goal(task.start):
            if has_a_free_cycle(task):
                drawn["free cycle"] += 1
            if no_shortest_plan_is_cheapest(task):
                drawn["longer but cheaper"] += 1
    assert drawn["free cycle"] >= 5
    assert drawn["longer but cheaper"] >= 3


def test_it_agrees_with_the_true_costs_where_the_goal_is_partial_or_lost():
    rng = random.Random(3)
    draws = [random_task, odd_task] * 150
    costs = {checked_cost(with_costs(draw(rng), rng)) for draw in draws}
    assert costs >= {0, 1, 2, 3, math.inf}


@pytest.mark.parametrize("prices", [(0,), (7,), (0, MAX_COST), range(1000)])
def test_it_agrees_with_the_true_costs_at_unusual_prices(prices, monkeypatch):
    rng = random.Random(2)
    grow_at_random(monkeypatch, rng)
    costs = [checked_cost(with_costs(road_task(rng), rng, prices)) for _ in range(80)]
    assert 30 < costs.count(math.inf) < 120


@pytest.mark.parametrize(
    ("task", "cost"),
    [
        # The first meeting is not the best.
        (roads(4, (0, 3, 10), (0, 1, 3), (1, 2, 3), (2, 3, 3)), 9),
        # Both sides come to place 1, but the best plan crosses between them by one move.
        (roads(5, (0, 1, 6), (1, 4, 6), (0, 2, 1), (2, 3, 9), (3, 4, 1)), 11),
        # The same, by a move from a forbidden start.
        (roads(4, (0, 1, 6), (1, 3, 6), (0, 2, 10), (2, 3, 1), forbidden=[0]), 11),
        (roads(3, (0, 1, 0), (1, 0, 0), (0, 2, 5), forbidden=[0]), 5),
        (roads(4, (0, 1, 0), (1, 3, 0), (0, 2, 4), (2, 3, 4), forbidden=[1]), 8),
        (roads(2, (0, 1, 5), (0, 1, 2), (0, 1, 3)), 2),
        (roads(4, (0, 1, 0), (1, 2, 0), (2, 0, 0), (2, 2, 0), (2, 3, 0)), 0),
        (roads(4, (0, 1, 0), (1, 2, 0), (2, 0, 0), (3, 2, 0)), math.inf),
    ],
)
def test_the_edges_of_costs(task, cost):
    assert checked_cost(task) == cost


def test_a_cost_that_no_state_has_gets_no_layer():
    task = roads(5, (0, 1, MAX_COST), (1, 2, 1), (2, 3, MAX_COST), (3, 4, MAX_COST - 7))
    reports = list(itertools.islice(search.run(Job(task)), 10))
    assert reports[-1].lower_bound == 3 * MAX_COST - 6
    assert len(reports[-1].plan) == 4


def test_progress_speaks_of_depth_or_of_cost():
    _, progress, *_, last = search.run(Job(COUNTER))
    assert progress.doing.startswith("depth 1 + 0, ")
    assert last.note.startswith("all states to depth ")
    _, progress, *_, last = search.run(Job(roads(4, (0, 1, 2), (1, 2, 3), (2, 3, 3))))
    assert progress.doing.startswith("cost 2 + 0, ")
    assert last.note.startswith("all states below cost ")


TOO_WIDE_FOR_MUTEXES = mutexes.MAX_FACTS + 1


def test_a_code_that_stands_for_no_value_is_not_a_state():
    goal = {1: among(1), 2: among(0)}
    wander = [Action(f"set {x}", {}, {0: x}) for x in range(5)]
    task = Task(variables(5, 2, TOO_WIDE_FOR_MUTEXES), tuple(wander), (0, 0, 0), goal)
    *_, last = search.run(Job(task))
    assert last.note == "all 5 states that could reach the goal were tried"


def test_a_vast_count_is_left_out_of_the_note():
    sizes = [*[2] * 79, TOO_WIDE_FOR_MUTEXES]
    task = Task(variables(*sizes), (Action("set", {}, {1: 1}),), (0,) * 80, {0: among(1)})
    *_, last = search.run(Job(task))
    assert last.note == "all states that could reach the goal were tried"


@pytest.mark.parametrize("draw", [random_task, odd_task, *DRAWS_WITH_EFFECTS])
def test_no_reachable_state_has_a_mutex(draw):
    rng = random.Random(5)
    found = 0
    for _ in range(400):
        task = draw(rng)
        reachable = depths(task)
        for v, x, condition in mutexes.implications(task):
            found += 1
            assert all(holds(condition, state) for state in reachable if state[v] == x)
    assert found > 100


def test_the_mutexes_know_that_a_token_is_in_one_place(monkeypatch):
    steps = [Action(f"{v}", {v: among(1)}, {v: 0, v + 1: 1}) for v in (1, 0)]
    task = Task(variables(2, 2, 2), tuple(steps), (1, 0, 0), {2: among(1)})
    assert (0, 1, {1: among(0), 2: among(0)}) in mutexes.implications(task)
    monkeypatch.setattr(mutexes, "MAX_WORK", 7)  # one round, which has not yet moved it to the end
    assert list(mutexes.implications(task)) == []
    assert checked_length(task) == 2


def test_the_mutexes_know_that_copies_make_no_second_pancake():
    others = among(0, 1, 3)
    assert (0, 2, {1: others, 2: others, 3: others}) in mutexes.implications(pancakes(range(4)))


@pytest.mark.parametrize("split", [False, True])
def test_it_agrees_with_the_true_costs_of_conditional_effects(split, monkeypatch):
    if split:
        as_on_a_large_task(monkeypatch)
    grow_at_random(monkeypatch, random.Random(int(split)))
    costs = {checked_cost(task) for task in conditional_tasks(int(split), 300)}
    assert costs >= {0, 1, 2, 3, math.inf}


def test_a_long_flip_needs_few_nodes():
    stack = [*reversed(range(9)), *range(9, 14)][::-1]
    *_, last = search.run(Job(pancakes(stack), memory_mb=32))
    assert len(last.plan) == 2


def test_lights_out():
    assert checked_length(lights_out(3)) == 5


def test_the_order_lays_a_shuffled_chain_out_straight():
    chain = [3, 0, 5, 1, 4, 2]
    steps = [Action(f"{v}", {v: among(1)}, {w: 1}) for v, w in itertools.pairwise(chain)]
    task = Task(variables(*[2] * 6), tuple(steps), (0,) * 6, {})
    assert variable_order(task) in (chain, chain[::-1])


@pytest.mark.parametrize(
    ("name", "length"), [("hanoi:9", 511), ("hanoi-4peg:8", 33), ("rush-hour", 51)]
)
def test_known_answers(name, length):
    assert replayed_length(saitan.load(name)) == length


def test_a_full_table_is_a_memory_error_at_every_stage_and_never_a_verdict():
    task = saitan.reduced("hanoi:6")
    stages = set()
    for nodes in [0, 1, 5, *range(20, 3000, 20)]:
        reports = []
        try:
            for report in search.run(Job(task, memory_mb=nodes * space.BYTES_PER_NODE / 2**20)):
                reports.append(report)
        except MemoryError:
            assert not any(report.unsolvable or report.plan for report in reports)
            stages.add(reports[-1].doing.split()[0])
        else:
            assert len(reports[-1].plan) == 63
            stages.add("finished")
        assert max(report.lower_bound for report in reports) <= 63
    assert stages >= {"building", "depth", "finished"}


def test_a_table_that_fills_while_the_plan_is_traced_gives_no_plan(monkeypatch):
    trail = search.Side.path_back

    def crowded(side, state, reached):
        within = side.space
        ballast = []
        with pytest.raises(MemoryError):
            for other in itertools.product(range(3), repeat=len(state)):
                ballast.append(within.only(other) | ballast[-1] if ballast else within.nothing)
        return trail(side, state, reached)

    monkeypatch.setattr(search.Side, "path_back", crowded)
    task = replace(saitan.reduced("hanoi:10"), goal={2: among(2)})
    reports = search.run(Job(task, memory_mb=0.2))
    assert any(report.doing == "tracing the plan" for report in reports)
    with pytest.raises(MemoryError):
        next(reports)


def test_garbage_is_collected(monkeypatch):
    made = []
    monkeypatch.setattr(search, "Space", lambda *given: made.append(space.Space(*given)) or made[0])
    *_, last = search.run(Job(saitan.reduced("hanoi-4peg:8"), memory_mb=2))
    assert len(last.plan) == 33
    assert made[0].manager.gc_count() > 0


def test_no_limit_on_memory_is_no_trouble():
    assert saitan.prove("hanoi:2", engines=["symbolic"], memory_limit=math.inf).length == 3


def test_an_easy_puzzle_holds_little_memory_and_imports_no_other_engine():
    script = """
import sys, psutil
from saitan.models.keys import from_keys
from saitan.solvers.engine import Job
from saitan.solvers.symbolic import search
task = from_keys({"kind": "hanoi", "start": {"A": [2, 1], "B": [], "C": []},
                  "goal": {"C": [2, 1]}}).task
before = psutil.Process().memory_info().rss
for report in search.run(Job(task, memory_mb=16384)):
    assert psutil.Process().memory_info().rss - before < 30 * 2**20
assert len(report.plan) == 3
assert not {"numpy", "ortools", "saitan.solvers.search"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
