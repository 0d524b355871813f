"""What every family provides: a Task, plain rules written apart from it, and ways to be shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from saitan.models.drawing.scene import Scene
from saitan.models.errors import InputError, at, listing
from saitan.models.formats.move_lists import Notation
from saitan.models.formats.named_moves import NamedMoves
from saitan.models.outline import Outline
from saitan.models.task import State, Task, Unreachable

Keys = dict[str, Any]
P = TypeVar("P", bound=Hashable)


class Puzzle(ABC, Generic[P]):
    """A puzzle whose positions, of type P, are whatever reads best for its family."""

    name = "puzzle"
    title = ""
    notes: tuple[str, ...] = ()
    """How the input was read, where the reader should know."""
    assumed: tuple[str, ...] = ()
    """What the input did not say and the answer depends on. Every verdict names it."""
    files: frozenset[Path] = frozenset()
    """Every file that was read for it. No output may replace one."""
    source: Keys
    """The canonical keys that give this puzzle. They name no other file.

    Stored certificates hold such keys, so a constructor must always read them the same way.
    """
    rules: str
    """The rules and what counts as a move, in a sentence or two."""

    # The plain rules. They share no move logic with the Task.

    start: P
    has_plain_rules = True
    """False where `moves` can only interpret the same data that the Task is made from."""
    written_by_user = False
    """True where a user wrote both sides, so that no test of this project has compared them."""

    @property
    def has_users_rules(self) -> bool:
        """Whether its plain rules are the user's own code."""
        return self.written_by_user and self.has_plain_rules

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
            position = next(after for name, after in self.moves(position) if name == move)
            yield position

    def obstacle(self) -> str | None:
        """A short proof that there is no solution, if the family knows one."""
        return None

    def closing_notes(self) -> Sequence[str]:
        """What the reader should know once the plain rules have been searched."""
        return ()

    # Costs. A family whose moves all cost 1 needs none of these.

    has_costs = False
    """Whether any move may cost other than 1. If so, the best solution is the cheapest."""
    has_free_moves = False
    """Whether any move may cost 0."""
    advice_on_costs = "leave them out, or for SAS give --unit-cost"
    """What to advise someone who asks for a command that only counts moves."""

    def cost(self, move: str) -> int:
        """What a legal move costs, by its name."""
        return 1

    def tidied(self, moves: list[str]) -> list[str]:
        """A legal plan of the same cost, with fewer needless free moves. It is replayed after."""
        return moves

    def describe_cost(self, cost: int) -> str:
        """A cost, with its unit if it has one."""
        return str(cost)

    # The Task. Certificates rely on the order of its variables, values and actions.

    has_task = True
    """False where there are only plain rules, and `compile` refuses."""
    has_conditional_effects = False
    """Whether its Task may have any."""
    task_is_a_projection = False
    """True where the Task leaves out parts of a position on which the goal does not depend."""

    def with_whole_positions(self) -> "Puzzle[P]":
        """This puzzle with a Task that is no projection, for counting positions or solutions."""
        return self

    @abstractmethod
    def compile(self) -> Task: ...

    @abstractmethod
    def encode(self, position: P) -> State:
        """The Task's state for a position."""

    @cached_property
    def task(self) -> Task:
        """The compiled puzzle, made on first use."""
        with at(self.name):
            return self.compile()

    @property
    def moves_in_steps(self) -> bool:
        """Whether a move is a run of the Task's actions. Asking may compile the puzzle."""
        return False

    def outline(self) -> Outline | None:
        """Its pieces and places, if the family has such things."""
        return None

    # What was found out about the Task, in the family's terms.

    def describe_frozen(self, variables: Sequence[int]) -> str:
        """Which of the Task's variables the reduction froze, in the family's words."""
        names = listing([self.task.variables[v].name for v in variables], 12)
        return f"{len(variables)} of {len(self.task.variables)} variables ({names})"

    def describe_goal(self, variable: int) -> str:
        """What the Task's goal asks of one variable, in the family's words."""
        name, values = self.task.variables[variable]
        wanted = [values[x] for x in sorted(self.task.goal[variable])]
        return f"{name} = {' or '.join(wanted) or 'no value at all'}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        """Why the reduction finds no solution, in the family's words."""
        return facts.in_words(self.task.variables)

    def estimate(self, live: Sequence[int]) -> int | None:
        """How many arrangements there are, legal moves aside, if only `live` variables change."""
        return None

    # Showing positions.

    @abstractmethod
    def diagram(self, position: P) -> str: ...

    @abstractmethod
    def goal_diagram(self) -> str: ...

    def scene(self, position: P) -> Scene | str:
        """The position for a picture: as shapes, or else as text."""
        return self.diagram(position)

    def _repr_html_(self) -> str:
        from saitan.models.drawing.notebook import puzzle_html

        return puzzle_html(
            self.name, self.title, self.scene(self.start), self.goal_diagram(), self.rules
        )

    # Moves as people write them, and files.

    shows_names = True
    """False where a move's name is only for files, and people should see its spelling alone."""

    @cached_property
    def notation(self) -> Notation[P]:
        """The reader of written moves."""
        return NamedMoves(self.moves, {action.name for action in self.task.actions})

    def spell(self, position: P, move: str) -> str:
        """A move as its players would write it."""
        return move

    def in_one_line(self, moves: Sequence[str]) -> str | None:
        """A whole plan as one string, if that is how its players pass solutions round."""
        return None

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        """The file formats for a list of this puzzle's moves, by ending."""
        from saitan.models.formats.solutions import plan_file

        return {".plan": plan_file}

    def keys_from(self, position: P) -> Keys:
        """Like `source`, for the same rules and goal with this start. InputError if there are none.

        If anything else has to change, a `title` among them says what.
        """
        raise InputError("no puzzle file can hold this puzzle")
