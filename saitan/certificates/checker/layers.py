"""Check that the breadth-first layers from the start and from the goal are complete.

If no position within a moves of the start is solved, or is among the states within b moves of the
goal, then no plan has a + b moves or fewer. Where a side runs out of states, there is no plan.

A state's *label* is the number of its layer. A label that is too low, or an extra state, can do
no harm. So it is enough to check that no state is missing, and that no label is too high.
"""

import math
import struct
from collections.abc import Iterator
from itertools import product
from typing import Any

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.justification import Justified
from saitan.certificates.checker.predecessors import Predecessors
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.task import Action, State, Task, bounded

MAX_GOAL_STATES = 2**16  # of one alternative
VALUES_IN_A_BYTE = 256

Labels = dict[bytes, int]  # by the state's row in the file


def lower_bound(claim: Claim) -> float:
    """The lower bound that the forward and backward layers prove together."""
    justified = claim.checked_reduction()
    row = _row_format(justified.task)
    forward_sizes = claim.evidence["forward"]
    backward_sizes = claim.evidence["backward"]
    # Only the start may be a forbidden state, and the backward side never lists one.
    takes_a_move = len(forward_sizes) > 1
    require(takes_a_move or not backward_sizes, "the forward side must take the first move")
    forward = _read_labels(claim, "forward.bin", forward_sizes, row)
    backward = _read_labels(claim, "backward.bin", backward_sizes, row)

    from_start = max(len(forward_sizes) - 1, 0)
    last_layer = _ForwardSide(claim, justified, row, forward, backward).search(from_start)
    if not last_layer:
        return math.inf
    if not backward_sizes:
        return from_start + 1

    from_goal = len(backward_sizes) - 1
    _check_backward_side(claim, justified.task, row, backward, from_goal)
    if backward_sizes[-1] == 0:
        return math.inf  # Every state that leads to the goal is listed, and the start met none.
    return from_start + from_goal + 1


def _row_format(task: Task) -> struct.Struct:
    """A byte for each variable, or four big-endian bytes if any variable needs more than one."""
    is_wide = any(len(variable.values) > VALUES_IN_A_BYTE for variable in task.variables)
    code = "I" if is_wide else "B"
    return struct.Struct(f">{len(task.variables)}{code}")


def _read_labels(claim: Claim, member: str, sizes: list[int], row: struct.Struct) -> Labels:
    """The label of each state in a member, which lists them layer by layer."""
    file = claim.archive.open(member)
    labels: Labels = {}
    for depth, size in enumerate(sizes):
        require(type(size) is int and size >= 0, "a layer's size must be a count")
        for _ in range(size):
            key = file.read(row.size)
            require(len(key) == row.size and key not in labels, f"{member} is cut short or repeats")
            labels[key] = depth
            claim.tick(f"reading {member}", len(labels))
    require(not file.read(1), f"{member} is longer than its layers")
    return labels


