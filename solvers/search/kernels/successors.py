"""Apply actions to packed states."""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.conditions import (
    BLOCK,
    Conditions,
    any_holds,
    filed_under,
    holding,
)
from saitan.solvers.search.kernels.intrinsics import lowest_bit
from saitan.solvers.search.kernels.lookups import Lookups, conjunction, total
from saitan.solvers.search.kernels.states import are_equal, copy, hash_of


class Conditional(NamedTuple):
    """The conditional effects. Its arrays are empty if there are none."""

    copies: Lookups
    """For each action and each word, a column that sums to the bits copied into that word."""
    firsts: Ints
    """Action a has the blocks of other effects from `firsts[a]` up to `firsts[a + 1]`."""
    tests: Lookups
    """For each block, a column that says which of its effects fire."""
    effects: Rows
    """For each bit of each block: a word, the bits to keep of it, and the bits to put in."""


class Actions(NamedTuple):
    preconditions: Conditions
    keep: Rows
    put: Rows
    """Action a turns each word w into `(word & keep[a, w]) | put[a, w]`."""
    conditional: Conditional
    forbidden: Conditions
    at_rest: Conditions
    """If it has a key, a successor is the end of a whole run of steps. See `Task.at_rest`."""
    costs: Ints
    """Of each action; all 1 if successors are the ends of runs."""


class Successors(NamedTuple):
    """Room for one batch: `size` successors, and then all those of one more state."""

    size: int
    states: Rows
    origins: Ints
    """The row of the state that each one came from."""
    actions: Ints
    """For a run of steps, its last action."""
    numbers: Ints
    """Free for the caller's use."""
    slots: Ints
    """A hash table of the rows that one state's runs of steps have reached. 0 is a free slot."""


@inline
def apply_conditional(
    conditional: Conditional, a: int, states: Rows, i: int, results: Rows, j: int
) -> None:
    words = states.shape[1]
    for word in range(words):
        results[j, word] |= total(conditional.copies, a * words + word, states, i)
    for block in range(conditional.firsts[a], conditional.firsts[a + 1]):
        firing = conjunction(conditional.tests, block, states, i)
        while firing:
            effect = block * BLOCK + lowest_bit(firing)
            firing &= firing - 1
            word = conditional.effects[effect, 0]
            results[j, word] &= conditional.effects[effect, 1]
            results[j, word] |= conditional.effects[effect, 2]


@inline
def move_row(out: Successors, source: int, target: int) -> None:
    copy(out.states, source, out.states, target)
    out.origins[target] = out.origins[source]
    out.actions[target] = out.actions[source]


@inline
def list_applicable(
    preconditions: Conditions, states: Rows, i: int, out: Successors, count: int
) -> int:
    """Append a row for each action whose precondition holds in a state. Returns the new count."""
    for key in range(len(preconditions.keys)):
        begin, end = filed_under(preconditions, key, states, i)
        for row in range(begin, end):
            applicable = holding(preconditions, row, states, i)
            first = preconditions.filed[row, 0] * BLOCK
            while applicable:
                out.origins[count] = i
                out.actions[count] = preconditions.numbers[first + lowest_bit(applicable)]
                count += 1
                applicable &= applicable - 1
    return count


@inline
def apply_listed(actions: Actions, states: Rows, out: Successors, begin: int, end: int) -> int:
    """Give these rows their states, and drop the forbidden ones. Returns the new end."""
    for word in range(states.shape[1]):
        for row in range(begin, end):
            i, a = out.origins[row], out.actions[row]
            out.states[row, word] = (states[i, word] & actions.keep[a, word]) | actions.put[a, word]
    if len(actions.conditional.firsts):
        for row in range(begin, end):
            i, a = out.origins[row], out.actions[row]
            apply_conditional(actions.conditional, a, states, i, out.states, row)
    if not len(actions.forbidden.keys):
        return end
    count = begin
    for row in range(begin, end):
        move_row(out, row, count)
        count += not any_holds(actions.forbidden, out.states, row)
    return count


@inline
def drop_repeats(out: Successors, begin: int, end: int) -> int:
    """Enter these rows in `out.slots`, and drop those already there. Returns the new end."""
    mask = len(out.slots) - 1
    count = begin
    for row in range(begin, end):
        slot = (hash_of(out.states, row) >> 32) & mask
        while out.slots[slot] and not are_equal(out.states, out.slots[slot] - 1, out.states, row):
            slot = (slot + 1) & mask
        if not out.slots[slot]:
            move_row(out, row, count)
            out.numbers[count] = slot
            count += 1
            out.slots[slot] = count
    return count


@inline
def keep_ends_of_runs(at_rest: Conditions, out: Successors, begin: int, end: int) -> int:
    """Drop the rows that are in the middle of a run, and empty `out.slots`. Returns the new end."""
    count = begin
    for row in range(begin, end):
        out.slots[out.numbers[row]] = 0
        if any_holds(at_rest, out.states, row):
            move_row(out, row, count)
            count += 1
    return count


@inline
def add_runs(actions: Actions, states: Rows, i: int, out: Successors, first: int) -> int:
    """Append the end of each run of steps from a state. The rows serve as a search's queue."""
    source, row = states, i
    count = first
    cursor = first
    while True:
        end = list_applicable(actions.preconditions, source, row, out, count)
        end = apply_listed(actions, source, out, count, end)
        for step in range(count, end):
            out.origins[step] = i
        count = drop_repeats(out, count, end)
        while cursor < count and any_holds(actions.at_rest, out.states, cursor):
            cursor += 1
        if cursor == count:
            return keep_ends_of_runs(actions.at_rest, out, first, count)
        if count + len(actions.costs) > len(out.states):
            raise MemoryError
        source, row = out.states, cursor
        cursor += 1


@kernel
def expand(
    actions: Actions, states: Rows, begin: int, end: int, out: Successors
) -> tuple[int, int]:
    """Fill a batch with the successors of states from `begin` on, and at most up to `end`.

    Returns the first state that was not expanded, and the number of successors.
    """
    count = 0
    if len(actions.at_rest.keys):
        while begin < end and count < out.size:
            count = add_runs(actions, states, begin, out, count)
            begin += 1
        return begin, count
    while begin < end and count < out.size:
        count = list_applicable(actions.preconditions, states, begin, out, count)
        begin += 1
    return begin, apply_listed(actions, states, out, 0, count)
