"""Hanoi as pieces and places. A kind is a disc's size and colour; a place is a peg."""

from itertools import product

from saitan.models.families.hanoi.encoding import ByDisc, ByPlace
from saitan.models.families.hanoi.rules import Rules
from saitan.models.outline import NamedFact, Outline, Piece
from saitan.models.task import Task


def outline(rules: Rules, encoding: ByDisc | ByPlace, task: Task) -> Outline:
    pegs = rules.pegs
    discs = set(rules.discs)
    stacks = zip(pegs, rules.start, strict=True)
    return Outline(
        places=pegs,
        pieces=tuple(Piece(str(disc), peg) for peg, stack in stacks for disc in stack),
        goal={pegs[peg]: tuple(map(str, stack)) for peg, stack in rules.goal.items()},
        rests_on={
            str(disc): frozenset(str(below) for below in discs if rules.fits(disc, below))
            for disc in rules.discs
        },
        _standing=_standing(pegs, encoding, task),
    )


def _standing(
    pegs: tuple[str, ...], encoding: ByDisc | ByPlace, task: Task
) -> dict[NamedFact, Piece]:
    found = {}
    if isinstance(encoding, ByDisc):
        for (disc, v), peg in product(encoding.index.items(), pegs):
            found[task.variables[v].name, peg] = Piece(str(disc), peg)
    else:
        for (v, variable), disc in product(enumerate(task.variables), encoding.value):
            found[variable.name, str(disc)] = Piece(str(disc), pegs[v // encoding.height])
    return found
