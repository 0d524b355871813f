"""Short reasons why a board's goal cannot be reached.

Take the other moving pieces off the board and every piece can do at least what it could before.
So if even then the pieces cannot each be given a square of the goal, there is no solution.
Turns and a ban on attacks only take moves away, and a path is a run of moves, so that still holds.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from saitan.models.families.board.pieces import ANY, Piece, unpromoted
from saitan.models.families.board.rules import Rules
from saitan.models.families.board.words import describe_attack


def obstacle(rules: Rules, start: str, goal: str) -> str | None:
    """A reason why there is no solution, or None if none is seen at a glance."""
    ends = _Ends(rules, start, goal)
    return (
        ends.differing_pieces()
        or ends.king_in_check()
        or ends.attack_in_goal()
        or ends.place_without_piece()
        or ends.piece_without_place()
    )


class _Ends:
    """The start's pieces and the goal's places, each known by its square."""

    def __init__(self, rules: Rules, start: str, goal: str) -> None:
        self.rules = rules
        self.game = rules.game
        self.start = start
        self.goal = goal
        self.pieces = [square for square, symbol in enumerate(start) if symbol in rules.movers]
        self.places = [square for square, symbol in enumerate(goal) if symbol in rules.movers]
        self.free = [square for square, symbol in enumerate(goal) if symbol == ANY]
        self.start_is_goal = all(
            wanted in (ANY, was) for was, wanted in zip(start, goal, strict=True)
        )
        self._bare = rules.without_movers(start)
        self._ranges: dict[int, set[tuple[int, str]]] = {}

    def differing_pieces(self) -> str | None:
        have = Counter(unpromoted(self.start[square]) for square in self.pieces)
        want = Counter(unpromoted(self.goal[square]) for square in self.places)
        for kind in sorted(have | want):
            too_few = have[kind] < want[kind]
            too_many = have[kind] > want[kind] and not self.free
            if not (too_few or too_many):
                continue
            reason = (
                f"the pieces differ: the start has {have[kind]} and the goal has {want[kind]} "
                f"of the {self.game.piece(kind).name}"
            )
            if want < have:
                reason += "; if the rest may end anywhere, write ? on each square that may hold one"
            return reason
        return None

    def king_in_check(self) -> str | None:
        """No move may leave the king attacked, so only the start itself can be such a goal.

        A `?` between the two counts as a piece that shields the king, since it might be one.
        """
        attacker = self.rules.checking_piece(self.goal)
        if attacker is None or self.start_is_goal:
            return None
        name = self.game.piece(self.start[attacker]).name
        return (
            f"the goal has Black's king in check, from White's {name} on "
            f"{self.game.square_name(attacker)}, and no move may leave it so"
        )

    def attack_in_goal(self) -> str | None:
        """The same argument as for check, where attacks are forbidden."""
        attack = self.rules.attack(self.goal) if self.game.forbids_attacks else None
        if attack is None or self.start_is_goal:
            return None
        return (
            f"the goal has {describe_attack(self.game, self.goal, attack)}, "
            "and no move may leave it so"
        )

    def place_without_piece(self) -> str | None:
        place = _left_out(self.places, self.pieces, lambda place, piece: self._fills(piece, place))
        if place is None:
            return None
        wanted = self.game.piece(self.goal[place])
        if any(self._may_become(piece, self.goal[place]) for piece in self.pieces):
            why = _why_no_route(wanted)
        else:
            why = f"no piece can turn into a {wanted.name}"
        return f"no {wanted.name} is left that can reach {self.game.square_name(place)}: {why}"

    def piece_without_place(self) -> str | None:
        if not self.free:
            return None  # there are as many pieces as places, and every place has its piece
        piece = _left_out(self.pieces, self.places + self.free, self._fills)
        if piece is None:
            return None
        name = f"{self.game.piece(self.start[piece]).name} on {self.game.square_name(piece)}"
        return f"the goal has no square left that the {name} can reach"

    def _fills(self, piece: int, place: int) -> bool:
        """Whether a piece could end on a place as what the goal wants there."""
        wanted = self.goal[place]
        if piece == place and wanted in (ANY, self.start[piece]):
            return True
        if wanted == ANY:
            return any(square == place for square, _ in self._range(piece))
        return self._may_become(piece, wanted) and (place, wanted) in self._range(piece)

    def _may_become(self, piece: int, wanted: str) -> bool:
        return self.start[piece] in (wanted, unpromoted(wanted))

    def _range(self, piece: int) -> set[tuple[int, str]]:
        """Each square that a piece reaches in any number of moves, with its form there."""
        if piece in self._ranges:
            return self._ranges[piece]
        queue = [(piece, self.start[piece])]
        seen = set(queue)
        for square, symbol in queue:
            for target in self.rules.targets(self._bare, symbol, square):
                for form in self.rules.forms(symbol, square, target):
                    if (target, form) not in seen:
                        seen.add((target, form))
                        queue.append((target, form))
        self._ranges[piece] = seen
        return seen


def _why_no_route(piece: Piece) -> str:
    offsets = piece.steps + piece.slides
    if offsets and all(forward > 0 for _, forward in offsets):
        if all(right == 0 for right, _ in offsets):
            return f"a {piece.name} cannot go back or leave its file"
        return f"a {piece.name} cannot go back"
    if offsets and all((right + forward) % 2 == 0 for right, forward in offsets):
        return f"a {piece.name} cannot change the colour of its squares, or jump"
    return "there is no route, even with the other pieces off the board"


def _left_out(
    askers: Iterable[int], offers: list[int], suits: Callable[[int, int], bool]
) -> int | None:
    """An asker who gets no offer in a largest one-to-one matching, if there is one."""
    holder: dict[int, int] = {}

    def seat(asker: int, tried: set[int]) -> bool:
        """Give the asker an offer, moving those who hold one to others if need be."""
        # Offers that are not held come first, and the asker's own square first of all.
        likeliest = sorted(offers, key=lambda offer: (offer in holder, offer != asker))
        for offer in likeliest:
            if offer in tried or not suits(asker, offer):
                continue
            tried.add(offer)
            if offer not in holder or seat(holder[offer], tried):
                holder[offer] = asker
                return True
        return False

    for asker in askers:
        if not seat(asker, set()):
            return asker
    return None
