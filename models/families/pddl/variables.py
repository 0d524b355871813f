"""Choose the Task's variables: disjoint mutex groups. Tell which of them are relevant."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from saitan.models.families.pddl.grounding import Ground, GroundAction
from saitan.models.families.pddl.mutexes import Group
from saitan.models.families.pddl.normal_form import Case


def choose_variables(ground: Ground, groups: Iterable[Group], goal: Case) -> list[list[int]]:
    """The facts of each variable, in the order of their words."""
    # A fact that the goal negates gets its own variable, so the goal needs no sets of values.
    negated = {-literal for literal in goal if literal < 0}
    chosen = list(_largest_first([group - negated for group in groups]))
    covered = set().union(*chosen)
    chosen += [frozenset([fact]) for fact in ground.facts if fact not in covered]
    variables = [sorted(group, key=ground.facts.__getitem__) for group in chosen]
    return sorted(variables, key=lambda facts: ground.facts[facts[0]])


def _largest_first(groups: Sequence[Group]) -> Iterator[Group]:
    """A greedy cover: always take the group with the most facts that are not yet covered."""
    heap = [(-len(group), place, group) for place, group in enumerate(groups)]
    heapq.heapify(heap)
    covered: set[int] = set()
    while heap:
        _, place, group = heapq.heappop(heap)
        left = group - covered
        if len(left) < 2:
            continue
        if len(left) < len(group):
            heapq.heappush(heap, (-len(left), place, left))
        else:
            covered |= group
            yield group


def relevant(
    variables: Sequence[list[int]], actions: Sequence[GroundAction], goal: Case
) -> list[list[int]]:
    """The relevant variables: the goal's, and those read by an action that sets a relevant one.

    The others decide nothing about the relevant ones. So an action that sets only others can be
    left out of any plan, and the rest is still a plan, and costs no more.
    """
    variable_of = {fact: v for v, facts in enumerate(variables) for fact in facts}
    read_by_setters: defaultdict[int, set[int]] = defaultdict(set)
    for action in actions:
        for when, literal in action.effects:
            read_by_setters[variable_of[abs(literal)]].update(action.pre, when)
    found = set()
    pending = list(goal)
    while pending:
        v = variable_of[abs(pending.pop())]
        if v not in found:
            found.add(v)
            pending += read_by_setters[v]
    return [variables[v] for v in sorted(found)]
