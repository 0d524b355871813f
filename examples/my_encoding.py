"""A formulation of one's own: classical frame clauses in place of explanatory ones.

saitan prove hanoi:4 --formulation examples/my_encoding.py:MyEncoding
"""

import saitan


class MyEncoding(saitan.Formulation):
    def encode(self):
        model, task = self.model, self.task
        # fact[t][v][x]: variable v has value x in state t. step[t][a]: step t takes action a.
        self.fact = [
            [[model.new_bool_var("") for _ in variable.values] for variable in task.variables]
            for _ in range(self.horizon + 1)
        ]
        self.step = [
            [model.new_bool_var("") for _ in range(self.idle + 1)] for _ in range(self.horizon)
        ]
        for choices in (*(values for state in self.fact for values in state), *self.step):
            model.add_exactly_one(choices)
        model.add_bool_and(self.fact[0][v][x] for v, x in enumerate(task.start))
        model.add_bool_and(~fact for fact in self.violations(self.horizon, task.goal))
        for t in range(self.horizon):
            for a, action in enumerate(task.actions):
                self.precondition_and_effects(t, a, action)
                self.frame(t, a, action.effects)
            self.frame(t, self.idle, {})
            for condition in task.forbidden:
                model.add_bool_or([self.takes(t, self.idle), *self.violations(t + 1, condition)])

    def takes(self, t, a):
        return self.step[t][a]

    def violations(self, t, condition):
        """The facts of state t that would make a condition false."""
        domain = self.task.domain
        return [self.fact[t][v][x] for v in condition for x in domain(v) if x not in condition[v]]

    def precondition_and_effects(self, t, a, action):
        needs = [~fact for fact in self.violations(t, action.pre)]
        gives = [self.fact[t + 1][v][x] for v, x in action.effects.items()]
        self.model.add_bool_and(needs + gives).only_enforce_if(self.takes(t, a))

    def frame(self, t, a, changed):
        """A variable that the action does not set keeps its value."""
        for v, (before, after) in enumerate(zip(self.fact[t], self.fact[t + 1], strict=True)):
            if v not in changed:
                for old, new in zip(before, after, strict=True):
                    self.model.add_bool_or([~self.takes(t, a), ~old, new])

    def prune(self):
        """Optional: idle only at the end. Any plan can be padded that way."""
        for t in range(self.horizon - 1):
            self.model.add_implication(self.takes(t, self.idle), self.takes(t + 1, self.idle))
