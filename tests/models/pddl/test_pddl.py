"""PDDL as people keep it, and plans judged on the whole domain."""

import pytest
from support import DATA, optimum

import saitan
from saitan.models.errors import InputError
from saitan.models.replay.judge import judge_list, judge_text

TYPED = DATA / "typed"
WALK = (TYPED / "walk-domain.pddl").read_text()
TRIP = (TYPED / "trip.pddl").read_text()
DEPOT = """(define (domain depot) (:requirements :adl :typing)
 (:types van cart - vehicle vehicle crate - thing place)
 (:predicates (at ?t - thing ?p - place) (in ?c - crate ?v - vehicle) (seen ?t - thing) (shut ?p))
 (:action drive :parameters (?v - vehicle ?a ?b - place)
  :precondition (and (at ?v ?a) (imply (shut ?b) (= ?a ?b)))
  :effect (and (not (at ?v ?a)) (at ?v ?b)))
 (:action load :parameters (?c - crate ?v - van ?p - place)
  :precondition (and (at ?c ?p) (at ?v ?p)) :effect (and (not (at ?c ?p)) (in ?c ?v)))
 (:action drop :parameters (?c - crate ?v - van ?p - place)
  :precondition (and (in ?c ?v) (at ?v ?p)) :effect (and (at ?c ?p) (not (in ?c ?v))))
 (:action look :parameters (?p - place)
  :effect (forall (?t - thing) (when (at ?t ?p) (seen ?t))))
 (:action report :precondition (forall (?v - vehicle) (seen ?v)) :effect (and)))"""
DELIVERY = """(define (problem one) (:domain depot)
 (:objects v - van w - cart c - crate x y z - place)
 (:init (at v x) (at w y) (at c x) (shut z)) (:goal (at c y)))"""


def load(folder, domain, problem):
    (folder / "domain.pddl").write_text(domain)
    (folder / "p.pddl").write_text(problem)
    return saitan.load(folder / "p.pddl")


@pytest.fixture(scope="module")
def trip():
    return saitan.load(TYPED / "trip.pddl")


@pytest.fixture(scope="module")
def delivery(tmp_path_factory):
    return load(tmp_path_factory.mktemp("depot"), DEPOT, DELIVERY)


def test_the_domain_is_found_by_its_name(trip):
    assert optimum(trip) == 2 and "walk-domain.pddl" in trip.notes[0]


def test_the_two_files_come_in_either_order(trip):
    swapped = saitan.load(TYPED / "walk-domain.pddl", domain=TYPED / "trip.pddl")
    assert (swapped.name, swapped.source) == (trip.name, trip.source)


def test_a_domain_that_is_missing_or_doubled_or_alone_is_refused(tmp_path):
    (tmp_path / "p.pddl").write_text(TRIP)
    with pytest.raises(InputError, match="defines its domain walk"):
        saitan.load(tmp_path / "p.pddl")
    for name in ("a.pddl", "b.pddl"):
        (tmp_path / name).write_text(WALK)
    with pytest.raises(InputError, match="each define"):
        saitan.load(tmp_path / "p.pddl")
    (tmp_path / "domain.pddl").write_text(WALK)
    assert saitan.load(tmp_path / "p.pddl").notes == ()
    (tmp_path / "p-domain.pddl").write_text(WALK)
    with pytest.raises(InputError, match="each define"):
        saitan.load(tmp_path / "p.pddl")
    with pytest.raises(InputError, match="a domain, not a problem"):
        saitan.load(tmp_path / "a.pddl")


def test_a_goal_whose_alternatives_come_to_one_is_read():
    assert optimum(saitan.load(TYPED / "exists-goal.pddl")) == 2


@pytest.mark.parametrize(
    ("goal", "length"),
    [
        ("(or (at c) (and (at b) (lit)))", 2),
        ("(or (at c) (lit))", 1),
        ("(exists (?x) (and (at ?x) (not (= ?x home))))", 1),
        ("(imply (not (lit)) (at c))", 1),
        ("(and (lit) (not (and (not (at b)) (not (at c)))))", 2),
    ],
)
def test_a_goal_may_have_alternatives(tmp_path, goal, length):
    puzzle = load(tmp_path, WALK, TRIP.replace("(at c)", goal))
    assert len(puzzle.task.goals) == 2
    assert optimum(puzzle, "symbolic") == optimum(puzzle, "cpsat") == length


def test_a_core_of_alternatives_names_atoms(tmp_path):
    puzzle = load(tmp_path, WALK, TRIP.replace("(at c)", "(or (at c) (and (at b) (lit)))"))
    assert saitan.solve(puzzle, 1, why=True).core == ("at(c)", "at(b) and lit()")


