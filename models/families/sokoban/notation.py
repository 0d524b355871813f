"""Solutions as LURD strings: a letter for each step, in capitals for a push."""

from collections.abc import Mapping, Sequence

from saitan.models.errors import InputError, quoted
from saitan.models.families.sokoban.level import Position
from saitan.models.families.sokoban.rules import WORDS, SokobanRules, step
from saitan.models.families.sokoban.view import SokobanView
from saitan.models.families.sokoban.walking import with_less_walking
from saitan.models.parts.notation import Notation, Writer


class LurdNotation(Notation[Position]):
    """Case is ignored when reading, since many programs write only one."""

    def __init__(self, rules: SokobanRules) -> None:
        self.rules = rules
        self.level = rules.level

    def split(self, text: str) -> list[str]:
        # Imported here, since checking a certificate must load no importer.
        from saitan.models.families.sokoban.importers.saved_solutions import steps_in

        return steps_in(text, self.level)

    def read(self, position: Position, written: str, previous: str | None) -> str:
        if written.lower() not in WORDS:
            raise InputError(f"{quoted(written)} is none of l, u, r and d")
        name, _ = step(self.level, position, written.lower())
        return name

    def spell(self, position: Position, move: str) -> str:
        word = WORDS[move.lower()]
        return f"push {word}" if move.isupper() else word

    def piece(self, position: Position, move: str) -> str:
        return "a box" if move.isupper() else "the player alone"

    def tidied(self, moves: list[str]) -> list[str]:
        return with_less_walking(self.level, moves) if self.rules.has_free_moves else moves

    def in_one_line(self, moves: Sequence[str]) -> str:
        return "".join(moves)

    def writers(self) -> Mapping[str, Writer]:
        own = {".lurd": self._lurd_file, ".txt": self._lurd_file, ".sok": self._sok_file}
        return {**super().writers(), **own}

    def _lurd_file(self, moves: Sequence[str], title: str) -> bytes:
        return f"{self.in_one_line(moves)}\n".encode()

    def _sok_file(self, moves: Sequence[str], title: str) -> bytes:
        """The level, with the solution saved under it."""
        rows = SokobanView(self.level).diagram(self.level.start)
        heading = f"Title: {title}\n" if title else ""
        text = f"{rows}\n{heading}\nSolution\n{self.in_one_line(moves)}\n"
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")
