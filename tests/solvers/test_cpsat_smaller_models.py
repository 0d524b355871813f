"""The two ways in which `cpsat` builds less: it trims the Task, and it defers rules."""

import random
from dataclasses import replace

import pytest
from oracles import costs_to_the_goal, reaches_the_goal
from support import shogi

import saitan
from saitan.models.task import Action, Task, Variable
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cpsat import engine, horizon_tasks
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.formulations.basic import Basic
from saitan.solvers.bounded.loop import Query
from saitan.solvers.bounded.pruning import RULES
from saitan.solvers.bounded.pruning.trim import trim
from saitan.solvers.engine import Job
from saitan.solvers.settings import Settings
from saitan.testing.random_tasks import random_task


def job(task, formulation="tuned", justify=check_trim, **options):
    return Job(task, Settings(model_spec=resolve(formulation), **options), justify=justify)


def decide(given, horizon):
    return engine.CpSat(given).decide(Query(horizon))


def step(name, origin, target):
    return Action(name, {0: frozenset([origin])}, {0: target})


# Two steps lead from 0 to 2. The way round by 3 takes three.
FORK = Task(
    (Variable("at", tuple("0123")),),
    (step("aside", 0, 3), step("back", 3, 1), step("on", 0, 1), step("on", 1, 2)),
    (0,),
    {0: frozenset([2])},
)
WEIGHTS = [[2, 1, 0, 2]]
OPEN_BOARD = ("6/6/6/6/6/KG4", "4GK/6/6/6/6/6")


def test_a_horizon_gets_a_smaller_task_and_its_plan_is_the_whole_tasks():
    task = saitan.reduced(shogi(*OPEN_BOARD))
    trimmed = decide(job(task), 10)
    whole = decide(job(task, justify=None), 10)
    assert len(trimmed.plan) == 10 and reaches_the_goal(task, trimmed.plan)
    assert trimmed.tried.variables < whole.tried.variables / 3


def test_actions_with_one_name_are_mapped_back_apart():
    assert decide(job(FORK), 2).plan == [2, 3]


@pytest.mark.parametrize("formulation", ["tuned", "split+potential", "integer+potential"])
def test_the_solver_itself_refutes_a_horizon_with_negative_slack(formulation):
    task = saitan.reduced(shogi(*OPEN_BOARD))
    reports = list(engine.run(job(task, formulation)))
    tried = {r.horizon.horizon: r.horizon.status for r in reports if r.horizon}
    assert tried == {10: "feasible", 9: "infeasible"}
    assert reports[-1].lower_bound == 10
    with pytest.raises(saitan.InputError, match="CP-SAT refuses"):  # so it is asked
        decide(job(task, formulation, params={"num_workers": "-1"}), 9)


def test_a_smaller_task_without_a_plan_refutes_only_its_own_horizon():
    reports = list(engine.run(job(FORK, schedule="linear")))
    assert not any(report.unsolvable for report in reports)
    assert [report.lower_bound for report in reports if report.horizon] == [1, 2, 2]


def test_only_a_built_in_with_the_potential_is_trimmed():
    def trims(model_spec, justify=check_trim):
        return horizon_tasks.HorizonTasks(FORK, model_spec, justify).for_horizon(2).trim is not None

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
    assert exported > 5 * len(saitan.reduced("shogi-mino").actions)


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


def test_a_trim_that_fails_its_check_stops_the_engine_before_any_bound():
    def for_a_longer_horizon(task, horizon, made):
        check_trim(task, horizon + 1, made)

    with pytest.raises(saitan.InternalError, match="horizon 3 is not justified"):
        for report in engine.run(job(FORK, justify=for_a_longer_horizon)):
            assert report.lower_bound == 0


# The deferred rules.

ENDLESS_TRIAL = engine.Trial(few_actions=0, seconds_per_pair=1000, max_seconds=1000)
HOPELESS_TRIAL = engine.Trial(few_actions=0, max_seconds=0)


def has_every_rule(task, tried):
    full = Encoder(task, resolve("tuned")).encode(tried.horizon)
    return tried.constraints == len(full.model.proto.constraints)


def test_the_deferred_rules_are_not_analysed_if_the_trial_settles_it():
    task = saitan.reduced(shogi(*OPEN_BOARD))
    backend = engine.CpSat(job(task, justify=None))
    assert backend.estimate().horizon == 10
    assert [backend.decide(Query(t)).tried.status for t in (10, 9)] == ["feasible", "infeasible"]
    assert "deferred_rules" not in vars(backend.tasks.whole)


def test_a_trial_that_gives_up_is_followed_by_the_full_solve_and_by_no_other_trial():
    task = saitan.reduced("guarini")
    backend = engine.CpSat(job(task), HOPELESS_TRIAL)
    found = backend.decide(Query(16))
    assert len(found.plan) == 16 and reaches_the_goal(task, found.plan)
    assert has_every_rule(task, found.tried)
    backend.trial = ENDLESS_TRIAL
    refuted = backend.decide(Query(15)).tried
    assert refuted.status == "infeasible" and has_every_rule(task, refuted)


@pytest.mark.parametrize(
    "limit", ["max_deterministic_time", "max_number_of_conflicts", "max_time_in_seconds"]
)
def test_a_users_limit_is_on_the_one_solve_of_a_horizon(limit):
    task = saitan.reduced("hanoi-4peg:6")

    def tried(horizon, params):
        backend = engine.CpSat(job(task, justify=None, params=params), ENDLESS_TRIAL)
        return backend.decide(Query(horizon)).tried

    assert tried(16, {limit: "0"}).status == "unknown"
    assert has_every_rule(task, tried(7, {limit: "1000"}))
    assert not has_every_rule(task, tried(7, {}))


def test_rules_that_are_named_one_by_one_are_not_deferred():
    task = saitan.reduced("guarini")
    backend = engine.CpSat(
        job(task, "basic+order+shortcut+windows+potential", justify=None), ENDLESS_TRIAL
    )
    assert has_every_rule(task, backend.decide(Query(3)).tried)


@pytest.mark.parametrize(("seed", "trial"), list(enumerate([HOPELESS_TRIAL, ENDLESS_TRIAL])))
def test_each_horizon_agrees_with_search_whether_or_not_the_trial_gives_up(seed, trial):
    rng = random.Random(seed)
    for _ in range(30):
        task = random_task(rng)
        shortest = costs_to_the_goal(task)[task.start]
        for horizon in range(5):
            tried, plan, _ = engine.CpSat(job(task), trial).decide(Query(horizon))
            if horizon < shortest:
                assert tried.status == "infeasible"
            else:
                assert len(plan) <= horizon and reaches_the_goal(task, plan)