def test_too_many_alternatives_are_refused(tmp_path):
    domain = """(define (domain lamps) (:predicates (red ?x) (blue ?x))
     (:action paint :parameters (?x) :effect (and (red ?x) (blue ?x))))"""
    problem = """(define (problem p) (:domain lamps) (:objects a b c d e f g h i j k l m n)
     (:init) (:goal (forall (?x) (or (red ?x) (blue ?x)))))"""
    with pytest.raises(InputError, match="the goal has more than 10,000 alternatives"):
        load(tmp_path, domain, problem)


def test_an_empty_goal_takes_no_move_and_any_legal_plan(cli):
    assert cli("prove", TYPED / "empty-goal.pddl", "--json").json["length"] == 0
    found = saitan.verify(TYPED / "empty-goal.pddl", "(light)")
    assert (found.solves, found.length, found.optimum) == (True, 1, 0)


@pytest.mark.parametrize(
    ("domain", "problem", "message"),
    [
        (WALK.replace(":action light", ":durative-action light"), TRIP, "durative actions"),
        (WALK.replace(":effect (lit)", ":effect (decrease (fuel) 1)"), TRIP, "numeric fluents"),
    ],
    ids=["durative", "numeric"],
)
def test_a_refusal_names_what_the_file_uses(tmp_path, domain, problem, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, domain, problem)


@pytest.mark.parametrize(
    ("plan", "length"),
    [
        ((TYPED / "needless.plan").read_text(), 3),
        ((TYPED / "ff.plan").read_text(), 2),
        ("(light)\n(light )\n(go home b) ; first\n(go b c)\n; cost = 4 (unit cost)", 4),
        ("0.000: (GO HOME B) [1.000]\n1.000: (GO B C) [1.000]", 2),
        ("go home b (1)\ngo b c (1)", 2),
        ("1. go(home, b)\n2. go(b, c)", 2),
        (
            "ff: parsing domain file\nff: found legal plan as follows\n\nstep    0: GO HOME B\n"
            "        1: GO B C\n        2: REACH-GOAL\n\ntime spent:    0.00 seconds searching",
            2,
        ),
    ],
)
def test_plans_as_planners_write_them(trip, plan, length):
    assert judge_text(trip, plan)[:3] == (length, None, None)


def test_a_needless_action_makes_a_longer_solution(cli):
    done = cli("verify", TYPED / "trip.pddl", "--moves", TYPED / "needless.plan")
    assert (done.code, "1 more than the shortest" in done.out) == (0, True)


def test_actions_that_the_task_leaves_out_are_judged_too(delivery):
    plan = "(look x) (drive v x x) (load c v x) (drive v x y) (look y) (report) (drop c v y)"
    assert judge_text(delivery, plan)[:3] == (7, None, None)


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ("(drive v x z)", "it needs (imply (shut z) (= x z))"),
        ("(drop c v x)", "it needs (in c v)"),
        ("(load c w x)", "w is not of the type van"),
        ("(report)", "it needs (forall"),
    ],
)
def test_an_illegal_step_is_a_verdict(delivery, step, why):
    found = judge_list(delivery, ["(look x)", step])
    assert found.first_illegal == 2 and why in found.reason


@pytest.mark.parametrize(
    ("step", "why"),
    [("(driv v x y)", "did you mean"), ("(drive v x)", "takes 3"), ("(look q)", "no object 'q'")],
)
def test_a_step_that_is_not_understood_is_no_verdict(delivery, step, why):
    with pytest.raises(InputError, match=why):
        judge_text(delivery, step)


@pytest.mark.parametrize("plan", ["(z)\n(z)", "(z) (z)", "z z", "step 0: Z\n     1: Z"])
def test_two_actions_of_one_name_are_both_tried_however_a_plan_is_written(tmp_path, plan):
    domain = """(define (domain d) (:predicates (a) (b) (c))
     (:action z :precondition (a) :effect (b)) (:action z :precondition (b) :effect (c)))"""
    puzzle = load(tmp_path, domain, "(define (problem p) (:domain d) (:init (a)) (:goal (c)))")
    assert judge_text(puzzle, plan).reason is None
    assert judge_text(puzzle, "z").reason is not None


def test_steps_whose_times_are_out_of_order_get_no_verdict(trip):
    with pytest.raises(InputError, match="put the steps in order"):
        judge_text(trip, "1.0: (go b c)\n0.0: (go home b)")