class _ForwardSide:
    """A breadth-first search on the plain rules, so that a move which the Task lacks is caught."""

    def __init__(
        self,
        claim: Claim,
        justified: Justified,
        row: struct.Struct,
        forward: Labels,
        backward: Labels,
    ) -> None:
        self.claim = claim
        self.puzzle = claim.puzzle
        self.justified = justified
        self.row = row
        self.unvisited = forward  # a state is taken out when the search meets it
        self.backward = backward
        self.seen: set[Any] = set()
        # How a state of the full Task becomes one of the reduced Task.
        self.frozen = [
            (v, x) for v, x in enumerate(self.puzzle.task.start) if v not in justified.kept
        ]
        self.numbering = []
        for v, values in justified.kept.items():
            self.numbering.append((v, {x: number for number, x in enumerate(values)}))

    def search(self, moves: int) -> list[Any]:
        """Check each position within `moves` of the start, unless dead. Returns the last layer."""
        layer = []
        if self._admit(self.puzzle.plain.start, "no move", 0):
            layer.append(self.puzzle.plain.start)
        for depth in range(1, moves + 1):
            next_layer = []
            for position in layer:
                for move, after in self.claim.moves(position):
                    if self._admit(after, move, depth):
                        next_layer.append(after)
            layer = next_layer
        return layer

    def _admit(self, position: Any, move: str, depth: int) -> bool:
        """Whether a position is new and not dead. If so, its label must be at most `depth`."""
        # Where the Task leaves out irrelevant facts, one position stands for all with its state.
        identity = (
            self.puzzle.encoding.encode(position)
            if self.puzzle.encoding.is_projection
            else position
        )
        if identity in self.seen:
            return False
        state = self.puzzle.encoding.encode(position)
        if self.justified.is_dead(state):
            return False  # no plan passes through it
        key = self._key(state, move)
        # Removing the label also checks that no two positions map to one state.
        label = self.unvisited.pop(key, None)
        if label is None or label > depth:
            fault = "is left out" if label is None else f"is labelled {label}"
            raise Rejected(f"the position after {move}, {depth} moves from the start, {fault}")
        require(not self.puzzle.plain.solved(position), "the layers from the start reach the goal")
        require(key not in self.backward, "the two sides meet, so a shorter plan may exist")
        self.seen.add(identity)
        self.claim.tick("positions from the start", len(self.seen))
        return True

    def _key(self, state: State, move: str) -> bytes:
        """The row for a state of the full Task. It must use only what the reduction kept."""
        moves_the_frozen = any(state[v] != x for v, x in self.frozen)
        has_dropped_value = any(state[v] not in numbers for v, numbers in self.numbering)
        if moves_the_frozen or has_dropped_value:
            raise Rejected(
                f"the plain rules' {move} leads to a position that the Task cannot reach"
            )
        return self.row.pack(*[numbers[state[v]] for v, numbers in self.numbering])


def _check_backward_side(
    claim: Claim, task: Task, row: struct.Struct, labels: Labels, moves: int
) -> None:
    """Every state within `moves` of the goal must be listed, by induction on its distance.

    Forbidden states are skipped: only a plan's start can be one, and the forward side has it.
    """

    def require_listed(state: State, depth: int) -> None:
        if labels.get(row.pack(*state), math.inf) > depth:
            raise Rejected(f"a state {depth} moves from the goal is left out or labelled higher")

    # The base: each goal state is labelled 0.
    for count, state in enumerate(_goal_states(task)):
        claim.tick("goal states", count)
        if not task.is_forbidden(state):
            require_listed(state, 0)

    # The step: each state one move before a listed state is labelled at most one higher.
    plain = [action for action in task.actions if not action.conditional]
    inverses = bounded(_inverse_actions(task, plain))
    backwards = Task(task.variables, inverses, task.start, {}, task.forbidden)
    conditional = [Predecessors(task, a, claim.tick) for a in task.actions if a.conditional]
    for count, (key, depth) in enumerate(labels.items()):
        claim.tick("states from the goal", count)
        if depth < moves:
            state = row.unpack(key)
            for _, before in backwards.runs(state, until=task.at_rest):
                require_listed(before, depth + 1)
            for predecessors in conditional:
                for before in predecessors.of(state):
                    require_listed(before, depth + 1)


def _goal_states(task: Task) -> Iterator[State]:
    for goal in task.goals:
        values = [goal.get(v, task.domain(v)) for v in range(len(task.variables))]
        is_small = math.prod(map(len, values)) <= MAX_GOAL_STATES
        require(is_small, "the goal has too many states for a backward side")
        yield from product(*values)


def _inverse_actions(task: Task, actions: list[Action]) -> Iterator[Action]:
    """Each action in reverse, once for each choice of the values that it may have overwritten."""
    for action in actions:
        afterwards = dict(action.pre)
        for v, x in action.effects.items():
            afterwards[v] = frozenset([x])
        overwritten = [task.before(action, v) for v in action.effects]
        for old_values in product(*overwritten):
            restoring = dict(zip(action.effects, old_values, strict=True))
            yield Action(action.name, afterwards, restoring)
