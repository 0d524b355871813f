"""Water sort: pour a top colour onto its like or into an empty tube, as much of it as fits."""

from itertools import permutations, product

import saitan

START = {"1": "|RGBY", "2": "|GYRB", "3": "|BRYG", "4": "|YBGR", "5": "|", "6": "|"}  # bottom first
FILLINGS = ["|" + "".join(units) for n in range(5) for units in product("RGBY", repeat=n)]

pours = []
for colour, run, room in product("RGBY", range(1, 5), range(1, 5)):
    amount = min(run, room)
    tops = ("|", colour)
    less = {f: f[:-amount] for f in FILLINGS if len(f) - len(f.rstrip(colour)) == run}
    more = {f: f + colour * amount for f in FILLINGS if len(f) == 5 - room and f[-1] in tops}
    for a, b in permutations(START, 2):
        then = {a: saitan.Copy(a, less), b: saitan.Copy(b, more)}
        pours.append(saitan.Move(f"{a} into {b}", when={a: list(less), b: list(more)}, then=then))

tubes = dict.fromkeys(START, FILLINGS)
done = dict.fromkeys(START, ("|", "|RRRR", "|GGGG", "|BBBB", "|YYYY"))
water = saitan.define("water sort", variables=tubes, actions=pours, start=START, goal=done)

if __name__ == "__main__":
    result = saitan.prove(water)
    print(result.length, "pours:", ", ".join(result.moves))
