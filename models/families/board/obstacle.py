"""Short reasons why a board's goal cannot be reached.

Take the other moving pieces off the board and every piece can do at least what it could before.
So if even then the pieces cannot each be given a square of the goal, there is no solution.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from saitan.models.families.board.pieces import ANY, EMPTY, UNPROMOTED
from saitan.models.families.board.rules import Rules


def obstacle(rules: Rules, start: str, goal: str) -> str | None:
    game = rules.game
    pieces = [square for square, symbol in enumerate(start) if symbol in rules.movers]
    places = [square for square, symbol in enumerate(goal) if symbol in rules.movers]
    free = [square for square, symbol in enumerate(goal) if symbol == ANY]
    have, want = (
        Counter(UNPROMOTED.get(board[square], board[square]) for square in squares)
        for board, squares in ((start, pieces), (goal, places))
    )
    for kind in sorted(have | want):
        if want[kind] > have[kind] or (want[kind] < have[kind] and not free):
            return (
                f"the pieces differ: the start has {have[kind]} and the goal has {want[kind]} "
                f"of the {game.piece(kind).name}"
            )

    bare = "".join(EMPTY if symbol in rules.movers else symbol for symbol in start)
    ranges: dict[int, set[tuple[int, str]]] = {}

    def range_of(piece: int) -> set[tuple[int, str]]:
        if piece not in ranges:
            queue = [(piece, start[piece])]
            seen = ranges[piece] = set(queue)
            for square, symbol in queue:
                for target in rules.targets(bare, symbol, square):
                    new = {(target, form) for form in rules.forms(symbol, square, target)} - seen
                    seen |= new
                    queue += new
        return ranges[piece]

    def fills(piece: int, place: int) -> bool:
        wanted = goal[place]
        if piece == place and wanted in (ANY, start[piece]):
            return True
        if wanted == ANY:
            return any(square == place for square, _ in range_of(piece))
        same_kind = start[piece] in (wanted, UNPROMOTED.get(wanted))
        return same_kind and (place, wanted) in range_of(piece)

    def why(symbol: str, origins: list[int]) -> str:
        piece = game.piece(symbol)
        offsets = piece.steps + piece.slides
        if not origins:
            return f"no piece can turn into a {piece.name}"
        if offsets and all(forward > 0 for _, forward in offsets):
            sideways = "" if any(right for right, _ in offsets) else " or leave its file"
            return f"a {piece.name} cannot go back{sideways}"
        if offsets and all((right + forward) % 2 == 0 for right, forward in offsets):
            return f"a {piece.name} cannot change the colour of its squares, or jump"
        return "there is no route, even with the other pieces off the board"

    if (place := _left_out(places, pieces, lambda place, piece: fills(piece, place))) is not None:
        wanted = goal[place]
        origins = [piece for piece in pieces if start[piece] in (wanted, UNPROMOTED.get(wanted))]
        name = game.piece(wanted).name
        return f"no {name} is left that can reach {game.square_name(place)}: {why(wanted, origins)}"
    if free and (piece := _left_out(pieces, places + free, fills)) is not None:
        name = f"{game.piece(start[piece]).name} on {game.square_name(piece)}"
        return f"the goal has no square left that the {name} can reach"
    return None


def _left_out(
    askers: Iterable[int], offers: list[int], suits: Callable[[int, int], bool]
) -> int | None:
    """An asker who gets no offer in a largest one-to-one matching, if there is one."""
    holder: dict[int, int] = {}

    def options(asker: int) -> Iterator[int]:
        nearest = sorted(offers, key=lambda offer: (offer in holder, offer != asker))
        return (offer for offer in nearest if suits(asker, offer))

    def seat(asker: int, tried: set[int]) -> bool:
        for offer in options(asker):
            if offer not in tried:
                tried.add(offer)
                if offer not in holder or seat(holder[offer], tried):
                    holder[offer] = asker
                    return True
        return False

    return next((asker for asker in askers if not seat(asker, set())), None)
