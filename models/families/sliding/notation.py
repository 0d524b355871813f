"""Moves of blocks as people write them: a block's name, and its route."""

import re
from contextlib import suppress
from itertools import pairwise

from saitan.models.errors import InputError, MoveError, listing, quoted
from saitan.models.families.sliding.rules import (
    DIRECTIONS,
    METRICS,
    Cell,
    Layout,
    SlidingRules,
    cell_name,
)
from saitan.models.formats.move_lists import half_width, without_comments, words
from saitan.models.parts.notation import Notation

_ARROWS = str.maketrans("↑↓←→上下左右", "UDLRUDLR")
_BLOCK = r"(?P<block>\d+|.)(?:@(?P<cell>r\d{1,2}c\d{1,2}))?"
_OWN_NAME = _BLOCK + r":(?:[UDLR]\d{0,2})+"
_MOVE = _BLOCK + r":?(?P<route>(?:[UDLRudlr+\-↑↓←→上下左右]\d{0,2}:?){0,200})"
_RUN = r"([^\d:])(\d*)"

# Forms with spaces, which `split` joins into one word.
_END = r"(?=[ \t]*(?:$|[,;]))"
_DIRECTION_WORD = rf"(?im)[ \t:]{{0,200}}\b(up|down|left|right)\b(?:[ \t]+(\d+){_END})?"
_SPACE_AFTER_COLON = r":[ \t]+(?=[UDLRudlr]+\d*(?![\w:+-]))"
_SPACED_MOVE = (
    r"(?m)(?:^|(?<=[,;]))[ \t]*(?:\d+[.)][ \t]+)?"
    rf"(\d+|\w)[ \t]+([UDLRudlr+\-↑↓←→上下左右])[ \t]*(\d*){_END}"
)
_NUMBERED_LINE = r"[ \t]*(\d{1,7})[ \t]+(\d+(?::?[^\d\s,;:]\S*)?)[ \t]*"
_COUNT_FIRST = r"\s*(\d{1,7})[ \t]*\n(\s*\S+[ \t,]+\S.*)"
_NUMBER_WITH_A_STOP = r"(?<![^\s,;])(\d{1,7})[.)](?=\s*\S)"


