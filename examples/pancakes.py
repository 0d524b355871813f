"""Pancakes: sort a stack, the smallest on top, by turning over the top few again and again."""

import saitan


def pancakes(stack):
    places = [f"p{i}" for i in range(len(stack))]
    flips = [
        saitan.Move(
            f"flip {k}",
            when={},
            then={places[i]: saitan.Copy(places[k - 1 - i]) for i in range(k)},
        )
        for k in range(2, len(stack) + 1)
    ]
    return saitan.define(
        f"{len(stack)} pancakes",
        variables=dict.fromkeys(places, sorted(stack)),
        actions=flips,
        start=dict(zip(places, stack, strict=True)),
        goal=dict(zip(places, sorted(stack), strict=True)),
    )


if __name__ == "__main__":
    result = saitan.prove(pancakes([0, 2, 1, 3, 5, 7, 4, 8, 6]))
    print(result.length, "flips:", ", ".join(result.moves))
