"""`cpsat` with costs: every bound against the true cost."""

import math
import random
from dataclasses import replace

import pytest
from costly import costly_tasks
from oracles import costs_to_the_goal, reaches_the_goal
from support import EXAMPLES

import saitan
from saitan.models.task import MAX_COST, Action, Task, Variable
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cost_bounds import CostBounds
from saitan.solvers.bounded.cpsat import engine
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.formulations.basic import Basic
from saitan.solvers.bounded.loop import MAX_HORIZON, Outcome, Query, try_horizons
from saitan.solvers.bounded.pruning import RULES, RuleRow
from saitan.solvers.bounded.pruning.move_pruning import Order, Shortcut
from saitan.solvers.bounded.pruning.trim import trim
from saitan.solvers.bounded.schedules import Estimate, gallop, linear
from saitan.solvers.engine import Horizon, Job
from saitan.solvers.settings import Settings
from saitan.testing import check_formulation
from saitan.testing.random_tasks import random_task_with_costs
from saitan.testing.search import dijkstra

BRIDGE = EXAMPLES / "bridge.toml"
PRICE_LISTS = [(1, 2, 3), (2, 3), (5,), (1, 1, 10), (3, 4, MAX_COST)]


def positive_tasks(seed, each):
    tasks = []
    for number, prices in enumerate(PRICE_LISTS):
        tasks += costly_tasks(100 * seed + number, each, prices)
    return tasks


def road(steps, leap, step=1):
    """So many steps to the goal, or one leap. Spare values keep the states from being few."""
    places = Variable("at", tuple(map(str, range(steps + 50))))
    actions = [Action(f"to {x + 1}", {0: frozenset([x])}, {0: x + 1}, step) for x in range(steps)]
    actions.append(Action("leap", {0: frozenset([0])}, {0: steps}, leap))
    return Task((places,), tuple(actions), (0,), {0: frozenset([steps])})


def job(task, formulation="tuned", **more):
    return Job(task, Settings(model_spec=resolve(formulation)), justify=check_trim, **more)


def plans_within(task, horizon):
    """For each number of moves up to the horizon, the cheapest plans to each goal state."""
    layer = {task.start: []}
    for _ in range(horizon + 1):
        yield from (plan for state, plan in layer.items() if task.is_goal(state))
        onward = {}
        for state, plan in layer.items():
            for a, after in task.successors(state):
                ways = [onward.get(after, [*plan, a]), [*plan, a]]
                onward[after] = min(ways, key=task.cost_of)
        layer = onward


def by_search(task, schedule=gallop, **more):
    """The loop's Reports, with a back end that gives the first plan that will do."""

    def backend(query):
        for plan in plans_within(task, query.horizon):
            if query.budget is None or task.cost_of(plan) <= query.budget:
                return Outcome(Horizon(query.horizon, "feasible", 0), plan)
        return Outcome(Horizon(query.horizon, "infeasible", 0), None)

    return try_horizons(Job(task, **more), backend, schedule)


def checked(task, reports):
    """The last bound and the best cost, once every Report has been held against the truth."""
    optimum = costs_to_the_goal(task)[task.start]
    bound = 0
    best = math.inf
    for report in reports:
        bound = max(bound, math.inf if report.unsolvable else report.lower_bound)
        assert bound <= optimum, "a false bound"
        if report.plan is not None:
            assert reaches_the_goal(task, report.plan)
            best = min(best, task.cost_of(report.plan))
    return bound, best


def assert_proves(task, reports):
    bound, best = checked(task, reports)
    assert bound == best, "no proof"


@pytest.mark.parametrize("schedule", [gallop, linear])
def test_the_loop_proves_the_true_cost(schedule):
    for task in positive_tasks(1, 8):
        assert_proves(task, by_search(task, schedule))


@pytest.mark.parametrize("expected", [0, 1, 11, 12, 13, 40, 10**30])
def test_an_expected_cost_is_only_a_hint(expected):
    task = road(6, leap=40, step=2)
    assert_proves(task, by_search(task, expected=expected))


@pytest.mark.parametrize("formulation", ["tuned", "basic", "split+order", "integer+shortcut"])
def test_the_engine_proves_the_true_cost(formulation):
    tasks = [task for task in positive_tasks(len(formulation), 4) if dijkstra(task)]
    assert len(tasks) >= 8
    for task in tasks:
        assert_proves(task, engine.run(job(task, formulation, cores=2)))


def test_the_rules_together_keep_a_plan_within_both_the_horizon_and_the_budget():
    for task in positive_tasks(2, 6):
        backend = engine.CpSat(job(task))
        for horizon in range(1, 5):
            cost = min(map(task.cost_of, plans_within(task, horizon)), default=None)
            if cost is not None and task.has_costs:
                assert task.cost_of(backend.decide(Query(horizon, cost)).plan) == cost
                assert backend.decide(Query(horizon, cost - 1)).tried.status == "infeasible"


def test_a_smaller_task_of_unit_costs_still_has_its_budget():
    task = road(2, leap=9)
    dead_end = Action("stray", {0: frozenset([0])}, {0: 7}, 9)
    task = replace(task, actions=(*task.actions[:2], dead_end))
    backend = engine.CpSat(job(task))
    assert not backend.tasks.for_horizon(2).encoder.task.has_costs
    assert backend.decide(Query(2, 1)).tried.status == "infeasible"


