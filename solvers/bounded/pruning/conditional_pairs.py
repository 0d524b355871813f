"""Move pruning with conditional effects: which pairs of actions commute, or equal one action.

In Lights Out any two presses commute, and the same press twice equals no action. The answers are
exact for effects that are lookups, such as copies and toggles. For any other effect the answer is
"no", which bans nothing.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from saitan.models.conditions import implies
from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.lookups import Lookup, lookups
from saitan.solvers.bounded.pruning.fact_matrices import Matrix, intersects

MAX_WORK = 2_000_000  # table entries to compose; the pairs that are left over are not banned


def same_either_way(task: Task) -> Matrix:
    """Pairs of actions that end in the same state in either order, wherever both orders are legal.

    An action *consults* u if the condition of its effect on another variable reads u. Neither
    action may set a variable that the other consults. Then a variable that only one of them sets
    gets the same value in both orders. A variable that both may set must be its own lookup's source
    in each, and the two tables must commute.
    """
    sets = np.zeros((len(task.actions), len(task.variables)), bool)
    consults = np.zeros_like(sets)
    tables: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
    for a, action in enumerate(task.actions):
        for effect in action.conditional:
            consults[a, [u for u in effect.when if u != effect.variable]] = True
        for v, lookup in lookups(task, action).items():
            sets[a, v] = True
            if lookup is not None and lookup.source == v:
                # Where both orders are legal, the values that are filled in here never come up.
                tables[v][a] = [lookup.table.get(y, y) for y in task.domain(v)]
    disturbs = intersects(sets, consults)
    found = ~(disturbs | disturbs.T)
    for v in range(len(task.variables)):
        setters = np.flatnonzero(sets[:, v])
        commute = _commuting_tables([tables[v].get(a) for a in setters.tolist()])
        found[np.ix_(setters, setters)] &= commute
    return found


def _commuting_tables(tables: list[list[int] | None]) -> Matrix:
    """Entry (i, j) says whether tables i and j commute as functions. It is false for a None."""
    found = np.zeros((len(tables), len(tables)), bool)
    known = [i for i, table in enumerate(tables) if table is not None]
    if not known:
        return found
    distinct, which = np.unique(np.array([tables[i] for i in known]), axis=0, return_inverse=True)
    commute = np.array([(one[distinct] == distinct[:, one]).all(axis=1) for one in distinct])
    found[np.ix_(known, known)] = commute[np.ix_(which.ravel(), which.ravel())]
    return found


class _Macro(NamedTuple):
    """One action or two in a row, all of whose effects are lookups."""

    pre: Condition
    effects: Mapping[int, Lookup]
    cost: int

    def changes(self) -> Hashable:
        """A key: macros with equal keys give the same result wherever both are legal."""
        found: set[Hashable] = set()
        for v, (source, table) in self.effects.items():
            if source == v and all(y == x for y, x in table.items()):
                continue
            values = set(table.values())
            if len(values) == 1:
                found.add((v, min(values)))
            else:
                found.add((v, source, frozenset(table.items())))
        return frozenset(found)


def replaceable(task: Task, candidates: Matrix) -> Matrix:
    """The candidate pairs whose result one action, or none, also gives, at no greater cost."""
    macros = [_as_macro(task, action) for action in task.actions]
    by_changes: defaultdict[Hashable, list[_Macro]] = defaultdict(list)
    for macro in (*macros, _Macro({}, {}, 0)):
        if macro is not None:
            by_changes[macro.changes()].append(macro)
    found = np.zeros_like(candidates)
    work = 0
    for i, j in np.argwhere(candidates).tolist():
        first, second = macros[i], macros[j]
        if first is None or second is None:
            continue
        both = _composed(task, first, second)
        for one in by_changes.get(both.changes(), ()):
            if one.cost <= both.cost and implies(both.pre, one.pre):
                found[i, j] = True
        work += sum(len(lookup.table) for lookup in both.effects.values())
        if work > MAX_WORK:
            break
    return found


def _as_macro(task: Task, action: Action) -> _Macro | None:
    effects = {}
    for v, lookup in lookups(task, action).items():
        if lookup is None:
            return None
        effects[v] = lookup
    return _Macro(action.pre, effects, action.cost)


def _composed(task: Task, first: _Macro, second: _Macro) -> _Macro:
    """The two in a row as one macro, whose precondition holds wherever the pair is legal."""

    def after_first(v: int) -> Lookup:
        if v in first.effects:
            return first.effects[v]
        return Lookup(v, {y: y for y in first.pre.get(v, task.domain(v))})

    pre = dict(first.pre)
    for v, allowed in second.pre.items():
        source, table = after_first(v)
        pre[source] = frozenset(y for y in pre.get(source, table) if table[y] in allowed)
    effects = {}
    for v in first.effects.keys() - second.effects.keys():
        source, table = first.effects[v]
        effects[v] = Lookup(source, {y: table[y] for y in pre.get(source, table)})
    for v, (middle, onward) in second.effects.items():
        source, table = after_first(middle)
        effects[v] = Lookup(source, {y: onward[table[y]] for y in pre.get(source, table)})
    return _Macro(pre, effects, first.cost + second.cost)
