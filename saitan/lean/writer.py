"""Put a Lean file together: the statement, the puzzle, the fixed proof, and the theorem."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from typing import Any

from saitan.lean.hints import Argument
from saitan.lean.request import Meeting
from saitan.lean.text import TaskText, label, literal
from saitan.models.puzzle import Puzzle

PROOF = ("search", "reduction", "index", "graph", "verdict")  # each part uses those before it
COLUMNS = 100

_PUZZLE = """\
/-! ## The puzzle

In a name, `%` and two hexadecimal digits stand for a byte, as in a URL. Only `description` is part
of the theorem. -/

def puzzleName : String := {name}
def rulesInWords : String := {rules}
def assumed : List String := [{assumed}]
{in_steps}
def description : String := {description}
"""
_IN_STEPS = """
/-! A move of this puzzle is a run of actions. The first costs 1 and the others are free, so the
cost of a plan is its number of moves. -/
"""
_OPTIMUM = """\
def optimum : Nat := {optimum}

/-! The last theorem, `shortest`, says that `description` is a Task, and that it `HasOptimum` of
this cost. All that follows is its proof. -/
"""
_NO_OPTIMUM = """\
/-! The last theorem, `shortest`, says that `description` is a Task, and that it is `Unsolvable`.
All that follows is its proof. -/
"""
_ARGUMENTS = """\
/-! ## The theorem -/

def arguments : List Argument := [{arguments}]
"""
_SHORTEST = """\
def plan : List Nat := numbers {plan}

theorem shortest : ∃ task, Reader.task description = some task ∧ task.HasOptimum optimum :=
  PlanningTask.hasOptimum_of_checks plan arguments (radius := {radius}) (by native_decide)

#print axioms shortest
"""
_UNSOLVABLE = """\
theorem shortest : ∃ task, Reader.task description = some task ∧ task.Unsolvable :=
  PlanningTask.unsolvable_of_check arguments (radius := {radius}) (by native_decide)

#print axioms shortest
"""


def fixed_part(name: str) -> str:
    return resources.files(__package__).joinpath(f"{name}.lean").read_text("utf-8")


def lean_file(
    puzzle: Puzzle[Any], meeting: Meeting, plan: Sequence[int], arguments: Iterable[Argument]
) -> str:
    """The whole file. Whatever the user wrote is inside string literals."""
    is_solvable = meeting.optimum is not None
    theorem = _SHORTEST if is_solvable else _UNSOLVABLE
    parts = [
        fixed_part("opening"),
        fixed_part("statement"),
        _puzzle(puzzle),
        _OPTIMUM.format(optimum=meeting.optimum) if is_solvable else _NO_OPTIMUM,
        *map(fixed_part, PROOF),
        _ARGUMENTS.format(arguments=",".join(_arguments(arguments))),
        theorem.format(plan=_numbers(plan), radius=meeting.radius),
    ]
    return "\n".join(parts)


def _puzzle(puzzle: Puzzle[Any]) -> str:
    return _PUZZLE.format(
        name=literal(label(puzzle.public_name)),
        rules=literal(label(puzzle.rules)),
        assumed=", ".join(literal(label(assumption)) for assumption in puzzle.assumed),
        in_steps=_IN_STEPS if puzzle.task.moves_in_steps else "",
        description=literal("".join(f"\n  {line}" for line in TaskText(puzzle.task).lines())),
    )


def _arguments(arguments: Iterable[Argument]) -> Iterator[str]:
    for kind, facts in arguments:
        yield f"\n  .{kind} <| facts {_numbers(number for fact in facts for number in fact)}"


def _numbers(numbers: Iterable[int]) -> str:
    indent = " " * 4
    lines = textwrap.wrap(" ".join(map(str, numbers)), COLUMNS - len(indent) - len('",'))
    return literal("".join(f"\n{indent}{line}" for line in lines))
