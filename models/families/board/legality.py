"""Check a written move against the plain rules, and explain why an illegal one is illegal."""

from saitan.models.errors import MoveError
from saitan.models.families.board.descriptions import describe_attack
from saitan.models.families.board.movement import Movement
from saitan.models.families.board.pieces import EMPTY, HOLE, Game, Move, colour, moved
from saitan.models.families.board.spelling import spell


def legal_name(rules: Movement, board: str, move: Move) -> str:
    """The move's name, if the plain rules allow it."""
    name = rules.game.move_name(move)
    if any(legal == name for legal, _ in rules.steps(board)):
        return name
    raise MoveError(_why_illegal(rules, board, move))


def only_legal_name(rules: Movement, board: str, piece: str, target: int, moves: list[Move]) -> str:
    """The name of the one legal move among those that a written move of `piece` could mean."""
    game = rules.game
    if board[target] != EMPTY:
        raise MoveError(_why_not_vacant(game, board, target))
    legal = {}
    failure = MoveError(f"no {piece} can go to {game.square_name(target)} that way")
    for move in moves:
        try:
            legal[legal_name(rules, board, move)] = move
        except MoveError as error:
            failure = error
    if not legal:
        raise failure
    if len(legal) > 1:
        options = []
        for name, move in legal.items():
            spelling = spell(rules, board, move)
            options.append(f"{spelling} ({name})" if game.shogi else spelling)
        raise MoveError(f"it is ambiguous: write {' or '.join(options)}")
    return next(iter(legal))


def _why_not_vacant(game: Game, board: str, target: int) -> str:
    there = game.square_name(target)
    if board[target] == HOLE:
        return f"{there} is a hole"
    return f"a {game.piece(board[target]).name} is on {there}, and nothing is ever captured"


def _why_illegal(rules: Movement, board: str, move: Move) -> str:
    game = rules.game
    origin, target, promotes = move
    here = game.square_name(origin)
    there = game.square_name(target)
    symbol = board[origin]
    if symbol in (EMPTY, HOLE):
        return f"there is no piece on {here}"
    name = game.piece(symbol).name
    if symbol not in rules.movers:
        return f"the {name} on {here} is White's, and White never moves"
    if game.takes_turns and symbol not in rules.movers_in_turn[board[-1]]:
        whose = "White's" if symbol.islower() else "Black's"
        return f"it is {whose} turn, and the {name} on {here} is {colour(symbol)}"
    if not any(target in line for line in rules.lines(symbol, origin)):
        return f"a {name} does not move from {here} to {there}"
    if board[target] != EMPTY:
        return _why_not_vacant(game, board, target)
    if target not in rules.targets(board, symbol, origin):
        return f"the way from {here} to {there} is blocked"
    forms = rules.forms(symbol, origin, target)
    if promotes and forms == symbol:
        return f"the {name} cannot promote on this move"
    if not promotes and symbol not in forms:
        return f"a {name} must promote on {there}"
    after = moved(board, move)
    attack = rules.attack(after) if game.forbids_attacks else None
    if attack:
        return f"it leaves {describe_attack(game, after, attack)}"
    return "it leaves Black's king attacked"
