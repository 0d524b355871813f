"""Missionaries and cannibals: cross a river, with missionaries never outnumbered on a bank."""

import saitan


def river(pairs, seats):
    counts = range(pairs + 1)  # m and c count those still on the near bank
    groups = [(m, c) for m in counts for c in counts]
    actions = [
        saitan.Move(
            f"{dm}M {dc}C {way}",
            when={"m": m, "c": c, "boat": here},
            then={"m": m + sign * dm, "c": c + sign * dc, "boat": there},
        )
        for way, here, there, sign in [("over", "near", "far", -1), ("back", "far", "near", 1)]
        for m, c in groups
        for dm, dc in groups
        if 1 <= dm + dc <= seats and (m + sign * dm, c + sign * dc) in groups
    ]
    return saitan.define(
        f"river with {pairs} pairs and {seats} seats",
        variables={"m": counts, "c": counts, "boat": ["near", "far"]},
        actions=actions,
        start={"m": pairs, "c": pairs, "boat": "near"},
        goal={"m": 0, "c": 0},
        forbidden=[{"m": m, "c": c} for m, c in groups if 0 < m < c or c < m < pairs],
    )


if __name__ == "__main__":
    result = saitan.prove(river(3, 2))
    print(result.length, "crossings:", ", ".join(result.moves))
    print(saitan.explore(river(3, 2)).shortest_solutions, "ways")
    print("4 pairs:", saitan.prove(river(4, 2)).status)
