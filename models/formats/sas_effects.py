"""Convert the effects of a SAS operator to those of an Action, which must never conflict.

Two effects may give one variable different values under conditions that only a mutex group of the
file keeps apart. A Task has no such groups, so the earlier effect is narrowed to where the later
one does not apply. That is what Fast Downward does in every state, whether the group is true or
not. Any other two effects that can clash are bad input.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from saitan.models.conditions import may_hold_together, outside
from saitan.models.effect_conflicts import ConflictFinder
from saitan.models.errors import InputError, quoted
from saitan.models.task import Condition, ConditionalEffect, Variable

MAX_STEPS = 500_000  # of making effects disjoint, in one file

Fact = tuple[int, int]


class EffectConverter:
    """One instance converts all the operators of a file, so that they share the limit on work."""

    def __init__(self, variables: Sequence[Variable], mutexes: Iterable[Iterable[Fact]]) -> None:
        self._variables = variables
        self._groups: defaultdict[Fact, set[int]] = defaultdict(set)
        for number, group in enumerate(mutexes):
            for fact in group:
                self._groups[fact].add(number)
        self._finder = ConflictFinder()
        self._steps = 0

    def convert(
        self, pre: Condition, effects: Sequence[ConditionalEffect]
    ) -> tuple[dict[int, int], list[ConditionalEffect]]:
        """The effects that always happen, and the conditional ones, which set other variables."""
        if not any(effect.when for effect in effects):
            always = {v: x for _, v, x in effects}
            if len(always) == len(effects):
                return always, []

        by_variable = defaultdict(list)
        for when, v, x in effects:
            if all(when.values()) and may_hold_together(when, pre):
                undecided = {w: allowed for w, allowed in when.items() if w not in pre}
                by_variable[v].append(ConditionalEffect(undecided, v, x))
        always = {}
        conditional = []
        for v, on_v in by_variable.items():
            if self._finder.conflicting_variable({}, on_v) is not None:
                on_v = self._made_disjoint(pre, on_v)
            certain = [effect.value for effect in on_v if not effect.when]
            if certain:  # so the others give the same value
                always[v] = certain[0]
            else:
                conditional += on_v
        return always, conditional

    def _made_disjoint(
        self, pre: Condition, effects: Sequence[ConditionalEffect]
    ) -> list[ConditionalEffect]:
        """Effects on one variable, each narrowed to where no later one gives another value."""
        narrowed = []
        for i, effect in enumerate(effects):
            cases = [effect.when]
            for later in effects[i + 1 :]:
                self._spend(1 + len(cases))
                if later.value == effect.value or not may_hold_together(effect.when, later.when):
                    continue
                if not self._breaks_a_mutex({**pre, **effect.when, **later.when}):
                    raise self._clash(effect, later)
                cases = [part for case in cases for part in outside(case, later.when, self._domain)]
            narrowed += [effect._replace(when=case) for case in cases]
        return narrowed

    def _breaks_a_mutex(self, condition: Condition) -> bool:
        """Whether a condition that gives each variable one value has two facts of one group."""
        facts = [(v, x) for v, allowed in condition.items() for x in allowed]
        groups = [group for fact in facts for group in self._groups.get(fact, ())]
        return len(set(groups)) < len(groups)

    def _domain(self, v: int) -> range:
        return range(len(self._variables[v].values))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise InputError(
                f"keeping its conditional effects apart takes over {MAX_STEPS:,} steps, the limit"
            )

    def _clash(self, first: ConditionalEffect, second: ConditionalEffect) -> InputError:
        name, values = self._variables[first.variable]
        both = f"{quoted(values[first.value])} and {quoted(values[second.value])}"
        return InputError(f"its effects can give {name} two values at once, {both}")
