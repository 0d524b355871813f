"""Build a shogi or chess puzzle from its parts."""

from saitan.models.families.board.descriptions import describe_attack
from saitan.models.families.board.encoding import BoardEncoding
from saitan.models.families.board.keys import read_rules
from saitan.models.families.board.notation import BoardNotation
from saitan.models.families.board.view import BoardView
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys) -> Puzzle[str]:
    rules = read_rules(keys)
    puzzle = Puzzle(keys, rules, BoardEncoding(rules), BoardNotation(rules), BoardView(rules))
    attack = rules.attack(rules.start_board) if rules.game.forbids_attacks else None
    if attack:
        attacking = describe_attack(rules.game, rules.start_board, attack)
        puzzle.notes = (f"the start has {attacking}; the first move must end every attack",)
    return puzzle
