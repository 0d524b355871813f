"""A puzzle that is only plain rules: a start, a function for the moves and a test for the goal.

It has no Task, so only an engine that searches the plain rules can solve it. Its positions may be
anything hashable, and there may be no end to them.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from numbers import Integral, Number
from typing import Any, TypeVar

from saitan.models.errors import InputError, at, listing, quoted
from saitan.models.families.declared import mutation, swapped, unmaking
from saitan.models.families.declared.names import distinctly_named, names_near_the_start
from saitan.models.formats import fields
from saitan.models.formats.named_moves import NamedMoves
from saitan.models.puzzle import Puzzle
from saitan.models.task import MAX_COST, WHAT_A_COST_IS, State, Task

P = TypeVar("P", bound=Hashable)
T = TypeVar("T")
Moves = Callable[[P], Iterable[tuple[object, P]] | Mapping[Any, P]]
Costs = Mapping[Any, int] | Callable[[str], int]


class BareRules(Puzzle[P]):
    """The user's functions, with a check on all that they give back."""

    has_task = False
    written_by_user = True

    def __init__(
        self,
        start: P,
        moves: Moves[P],
        solved: Callable[[P], bool],
        costs: Costs | None,
        draw: Callable[[P], str] | None,
    ) -> None:
        with at("start"):
            self.start = _hashable(start)
        self.watch = mutation.Watch(start)
        self.tracer = unmaking.Tracer()
        self.users_moves = _function("moves", moves)
        self.users_test = _function("solved", solved)
        self.users_drawing = str if draw is None else _function("draw", draw)
        self.users_price = costs if callable(costs) else None
        self.prices: dict[str, int] = {}
        if costs is not None and not callable(costs):
            with at("costs"):
                self.prices = _price_list(costs)
        self.never_met = set(self.prices)
        """The names in the price list that no move has had so far."""
        self.plain_names: dict[str, str] = {}
        """For each name like `jump #2` that a move has had, the name that the user gave it."""
        self.has_tried_the_start = False

        self.has_costs = self.users_price is not None or bool(set(self.prices.values()) - {1})
        self.has_free_moves = self.users_price is not None or 0 in self.prices.values()
        self.source = {}
        self.rules = "One move is whatever the function `moves` yields."
        if self.has_costs:
            self.rules = f"Moves have costs, and the cheapest solution is best. {self.rules}"

    def moves(self, position: P) -> Iterator[tuple[str, P]]:
        if not self.has_tried_the_start:
            self._call("moves", self._try_twice, self.start)
            self.has_tried_the_start = True
        outcomes = self._call("moves", self._outcomes, position)
        given = dict(outcomes)
        if len(given) == len(outcomes) and not self.has_costs:
            return iter(outcomes)
        return self._numbered(outcomes, given)

    def _numbered(
        self, outcomes: list[tuple[str, P]], given: Container[str]
    ) -> Iterator[tuple[str, P]]:
        for unique, name, after in distinctly_named(outcomes, reserved=given):
            if self.has_costs and " #" in unique:
                self._remember(unique, name)
            yield unique, after

    def _outcomes(self, position: P) -> list[tuple[str, P]]:
        outcomes, results, marks = [], [], []
        mark = self.watch.mark
        for name, after in self._pairs(position):
            try:
                marks.append(mark(after))  # now, before the function goes on
            except TypeError:
                _hashable(after)
                raise
            results.append(after)
            outcomes.append((_printable(str(name)), after))
        mutation.expect_all_unchanged(results, marks)
        if self.watch.copies:
            mutation.refuse_a_shared_buffer(position, results)
            self.tracer.check(position, results, self._results)
        return outcomes

    def _results(self, position: P) -> list[P]:
        return [after for _, after in self._pairs(position)]

    def _pairs(self, position: P) -> Iterator[tuple[object, P]]:
        given = self.users_moves(position)
        if not isinstance(given, Iterable):
            raise InputError(f"it must yield (name, position) pairs, and returned {quoted(given)}")
        return map(_checked_pair, given.items() if isinstance(given, Mapping) else given)

    def _try_twice(self, start: P) -> None:
        """A search takes positions for values. Slips against that would prove things falsely."""
        mark = self.watch.mark(start)
        pairs = list(self._pairs(start))
        mutation.expect_unchanged(start, mark)
        if swapped.is_swapped_by_type(start, pairs):
            raise InputError(_the_wrong_way_round(pairs))
        is_given_back = pairs and all(after is start for _, after in pairs)
        if is_given_back and not mutation.is_immutable(start):
            raise InputError(
                f"every move gives back the very object that it was given; {mutation.ADVICE}"
            )
        if swapped.is_solved_by_a_name(start, self._pairs, self._is_solved):
            raise InputError(_the_wrong_way_round(pairs))
        # The start may be a mere label, unlike the positions after it.
        self.watch = mutation.Watch((start, *(after for _, after in pairs)))
        outcomes = self._outcomes(start)
        if set(self._outcomes(start)) != set(outcomes):
            raise InputError(
                "two calls gave different moves or positions; positions that are the same must be "
                "equal, as tuples, strings and frozen dataclasses are"
            )

    def refuse_if_swapped(self) -> None:
        """For when the search has found no solution, or a function has failed."""
        if swapped.is_swapped_by_search(self.start, self._pairs, self._is_solved):
            raise InputError(
                f"{self.name}: moves: {_the_wrong_way_round(list(self._pairs(self.start)))}. "
                "If the order is right, give names that cannot be taken for positions"
            )

    def _remember(self, unique: str, name: str) -> None:
        """A cost goes by the name alone, so a numbered name must always stand for the same one."""
        if self.plain_names.setdefault(unique, name) != name:
            raise InputError(
                f"{self.name}: moves that share a name get numbers, and one would then be called "
                f"{quoted(unique)} as another move is; rename that one"
            )

    def solved(self, position: P) -> bool:
        return self._call("solved", self._is_solved, position)

    def _is_solved(self, position: P) -> bool:
        # A forgotten `return` gives None, and would otherwise prove any puzzle unsolvable.
        answer = self.users_test(position)
        if answer not in (True, False):
            raise InputError(f"it must return True or False, not {quoted(answer)}")
        return bool(answer)

    def cost(self, move: str) -> int:
        name = self.plain_names.get(move, move)
        if self.users_price is not None:
            return self._call("costs", self._asked_price, name)
        self.never_met.discard(name)
        return self.prices.get(name, 1)

    def _asked_price(self, name: str) -> int:
        assert self.users_price is not None
        return _checked_cost(self.users_price(name))

    def diagram(self, position: P) -> str:
        return self._call("draw", lambda p: fields.typed(self.users_drawing(p), str), position)

    def goal_diagram(self) -> str:
        return "any position that\n`solved` accepts"

    def _call(self, name: str, function: Callable[[Any], T], argument: object) -> T:
        """Whatever goes wrong in a user's function is bad input, with their traceback behind it."""
        try:
            mark = self.watch.mark(argument)
            answer = function(argument)
            mutation.expect_unchanged(argument, mark)
        except MemoryError:
            raise
        except InputError as error:
            raise InputError(f"{self.name}: {name}({quoted(argument)}): {error}") from None
        except Exception as error:
            self.refuse_if_swapped()
            fault = f"{type(error).__name__}: {error}"
            raise InputError(f"{self.name}: {name}({quoted(argument)}): {fault}") from error
        return answer

    @cached_property
    def notation(self) -> NamedMoves[P]:
        return NamedMoves(self.moves, names_near_the_start(self) | set(self.prices))

    def closing_notes(self) -> Sequence[str]:
        notes = [
            "only one engine can search a bare function; stating the puzzle with saitan.define "
            "brings the others, a cross-check and certificates"
        ]
        if self.has_costs and self.never_met:
            names = listing([quoted(name) for name in sorted(self.never_met)], 8)
            notes.append(f"costs names {names}, but the search met no move of such a name")
        return notes

    def compile(self) -> Task:
        raise InputError(
            "this needs variables and actions, and a puzzle from saitan.from_rules has none; "
            "state it with saitan.define"
        )

    def encode(self, position: P) -> State:
        return self.task.start  # which raises, as there is no Task


