"""Hanoi moves as people write them: with arrows, as pairs, with numbered pegs, or in sentences."""

import re
import unicodedata
from itertools import zip_longest

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.hanoi.rules import HanoiRules, Stacks
from saitan.models.formats.move_lists import (
    as_read_back,
    half_width,
    without_comments,
    words,
)
from saitan.models.parts.notation import Notation

Arc = tuple[int, int]

_ARROW = r"[ \t]*(?:[-=]{0,3}>|→|⇒|-|to|から)[ \t]*"
_PEG_WORD = r"(?:(?:the[ ])?(?:peg|rod|tower|pole|post|source|destination)[ ]|棒[ ]?)?"
_BEFORE = r"""(?<![^\s,;、。"'\[.):])"""
_AFTER = r"""\.?(?![^\s,;、。"'\]])"""
_OPENING = r"""
    (?:(?:step|move)[ ]?\d+[:.][ ]*)?
    (?:mov(?:e|ing)[ ])?
    (?:
        (?:the[ ])?(?:top[ ])?(?:dis[ck]|ring|円[盤板])
        (?:[ ]?\#?(?P<disc>\d{1,6}))?+  # possessive, so that it is never read as a peg
        (?:[ ]?[:を]|[ ](?:is[ ])?moved|(?=[ ]))[ ]?
      | (?<=move[ ])(?P<bare_disc>\d{1,6})[ ](?=from)
    )?
    (?:from[ ])?
"""
_CLOSING = r"(?:[ ]?[へに](?:移動(?:する)?|移す|動かす)?)?"
_PEG_NUMBER = r"[0-9]{1,2}"

# `split` rewrites all those forms as these two.
_WITH_DISC = r"(?:disc (?P<disc>\d{1,6}): )?(?P<pegs>.*)"
_NUMBERED = rf"(?P<disc>disc \d+: )?(?P<origin>{_PEG_NUMBER})>(?P<target>{_PEG_NUMBER})"


