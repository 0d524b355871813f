"""Evidence of the kind `lrat`: the checker's frozen formula, and CP-SAT's refutation of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from saitan.certificates.checker.formula import VERSION, Formula
from saitan.certificates.task_data import for_the_checker
from saitan.models.task import Task
from saitan.solvers.bounded.cpsat import lrat
from saitan.solvers.bounded.sat.dimacs import formula_lines
from saitan.solvers.engine import Evidence, completeness_threshold

PIECE = 2**20  # bytes


class FrozenFormula(NamedTuple):
    """A formula, with the order of actions that justifies its pruning."""

    formula: Formula
    order: list[int]


def frozen_formula(task: Task, horizon: int) -> FrozenFormula:
    """The checker's formula, pruned by the rules `order` and `shortcut` where those fit."""
    from saitan.solvers.bounded.pruning.move_pruning import MAX_LITERALS, Order, Shortcut

    checkers_task = for_the_checker(task)
    if task.has_conditional_effects:  # the checker has no argument for pruning these
        return FrozenFormula(Formula(checkers_task, horizon, []), list(range(len(task.actions))))
    rule = Order(task)
    rule.absorb(Shortcut(task))
    pruned = []
    if rule.literals(horizon) <= MAX_LITERALS:
        pruned = [row.nonzero()[0].tolist() for row in rule.banned]
    return FrozenFormula(Formula(checkers_task, horizon, pruned), rule.order)


def dimacs(formula: Formula) -> Iterator[bytes]:
    count = sum(1 for _ in formula.clauses())
    yield from formula_lines(formula.variables, count, formula.clauses())


def horizon_to_refute(task: Task, length: int | None) -> int:
    """The horizon whose refutation proves this length optimal or, for None, the Task unsolvable."""
    return completeness_threshold(task) if length is None else length - 1


def refute(job: tuple[Task, int]) -> Iterator[FrozenFormula]:
    """Refute the formula in a child process. The proof goes to a file reserved by the caller."""
    frozen = frozen_formula(*job)
    lrat.refute(frozen.formula.variables, frozen.formula.clauses())
    yield frozen


def evidence(refuted: FrozenFormula, proof: Path) -> Evidence:
    formula = refuted.formula
    keys = {
        "encoding": VERSION,
        "horizon": formula.horizon,
        "order": refuted.order,
        "pruned": formula.pruned,
    }
    return Evidence("lrat", keys, {"formula.cnf": dimacs(formula), "proof.lrat": _pieces(proof)})


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(PIECE):
            yield piece
