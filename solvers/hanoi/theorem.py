"""The classic Tower of Hanoi needs 2^n - 1 moves, for every n at once.

The *measure* of a position: read the discs largest first with a target peg. A disc off its target
is a digit 1, and makes the third peg the target of the smaller discs; a disc on it is a digit 0.
Reading two positions one move apart, disc by disc, is a finite automaton. An inductive invariant of
it shows that a move changes the measure by at most 1, whatever the number of discs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from saitan.models.errors import InputError, InternalError
from saitan.models.families.hanoi import Hanoi
from saitan.solvers.engine import Evidence, Job, Report
from saitan.solvers.hanoi import recursion

ANYWHERE = 0b111
MAX_LISTED_DISCS = 16
Letter = tuple[int, int]  # one disc's peg before the move, and after it


class Reading(NamedTuple):
    """What is known after some discs."""

    target: int
    target_after: int
    pegs: int
    """Where the next disc may be, as bits. ANYWHERE until the disc that moves has been read."""
    difference: int


@dataclass(frozen=True)
class Theory:
    """The move rule and the measure. Tests change them, to see the proof fail."""

    smaller_discs: Callable[[int, int], int] = lambda old, new: 1 << (3 - old - new)
    """The pegs, as bits, where smaller discs may be while a disc moves."""
    radix: int = 2

    def pegs_after(self, pegs: int, old: int, new: int) -> int | None:
        if not pegs >> old & 1 or (old != new and pegs != ANYWHERE):
            return None
        return pegs if old == new else self.smaller_discs(old, new)

    def step(self, now: Reading, old: int, new: int) -> Reading | None:
        if (pegs := self.pegs_after(now.pegs, old, new)) is None:
            return None
        digits = (old != now.target) - (new != now.target_after)
        targets = next_target(now.target, old), next_target(now.target_after, new)
        return Reading(*targets, pegs, self.radix * now.difference + digits)


class Proof(NamedTuple):
    invariant: tuple[Reading, ...]
    counterexample: tuple[Letter, ...] | None
    """A move that changes the measure by more than 1, largest disc first."""


CLASSIC = Theory()
FIRST = tuple(Reading(peg, peg, ANYWHERE, 0) for peg in range(3))


def next_target(target: int, peg: int) -> int:
    return target if peg == target else 3 - target - peg


def prove(theory: Theory = CLASSIC) -> Proof:
    """Enumeration proposes the invariant, CP-SAT decides its base and step, and both must agree."""
    words: dict[Reading, tuple[Letter, ...]] = dict.fromkeys(FIRST, ())
    queue, counterexample = list(FIRST), None
    for now in queue:
        for letter in product(range(3), range(3)):
            if (then := theory.step(now, *letter)) is None or then in words:
                continue
            if abs(then.difference) > 1:
                counterexample = counterexample or (*words[now], letter)
            else:
                words[then] = (*words[now], letter)
                queue.append(then)
    invariant = tuple(sorted(words))
    if is_inductive(theory, invariant) != (counterexample is None):
        raise InternalError("CP-SAT and enumeration disagree on Hanoi's invariant")
    return Proof(invariant, counterexample)


def is_inductive(theory: Theory, invariant: tuple[Reading, ...]) -> bool:
    """Ask CP-SAT for a first reading outside the invariant, and for a step out of it."""
    from ortools.sat.python import cp_model

    def refuted(base: bool) -> bool:
        model = cp_model.CpModel()
        wide = abs(theory.radix) + 1
        now, then = (
            [
                model.new_int_var(low, high, "")
                for low, high in ((0, 2), (0, 2), (0, 7), (-wide, wide))
            ]
            for _ in range(2)
        )
        model.add_forbidden_assignments(then, invariant)
        if base:
            model.add_allowed_assignments(then, FIRST)
        else:
            model.add_allowed_assignments(now, invariant)
            pegs = [model.new_int_var(0, 2, "") for _ in range(2)]
            rows = (
                (*row, theory.pegs_after(*row)) for row in product(range(8), range(3), range(3))
            )
            legal = [(a, b, c, d) for a, b, c, d in rows if d is not None]
            model.add_allowed_assignments([now[2], *pegs, then[2]], legal)
            digits = [model.new_bool_var("") for _ in range(2)]
            for peg, digit, target, onward in zip(pegs, digits, now, then, strict=False):
                model.add(peg != target).only_enforce_if(digit)
                model.add(onward == 3 - peg - target).only_enforce_if(digit)
                model.add(peg == target).only_enforce_if(~digit)
                model.add(onward == target).only_enforce_if(~digit)
            model.add(then[3] == theory.radix * now[3] + digits[0] - digits[1])
        solver = cp_model.CpSolver()
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        return bool(solver.solve(model) == cp_model.INFEASIBLE)

    return refuted(base=True) and refuted(base=False)


def run(job: Job) -> Iterator[Report]:
    puzzle = job.puzzle
    if not isinstance(puzzle, Hanoi) or (ends := puzzle.classic()) is None:
        raise InputError("the theorem engine is only for one whole tower on three free pegs")
    proof, discs = prove(), len(puzzle.discs)
    if proof.counterexample:
        raise InternalError("Hanoi's invariant does not hold")
    # A tower on another peg never becomes the target, so all its digits are 1.
    bound = sum(CLASSIC.radix**place for place in range(discs))
    note = f"a {len(proof.invariant)}-state invariant gives the bound 2^n-1; the recursion meets it"
    if discs > MAX_LISTED_DISCS:
        length = 0
        for _ in range(discs):
            length = length + 1 + length
        yield Report("", bound, length=length, note=note)
    else:
        plan = [puzzle.plain.name(m.origin, m.target) for m in recursion.moves(discs, *ends)]
        yield Report("", bound, plan, note=note)
    yield Report(evidence=Evidence("invariant", {"states": proof.invariant}))
