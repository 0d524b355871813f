"""Check an LRAT refutation of the formula, which is rebuilt here and never taken on trust."""

import math
from itertools import zip_longest
from typing import Any

from saitan.certificates.checker import formula
from saitan.certificates.checker.archive import Archive
from saitan.certificates.checker.justification import Rejected, require
from saitan.models.task import Task


def lower_bound(archive: Archive, evidence: dict[str, Any], task: Task) -> float:
    horizon = evidence["horizon"]
    require(evidence["encoding"] == formula.VERSION, "the formula's encoding is unknown")
    require(type(horizon) is int and horizon >= 0, "the horizon must be a count")
    formula.check_pruning(task, evidence["order"], evidence["pruned"])
    rebuilt = formula.Formula(task, horizon, evidence["pruned"])
    lines, clauses = archive.lines("formula.cnf"), dict[int, tuple[int, ...]]()
    header = next(lines, [])
    for number, (clause, words) in enumerate(zip_longest(rebuilt.clauses(), lines), 1):
        if clause is None or words is None or [*clause, 0] != list(map(int, words)):
            raise Rejected(f"clause {number} of formula.cnf is not the puzzle's")
        clauses[number] = tuple(clause)
        archive.tick("clauses", number)
    counts = [b"p", b"cnf", b"%d" % rebuilt.variables, b"%d" % len(clauses)]
    require(header == counts, "the header of formula.cnf is not the puzzle's")
    _refute(archive, clauses)
    # A shortest plan repeats no state.
    states = math.prod(len(variable.values) for variable in task.variables)
    return math.inf if horizon >= states - 1 else int(horizon) + 1


def _refute(archive: Archive, clauses: dict[int, tuple[int, ...]]) -> None:
    """Each new clause must follow by unit propagation through its hints. The last is empty."""
    for line, words in enumerate(archive.lines("proof.lrat"), 1):
        archive.tick("proof lines", line)
        if words[1] == b"d":
            for number in map(int, words[2:-1]):
                clauses.pop(number, None)
            continue
        number, *rest = map(int, words)
        clause, hints = rest[: rest.index(0)], rest[rest.index(0) + 1 : -1]
        false = set(clause)
        for hint in hints:
            if hint not in clauses:
                raise Rejected(f"proof line {line}: hint {hint} is not a clause")
            open_ = {literal for literal in clauses[hint] if literal not in false}
            if not open_:
                break
            if len(open_) > 1:
                raise Rejected(f"proof line {line}: hint {hint} forces nothing")
            false.add(-open_.pop())
        else:
            raise Rejected(f"proof line {line}: the hints lead to no conflict")
        if not clause:
            return
        clauses[number] = tuple(clause)
    raise Rejected("the proof ends before the empty clause")
