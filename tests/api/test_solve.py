"""One horizon: `saitan.solve` and `saitan solve`."""

import bdb
import json
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from ortools.sat.python import cp_model
from support import EXAMPLES, SAITAN, make

import saitan

TALKS = """
import saitan

class Talks(saitan.Basic):
    def encode(self):
        print("encoding", self.horizon)
        super().encode()

class Fails(saitan.Basic):
    def encode(self):
        return {}["missing"]

class Hangs(saitan.Basic):
    def encode(self):
        print("begun", flush=True)
        while True:
            pass

class NeverMoves(saitan.Rule):
    def apply(self, formulation):
        formulation.model.add_bool_and([formulation.takes(0, formulation.idle)])
"""


def counter(costs):
    """From 0 to 3 by three steps, or by one leap."""
    steps = [saitan.Move(f"step {n}", {"n": n}, {"n": n + 1}) for n in range(3)]
    leap = saitan.Move("leap", {"n": 0}, {"n": 3})
    return saitan.define(
        "counter",
        variables={"n": range(4)},
        actions=[*steps, leap],
        start={"n": 0},
        goal={"n": 3},
        costs=costs,
    )


@pytest.mark.parametrize("formulation", ["basic", "tuned", "split", "integer+order"])
def test_both_sides_of_the_optimum(formulation):
    puzzle = saitan.load("hanoi:3")
    short = saitan.solve(puzzle, 6, formulation=formulation)
    assert (short.status, short.moves, short.core, short.rests_on) == ("infeasible", None, None, ())
    for horizon in (7, 10):
        found = saitan.solve(puzzle, horizon, formulation=formulation)
        assert (found.status, found.horizon, found.stopped) == ("feasible", horizon, "")
        assert 7 <= found.length == found.cost == len(found.moves) <= horizon
        *_, end = puzzle.plain.positions(found.moves)
        assert puzzle.plain.solved(end)


def test_horizon_0_and_a_goal_that_the_reduction_settles():
    solved = make("shogi", start="G1", goal="G1")
    assert saitan.solve(solved, 0).moves == ()
    assert saitan.solve("hanoi:1", 0).status == "infeasible"
    for formulation in ("tuned", "split", "integer"):
        lost = make("shogi", start="3/P2/3", goal="3/3/P2")
        assert saitan.solve(lost, 4, formulation=formulation).status == "infeasible"


def test_the_model_has_names_and_its_solutions_are_the_plans():
    found = saitan.solve("hanoi:2", 3, formulation="basic")
    names = {variable.name for variable in found.model.proto.variables}
    assert {"disc 1=A@0", "disc 2=C@3", "2 A>C@1", "idle@2"} <= names
    assert found.variables == len(names)
    assert found.constraints == len(found.model.proto.constraints)
    assert not found.model.has_objective()
    assert cp_model.CpSolver().solve(found.model) == cp_model.OPTIMAL


@pytest.mark.parametrize("formulation", ["basic", "split+order", "integer+windows"])
def test_every_variable_of_an_export_has_a_name(cli, formulation):
    cli("export", "hanoi:2", "--horizon", 2, "--formulation", formulation, "-o", "m.pbtxt")
    model = cp_model.CpModel()
    assert model.proto.parse_text_format(Path("m.pbtxt").read_text())
    assert model.proto.variables
    assert all("@" in variable.name for variable in model.proto.variables)


@pytest.mark.parametrize("costs", [{"leap": 10}, {"leap": 10, "step 1": 0}])
def test_a_horizon_counts_moves_whatever_they_cost(costs):
    puzzle = counter(costs)
    assert saitan.solve(puzzle, 0).status == "infeasible"
    dear = saitan.solve(puzzle, 2)
    assert (dear.moves, dear.length, dear.cost, dear.budget) == (("leap",), 1, 10, None)


def never_leap(formulation):
    """It keeps the cheapest plan, which is all that `handles_costs` promises."""
    leap = [action.name for action in formulation.task.actions].index("leap")
    formulation.model.add_bool_and(~formulation.takes(t, leap) for t in range(formulation.horizon))


