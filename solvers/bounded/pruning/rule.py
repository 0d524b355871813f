"""What a pruning rule is, and how several are applied together."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pkgutil import resolve_name

from saitan.models.errors import InternalError
from saitan.models.task import Task
from saitan.solvers.bounded.component import Component
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning import RuleRow
from saitan.solvers.bounded.schedules import NO_ESTIMATE, Estimate

TOO_LARGE = "it left out {}, since the puzzle is too large for that rule"


class Rule(Component, ABC):
    """A pruning rule. `__init__` analyses the Task once, and `apply` is called at each horizon."""

    estimate = 0
    """A horizon worth trying first. It is never reported as a bound."""
    _estimate_is_near = True
    """False for the built-in rules that see only facts and pairs, whose bounds can be far off."""
    _size_note = ""
    """A built-in rule sets this if a size limit made it skip constraints. `{}` is its name."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def apply(self, formulation: Formulation) -> None:
        """Add constraints to `formulation.model`. They must keep the canonical plan."""

    def absorb(self, other: "Rule") -> bool:
        """Merge another rule's constraints into this one's. Returns False if it cannot."""
        return False


class RuleSet:
    """Built-in rules and the user's, for one Task."""

    def __init__(
        self,
        task: Task,
        rows: Iterable[RuleRow],
        users: Iterable[Rule] = (),
        verify: str | None = None,
    ) -> None:
        """`verify` is as in a ModelSpec."""
        self.rules: list[Rule] = []
        self.applied_by: dict[str, Rule] = {}
        """For each built-in rule's name, the rule itself or the rule that absorbed it."""
        for row in rows:
            more = []
            if row.is_verified:
                if verify is None:
                    raise InternalError(f"the rule {row.name} was given nothing to verify it with")
                more.append(resolve_name(verify))
            rule = resolve_name(row.rule)(task, *more)
            host = next((earlier for earlier in self.rules if earlier.absorb(rule)), rule)
            if host is rule:
                self.rules.append(rule)
            self.applied_by[row.name] = host
        self.rules += users
        guessing = (rule for rule in self.rules if rule.estimate > 0)
        guesses = (Estimate(int(rule.estimate), rule._estimate_is_near) for rule in guessing)
        self.estimate = max(guesses, default=NO_ESTIMATE)

    def apply(self, formulation: Formulation) -> None:
        for rule in self.rules:
            rule.apply(formulation)

    def size_notes(self) -> list[str]:
        """A note for each rule that has skipped constraints because of a size limit."""
        applied = self.applied_by.items()
        return [rule._size_note.format(name) for name, rule in applied if rule._size_note]
