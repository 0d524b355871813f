"""A PDDL verdict is about the files as written, and a slip in them is named with its line."""

import json
import os
import subprocess
import sys

import pytest
from oracles import brute_force
from support import DATA, ROOT, alone, unpack

import saitan
from saitan.models.errors import InputError, InternalError
from saitan.models.families.pddl import encoding, grounding, mutexes
from saitan.models.replay.judge import judge_list

CASES = DATA / "pddl"
DOMAIN = (CASES / "cost-decimal" / "domain.pddl").read_text()
PROBLEM = (CASES / "cost-decimal" / "problem.pddl").read_text()
COST = "(increase (total-cost) (km ?a ?b))"


def load(folder, domain=DOMAIN, problem=PROBLEM, **options):
    (folder / "domain.pddl").write_text(domain)
    (folder / "p.pddl").write_text(problem)
    return saitan.load(folder / "p.pddl", **options)


def edited(folder, old, new, **options):
    assert (old in DOMAIN) != (old in PROBLEM)
    return load(folder, DOMAIN.replace(old, new), PROBLEM.replace(old, new), **options)


@pytest.mark.parametrize(
    ("case", "cost"),
    [
        *[(case, 1) for case in ("parent-type", "typed-forall", "capture", "shadow")],
        *[(case, 5) for case in ("cost-decimal", "requirement", "metric-no-brackets")],
        ("object-in-domain", 5),
        ("cost-arithmetic", 10),
        ("cost-exponent", 3_000_000),
        ("cost-sum", 3),
    ],
)
def test_the_task_the_plain_rules_and_verify_agree_on_the_right_cost(case, cost):
    puzzle = saitan.load(CASES / case / "problem.pddl")
    result = alone("astar", puzzle)
    assert result.cost == alone("reference", puzzle).cost == cost
    judgement = judge_list(puzzle, list(result.moves))
    assert (judgement.reason, judgement.cost) == (None, cost)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("parameter-typo", "domain.pddl: line 4, in the action paint: the type 'trukc' is not"),
        ("ill-typed", "problem.pddl: line 3: yew is not a town"),
        ("cost-misspelt", "domain.pddl: line 7, in the action drive: the function 'kms' is not"),
        ("unknown-type", "problem.pddl: line 2: the type 'twon' is not declared"),
        ("cost-ignored", "the action at line 5 of its domain: :init gives (km elm "),
    ],
)
def test_a_slip_is_bad_input(cli, case, message):
    done = cli("prove", CASES / case / "problem.pddl")
    assert done.code == 2 and message in done.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(road ?a ?b))\n", "(road ?a))\n", r"domain.pddl: line 6.*road takes 2 argument"),
        ("(road ?a ?b))\n", "(raod ?a ?b))\n", r"line 6.*'raod' is not declared; did you mean"),
        ("(road ?a ?b))\n", "(road ?a ?c))\n", r"line 6.*the variable '\?c' is not declared"),
        ("(road ?a ?b))\n", "(road ?a ? b))\n", r"line 6.*road takes 2 argument"),
        ("(road ?a ?b))\n", "(road ?a ash))\n", r"line 6.*the object 'ash' is not declared"),
        ("(road ?a ?b))\n", "(< (km ?a ?b) 5))\n", r"line 6.*numeric fluents"),
        ("(road ?a ?b))\n", "(= (km ?a ?b) 5))\n", r"line 6.*numeric fluents"),
        ("(road ?a ?b))\n", "(not (at ?a) (at ?b)))\n", r"line 6.*`not` takes 1 argument"),
        ("(and (at ?a) (road ?a ?b))", "(at ?a) (road ?a ?b)", r"line 6.*is an `and` missing"),
        (":precondition", ":precondition (and) :precondition", r"line 6.*a second :precondition"),
        (":precondition", ":preconditions", r"line 6.*did you mean ':precondition'"),
        (":parameters (?a ?b", ":parameters (?a ?a ?b", r"line 5.*\?a is declared twice"),
        ("(not (at ?a))", "(or (at ?a))", r"line 7.*`or` cannot stand here"),
        ("(not (at ?a))", "(= ?a ?b)", r"line 7.*`=` cannot stand here"),
        ("(:types town)", "(:types town - city city - town)", r"line 2.*subtypes of each other"),
        ("(:types town)", "(:types town object - thing)", r"line 2.*give this type another name"),
        ("oak yew - town", "oak yew ash, - town", r"line 2: 'ash,' has a comma"),
        ("(:predicates", "(:predicates (at)", r"line 3.*at is declared twice"),
        ("(at elm)", "(at elm oak)", r"p.pddl: line 3: at takes 1 argument"),
        ("(at elm)", "(at elm) (not (at elm))", r"p.pddl: line 3.*as true and as false"),
        ("(at elm)", "(at elm) (= (km elm oak) 1)", r"line 4: \(km elm oak\) is given two values"),
        ("(:goal (at yew))", "(:goal (at yew) (at oak))", r"line 5.*join several with `and`"),
        ("(:goal (at yew))", "(:goal (at yew)) (:goal (at oak))", r"line 5.*a second :goal"),
        ("(:goal (at yew))", "(:goal (at ?t))", r"line 5.*'\?t' is not declared"),
        ("(:goal (at yew))", "", "has no :goal"),
        ("(:goal (at yew))", "(:goal (at yew)))", r"line 6.*closes nothing"),
        ("(:domain post)", "(:domain mail)", r"line 1.*for the domain 'mail'"),
        ("oak yew - town", "oak yew - town elm", r"line 2: elm is declared as town and as object"),
        ("minimize", "maximize", r"line 6.*only metric"),
        ("oak) 2.0", "oak) 2.5", r"\(drive elm oak\).*it is 2.5, and a cost is a whole number"),
        ("oak) 2.0", "oak) -2", r"\(drive elm oak\).*negative"),
        ("oak) 2.0", "oak) 1e300", r"\(drive elm oak\).*too high"),
        ("oak) 2.0", "oak) 2,0", r"line 4: expected a number"),
        (COST, "(increase (total-cost) (/ 1 0))", "divides by zero"),
        (COST, "(increase (total-cost) (total-cost))", r"line 7.*cannot depend on total-cost"),
        (COST, f"(when (at ?a) {COST})", r"line 7.*`increase` inside `when`"),
    ],
)
def test_a_slip_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        edited(tmp_path, old, new)


