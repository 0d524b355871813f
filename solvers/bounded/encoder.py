"""Build the model of one horizon: a formulation's constraints, and then the pruning rules'."""

from functools import cache, cached_property, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.solvers.bounded.component import claims_needed
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning import TABLES, RuleRow
from saitan.solvers.bounded.pruning.rule import RuleSet
from saitan.solvers.bounded.schedules import Estimate
from saitan.solvers.bounded.user_code import importing_from

if TYPE_CHECKING:
    from saitan.solvers.bounded.pruning.tables import Tables

OWN_OBJECTIVE = (
    "the model has an objective of its own, which CP-SAT gets in place of Saitan's; it only guides "
    "the search for a plan, and clauses for a SAT solver leave it out"
)


class Encoder:
    """Builds the models of one Task, for any horizon. Each rule analyses the Task only once."""

    def __init__(self, task: Task, spec: ModelSpec) -> None:
        refusal = spec.refusal(task)
        if refusal is not None:
            raise InputError(refusal)
        self.task = task
        self.spec = spec
        self.notes: list[str] = []
        """A note for each rule that was asked for and is missing from some model."""
        self.folders = [user.folder for user in spec.users_classes.values() if user.folder]
        self.find_outline = None
        if spec.outline is not None:
            self.find_outline = cache(partial(spec.outline.with_moves_of, task))
        with importing_from(self.folders):
            users = [rule.code._create(self.find_outline, task) for rule in spec.users_rules]
        rows = [row for row in spec.rules if self._handles_the_task(row)]
        self.deferred = [row for row in rows if row in spec.deferred]
        eager = [row for row in rows if row not in self.deferred]
        self.eager_rules = RuleSet(task, eager, users, spec.verify)

    def _handles_the_task(self, row: RuleRow) -> bool:
        """A built-in rule that lacks a claim which the Task needs is left out, with a note."""
        for claim in claims_needed(self.task):
            if not claim.is_made_by(resolve_name(row.rule)):
                note = f"it left out {row.name}, which does not say that it handles {claim}"
                self.notes.append(note)
                return False
        return True

    @cached_property
    def deferred_rules(self) -> RuleSet:
        """Their analyses are slow, so they run only when a model needs them."""
        return RuleSet(self.task, self.deferred)

    @property
    def tables(self) -> "Tables | None":
        return cast("Tables | None", self.eager_rules.applied_by.get(TABLES.name))

    @property
    def bound_of_tables(self) -> int:
        return self.tables.bound if self.tables else 0

    def estimate(self) -> Estimate:
        """The horizon to try first, according to all of the rules."""
        return max(self.eager_rules.estimate, self.deferred_rules.estimate)

    def encode(self, horizon: int) -> Formulation:
        """The model with all of the rules."""
        formulation = self.encode_without_deferred_rules(horizon)
        self.add_deferred_rules(formulation)
        return formulation

    def encode_without_deferred_rules(self, horizon: int) -> Formulation:
        with importing_from(self.folders):
            formulation = self.encode_unpruned(horizon)
            formulation.prune()
            self._apply(self.eager_rules, formulation)
        if formulation.model.has_objective() and OWN_OBJECTIVE not in self.notes:
            self.notes.append(OWN_OBJECTIVE)
        return formulation

    def add_deferred_rules(self, formulation: Formulation) -> None:
        self._apply(self.deferred_rules, formulation)

    def encode_unpruned(self, horizon: int) -> Formulation:
        """The model of every plan: with no rule, and without the formulation's own `prune`."""
        with importing_from(self.folders):
            cls = self.spec.formulation_class()
            formulation = cls._create(self.find_outline, cp_model.CpModel(), self.task, horizon)
            formulation.encode()
        return formulation

    def _apply(self, rules: RuleSet, formulation: Formulation) -> None:
        rules.apply(formulation)
        self.notes += [note for note in rules.size_notes() if note not in self.notes]
