"""The cross-check, the limits and the processes."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import sys
import time
from dataclasses import FrozenInstanceError, replace

import psutil
import pytest
from support import SAITAN, alone, make, shogi

import saitan
from saitan.solvers.engine import ENGINES


@pytest.mark.parametrize(
    "liar", ["overstates", "denies", "sells_a_longer_plan", "stops_short", "cheats"]
)
def test_a_lying_engine_is_exit_4_and_no_answer(cli, stand_in, liar):
    done = cli("prove", "hanoi:3", "--engine", "bfs", "--engine", stand_in(liar), "--json")
    assert (done.code, done.out) == (4, "")
    assert liar in done.err


def test_a_move_missing_from_the_task_is_caught():
    puzzle = saitan.load("hanoi:3")
    puzzle.task = replace(
        puzzle.task, actions=tuple(a for a in puzzle.task.actions if a.name != "3 A>C")
    )
    with pytest.raises(saitan.InternalError, match="plain rules allow A>C"):
        saitan.prove(puzzle)


@pytest.mark.parametrize(
    ("faulty", "said"), [("raises", "out of cheese"), ("is_killed", "signal 9")]
)
def test_a_crash_is_reported_and_the_other_engine_goes_on(stand_in, faulty, said):
    result = saitan.prove("hanoi:3", engines=[stand_in(faulty), "cpsat"])
    assert (result.status, result.length, result.cross_checked) == ("optimal", 7, False)
    assert said in result.engines[faulty].stopped
    lone = saitan.prove("hanoi:3", engines=[faulty])
    assert (lone.status, lone.lower_bound, lone.length) == ("unknown", 2, None)


def test_an_answer_that_was_not_cross_checked_says_so(cli, stand_in):
    done = cli(
        "prove",
        "hanoi:3",
        "--engine",
        "bfs",
        "--engine",
        stand_in("dawdles"),
        "--cross-check-time",
        0.2,
    )
    assert done.code == 0
    assert "takes 7 moves" in done.out and "not cross-checked" in done.out


def test_the_answer_outlives_its_evidence(stand_in, tmp_path):
    engines = [stand_in("dies_over_its_evidence", "bfs")]
    result = saitan.prove("hanoi:3", engines=engines, certificate=tmp_path / "c")
    assert (result.status, result.length, result.certificate) == ("optimal", 7, None)


def test_an_interrupt_keeps_the_answer_and_says_that_there_is_no_certificate(tmp_path):
    def progress(who, text):
        if who == "certificate":
            raise KeyboardInterrupt

    with pytest.raises(saitan.Interrupted) as caught:
        saitan.prove("hanoi:3", engines=["cpsat"], certificate=tmp_path / "c", progress=progress)
    assert caught.value.result.length == 7 and not list(tmp_path.iterdir())
    assert "no certificate was written" in caught.value.result.notes[-1]


def test_engines_of_one_method_are_no_cross_check(monkeypatch):
    monkeypatch.setitem(ENGINES, "twin", ENGINES["bfs"])
    result = saitan.prove("hanoi:2", engines=["bfs", "twin"])
    assert [engine.length for engine in result.engines.values()] == [3, 3]
    assert not result.cross_checked


def test_one_engine_twice_is_no_cross_check():
    assert not saitan.prove("hanoi:2", engines=["bfs", "bfs"]).cross_checked


def test_cpsat_gets_the_core_of_an_engine_that_has_finished(stand_in, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    assert saitan.prove(
        "hanoi:3", engines=[stand_in("waits_for_a_core", "cpsat"), "bfs"]
    ).cross_checked


def test_the_memory_limit_stops_the_largest_engine(stand_in):
    result = saitan.prove("hanoi:3", engines=[stand_in("hoards"), "bfs"], memory_limit=500)
    assert result.length == 7
    assert "memory limit" in result.engines["hoards"].stopped


def test_a_hard_15_puzzle_ends_with_honest_bounds():
    # Korf's first instance, which takes 57 moves.
    start = [[14, 13, 15, 7], [11, 12, 9, 5], [6, 0, 2, 1], [4, 8, 10, 3]]
    goal = [list(range(row, row + 4)) for row in range(0, 16, 4)]
    result = saitan.prove(make("tiles", start=start, goal=goal), engines=["bfs"], memory_limit=300)
    assert result.status == "unknown" and 10 < result.lower_bound <= 57
    assert "memory limit" in result.engines["bfs"].stopped


@pytest.mark.parametrize("engine", ["cpsat", "bfs", "symbolic", "reference", "csp"])
def test_a_time_limit_gives_bounds_and_leaves_no_process(cli, engine):
    before = set(psutil.Process().children())
    done = cli("prove", "hanoi:30", "--engine", engine, "--time-limit", 1, "--json")
    assert (done.code, done.json["status"], done.json["length"]) == (3, "unknown", None)
    assert "time limit" in done.json["engines"][engine]["stopped"]
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_process(sent):
    command = [*SAITAN, "prove", "hanoi:30", "--engine", "bfs", "--engine", "cpsat", "--json"]
    seconds = 3 if sent == signal.SIGINT else 0.6  # a bound comes only once an engine has loaded
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        while len(children := psutil.Process(parent.pid).children()) < 2 or (
            min(child.cpu_times().user for child in children) < seconds
        ):
            time.sleep(0.05)
        parent.send_signal(sent)
        out, _ = parent.communicate(timeout=30)
    _, alive = psutil.wait_procs(children, timeout=3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    if sent == signal.SIGINT:
        assert parent.returncode == 130
        assert json.loads(out)["status"] == "unknown" and json.loads(out)["lower_bound"] > 0


def test_a_terminal_shows_the_moves_with_the_first_proof():
    ours, theirs = pty.openpty()
    env, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen([*SAITAN, "prove", "hanoi:6"], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    text = shown.decode()
    assert "bfs: " in text and text.count("63.  A>C") + text.count("63.  B>C") == 1
    order = ["63.  ", "first answer: 63 moves", "Proved:"]
    assert sorted(order, key=text.index) == order


def test_the_report_has_moves_rules_and_steps(cli):
    done = cli("prove", "shogi-mino", "--engine", "bfs", "--steps")
    assert re.search(r"６八飛 +2h6h", done.out) and "Black alone moves" in done.out
    assert "14 squares stay live" in done.out
    assert done.out.count("|九") == 2 + 6


def test_the_linear_schedule_tries_every_horizon():
    result = saitan.prove("hanoi:3", engines=["cpsat"], schedule="linear", formulation="basic")
    tried = [(h.horizon, h.status) for h in result.engines["cpsat"].horizons]
    assert tried == [*((t, "infeasible") for t in range(7)), (7, "feasible")]


def test_a_solver_that_gives_up_raises_no_bound():
    result = saitan.prove("hanoi:7", engines=["cpsat"], params={"max_number_of_conflicts": 1})
    refuted = [h.horizon for h in result.engines["cpsat"].horizons if h.status == "infeasible"]
    assert result.status == "unknown" and result.lower_bound == max(refuted, default=-1) + 1


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (shogi("9/9/9/9/9/2P4P1/9/9/9", "9/9/9/9/9/9/2P4P1/9/9"), "pawn cannot go back"),
        (shogi("B2/3/3", "1B1/3/3"), "bishop cannot change the colour"),
        (shogi("BBB/3/3", "BB1/B2/3"), "only 1 can get there"),
        (shogi("G2/3/3", "S2/3/3"), "the pieces differ"),
        (shogi("P2/3/3", ".../.../???"), "no square left"),
        (shogi("9/9/9/9/+P8/9/9/9/9", "9/9/9/9/P8/9/9/9/9"), "no piece can turn into a pawn"),
        (shogi("GS/SG", "SG/GS"), "no silver can reach 2a"),
        (make("hanoi", start={"A": [2, 1], "B": []}, goal={"B": [1, 2]}), "disc 2 on disc 1"),
        (make("hanoi", start={"A": [1], "B": []}, goal={"B": [2]}), "the discs differ"),
        (make("tiles", start=[[2, 1, 3], [4, 5, 6], [7, 8, 0]]), "parity"),
    ],
)
def test_impossible_comes_at_once_with_its_reason(puzzle, reason):
    result = saitan.prove(puzzle, engines=["cpsat"])
    assert (result.status, result.engines, result.cross_checked) == ("unsolvable", {}, False)
    assert reason in result.reason


def test_cpsat_alone_says_what_it_cannot_decide(cli, tmp_path):
    one_way = 'moves = [["A", "B"], ["B", "C"], ["A", "C"]]'
    ends = "start = { A = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1], B = [], C = [] }\ngoal = { A = [] }"
    (tmp_path / "stuck.toml").write_text(f'kind = "hanoi"\n{ends}\n{one_way}')
    done = cli("prove", "stuck.toml", "--engine", "cpsat", "--time-limit", 2, "--json")
    assert (done.code, done.json["status"]) == (3, "unknown")
    assert "cannot decide that a puzzle is unsolvable" in done.err
    done = cli("prove", "stuck.toml", "--cross-check-time", 60, "--json")
    assert (done.code, done.json["status"], done.json["cross_checked"]) == (1, "unsolvable", True)


def test_cpsat_ends_on_an_unsolvable_puzzle(monkeypatch):
    monkeypatch.setattr("saitan.solvers.bounded.loop.MAX_HORIZON", 16)
    result = alone("cpsat", make("tiles", start=[[2, 1], [3, 0]]))
    assert (result.status, result.lower_bound) == ("unknown", 17)
    assert "cannot decide" in result.engines["cpsat"].note


def test_the_api_works_from_a_plain_script_and_never_prints(tmp_path):
    (script := tmp_path / "plain.py").write_text(
        "import saitan\nprint(saitan.prove('hanoi:3').length)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("7\n", "")


def test_an_output_never_replaces_an_input(cli, tmp_path):
    (tmp_path / "p.toml").write_text(text := 'kind = "tiles"\nstart = [[0, 1]]')
    assert cli("prove", "p.toml", "--certificate", "./p.toml").code == 2
    assert (tmp_path / "p.toml").read_text() == text


def test_two_outputs_with_one_name_are_refused_before_the_work(cli, tmp_path):
    done = cli("prove", "hanoi:3", "--certificate", "same.json", "-o", "./same.json")
    assert (done.code, done.out, list(tmp_path.iterdir())) == (2, "", [])


def test_chess_shows_no_shogi_coordinates(cli, tmp_path):
    done = cli("prove", "guarini", "--engine", "bfs", "-o", "r.html")
    page = (tmp_path / "r.html").read_text().partition('id="moves"')[2].partition("</ol>")[0]
    for shown in (done.out, page, cli("explore", "guarini", "--all", 2).out):
        assert re.search(r"N[a-c]\d-[a-c]\d", shown) and not re.search(r"\d[a-c]\d[a-c]", shown)


def test_results_are_frozen():
    with pytest.raises(FrozenInstanceError):
        saitan.prove("hanoi:1", engines=["bfs"]).length = 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["prove", "shogi-swpa"], "did you mean 'shogi-swap'"),
        (["prove", "hanio:3"], "did you mean 'hanoi'"),
        (["prove", "hanoi:99999999999999"], "the limit is 256 discs"),
        (["prove", "hanoi:-1"], "number of discs"),
        (["prove", "hanoi-tricolor:80"], "too large"),
        (["prove", "hanoi:3", "--engine", "cpsta"], "did you mean 'cpsat'"),
        (["prove", "hanoi:3", "--schedule", "liner"], "did you mean 'linear'"),
        (["prove", "hanoi:3", "--formulation", "basic+ordre"], "did you mean 'order'"),
        (["prove", "hanoi:3", "--time-limit", "nan"], "time limit"),
        (["prove", "hanoi:3", "--param", "fix_variables_to_their_hinted_value=true"], "refused"),
        (["prove", "hanoi:3", "--param", "subsolver_params={}"], "cannot be"),
        (["prove", "hanoi:3", "--param", "num_workerz=1"], "did you mean 'num_workers'"),
        (["prove", "hanoi:3", "--param", "num_workers=-4"], "CP-SAT refuses"),
        (["prove", "hanoi:3", "-o", "x.kif"], "must be .html"),
        (["prove", "hanoi:3", "-o", "nowhere/x.html"], "no folder"),
        (["prove", "guarini", "--engine", "theorem"], "only for one whole tower"),
        (["prove", "missing.toml"], "missing.toml: cannot read it"),
        (["prove", "startpos"], "needs --goal"),
        (["prove"], "required"),
    ],
)
def test_bad_usage_is_one_message(cli, words, message):
    done = cli(*words)
    *progress, said = done.err.splitlines()
    assert (done.code, done.out) == (2, "") and message in said
    assert all(line.startswith("compiling: ") for line in progress)