def test_arguments_the_wrong_way_round_are_refused(tmp_path):
    domain = """(define (domain d) (:types van town) (:predicates (at ?v - van ?t - town))
     (:action go :parameters (?v - van ?t - town) :effect (at ?t ?v)))"""
    with pytest.raises(InputError, match=r"line 2, in the action go: \?t is not a van"):
        load(tmp_path, domain, "(define (problem p) (:domain d) (:goal (and)))")


@pytest.mark.parametrize(
    ("old", "new", "cost"),
    [
        (COST, f"{COST} (increase (total-cost) 10)", 19),
        (COST, "(increase total-cost (* 0.5 4 (- (km ?a ?b) (/ 6 3))))", 2),
        (COST, "", 0),
        ("(= (total-cost) 0)", "(= (total-cost) 0) (road yew yew) (= (km yew yew) 0)", 5),
        ("?a ?b - town)\n", "?a ?b -town)\n", 5),
        ("?a ?b - town)\n", "?a ?b - (either town object))\n", 5),
    ],
)
def test_other_ways_to_write_it(tmp_path, old, new, cost):
    assert alone("astar", edited(tmp_path, old, new)).cost == cost


def test_a_cost_that_does_not_count_removes_no_action(tmp_path):
    assert brute_force(saitan.load(CASES / "cost-ignored" / "problem.pddl", unit_cost=True)) == 1
    assert alone("bfs", edited(tmp_path, "yew) 9.0", "yew) 0.5", unit_cost=True)).length == 1
    problem = (CASES / "cost-ignored" / "problem.pddl").read_text()
    without_metric = problem.replace("(:metric minimize (total-cost))", "")
    assert alone("bfs", load(tmp_path, problem=without_metric)).length == 1


def test_a_cost_may_be_missing_on_an_action_that_is_out_of_reach(tmp_path):
    problem = PROBLEM.replace("oak yew - town", "oak yew ash - town")
    problem = problem.replace("(at elm)", "(at elm) (road ash elm)")
    assert alone("astar", load(tmp_path, problem=problem)).cost == 5


TOWER = """(define (domain tower) (:predicates (on ?x ?y) (above ?x ?y) (seen ?x))
 (:derived (above ?x ?y) (or (on ?x ?y) (exists (?z) (and (on ?x ?z) (above ?z ?y)))))
 (:action put :parameters (?x ?y) :precondition (forall (?z) (not (on ?z ?y))) :effect (on ?x ?y))
 (:action look :parameters (?x) :precondition (and (above a ?x) (not (on a ?x))) :effect (seen ?x)))
"""
SEE_C = "(define (problem p) (:domain tower) (:objects a b c) (:init) (:goal (seen c)))"


def test_derived_predicates_and_forall_in_a_precondition(tmp_path):
    puzzle = load(tmp_path, TOWER, SEE_C)
    assert alone("bfs", puzzle).length == brute_force(puzzle) == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(above ?z ?y)", "(not (above ?z ?y))", "line 2: above is derived from its own negation"),
        (":effect (seen ?x)", ":effect (above ?x ?x)", "line 4.*above is derived, so it cannot"),
    ],
)
def test_a_derived_predicate_must_have_one_meaning(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, TOWER.replace(old, new), SEE_C)


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ("(road yew elm)", "the goal needs (road yew elm), which no actions can bring about"),
        ("(and (at yew) (at oak))", "together with"),
        ("(and (at yew) (not (at yew)))", "all its parts at once"),
    ],
)
def test_a_goal_that_cannot_be_met_is_named(tmp_path, goal, reason):
    result = saitan.prove(edited(tmp_path, "(:goal (at yew))", f"(:goal {goal})"))
    assert result.status == "unsolvable" and reason in result.reason


