"""The classic Tower of Hanoi needs 2^n - 1 moves, for every n at once.

The *measure* of a position: read the discs largest first with a target peg. A disc off its target
is a digit 1, and makes the third peg the target of the smaller discs; a disc on it is a digit 0.
Reading two positions one move apart, disc by disc, is a finite automaton. An inductive invariant of
it shows that a move changes the measure by at most 1, whatever the number of discs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from saitan.models.errors import InputError, InternalError
from saitan.models.families.hanoi.rules import HanoiRules
from saitan.solvers.engine import Evidence, Report, RulesJob
from saitan.solvers.hanoi import recursion
from saitan.solvers.hanoi.recursion import third

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

PEGS = (0, 1, 2)
ANYWHERE = 0b111  # the three pegs, as bits
MAX_LISTED_DISCS = 16
Letter = tuple[int, int]  # one disc's peg before the move, and after it


class AutomatonState(NamedTuple):
    """A state of the automaton, after it has read some of the discs."""

    target: int
    target_after: int
    pegs: int
    """Where the next disc may be, as bits. ANYWHERE until the disc that moves has been read."""
    difference: int


@dataclass(frozen=True)
class Theory:
    """The move rule and the measure. Tests change them, to see the proof fail."""

    smaller_discs: Callable[[int, int], int] = lambda old, new: 1 << third(old, new)
    """The pegs, as bits, where smaller discs may be while a disc moves."""
    radix: int = 2

    def pegs_after(self, pegs: int, old: int, new: int) -> int | None:
        """Where smaller discs may be, if this one goes from `old` to `new`. None if it cannot."""
        if not pegs & (1 << old):
            return None
        if old == new:
            return pegs
        if pegs != ANYWHERE:
            return None  # a larger disc has moved already
        return self.smaller_discs(old, new)

    def step(self, now: AutomatonState, old: int, new: int) -> AutomatonState | None:
        """Read one more disc. None if no move takes it from `old` to `new`."""
        pegs = self.pegs_after(now.pegs, old, new)
        if pegs is None:
            return None
        digits = _digit(now.target, old) - _digit(now.target_after, new)
        return AutomatonState(
            target=next_target(now.target, old),
            target_after=next_target(now.target_after, new),
            pegs=pegs,
            difference=self.radix * now.difference + digits,
        )


class Proof(NamedTuple):
    invariant: tuple[AutomatonState, ...]
    counterexample: tuple[Letter, ...] | None
    """A move that changes the measure by more than 1, largest disc first."""


CLASSIC = Theory()
INITIAL_STATES = tuple(AutomatonState(peg, peg, ANYWHERE, 0) for peg in PEGS)


def _digit(target: int, peg: int) -> int:
    return 0 if peg == target else 1


def next_target(target: int, peg: int) -> int:
    """The smaller discs' target, after a disc on this peg."""
    return target if peg == target else third(target, peg)


def run(job: RulesJob) -> Iterator[Report]:
    """The engine: the invariant gives the lower bound, and the recursion the plan."""
    rules = job.puzzle.plain
    if not isinstance(rules, HanoiRules) or (ends := rules.classic()) is None:
        raise InputError("the theorem engine is only for one whole tower on three free pegs")
    proof = prove()
    if proof.counterexample:
        raise InternalError("Hanoi's invariant does not hold")
    discs = len(rules.discs)
    # A tower on another peg never becomes the target, so all its digits are 1.
    bound = sum(CLASSIC.radix**place for place in range(discs))
    note = f"a {len(proof.invariant)}-state invariant gives the bound 2^n-1; the recursion meets it"
    if discs > MAX_LISTED_DISCS:
        length = 0
        for _ in range(discs):
            length = length + 1 + length  # the smaller discs, the largest, and the smaller again
        yield Report(lower_bound=bound, length=length, note=note)
    else:
        moves = recursion.moves(discs, *ends)
        plan = [rules.name(move.origin, move.target) for move in moves]
        yield Report(lower_bound=bound, plan=plan, note=note)
    yield Report(evidence=Evidence("invariant", {"states": proof.invariant}))


