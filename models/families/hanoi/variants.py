"""The built-in towers, each as the keys of a puzzle file for n discs."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any, NamedTuple

Keys = dict[str, Any]


class Variant(NamedTuple):
    about: str
    keys: Callable[[list[int]], Keys]
    """From the sizes, largest first. Odd and even count from the largest disc."""
    japanese: str = ""
    reading: bool = False
    """Whether the rule is this project's reading of a lecture that only names the puzzle."""


def _pegs(**stacks: list[Any]) -> Keys:
    return {"A": [], "B": [], "C": []} | stacks


def _across(start: list[int], goal: list[int], **more: Any) -> Keys:
    return {"start": _pegs(A=start), "goal": {"C": goal}, **more}


def _split(sizes: list[int]) -> Keys:
    return _pegs(C=sizes[::2], A=sizes[1::2])


def _dealt(sizes: list[int], order: str) -> Keys:
    goal = {p: [s for i, s in enumerate(sizes) if order[i % len(order)] == p] for p in "ABC"}
    return {"start": _pegs(B=sizes), "goal": goal}


def _uneven(sizes: list[int]) -> Keys:
    pairs = zip_longest(sizes[::2], sizes[1::2][::-1])
    return _across([size for pair in pairs for size in pair if size], sizes)


def _tricolor(sizes: list[int]) -> Keys:
    r, g, b = ([f"{size}{colour}" for size in sizes] for colour in "rgb")
    return {"start": _pegs(A=r, B=g, C=b), "goal": _pegs(A=b, B=r, C=g)}


VARIANTS = {
    "hanoi": Variant("the Tower of Hanoi, from A to C", lambda s: _across(s, s), "ハノイの塔"),
    "hanoi-reverse": Variant(
        "an upside-down tower; only a larger disc may go on a smaller one",
        lambda s: _across(s[::-1], s[::-1], reverse=True),
        "逆",
        reading=True,
    ),
    "hanoi-split": Variant(
        "from B, odd discs to C and even discs to A",
        lambda s: {"start": _pegs(B=s), "goal": _split(s)},
        "振り分け",
    ),
    "hanoi-merge": Variant(
        "the split, backwards",
        lambda s: {"start": _split(s), "goal": {"B": s}},
        "統合",
        reading=True,
    ),
    "hanoi-uneven": Variant(
        "odd discs upright and even ones upside down, interleaved; sort them onto C",
        _uneven,
        "凹凸",
        reading=True,
    ),
    "hanoi-hourglass": Variant(
        "the even discs upside down on top of the odd ones; sort them onto C",
        lambda s: _across(s[::2] + s[1::2][::-1], s),
        "砂時計",
        reading=True,
    ),
    "hanoi-three-hills": Variant(
        "from B, deal the discs to A B C A B C, largest first",
        lambda s: _dealt(s, "ABC"),
        "三山",
        reading=True,
    ),
    "hanoi-zigzag": Variant(
        "from B, deal the discs to A B C B A B C, largest first",
        lambda s: _dealt(s, "ABCB"),
        "千鳥",
        reading=True,
    ),
    "hanoi-swap": Variant(
        "the split's two towers change places",
        lambda s: {"start": _split(s), "goal": _pegs(A=s[::2], C=s[1::2])},
        "SWAP",
        reading=True,
    ),
    "hanoi-tricolor": Variant(
        "three coloured towers of N discs each move one peg on", _tricolor, "三色", reading=True
    ),
    "hanoi-4peg": Variant(
        "four pegs, from A to D", lambda s: {"start": _pegs(A=s, D=[]), "goal": {"D": s}}
    ),
    "hanoi-cyclic": Variant(
        "only A>B, B>C and C>A; from A to C", lambda s: _across(s, s, moves="cyclic")
    ),
    "hanoi-linear": Variant(
        "only between neighbouring pegs; from A to C", lambda s: _across(s, s, moves="linear")
    ),
}
