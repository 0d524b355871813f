"""Large pattern databases against true costs, and the cache in which a batch shares them."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest
from alternatives import tasks_with_alternatives
from copying import conditional_tasks, copy, exactly, line, pancakes, variables
from costly import costly_tasks, declared, with_costs
from oracles import brute_force, costs_to_the_goal
from searching import (
    astar,
    built,
    check_engine,
    estimates,
    fault,
    nearly_symmetric_tasks,
    start_estimate,
    symmetric_tasks,
    with_levels,
)
from support import make

import saitan
from saitan.experiments import batch_rows
from saitan.models.reduction import reduce
from saitan.models.task import MAX_COST, Action, Task
from saitan.solvers.search.astar import large_sums, large_table
from saitan.solvers.search.astar.heuristic_builder import Large
from saitan.solvers.search.astar.numbering import Numbering

TILES = make("tiles", start=[[4, 5, 0], [1, 2, 3]]).task
PANCAKES = pancakes([0, 2, 4, 1, 3])
PRICES = [(1,), (MAX_COST,), (0, 1), (1, 2, 7, 50), (1, MAX_COST), (0, 3, MAX_COST - 1, MAX_COST)]
WHOLE = Large(2**20, of_pieces=False)  # one pattern can hold every variable


def projections(most_entries):
    return Large(most_entries, of_pieces=False)


def true_and_estimated(task, level=WHOLE, **fields):
    truth = costs_to_the_goal(task)
    return truth, estimates(built(task, level, **fields), truth)


KINDS = {
    "costs": lambda: costly_tasks(41, 40),
    "conditional effects": lambda: conditional_tasks(42, 40),
    "alternative goals": lambda: tasks_with_alternatives(43, 40, costs=True),
    "a forbidden start": lambda: [
        replace(task, forbidden=({0: frozenset(task.start[:1])},)) for task in costly_tasks(44, 40)
    ],
    "symmetric": lambda: symmetric_tasks()[:24],
    "nearly symmetric": lambda: nearly_symmetric_tasks()[:24],
}


@pytest.mark.parametrize("kind", KINDS)
def test_projections_give_a_consistent_underestimate(kind):
    tasks = KINDS[kind]()
    informed = 0
    for number, task in enumerate(tasks):
        heuristic = built(task, projections([6, 20, 200][number % 3]))
        assert fault(task, heuristic) is None
        informed += bool(heuristic.large_sums)
    assert informed > len(tasks) // 3


@pytest.mark.parametrize("task", [TILES, PANCAKES], ids=["tiles", "pancakes"])
@pytest.mark.parametrize("prices", PRICES, ids=str)
def test_groups_of_pieces_do_too(task, prices):
    task = with_costs(task, random.Random(1), prices)
    heuristic = built(task, Large(250))
    assert fault(task, heuristic) is None and (heuristic.large_sums or 0 in prices)


def test_tables_that_count_no_action_in_common_are_added():
    task = make("tiles", start=[[0, 1, 2], [4, 5, 3]]).task  # three tiles are a step from home
    assert start_estimate(task, built(task, Large(36))) == 3  # with two in a table


def test_mirrored_look_ups_raise_the_estimates(monkeypatch):
    gains = 0
    for task in symmetric_tasks()[:16]:
        truth, mirrored = true_and_estimated(task, projections(9))
        with monkeypatch.context() as patched:
            patched.setattr(large_sums, "MOST_MIRRORS", 0)
            _, plain = true_and_estimated(task, projections(9))
        assert all(plain[state] <= mirrored[state] <= truth[state] for state in truth)
        gains += mirrored != plain
    assert gains > 3


def test_a_mirror_that_exchanges_a_single_piece_with_twins_is_not_looked_up():
    """The image of a state has two of the piece that a table would place."""
    swaps = [(*copy(v, v + 1, range(3)), *copy(v + 1, v, range(3))) for v in range(4)]
    actions = tuple(Action(f"swap {v}", {}, {}, conditional=each) for v, each in enumerate(swaps))
    goal = {0: frozenset([1]), 4: frozenset([2])}
    task = Task(variables([3] * 5), actions, (2, 2, 0, 0, 1), goal)
    assert fault(task, built(task, Large(5))) is None


@pytest.mark.parametrize("prices", [(1,), (MAX_COST,), (0, 1), (0, 5, 10, 15)], ids=str)
@pytest.mark.parametrize("cores", [1, 2])
def test_a_table_of_the_whole_task_is_exact(monkeypatch, prices, cores):
    monkeypatch.setattr(large_table, "SCANNED", 16)
    task = with_costs(saitan.load("hanoi:4").task, random.Random(cores), prices)
    truth, found = true_and_estimated(task, cores=cores)
    assert found == truth


@pytest.mark.parametrize("cost", [1, MAX_COST])
def test_a_distance_that_does_not_fit_a_byte_is_rounded_down(cost):
    task = line(600, cost)
    truth, found = true_and_estimated(task)
    assert all(min(truth[s], 250 * cost) <= found[s] <= truth[s] for s in truth)
    with with_levels(WHOLE):
        check_engine(astar, task)


@pytest.mark.parametrize("length", [5, 252, 253, 254, 255, 256])
def test_only_a_dead_end_is_called_one(length):
    path = line(length)
    fall = Action("fall", exactly([0]), {0: length + 1})
    task = replace(path, variables=variables([length + 2]), actions=(*path.actions, fall))
    truth, found = true_and_estimated(task)
    assert all(found[state] <= truth[state] for state in truth)
    assert length > 250 or found[length + 1,] == math.inf


def test_a_dear_action_past_the_cap_is_no_dead_end():
    for length in range(240, 256):
        first, *rest = line(length).actions
        task = replace(line(length), actions=(first._replace(cost=MAX_COST), *rest))
        assert length // 2 < start_estimate(task, built(task, WHOLE)) < math.inf


def cells(*actions):
    """Three cells. Each is empty, or has the piece 1."""
    return Task(variables([2, 2, 2]), actions, (1, 0, 0), {})


PLACES = [[(0, 1), (1, 1), (2, 1)]]
SLIDE = Action("slide", exactly([1, 0]), {0: 0, 1: 1})


def copying(*pairs):
    effects = [effect for source, target in pairs for effect in copy(source, target, [0, 1])]
    return Action("copy", {}, {}, conditional=tuple(effects))


@pytest.mark.parametrize(
    ("action", "digits", "is_exact"),
    [
        (SLIDE, PLACES, True),
        (copying((0, 1), (1, 2), (2, 0)), PLACES, True),
        (Action("clone", exactly([1, 0]), {1: 1}), PLACES, False),
        (Action("capture", exactly([1]), {0: 0}), PLACES, False),
        (Action("land on anything", exactly([1]), {0: 0, 1: 1}), PLACES, False),
        (Action("come from anywhere", {1: frozenset([0])}, {0: 0, 1: 1}), PLACES, False),
        (copying((0, 1)), PLACES, False),
        (copying((0, 1), (0, 2), (1, 0)), PLACES, False),
        (SLIDE, [[(0, 1), (1, 1)]], False),  # the third cell would not be in the index
        (SLIDE, PLACES * 2, False),
    ],
)
def test_a_numbering_is_rejected_unless_each_piece_is_always_in_one_place(action, digits, is_exact):
    assert Numbering(cells(action), digits).is_exact() == is_exact


@pytest.mark.parametrize(
    "extra",
    [
        Action("clone", {0: frozenset([1])}, {4: 1}),
        Action("capture", {0: frozenset([1]), 4: frozenset([2])}, {0: 0, 4: 1}),
    ],
    ids=lambda action: action.name,
)
def test_pieces_that_are_not_conserved_get_no_wrong_table(extra):
    task = pancakes([0, 2, 4, 1, 3])
    task = replace(task, actions=(*task.actions, extra))
    assert fault(task, built(task, Large(30))) is None


# The cache.


def fills_a_table(task, cache_folder, level):
    with with_levels(level):
        reports = check_engine(astar, task, cache_folder=cache_folder)
    return any("pattern database" in report.doing for report in reports)


def some_tiles():
    """Each start gives the values of the Task another order."""
    starts = [[[4, 5, 0], [1, 2, 3]], [[0, 5, 4], [2, 1, 3]], [[4, 1, 3], [2, 0, 5]]]
    return [make("tiles", start=start) for start in starts]


def some_pancakes():
    stacks = [[0, 2, 4, 1, 3], [3, 1, 4, 0, 2], [4, 2, 0, 3, 1]]
    return [declared(pancakes(stack)) for stack in stacks]


@pytest.mark.parametrize("draw", [some_tiles, some_pancakes])
def test_a_batch_builds_its_tables_once(monkeypatch, stand_in, draw):
    monkeypatch.setattr(batch_rows, "proof_call", lambda *_: None)  # a worker knows no stand-in
    engine = stand_in("begins_with_large_tables", under="astar")
    puzzles = draw()
    results = list(saitan.batch(puzzles, engines=[engine]))
    assert [result.length for result in results] == list(map(brute_force, puzzles))
    notes = [result.engines[engine].note for result in results]
    assert [note.split(":")[0] for note in notes] == ["filled", "found", "found"]
    assert all("large entries" in note for note in notes)


def test_a_cache_serves_both_parities_and_frozen_pieces(tmp_path):
    """A bolt that never moves may bar the first cell. The reduction then removes that cell."""
    bolt = len(TILES.variables)
    actions = [
        action._replace(pre={**action.pre, bolt: frozenset([0])}) if 0 in action.effects else action
        for action in TILES.actions
    ]
    sizes = [len(variable.values) for variable in TILES.variables]
    solved = [min(TILES.goal[v]) for v in range(bolt)]
    rng = random.Random(1)
    outcomes = set()
    for number in range(24):
        start = (solved[0], *rng.sample(solved[1:], bolt - 1), number % 2)
        whole = Task(variables([*sizes, 2]), tuple(actions), start, TILES.goal)
        task = reduce(whole).task
        has_filled = fills_a_table(task, tmp_path, Large(250))
        is_solvable = costs_to_the_goal(whole)[start] < math.inf
        outcomes.add((len(task.variables), is_solvable, has_filled))
    assert {outcome[:2] for outcome in outcomes} == set(product([5, 6], [True, False]))
    assert {size for size, _, has_filled in outcomes if not has_filled} == {5, 6}


def test_tasks_that_differ_in_more_than_the_start_share_no_wrong_table(tmp_path):
    rng = random.Random(2)
    for task in costly_tasks(48, 16) + conditional_tasks(48, 8):
        states = list(costs_to_the_goal(task))
        others = [
            with_costs(task, rng),
            replace(task, goal=exactly(rng.choice(states))),
            replace(task, forbidden=()),
            replace(task, start=rng.choice(states)),
            replace(task, start=tuple(rng.choice(task.domain(v)) for v in range(len(task.start)))),
        ]
        for each in (task, *others):
            assert fault(each, built(each, WHOLE, cache_folder=tmp_path)) is None


def test_a_table_that_was_cut_short_is_built_again(tmp_path):
    assert [fills_a_table(TILES, tmp_path, Large(250)) for _ in range(2)] == [True, False]
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    assert [fills_a_table(TILES, tmp_path, Large(250)) for _ in range(2)] == [True, False]
    assert fills_a_table(TILES, tmp_path / "on another machine", Large(250))


def test_a_goal_that_leaves_the_gap_anywhere_seeds_only_real_states():
    """Cell d has no value for the other pieces, so an index can leave it with no content at all."""
    values = dict.fromkeys("abce", (0, 1, 2, 3, 4)) | {"d": (0, 1)}
    moves = [
        saitan.Move(f"{piece} {u}{v}", {u: piece, v: 0}, {u: 0, v: piece})
        for edge in ("ab", "bc", "ca", "cd", "de", "ce")
        for u, v in (edge, edge[::-1])
        for piece in {*values[u]} & {*values[v]} - {0}
    ]
    start = {"a": 0, "b": 2, "c": 3, "d": 1, "e": 4}
    puzzle = saitan.define("gap", variables=values, actions=moves, start=start, goal={"e": 1})
    task = reduce(puzzle.task).task
    heuristic = built(task, Large(2**20))
    assert heuristic.large_sums and fault(task, heuristic) is None