class LeaplessRule(saitan.Rule):
    handles_costs = True
    apply = staticmethod(never_leap)


class Leapless(saitan.Basic):
    handles_costs = True
    prune = never_leap


@pytest.mark.parametrize(
    ("options", "rests_on"),
    [({"rules": [LeaplessRule]}, ()), ({"formulation": Leapless}, ("the formulation Leapless",))],
)
def test_pruning_that_keeps_only_the_cheapest_plan_refutes_no_horizon(options, rests_on):
    puzzle = counter({"leap": 10})
    dear = saitan.solve(puzzle, 1, **options)
    assert dear.moves == ("leap",) and "without pruning" in dear.notes[0]
    cheap = saitan.solve(puzzle, 3, **options)
    assert (cheap.cost, cheap.notes) == (3, ())
    none = saitan.solve(puzzle, 0, **options)
    assert (none.status, none.rests_on) == ("infeasible", rests_on)


def test_a_formulation_must_claim_costs():
    class Plain(saitan.Basic):
        pass

    with pytest.raises(saitan.InputError, match="Plain does not say that it handles costs"):
        saitan.solve(counter({"leap": 10}), 3, formulation=Plain)


def test_a_debugger_stops_in_a_formulation():
    class Mine(saitan.Basic):
        def encode(self):
            super().encode()

    class Debugger(bdb.Bdb):
        seen = None

        def user_line(self, frame):
            if frame.f_code is Mine.encode.__code__:
                self.seen = threading.current_thread(), frame.f_locals["self"].horizon
                self.set_continue()

    saitan.solve("hanoi:1", 1)  # so that the debugger need not step through the imports
    debugger = Debugger()
    found = debugger.runcall(saitan.solve, "hanoi:1", 1, formulation=Mine)
    assert found.status == "feasible"
    assert debugger.seen == (threading.current_thread(), 1)


def test_a_users_exception_comes_out_as_it_is_and_the_command_shows_its_line(cli):
    Path("mine.py").write_text(TALKS)
    with pytest.raises(KeyError, match="missing"):
        saitan.solve("hanoi:1", 1, formulation="mine.py:Fails")
    failed = cli("solve", "hanoi:1", "--horizon", 1, "--formulation", "mine.py:Fails")
    assert failed.code == 2
    assert "mine.py, line 11, in encode: KeyError" in failed.err


def test_a_formulation_prints_but_not_into_the_json(cli):
    Path("mine.py").write_text(TALKS)
    words = ("solve", "hanoi:2", "--horizon", 3, "--formulation", "mine.py:Talks")
    assert cli(*words).out.startswith("encoding 3\n")
    as_json = cli(*words, "--json")
    assert (as_json.json["length"], as_json.err) == (3, "encoding 3\n")


def test_a_refutation_by_a_users_rule_says_so_and_why_exposes_a_false_one(cli):
    Path("mine.py").write_text(TALKS)
    words = ("solve", "hanoi:2", "--horizon", 3, "--formulation", "tuned+mine.py:NeverMoves")
    refuted = cli(*words)
    assert refuted.code == 1
    assert "NeverMoves" in refuted.out.splitlines()[-1]
    assert cli(*words, "--json").json["rests_on"] == [
        "the rule NeverMoves (combined with order and shortcut)"
    ]
    exposed = cli(*words, "--why")
    assert (exposed.code, exposed.out) == (4, "")
    assert "finds a plan" in exposed.err


def test_a_plan_that_breaks_the_rules_is_no_answer():
    class Lawless(saitan.Basic):
        def frame(self, t, causes):
            pass

    with pytest.raises(saitan.InternalError, match="plan"):
        saitan.solve("hanoi:3", 2, formulation=Lawless)


