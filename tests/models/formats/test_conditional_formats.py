"""Conditional effects in SAS and PDDL, in and out."""

import random
import re
import subprocess
from itertools import product

import pytest
from oracles import brute_force
from support import DATA, ROOT, alone, make

import saitan
from saitan.models.errors import InputError
from saitan.models.formats.sas_reader import read_sas
from saitan.models.formats.sas_writer import write_sas
from saitan.models.replay import task_audit
from saitan.models.replay.judge import judge_list
from saitan.testing.random_tasks import random_task_with_conditional_effects, reachable

DOWNWARD = next(ROOT.glob(".venv/peers/up_fast_downward/downward/builds/*/bin/downward"), None)

# Plain STRIPS, but `lock` deletes an atom that it does not require.
ROOMS = """(define (domain rooms) (:predicates (in ?r) (door ?r ?s) (locked ?r))
 (:action walk :parameters (?r ?s) :precondition (and (in ?r) (door ?r ?s))
  :effect (and (not (in ?r)) (in ?s)))
 (:action lock :parameters (?r) :effect (and (locked ?r) (not (in ?r)))))"""
LOCK_UP = """(define (problem night) (:domain rooms) (:objects hall shop yard)
 (:init (in hall) (door hall shop) (door shop yard)) (:goal (and (in yard) (locked shop))))"""

LIFT = """(define (domain lift) (:requirements :adl :typing) (:types person floor)
 (:predicates (at ?f - floor) (from ?p - person ?f - floor) (to ?p - person ?f - floor)
  (aboard ?p - person) (served ?p - person))
 (:action go :parameters (?f ?g - floor) :precondition (at ?f) :effect (and (not (at ?f)) (at ?g)))
 (:action stop :parameters (?f - floor) :precondition (at ?f)
  :effect (forall (?p - person) (and
   (when (and (aboard ?p) (to ?p ?f)) (and (not (aboard ?p)) (served ?p)))
   (when (and (from ?p ?f) (not (served ?p))) (aboard ?p))))))"""
TWO_RIDERS = """(define (problem two) (:domain lift) (:objects ann bob - person f1 f2 - floor)
 (:init (at f1) (from ann f1) (to ann f2) (from bob f2) (to bob f1))
 (:goal (and (served ann) (served bob))))"""


def load(folder, domain, problem):
    (folder / "domain.pddl").write_text(domain)
    (folder / "p.pddl").write_text(problem)
    return saitan.load(folder / "p.pddl")


def test_a_strips_deletion_can_be_conditional(tmp_path):
    puzzle = load(tmp_path, ROOMS, LOCK_UP)
    assert puzzle.task.has_conditional_effects
    assert alone("reference", puzzle).length == 3
    assert brute_force(saitan.load(DATA / "typed" / "burn.pddl")) == 3
    shut_in = judge_list(puzzle, ["(walk hall shop)", "(lock shop)", "(walk shop yard)"])
    assert shut_in.first_illegal == 3


def test_forall_and_when(tmp_path):
    puzzle = load(tmp_path, LIFT, TWO_RIDERS)
    result = alone("reference", puzzle)
    assert result.length == 5
    judgement = judge_list(puzzle, result.moves)
    assert judgement.reason is None
    assert judgement.position.split("\n") == ["(at f1)", "(served ann)", "(served bob)"]


def test_an_addition_outweighs_a_deletion(tmp_path):
    domain = """(define (domain d) (:requirements :adl) (:predicates (p) (a) (b))
     (:action set-a :effect (a)) (:action set-b :effect (b))
     (:action go :effect (and (when (a) (p)) (when (b) (not (p))))))"""
    puzzle = load(tmp_path, domain, "(define (problem p) (:domain d) (:init) (:goal (p)))")
    *_, last = puzzle.plain.positions(["(set-a)", "(set-b)", "(go)"])
    assert puzzle.plain.solved(last)
    assert judge_list(puzzle, ["(set-a)", "(set-b)", "(go)"]).reason is None


# Where ?x is ?z, the atom that is deleted is added back, and `at` becomes true of two objects.
SPREAD = """(define (domain spread) (:requirements :adl) (:predicates (at ?x) (apart ?x ?y))
 (:action go :parameters (?x ?y ?z) :precondition (and (at ?x) NEEDS)
  :effect (and (not (at ?x)) (at ?y) ADDS)))"""
TWO_PLACES = """(define (problem two) (:domain spread) (:objects a b)
 (:init (at a) (apart a b) (apart b a)) (:goal (and (at a) (at b))))"""


