"""LURD strings: a letter for each step left, up, right or down."""

import re
from collections.abc import Sequence

from saitan.models.errors import InputError, quoted
from saitan.models.families.sokoban.run_length import expanded

MAX_MOVES = 1_000_000
HEADING = re.compile(
    r"""(?ix)
    (best\ |optimal\ )? (solution|snapshot|saved?\ ?game) s? \b
    ( /\w+ | \ *\([^()]*\) | \ +[0-9/]+(?![^\s:]) )* \ *:?  # as in Solution/Moves 2 (33/8):
    | (lurd|moves)\ *: (?=\ *[0-9(]*[lurd]|$)
    """
)
"""What stands before a saved solution."""

_WORD = re.compile(r"(?i)\b(?:(?:push|walk) )?(left|up|right|down)\b")
_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]+\.(?=\s|[a-zA-Z])")
_IDLE = r"""[\s,"'*]"""  # a star marks where the player of a saved game had got to


def is_moves(line: str) -> bool:
    """Whether a line is nothing but a part of a LURD string."""
    return bool(re.fullmatch(r"[lurdLURD0-9()*\s]+", line) and re.search("[lurdLURD]", line))


def is_steps(word: str) -> bool:
    """Whether a word is a part of a LURD string, or names a direction."""
    return is_moves(_WORD.sub("l", word).strip(","))


def letters(lines: Sequence[str]) -> str:
    """The steps of one string, which may be run-length encoded and broken anywhere into lines."""
    text = "\n".join(line.strip() for line in lines)
    text = _MOVE_NUMBER.sub(" ", text)
    text = _WORD.sub(lambda word: word[1][0], text)
    if "[" in text or "{" in text:
        raise InputError("jumps in [ ] and changes of player in { } are for other games")
    loose = re.search(r"(?m)^[0-9]+$|(?<![0-9])[0-9]+(?=[ \t,])", text)
    if loose:
        raise InputError(f"{quoted(loose[0])} stands alone; a count goes right before its letter")
    text = re.sub(_IDLE, "", text)
    stray = re.search("[^lurdLURD0-9()]", text)
    if stray:
        line = next(line for line in lines if stray[0] in line)
        raise InputError(f"{quoted(stray[0])} in {quoted(line.strip())} is none of l, u, r and d")
    return expanded(text, MAX_MOVES)
