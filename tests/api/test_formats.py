"""SAS, PDDL, DIMACS and CP-SAT's text, in and out."""

import random
import subprocess

import pytest
from oracles import brute_force
from ortools.sat.python import cp_model
from support import DATA, ROOT, alone, make, optimum, shogi

import saitan
from saitan.api import export as exporting
from saitan.models.formats import sas_reader
from saitan.models.formats.sas_writer import write_sas
from saitan.models.replay.judge import judge_text
from saitan.testing.random_tasks import random_task, reachable

DOWNWARD = next(ROOT.glob(".venv/peers/up_fast_downward/downward/builds/*/bin/downward"), None)
SMALL = write_sas(saitan.load("hanoi:1").task)
COSTLY = SMALL.replace("metric\n0", "metric\n1").replace("1\nend_op", "5\nend_op")


@pytest.mark.parametrize(
    ("puzzle", "length"),
    [
        (saitan.load("hanoi-4peg:4"), 9),
        (saitan.load("klotski"), 81),
        (shogi("4r4/9/9/9/9/9/9/3G5/3K5", "4r4/9/9/9/9/9/9/3G5/5K3"), 4),
        (shogi("GS/SG", "SG/GS"), None),
        (saitan.load("hanoi:2"), 3),
    ],
)
def test_sas_round_trip(tmp_path, puzzle, length):
    exporting.export(puzzle, tmp_path / "p.sas")
    assert optimum(saitan.load(tmp_path / "p.sas")) == length


def test_sas_keeps_exactly_the_moves_of_random_tasks():
    rng = random.Random(4)
    for _ in range(300):
        task = random_task(rng)
        if task.goal and all(len(values) == 1 for values in task.goal.values()):
            again = make(**sas_reader.read_sas(write_sas(task), False)).task
            for state in reachable(task):
                moved = {s for _, s in task.successors(state)} - {state}
                assert {s for _, s in again.successors(state)} - {state} == moved


@pytest.mark.skipif(not DOWNWARD, reason="`make benchmark` installs Fast Downward")
@pytest.mark.slow
def test_fast_downward_solves_the_exported_swap_in_22(cli, tmp_path):
    assert cli("export", "shogi-swap", "-o", "swap.sas").code == 0
    with (tmp_path / "swap.sas").open() as task:
        subprocess.run(
            [DOWNWARD, "--search", "astar(blind())"], stdin=task, capture_output=True, check=True
        )
    assert cli("verify", "swap.sas", "--moves", "sas_plan", "--json").json["optimum"] == 22


EXPORTED = ["shogi-mino", "guarini", "hanoi:3", "hanoi-tricolor:1", "klotski", "rush-hour"]
EXPORTED += [DATA / "typed" / name for name in ("tiles-line.toml", "hash.toml", "trip.pddl")]


@pytest.mark.parametrize("name", EXPORTED)
def test_a_plan_for_the_exported_task_solves_the_original_in_either_case(tmp_path, name):
    puzzle = saitan.load(name)
    exporting.export(puzzle, tmp_path / "p.sas")
    plan = alone("bfs", saitan.load(tmp_path / "p.sas")).moves
    for fold in (str, str.lower, str.upper):
        assert judge_text(puzzle, fold("\n".join(plan)))[:3] == (len(plan), None, None)


@pytest.mark.skipif(not DOWNWARD, reason="`make benchmark` installs Fast Downward")
@pytest.mark.parametrize("name", EXPORTED)
def test_fast_downwards_plan_solves_the_original(tmp_path, name):
    puzzle = saitan.load(name)
    exporting.export(puzzle, tmp_path / "p.sas")
    search = [DOWNWARD, "--search", "astar(blind())"]
    task = (tmp_path / "p.sas").read_bytes()
    subprocess.run(search, input=task, cwd=tmp_path, capture_output=True, check=True)
    assert saitan.verify(puzzle, tmp_path / "sas_plan", time_limit=0.01).solves


def test_too_many_operators_are_refused(cli):
    done = cli("export", "hanoi-4peg:30", "-o", "big.sas")
    assert done.code == 2 and "value sets" in done.err


@pytest.mark.parametrize("horizon", [6, 7])
def test_dimacs_and_pbtxt_ask_for_a_plan_within_the_horizon(cli, tmp_path, horizon):
    for name in ("p.cnf", "p.pbtxt"):
        assert cli("export", "hanoi:3", "--horizon", horizon, "-o", name).code == 0
    header, *lines = (tmp_path / "p.cnf").read_text().splitlines()
    clauses, text = cp_model.CpModel(), cp_model.CpModel()
    variables = [clauses.new_bool_var("") for _ in range(int(header.split()[2]) + 1)]
    for line in lines:
        clauses.add_bool_or(
            variables[n] if n > 0 else ~variables[-n] for n in map(int, line.split()[:-1])
        )
    assert len(lines) == int(header.split()[3])
    assert text.proto.parse_text_format((tmp_path / "p.pbtxt").read_text())
    expected = cp_model.OPTIMAL if horizon == 7 else cp_model.INFEASIBLE
    assert [cp_model.CpSolver().solve(model) for model in (clauses, text)] == [expected] * 2
    assert cli("export", "hanoi:3", "-o", "q.cnf").code == 2


@pytest.mark.parametrize(
    ("problem", "domain", "code", "moves"),
    [
        ("add-delete-p", "add-delete", 0, ["(a)"]),
        ("already-p", "add-delete", 0, []),
        ("negative-p", "negative", 0, ["(unlock)", "(leave)"]),
        ("never-p", "negative", 1, None),
    ],
)
def test_pddl(cli, problem, domain, code, moves):
    done = cli("prove", DATA / f"{problem}.pddl", "--domain", DATA / f"{domain}.pddl", "--json")
    assert (done.code, done.json["moves"]) == (code, moves)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(p) (q))", "(p) (q)", "ends before"),
        (":effect (and", ":efect (and", "did you mean ':effect'"),
    ],
)
def test_a_bad_domain_is_refused(cli, tmp_path, old, new, message):
    write_problem_and_domain(tmp_path, old, new)
    done = cli("prove", "p.pddl", "--engine", "bfs")
    assert done.code == 2 and message in done.err


def test_a_condition_that_always_holds_makes_no_conditional_effect(cli, tmp_path):
    write_problem_and_domain(tmp_path, "(not (p)) (q)", "(not (p)) (when (p) (q))")
    assert cli("prove", "p.pddl", "--engine", "bfs", "--json").json["length"] == 1


def write_problem_and_domain(folder, old, new):
    domain = (DATA / "add-delete.pddl").read_text()
    assert old in domain
    (folder / "domain.pddl").write_text(domain.replace(old, new))
    (folder / "p.pddl").write_text((DATA / "add-delete-p.pddl").read_text())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL.replace("var0\n-1", "var0\n0"), "axioms"),
        (SMALL[:-2] + "1\n", "axioms"),
        (SMALL.replace("0 0 0 1", "1 0 0 0 1"), "an effect is the number of its conditions"),
        (SMALL.replace("0 0 0 1", "0 0 0 9"), "variable 0 has no value 9"),
        (SMALL[:200], "line"),
    ],
)
def test_what_sas_cannot_be_read_is_refused_by_name(cli, tmp_path, text, message):
    (tmp_path / "p.sas").write_text(text)
    done = cli("prove", "p.sas")
    assert done.code == 2 and message in done.err


def test_unit_cost_ignores_the_costs(tmp_path):
    (tmp_path / "p.sas").write_text(COSTLY)
    assert brute_force(saitan.load(tmp_path / "p.sas", unit_cost=True)) == 1
