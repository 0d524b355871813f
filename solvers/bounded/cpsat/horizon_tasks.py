"""Choose the Task that each horizon's model is built from: a trimmed one, or the whole."""

from collections.abc import Sequence
from typing import NamedTuple

from saitan.models.task import Task
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import Justify, Trim, trim


class HorizonTask(NamedTuple):
    """The Encoder of one horizon's Task, and the Trim that made that Task, if any."""

    encoder: Encoder
    trim: Trim | None = None

    def in_whole_task(self, plan: Sequence[int]) -> list[int]:
        return self.trim.in_whole_task(plan) if self.trim else list(plan)


class HorizonTasks:
    """Trimming needs the rule `potential` for its weights, and `justify` to check the result."""

    def __init__(self, task: Task, spec: ModelSpec, justify: Justify | None) -> None:
        self.whole = Encoder(task, spec)
        self.justify = justify
        self.trimmed: list[Encoder] = []
        self.potential = None
        if isinstance(spec.formulation, str):  # a user's may rely on the puzzle's every variable
            rules = self.whole.eager_rules.rules
            self.potential = next((rule for rule in rules if isinstance(rule, Potential)), None)

    def for_horizon(self, horizon: int) -> HorizonTask:
        task = self.whole.task
        if self.potential is None or self.justify is None:
            return HorizonTask(self.whole)
        fitting = self.potential.fitting(horizon)
        if len(fitting) == len(task.actions):
            return HorizonTask(self.whole)
        trimming = trim(task, self.potential.weights, fitting)
        self.justify(task, horizon, trimming)
        return HorizonTask(self._encoder_of(trimming.with_names_of(task)), trimming)

    def _encoder_of(self, task: Task) -> Encoder:
        """Each Task has its own rules, the user's too. Horizons with equal Tasks share them."""
        for encoder in self.trimmed:
            if encoder.task == task:
                return encoder
        encoder = Encoder(task, self.whole.spec)
        self.trimmed.append(encoder)
        return encoder
