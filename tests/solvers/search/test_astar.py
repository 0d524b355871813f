"""A* and its heuristic, against true costs."""

import math
import random

import numpy as np
import pytest
from copying import conditional_tasks, lights_out, pancakes
from costly import costly_tasks, with_costs
from oracles import costs_to_the_goal, reaches_the_goal
from searching import fault, start_estimate
from support import make, optimum, shogi

import saitan
from saitan.models.reduction import reduce
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs
from saitan.solvers.search.astar import abstraction, engine, heuristic, potential
from saitan.solvers.search.astar.abstraction import Abstractor
from saitan.solvers.search.astar.cost_partitioning import saturated
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.heuristic_builder import HeuristicBuilder, Small
from saitan.solvers.search.astar.piece_types import PieceTypes
from saitan.solvers.search.astar.transition_system import TransitionSystem, costs_of
from saitan.solvers.search.kernels.estimates import SCALE
from saitan.solvers.search.packing import Packing

TILES = make("tiles", start=[[4, 5, 0], [1, 2, 3]]).task
BOARD = reduce(shogi("GKS/3/2P", "2P/3/SKG").task).task
CORNER = "/".join(["#r#######", "...######", "{}######", "{}######", *["#########"] * 5])
GUARDED = reduce(shogi(CORNER.format("G..", "K.."), CORNER.format("G..", "..K")).task).task
TOWER = saitan.load("hanoi-4peg:4").task
PANCAKES = pancakes([0, 2, 4, 1, 3])


def random_value_maps(task, rng):
    """Any variables, with their values merged in any way."""
    kept = rng.sample(range(len(task.variables)), rng.randint(1, len(task.variables)))
    return {v: tuple(rng.choice(task.domain(v)) for _ in task.domain(v)) for v in kept}


def random_heuristic(task, rng):
    systems = [
        TransitionSystem(Abstractor(task).abstract(random_value_maps(task, rng)), 10**6)
        for _ in range(4)
    ]
    costs = costs_of(task)
    firsts = [None, None, potential.potential_for(task, costs)]
    orders = [rng.sample(systems, len(systems)) for _ in firsts]
    partitions = [saturated(o, costs, first) for o, first in zip(orders, firsts, strict=True)]
    return Heuristic(Packing(task), partitions)


def built_heuristic(task, most_states):
    packing = Packing(task)
    builder = HeuristicBuilder(Job(task), packing, memory=2**30)
    samples = packing.pack(list(costs_to_the_goal(task))[:50])
    for level in (Small(0, 0), Small(most_states, 200_000)):
        list(builder.improve(level, samples))
    return Heuristic(packing, builder.parts)


@pytest.mark.parametrize("most_direct", [2**20, 0], ids=["direct", "hashed"])
@pytest.mark.parametrize("draw", [costly_tasks, conditional_tasks])
def test_any_abstractions_add_up_to_a_consistent_underestimate(monkeypatch, most_direct, draw):
    monkeypatch.setattr(abstraction, "MAX_VARIANTS", math.inf)
    monkeypatch.setattr(heuristic, "MAX_DIRECT", most_direct)
    rng = random.Random(most_direct)
    informed = 0
    for task in draw(most_direct, 200):
        estimator = random_heuristic(task, rng)
        assert fault(task, estimator) is None
        informed += start_estimate(task, estimator) > 0
    assert informed > 100


@pytest.mark.parametrize("task", [TILES, BOARD, GUARDED, TOWER, PANCAKES, lights_out(3)])
@pytest.mark.parametrize("prices", [(1,), (0, 1, 3, 4)])
def test_the_chosen_abstractions_do_too(task, prices):
    task = with_costs(task, random.Random(1), prices)
    estimator = built_heuristic(task, 40)
    assert fault(task, estimator) is None and start_estimate(task, estimator) > 0


def test_a_planted_double_count_is_caught(monkeypatch):
    monkeypatch.setattr(
        TransitionSystem, "saturated_costs", lambda self, _: np.zeros_like(self.abstraction.labels)
    )
    rng = random.Random(3)
    assert {fault(task, random_heuristic(task, rng)) for task in costly_tasks(3, 50)} > {None}


