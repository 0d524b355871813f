"""A puzzle: four parts that its family supplies, and where it came from."""

import copy
import json
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from saitan.models.errors import InputError, at
from saitan.models.parts.encoding import Encoding
from saitan.models.parts.notation import Notation
from saitan.models.parts.rules import P, Rules
from saitan.models.parts.view import View
from saitan.models.task import Task

ABOUT_CAPTION = "In the author's words, which nothing checks:"

Keys = dict[str, Any]
"""The content of a puzzle file."""


class Puzzle(Generic[P]):
    """A puzzle, as `load`, `define` and `from_rules` return it.

    Attributes:
        name, title: what results call it.
        rules: its rules, in a sentence or two.
        about: its author's own account of the rules, which nothing checks.
        source: the canonical keys that it was built from. They name no other file.
        plain, encoding, notation, view: its parts, whose classes are in `saitan.models.parts`.
        notes: remarks on how the input was read.
        assumed: what the input did not say and the answer depends on. Every verdict names it.
        files: every file that was read for it. No output may replace one.
    """

    def __init__(
        self,
        source: Keys,
        plain: Rules[P],
        encoding: Encoding[P] | None,
        notation: Notation[P],
        view: View[P],
    ) -> None:
        self.name = "puzzle"
        self.title = ""
        self.about = ""
        self.source = source
        self.plain = plain
        self._encoding = encoding
        self.notation = notation
        self.view = view
        self.notes: tuple[str, ...] = ()
        self.assumed: tuple[str, ...] = ()
        self.files: frozenset[Path] = frozenset()
        self.without_folders: dict[str, str] = {}
        """The loaded name's public form. It is keyed by that name, since a user may set another."""

    @property
    def public_name(self) -> str:
        """The name for a page, a picture or a proof, which must not reveal the user's folders."""
        return self.without_folders.get(self.name, self.name)

    @property
    def rules(self) -> str:
        return self.plain.describe()

    @property
    def has_task(self) -> bool:
        """False for a puzzle from `from_rules`, which has no encoding."""
        return self._encoding is not None

    @property
    def encoding(self) -> Encoding[P]:
        if self._encoding is None:
            raise InputError(
                "this needs variables and actions, and a puzzle from saitan.from_rules has none; "
                "state it with saitan.define"
            )
        return self._encoding

    @cached_property
    def task(self) -> Task:
        """The puzzle as variables and actions, compiled on first use."""
        with at(self.name):
            return self.encoding.task

    # These four decide which engines and formulations can run. A Task has the same four.

    @property
    def has_costs(self) -> bool:
        return self.plain.has_costs

    @property
    def has_conditional_effects(self) -> bool:
        return self.has_task and self.encoding.has_conditional_effects

    @property
    def has_alternative_goals(self) -> bool:
        return self.has_task and self.encoding.has_alternative_goals

    @property
    def moves_in_steps(self) -> bool:
        with at(self.name):
            return self.has_task and self.encoding.moves_in_steps

    def keys_unlike(self, other: "Puzzle[Any]") -> list[str]:
        """The keys in which two sources differ.

        They are compared as text. `==` would ignore the order of a table, such as that of the pegs
        in a row, and would take 1 for true.
        """
        ours, theirs = self.source, other.source
        keys = ours | theirs
        return [key for key in keys if json.dumps(ours.get(key)) != json.dumps(theirs.get(key))]

    def without_projection(self) -> "Puzzle[P]":
        """This puzzle with a state for each position, for counting positions or solutions."""
        if not (self.has_task and self.encoding.is_projection):
            return self
        whole = copy.copy(self)
        with at(self.name):
            whole._encoding = self.encoding.without_projection()
        whole.task = whole.encoding.task
        return whole

    def _repr_html_(self) -> str:
        from saitan.models.drawing.notebook import puzzle_html

        start = self.view.scene(self.plain.start)
        rules = f"{self.rules} {in_the_authors_words(self.about)}".strip()
        return puzzle_html(self.name, self.title, start, self.view.goal_diagram(), rules)


def in_the_authors_words(about: str) -> str:
    """A puzzle's `about`, marked so that no reader takes it for a part of the proof."""
    return about and f"{ABOUT_CAPTION} {about}"
