"""Which model to build: what a name such as `tuned` or `mine.py:Mine+order` stands for."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from saitan.models.outline import Outline
from saitan.models.puzzle import Puzzle
from saitan.models.task import NO_HORIZON_FOR_STEPS, Task
from saitan.solvers.bounded.component import Claim, claims_needed, only_for
from saitan.solvers.bounded.pruning import RuleRow
from saitan.solvers.bounded.user_code import UserCode

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation


class ModelSpec(NamedTuple):
    """A formulation and its pruning rules. An `Encoder` builds the models from it."""

    formulation: str | UserCode
    """A built-in's `module:Class`, or the user's class."""
    rules: tuple[RuleRow, ...] = ()
    """The built-in rules."""
    about: str = ""
    deferred: tuple[RuleRow, ...] = ()
    """Those of `rules` that `cpsat` adds only if a short solve without them gives up."""
    users_rules: tuple[UserCode, ...] = ()
    outline: Outline | None = None
    """The puzzle's pieces and places, for the user's classes. `for_puzzle` sets it."""
    verify: str | None = None
    """The `pattern_tables.Verify` for the rule `tables`, as `module:function`. The caller supplies
    it, since the verifier must be independent of `solvers/`."""

    @property
    def users_classes(self) -> dict[str, UserCode]:
        """The user's formulation and rules, by their labels in messages, as in "the rule Mine"."""
        classes = {}
        if isinstance(self.formulation, UserCode):
            classes[f"the formulation {self.formulation.name}"] = self.formulation
        for rule in self.users_rules:
            label = f"the rule {rule.name}"
            while label in classes:  # two classes may have one name
                label += "'"
            classes[label] = rule
        return classes

    @property
    def trusted(self) -> list[str]:
        """The labels of the user's classes, which must be sound for a refutation to hold.

        Rules that are each sound can together lose every optimum. So the last label names the
        whole combination, as in "the rule Mine (combined with order and shortcut)".
        """
        if self.is_built_in:
            return []
        *earlier, last = self.users_classes
        others = [self.users_classes[label].name for label in earlier]
        others += [row.name for row in self.rules if row.loses_plans]
        if others:
            last += f" (combined with {' and '.join(others)})"
        return [*earlier, last]

    @property
    def is_built_in(self) -> bool:
        """Whether the user wrote neither the formulation nor any rule."""
        return not self.users_classes

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files of the user's classes, and the user's files that those import."""
        files = (file for user in self.users_classes.values() for file in user.sources)
        return tuple(dict.fromkeys(files))

    def formulation_class(self) -> "type[Formulation]":
        if isinstance(self.formulation, UserCode):
            return cast("type[Formulation]", self.formulation.code)
        return cast("type[Formulation]", resolve_name(f"{__package__}.{self.formulation}"))

    def lacking(self, claim: Claim) -> str | None:
        """The label of the formulation or user's rule that does not make the claim, if any."""
        for label, user in self.users_classes.items():
            if not claim.is_made_by(user.code):
                return label
        # Every built-in formulation handles these two, so OR-Tools need not be imported to ask.
        if claim in (Claim.COSTS, Claim.ALTERNATIVE_GOALS):
            return None
        if claim.is_made_by(self.formulation_class()):
            return None
        return "the formulation"

    def refusal(self, subject: Puzzle[Any] | Task) -> str | None:
        """Why no such model may be built for this puzzle or Task. None if one may."""
        if subject.moves_in_steps:
            return NO_HORIZON_FOR_STEPS
        for claim in claims_needed(subject):
            label = self.lacking(claim)
            if label is not None:
                return f"{label} does not say that it handles {claim}"
        if isinstance(subject, Puzzle):
            for label, user in self.users_classes.items():
                kinds = only_for(user.code)
                if kinds and subject.source.get("kind") not in kinds:
                    return f"{label} is only for puzzles of kind {' or '.join(kinds)}"
        return None

    def for_puzzle(self, puzzle: Puzzle[Any]) -> "ModelSpec":
        """A copy that has the puzzle's outline. Only a user's class can ask for one."""
        return self if self.is_built_in else self._replace(outline=puzzle.encoding.outline())
