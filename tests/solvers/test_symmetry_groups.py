"""The groups that are found, against brute force; and what the verifier must reject."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, groupby, product
from math import factorial, prod

import numpy as np
import pytest
from copying import copy, exactly, lights_out, variables
from oracles import all_states
from symmetric import FLAWS, map_state, near_symmetric, orbit, planted_tasks, renumbered

import saitan
from saitan.models.errors import InternalError
from saitan.models.task import Action, ConditionalEffect, Task, any_of
from saitan.solvers.search.symmetry import find, graph
from saitan.solvers.search.symmetry.find import find_group
from saitan.solvers.search.symmetry.group import Group, Interchangeable
from saitan.solvers.search.symmetry.verify import NotASymmetryError, verify


@cache
def drawn():
    return planted_tasks(seed=1, count=36)


def facts_of(task):
    return [(v, x) for v in range(len(task.variables)) for x in task.domain(v)]


def generators_of(task, group):
    """Each listed element and each swap of neighbouring rows, as a dict of facts."""
    facts = facts_of(task)
    permutations = [element.tolist() for element in group.listed]
    for rows, _ in group.interchangeable:
        for i in range(len(rows) - 1):
            swap = np.arange(len(facts))
            swap[rows[i]], swap[rows[i + 1]] = rows[i + 1], rows[i]
            permutations.append(swap.tolist())
    return [{fact: facts[to] for fact, to in zip(facts, p, strict=True)} for p in permutations]


def canonical(task, group, state):
    """The canonical form and the size of the class, as group.py defines them."""
    true = np.array([state[v] == x for v, x in facts_of(task)])
    results = []
    for element in (np.arange(len(true)), *group.listed):
        image = np.empty_like(true)
        image[element] = true
        runs = []
        for rows, weights in group.interchangeable:
            keys = image[rows] @ weights
            image[rows] = image[rows][np.argsort(keys)]
            runs += [len(list(run)) for _, run in groupby(sorted(keys))]
        results.append((image.tobytes(), prod(map(factorial, runs))))
    least = min(results)
    size, remainder = divmod(group.order, results.count(least) * least[1])
    assert remainder == 0
    return least[0], size


def keeps_the_meaning(task, generators, keep_start):
    """Whether each generator maps the graph of all states to itself."""
    states = all_states(task)
    moves = {s: Counter((task.actions[a].cost, t) for a, t in task.successors(s)) for s in states}
    marks = {
        s: (
            task.is_goal(s),
            task.is_forbidden(s),
            task.is_at_rest(s),
            keep_start and s == task.start,
        )
        for s in states
    }
    for p in generators:
        image = {s: map_state(p, s) for s in states}
        for s in states:
            mapped = {(cost, image[t]): count for (cost, t), count in moves[s].items()}
            if marks[s] != marks[image[s]] or mapped != moves[image[s]]:
                return False
    return True


def shape(group):
    return len(group.listed) + 1, [len(objects.facts) for objects in group.interchangeable]


def pieces(count, floors=3):
    """Each piece climbs on its own."""
    actions = [
        Action(f"{v} up from {x}", {v: frozenset([x])}, {v: x + 1})
        for v, x in product(range(count), range(floors - 1))
    ]
    goal = exactly([floors - 1] * count)
    return Task(variables([floors] * count), tuple(actions), (0,) * count, goal)


def pegs(count, discs):
    """A disc may go to any peg but that of the disc before it. All must reach peg 0."""
    actions = [
        Action(f"{v} to {x}", {v - 1: frozenset(range(count)) - {x}} if v else {}, {v: x})
        for v, x in product(range(discs), range(count))
    ]
    return Task(variables([count] * discs), tuple(actions), (1,) * discs, exactly([0] * discs))


@pytest.mark.parametrize("number", range(36))
def test_canonical_forms_and_class_sizes_are_exact(number):
    task, _, keeps_start = drawn()[number]
    task = renumbered(random.Random(number), task)
    group = find_group(task, keeps_start)
    generators = generators_of(task, group)
    assert keeps_the_meaning(task, generators, keeps_start)
    left, forms = set(all_states(task)), set()
    while left:
        members = orbit(min(left), map_state, generators)
        ((form, size),) = {canonical(task, group, state) for state in members}
        assert size == len(members) and form not in forms
        forms.add(form)
        left.difference_update(members)


def test_every_planted_symmetry_is_found_however_the_facts_are_numbered():
    rng = random.Random(2)
    shapes = set()
    for task, generators, keeps_start in drawn():
        group = find_group(task, keeps_start)
        for state in rng.sample(all_states(task), 5):
            images = [state, *(map_state(p, state) for p in generators)]
            assert len({canonical(task, group, image) for image in images}) == 1
        assert find_group(renumbered(rng, task), keeps_start).order == group.order
        assert group.order > 16 or not group.interchangeable
        shapes.add((bool(group.listed), min(len(group.interchangeable), 2)))
    assert shapes >= {(True, 0), (False, 1), (True, 1), (True, 2)}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_near_symmetry_is_rejected_and_not_found(flaw):
    rng = random.Random(3)
    broken = 0
    for original in drawn()[:6] + drawn()[12:18]:
        group = find_group(original.task, keep_start=True)
        task = near_symmetric(rng, original, flaw)
        if task and not keeps_the_meaning(task, generators_of(task, group), keep_start=True):
            broken += 1
            with pytest.raises(NotASymmetryError):
                verify(task, group, keep_start=True)
            # Without the verifier, which would hide a mistake of the finder's.
            found = find._largest_group(graph.graph_of(task, keep_start=True))
            assert keeps_the_meaning(task, generators_of(task, found), keep_start=True)
    assert broken >= 6


@pytest.mark.parametrize(
    ("name", "without_start", "with_start"),
    [("hanoi:5", 2, 1), ("hanoi-4peg:6", 6, 2), ("eight-puzzle", 2, 1), ("klotski", 2, 2)],
)
def test_the_orders_of_built_in_puzzles(name, without_start, with_start):
    task = saitan.reduced(name)
    assert [find_group(task, keep).order for keep in (False, True)] == [without_start, with_start]


def test_copies_have_the_symmetries_of_their_board():
    assert shape(find_group(lights_out(4), keep_start=True)) == (8, [])


def test_large_groups_are_held_as_rows():
    assert shape(find_group(pieces(100), keep_start=True)) == (1, [100])
    assert find_group(pieces(100), keep_start=True).order == factorial(100)
    uneven = replace(pieces(7), start=(0, 1, 1, 0, 0, 0, 0))
    assert [shape(find_group(uneven, keep)) for keep in (False, True)] == [(1, [7]), (1, [5, 2])]
    assert [shape(find_group(pegs(8, 10), keep)) for keep in (False, True)] == [(1, [7]), (1, [6])]


def test_rows_whose_keys_would_overflow_are_listed_instead():
    assert shape(find_group(pegs(6, 63), keep_start=False)) == (1, [5])
    assert shape(find_group(pegs(6, 64), keep_start=False)) == (24, [])


def test_facts_about_two_objects_give_a_subgroup():
    """A variable for each pair of six objects, which may link once neither has another link."""
    pairs = list(combinations(range(6), 2))
    actions = []
    for v, pair in enumerate(pairs):
        free = {u: frozenset([0]) for u, other in enumerate(pairs) if set(pair) & set(other)}
        actions.append(Action(f"link {pair}", free, {v: 1}))
    task = Task(variables([2] * len(pairs)), tuple(actions), (0,) * len(pairs), {})
    assert find_group(task, keep_start=True).order in (24, 48)


ANY = frozenset(range(3))
NEVER = {0: frozenset()}
ON_0 = {0: frozenset([0])}


@pytest.mark.parametrize(
    "spelling",
    [
        {"pre": ON_0 | {1: ANY}},
        {"effects": {}, "conditional": (ConditionalEffect({}, 0, 1),)},
        {"effects": {}, "conditional": (ConditionalEffect(ON_0 | {1: ANY}, 0, 1),) * 2},
        {"conditional": (ConditionalEffect({0: frozenset([2])}, 1, 1),)},
        {"conditional": (ConditionalEffect({1: frozenset([2])}, 1, 2),)},
    ],
)
def test_the_spelling_of_an_action_hides_nothing(spelling):
    task = pieces(4)
    respelt = (task.actions[0]._replace(**spelling), *task.actions[1:])
    assert find_group(replace(task, actions=respelt), keep_start=True).order == 24


def test_what_never_holds_or_is_said_twice_hides_nothing():
    task = pieces(4)
    tops = [{v: frozenset([2])} for v in (0, 0, 1, 2, 3)]
    task = replace(
        task,
        actions=(*task.actions, Action("never", NEVER, {0: 1})),
        goal=any_of([*tops, NEVER]),
        forbidden=(NEVER, *tops),
    )
    assert find_group(task, keep_start=True).order == 24


def test_a_second_name_for_an_action_counts():
    """The first piece has more plans than the others."""
    task = pieces(4)
    twice = replace(task, actions=(*task.actions, task.actions[0]._replace(name="again")))
    assert find_group(twice, keep_start=True).order == 6
    with pytest.raises(NotASymmetryError):
        verify(twice, find_group(task, keep_start=True), keep_start=True)


def test_a_symmetry_keeps_at_rest():
    both = exactly([0, 0])
    steps = tuple(Action(f"leave {v}", both, {v: 1}) for v in (0, 1))
    task = Task(variables([2, 2]), steps, (0, 0), both, at_rest=both)
    group = find_group(task, keep_start=True)
    lopsided = replace(task, at_rest=ON_0)
    assert (group.order, find_group(lopsided, keep_start=True).order) == (2, 1)
    with pytest.raises(NotASymmetryError):
        verify(lopsided, group, keep_start=True)


def test_a_symmetry_that_fixes_every_reachable_state_is_not_listed():
    """Two lamps switch together. To exchange them matters only if they start unlike."""
    switch = Action("switch", {}, {}, conditional=(*copy(0, 0, [1, 0]), *copy(1, 1, [1, 0])))
    tasks = [Task(variables([2, 2]), (switch,), (0, x), exactly([1, 1])) for x in (0, 1)]
    assert [find_group(task, keep_start=False).order for task in tasks] == [1, 2]


def test_constants_and_an_empty_task_have_no_symmetry():
    assert find_group(Task((), (), (), {}), keep_start=True) == Group()
    assert find_group(Task(variables([1, 1, 1]), (), (0, 0, 0), {}), keep_start=True) == Group()


def test_any_budget_gives_a_group(monkeypatch):
    task = replace(pieces(11), start=(0,) * 6 + (1,) * 5)
    orders = []
    for work in range(0, 400_000, 20_000):
        monkeypatch.setattr(find, "WORK", work)
        orders.append(find_group(task, keep_start=True).order)
    assert orders[0] == 1 and orders[-1] == 720 * 120 and len(set(orders)) > 2


@pytest.mark.parametrize("edges", [10, 60])
def test_too_large_a_task_is_given_up(monkeypatch, edges):
    monkeypatch.setattr(graph, "MAX_EDGES", edges)
    assert find_group(pieces(4), keep_start=True) == Group()


def test_a_collision_of_hashes_costs_only_the_group(monkeypatch):
    """The finder is made blind to the goal, as if its hash were always the same."""
    blind = graph.graph_of(replace(pegs(3, 1), goal={}), keep_start=False)
    monkeypatch.setattr(find, "graph_of", lambda task, keep_start: blind)
    assert find._largest_group(blind).order == 6
    assert find_group(pegs(3, 1), keep_start=False) == Group()


# Groups for pieces(4), whose piece v has the facts 3v, 3v + 1 and 3v + 2.


def moving(*places):
    return np.array([3 * v + x for v in places for x in range(3)])


def rows(*of, weights=(0, 1, 2)):
    return Interchangeable(moving(*of).reshape(-1, 3), np.array(weights))


def test_well_formed_groups_are_accepted():
    for group, order in [
        (Group((moving(1, 2, 0, 3), moving(2, 0, 1, 3))), 3),
        (Group((moving(2, 3, 0, 1),), (rows(0, 1), rows(2, 3))), 8),
        (Group((), (rows(3, 1, 0, 2, weights=(5, 2**63 - 1, 0)),)), 24),
    ]:
        verify(pieces(4), group, keep_start=True)
        assert group.order == order


@pytest.mark.parametrize(
    ("group", "complaint"),
    [
        (Group((moving(0, 1, 2, 3),)), "repeated"),
        (Group((moving(1, 0, 2, 3),) * 2), "repeated"),
        (Group((moving(0, 1, 2, 3).astype(np.int32),)), "not a permutation"),
        (Group((moving(1, 1, 2, 3),)), "not a permutation"),
        (Group((moving(1, 0, 2),)), "not a permutation"),
        (Group((moving(1, 2, 0, 3),)), "not closed"),
        (Group((moving(1, 0, 2, 3), moving(0, 1, 3, 2))), "not closed"),
        (Group((moving(1, 0, 2, 3),), (rows(0, 1),)), "breaks up rows"),  # one coset, twice
        (Group((moving(0, 2, 1, 3),), (rows(0, 1),)), "breaks up rows"),  # not normal
        (Group((), (rows(0, 1), rows(1, 2))), "disjoint"),
        (Group((), (rows(0, 1, 0),)), "disjoint"),
        (Group((), (rows(0, 4),)), "disjoint"),
        (Group((), (rows(0, -1),)), "disjoint"),
        (Group((), (rows(0),)), "two objects"),
        (Group((), (rows(0, 1, weights=(0, 1)),)), "needs a weight"),
        (Group((), (rows(0, 1, weights=(0, 1, 1)),)), "ambiguous"),
        (Group((), (rows(0, 1, weights=(-1, 0, 1)),)), "ambiguous"),
        (Group((), (Interchangeable(np.array([[0], [3]]), np.array([1])),)), "not a symmetry"),
    ],
)
def test_a_malformed_group_is_rejected(group, complaint):
    with pytest.raises(InternalError, match=complaint):
        verify(pieces(4), group, keep_start=True)


@pytest.mark.parametrize(
    ("weights", "complaint"),
    [
        ((0, 1, 2), "ambiguous"),  # the first disc may be on neither peg
        ((1, 2, 3), "ambiguous"),
        ((2**61, 2**62 - 1, 2**63 - 1), "overflow"),
    ],
)
def test_weights_of_shared_variables_are_checked(weights, complaint):
    facts = np.array([[1, 4, 7], [2, 5, 8]])
    verify(pegs(3, 3), Group((), (Interchangeable(facts, np.array([1, 2, 4])),)), keep_start=False)
    with pytest.raises(InternalError, match=complaint):
        verify(pegs(3, 3), Group((), (Interchangeable(facts, np.array(weights)),)), False)


def test_a_symmetry_maps_variables_to_variables():
    task = Task(variables([2, 2]), (), (0, 0), {})
    with pytest.raises(NotASymmetryError):
        verify(task, Group((np.array([2, 1, 0, 3]),)), keep_start=False)
