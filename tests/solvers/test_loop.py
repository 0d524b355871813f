"""The horizon loop and its schedules, with a back end that only knows the answer."""

import pytest

import saitan
from saitan.solvers.bounded.loop import Outcome, try_horizons
from saitan.solvers.bounded.schedules import Bounds, Estimate, gallop, linear
from saitan.solvers.engine import Horizon, Job

ROOMY = saitan.load("hanoi:12").task


def run(length, schedule=gallop, task=ROOMY, estimate=0, gives_up_at=None, **job):
    """The horizons tried, and the last report. Plans are as long as their horizon allows."""

    def backend(query):
        horizon = query.horizon
        if horizon == gives_up_at:
            return Outcome(Horizon(horizon, "unknown", 0), None)
        if length is None or horizon < length:
            return Outcome(Horizon(horizon, "infeasible", 0), None)
        return Outcome(Horizon(horizon, "feasible", 0), [0] * horizon)

    reports = list(try_horizons(Job(task, **job), backend, schedule, Estimate(estimate)))
    return [report.horizon.horizon for report in reports if report.horizon], reports


@pytest.mark.parametrize("schedule", [gallop, linear])
@pytest.mark.parametrize("estimate", [0, 5, 300])
def test_every_length_gets_its_plan_and_the_refutation_below(schedule, estimate):
    for length in (1, 2, 7, 22, 64, 100):
        tried, reports = run(length, schedule, estimate=estimate)
        assert {length - 1, length} <= set(tried)
        assert len(set(tried)) == len(tried)
        assert reports[-1].lower_bound == length


def test_gallop_skips_most_horizons_and_linear_none():
    assert len(run(1024)[0]) < 30
    assert run(5, linear)[0] == [0, 1, 2, 3, 4, 5]


def test_gallop_takes_shorter_strides_when_effort_grows_fast():
    gentle = Bounds(refuted={64: 0, 128: 100})
    steep = Bounds(refuted={64: 0, 128: 1_000_000})
    assert 128 < gallop(steep, ()) < gallop(gentle, ()) <= 256


def test_a_cheap_refutation_is_no_reason_for_a_long_stride():
    assert gallop(Bounds(Estimate(12), refuted={12: 0, 16: 150, 21: 400}), ()) == 24
    assert gallop(Bounds(refuted={21: 400}), ()) == 24
    assert gallop(Bounds(Estimate(21, is_near=True), refuted={21: 0}), ()) == 22
    assert gallop(Bounds(Estimate(68, is_near=True), refuted={68: 0, 69: 0}), ()) == 72


def test_a_second_core_takes_the_horizon_just_below():
    assert gallop(Bounds(refuted={15: 0}), [22]) == 21
    assert gallop(Bounds(refuted={10: 0}, upper=30), [29]) == 21
    assert gallop(Bounds(refuted={27: 0}, upper=30), [29]) is None


def test_an_expected_length_is_tried_at_once():
    assert run(22, expected=22)[0] == [21, 22]
    assert run(3, linear, expected=3)[0] == [0, 1, 2, 3]


@pytest.mark.parametrize("expected", [0, 1, 10, 21, 23, 40])
def test_a_wrong_expectation_only_wastes_time(expected):
    tried, reports = run(22, expected=expected)
    assert {21, 22} <= set(tried)
    assert max(report.lower_bound for report in reports) == 22


def test_an_undecided_horizon_raises_no_bound():
    _, reports = run(9, linear, gives_up_at=4)
    assert max(report.lower_bound for report in reports) == 4
    assert "did not decide horizon 4" in reports[-1].note


def test_only_a_horizon_beyond_every_state_shows_that_there_is_no_plan():
    tried, reports = run(None, task=saitan.load("hanoi:2").task)
    assert (max(tried), reports[-1].unsolvable) == (8, True)
    tried, reports = run(None)
    assert (max(tried), reports[-1].unsolvable) == (8192, False)
