"""A formulation together with its pruning rules, and the puzzles that it may be trusted with."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from saitan.models.errors import at, unknown
from saitan.models.families import FAMILIES
from saitan.models.outline import Outline
from saitan.models.puzzle import Puzzle
from saitan.models.task import NO_HORIZON_FOR_STEPS, Task
from saitan.solvers.bounded.claims import Claim, claims_needed
from saitan.solvers.bounded.pruning import RuleRow
from saitan.solvers.bounded.user_code import UserCode

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation


class ModelSpec(NamedTuple):
    """A formulation, and the pruning rules that go with it."""

    formulation: str | UserCode
    """A built-in's `module:Class`, or the user's class."""
    rules: tuple[RuleRow, ...] = ()
    """The built-in ones."""
    about: str = ""
    deferred: tuple[RuleRow, ...] = ()
    """Those of the rules that wait until a cheap attempt without them has given up."""
    users_rules: tuple[UserCode, ...] = ()
    outline: Outline | None = None
    """The puzzle's pieces and places, for the user's parts. `for_puzzle` sets it."""

    @property
    def users_classes(self) -> dict[str, UserCode]:
        """Each under the words for it, such as "the rule Mine"."""
        parts = {}
        if isinstance(self.formulation, UserCode):
            parts[f"the formulation {self.formulation.name}"] = self.formulation
        for rule in self.users_rules:
            words = f"the rule {rule.name}"
            while words in parts:  # two classes may have one name
                words += "'"
            parts[words] = rule
        return parts

    @property
    def trusted(self) -> list[str]:
        """The words for what a refutation takes on trust: the user's parts, in this combination.

        Parts that are each sound can together lose every optimum, so the last names the others.
        """
        if self.is_built_in:
            return []
        *earlier, last = self.users_classes
        others = [self.users_classes[words].name for words in earlier]
        others += [row.name for row in self.rules if row.loses_plans]
        if others:
            last += f" (combined with {' and '.join(others)})"
        return [*earlier, last]

    @property
    def is_built_in(self) -> bool:
        """Whether the user wrote none of it."""
        return not self.users_classes

    @property
    def sources(self) -> tuple[Path, ...]:
        """The user's files that it depends on, with those that they import."""
        files = (file for part in self.users_classes.values() for file in part.sources)
        return tuple(dict.fromkeys(files))

    def formulation_class(self) -> "type[Formulation]":
        if isinstance(self.formulation, UserCode):
            found: type[Formulation] = self.formulation.code
            return found
        built_in: type[Formulation] = resolve_name(f"{__package__}.{self.formulation}")
        return built_in

    def lacking(self, claim: Claim) -> str | None:
        """The formulation or the user's rule that does not make the claim, if there is any."""
        for words, part in self.users_classes.items():
            if not claim.is_made_by(part.code):
                return words
        # Every built-in formulation handles costs, so that question need not load a solver.
        if claim is Claim.COSTS or claim.is_made_by(self.formulation_class()):
            return None
        return "the formulation"

    def refusal(self, subject: Puzzle[Any] | Task) -> str | None:
        """Why it may not be used on this puzzle or Task, if it may not."""
        if subject.moves_in_steps:
            return NO_HORIZON_FOR_STEPS
        for claim in claims_needed(subject):
            who = self.lacking(claim)
            if who is not None:
                return f"{who} does not say that it handles {claim}"
        if isinstance(subject, Puzzle):
            for words, part in self.users_classes.items():
                kinds = kinds_served(part.code)
                if kinds and subject.source.get("kind") not in kinds:
                    return f"{words} is only for puzzles of kind {' or '.join(kinds)}"
        return None

    def for_puzzle(self, puzzle: Puzzle[Any]) -> "ModelSpec":
        """With the puzzle's outline, if there is a part of the user's that could ask for it."""
        return self if self.is_built_in else self._replace(outline=puzzle.encoding.outline())

    def switched_off(self, task: Task) -> dict[RuleRow, Claim]:
        """Its built-in rules that lack a claim which the Task needs."""
        return {
            row: claim
            for claim in claims_needed(task)
            for row in self.rules
            if not claim.is_made_by(resolve_name(row.rule))
        }

    def with_rules_for(self, task: Task) -> "ModelSpec":
        """Without the rules that are switched off."""
        off = self.switched_off(task)
        rules = tuple(row for row in self.rules if row not in off)
        deferred = tuple(row for row in self.deferred if row not in off)
        return self._replace(rules=rules, deferred=deferred)


def kinds_served(kind: type) -> tuple[str, ...]:
    """The `only_for` of a formulation or a rule. It is empty if any puzzle will do."""
    only_for = getattr(kind, "only_for", None) or ()
    kinds = (only_for,) if isinstance(only_for, str) else tuple(only_for)
    for name in kinds:
        if name not in FAMILIES:
            with at(f"{kind.__name__}.only_for"):
                raise unknown("kind", name, FAMILIES)
    return kinds
