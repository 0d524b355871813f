"""Lights Out: pressing a lamp switches it and its neighbours. All are lit; put them all out."""

import saitan

SWITCH = {"on": "off", "off": "on"}


def lights_out(size):
    lamps = {(x, y): f"{chr(ord('a') + x)}{y + 1}" for y in range(size) for x in range(size)}
    presses = []
    for (x, y), name in lamps.items():
        near = [lamp for (i, j), lamp in lamps.items() if abs(i - x) + abs(j - y) <= 1]
        then = {lamp: saitan.Copy(lamp, SWITCH) for lamp in near}
        presses.append(saitan.Move(f"press {name}", when={}, then=then))
    return saitan.define(
        f"Lights Out, {size}x{size}",
        variables=dict.fromkeys(lamps.values(), ("off", "on")),
        actions=presses,
        start=dict.fromkeys(lamps.values(), "on"),
        goal=dict.fromkeys(lamps.values(), "off"),
    )


if __name__ == "__main__":
    result = saitan.prove(lights_out(5))
    print(result.length, "presses:", ", ".join(result.moves))
