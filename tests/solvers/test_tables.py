"""The rule `tables`: it removes no plan, its tables are small, and a faulty one is never used."""

import random

import numpy as np
import pytest
from ortools.sat.python import cp_model

import saitan
from saitan.proving.arguments import model_spec
from saitan.proving.table_audit import verify_tables
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.pruning.pattern_tables import DEAD_END
from saitan.solvers.search.astar import small_tables as builder
from saitan.testing.random_tasks import (
    random_task,
    random_task_with_conditional_effects,
    with_alternative_goals,
)
from saitan.testing.search import StateSpace
from saitan.testing.unpruned import _Collector


def plans_of(encoder, horizon):
    formulation = encoder.encode(horizon)
    collector = _Collector(formulation)
    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.solve(formulation.model, collector)
    return collector.plans


@pytest.mark.parametrize("draw", [random_task, random_task_with_conditional_effects])
def test_it_removes_no_plan_of_a_random_task(draw, monkeypatch):
    monkeypatch.setattr(builder, "FAR_FEWER", 1)  # or these tiny Tasks would seldom get a table
    rng = random.Random(0)
    with_tables = 0
    for number in range(50):
        task = with_alternative_goals(draw, rng) if number % 3 == 0 else draw(rng)
        encoder = Encoder(task, model_spec("basic+tables"))
        with_tables += bool(encoder.tables.tables)
        for horizon in range(4):
            assert plans_of(encoder, horizon) == set(StateSpace(task).plans(horizon))
    assert with_tables >= 20


@pytest.mark.parametrize(("name", "length"), [("hanoi-4peg:4", 9), ("four-frogs", None)])
def test_it_removes_no_shortest_plan_where_tables_share_the_steps(name, length):
    task = saitan.reduced(name)
    space = StateSpace(task)
    encoder = Encoder(task, model_spec("basic+tables"))
    assert len(encoder.tables.tables) > 1
    assert length in (None, space.shortest)
    assert plans_of(encoder, space.shortest) == set(space.plans(space.shortest))


@pytest.mark.parametrize("name", ["hanoi:1", "hanoi:4", "guarini", "klotski"])
def test_no_table_is_near_the_size_of_the_puzzle(name):
    states = saitan.explore(name).states
    assert all(
        4 * len(table.states) <= states for table in builder.small_tables(saitan.reduced(name))
    )


def test_the_swap_is_proved_and_the_tables_alone_do_not_prove_it():
    result = saitan.prove("shogi-swap", engines=["cpsat"], formulation="guided")
    assert (result.status, result.length) == ("optimal", 22)
    assert (21, "infeasible") in [(h.horizon, h.status) for h in result.engines["cpsat"].horizons]
    assert "alone gave a bound of 21" in result.notes[-1]


def test_the_bound_rises_only_on_a_refutation():
    result = saitan.prove(
        "guarini",
        engines=["cpsat"],
        formulation="guided",
        schedule=[2, 16],
        params={"max_number_of_conflicts": 1},
    )
    refuted = [h.horizon for h in result.engines["cpsat"].horizons if h.status == "infeasible"]
    assert (refuted, result.lower_bound) == ([2], 3)


def raised(table):
    distances = table.distances.copy()
    distances[0] += 1
    return table._replace(distances=distances)


def with_rows(table, rows):
    return table._replace(states=table.states[rows], distances=table.distances[rows])


FAULTS = {
    "by more than its share": lambda a, b: [raised(a), b],
    "above 0 at a goal": lambda a, b: [a._replace(distances=a.distances + 1)],
    "leaves a dead end": lambda a, b: [a._replace(distances=np.r_[DEAD_END, a.distances[1:]])],
    "two tables count one action": lambda a, b: [a, a],
    "neither 0 nor 1": lambda a, b: [a._replace(shares=a.shares - 1)],
    "its share": lambda a, b: [a._replace(shares=0 * a.shares)],
    "leaves out a state": lambda a, b: [with_rows(a, slice(-1))],
    "not the start": lambda a, b: [a._replace(states=a.states[::-1])],
    "its states": lambda a, b: [with_rows(a, [*range(len(a.states)), -1])],
    "shape": lambda a, b: [a._replace(shares=a.shares[:, None])],
    # A state of -1 would stand in for another, and a narrow distance would wrap around.
    "or type": lambda a, b: [a._replace(states=a.states.astype(np.int8))],
    "type": lambda a, b: [a._replace(distances=a.distances.astype(np.int8))],
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_table_is_refused(fault, monkeypatch):
    task = saitan.reduced("guarini")
    tables = builder.small_tables(task)
    assert len(verify_tables(task, tables)) == 2
    monkeypatch.setattr(builder, "small_tables", lambda task: FAULTS[fault](*tables))
    with pytest.raises(saitan.InternalError, match=f"not justified: .*{fault}"):
        saitan.solve("guarini", 16, formulation="guided")
