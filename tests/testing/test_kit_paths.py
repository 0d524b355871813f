"""The kit tries every model that `cpsat` may build, so it finds a fault planted in each."""

import pytest

from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import Trim
from saitan.solvers.bounded.pruning.windows import Windows
from saitan.testing import check_formulation, pruned


@pytest.fixture
def one_step_too_strict(monkeypatch):
    fitting = Potential.fitting
    monkeypatch.setattr(Potential, "fitting", lambda self, horizon: fitting(self, horizon - 1))


@pytest.mark.usefixtures("one_step_too_strict")
def test_a_trim_that_drops_too_much_fails_its_check():
    with pytest.raises(AssertionError, match="is left out, and may fit"):
        check_formulation("tuned")


@pytest.mark.usefixtures("one_step_too_strict")
def test_it_is_found_even_if_the_check_is_blind(monkeypatch):
    monkeypatch.setattr(pruned, "check_trim", lambda task, horizon, trim: None)
    with pytest.raises(AssertionError, match="on its smaller Task is refuted"):
        check_formulation("basic+potential")


def test_a_plan_that_is_not_mapped_back(monkeypatch):
    monkeypatch.setattr(Trim, "in_whole_task", lambda self, plan: list(plan))
    with pytest.raises(AssertionError, match=r"on its smaller Task, \[.*\] is accepted"):
        check_formulation("tuned")


def test_a_fault_that_only_the_trials_model_shows(monkeypatch):
    sound = Encoder.encode_without_deferred_rules

    def never_idle(encoder, horizon):
        formulation = sound(encoder, horizon)
        idles = [formulation.takes(t, formulation.idle) for t in range(horizon)]
        formulation.model.add_bool_and([~idle for idle in idles])
        return formulation

    monkeypatch.setattr(Encoder, "encode", sound)
    monkeypatch.setattr(Encoder, "encode_without_deferred_rules", never_idle)
    with pytest.raises(AssertionError, match="without the deferred rules is refuted"):
        check_formulation("tuned")


def test_a_fault_in_a_deferred_rule(monkeypatch):
    analyse = Windows.__init__

    def one_step_late(windows, task):
        analyse(windows, task)
        windows.action_from_start += 1

    monkeypatch.setattr(Windows, "__init__", one_step_late)
    with pytest.raises(AssertionError, match=r"Horizon \d+ is refuted"):
        check_formulation("tuned")