def from_rules(
    name: str,
    *,
    start: P,
    moves: Moves[P],
    solved: Callable[[P], bool],
    costs: Costs | None = None,
    draw: Callable[[P], str] | None = None,
) -> Puzzle[Any]:
    """Make a puzzle from functions alone. A position is any hashable value.

    Args:
        name: what results call the puzzle.
        start: the first position.
        moves: given a position, yields each legal move's name with the position after it.
        solved: says whether a position is a goal.
        costs: by a move's name: a dict, where a move that is left out costs 1, or a function.
        draw: gives a position's picture, as text.
    """
    with at(name):
        puzzle = BareRules(start, moves, solved, costs, draw)
        puzzle.name = fields.printable(name)
    return puzzle


def refuse_if_swapped(puzzle: Puzzle[Any]) -> None:
    """A search of the plain rules calls this before it says that there is no solution."""
    if isinstance(puzzle, BareRules):
        puzzle.refuse_if_swapped()


def _the_wrong_way_round(pairs: Sequence[tuple[object, object]]) -> str:
    are_costs = all(isinstance(second, Number) for _, second in pairs)
    seen = f"such as {quoted(pairs[0])}"
    if are_costs:
        return (
            f"it yields (position, cost) or (position, name) pairs, {seen}; put the name first and "
            "the position second, and give any costs by name, in `costs`"
        )
    return f"it yields (position, name) pairs, {seen}; put the name first and the position second"


_printable = lru_cache(maxsize=4096)(fields.printable)  # most puzzles have a few names


def _function(place: str, given: T) -> T:
    if not callable(given):
        raise InputError(f"{place}: expected a function of a position, not {quoted(given)}")
    return given


def _hashable(position: P) -> P:
    try:
        hash(position)
    except TypeError:
        raise InputError(
            f"the position {quoted(position)} is not hashable; use tuples, strings and frozensets"
        ) from None
    return position


def _checked_pair(pair: object) -> tuple[object, Any]:
    if not (isinstance(pair, (tuple, list)) and len(pair) == 2):
        raise InputError(f"it must yield (name, position) pairs, not {quoted(pair)}")
    name, after = pair
    return name, after


def _price_list(costs: object) -> dict[str, int]:
    if not isinstance(costs, Mapping):
        raise InputError(f"expected a dict or a function of a move's name, not {quoted(costs)}")
    prices = {}
    for name, cost in costs.items():
        with at(quoted(name)):
            prices[fields.printable(str(name))] = _checked_cost(cost)
    return prices


def _checked_cost(cost: object) -> int:
    if not isinstance(cost, Integral) or not 0 <= int(cost) <= MAX_COST:
        raise InputError(f"{WHAT_A_COST_IS}, not {quoted(cost)}")
    return int(cost)