class HanoiNotation(Notation[Stacks]):
    def __init__(self, rules: HanoiRules) -> None:
        self.rules = rules
        self.own_names = {as_read_back(rules.name(*arc)): arc for arc in rules.arcs}
        self.own_names |= {rules.name(*arc): arc for arc in rules.arcs}
        self.pegs = [_as_typed(peg) for peg in rules.pegs]
        self.may_be_numbered = not any(peg.isdecimal() for peg in self.pegs)

        name = "|".join(map(re.escape, sorted(self.pegs, key=len, reverse=True)))
        peg = f"{name}|{_PEG_NUMBER}" if self.may_be_numbered else name
        self.two_names = re.compile(f"(?:{name}){{2}}")
        self.pair_alone = re.compile(rf"(?im)^ ?(?:\d+[.):] )?({peg})(?: ?, ?| )({peg})[ ,;.]*$")
        item = f"['\"]?({peg})['\"]?"
        self.pair_in_brackets = re.compile(rf"(?i)[(\[]{item}, ?{item}[)\]]")
        self.move = re.compile(
            f"{_BEFORE}{_OPENING}{_PEG_WORD}(?P<origin>{peg}){_ARROW}"
            f"{_PEG_WORD}(?P<target>{peg}){_CLOSING}{_AFTER}",
            re.IGNORECASE | re.VERBOSE,
        )

    def is_name(self, line: str) -> bool:
        return line in self.own_names

    def piece(self, position: Stacks, move: str) -> str:
        origin, _ = self.own_names[move]
        return f"disc {position[origin][-1]}"

    def split(self, text: str) -> list[str]:
        moves = self._without_counts(self.split_around_names(text, self._split_loosely))
        return self._with_pegs_named(moves) if self.may_be_numbered else moves

    def _split_loosely(self, text: str) -> list[str]:
        return self._cut(without_comments(half_width(text), self._cut, self._is_move))

    def _is_move(self, word: str) -> bool:
        return bool(
            re.fullmatch(_NUMBERED, word) or self._arcs(word.split(": ")[-1], re.IGNORECASE)
        )

    def _cut(self, text: str) -> list[str]:
        text = re.sub(r"[ \t]+", " ", text)
        text = self.pair_alone.sub(r"\1>\2", text)
        text = self.pair_in_brackets.sub(r" \1>\2 ", text)
        # Names, arrows and sentences may hold spaces, so whole moves are cut out first.
        moves = []
        done = 0
        for found in self.move.finditer(text):
            moves += self._words(text[done : found.start()])
            disc = found["disc"] or found["bare_disc"]
            pegs = f"{found['origin']}>{found['target']}"
            moves.append(f"disc {disc}: {pegs}" if disc else pegs)
            done = found.end()
        return moves + self._words(text[done:])

    def _words(self, text: str) -> list[str]:
        """The words between whole moves."""
        return words(re.sub(r" ?(-?>|→) ?", ">", text))

    def _without_counts(self, items: list[str]) -> list[str]:
        """Drop move numbers and a leading total. Any other number stays, for `read` to refuse."""

        def is_number(item: str) -> bool:
            return item.isdecimal() and not self.two_names.fullmatch(item)

        total = sum(not is_number(item) for item in items)
        moves: list[str] = []
        for place, (item, following) in enumerate(zip_longest(items, items[1:])):
            is_total = place == 0 and item == str(total)
            before_a_move = following is not None and not is_number(following)
            counts = before_a_move and item in (str(len(moves)), str(len(moves) + 1))
            if not (is_number(item) and (is_total or counts)):
                moves.append(item)
        return moves

    def _with_pegs_named(self, moves: list[str]) -> list[str]:
        """Replace pegs' numbers by names. A number that no peg has stays, for `read` to refuse."""
        matches = [re.fullmatch(_NUMBERED, move) for move in moves]
        arcs = [(int(found["origin"]), int(found["target"])) for found in matches if found]
        if not arcs:
            return moves
        names = dict(enumerate(self.pegs, self._first_number(arcs)))
        named = []
        for move, found in zip(moves, matches, strict=True):
            if found and {int(found["origin"]), int(found["target"])} <= names.keys():
                pegs = f"{names[int(found['origin'])]}>{names[int(found['target'])]}"
                named.append((found["disc"] or "") + pegs)
            else:
                named.append(move)
        return named

    def _first_number(self, arcs: list[Arc]) -> int:
        """Pegs count from 1, unless the list shows that they count from 0."""
        numbers = {number for arc in arcs for number in arc}
        if 0 in numbers:
            return 0
        if max(numbers) >= len(self.pegs):
            return 1
        origin, _ = arcs[0]
        begins_only_from_0 = self.rules.start[origin] and not self.rules.start[origin - 1]
        return 0 if begins_only_from_0 else 1

    def read(self, position: Stacks, written: str, previous: str | None) -> str:
        rules = self.rules
        (origin, target), size = self._parse(written)
        if (origin, target) not in rules.arcs:
            raise MoveError(f"no move goes from {rules.pegs[origin]} to {rules.pegs[target]}")
        if not position[origin]:
            raise MoveError(f"peg {rules.pegs[origin]} is empty")
        top = position[origin][-1]
        if size not in (None, top.size):
            raise MoveError(f"the top disc of {rules.pegs[origin]} is {top}, not {size}")
        name = rules.name(origin, target)
        if name not in dict(rules.moves(position)):
            raise MoveError(f"disc {top} may not go on disc {position[target][-1]}")
        return name

    def _parse(self, written: str) -> tuple[Arc, int | None]:
        """A move's two pegs, and its disc's size if it gives one."""
        if written in self.own_names:
            return self.own_names[written], None
        parts = re.fullmatch(_WITH_DISC, written, re.DOTALL)
        assert parts
        size = int(parts["disc"]) if parts["disc"] else None
        if size is not None and all(disc.size != size for disc in self.rules.discs):
            raise InputError(f"there is no disc {size}; a disc's number is its size")
        arcs = self._arcs(parts["pegs"], re.NOFLAG) or self._arcs(parts["pegs"], re.IGNORECASE)
        if not arcs:
            raise InputError(
                f"{quoted(written)} is not a move; write moves such as A>C, "
                f"where the pegs are {', '.join(self.rules.pegs)}"
            )
        if len(arcs) > 1:
            options = " or ".join(self.rules.name(*arc) for arc in arcs)
            raise InputError(f"{quoted(written)} is ambiguous: write {options}")
        return arcs[0], size

    def _arcs(self, written: str, flags: re.RegexFlag) -> list[Arc]:
        """Each way to read this as two pegs, with or without an arrow between them."""
        arcs = []
        for origin, first in enumerate(self.pegs):
            begun = re.match(re.escape(first), written, flags)
            if not begun:
                continue
            for target, second in enumerate(self.pegs):
                if re.fullmatch(f"(?:{_ARROW})?{re.escape(second)}", written[begun.end() :], flags):
                    arcs.append((origin, target))
        return arcs


def _as_typed(peg: str) -> str:
    """A peg's name, normalised as a move list is."""
    return " ".join(unicodedata.normalize("NFKC", as_read_back(peg)).split()) or peg
