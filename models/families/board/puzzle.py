"""A shogi or chess board as a Puzzle."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import factorial, prod
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.families.board import descriptions
from saitan.models.families.board.encoding import alphabet, compile_board
from saitan.models.families.board.keys import read_keys
from saitan.models.families.board.outline import outline
from saitan.models.families.board.pieces import ANY, CAPITALS_TURN, PROMOTED, SMALL_TURN
from saitan.models.families.board.rules import ZONE_END, Rules
from saitan.models.families.board.unsolvability import blockade, obstacle
from saitan.models.families.board.writing import keys_from
from saitan.models.families.paths import NOTHING
from saitan.models.formats.move_lists import Notation
from saitan.models.outline import Outline
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import State, Task, Unreachable


class Board(Puzzle[str]):
    """A puzzle of `kind` "shogi" or "chess". A position has one character for each square.

    Where the colours take turns, it has one more for the turn. Notation, records and drawing are
    imported on use, since loading and proving need none of them.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.game, self.start_board, self.goal = read_keys(data)
        self.start = self.start_board + (CAPITALS_TURN if self.game.takes_turns else "")
        # Moves are named in USI, whose squares mean nothing to a chess player.
        self.shows_names = self.game.shogi
        self.plain = Rules(self.game, self.start_board)
        attack = self.plain.attack(self.start_board) if self.game.forbids_attacks else None
        if attack:
            attacking = descriptions.describe_attack(self.game, self.start_board, attack)
            self.notes += (f"the start has {attacking}; the first move must end every attack",)
        self.rules = descriptions.describe_rules(self.game, data.get("pieces", ()))
        self.source = {
            **data,
            "start": self.game.sfen(self.start_board),
            "goal": self.game.sfen(self.goal),
        }
        self._wanted = {square: symbol for square, symbol in enumerate(self.goal) if symbol != ANY}
        symbols = alphabet(self.game, self.start_board, self.goal)
        self._values = {ord(symbol): value for value, symbol in enumerate(symbols)}
        self._values |= {ord(CAPITALS_TURN): 0, ord(SMALL_TURN): 1}

    def keys_from(self, position: str) -> Keys:
        return keys_from(self.source, self.game, position, self.goal)

    def moves(self, position: str) -> Iterator[tuple[str, str]]:
        return self.plain.moves(position)

    def solved(self, position: str) -> bool:
        if ANY not in self.goal:
            return position.startswith(self.goal)
        return all(position[square] == symbol for square, symbol in self._wanted.items())

    def obstacle(self) -> str | None:
        return obstacle(self.plain, self.start_board, self.goal)

    def compile(self) -> Task:
        return compile_board(self.game, self.start_board, self.goal)

    def encode(self, position: str) -> State:
        # Each symbol becomes the byte that is its value, with no loop in Python.
        state = tuple(position.translate(self._values).encode("latin-1"))
        return (*state, NOTHING) if self.moves_in_steps else state

    @cached_property
    def moves_in_steps(self) -> bool:
        return self.game.counts_paths and self.task.moves_in_steps

    def outline(self) -> Outline:
        return outline(self.game, self.start_board, self.goal)

    def diagram(self, position: str) -> str:
        from saitan.models.families.board import drawing

        diagram = drawing.diagram(self.game, self.game.board(position))
        if not self.game.takes_turns:
            return diagram
        side = "White" if position.endswith(CAPITALS_TURN) else "Black"
        return f"{diagram}\n{side} to move"

    def goal_diagram(self) -> str:
        from saitan.models.families.board import drawing

        return drawing.diagram(self.game, self.goal)

    def scene(self, position: str) -> Scene:
        from saitan.models.families.board import drawing

        return drawing.scene(self.game, self.game.board(position))

    def spell(self, position: str, move: str) -> str:
        from saitan.models.families.board import spelling

        return spelling.spell_path(self.plain, position, self.game.named_steps(move))

    @cached_property
    def notation(self) -> Notation[str]:
        from saitan.models.families.board.notation import BoardNotation

        return BoardNotation(self.plain, self.start_board)

    def describe_frozen(self, variables: Sequence[int]) -> str:
        return descriptions.describe_frozen(
            self.game, self.start_board, self._squares_among(variables)
        )

    def describe_goal(self, variable: int) -> str:
        return descriptions.describe_goal(self.game, variable, self.goal[variable])

    def describe_unreachable(self, facts: Unreachable) -> str:
        cause = blockade(self.plain, self.start_board, self.goal)
        square = facts.variable
        return cause or descriptions.describe_unreachable(self.game, square, self.goal[square])

    def _squares_among(self, variables: Sequence[int]) -> list[int]:
        """The Task may have one more variable after the squares: the turn, or the moving piece."""
        return [v for v in variables if v < len(self.start_board)]

    def estimate(self, live: Sequence[int]) -> int:
        squares = self._squares_among(live)
        counts = Counter(self.start[square] for square in squares)
        placements = factorial(len(squares)) // prod(map(factorial, counts.values()))
        if self.game.takes_turns and len(squares) < len(live):
            placements *= 2
        zone_is_live = self.game.full_rules and any(square < ZONE_END for square in squares)
        if not zone_is_live:
            return placements
        # Each piece that can promote doubles the number.
        promoting = sum(count for symbol, count in counts.items() if symbol in PROMOTED)
        return placements << promoting

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        from saitan.models.families.board.records.game_state import fits_a_record
        from saitan.models.families.board.records.writer import write_kif

        if fits_a_record(self.game, self.start):
            return {**super().writers(), ".kif": partial(write_kif, self.start)}
        return super().writers()
