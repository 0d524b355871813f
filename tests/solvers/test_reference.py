"""The engine `reference` against true costs, on plain rules given as a list of moves."""

import math
import random

import pytest
from costly import with_costs
from oracles import costs_to_the_goal

from saitan.models.parts.rules import Rules as BaseRules
from saitan.models.puzzle import Puzzle
from saitan.models.task import MAX_COST, Action, Task, Variable
from saitan.solvers import reference
from saitan.solvers.engine import RulesJob


class Rules(BaseRules):
    """Plain rules from edges (position, position after, cost). A move is named by its index."""

    def __init__(self, start, goals, edges):
        self.start = start
        self.goals = goals
        self.edges = edges
        self.has_costs = any(cost != 1 for _, _, cost in edges)

    def moves(self, position):
        for index, (before, after, _) in enumerate(self.edges):
            if before == position:
                yield str(index), after

    def solved(self, position):
        return position in self.goals

    def cost(self, move):
        return self.edges[int(move)][2]

    def describe(self):
        return "a graph"

    def encode(self, position):
        return (position,)


def random_graph(rng):
    """A Task with one variable, which must go from its first value to its last."""
    size = rng.randint(2, 10)
    actions = []
    for a in range(3 * size):
        actions.append(
            Action(str(a), {0: frozenset([rng.randrange(size)])}, {0: rng.randrange(size)})
        )
    place = Variable("place", tuple(map(str, range(size))))
    return Task((place,), tuple(actions), (0,), {0: frozenset([size - 1])})


def rules_of(task):
    states = costs_to_the_goal(task)
    edges = []
    for state in states:
        edges += [(state, after, task.actions[a].cost) for a, after in task.successors(state)]
    return Rules(task.start, list(filter(task.is_goal, states)), edges)


def reports(rules, dead=()):
    return list(reference.run(RulesJob(Puzzle({}, rules, rules, None, None), dead)))


def checked_plan(rules, truth):
    """The engine's plan, once every Report has been compared with the true cost."""
    *earlier, last = reports(rules)
    bounds = [report.lower_bound for report in earlier]
    assert bounds == sorted(set(bounds))
    assert bounds[-1] <= truth
    assert last.unsolvable == (truth == math.inf)
    if last.unsolvable:
        return None
    plan = rules.moves_along(last.plan.path)
    *_, end = rules.positions(plan)
    assert rules.solved(end)
    assert sum(map(rules.cost, plan)) == last.lower_bound == truth
    return plan


def has_a_free_cycle(rules):
    free = {(before, after) for before, after, cost in rules.edges if cost == 0}
    return any(before != after and (after, before) in free for before, after in free)


def test_it_agrees_with_the_true_costs_on_random_tasks():
    unsolvable = 0
    free_cycles = 0
    longer_but_cheaper = 0
    rng = random.Random(0)
    for _ in range(600):
        unit = random_graph(rng)
        task = with_costs(unit, rng)
        rules = rules_of(task)
        plan = checked_plan(rules, costs_to_the_goal(task)[task.start])
        if plan is None:
            unsolvable += 1
            continue
        if plan and has_a_free_cycle(rules):
            free_cycles += 1
        if len(plan) > costs_to_the_goal(unit)[task.start]:
            longer_but_cheaper += 1
    assert min(unsolvable, free_cycles, longer_but_cheaper) >= 5


@pytest.mark.parametrize(
    ("edges", "cost"),
    [
        ([(0, 3, 5), (0, 3, 2), (0, 3, 3)], 2),
        ([(0, 3, 10), (0, 1, 3), (1, 2, 3), (2, 3, 3)], 9),
        ([(0, 1, 0), (1, 0, 0), (1, 1, 0), (1, 2, 0), (2, 3, 0)], 0),
        ([(0, 1, 0), (1, 0, 0)], math.inf),
        ([(0, 1, MAX_COST), (1, 3, MAX_COST)], 2 * MAX_COST),
    ],
)
def test_the_edges_of_costs(edges, cost):
    checked_plan(Rules(0, [3], edges), cost)


@pytest.mark.parametrize("cost", [0, 1, 4])
@pytest.mark.parametrize("turn", range(5))
def test_positions_may_be_none_or_false_and_have_no_order(turn, cost):
    positions = [None, 0, "", (), frozenset()]
    start, left, right, joint, goal = positions[turn:] + positions[:turn]
    steps = [(start, left), (start, right), (left, joint), (right, joint), (joint, goal)]
    rules = Rules(start, [goal], [(before, after, cost) for before, after in steps])
    assert len(checked_plan(rules, 3 * cost)) == 3


def test_a_position_that_is_reached_again_for_less_is_looked_at_once():
    rules = Rules(0, [], [(0, 2, 9), (0, 1, 1), (1, 2, 1)])
    looked_at = []
    rules.solved = looked_at.append
    assert reports(rules)[-1].note == "all 3 positions from the start were tried"
    assert looked_at == [0, 1, 2]


def test_dead_positions_are_skipped():
    rules = Rules(0, [], [(0, 1, 2), (1, 2, 0), (0, 3, 5)])
    assert reports(rules, dead=[{1}])[-1].note.startswith("all 2 positions")


def test_progress_speaks_of_depth_or_of_cost():
    assert reports(Rules(0, [1], [(0, 1, 1)]))[1].doing == "depth 1, 2 positions"
    assert reports(Rules(0, [1], [(0, 1, 7)]))[1].doing == "cost 7, 2 positions"
