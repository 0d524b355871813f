"""The built-in towers, each as the keys of a puzzle file for n discs."""

from collections.abc import Callable
from itertools import cycle, zip_longest
from typing import Any

from saitan.models.families import READING, Sized
from saitan.models.families.hanoi.rules import MAX_DISCS
from saitan.models.puzzle import Keys

Sizes = list[int]  # largest first; odd and even discs are counted from the largest


def _variant(
    about: str,
    keys: Callable[[Sizes], Keys],
    japanese: str = "",
    reading: bool = False,
    aliases: tuple[str, ...] = (),
) -> Sized:
    """`reading` marks a variant whose source only names it, so that the rule is our own guess."""
    if japanese:
        name = japanese.lower()
        aliases += (name, f"{name}ハノイ", f"hanoi-{name}")
    return Sized(
        about,
        lambda discs: keys(list(range(discs, 0, -1))),
        unit="discs",
        largest=MAX_DISCS,
        japanese=japanese,
        aliases=aliases,
        notes=(READING,) if reading else (),
    )


def _pegs(**stacks: list[Any]) -> Keys:
    return {"A": [], "B": [], "C": []} | stacks


def _across(start: Sizes, goal: Sizes, **more: Any) -> Keys:
    return {"start": _pegs(A=start), "goal": {"C": goal}, **more}


def _split(sizes: Sizes) -> Keys:
    return _pegs(C=sizes[::2], A=sizes[1::2])


def _dealt(sizes: Sizes, order: str) -> Keys:
    """From B, the discs go to the pegs in `order`, over and over."""
    goal = _pegs()
    for size, peg in zip(sizes, cycle(order)):
        goal[peg].append(size)
    return {"start": _pegs(B=sizes), "goal": goal}


def _uneven(sizes: Sizes) -> Keys:
    """The odd discs, largest first, take turns with the even ones, smallest first."""
    odd = sizes[::2]
    even = sizes[1::2]
    pairs = zip_longest(odd, reversed(even))
    return _across([size for pair in pairs for size in pair if size], sizes)


def _tricolor(sizes: Sizes) -> Keys:
    red = [f"{size}r" for size in sizes]
    green = [f"{size}g" for size in sizes]
    blue = [f"{size}b" for size in sizes]
    return {"start": _pegs(A=red, B=green, C=blue), "goal": _pegs(A=blue, B=red, C=green)}


VARIANTS = {
    "hanoi": _variant(
        "the Tower of Hanoi, from A to C",
        lambda s: _across(s, s),
        "ハノイの塔",
        aliases=("ハノイ",),
    ),
    "hanoi-reverse": _variant(
        "an upside-down tower; only a larger disc may go on a smaller one",
        lambda s: _across(s[::-1], s[::-1], reverse=True),
        "逆",
        reading=True,
    ),
    "hanoi-split": _variant(
        "from B, odd discs to C and even discs to A",
        lambda s: {"start": _pegs(B=s), "goal": _split(s)},
        "振り分け",
    ),
    "hanoi-merge": _variant(
        "the split, backwards",
        lambda s: {"start": _split(s), "goal": {"B": s}},
        "統合",
        reading=True,
    ),
    "hanoi-uneven": _variant(
        "odd discs upright and even ones upside down, interleaved; sort them onto C",
        _uneven,
        "凹凸",
        reading=True,
    ),
    "hanoi-hourglass": _variant(
        "the even discs upside down on top of the odd ones; sort them onto C",
        lambda s: _across(s[::2] + s[1::2][::-1], s),
        "砂時計",
        reading=True,
    ),
    "hanoi-three-hills": _variant(
        "from B, deal the discs to A B C A B C, largest first",
        lambda s: _dealt(s, "ABC"),
        "三山",
        reading=True,
    ),
    "hanoi-zigzag": _variant(
        "from B, deal the discs to A B C B A B C, largest first",
        lambda s: _dealt(s, "ABCB"),
        "千鳥",
        reading=True,
    ),
    "hanoi-swap": _variant(
        "the split's two towers change places",
        lambda s: {"start": _split(s), "goal": _pegs(A=s[::2], C=s[1::2])},
        "SWAP",
        reading=True,
    ),
    "hanoi-tricolor": _variant(
        "three coloured towers of N discs each move one peg on", _tricolor, "三色", reading=True
    ),
    "hanoi-4peg": _variant(
        "four pegs, from A to D", lambda s: {"start": _pegs(A=s, D=[]), "goal": {"D": s}}
    ),
    "hanoi-cyclic": _variant(
        "only A>B, B>C and C>A; from A to C", lambda s: _across(s, s, moves="cyclic")
    ),
    "hanoi-linear": _variant(
        "only between neighbouring pegs; from A to C", lambda s: _across(s, s, moves="linear")
    ),
}
