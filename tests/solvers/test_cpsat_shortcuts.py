"""The two ways in which `cpsat` saves building: a smaller Task, and a cheap attempt first."""

import random
from dataclasses import replace

import pytest
from support import shogi

import saitan
from saitan.models.task import Action, Task, Variable
from saitan.proving import audit
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cpsat import engine, horizon_tasks, solving
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.formulations.basic import Basic
from saitan.solvers.bounded.loop import Query
from saitan.solvers.bounded.pruning import RULES, move_pruning, windows
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import trim
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs
from saitan.solvers.settings import Settings
from saitan.testing.random_tasks import random_task


def reduced(puzzle):
    return audit.checked_reduction(saitan.load(puzzle) if isinstance(puzzle, str) else puzzle).task


def job(task, formulation="tuned", justify=check_trim, **options):
    return Job(task, Settings(model_spec=resolve(formulation), **options), justify=justify)


def decide(given, horizon):
    return engine.CpSat(given).decide(Query(horizon))


def solves(task, plan):
    state = task.start
    for a in plan:
        state = task.apply(task.actions[a], state)
    return task.is_goal(state)


def step(name, origin, target):
    return Action(name, {0: frozenset([origin])}, {0: target})


# Two steps lead from 0 to 2. The way round by 3 takes three, and wastes one.
FORK = Task(
    (Variable("at", tuple("0123")),),
    (step("aside", 0, 3), step("back", 3, 1), step("on", 0, 1), step("on", 1, 2)),
    (0,),
    {0: frozenset([2])},
)
WEIGHTS = [[2, 1, 0, 2]]
OPEN_BOARD = ("6/6/6/6/6/KG4", "4GK/6/6/6/6/6")


@pytest.fixture
def solved(monkeypatch):
    """The parameters and the answer of each call to the solver."""
    calls = []
    solve = solving.solve

    def recorded(model, params, seed, stop):
        answer = solve(model, params, seed, stop)
        calls.append((params, answer.status))
        return answer

    monkeypatch.setattr(solving, "solve", recorded)
    return calls


def test_a_horizon_gets_a_smaller_task_and_its_plan_is_the_whole_tasks():
    task = reduced(shogi(*OPEN_BOARD))
    trimmed = decide(job(task), 10)
    whole = decide(job(task, justify=None), 10)
    assert len(trimmed.plan) == 10 and solves(task, trimmed.plan)
    assert trimmed.tried.variables < whole.tried.variables / 3


def test_actions_with_one_name_are_mapped_back_apart():
    assert decide(job(FORK), 2).plan == [2, 3]


@pytest.mark.parametrize("formulation", ["tuned", "split+potential", "integer+potential"])
def test_the_solver_itself_refutes_a_horizon_with_negative_slack(formulation, solved):
    reports = list(engine.run(job(reduced(shogi(*OPEN_BOARD)), formulation)))
    tried = {r.horizon.horizon: r.horizon.status for r in reports if r.horizon}
    assert tried == {10: "feasible", 9: "infeasible"}
    assert [status for _, status in solved] == ["feasible", "infeasible"]
    assert reports[-1].lower_bound == 10


def test_a_smaller_task_without_a_plan_refutes_only_its_own_horizon():
    reports = list(engine.run(job(FORK, schedule="linear")))
    assert not any(report.unsolvable for report in reports)
    assert [report.lower_bound for report in reports if report.horizon] == [1, 2, 2]


def test_only_a_built_in_with_the_potential_is_trimmed():
    def trims(model_spec, justify=check_trim):
        return horizon_tasks.Encoders(FORK, model_spec, justify).choose(2).trim is not None

    class Mine(Basic):
        pass

    assert trims(resolve("tuned")) and trims(resolve("basic+potential"))
    assert not trims(resolve("tuned"), justify=None)
    assert not trims(resolve("ordered+windows"))
    assert not trims(resolve(Mine)._replace(rules=(RULES["potential"],)))


def test_a_real_run_is_trimmed():
    result = saitan.prove("shogi-yagura", engines=["cpsat"])
    assert result.length == 13
    assert max(horizon.variables for horizon in result.engines["cpsat"].horizons) < 2000


def test_an_export_has_the_whole_task(cli, tmp_path):
    assert cli("export", "shogi-mino", "--horizon", 5, "-o", "whole.pbtxt").code == 0
    exported = (tmp_path / "whole.pbtxt").read_text().count("variables {")
    assert exported > 5 * len(reduced("shogi-mino").actions)


def test_the_check_accepts_a_trim_for_its_own_horizon_only():
    made = trim(FORK, WEIGHTS, [1, 2, 3])
    assert [action.name for action in made.smaller.actions] == ["2", "3"]
    check_trim(FORK, 2, made)
    with pytest.raises(saitan.InternalError, match="aside is left out, and may fit"):
        check_trim(FORK, 3, made)


