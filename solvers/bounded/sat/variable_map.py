"""The variable map of an exported formula: DIMACS comments that say what each number stands for."""

from collections.abc import Iterator
from itertools import chain

from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.sat.clauses import clauses_of
from saitan.solvers.bounded.sat.dimacs import formula_lines


def mapped_dimacs(formulation: Formulation) -> Iterator[bytes]:
    """The lines of a file with the variable map and then the formulation's clauses."""
    formula = clauses_of(formulation)  # first, since asking for a literal may add to the model
    heading = b"c Is there a plan of at most %d moves?\n" % formulation.horizon
    clauses = formula_lines(formula.variables, len(formula.clauses), formula.clauses)
    return chain([heading], _variable_map(formulation), clauses)


def _variable_map(formulation: Formulation) -> Iterator[bytes]:
    """A line `c var NUMBER NAME` for each variable of the model that has a meaning."""
    named = [variable.name for variable in formulation.model.proto.variables]
    if not all(named):
        for literal, meaning in _meanings(formulation):
            if isinstance(literal, int):  # a constant, as CP-SAT allows
                continue
            is_negated = literal.index < 0
            i = -literal.index - 1 if is_negated else literal.index
            if i < len(named) and not named[i]:
                named[i] = f"not {meaning}" if is_negated else meaning
    for number, name in enumerate(named, start=1):
        if name:
            on_one_line = "".join(c if c.isprintable() else " " for c in name)
            yield f"c var {number} {on_one_line}\n".encode()


def _meanings(formulation: Formulation) -> Iterator[tuple[Literal, str]]:
    """Each literal of `takes` and `holds`, with the name that `basic` would give it."""
    task = formulation.task
    for t in range(formulation.horizon):
        for a in range(formulation.idle + 1):
            yield formulation.takes(t, a), f"{names.action(task, a)}@{t}"
    for t in range(formulation.horizon + 1):
        for v, facts in enumerate(names.facts(task)):
            for x, fact in enumerate(facts):
                literal = formulation.holds(t, v, x)
                if literal is not None:
                    yield literal, f"{fact}@{t}"
