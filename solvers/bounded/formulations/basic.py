"""The textbook encoding: a Boolean for each action at each step, and explanatory frame clauses."""

from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.formulation import Literal
from saitan.solvers.bounded.formulations.states import BooleanStates


class Basic(BooleanStates):
    """`steps[t][a]` is true when step t takes action a."""

    handles_conditional_effects = True
    handles_alternative_goals = True

    def encode(self) -> None:
        self.states()
        self.steps = [self.one_action_per_step(t) for t in range(self.horizon)]
        for t, step in enumerate(self.steps):
            causes = list(zip(self.task.actions, step[: self.idle], strict=True))
            self.preconditions_and_effects(t, causes)
            self.frame(t, causes)
            self.no_move_into_a_forbidden_state(t)
        self.idle_only_at_the_end()

    def one_action_per_step(self, t: int) -> list[Literal]:
        """The Booleans of step t: one for each action, and the last for idling."""
        actions = [*(action.name for action in self.task.actions), names.IDLE]
        step: list[Literal] = [self.model.new_bool_var(f"{name}@{t}") for name in actions]
        self.model.add_exactly_one(step)
        return step

    def takes(self, t: int, a: int) -> Literal:
        return self.steps[t][a]
