"""What every family provides: a Task, plain rules written apart from it, and ways to be shown."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from saitan.models.drawing.scene import Scene
from saitan.models.errors import MoveError, at
from saitan.models.task import State, Task

COMMENT = r"(?m)^[ \t]*(#|;|//).*$"
P = TypeVar("P", bound=Hashable)


class Puzzle(ABC, Generic[P]):
    """A puzzle whose positions, of type P, are whatever reads best for its family."""

    name = "puzzle"
    title = ""
    notes: tuple[str, ...] = ()
    """How the input was read, where the reader should know."""
    source: dict[str, Any]
    """The keys of a puzzle file that give this puzzle, naming no other file."""
    rules: str
    """The rules and what counts as a move, in a sentence or two."""
    has_plain_rules = True
    """False where `moves` can only interpret the same data that the Task is made from."""
    tested = True
    """False where a user wrote both sides, so that no test of this project has compared them."""

    # The plain rules. They share no move logic with the Task.

    start: P

    @abstractmethod
    def moves(self, position: P) -> Iterator[tuple[str, P]]:
        """Each legal move's name, with the position after it."""

    @abstractmethod
    def solved(self, position: P) -> bool: ...

    def positions(self, moves: Iterable[str]) -> Iterator[P]:
        """The start, and the position after each of some legal moves."""
        position = self.start
        yield position
        for move in moves:
            yield (position := next(to for name, to in self.moves(position) if name == move))

    def obstacle(self) -> str | None:
        """A short proof that there is no solution, if the family knows one."""
        return None

    # The Task. Certificates rely on the order of its variables, values and actions.

    @abstractmethod
    def compile(self) -> Task: ...

    @abstractmethod
    def encode(self, position: P) -> State:
        """The Task's state for a position."""

    @cached_property
    def task(self) -> Task:
        with at(self.name):
            return self.compile()

    # Showing positions and moves.

    @abstractmethod
    def diagram(self, position: P) -> str: ...

    @abstractmethod
    def goal_diagram(self) -> str: ...

    def scene(self, position: P) -> Scene | str:
        """The position for a picture: as shapes, or else as text."""
        return self.diagram(position)

    def spell(self, position: P, move: str) -> str:
        """A move as its players would write it."""
        return move

    def describe_frozen(self, variables: Sequence[int]) -> str:
        """Which of the Task's variables the reduction froze, in the family's words."""
        names = ", ".join(self.task.variables[v].name for v in variables[:12])
        more = ", ..." if len(variables) > 12 else ""
        return f"{len(variables)} of {len(self.task.variables)} variables ({names}{more})"

    def estimate(self, live: Sequence[int]) -> int | None:
        """How many arrangements there are, legal moves aside, if only `live` variables change."""
        return None

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        """The family's own file formats for a list of moves, by ending."""
        return {}

    # Reading people's moves.

    def split_moves(self, text: str) -> list[str]:
        """Cut a written solution into its moves."""
        moves = []
        for line in map(str.strip, re.sub(COMMENT, "", text).split("\n")):
            if re.fullmatch(r"(?:[\d.]+:)?(?:\s*\([^()]*\)[,;]?)+(?:\s*\[[\d.]+\])?", line):
                moves += re.findall(r"\([^()]*\)", line)  # as planners write them
            elif line:
                parts = (
                    [line]
                    if line in self._action_names
                    else re.split(r"[,;](?![^(]{0,200}\))", line)
                )
                moves += filter(None, map(str.strip, parts))
        return moves

    @cached_property
    def _action_names(self) -> set[str]:
        return {action.name for action in self.task.actions}

    def read_move(self, position: P, written: str, previous: str | None) -> str:
        """The name of the legal move that `written` means. Raises MoveError with the cause."""
        legal = [name for name, _ in self.moves(position)]
        for fold in (str, lambda text: " ".join(text.strip("()").lower().split())):
            if len(found := [name for name in legal if fold(name) == fold(written)]) == 1:
                return found[0]
        listed = ", ".join(legal[:8]) + (", ..." if len(legal) > 8 else "")
        raise MoveError(f"it is not among the legal moves here ({listed or 'there are none'})")

    def _repr_html_(self) -> str:
        from html import escape

        from saitan.models.drawing import svg

        width, height, body = svg.panel(scene := self.scene(self.start))
        return (
            f"<p><b>{escape(self.name)}</b> {escape(self.title)}</p>"
            '<div style="display: flex; flex-wrap: wrap; gap: 2em; align-items: center">'
            f"{svg.document(width, height, svg.ground(scene) + body)}"
            f"<pre>goal\n{escape(self.goal_diagram())}</pre></div><p>{escape(self.rules)}</p>"
        )


def plain_text(text: str) -> str:
    """A move list in half-width characters, without comments and circled move numbers."""
    text = unicodedata.normalize("NFKC", re.sub("[①-⑳㉑-㉟㊱-㊿]", " ", text))
    return re.sub(COMMENT, "", text)


def words(text: str) -> list[str]:
    """The words of a move list, without separators, quotes and move numbers such as `12.`."""
    text = re.sub(r"(?<![^\s,;])\d{1,7}[.)]|(?<![^\s,;])\d{1,7}:(?=\s)", " ", text)
    return re.findall(r"""[^\s,;、。"'\[\]]+""", text)
