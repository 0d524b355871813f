"""A user's functions as plain rules, with a check on all that they return."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from inspect import isgeneratorfunction
from numbers import Real
from typing import Any, NoReturn, TypeVar

from saitan.models.errors import InputError, at, listing, quoted
from saitan.models.families.function_puzzle import mutation, swapped_pairs
from saitan.models.families.function_puzzle.answers import (
    WHAT_MOVES_ARE,
    checked_cost,
    checked_function,
    checked_hash,
    checked_move,
    checked_truth,
    cost_table,
)
from saitan.models.families.function_puzzle.objects import is_immutable
from saitan.models.families.move_names import distinctly_named
from saitan.models.formats import fields
from saitan.models.parts.rules import P, Rules
from saitan.models.task import MAX_COST

T = TypeVar("T")
Moves = Callable[[P], Iterable[tuple[object, P] | tuple[object, P, int]] | Mapping[Any, P]]
Costs = Mapping[Any, int] | Callable[[Any], int]

ROUNDING = 1e-9  # a float estimate this little above a whole number is taken for that number

_printable = lru_cache(maxsize=4096)(fields.printable)  # most puzzles have a few names


class FunctionRules(Rules[P]):
    """`has_costs` becomes true when a move first carries a cost, which may be deep in a search."""

    is_described_in_full = False

    def __init__(
        self,
        name: str,
        start: P,
        moves: Moves[P],
        solved: Callable[[P], bool],
        costs: Costs | None,
        estimate: Callable[[P], float] | None,
    ) -> None:
        self.name = name
        with at("start"):
            checked_hash(start)
        self.start = start
        self.users_moves: Callable[[P], Any] = checked_function("moves", moves)
        self.users_test = checked_function("solved", solved)
        self.users_estimate = None if estimate is None else checked_function("estimate", estimate)
        self.users_functions = (moves, solved)
        self.rests_on = () if estimate is None else ("the estimate",)
        self.cost_function = costs if callable(costs) else None
        with at("costs"):
            self.costs = {} if costs is None or callable(costs) else cost_table(costs)
        self.has_costs = callable(costs) or bool(set(self.costs.values()) - {1})
        self.unused_costs = set(self.costs)
        """The names in `costs` that no move has had so far."""
        self._cost_of = lru_cache(maxsize=4096)(self._look_up_cost)
        self.has_checked_the_start = False
        self.sampler: mutation.Sampler | None = None
        """None if the positions are immutable."""

    def describe(self) -> str:
        rules = "One move is whatever the function `moves` yields."
        if not self.has_costs:
            return rules
        return f"Moves have costs, and the cheapest solution is best. {rules}"

    # With every check: for a replay, for `explore`, and to explain a failure.

    def moves(self, position: P) -> list[tuple[str, P]]:
        return [(name, after) for name, after, _ in self.priced_moves(position)]

    def priced_moves(self, position: P) -> list[tuple[str, P, int]]:
        if not self.has_checked_the_start:
            self.call("moves", self._check_the_start, self.start)
            self.has_checked_the_start = True
        outcomes = self.call("moves", self._outcomes, position)
        names = {name for name, _, _ in outcomes}
        if len(names) == len(outcomes):
            return outcomes
        results = ((name, (after, cost)) for name, after, cost in outcomes)
        return [(unique, *result) for unique, _, result in distinctly_named(results, names)]

    def costs_along(self, moves: Sequence[str]) -> Iterator[int]:
        if not self.has_costs:  # and these moves have been played, so none of them carries one
            yield from [1] * len(moves)
            return
        for position, move in zip(self.positions(moves), moves, strict=False):
            yield next(cost for name, _, cost in self.priced_moves(position) if name == move)

    def _outcomes(self, position: P) -> list[tuple[str, P, int]]:
        outcomes = []
        for name, after, *own in self._guarded(position):
            cost = self._own_cost(*own) if own else self.cost(name)
            outcomes.append((_printable(str(name)), after, cost))
        return outcomes

    def solved(self, position: P) -> bool:
        return self.call("solved", self._is_solved, position)

    def _is_solved(self, position: P) -> bool:
        return checked_truth(self.users_test(position))

    def cost(self, move: object) -> int:
        """What a move costs that carries no cost of its own, by its name as it was yielded."""
        if type(move) is str or self.cost_function is None:
            return self._cost_of(str(move))
        # The function may be written for the name itself, or for the text that results show.
        costs = set()
        for name in (move, str(move)):
            with suppress(Exception):
                costs.add(checked_cost(self.cost_function(name)))
        if len(costs) > 1:
            raise InputError(
                f"costs gives the name {quoted(move)} one cost, and its text {quoted(str(move))} "
                "another; yield names that are strings, or yield (name, position, cost)"
            )
        return costs.pop() if costs else self._cost_of(str(move))

    def _look_up_cost(self, name: str) -> int:
        name = name.strip(" \u3000")
        function = self.cost_function
        if function is not None:
            return self.call("costs", lambda name: checked_cost(function(name)), name)
        self.unused_costs.discard(name)
        return self.costs.get(name, 1)

    def _own_cost(self, cost: object) -> int:
        self.has_costs = True
        return cost if type(cost) is int and 0 <= cost <= MAX_COST else checked_cost(cost)

    def estimate(self, position: P) -> float:
        """A whole number, since costs are; or infinity, where the user sees a dead end."""
        estimate = self.call("estimate", self._estimate, position)
        if estimate and self.goals_among([position]):
            raise InputError(
                f"{self.name}: estimate({quoted(position)}) is {estimate}, and that position is "
                "solved; the estimate of a solved position must be 0"
            )
        return estimate

    def _estimate(self, position: P) -> float:
        assert self.users_estimate
        estimate = self.users_estimate(position)
        if type(estimate) is int and estimate >= 0:
            return estimate
        if not isinstance(estimate, Real) or not estimate >= 0:
            raise InputError(f"it must return a number from 0 up, not {quoted(estimate)}")
        return math.inf if estimate == math.inf else math.ceil(estimate - ROUNDING)

    def inconsistent(self, position: P, name: object, after: P, cost: int) -> InputError:
        return InputError(
            f"{self.name}: the estimate is inconsistent: it is {self.estimate(position)} at "
            f"{quoted(position)}, and {self.estimate(after)} after the move {quoted(name)}, which "
            f"costs {cost}; no move may lower it by more than that move's cost"
        )

    # For the inner loops of a search, which must call `check_positions` before any result.

    def unchecked_moves(self) -> Callable[[P], Iterable[Any]]:
        """A function for a position's moves, guarded if they are mutable. Call `moves` first."""
        if self.sampler:
            return self._guarded
        return self.users_moves if isgeneratorfunction(self.users_moves) else self._given

    def unchecked_priced_moves(self, position: P) -> Iterator[tuple[object, P, int]]:
        try:
            for move in self._guarded(position) if self.sampler else self._given(position):
                if len(move) == 2:
                    name, after = move
                    yield name, after, self.cost(name)
                else:
                    name, after, cost = move
                    yield name, after, self._own_cost(cost)
        except Exception as error:  # noqa: BLE001 - `fail` raises it again
            self.moves(position)
            self.fail("moves", position, error)

    def goals_among(self, positions: list[P]) -> list[P]:
        try:
            if list(map(self.users_test, positions)).count(False) == len(positions):
                return []
        except Exception as error:  # noqa: BLE001 - `fail` raises it again
            for position in positions:
                self.solved(position)
            self.fail("solved", positions[0], error)
        return list(filter(self.solved, positions))

    def _given(self, position: P) -> Iterable[Any]:
        given = self.users_moves(position)
        if type(given) is list:
            return given
        if not isinstance(given, Iterable):
            raise InputError(f"{WHAT_MOVES_ARE}, and returned {quoted(given)}")
        return given.items() if isinstance(given, Mapping) else given

    # Checks for common mistakes in a user's functions.

    def _guarded(self, position: P) -> list[Sequence[Any]]:
        """The given moves, if no position changes meanwhile. Some calls get the costly checks."""
        sampler = self.sampler
        if sampler and sampler.is_due():
            sampler.check(position, self._successors, self._is_solved)
        moves, hashes = [], []
        for move in map(checked_move, self._given(position)):
            hashes.append(checked_hash(move[1]))  # now, before a generator goes on
            moves.append(move)
        for move, stored in zip(moves, hashes, strict=True):
            if hash(move[1]) != stored:
                raise mutation.changed(move[1])
        # Moves that were made and unmade in one list often all lead to one position.
        if sampler and len(moves) > 1 and all(move[1] == moves[0][1] for move in moves[1:]):
            sampler.check(position, self._successors, self._is_solved)
        return moves

    def _successors(self, position: P) -> Iterator[P]:
        for _, after in self._pairs(position):
            checked_hash(after)
            yield after

    def _pairs(self, position: P) -> Iterator[tuple[object, P]]:
        return ((name, after) for name, after, *_ in map(checked_move, self._given(position)))

    def _check_the_start(self, start: P) -> None:
        """Look for the mistakes that the very first moves can show."""
        if not is_immutable(start):
            mutation.Sampler().check(start, self._successors, self._is_solved)
        pairs = list(self._pairs(start))
        afters = tuple(after for _, after in pairs)
        # With swapped pairs, a name that `solved` accepts (0, for a bit mask) would look solved.
        may_end_at_once = any(swapped_pairs.accepts(self._is_solved, after) for after in afters)
        if swapped_pairs.is_swapped_by_type(start, pairs) or (
            may_end_at_once and self._is_swapped()
        ):
            raise InputError(swapped_pairs.the_wrong_way_round(pairs))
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
            fault = swapped_pairs.the_wrong_way_round(list(self._pairs(self.start)))
            raise InputError(
                f"{self.name}: moves: {fault}. "
                "If the order is right, give names that cannot be taken for positions"
            )

    def call(self, name: str, function: Callable[[Any], T], argument: Hashable) -> T:
        """Call a user's function, which must leave its argument as it was."""
        try:
            before = hash(argument)
            answer = function(argument)
            if hash(argument) != before:
                raise mutation.changed(argument)
        except Exception as error:  # noqa: BLE001 - `fail` raises it again
            self.fail(name, argument, error)
        return answer

    def fail(self, name: str, argument: Hashable, error: Exception) -> NoReturn:
        """Raise a failure of a user's function as an InputError, with their traceback as cause."""
        if isinstance(error, MemoryError):
            raise error
        call = f"{self.name}: {name}({quoted(argument)})"
        if isinstance(error, InputError):
            is_placed = str(error).startswith(f"{self.name}: costs(")
            raise InputError(error if is_placed else f"{call}: {error}") from error.__cause__
        self.check_unsolvable()
        raise InputError(f"{call}: {type(error).__name__}: {error}") from error

    def disagreement(self, fault: str) -> Exception:
        return InputError(
            f"{self.name}: two calls for one position gave different answers: {fault}; "
            "the functions must depend on the position alone"
        )

    def notes_on_search(self) -> Sequence[str]:
        notes = [
            "only one engine can search a Python function; stating the puzzle with saitan.define "
            "brings the others, which are far faster"
        ]
        if self.has_costs and self.unused_costs:
            names = listing([quoted(name) for name in sorted(self.unused_costs)], 8)
            notes.append(f"costs names {names}, but the search used no such cost")
        return notes
