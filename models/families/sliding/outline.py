"""A sliding puzzle as pieces and places. A kind is named for its first block; a place is a cell."""

from itertools import product

from saitan.models.families.sliding.encoding import Encoding
from saitan.models.outline import Outline, Piece
from saitan.models.task import Task


def outline(encoding: Encoding, task: Task) -> Outline:
    rules = encoding.rules
    places = {cell: task.variables[v].name for cell, v in encoding.index.items()}
    names = {kind: block.name for kind, block in encoding.kinds.items()}
    kinds = [names[block.kind] for block in rules.blocks]
    goal: dict[str, tuple[str, ...]] = {places[cell]: () for cell in sorted(rules.vacant)}
    for i, anchor in rules.targets.items():
        goal[places[anchor]] = (kinds[i],)
    standing = {}
    for place, (kind, first_part) in product(places.values(), encoding.first.items()):
        standing[place, encoding.values[first_part]] = Piece(names[kind], place)
    return Outline(
        places=tuple(places.values()),
        pieces=tuple(Piece(kinds[i], places[anchor]) for i, anchor in enumerate(rules.start)),
        goal=goal,
        grid={place: cell for cell, place in places.items()},
        shapes={block.name: block.shape for block in encoding.kinds.values()},
        _standing=standing,
        _empty={(place, encoding.values[0]): place for place in places.values()},
    )
