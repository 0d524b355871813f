"""The default notation: moves by their names, as people and planners write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

from saitan.models.errors import InputError, MoveError, listing, quoted
from saitan.models.formats.move_lists import as_read_back, without_comments
from saitan.models.parts.notation import Notation
from saitan.models.parts.rules import P, Rules

NAMED_POSITIONS = 1000

_STEP = r"\([^()]*\)"
_STEPS = rf"(?:\s*{_STEP}[,;]?)+"
_STEP_NUMBER = r"(?i)^(?:step\s*)?\d[\d.]{0,20}(?::\s*|[.)]\s+)"
_DURATION = r"(?<=\))\s*\[[\d.]+\]$"
_REMARK = r"(?<=\))\s*;[^()]*$"
_COST = r"([^()]+) \(\d+\)"  # as in Fast Downward's log
_SEPARATOR = r"[,;](?![^(]{0,200}\))"  # but not one inside brackets
_NUMBER_SUFFIX = r" #\d+$"  # the second of two legal moves with one name
_FF_HEADING = "ff: found legal plan as follows"
_FF_STEP = r"(?m)^[ \t]*(?:step)?[ \t]*\d+: .*$"
_FF_OWN_STEP = "REACH-GOAL"


class NamedMoves(Notation[P]):
    """A written move is a name, in any case and spacing."""

    def __init__(self, rules: Rules[P], names: Iterable[str] = (), complete: bool = False) -> None:
        """Unless `names` is `complete`, more are collected from the positions near the start."""
        self.rules = rules
        self.given_names = set(names)
        self.complete = complete
        self.misspelt: set[str] = set()
        """Written moves that matched a name only after case or spacing was normalised."""

    @cached_property
    def names(self) -> set[str]:
        if self.complete:
            return self.given_names
        return self.given_names | _names_near_the_start(self.rules)

    @cached_property
    def names_read_back(self) -> set[str]:
        return {as_read_back(name) for name in self.names} - {""}

    @cached_property
    def folded_names(self) -> set[str]:
        return {folded(name) for name in self.names}

    def is_name(self, line: str) -> bool:
        forms = {line, re.sub(_NUMBER_SUFFIX, "", line)}
        return bool(forms & self.names or forms & self.names_read_back)

    def split(self, text: str) -> list[str]:
        _, heading, plan = text.partition(_FF_HEADING)
        if heading:  # the whole of FF's output
            text = "\n".join(re.findall(_FF_STEP, plan))
        return self.split_around_names(text, self._split_lines)

    def _split_lines(self, text: str) -> list[str]:
        lines = without_comments(text, self._split_line, self.is_like_a_move).split("\n")
        return [move for line in lines for move in self._split_line(line)]

    def _split_line(self, line: str) -> list[str]:
        line = undecorated(line)
        if self._is_known(line):
            return [line]
        if line in ("", _FF_OWN_STEP):
            return []
        if re.fullmatch(_STEPS, line):
            return re.findall(_STEP, line)
        with_cost = re.fullmatch(_COST, line)
        if with_cost:
            return [with_cost[1]]
        if all(map(self._is_known, line.split())):
            return line.split()
        separator = _SEPARATOR if ")" in line else "[,;]"  # which is far quicker
        return [part.strip() for part in re.split(separator, line) if part.strip()]

    def is_like_a_move(self, written: str) -> bool:
        """Whether this is meant as a move, and so is no comment after a '#'."""
        return self._is_known(written)

    def _is_known(self, written: str) -> bool:
        return self.is_name(written) or (bool(written) and folded(written) in self.folded_names)

    def read(self, position: P, written: str, previous: str | None) -> str:
        return self.one_of([name for name, _ in self.rules.moves(position)], written)

    def one_of(self, legal: Sequence[str], written: str) -> str:
        if found := self.misspelt.intersection(legal):
            self.misspelt -= found
            self.names |= found
            raise InputError(
                f"{quoted(min(found))} is a move here, and earlier it was read as another name in "
                "a different case or spacing; write the names exactly"
            )
        if written in legal:
            return written
        if written in self.names:
            raise not_legal(legal)
        for fold in (as_read_back, folded):
            meant = [name for name in legal if fold(name) == fold(written)]
            if len(meant) == 1:
                self.misspelt.add(written)
                return meant[0]
            if meant:
                raise InputError(f"{quoted(written)} is ambiguous: write {' or '.join(meant)}")
        if self._is_known(written):
            raise not_legal(legal)
        raise InputError(
            f"{quoted(written)} names no move of this puzzle (legal here: {_some(legal)})"
        )


def folded(name: str) -> str:
    """A name with its case, spacing and outer brackets normalised."""
    text = unicodedata.normalize("NFKC", as_read_back(name)).casefold()
    return " ".join(text.split()).strip("() ")


def undecorated(line: str) -> str:
    """A line of a plan without its step number or time, its duration and its comment."""
    line = line.strip()
    for decoration in (_STEP_NUMBER, _REMARK, _DURATION):
        line = re.sub(decoration, "", line)
    return line


def not_legal(legal: Sequence[str]) -> MoveError:
    return MoveError(f"it is not among the legal moves here ({_some(legal)})")


def _some(legal: Sequence[str]) -> str:
    return listing(legal, 8) or "there are none"


def _names_near_the_start(rules: Rules[P]) -> set[str]:
    names = set()
    queue = [rules.start]
    seen = {rules.start}
    for position in queue:
        for name, after in rules.moves(position):
            names.add(name)
            if after not in seen and len(seen) < NAMED_POSITIONS:
                seen.add(after)
                queue.append(after)
    return names