def test_a_trim_that_changes_a_cost_is_refused():
    task = road(2, leap=9)
    made = trim(task, [[0] * 52], [0, 1, 2])
    check_trim(task, 2, made)
    dearer = tuple(action._replace(cost=9) for action in made.smaller.actions)
    with pytest.raises(saitan.InternalError, match="traps leave"):
        check_trim(task, 2, made._replace(smaller=replace(made.smaller, actions=dearer)))


def test_a_horizon_that_cannot_be_covered_ends_with_a_plan_a_bound_and_a_note():
    """The cheapest plan is longer than any horizon that the loop tries."""
    task = road(MAX_HORIZON + 8, leap=MAX_COST, step=3)
    leap = len(task.actions) - 1

    def backend(query):
        if query.horizon > 0 and query.budget is None:
            return Outcome(Horizon(query.horizon, "feasible", 0), [leap])
        return Outcome(Horizon(query.horizon, "infeasible", 0), None)

    reports = list(try_horizons(Job(task), backend, gallop))
    assert [report.plan for report in reports if report.plan] == [[leap]]
    assert max(report.lower_bound for report in reports) == 3 * (MAX_HORIZON + 1)
    assert not any(report.unsolvable for report in reports)
    assert "could have 8,249 moves, and it tries no horizon above 8,192" in reports[-1].note


def test_the_last_horizon_is_exactly_long_enough():
    """Five steps cost 10 and the leap 11, so an error of one move loses the optimum."""
    task = road(5, leap=11, step=2)
    assert checked(task, by_search(task, linear)) == (10, 10)
    bounds = CostBounds(task)
    assert [bounds.covering_horizon(budget) for budget in (9, 10, 11, 1000)] == [4, 5, 5, 54]
    assert [bounds.lower_bound(horizon, 10) for horizon in (3, 4, 5)] == [8, 10, 11]
    assert [bounds.lower_bound(horizon, 1000) for horizon in (53, 54)] == [108, 1001]
    assert bounds.lower_bound(4, None) == 10


class ShortcutThatIgnoresCosts(Shortcut):
    handles_costs = True

    def __init__(self, task):
        actions = tuple(action._replace(cost=1) for action in task.actions)
        super().__init__(replace(task, actions=actions))


def test_the_kit_catches_a_shortcut_that_ignores_costs():
    with pytest.raises(AssertionError, match=r"(?s)with budget \d+ is refuted.*at cost"):
        check_formulation("basic", rules=[ShortcutThatIgnoresCosts], tasks=30)


def test_the_kit_draws_cheapest_plans_that_are_not_the_shortest():
    rng = random.Random(0)
    longer = 0
    for _ in range(75):
        task = random_task_with_costs(rng)
        optimum = dijkstra(task)
        assert (optimum.cost if optimum else math.inf) == costs_to_the_goal(task)[task.start]
        if optimum and task.cost_of(next(plans_within(task, optimum.moves))) > optimum.cost:
            longer += 1
    assert longer >= 10


def test_a_free_action_is_refused():
    (report,) = engine.run(job(road(3, leap=1, step=0)))
    assert (report.lower_bound, report.plan, report.unsolvable) == (0, None, False)
    assert "free" in report.note


def test_a_plan_over_its_budget_is_an_error():
    def backend(query):
        return Outcome(Horizon(query.horizon, "feasible", 0), [3])

    with pytest.raises(saitan.InternalError, match="its budget was 8"):
        list(try_horizons(Job(road(3, leap=9)), backend, gallop, Estimate(1)))


class Silent(Basic):
    pass


class Claims(Basic):
    handles_costs = True


class Heir(Claims):
    pass


@pytest.mark.parametrize("kind", [Silent, Heir])
def test_a_formulation_without_its_own_claim_is_refused(kind):
    with pytest.raises(saitan.InputError, match="does not say that it handles costs"):
        saitan.prove(BRIDGE, engines=["cpsat"], formulation=kind)
    with pytest.raises(saitan.InputError, match="does not say that it handles costs"):
        next(engine.run(job(road(3, leap=9), kind)))


@pytest.mark.parametrize("formulation", ["tuned", Claims])
def test_the_bridge(formulation):
    result = saitan.prove(BRIDGE, engines=["cpsat"], formulation=formulation)
    assert (result.status, result.cost, result.length) == ("optimal", 17, 5)
    last = result.engines["cpsat"].horizons[-1]
    assert (last.status, last.budget) == ("infeasible", 16)


def test_unit_costs_have_no_budget():
    reports = engine.run(job(road(3, leap=1)))
    assert {report.horizon.budget for report in reports if report.horizon} == {None}


class HeirOfARule(Order):
    def apply(self, formulation):
        formulation.model.add_bool_or([])


def test_a_rule_without_its_own_claim_is_switched_off_and_named(monkeypatch):
    monkeypatch.setitem(RULES, "heir", RuleRow(f"{__name__}:HeirOfARule", ""))
    task = road(3, leap=9)
    reports = list(engine.run(job(task, "basic+potential+heir")))
    assert_proves(task, reports)
    assert "left out heir" in reports[0].warnings[0]