def prove(theory: Theory = CLASSIC) -> Proof:
    """Find the invariant by enumeration, and have CP-SAT confirm its base case and its step."""
    proof = _enumerate(theory)
    if is_inductive(theory, proof.invariant) != (proof.counterexample is None):
        raise InternalError("CP-SAT and enumeration disagree on Hanoi's invariant")
    return proof


def _enumerate(theory: Theory) -> Proof:
    """Every automaton state that can be reached while the difference stays within 1."""
    reached_by: dict[AutomatonState, tuple[Letter, ...]] = dict.fromkeys(INITIAL_STATES, ())
    queue = list(INITIAL_STATES)
    counterexample = None
    for now in queue:  # it grows as it is read
        for old, new in product(PEGS, PEGS):
            then = theory.step(now, old, new)
            if then is None or then in reached_by:
                continue
            letters = (*reached_by[now], (old, new))
            if abs(then.difference) <= 1:
                reached_by[then] = letters
                queue.append(then)
            elif counterexample is None:
                counterexample = letters
    return Proof(tuple(sorted(reached_by)), counterexample)


def is_inductive(theory: Theory, invariant: tuple[AutomatonState, ...]) -> bool:
    """Whether CP-SAT finds no initial state outside the invariant, and no step out of it."""
    from ortools.sat.python.cp_model import CpModel

    base = CpModel()
    first = _state_variables(base, theory)
    base.add_allowed_assignments(first, INITIAL_STATES)
    base.add_forbidden_assignments(first, invariant)

    step = CpModel()
    now = _state_variables(step, theory)
    then = _state_variables(step, theory)
    step.add_allowed_assignments(now, invariant)
    _add_transition(step, theory, now, then)
    step.add_forbidden_assignments(then, invariant)

    return _is_refuted(base) and _is_refuted(step)


class _StateVariables(NamedTuple):
    """An AutomatonState whose fields are CP-SAT's variables."""

    target: "IntVar"
    target_after: "IntVar"
    pegs: "IntVar"
    difference: "IntVar"


def _state_variables(model: "CpModel", theory: Theory) -> _StateVariables:
    widest = abs(theory.radix) + 1  # one step from a difference of at most 1
    return _StateVariables(
        target=_peg_variable(model),
        target_after=_peg_variable(model),
        pegs=model.new_int_var(0, ANYWHERE, ""),
        difference=model.new_int_var(-widest, widest, ""),
    )


def _peg_variable(model: "CpModel") -> "IntVar":
    return model.new_int_var(min(PEGS), max(PEGS), "")


def _add_transition(
    model: "CpModel", theory: Theory, now: _StateVariables, then: _StateVariables
) -> None:
    """`Theory.step` again, as constraints."""
    old = _peg_variable(model)
    new = _peg_variable(model)
    legal = []
    for row in product(range(ANYWHERE + 1), PEGS, PEGS):
        pegs_after = theory.pegs_after(*row)
        if pegs_after is not None:
            legal.append((*row, pegs_after))
    model.add_allowed_assignments([now.pegs, old, new, then.pegs], legal)
    old_digit = _read_digit(model, old, now.target, then.target)
    new_digit = _read_digit(model, new, now.target_after, then.target_after)
    model.add(then.difference == theory.radix * now.difference + old_digit - new_digit)


def _read_digit(model: "CpModel", peg: "IntVar", target: "IntVar", onward: "IntVar") -> "IntVar":
    """The digit of a disc on `peg`. It makes `onward` the target of the smaller discs."""
    digit = model.new_bool_var("")
    model.add(peg != target).only_enforce_if(digit)
    model.add(onward == sum(PEGS) - peg - target).only_enforce_if(digit)
    model.add(peg == target).only_enforce_if(~digit)
    model.add(onward == target).only_enforce_if(~digit)
    return digit


def _is_refuted(model: "CpModel") -> bool:
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    return bool(solver.solve(model) == cp_model.INFEASIBLE)
