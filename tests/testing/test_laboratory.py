"""Formulations and the testing kit."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import settings
from support import EXAMPLES, FIVE_MOVES, optimum, shogi

import saitan
from saitan.solvers.bounded.formulations import FORMULATIONS
from saitan.solvers.bounded.formulations.basic import Basic
from saitan.solvers.bounded.pruning import RULES, move_pruning
from saitan.testing import check_formulation, check_puzzle

MINE = f"{EXAMPLES / 'my_encoding.py'}:MyEncoding"
EVERY_RULE = "+".join(RULES)
SPECS = [
    *FORMULATIONS,
    MINE,
    *(f"basic+{rule}" for rule in RULES),
    *(f"{name}+{EVERY_RULE}" for name in ("split", "integer", MINE)),
]


@pytest.mark.parametrize(
    "spec",
    [pytest.param(s, marks=pytest.mark.slow) if EVERY_RULE in s else s for s in SPECS],
    ids=lambda spec: spec.rpartition(":")[2],
)
def test_formulations_pass_the_kit(spec):
    examples = settings().max_examples
    check_formulation(
        spec, tasks=2 * examples if spec == "tuned" else examples // 3, seed=SPECS.index(spec)
    )
    assert optimum(shogi(*FIVE_MOVES), formulation=spec, engine="cpsat") == 5


class NoFrame(Basic):
    def frame(self, t, causes):
        if t != 1:
            super().frame(t, causes)


class NoForbidding(Basic):
    def no_move_into_a_forbidden_state(self, t):
        pass


class ForbidsWhileIdle(Basic):
    def no_move_into_a_forbidden_state(self, t):
        for condition in self.task.forbidden:
            self.model.add_bool_or([~literal for literal in self.literals(t + 1, condition)])


class NeverTheSameVariableTwice(Basic):
    def prune(self):
        for t in range(self.horizon - 1):
            for a, first in enumerate(self.task.actions):
                for b, second in enumerate(self.task.actions):
                    if first.effects.keys() == second.effects.keys():
                        self.model.add_bool_or([~self.takes(t, a), ~self.takes(t + 1, b)])


@pytest.mark.parametrize(
    ("planted", "message"),
    [
        (NoFrame, "is accepted, and is not a plan"),
        (NoForbidding, "is accepted, and is not a plan"),
        (ForbidsWhileIdle, "is refused"),
        (NeverTheSameVariableTwice, "is refuted, but search finds a plan"),
    ],
)
def test_the_kit_finds_planted_bugs_and_shows_a_small_case(planted, message):
    with pytest.raises(AssertionError, match=message) as failure:
        check_formulation(planted)
    assert str(failure.value).count(": when ") <= 3


class OrderThatIgnoresForbiddenStates(move_pruning.Order):
    def __init__(self, task):
        super().__init__(replace(task, forbidden=()))
        self.task = task


def test_the_kit_finds_an_order_rule_that_ignores_forbidden_states():
    with pytest.raises(AssertionError, match="is refuted"):
        check_formulation("basic+shortcut", rules=[OrderThatIgnoresForbiddenStates], tasks=600)


def test_an_unsound_formulation_is_caught_by_the_cross_check():
    with pytest.raises(saitan.InternalError):
        saitan.prove("hanoi-linear:1", formulation=NeverTheSameVariableTwice)


def test_the_example_is_short_and_loads_from_its_file(cli):
    assert len((EXAMPLES / "my_encoding.py").read_text().splitlines()) < 60
    words = "--formulation", MINE + "+order", "--param", "use_phase_saving=false"
    assert cli("prove", "hanoi:3", *words, "--json").json["cross_checked"]


def test_a_broken_formulation_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text("import saitan\nclass A(saitan.Formulation): pass\n")
    assert (
        "must define encode and takes" in cli("prove", "hanoi:2", "--formulation", "mine.py:A").err
    )
    (tmp_path / "bad.py").write_text("\n1 / 0\n")
    assert (
        "bad.py, line 2: ZeroDivisionError"
        in cli("prove", "hanoi:2", "--formulation", "bad.py:A").err
    )


def counter(most, **functions):
    steps = [
        saitan.Move(f"+{d}", {"n": n}, {"n": n + d})
        for n in range(7)
        for d in (1, 2)
        if n + d <= most
    ]
    return saitan.define(
        "counter",
        variables={"n": range(7)},
        actions=steps,
        start={"n": 0},
        goal={"n": 5},
        **functions,
    )


def add_one_or_two(state):
    return [(f"+{d}", {"n": state["n"] + d}) for d in (1, 2) if state["n"] + d < 7]


def test_a_puzzle_in_python_with_plain_rules_and_a_drawing(tmp_path):
    puzzle = counter(6, rules=add_one_or_two, draw=lambda state: "o" * state["n"])
    check_puzzle(puzzle)
    result = saitan.prove(puzzle, engines=["cpsat", "reference", "csp"], certificate=tmp_path / "c")
    assert (result.length, result.cross_checked, result.notes) == (3, True, ())
    assert saitan.check(tmp_path / "c").length == 3
    assert saitan.explore(puzzle).farthest == ("ooooo",)


def test_the_kit_finds_a_task_that_differs_from_its_rules():
    with pytest.raises(
        AssertionError, match=r"plain rules allow \+2 and the Task does not here:\nn = 4"
    ):
        check_puzzle(counter(5, rules=add_one_or_two))
    with pytest.raises(saitan.InputError, match="no plain rules"):
        check_puzzle(counter(6))


def test_a_users_missing_move_far_from_the_start_and_off_the_plan_is_caught():
    def rules(state):
        n = state["n"]
        yield from ((f"to {m}", {"n": m}) for m in (n - 1, n + 1) if -150 <= m <= 300)
        yield from [("jump", {"n": 300})] * (n == -150)

    line = range(-150, 301)
    steps = [
        saitan.Move(f"to {m}", {"n": n}, {"n": m})
        for n in line
        for m in (n - 1, n + 1)
        if m in line
    ]
    ends = {"start": {"n": 0}, "goal": {"n": 300}}
    with pytest.raises(saitan.InternalError, match="allow jump"):
        saitan.prove(
            saitan.define("line", variables={"n": line}, actions=steps, rules=rules, **ends)
        )


def test_mistakes_in_a_definition_are_named():
    with pytest.raises(saitan.InputError, match="counter: action 12: variable 'n' has no value 7"):
        counter(7)
    with pytest.raises(saitan.InputError, match="counter: forbidden: expected a list"):
        counter(6, forbidden={"n": 2})
    with pytest.raises(saitan.InputError, match="both named counter"):
        saitan.compare([counter(5), counter(6)])
    assert optimum(counter(6, forbidden=[{"n": np.arange(2, 3)}])) == 3


def test_a_formulation_that_crashes(cli, tmp_path):
    typo = (EXAMPLES / "my_encoding.py").read_text().replace("needs + gives", "neds + gives")
    (tmp_path / "typo.py").write_text(typo)
    words = "hanoi:2", "--formulation", "typo.py:MyEncoding"
    assert cli("export", *words, "--horizon", 3, "-o", "a.pbtxt").code == 2
    done = cli("compare", *words)
    assert done.code == 3 and "NameError" in done.out and "precondition_and_effects" in done.out


def test_missionaries_and_cannibals(capsys):
    river = runpy.run_path(str(EXAMPLES / "missionaries.py"), run_name="__main__")["river"]
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("11 crossings") and lines[1:] == ["4 ways", "4 pairs: unsolvable"]
    assert "only the Task" in saitan.prove(river(3, 2), engines=["bfs"]).notes[0]
    assert saitan.compare(river(3, 2), formulations=["split"]).runs[0].length == 11


def test_compare_fails_on_any_disagreement():
    with pytest.raises(saitan.InternalError, match="disagree"):
        saitan.compare("hanoi-linear:1", formulations=["basic", NeverTheSameVariableTwice])
