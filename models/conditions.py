"""Operations on conditions, and an index that finds those which may hold in a state."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

Condition = Mapping[int, frozenset[int]]
Allowed = Mapping[int, Set[Hashable]]  # the same, for values that need not be numbers
FEW = 8  # up to this many conditions, testing each is quicker than another level of the tree


def implies(condition: Condition, other: Condition) -> bool:
    """Whether every state that satisfies `condition` satisfies `other`, variable by variable."""
    return all(v in condition and condition[v] <= allowed for v, allowed in other.items())


def may_hold_together(first: Condition, second: Condition) -> bool:
    """Whether some state satisfies both conditions, given that each is satisfiable."""
    return not any(v in second and allowed.isdisjoint(second[v]) for v, allowed in first.items())


def outside(
    case: Condition, hole: Condition, domain: Callable[[int], Iterable[int]]
) -> Iterator[Condition]:
    """Disjoint conditions that together hold exactly where `case` holds and `hole` does not."""
    if not may_hold_together(hole, case):
        yield case
        return
    inside = dict(case)
    for v, allowed in hole.items():
        values = inside[v] if v in inside else frozenset(domain(v))
        if values - allowed:
            yield inside | {v: values - allowed}
        inside[v] = values & allowed


class _Node(NamedTuple):
    members: list[int]
    """The conditions that are filed here."""
    children: dict[int, dict[Hashable, int]]
    """For a variable and a value, the child node, whose conditions all need that fact."""


class ConditionIndex:
    """A decision tree over facts, like a planner's successor generator."""

    def __init__(self, conditions: Sequence[Allowed]) -> None:
        # Nodes refer to each other by number, so that a deep tree can be pickled.
        self._nodes = [_Node([], {})]
        crowded = self._file_by_narrowest(conditions)
        needs = {i: _required_facts(conditions[i]) for _, members in crowded for i in members}
        pending = [(node, members, 0) for node, members in crowded]
        while pending:
            node, members, depth = pending.pop()
            groups = defaultdict(list)
            for i in members:
                if len(members) > FEW and depth < len(needs[i]):
                    groups[needs[i][depth]].append(i)
                else:
                    node.members.append(i)
            for (v, value), group in groups.items():
                pending.append((self._child(node, v, value), group, depth + 1))

    def candidates(self, state: Sequence[Hashable]) -> list[int]:
        """The numbers, in order, of all conditions that hold in `state`, and of some others."""
        found: list[int] = []
        pending = [0]
        while pending:
            members, children = self._nodes[pending.pop()]
            found += members
            for v, by_value in children.items():
                child = by_value.get(state[v])
                if child is not None:
                    pending.append(child)
        return sorted(found)

    def _file_by_narrowest(self, conditions: Sequence[Allowed]) -> list[tuple[_Node, list[int]]]:
        """File each condition under each value of its smallest set. Return the nodes to split."""
        root = self._nodes[0]
        groups = defaultdict(list)
        for i, condition in enumerate(conditions):
            if not condition:
                root.members.append(i)
                continue
            _, narrowest = min((len(values), v) for v, values in condition.items())
            for value in condition[narrowest]:
                groups[narrowest, value].append(i)
        crowded = []
        for (v, value), group in groups.items():
            node = self._child(root, v, value)
            if len(group) > FEW:
                crowded.append((node, group))
            else:
                node.members.extend(group)
        return crowded

    def _child(self, parent: _Node, v: int, value: Hashable) -> _Node:
        parent.children.setdefault(v, {})[value] = len(self._nodes)
        self._nodes.append(_Node([], {}))
        return self._nodes[-1]


def _required_facts(condition: Allowed) -> list[tuple[int, Hashable]]:
    """The variables to which a condition allows just one value, with those values."""
    variables = sorted(v for v, values in condition.items() if len(values) == 1)
    return [(v, next(iter(condition[v]))) for v in variables]
