"""Positions given as arguments, as in `saitan prove START --goal GOAL`."""

import re
from typing import Any

_ROWS = re.compile(r"[^./]+(/[^./]+){2,}")


def keys_for(start: str, goal: str) -> dict[str, Any]:
    """The keys of a puzzle file for two positions, each given as text or as a file's name."""
    return {"kind": "shogi", "start": start, "goal": goal}


def looks_like_position(argument: str) -> bool:
    """Whether an argument that names no file is a position, and so lacks only a goal."""
    return argument == "startpos" or bool(_ROWS.fullmatch(argument))
