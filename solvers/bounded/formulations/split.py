"""Operator splitting: an action is three parts that many actions share, each with a Boolean.

On a board the parts are "lift this piece", "put it there" and "these squares between are empty". In
general they are the change to the action's first variable, its other changes, and its prevail
conditions, on the variables that it only reads.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable

from saitan.models.task import Action
from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.conditional import Cause
from saitan.solvers.bounded.formulations.formulation import Literal, Value
from saitan.solvers.bounded.formulations.states import BooleanStates
from saitan.solvers.bounded.lookups import may_set

Parts = tuple[int, ...]  # the numbers of an action's three parts, or of its first one or two
Step = list[list[Literal]]  # for each of the three kinds, a literal for each part


class Split(BooleanStates):
    """`steps[t][kind][part]` is true when the action of step t has that part."""

    handles_conditional_effects = True
    handles_alternative_goals = True

    def encode(self) -> None:
        self.states()
        self.factor()
        self.labels = self.label_parts()
        self.may_follow = self.what_may_follow()
        self.steps = [self.one_part_of_each_kind(t) for t in range(self.horizon)]
        self.action_literals: dict[tuple[int, int], Literal] = {}
        for t, step in enumerate(self.steps):
            causes: list[Cause] = []
            for parts, literals in zip(self.parts, step, strict=True):
                causes += zip(parts, literals, strict=True)
            self.parts_make_an_action(step)
            self.preconditions_and_effects(t, causes)
            self.frame(t, causes)
            self.no_move_into_a_forbidden_state(t)
        self.idle_only_at_the_end()

    def factor(self) -> None:
        """List the different `parts` of each kind, and the `parts_of` each action."""
        firsts = _PartNumbering()
        seconds = _PartNumbering()
        thirds = _PartNumbering()
        copies: Counter[Hashable] = Counter()
        self.parts_of: list[Parts] = []
        for a, action in enumerate([*self.task.actions, Action("idle", {}, {})]):
            first, second, third = _three_parts(action)
            whole = _content(first), _content(second), _content(third)
            copies[whole] += 1
            numbers = (
                firsts.number(first, tag=a == self.idle),  # only idling has its first part
                seconds.number(second),
                thirds.number(third, tag=copies[whole]),  # tells identical actions apart
            )
            self.parts_of.append(numbers)
        self.parts = [firsts.parts, seconds.parts, thirds.parts]

    def label_parts(self) -> list[list[str]]:
        labels = []
        for kind, parts in zip(("first", "second", "third"), self.parts, strict=True):
            labels.append([f"{kind}: {names.part(self.task, part)}" for part in parts])
        labels[0][self.parts_of[self.idle][0]] = names.IDLE
        return labels

    def what_may_follow(self) -> dict[Parts, set[int]]:
        """For the first one or two parts of an action, the parts that can come next."""
        may_follow: defaultdict[Parts, set[int]] = defaultdict(set)
        for first, second, third in self.parts_of:
            may_follow[(first,)].add(second)
            may_follow[(first, second)].add(third)
        return may_follow

    def one_part_of_each_kind(self, t: int) -> Step:
        step = []
        for labels in self.labels:
            literals: list[Literal] = [self.model.new_bool_var(f"{label}@{t}") for label in labels]
            self.model.add_exactly_one(literals)
            step.append(literals)
        return step

    def parts_make_an_action(self, step: Step) -> None:
        """The three parts chosen at a step must be those of one action."""
        for prefix, followers in self.may_follow.items():
            not_prefix = [~step[kind][part] for kind, part in enumerate(prefix)]
            next_kind = len(prefix)
            followed = [step[next_kind][part] for part in sorted(followers)]
            self.model.add_bool_or(not_prefix + followed)

    def takes(self, t: int, a: int) -> Literal:
        parts = [self.steps[t][kind][part] for kind, part in enumerate(self.parts_of[a])]
        if a == self.idle:
            return parts[0]
        if (t, a) not in self.action_literals:  # made on demand, for a pruning rule or a budget
            whole = self.model.new_bool_var(f"{names.action(self.task, a)}@{t}")
            self.model.add_bool_and(parts).only_enforce_if(whole)
            self.model.add_bool_or([whole, *(~part for part in parts)])
            self.action_literals[t, a] = whole
        return self.action_literals[t, a]

    def action(self, t: int, value: Value) -> int:
        chosen = []
        for literals in self.steps[t]:
            chosen.append(next(part for part, literal in enumerate(literals) if value(literal)))
        return self.parts_of.index(tuple(chosen))


class _PartNumbering:
    """The different parts of one kind, numbered as they are met."""

    def __init__(self) -> None:
        self.parts: list[Action] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, part: Action, tag: Hashable = None) -> int:
        """Equal parts share a number, unless their tags differ."""
        key = _content(part), tag
        if key not in self.numbers:
            self.numbers[key] = len(self.parts)
            self.parts.append(part)
        return self.numbers[key]


def _three_parts(action: Action) -> tuple[Action, Action, Action]:
    changed = may_set(action)
    only_read = [v for v in action.pre if v not in changed]
    return _part(action, changed[:1]), _part(action, changed[1:]), _part(action, only_read)


def _part(action: Action, variables: list[int]) -> Action:
    """The action's precondition and effects, restricted to these variables."""
    pre = {v: action.pre[v] for v in variables if v in action.pre}
    effects = {v: action.effects[v] for v in variables if v in action.effects}
    conditional = tuple(effect for effect in action.conditional if effect.variable in variables)
    return Action("", pre, effects, conditional=conditional)


def _content(part: Action) -> Hashable:
    conditional = tuple((tuple(when.items()), v, x) for when, v, x in part.conditional)
    return tuple(part.pre.items()), tuple(part.effects.items()), conditional
