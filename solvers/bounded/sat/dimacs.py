"""The DIMACS text formats: a formula, and a solver's answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

SATISFIABLE = "SATISFIABLE"
UNSATISFIABLE = "UNSATISFIABLE"

_STATUS = re.compile(r"s (.*)|((?:UN)?SATISFIABLE|INDETERMINATE)")  # MiniSat leaves out the "s"
_CONFLICTS = re.compile(r"(?:c )?conflicts ?: ?(\d{1,18})\b")
_LITERAL = re.compile(r"-?\d{1,18}", re.ASCII)


def formula_lines(variables: int, count: int, clauses: Iterable[Sequence[int]]) -> Iterator[bytes]:
    """A header for `count` clauses, and then the clauses."""
    yield b"p cnf %d %d\n" % (variables, count)
    for clause in clauses:
        yield " ".join(map(str, [*clause, 0])).encode() + b"\n"


class Output(NamedTuple):
    """A solver's output, parsed but not yet checked."""

    statuses: set[str]
    """What its status lines say."""
    values: list[str]
    """The words of its `v` lines."""
    conflicts: int
    """From its statistics, or 0."""
    is_minisat_style: bool
    """Whether it has a status in MiniSat's form."""


def read_output(lines: Iterable[str]) -> Output:
    statuses = set()
    values = []
    conflicts = 0
    is_minisat_style = False
    for line in lines:
        words = line.split()
        tidy = " ".join(words)
        status = _STATUS.fullmatch(tidy)
        count = _CONFLICTS.match(tidy)
        if words[:1] == ["v"]:
            values += words[1:]
        elif status:
            statuses.add(status[1] or status[2])
            is_minisat_style = status[2] is not None
        elif count:
            conflicts = int(count[1])
    return Output(statuses, values, conflicts, is_minisat_style)


def read_model(words: Sequence[str]) -> set[int] | None:
    """The true literals. None unless the words are non-zero integers and then a final 0."""
    if not words or not all(map(_LITERAL.fullmatch, words)):
        return None
    *literals, end = map(int, words)
    if end != 0 or 0 in literals:
        return None
    return set(literals)