def test_the_check_allows_for_a_plan_shorter_than_the_horizon():
    """Every action gains weight here, so spare steps are best left idle."""
    task = replace(FORK, actions=(step("there", 0, 2),))
    with pytest.raises(saitan.InternalError, match="may fit"):
        check_trim(task, 5, trim(task, [[0, 0, 1, 0]], []))


def forgeries():
    right = trim(FORK, WEIGHTS, [1, 2, 3])
    first, second = right.smaller.actions
    misnamed = (first._replace(name="3"), second._replace(name="2"))
    yield trim(FORK, WEIGHTS, [1, 2]), "may fit"
    yield right._replace(weights=[[0, 0, 0, 0]]), "may fit"
    yield right._replace(weights=[[2, 1, 0]]), "one weight for each fact"
    yield right._replace(weights=[[float("nan")] * 4]), "not a whole number"
    yield right._replace(traps=[[{1}]]), "leads out"
    yield right._replace(traps=[[{2}]]), "suits the goal"
    yield right._replace(smaller=replace(right.smaller, actions=(first,))), "traps leave"
    yield right._replace(smaller=replace(right.smaller, actions=misnamed)), "traps leave"


@pytest.mark.parametrize(("forged", "message"), list(forgeries()))
def test_the_check_refuses_a_forged_trim(forged, message):
    with pytest.raises(saitan.InternalError, match=message):
        check_trim(FORK, 2, forged)


def test_an_unsound_trim_stops_the_engine_before_any_bound(monkeypatch):
    monkeypatch.setattr(Potential, "fitting", lambda self, horizon: [])
    with pytest.raises(saitan.InternalError, match="horizon 2 is not justified"):
        for report in engine.run(job(FORK)):
            assert report.lower_bound == 0


def test_the_deferred_rules_are_not_analysed_if_a_cheap_attempt_settles_it(monkeypatch, solved):
    monkeypatch.setattr(move_pruning, "Facts", None)
    monkeypatch.setattr(windows, "Facts", None)
    task = reduced(shogi(*OPEN_BOARD))
    assert len(task.actions) > engine.FEW_ACTIONS
    *_, last = engine.run(job(task, justify=None))
    assert last.lower_bound == 10
    assert all("max_deterministic_time" in params for params, _ in solved)


def test_a_cheap_attempt_that_gives_up_is_followed_by_the_full_one(monkeypatch, solved):
    monkeypatch.setattr(engine, "FEW_ACTIONS", 0)
    monkeypatch.setattr(engine, "MAX_CHEAP_EFFORT", 0)
    task = reduced("guarini")
    backend = engine.CpSat(job(task))
    found = backend.decide(Query(16))
    assert len(found.plan) == 16 and solves(task, found.plan)
    full = Encoder(task, resolve("tuned")).encode(16)
    assert found.tried.constraints == len(full.model.proto.constraints)
    assert backend.decide(Query(15)).tried.status == "infeasible"
    limited = [("max_deterministic_time" in params, status) for params, status in solved]
    assert limited == [(True, "unknown"), (False, "feasible"), (False, "infeasible")]


@pytest.mark.parametrize(
    "limit", ["max_deterministic_time", "max_number_of_conflicts", "max_time_in_seconds"]
)
def test_a_users_limit_is_on_the_one_solve_of_a_horizon(limit, monkeypatch, solved):
    monkeypatch.setattr(engine, "FEW_ACTIONS", 0)
    outcome = decide(job(reduced("hanoi-4peg:6"), params={limit: "0"}), 16)
    assert outcome.tried.status == "unknown"
    ((params, _),) = solved
    assert {name: params[name] for name in params if name.startswith("max_")} == {limit: "0"}


def test_rules_that_are_named_one_by_one_are_not_deferred(solved):
    every_rule = "+".join(["basic", *RULES])
    decide(job(reduced(shogi(*OPEN_BOARD)), every_rule, justify=None), 1)
    ((params, _),) = solved
    assert "max_deterministic_time" not in params


@pytest.mark.parametrize("effort", [0, 1])
def test_each_horizon_agrees_with_search_whether_or_not_the_attempt_gives_up(effort, monkeypatch):
    monkeypatch.setattr(engine, "FEW_ACTIONS", 0)
    monkeypatch.setattr(engine, "_cheap_effort", lambda formulation: effort)
    rng = random.Random(effort)
    for _ in range(30):
        task = random_task(rng)
        *_, last = bfs.run(Job(task))
        for horizon in range(5):
            tried, plan, _ = decide(job(task), horizon)
            if last.plan is None or horizon < len(last.plan):
                assert tried.status == "infeasible"
            else:
                assert len(plan) <= horizon and solves(task, plan)
