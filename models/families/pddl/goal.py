"""The goal as alternative sets of literals, or else the part of it that no position can meet."""

from collections.abc import Sequence
from typing import NamedTuple

from saitan.models.errors import at
from saitan.models.families.pddl.budget import Budget
from saitan.models.families.pddl.grounding import Ground
from saitan.models.families.pddl.mutexes import Mutexes
from saitan.models.families.pddl.normal_form import ALWAYS, Case, NormalForm
from saitan.models.families.pddl.problem import Fact, Problem, conjuncts, text_of, written

LONGEST_SHOWN = 150  # characters of a condition, in a reason


class Goal(NamedTuple):
    cases: Sequence[Case] = (ALWAYS,)
    impossible: str | None = None
    """If the goal is unreachable, the part of it that shows this, in words."""

    @property
    def literals(self) -> Case:
        """The literals of all the cases."""
        return frozenset().union(*self.cases)


def ground_goal(problem: Problem, ground: Ground, mutexes: Mutexes, budget: Budget) -> Goal:
    numbers = {fact: number for number, fact in ground.facts.items()}
    init = frozenset(problem.init)

    def literal(fact: Fact) -> int | bool:
        return numbers.get(fact, fact in init)

    normal_form = NormalForm(problem, literal, budget)
    parts = list(conjuncts(problem.goal))
    with at("the goal"):
        conditions = [normal_form.cases(part, {}) for part in parts]
        cases = normal_form.all_of(conditions)
    for part, condition in zip(parts, conditions, strict=True):
        if not condition:
            return Goal(impossible=_shortened(written(part, {})))

    possible = _weakest([case for case in cases if not mutexes.broken_by(case)])
    if possible:
        return Goal(possible)
    if len(cases) == 1:
        first, second = (text_of(ground.facts[n]) for n in mutexes.broken_by(cases[0]))
        return Goal(impossible=_shortened(f"{first} together with {second}"))
    return Goal(impossible="all its parts at once")


def _weakest(cases: Sequence[Case]) -> Sequence[Case]:
    """The one case that all the others imply, if there is one. Otherwise all of them."""
    shortest = min(cases, key=len, default=ALWAYS)
    return [shortest] if cases and all(shortest <= case for case in cases) else cases


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else f"{text[: LONGEST_SHOWN - 3]}..."
