"""An action's transition relation, as diagrams over the states before and after it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from saitan.models.task import Action, ConditionalEffect
from saitan.solvers.symbolic.space import AFTER, Diagram, Space

MAX_FACTOR_NODES = 2000


def factors(space: Space, action: Action) -> list[Diagram]:
    """Diagrams whose conjunction is the action's relation. Most actions need only one.

    A diagram for a copy must distinguish the source's values at every level down to the target. So
    if an action copies many values across many levels, the conjunction is exponentially large.
    """
    found = [_unconditional(space, action)]
    for outcome in _outcomes(space, action):
        both = found[-1] & outcome
        if both.node_count() <= MAX_FACTOR_NODES:
            found[-1] = both
        else:
            found.append(outcome)
        space.collect_garbage()
    return found


def changed_by(action: Action) -> frozenset[int]:
    """The variables that the action may set."""
    return frozenset([*action.effects, *(effect.variable for effect in action.conditional)])


def _unconditional(space: Space, action: Action) -> Diagram:
    pairs = space.everything
    for v in space.bottom_up({*action.pre, *changed_by(action)}):
        if v in action.effects:
            pairs &= space.fact(v, action.effects[v], AFTER)
        # Even with no precondition, so that a preimage holds no unused bit pattern.
        pairs &= space.among(v, space.task.before(action, v))
    space.collect_garbage()
    return pairs


def _outcomes(space: Space, action: Action) -> Iterator[Diagram]:
    """For each variable that is set conditionally, how its next value follows from the state."""
    effects_on = defaultdict(list)
    for effect in action.conditional:
        effects_on[effect.variable].append(effect)
    for v in space.bottom_up(effects_on):
        yield _outcome(space, action, v, effects_on[v])


def _outcome(space: Space, action: Action, v: int, effects: Sequence[ConditionalEffect]) -> Diagram:
    is_set = space.nothing
    none_applies = space.everything
    for when, _, x in effects:
        applies = space.where(when)
        is_set |= applies & space.fact(v, x, AFTER)
        none_applies &= ~applies
    # Once impossible source values are excluded, a copy does not depend on its target's old value.
    read = {u for effect in effects for u in effect.when}
    possible = space.where({u: space.task.before(action, u) for u in read})
    return possible & (is_set | (none_applies & space.unchanged([v])))