def test_weights_that_need_more_than_the_costs_are_not_used():
    costs = costs_of(TILES)
    weights = potential.potential_for(TILES, costs).weights
    doubled = [[2 * weight for weight in row] for row in weights]
    assert potential.verified(TILES, costs, doubled) is None


def test_piece_types_are_found_from_the_actions_alone():
    assert [(len(t.facts), t.pieces) for t in PieceTypes(TILES).types] == [(6, 1)] * 5
    assert not PieceTypes(saitan.load("hanoi:3").task).types
    assert [(len(t.facts), t.pieces) for t in PieceTypes(PANCAKES).types] == [(5, 1)] * 5
    assert not PieceTypes(lights_out(3)).types


def test_a_copy_has_one_variant_if_its_source_is_merged_like_its_target():
    abstractor = Abstractor(PANCAKES)
    alike = abstractor.abstract(dict.fromkeys(range(5), (0, 1, 2, 2, 2)))
    assert alike.variant_labels.tolist() == [0, 1, 2, 3]
    assert TransitionSystem(alike, 10**6).states[1:].size == 5 * 4
    with pytest.raises(abstraction.TooLargeError):
        Abstractor(pancakes(range(9))).abstract(dict.fromkeys(range(3), tuple(range(9))))


def test_weights_count_what_conditional_effects_can_do():
    rng = random.Random(4)
    used = 0
    for task in conditional_tasks(4, 400, prices=(2, 3, 5)):
        weights = [[SCALE * rng.randrange(3) for _ in v.values] for v in task.variables]
        found = potential.verified(task, costs_of(task), weights)
        if found is not None:
            used += 1
            for state in costs_to_the_goal(task):
                for a, after in task.successors(state):
                    drop = sum(
                        row[x] - row[y] for row, x, y in zip(weights, state, after, strict=True)
                    )
                    assert drop <= SCALE * found.saturated_costs[a]
    assert used > 20


@pytest.mark.parametrize("blind", [20_000, 0], ids=["blind", "with pattern databases"])
def test_the_engine_finds_the_cheapest_plan_and_no_bound_passes_it(monkeypatch, blind):
    monkeypatch.setattr(engine, "BLIND", blind)
    monkeypatch.setattr(engine, "LEVELS", {Small(0, 0): 0, Small(4, 100_000): 1})
    longer_but_cheaper = 0
    for task in costly_tasks(7 + blind, 200):
        truth = costs_to_the_goal(task)[task.start]
        *reports, last = engine.run(Job(task))
        assert last.unsolvable == (truth == math.inf)
        assert all(report.lower_bound <= truth for report in reports)
        if not last.unsolvable:
            assert task.cost_of(last.plan) == last.lower_bound == truth
            assert reaches_the_goal(task, last.plan)
            shortest = list(bfs.run(Job(with_costs(task, random, [1]))))[-1].plan
            longer_but_cheaper += len(last.plan) > len(shortest) and task.cost_of(shortest) > truth
    assert longer_but_cheaper > 10


def test_an_infinite_estimate_proves_that_there_is_no_plan():
    stuck = {"A": list(range(14, 0, -1)), "B": [], "C": [], "D": []}
    arcs = [["A", "B"], ["B", "A"], ["B", "C"], ["C", "B"], ["A", "C"], ["C", "A"], ["D", "A"]]
    task = make("hanoi", start=stuck, goal={"D": stuck["A"]}, moves=arcs).task
    *_, last = engine.run(Job(task))
    assert last.unsolvable and int(last.note.split("; ")[1].split()[0].replace(",", "")) < 10**5


def test_a_15_puzzle_and_a_castle():
    korf_12 = [[14, 1, 9, 6], [4, 8, 12, 5], [7, 2, 3, 0], [10, 11, 13, 15]]
    goal = [list(range(row, row + 4)) for row in range(0, 16, 4)]
    assert optimum(make("tiles", start=korf_12, goal=goal), "astar") == 45  # Korf, 1985
    assert optimum(saitan.load("shogi-yagura"), "astar") == 13
