"""Shogi and chess pieces to be rearranged on a board."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import factorial, prod
from pathlib import Path
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.families.board import drawing, notation
from saitan.models.families.board.encoding import alphabet, compile_board
from saitan.models.families.board.notation import BoardNotation
from saitan.models.families.board.obstacle import obstacle
from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, PROMOTED, SHOGI
from saitan.models.families.board.reading import read_boards
from saitan.models.families.board.rules import Rules
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task


class Board(Puzzle[str]):
    def __init__(self, data: Mapping[str, Any], folder: Path | None) -> None:
        game, self.start, self.goal, notes = read_boards(data, folder)
        self.game, self.notes = game, tuple(notes)
        self.plain = Rules(game, self.start)
        self.source = {**data, "start": game.sfen(self.start), "goal": game.sfen(self.goal)}
        self._wanted = [(square, s) for square, s in enumerate(self.goal) if s != ANY]
        symbols = alphabet(game, self.start, self.goal)
        self._values = {ord(symbol): x for x, symbol in enumerate(symbols)}
        mover = "Black alone moves" if game.shogi else "Either colour moves, in any order"
        self.rules = f"{mover}; one move takes one piece to an empty square. " + (
            "No captures, no drops. Promotion is optional in the zone, and forced where the piece "
            "could not move again. No move may leave Black's king attacked."
            if game.full_rules
            else "No captures, no promotion, no check."
        )
        for letter in data.get("pieces", ()):
            _, sign, steps, slides = game.pieces[letter]
            moves = f"steps {list(map(list, steps))} and slides {list(map(list, slides))}"
            self.rules += f" The puzzle's own piece {sign} {moves}, as [right, forward]."

    def moves(self, position: str) -> Iterator[tuple[str, str]]:
        return self.plain.moves(position)

    def solved(self, position: str) -> bool:
        if ANY not in self.goal:
            return position == self.goal
        return all(position[square] == symbol for square, symbol in self._wanted)

    def obstacle(self) -> str | None:
        return obstacle(self.plain, self.start, self.goal)

    def compile(self) -> Task:
        return compile_board(self.game, self.start, self.goal)

    def encode(self, position: str) -> State:
        return tuple(position.translate(self._values).encode("latin-1"))

    def diagram(self, position: str) -> str:
        return drawing.diagram(self.game, position)

    def goal_diagram(self) -> str:
        return drawing.diagram(self.game, self.goal)

    def scene(self, position: str) -> Scene:
        return drawing.scene(self.game, position)

    def spell(self, position: str, move: str) -> str:
        return notation.spell(self.plain, position, move)

    @cached_property
    def notation(self) -> BoardNotation:
        return BoardNotation(self.plain)

    def describe_frozen(self, variables: Sequence[int]) -> str:
        symbols = [self.start[square] for square in variables]
        kinds = Counter(self.game.piece(s).name for s in symbols if self.game.may_move(s))
        parts = [f"{count} {name}{'s' * (count > 1)}" for name, count in kinds.items()]
        if white := len(symbols) - kinds.total() - symbols.count(EMPTY) - symbols.count(HOLE):
            parts.append(f"{white} of White's pieces")
        pieces = f", with {', '.join(parts)}" if parts else ""
        live = len(self.start) - len(symbols)
        return f"{len(symbols)} of {len(self.start)} squares{pieces}; {live} squares stay live"

    def estimate(self, live: Sequence[int]) -> int:
        counts = Counter(self.start[square] for square in live)
        placements = factorial(len(live)) // prod(map(factorial, counts.values()))
        may_promote = self.game.full_rules and any(square < 27 for square in live)
        return placements << sum(n for s, n in counts.items() if may_promote and s in PROMOTED)

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        standard = all(s == EMPTY or s.upper() in SHOGI for s in self.start)
        if self.game.full_rules and standard:
            return {".kif": partial(drawing.kif, self.plain, self.start)}
        return {}
