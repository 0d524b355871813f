"""A user's functions as plain rules, with a check on all that they return."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Number
from typing import Any, TypeVar

from saitan.models.errors import InputError, at, listing, quoted
from saitan.models.families.function_puzzle import mutation, swapped_pairs
from saitan.models.families.function_puzzle.objects import is_immutable
from saitan.models.families.move_names import distinctly_named
from saitan.models.formats import fields
from saitan.models.parts.rules import P, Rules
from saitan.models.task import MAX_COST, WHAT_A_COST_IS

T = TypeVar("T")
Moves = Callable[[P], Iterable[tuple[object, P]] | Mapping[Any, P]]
Costs = Mapping[Any, int] | Callable[[str], int]


class FunctionRules(Rules[P]):
    def __init__(
        self, name: str, start: P, moves: Moves[P], solved: Callable[[P], bool], costs: Costs | None
    ) -> None:
        self.name = name
        with at("start"):
            _checked_hash(start)
        self.start = start
        self.users_moves = checked_function("moves", moves)
        self.users_test = checked_function("solved", solved)
        self.users_functions = (moves, solved)
        self.cost_function = costs if callable(costs) else None
        with at("costs"):
            self.costs = {} if costs is None or callable(costs) else _cost_table(costs)
        self.has_costs = callable(costs) or bool(set(self.costs.values()) - {1})
        self.has_free_moves = callable(costs) or 0 in self.costs.values()
        self.unused_costs = set(self.costs)
        """The names in `costs` that no move has had so far."""
        self.given_names: dict[str, str] = {}
        """For each name like `jump #2` that a move has had, the name that the user gave it."""
        self.has_checked_the_start = False
        self.sampler: mutation.Sampler | None = None
        """None if the positions are immutable."""

    def describe(self) -> str:
        rules = "One move is whatever the function `moves` yields."
        if not self.has_costs:
            return rules
        return f"Moves have costs, and the cheapest solution is best. {rules}"

    def moves(self, position: P) -> list[tuple[str, P]]:
        if not self.has_checked_the_start:
            self.call("moves", self._check_the_start, self.start)
            self.has_checked_the_start = True
        outcomes = self.call("moves", self._outcomes, position)
        given = dict(outcomes)
        if len(given) == len(outcomes) and not self.has_costs:
            return outcomes
        distinct = []
        for unique, name, after in distinctly_named(outcomes, reserved=given):
            if self.has_costs and " #" in unique:
                self._remember(unique, name)
            distinct.append((unique, after))
        return distinct

    def _outcomes(self, position: P) -> list[tuple[str, P]]:
        sampler = self.sampler
        if sampler and sampler.is_due():
            sampler.check(position, self._successors, self._is_solved)
        names, results, hashes = [], [], []
        for name, after in self._pairs(position):
            hashes.append(_checked_hash(after))  # now, before a generator goes on
            results.append(after)
            names.append(_printable(str(name)))
        if list(map(hash, results)) != hashes:
            raise mutation.changed(
                next(p for p, h in zip(results, hashes, strict=True) if hash(p) != h)
            )
        # Moves that were made and unmade in one list often all lead to one position.
        if sampler and len(results) > 1 and all(after == results[0] for after in results):
            sampler.check(position, self._successors, self._is_solved)
        return list(zip(names, results, strict=True))

    def _successors(self, position: P) -> Iterator[P]:
        for _, after in self._pairs(position):
            _checked_hash(after)
            yield after

    def _pairs(self, position: P) -> Iterator[tuple[object, P]]:
        given = self.users_moves(position)
        if not isinstance(given, Iterable):
            raise InputError(f"it must yield (name, position) pairs, and returned {quoted(given)}")
        return map(_checked_pair, given.items() if isinstance(given, Mapping) else given)

    def _check_the_start(self, start: P) -> None:
        """Look for the mistakes that the very first moves can show."""
        if not is_immutable(start):
            mutation.Sampler().check(start, self._successors, self._is_solved)
        pairs = list(self._pairs(start))
        afters = tuple(after for _, after in pairs)
        # A name that passes for a goal, as 0 may for a bit mask, would look like a solution.
        may_end_at_once = any(swapped_pairs.accepts(self._is_solved, after) for after in afters)
        if swapped_pairs.is_swapped_by_type(start, pairs) or (
            may_end_at_once and self._is_swapped()
        ):
            raise InputError(_the_wrong_way_round(pairs))
        if afters and all(after is start for after in afters) and not is_immutable(start):
            raise InputError(
                f"every move gives back the very object that it was given; {mutation.ADVICE}"
            )
        if not is_immutable((start, *afters)):  # the start alone may be a mere label
            self.sampler = mutation.Sampler()
        if set(self._outcomes(start)) != set(self._outcomes(start)):
            raise InputError(
                "two calls gave different moves or positions; positions that are the same must be "
                "equal, as tuples, strings and frozen dataclasses are"
            )

    def check_positions(self, reached: Collection[P]) -> None:
        with at(self.name):
            mutation.check_keys(reached)

    def _is_swapped(self) -> bool:
        return swapped_pairs.is_swapped_by_search(self.start, self._pairs, self._is_solved)

    def check_unsolvable(self) -> None:
        if self._is_swapped():
            raise InputError(
                f"{self.name}: moves: {_the_wrong_way_round(list(self._pairs(self.start)))}. "
                "If the order is right, give names that cannot be taken for positions"
            )

    def _remember(self, unique: str, name: str) -> None:
        """Costs are looked up by name, so `jump #2` must always stand for the same given name."""
        if self.given_names.setdefault(unique, name) != name:
            raise InputError(
                f"{self.name}: moves that share a name get numbers, and one would then be called "
                f"{quoted(unique)} as another move is; rename that one"
            )

    def solved(self, position: P) -> bool:
        return self.call("solved", self._is_solved, position)

    def _is_solved(self, position: P) -> bool:
        # A forgotten `return` gives None, and would otherwise prove any puzzle unsolvable.
        answer = self.users_test(position)
        if answer not in (True, False):
            raise InputError(f"it must return True or False, not {quoted(answer)}")
        return bool(answer)

    def cost(self, move: str) -> int:
        name = self.given_names.get(move, move)
        function = self.cost_function
        if function is not None:
            return self.call("costs", lambda name: _checked_cost(function(name)), name)
        self.unused_costs.discard(name)
        return self.costs.get(name, 1)

    def call(self, name: str, function: Callable[[Any], T], argument: Hashable) -> T:
        """Call a user's function. A failure is an InputError, whose cause has their traceback."""
        try:
            before = hash(argument)
            answer = function(argument)
            if hash(argument) != before:
                raise mutation.changed(argument)
        except MemoryError:
            raise
        except InputError as error:
            raise InputError(f"{self.name}: {name}({quoted(argument)}): {error}") from None
        except Exception as error:
            self.check_unsolvable()
            fault = f"{type(error).__name__}: {error}"
            raise InputError(f"{self.name}: {name}({quoted(argument)}): {fault}") from error
        return answer

    def notes_on_search(self) -> Sequence[str]:
        notes = [
            "only one engine can search a Python function; stating the puzzle with saitan.define "
            "brings the others, a cross-check and certificates"
        ]
        if self.has_costs and self.unused_costs:
            names = listing([quoted(name) for name in sorted(self.unused_costs)], 8)
            notes.append(f"costs names {names}, but the search met no move of such a name")
        return notes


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


def checked_function(place: str, given: T) -> T:
    if not callable(given):
        raise InputError(f"{place}: expected a function of a position, not {quoted(given)}")
    return given


def _checked_hash(position: object) -> int:
    try:
        return hash(position)
    except TypeError:
        raise InputError(
            f"the position {quoted(position)} is not hashable; use tuples, strings and frozensets"
        ) from None


def _checked_pair(pair: object) -> tuple[object, Any]:
    if not (isinstance(pair, (tuple, list)) and len(pair) == 2):
        raise InputError(f"it must yield (name, position) pairs, not {quoted(pair)}")
    name, after = pair
    return name, after


def _cost_table(costs: object) -> dict[str, int]:
    if not isinstance(costs, Mapping):
        raise InputError(f"expected a dict or a function of a move's name, not {quoted(costs)}")
    table = {}
    for name, cost in costs.items():
        with at(quoted(name)):
            table[fields.printable(str(name))] = _checked_cost(cost)
    return table


def _checked_cost(cost: object) -> int:
    if not isinstance(cost, Integral) or not 0 <= int(cost) <= MAX_COST:
        raise InputError(f"{WHAT_A_COST_IS}, not {quoted(cost)}")
    return int(cost)
