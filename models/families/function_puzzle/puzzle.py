"""`saitan.from_rules`."""

from collections.abc import Callable
from typing import Any

from saitan.models.drawing import grid
from saitan.models.errors import at
from saitan.models.families.function_puzzle.answers import checked_function
from saitan.models.families.function_puzzle.rules import Costs, FunctionRules, Moves
from saitan.models.formats import fields
from saitan.models.parts.named_moves import NamedMoves
from saitan.models.parts.rules import P
from saitan.models.parts.view import UsersView
from saitan.models.puzzle import Puzzle


class FunctionView(UsersView[P]):
    def __init__(self, rules: FunctionRules[P], draw: Callable[[P], grid.Drawing]) -> None:
        self.rules = rules
        self.draw = draw

    def drawn(self, position: P) -> str | list[list[str]]:
        return self.rules.call("draw", lambda p: grid.checked(self.draw(p)), position)


def from_rules(
    name: str,
    *,
    start: P,
    moves: Moves[P],
    solved: Callable[[P], bool],
    costs: Costs | None = None,
    draw: Callable[[P], grid.Drawing] | None = None,
    estimate: Callable[[P], float] | None = None,
    about: str = "",
) -> Puzzle[Any]:
    """Make a puzzle from functions alone. A position is any hashable value.

    Args:
        name: what results call the puzzle.
        start: the first position.
        moves: given a position, yields each legal move's name, the position after it, and
            perhaps its cost.
        solved: says whether a position is a goal.
        costs: for moves that carry no cost, by name: a dict, where a move that is left out costs 1,
            or a function.
        draw: gives a position's picture, as text or as a list of rows of cells.
        estimate: a consistent heuristic for A*. The verdict then rests on it, and is not checked.
        about: the rules in prose, which every output shows as the author's words.
    """
    with at(name):
        rules = FunctionRules(fields.printable(name), start, moves, solved, costs, estimate)
        view = FunctionView(rules, str if draw is None else checked_function("draw", draw))
        puzzle = Puzzle({}, rules, None, NamedMoves(rules, rules.costs), view)
        puzzle.about = fields.about(about)
    puzzle.name = rules.name
    return puzzle
