"""Goals with alternatives in the solvers, their pruning rules and the test kit, against search."""

import shutil
from dataclasses import replace

import pytest
from alternatives import jugs, least_cost, tasks_with_alternatives
from costly import declared
from oracles import reaches_the_goal
from support import alone

import saitan
from saitan.models.errors import InternalError
from saitan.models.task import Action, Task, Variable, any_of
from saitan.proving.arguments import model_spec
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.formulations import FORMULATIONS, resolve
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import trim
from saitan.solvers.bounded.pruning.windows import Windows
from saitan.solvers.bounded.sat import ALL_CLAUSES
from saitan.solvers.bounded.sat import engine as sat
from saitan.solvers.engine import Job
from saitan.solvers.settings import Settings
from saitan.testing import check_formulation
from saitan.testing.pruned import pruned_fault
from saitan.testing.unpruned import unpruned_fault

TASKS = tasks_with_alternatives(seed=1, count=60)
COSTLY = tasks_with_alternatives(seed=2, count=30, costs=True)


def test_the_tasks_punish_whoever_reads_only_the_goal_or_only_one_alternative():
    def differs(task, goal):
        return least_cost(replace(task, goal=goal)) != least_cost(task)

    assert sum(differs(task, dict(task.goal)) for task in TASKS) > 15
    assert sum(differs(task, task.goals[0]) for task in TASKS) > 10


@pytest.mark.parametrize("engine", ["cpsat", "csp", "symbolic", "reference"])
def test_each_engine_agrees_with_search(engine):
    for task in TASKS if engine == "csp" else TASKS + COSTLY:
        cost = least_cost(task)
        if cost is None and engine in ("cpsat", "csp"):
            assert alone(engine, declared(task), up_to=4).length is None
        elif engine == "cpsat" and cost > 1000:  # no horizon is long enough to prove it
            continue
        else:
            result = alone(engine, declared(task))
            assert (result.status, result.cost) == ("optimal" if cost else "unsolvable", cost)


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs cadical")
def test_a_sat_solver_agrees_with_search():
    settings = Settings(model_spec=resolve(ALL_CLAUSES), sat_solver=("cadical",))
    for task in filter(least_cost, TASKS[:30]):
        reports = list(sat.run(Job(task, settings)))
        plan = min((report.plan for report in reports if report.plan), key=len)
        assert reaches_the_goal(task, plan)
        assert len(plan) == max(report.lower_bound for report in reports) == least_cost(task)


@pytest.mark.parametrize("name", FORMULATIONS)
def test_each_formulation_has_just_the_true_plans(name):
    for task in TASKS[:16] + COSTLY[:4]:
        assert unpruned_fault(model_spec(name), task) is None
        assert pruned_fault(model_spec(name), task) is None


def two_counters(*targets):
    """Either counter may be raised to its own target."""
    variables = tuple(Variable(name, tuple("0123456")) for name in "ab")
    actions = tuple(
        Action(f"raise {v} from {x}", {v: frozenset([x])}, {v: x + 1})
        for v in range(2)
        for x in range(6)
    )
    goal = any_of({v: frozenset([x]), 1 - v: frozenset([0])} for v, x in enumerate(targets))
    return Task(variables, actions, (0, 0), goal)


@pytest.mark.parametrize("rule", [Potential, Windows])
def test_a_rule_estimates_from_the_nearest_alternative(rule):
    assert rule(two_counters(6, 4)).estimate == rule(two_counters(4, 6)).estimate == 4


@pytest.mark.parametrize("targets", [(6, 2), (2, 6)])
def test_a_smaller_task_that_suits_only_the_farther_alternative_is_caught(targets):
    task = two_counters(*targets)
    weights = [[6, 5, 4, 3, 2, 1, 0]] * 2
    with pytest.raises(InternalError, match="is left out, and may fit"):
        check_trim(task, 2, trim(task, weights, []))
    check_trim(task, 1, trim(task, weights, []))


class OnlyTheImpliedGoal(saitan.Basic):
    handles_alternative_goals = True

    def some_alternative_of_the_goal(self):
        pass


class OnlyTheFirst(saitan.Rule):
    handles_alternative_goals = True

    def apply(self, formulation):
        formulation.model.add_bool_and(
            formulation.literals(formulation.horizon, self.task.goals[0])
        )


@pytest.mark.parametrize(
    ("mistake", "fault"), [(OnlyTheImpliedGoal, "is not a plan"), (OnlyTheFirst, "is refuted")]
)
def test_the_kit_tests_the_claim(mistake, fault):
    with pytest.raises(AssertionError, match=rf"(?s){fault}.*goal: .*; or "):
        check_formulation(mistake, tasks=30)


def test_a_formulation_without_the_claim_is_refused_everywhere(tmp_path):
    class Mine(saitan.Basic):
        pass

    puzzle = jugs([{"a": 1}, {"b": 4}])
    words = "Mine does not say that it handles alternative goals"
    with pytest.raises(saitan.InputError, match=words):
        saitan.solve(puzzle, 4, formulation=Mine)
    with pytest.raises(saitan.InputError, match=words):
        check_formulation(Mine, puzzles=[puzzle])
