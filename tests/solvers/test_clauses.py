"""A CP-SAT model as clauses has the same solutions, or is refused."""

import operator
import random
from itertools import product

import pytest
from ortools.sat.python import cp_model

from saitan import InputError
from saitan.solvers.bounded.sat.clauses import Clauses

MEANINGS = {
    "bool_or": any,
    "bool_and": all,
    "at_most_one": lambda values: sum(values) <= 1,
    "exactly_one": lambda values: sum(values) == 1,
}


def satisfiable(clauses):
    """By the textbook's splitting, on a shortest clause."""
    if not clauses:
        return True
    for literal in min(clauses, key=len)[:1]:
        return any(satisfiable(given(clauses, choice)) for choice in (literal, -literal))
    return False


def given(clauses, literal):
    return [[p for p in clause if p != -literal] for clause in clauses if literal not in clause]


def solutions_of_clauses(model):
    formula = Clauses(model)
    found = set()
    numbers = range(1, len(model.proto.variables) + 1)
    for literals in product(*([n, -n] for n in numbers)):
        if satisfiable(formula.clauses + [[literal] for literal in literals]):
            found.add(tuple(formula.values(set(literals))))
    return found


def add_a_random_constraint(model, booleans, rng):
    """Returns what it means, as a test of a solution."""

    def some(most):
        chosen = rng.choices(booleans, k=rng.randint(0, most))
        return [rng.choice([x, ~x]) for x in chosen]

    def values(literals, solution):
        return [solution[p.index] if p.index >= 0 else 1 - solution[~p.index] for p in literals]

    kind = rng.choice([*MEANINGS, *["linear"] * 4])
    literals = some(4 if kind == "linear" else 8)
    weights = rng.choices([1, 1, 1, -1, 2], k=len(literals))
    relation = rng.choice([operator.le, operator.ge, operator.eq, operator.ne])
    bound = rng.randint(-1, 3)
    guards = some(2)

    def linear(terms):
        return relation(sum(map(operator.mul, weights, terms)), bound)

    if kind == "linear":
        model.add(linear(literals)).only_enforce_if(guards)
    else:
        getattr(model, f"add_{kind}")(literals).only_enforce_if(guards)
    meaning = MEANINGS.get(kind, linear)
    return lambda each: not all(values(guards, each)) or meaning(values(literals, each))


def test_random_models_keep_their_solutions():
    rng = random.Random(0)
    refused = 0
    for _ in range(600):
        model = cp_model.CpModel()
        domains = [(0, 1)] * 4 + [rng.choice([(0,), (1,), (0, 1)])]
        booleans = [model.new_int_var(min(domain), max(domain), "") for domain in domains]
        tests = [add_a_random_constraint(model, booleans, rng) for _ in range(rng.randint(1, 2))]
        solutions = {each for each in product(*domains) if all(test(each) for test in tests)}
        try:
            assert {each[:5] for each in solutions_of_clauses(model)} == solutions
        except InputError:
            refused += 1
    assert 0 < refused < 100


@pytest.mark.parametrize(
    ("state", "count"),
    [
        (lambda model, x: model.add_exactly_one(x), 8),
        (lambda model, x: model.add_at_most_one(x), 9),
        (lambda model, x: model.add(sum(x) == 1), 8),
        (lambda model, x: model.add(sum(x) >= 7), 9),
        (lambda model, x: model.add(sum(x) >= 1), 255),
        (lambda model, x: model.add(x[0] == x[1]), 128),
        (lambda model, x: model.add(x[0] != x[1]), 128),
        (lambda model, x: model.add(x[0] <= x[1] + x[2]), 224),
        (lambda model, x: model.add(x[0] == 1).only_enforce_if(x[1]), 192),
        (lambda model, x: model.add_assumption(~x[0]), 128),
        (lambda model, x: model.maximize(sum(x)), 256),
        (lambda model, x: model.add(False), 0),
    ],
)
def test_what_is_clauses_in_all_but_name(state, count):
    model = cp_model.CpModel()
    state(model, [model.new_bool_var("") for _ in range(8)])
    assert len(solutions_of_clauses(model)) == count


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (lambda model, x, n: model.add(sum(x) <= 2), "linear, 'a' + 'b' + 'c' + ... <= 2"),
        (lambda model, x, n: model.add(n != 3), "linear, 'n' (an integer from 0 to 5) != 3"),
        (lambda model, x, n: model.add_bool_xor(x), "its kind is bool_xor"),
        (lambda model, x, n: model.add_all_different([n, *x]).with_name("mine"), "1 ('mine')"),
    ],
)
def test_any_other_constraint_is_named(state, words):
    model = cp_model.CpModel()
    booleans = [model.new_bool_var(name) for name in "abcde"]
    model.add_bool_or(booleans)
    state(model, booleans, model.new_int_var(0, 5, "n"))
    with pytest.raises(InputError, match=r"constraint 1 .*is not a clause") as caught:
        Clauses(model)
    assert words in str(caught.value)
