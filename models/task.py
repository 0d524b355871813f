"""The Task: the one description of a puzzle that engines see.

Glossary. A *state* gives each variable a value. A *fact* is one variable having one value.
A *condition* gives some variables a set of values each, and *holds* in a state whose values all
lie in those sets. A *goal state* is one in which any of the goal's *alternatives* holds; most goals
have just one. A *plan* is a list of actions that leads from the start to a goal state, and its
*cost* is the sum of theirs.
A *move* is one action, unless the Task has `at_rest`.
Variables, values and actions are all referred to by their index.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import contains
from typing import NamedTuple

from saitan.models.conditions import Condition as Condition
from saitan.models.conditions import ConditionIndex, implies, may_hold_together
from saitan.models.effect_conflicts import ConflictFinder
from saitan.models.errors import InputError, at
from saitan.models.goals import alternatives_of
from saitan.models.goals import any_of as any_of

MAX_ACTIONS = 200_000
MAX_CONDITIONS = 2_000_000  # preconditions and conditions of effects, summed over the actions
MAX_FACTS = 100_000
MAX_COST = 100_000_000  # of one action; even 2^31 of them add up inside 60 bits
WHAT_A_COST_IS = f"a cost is a whole number from 0 to {MAX_COST:,}"
WITHOUT_LOSING = "without a move that puts the goal out of reach for good"
NO_HORIZON_FOR_STEPS = (
    "a horizon cannot count this puzzle's moves: each path is compiled as a run of steps; "
    "the search engines, such as bfs, can"
)

State = tuple[int, ...]


class Variable(NamedTuple):
    name: str
    values: tuple[str, ...]


class ConditionalEffect(NamedTuple):
    """If `when` holds in the state before the action, the variable gets the value."""

    when: Condition
    variable: int
    value: int


class Action(NamedTuple):
    """Where `pre` holds, set the variables in `effects`. An effect needs no precondition."""

    name: str
    pre: Condition
    effects: Mapping[int, int]
    cost: int = 1
    conditional: tuple[ConditionalEffect, ...] = ()
    """These set no variable that `effects` sets. Two that can apply together never give one
    variable different values, so their order does not matter."""


class Unreachable(NamedTuple):
    """A variable that cannot reach any of its goal values without entering a trap."""

    variable: int
    wanted: tuple[int, ...]
    """The values that the goal allows. There may be none."""
    possible: tuple[int, ...]
    """The values that it can reach without entering a trap."""

    def in_words(self, variables: Sequence[Variable]) -> str:
        """The reason, in the names that the Task gives to the variable and its values."""
        name, values = variables[self.variable]
        if not self.wanted:
            return f"the goal allows {name} no value at all"
        wanted = " or ".join(values[x] for x in self.wanted)
        possible = ", ".join(values[x] for x in self.possible)
        return f"{name} cannot become {wanted} {WITHOUT_LOSING} (it can only be {possible})"


@dataclass(frozen=True)
class Task:
    """Variables, actions, a start and a goal. No action may lead into a forbidden condition.

    The start itself may be forbidden: the rule binds only after a move.
    """

    variables: tuple[Variable, ...]
    actions: tuple[Action, ...]
    start: State
    goal: Condition
    """It holds in every goal state. If it was made by `any_of` it may hold in other states too, so
    it serves for dead ends and lower bounds, and only `goals` and `is_goal` tell a goal state."""
    forbidden: tuple[Condition, ...] = ()
    at_rest: Condition = field(default_factory=dict)
    """If given, *moves are in steps*: a move is a run of actions from one state that meets this to
    the next. Its first action costs 1 and the others are free, so a plan's cost is its moves."""

    def __post_init__(self) -> None:
        self._check_variables()
        self._check_facts()
        self._check_clashes()
        if self.at_rest:
            self._check_steps()

    def _check_variables(self) -> None:
        if sum(len(variable.values) for variable in self.variables) > MAX_FACTS:
            raise InputError(f"the variables have more than {MAX_FACTS:,} values in all, the limit")
        if len({variable.name for variable in self.variables}) < len(self.variables):
            raise InputError("two variables have one name")
        for name, values in self.variables:
            if not values or len(set(values)) < len(values):
                raise InputError(f"variable {name!r} needs one or more values, each named once")

    def _check_facts(self) -> None:
        """Every variable and value that is referred to must exist."""
        if len(self.start) != len(self.variables):
            raise InputError("the start must give each variable one value")
        domains = dict(enumerate(self._all_values))
        passed = set()  # many conditions share one large set

        def check(place: str, condition: Condition, facts: Mapping[int, int]) -> None:
            for v, allowed in condition.items():
                if (v, id(allowed)) not in passed:
                    if v not in domains or not allowed <= domains[v]:
                        raise InputError(f"{place}: variable {v} has no values {sorted(allowed)}")
                    passed.add((v, id(allowed)))
            for v, x in facts.items():
                if v not in domains or x not in domains[v]:
                    raise InputError(f"{place}: variable {v} has no value {x}")

        check("the start", {}, dict(enumerate(self.start)))
        for condition in self.goals:
            check("the goal", condition, {})
        for condition in self.forbidden:
            check("a forbidden state", condition, {})
        for action in self.actions:
            check(action.name, action.pre, action.effects)
            for when, v, x in action.conditional:
                check(action.name, when, {v: x})
            if type(action.cost) is not int or not 0 <= action.cost <= MAX_COST:
                raise InputError(f"{action.name}: {WHAT_A_COST_IS}")

    def _check_clashes(self) -> None:
        finder = ConflictFinder()
        for action in self.actions:
            if not action.conditional:
                continue
            with at(action.name):
                set_twice = [v for _, v, _ in action.conditional if v in action.effects]
                clashing = finder.conflicting_variable(action.pre, action.conditional)
                v = set_twice[0] if set_twice else clashing
                if v is not None:
                    raise InputError(f"two of its effects can set {self.variables[v].name} at once")

    def _check_steps(self) -> None:
        """A plan's cost must be its number of moves, since engines count either."""
        if self.has_conditional_effects:
            raise InputError("moves in steps cannot have conditional effects")
        if not self.is_at_rest(self.start) or not implies(self.goal, self.at_rest):
            raise InputError("the start and the goal must be at rest")
        for action in self.actions:
            begins = action.cost == 1 and implies(action.pre, self.at_rest)
            goes_on = action.cost == 0 and not may_hold_together(self.at_rest, action.pre)
            if not (begins or goes_on):
                raise InputError(f"{action.name}: a first step costs 1, and a later one is free")

    @property
    def goals(self) -> tuple[Condition, ...]:
        """The goal's alternatives. For an ordinary goal this is `(goal,)`."""
        return alternatives_of(self.goal)

    @property
    def has_alternative_goals(self) -> bool:
        return len(self.goals) > 1

    @property
    def moves_in_steps(self) -> bool:
        return bool(self.at_rest)

    @cached_property
    def has_conditional_effects(self) -> bool:
        return any(action.conditional for action in self.actions)

    @cached_property
    def has_costs(self) -> bool:
        """Whether any action's cost is not 1."""
        return any(action.cost != 1 for action in self.actions)

    def cost_of(self, plan: Iterable[int]) -> int:
        return sum(self.actions[a].cost for a in plan)

    def domain(self, v: int) -> range:
        """The values of `v`."""
        return range(len(self.variables[v].values))

    def before(self, action: Action, v: int) -> frozenset[int]:
        """The values that `v` can have just before `action`."""
        return action.pre[v] if v in action.pre else self._all_values[v]

    def is_goal(self, state: State) -> bool:
        if not self.has_alternative_goals:
            return holds(self.goal, state)
        return any(holds(self.goals[i], state) for i in self._goals.candidates(state))

    def is_at_rest(self, state: State) -> bool:
        return holds(self.at_rest, state)

    def is_forbidden(self, state: State) -> bool:
        return any(holds(self.forbidden[i], state) for i in self._forbidden.candidates(state))

    def apply(self, action: Action, state: State) -> State | None:
        """The state after `action`, or None where it is not legal."""
        if not holds(action.pre, state):
            return None
        values = list(state)
        for v, x in action.effects.items():
            values[v] = x
        for when, v, x in action.conditional:
            if holds(when, state):
                values[v] = x
        after = tuple(values)
        if self.forbidden and self.is_forbidden(after):
            return None
        return after

    def successors(self, state: State) -> Iterator[tuple[int, State]]:
        """Each legal action's index, with the state that it leads to."""
        for a in self._preconditions.candidates(state):
            after = self.apply(self.actions[a], state)
            if after is not None:
                yield a, after

    def moves(self, state: State) -> Iterator[tuple[int, State]]:
        """Each move's first action, which has its cost, and the state in which the move ends."""
        return self._runs(state) if self.moves_in_steps else self.successors(state)

    def _runs(self, state: State) -> Iterator[tuple[int, State]]:
        """For each run of actions up to the next state at rest: its first action and that state."""
        queue = list(self.successors(state))
        seen = {reached for _, reached in queue}
        for first, reached in queue:  # it grows as it is read
            if holds(self.at_rest, reached):
                yield first, reached
                continue
            for _, after in self.successors(reached):
                if after not in seen:
                    seen.add(after)
                    queue.append((first, after))

    @cached_property
    def _all_values(self) -> list[frozenset[int]]:
        return [frozenset(self.domain(v)) for v in range(len(self.variables))]

    @cached_property
    def _preconditions(self) -> ConditionIndex:
        return ConditionIndex([action.pre for action in self.actions])

    @cached_property
    def _goals(self) -> ConditionIndex:
        return ConditionIndex(self.goals)

    @cached_property
    def _forbidden(self) -> ConditionIndex:
        return ConditionIndex(self.forbidden)


def holds(condition: Condition, state: State) -> bool:
    for v, allowed in condition.items():  # noqa: SIM110 - all() is three times slower here
        if state[v] not in allowed:
            return False
    return True


def has_one_of(facts: Sequence[Container[int]], state: State) -> bool:
    """Whether the state has any of these facts, which are some values for each variable."""
    return any(map(contains, facts, state))


def bounded(actions: Iterable[Action]) -> tuple[Action, ...]:
    """Collect generated actions. Raise InputError as soon as they pass the limits on size."""
    kept: list[Action] = []
    conditions = 0
    for action in actions:
        kept.append(action)
        conditions += len(action.pre) + sum(len(effect.when) for effect in action.conditional)
        if len(kept) > MAX_ACTIONS or conditions > MAX_CONDITIONS:
            raise InputError(
                f"the puzzle is too large: the limit is {MAX_ACTIONS:,} actions "
                f"with {MAX_CONDITIONS:,} preconditions in all"
            )
    return tuple(kept)
