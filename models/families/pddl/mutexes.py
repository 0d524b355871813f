"""Find mutex groups: sets of facts of which at most one is ever true.

Candidates are generated as in Helmert's invariant synthesis (Artificial Intelligence 173, 2009).
Each group is then proved by `is_mutex`, on the ground actions.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from saitan.models.families.pddl.grounding import Ground, GroundAction
from saitan.models.families.pddl.normal_form import Case, Effect, are_compatible
from saitan.models.families.pddl.problem import Fact

MAX_STEPS = 3_000_000  # then the search ends with the groups that it has

Group = frozenset[int]
Key = tuple[str, ...]


class Part(NamedTuple):
    """The facts of one predicate, sorted into groups by the objects at these places."""

    predicate: str
    places: tuple[int, ...]


Candidate = frozenset[Part]  # a group takes the facts with one key from every part


def mutex_groups(ground: Ground) -> list[Group]:
    return _Search(ground).run()


class Mutexes:
    """Proved groups, looked up by their facts."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self._groups_of: defaultdict[int, list[int]] = defaultdict(list)
        for number, group in enumerate(groups):
            for fact in group:
                self._groups_of[fact].append(number)

    def broken_by(self, case: Case) -> tuple[int, ...]:
        """Two of its facts that are never true together, or else nothing."""
        first_in: dict[int, int] = {}
        for literal in sorted(case):
            for group in self._groups_of.get(literal, ()):
                if first_in.setdefault(group, literal) != literal:
                    return first_in[group], literal
        return ()


class MutexProver:
    def __init__(self, ground: Ground) -> None:
        self.start = ground.start
        self.steps = 0
        self.additions: defaultdict[int, list[tuple[GroundAction, Effect]]] = defaultdict(list)
        for action in ground.actions:
            for effect in action.effects:
                if effect.literal > 0:
                    self.additions[effect.literal].append((action, effect))

    def is_mutex(self, group: Group) -> bool:
        """By induction on a plan: at most one is true at the start, and no addition makes two."""
        return len(group & self.start) <= 1 and all(
            self._preserves_mutex(group, action, addition)
            for fact in sorted(group)
            for action, addition in self.additions[fact]
        )

    def _preserves_mutex(self, group: Group, action: GroundAction, addition: Effect) -> bool:
        """If the addition happens where at most one fact was true, no other is true afterwards."""
        self.steps += len(action.effects)
        known = action.pre | addition.when
        held = known & group
        if len(held) > 1:
            return True  # it never happens
        surely_deleted = set()
        for when, literal in action.effects:
            if literal in group and literal != addition.literal:
                if are_compatible(when, known) and len(held | (when & group)) <= 1:
                    return False  # a second addition may happen with it
            elif -literal in group and when - known <= {-literal}:
                surely_deleted.add(-literal)
        may_be_true = held or (fact for fact in group if -fact not in known)
        return all(fact == addition.literal or fact in surely_deleted for fact in may_be_true)


class _Search:
    """Breadth first, from single predicates. An unbalanced candidate gains another predicate."""

    def __init__(self, ground: Ground) -> None:
        self.facts = ground.facts
        self.prover = MutexProver(ground)
        self.by_predicate = defaultdict(list)
        for number, fact in ground.facts.items():
            self.by_predicate[fact[0]].append(number)

    def run(self) -> list[Group]:
        queue = deque(self._single_predicates())
        seen = set(queue)
        verdicts: dict[Group, bool] = {}
        while queue and self.prover.steps < MAX_STEPS:
            candidate = queue.popleft()
            for key, group in self._groups(candidate):
                if len(group & self.prover.start) > 1:
                    continue
                if len(group) > 1 and group not in verdicts:
                    verdicts[group] = self.prover.is_mutex(group)
                for part in self._balancing_parts(candidate, key, group):
                    larger = candidate | {part}
                    if larger not in seen:
                        seen.add(larger)
                        queue.append(larger)
        return [group for group, is_mutex in verdicts.items() if is_mutex]

    def _single_predicates(self) -> Iterator[Candidate]:
        """Each predicate with all its arguments as the key, and with all but one."""
        for predicate, numbers in self.by_predicate.items():
            places = tuple(range(1, len(self.facts[numbers[0]])))
            yield frozenset([Part(predicate, places)])
            for counted in places:
                yield frozenset([Part(predicate, tuple(p for p in places if p != counted))])

    def _groups(self, candidate: Candidate) -> Iterator[tuple[Key, Group]]:
        groups = defaultdict(list)
        for predicate, places in sorted(candidate):
            self.prover.steps += len(self.by_predicate[predicate])
            for number in self.by_predicate[predicate]:
                fact = self.facts[number]
                groups[tuple(fact[place] for place in places)].append(number)
        return ((key, frozenset(numbers)) for key, numbers in groups.items())

    def _balancing_parts(self, candidate: Candidate, key: Key, group: Group) -> Iterator[Part]:
        """Parts that could balance the first unbalanced addition: what it needs and deletes."""
        used = {part.predicate for part in candidate}
        for fact in sorted(group):
            for action, addition in self.prover.additions[fact]:
                self.prover.steps += 1
                if group.isdisjoint(action.pre) and group.isdisjoint(addition.when):
                    known = action.pre | addition.when
                    for when, literal in action.effects:
                        is_traded = literal < 0 and -literal in known and when <= known
                        if is_traded and self.facts[-literal][0] not in used:
                            yield from self._parts_with_key(self.facts[-literal], key)
                    return

    def _parts_with_key(self, fact: Fact, key: Key) -> Iterator[Part]:
        """Each way in which the fact has the key's objects, and at most one argument more."""
        if not 0 <= len(fact) - 1 - len(key) <= 1:
            return
        for places in permutations(range(1, len(fact)), len(key)):
            self.prover.steps += 1
            if self.prover.steps > MAX_STEPS:
                return
            if all(fact[place] == word for place, word in zip(places, key, strict=True)):
                yield Part(fact[0], places)
