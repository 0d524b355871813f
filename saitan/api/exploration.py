"""What `explore` returns, and the files that are written from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.puzzle import Puzzle
from saitan.output import files, notebook, plots, puzzle_file
from saitan.output.data import as_json, csv_text, json_text
from saitan.output.words import count, solutions

ENDINGS = (*files.PLOT_ENDINGS, ".csv", ".json", ".toml")


@dataclass(frozen=True)
class Hardest:
    """The positions that are farthest from the goal, of those that can reach it."""

    length: int
    """Their distance to the goal. With costs, the moves in a cheapest solution of the first."""
    count: int
    """How many there are."""
    positions: tuple[str, ...]
    """Diagrams of up to six of them."""
    cost: int
    """The cost of a cheapest solution from each. Without costs it equals `length`."""
    solutions: tuple[int, ...]
    """How many shortest solutions each of `positions` has. With costs they are not counted."""
    _puzzle: Puzzle[Any] = field(repr=False, compare=False)
    _positions: tuple[Any, ...] = field(repr=False, compare=False)
    """The positions that `positions` draws, as the plain rules represent them."""

    def _in_words(self, distance: int) -> str:
        """A distance to the goal, with its unit."""
        if not self._puzzle.has_costs:
            return count(distance)
        return f"a cost of {self._puzzle.view.describe_cost(distance)}"

    def _captions(self) -> list[str]:
        """A caption for each of `positions`, with its number of shortest solutions."""
        return [solutions(n) for n in self.solutions] or [""] * len(self.positions)

    def _as_toml(self) -> str:
        remark = f"This start is at {self._in_words(self.cost)} from the goal."
        return puzzle_file.with_start(self._puzzle, self._positions, "a hardest start", remark)


@dataclass(frozen=True)
class Group:
    """The shortest solutions that have the same moves, in any order."""

    count: int
    moves: tuple[str, ...]
    """One of them, by its moves' names."""
    written: str
    """The same one, as the family's players write it."""

    def __str__(self) -> str:
        return f"{self.count:,} like {self.written}"


@dataclass(frozen=True)
class Exploration:
    """The result of `explore`.

    The counts leave out positions that can be reached only by a move which the reduction dropped.
    All of those positions are dead ends.
    """

    puzzle: str
    length: int | None = None
    shortest_solutions: int | None = None
    """Distinct sequences of positions: 0 if there is no solution, None if that is not known."""
    unique: bool | None = None
    solutions: tuple[tuple[str, ...], ...] = ()
    states: int | None = 0
    """None if only the solutions were counted."""
    histogram: tuple[int, ...] = ()
    """The number of positions at each distance from the start."""
    farthest: tuple[str, ...] = ()
    """Diagrams of a few positions at the greatest distance."""
    estimate: int | None = None
    """The number of ways to arrange the pieces, whether or not legal moves reach them."""
    frozen: str | None = None
    partial: bool = True
    stopped: str = ""
    cost: int | None = None
    """The cost of the best solution. Without costs it equals `length`."""
    solvable: int | None = None
    """How many positions can reach the goal. None unless all were measured."""
    to_goal: tuple[tuple[int, int], ...] = ()
    """Each distance to the goal that some position has, and how many have it."""
    hardest: Hardest | None = None
    assumed: tuple[str, ...] = ()
    """What the input did not say, and the answer depends on."""
    symmetries: int = 1
    """How many symmetries the search used, with the identity. The counts do not depend on it."""
    cross_checked: bool = False
    """Whether a second method counted the same `histogram`. It is run only where it is quick."""
    distinct: int | None = None
    """The number of groups. None if they were not asked for, or are too many to count."""
    groups: tuple[Group, ...] = ()
    """The largest first, and at most 1,000."""
    on_shortest: int | None = None
    """The number of positions that lie on shortest solutions."""
    shared_moves: Mapping[str, int] | None = field(default=None, hash=False)
    """The moves that every shortest solution has, and at least how often."""
    piece_moves: Mapping[str, tuple[int, int]] | None = field(default=None, hash=False)
    """For each kind of piece, its fewest and its most moves in a shortest solution."""
    _inputs: frozenset[Path] = field(default=frozenset(), repr=False, compare=False)
    """The files that were read, which `save` must not replace."""
    _public_name: str = field(default="the puzzle", repr=False, compare=False)
    """For a chart's title."""
    _hardest_asked: bool = field(default=False, repr=False, compare=False)
    """Whether distances to the goal were asked for."""
    _lower_bound: int = field(default=0, repr=False, compare=False)
    """No solution has fewer moves."""
    _shown: tuple[tuple[str, ...], ...] = field(default=(), repr=False, compare=False)
    """The solutions in the family's notation."""

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def _repr_html_(self) -> str:
        axis = "from the goal" if self._hardest_asked else "moves from the start"
        shown = [("farthest", diagram) for diagram in self.farthest]
        if self.hardest:
            shown = list(zip(self.hardest._captions(), self.hardest.positions, strict=True))
        pictures = notebook.bars(self._chart(), axis) + notebook.diagrams(shown)
        drawn = ("puzzle", "histogram", "to_goal", "farthest", "hardest")
        return notebook.card(self, self.puzzle, pictures, drawn)

    def save(self, path: str | Path) -> None:
        """Write the chart as `.png`, `.svg` or `.csv`, a hardest start as `.toml`, or `.json`."""
        check_output(path, count=self.states is None, hardest=self._hardest_asked)
        files.distinct([path], self._inputs)
        reason = self._why_not_writable(path)
        if reason:
            raise InputError(f"{path}: cannot write it: {reason}")
        ending = Path(path).suffix.lower()
        if ending == ".json":
            files.write(path, json_text(self))
        elif ending == ".toml":
            assert self.hardest
            with at(str(path)):
                text = self.hardest._as_toml()
            files.write(path, text)
        elif ending == ".csv":
            files.write(path, csv_text([("distance", "positions"), *self._chart().items()]))
        else:
            self._plot(path)

    def _why_not_writable(self, path: str | Path) -> str | None:
        """Why the result has nothing to put in this file, or None if it can be written."""
        if self.hardest or not self._hardest_asked or Path(path).suffix.lower() == ".json":
            return None
        if self.solvable == 0:
            return "no position can be solved"
        return "the search did not end, so the distances to the goal are not known"

    def _chart(self) -> Mapping[int, int]:
        """The positions at each distance: to the goal if that was asked for, or from the start."""
        return dict(self.to_goal if self._hardest_asked else enumerate(self.histogram))

    def _plot(self, path: str | Path) -> None:
        if self.hardest:
            title = f"{self._public_name}: {self.solvable:,} positions that can be solved"
            axis = "cost to the goal" if self.hardest._puzzle.has_costs else "moves to the goal"
            plots.histogram(title, axis, self._chart(), ("the start", self.cost), path)
            return
        title = f"{self._public_name}: {self.states:,} positions"
        if self.partial:
            title += " (partial)"
        plots.histogram(title, "moves from the start", self._chart(), ("the goal", self.cost), path)


def check_output(path: str | Path, *, count: bool, hardest: bool) -> None:
    """Refuse an output file that this mode of `explore` cannot write."""
    ending = plots.check_request(path, ENDINGS).suffix.lower()
    if ending == ".toml" and not hardest:
        raise InputError(f"{path}: a .toml file holds a hardest start, which needs --hardest")
    if count and ending != ".json":
        raise InputError(f"{path}: --count and --distinct visit few positions, so have no chart")
