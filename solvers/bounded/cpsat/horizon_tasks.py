"""Give each horizon no more of the Task than it needs."""

from collections.abc import Sequence
from typing import NamedTuple

from saitan.models.task import Task
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import Justify, Trim, trim


class Chosen(NamedTuple):
    """The Encoder for one horizon, and the Trim that made its Task, if any."""

    encoder: Encoder
    trim: Trim | None = None

    def in_whole_task(self, plan: Sequence[int]) -> list[int]:
        return self.trim.in_whole_task(plan) if self.trim else list(plan)


class Encoders:
    """Chooses the Task for each horizon: a smaller one where that is justified, or the whole."""

    def __init__(self, task: Task, spec: ModelSpec, justify: Justify | None) -> None:
        self.whole = Encoder(task, spec)
        self.justify = justify
        self.smaller: list[Encoder] = []
        self.potential = None
        if spec.is_built_in:  # a user's formulation or rule may rely on the Task's own numbering
            rules = self.whole.pruning.rules
            self.potential = next((rule for rule in rules if isinstance(rule, Potential)), None)

    def choose(self, horizon: int) -> Chosen:
        task = self.whole.task
        if self.potential is None or self.justify is None:
            return Chosen(self.whole)
        fitting = self.potential.fitting(horizon)
        if len(fitting) == len(task.actions):
            return Chosen(self.whole)
        made = trim(task, self.potential.weights, fitting)
        self.justify(task, horizon, made)
        return Chosen(self._encoder_of(made.smaller), made)

    def _encoder_of(self, task: Task) -> Encoder:
        """Horizons that leave the same Task share its analyses."""
        for encoder in self.smaller:
            if encoder.task == task:
                return encoder
        encoder = Encoder(task, self.whole.spec)
        self.smaller.append(encoder)
        return encoder
