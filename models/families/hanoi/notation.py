"""Hanoi moves as people write them."""

import re
import unicodedata

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.hanoi.rules import Rules, Stacks
from saitan.models.reading.moves import Notation, plain_text, words

ARROW = r"[ \t]*(?:[-=]{0,2}>|→|⇒|-|to|から)[ \t]*"


class HanoiNotation(Notation[Stacks]):
    def __init__(self, plain: Rules) -> None:
        self.plain = plain

    def split(self, text: str) -> list[str]:
        text = plain_text(text)
        pegs = self._peg_pattern()
        spaced = rf"(?im)(?<![^\s,;、\"'\[.):])((?:{pegs}){ARROW}(?:{pegs}))(?![^\s,;、。\"'\]])"
        # Names may hold spaces and arrows may have them, so whole moves are cut out first.
        parts = re.split(
            spaced, re.sub(rf"(?im)^[ \t]*({pegs})[ \t]+({pegs})[ \t]*$", r"\1>\2", text)
        )
        return [
            move
            for i, part in enumerate(parts)
            for move in ([part] if i % 2 else words(re.sub(r"[ \t]*(-?>|→)[ \t]*", ">", part)))
            if i % 2 or not move.isdecimal() or re.fullmatch(f"(?:{pegs}){{2}}", move)
        ]

    def _peg_pattern(self) -> str:
        names = (unicodedata.normalize("NFKC", peg) for peg in self.plain.pegs)
        return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    def read(self, position: Stacks, written: str, previous: str | None) -> str:
        plain = self.plain
        names = [re.escape(unicodedata.normalize("NFKC", peg)) for peg in plain.pegs]
        pairs = [(a, b) for a in range(len(names)) for b in range(len(names))]
        for flags in (re.NOFLAG, re.IGNORECASE):
            starts = [a for a, name in enumerate(names) if re.match(name, written, flags)]
            found = [
                (a, b)
                for a, b in pairs
                if a in starts and re.fullmatch(f"{names[a]}(?:{ARROW})?{names[b]}", written, flags)
            ]
            if found:
                break
        else:
            if re.fullmatch(r"\w+>\w+|[A-Za-z]{2}", written):
                raise MoveError(f"the pegs are {', '.join(plain.pegs)}")
            raise InputError(f"{quoted(written)} is not a move; write moves such as A>C")
        if len(found) > 1:
            raise MoveError("it is ambiguous: put > between the two pegs")
        origin, target = found[0]
        if (name := plain.name(origin, target)) in dict(plain.moves(position)):
            return name
        if (origin, target) not in plain.arcs:
            raise MoveError(f"no move goes from {plain.pegs[origin]} to {plain.pegs[target]}")
        if not position[origin]:
            raise MoveError(f"peg {plain.pegs[origin]} is empty")
        raise MoveError(f"disc {position[origin][-1]} may not go on disc {position[target][-1]}")
