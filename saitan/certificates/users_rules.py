"""Put a user's own plain rules in place of those of a certificate's puzzle.

A certificate holds no code. If the caller's puzzle has its Task, and rules written as functions,
then the plan and the audit must hold on those functions.
"""

from collections.abc import Sequence
from typing import Any

from saitan.certificates.checker.rejection import require
from saitan.models.parts.encoding import Encoding
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task


def numbered_like(certified: Puzzle[Any], users: Puzzle[Any]) -> Puzzle[Any]:
    """The user's puzzle with the certificate's Task, which differs from its own only in order."""
    encoding = _Renumbered(users.encoding, certified.task)
    return Puzzle(users.source, users.plain, encoding, users.notation, users.view)


def same_plan(certified: Puzzle[Any], plan: Sequence[str], users: Puzzle[Any]) -> list[str]:
    """The user's names for the moves of a legal plan. The two puzzles are numbered alike."""
    position = users.plain.start
    names = []
    for number, reached in enumerate(list(certified.plain.positions(plan))[1:], 1):
        state = certified.encoding.encode(reached)
        moves = users.plain.moves(position)
        ways = {name: after for name, after in moves if users.encoding.encode(after) == state}
        require(ways, f"move {number} of the plan is illegal by your rules")
        names.append(min(ways, key=users.plain.cost))
        position = ways[names[-1]]
    return names


class _Renumbered(Encoding[Any]):
    def __init__(self, encoding: Encoding[Any], task: Task) -> None:
        self.encoding = encoding
        self.renumbered = task
        old = {name: (v, values) for v, (name, values) in enumerate(encoding.task.variables)}
        self.numbers: list[tuple[int, list[int]]] = []
        """For each variable, its old number, and the new number of each old value."""
        for name, values in task.variables:
            v, old_values = old[name]
            new = {value: x for x, value in enumerate(values)}
            self.numbers.append((v, [new[value] for value in old_values]))

    @property
    def moves_in_steps(self) -> bool:
        return self.renumbered.moves_in_steps

    def compile(self) -> Task:
        return self.renumbered

    def encode(self, position: Any) -> State:
        state = self.encoding.encode(position)
        return tuple(new[state[v]] for v, new in self.numbers)
