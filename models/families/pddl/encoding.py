"""The Task of a PDDL problem.

A variable is a mutex group: its value is the one fact that is true, or a last value for none.
A *projected* Task leaves out what the goal does not depend on, so several positions may have one
state. That keeps the optimum, but not the number of positions or of solutions.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from saitan.models.conditions import Condition, outside
from saitan.models.errors import InternalError, listing
from saitan.models.families.pddl.budget import Budget
from saitan.models.families.pddl.costs import cost_of
from saitan.models.families.pddl.goal import ground_goal
from saitan.models.families.pddl.grounding import GroundAction, ground
from saitan.models.families.pddl.mutexes import Mutexes, mutex_groups
from saitan.models.families.pddl.normal_form import Case, Effect
from saitan.models.families.pddl.problem import Fact, Problem, text_of
from saitan.models.families.pddl.variables import choose_variables, relevant
from saitan.models.parts.encoding import Encoding
from saitan.models.task import (
    WITHOUT_LOSING,
    Action,
    ConditionalEffect,
    State,
    Task,
    Unreachable,
    Variable,
    any_of,
    bounded,
)

NONE_OF_THOSE = "<none of those>"


class PddlEncoding(Encoding[frozenset[Fact]]):
    """It grounds the problem at once, so that loading reports any error in the costs."""

    def __init__(self, problem: Problem, is_projection: bool) -> None:
        self.problem = problem
        self.is_projection = is_projection
        budget = Budget()
        grounded = ground(problem, budget)
        groups = mutex_groups(grounded)
        mutexes = Mutexes(groups)
        actions = [action for action in grounded.actions if not mutexes.broken_by(action.pre)]
        costs = [cost_of(action.schema, action.binding, problem.values) for action in actions]
        goal = ground_goal(problem, grounded, mutexes, budget)
        variables = choose_variables(grounded, groups, goal.literals)
        if is_projection:
            variables = relevant(variables, actions, goal.literals)

        self.costs = set(costs)
        """The costs of all reachable actions, including those that the projection drops."""
        self.impossible = goal.impossible
        self._places = {
            grounded.facts[fact]: (v, x)
            for v, facts in enumerate(variables)
            for x, fact in enumerate(facts)
        }
        self._left_out = {*grounded.facts.values(), *problem.init} - self._places.keys()
        self._none = [len(facts) for facts in variables]

        translator = _Translator(variables, budget)
        named = [
            _variable(v, [grounded.facts[n] for n in facts]) for v, facts in enumerate(variables)
        ]
        conditions = map(translator.condition, goal.cases)
        wanted = any_of(condition for condition in conditions if condition is not None)
        if goal.impossible:  # an extra variable that never changes makes the Task unsolvable
            wanted = {len(named): frozenset([0])}
            named.append(Variable("the goal", ("met", "not met")))
            self._none.append(1)
        translated = (translator.action(*pair) for pair in zip(actions, costs, strict=True))
        useful = bounded(action for action in translated if action is not None)
        by_name = tuple(sorted(useful, key=lambda action: action.name))
        self._task = Task(tuple(named), by_name, self.encode(problem.init), wanted)
        self.has_conditional_effects = self._task.has_conditional_effects
        self.has_alternative_goals = self._task.has_alternative_goals

    def compile(self) -> Task:
        return self._task

    def without_projection(self) -> "PddlEncoding":
        return PddlEncoding(self.problem, is_projection=False)

    def encode(self, position: Iterable[Fact]) -> State:
        """Raises InternalError if the position breaks a mutex group, or has an unknown fact."""
        state = self._none.copy()
        for fact in position:
            if fact in self._places:
                v, x = self._places[fact]
                if state[v] != self._none[v]:
                    raise InternalError(f"{text_of(fact)} is true with another of its mutex group")
                state[v] = x
            elif fact not in self._left_out:
                raise InternalError(f"the plain rules reach {text_of(fact)}, and the Task cannot")
        return tuple(state)

    def describe_values(self, variable: int, allowed: Iterable[int]) -> str:
        (wanted,) = allowed
        return self.impossible or self.task.variables[variable].values[wanted]

    def describe_unreachable(self, facts: Unreachable) -> str:
        subject = "one" if self.has_alternative_goals else "the goal"
        needs = f"{subject} needs {self.describe_values(facts.variable, facts.wanted)}"
        if self.impossible:
            return f"{needs}, which no actions can bring about"
        return f"{needs}, which cannot come about {WITHOUT_LOSING}"

    def describe_frozen(self, variables: Sequence[int]) -> str:
        task = self.task
        atoms = listing([task.variables[v].values[task.start[v]] for v in variables], 12)
        return f"{len(variables)} of {len(task.variables)} variables ({atoms})"


def _variable(v: int, facts: Sequence[Fact]) -> Variable:
    atoms = [f"{predicate}({', '.join(objects)})" for predicate, *objects in facts]
    none = f"not {atoms[0]}" if len(atoms) == 1 else NONE_OF_THOSE
    return Variable(f"var{v}", (*atoms, none))


class _Translator:
    """From literals to variables and values."""

    def __init__(self, variables: Sequence[Sequence[int]], budget: Budget) -> None:
        self.budget = budget
        self.places = {n: (v, x) for v, facts in enumerate(variables) for x, n in enumerate(facts)}
        self.domains = [frozenset(range(len(facts) + 1)) for facts in variables]
        self._allowed = cache(self._values_allowed_by)  # so that actions share these sets

    def condition(self, case: Case) -> dict[int, frozenset[int]] | None:
        """None if it asks two values of one variable."""
        condition: dict[int, frozenset[int]] = {}
        for v, allowed in map(self._allowed, sorted(case)):
            condition[v] = condition[v] & allowed if v in condition else allowed
        return condition if all(condition.values()) else None

    def _values_allowed_by(self, literal: int) -> tuple[int, frozenset[int]]:
        v, x = self.places[abs(literal)]
        return v, frozenset([x]) if literal > 0 else self.domains[v] - {x}

    def action(self, action: GroundAction, cost: int) -> Action | None:
        """None if it changes no variable of the Task."""
        by_variable = defaultdict(list)
        for effect in action.effects:
            if abs(effect.literal) in self.places:
                v, _ = self.places[abs(effect.literal)]
                by_variable[v].append(effect)
        pre = self.condition(action.pre) if by_variable else None
        if pre is None:
            return None
        always = {}
        conditional = []
        for v, effects in by_variable.items():
            for when, x in self._assignments(v, effects, pre):
                if when.get(v, pre.get(v)) == frozenset([x]):
                    continue
                if when:
                    conditional.append(ConditionalEffect(when, v, x))
                else:
                    always[v] = x
        conditional = [effect for effect in conditional if effect.variable not in always]
        if not always and not conditional:
            return None
        name = action.schema.move_name(action.binding)
        return Action(name, pre, always, cost, tuple(conditional))

    def _assignments(
        self, v: int, effects: Sequence[Effect], pre: Condition
    ) -> list[tuple[Condition, int]]:
        """The values that a variable gets, with disjoint conditions for different values.

        An addition sets its value: the group is a mutex, so any other fact of it is deleted too.
        A deletion sets the last value, if its fact is the true one and nothing is added.
        """
        none = len(self.domains[v]) - 1
        candidates: list[tuple[Condition | None, int]] = []
        deleted: defaultdict[Case, set[int]] = defaultdict(set)
        for when, literal in effects:
            _, x = self.places[abs(literal)]
            if literal < 0:
                deleted[when].add(x)
            elif not when:
                return [({}, x)]
            else:
                candidates.append((self.condition(when), x))
        for when, values in deleted.items():
            condition = self.condition(when)
            if condition is not None:
                condition[v] = condition.get(v, self.domains[v]) & {*values, none}
            candidates.append((condition, none))

        assignments: list[tuple[Condition, int]] = []
        earlier: list[tuple[Condition, int]] = []
        for candidate, x in candidates:
            cases = [] if candidate is None else list(self._within(pre, [candidate]))
            whole = cases
            for hole, other in earlier:
                self.budget.spend(len(cases))
                if other != x:
                    parts = (outside(case, hole, self.domains.__getitem__) for case in cases)
                    cases = [case for part in parts for case in self._within(pre, part)]
            earlier += [(case, x) for case in whole]
            assignments += [(case, x) for case in cases]
        return assignments

    def _within(self, pre: Condition, conditions: Iterable[Condition]) -> Iterator[Condition]:
        """The conditions that are consistent with `pre`, each without what `pre` implies."""
        for condition in conditions:
            narrowed = {}
            for v, allowed in condition.items():
                possible = pre.get(v, self.domains[v])
                if not possible <= allowed:
                    narrowed[v] = allowed & possible
            if all(narrowed.values()):
                yield narrowed
