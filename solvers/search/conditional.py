"""Conditional effects on packed states, for many moves at once.

Each class here takes a batch of states and an action for each, and returns a mask of the bits that
change. The masks can be applied in any order: each depends only on the state before the move, and
no two of them change the same variable in one move.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from saitan.models.task import Action, Condition, ConditionalEffect, Task
from saitan.solvers.search.copies import Copy, changes_of
from saitan.solvers.search.packed import (
    TABLE_WORDS,
    Batch,
    Indices,
    Matcher,
    Packing,
    grouped,
    spans,
)

MAX_COPY_WORDS = 2**22  # in all the tables; beyond this, copies are tested like other effects
EFFECTS_AT_ONCE = 2**16


class CopyTables:
    """One look-up for each group of variables gives all that an action copies from them."""

    def __init__(
        self, packing: Packing, copies: Mapping[int, Mapping[int, Copy]], actions: int
    ) -> None:
        """`copies[a][v]` is action a's copy into variable v. `actions` counts all actions."""
        self.words = packing.words
        self.slots = len(copies) + 1
        self.slot_of = np.zeros(actions, np.intp)
        """Each action's place in a table's row. Those that copy nothing share the first."""
        self.slot_of[list(copies)] = range(1, self.slots)
        flips = {}
        for v in _variables_of(copies):
            flips[v] = np.zeros((2 ** packing.fields[v].bits, self.slots, self.words), np.uint64)
        for slot, its_copies in enumerate(copies.values(), 1):
            for v, (source, table) in its_copies.items():
                word, shift, bits = packing.fields[v]
                # XOR with the target's old value clears it, and XOR with the new value sets it.
                flips[v][:, slot, word] ^= np.arange(2**bits, dtype=np.uint64) << np.uint64(shift)
                new_values = np.array(list(table.values()), np.uint64)
                flips[source][list(table), slot, word] ^= new_values << np.uint64(shift)
        singles = [(packing.fields[v], rows.reshape(len(rows), -1)) for v, rows in flips.items()]
        self.groups = grouped(singles, np.bitwise_xor, TABLE_WORDS)

    def flips(self, before: Batch, actions: Indices) -> Batch:
        slots = self.slot_of.take(actions)
        flips = np.zeros((len(actions), self.words), np.uint64)
        for field, table in self.groups:
            places = field.read(before).view(np.int64) * self.slots + slots
            flips ^= table.reshape(-1, self.words).take(places, axis=0)
        return flips.T


class TestedEffects:
    """Any conditional effects. Each move tests those of its own action, one by one."""

    def __init__(self, packing: Packing, effects: Sequence[Sequence[ConditionalEffect]]) -> None:
        """`effects` has a list for each action."""
        self.counts = np.array([len(its_effects) for its_effects in effects])
        self.firsts = np.cumsum(self.counts) - self.counts
        in_a_row = [effect for its_effects in effects for effect in its_effects]
        conditions: list[Condition] = []
        numbers: dict[object, int] = {}
        asked = []
        for effect in in_a_row:
            key = frozenset(effect.when.items())
            if key not in numbers:
                numbers[key] = len(conditions)
                conditions.append(effect.when)
            asked.append(numbers[key])
        self.matcher = Matcher(packing, conditions)
        self.conditions = np.array(asked)
        fields = [packing.fields[effect.variable] for effect in in_a_row]
        self.words = np.array([field.word for field in fields])
        self.masks = np.array([(2**field.bits - 1) << field.shift for field in fields], np.uint64)
        self.values = np.array([effect.value for effect in in_a_row], np.uint64)
        self.values <<= np.array([field.shift for field in fields], np.uint64)
        self.moves_at_once = max(1, EFFECTS_AT_ONCE // max(self.counts.max(), self.matcher.width))

    def flips(self, before: Batch, actions: Indices) -> Batch:
        flips = np.zeros_like(before)
        having_any = np.flatnonzero(self.counts.take(actions))
        for begin in range(0, len(having_any), self.moves_at_once):
            piece = having_any[begin : begin + self.moves_at_once]
            places, effects = self._applying(before.take(piece, axis=1), actions.take(piece))
            moves = piece.take(places)
            words = self.words.take(effects)
            wrong = (before[words, moves] ^ self.values.take(effects)) & self.masks.take(effects)
            np.bitwise_or.at(flips, (words, moves), wrong)  # two effects may give the same value
        return flips

    def _applying(self, before: Batch, actions: Indices) -> tuple[Indices, Indices]:
        """Every move and effect of its action whose condition holds, as two arrays of indices."""
        counts = self.counts.take(actions)
        moves = np.repeat(np.arange(len(actions)), counts)
        effects = spans(self.firsts.take(actions), counts)
        applies = self.matcher.holds(before, moves, self.conditions.take(effects))
        return moves[applies], effects[applies]


def flippers(
    task: Task, packing: Packing, actions: Sequence[Action]
) -> list[CopyTables | TestedEffects]:
    """The objects that apply these actions' conditional effects; none if there are none."""
    copies = {}
    tested: list[Sequence[ConditionalEffect]] = [()] * len(actions)
    for a, action in enumerate(actions):
        if action.conditional:
            changes = changes_of(task, action)
            tested[a] = [effect for effects in changes.others.values() for effect in effects]
            if changes.copies:
                copies[a] = changes.copies
    rows = sum(2 ** packing.fields[v].bits for v in _variables_of(copies))
    if rows * len(copies) * packing.words > MAX_COPY_WORDS:
        return [TestedEffects(packing, [action.conditional for action in actions])]
    found: list[CopyTables | TestedEffects] = []
    if copies:
        found.append(CopyTables(packing, copies, len(actions)))
    if any(tested):
        found.append(TestedEffects(packing, tested))
    return found


def _variables_of(copies: Mapping[int, Mapping[int, Copy]]) -> list[int]:
    """The targets and the sources, in order."""
    variables = set()
    for its_copies in copies.values():
        for v, copy in its_copies.items():
            variables.update([v, copy.source])
    return sorted(variables)
