"""Formulations that the saved runs beside this file were made with. Their keys hold its bytes."""

import saitan


class Small(saitan.Formulation):
    def encode(self):
        model, task = self.model, self.task
        states = [
            [model.new_int_var(0, len(variable.values) - 1, "") for variable in task.variables]
            for _ in range(self.horizon + 1)
        ]
        self.steps = [
            [model.new_bool_var("") for _ in range(self.idle + 1)] for _ in range(self.horizon)
        ]
        for v, x in enumerate(task.start):
            model.add(states[0][v] == x)
        for v, allowed in task.goal.items():
            model.add_allowed_assignments([states[-1][v]], [[x] for x in allowed])
        for t, step in enumerate(self.steps):
            model.add_exactly_one(step)
            actions = [(action.pre, action.effects) for action in task.actions]
            for taken, (pre, effects) in zip(step, [*actions, ({}, {})], strict=True):
                for v, (before, after) in enumerate(zip(states[t], states[t + 1], strict=True)):
                    model.add(after == effects.get(v, before)).only_enforce_if(taken)
                    for x in set(task.domain(v)) - set(pre.get(v, task.domain(v))):
                        model.add(before != x).only_enforce_if(taken)

    def takes(self, t, a):
        return self.steps[t][a]


class AtMostTwice(Small):
    """Unsound: it gives 17 for hanoi:4."""

    def prune(self):
        for a in range(self.idle):
            self.model.add(sum(step[a] for step in self.steps) <= 2)