def test_a_false_mutex_group_is_not_proved_and_would_not_pass_the_audit(monkeypatch):
    path = CASES / "typed-forall" / "problem.pddl"
    assert len(saitan.load(path).task.variables) > 1
    monkeypatch.setattr(mutexes.MutexProver, "is_mutex", lambda self, group: True)
    with pytest.raises(InternalError, match="mutex group"):
        saitan.prove(path)


def test_an_action_that_grounding_lost_would_not_pass_the_audit(tmp_path, monkeypatch):
    def without_the_first(problem, budget):
        whole = grounding.ground(problem, budget)
        return grounding.Ground(whole.facts, whole.start, whole.actions[1:])

    monkeypatch.setattr(encoding, "ground", without_the_first)
    with pytest.raises(InternalError, match="the plain rules allow"):
        saitan.prove(load(tmp_path), engines=["astar"])


def test_a_hopeless_grounding_is_refused_at_once(tmp_path):
    domain = """(define (domain d) (:predicates (p ?x))
     (:action wide :parameters (?a ?b ?c ?d ?e ?f) :effect (p ?a)))"""
    objects = " ".join(f"o{n}" for n in range(100))
    with pytest.raises(InputError, match="the action wide: it is too large"):
        load(tmp_path, domain, f"(define (problem p) (:objects {objects}) (:goal (p o1)))")


def test_windows_1252_and_private_comments(tmp_path):
    load(tmp_path)
    (tmp_path / "p.pddl").write_bytes(
        f"; déjà privé\n{PROBLEM.replace('elm', 'élm')}".encode("cp1252")
    )
    puzzle = saitan.load(tmp_path / "p.pddl")
    assert alone("astar", puzzle).moves[0] == "(drive élm oak)"
    assert "privé" not in json.dumps(puzzle.source, ensure_ascii=False)


def test_a_certificate_holds_the_files_and_leaves_out_irrelevant_facts(tmp_path):
    puzzle = saitan.load(DATA / "typed" / "trip.pddl")  # whose light no plan needs
    saitan.prove(puzzle, engines=["bfs"], certificate=tmp_path / "proof.zip")
    manifest, _ = unpack(tmp_path / "proof.zip")
    assert "(:goal (at c))" in manifest["puzzle"]["problem"]
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.accepted, found.length, found.goal) == (True, 2, "(at c)")


def test_the_task_does_not_depend_on_the_hash_seed(tmp_path):
    load(tmp_path, TOWER, SEE_C)
    script = "import saitan, sys; print([saitan.load(path).task for path in sys.argv[1:]])"
    command = [sys.executable, "-c", script, tmp_path / "p.pddl", DATA / "typed" / "burn.pddl"]
    printed = {
        subprocess.check_output(command, cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(printed) == 1


def test_a_stored_certificate_still_checks():
    """It fails if grounding, the mutex groups or the relevant variables come out differently."""
    found = saitan.check(DATA / "format-2" / "pddl-layers.zip")
    assert (found.accepted, found.evidence, found.length) == (True, "layers", 5)


@pytest.mark.parametrize(("goal", "solutions"), [("(done)", 2), ("(never)", 0)])
def test_whole_positions_keep_apart_what_the_goal_does_not_need(tmp_path, goal, solutions):
    domain = """(define (domain d) (:predicates (l) (r) (done) (never))
     (:action left :effect (and (l) (done))) (:action right :effect (and (r) (done))))"""
    puzzle = load(tmp_path, domain, f"(define (problem p) (:domain d) (:goal {goal}))")
    whole = puzzle.without_projection()
    results = [after for _, after in puzzle.plain.moves(puzzle.plain.start)]
    assert (
        len(set(map(puzzle.encoding.encode, results))),
        len(set(map(whole.encoding.encode, results))),
    ) == (1, 2)
    assert saitan.explore(whole).shortest_solutions == solutions


def test_the_plain_rules_use_types_and_inequalities_while_they_join(tmp_path):
    """With neither, twelve unrelated atoms over twelve objects would have 12^12 bindings."""
    kinds = [f"k{i}" for i in range(12)]
    parameters = " ".join(f"?{kind} - {kind}" for kind in kinds)
    atoms = " ".join(f"(here ?{kind})" for kind in kinds)
    (tmp_path / "domain.pddl").write_text(
        f"(define (domain d) (:types {' '.join(kinds)}) (:predicates (here ?x) (done))"
        f"(:action join :parameters ({parameters}) :precondition (and {atoms} (not (= ?k0 ?k1)))"
        ":effect (and (done) (not (here ?k0)))))"
    )
    objects = " ".join(f"o{kind} - {kind}" for kind in kinds)
    facts = " ".join(f"(here o{kind})" for kind in kinds)
    (tmp_path / "p.pddl").write_text(
        f"(define (problem p) (:domain d) (:objects {objects}) (:init {facts}) (:goal (done)))"
    )
    assert saitan.prove(tmp_path / "p.pddl", engines=["reference"], memory_limit=500).length == 1