@pytest.mark.parametrize(
    ("needs", "adds"),
    [
        ("(at ?z)", "(at ?z)"),
        ("(exists (?w) (and (at ?w) (= ?w ?z)))", "(at ?z)"),
        ("", "(when (at ?z) (at ?z))"),
        ("", "(forall (?x) (when (at ?x) (at ?x)))"),
    ],
)
def test_an_atom_that_is_added_back_breaks_no_invariant(tmp_path, needs, adds):
    domain = SPREAD.replace("NEEDS", needs).replace("ADDS", adds)
    assert alone("bfs", load(tmp_path, domain, TWO_PLACES)).length == 1


def sas_of(effects, mutex=()):
    """Bits v0 and v1 and a variable v2 of three values, with one operator."""
    lines = ["begin_version", 3, "end_version", "begin_metric", 0, "end_metric", 3]
    for v, values in enumerate(["01", "01", "xyz"]):
        lines += ["begin_variable", f"v{v}", -1, len(values), *values, "end_variable"]
    lines += [1, "begin_mutex_group", len(mutex), *mutex, "end_mutex_group"]
    lines += ["begin_state", 0, 0, 0, "end_state", "begin_goal", 1, "2 1", "end_goal"]
    lines += [1, "begin_operator", "go", 0, len(effects), *effects, 1, "end_operator", 0]
    return "\n".join(map(str, lines))


def results(text):
    """What v2 becomes from x, for v0 and v1 being 00, 01, 10 and 11."""
    puzzle = make(**read_sas(text, False))
    positions = list(product("01", "01", "x"))
    for position in positions:
        task_audit.compare_moves(puzzle, position)
    return "".join(
        dict(puzzle.plain.moves(position)).get("(go)", "---")[2] for position in positions
    )


@pytest.mark.parametrize(
    ("effects", "mutex", "expected"),
    [
        (["1 0 1 2 -1 1", "2 0 0 1 1 2 -1 2"], [], "xzyy"),
        (["1 0 1 2 -1 1", "1 1 1 2 -1 1"], [], "xyyy"),
        (["1 0 1 2 -1 1", "0 2 -1 1"], [], "yyyy"),
        (["2 0 0 0 1 2 -1 2", "0 2 -1 1"], [], "yyyy"),
        (["1 0 1 2 2 1"], [], "----"),  # the value before is needed even where nothing happens
        (["1 0 1 2 -1 2", "0 2 -1 1", "0 0 0 1"], [], "yy--"),
        (["1 0 1 2 -1 1", "1 1 1 2 -1 2"], ["0 1", "1 1"], "xzyz"),
        (["0 2 -1 1", "2 0 1 1 1 2 -1 2"], ["0 1", "1 1"], "yyyz"),
    ],
)
def test_the_effects_of_an_operator(effects, mutex, expected):
    assert results(sas_of(effects, mutex)) == expected


@pytest.mark.parametrize(
    ("effects", "mutex"),
    [
        (["1 0 1 2 -1 1", "1 1 1 2 -1 2"], []),
        (["1 0 1 2 -1 1", "1 1 1 2 -1 2"], ["0 1", "1 0"]),
        (["0 2 -1 1", "1 1 1 2 -1 2"], ["0 1", "1 1"]),
        (["0 2 -1 1", "0 2 -1 2"], []),
    ],
)
def test_effects_that_can_clash_are_bad_input(effects, mutex):
    with pytest.raises(InputError, match=r"line \d+: 'go': .* v2 two values at once, 'y' and 'z'"):
        read_sas(sas_of(effects, mutex), False)


def exportable_tasks(count):
    rng = random.Random(5)
    tasks = (random_task_with_conditional_effects(rng) for _ in range(count))
    return [t for t in tasks if t.goal and all(len(values) == 1 for values in t.goal.values())]


def changes(task, state):
    moves = task.successors(state)
    return {(task.actions[a].name.strip("()"), after) for a, after in moves if after != state}


def test_the_export_keeps_exactly_the_moves_of_random_tasks():
    for task in exportable_tasks(300):
        again = make(**read_sas(write_sas(task), False)).task
        for state in reachable(task):
            assert changes(again, state) == changes(task, state)


@pytest.mark.skipif(not DOWNWARD, reason="`make benchmark` installs Fast Downward")
def test_fast_downward_agrees_on_exported_tasks(tmp_path):
    for task in exportable_tasks(60):
        text = write_sas(task)
        search = [DOWNWARD, "--search", "astar(blind())"]
        done = subprocess.run(search, input=text, text=True, cwd=tmp_path, capture_output=True)
        found = re.search(r"Plan length: (\d+)", done.stdout)
        length = int(found[1]) if found else None
        assert length == brute_force(make(**read_sas(text, False)))