class SlidingNotation(Notation[Layout]):
    def __init__(self, rules: SlidingRules) -> None:
        self.rules = rules
        self.numbers: dict[str, list[int]] = {}
        """The blocks that have each name. Only alike tiles share one."""
        for i, block in enumerate(rules.blocks):
            self.numbers.setdefault(block.name, []).append(i)

    def is_name(self, line: str) -> bool:
        found = re.fullmatch(_OWN_NAME, line)
        return bool(found and found["block"] in self.numbers)

    def piece(self, position: Layout, move: str) -> str:
        """Blocks of one kind go by the names of them all."""
        blocks = self.rules.blocks
        kind = blocks[self._parse(position, move)[0]].kind
        return " or ".join(sorted({block.name for block in blocks if block.kind == kind}))

    def labels(self, position: Layout) -> frozenset[tuple[str, Cell]]:
        names = (block.name for block in self.rules.blocks)
        return frozenset(zip(names, position.anchors, strict=True))

    def split(self, text: str) -> list[str]:
        return self.split_around_names(text, self._split_loosely)

    def _split_loosely(self, text: str) -> list[str]:
        return self._cut(without_comments(half_width(text), self._cut, self._is_move))

    def _is_move(self, word: str) -> bool:
        found = re.fullmatch(_MOVE, word)
        return bool(found and {found["block"], found["block"].swapcase()} & self.numbers.keys())

    def _cut(self, text: str) -> list[str]:
        text = re.sub(_DIRECTION_WORD, _as_letter, text)
        text = re.sub(_SPACE_AFTER_COLON, ":", text)
        text = re.sub(_SPACED_MOVE, r"\1:\2\3", text)
        text = _without_line_numbers(text.rstrip().removesuffix("."))
        if any(name.isdecimal() for name in self.numbers):
            _expect_move_numbers_in_order(text)
        counted = re.fullmatch(_COUNT_FIRST, text, re.DOTALL)
        if counted and int(counted[1]) == len(words(counted[2])):
            if self._can_move_first(counted[1]):
                raise InputError(
                    f"the first line, {counted[1]}, may be a tile or the number of moves; "
                    "leave the number out, or write each move on a line of its own"
                )
            return words(counted[2])
        return words(text)

    def _can_move_first(self, name: str) -> bool:
        moves = self.rules.moves(self.rules.start)
        return any(move.startswith((f"{name}:", f"{name}@")) for move, _ in moves)

    def read(self, position: Layout, written: str, previous: str | None) -> str:
        i, ways = self._parse(position, written)
        return self._move(position, i, ways)

    def read_last(self, position: Layout, written: str, previous: str | None) -> str:
        """The red car may drive on through the exit. The move then ends where it touches it."""
        i, ways = self._parse(position, written)
        red = self.rules.red_car
        if self.rules.blocks[i].name == red and ways and set(ways) == {"R"}:
            _, column = position.anchors[i]
            _, exit_column = self.rules.targets[i]
            if column == exit_column:
                raise InputError(
                    f"{red} is at the exit already, which ends the puzzle: leave this move out"
                )
            ways = ways[: exit_column - column]
        return self._move(position, i, ways)

    def _parse(self, position: Layout, written: str) -> tuple[int, str | None]:
        """A move's block, and a letter for each step of its route if it gives one."""
        found = re.fullmatch(_MOVE, written)
        if not found:
            raise InputError(f"{quoted(written)} is not a move; write moves such as A:R or B:D2L")
        name = found["block"]
        if name not in self.numbers:
            name = name.swapcase()
        if name not in self.numbers:
            raise InputError(
                f"{quoted(written)} names no block; the blocks are "
                f"{listing(sorted(self.numbers), 24)}"
            )
        named = self.numbers[name]
        if found["cell"]:
            named = [i for i in named if cell_name(position.anchors[i]) == found["cell"]]
            if not named:
                raise MoveError(f"there is no {name} on {found['cell']}")
        block = self.rules.blocks[named[0]]
        if not found["route"]:
            return self._moving_block(position, named, None), None
        runs = re.findall(_RUN, found["route"].translate(_ARROWS).upper())
        ways = "".join(way * int(count or 1) for way, count in runs)
        if len(block.ways) == 2:  # a car: + is right or down, and - is back
            ways = ways.translate(str.maketrans("-+", block.ways))
        if not set(ways) <= DIRECTIONS.keys():
            raise InputError(f"{quoted(written)}: + and - are for cars; write U, D, L or R")
        return self._moving_block(position, named, ways), ways

    def _moving_block(self, position: Layout, named: list[int], ways: str | None) -> int:
        """Of the blocks that have one name, the one that can make the move."""
        if len(named) == 1:
            return named[0]
        name = self.rules.blocks[named[0]].name
        able = {}
        for i in named:
            with suppress(MoveError):
                able[i] = self._move(position, i, ways)
        if not able:
            raise MoveError(f"no {name} can move" if ways is None else f"no {name} can go that way")
        if len(able) > 1:
            raise InputError(f"{name} is ambiguous: write {' or '.join(able.values())}")
        return next(iter(able))

    def _move(self, position: Layout, i: int, ways: str | None) -> str:
        """The legal move that takes block `i` along `ways`, or else its only move."""
        name = self.rules.blocks[i].name
        legal = {
            after.anchors[i]: move
            for move, after in self.rules.moves(position)
            if after.anchors[i] != position.anchors[i]
        }
        if ways is None:
            if not legal:
                raise MoveError(f"{name} cannot move")
            if len(legal) > 1:
                raise InputError(f"{name} is ambiguous: write {' or '.join(legal.values())}")
            return next(iter(legal.values()))
        turns = len(set(ways)) > 1
        if not turns or self.rules.metric == "path":
            end = self._walk(position, i, ways)
            if end in legal:
                return legal[end]
        raise MoveError(f"that is not one move: a move is {METRICS[self.rules.metric]}")

    def _walk(self, position: Layout, i: int, ways: str) -> Cell:
        """Where a route takes a block, if nothing is in its way."""
        block = self.rules.blocks[i]
        row, column = position.anchors[i]
        room = self.rules.empty(position).union(block.cells((row, column)))
        for way in ways:
            if way not in block.ways:
                raise MoveError(f"{block.name} can only go {', '.join(block.ways)}")
            down, right = DIRECTIONS[way]
            row, column = row + down, column + right
            if not room.issuperset(block.cells((row, column))):
                raise MoveError(f"the way of {block.name} is blocked")
        return row, column


def _as_letter(found: re.Match[str]) -> str:
    """` down 2` becomes `:D2`."""
    word, distance = found.groups("")
    return f":{word[0].upper()}{distance}"


def _expect_move_numbers_in_order(text: str) -> None:
    """`5.` is dropped as a move number, but could be a tile. So the numbers must count up."""
    numbers = [int(number) for number in re.findall(_NUMBER_WITH_A_STOP, text)]
    for before, number in pairwise(numbers):
        if number != before + 1:
            raise InputError(
                f"'{number}.' after '{before}.' may be a tile or a move's number; "
                "write tiles without full stops, and number moves in order"
            )


def _without_line_numbers(text: str) -> str:
    """Lines such as `1 5:D`, `2 6:D` are numbered moves, though each number also names a tile."""
    lines = [line for line in text.split("\n") if line.strip()]
    matches = [re.fullmatch(_NUMBERED_LINE, line) for line in lines]
    numbered = [found for found in matches if found]
    if len(numbered) < max(len(lines), 2):
        return text
    is_bare = any(found[2].isdecimal() for found in numbered)
    if is_bare and int(numbered[0][1]) > 1:  # only a count from the first move is a sure sign
        return text
    counts_up = all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(numbered))
    return "\n".join(found[2] for found in numbered) if counts_up else text
