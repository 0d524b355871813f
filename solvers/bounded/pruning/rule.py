"""What a pruning rule is, and how several are applied together."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pkgutil import resolve_name

from saitan.models.task import Task
from saitan.solvers.bounded.component import Part
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning import RuleRow

TOO_LARGE = "it left out {}, since the puzzle is too large for that rule"


class Rule(Part, ABC):
    """It analyses the Task once, when it is made, and is then applied at each horizon."""

    estimate = 0
    """A horizon worth trying first. It is never reported as a bound."""
    _dropped = ""
    """What a built-in rule has had to give up for size. The braces stand for its name."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def apply(self, formulation: Formulation) -> None:
        """Add constraints that keep the one plan that all rules keep."""

    def absorb(self, other: "Rule") -> bool:
        """Take over another rule's work, if the two are better stated as one."""
        return False


class Pruning:
    """Some rules, each made once for a Task."""

    def __init__(self, task: Task, rows: Iterable[RuleRow], users: Iterable[Rule] = ()) -> None:
        self.rules: list[Rule] = []
        self.stated_by: dict[str, Rule] = {}
        """For each built-in rule's name, the rule that adds its constraints."""
        for row in rows:
            rule = resolve_name(row.rule)(task)
            host = next((earlier for earlier in self.rules if earlier.absorb(rule)), rule)
            if host is rule:
                self.rules.append(rule)
            self.stated_by[row.name] = host
        self.rules += users
        self.estimate = max([0, *(int(rule.estimate) for rule in self.rules)])

    def apply(self, formulation: Formulation) -> None:
        for rule in self.rules:
            rule.apply(formulation)

    def dropped(self) -> list[str]:
        """A note for each rule that some model so far has had to do without."""
        stated = self.stated_by.items()
        return [rule._dropped.format(name) for name, rule in stated if rule._dropped]
