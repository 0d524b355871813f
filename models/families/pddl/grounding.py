"""Find the ground actions that may ever apply, by the delete relaxation.

In the relaxation a literal, once reached, stays reached: a fact can be both true and false. Every
literal of a position that a plan passes is reached there too, by induction on the plan. So no plan
has an action that is left out here, and a fact with only one of its literals reached never changes.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from saitan.models.errors import InputError, at
from saitan.models.families.pddl.budget import Budget
from saitan.models.families.pddl.joins import Join, Relation
from saitan.models.families.pddl.normal_form import Case, Effect, NormalForm, are_compatible
from saitan.models.families.pddl.problem import Binding, Fact, Problem, Schema

MAX_GROUND_ACTIONS = 400_000  # more than a Task may have, since some will prove irrelevant


class GroundAction(NamedTuple):
    """A schema under one binding, with one case of its precondition."""

    schema: Schema
    binding: Binding
    pre: Case
    effects: list[Effect]


@dataclass(frozen=True)
class Ground:
    """The ground problem. Facts that never change are compiled away."""

    facts: Mapping[int, Fact]
    """Those that can change, by number."""
    start: frozenset[int]
    """Those of them that are true at the start."""
    actions: Sequence[GroundAction]


def ground(problem: Problem, budget: Budget) -> Ground:
    relaxation = _Relaxation(problem, budget)
    relaxation.run()
    reached = relaxation.reached
    facts = {n: fact for fact, n in relaxation.numbers.items() if n in reached and -n in reached}
    changing = {sign * n for n in facts for sign in (1, -1)}

    @cache  # so that the actions share their effects
    def without_constants(effect: Effect) -> Effect | None:
        is_possible = effect.literal in changing and effect.when <= reached
        return Effect(effect.when & changing, effect.literal) if is_possible else None

    actions = [
        GroundAction(
            schema, binding, pre & changing, list(filter(None, map(without_constants, effects)))
        )
        for schema, binding, pre, effects in relaxation.actions
    ]
    start = frozenset(n for n, fact in facts.items() if fact in relaxation.init)
    return Ground(facts, start, actions)


class _Relaxation:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem = problem
        self.init = frozenset(problem.init)
        self.normal_form = NormalForm(problem, self._literal, budget)
        self.joins = [Join(schema, problem.derivations, budget) for schema in problem.schemas]
        self.numbers: dict[Fact, int] = {}
        self.reached: set[int] = set()
        self.actions: list[GroundAction] = []
        self._facts: dict[int, Fact] = {}
        self._shared: dict[Effect, Effect] = {}
        self._instances = 0
        self._queue: deque[int] = deque()
        self._waiting: defaultdict[int, list[Callable[[], None]]] = defaultdict(list)
        self._users: defaultdict[str, list[tuple[Join, Relation]]] = defaultdict(list)
        for join in self.joins:
            for relation in join.relations:
                self._users[relation.atom.words[0]].append((join, relation))

    def run(self) -> None:
        for fact in self.problem.init:
            self._literal(fact)
            for _, relation in self._users[fact[0]]:
                relation.add(fact)
        for join in self.joins:
            self._instantiate(join, None, {})
        while self._queue:
            literal = self._queue.popleft()
            for resume in self._waiting.pop(literal, ()):
                resume()
            if literal > 0:
                self._join_with(self._facts[literal])

    def _literal(self, fact: Fact) -> int | bool:
        """A new fact gets its number, and the literal that it has at the start is reached."""
        if fact[0] not in self.problem.fluents:
            return fact in self.init
        if fact not in self.numbers:
            number = self.numbers[fact] = len(self.numbers) + 1
            self._facts[number] = fact
            self.reached.add(number if fact in self.init else -number)
        return self.numbers[fact]

    def _join_with(self, fact: Fact) -> None:
        for join, relation in self._users[fact[0]]:
            row = relation.add(fact)
            if row is not None:
                self._instantiate(join, relation, row)

    def _instantiate(self, join: Join, first: Relation | None, row: Binding) -> None:
        schema = join.schema
        with at(f"the action {schema.name}"):
            for binding in join.new_bindings(first, row):
                cases = self.normal_form.cases(schema.precondition, binding)
                self._count(len(cases))
                for case in cases:
                    self._once_reached(case, partial(self._apply, schema, binding, case))

    def _count(self, instances: int) -> None:
        self._instances += instances
        if self._instances > MAX_GROUND_ACTIONS:
            raise InputError(
                f"the problem is too large: the limit is {MAX_GROUND_ACTIONS:,} ground actions"
            )

    def _apply(self, schema: Schema, binding: Binding, pre: Case) -> None:
        simplified = _simplified(pre, self.normal_form.effects(schema.effect, binding))
        effects = [self._shared.setdefault(effect, effect) for effect in simplified]
        self.actions.append(GroundAction(schema, binding, pre, effects))
        for when, literal in effects:
            if literal not in self.reached:
                self._once_reached(when, partial(self._reach, literal))

    def _reach(self, literal: int) -> None:
        if literal not in self.reached:
            self.reached.add(literal)
            self._queue.append(literal)

    def _once_reached(self, case: Case, go_on: Callable[[], None]) -> None:
        if case <= self.reached:
            go_on()
        else:
            missing = max(case - self.reached)
            self._waiting[missing].append(partial(self._once_reached, case, go_on))


def _simplified(pre: Case, effects: Iterable[Effect]) -> list[Effect]:
    """The same effects where `pre` holds, without those that can change nothing."""
    conditions = defaultdict(list)
    for when, literal in effects:
        if not when or are_compatible(when, pre):
            conditions[literal].append(when - pre)

    deletions = [
        Effect(when, literal)
        for literal, whens in conditions.items()
        if literal < 0 and literal not in pre
        for when in whens
        if literal not in when
        and not any(adding <= when for adding in conditions.get(-literal, ()))
    ]
    # Adding a fact that is true matters only where that outweighs a deletion.
    deleted = {-literal for _, literal in deletions}
    additions = [
        Effect(when, literal)
        for literal, whens in conditions.items()
        if literal > 0
        for when in whens
        if literal in deleted or (literal not in pre and literal not in when)
    ]
    return list(dict.fromkeys(additions + deletions))
