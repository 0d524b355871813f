"""The plain rules of a shogi or chess puzzle: its moves, its start and its goal."""

from collections.abc import Sequence

from saitan.models.families.board import unsolvability
from saitan.models.families.board.descriptions import describe_rules
from saitan.models.families.board.movement import Movement
from saitan.models.families.board.pieces import ANY, CAPITALS_TURN, Game
from saitan.models.parts.rules import Rules


class BoardRules(Movement, Rules[str]):
    """A position has a character for each square and, if the colours take turns, for the turn."""

    def __init__(self, game: Game, start: str, goal: str, own_pieces: Sequence[str]) -> None:
        super().__init__(game, start)
        self.start_board = start
        self.start = start + (CAPITALS_TURN if game.takes_turns else "")
        self.goal = goal
        self.own_pieces = own_pieces
        self._wanted = {square: symbol for square, symbol in enumerate(goal) if symbol != ANY}

    def solved(self, position: str) -> bool:
        if ANY not in self.goal:
            return position.startswith(self.goal)
        return all(position[square] == symbol for square, symbol in self._wanted.items())

    def describe(self) -> str:
        return describe_rules(self.game, self.own_pieces)

    def obstacle(self) -> str | None:
        return unsolvability.obstacle(self, self.start_board, self.goal)
