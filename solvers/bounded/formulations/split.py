"""An action as three parts that many actions share, with a Boolean for each part.

The first part is the change to the action's first variable, the second is its other changes, and
the third is what it only reads. On a board they are: lift this piece, put it there, along this way.
"""

from collections import Counter, defaultdict

from saitan.models.task import Action
from saitan.solvers.bounded.formulations.formulation import Literal, Value
from saitan.solvers.bounded.formulations.states import BooleanStates

Parts = tuple[int, ...]


class Split(BooleanStates):
    def encode(self) -> None:
        self.states()
        self.factor()
        self.steps = [self.one_part_of_each_kind() for _ in range(self.horizon)]
        self.made: dict[tuple[int, int], Literal] = {}
        for t, step in enumerate(self.steps):
            causes = [
                cause
                for parts, chosen in zip(self.parts, step, strict=True)
                for cause in zip(parts, chosen, strict=True)
            ]
            self.parts_make_an_action(step)
            self.preconditions_and_effects(t, causes)
            self.frame(t, causes)
            self.no_move_into_a_forbidden_state(t)
        self.idle_only_at_the_end()

    def factor(self) -> None:
        self.parts: list[list[Action]] = [[], [], []]
        self.parts_of: list[Parts] = []
        numbers: list[dict[object, int]] = [{}, {}, {}]
        copies: Counter[object] = Counter()  # equal actions differ in their third part
        for a, (_, pre, effects) in enumerate([*self.task.actions, Action("idle", {}, {})]):
            groups = list(effects)[:1], list(effects)[1:], [v for v in pre if v not in effects]
            keys: list[object] = [tuple((v, pre.get(v), effects.get(v)) for v in g) for g in groups]
            copies[tuple(keys)] += 1
            keys[0], keys[2] = (keys[0], a == self.idle), (keys[2], copies[tuple(keys)])
            for key, group, known, parts in zip(keys, groups, numbers, self.parts, strict=True):
                if known.setdefault(key, len(parts)) == len(parts):
                    reads = {v: pre[v] for v in group if v in pre}
                    parts.append(Action("", reads, {v: effects[v] for v in group if v in effects}))
            self.parts_of.append(
                tuple(known[key] for key, known in zip(keys, numbers, strict=True))
            )
        self.may_follow: defaultdict[Parts, set[int]] = defaultdict(set)
        for first, second, third in self.parts_of:
            self.may_follow[first,].add(second)
            self.may_follow[first, second].add(third)

    def one_part_of_each_kind(self) -> list[list[Literal]]:
        step: list[list[Literal]] = [[self.model.new_bool_var("") for _ in p] for p in self.parts]
        for chosen in step:
            self.model.add_exactly_one(chosen)
        return step

    def parts_make_an_action(self, step: list[list[Literal]]) -> None:
        for begun, rest in self.may_follow.items():
            unless = [~step[kind][part] for kind, part in enumerate(begun)]
            self.model.add_bool_or(unless + [step[len(begun)][part] for part in sorted(rest)])

    def takes(self, t: int, a: int) -> Literal:
        parts = [self.steps[t][kind][part] for kind, part in enumerate(self.parts_of[a])]
        if a == self.idle:
            return parts[0]
        if (t, a) not in self.made:  # only pruning rules and cubes ask for a whole action
            whole = self.made[t, a] = self.model.new_bool_var("")
            self.model.add_bool_and(parts).only_enforce_if(whole)
            self.model.add_bool_or([whole, *(~part for part in parts)])
        return self.made[t, a]

    def action(self, t: int, value: Value) -> int:
        chosen = tuple([value(part) for part in parts].index(1) for parts in self.steps[t])
        return self.parts_of.index(chosen)
