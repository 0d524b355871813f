"""Check an LRAT refutation of the formula, which is rebuilt here and never taken on trust.

A shortest plan of at most `horizon` moves would satisfy the formula, as `formula` argues. Each line
of the proof adds a clause that the earlier ones imply. The empty clause is false, so once it is
added the formula is unsatisfiable, and there is no such plan.
"""

import math
from itertools import zip_longest

from . import formula
from .certificate import Certificate
from .pruning import check_pruning
from .rejection import Rejected, require

Clauses = dict[int, tuple[int, ...]]  # by their numbers, from 1


def lower_bound(certificate: Certificate) -> float:
    """One more than the horizon refuted, or infinity if that horizon covers every plan."""
    task = certificate.reduction.task
    counts_costs = certificate.cost is None or not task.has_costs
    require(counts_costs, "the formula counts actions, so it shows no plan to be cheapest")
    evidence = certificate.evidence
    horizon: int = evidence["horizon"]
    require(evidence["encoding"] == formula.VERSION, "the formula's encoding is unknown")
    require(type(horizon) is int and horizon >= 0, "the horizon must be a count")
    check_pruning(task, evidence["order"], evidence["pruned"])
    clauses = _clauses(certificate, formula.Formula(task, horizon, evidence["pruned"]))
    _refute(certificate, clauses)

    # A shortest plan repeats no state, so it has fewer moves than there are states.
    states = math.prod(task.sizes)
    if horizon >= states - 1:
        return math.inf
    return horizon + 1


def _clauses(certificate: Certificate, rebuilt: formula.Formula) -> Clauses:
    """The rebuilt clauses. formula.cnf must equal them, since other LRAT checkers will read it."""
    lines = certificate.archive.lines("formula.cnf")
    header = next(lines, [])
    clauses: Clauses = {}
    for number, (clause, words) in enumerate(zip_longest(rebuilt.clauses(), lines), 1):
        one_has_ended = clause is None or words is None
        if one_has_ended or [*clause, 0] != list(map(int, words)):
            raise Rejected(f"clause {number} of formula.cnf is not the Task's")
        clauses[number] = tuple(clause)
        certificate.tick("clauses", number)
    true_header = [b"p", b"cnf", b"%d" % rebuilt.variables, b"%d" % len(clauses)]
    require(header == true_header, "the header of formula.cnf is not the Task's")
    return clauses


def _refute(certificate: Certificate, clauses: Clauses) -> None:
    """Follow the proof to the empty clause.

    A line `NUMBER LITERALS 0 HINTS 0` adds a clause, and `NUMBER d NUMBERS 0` deletes some.
    """
    for line, words in enumerate(certificate.archive.lines("proof.lrat"), 1):
        certificate.tick("proof lines", line)
        if words[1] == b"d":
            for number in map(int, words[2:-1]):
                clauses.pop(number, None)  # to forget a clause is always sound
            continue
        number, *rest = map(int, words)
        end_of_clause = rest.index(0)
        clause = rest[:end_of_clause]
        hints = rest[end_of_clause + 1 : -1]
        _require_implied(clause, hints, clauses, line)
        if not clause:
            return
        clauses[number] = tuple(clause)
    raise Rejected("the proof ends before the empty clause")


def _require_implied(clause: list[int], hints: list[int], clauses: Clauses, line: int) -> None:
    """Assume the clause false. Each hint must then be a unit clause, until one is a conflict."""
    false = set(clause)
    for hint in hints:
        if hint not in clauses:
            raise Rejected(f"proof line {line}: hint {hint} is not a clause")
        not_false = {literal for literal in clauses[hint] if literal not in false}
        if not not_false:
            return  # a contradiction, so the supposition was wrong
        if len(not_false) > 1:
            raise Rejected(f"proof line {line}: hint {hint} forces nothing")
        forced = not_false.pop()
        false.add(-forced)
    raise Rejected(f"proof line {line}: the hints lead to no conflict")
