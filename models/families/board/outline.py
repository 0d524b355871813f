"""A board as pieces and places. A kind is a piece as SFEN writes it; a place is a square."""

from saitan.models.families.board.encoding import VALUE_NAMES, alphabet
from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, Game, letters
from saitan.models.outline import Outline, Piece


def outline(game: Game, start: str, goal: str) -> Outline:
    places = {i: game.square_name(i) for i, symbol in enumerate(start) if symbol != HOLE}
    kinds = {s: letters(s) for s in alphabet(game, start, goal) if s not in (EMPTY, HOLE)}
    wanted = {}
    for square, place in places.items():
        if goal[square] != ANY:
            wanted[place] = (kinds[goal[square]],) if goal[square] in kinds else ()
    every_piece = [Piece(kind, place) for kind in kinds.values() for place in places.values()]
    return Outline(
        places=tuple(places.values()),
        pieces=tuple(Piece(kinds[start[i]], places[i]) for i in places if start[i] != EMPTY),
        goal=wanted,
        grid={place: divmod(square, game.width) for square, place in places.items()},
        takes_turns=game.takes_turns,
        _standing={(piece.place, piece.kind): piece for piece in every_piece},
        _empty={(place, VALUE_NAMES[EMPTY]): place for place in places.values()},
    )
