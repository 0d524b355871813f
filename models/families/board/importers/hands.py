"""Read the pieces in hand from the 持駒 lines of a diagram."""

import re
import unicodedata
from collections import Counter

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.pieces import SHOGI, kanji_number

HAND_LINE = re.compile(r"\s*(?P<side>先手|下手|後手|上手)?の?持ち?駒\s*[：:\s](?P<held>.*)")
WHITE_SIDES = ("後手", "上手")
HELD = re.compile(r"([^\s、,])([\d一二三四五六七八九十]*)")
LETTERS = {SHOGI[letter].sign: letter for letter in "PLNSGBR"}
COUNTS = {
    "": 1,
    **{kanji_number(n): n for n in range(1, 100)},
    **{str(n): n for n in range(100)},
}


def read_hands(lines: list[str]) -> Counter[str] | None:
    """Both players' pieces in hand, or None if no line speaks of them."""
    hands: Counter[str] | None = None
    for number, line in enumerate(lines, 1):
        found = HAND_LINE.match(line)
        if not found:
            continue
        if hands is None:
            hands = Counter()
        held = unicodedata.normalize("NFKC", found["held"]).replace("なし", "")
        for sign, count in HELD.findall(held):
            if sign not in LETTERS or count not in COUNTS:
                raise InputError(f"line {number}: {quoted(sign + count)} cannot be in a hand")
            letter = LETTERS[sign]
            if found["side"] in WHITE_SIDES:
                letter = letter.lower()
            hands[letter] += COUNTS[count]
    return hands