def test_the_exit_codes_and_the_json(cli):
    assert cli("solve", "hanoi:3", "--horizon", 7).code == 0
    refuted = cli("solve", "hanoi:3", "--horizon", 6, "--json")
    assert refuted.code == 1
    assert (refuted.json["status"], refuted.json["moves"]) == ("infeasible", None)
    limit = "max_number_of_conflicts=1"
    words = ("solve", "guarini", "--horizon", 15, "--formulation", "basic", "--param", limit)
    undecided = cli(*words, "--why", "--json")
    assert undecided.code == 3
    assert (undecided.json["status"], undecided.json["core"]) == ("unknown", None)
    assert undecided.json["stopped"] == "it gave up"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hanoi:2", "--horizon"),
        ("hanoi:2 --horizon -1", "whole number from 0"),
        ("hanoi:2 --horizon 99999999", "the limit for this puzzle"),
        ("hanoi:2 --horizon 1 --param nonsense=1", "unknown CP-SAT parameter"),
        ("hanoi:2 --horizon 1 --formulation basik", "did you mean"),
    ],
)
def test_bad_input(cli, words, message):
    refused = cli("solve", *words.split())
    assert (refused.code, refused.out) == (2, "")
    assert message in refused.err


@pytest.mark.parametrize("horizon", [2.5, "3", True, None])
def test_a_horizon_of_the_wrong_type(horizon):
    with pytest.raises(saitan.InputError, match="whole number"):
        saitan.solve("hanoi:2", horizon)


def test_the_log_goes_to_the_callback_alone(capfd):
    lines = []
    params = {"log_to_stdout": True, "log_search_progress": True}
    saitan.solve("hanoi:2", 2, log=lines.append, params=params, seed=41)
    assert "status: INFEASIBLE" in lines
    assert any("random_seed: 41" in line for line in lines)
    assert "does nothing" in saitan.solve("hanoi:2", 2, params=params).notes[0]
    assert capfd.readouterr() == ("", "")


def test_the_log_stays_out_of_the_json():
    words = ["solve", EXAMPLES / "bridge.toml", "--horizon", "5", "--log", "--json"]
    run = subprocess.run([*SAITAN, *words], capture_output=True, text=True)
    assert (run.returncode, json.loads(run.stdout)["length"]) == (0, 5)
    assert "CP-SAT solver" in run.stderr


def test_the_time_limit_holds_in_a_formulation_and_in_the_solver(cli):
    Path("mine.py").write_text(TALKS)
    hung = saitan.solve("hanoi:2", 3, formulation="mine.py:Hangs", time_limit=1)
    assert (hung.status, hung.model) == ("unknown", None)
    assert hung.stopped == "it reached the time limit while building"
    hard = saitan.solve("eight-puzzle", 30, formulation="basic", time_limit=2)
    assert hard.status == "unknown"
    assert "time limit" in hard.stopped


def test_ctrl_c_in_the_solver_is_no_verdict():
    words = [
        "solve",
        "eight-puzzle",
        "--horizon",
        "30",
        "--formulation",
        "basic",
        "--log",
        "--json",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SAITAN, *words], **pipes) as child:
        next(line for line in child.stderr if "Starting" in line)
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        out, _ = child.communicate(timeout=60)
    assert child.returncode == 130
    assert (json.loads(out)["status"], json.loads(out)["stopped"]) == (
        "unknown",
        "it was interrupted",
    )


def test_a_puzzle_whose_moves_are_runs_of_steps_has_no_horizon(monkeypatch):
    monkeypatch.setattr("saitan.models.families.sliding.encoding.MAX_ROUTES", 20)
    puzzle = make("sliding", start="A..\n...", goal="...\n..A", metric="path")
    with pytest.raises(saitan.InputError, match="horizon"):
        saitan.solve(puzzle, 1)


def test_a_bare_function_has_no_model():
    puzzle = saitan.from_rules("up", start=0, moves=lambda n: [("up", n + 1)], solved=bool)
    with pytest.raises(saitan.InputError, match="define"):
        saitan.solve(puzzle, 1)


def test_a_doubtful_parameter_gets_a_note():
    (note,) = saitan.solve("hanoi:2", 2, params={"cp_model_presolve": True}).notes
    assert "false INFEASIBLE" in note
