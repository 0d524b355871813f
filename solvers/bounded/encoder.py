"""From a Task and a spec to the model for each horizon, whichever solver is to get it."""

from functools import cache, cached_property, partial

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.rule import Pruning
from saitan.solvers.bounded.user_code import neighbours_in


class Encoder:
    """Builds the models of one Task. Each rule analyses the Task once, when it is first needed."""

    def __init__(self, task: Task, spec: ModelSpec) -> None:
        refusal = spec.refusal(task)
        if refusal is not None:
            raise InputError(refusal)
        self.task = task
        self.notes = [
            f"it left out {row.name}, which does not say that it handles {claim}"
            for row, claim in spec.switched_off(task).items()
        ]
        """What was asked for and is not in the models."""
        self.spec = spec = spec.with_rules_for(task)
        self.kind = spec.formulation_class()
        self.folders = [part.folder for part in spec.users_classes.values() if part.folder]
        self.find_outline = None
        if spec.outline is not None:
            self.find_outline = cache(partial(spec.outline.with_moves_of, task))
        with neighbours_in(self.folders):
            users = [rule.code._made(self.find_outline, task) for rule in spec.users_rules]
        at_once = [row for row in spec.rules if row not in spec.deferred]
        self.pruning = Pruning(task, at_once, users)

    @cached_property
    def deferred_pruning(self) -> Pruning:
        return Pruning(self.task, self.spec.deferred)

    def estimate(self) -> int:
        """The horizon to try first, by all of the ModelSpec's rules."""
        return max(self.pruning.estimate, self.deferred_pruning.estimate)

    def encode(self, horizon: int) -> Formulation:
        """The model with all of the ModelSpec's rules."""
        formulation = self.encode_cheaply(horizon)
        self.add_deferred_rules(formulation)
        return formulation

    def add_deferred_rules(self, formulation: Formulation) -> None:
        self._apply(self.deferred_pruning, formulation)

    def _apply(self, pruning: Pruning, formulation: Formulation) -> None:
        pruning.apply(formulation)
        self.notes += [note for note in pruning.dropped() if note not in self.notes]

    def encode_cheaply(self, horizon: int) -> Formulation:
        """The model without the deferred rules. They can be added to it later."""
        with neighbours_in(self.folders):
            formulation = self.encode_unpruned(horizon)
            formulation.prune()
            self._apply(self.pruning, formulation)
        return formulation

    def encode_unpruned(self, horizon: int) -> Formulation:
        """The model of every plan: with no rule, and without the formulation's own `prune`."""
        with neighbours_in(self.folders):
            model = cp_model.CpModel()
            formulation = self.kind._made(self.find_outline, model, self.task, horizon)
            formulation.encode()
        return formulation
