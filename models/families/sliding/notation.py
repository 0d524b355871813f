"""Moves of blocks as people write them."""

import re

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.sliding.rules import DIRECTIONS, METRICS, Cell, Layout, Rules
from saitan.models.reading.moves import Notation, plain_text, words

WORDS = {"up": "U", "down": "D", "left": "L", "right": "R"}
ARROWS = str.maketrans("↑↓←→上下左右", "UDLRUDLR")


class SlidingNotation(Notation[Layout]):
    def __init__(self, plain: Rules) -> None:
        self.plain = plain

    def split(self, text: str) -> list[str]:
        text = plain_text(text)
        text = re.sub(
            r"(?i)[ \t:]*\b(up|down|left|right)\b(?:[ \t]+(\d+)(?=[ \t]*(?:$|\n|,|;)))?",
            lambda found: ":" + WORDS[found[1].lower()] + (found[2] or ""),
            text,
        )
        return words(re.sub(r":[ \t]+(?=[UDLRudlr]+\d*(?![\w:+-]))", ":", text))

    def read(self, position: Layout, written: str, previous: str | None) -> str:
        plain = self.plain
        found = re.fullmatch(r"(\d+|.):?((?:[UDLRudlr+\-↑↓←→上下左右]\d{0,2}:?){0,200})", written)
        if not found:
            raise InputError(f"{quoted(written)} is not a move; write moves such as A:R or B:D2L")
        names = [block.name for block in plain.blocks]
        name = found[1] if found[1] in names else found[1].swapcase()
        if name not in names:
            raise MoveError(f"there is no block {found[1]}")
        i = names.index(name)
        legal = {
            after.anchors[i]: move
            for move, after in plain.moves(position)
            if after.anchors[i] != position.anchors[i]
        }
        if not found[2]:
            if len(legal) == 1:
                return next(iter(legal.values()))
            options = " or ".join(legal.values())
            raise MoveError(f"it is ambiguous: write {options}" if legal else f"{name} cannot move")
        end = self._walk(position, i, found[2].translate(ARROWS).upper())
        if end not in legal:
            raise MoveError(f"that is not one move: a move is {METRICS[plain.metric]}")
        return legal[end]

    def _walk(self, position: Layout, i: int, route: str) -> Cell:
        """Where a written route takes a block. Rush Hour's + is right or down, and - is back."""
        block, (row, column) = self.plain.blocks[i], position.anchors[i]
        room = self.plain.empty(position).union(block.cells((row, column)))
        runs = re.findall(r"([^\d:])(\d*)", route)
        ways = "".join(way * int(count or 1) for way, count in runs)
        if len(block.ways) == 2:
            ways = ways.translate(str.maketrans("-+", block.ways))
        if self.plain.metric != "path" and len(set(ways)) > 1:
            raise MoveError(f"that is not one move: a move is {METRICS[self.plain.metric]}")
        for way in ways:
            if way not in block.ways:
                raise MoveError(f"{block.name} can only go {', '.join(block.ways)}")
            row, column = row + DIRECTIONS[way][0], column + DIRECTIONS[way][1]
            if not room.issuperset(block.cells((row, column))):
                raise MoveError(f"the way of {block.name} is blocked")
        return row, column
