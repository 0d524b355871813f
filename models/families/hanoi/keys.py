"""From the keys of a Hanoi puzzle file to its rules, and back."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import permutations
from typing import Any

from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families.hanoi.rules import MAX_DISCS, MAX_PEGS, Disc, HanoiRules, Stack, Stacks
from saitan.models.formats import fields
from saitan.models.puzzle import Keys

GRAPHS: dict[str, Callable[[int, int, int], bool]] = {
    "any": lambda a, b, pegs: True,
    "linear": lambda a, b, pegs: abs(a - b) == 1,
    "cyclic": lambda a, b, pegs: b == (a + 1) % pegs,
    "star": lambda a, b, pegs: 0 in (a, b),
}
"""For each named set of moves: whether a disc may go from peg a to peg b."""
MAX_SIZE = 999_999
_DISC = r"\s*(?P<size>[0-9]{1,6})\s*(?P<colour>[^\W\d]\w{0,19})?\s*"


def read_rules(data: Mapping[str, Any]) -> HanoiRules:
    fields.keys(data, ("kind", "start", "goal"), ("moves", "reverse"))
    with at("start"):
        start = _stacks(data["start"])
        if not 1 <= len(start) <= MAX_PEGS:
            raise InputError(f"there must be from 1 to {MAX_PEGS} pegs")
    pegs = tuple(start)
    with at("goal"):
        goal = {_peg(name, pegs): stack for name, stack in _stacks(data["goal"]).items()}
        if len(goal) < len(data["goal"]):
            raise InputError("a peg is repeated")
        if not goal:
            raise InputError("it names no peg")
    with at("moves"):
        arcs = _arcs(data.get("moves", "any"), pegs)
    with at("reverse"):
        reverse = fields.typed(data.get("reverse", False), bool)
    rules = HanoiRules(pegs, arcs, tuple(start.values()), goal, reverse)
    if len({rules.name(*arc) for arc in arcs}) < len(arcs):
        raise InputError("start: with these peg names two moves would have one name")
    return rules


def _stacks(value: object) -> dict[str, Stack]:
    stacks: dict[str, Stack] = {}
    for key, discs in fields.typed(value, dict).items():
        name = fields.printable(key)
        if name in stacks:
            raise InputError(f"peg {quoted(name)} is repeated")
        with at(f"peg {name}"):
            stacks[name] = tuple(map(_disc, fields.typed(discs, list)))
    if sum(map(len, stacks.values())) > MAX_DISCS:
        raise InputError(f"there are more than {MAX_DISCS} discs, the limit")
    return stacks


def _disc(value: object) -> Disc:
    text = unicodedata.normalize("NFKC", value) if isinstance(value, str) else str(value)
    found = re.fullmatch(_DISC, text)
    if not found or not isinstance(value, int | str) or int(found["size"]) < 1:
        raise InputError(
            f"{quoted(value)} is not a disc: write a size from 1 to {MAX_SIZE:,}, "
            'or a size and a colour such as "3r"'
        )
    return Disc(int(found["size"]), (found["colour"] or "").lower())


def _peg(value: object, pegs: tuple[str, ...]) -> int:
    """The number of the peg with this name, in either case if that leaves no doubt."""
    name = fields.typed(value, str).strip()
    if name in pegs:
        return pegs.index(name)
    matches = [peg for peg in pegs if peg.lower() == name.lower()]
    if len(matches) != 1:
        raise InputError(f"{unknown('peg', name, pegs)} (the start must name every peg)")
    return pegs.index(matches[0])


def _arcs(value: object, pegs: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    """The moves allowed, from the name of a graph or from a list of pairs."""
    if isinstance(value, str):
        allowed = GRAPHS[fields.choice(value, "graph", GRAPHS)]
        return tuple(arc for arc in permutations(range(len(pegs)), 2) if allowed(*arc, len(pegs)))
    arcs = set()
    for pair in fields.typed(value, list):
        if not isinstance(pair, list):
            raise InputError(f'write each move as a pair such as ["A", "B"], not {quoted(pair)}')
        ends = [_peg(name, pegs) for name in pair]
        if len(ends) != 2 or ends[0] == ends[1]:
            raise InputError(f"{quoted(pair)} must be two different pegs, [from, to]")
        arcs.add((ends[0], ends[1]))
    return tuple(sorted(arcs))


def keys_with_start(source: Keys, rules: HanoiRules, position: Stacks) -> Keys:
    start = {}
    for peg, stack in zip(rules.pegs, position, strict=True):
        start[peg] = [str(disc) if disc.colour else disc.size for disc in stack]
    return {**source, "start": start}
